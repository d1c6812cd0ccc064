"""From a file to `Data`. Whatever is passed over, or read in one of two possible ways, gets a note."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, is_numeral, read_number
from probtui.core.base.table_text import COUNT_NAMES, clean
from probtui.core.base.words import listed, spelled
from probtui.core.formats.tables import numerals, screening, totals
from probtui.core.formats.tables.delimited import SPREADSHEET_ERROR, Sheet
from probtui.core.formats.tables.grid import Grid
from probtui.core.formats.tables.header import read_grid
from probtui.core.learning.data import MISSING, Column, Data, code_type, column_position, find_columns
from probtui.core.learning.data_format import DataFormat
from probtui.core.probability.names import folded
from probtui.core.probability.variable import Variable

_VALUES_SHOWN = 6
_NUMBERING_RUN = 6  # so many counts that go up by one from the first row are more likely to number the rows


class Roles(NamedTuple):
    """The columns that the caller has a use for, by name."""

    variables: Collection[str] = ()
    measurements: Collection[str] = ()
    ignored: Collection[str] = ()
    uses_others: bool = True  # whether the rest are variables too


class Reading(NamedTuple):
    """In `data`, every spelling is still a state of its own, and a column's commonest comes first."""

    data: Data
    notes: list[str]
    unused: list[str]  # the columns that have no role, and were left out
    line_of: Callable[[int], int]  # the line of the file that holds a row of the data


def read_data(path: Path, form: DataFormat, roles: Roles) -> Reading:
    sheet = Sheet(path, spaces_separate=True, sheet=form.sheet)
    grid, names = read_grid(sheet, form.header, [*roles.variables, *roles.measurements, *roles.ignored])
    screening.drop_repeated_headers(grid)
    screening.drop_rules(grid)
    screening.drop_comments(grid)
    screening.drop_captions(grid)
    totals.drop_total_rows(grid)
    screening.check_short_rows(grid)
    if not grid.kept.any():
        raise ProbError(f"{path.name} has no data under its header")
    return _Reader(grid, names, form, roles).read()


class _Reader:
    """Columns are known by their positions in the grid."""

    def __init__(self, grid: Grid, names: Sequence[str], form: DataFormat, roles: Roles) -> None:
        self.grid, self.form, self.roles = grid, form, roles
        self.unnamed = [column for column, name in enumerate(names) if not name]
        self.names = [name or f"column {column + 1}" for column, name in enumerate(names)]
        self.measured, self.ignored = self._find(roles.measurements), self._find(roles.ignored)
        self.wanted = self._find(roles.variables) | self.measured
        self.values = self._known_values()

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that the file's columns of numbers show."""
        return {mark for values in self.values if numerals.is_numeric(values) for mark in numerals.marks_shown(values)}

    def _find(self, names: Collection[str]) -> set[int]:
        return {column for name in names for column in find_columns(name, self.names)}

    def _known_values(self) -> list[dict[str, int]]:
        """How often each column has each value, without those that mean unknown."""
        unknown = {folded(clean(text)) for text in self.form.missing}
        columns, errors = [], set()
        for column in range(self.grid.width):
            values = self.grid.values(column)
            values.pop("?", None)
            if unknown:
                values = {text: times for text, times in values.items() if folded(text) not in unknown}
            for text in list(filter(SPREADSHEET_ERROR.fullmatch, values)):
                errors.add(text)
                del values[text]
            columns.append(values)
        if errors:
            self.grid.notes.append(f"Cells that show {listed(sorted(errors))} were taken as missing.")
        return columns

    def read(self) -> Reading:
        grid, lines = self.grid, self.grid.lines_kept()
        for name in self.roles.ignored:
            column_position(name, self.names)
        if self.wanted & self.ignored:
            name = self.names[min(self.wanted & self.ignored)]
            raise ProbError(f"{name} is in use as a variable, and so cannot be ignored")
        count = self._count_column(lines)
        left_out = self._not_variables(count)
        rest = [column for column in range(grid.width) if column not in left_out]
        used = [column for column in rest if self.roles.uses_others or column in self.wanted]
        if not used:
            raise ProbError(
                f"no column of {grid.sheet.path.name} is a variable of the model, or is left to be one",
                f"its columns are {listed(self.names)}; if that is a row of data, name them with header=[…]",
            )
        weights = None if count is None else self._weights(count, lines)
        data = Data([self._column(column, lines) for column in used], weights)
        if count is not None:
            grid.notes.append(
                f"The column {self.names[count]} counts how often each row occurs; count=none makes it a variable."
            )
        if not data.cases:
            raise ProbError(f"every count in {grid.sheet.path.name} is 0")
        unused = [self.names[column] for column in rest if column not in used]
        return Reading(data, grid.notes, unused, lambda row: grid.line(int(lines[row])))

    def _not_variables(self, count: int | None) -> set[int]:
        left_out = self.ignored | {column for column in self.unnamed if not self.values[column]}
        if count is not None:
            left_out.add(count)
        labels = self.values[0]
        is_spare = self.grid.sheet.numbered and 0 in self.unnamed and 0 not in self.wanted | left_out
        if is_spare and (all(map(is_numeral, labels)) or max(labels.values()) == 1):
            left_out.add(0)
            self.grid.notes.append("The first column has no name, and was taken to label the rows.")
        total = totals.total_column(self.grid, self.names, self.wanted, left_out)
        if total is not None:
            left_out.add(total)
            self.grid.notes.append(f"Passed over the column {self.names[total]}, which holds totals.")
        return left_out

    def _count_column(self, lines: Array) -> int | None:
        if self.form.count_column is not None:
            if self.form.needs_count or find_columns(self.form.count_column, self.names):
                return self._named_count(self.form.count_column)
            self.grid.notes.append(f"This file has no column {self.form.count_column} of counts.")
        if not self.form.finds_count or self.grid.width == 1:
            return None
        candidates = []
        for column, name in enumerate(self.names):
            values = self.values[column]
            if folded(name) not in COUNT_NAMES or column in self.ignored or not values:
                continue
            if column in self.wanted and numerals.is_numeric(values):
                self.grid.notes.append(f"{name} is a variable here, so it does not count the rows.")
            elif numerals.is_numeric(values):
                candidates.append(column)
        if len(candidates) > 1:
            names = [self.names[column] for column in candidates]
            raise ProbError(f"{listed(names, 'or')} could count the rows", f"add count={names[0]}, or count=none")
        if candidates == [0] and self._numbers_rows(lines):
            name = self.names[0]
            raise ProbError(f"{name} could count the rows, or number them", f"add count={name}, or ignore=[{name}]")
        return candidates[0] if candidates else None

    def _named_count(self, name: str) -> int:
        column = column_position(name, self.names)
        if column in self.wanted | self.ignored:
            role = "ignored" if column in self.ignored else "a variable"
            raise ProbError(f"{self.names[column]} cannot both count the rows and be {role}")
        return column

    def _numbers_rows(self, lines: Array) -> bool:
        first = [self.grid.texts[cell_id] for cell_id in self.grid.ids[0][lines[:_NUMBERING_RUN]]]
        return any(first == [str(start + step) for step in range(_NUMBERING_RUN)] for start in (0, 1))

    def _weights(self, column: int, lines: Array) -> Array:
        grid = self.grid
        ids = grid.ids[column].take(lines)
        times = np.bincount(ids)
        counts, total = np.zeros(len(times), dtype=int), 0
        for cell_id in np.flatnonzero(times).tolist():
            text = grid.texts[cell_id]
            count = self._count(column, text)
            if count is None or count < 0 or count.denominator != 1:
                raise grid.error(
                    int(lines[np.argmax(ids == cell_id)]),
                    f"the count in {self.names[column]} is {text or 'blank'}, not a whole number from 0 up",
                    f"correct it; or, if {spelled(self.names[column])} does not count the rows, add count=none",
                )
            total += int(count) * int(times[cell_id])
            limits.CASES.check(total)
            counts[cell_id] = int(count)
        return np.asarray(counts.take(ids))

    def _count(self, column: int, text: str) -> Fraction | None:
        """A count is whole, so a comma before three digits groups them. `1.000` could still be 1 or 1000."""
        found = numerals.readings(text)
        if not found or text not in self.values[column]:
            return None
        if self.form.decimal:
            return read_number(found[self.form.decimal]) if self.form.decimal in found else None
        if len(set(found.values())) > 1 and (numerals.POINT in text or numerals.COMMA in self.marks):
            raise numerals.ambiguous(self.names[column], text)
        return read_number(next(iter(found.values())))

    def _column(self, column: int, lines: Array) -> Column:
        values, name = self.values[column], self.names[column]
        # Between commas, a state such as "1,2" stays the text that it is.
        may_be_numbers = self.grid.sheet.separator != "," or self.form.decimal
        if column in self.measured or (may_be_numbers and numerals.is_numeric(values)):
            plain = numerals.plain_numerals(name, values, lambda: self.marks, self.form.decimal)
        else:
            plain = {text: text[:-1] for text in values if text.endswith(".") and text[:-1] in values}
            if plain:
                self.grid.notes.append(f"In {name}, the full stop was taken off {listed(plain, most=_VALUES_SHOWN)}")
        commonest_first = sorted(values, key=values.__getitem__, reverse=True)
        spellings = dict.fromkeys(plain.get(text, text) for text in commonest_first)
        place = {spelling: at for at, spelling in enumerate(spellings)}
        ids = self.grid.ids[column]
        codes = np.full(len(self.grid.texts), MISSING, dtype=code_type(len(place)))
        for cell_id in np.flatnonzero(np.bincount(ids)).tolist():
            text = self.grid.texts[cell_id]
            if text in values:
                codes[cell_id] = place[plain.get(text, text)]
        return Column(Variable(name, tuple(place)), codes.take(ids).take(lines))
