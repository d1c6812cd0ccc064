"""A drawing's edges in box-drawing characters: each cell shows the directions in which lines leave it."""

from collections.abc import Iterator
from itertools import pairwise

from probtui.core.document.figures import Drawing
from probtui.core.document.layout import Layout, Point, Rectangle, Route
from probtui.tui.render.spans import Span, span

_UP, _RIGHT, _DOWN, _LEFT = 1, 2, 4, 8
_STROKES = " │─╰││╭├─╯─┴╮┤┬┼"  # indexed by the sum of the directions
_DASHED = {"│": "┆", "─": "┄"}  # corners have no dashed form
CUT_MARK = "✕"  # stands in place of the head of an arrow that an intervention has cut


def joint_centre(rectangle: Rectangle) -> int:
    """The column of a joint's dot."""
    return rectangle.x + rectangle.width // 2


class Edges:
    """Lines that belong to one net join where they meet, and lines of different nets cross.

    A net is all the edges that leave one box, and has that box's name. The lines along a joint's row are the net None.
    """

    def __init__(self, drawing: Drawing, layout: Layout) -> None:
        self._drawing = drawing
        self._layout = layout
        self._directions: dict[Point, dict[str | None, int]] = {}  # in each cell, for each net
        self._arrowheads: dict[Point, str] = {}
        self._lit: set[Point] = set()
        self._lit_edges = set(drawing.lit_edges)
        self._cut_edges = set(drawing.cut_edges)
        self._intact: set[Point] = set()  # a cut edge is dashed only where it has parted from the others
        for route in layout.routes:
            self._trace(route)

    def __contains__(self, point: Point) -> bool:
        return point in self._directions

    def spans(self) -> Iterator[tuple[Point, Span]]:
        for point, nets in self._directions.items():
            if point in self._arrowheads:
                character = self._arrowheads[point]
            elif len(nets) == 1:
                (directions,) = nets.values()
                character = _STROKES[directions]
            else:  # where unrelated edges cross, the vertical one passes over
                character = _STROKES[_UP | _DOWN]
            if point not in self._intact:
                character = _DASHED.get(character, character)
            yield point, span(character, self._role(point))

    def _role(self, point: Point) -> str:
        if self._arrowheads.get(point) == CUT_MARK:
            return "bad"
        return "path" if point in self._lit else "edge"

    def _trace(self, route: Route) -> None:
        corners = list(route.points)
        joint_rows = set()
        ends_at_joint = self._drawing.boxes[route.lower].joint
        if ends_at_joint:
            joint = self._layout.boxes[route.lower]
            corners.append((joint_centre(joint), joint.y))
            joint_rows.add(joint.y)
        if self._drawing.boxes[route.upper].joint:
            _, first_row = corners[0]
            corners.insert(0, (joint_centre(self._layout.boxes[route.upper]), first_row))
            joint_rows.add(first_row)

        either_way = {(route.upper, route.lower), (route.lower, route.upper)}
        is_lit = bool(either_way & self._lit_edges)
        is_cut = bool(either_way & self._cut_edges)
        for start, end in pairwise(corners):
            points, forwards, backwards = _straight_run(start, end)
            for before, after in pairwise(points):
                self._add(before, forwards, route.upper, joint_rows)
                self._add(after, backwards, route.upper, joint_rows)
            if is_lit:
                self._lit.update(points)
            if not is_cut:
                self._intact.update(points)
        if self._drawing.directed and not ends_at_joint:
            self._add_arrowheads(route, corners[0], corners[-1], is_cut)

    def _add(self, point: Point, direction: int, source: str, joint_rows: set[int]) -> None:
        _, row = point
        net = None if row in joint_rows else source
        nets = self._directions.setdefault(point, {})
        nets[net] = nets.get(net, 0) | direction

    def _add_arrowheads(self, route: Route, top: Point, bottom: Point, is_cut: bool) -> None:
        """A route ends on the borders of its boxes, so an arrowhead stands one cell short of the end."""
        if route.down:
            x, y = bottom
            self._arrowheads[x, y - 1] = CUT_MARK if is_cut else "▼"
        if route.up:
            x, y = top
            self._arrowheads[x, y + 1] = CUT_MARK if is_cut else "▲"


def _straight_run(start: Point, end: Point) -> tuple[list[Point], int, int]:
    """The cells between two corners, from the top or the left, with the directions along them and back."""
    (x1, y1), (x2, y2) = sorted([start, end])
    if x1 == x2:
        return [(x1, y) for y in range(y1, y2 + 1)], _DOWN, _UP
    return [(x, y1) for x in range(x1, x2 + 1)], _RIGHT, _LEFT
