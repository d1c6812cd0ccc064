"""The rows of a pedigree: who stands in which generation, and in what order from left to right."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from probtui.core.base.graph import Graph, reach, topological_order
from probtui.core.document.layering import longest_paths

Parents = tuple[str, ...]  # of one nuclear family, sorted; only one may be known

_EFFORT = 400  # starts times blocks, after which some crossings are accepted, so that no key waits
_SWEEPS = 5  # down and up in turn; more seldom improve on one start


class Slot(NamedTuple):
    """A place in a row: a person, or a line of that person's which only passes through."""

    name: str
    row: int
    passing: Parents = ()  # the family that the line leads to or from

    @property
    def is_person(self) -> bool:
        return not self.passing


class Tie(NamedTuple):
    """The lines of a nuclear family between one row and the next."""

    parents: Parents
    above: list[Slot]
    below: list[Slot]


class Generations(NamedTuple):
    rows: list[list[Slot]]
    ties: list[Tie]


_Block = list[Slot]  # partners who stay side by side
_Kin = Mapping[Slot, Sequence[Slot]]  # in the row above, or in the row below


def nuclear_families(parents: Graph) -> dict[Parents, list[str]]:
    """Each set of parents, with their children."""
    families: dict[Parents, list[str]] = {}
    for child, own in parents.items():
        if own:
            families.setdefault(tuple(sorted(own)), []).append(child)
    return families


def generations(parents: Graph) -> Generations:
    families = nuclear_families(parents)
    row_of = _rows(parents, families)
    ties = [tie for couple, children in families.items() for tie in _ties(couple, children, row_of)]
    slots = [Slot(name, row_of[name]) for name in parents]
    slots += [slot for tie in ties for slot in tie.below if not slot.is_person]
    rows: list[list[_Block]] = [[] for _ in range(max(row_of.values(), default=0) + 1)]
    for block in _blocks(slots, ties):
        rows[block[0].row].append(block)
    return Generations(_with_fewest_crossings(rows, ties), ties)


# Generations


def _rows(parents: Graph, families: Mapping[Parents, Sequence[str]]) -> dict[str, int]:
    """Children stand below their parents. Partners share a row where that allows it, and then so do siblings."""
    level = {name: name for name in parents}  # those who must share a row have the same one
    wishes = [couple for couple in families if len(couple) > 1]
    wishes += [pair for children in families.values() for pair in pairwise(children)]
    for one, other in wishes:
        merged = {name: level[one] if own == level[other] else own for name, own in level.items()}
        above = _levels_above(parents, merged)
        if len(topological_order(above)) == len(above):
            level = merged

    above = _levels_above(parents, level)
    row = longest_paths(above)
    for own in reversed(list(row)):  # in-laws stand just above their children, however few their own ancestors
        row[own] = min((row[other] - 1 for other in above if own in above[other]), default=row[own])
    return {name: row[level[name]] for name in parents}


def _levels_above(parents: Graph, level: Mapping[str, str]) -> dict[str, list[str]]:
    above: dict[str, list[str]] = {own: [] for own in level.values()}
    for child, own in parents.items():
        above[level[child]] += [level[parent] for parent in own if level[parent] not in above[level[child]]]
    return above


def _ties(parents: Parents, children: Sequence[str], row_of: Mapping[str, int]) -> list[Tie]:
    """The parents meet in the lower of their rows. Whoever stands further off is reached by a line that passes."""
    meeting = max(row_of[parent] for parent in parents)

    def slot(name: str, row: int) -> Slot:
        return Slot(name, row, () if row == row_of[name] else parents)

    ties = [Tie(parents, [slot(name, meeting) for name in parents], [slot(name, meeting + 1) for name in children])]
    stretches = [(name, range(row_of[name], meeting)) for name in parents]
    stretches += [(name, range(meeting + 1, row_of[name])) for name in children]
    for name, rows in stretches:
        ties += [Tie(parents, [slot(name, row)], [slot(name, row + 1)]) for row in rows]
    return ties


# Order


def _blocks(slots: Sequence[Slot], ties: Sequence[Tie]) -> list[_Block]:
    """Chains of partners. A person has only two sides, so a third partner is in another block."""
    beside: dict[Slot, list[Slot]] = {slot: [] for slot in slots}
    for tie in ties:
        if len(tie.above) > 1:
            one, other = tie.above
            have_a_free_side = len(beside[one]) <= 1 and len(beside[other]) <= 1
            if have_a_free_side and other not in reach([one], beside.__getitem__):
                beside[one].append(other)
                beside[other].append(one)
    blocks: list[_Block] = []
    placed: set[Slot] = set()
    for slot in slots:
        if slot not in placed and len(beside[slot]) <= 1:
            blocks.append(list(reach([slot], beside.__getitem__)))
            placed.update(blocks[-1])
    return blocks


def _with_fewest_crossings(rows: list[list[_Block]], ties: Sequence[Tie]) -> list[list[Slot]]:
    above = {slot: tie.above for tie in ties for slot in tie.below}
    below: dict[Slot, list[Slot]] = {}
    for tie in ties:
        for slot in tie.above:
            below.setdefault(slot, []).extend(tie.below)

    best = _places(rows)
    fewest = math.inf
    for place in _orders(rows, above, below):
        count = _crossings(ties, place)
        if count < fewest:
            best, fewest = place, count
        if fewest == 0:
            break
    return [sorted((slot for block in row for slot in block), key=best.__getitem__) for row in rows]


def _orders(rows: list[list[_Block]], above: _Kin, below: _Kin) -> Iterator[dict[Slot, float]]:
    """The barycentre heuristic, first from the order of the file, and then from shuffled ones."""
    shuffler = random.Random(0)  # seeded, so that a family always looks the same
    for _ in range(_EFFORT // sum(map(len, rows)) + 1):
        for sweep in range(_SWEEPS):
            downwards = sweep % 2 == 0
            for row in rows if downwards else reversed(rows):
                _sort(row, above if downwards else below, _places(rows))
            yield _places(rows)
        for row in rows:
            shuffler.shuffle(row)
            for block in row:
                if shuffler.choice([True, False]):
                    block.reverse()


def _places(rows: Sequence[Sequence[_Block]]) -> dict[Slot, float]:
    """How far along its row each slot stands, from 0 to 1."""
    place = {}
    for row in rows:
        slots = [slot for block in row for slot in block]
        place.update({slot: (index + 0.5) / len(slots) for index, slot in enumerate(slots)})
    return place


def _sort(row: list[_Block], kin: _Kin, place: Mapping[Slot, float]) -> None:
    """Move each block towards its kin in the next row, and turn it to face them. One with none keeps its place."""
    pull = {slot: fmean(place[other] for other in kin[slot]) for block in row for slot in block if slot in kin}
    pulls = {block[0]: [pull[slot] for slot in block if slot in pull] for block in row}
    moving = iter(sorted((block for block in row if pulls[block[0]]), key=lambda block: fmean(pulls[block[0]])))
    row[:] = [next(moving) if pulls[block[0]] else block for block in row]
    for block in row:
        own = pulls[block[0]]
        if own and own[0] > own[-1]:
            block.reverse()


def _crossings(ties: Sequence[Tie], place: Mapping[Slot, float]) -> int:
    """Two families' lines cross when their parents are in one order, and their children in the other.

    Each person who stands between two partners counts as a crossing too.
    """
    count = 0
    lines: dict[int, list[tuple[float, float]]] = {}
    for tie in ties:
        row = tie.above[0].row
        ends = [place[slot] for slot in tie.above]
        if len(ends) > 1:
            count += sum(slot.row == row and min(ends) < at < max(ends) for slot, at in place.items())
        lines.setdefault(row, []).extend((fmean(ends), place[slot]) for slot in tie.below)
    for between_rows in lines.values():
        for (upper, lower), (other_upper, other_lower) in combinations(between_rows, 2):
            if (upper - other_upper) * (lower - other_lower) < 0:
                count += 1
    return count
