"""The way of a link from one box to another, round the other boxes: A* search over cells."""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

Place = tuple[int, int]  # a cell's column and row
Heading = tuple[int, int]
Wire = Sequence[Place]  # from a cell of one box's border to a cell of another's

UP, DOWN, LEFT, RIGHT = (0, -1), (0, 1), (-1, 0), (1, 0)

# Costs, beside that of 1 for a step sideways.
_STEP_DOWN = 2  # a cell is twice as tall as it is wide
_TURN = 4
_CROSSING = 14
_OFF_CENTRE = 1.2  # for each cell between a wire's end and the middle of its side; more than the step that it saves
_HUGGING = 1.5  # for running along a box's border
_OVERLAP = 20  # for running over another wire, as only a jump may
_PORT_SPACING = 2  # columns


class Frame(NamedTuple):
    """The cells of a box, its border included."""

    left: int
    top: int
    width: int
    height: int

    def cells(self, margin: int = 0) -> Iterator[Place]:
        for y in range(self.top - margin, self.top + self.height + margin):
            for x in range(self.left - margin, self.left + self.width + margin):
                yield x, y

    def ports(self) -> Iterator[tuple[Place, Heading, float]]:
        """The cells of the border that a wire may leave by, each with its heading and its cost."""
        right, bottom = self.left + self.width - 1, self.top + self.height - 1
        for y in range(self.top + 1, bottom):
            yield (self.left, y), LEFT, bottom - y - 1
            yield (right, y), RIGHT, bottom - y - 1
        middle = self.left + self.width // 2
        for x in range(self.left + 1, right):
            if (x - middle) % _PORT_SPACING == 0:
                yield (x, self.top), UP, abs(x - middle) * _OFF_CENTRE
                yield (x, bottom), DOWN, abs(x - middle) * _OFF_CENTRE

    def distance(self, place: Place) -> int:
        """No wire from that place to the cells around this box costs less."""
        across = max(self.left - 1 - place[0], place[0] - self.left - self.width, 0)
        down = max(self.top - 1 - place[1], place[1] - self.top - self.height, 0)
        return across + down * _STEP_DOWN


def heading(start: Place, end: Place) -> Heading:
    return end[0] - start[0], end[1] - start[1]


class Board:
    """Boxes, and the wires laid so far. Wires may cross where both are straight, and otherwise keep apart."""

    def __init__(self, area: Frame, boxes: Sequence[Frame]) -> None:
        self._free = set(area.cells()) - {place for box in boxes for place in box.cells()}
        self._near_box = {place for box in boxes for place in box.cells(margin=1)}
        self._near_box |= {(x + side, y) for x, y in self._near_box for side in (-1, 1)}  # cells are narrow
        self._taken: dict[Place, set[Heading]] = {}  # the headings that a cell can no longer be entered with

    def confine(self, area: Frame) -> None:
        """Later wires keep within this area."""
        self._free &= set(area.cells())

    def lay(self, wire: Wire) -> None:
        for before, place, after in zip(wire, wire[1:], wire[2:]):
            is_end = before == wire[0] or after == wire[-1]  # an arrowhead may stand there
            if is_end or heading(before, place) != heading(place, after):
                barred = {UP, DOWN, LEFT, RIGHT}
            else:
                barred = {heading(before, place), heading(after, place)}
            self._taken.setdefault(place, set()).update(barred)

    def route(self, source: Frame, target: Frame, may_overlap: bool = False) -> Wire | None:
        """The cheapest wire, if there is any. It leaves and arrives straight, so that arrowheads point at boxes."""
        arrivals = {(port, (-way[0], -way[1])): cost for port, way, cost in target.ports()}
        frontier: list[tuple[float, float, Heading, tuple[Place, ...]]] = []
        for port, way, cost in source.ports():
            first = (port[0] + way[0], port[1] + way[1])
            if first in self._free and (may_overlap or first not in self._taken):
                spent = cost + (_OVERLAP if first in self._taken else 0)
                frontier.append((spent + target.distance(first), spent, way, (port, first)))
        heapify(frontier)
        expanded = set()
        while frontier:
            _, spent, way, wire = heappop(frontier)
            here = wire[-1]
            if (here, way) in arrivals:
                return wire
            if (here, way) in expanded:
                continue
            expanded.add((here, way))
            is_on_wire = here in self._taken and not may_overlap
            can_turn = len(wire) > 2 and not is_on_wire  # past the port and its arrowhead
            for onward in (way, (way[1], way[0]), (-way[1], -way[0])) if can_turn else (way,):
                there = (here[0] + onward[0], here[1] + onward[1])
                if (there, onward) in arrivals and onward == way and not is_on_wire:
                    total = spent + arrivals[there, onward]
                elif there in self._free and (may_overlap or onward not in self._taken.get(there, ())):
                    total = spent + self._cost(there, way, onward)
                else:
                    continue
                heappush(frontier, (total + target.distance(there), total, onward, (*wire, there)))
        return None

    def _cost(self, place: Place, way: Heading, onward: Heading) -> float:
        cost: float = _STEP_DOWN if onward[1] else 1
        if onward != way:
            cost += _TURN
        if place in self._near_box:
            cost += _HUGGING
        if place in self._taken:
            cost += _OVERLAP if onward in self._taken[place] else _CROSSING
        return cost


def longest_level_run(wire: Wire) -> list[Place]:
    """Its longest horizontal stretch from left to right, without the corners or the cells next to the boxes."""
    runs: list[list[Place]] = [[]]
    for before, place, after in zip(wire[1:], wire[2:], wire[3:-1]):
        if before[1] == after[1]:
            runs[-1].append(place)
        else:
            runs.append([])
    longest = max(runs, key=len)
    return sorted(longest)
