"""A sequence of observations: one state a line, one row of them, or a table's column with the variable's name."""

from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.table_text import COMMENT_STARTS, clean
from probtui.core.base.words import counted, listed
from probtui.core.formats.series_table import SeriesFormat, SeriesTable
from probtui.core.formats.tables.delimited import SPREADSHEET_ERROR, Sheet
from probtui.core.formats.tables.grid import is_rule
from probtui.core.probability.names import folded
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.variable import Variable

HEADER_WITHIN = 20  # rows; a title and some notes may stand above it
_GAPS = ("", "?")
_MISSING = ("na", "n/a", "nan", "null")  # gaps too, unless the variable has such a state
_QUOTED_GAP = '""'  # how pandas writes a gap that is alone on its line
_SPACED_ROWS = 3  # so many rows with a blank line between each two are a pattern


class Series(NamedTuple):
    states: list[int]  # UNKNOWN at a time with no observation
    notes: list[str]  # how the file was read


def read_series(path: Path, variable: Variable, state_of: Callable[[str], int], form: SeriesFormat) -> Series:
    reader = SeriesReader(Sheet(path, sheet=form.sheet), variable, state_of, form)
    return Series(reader.read(), reader.notes)


class SeriesReader:
    """A row is known by its place among all the sheet's rows, blank ones too."""

    def __init__(self, sheet: Sheet, variable: Variable, state_of: Callable[[str], int], form: SeriesFormat) -> None:
        self.sheet, self.variable, self.state_of, self.form = sheet, variable, state_of, form
        self.notes: list[str] = []
        self.rows = list(map(tuple, sheet.raw_rows()))  # unlike lists, these are soon left alone by the collector
        self.marks_gaps = sheet.width == 1 and f"\n{_QUOTED_GAP}\n" in f"\n{sheet.text}"
        is_filled = np.fromiter(map(bool, map(str.strip, map("".join, self.rows))), bool)
        if self.marks_gaps:
            is_filled |= [row == ("",) for row in self.rows]
        self.blank: list[int] = np.flatnonzero(~is_filled).tolist()
        self.filled: list[int] = np.flatnonzero(is_filled).tolist()
        if any(start[0] in sheet.text for start in COMMENT_STARTS):
            self.filled = [place for place in self.filled if not self.rows[place][0].startswith(COMMENT_STARTS)]

    def read(self) -> list[int]:
        found = self.find_header()
        return self._column(*found) if found else self._without_header()

    def find_header(self) -> tuple[int, list[int]] | None:
        """The row that names the variable, and the rows beneath it."""
        name = folded(self.variable.name)
        for number, place in enumerate(self.filled[:HEADER_WITHIN]):
            if name in (folded(clean(cell)) for cell in self.rows[place]):
                return place, self.filled[number + 1 :]
        return None

    def _line(self, place: int) -> int:
        for _ in islice(self.sheet.raw_rows(), place + 1):
            pass
        return self.sheet.line

    def _error(self, place: int, message: str, hint: str | None = None) -> ProbError:
        return self.sheet.error(self._line(place), message, hint)

    def _require_some(self, places: Sequence[int]) -> None:
        if not places:
            raise ProbError(f"{self.sheet.path.name} holds no observation")

    def _note_lines_above(self, place: int) -> None:
        first = self._line(place)
        above = [line for line in self.sheet.sample if line.number < first]
        if above:
            self.notes.append(f"Passed over {counted(len(above), 'line')} above line {first}.")

    # With a header

    def _column(self, header: int, places: list[int]) -> list[int]:
        names = [clean(cell) for cell in self.rows[header]]
        if self.sheet.numbered and len(names) < self.sheet.width:  # R names no column of row numbers
            names.insert(0, "")
        columns = [column for column, name in enumerate(names) if folded(name) == folded(self.variable.name)]
        if len(columns) > 1:
            raise self._error(header, f"{len(columns)} columns are called {self.variable.name}", "rename all but one")
        (column,) = columns
        if places and all(is_rule(cell.strip()) for cell in self.rows[places[0]] if cell) and any(self.rows[places[0]]):
            places = places[1:]
        self._require_some(places)
        self._note_lines_above(header)
        rows = list(map(self.rows.__getitem__, places))
        if set(map(len, rows)) != {len(names)}:
            rows = [self._fitted(place, len(names)) for place in places]

        def error(row: int, message: str, hint: str | None) -> ProbError:
            return self._error(places[row], message, hint)

        table = SeriesTable(names, rows, column, self.form, error)
        self.notes += table.notes
        states = self._states(places, list(map(itemgetter(column), rows)))
        if table.times is not None:
            return _at_times(states, table.times, table.counts)
        if table.counts:
            places = [place for place, count in zip(places, table.counts) for _ in range(count)]
            states = [state for state, count in zip(states, table.counts) for _ in range(count)]
            self._require_some(places)
        return self._with_gaps(places, states, header)

    def _fitted(self, place: int, width: int) -> tuple[str, ...]:
        row = self.rows[place]
        if len(row) == width:
            return row
        if any(map(clean, row[width:])):
            raise self._error(
                place,
                f"this row has {counted(len(row), 'cell')}, and the header has {width}",
                "quote a value that holds the separator, and give each column a name",
            )
        return row[:width] + ("",) * (width - len(row))

    # Without one

    def _without_header(self) -> list[int]:
        sheet, name = self.sheet, self.variable.name
        self._require_some(self.filled)
        is_one_row = len(self.filled) == 1 and not self._has_states_above()
        wide_rows = [self.rows[place] for place in self.filled if len(self.rows[place]) > 1]
        if not is_one_row and any(any(map(clean, row[1:])) for row in wide_rows):
            raise ProbError(
                f"{sheet.path.name} has several columns, and none is called {name}", f"head one of them {name}"
            )
        for option, column in (("time", self.form.time), ("count", self.form.count_column)):
            if column and folded(column) != "none":
                raise ProbError(f"{option}= names a column, and {sheet.path.name} has no header with {name} in it")
        self._note_lines_above(self.filled[0])

        if is_one_row:
            cells = [clean(cell).strip("[]") for cell in self.rows[self.filled[0]]]
            if len(cells) > 1 and not cells[-1]:  # a separator at the end of the row
                cells.pop()
            places = self.filled * len(cells)
        else:
            places, cells = self.filled, [self.rows[place][0].strip("[]") for place in self.filled]
        has_several_words = max(map(len, map(str.split, set(cells)))) > 1
        if has_several_words and not any(" " in state for state in self.variable.states):
            places = [place for place, cell in zip(places, cells) for _ in cell.split() or [""]]
            cells = [word for cell in cells for word in cell.split() or [""]]
        first_gaps = [UNKNOWN] * sheet.text[: sheet.start.offset].split("\n").count(_QUOTED_GAP)
        return first_gaps + self._with_gaps(places, self._states(places, cells), header=None)

    def _has_states_above(self) -> bool:
        """The sheet takes a short first line for a title."""
        states = {folded(state) for state in self.variable.states}
        above = (line.text for line in self.sheet.sample if line.number < self.sheet.start.number)
        return any(folded(clean(text.split(self.sheet.separator)[0])) in states for text in above)

    # States and gaps

    def _states(self, places: Sequence[int], cells: Sequence[str]) -> list[int]:
        states, missing = {}, []
        for cell in dict.fromkeys(cells):
            text = clean(cell)
            try:
                states[cell] = UNKNOWN if text in _GAPS else self.state_of(text)
            except ProbError as error:
                if folded(text) not in _MISSING and not SPREADSHEET_ERROR.fullmatch(text):
                    raise self._error(places[cells.index(cell)], error.message, error.hint) from None
                states[cell] = UNKNOWN
                missing.append(text)
        if missing:
            self.notes.append(f"Took {listed(missing)} for a time with no observation.")
        return list(map(states.__getitem__, cells))

    def _with_gaps(self, places: Sequence[int], states: list[int], header: int | None) -> list[int]:
        """Where no column gives the times, a blank row is a time with no observation."""
        top = places[0] if header is None else header
        blanks = [place for place in self.blank if top < place < places[-1]]
        if not blanks:
            return states
        described = f"{counted(len(blanks), 'blank row')} (from line {self._line(blanks[0])})"
        if self.marks_gaps or self._is_double_spaced(sorted({top, *places}), header):
            self.notes.append(f"Passed over {described} as spacing.")
            return states
        self.notes.append(f"Took {described} for {counted(len(blanks), 'time')} with no observation.")
        rows = [*zip(places, states), *((place, UNKNOWN) for place in blanks)]
        return [state for _, state in sorted(rows, key=lambda row: row[0])]

    def _is_double_spaced(self, places: Sequence[int], header: int | None) -> bool:
        """A blank line after the header too shows that it is only spacing."""
        blank = set(self.blank)
        alternates = all(above + 1 == below - 1 and above + 1 in blank for above, below in pairwise(places))
        if not alternates or len(places) < _SPACED_ROWS:
            return False
        if header is None:
            raise self._error(
                places[0] + 1,
                "every other line is blank, which could be spacing or times with no observation",
                "remove the blank lines, or write ? on each",
            )
        return True


def _at_times(states: Sequence[int], times: Sequence[int], counts: Sequence[int] | None) -> list[int]:
    if counts:
        if not any(counts) and not any(times):
            raise ProbError("every count is 0, so there is no observation")
        length = max(time + count for time, count in zip(times, counts))
        states = [state for state, count in zip(states, counts) for _ in range(count)]
        times = [time + later for time, count in zip(times, counts) for later in range(count)]
    else:
        length = max(times) + 1
    series = np.full(length, UNKNOWN)
    series[times] = states
    return list(series.tolist())
