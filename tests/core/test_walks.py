"""Walks under soft evidence and interventions, and the lines that start them."""

import itertools
import math
from fractions import Fraction
from pathlib import Path

import pytest
from support import refusal, run, started

from probtui.core.document.figures import Grid
from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, Step, outline
from probtui.core.inference import random_surfer
from probtui.core.inference.random_surfer import surf

FOUNDER = [Fraction(96, 100), Fraction(3, 100), Fraction(1, 100)]
SHOWS = [Fraction(1, 100), Fraction(56, 100), Fraction(65, 100)]
PASSES = [Fraction(1, 100), Fraction(1, 2), Fraction(99, 100)]
PEOPLE = ["Harry", "James", "Lily"]


def potters(do_harry=None, do_james=None, james_trait_is_set=False):
    """The weight of each (Harry's, James's, Lily's copies, whether Harry has the trait), given the known traits."""
    weights = {}
    for harry, james, lily, has in itertools.product(range(3), range(3), range(3), [True, False]):
        father, mother = PASSES[james], PASSES[lily]
        inherits = [(1 - father) * (1 - mother), father + mother - 2 * father * mother, father * mother]
        factors = [
            inherits[harry] if do_harry is None else int(harry == do_harry),
            FOUNDER[james] if do_james is None else int(james == do_james),
            FOUNDER[lily],
            SHOWS[harry] if has else 1 - SHOWS[harry],
            1 if james_trait_is_set else SHOWS[james],
            1 - SHOWS[lily],
        ]
        weights[harry, james, lily, has] = math.prod(factors)
    return weights


def weighed(weights, likelihood):
    return {world: weight * likelihood(world) for world, weight in weights.items()}


def copies(weights, person):
    totals = [sum(weight for world, weight in weights.items() if world[person] == count) for count in range(3)]
    return [total / sum(totals) for total in totals]


def by_jeffrey(weights, wanted):
    before = copies(weights, 0)
    return weighed(weights, lambda world: wanted[world[0]] / before[world[0]])


TEST = "observe Harry.gene likelihood <1, 4, 9>"
CASES = {
    (TEST,): weighed(potters(), lambda world: [1, 4, 9][world[0]]),
    ("observe Harry.trait likelihood <0.8, 0.1>",): weighed(potters(), lambda world: 8 if world[3] else 1),
    ("observe P(Harry.gene) = <0.2, 0.3, 0.5>",): by_jeffrey(potters(), [Fraction(n, 10) for n in (2, 3, 5)]),
    ("do Harry.gene=2", "observe Harry.trait=true"): weighed(potters(do_harry=2), lambda world: world[3]),
    ("do James.trait=true",): potters(james_trait_is_set=True),
    ("do James.gene=1", TEST, "observe Lily.gene likelihood <1, 2, 0>"): weighed(
        potters(do_james=1), lambda world: [1, 4, 9][world[0]] * [1, 2, 0][world[2]]
    ),
}


def frames(session):
    view = run(session, "first").view
    yield view.frame
    for _ in range(view.walk.first, view.walk.last):
        yield run(session, "next").view.frame


def steps_of(frame):
    return [part for part in frame.content if isinstance(part, Step)]


@pytest.mark.parametrize("lines", CASES, ids="; ".join)
@pytest.mark.parametrize("mode", ["enumeration", "peeling"])
def test_a_family_walk_ends_in_the_brute_force_answer(mode, lines):
    session = started("heredity family0", f"walk {mode}", *lines)
    *earlier, last = frames(session)
    for frame in [*earlier[:8], last]:
        assert recheck(outline(steps_of(frame), Detail.FULL)).wrong == []
        assert list(frame.stage.pedigree.members) == PEOPLE
    for person, row in enumerate(last.content[-1].rows):
        assert [float(cell) for cell in row[1:4]] == pytest.approx(copies(CASES[lines], person), abs=1e-4)


@pytest.mark.parametrize("lines", CASES, ids="; ".join)
def test_the_rounds_of_an_enumeration_add_up_to_the_answer(lines):
    _, *rounds, _, _ = frames(started("heredity family0", *lines))
    totals = [0, 0, 0]
    for frame in rounds:
        harry, *_, joint = steps_of(frame)
        totals[int(harry.text[0])] += joint.claims[0].sides[-1].value
    assert [total / sum(totals) for total in totals] == copies(CASES[lines], 0)
    grid = rounds[-1].content[-1]
    assert isinstance(grid, Grid)
    assert [float(cell.content.split()[0]) for cell in grid.rows[0][1:4]] == pytest.approx(totals, rel=0.01)


def test_a_gene_that_is_set_has_no_line_to_the_parents_and_no_rounds_of_its_own():
    session = started("heredity family0", "do Harry.gene=2")
    view = session.view()
    assert view.walk.count == 3 * 3 * 2
    assert [child for _, child in view.frame.picture.cut_edges] == ["Harry"]
    assert "do()" in refusal(session, "goto Harry.gene=0")


EXACT = ["", "using enumeration", "using bayes", "using elimination", "using junction", "using cutset"]
ESTIMATES = ["using loopy", *(f"using {name} n=40 seed=1" for name in ("rejection", "weighting", "gibbs"))]


@pytest.mark.parametrize("using", EXACT + ESTIMATES)
@pytest.mark.parametrize("is_standing", [True, False])
def test_the_pictures_of_a_query_show_do_and_no_report(using, is_standing):
    do, soft = "Maintenance=yes", "Appointment likelihood <1, 4>"
    if is_standing:
        session = started("load train", f"do {do}", f"observe {soft}", f"walk P(Rain) {using}")
    else:
        session = started("load train", f"walk P(Rain | do({do}), {soft}) {using}")
    pictures = [frame.picture for frame in frames(session) if frame.picture]
    networks = [picture for picture in pictures if "Maintenance" in picture.boxes]
    assert networks
    for picture in networks:
        assert set(picture.boxes) <= {"Rain", "Maintenance", "Train", "Appointment"}
        assert picture.boxes["Maintenance"].title.startswith("do(")
        assert "Rain" not in picture.parents["Maintenance"] or ("Rain", "Maintenance") in picture.cut_edges


@pytest.mark.parametrize("line", ["walk quit", "walk save s.prob", "walk sample n=2 to s.csv", "walk export s.md"])
def test_a_walk_neither_writes_nor_leaves(line):
    message = refusal(started("load train", "P(Rain)"), line)
    assert "no steps" in message or "cannot write" in message
    assert not list(Path().iterdir())


def test_walk_alone_goes_on_from_where_it_was():
    session = started("load train", "P(Rain | delayed)", "walk", "next")
    assert run(session, "walk").view.number == 2
    assert "nothing to walk" in refusal(session, "walk first")


def test_a_surfer_that_is_overtaken_by_another_job_keeps_to_its_path(monkeypatch):
    walk = started("pagerank corpus0 using sampling seed=3").view().walk
    expected = started("pagerank corpus0 using sampling seed=3", "goto 3000").view().frame.content

    def overtaken(ranking, seed):
        monkeypatch.undo()
        for number, visit in enumerate(surf(ranking, seed)):
            if number == 1500:
                walk.frame(5000, None)
            yield visit

    monkeypatch.setattr(random_surfer, "surf", overtaken)
    assert walk.frame(3000, None).content == expected
    assert walk.frame(3000, None).content == expected
