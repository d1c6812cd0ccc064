"""What matters is on the screen, whole, and nothing misleading stands beside it."""

import pytest
from driver import drive
from support import run, started

from probtui.tui.render.graphs.dots import Dots
from probtui.tui.render.spans import Span

MEDIUM = (120, 35)


def test_a_tornado_shows_from_its_top_with_a_line_for_each_cell():
    async def script(ui):
        await ui.type("sensitivity P(heavy | delayed)")
        for text in ("17/71 ≈ 0.2394", "slope", "+2.0234", "P(delayed | light, Maintenance=yes) = 0.4", "more width"):
            assert text in ui.text
        await ui.press("f2")
        assert "more width" not in ui.text
        assert "0.1802" in ui.text  # the answer if P(none) rises

    drive(script, "load train", size=MEDIUM)


def test_the_invitation_goes_with_the_first_answer():
    async def script(ui):
        assert "Enter runs it" in ui.text
        assert "Posterior" not in ui.text
        await ui.type("load asia")
        assert "Enter runs it" not in ui.text
        assert "Posterior" in ui.text

    drive(script, size=MEDIUM, welcomes=True)


def test_samples_need_no_sideways_scrolling():
    async def script(ui):
        await ui.type("P(Rain | delayed) using rejection n=50 seed=1")
        assert not ui.app.workbench.transcript.show_horizontal_scrollbar

    drive(script, "load train")


def test_a_family_is_a_pedigree_until_its_variables_are_asked_for():
    async def script(ui):
        await ui.press("escape")
        assert "■ James" in ui.text
        await ui.click("Harry", "#graph")
        await ui.press("3")
        assert "Harry.gene=2" in map(str, ui.app.session.state.evidence.observed)
        await ui.press("plus")
        assert "■ James" not in ui.text
        await ui.press("minus")
        assert "■ James" in ui.text
        await ui.press("f5")
        await ui.type("var Smokes")
        assert "■ James" not in ui.text

    drive(script, size=MEDIUM, lines=["heredity family0"])


def test_a_joint_table_has_no_arrows():
    async def script(ui):
        await ui.press("f6")
        assert not set("▶▼") & set(ui.text)
        assert "false  false  0.72" in ui.text

    drive(script, "var A, B", "P(A, B) = <0.12, 0.08, 0.08, 0.72>", size=MEDIUM)


@pytest.mark.parametrize("selected", ["Root", "Leaf0", "Leaf20"])
def test_no_mark_covers_the_name_on_the_map(selected):
    parents = {"Root": [], **{f"Leaf{number}": ["Root"] for number in range(40)}}
    lines = Dots(parents, 24, 8).lines(dict.fromkeys(parents, Span("○", "path")), [], selected)
    assert any(f" {selected} " in "".join(part.text for part in line) for line in lines)


def test_the_lens_keeps_the_ends_in_which_names_differ():
    ends = ["DISPERSION", "AMPLITUDE", "BLOCKING", "LATENCY"]
    arrows = [f"RIGHT_MEDIAN_NERVE -> RIGHT_MEDIAN_DIGIT_TWO_{end}" for end in ends]

    async def script(ui):
        await ui.press("f6", "minus", "minus", "minus")
        await ui.click("RIGHT_MEDIAN_NERVE", "#graph")
        for end in ends:
            assert f"…DIGIT_TWO_{end}" in ui.text

    drive(script, *arrows)


@pytest.mark.parametrize(
    ("method", "steps", "equation"),
    [("elimination", 4, "f₁(Tub) = Σₐ P(a) P(Tub | a)"), ("junction", 6, "δ₆→₅(Tub) = Σₐ ψ₆(a, Tub)")],
)
def test_a_tall_stage_has_its_steps_equation(method, steps, equation):
    async def script(ui):
        await ui.press(*["right"] * steps)
        assert equation in ui.text

    drive(script, "load asia", size=MEDIUM, lines=[f"walk P(Lung | Dysp=yes, Xray=yes) using {method}"])


def test_a_click_rescales_a_row():
    async def script(ui):
        await ui.press("f6", "number_sign", *"0.4")
        await ui.click("rescale")
        assert [str(cell) for cell in ui.app.session.state.network["Rain"].cells.row(())] == ["2/5", "2/5", "1/5"]

    drive(script, "load train")


@pytest.mark.parametrize("name", ["family1", "corpus2", "tennis"])
def test_loading_bundled_data_names_a_line_that_works(name):
    session = started()
    hint = session.run(f"load {name}").error.hint
    assert name in hint
    assert run(session, hint.split("`")[1]).ok


@pytest.mark.parametrize("size", [(80, 24), MEDIUM, (200, 60)], ids=str)
def test_the_start_screen_needs_no_scrolling(size):
    async def script(ui):
        assert all(lesson.name in ui.text for lesson in ui.app.workbench.start.sections[0].choices)
        assert ui.app.workbench.start.max_scroll_y == 0

    drive(script, "load train", size=size, welcomes=True)
