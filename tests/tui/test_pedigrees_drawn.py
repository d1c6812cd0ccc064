"""Pedigrees, and the two walks through a family."""

import itertools
import math
import random
from pathlib import Path

import pytest
from driver import drive
from support import refusal, run, started

from probtui.core.document.generations import generations, nuclear_families
from probtui.core.document.pedigree_layout import Spacing, lay_out_pedigree
from probtui.tui.render import stages
from probtui.tui.render.drawing.strokes import path_through
from probtui.tui.render.spans import width

IN_LAWS = {"c": "ab", "d": "ab", "e": "ab", "h": "fg", "i": "fg", "j": "dh", "k": "cx", "l": "iy"}
TWO_PARTNERS = {"a": "pq", "d": "ab", "e": "ac", "f": "ab"}
COUSINS = {"c": "ab", "d": "ab", "g": "ce", "h": "df", "i": "gh"}
UNCLE_AND_NIECE = {"c": "ab", "d": "ab", "f": "ce", "g": "df", "z": ""}


def kin(children):
    names = sorted({*children, *"".join(children.values())})
    return {name: tuple(children.get(name, "")) for name in names}


def random_kin(seed, size):
    shuffler = random.Random(seed)
    parents = {}
    for number in range(size):
        parents[f"p{number}"] = tuple(shuffler.sample(list(parents), min(shuffler.choice([0, 1, 2, 2]), number)))
    return parents


def opened(parents, *lines):
    rows = [
        ",".join([name, *[*own, "", ""][:2], ["1", "0", ""][number % 3]])
        for number, (name, own) in enumerate(parents.items())
    ]
    Path("kin.csv").write_text("\n".join(["name,mother,father,trait", *rows]))
    return started("heredity kin.csv", *lines)


def cells_of(branch):
    return set(path_through(branch.points))


def text_of(session, room, height):
    lines = stages.draw(session.view().frame.stage, room, height)
    assert len(lines) <= height
    assert max(map(width, lines)) <= room
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


@pytest.mark.parametrize("children", [IN_LAWS, TWO_PARTNERS, COUSINS, UNCLE_AND_NIECE])
@pytest.mark.parametrize("seed", range(5))
def test_no_lines_cross_where_none_need_to(children, seed):
    people = list(kin(children).items())
    random.Random(seed).shuffle(people)
    layout = lay_out_pedigree(generations(dict(people)), Spacing(12, 3, 3, 1), 200)
    for one, other in itertools.combinations(layout.branches, 2):
        assert one.parents == other.parents or not cells_of(one) & cells_of(other)


@pytest.mark.parametrize("seed", range(25))
def test_any_family_is_joined_up_and_no_line_runs_through_a_box(seed):
    parents = random_kin(seed, 12)
    layout = lay_out_pedigree(generations(parents), Spacing(12, 3, 3, 1), 200)
    inside = [(box.x + x, box.y + 1) for box in layout.boxes.values() for x in range(1, box.width - 1)]
    assert len(set(inside)) == len(inside)
    for couple, children in nuclear_families(parents).items():
        cells = set().union(*(cells_of(branch) for branch in layout.branches if branch.parents == couple))
        assert not cells.intersection(inside)
        assert all(layout.posts[couple, name].point in cells for name in (*couple, *children))
        assert max(layout.boxes[name].y for name in couple) < min(layout.boxes[name].y for name in children)


@pytest.mark.parametrize("family", ["family1", "family2"])
@pytest.mark.parametrize("lines", [("goto 30",), ("last",), ("walk peeling", "goto 4")], ids=" ".join)
def test_the_courses_families_are_whole_on_a_small_screen(family, lines, snapshot):
    assert text_of(started(f"heredity {family}", *lines), 77, 15) == snapshot


def test_a_part_says_that_it_is_one():
    session = opened({f"p{n}": (f"p{n - 1}",) if n else () for n in range(200)}, "focus p100", "next 3")
    text = text_of(session, 77, 17)
    assert "of 200 people, around p100" in text
    assert "p99" in text


def test_the_totals_are_those_of_the_assignments_so_far():
    session = started("heredity family0")
    totals = [0, 0, 0]
    for number in range(1, 55):
        view = run(session, "next").view
        stage = view.frame.stage
        members = stage.pedigree.members
        assert view.place == f"assignment {number} of 54"
        assert not any(member.posterior for member in members.values())
        totals[members["James"].supposed.copies] += math.prod(f for m in members.values() for f in m.supposed.factors)
        assert stage.totals["James"].values[:3] == pytest.approx(totals)
    assert "from 1 to 54" in refusal(session, "goto 99")


def test_n_visits_just_the_assignments_that_matter():
    session = started("heredity family0")
    joints = {number: run(session, f"goto {number}").view.frame.stage.joint for number in range(1, 55)}
    view = run(session, "first").view
    for number in (number for number, joint in joints.items() if joint >= max(joints.values()) / 100):
        view = run(session, view.frame.shortcuts[0].line).view
        assert view.number == number
    assert run(session, view.frame.shortcuts[0].line).view.frame.title == "Add up"


@pytest.mark.parametrize("children", [IN_LAWS, TWO_PARTNERS, COUSINS, UNCLE_AND_NIECE])
@pytest.mark.parametrize("line", ["first", "do d.gene=1", "observe a.gene likelihood <1, 4, 9>", "observe b.gene=2"])
def test_the_messages_in_give_the_last_person_their_posterior(children, line):
    session = opened(kin(children), "walk peeling", line)
    walk = session.view().walk
    (last,) = walk.peels[-1].receivers
    assert walk.messages.beliefs[last] == pytest.approx(list(walk.posteriors[f"{last}.gene"]))
    for number in range(walk.last + 1):
        run(session, f"goto {number}")
        assert last in text_of(session, 117, 28)


def test_an_assignment_can_be_reached_from_another_walk():
    session = started("heredity family0", "joint(Harry.gene=1)", "walk")
    stage = run(session, "goto Harry.gene=1, James.gene=2").view.frame.stage
    assert stage.joint == pytest.approx(0.0026643247488)  # the project's own example
    run(session, "walk P(Harry.gene)")
    assert "peeling" in run(session, "walk peeling").view.walk.title


def test_keys_and_clicks():
    async def script(ui):
        await ui.press("n", "n", "b")
        assert "assignment 1 of 54" in ui.text
        await ui.click("James", "#picture")
        assert "James is a founder" in ui.text
        assert "0.5106" not in ui.text
        await ui.press("end")
        assert "0.5106" in ui.text
        await ui.press("m", "right")
        assert "message 1 of 4" in ui.text

    drive(script, size=(120, 35), lines=["heredity family0"])
