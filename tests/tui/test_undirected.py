"""Markov networks in the panes, and any model as a factor graph or a moral graph."""

from itertools import combinations

import pytest
from driver import drive

from probtui.core.document.graph_views import undirected
from probtui.sessions import examples
from probtui.sessions.session import Session
from probtui.tui.render.graphs.lattice import slots

HEADS = "▲▼◀▶"


def drawing(ui):
    return "\n".join("".join(part.text for part in line) for line in ui.app.workbench.network.graph.lines)


def last_line(ui):
    return ui.app.session.entries[-1].line


def session_after(*lines):
    session = Session()
    for line in lines:
        assert session.run(line).ok, line
    return session


def test_a_loop_of_four_is_a_square_with_live_bars():
    async def script(ui):
        boxes = ui.app.workbench.network.graph.regions()
        assert boxes["A"].y == boxes["B"].y < boxes["C"].y == boxes["D"].y
        assert boxes["A"].x == boxes["D"].x < boxes["B"].x == boxes["C"].x
        assert not set(HEADS) & set(drawing(ui))
        assert "Z = 7201840" in ui.text
        await ui.click("c0", "#network")
        assert last_line(ui) == "observe C=c0"
        assert "Z(e) = 1701110" in ui.text
        assert "5.9%" in drawing(ui)  # Koller & Friedman's P(b1 | c0)
        assert "phi2(B, C)" in ui.text

    drive(script, "load misconception", size=(200, 60))


def test_a_blanket_is_lit():
    async def script(ui):
        await ui.type("blanket A")
        lit = {part.link for line in ui.app.workbench.network.graph.lines for part in line if part.role == "lit"}
        assert {"B", "D"} <= lit and "C" not in lit

    drive(script, "load misconception", size=(120, 35))


def test_keys_add_an_edge_and_offer_its_numbers():
    async def script(ui):
        await ui.press("f6", "greater_than_sign", "enter")
        assert last_line(ui) == "A -- C"
        assert "A -- C has no numbers" in ui.text
        await ui.press("number_sign", "down", "down", "enter", "enter")
        assert last_line(ui) == "potential phi(A, C) = <1, 1, 1, 1>"
        assert "Z = 7201840" in ui.text
        await ui.press("f6", "f4")
        assert "edges have no direction" in ui.text

    drive(script, "load misconception", size=(120, 35))


def test_one_key_goes_through_the_views_and_stays_in_the_pane():
    async def script(ui):
        await ui.press("f6", "v")
        assert (last_line(ui), "Factor graph" in ui.text) == ("show factors", True)
        assert drawing(ui).count("■") == 5
        await ui.press("v")
        assert (last_line(ui), "Moral graph" in ui.text) == ("show moral", True)
        assert set("┅┇") & set(drawing(ui)) and not set(HEADS) & set(drawing(ui))
        await ui.press("v")
        assert last_line(ui) == "show graph"
        assert set(HEADS) & set(drawing(ui))

    drive(script, "load burglary", size=(80, 24))


def test_a_square_shows_its_table():
    async def script(ui):
        await ui.click("phi3", "#network")
        assert "phi3(C, D)" in ui.text
        await ui.press("space", "1", "delete", "enter")
        assert last_line(ui) == "delete phi3"

    drive(script, "load misconception", "show factors", size=(200, 60))


def test_a_variable_keeps_its_name():
    async def script(ui):
        await ui.type("show factors")
        assert ui.app.session.state.notebook.view == "graph"
        await ui.press("f6", "v")
        assert (last_line(ui), "Factor graph" in ui.text) == ("show as factors", True)

    drive(script, "Factors -> Moral", size=(120, 35))


@pytest.mark.parametrize("name", ["asia", "car", "student", "weather", "tracking"])
def test_the_views_have_the_edges_of_their_definitions(name):
    state = session_after(f"load {name}").state
    network = state.network
    moral, factors = (undirected(state.model, network, view) for view in ("moral", "factors"))
    married = {frozenset(pair) for table in network for pair in combinations(network.parents(table.name), 2)}
    arrows = {frozenset((parent, table.name)) for table in network for parent in network.parents(table.name)}
    assert set(map(frozenset, moral.edges)) == arrows | married
    assert set(map(frozenset, moral.added)) == married - arrows
    scopes = sorted(sorted(factors.neighbours(square)) for square in factors.sources)
    assert scopes == sorted(sorted(table.scope) for table in network)


def test_a_variable_that_is_set_marries_no_parents():
    session = session_after("load burglary")
    assert "Burglary -- Earthquake" in session.run("show moral").answer.notes[0]
    session.run("do Alarm=true")
    assert "no edge is added" in session.run("show moral").answer.notes[0]


def test_an_export_draws_the_view(tmp_path):
    session_after("load burglary", "show moral", "P(Alarm)", f'export "{(tmp_path / "key.md").as_posix()}"')
    assert (tmp_path / "key.md").read_text(encoding="utf-8").count(" -.- ") == 1


def test_a_grid_has_slots_and_a_triangle_has_none():
    def above(at):
        return tuple(str(other) for other, is_there in ((at - 1, at % 5), (at - 5, at >= 5)) if is_there)

    assert slots(tuple((str(at), above(at)) for at in range(20))) == {str(at): (at % 5, at // 5) for at in range(20)}
    assert not slots((("a", ()), ("b", ("a",)), ("c", ("a", "b"))))


def test_every_lesson_has_a_topic():
    lessons = {name.removeprefix(examples.LESSON) for name in examples.summaries() if name.startswith(examples.LESSON)}
    assert lessons <= {name for names in examples.TOPICS.values() for name in names}


def test_the_start_screen_opens_one_topic_at_a_time():
    async def script(ui):
        assert "Bayes' rule" in ui.text and "Markov networks" not in ui.text
        await ui.click("Decisions", "#start")
        assert "load lesson-simpson" in ui.text and "Bayes' rule" not in ui.text
        await ui.press("up", "up")
        assert "Time" in ui.text and "load lesson-simpson" not in ui.text

    drive(script, "load train", size=(80, 24), welcomes=True)
