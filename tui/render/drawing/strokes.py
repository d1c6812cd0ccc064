"""Lines in box-drawing characters. A cell's character goes by its arms: the directions in which lines leave it."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from probtui.core.document.channels import Point

UP, RIGHT, DOWN, LEFT = 1, 2, 4, 8  # one bit each, so that a set of directions is a number
OPPOSITE = {UP: DOWN, DOWN: UP, LEFT: RIGHT, RIGHT: LEFT}
_STEPS = {UP: (0, -1), DOWN: (0, 1), LEFT: (-1, 0), RIGHT: (1, 0)}

# Indexed by a cell's arms.
LIGHT = " │─╰││╭├─╯─┴╮┤┬┼"
HEAVY = " ┃━┗┃┃┏┣━┛━┻┓┫┳╋"
DASHED = LIGHT.translate(str.maketrans("│─", "┆┄"))  # corners have no dashed form
HEAVY_DASHED = HEAVY.translate(str.maketrans("┃━", "┇┅"))

HEADS = {UP: "▲", DOWN: "▼", LEFT: "◀", RIGHT: "▶"}
HOLLOW_HEADS = {UP: "△", DOWN: "▽", LEFT: "◁", RIGHT: "▷"}
CUT_MARK = "✕"  # on a line that an intervention has cut
ADDED_MARK = HEAVY_DASHED[LEFT | RIGHT]  # a piece of a line that moralising has added

Path = Sequence[Point]  # cells, each next to the one before


class Arm(NamedTuple):
    cell: Point
    direction: int
    net: Hashable  # lines of one net join where they meet, and lines of different nets cross


def step(cell: Point, direction: int) -> Point:
    across, down = _STEPS[direction]
    return cell[0] + across, cell[1] + down


def heading(start: Point, end: Point) -> int:
    """The direction from one cell to another in its row or its column."""
    (x1, y1), (x2, y2) = start, end
    if x1 == x2:
        return DOWN if y2 > y1 else UP
    return RIGHT if x2 > x1 else LEFT


def path_through(corners: Sequence[Point]) -> Path:
    path = [corners[0]]
    for corner in corners[1:]:
        direction = heading(path[-1], corner)
        while path[-1] != corner:
            path.append(step(path[-1], direction))
    return path


def arms_along(path: Path, net: Hashable = None) -> Iterator[Arm]:
    for before, after in pairwise(path):
        direction = heading(before, after)
        yield Arm(before, direction, net)
        yield Arm(after, OPPOSITE[direction], net)


def arms_by_cell(arms: Iterable[Arm]) -> dict[Point, int]:
    """The arms that each cell shows. Where two nets cross, the vertical line passes over."""
    shown: dict[Point, int] = {}
    nets: dict[Point, Hashable] = {}
    crossings = set()
    for cell, direction, net in arms:
        shown[cell] = shown.get(cell, 0) | direction
        if nets.setdefault(cell, net) != net:
            crossings.add(cell)
    return shown | dict.fromkeys(crossings, UP | DOWN)


def fork(trunk: int, branches: Collection[int], growing: int) -> dict[int, str]:
    """Where a tree's trunk parts: the character in each column if it is growing DOWN, or in each row if RIGHT."""
    backwards, forwards = (LEFT, RIGHT) if growing == DOWN else (UP, DOWN)
    first, last = min(trunk, *branches), max(trunk, *branches)
    characters = {}
    for place in range(first, last + 1):
        arms = 0
        if place > first:
            arms |= backwards
        if place < last:
            arms |= forwards
        if place == trunk:
            arms |= OPPOSITE[growing]
        if place in branches:
            arms |= growing
        characters[place] = LIGHT[arms]
    return characters
