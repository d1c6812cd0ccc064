"""A tree of cliques, root at the top, with a separator on each edge. Arrows beside it are the messages sent so far."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from probtui.core.base.graph import reach
from probtui.core.derivation.factoring.junction_stage import JunctionStage
from probtui.core.document.step import plain
from probtui.tui.render.drawing.arrange import GUTTER, beside, centred, centred_line, padded
from probtui.tui.render.drawing.borders import THICK, THIN
from probtui.tui.render.drawing.canvas import Canvas
from probtui.tui.render.drawing.rounding import short_number
from probtui.tui.render.drawing.strokes import DOWN, fork
from probtui.tui.render.spans import Line, cells, cleaned_width, fitted, shortened, span, width
from probtui.tui.render.stages.parts import cell_lines, headline


class _Look(NamedTuple):
    is_boxed: bool
    stem: int  # rows of bare line above and below a separator
    longest: int  # cells of a list of names

    @property
    def box_rows(self) -> int:
        return 3 if self.is_boxed else 2

    @property
    def level_rows(self) -> int:
        """A clique, the fork below it, and a separator."""
        return self.box_rows + 2 + 2 * self.stem


# The first in which the whole tree fits is drawn. If none will do, a part is.
_LOOK_OF_A_PART = _Look(False, 0, 28)
_BOXED_LOOKS = tuple(_Look(True, stem, 44) for stem in (3, 2, 1, 0))
_LOOKS = (*_BOXED_LOOKS, _Look(False, 0, 44), _LOOK_OF_A_PART, _Look(False, 0, 18))

# In cells.
_PANEL_SHARE = 0.3  # of the width, for the numbers of a message
_WIDEST_PANEL = 40
_PANEL_ROWS = 5  # beneath the tree: a name, and the cells of two binary variables
_SIBLING_GAP = 2
_SHORTEST_NAME = 4
_BOX_EXTRAS = len("│  │")
_ARROWS = len("▲▼")
_MOST_TRIED = 60  # cliques; more never fit a screen


def draw(stage: JunctionStage, room: int, height: int) -> list[Line]:
    above = headline(stage.definition, room, height)
    return [*above, *_tree_and_message(stage, room, height - len(above))]


def _tree_and_message(stage: JunctionStage, room: int, height: int) -> list[Line]:
    """The numbers of the message stand beside the tree or, if that needs the whole width, beneath it."""
    panel_room = min(int(room * _PANEL_SHARE), _WIDEST_PANEL)
    narrow = _whole(stage, room - panel_room - GUTTER, height - 1)
    wide = _whole(stage, room, height - _PANEL_ROWS - 2)
    below: list[Line] = []
    if wide and wide.look.is_boxed and not (narrow and narrow.look.is_boxed):
        tree = wide
        panel = padded(_panel(stage, _WIDEST_PANEL, _PANEL_ROWS), _PANEL_ROWS)
        lines = [*tree.lines(), [], *centred(panel, tree.width)]
    elif narrow:
        tree = narrow
        lines = beside(tree.lines(), _panel(stage, panel_room - GUTTER, height - 1), tree.width + GUTTER)
    else:
        tree = _whole(stage, room, height - 2) or _part(stage, room, height - 2)
        lines, below = tree.lines(), [centred_line(_one_line(stage, room), room)]
    count = len(stage.cliques)
    part = f"{len(tree.shown)} of {count:,} cliques · " if len(tree.shown) < count else ""
    legend = shortened(f"{part}[ ] is a separator · ▲ ▼ are the messages sent", room)
    below.append(centred_line([span(legend, "dim")], room))
    rows = height - len(below)
    return [*padded(centred(lines, room, rows), rows), *below]


def _panel(stage: JunctionStage, room: int, height: int) -> list[Line]:
    """It keeps its width while it is empty, so that the tree stays still."""
    heading = [span(fitted(plain(stage.term) if stage.term else "", room), "path")]
    return [heading, *cell_lines(stage.cells, room, height - 1)] if stage.cells else [heading]


def _one_line(stage: JunctionStage, room: int) -> Line:
    if stage.term is None or stage.cells is None:
        return []
    name = span(shortened(plain(stage.term), room // 2), "path")
    numbers = [short_number(value) for _, value in stage.cells.first]
    for count in range(len(numbers), -1, -1):
        rest = [f"… {stage.cells.size - count:,} more"] if count < stage.cells.size else []
        line = [name, span(f" = ⟨{', '.join([*numbers[:count], *rest])}⟩", "answer")]
        if width(line) <= room:
            break
    return line


def _whole(stage: JunctionStage, room: int, height: int) -> "_Tree | None":
    if len(stage.cliques) > _MOST_TRIED:
        return None
    trees = (_Tree(stage, range(len(stage.cliques)), look) for look in _LOOKS)
    return next((tree for tree in trees if tree.fits(room, height)), None)


def _part(stage: JunctionStage, room: int, height: int) -> "_Tree":
    """As many as fit of the cliques nearest to those that are lit."""
    everything = range(len(stage.cliques))
    neighbours: dict[int, list[int]] = {clique: [] for clique in everything}
    for child, parent in stage.parent.items():
        neighbours[child].append(parent)
        neighbours[parent].append(child)
    shown = set(stage.lit or [0])
    for clique, came_from in list(reach(sorted(shown), neighbours.__getitem__).items())[:_MOST_TRIED]:
        if came_from in shown and _Tree(stage, {*shown, clique}, _LOOK_OF_A_PART).fits(room, height):
            shown.add(clique)
    return _Tree(stage, shown, _LOOK_OF_A_PART)


class _Tree:
    """A connected part of the tree. Each subtree has columns of its own, and its root stands in their middle."""

    def __init__(self, stage: JunctionStage, shown: Collection[int], look: _Look) -> None:
        self.stage, self.look = stage, look
        self.shown = sorted(shown)  # parents first
        self.top = self.shown[0]
        self.children: dict[int, list[int]] = {clique: [] for clique in self.shown}
        depths = {self.top: 0}
        for clique in self.shown[1:]:
            self.children[stage.parent[clique]].append(clique)
            depths[clique] = depths[stage.parent[clique]] + 1
        self.widths: dict[int, int] = {}
        for clique in reversed(self.shown):
            own = max(cells(self._contents(clique)), len(_name(clique))) + (_BOX_EXTRAS if look.is_boxed else 0)
            separator = cells(self._separator(clique)) + _ARROWS if clique != self.top else 0
            self.widths[clique] = max(own, separator, self._span_below(clique))
        self.width = self.widths[self.top]
        self.height = max(depths.values()) * look.level_rows + look.box_rows

    def fits(self, room: int, height: int) -> bool:
        return self.width <= room and self.height <= height

    def _span_below(self, clique: int) -> int:
        return sum(self.widths[child] + _SIBLING_GAP for child in self.children[clique]) - _SIBLING_GAP

    def _listed(self, names: Sequence[str]) -> str:
        """Long names are cut alike, so that each still shows."""
        if cleaned_width(", ".join(names)) > self.look.longest:
            names = [shortened(name, max(self.look.longest // len(names) - 1, _SHORTEST_NAME)) for name in names]
            return shortened(" ".join(names), self.look.longest)
        return span(", ".join(names)).text

    def _contents(self, clique: int) -> str:
        return self._listed(self.stage.cliques[clique])

    def _separator(self, child: int) -> str:
        return f"[{self._listed(self.stage.separator(child))}]"

    def lines(self) -> list[Line]:
        canvas = Canvas(self.width, self.height)
        self._draw(canvas, self.top, 0, 0)
        return canvas.lines()

    def _draw(self, canvas: Canvas, clique: int, left: int, row: int) -> None:
        middle = left + self.widths[clique] // 2
        self._draw_clique(canvas, clique, middle, row)
        left += (self.widths[clique] - self._span_below(clique)) // 2
        middles = []
        for child in self.children[clique]:
            middles.append(left + self.widths[child] // 2)
            self._draw_edge(canvas, child, middles[-1], row + self.look.box_rows + 1)
            self._draw(canvas, child, left, row + self.look.level_rows)
            left += self.widths[child] + _SIBLING_GAP
        if middles:
            for column, stroke in fork(middle, middles, growing=DOWN).items():
                canvas.write(column, row + self.look.box_rows, stroke, "edge")

    def _draw_clique(self, canvas: Canvas, clique: int, middle: int, row: int) -> None:
        is_lit = clique in self.stage.lit
        name, contents = _name(clique), self._contents(clique)
        name_role, role = ("lit", "path") if is_lit else ("keyword", "title")
        if not self.look.is_boxed:
            canvas.write(middle - len(name) // 2, row, name, name_role)
            canvas.write(middle - cells(contents) // 2, row + 1, contents, role)
            return
        inner = max(cells(contents), len(name)) + 2
        start = middle - inner // 2 - 1
        border, border_role = (THICK, "path") if is_lit else (THIN, "edge")
        canvas.write_lines(start, row, border.empty_box(inner + 2, self.look.box_rows), border_role)
        canvas.write(start + 2, row, name, name_role)
        canvas.write(start + 2, row + 1, contents, role)

    def _draw_edge(self, canvas: Canvas, child: int, middle: int, row: int) -> None:
        stage, parent = self.stage, self.stage.parent[child]
        is_lit = {child, parent} == set(stage.lit)
        for stem_row in range(row, row + 2 * self.look.stem + 1):
            canvas.write(middle, stem_row, "┃" if is_lit else "│", "path" if is_lit else "edge")
        text = self._separator(child)
        start, row = middle - cells(text) // 2, row + self.look.stem
        canvas.write(start, row, text, "path" if is_lit else "name")
        for passage, column, arrow in (((child, parent), start - 1, "▲"), ((parent, child), start + cells(text), "▼")):
            if passage in stage.sent:
                canvas.write(column, row, arrow, "lit" if passage == tuple(stage.lit) else "good")


def _name(clique: int) -> str:
    return f"C{clique + 1}"
