"""A whole graph as dots, with a few of them marked."""

from collections.abc import Collection, Mapping
from math import dist

from probtui.core.base.graph import Graph
from probtui.core.document.scatter import scatter
from probtui.tui.render.braille import DOTS_ACROSS, DOTS_DOWN, Canvas
from probtui.tui.render.edges import Edge
from probtui.tui.render.spans import Line, Span, cleaned_width

_CELLS_FOR_AN_EDGE = 10  # with fewer, all the edges together would be a smudge
_CELLS_FOR_A_BULLET = 6  # with fewer for each node, many would share a cell, and finer dots tell them apart


class Dots:
    def __init__(self, parents: Graph, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self._places = scatter(parents, max((columns - 1) * DOTS_ACROSS, 1), max((rows - 1) * DOTS_DOWN, 1))
        edges = [(parent, child) for child in parents for parent in parents[child]]
        self.has_edges = len(edges) * _CELLS_FOR_AN_EDGE <= columns * rows
        self._edges = edges if self.has_edges else []
        self._has_bullets = len(parents) * _CELLS_FOR_A_BULLET <= columns * rows
        self._plain = self._canvas()

    def cell(self, name: str) -> tuple[int, int]:
        x, y = self._places[name]
        return round(x) // DOTS_ACROSS, round(y) // DOTS_DOWN

    def nearest(self, column: int, row: int) -> str:
        middle = (column + 0.5) * DOTS_ACROSS, (row + 0.5) * DOTS_DOWN
        return min(self._places, key=lambda name: (self.cell(name) != (column, row), dist(self._places[name], middle)))

    def _join(self, canvas: Canvas, edge: Edge, role: str) -> None:
        """From the middle of one cell to the middle of the other."""
        start, end = ((x * DOTS_ACROSS + 1, y * DOTS_DOWN + 2) for x, y in map(self.cell, edge))
        canvas.line(start, end, role)

    def _canvas(self) -> Canvas:
        canvas = Canvas(self.columns, self.rows)
        for edge in self._edges:
            self._join(canvas, edge, "edge")
        for name, place in self._places.items():
            if self._has_bullets:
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
        label = f" {selected} "
        length = cleaned_width(label)
        canvas.write(column + 1 if column + length < self.columns else max(column - length, 0), row, label, "tab")
        for name, mark in marks.items():
            canvas.write(*self.cell(name), mark.text, mark.role)
        canvas.write(column, row, "◆", "keyword")
        return canvas.lines()
