"""Routing a wire from one box to another, round the other boxes: A* search over cells."""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush

from probtui.core.document.channels import Point
from probtui.core.document.layout import Rectangle
from probtui.tui.render.drawing.strokes import DOWN, LEFT, OPPOSITE, RIGHT, UP, Path, heading, step

# Costs, beside that of 1 for a step sideways.
_STEP_DOWN = 2  # a cell is twice as tall as it is wide
_TURN = 4
_CROSSING = 14
_OFF_CENTRE = 1.2  # for each cell between a wire's end and the middle of its side; more than the step that it saves
_HUGGING = 1.5  # for running along a box's border
_OVERLAP = 20  # for running over another wire, as only a jump may

_PORT_SPACING = 2  # columns
_DIRECTIONS = (UP, RIGHT, DOWN, LEFT)


class Board:
    """Boxes, and the wires laid so far. Wires may cross where both are straight, and otherwise keep apart.

    A wire goes from a cell of one box's border to a cell of another's.
    """

    def __init__(self, area: Rectangle, boxes: Sequence[Rectangle]) -> None:
        self._free = set(area.cells()) - {cell for box in boxes for cell in box.cells()}
        self._near_box = {cell for box in boxes for cell in box.cells(margin=1)}
        self._near_box |= {step(cell, side) for cell in self._near_box for side in (LEFT, RIGHT)}  # cells are narrow
        self._barred: dict[Point, set[int]] = {}  # the directions in which a wire's cell can no longer be entered

    def confine(self, area: Rectangle) -> None:
        """Later wires keep within this area."""
        self._free &= set(area.cells())

    def lay(self, wire: Path) -> None:
        for before, cell, after in zip(wire, wire[1:], wire[2:]):
            direction = heading(before, cell)
            is_end = before == wire[0] or after == wire[-1]  # an arrowhead may stand there
            can_be_crossed = not is_end and direction == heading(cell, after)
            barred = (direction, OPPOSITE[direction]) if can_be_crossed else _DIRECTIONS
            self._barred.setdefault(cell, set()).update(barred)

    def route(self, source: Rectangle, target: Rectangle, may_overlap: bool = False) -> Path | None:
        """The cheapest wire, if there is any. It leaves and arrives straight, so that arrowheads point at boxes."""
        arrivals = {(port, OPPOSITE[way]): cost for port, way, cost in _ports(target)}
        frontier: list[tuple[float, float, tuple[Point, ...], int]] = []  # f, g, the wire so far, and its direction
        for port, way, cost in _ports(source):
            first = step(port, way)
            if first in self._free and (may_overlap or first not in self._barred):
                spent = cost + (_OVERLAP if first in self._barred else 0)
                frontier.append((spent + _least_cost(first, target), spent, (port, first), way))
        heapify(frontier)
        expanded = set()
        while frontier:
            _, spent, wire, way = heappop(frontier)
            here = wire[-1]
            if (here, way) in arrivals:
                return wire
            if (here, way) in expanded:
                continue
            expanded.add((here, way))
            is_crossing = here in self._barred and not may_overlap
            can_turn = len(wire) > 2 and not is_crossing  # past the port and its arrowhead
            for onward in _DIRECTIONS:
                if onward == OPPOSITE[way] or (onward != way and not can_turn):
                    continue
                there = step(here, onward)
                if (there, onward) in arrivals and onward == way and not is_crossing:
                    total = spent + arrivals[there, onward]
                elif there in self._free and (may_overlap or onward not in self._barred.get(there, ())):
                    total = spent + self._cost(there, way, onward)
                else:
                    continue
                heappush(frontier, (total + _least_cost(there, target), total, (*wire, there), onward))
        return None

    def _cost(self, cell: Point, way: int, onward: int) -> float:
        cost: float = _STEP_DOWN if onward in (UP, DOWN) else 1
        if onward != way:
            cost += _TURN
        if cell in self._near_box:
            cost += _HUGGING
        if cell in self._barred:
            cost += _OVERLAP if onward in self._barred[cell] else _CROSSING
        return cost


def _ports(box: Rectangle) -> Iterator[tuple[Point, int, float]]:
    """The cells of the border that a wire may leave by, each with its direction and its cost."""
    last_column, last_row = box.right - 1, box.bottom - 1
    for y in range(box.y + 1, last_row):
        yield (box.x, y), LEFT, last_row - y - 1
        yield (last_column, y), RIGHT, last_row - y - 1
    middle, _ = box.centre
    for x in range(box.x + 1, last_column):
        if (x - middle) % _PORT_SPACING == 0:
            yield (x, box.y), UP, abs(x - middle) * _OFF_CENTRE
            yield (x, last_row), DOWN, abs(x - middle) * _OFF_CENTRE


def _least_cost(cell: Point, box: Rectangle) -> int:
    """The heuristic: no wire from the cell to those around the box costs less."""
    x, y = cell
    across, down = max(box.x - 1 - x, x - box.right, 0), max(box.y - 1 - y, y - box.bottom, 0)
    return across + down * _STEP_DOWN
