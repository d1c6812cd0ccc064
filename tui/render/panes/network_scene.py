"""The whole network in a pane: as boxes where they fit, and otherwise as dots with a lens on the selection."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from probtui.core.document.figures import Drawing
from probtui.core.document.layering import frozen
from probtui.core.document.layout import Rectangle
from probtui.core.document.pictures import WHOLE_DIAGRAM, neighbourhood
from probtui.core.models.bayes_net import BayesNet
from probtui.tui.render.drawing.collage import Collage
from probtui.tui.render.graphs import boxes, diagram, lattice
from probtui.tui.render.graphs.boxes import Level, Look
from probtui.tui.render.graphs.diagram import Diagram
from probtui.tui.render.graphs.dots import Dots
from probtui.tui.render.graphs.edges import Edge
from probtui.tui.render.graphs.marks import shape_of
from probtui.tui.render.panes.network_boxes import LiveBoxes, Picture, drawn_parents, outline
from probtui.tui.render.spans import Line, Span, cleaned_width, span, width

MOST_BOXES = 250  # variables; more would take seconds to lay out, and nobody could follow the lines

_CARD = Look(Level.BARS, 26, 8)
_CARD_BARS = 12
_LENS_LOOKS = (  # of the neighbours, and of the centre
    (Look(Level.BARS, 26, 4), Look(Level.BARS, 26, 8)),
    (Look(Level.LIKELIEST, 24, is_tight=True), Look(Level.BARS, 24, 6)),
    (Look(Level.NAMES, 20, has_border=False, is_tight=True), Look(Level.BARS, 20, 4, is_tight=True)),
    (Look(Level.NAMES, 12, has_border=False, is_tight=True), Look(Level.LIKELIEST, 16, is_tight=True)),
)
_LENS_NEIGHBOURS = (6, 4, 2, 1, 0)  # parents, and as many children, tried in turn
_LENS_ROWS = 22  # for three layers of boxes
_FEWEST_ROWS_STACKED = 20  # in a lower pane, the lens stands beside the dots
_DOTS_SHARE_BESIDE = 0.3  # of the width
_LEADING_WORD = re.compile(r"[^_. ]+[_. ](?=.)")  # of a name, with its separator


class Focus(NamedTuple):
    """What stands out."""

    selected: str | None = None
    centre: str = ""  # of the lens, which has one even when nothing is selected
    lit: Sequence[str] = ()  # by the step in focus
    edges: Sequence[Edge] = ()

    def lit_edges(self, network: BayesNet, name: str | None) -> Sequence[Edge]:
        """The step's, or else the arrows into and out of a variable."""
        if self.edges or name is None:
            return [edge for edge in self.edges if all(end in network for end in edge)]
        into = [(parent, name) for parent in network.parents(name)]
        return into + [(name, child) for child in network.children[name]]


def card(live: LiveBoxes, name: str) -> list[Line]:
    """A variable enlarged, with the states that its own box has no room for."""
    box = live.box(name, is_selected=True, most_bars=_CARD_BARS)
    return boxes.lines(name, box, _CARD, boxes.size(box, _CARD), False, {})


def _moved(rectangles: Mapping[str, Rectangle], right: int, down: int) -> dict[str, Rectangle]:
    return {name: box.moved(right, down) for name, box in rectangles.items()}


class Whole:
    """Every variable in a box."""

    def __init__(self, drawing: Drawing, laid_out: Diagram, room: int, rows: int) -> None:
        self.level = laid_out.level
        self._outline, self._laid_out = drawing, laid_out
        self._room, self._rows = room, rows
        self._margin = max(room - laid_out.layout.width, 0) // 2
        # Scenes of large networks are made on a worker, so tracing the edges here spares the screen's thread.
        in_boxes = (cell for box in laid_out.layout.boxes.values() for cell in box.cells())
        self._used = {(x + self._margin, y) for x, y in (*laid_out.edges.cells(drawing), *in_boxes)}

    def paint(self, live: LiveBoxes, focus: Focus) -> Picture:
        layout = self._laid_out.layout
        edges = focus.lit_edges(live.drawn, focus.selected)
        collage = self._laid_out.paint(
            live.filled(self._outline, focus.selected)._replace(lit=focus.lit, lit_edges=edges)
        )
        shows_states = self.level == Level.BARS or focus.selected in live.squares
        if focus.selected and not shows_states and layout.width <= self._room and layout.height <= self._rows:
            enlarged = [[span(" selected", "dim")], *card(live, focus.selected)]
            place = self._free_place(width(enlarged[-1]), len(enlarged), layout.boxes[focus.selected])
            if place:
                collage.put(place[0] - self._margin, place[1], enlarged)
                shows_states = True
        rectangles = _moved(layout.boxes, self._margin, 0)
        return Picture(collage.lines(self._margin), rectangles, layout.width + self._margin, shows_states)

    def _free_place(self, columns: int, rows: int, near: Rectangle) -> tuple[int, int] | None:
        """Where something of this size covers nothing: at a side of the pane, as level with `near` as may be."""
        if columns >= self._room:
            return None
        sides = [0, self._room - columns]
        if 2 * (near.x + self._margin) > self._room:
            sides.reverse()
        # At each side, the rows in which the drawing is in the way, or would touch it.
        blocked = {side: {y for x, y in self._used if side - 1 <= x <= side + columns} for side in sides}
        for y in sorted(range(self._rows - rows + 1), key=lambda y: abs(y - near.y)):
            for side in sides:
                if blocked[side].isdisjoint(range(y, y + rows)):
                    return side, y
        return None


class Lens:
    """One variable's neighbourhood in boxes and, at the level of dots, the whole network above or beside it."""

    def __init__(self, network: BayesNet, room: int, rows: int, level: Level) -> None:
        self.level = level
        self.dots: Dots | None = None
        self._area = Rectangle(0, 0, room, rows)
        self._latest: tuple[tuple[str, Sequence[str]], Drawing, Diagram] | None = None
        if level > Level.DOTS:
            return
        parents = {name: drawn_parents(network, name) for name in network.tables}
        slots = None if network.is_directed else lattice.slots(frozen(parents))
        self._is_directed = network.is_directed
        if rows >= _FEWEST_ROWS_STACKED:
            lens_rows = min(rows // 2, _LENS_ROWS)
            self.dots = Dots(parents, room, rows - lens_rows - 1, slots)
            self._area = Rectangle(0, rows - lens_rows, room, lens_rows)
        else:
            self.dots = Dots(parents, round(room * _DOTS_SHARE_BESIDE), rows, slots)
            self._area = Rectangle(self.dots.columns + 2, 0, room - self.dots.columns - 2, rows)

    def paint(self, live: LiveBoxes, focus: Focus) -> Picture:
        network, area = live.drawn, self._area
        path = focus.lit if focus.edges and len(focus.lit) <= WHOLE_DIAGRAM else ()
        if self._latest is None or self._latest[0] != (focus.centre, path):
            self._latest = ((focus.centre, path), *self._part(network, focus.centre, path))
        _, drawing, laid_out = self._latest
        layout = laid_out.layout
        drawing = live.filled(drawing, focus.centre)._replace(lit=focus.lit, lit_edges=focus.edges)
        drawing = _without_shared_prefixes(drawing, focus.centre, laid_out.looks)
        left = area.x + max(area.width - layout.width, 0) // 2
        top = area.y + max(area.height - layout.height, 0) // 2
        collage = Collage({}, 0)
        collage.put(left, top, laid_out.paint(drawing).lines())
        if self.dots:
            marks = _marks(live, [*drawing.boxes, *focus.lit])
            collage.put(0, 0, self.dots.lines(marks, focus.lit_edges(network, focus.centre), focus.centre))
            if area.y:
                collage.put(0, area.y - 1, [self._rule(self.dots, len(network))])
            else:
                collage.put(area.x - 2, 0, [[span("┆", "edge")]] * area.height)
        return Picture(collage.lines(), _moved(layout.boxes, left, top), left + layout.width, shows_states=True)

    def _rule(self, dots: Dots, total: int) -> Line:
        """The line between the dots and the lens, with as much of the legend as fits."""
        caption = f"┄ all {total:,} above"
        hidden, leaving = ("arrows hidden", "↑↓ arrows") if self._is_directed else ("edges hidden", "+ edges")
        remarks = ["■ evidence", "○ in the lens", f"{leaving} that leave it"]
        for remark in remarks if dots.has_edges else [hidden, *remarks]:
            if cleaned_width(f"{caption} · {remark} ") <= dots.columns:
                caption += f" · {remark}"
        return [span(f"{caption} {'┄' * (dots.columns - cleaned_width(caption) - 1)}", "dim")]

    def _part(self, network: BayesNet, centre: str, path: Sequence[str]) -> tuple[Drawing, Diagram]:
        """The path that a step lights up, or else as many of the centre's neighbours as fit."""
        _, _, room, rows = self._area
        choices = [tuple(path)] if path else []
        choices += [tuple(neighbourhood(network, centre, most)) for most in _LENS_NEIGHBOURS]
        for names in dict.fromkeys(choices):
            drawing = outline(network, names)
            for look, central in _LENS_LOOKS:
                shortened = _without_shared_prefixes(drawing, centre, dict.fromkeys(names, look))
                laid_out = diagram.fitting(shortened, room, rows, [look], {centre: central})
                if laid_out:
                    return drawing, laid_out
        return drawing, diagram.at_level(drawing, room, rows, Level.NAMES)


def _without_shared_prefixes(drawing: Drawing, centre: str, looks: Mapping[str, Look]) -> Drawing:
    """Where a neighbour's name must be cut, what goes is the beginning that it shares with others in the lens."""
    boxes = dict(drawing.boxes)
    for name, box in drawing.boxes.items():
        room = looks[name].longest_title
        if name == centre or box.title != name or cleaned_width(name) <= room:
            continue
        for word in _LEADING_WORD.finditer(name):
            prefix, rest = name[: word.end()], name[word.end() :]
            is_shared = any(other != name and other.startswith(prefix) for other in drawing.boxes)
            if is_shared and cleaned_width(rest) < room:
                boxes[name] = box._replace(title=f"…{rest}")
                break
    return drawing._replace(boxes=boxes)


def _marks(live: LiveBoxes, ringed: Collection[str]) -> dict[str, Span]:
    marks = dict.fromkeys(ringed, Span("○", "path"))
    marks.update(dict.fromkeys(live.hidden, Span("◌", "dim")))
    for name in live.overview.readings:
        role = live.overview.network[name].role
        if role != "chance":
            marks[name] = Span(shape_of(role)[0], role)
    marks.update(dict.fromkeys(live.soft, Span("◐", "soft")))
    marks.update(dict.fromkeys(live.chosen, Span("■", "observed")))
    return {name: mark for name, mark in marks.items() if name in live.drawn}


Scene = Whole | Lens


def scene(network: BayesNet, room: int, rows: int, level: Level | None) -> Scene:
    """With no level asked for, the fullest at which the whole network is in sight."""
    if len(network) > MOST_BOXES or level == Level.DOTS:
        return Lens(network, room, rows, Level.BARS if level else Level.DOTS)
    drawing = outline(network, list(network.tables))
    laid_out = diagram.fitting(drawing, room, rows) if level is None else diagram.at_level(drawing, room, rows, level)
    return Whole(drawing, laid_out, room, rows) if laid_out else Lens(network, room, rows, Level.DOTS)
