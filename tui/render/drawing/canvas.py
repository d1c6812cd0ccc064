"""A canvas of text and dots. A braille character holds 2 × 4 of them, so lines are far finer than cells."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter

from probtui.core.document.channels import Point
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.spans import Line, Span, cells, gap, span

DOTS_ACROSS, DOTS_DOWN = 2, 4  # in one cell

Dot = tuple[float, float]  # across and down, from the top left

_EMPTY = gap(1)
_NO_DOTS = 0x2800  # the blank braille character, to which each dot adds its bit
_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # by row, then column
_ASCII_ROWS = "'--_"  # for a cell with dots in only one of its rows, or two


class Canvas:
    """Dots go by dots, and text by cells. Text covers dots, and what falls outside is left out."""

    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self._cells = [[_EMPTY] * columns for _ in range(rows)]
        self._bits: dict[Point, int] = {}  # of each cell that shows dots

    def copy(self) -> "Canvas":
        other = Canvas(self.columns, self.rows)
        other._cells, other._bits = [list(row) for row in self._cells], dict(self._bits)
        return other

    def is_empty(self, column: int, row: int, length: int = 1) -> bool:
        """Whether so many cells of a row are on the canvas, with nothing in them."""
        return all(self._holds(x, row) and self._cells[row][x] is _EMPTY for x in range(column, column + length))

    def _holds(self, column: int, row: int) -> bool:
        return 0 <= column < self.columns and 0 <= row < self.rows

    def point(self, dot: Dot, role: str = "plain") -> None:
        """A cell has one colour: that of its latest dot."""
        column, across = divmod(round(dot[0]), DOTS_ACROSS)
        row, down = divmod(round(dot[1]), DOTS_DOWN)
        if (column, row) in self._bits or (self._holds(column, row) and self._cells[row][column] is _EMPTY):
            bits = self._bits[column, row] = self._bits.get((column, row), 0) | _BITS[down][across]
            self._cells[row][column] = _dotted_cell(bits, role, ascii_only.get())

    def line(self, start: Dot, end: Dot, role: str = "plain", every: int = 1) -> None:
        """With `every` above 1 it is dotted."""
        (x, y), (end_x, end_y) = map(round, start), map(round, end)
        length = max(abs(end_x - x), abs(end_y - y), 1)
        for step in range(0, length + 1, every):
            share = step / length
            self.point((x + share * (end_x - x), y + share * (end_y - y)), role)

    def joined(self, dots: Iterable[Dot], role: str = "plain") -> None:
        path = list(dots)
        for start, end in pairwise([*path[:1], *path]):  # so that a lone dot shows too
            self.line(start, end, role)

    def write(self, column: int, row: int, text: str, role: str = "plain", link: Hashable = None) -> None:
        last = None  # the column of the character before
        for character in span(text).text:
            taken = cells(character)
            if taken == 0 and last is not None:  # an accent
                self._cells[row][last] = Span(self._cells[row][last].text + character, role, link)
            elif taken and self._holds(column, row) and column + taken <= self.columns:
                self._set(column, row, Span(character, role, link), taken)
                last = column
            column += taken

    def write_lines(self, column: int, row: int, texts: Iterable[str], role: str, link: Hashable = None) -> None:
        for y, text in enumerate(texts, row):
            self.write(column, y, text, role, link)

    def _set(self, column: int, row: int, cell: Span, taken: int) -> None:
        """A wide character's second cell has no text. If either half of one is covered, the other goes too."""
        line, end = self._cells[row], column + taken
        if not line[column].text:
            line[column - 1] = gap(1)
        if end < self.columns and not line[end].text:
            line[end] = gap(1)
        for x in range(column, end):
            line[x] = cell if x == column else cell._replace(text="")
            self._bits.pop((x, row), None)

    def lines(self) -> list[Line]:
        """Each is exactly as wide as the canvas."""
        return [_merged(row) for row in self._cells]


def _merged(row: Line) -> Line:
    runs = groupby(row, attrgetter("role", "link"))
    return [Span("".join([cell.text for cell in run]), role, link) for (role, link), run in runs]


@cache
def _dotted_cell(bits: int, role: str, in_ascii: bool) -> Span:
    return Span(_look_alike(bits) if in_ascii else chr(_NO_DOTS + bits), role)


def _look_alike(bits: int) -> str:
    """The ASCII character that is most like these dots."""
    if bits.bit_count() == 1:
        return "."
    left, right = ([row for row in range(DOTS_DOWN) if bits & _BITS[row][side]] for side in range(DOTS_ACROSS))
    top, bottom = min(left + right), max(left + right)
    if bottom - top <= 1:
        return _ASCII_ROWS[(top + bottom) // 2]
    if not left or not right:
        return "|"
    return "\\" if min(left) < min(right) else "/"
