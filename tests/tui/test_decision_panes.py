"""Influence diagrams and hidden variables in the panes."""

from fractions import Fraction

import pytest
from driver import drive
from support import started

from probtui.core.document.pictures import cut_drawing
from probtui.core.document.readings import Choice
from probtui.sessions.views.overview import overview
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.graphs import diagram
from probtui.tui.render.graphs.gauges import option_bar
from probtui.tui.render.spans import width

LARGE = (200, 60)


def text_of(lines):
    return "\n".join("".join(part.text for part in line) for line in lines)


def pane(ui, name):
    workbench = ui.app.screen
    return text_of((workbench.network.graph if name == "network" else getattr(workbench, name)).lines[:])


def row(text, word):
    return next(line for line in text.splitlines() if word in line)


def test_the_wildcatter_has_raiffas_numbers():
    found = overview(started("load wildcatter").state, "auto")
    test, site = found.readings["Test"], found.readings["Site"]
    assert (test.values, test.best) == ([Fraction(45, 2), 20], [0])
    assert (site.awaited, site.best) == (["Test", "Result"], ())
    assert ["sound", "diffuse", "abandon"] in site.policy
    assert (found.readings["Fee"].expected, found.readings["Profit"].expected) == (-10, Fraction(65, 2))
    assert found.meu == Fraction(45, 2)


def test_clicks_decide_and_observe():
    async def script(ui):
        assert "MEU = 45/2" in ui.text
        assert "best" in row(pane(ui, "posterior"), "sound")
        assert "Waits on Test and Result" in pane(ui, "posterior")
        await ui.click("sound", "#posterior")
        assert "› do Test=sound" in ui.text
        await ui.click("diffuse", "#posterior")
        posterior = pane(ui, "posterior")
        assert "MEU = -10" in ui.text
        assert "Waits" not in posterior
        assert "-40.4878" in row(posterior, "drill")
        assert "best" in row(posterior, "abandon")
        await ui.click("abandon", "#network")
        assert "› do Site=abandon" in ui.text

    drive(script, "load wildcatter", size=LARGE)


def test_keys_decide_and_take_it_back():
    async def script(ui):
        await ui.press("f7", "down", "enter")
        assert "do(Umbrella=take)" in ui.text
        assert "best" in row(ui.text, "leave")  # the other option can still be compared
        await ui.press("delete")
        assert "Evidence none" in ui.text

    drive(script, "load umbrella")


def test_a_tie_is_named():
    async def script(ui):
        await ui.press("f7")
        assert "A tie: a and b." in ui.text
        assert "forbidden" in row(ui.text, " d ")

    drive(script, "decision D in {a, b, c, d}", "utility U(D) = <5, 5, -1e23, forbidden>")


def test_a_half_typed_diagram_shows_what_it_can():
    async def script(ui):
        posterior = pane(ui, "posterior")
        assert "The payoff U(D=a, X=false) is missing" in posterior
        assert "0.2500" in posterior
        await ui.type("utility U(a, X=false) = 8")
        assert "MEU = 25/4" in ui.text

    lines = ["decision D in {a, b}", "var X", "P(x) = 0.25", "utility U(D, X) = <1, ?, 3, 4>"]
    drive(script, *lines, size=LARGE)


def test_every_level_of_detail_has_the_shapes():
    async def script(ui):
        await ui.press("f6")
        for _ in range(3):
            drawn = pane(ui, "network")
            assert all(mark in drawn for mark in "╔╱╭▽")
            await ui.press("minus")
        assert all(mark in pane(ui, "network") for mark in "□◇")

    drive(script, "load wildcatter", size=LARGE)


def test_the_tables_of_a_decision_and_a_utility():
    async def script(ui):
        await ui.click("Site", "#network")
        assert "The best policy for Site" in ui.text
        await ui.click("Profit", "#network")
        assert "-70" in row(text_of(ui.app.screen.network.table.lines), "dry")
        await ui.press("space", "1")
        assert not ui.app.screen.overview.evidence
        await ui.press("number_sign", "enter")
        assert ui.app.screen.prompt.value.startswith("utility Profit(Site, Oil) = ")

    drive(script, "load wildcatter", size=LARGE)


def test_the_shapes_in_ascii():
    drawing = cut_drawing(started("load umbrella").state.network, {})
    token = ascii_only.set(True)
    try:
        text = text_of(diagram.draw(drawing, 80))
    finally:
        ascii_only.reset(token)
    assert text.isascii()
    assert all(box in text for box in ("[ Umbrella  ]", "< Comfort >", "| Weather |"))


@pytest.mark.parametrize("values", [(-3, 9), (-1, -5), (0, 0), (10**23, -1), (None, 2), (-(10**23), 1)])
@pytest.mark.parametrize("room", [2, 3, 13])
def test_bars_keep_their_width(values, room):
    assert {width(option_bar(Choice("ab", values), option, room)) for option in (0, 1)} == {room}


def test_bars_grow_both_ways_from_zero():
    bars = [option_bar(Choice("ab", (-3, 9)), option, 13) for option in (0, 1)]
    assert text_of(bars).splitlines() == ["███│         ", "   │█████████"]


def test_a_hidden_variable_is_marked():
    async def script(ui):
        assert "╎" not in pane(ui, "network")
        await ui.type("hidden Rain")
        assert "hidden" in row(pane(ui, "network"), "╎ Rain")

    drive(script, "load train", size=LARGE)


def test_a_small_screen_shortens_bars_before_it_cuts_the_names_of_states():
    async def script(ui):
        await ui.type("load wildcatter")
        assert all(state in ui.text for state in ("soaking", "diffuse", "unknown"))

    drive(script)
