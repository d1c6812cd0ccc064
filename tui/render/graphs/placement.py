"""Each node's place in a grid, for a graph with no layers. Hill climbing with restarts puts linked nodes close."""

import random
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

Slot = tuple[int, int]  # a column and a row
Pair = tuple[int, int]  # two nodes, by number, that are linked one way or both

_FRESH_STARTS = 10  # one descent often ends in a poor arrangement
_DETOUR = 3  # the cost, in places, of a link that may have to go round other nodes
_BEND = 0.25


@lru_cache
def arranged(count: int, pairs: tuple[Pair, ...], columns: int, rows: int) -> tuple[float, list[Slot]]:
    """The cost of the best arrangement found, and each node's slot in it. It is the same every time."""
    slots = [(column, row) for row in range(rows) for column in range(columns)]
    costs = [[_cost(one, other) for other in slots] for one in slots]
    neighbours: list[list[int]] = [[] for _ in slots]  # those past the count stand for empty slots
    for one, other in pairs:
        neighbours[one].append(other)
        neighbours[other].append(one)

    shuffler = random.Random(0)
    starts = [list(range(len(slots)))]  # reading order comes first, and so wins a tie
    starts += [shuffler.sample(range(len(slots)), len(slots)) for _ in range(_FRESH_STARTS)]

    def total(places: Sequence[int]) -> float:
        return sum(costs[places[one]][places[other]] for one, other in pairs)

    best = min((_descended(start, neighbours, costs) for start in starts), key=total)
    return total(best), _from_the_top_left([slots[place] for place in best[:count]])


def _cost(one: Slot, other: Slot) -> float:
    across, down = abs(one[0] - other[0]), abs(one[1] - other[1])
    cost: float = across + down
    if across and down:
        cost += _BEND
    if max(across, down) > 1:
        cost += _DETOUR
    return cost


def _descended(places: list[int], neighbours: Sequence[Sequence[int]], costs: Sequence[Sequence[float]]) -> list[int]:
    """Hill climbing: two nodes change places for as long as that shortens their links."""

    def length(node: int) -> float:
        from_here = costs[places[node]]
        return sum(from_here[places[other]] for other in neighbours[node])

    has_improved = True
    while has_improved:
        has_improved = False
        for one, other in combinations(range(len(places)), 2):
            before = length(one) + length(other)
            places[one], places[other] = places[other], places[one]
            if length(one) + length(other) < before:
                has_improved = True
            else:
                places[one], places[other] = places[other], places[one]
    return places


def _from_the_top_left(slots: Sequence[Slot]) -> list[Slot]:
    """With no empty columns or rows, and mirrored so that the first node comes before the last."""
    columns, rows = (sorted(set(used), reverse=used[0] > used[-1]) for used in zip(*slots))
    return [(columns.index(column), rows.index(row)) for column, row in slots]
