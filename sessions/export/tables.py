"""Fitting a table to the width of a page."""

from collections.abc import Sequence

from probtui.core.document.figures import Cell, Grid
from probtui.sessions.export.measure import width

SHORT_TABLE = 12  # rows; a longer table may break across pages
# In digits.
COLUMN_GAP = 2.5
NARROWEST_WRAPPED = 22  # a column gains little by wrapping into less


def column_widths(grid: Grid) -> list[float]:
    """With the gap after each. Rows may differ in length."""
    rows = [grid.header, *grid.rows]
    widths = [0.0] * max(map(len, rows))
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], width(cell) + COLUMN_GAP)
    return widths


def in_page_widths(grid: Grid, room: float) -> list[Grid]:
    """A table with too many columns is cut into several, each of which repeats the first column."""
    widths = [min(size, NARROWEST_WRAPPED) for size in column_widths(grid)]
    groups = [[0]]
    for column in range(1, len(widths)):
        is_full = sum(widths[kept] for kept in groups[-1]) + widths[column] > room
        if is_full and len(groups[-1]) > 1:
            groups.append([0])
        groups[-1].append(column)
    return [Grid(_cells(grid.header, group), [_cells(row, group) for row in grid.rows]) for group in groups]


def _cells(row: Sequence[Cell], columns: Sequence[int]) -> list[Cell]:
    if not row:
        return []
    return [row[column] if column < len(row) else "" for column in columns]
