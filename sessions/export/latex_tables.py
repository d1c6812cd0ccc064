"""Tables in LaTeX, which fit the page or break across pages."""

from collections.abc import Iterator, Sequence
from math import ceil

from probtui.core.document.figures import Cell, Grid
from probtui.sessions.export.latex_text import inline, text
from probtui.sessions.export.measure import width
from probtui.sessions.export.parts import Table
from probtui.sessions.export.tables import COLUMN_GAP, NARROWEST_WRAPPED, SHORT_TABLE, column_widths, in_page_widths

_SURE_TO_FIT = 0.9  # of the room; widths are estimates, and a longtable cannot shrink
_MAY_SHRINK = 1.1  # times the room; shrinking so little reads better than wrapping
_MOST_LINES = 20  # in a table that cannot break, so that it leaves no great gap at the foot of a page


def table(content: Table, room: float) -> str:
    """Short tables that follow one another stand side by side, so the paragraph is left open after one."""
    grid = content.grid._replace(rows=list(content.grid.rows))  # they may be made as they are read
    if not grid.header and not any(grid.rows):
        return inline(content.caption)
    caption = rf"\textbf{{{inline(content.caption)}}}" if content.caption != "" else ""
    more = rf"\par {text(grid.omitted_text)}\par" if grid.omitted else ""
    pieces = in_page_widths(grid, room * _MAY_SHRINK)
    is_long = len(grid.rows) > (_MOST_LINES if content.is_answer else SHORT_TABLE)
    if is_long and len(pieces) == 1 and sum(column_widths(grid)) <= room * _SURE_TO_FIT:
        heading = rf"\needroom{{3cm}}{caption}\par" if caption else r"\par"
        return "\n".join([heading, *_longtable(pieces[0])]) + more
    boxes = [box for piece in pieces for box in _tabulars(piece, room)]
    if len(boxes) > 1:
        heading = rf"\par {caption}\par\nobreak" if caption else ""
        return heading + "".join(f"\\fit{{{box}}}\\par\n" for box in boxes) + more
    box = boxes[0]
    if width(content.caption) > room:
        caption = rf"\wrapped{{{caption}}}"
    if caption:
        box = rf"\begin{{tabular}}{{@{{}}l@{{}}}}{caption}\\[2pt]{box}\end{{tabular}}"
    return (rf"\result{{{box}}}" if content.is_answer else rf"\fit{{{box}}}") + more


def _cells(cells: Sequence[Cell]) -> str:
    return " & ".join(map(inline, cells))


def _row(cells: Sequence[Cell]) -> str:
    """Stacked fractions and matrices would touch those of the next row."""
    written = _cells(cells)
    is_tall = r"\frac" in written or "{bmatrix}" in written
    return rf"{written} \\ \addlinespace[6pt]" if is_tall else rf"{written} \\"


def _head(grid: Grid) -> list[str]:
    """A table with no header is a list, and has no rules."""
    return [r"\toprule", _row(grid.header), r"\midrule"] if grid.header else []


def _foot(grid: Grid) -> list[str]:
    return [r"\bottomrule"] if grid.header else []


def _longtable(grid: Grid) -> Iterator[str]:
    """An unseen row of the widest cells lines the header up with the rows in a single run of LaTeX."""
    widest = [max(column, key=width) for column in zip(*filter(None, [grid.header, *grid.rows]))]
    yield rf"\begin{{longtable}}{{@{{}}{'l' * len(widest)}@{{}}}}"
    yield rf"{_cells(widest)} \kill"
    if grid.header:
        yield from [*_head(grid), r"\endhead", *_foot(grid), r"\endfoot"]
    yield from map(_row, grid.rows)
    yield r"\end{longtable}"


def _tabulars(grid: Grid, room: float) -> Iterator[str]:
    natural = column_widths(grid)
    allowed = _allowed_widths(natural, room)
    formats = "".join(_format(*widths) for widths in zip(natural, allowed))
    for rows in _batches(grid.rows, allowed):
        lines = [*_head(grid), *map(_row, rows), *_foot(grid)]
        yield "\n".join([rf"\begin{{tabular}}{{@{{}}{formats}@{{}}}}", *lines, r"\end{tabular}"])


def _allowed_widths(widths: Sequence[float], room: float) -> list[float]:
    """Where a table is wider than the page, its widest columns wrap within the same limit."""
    if sum(widths) <= room * _MAY_SHRINK:
        return list(widths)
    limit = room
    while limit > NARROWEST_WRAPPED and sum(min(size, limit) for size in widths) > room:
        limit -= 1
    return [min(size, limit) for size in widths]


def _format(natural: float, allowed: float) -> str:
    if allowed >= natural:
        return "l"
    return rf">{{\raggedright\lineskip=4pt\arraybackslash}}p{{{allowed - COLUMN_GAP:.0f}\digit}}"


def _batches(rows: Sequence[Sequence[Cell]], widths: Sequence[float]) -> list[list[Sequence[Cell]]]:
    batches: list[list[Sequence[Cell]]] = [[]]
    used = 0
    for row in rows:
        lines = max((ceil(width(cell) / size) for cell, size in zip(row, widths)), default=1)
        if used + lines > _MOST_LINES and batches[-1]:
            batches.append([])
            used = 0
        batches[-1].append(row)
        used += lines
    return batches
