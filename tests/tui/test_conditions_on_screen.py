"""Soft evidence and interventions in the panes, in drawings and in completion."""

from fractions import Fraction
from pathlib import Path

import pytest
from driver import SIZES, drive
from support import started

from probtui.core.document.figures import Box, Drawing
from probtui.sessions.assist.completion import complete
from probtui.sessions.views.overview import overview
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.graphs import diagram

MEDIUM = (120, 36)
EVERY_KIND = ("do Grade=g1", "observe l1", "observe SAT likelihood <1, 4>", "observe P(Difficulty) = <0.2, 0.8>")
CAUSE_AND_EFFECT = ("var A, B", "P(a) = 0.3", "P(b | a) = 0.9", "P(b | ¬a) = 0.2")


def standing(ui):
    return ui.app.session.state.evidence.summary()


@pytest.mark.parametrize("size", [SIZES[0], MEDIUM, SIZES[1]], ids=str)
def test_every_kind_at_once(size, snapshot):
    async def script(ui):
        assert ui.text == snapshot

    drive(script, "load student", *EVERY_KIND, size=size)


def test_a_cut_arrow_in_a_small_terminal(snapshot):
    async def script(ui):
        await ui.type("do Maintenance=yes")
        await ui.type("observe delayed")
        await ui.press("f8")
        assert "P(e | do) = 7/25" in ui.text  # 0.7 · 0.2 + 0.2 · 0.4 + 0.1 · 0.6
        await ui.press("f6")
        assert ui.text == snapshot
        await ui.type("retract")
        assert "cut by do()" not in ui.text

    drive(script, "load train")


def test_each_kind_is_retracted_by_key():
    async def script(ui):
        await ui.press("f8")
        await ui.press("right")
        left = ["do(Grade=g2)", "Letter=l1", "SAT likelihood <1, 4>", "P(Difficulty) = <0.2, 0.8>"]
        while left:
            assert standing(ui) == left
            await ui.press("delete")
            left.pop(0)
        assert standing(ui) == []

    drive(script, "load student", *EVERY_KIND)


@pytest.mark.parametrize("soft", ["Rain likelihood <1, 1/3, 4>", "P(Rain) = <0, 0.2, 0.8>", "P(Rain=heavy) = 0.5"])
@pytest.mark.parametrize("row", [0, 1])
def test_retracting_leaves_the_other_evidence_on_a_variable(soft, row):
    async def script(ui):
        left = standing(ui)
        del left[row]
        await ui.press("f8")
        await ui.press(*["down"] * row, "delete")
        assert standing(ui) == left

    drive(script, "load train", "observe Rain != none", f"observe {soft}")


def test_clicks_edit_soft_evidence_and_move_an_intervention():
    async def script(ui):
        await ui.click("SAT likelihood", "#evidence")
        assert ui.app.workbench.prompt.value == "observe SAT likelihood <1, 4>"
        await ui.click("g2", "#posterior")
        assert "do(Grade=g2)" in standing(ui)
        await ui.click("do(Grade", "#graph")
        assert "Not used while do() sets it." in ui.text
        await ui.click("g2", "#posterior")
        assert not ui.app.session.state.evidence.interventions

    drive(script, "load student", *EVERY_KIND, size=SIZES[1])


def test_a_measurement(snapshot):
    Path("fruit.csv").write_text("Kind,weight\nplum,1.5\nplum,2.5\npear,3.5\npear,4.5\n")

    async def script(ui):
        await ui.type("observe weight=3")
        assert overview(ui.app.session.state, "float").posteriors == {"Kind": pytest.approx([0.5, 0.5])}
        assert ui.text == snapshot
        await ui.press("f8")
        await ui.click("✕", "#evidence")
        assert standing(ui) == []

    drive(script, "learn fruit.csv using naive class=Kind continuous=[weight]")


def test_cuts_in_a_neighbourhood_too_wide_for_boxes(snapshot):
    async def script(ui):
        await ui.press("f6")
        assert ui.text == snapshot

    names = [f"Cause{n}" for n in range(3)] + [f"Effect{n}" for n in range(3)] + [f"Other{n}" for n in range(12)]
    arrows = [f"Cause{n} -> Hub -> Effect{n}" for n in range(3)]
    tables = [f"P({name}) = uniform" for name in names if "Effect" not in name]
    conditions = ("do hub, effect1", "observe Cause1 likelihood <1, 3>")
    drive(script, f"var Hub, {', '.join(names)}", *tables, *arrows, *conditions)


@pytest.mark.parametrize("mode", ["auto", "float"])
@pytest.mark.parametrize(
    ("line", "chance_of_a", "chance_of_b"),
    [
        ("do b", Fraction(3, 10), 1),
        ("do a", 1, Fraction(9, 10)),
        # The joint is 0.27, 0.03, 0.14 and 0.56, and the report weighs b four times as much.
        ("observe B likelihood <4, 1>", Fraction(111, 223), Fraction(164, 223)),
        ("observe P(b) = 0.5", Fraction(27, 82) + Fraction(3, 118), Fraction(1, 2)),
    ],
)
def test_the_panes_numbers(line, chance_of_a, chance_of_b, mode):
    shown = overview(started(*CAUSE_AND_EFFECT, line).state, mode)
    found = {name: float(values[0]) for name, values in shown.posteriors.items()}
    assert found == pytest.approx({"A": float(chance_of_a), "B": float(chance_of_b)})
    assert shown.priors["B"][0] == pytest.approx(0.41)
    assert shown.weight is None


def test_a_condition_far_in_time_does_not_unroll_the_model_that_far():
    shown = overview(started("load weather", "observe Weather[400] likelihood <1, 4>").state, "float")
    assert "Weather[399]" in shown.network
    assert "Weather[400]" not in shown.network
    # By then the chain is stationary at 3/5, and sun stays with chance 0.8 and follows rain with chance 0.3.
    sun, rain = 0.6 * (0.8 + 0.2 * 4), 0.4 * (0.3 + 0.7 * 4)
    assert shown.posteriors["Weather[399]"][0] == pytest.approx(sun / (sun + rain))


def test_a_cut_edge_is_dashed_where_it_runs_alone(snapshot):
    boxes = {name: Box(name) for name in ("A", "B", "C")}
    drawing = Drawing(boxes, {"A": [], "B": ["A"], "C": ["A", "B"]}, cut_edges=[("A", "C"), ("B", "C")])

    def drawn():
        return "\n".join("".join(part.text for part in line) for line in diagram.draw(drawing, 40))

    assert (drawn().count("✕"), drawn().count("▼")) == (2, 1)
    assert drawn() == snapshot(name="unicode")
    token = ascii_only.set(True)
    try:
        assert drawn().isascii()
        assert drawn() == snapshot(name="ascii")
    finally:
        ascii_only.reset(token)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("observe Train ", ["likelihood"]),
        ("observe heavy, train li", ["likelihood"]),
        ("P(Rain | Train li", ["likelihood"]),
        ("P(Rain | d", ["delayed", "do("]),
        ("posterior | miss, do", ["do("]),
        ("P(Rain | do(Main", ["Maintenance"]),
        ("P(Rain | do(Train=", ["on time", "delayed"]),
        ("P(Rain | do(Train li", []),
        ("P(Train li", []),
        ("P(do", []),
        ("do Train li", []),
        ("P(Rain) using gibbs se", ["seed="]),
    ],
)
def test_completion_offers_them_only_among_conditions(typed, offered):
    assert [found.text for found in complete(typed, started("load train").state.network)] == offered
