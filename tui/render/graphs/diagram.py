"""A Drawing in box-drawing characters. It is laid out once, as a Diagram, which is painted anew when numbers change."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from probtui.core.document.channels import Point
from probtui.core.document.figures import Box, Drawing
from probtui.core.document.layering import FrozenGraph, frozen, layers_of
from probtui.core.document.layout import Rectangle, Spacing, lay_out
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.drawing.collage import Collage
from probtui.tui.render.graphs import boxes, lattice
from probtui.tui.render.graphs.boxes import Level, Look
from probtui.tui.render.graphs.edges import Edges
from probtui.tui.render.spans import Line, Span, clipped, span, wrapped

# Those of a drawing that is too large for any look, and must scroll.
_SCROLLING_BARS = Look(Level.BARS, longest_title=26, bar_width=6)
_SCROLLING_LIKELIEST = Look(Level.LIKELIEST, 16, is_tight=True)
_SCROLLING_NAMES = Look(Level.NAMES, 16, is_tight=True)
_SCROLLING_LOOKS = {look.level: look for look in (_SCROLLING_BARS, _SCROLLING_LIKELIEST, _SCROLLING_NAMES)}
# From the fullest to the plainest. The first that fits is drawn.
LOOKS = (
    Look(Level.BARS, longest_title=34, bar_width=10),
    _SCROLLING_BARS,
    Look(Level.BARS, 22, 3),
    Look(Level.BARS, 16, 4, is_tight=True),
    Look(Level.BARS, 12, 2, is_tight=True),
    Look(Level.LIKELIEST, 30),
    _SCROLLING_LIKELIEST,
    Look(Level.LIKELIEST, 16, has_border=False, is_tight=True),
    Look(Level.NAMES, 30),
    _SCROLLING_NAMES,
    Look(Level.NAMES, 24, has_border=False, is_tight=True),
    Look(Level.NAMES, 12, has_border=False, is_tight=True),
    Look(Level.NAMES, 8, has_border=False, is_tight=True),
)
_WRAPPED_SHARES = (0.9, 0.75, 0.6)  # of a wrapped layer that its boxes take; passing edges need the rest
_LATTICE_GAPS = (7, 4, 2)  # columns between boxes, tried in turn
_DIAGRAMS_KEPT = 128
_UNLIMITED = 10**6  # cells


class _Outline(NamedTuple):
    """All that a layout depends on, in a form that can be a cache's key."""

    boxes: tuple[tuple[str, Look, tuple[int, int]], ...]  # each one's name, look and size
    graph: FrozenGraph
    joints: frozenset[str]
    beside: tuple[str, ...]
    is_directed: bool


class Diagram:
    """A layout, with the look of each box."""

    def __init__(self, outline: _Outline, spacing: Spacing, is_lattice: bool) -> None:
        self.looks = {name: look for name, look, _ in outline.boxes}
        self.level = min((look.level for look in self.looks.values() if not look.is_square), default=Level.BARS)
        self._outline, self._spacing = outline, spacing
        self._painted: dict[str, tuple[object, list[Line]]] = {}
        self._bare = {name for name, look in self.looks.items() if not look.has_border or name in outline.joints}
        sizes = {name: size for name, _, size in outline.boxes}
        if is_lattice:
            self.layout = lattice.in_slots(sizes, outline.graph, spacing.gap)
        else:
            self.layout = lay_out(sizes, dict(outline.graph), spacing, self._bare, outline.beside)

    @cached_property
    def edges(self) -> Edges:
        """Traced only when they are needed, since most diagrams turn out not to fit."""
        return Edges(self.layout, self._bare, self._outline.joints, self._outline.is_directed, self._spacing.apart)

    @cached_property
    def _ports(self) -> dict[str, list[Point]]:
        """Where edges meet each box."""
        found: dict[str, list[Point]] = {name: [] for name in self.layout.boxes}
        for route in self.layout.routes:
            found[route.upper].append(route.points[0])
            found[route.lower].append(route.points[-1])
        return found

    def paint(self, drawing: Drawing) -> Collage:
        """The drawing must have the graph that was laid out. Its titles are cut to the boxes."""
        strokes = self.edges.cells(drawing)
        collage = Collage(strokes, self.layout.height)
        for name, rectangle in self.layout.boxes.items():
            is_lit = name in drawing.lit
            if name in self._outline.joints:
                collage.put(*rectangle.centre, [[span("●", "path" if is_lit else "edge")]])
            else:
                collage.put(rectangle.x, rectangle.y, self._box_lines(name, drawing.boxes[name], is_lit, strokes))
        return collage

    def _box_lines(self, name: str, box: Box, is_lit: bool, strokes: Mapping[Point, Span]) -> list[Line]:
        """Most changes leave most boxes as they were, so each one's last lines are kept."""
        left, top, columns, rows = self.layout.boxes[name]
        met = {(x - left, y - top): strokes[x, y] for x, y in self._ports[name]}
        key = (box, is_lit, met, ascii_only.get())
        last_key, lines = self._painted.get(name, (None, []))
        if key != last_key:
            lines = boxes.lines(name, box, self.looks[name], (columns, rows), is_lit, met)
            self._painted[name] = key, lines
        return lines


_diagram = lru_cache(maxsize=_DIAGRAMS_KEPT)(Diagram)


def _outline(drawing: Drawing, look: Look, enlarged: Mapping[str, Look]) -> _Outline:
    shapes = []
    for name, box in drawing.boxes.items():
        if box.role == "factor":
            own = look._replace(level=Level.NAMES, has_border=False, is_square=True)
        else:  # the arrow of one that stands beside its parent comes from above when the others come from the left
            own = enlarged.get(name, look)._replace(is_sideways=look.is_sideways and name not in drawing.beside)
        shapes.append((name, own, boxes.size(box, own)))
    graph = frozen({name: drawing.parents.get(name, ()) for name in drawing.boxes})
    joints = frozenset(name for name, box in drawing.boxes.items() if box.joint)
    return _Outline(tuple(shapes), graph, joints, tuple(drawing.beside), drawing.directed)


def _candidates(outline: _Outline, look: Look, room: int, rows: int, may_wrap: bool) -> Iterator[Diagram]:
    """The diagrams of one look that might fit, the best first."""
    has_squares = any(own.is_square for _, own, _ in outline.boxes)  # in a factor graph, no fork can mislead
    has_plain_edges = not (outline.is_directed or outline.joints or has_squares)
    if has_plain_edges and not may_wrap and lattice.slots(outline.graph):
        if not look.is_sideways:
            yield from (_diagram(outline, Spacing(gap=gap), is_lattice=True) for gap in _LATTICE_GAPS)
        return
    sizes = {name: size for name, _, size in outline.boxes}
    if look.is_sideways:
        sizes = {name: (height, width) for name, (width, height) in sizes.items()}
        room, rows = rows, room
    in_layers = tuple((name, parents) for name, parents in outline.graph if name not in outline.beside)
    for fullest in _layer_limits(sizes, room) if may_wrap else [0]:
        if _might_fit(sizes, layers_of(in_layers, fullest), room, rows):
            for spacing in _spacings(look):
                spacing = spacing._replace(room=room, fullest=fullest, apart=has_plain_edges)
                yield _diagram(outline, spacing, is_lattice=False)


def _layer_limits(sizes: Mapping[str, tuple[int, int]], room: int) -> list[int]:
    """The most boxes to a layer that are worth trying, the largest first."""
    abreast = room * len(sizes) // sum(breadth + 1 for breadth, _ in sizes.values())
    limits = {int(abreast * share) for share in _WRAPPED_SHARES}
    return sorted((limit for limit in limits if limit > 1), reverse=True)


def _might_fit(sizes: Mapping[str, tuple[int, int]], layers: Sequence[Sequence[str]], room: int, rows: int) -> bool:
    """Whether the boxes alone fit, which is far quicker to see than a layout is to make."""
    widest = max(sum(sizes[name][0] for name in layer) for layer in layers)
    height = sum(max((sizes[name][1] for name in layer), default=0) + 1 for layer in layers) - 1
    return widest <= room and height <= rows


def _spacings(look: Look) -> list[Spacing]:
    """The roomiest first."""
    spacing = Spacing(look.is_sideways, look.is_tight)
    if not look.is_sideways:
        return [spacing._replace(gap=2 if look.is_tight else 3), spacing._replace(gap=1)]
    spacing = spacing._replace(gap=0 if look.has_border else 1)
    return [spacing._replace(lead=1), spacing] if look.is_tight else [spacing._replace(lead=1)]


def fitting(
    drawing: Drawing,
    room: int,
    rows: int,
    looks: Sequence[Look] = LOOKS,
    enlarged: Mapping[str, Look] | None = None,
    wraps: bool = True,
) -> Diagram | None:
    """The first of the looks that fits, from top to bottom or else from left to right.

    Layers are wrapped only if no look fits without that, since it lengthens edges.
    """
    has_joints = any(box.joint for box in drawing.boxes.values())  # a family's generations keep their rows
    directions: Sequence[bool] = (False,) if has_joints else (False, True)
    if drawing.beside:  # time goes from left to right
        directions = (True, False)
    wrappings = (False, True) if wraps and drawing.boxes and not has_joints else (False,)
    for may_wrap, look, is_sideways in product(wrappings, looks, directions):
        look = look._replace(is_sideways=is_sideways)
        for diagram in _candidates(_outline(drawing, look, enlarged or {}), look, room, rows, may_wrap):
            if diagram.layout.width <= room and diagram.layout.height <= rows:
                return diagram
    return None


def at_level(drawing: Drawing, room: int, rows: int, level: Level) -> Diagram:
    """Whole if it fits; or else to be scrolled one way only; or else both ways."""
    looks = [look for look in LOOKS if look.level == level]
    readable = [look for look in looks if look.longest_title >= _SCROLLING_NAMES.longest_title]
    diagram = (
        fitting(drawing, room, rows, looks)
        or fitting(drawing, room, _UNLIMITED, readable, wraps=False)
        or fitting(drawing, _UNLIMITED, rows, readable, wraps=False)
        or fitting(drawing, _UNLIMITED, _UNLIMITED, [_SCROLLING_LOOKS[level]])
    )
    assert diagram is not None
    return diagram


def draw(drawing: Drawing, room: int, rows: int | None = None) -> list[Line]:
    """The fullest look that fits. A part of a graph says so, under the drawing.

    If none fits, a view with `rows` gets lines to scroll, and a page gets them cut to the room.
    """
    shown = len(drawing.boxes)
    if rows is not None:
        rows_left = rows - 1 if drawing.total else rows
        diagram = fitting(drawing, room, rows_left) or at_level(drawing, room, rows_left, Level.NAMES)
        lines = diagram.paint(drawing).lines()
    else:
        diagram = fitting(drawing, room, _UNLIMITED) or at_level(drawing, room, _UNLIMITED, Level.NAMES)
        lines = [clipped(line, room) for line in diagram.paint(drawing).lines()]
        shown = sum(_ends_within(box, room, diagram.layout.width) for box in diagram.layout.boxes.values())
    total = drawing.total or len(drawing.boxes)
    if shown < total:
        lines += wrapped([span(f"{shown:,} of {total:,}{_hint(drawing, shown)}", "dim")], room)
    return lines


def _hint(drawing: Drawing, shown: int) -> str:
    if shown < len(drawing.boxes):
        return " · the rest need a wider window"
    tags = "".join(box.tag for box in drawing.boxes.values())
    if "↑" in tags or "↓" in tags:
        return " · ↑ and ↓ count arrows not drawn"
    return " · + counts edges not drawn" if "+" in tags else ""


def _ends_within(box: Rectangle, room: int, whole_width: int) -> bool:
    return whole_width <= room or box.right < room
