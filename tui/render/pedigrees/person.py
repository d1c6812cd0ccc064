"""One person's box in a pedigree. A thick border means that the trait is known."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from probtui.core.document.channels import Point
from probtui.core.document.layout import Rectangle
from probtui.core.document.pedigree import Member, Pedigree
from probtui.core.document.pedigree_layout import Spacing
from probtui.tui.render.bars import small_bars
from probtui.tui.render.drawing.borders import THICK, THIN
from probtui.tui.render.drawing.strokes import CUT_MARK
from probtui.tui.render.spans import Line, bar, cleaned_width, gap, shortened, span, width

ALLELES = ("○○", "●○", "●●")  # by the number of copies
TRAIT_MARKS = {True: "■", False: "□"}
MORE_KIN = "+"  # on a person whose parents, partners or children are not all drawn


class Look(NamedTuple):
    """A size of box. With no contents it has no border either, and is just a name."""

    spacing: Spacing
    widest: int  # to which long names may stretch it
    contents: Callable[[Member, int], list[Line]] | None = None  # for so many cells across


def box_lines(pedigree: Pedigree, name: str, look: Look, box: Rectangle, ports: Collection[Point]) -> list[Line]:
    """`ports` are the cells, counted from the box's corner, at which lines meet it."""
    member = pedigree.members[name]
    has_more_kin = name in pedigree.with_more_kin
    is_selected = name == pedigree.selected
    if look.contents is None:
        return [_bare_name(member, box.width, is_selected, has_more_kin, ports)]
    border = THIN if member.has_trait is None else THICK
    top_port, _, left_port, right_port = border.ports
    role = _border_role(member)
    room = box.width - len("│  │")
    title = _title(member, room, is_selected)
    top = border.rule(True, box.width, [x for x, y in ports if y == 0])
    if member.is_cut_off:
        top = top.replace(top_port, CUT_MARK)
    opening = span(top[0] + ("▸" if is_selected else " "), role)
    lines = [[opening, *title, span(" " + top[width([opening, *title]) + 1 :], role)]]

    contents = look.contents(member, room)
    left_side, right_side = border.sides
    for y in range(1, box.height - 1):
        content = contents[y - 1] if y <= len(contents) else []
        left = left_port if (0, y) in ports else left_side
        right = right_port if (box.width - 1, y) in ports else right_side
        lines.append([span(f"{left} ", role), *content, gap(room - width(content)), span(f" {right}", role)])

    bottom = border.rule(False, box.width, [x for x, y in ports if y == box.height - 1])
    if has_more_kin:
        bottom = bottom[:-2] + MORE_KIN + bottom[-1]
    return [*lines, [span(bottom, role)]]


def _border_role(member: Member) -> str:
    if member.is_lit:
        return "path"
    return "edge" if member.has_trait is None or member.is_summed_out else "soft"


def _title(member: Member, room: int, is_selected: bool) -> Line:
    """The trait's mark is never lit, since in reverse video each mark would look like the other."""
    mark = "" if member.has_trait is None else f"{TRAIT_MARKS[member.has_trait]} "
    text = " ".join([member.name, *member.marks])
    role = "dim" if member.is_summed_out else "title"
    name = shortened(text, room - len(mark))
    return [span(mark, role), span(name, "lit" if is_selected or member.is_lit else role)]


def _bare_name(member: Member, room: int, is_selected: bool, has_more_kin: bool, ports: Collection[Point]) -> Line:
    """A partner's line runs right up to the name."""
    before = "Σ" if member.is_summed_out else ""
    after = ALLELES[member.supposed.copies] if member.supposed else ""
    if member.posterior:
        after = small_bars(member.posterior)
    if has_more_kin:
        after += MORE_KIN
    title = _title(member, room - cleaned_width(before + after), is_selected)
    line = [span(before, "dim"), *title, span(after, "name")]
    spare = room - width(line)
    left, right = ("─" if (x, 0) in ports else " " for x in (0, room - 1))
    return [span(left * (spare // 2), "edge"), *line, span(right * (spare - spare // 2), "edge")]


def _status(member: Member) -> Line:
    if member.is_summed_out:
        return [span("summed out", "dim")]
    if member.copies is not None:
        return [span(ALLELES[member.copies], "observed")]
    if member.has_trait is None:
        return []
    return [span("trait" if member.has_trait else "no trait", "soft")]


def _three_bars(member: Member, room: int) -> list[Line]:
    """A bar for each number of copies, with as many digits as leave it room."""
    if not member.posterior:
        return [[], _status(member)]
    lines = []
    for alleles, share in zip(ALLELES, member.posterior):
        number = f" {share:.4f}" if room > len("○○ ████ 0.1234") else f" {share:.2f}"
        lines.append([span(f"{alleles} ", "state"), bar(share, room - len(alleles) - 1 - len(number)), span(number)])
    return lines


def _one_line(member: Member, room: int) -> list[Line]:
    """Small bars, with as much as fits of their numbers."""
    if not member.posterior:
        status = _status(member)
        if width(status) > room:
            status = [span("Σ", "dim")] if member.is_summed_out else []
        return [status]
    line = [span(small_bars(member.posterior), "name")]
    numbers = span("".join(f" {_three_characters(share)}" for share in member.posterior))
    return [[*line, numbers] if width([*line, numbers]) <= room else line]


def _three_characters(share: float) -> str:
    """As in .25 and 1.0."""
    return f"{share:.2f}".removeprefix("0")[:3]


def posterior_looks(between_partners: int, stem: int) -> list[Look]:
    """From the fullest to the plainest. Messages need longer lines than a bare pedigree does."""
    return [
        Look(Spacing(26, 5, between_partners + 4, 4, stem + 1), 32, _three_bars),
        Look(Spacing(22, 5, between_partners, 2, stem), 26, _three_bars),
        Look(Spacing(16, 5, between_partners, 1, stem), 16, _three_bars),
        Look(Spacing(19, 3, between_partners, 1, stem), 22, _one_line),
        Look(Spacing(14, 3, between_partners, 1, stem), 16, _one_line),
        Look(Spacing(8, 3, between_partners, 1, stem), 12, _one_line),
        Look(Spacing(9, 1, between_partners, 1, stem), 13),
        Look(Spacing(9, 1, between_partners, 1, stem), 9),
    ]


POSTERIOR_LOOKS = posterior_looks(between_partners=3, stem=0)
