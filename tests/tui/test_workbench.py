"""The layout, the panes that follow a question, the console that follows its answer, and the Posterior pane's tools."""

import pytest
from driver import drive
from textual import events

SMALL, MEDIUM, LARGE = (80, 24), (120, 35), (200, 60)
CHAIN = (
    f"var {', '.join(f'N{n}' for n in range(20))}",
    "P(n0) = 0.5",
    *(f"P(N{n} | N{n - 1}) = <0.9, 0.1, 0.1, 0.9>" for n in range(1, 20)),
)


def within(ui, pane):
    left, top, width, height = ui.app.screen.query_one(pane).region
    return "\n".join(row[left : left + width] for row in ui.text.splitlines()[top : top + height])


def listed(ui):
    return [variable.name for variable in ui.app.workbench.posterior.lines.variables]


async def run(ui, *lines):
    """Pasted, which is quicker than a key at a time."""
    ui.app.workbench.prompt.post_message(events.Paste("".join(f"{line}\n" for line in lines)))
    await ui.settle()


def test_the_panes_follow_a_question_until_it_is_kept():
    async def script(ui):
        await run(ui, "P(Rain | delayed)")
        assert "0.4601" in within(ui, "#posterior")
        assert "46.0%" in within(ui, "#network")
        assert all("for this question" in within(ui, pane) for pane in ("#posterior", "#evidence"))
        assert not ui.app.session.state.evidence
        await ui.press("ctrl+o")
        assert ui.app.session.entries[-1].line == "observe Train=delayed"
        assert "for this question" not in ui.text
        assert "0.4601" in within(ui, "#posterior")

    drive(script, "load train", size=MEDIUM)


def test_a_question_is_dropped_by_key_and_kept_by_click():
    async def script(ui):
        await run(ui, "P(Rain | delayed)")
        await ui.press("escape")
        assert "0.7000" in within(ui, "#posterior")
        await run(ui, "P(Rain | miss, do(Maintenance=yes))")
        await ui.click("keeps", "#evidence")
        assert ui.app.session.state.evidence.summary() == ["do(Maintenance=yes)", "Appointment=miss"]

    drive(script, "load train", size=MEDIUM)


def test_an_open_question_hides_the_numbers():
    async def script(ui):
        await run(ui, "check P(heavy | delayed) = ?")
        assert not any(number in ui.text for number in ("0.2394", "23.9", "17/71", "213"))
        assert "Train=delayed" in within(ui, "#evidence")
        await run(ui, "check P(heavy | delayed) = 0.24")
        assert "0.2394" in within(ui, "#posterior")

    drive(script, "load train", size=LARGE)


def test_tabs_on_a_small_screen(snapshot):
    async def script(ui):
        await ui.click("Posterior", "#tabs")
        await ui.click("delayed", "#posterior")
        assert all("Train=delayed" in within(ui, part) for part in ("#strip", "#console"))
        assert ui.text == snapshot(name="clicking")
        await ui.type("P(Rain | no)")
        assert ui.app.workbench.transcript.size.width >= 76
        assert ui.text == snapshot(name="asking")
        seen = []
        for _ in range(4):
            await ui.press("tab")
            seen.append(ui.app.workbench.tabs.current)
        assert seen == ["network", "posterior", "evidence", "console"]

    drive(script, "load train")


def test_the_footer_has_the_keys_of_the_pane_and_takes_clicks():
    async def script(ui):
        await ui.press("f8")
        assert all(label in within(ui, "KeyBar") for label in ("Retract", "Help", "Quit"))
        await ui.click("Retract", "KeyBar")
        assert not ui.app.session.state.evidence

    drive(script, "load train", "observe miss")


def test_resizing_loses_nothing():
    async def script(ui):
        await run(ui, "P(N19 | n0)")
        await ui.press(*"P(N", "f7")
        for size in (SMALL, LARGE, SMALL):
            await ui.pilot.resize_terminal(*size)
            await ui.settle()
            assert "N19" in within(ui, "#posterior")
            assert all(text in within(ui, "#console") for text in ("0.5072", "› P(N"))
            assert ui.app.workbench.posterior.has_focus

    drive(script, *CHAIN, size=MEDIUM)


@pytest.mark.parametrize("size", [SMALL, MEDIUM], ids=str)
def test_the_useful_part_of_each_answer_is_in_sight(size):
    async def script(ui):
        await run(ui, "P(N3 | n0)", "steps all")
        assert "0.7560" in within(ui, "#transcript")  # 1/2 + 0.8³/2
        await run(ui, "P(N1, N2, N3, N4, N5, N6 | n0)", "steps")
        assert "P(N1, N2, N3, N4, N5, N6 | N0=true)" in within(ui, "#transcript")
        assert "0.5314" in within(ui, "#transcript")  # the first row, 0.9⁶
        await ui.press("pageup", "pageup")
        await run(ui, "P(N1 | nowhere)")
        rows = within(ui, "#transcript").splitlines()
        at = next(at for at, row in enumerate(rows) if "| nowhere" in row)
        assert rows[at + 1].index("^" * 7) == rows[at].index("nowhere")

    drive(script, *CHAIN, size=size)


def test_an_error_within_a_paste_is_not_lost():
    async def script(ui):
        await run(ui, "P(Rian)", "help", "P(Rain | delayed)")
        assert "1 line above failed" in ui.text
        assert "17/71" in ui.text

    drive(script, "load train")


def test_filter_sort_and_pin():
    async def script(ui):
        await ui.press("f7", *"/n1")
        assert "11 of 20" in ui.text
        await ui.press("7", "enter", "*", "escape")
        assert ui.app.session.entries[-1].line == "pin N17"
        await ui.click("sort", "#posterior")
        assert listed(ui)[:3] == ["N17", "N1", "N2"]
        assert listed(ui)[-1] == "N0"
        await ui.press("end")
        await ui.pilot.wait_for_scheduled_animations()
        assert all(name in within(ui, "#posterior") for name in ("N17", "N0"))
        await ui.click("pinned", "#posterior")
        assert not ui.app.session.state.notebook.pinned

    drive(script, *CHAIN, "observe n0")
