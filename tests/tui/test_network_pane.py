"""The Network pane: the whole graph first, a part that says it is one, and states that can be clicked."""

import random
from pathlib import Path

import pytest
from driver import drive
from support import started

from probtui.core.document.figures import Box, Drawing
from probtui.core.document.pictures import network_drawing
from probtui.sessions.views.overview import overview
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.graphs import diagram
from probtui.tui.render.graphs.boxes import Level
from probtui.tui.render.panes.network_boxes import LiveBoxes
from probtui.tui.render.panes.network_scene import Focus, scene
from probtui.tui.render.spans import width

SMALL, MEDIUM, LARGE = (80, 24), (120, 35), (200, 60)


def text_of(lines):
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


def loading_tangle(size):
    """A line that loads a network in which each variable has one or two of the few before it as parents."""
    rng = random.Random(size)
    blocks = ["network tangle {}"]
    blocks += [f"variable V{n} {{ type discrete [ 2 ] {{ on, off }}; }}" for n in range(size)]
    blocks.append("probability ( V0 ) { table 0.3, 0.7; }")
    for n in range(1, size):
        parents = rng.sample(range(max(n - 8, 0), n), 2 if n % 4 == 0 else 1)
        rows = ["on", "off"] if len(parents) == 1 else ["on, on", "on, off", "off, on", "off, off"]
        table = " ".join(f"({row}) 0.{index + 2}, 0.{8 - index};" for index, row in enumerate(rows))
        blocks.append(f"probability ( V{n} | {', '.join(f'V{parent}' for parent in parents)} ) {{ {table} }}")
    Path("tangle.bif").write_text("\n".join(blocks))
    return "load tangle.bif"


def evidence(ui):
    return [str(event) for event in ui.app.session.state.evidence.observed]


def graph(ui):
    return ui.app.workbench.network.graph


@pytest.mark.parametrize(("name", "room", "rows"), [("sprinkler", 56, 30), ("student", 60, 30), ("asia", 76, 13)])
def test_textbook_networks(name, room, rows, snapshot):
    shown = overview(started(f"load {name}").state, "float")
    picture = scene(shown.network, room, rows, None).paint(LiveBoxes(shown), Focus())
    assert text_of(picture.lines) == snapshot


@pytest.mark.parametrize("level", [None, *Level])
@pytest.mark.parametrize("size", [(12, 3), (40, 27), (76, 13), (120, 57)])
def test_every_level_is_drawn_at_every_size_and_in_ascii(level, size):
    shown = overview(started(loading_tangle(30), "observe V3=on", "do V8=off").state, "float")
    token = ascii_only.set(True)
    try:
        picture = scene(shown.network, *size, level).paint(LiveBoxes(shown), Focus("V4", "V4"))
    finally:
        ascii_only.reset(token)
    assert "\\u" not in text_of(picture.lines)
    assert text_of(picture.lines).isascii()
    assert "V4" in picture.boxes
    if level is None and size[0] > 12:
        assert max(map(width, picture.lines)) <= size[0]
        assert len(picture.lines) <= size[1]


def test_a_click_observes_changes_and_retracts_and_nothing_moves():
    async def script(ui):
        places = graph(ui).regions()
        await ui.click("delayed", "#graph")
        assert evidence(ui) == ["Train=delayed"]
        assert "46.0%" in ui.text
        assert graph(ui).regions() == places
        await ui.click("on time", "#graph")
        assert graph(ui).live.chosen == {"Train": 0}
        await ui.click("on time", "#graph")
        assert evidence(ui) == []

    drive(script, "load train", size=MEDIUM)


def test_keys_move_and_observe():
    async def script(ui):
        await ui.press("f6")
        visited = [graph(ui).cursor]
        for key in ("right_square_bracket", "full_stop", "left", "down", "left_square_bracket"):
            await ui.press(key)
            visited.append(graph(ui).cursor)
        assert visited == ["Cloudy", "Sprinkler", "Rain", "Sprinkler", "WetGrass", "Sprinkler"]
        assert "┃" in text_of(graph(ui).lines) or "━" in text_of(graph(ui).lines)
        seen = []
        for key in ("space", "space", "space", "2", "2"):
            await ui.press(key)
            seen.append(ui.app.workbench.network.graph.live.chosen.get("Sprinkler"))
        assert seen == [0, 1, None, 1, None]

    drive(script, "load sprinkler", size=LARGE)


def test_a_question_marks_its_own_evidence():
    async def script(ui):
        await ui.type("P(Rain | delayed)")
        assert "╍ for this question" in ui.text
        await ui.click("delayed", "#graph")
        assert evidence(ui) == ["Train=delayed"]
        assert "╍" not in ui.text

    drive(script, "load train", size=MEDIUM)


def test_forty_variables_show_whole_and_a_scrolled_part_says_so():
    async def script(ui):
        assert "all 40" in ui.text
        drawn = text_of(graph(ui).lines)
        assert drawn.count("▼") + drawn.count("▶") == 48
        await ui.pilot.resize_terminal(*SMALL)
        await ui.press("f6", "plus", "plus", "plus")
        assert 0 < graph(ui).boxes_in_sight() < 40
        assert f"─ {graph(ui).boxes_in_sight()} of 40" in ui.text
        assert "↓" in ui.text or "→" in ui.text

    drive(script, loading_tangle(40), size=LARGE)


def test_a_click_on_the_dots_moves_the_lens():
    async def script(ui):
        assert "all 300 above" in ui.text
        assert "■" in text_of(graph(ui).lines[: graph(ui).dots.rows])
        await ui.pilot.click("#graph", offset=graph(ui).dots.cell("V200"))
        await ui.settle()
        network = ui.app.session.state.network
        assert set(graph(ui).regions()) == {"V200", *network.neighbours("V200")}
        assert f"lens: {len(graph(ui).regions())} of 300" in ui.text

    drive(script, loading_tangle(300), "observe V100=on", size=LARGE)


def test_a_part_counts_itself_and_the_arrows_that_leave_it():
    network = started("load train").state.network
    drawn = text_of(diagram.draw(network_drawing(network, (), {}, ["Maintenance", "Train"]), 60))
    assert "2 of 4" in drawn
    assert "↑1↓1" in drawn


def test_a_page_too_narrow_for_a_drawing_says_how_much_it_shows():
    parents = {f"Cause{n}": [] for n in range(30)} | {"Effect": [f"Cause{n}" for n in range(30)]}
    lines = diagram.draw(Drawing({name: Box(name) for name in parents}, parents), 16)
    assert max(map(width, lines)) <= 16
    assert " of 31" in text_of(lines)


@pytest.mark.parametrize(("room", "rows"), [(116, 20), (60, 57)])
def test_a_sensor_is_level_with_its_hidden_state(room, rows):
    shown = overview(started("load weather").state, "float")
    boxes = scene(shown.network, room, rows, None).paint(LiveBoxes(shown), Focus()).boxes
    for time in range(9):
        state, sensor = boxes[f"Weather[{time}]"], boxes[f"Umbrella[{time}]"]
        assert state.x == sensor.x if room > rows * 2 else state.y == sensor.y
