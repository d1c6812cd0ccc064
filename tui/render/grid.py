"""A Grid as aligned columns."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from probtui.core.base.expression import Equation, Operation, Over, Term
from probtui.core.base.words import listed
from probtui.core.document import notation
from probtui.core.document.figures import Bar, Cell, Grid, Marked, Sentence
from probtui.core.document.step import plain
from probtui.tui.render import bars
from probtui.tui.render.spans import Line, Span, bar, gap, span, width, wrapped

AMPLE_ROOM = 400  # cells, for a grid that scrolls sideways and so need not wrap

_MOST_COLUMNS = 100  # more could not be read, and are only counted
# In a grid of a label and its text, the widest column gives up all that is needed. With more columns it keeps a share
# of its width each time, so that several wide ones divide the loss.
_LABEL_AND_TEXT = 2
_KEPT_SHARE = 0.75
# In cells.
_GAP = 2  # between columns
_LONGEST_BAR = 16
_SHORTEST_BAR = 4  # a shorter one says too little to be worth its room
_SHORTEST_OF_SEVERAL_BARS = 2  # side by side, even these can be compared
_LONGEST_CENTRED_BAR = 49
_SHORTEST_CENTRED_BAR = 13
_CENTRED_BAR_SHARE = 0.27  # of the room, which it gets even if labels must wrap
_WHOLE_CONSOLE = 76  # as on the smallest screen; a narrower pane can be zoomed, so it may leave columns out
_NARROWEST_WRAPPED = 16  # a narrower column would break most words and numbers

_Row = Sequence[Line | Bar]  # a bar is drawn last, when its room is known


def spans_of(content: Cell, role: str = "plain") -> list[Span]:
    """Text or mathematics on one line. An equation's last side stands out if it is a value, being the result."""
    if isinstance(content, Marked):
        return spans_of(content.content, content.role)
    if isinstance(content, Sentence):
        return [piece for part in content.parts for piece in spans_of(part, role)]
    if not isinstance(content, Equation):
        return [span(plain(content), role)]
    result = content.sides[-1]
    is_value = not isinstance(result, Term | Operation | Over)
    *sides, last = notation.TEXT.sides(content)
    spans = [span(side, role) for side in sides]
    spans.append(span(last, "answer" if is_value and role == "plain" else role))
    return spans


def draw(grid: Grid, room: int) -> Iterator[Line]:
    header = [spans_of(cell, "dim") for cell in grid.header[:_MOST_COLUMNS]]
    rows: list[_Row] = []
    for cells in grid.rows:
        rows.append([cell if isinstance(cell, Bar) else spans_of(cell) for cell in cells[:_MOST_COLUMNS]])
    widths, fractions_below = _fit_columns([header, *rows], room)
    left_out: Sequence[int] = ()
    if grid.dispensable and room < _WHOLE_CONSOLE and _wraps(rows, widths):
        left_out = grid.dispensable
        header = [[] if index in left_out else cell for index, cell in enumerate(header)]
        rows = [[[] if index in left_out else cell for index, cell in enumerate(row)] for row in rows]
        widths, fractions_below = _fit_columns([header, *rows], room)
    if header:
        yield from _row_lines(header, widths)
    for row in rows:
        yield from _row_lines(row, widths)
        if fractions_below and len(row) == len(widths):
            yield from _fraction_lines(row[-1], room)
    if left_out:
        names = listed([f"`{plain(grid.header[index])}`" for index in left_out])
        yield from wrapped([span(f"… {names} need more width", "dim")], room)
    if len(grid.header) > _MOST_COLUMNS:
        yield [span(f"… {len(grid.header) - _MOST_COLUMNS:,} more columns", "dim")]
    if grid.omitted:
        yield [span(grid.omitted_text, "dim")]


def _wraps(rows: Sequence[_Row], widths: Sequence[int]) -> bool:
    return any(0 < size < _text_width(column) for column, size in zip(zip(*rows), widths))


def _fit_columns(rows: Sequence[_Row], room: int) -> tuple[list[int], bool]:
    """Each column's width, which is 0 to leave it out, and whether the last column moves below its rows.

    Short of room, the bars go first, then exact fractions move below, and then the widest column wraps.
    """
    columns: list[_Row] = list(zip_longest(*rows, fillvalue=[]))
    widths = [_text_width(column) for column in columns]
    for index, column in enumerate(columns):
        if any(isinstance(cell, Bar) and cell.is_centred for cell in column):
            return _fit_around_bar(widths, index, _holds_fractions(columns[-1]), room), False

    fractions_below = _spare(widths, room) < 0 and _holds_fractions(columns[-1])
    if fractions_below:
        widths[-1] = 0

    bar_columns = [index for index, column in enumerate(columns) if any(isinstance(cell, Bar) for cell in column)]
    room_for_bars = _spare(widths, room) - _GAP * len(bar_columns)
    for index in bar_columns:
        if room_for_bars >= max(_SHORTEST_BAR, _SHORTEST_OF_SEVERAL_BARS * len(bar_columns)):
            widths[index] = min(room_for_bars // len(bar_columns), _LONGEST_BAR)
        else:
            widths[index] = 0

    while _spare(widths, room) < 0 and max(widths) > _NARROWEST_WRAPPED:
        _narrow_widest(widths, excess=-_spare(widths, room))
    return widths, fractions_below


def _fit_around_bar(widths: list[int], bar_column: int, has_fractions: bool, room: int) -> list[int]:
    """A centred bar is the point of its table. Short of room, the fractions go, and then the widest label wraps."""
    least = max(int(room * _CENTRED_BAR_SHARE), _SHORTEST_CENTRED_BAR)
    widths[bar_column] = min(least, _LONGEST_CENTRED_BAR)
    if has_fractions and _spare(widths, room) < 0:
        widths[-1] = 0
    if _spare(widths, room) < 0:
        labels = max((index for index in range(len(widths)) if index != bar_column), key=widths.__getitem__)
        widths[labels] = max(widths[labels] + _spare(widths, room), min(widths[labels], _NARROWEST_WRAPPED))
    fitting = widths[bar_column] + _spare(widths, room)
    widths[bar_column] = min(max(fitting, _SHORTEST_BAR), _LONGEST_CENTRED_BAR)
    return widths


def _text_width(column: _Row) -> int:
    return max((width(cell) for cell in column if not isinstance(cell, Bar)), default=0)


def _spare(widths: Sequence[int], room: int) -> int:
    """The cells that are left over, which is negative if the columns do not fit."""
    shown = [size for size in widths if size]
    return room - sum(shown) - _GAP * (len(shown) - 1)


def _holds_fractions(column: _Row) -> bool:
    return any(cell and cell[0].role == "exact" for cell in column if not isinstance(cell, Bar))


def _narrow_widest(widths: list[int], excess: int) -> None:
    widest = widths.index(max(widths))
    narrowed = max(widths[widest] - excess, _NARROWEST_WRAPPED)
    if len(widths) > _LABEL_AND_TEXT:
        narrowed = max(narrowed, int(widths[widest] * _KEPT_SHARE))
    widths[widest] = narrowed


def _row_lines(row: _Row, widths: Sequence[int]) -> Iterator[Line]:
    """A row takes as many lines as its tallest cell."""
    hanging = _GAP if any(isinstance(cell, Bar) and cell.is_centred for cell in row) else 0
    cell_lines = [_cell_lines(cell, size, hanging) for cell, size in zip(row, widths)]
    for parts in zip_longest(*cell_lines, fillvalue=[]):
        line: Line = []
        for part, size in zip(parts, widths):
            if size:
                line.extend(part)
                line.append(gap(size - width(part) + _GAP))
        yield line[:-1]  # no gap after the last column


def _cell_lines(cell: Line | Bar, room: int, hanging: int) -> list[Line]:
    if isinstance(cell, Bar):
        return [bars.centred_bar(cell, room) if cell.is_centred else [bar(cell.share, room)]]
    if room == 0 or width(cell) <= room:
        return [cell]
    return list(wrapped(cell, room, hanging))


def _fraction_lines(cell: Line | Bar, room: int) -> Iterator[Line]:
    if not isinstance(cell, Bar) and width(cell):
        yield from wrapped([gap(_GAP), *cell], room, hanging=_GAP)
