"""A canvas of dots. A braille character holds 2 × 4 of them, so lines are far finer than cells."""

from collections.abc import Hashable, Iterable
from itertools import groupby, pairwise

from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.spans import Line, Span, cells, gap, span

DOTS_ACROSS, DOTS_DOWN = 2, 4  # in one cell

Dot = tuple[float, float]  # across and down, from the top left

_BLANK = 0x2800  # the character with no dots; each dot adds its bit
_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # by row, then column
_ASCII_ROWS = "'--_"  # for a cell with dots in only one of its rows, or two


class Canvas:
    """Dots go by dots, and text by cells. Text covers dots, and what falls outside is left out."""

    def __init__(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        self._dots: dict[tuple[int, int], tuple[int, str]] = {}  # a cell's bits, and the role of its latest dot
        self._text: dict[tuple[int, int], Span] = {}

    def copy(self) -> "Canvas":
        other = Canvas(self.columns, self.rows)
        other._dots, other._text = dict(self._dots), dict(self._text)
        return other

    def point(self, dot: Dot, role: str = "plain") -> None:
        column, across = divmod(round(dot[0]), DOTS_ACROSS)
        row, down = divmod(round(dot[1]), DOTS_DOWN)
        bits, _ = self._dots.get((column, row), (0, role))
        self._dots[column, row] = (bits | _BITS[down][across], role)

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
        last = None  # the cell of the character before
        for character in span(text).text:
            taken = cells(character)
            if taken == 0 and last:  # an accent
                self._text[last] = Span(self._text[last].text + character, role, link)
            elif taken and column >= 0 and column + taken <= self.columns:
                last = (column, row)
                self._text[last] = Span(character, role, link)
                for covered in range(column + 1, column + taken):
                    self._text[covered, row] = Span("", role, link)
            column += taken

    def lines(self) -> list[Line]:
        """Each is exactly as wide as the canvas."""
        rows: list[Line] = [[gap(1)] * self.columns for _ in range(self.rows)]
        dotted = {place: Span(_character(bits), role) for place, (bits, role) in self._dots.items()}
        for (column, row), cell in (dotted | self._text).items():
            if 0 <= column < self.columns and 0 <= row < self.rows:
                rows[row][column] = cell
        return [_merged(row) for row in rows]


def _merged(row: Line) -> Line:
    runs = groupby(row, lambda cell: (cell.role, cell.link))
    return [Span("".join(cell.text for cell in run), role, link) for (role, link), run in runs]


def _character(bits: int) -> str:
    if not ascii_only.get():
        return chr(_BLANK + bits)
    if bits.bit_count() == 1:
        return "."
    left, right = ([row for row in range(DOTS_DOWN) if bits & _BITS[row][side]] for side in range(DOTS_ACROSS))
    top, bottom = min(left + right), max(left + right)
    if bottom - top <= 1:
        return _ASCII_ROWS[(top + bottom) // 2]
    if not left or not right:
        return "|"
    return "\\" if min(left) < min(right) else "/"
