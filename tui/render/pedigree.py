"""A pedigree in box-drawing characters, as large as the room allows. A person's box links to their name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from probtui.core.document.channels import Point
from probtui.core.document.generations import Generations, Parents, generations
from probtui.core.document.layout import Rectangle
from probtui.core.document.pedigree import Message, Pedigree
from probtui.core.document.pedigree_layout import Branch, PedigreeLayout, Post, Spacing, lay_out_pedigree
from probtui.tui.render.person import MORE_KIN, POSTERIOR_LOOKS, Look, box_lines, small_bars
from probtui.tui.render.spans import Line, Span, cleaned_width, gap, span, width
from probtui.tui.render.strokes import DASHED, DOWN, STROKES, UP, straight_run

_PART_SIZES = (30, 20, 14, 10, 7, 5, 3, 1)  # the people tried in turn, where a whole family does not fit
_TITLE_EXTRAS = len("╭ ■  ╮")
_ARROWS = {"left": "▶◀", "right": "◀▶", "above": "▼▲", "below": "▲▼"}  # to the person, and away

_Kinship = tuple[tuple[str, tuple[str, ...]], ...]  # each person's parents, in a form that can be a cache's key


class Fit(NamedTuple):
    pedigree: Pedigree
    look: Look
    layout: PedigreeLayout

    @property
    def is_part(self) -> bool:
        return len(self.pedigree.members) < self.pedigree.size

    def margin(self, room: int) -> int:
        """The cells to its left, when it is centred."""
        return max(room - self.layout.width, 0) // 2

    def is_within(self, room: int, height: int) -> bool:
        return self.layout.width <= room and self.layout.height + (1 if self.is_part else 0) <= height


def draw_pedigree(pedigree: Pedigree, room: int, height: int, looks: Sequence[Look] = POSTERIOR_LOOKS) -> list[Line]:
    """Centred across the room. A part says that it is one, in its last line."""
    return drawn(best_fit(pedigree, room, height, looks), room)


def best_fit(pedigree: Pedigree, room: int, height: int, looks: Sequence[Look] = POSTERIOR_LOOKS) -> Fit:
    fit = next((fit for fit in _candidates(pedigree, looks, room) if fit.is_within(room, height)), None)
    return fit or fitted_to(pedigree.part(1), looks[-1], room)


def _candidates(pedigree: Pedigree, looks: Sequence[Look], room: int) -> Iterator[Fit]:
    """The whole family in ever smaller boxes, and then ever smaller parts of it."""
    parts = (pedigree.part(size) for size in _PART_SIZES if size < len(pedigree.members))
    for look in looks:
        yield fitted_to(pedigree, look, room)
    for part in parts:
        for look in looks:
            yield fitted_to(part, look, room)


def fitted_to(pedigree: Pedigree, look: Look, room: int) -> Fit:
    members = pedigree.members.values()
    longest_title = max(cleaned_width(" ".join([member.name, *member.marks])) for member in members) + _TITLE_EXTRAS
    spacing = look.spacing._replace(width=max(look.spacing.width, min(longest_title, look.widest)))
    if look.contents:
        spacing = spacing._replace(
            height=max(spacing.height, *(len(look.contents(m, look.widest)) + 2 for m in members))
        )
    kinship = tuple((name, tuple(parents)) for name, parents in pedigree.parents.items())
    return Fit(pedigree, look, _layout(kinship, spacing, room))


@lru_cache(maxsize=256)
def _layout(kinship: _Kinship, spacing: Spacing, room: int) -> PedigreeLayout:
    return lay_out_pedigree(_generations(kinship), spacing, room)


@lru_cache(maxsize=64)
def _generations(kinship: _Kinship) -> Generations:
    return generations(dict(kinship))


def drawn(fit: Fit, room: int) -> list[Line]:
    margin = gap(fit.margin(room))
    lines = [[margin, *line] for line in _Canvas(fit).lines()]
    if fit.is_part:
        pedigree = fit.pedigree
        note = f"{len(pedigree.members)} of {pedigree.size:,} people"
        for more in (f", around {pedigree.centre}", f" · {MORE_KIN} has more kin"):
            if cleaned_width(note + more) <= room:
                note += more
        lines.append(centred([span(note, "note")], room))
    return lines


def centred(line: Line, room: int) -> Line:
    return [gap(max(room - width(line), 0) // 2), *line]


class _Canvas:
    """The lines are drawn first, the messages on them, and the boxes over both."""

    def __init__(self, fit: Fit) -> None:
        self._pedigree = fit.pedigree
        self._rows: list[dict[int, Line]] = [{} for _ in range(fit.layout.height)]  # what starts in each column
        self._directions: dict[Point, dict[Parents, int]] = {}  # in which each family's lines leave a cell
        self._lit: set[Point] = set()
        self._intact: set[Point] = set()
        for branch in fit.layout.branches:
            self._trace(branch)
        for x, y in self._directions:
            self._rows[y][x] = [self._stroke((x, y))]
        for key, message in fit.pedigree.messages.items():
            if key in fit.layout.posts:
                self._place_message(message, fit.layout.posts[key])
        for name, rectangle in fit.layout.boxes.items():
            self._place_box(name, rectangle, fit.look)

    def _trace(self, branch: Branch) -> None:
        message = self._pedigree.messages.get((branch.parents, branch.person))
        is_cut = self._pedigree.members[branch.person].is_cut_off and branch.person not in branch.parents
        for start, end in pairwise(branch.points):
            points, forwards, backwards = straight_run(start, end)
            for before, after in pairwise(points):
                for point, direction in ((before, forwards), (after, backwards)):
                    families = self._directions.setdefault(point, {})
                    families[branch.parents] = families.get(branch.parents, 0) | direction
            if message and message.is_sent_now:
                self._lit.update(points)
            if not is_cut:
                self._intact.update(points)

    def _stroke(self, point: Point) -> Span:
        first, *others = self._directions[point].values()
        character = STROKES[UP | DOWN if others else first]  # where two families cross, the vertical line passes over
        if point not in self._intact:
            return span(DASHED.get(character, character), "bad")
        return span(character, "path" if point in self._lit else "edge")

    def _place_message(self, message: Message, post: Post) -> None:
        """An arrow on the line, with three bars beside it. Another line is never written over."""
        (x, y), side = post
        to_person, away = tuple(_ARROWS[side])
        role = "path" if message.is_sent_now else "dim"
        self._rows[y][x] = [span(to_person if message.is_to_person else away, role)]
        bars = small_bars(message.shares) if message.shares else "···"
        start = x - len(bars) if side == "left" else x + 1
        for column, character in enumerate(bars, start):
            if side in ("left", "right") or (column, y) not in self._directions:
                self._rows[y][column] = [span(character, "path" if message.is_sent_now else "name")]

    def _place_box(self, name: str, box: Rectangle, look: Look) -> None:
        cells = [(x, y) for x in range(box.width) for y in range(box.height)]
        ports = {(x, y) for x, y in cells if (box.x + x, box.y + y) in self._directions}
        for x, y in cells:
            self._rows[box.y + y].pop(box.x + x, None)
        for y, line in enumerate(box_lines(self._pedigree, name, look, box, ports), box.y):
            self._rows[y][box.x] = [part._replace(link=name) for part in line]

    def lines(self) -> list[Line]:
        lines = []
        for row in self._rows:
            line: Line = []
            used = 0
            for x, parts in sorted(row.items()):
                if x > used:
                    line.append(gap(x - used))
                line += parts
                used = x + width(parts)
            lines.append(line)
        return lines
