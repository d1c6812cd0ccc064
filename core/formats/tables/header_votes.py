"""Whether a row names the columns below it, or is one more row of data. Each column has a vote."""

from collections.abc import Mapping, Sequence

import numpy as np

from probtui.core.formats.tables.grid import Grid, is_number_like
from probtui.core.probability.names import folded

_ANSWERS = ({"yes", "no"}, {"true", "false"})  # no column of these is named after one of them
_INITIALS = ({"y", "n"}, {"t", "f"})  # but Y and T are common names
_SCALES = (
    {"low", "medium", "med", "high"},
    {"small", "medium", "large"},
    {"male", "female"},
    {"positive", "negative"},
    {"pos", "neg"},
    {"good", "bad"},
    {"pass", "fail"},
    {"on", "off"},
)
_UNKNOWN_WORDS = {"?", "na", "n/a", "nan", "null", "none", "unknown", "#n/a", "-"}
_VALUE_WORDS = _UNKNOWN_WORDS.union(*_ANSWERS)

_CLEAR = 2  # the votes of a word above numbers, which outweighs one name that recurs below itself
_ROWS_COMPARED = 5000  # distinct rows: plenty to show what a column holds
_MANY_ROWS = 8  # with fewer, a value may well occur just once
_RARELY = 0.2  # the greatest chance of a new value at which a new word is more likely a name


class Votes:
    def __init__(self, grid: Grid, row: int = 0) -> None:
        self.for_data = 0
        self.for_names = 0
        self.new_words = 0  # cells that no row below has, though they could well be values
        self.words_above_numbers: list[str] = []
        self._has_answer = False  # such as `no` above a column of `yes`

        rows = np.zeros_like(grid.kept)
        rows[row + 1 : _ROWS_COMPARED] = grid.kept[row + 1 : _ROWS_COMPARED]
        copies = rows & (grid.ids == grid.ids[:, [row]]).all(axis=0)
        stands_out = []
        for column, cell in enumerate(grid.row(row) if row else aligned_first_row(grid)):
            if cell:
                below = grid.values(column, rows & ~copies)
                self._vote(cell, below)
                all_recur = sum(below.values()) >= _MANY_ROWS and min(below.values()) > 1
                stands_out.append(all_recur and cell not in below)

        self.looks_like_names = not _VALUE_WORDS.issuperset(self.words_above_numbers)
        # A copy of the row makes it data, unless it is clearly the header of files that were joined end to end.
        if (copies.any() or grid.repeats[row] > 1) and not self.looks_like_names:
            self.for_data = grid.width
        if len(stands_out) > 1 and all(stands_out) and not self.for_data:
            self.looks_like_names = True

    @property
    def is_surely_data(self) -> bool:
        if self._has_answer and not self.looks_like_names:
            return True
        return self.for_data > 0 and self.for_data >= self.for_names + self.new_words

    @property
    def could_be_data(self) -> bool:
        """Something in the row is like data, and too little in it is unlike data."""
        return self.is_surely_data or (self.for_data > 0 and self.for_data >= self.for_names)

    def _vote(self, cell: str, below: Mapping[str, int]) -> None:
        numbers = sum(times for text, times in below.items() if is_number_like(text))
        words = sum(times for text, times in below.items() if folded(text) not in _VALUE_WORDS) - numbers
        has_repeats = sum(below.values()) > len(below)
        if numbers > words and not is_number_like(cell) and cell not in below:
            self.words_above_numbers.append(folded(cell))
            if folded(cell) not in _VALUE_WORDS:
                self.for_names += _CLEAR
        elif is_number_like(cell) and below and not numbers:
            self.for_names += _CLEAR
        elif _belongs(cell, below, _ANSWERS):
            self.for_data += 1
            self._has_answer = True
        elif cell in below or is_number_like(cell) or folded(cell) in _VALUE_WORDS or _belongs(cell, below, _SCALES):
            self.for_data += 1
        elif has_repeats and _is_unlike(cell, below):
            self.for_names += 1
        elif has_repeats:
            self.new_words += 1


def _known_words(values: Mapping[str, int]) -> set[str]:
    return set(map(folded, values)) - _UNKNOWN_WORDS


def _belongs(cell: str, values: Mapping[str, int], vocabularies: Sequence[set[str]]) -> bool:
    """Whether the cell and its column's values are all of one vocabulary, and are written alike."""
    known = _known_words(values)
    is_shared = any(folded(cell) in words and known <= words for words in vocabularies)
    return bool(known) and is_shared and _is_written_like(cell, values)


def _is_unlike(cell: str, values: Mapping[str, int]) -> bool:
    """Whether a word that its column lacks would be a surprise there."""
    if not _is_written_like(cell, values):
        return True
    known = _known_words(values)
    if any(known <= words and folded(cell) not in words for words in (*_ANSWERS, *_INITIALS)):
        return True
    # Good and Turing's estimate of the chance of a new value is the share of those that occur just once.
    rows = sum(values.values())
    seen_once = sum(1 for times in values.values() if times == 1)
    return rows >= _MANY_ROWS and seen_once / rows <= _RARELY


def _is_written_like(cell: str, values: Mapping[str, int]) -> bool:
    return _capitals(cell) in map(_capitals, values)


def _capitals(text: str) -> tuple[bool, bool]:
    """Tells `word`, `Word` and `WORD` apart."""
    return text[:1].isupper(), text.isupper()


def aligned_first_row(grid: Grid) -> list[str]:
    """The first row, moved one along if it is R's header, which leaves out the column of row numbers."""
    cells = grid.row(0)
    if grid.sheet.numbered and grid.lengths[0] < grid.width:
        return ["", *cells[:-1]]
    return cells
