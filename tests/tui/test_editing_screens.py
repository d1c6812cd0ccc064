"""Building and changing a network in the app, by real keys and clicks."""

from fractions import Fraction

import pytest
from driver import drive
from textual import events

ARROWS = [("Cloudy", "Sprinkler"), ("Cloudy", "Rain"), ("Sprinkler", "WetGrass"), ("Rain", "WetGrass")]
CHANCES = {
    "Cloudy": ["1/2"],
    "Sprinkler": ["10%", "0.5"],
    "Rain": ["0.8", ".2"],
    "WetGrass": ["0.99", "0.9", "0.9", "0"],
}


def lines(ui):
    return [entry.line for entry in ui.app.session.entries if entry.line != "new"]


def row(ui, name, *index):
    return ui.app.session.state.network[name].cells.row(index)


def tenths(*numbers):
    return tuple(None if number is None else Fraction(number, 10) for number in numbers)


def is_on_workbench(ui):
    return ui.app.screen is ui.app.workbench


def assert_is_sprinkler(ui):
    """Russell & Norvig give ⟨0.3, 0.7⟩ for the rain, when the sprinkler is on."""
    session = ui.app.session
    assert [row.value for row in session.run("P(Rain | sprinkler)").rows] == list(tenths(3, 7))
    assert session.run("P(rain | sprinkler, wetgrass)").rows[0].value == Fraction(891, 2781)


async def open_table(ui, name):
    """With nothing selected, the menu asks for the variable."""
    await ui.press("f4")
    await ui.type(name)
    await ui.type("table")


async def drag(ui, parent, child):
    graph = ui.app.workbench.network.graph
    start, end = (graph.content_region.offset + graph.regions()[name].offset + (3, 2) for name in (parent, child))
    for kind, (x, y) in ((events.MouseDown, start), (events.MouseMove, end), (events.MouseUp, end)):
        ui.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
        await ui.settle()


def test_sprinkler_by_keys():
    async def script(ui):
        for name, chances in CHANCES.items():
            await ui.press("ctrl+n")
            await ui.type(name)
            for parent in (parent for parent, child in ARROWS if child == name):
                await ui.press("<")
                await ui.type(parent)
            assert "missing" in ui.text
            await ui.press("#")
            for chance in chances:
                await ui.type(chance)
            assert "complete" in ui.text
            await ui.press("escape")
        assert "missing" not in ui.text
        assert lines(ui)[:4] == ["var Cloudy", "P(Cloudy) = <0.5, ?>", "var Sprinkler", "Cloudy -> Sprinkler"]
        assert_is_sprinkler(ui)

    drive(script)


def test_sprinkler_by_mouse():
    async def script(ui):
        for name in CHANCES:
            await ui.click("^N add" if name != "Cloudy" else "Add a variable")
            await ui.pilot.press(*name)
            await ui.click("OK")
        for parent, child in ARROWS[:2]:
            await ui.click(parent, "#graph")
            await ui.click("> arrow")
            await ui.click(child, "#options")
        for parent, child in ARROWS[2:]:
            await drag(ui, parent, child)
        assert "4 rows missing" in ui.text
        for name, chances in CHANCES.items():
            await ui.click(name, "#graph")
            await ui.click("# table")
            for place, chance in enumerate(chances):
                if place:
                    await click_row(ui, place)
                await ui.pilot.press(*chance)
            await ui.click("Esc done")
        assert not ui.app.session.state.evidence
        assert_is_sprinkler(ui)

    async def click_row(ui, place):
        await ui.pilot.click("#sheet", offset=(3, 2 + place))
        await ui.settle()

    drive(script, size=(120, 35))


def test_a_wrong_row_is_neither_sent_nor_lost():
    async def script(ui):
        await open_table(ui, "Rain")
        await ui.pilot.press(*"0.5")
        assert "0.2 left" in ui.text
        await ui.press("backspace", "8")
        assert "0.1 too much" in ui.text
        await ui.press("enter", "escape")
        assert "cannot be saved" in ui.text
        assert row(ui, "Rain") == tenths(7, 2, 1)
        await ui.type("0.1")
        assert row(ui, "Rain") == tenths(8, 1, 1)
        assert ui.app.workbench.overview.posteriors["Rain"][0] == Fraction(8, 10)
        await ui.press("ctrl+z")
        assert row(ui, "Rain") == tenths(7, 2, 1)
        assert "0.8" not in ui.app.screen.query_one("#sheet").render_line(2).text
        await ui.press("9", "enter", "escape", "escape")
        assert is_on_workbench(ui)
        assert row(ui, "Rain") == tenths(7, 2, 1)

    drive(script, "load train")


def test_keys_for_whole_rows(snapshot):
    async def script(ui):
        await open_table(ui, "B")
        await ui.press("3", "tab", "5", "tab", "2", "ctrl+n")
        assert row(ui, "B", 0) == tenths(3, 5, 2)
        await ui.press("down", "ctrl+d")
        assert row(ui, "B", 1) == tenths(3, 5, 2)
        await ui.press("ctrl+u")
        assert row(ui, "B", 1) == (Fraction(1, 3),) * 3
        await ui.press("ctrl+k", ".", "4", "up")
        assert lines(ui)[-1] == "P(B | A=false) = <?, ?, 0.4>"
        assert "0.6 left" in ui.text
        assert "1 row missing" in ui.text
        assert ui.text[ui.text.index("┏━ P(B") :] == snapshot

    drive(script, "var A", "var B in {x, y, z}", "A -> B")


def test_the_other_cells_make_room():
    async def script(ui):
        await open_table(ui, "Rain")
        await ui.press(".", "4", "ctrl+r")
        assert row(ui, "Rain") == tenths(4, 4, 2)
        await ui.press("9", "enter", "ctrl+z")
        assert "not saved" not in ui.text
        assert row(ui, "Rain") == tenths(4, 4, 2)

    drive(script, "var Rain in 1..3", "P(Rain) = <0.7, 0.2, ?>")


def test_two_cells_that_were_both_typed_must_agree():
    async def script(ui):
        await open_table(ui, "A")
        await ui.press(".", "3", "tab", ".", "6", "enter")
        assert "0.1 left" in ui.text
        assert row(ui, "A") == tenths(3, 7)

    drive(script, "var A")


def test_quick_typing_keeps_its_order():
    async def script(ui):
        await ui.press("f6")
        for key in ["number_sign", "0", "tab", "1", "tab", "1", "enter"]:
            ui.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await ui.pilot.pause(0.1)
        await ui.settle()
        assert lines(ui)[1:] == ["P(A) = <0, 1, ?>"]
        assert "1 too much" in ui.text

    drive(script, "var A in 1..3")


def test_a_word_becomes_a_parameter():
    async def script(ui):
        await open_table(ui, "A")
        await ui.type("p")
        assert lines(ui)[-2:] == ["param p", "P(A) = <p, ?>"]
        assert "1 - p" in ui.text

    drive(script, "var A")


def test_a_large_table_says_what_part_shows(snapshot):
    async def script(ui):
        await open_table(ui, "Y")
        assert "of 4,096" in ui.text
        await ui.press("end", "1", "down")
        assert "–4,096 of 4,096" in ui.text
        assert "–20 of 20" in ui.text
        assert row(ui, "Y", 15, 15, 15)[-1] == 1
        assert len(ui.app.screen.query_one("#sheet").lines) < 24
        assert ui.text == snapshot

    drive(script, "var A, B, C in 1..16", "var Y in 1..20", "A, B, C -> Y")


@pytest.mark.parametrize(
    ("setup", "name", "reason", "line"),
    [
        (["var A, B", "C := a and b"], "C", "formula", "C := a and b"),
        (["var A, C", "P(C | A) = noisy_or(0.4)"], "C", "noisy-OR", "P(C | A) = noisy_or(0.4) leak=0"),
        (["var A, C", "P(A, C) = <0.1, 0.2, 0.3, 0.4>"], "C", "joint", "P(A, C) = <0.1, 0.2, 0.3, 0.4>"),
        (
            ["var Rain[t]", "P(Rain[t] | Rain[t-1]=true) = 0.7"],
            "Rain[t]",
            "in time",
            "P(Rain[t] | Rain[t-1]=true) = <0.7, ?>",
        ),
    ],
)
def test_other_tables_offer_their_line(setup, name, reason, line):
    async def script(ui):
        await open_table(ui, name)
        assert reason in ui.text
        await ui.press("enter")
        assert ui.app.workbench.prompt.value == line
        assert ui.app.session.run(line).ok

    drive(script, *setup)


def test_an_arrow_that_would_make_a_cycle_is_unavailable():
    async def script(ui):
        await ui.press("f4")
        await ui.type("Train")
        await ui.type("add a child")
        await ui.type("Rain")
        assert "Rain: would make a cycle" in ui.text
        assert lines(ui) == ["load train"]

    drive(script, "load train")


def test_the_menu_keeps_the_numbers_and_quotes_names():
    async def script(ui):
        await ui.press("f4")
        await ui.type("Rain")
        await ui.type("rename")
        await ui.type("Train")
        assert "the name Train is taken" in ui.text
        assert ui.app.focused.value == "Train"
        await ui.type(" to go")
        for item, *answers in [("add a state", "a, b"), ("rename a state", "none", "dry"), ("reverse", "Maint")]:
            await ui.press("f4")
            for answer in (item, *answers):
                await ui.type(answer)
        assert is_on_workbench(ui)
        assert lines(ui)[1:] == [
            'rename Rain to "Train to go"',
            'var "Train to go" in {none, light, heavy, "a, b"} numbers=keep',
            'rename "Train to go"=none to dry',
            'reverse "Train to go" -> Maintenance',
        ]
        assert ui.app.session.run("P(dry | delayed)").rows[0].value == Fraction(98, 213)

    drive(script, "load train")


def test_deleting_is_undone_by_one_key():
    async def script(ui):
        await ui.press("f6", "delete", "enter")
        assert "Rain" not in ui.app.session.state.network
        await ui.press("ctrl+z")
        assert row(ui, "Rain") == tenths(7, 2, 1)

    drive(script, "load train")
