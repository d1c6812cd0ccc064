"""The edges of a laid-out graph, as cells."""

from collections.abc import Collection, Iterable, Mapping

from probtui.core.document.channels import Point
from probtui.core.document.figures import Drawing
from probtui.core.document.layout import Layout, Route
from probtui.tui.render.drawing import strokes
from probtui.tui.render.drawing.strokes import CUT_MARK, HEADS, HOLLOW_HEADS, Arm, Path, heading
from probtui.tui.render.spans import Span

# Junctions of which only some arms are lit: by the lit arms, and by them all.
_PARTLY_LIT = {
    (3, 7): "┡", (5, 7): "┠", (6, 7): "┢", (3, 11): "┺", (9, 11): "┹", (10, 11): "┷", (5, 13): "┨",
    (9, 13): "┩", (12, 13): "┪", (6, 14): "┲", (10, 14): "┯", (12, 14): "┱", (3, 15): "╄", (5, 15): "╂",
    (6, 15): "╆", (7, 15): "╊", (9, 15): "╃", (10, 15): "┿", (11, 15): "╇", (12, 15): "╅", (13, 15): "╉",
    (14, 15): "╈",
}  # fmt: skip

Edge = tuple[str, str]


class Edges:
    """The edges that leave one box are one net, and may share a line, unless they are to be kept `apart`.

    An arrowhead stands in the border of its box, or just outside a `bare` one. At a joint, lines run on to its dot.
    """

    def __init__(
        self, layout: Layout, bare: Collection[str], joints: Collection[str], is_directed: bool, apart: bool
    ) -> None:
        self._arms: dict[Edge, list[Arm]] = {}
        self._heads: dict[Edge, dict[Point, int]] = {}  # where each stands, and the direction in which it points
        for route in layout.routes:
            edge = route.upper, route.lower
            path = strokes.path_through(_corners(route, layout, joints))
            arms = strokes.arms_along(path, net=edge if apart else route.upper)
            joint_rows = {layout.boxes[end].y for end in edge if end in joints}  # in which all lines are one net
            self._arms[edge] = [arm._replace(net=None) if arm.cell[1] in joint_rows else arm for arm in arms]
            self._heads[edge] = _heads(route, path, bare) if is_directed and route.lower not in joints else {}
        self._all_arms = self._arms_of(self._arms)
        self._lines = {cell: Span(strokes.LIGHT[arms], "edge") for cell, arms in self._all_arms.items()}

    def cells(self, drawing: Drawing) -> dict[Point, Span]:
        """What matters more is drawn later, and so passes over the rest."""
        cut, informing = self._among(drawing.cut_edges), self._among(_informing(drawing))
        lit = [edge for edge in self._among(drawing.lit_edges) if edge not in cut]
        headless = set(self._among(drawing.headless))

        cells = self._lines | self._dashed({*cut, *informing})
        cells |= self._arrowheads([edge for edge in self._arms if edge not in headless], "edge")
        for cell, arms in self._arms_of(lit).items():
            cells[cell] = Span(_PARTLY_LIT.get((arms, self._all_arms[cell]), strokes.HEAVY[arms]), "path")
        cells |= self._arrowheads([edge for edge in lit if edge not in headless], "path")
        for edge in informing:
            cells |= self._arrowheads([edge], "path" if edge in lit else "edge", HOLLOW_HEADS)
        for edge in self._among(drawing.added_edges):
            for cell, arms in self._arms_of([edge]).items():
                cells[cell] = Span(strokes.HEAVY_DASHED[arms], "path" if edge in lit else "good")
        for edge in cut:
            cells |= dict.fromkeys(self._heads[edge], Span(CUT_MARK, "bad"))
        return cells

    def _among(self, edges: Iterable[Edge]) -> list[Edge]:
        """Those that are drawn, each the way round that it is laid out."""
        return [way for first, second in edges for way in ((first, second), (second, first)) if way in self._arms]

    def _arms_of(self, edges: Iterable[Edge]) -> dict[Point, int]:
        return strokes.arms_by_cell(arm for edge in edges for arm in self._arms[edge])

    def _dashed(self, edges: Collection[Edge]) -> dict[Point, Span]:
        """These edges, where they have parted from all the others."""
        if not edges:
            return {}
        solid = self._arms_of(edge for edge in self._arms if edge not in edges)
        return {cell: Span(strokes.DASHED[arms], "edge") for cell, arms in self._all_arms.items() if cell not in solid}

    def _arrowheads(self, edges: Iterable[Edge], role: str, heads: Mapping[int, str] = HEADS) -> dict[Point, Span]:
        return {cell: Span(heads[way], role) for edge in edges for cell, way in self._heads[edge].items()}


def _informing(drawing: Drawing) -> list[Edge]:
    """The arrows into decisions, which say only what is known first."""
    decisions = (name for name, box in drawing.boxes.items() if box.role == "decision" and drawing.directed)
    return [(parent, name) for name in decisions for parent in drawing.parents.get(name, ())]


def _corners(route: Route, layout: Layout, joints: Collection[str]) -> list[Point]:
    before = [layout.boxes[route.upper].centre] if route.upper in joints else []
    after = [layout.boxes[route.lower].centre] if route.lower in joints else []
    return [*before, *route.points, *after]


def _heads(route: Route, path: Path, bare: Collection[str]) -> dict[Point, int]:
    heads = {}
    if route.down:
        heads[path[-2] if route.lower in bare else path[-1]] = heading(path[-2], path[-1])
    if route.up:
        heads[path[1] if route.upper in bare else path[0]] = heading(path[1], path[0])
    return heads
