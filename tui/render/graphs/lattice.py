"""An undirected graph whose every edge can join two neighbouring places, as those of a square or a grid do."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import ceil, sqrt

from probtui.core.document.layering import FrozenGraph
from probtui.core.document.layout import Layout, Rectangle, Route
from probtui.tui.render.graphs.placement import Pair, Slot, arranged

_MOST_SEARCHED = 12  # nodes; a larger grid is found only if it was declared row by row


@lru_cache
def slots(graph: FrozenGraph) -> dict[str, Slot]:
    """Each node's column and row, or nothing if no such places are found. A tree looks better in layers."""
    number = {name: at for at, (name, _) in enumerate(graph)}
    pairs = tuple((number[other], number[name]) for name, others in graph for other in others)
    count = len(number)
    if not count <= len(pairs) < 2 * count:
        return {}
    columns = max(abs(one - other) for one, other in pairs)
    places = [(at % columns, at // columns) for at in range(count)]
    if not _are_adjacent(pairs, places) and count <= _MOST_SEARCHED:
        columns = ceil(sqrt(count))
        _, places = arranged(count, pairs, columns, max(ceil(count / columns), 2))
        last = max(column for column, _ in places)
        if places[0][0] == last:  # the first is read first
            places = [(last - column, row) for column, row in places]
    return dict(zip(number, places)) if _are_adjacent(pairs, places) else {}


def _are_adjacent(pairs: Sequence[Pair], places: Sequence[Slot]) -> bool:
    ends = ((places[one], places[other]) for one, other in pairs)
    return all(abs(x1 - x2) + abs(y1 - y2) == 1 for (x1, y1), (x2, y2) in ends)


def in_slots(sizes: Mapping[str, tuple[int, int]], graph: FrozenGraph, gap: int) -> Layout:
    """Each box in the middle of its place, with `gap` columns between two, and each edge straight."""
    places = slots(graph)
    columns, width = _middles([(places[name][0], size[0]) for name, size in sizes.items()], gap)
    rows, height = _middles([(places[name][1], size[1]) for name, size in sizes.items()], max(gap // 3, 1))
    centres = {name: (columns[column], rows[row]) for name, (column, row) in places.items()}
    boxes = {}
    for name, (across, down) in sizes.items():
        x, y = centres[name]
        boxes[name] = Rectangle(x - across // 2, y - down // 2, across, down)
    routes = []
    for name, others in graph:
        for other in others:
            first, second = sorted((name, other), key=places.__getitem__)
            (x, y), start, end = centres[first], boxes[first], boxes[second]
            if y == centres[second][1]:
                points = [(start.right - 1, y), (end.x, y)]
            else:
                points = [(x, start.bottom - 1), (x, end.y)]
            routes.append(Route(first, second, points, down=False, up=False))
    return Layout(boxes, routes, width, height)


def _middles(lengths: Sequence[tuple[int, int]], gap: int) -> tuple[dict[int, int], int]:
    """From each box's column and width: the middle of every column, and the width of them all. Rows go likewise."""
    middles, start = {}, 0
    for line in sorted({line for line, _ in lengths}):
        longest = max(length for other, length in lengths if other == line)
        middles[line] = start + longest // 2
        start += longest + gap
    return middles, start - gap
