"""Rows and columns of totals, which summarise the cases and are not among them."""

import math
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import takewhile

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array
from probtui.core.formats.tables.grid import BLANK, Grid, is_number_like
from probtui.core.formats.tables.header import LONG_FORM
from probtui.core.formats.tables.numerals import COMMA, POINT, readings

_TOTAL = re.compile(
    r"(.+ )?((sub-?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt|insgesamt|итого|всего|合计|总计|合計|σ)"
    r"( .+)?:?",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"all|overall|margin|mean|average|avg", re.IGNORECASE)  # these are common as values too
_TOTAL_COLUMN = re.compile(r"((grand|row) )?totals?|all|gesamt|合计|总计|合計", re.IGNORECASE)
_LARGEST = 1e100  # so that a sum cannot overflow
_MOST_CHECKED = 1000  # rows with one label; more than that are cases, and each check reads the whole table


class _Numbers:
    """The grid's cells as numbers, or NaN. A comma may be a decimal mark or group digits, so there are two readings."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    @cached_property
    def readings(self) -> Array:
        found = [readings(text.removesuffix("%")) for text in self.grid.texts]
        numbers = np.array([[float(one.get(mark, "nan")) for one in found] for mark in (POINT, COMMA)])
        return np.where(np.abs(numbers) < _LARGEST, numbers, np.nan)

    def of(self, column: int, rows: Array | int) -> Array:
        return np.asarray(self.readings[:, self.grid.ids[column][rows]])

    def numeric_columns(self, rows: Array) -> list[int]:
        """Those that hold mostly numbers."""
        columns = []
        for column in range(self.grid.width):
            numbers = np.isfinite(self.of(column, rows)).any(axis=0).sum()
            if 2 * numbers > np.count_nonzero(self.grid.ids[column][rows]):
                columns.append(column)
        return columns


def drop_total_rows(grid: Grid) -> None:
    """`total` may also be a value, as of an eclipse. So a row is one of totals only if its numbers show that."""
    lines = grid.lines_kept()
    if not len(lines):
        return
    numbers = _Numbers(grid)
    words = (at for at, text in enumerate(grid.texts) if text.lower() != text.upper() or not text.isascii())
    labels = [at for at in words if _TOTAL.fullmatch(grid.texts[at]) or _SUMMARY.fullmatch(grid.texts[at])]
    labelled = [grid.rows_with(labels, column) for column in range(grid.width)]
    last = int(lines[-1])
    is_unlabelled = grid.ids[0, last] == BLANK and all(is_number_like(cell) for cell in grid.row(last) if cell)
    if not is_unlabelled and not any(rows.any() for rows in labelled):
        return
    plain = grid.kept & ~np.logical_or.reduce(labelled)
    numeric = numbers.numeric_columns(plain)
    totals: set[int] = set()
    for column, rows in enumerate(labelled):
        for cell_id in np.unique(grid.ids[column][rows]):
            group = np.flatnonzero(rows & (grid.ids[column] == cell_id)).tolist()
            if len(group) <= _MOST_CHECKED and _are_totals(numbers, group, plain, numeric, labels):
                totals.update(group)
    if is_unlabelled and grid.repeats[last] == 1:
        plain[last] = False
        if _is_unlabelled_total(numbers, last, plain, numeric):
            totals.add(last)
    if last not in totals and _is_closing_total(numbers, last, numeric):
        totals.add(last)
    grid.drop(sorted(totals), "row of totals", "rows of totals")


def _are_totals(
    numbers: _Numbers, rows: Sequence[int], plain: Array, numeric: Sequence[int], labels: Collection[int]
) -> bool:
    """Whether in one column each of these rows holds the sum, or the mean, of the plain rows that it covers."""
    grid = numbers.grid
    if grid.repeats[rows].max() > 1:
        return False
    for column in numeric:
        sizes = list(takewhile(bool, (_cases_summed(numbers, column, row, plain, numeric, labels) for row in rows)))
        if len(sizes) == len(rows) and max(sizes) > 1:  # to equal a single row is no evidence
            return True
    return False


def _cases_summed(
    numbers: _Numbers, column: int, row: int, plain: Array, numeric: Sequence[int], labels: Collection[int]
) -> int:
    """How many lines a row's cell summarises, if any. Its other numbers are either states, or summaries too."""
    grid = numbers.grid
    others = [other for other in range(grid.width) if other != column]
    covered = _covered(grid, row, plain, others, labels)
    if not _summarises(numbers, column, row, covered):
        covered = _covered(grid, row, plain, [other for other in others if other not in numeric], labels)
        claims = [other for other in numeric if other == column or grid.ids[other, row] != BLANK]
        if not all(_summarises(numbers, other, row, covered) for other in claims):
            return 0
    return int(grid.repeats[covered].sum())


def _covered(grid: Grid, row: int, plain: Array, keys: Sequence[int], labels: Collection[int]) -> Array:
    """The plain rows that agree with a row of subtotals, such as `yes,Total,4` or `yes Total,,4`, in these columns."""
    covered = plain.copy()
    for column in keys:
        cell_id = grid.ids[column, row]
        if cell_id in labels:
            match = _TOTAL.fullmatch(grid.texts[cell_id])
            group = (match[1] or match[4] or "").strip() if match else ""
            cell_id = grid.texts.index(group) if group in grid.texts else BLANK
        if cell_id != BLANK:
            covered &= grid.ids[column] == cell_id
    return covered


def _summarises(numbers: _Numbers, column: int, row: int, covered: Array) -> bool:
    grid = numbers.grid
    is_mean = any(cell.lower() in ("mean", "average", "avg") for cell in grid.row(row))
    decimals = re.search(r"[.,](\d+)$", grid.row(row)[column])
    repeats = grid.repeats[covered]
    for claimed, values in zip(numbers.of(column, row), numbers.of(column, covered)):
        known = np.isfinite(values)
        if not known.any():
            continue
        total = float(values[known] @ repeats[known])
        if is_mean:
            # A whole number is too likely to equal a mean by chance.
            if decimals and abs(claimed - total / repeats[known].sum()) <= 0.5 * 10 ** -len(decimals[1]):
                return True
        elif math.isclose(claimed, total):
            return True
    return False


def _is_unlabelled_total(numbers: _Numbers, row: int, plain: Array, numeric: Sequence[int]) -> bool:
    """A last row of nothing but sums. Small ones, such as that of a column of 0 and 1, may be a case with gaps."""
    filled = np.flatnonzero(numbers.grid.ids[:, row]).tolist()
    if not all(column in numeric and _summarises(numbers, column, row, plain) for column in filled):
        return False
    return not any(numbers.grid.row(row)[column] in numbers.grid.values(column, plain) for column in filled)


def _is_closing_total(numbers: _Numbers, row: int, numeric: Collection[int]) -> bool:
    """For a last row with the label, whose numbers are not all sums, such as `Total,14` under words.

    It is a case if its other cells are like those above it. If in doubt, it is refused.
    """
    grid = numbers.grid
    cells = {column: cell for column, cell in enumerate(grid.row(row)) if cell}
    label = next((column for column, cell in cells.items() if _TOTAL.fullmatch(cell)), None)
    if label is None or grid.width == 1:
        return False
    others = grid.kept.copy()
    others[row] = False
    word = cells.pop(label)
    if grid.repeats[row] > 1 or any(_TOTAL.fullmatch(text) for text in grid.values(label, others)):
        return False
    familiar = {column for column, cell in cells.items() if cell in grid.values(column, others)}
    words = cells.keys() - set(numeric)
    if len(familiar) == grid.width - 1 or (words and words <= familiar):
        return False
    if any(_summarises(numbers, column, row, others) for column in numeric):
        return True
    if all(column in words and is_number_like(cell) for column, cell in cells.items()):
        return True
    raise grid.error(
        row,
        "this looks like a row of totals, but it is not the sum of the rows above",
        f"delete it; or, if {word} is a value, move the row higher up",
    )


def total_column(grid: Grid, names: Sequence[str], wanted: Collection[int], ignored: Collection[int]) -> int | None:
    """The column called Total that adds up the columns just before it, unless it is wanted as a variable."""
    numbers = _Numbers(grid)
    for column, name in enumerate(names):
        if column in wanted or column in ignored or not _TOTAL_COLUMN.fullmatch(name):
            continue
        remainder = numbers.of(column, grid.kept)
        for first in reversed(range(column)):
            remainder = remainder - np.nan_to_num(numbers.of(first, grid.kept))
            if first < column - 1 and np.isclose(remainder, 0).all(axis=1).any():
                if first == 1 and 0 not in ignored and max(grid.values(0).values(), default=0) == 1:
                    raise ProbError(
                        f"{grid.sheet.path.name} looks like a two-way table of counts, with a column of totals",
                        f"{LONG_FORM}; or, if each row is one case, add ignore=[{name}]",
                    )
                return column
    return None
