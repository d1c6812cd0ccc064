"""A picture pasted together from finished lines, such as boxes, over the single cells of their edges."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from probtui.core.document.channels import Point
from probtui.tui.render.spans import Line, Span, span, width

_BLANK = Span(" ", "edge")  # in the role of most strokes, so that it joins their span


class Collage:
    """What is put on it covers the strokes, and must not overlap anything else that is put on it."""

    def __init__(self, strokes: Mapping[Point, Span], height: int) -> None:
        self._height = height
        # By row, and then by the column in which each starts.
        self._strokes: dict[int, dict[int, Span]] = defaultdict(dict)
        self._pieces: dict[int, dict[int, Line]] = defaultdict(dict)
        for (x, y), stroke in strokes.items():
            self._strokes[y][x] = stroke

    def put(self, x: int, y: int, lines: Sequence[Line]) -> None:
        self._height = max(self._height, y + len(lines))
        for row, line in enumerate(lines, y):
            self._pieces[row][x] = line

    def lines(self, margin: int = 0) -> list[Line]:
        """Pieces may stand in the margin, at columns below 0."""
        return [_line(self._strokes[y], self._pieces[y], -margin) for y in range(self._height)]


def _line(strokes: Mapping[int, Span], pieces: Mapping[int, Line], column: int) -> Line:
    line: Line = []
    for start, piece in sorted(pieces.items()):
        line += _between(strokes, column, start)
        line += piece
        column = start + width(piece)
    if strokes:
        line += _between(strokes, column, max(strokes) + 1)
    return line


def _between(strokes: Mapping[int, Span], start: int, stop: int) -> Iterator[Span]:
    """Neighbouring cells of one role make one span, since a screen's time goes by the number of spans."""
    row = [strokes.get(x, _BLANK) for x in range(start, stop)]
    for role, run in groupby(row, attrgetter("role")):
        yield span("".join([stroke.text for stroke in run]), role)
