"""A Drawing in box-drawing characters. A Sheet says where everything goes, and is painted anew when numbers change."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, product
from types import ModuleType

from probtui.core.document.channels import Point
from probtui.core.document.figures import Box, Drawing
from probtui.core.document.layering import FrozenGraph, frozen, layers_of
from probtui.core.document.layout import Layout, Rectangle, Spacing, lay_out
from probtui.tui.lazy import front_end
from probtui.tui.render import boxes
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.boxes import Level, Look
from probtui.tui.render.edges import Edges, joint_centre
from probtui.tui.render.spans import Line, Span, cells, fitted, span, width, wrapped

# From the fullest to the plainest. The first that fits is drawn.
LOOKS = (
    Look(Level.BARS, 34, 10),
    Look(Level.BARS, 26, 6),
    Look(Level.BARS, 22, 3),
    Look(Level.BARS, 16, 4, is_tight=True),
    Look(Level.BARS, 12, 2, is_tight=True),
    Look(Level.LIKELIEST, 30),
    Look(Level.LIKELIEST, 16, is_tight=True),
    Look(Level.LIKELIEST, 16, has_border=False, is_tight=True),
    Look(Level.NAMES, 30),
    Look(Level.NAMES, 16, is_tight=True),
    Look(Level.NAMES, 24, has_border=False, is_tight=True),
    Look(Level.NAMES, 12, has_border=False, is_tight=True),
    Look(Level.NAMES, 8, has_border=False, is_tight=True),
)
_SCROLLING_LOOKS = {Level.BARS: LOOKS[1], Level.LIKELIEST: LOOKS[6], Level.NAMES: LOOKS[9]}
_WRAPPED_SHARES = (0.9, 0.75, 0.6)  # of a wrapped layer that its boxes take; passing edges need the rest
_LATTICE_GAPS = (7, 4, 2)  # columns between boxes, tried in turn
_SHEETS_KEPT = 128
_ANY_HEIGHT = 10**6

_Shapes = tuple[tuple[str, Look, tuple[int, int]], ...]


class Sheet:
    """A layout, with the look of each box."""

    def __init__(
        self,
        shapes: _Shapes,
        graph: FrozenGraph,
        spacing: Spacing,
        joints: Collection[str],
        beside: Collection[str],
        is_directed: bool,
        is_lattice: bool = False,
    ) -> None:
        self.looks = {name: look for name, look, _ in shapes}
        self.level = min((look.level for look in self.looks.values() if not look.is_square), default=Level.BARS)
        self._painted: dict[str, tuple[object, list[Line]]] = {}
        self._joints = joints
        self._is_directed = is_directed
        self._bare = {name for name, look in self.looks.items() if not look.has_border or name in joints}
        self._apart = spacing.apart
        sizes = {name: size for name, _, size in shapes}
        if is_lattice:
            self.layout: Layout = _lattice().in_slots(sizes, dict(graph), _lattice().slots(graph), spacing.gap)
        else:
            self.layout = lay_out(sizes, dict(graph), spacing, self._bare, beside)

    @cached_property
    def edges(self) -> Edges:
        return Edges(self.layout, self._bare, self._joints, self._is_directed, self._apart)

    @cached_property
    def _border_cells(self) -> dict[str, list[Point]]:
        """Where edges meet each box."""
        found: dict[str, list[Point]] = {name: [] for name in self.layout.boxes}
        for route in self.layout.routes:
            found[route.upper].append(route.points[0])
            found[route.lower].append(route.points[-1])
        return found

    def paint(self, drawing: Drawing) -> "Canvas":
        """The drawing must have the sheet's graph. Its titles are cut to the sheet's boxes."""
        decisions = (name for name, box in drawing.boxes.items() if box.role == "decision" and drawing.directed)
        informing = [(parent, name) for name in decisions for parent in drawing.parents.get(name, ())]
        strokes = self.edges.cells(
            drawing.lit_edges, drawing.cut_edges, drawing.headless, informing, drawing.added_edges
        )
        canvas = Canvas(strokes, self.layout.height)
        for name, rectangle in self.layout.boxes.items():
            is_lit = name in drawing.lit
            if name in self._joints:
                canvas.put(joint_centre(rectangle), rectangle.y, [[span("●", "path" if is_lit else "edge")]])
                continue
            canvas.put(rectangle.x, rectangle.y, self._box_lines(name, drawing.boxes[name], is_lit, strokes))
        return canvas

    def _box_lines(self, name: str, box: Box, is_lit: bool, strokes: Mapping[Point, Span]) -> list[Line]:
        """Most changes leave most boxes as they were, so each one's last lines are kept."""
        left, top, columns, rows = self.layout.boxes[name]
        met = {(x - left, y - top): strokes[x, y] for x, y in self._border_cells[name]}
        cause = (box, is_lit, met, ascii_only.get())
        last_cause, lines = self._painted.get(name, (None, []))
        if cause != last_cause:
            lines = boxes.lines(name, box, self.looks[name], (columns, rows), is_lit, met)
            self._painted[name] = cause, lines
        return lines


class Canvas:
    """Single cells, and over them pieces of lines, which must not overlap each other."""

    def __init__(self, strokes: Mapping[Point, Span], height: int) -> None:
        self._strokes: list[dict[int, Span]] = [{} for _ in range(height)]
        self._pieces: list[dict[int, Line]] = [{} for _ in range(height)]  # by the column in which each starts
        for (x, y), stroke in strokes.items():
            self._strokes[y][x] = stroke

    def put(self, x: int, y: int, lines: Sequence[Line]) -> None:
        for _ in range(len(self._pieces), y + len(lines)):
            self._strokes.append({})
            self._pieces.append({})
        for row, line in enumerate(lines, y):
            self._pieces[row][x] = line

    def lines(self, margin: int = 0) -> list[Line]:
        """Pieces may stand in the margin, at columns below 0."""
        lines = []
        for strokes, pieces in zip(self._strokes, self._pieces):
            line: Line = []
            used = -margin
            for x, piece in sorted(pieces.items()):
                line += _between(strokes, used, x)
                line += piece
                used = x + width(piece)
            line += _between(strokes, used, max(strokes, default=used - 1) + 1)
            lines.append(line)
        return lines


_BLANK = Span(" ", "edge")


def _between(strokes: Mapping[int, Span], start: int, stop: int) -> Iterator[Span]:
    """Neighbouring cells of one role make one span, since a screen's time goes by the number of spans."""
    row = [strokes.get(x, _BLANK) for x in range(start, stop)]
    for role, run in groupby(row, key=lambda stroke: stroke.role):
        yield span("".join([stroke.text for stroke in run]), role)


_sheet = lru_cache(maxsize=_SHEETS_KEPT)(Sheet)


def _lattice() -> ModuleType:
    """Only undirected graphs need it."""
    return front_end("render.lattice")


def _sheets(
    drawing: Drawing, look: Look, room: int, rows: int, enlarged: Mapping[str, Look], may_wrap: bool
) -> Iterator[Sheet]:
    """The sheets of one look that might fit, the best first."""
    looks = {name: enlarged.get(name, look)._replace(is_sideways=look.is_sideways) for name in drawing.boxes}
    for name in drawing.beside:  # its arrow comes from above when the others come from the left
        looks[name] = looks[name]._replace(is_sideways=False)
    squares = [name for name, box in drawing.boxes.items() if box.role == "factor"]
    for name in squares:
        looks[name] = look._replace(level=Level.NAMES, has_border=False, is_square=True)
    sizes = {name: boxes.size(box, looks[name]) for name, box in drawing.boxes.items()}
    shapes = tuple((name, looks[name], sizes[name]) for name in drawing.boxes)
    graph = frozen({name: drawing.parents.get(name, ()) for name in drawing.boxes})
    joints = frozenset(name for name, box in drawing.boxes.items() if box.joint)
    has_plain_edges = not (drawing.directed or joints or squares)  # in a factor graph, no fork can mislead
    if has_plain_edges and not may_wrap and _lattice().slots(graph):
        for gap in () if look.is_sideways else _LATTICE_GAPS:
            yield _sheet(shapes, graph, Spacing(gap=gap), joints, (), False, True)
        return
    if look.is_sideways:
        sizes = {name: (height, width) for name, (width, height) in sizes.items()}
        room, rows = rows, room
    in_layers = tuple((name, parents) for name, parents in graph if name not in drawing.beside)
    limits = [0]
    if may_wrap:
        abreast = room * len(sizes) // sum(breadth + 1 for breadth, _ in sizes.values())
        limits = sorted({int(abreast * share) for share in _WRAPPED_SHARES} - {0, 1}, reverse=True)
    for fullest in limits:
        if _might_fit(sizes, layers_of(in_layers, fullest), room, rows):
            for spacing in _spacings(look):
                spacing = spacing._replace(room=room, fullest=fullest, apart=has_plain_edges)
                yield _sheet(shapes, graph, spacing, joints, tuple(drawing.beside), drawing.directed)


def _might_fit(sizes: Mapping[str, tuple[int, int]], layers: Sequence[Sequence[str]], room: int, rows: int) -> bool:
    """Whether the boxes alone fit, which is far quicker to see than a layout is to make."""
    widest = max(sum(sizes[name][0] for name in layer) for layer in layers)
    height = sum(max((sizes[name][1] for name in layer), default=0) + 1 for layer in layers) - 1
    return widest <= room and height <= rows


def _spacings(look: Look) -> list[Spacing]:
    if look.is_sideways:
        gap = 0 if look.has_border else 1
        return [Spacing(True, look.is_tight, gap, lead) for lead in ((1, 0) if look.is_tight else (1,))]
    return [Spacing(False, look.is_tight, gap) for gap in ((2, 1) if look.is_tight else (3, 1))]


def fitting(
    drawing: Drawing,
    room: int,
    rows: int,
    looks: Sequence[Look] = LOOKS,
    enlarged: Mapping[str, Look] | None = None,
    wraps: bool = True,
) -> Sheet | None:
    """The first of the looks that fits, from top to bottom or else from left to right.

    Layers are wrapped only if no look fits without that, since it lengthens edges.
    """
    has_joints = any(box.joint for box in drawing.boxes.values())  # a family's generations keep their rows
    directions: Sequence[bool] = (False,) if has_joints else (False, True)
    if drawing.beside:  # time goes from left to right
        directions = (True, False)
    wrappings = (False, True) if wraps and drawing.boxes and not has_joints else (False,)
    for may_wrap, look, is_sideways in product(wrappings, looks, directions):
        for sheet in _sheets(drawing, look._replace(is_sideways=is_sideways), room, rows, enlarged or {}, may_wrap):
            if sheet.layout.width <= room and sheet.layout.height <= rows:
                return sheet
    return None


def at_level(drawing: Drawing, room: int, rows: int, level: Level) -> Sheet:
    """Whole if it fits; or else to be scrolled one way only; or else both ways."""
    looks = [look for look in LOOKS if look.level == level]
    readable = [look for look in looks if look.longest_title >= _SCROLLING_LOOKS[Level.NAMES].longest_title]
    sheet = (
        fitting(drawing, room, rows, looks)
        or fitting(drawing, room, _ANY_HEIGHT, readable, wraps=False)
        or fitting(drawing, _ANY_HEIGHT, rows, readable, wraps=False)
        or fitting(drawing, _ANY_HEIGHT, _ANY_HEIGHT, [_SCROLLING_LOOKS[level]])
    )
    assert sheet is not None
    return sheet


def draw(drawing: Drawing, room: int, rows: int | None = None) -> list[Line]:
    """The fullest look that fits. A part of a graph says so, under the drawing.

    If none fits, a view with `rows` gets lines to scroll, and a page gets them cut to the room.
    """
    shown = len(drawing.boxes)
    if rows is not None:
        rows_left = rows - 1 if drawing.total else rows
        sheet = fitting(drawing, room, rows_left) or at_level(drawing, room, rows_left, Level.NAMES)
        lines = sheet.paint(drawing).lines()
    else:
        sheet = fitting(drawing, room, _ANY_HEIGHT) or at_level(drawing, room, _ANY_HEIGHT, Level.NAMES)
        lines = [_cut(line, room) for line in sheet.paint(drawing).lines()]
        shown = sum(_ends_within(box, room, sheet.layout.width) for box in sheet.layout.boxes.values())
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
    return whole_width <= room or box.x + box.width < room


def _cut(line: Line, room: int) -> Line:
    """What goes on beyond the room ends in an ellipsis."""
    if width(line) <= room:
        return line
    kept: Line = []
    for part in line:
        left = room - width(kept)
        if cells(part.text) >= left:
            return [*kept, part._replace(text=fitted(part.text + " ", left))]
        kept.append(part)
    return kept
