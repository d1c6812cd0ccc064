"""A table's cells as text, before anything is known of what its rows mean."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

import numpy as np

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, is_numeral
from probtui.core.base.table_text import COMMENT_MARKS, clean
from probtui.core.base.words import counted
from probtui.core.formats.tables.bulk import Block, split_block
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.probability.names import folded

_CHUNK_CELLS = 2**16  # parsed at once: few enough to stay in the processor's cache
_NUMBER_LIKE = re.compile(r"[^\w#]?\s?\d[\d\W]*")
_RULE = re.compile(r":?[-=_+]{3,}:?")
BLANK = 0  # the id of the empty cell


def is_number_like(text: str) -> bool:
    """A number however it is written, such as `1,200`, `5%` or a date."""
    return is_numeral(text) or _NUMBER_LIKE.fullmatch(text) is not None


def is_rule(text: str) -> bool:
    """Part of a line drawn under a header, as in Markdown."""
    return _RULE.fullmatch(text) is not None


class Grid:
    """Equal lines are one row, and each cell is an id: the position of its text in `texts`.

    Row 0 is the table's first line, which may be a header. `kept` says which rows are still taken for data.
    """

    def __init__(self, sheet: Sheet, width: int) -> None:
        self.sheet, self.width = sheet, width
        self.notes: list[str] = []
        lines, which = sheet.distinct_lines()
        self._which = which
        number: dict[str, int] = defaultdict(count(1).__next__, {"": BLANK})
        chunks = [np.empty((width, 0), dtype=np.uint8)]
        lengths: list[int] = []
        for block in self._blocks(lines, lengths):
            ids = np.fromiter(map(number.__getitem__, block.cells), np.uint32, len(block.cells))
            chunks.append(ids.astype(np.min_scalar_type(len(number))).take(block.ids.T))
        self.ids = np.concatenate(chunks, axis=1)  # a row of ids for each column
        self.lengths = np.array(lengths)  # the number of cells that each row had
        self.raw = list(number)
        self.texts = [_text(cell) for cell in number]
        self.order = np.arange(len(lengths)) if which is None else which  # the row of each line
        self.repeats = np.bincount(self.order)
        self._merge_blanks()
        self.kept: Array = np.asarray(self.ids.any(axis=0))
        self._refuse_open_quotes()

    def _blocks(self, lines: Iterator[str], lengths: list[int]) -> Iterator[Block]:
        """The rows, padded or cut to the table's width. Their true lengths are added to `lengths`."""
        sheet = self.sheet
        total = sheet.text.count("\n") if self._which is None else int(self._which.max())
        lines_read = 0
        while True:
            chunk = list(islice(lines, _CHUNK_CELLS // self.width + 1))
            if not chunk:
                return
            progress.report(f"reading {sheet.path.name}", lines_read, total)
            block = split_block("".join(chunk), sheet.separator, self.width)
            if block:
                lengths += [self.width] * len(chunk)
                lines_read += len(chunk)
            else:  # a quoted cell may run on beyond the chunk
                rows = list(islice(sheet.raw_rows(chain(chunk, lines), lines_read), len(chunk)))
                block = self._fitted_block(rows, len(lengths))
                lengths += map(len, rows)
                lines_read = sheet.line - sheet.start.number + 1
            yield block

    def _fitted_block(self, rows: list[list[str]], first: int) -> Block:
        if set(map(len, rows)) != {self.width}:
            rows = [self._fitted(row, position) for position, row in enumerate(rows, first)]
        cells = list(chain.from_iterable(rows))
        return Block(cells, np.arange(len(cells)).reshape(-1, self.width))

    def _fitted(self, row: list[str], position: int) -> list[str]:
        if any(map(clean, row[self.width :])) and not row[0].startswith(COMMENT_MARKS):
            raise self.too_long(position, len(row), self.width)
        return row[: self.width] + [""] * (self.width - len(row))

    def _merge_blanks(self) -> None:
        """Cells of nothing but spaces get the id of the empty cell."""
        blank = np.array([not text for text in self.texts])
        if blank[1:].any():
            self.ids[blank[self.ids]] = BLANK

    def _refuse_open_quotes(self) -> None:
        """A quote that is never closed swallows whole rows into one cell."""
        for cell_id, cell in enumerate(self.raw):
            if "\n" not in cell:
                continue
            later = cell.split("\n")[1:]
            has_row = any(line.count(self.sheet.separator) == self.width - 1 for line in later)
            # The quote that opens a cell of the next row may close this one, and then leaves its partner behind.
            joins_rows = cell.endswith('"') and cell.count(self.sheet.separator) == self.width - 1
            if has_row or joins_rows or self.sheet.text.endswith(cell):
                row = int((self.ids == cell_id).any(axis=0).argmax())
                raise self.error(row, "a quote opens here, and is not closed on this line", "close it, or remove it")

    def row(self, row: int) -> list[str]:
        return [self.texts[cell_id] for cell_id in self.ids[:, row].tolist()]

    def values(self, column: int, rows: Array | None = None) -> dict[str, int]:
        """How many lines have each text in a column, among these rows or else the kept ones. Blanks are left out."""
        rows = self.kept if rows is None else rows
        times = np.bincount(self.ids[column][rows], self.repeats[rows])
        found: dict[str, int] = {}
        for cell_id in np.flatnonzero(times).tolist():
            found[self.texts[cell_id]] = found.get(self.texts[cell_id], 0) + int(times[cell_id])
        found.pop("", None)
        return found

    def rows_with(self, cell_ids: Sequence[int], column: int) -> Array:
        """Which of the kept rows have one of these cells in a column."""
        if not cell_ids:
            return np.zeros_like(self.kept)
        return np.asarray(self.kept & np.isin(self.ids[column], cell_ids))

    def lines_kept(self) -> Array:
        """The row of each kept line, in the file's order."""
        return np.asarray(self.order[self.kept[self.order]])

    def drop(self, rows: Sequence[int], noun: str, plural: str = "") -> None:
        """Stop taking these rows for data, and say so."""
        if rows:
            self.kept[rows] = False
            self.notes.append(f"Passed over {self.described(rows, noun, plural)}.")

    def described(self, rows: Sequence[int], noun: str, plural: str = "") -> str:
        lines = int(self.repeats[rows].sum())
        place = "line" if lines == 1 else "the first on line"
        return f"{counted(lines, noun, plural)} ({place} {self.line(min(rows))})"

    def line(self, row: int) -> int:
        """The first line of the file that holds this row."""
        if self._which is not None:
            return self.sheet.start.number + int(np.argmax(self._which == row))
        line = self.sheet.start.number
        for _ in islice(self.sheet.raw_rows(), row):
            line = self.sheet.line + 1
        return line

    def error(self, row: int, message: str, hint: str | None = None) -> ProbError:
        return self.sheet.error(self.line(row), message, hint)

    def too_long(self, row: int, cells: int, columns: int) -> ProbError:
        return self.error(
            row,
            f"this row has {counted(cells, 'cell')}, and the table has {counted(columns, 'column')}",
            "quote a value that holds the separator, and give each column a name",
        )


def _text(cell: str) -> str:
    text = clean(cell)
    if not text.isascii():
        digits = folded(text).replace("−", "-")  # full-width digits, and the typeset minus
        if is_numeral(digits):
            return digits
    return text
