"""The stepper's controls, and the prompt within a walk."""

import pytest
from driver import drive

ELIMINATION = "walk P(Lung | Dysp=yes, Xray=yes) using elimination"


def test_the_working_is_a_tab_on_a_small_screen():
    async def script(ui):
        assert "surviving paths" in ui.text
        assert "m₀(sun)" not in ui.text
        await ui.press("tab")
        assert "m₀(sun)" in ui.text
        assert "surviving paths" not in ui.text
        await ui.click("Picture")
        assert "surviving paths" in ui.text

    drive(script, "load weather", lines=["viterbi Weather"])


def test_the_working_stands_beside_the_stage_on_a_large_screen():
    async def script(ui):
        assert "surviving paths" in ui.text
        assert "m₀(sun)" in ui.text
        await ui.press("f2")
        assert "m₀(sun)" not in ui.text

    drive(script, "load weather", size=(200, 60), lines=["viterbi Weather"])


def test_clicks_type_lines():
    async def script(ui):
        await ui.click("Smoke", "#keys")
        assert "Eliminate Smoke" in ui.text
        await ui.click("─ ", "#status")
        assert "step 13 of 13" in ui.text
        assert [entry.line for entry in ui.app.session.entries][-2:] == ["eliminate Smoke", "goto 13"]

    drive(script, "load asia", lines=[ELIMINATION])


def test_any_line_works_within_a_walk():
    async def script(ui):
        await ui.press("slash")
        await ui.type("next 2")
        assert "step 2 of 8" in ui.text
        await ui.type("P(Weather[0]=sun | Weather[0]=sun)")
        assert "= 1" in ui.text
        await ui.type("nonsense")
        assert "error" in ui.text
        assert "step 2 of 8" in ui.text
        await ui.press("right")  # the prompt is empty
        assert "step 3 of 8" in ui.text
        assert "error" not in ui.text
        await ui.press("up", "up", "up", "enter")
        assert "step 5 of 8" in ui.text
        await ui.press("f", "i", "r", "tab", "enter")
        assert "step 0 of 8" in ui.text
        await ui.press("escape")
        assert ui.app.screen is ui.app.stepper
        await ui.press("escape")
        assert ui.app.screen is ui.app.workbench

    drive(script, "load weather", lines=["filter Weather"])


@pytest.mark.parametrize("typed", ["g5", "goto 5", ":goto 5"])
def test_going_to_a_frame(typed):
    async def script(ui):
        await ui.type(typed)
        assert "step 5 of 8" in ui.text

    drive(script, "load weather", lines=["filter Weather"])


def test_observing_makes_the_walk_again():
    async def script(ui):
        assert "of 54" in ui.text
        await ui.press("slash")
        await ui.type("observe Harry.trait=true")
        assert "of 27" in ui.text

    drive(script, lines=["heredity family0"])


def test_a_line_that_ends_the_walk_returns_to_the_workbench():
    async def script(ui):
        await ui.press("slash")
        await ui.type("load train")
        assert ui.app.screen is ui.app.workbench

    drive(script, lines=["heredity family0"])


def test_fast_play_reaches_the_end_and_stops():
    async def script(ui):
        await ui.press(*["greater_than_sign"] * 4, "space")
        assert "step 8 of 8" in ui.text
        assert "▶ ━" in ui.text

    drive(script, "load weather", lines=["filter Weather"])
