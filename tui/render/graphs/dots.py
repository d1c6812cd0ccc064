"""A whole graph as dots, with a few of them marked."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count
from math import hypot

from probtui.core.base.graph import Graph
from probtui.core.document.channels import Point
from probtui.core.document.scatter import scatter
from probtui.tui.render.drawing.canvas import DOTS_ACROSS, DOTS_DOWN, Canvas
from probtui.tui.render.graphs.edges import Edge
from probtui.tui.render.spans import Line, Span, cleaned_width, shortened

_CELLS_FOR_A_NODE = 3  # with fewer, many would share a cell: finer dots tell them apart, and edges would be a smudge


def _spread(slots: Mapping[str, Point], width: int, height: int) -> dict[str, tuple[float, float]]:
    """A lattice's nodes, in the middle of so many dots."""
    last_column, last_row = (max(line) for line in zip(*slots.values()))
    down = _pitch(height, last_row)
    across = min(_pitch(width, last_column), max(2 * down, DOTS_ACROSS))
    left = (width - across * last_column) // 2
    return {name: (left + across * column, down * row) for name, (column, row) in slots.items()}


def _pitch(length: int, gaps: int) -> float:
    """A whole number of dots, where there are enough, so that the gaps look even."""
    return length // gaps if length >= gaps else length / gaps


class Dots:
    def __init__(self, parents: Graph, columns: int, rows: int, slots: Mapping[str, Point] | None = None) -> None:
        """The nodes of a grid have `slots`: a column and a row each."""
        self.columns, self.rows = columns, rows
        size = max((columns - 1) * DOTS_ACROSS, 1), max((rows - 1) * DOTS_DOWN, 1)
        self._places = _spread(slots, *size) if slots else scatter(parents, *size)
        self.has_edges = len(parents) * _CELLS_FOR_A_NODE <= columns * rows
        self._edges = [(parent, child) for child in parents for parent in parents[child]] if self.has_edges else []
        self._cells = {name: (round(x) // DOTS_ACROSS, round(y) // DOTS_DOWN) for name, (x, y) in self._places.items()}
        if self.has_edges:
            self._separate_nodes()
        self._plain = self._canvas()

    def _separate_nodes(self) -> None:
        """Give each node a cell of its own, the nearest that is free, so that every one can be seen and clicked."""
        taken: set[Point] = set()
        for name, (column, row) in self._cells.items():
            self._cells[name] = next(cell for cell in self._around(column, row) if cell not in taken)
            taken.add(self._cells[name])

    def _around(self, column: int, row: int) -> Iterator[Point]:
        """Every cell, nearest first. A step down counts as two across."""
        for distance in count():
            for down in sorted(range(-(distance // 2), distance // 2 + 1), key=abs):
                across = distance - 2 * abs(down)
                for x in (column + across, column - across):
                    if 0 <= x < self.columns and 0 <= row + down < self.rows:
                        yield x, row + down

    def cell(self, name: str) -> Point:
        return self._cells[name]

    def nearest(self, column: int, row: int) -> str:
        return min(self._cells, key=lambda name: hypot(self._cells[name][0] - column, 2 * (self._cells[name][1] - row)))

    def _join(self, canvas: Canvas, edge: Edge, role: str) -> None:
        """From the middle of one cell to the middle of the other."""
        start, end = ((x * DOTS_ACROSS + 1, y * DOTS_DOWN + 2) for x, y in map(self.cell, edge))
        canvas.line(start, end, role)

    def _canvas(self) -> Canvas:
        canvas = Canvas(self.columns, self.rows)
        for edge in self._edges:
            self._join(canvas, edge, "faint")
        for name, place in self._places.items():
            if self.has_edges:
                canvas.write(*self.cell(name), "•", "name")
            else:
                canvas.point(place, "name")
        return canvas

    def lines(self, marks: Mapping[str, Span], lit_edges: Collection[Edge], selected: str) -> list[Line]:
        """The selected node has its name beside it."""
        canvas = self._plain.copy()
        for edge in lit_edges:
            self._join(canvas, edge, "path")
        column, row = self.cell(selected)
        for name, mark in sorted(marks.items(), key=lambda item: item[1].role == "observed"):  # evidence on top
            canvas.write(*self.cell(name), mark.text, mark.role)
        label = f" {shortened(selected, max(self.columns - len(' ◆ '), 1))} "
        marked = {self.cell(name) for name in marks}
        canvas.write(*self._label_place((column, row), cleaned_width(label), marked), label, "tab")
        canvas.write(column, row, "◆", "keyword")
        return canvas.lines()

    def _label_place(self, node: Point, length: int, marked: Collection[Point]) -> Point:
        """Beside the node, or else just above or below it: wherever it hides the fewest marks."""
        column, row = node
        centred = max(min(column - length // 2, self.columns - length), 0)
        places = [(column + 1, row), (column - length, row), (centred, row - 1), (centred, row + 1)]
        inside = [(x, y) for x, y in places if 0 <= x <= self.columns - length and 0 <= y < self.rows]

        def hidden(place: Point) -> int:
            return sum((x, place[1]) in marked for x in range(place[0], place[0] + length))

        return min(inside, key=hidden, default=places[0])
