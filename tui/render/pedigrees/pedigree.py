"""A pedigree in box-drawing characters, as large as the room allows. A person's box links to their name."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from probtui.core.document.channels import Point
from probtui.core.document.generations import Generations, generations
from probtui.core.document.layering import FrozenGraph, frozen
from probtui.core.document.pedigree import Message, Pedigree
from probtui.core.document.pedigree_layout import Branch, PedigreeLayout, Post, Spacing, lay_out_pedigree
from probtui.tui.render.bars import small_bars
from probtui.tui.render.drawing.arrange import centred_line
from probtui.tui.render.drawing.collage import Collage
from probtui.tui.render.drawing.strokes import (
    DASHED,
    DOWN,
    HEADS,
    LEFT,
    LIGHT,
    OPPOSITE,
    RIGHT,
    UP,
    Arm,
    arms_along,
    arms_by_cell,
    path_through,
)
from probtui.tui.render.pedigrees.person import MORE_KIN, POSTERIOR_LOOKS, Look, box_lines
from probtui.tui.render.spans import Line, Span, cleaned_width, linked, span

_PART_SIZES = (30, 20, 14, 10, 7, 5, 3, 1)  # the people tried in turn, where a whole family does not fit
_BORDER_ROWS = 2
_TITLE_EXTRAS = len("╭ ■  ╮")
_TOWARDS_PERSON = {"left": RIGHT, "right": LEFT, "above": DOWN, "below": UP}  # from a post on each side of their box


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
        tallest = max(len(look.contents(member, look.widest)) for member in members)
        spacing = spacing._replace(height=max(spacing.height, tallest + _BORDER_ROWS))
    return Fit(pedigree, look, _layout(frozen(pedigree.parents), spacing, room))


@lru_cache(maxsize=256)
def _layout(kinship: FrozenGraph, spacing: Spacing, room: int) -> PedigreeLayout:
    return lay_out_pedigree(_generations(kinship), spacing, room)


@lru_cache(maxsize=64)
def _generations(kinship: FrozenGraph) -> Generations:
    return generations(dict(kinship))


def drawn(fit: Fit, room: int) -> list[Line]:
    lines = _collage(fit).lines(fit.margin(room))
    if fit.is_part:
        pedigree = fit.pedigree
        note = f"{len(pedigree.members)} of {pedigree.size:,} people"
        for more in (f", around {pedigree.centre}", f" · {MORE_KIN} has more kin"):
            if cleaned_width(note + more) <= room:
                note += more
        lines.append(centred_line([span(note, "note")], room))
    return lines


def _collage(fit: Fit) -> Collage:
    """The lines are drawn first, the messages on them, and the boxes over both."""
    pedigree, layout = fit.pedigree, fit.layout
    lines = _lines(pedigree, layout.branches)
    cells = dict(lines)
    for key, message in pedigree.messages.items():
        if key in layout.posts:
            cells |= _message(message, layout.posts[key], lines)
    collage = Collage(cells, layout.height)
    for name, box in layout.boxes.items():
        ports = {(x - box.x, y - box.y) for x, y in box.cells() if (x, y) in lines}
        collage.put(box.x, box.y, [linked(line, name) for line in box_lines(pedigree, name, fit.look, box, ports)])
    return collage


def _lines(pedigree: Pedigree, branches: Sequence[Branch]) -> dict[Point, Span]:
    """Each nuclear family's lines are one net. Those that only lead to a person who is cut off are dashed."""
    arms: list[Arm] = []
    lit: set[Point] = set()
    intact: set[Point] = set()
    for branch in branches:
        path = path_through(branch.points)
        arms += arms_along(path, net=branch.parents)
        message = pedigree.messages.get((branch.parents, branch.person))
        if message and message.is_sent_now:
            lit.update(path)
        if branch.person in branch.parents or not pedigree.members[branch.person].is_cut_off:
            intact.update(path)
    lines = {}
    for cell, directions in arms_by_cell(arms).items():
        if cell in intact:
            lines[cell] = Span(LIGHT[directions], "path" if cell in lit else "edge")
        else:
            lines[cell] = Span(DASHED[directions], "bad")
    return lines


def _message(message: Message, post: Post, lines: Collection[Point]) -> dict[Point, Span]:
    """An arrow on the line, with three bars beside it. Another line is never written over."""
    (x, y), side = post
    direction = _TOWARDS_PERSON[side] if message.is_to_person else OPPOSITE[_TOWARDS_PERSON[side]]
    cells = {(x, y): Span(HEADS[direction], "path" if message.is_sent_now else "dim")}
    bars = small_bars(message.shares) if message.shares else "···"
    for column, character in enumerate(bars, x - len(bars) if side == "left" else x + 1):
        if side in ("left", "right") or (column, y) not in lines:
            cells[column, y] = Span(character, "path" if message.is_sent_now else "name")
    return cells
