"""The PageRank walks on the screen, and the plots."""

import random
from collections import Counter
from fractions import Fraction
from itertools import islice

import pytest
from driver import drive
from support import started

from probtui.core.document.figures import Plot
from probtui.core.inference.random_surfer import Tour, surf
from probtui.tui.render import blocks, stages
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.charts import plot
from probtui.tui.render.drawing.canvas import Canvas
from probtui.tui.render.spans import width

ROOMS = [(77, 15), (117, 26), (128, 50)]


def text_of(lines):
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


def drawn(session, room=ROOMS[1]):
    return text_of(stages.draw(session.view().frame.stage, *room))


@pytest.fixture
def ranked(tmp_path):
    def rank(links, *lines):
        path = tmp_path / "web.csv"
        path.write_text("source,target\n" + "".join(f"{a},{b}\n" for a, b in links), encoding="utf-8")
        return started(f'pagerank "{path.as_posix()}"', *lines)

    return rank


def test_a_line_of_dots_has_no_gaps():
    canvas = Canvas(3, 2)
    canvas.joined([(0, 0), (0, 7), (5, 7)])
    assert text_of(canvas.lines()) == "⡇\n⣇⣀⣀"


def test_plots_keep_to_their_room_and_name_every_curve():
    chance = random.Random(1)
    for _ in range(150):
        room, height = chance.randrange(40, 130), chance.randrange(6, 30)
        scale, offset = 10.0 ** chance.randrange(-12, 7), chance.choice([0, 0, -0.5, 40])
        series = {name: [(x, scale * (offset + chance.random())) for x in range(9)] for name in ("up", "東京", "b")}
        lines = plot.draw(Plot("Title", "x", series), room, height)
        assert len(lines) == height
        assert max(map(width, lines)) <= room
        assert all(label in text_of(lines) for label in ("● up", "◆ 東京", "○ b"))


def test_a_curve_passes_by_the_ticks_of_its_values():
    text = text_of(plot.draw(Plot("", "x", {"low": [(0, 0.2), (1, 0.2)], "high": [(0, 0.6), (1, 0.6)]}), 50, 11))
    rows = {row.split()[0]: row for row in text.splitlines()}
    assert rows["0.2"].endswith("low")
    assert rows["0.6"].endswith("high")


@pytest.mark.parametrize("room", ROOMS, ids=str)
@pytest.mark.parametrize("corpus", ["corpus0", "corpus1", "corpus2"])
def test_the_course_corpora_are_whole_with_a_head_for_each_link(corpus, room):
    session = started(f"pagerank {corpus}", "next 3")
    stage = session.view().frame.stage
    lines = stages.draw(stage, *room)
    assert len(lines) <= room[1]
    assert max(map(width, lines)) <= room[0]
    graph = text_of(lines).rpartition("╯")[0]
    assert f"· {stage.page_count} pages, {stage.link_count} links" in graph
    assert sum(map(graph.count, "▲▼◀▶△▽◁▷")) == stage.link_count
    assert all(labels[-1] in text_of(lines) for labels in stage.lit.values())


def test_the_lit_shares_add_up_to_the_rank():
    stage = started("pagerank corpus2", "next 4", "focus ai.html").view().frame.stage
    assert {source for source, _ in stage.lit} == {"inference.html", "python.html", "recursion.html"}
    inflow = sum(float(labels[-1]) for labels in stage.lit.values())
    assert stage.pages[0].value == pytest.approx(0.15 / 8 + 0.85 * inflow, abs=2e-4)


def test_self_links_and_dead_ends_are_marked(ranked):
    text = drawn(ranked([("東京", "東京"), ("東京", "[b]x"), ("[b]x", "end")], "focus end"))
    assert all(mark in text for mark in ("↻ itself", "dead end", "[b]x"))


def test_a_large_web_shows_a_neighbourhood_and_says_so(ranked):
    links = [(f"p{page}", f"p{page // 3}") for page in range(1, 200)]
    text = drawn(ranked(links, "next", "focus p50"))
    assert "around p50: 5 of 200 pages, 4 of 199 links" in text
    assert all(name in text for name in ("p150", "p151", "p152", "p16", "▸ p50"))


@pytest.mark.parametrize("line", ["pagerank corpus2", "pagerank corpus1 using sampling seed=1"])
def test_ascii_has_a_stand_in_for_everything(line):
    session = started(line)
    token = ascii_only.set(True)
    try:
        for _ in range(12):
            session.run("next")
            text = drawn(session)
            assert text.isascii()
            assert "\\u" not in text
    finally:
        ascii_only.reset(token)


def test_a_tour_counts_the_surfers_visits():
    ranking = started("pagerank corpus1").state.notebook.ranking
    pages = [page for page, _ in islice(surf(ranking, 5), 300)]
    tour = Tour.of(ranking, 5, 1000).first(300)
    assert dict(enumerate(tour.counts())) == Counter(pages)
    assert tour.shares_after(2, [10, 300]).tolist() == [pages[:10].count(2) / 10, pages.count(2) / 300]


def test_every_move_is_shown_as_a_click_or_as_a_jump():
    session = started("pagerank corpus2 using sampling seed=2")
    for _ in range(40):
        session.run("next")
        view = session.view()
        _, graph = drawn(session).split("\n", 1)
        is_jump = view.frame.title == "A jump"
        assert ("jump" in graph, "click" in graph) == (is_jump, not is_jump)
        assert sum(int(page.columns[0]) for page in view.frame.stage.listed) == view.number


def test_damping_keeps_the_place_even_if_the_ranks_settle_sooner():
    session = started("pagerank corpus0", "goto 14", "focus 4.html", "damping 0")
    view = session.view()
    assert (view.number, view.focus, view.frame.title) == (14, "4.html", "Round 14")
    assert [page.value for page in view.frame.stage.pages] == [0.25] * 4
    assert started("pagerank corpus0", "last", "damping 0.95").view().frame.title == "Converged"


def test_undo_takes_the_damping_back():
    view = started("pagerank corpus0", "next 2", "damping 0.5", "undo").view()
    assert (view.place, view.frame.stage.damping) == ("round 2 of 16", "0.85")


def test_damping_needs_a_walk_and_a_probability():
    assert "no walk through a web" in started("load train").run("damping 0.5").error.message
    session = started("pagerank corpus0")
    assert "from 0 to 1" in session.run("damping 2").error.message
    assert session.state.notebook.ranking.damping == Fraction(85, 100)


def test_iteration_by_keys_and_mouse(snapshot):
    async def script(ui):
        await ui.press("right", "right", "right")
        assert "0.2792/2 = 0.1396" in ui.text
        assert ui.text == snapshot
        await ui.click("4.html", "#picture")
        await ui.press("-")
        assert all(text in ui.text for text in ("d = 0.8 ", "round 3 ", "PR₃(4.html)"))

    drive(script, size=(120, 35), lines=["pagerank corpus0"])


def test_the_surfer_by_keys(snapshot):
    async def script(ui):
        await ui.press("1", "2", "3")
        assert "visit 1,111 " in ui.text
        assert ui.text == snapshot
        await ui.press("+")
        assert all(text in ui.text for text in ("d = 0.9 ", "visit 1,111 "))

    drive(script, size=(120, 35), lines=["pagerank corpus1 using sampling seed=1"])


@pytest.mark.parametrize("room", ROOMS, ids=str)
@pytest.mark.parametrize("mode", ["", "using sampling seed=1"])
def test_personal_pages_have_a_star_and_an_arrow_with_their_chance(mode, room):
    text = drawn(started(f"pagerank corpus2 personal={{ai.html: 3, c.html: 1}} {mode}"), room)
    assert all(part in text for part in ("jumps go to 2 ★ pages", "★ai", "★c", "jump 3/4", "jump 1/4"))
    assert "★" not in drawn(started(f"pagerank corpus2 {mode}"), room)


def test_the_printed_picture_of_a_large_web_says_that_it_is_a_part(ranked):
    picture = ranked([(f"p{page}", f"p{page // 3}") for page in range(1, 200)]).view().frame.picture
    assert text_of(blocks.draw([picture], 120)).endswith("7 of 200")
