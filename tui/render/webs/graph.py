"""A web as boxes and arrows. Two pages that link to each other share one wire, with a head at each end."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from probtui.core.document.channels import Point
from probtui.core.document.layout import Rectangle
from probtui.sessions.walks.web_stage import Link, Page, WebStage
from probtui.tui.render.drawing import borders, strokes
from probtui.tui.render.drawing.canvas import Canvas
from probtui.tui.render.drawing.strokes import HEADS, HOLLOW_HEADS, Path, heading
from probtui.tui.render.spans import Line, bar, cells, cleaned_width, fitted, shortened
from probtui.tui.render.webs.plan import LOW_BOX, NARROWEST_BOX, planned

PERSONAL_MARK = "★"

_WIDEST_BOX = 24  # cells
_USUAL_BOX = 18
_AROUND_NAME = len("│ ● │")
_TRAIL_LINKS = 3  # of the surfer's, before the last, that stay coloured


class _Stroke(NamedTuple):
    glyphs: str  # by a cell's arms
    role: str


_PLAIN = _Stroke(strokes.LIGHT, "edge")
_TRODDEN = _Stroke(strokes.LIGHT, "exact")
_LIT = _Stroke(strokes.HEAVY, "path")
_JUMP = _Stroke(strokes.DASHED, "observed")


class WebGraph:
    """These pages of a stage, with the links among them."""

    def __init__(self, stage: WebStage, pages: Sequence[Page], room: int, height: int) -> None:
        self._stage = stage
        self._numbers = {page.name: number for number, page in enumerate(pages)}
        links = [link for link in stage.links if set(link) <= self._numbers.keys()]
        pairs = sorted({self._pair(link) for link in links if link[0] != link[1]})
        longest = max(cleaned_width(page.name) for page in pages) + _AROUND_NAME
        box_width = min(max(longest, min(_USUAL_BOX, room // 6), NARROWEST_BOX), _WIDEST_BOX)
        self._plan = planned(len(pages), tuple(pairs), box_width, room, height)
        self.links = [link for link in links if link[0] == link[1] or self._pair(link) in self._plan.wires]
        self._canvas = Canvas(self._plan.area.width, self._plan.area.height)
        self._names_fit = longest <= self._plan.boxes[0].width
        self._draw(pages)

    def lines(self) -> list[Line]:
        return self._canvas.lines()

    def _pair(self, link: Link) -> tuple[int, int]:
        source, target = (self._numbers[name] for name in link)
        return min(source, target), max(source, target)

    def _wire(self, link: Link) -> Path:
        pair = self._pair(link)
        wire = self._plan.wires[pair]
        return wire if self._numbers[link[0]] == pair[0] else wire[::-1]

    def _write(self, place: Point, text: str, role: str, link: str | None = None) -> None:
        x, y = place
        self._canvas.write(x, y - self._plan.area.y, text, role, link)

    def _draw(self, pages: Sequence[Page]) -> None:
        """What matters more is drawn later, and so passes over the rest."""
        stage = self._stage
        wired = [link for link in self.links if link[0] != link[1]]
        lit = [link for link in wired if link in stage.lit]
        trodden = [link for link in self._trodden() if link in wired]
        for links, stroke in ((wired, _PLAIN), (trodden, _TRODDEN), (lit, _LIT)):
            for link in links:
                self._draw_wire(self._wire(link), stroke)
        for link in wired:
            if link[::-1] in lit:  # the way back along a lit wire
                self._draw_head(self._wire(link), HOLLOW_HEADS, "dim")
            else:
                self._draw_head(self._wire(link), HEADS, _LIT.role if link in lit else "dim")
        for page, box in zip(pages, self._plan.boxes):
            self._draw_box(page, box)
        if stage.jump and stage.jump[0] != stage.jump[1] and set(stage.jump) <= self._numbers.keys():
            self._draw_jump(stage.jump)
        for link in lit:
            self._draw_label(self._wire(link), stage.lit[link], _LIT.role)
        for page, box in zip(pages, self._plan.boxes):
            self._draw_footnote(page, box)
            if page.jump_chance:
                self._draw_landing(page, box)

    def _trodden(self) -> Iterator[Link]:
        for (source, _), (target, by_link) in pairwise(self._stage.trail[-_TRAIL_LINKS - 2 :]):
            if by_link:
                yield source.name, target.name

    def _draw_wire(self, wire: Path, stroke: _Stroke) -> None:
        arms = strokes.arms_by_cell(strokes.arms_along(wire))
        for cell in wire[1:-1]:
            self._write(cell, stroke.glyphs[arms[cell]], stroke.role)

    def _draw_head(self, wire: Path, heads: Mapping[int, str], role: str) -> None:
        self._write(wire[-2], heads[heading(wire[-2], wire[-1])], role)

    def _draw_jump(self, jump: Link) -> None:
        source, target = (self._plan.boxes[self._numbers[name]] for name in jump)
        wire = self._plan.board.route(source, target, may_overlap=True)
        if wire:
            self._draw_wire(wire, _JUMP)
            self._draw_head(wire, HEADS, _JUMP.role)
            self._draw_label(wire, ["jump"], _JUMP.role)

    def _draw_landing(self, page: Page, box: Rectangle) -> None:
        """A dashed arrow into a personal page, from no page in particular, on whichever side has room."""
        rows, columns = range(box.y + 1, box.bottom - 1), range(box.x + 1, box.right - 1)
        for label in (f"jump {page.jump_chance}", page.jump_chance):
            length = len(f" {label} ┄▶ ")
            arrows = [
                (f"  {label} ┄▶", [(box.x - length, y) for y in rows]),
                (f"◀┄ {label} ", [(box.right, y) for y in rows]),
            ]
            for head, y in (("▼", box.y - 1), ("▲", box.bottom)):
                arrows.append((f" {head}┄ {label} ", [(x - 1, y) for x in columns]))
                arrows.append((f" {label} ┄{head} ", [(x + 2 - length, y) for x in columns]))
            if any(self._write_in_a_space(places, text, _JUMP.role) for text, places in arrows):
                return

    def _draw_label(self, wire: Path, labels: Sequence[str], role: str) -> None:
        """The longest label that finds room, on the wire or else beside it."""
        from_the_middle = sorted(range(1, len(wire) - 1), key=lambda index: abs(2 * index - len(wire) + 1))
        upright = [wire[index] for index in from_the_middle if wire[index - 1][0] == wire[index + 1][0]]
        run = _longest_level_run(wire)
        padded = [f" {label} " for label in labels]
        for text in [*padded, labels[-1]]:
            if len(text) <= len(run):
                self._write(run[(len(run) - len(text)) // 2], text, role)
                return
            beside = [(x + offset, y) for x, y in upright for offset in (1, -len(text))]
            if self._write_in_a_space(beside, text, role):
                return
        level = [wire[index] for index in from_the_middle]
        around = [(x - len(labels[-1]) // 2, y + offset) for x, y in level for offset in (-1, 1)]
        if not self._write_in_a_space(around, labels[-1], role):
            x, y = level[0]
            self._write((x - len(labels[-1]) // 2, y), labels[-1], role)

    def _write_in_a_space(self, places: Sequence[Point], text: str, role: str) -> bool:
        for x, y in places:
            if self._canvas.is_empty(x, y - self._plan.area.y, len(text)):
                self._write((x, y), text, role)
                return True
        return False

    def _draw_box(self, page: Page, box: Rectangle) -> None:
        stage, inside = self._stage, box.width - 2
        has_surfer = page.name == stage.surfer
        border, role = (borders.DOUBLE, "rule") if page.name == stage.selected else (borders.THIN, "edge")
        for y, row in enumerate(border.empty_box(box.width, box.height), box.y):
            self._write((box.x, y), row, "observed" if has_surfer else role, page.name)

        name = page.name if self._names_fit else page.short_name
        if page.jump_chance:
            name = f"{PERSONAL_MARK}{name}"
        title = f"● {name}" if has_surfer else name
        if cleaned_width(title) + 2 <= inside:
            title = f" {title} "
        title_row = box.y if box.height == LOW_BOX else box.y + 1
        title = shortened(title, inside)
        self._write((box.x + 1, title_row), title, "observed" if has_surfer else "title", page.name)

        value_row, padding = box.bottom - 2, 0 if box.width == NARROWEST_BOX else 1
        value = shortened(page.value_text, inside - 2 * padding)
        bar_room = max(inside - 2 * padding - len(value) - 1, 0)
        self._write((box.x + 1 + padding, value_row), bar(page.value / stage.full_bar, bar_room).text, "bar", page.name)
        self._write((box.x + 1 + inside - padding - len(value), value_row), value, "plain", page.name)

    def _draw_footnote(self, page: Page, box: Rectangle) -> None:
        """A link to itself, or the lack of any, is told in the lower border, with the share that goes that way."""
        stage, loop = self._stage, (page.name, page.name)
        if stage.jump == loop:
            notes, role = ["↻ jump"], _JUMP.role
        elif page.is_dead_end and (page.name, stage.selected) in stage.lit:
            labels = stage.lit[page.name, stage.selected]
            beside = [(box.x + 1, box.bottom), (box.x + 1, box.y - 1)]
            if any(self._write_in_a_space(beside, label, _LIT.role) for label in labels):
                notes, role = ["dead end"], _LIT.role
            else:
                notes, role = [f"dead end: {labels[-1]}", "dead end"], _LIT.role
        elif page.is_dead_end:
            notes, role = ["dead end"], "soft"
        elif loop in stage.lit:
            notes, role = [f"↻ {label}" for label in stage.lit[loop]], _LIT.role
        elif loop in self.links:
            notes, role = ["↻ itself"], "dim"
        else:
            return
        inside = box.width - 2
        note = next((note for note in notes if cells(note) <= inside), notes[-1])
        text = f" {note} " if cells(note) + 2 <= inside else fitted(note, inside)
        self._write((box.x + 1 + (inside - cells(text)) // 2, box.bottom - 1), text, role, page.name)


def _longest_level_run(wire: Path) -> list[Point]:
    """Its longest horizontal stretch from left to right, without the corners or the cells next to the boxes."""
    runs: list[list[Point]] = [[]]
    for before, cell, after in zip(wire[1:], wire[2:], wire[3:-1]):
        if before[1] == after[1]:
            runs[-1].append(cell)
        else:
            runs.append([])
    return sorted(max(runs, key=lambda run: len(run)))
