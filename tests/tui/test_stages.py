"""The stages of elimination, the junction tree, the trellis, the search for arrows and the estimates."""

from itertools import pairwise, product
from math import prod

import pytest
from support import run, started

from probtui.tui.render import stages
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.spans import width

ASIA = "walk P(Lung | Dysp=yes, Xray=yes) using"
WALKS = {
    "elimination": ("load asia", f"{ASIA} elimination order=[Either]"),
    "junction": ("load asia", f"{ASIA} junction"),
    "mpe": ("load student", "walk mpe | l0"),
    "viterbi": ("load weather", "viterbi Weather"),
    "smooth": ("load weather", "smooth Weather"),
    "hill-climb": ("walk learn tennis using hill-climb",),
    "chow-liu": ("walk learn tennis using chow-liu",),
    "weighting": ("load train", "walk P(Rain | delayed) using weighting n=12 seed=1"),
    "loopy": ("load train", "walk P(Rain | delayed) using loopy"),
}


def frames_of(*lines):
    session = started(*lines)
    walk = session.view().walk
    run(session, "first")
    frames = []
    for _ in range(walk.first, walk.last + 1):
        frames.append(session.view().frame)
        run(session, "next")
    return [frame for frame in frames if frame.stage]


def text_of(lines):
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


@pytest.mark.parametrize("name", WALKS)
def test_every_stage_fits_and_has_a_caption(name):
    for frame, (room, height) in product(frames_of(*WALKS[name]), [(77, 17), (117, 28), (129, 53)]):
        lines = stages.draw(frame.stage, room, height)
        assert len(lines) <= height
        assert max(map(width, lines)) <= room
        assert 1 <= len(stages.caption(frame.caption, room)) <= 3


@pytest.mark.parametrize("name", WALKS)
def test_the_middle_frame_as_printed(name, snapshot):
    frames = frames_of(*WALKS[name])
    assert text_of(stages.printed(frames[len(frames) // 3], 77)) == snapshot


@pytest.mark.parametrize("name", WALKS)
def test_every_glyph_has_a_stand_in(name):
    token = ascii_only.set(True)
    try:
        text = "".join(text_of(stages.printed(frame, 77)) for frame in frames_of(*WALKS[name]))
    finally:
        ascii_only.reset(token)
    assert text.isascii()
    assert "\\u" not in text


def test_eliminating_the_middle_of_a_star_joins_its_points():
    frames = frames_of("H -> A", "H -> B", "H -> C", "walk P(A, B, C) using elimination")
    (stage,) = [frame.stage for frame in frames if frame.title == "Eliminate H"]
    added = {frozenset((link.first, link.second)) for link in stage.graph.links if link.look == "added"}
    assert added == set(map(frozenset, ["AB", "AC", "BC"]))
    assert [factor.size for factor in stage.joined] == [2, 4, 4, 4]
    assert stage.made.size == 8


def test_each_separator_is_crossed_once_each_way():
    last = frames_of(*WALKS["junction"])[-1].stage
    assert last.sent == {*last.parent.items(), *((parent, child) for child, parent in last.parent.items())}
    assert "cliques" not in text_of(stages.draw(last, 77, 17))  # so it is whole


def test_the_path_that_is_lit_is_the_answer():
    moves = {("sun", "sun"): 0.8, ("sun", "rain"): 0.2, ("rain", "sun"): 0.3, ("rain", "rain"): 0.7}
    sensor = {("sun", "yes"): 0.2, ("sun", "no"): 0.8, ("rain", "yes"): 0.9, ("rain", "no"): 0.1}
    stage = frames_of(*WALKS["viterbi"])[-1].stage
    lit = [name for column in stage.columns for name, node in zip(stage.states, column.nodes) if node.look == "lit"]
    seen = [column.seen for column in stage.columns]

    def weight(path):
        return prod(moves[move] for move in pairwise(path)) * prod(sensor[pair] for pair in zip(path, seen))

    assert tuple(lit) == max(product(["sun", "rain"], repeat=len(seen)), key=weight)


def test_a_long_series_says_how_much_of_it_shows():
    series = ", ".join(["yes", "no"] * 50)
    session = started("load weather", f"observe Umbrella[0..] = [{series}]", "viterbi Weather", "goto 50")
    assert " of 100" in text_of(stages.draw(session.view().frame.stage, 77, 17))


def test_no_rival_gains_more_than_the_move():
    for frame in frames_of(*WALKS["hill-climb"]):
        gains = [round(change.gain, 5) for change in frame.stage.changes]
        assert gains == sorted(gains, reverse=True)
