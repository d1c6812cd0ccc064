"""Placing blocks of lines: in the middle of a room, and side by side."""

from collections.abc import Sequence
from itertools import zip_longest

from probtui.tui.render.spans import Line, gap, width, wrapped

GUTTER = 3  # cells between two blocks


def blank_rows(count: int) -> list[Line]:
    return [[] for _ in range(count)]


def block_width(lines: Sequence[Line]) -> int:
    return max(map(width, lines), default=0)


def padded(lines: Sequence[Line], height: int) -> list[Line]:
    """With blank rows beneath, up to the height, so that what follows stays still as the lines change."""
    return [*lines, *blank_rows(height - len(lines))]


def lowered(lines: Sequence[Line], height: int) -> list[Line]:
    """In the middle of so many rows."""
    return [*blank_rows((height - len(lines)) // 2), *lines]


def centred(lines: Sequence[Line], room: int, height: int = 0) -> list[Line]:
    """The lines as one block, in the middle of so many cells."""
    margin = gap(max(room - block_width(lines), 0) // 2)
    return lowered([[margin, *line] for line in lines], height)


def centred_line(line: Line, room: int) -> Line:
    return [gap(max(room - width(line), 0) // 2), *line]


def centred_paragraph(line: Line, room: int) -> list[Line]:
    """Wrapped, with each row centred."""
    return [centred_line(row, room) for row in wrapped(line, room)]


def side_by_side(left: Sequence[Line], right: Sequence[Line], left_room: int | None = None) -> list[Line]:
    """Two blocks, with their tops level. The left takes its own width, unless it is given a room."""
    right_start = (block_width(left) if left_room is None else left_room) + GUTTER
    blank: Line = []
    return [[*one, gap(right_start - width(one)), *other] for one, other in zip_longest(left, right, fillvalue=blank)]


def beside(left: Sequence[Line], right: Sequence[Line], left_room: int) -> list[Line]:
    """Two blocks, with their middles level."""
    height = max(len(left), len(right))
    return side_by_side(lowered(left, height), lowered(right, height), left_room)
