"""Tables as spreadsheets save them. One reader serves families, edge lists, observations and data."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.files import read_text, suffix
from probtui.core.base.numbers import Array, is_numeral
from probtui.core.base.table_text import FORMULA_MARKS, clean, is_comment
from probtui.core.formats.tables import workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SEPARATORS = "\t;,|"  # in order of preference, since a decimal comma may be part of a cell
SPREADSHEET_ERROR = re.compile(
    r"(?i:#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!))"
    r"|#(NV|N/D|N/B|Н/Д|[¡¿]?[A-ZÀ-ÞА-Я/0]{3,}[!?])"  # in other languages, as #WERT! and #¡VALOR!
    r"|Err:5\d\d"  # LibreOffice's own
)
_SAMPLE_LINES = 60  # enough to outnumber a title and its notes
_SAMPLE_WIDTH = 100_000  # characters of a line; the csv module refuses a much longer cell
_FEWEST_CELLS = 2  # of a full row, since a title has one
_CHUNK = 2**17  # characters split into lines at once, so that a million rows are never all in memory as strings


class Line(NamedTuple):
    offset: int  # in the text
    number: int  # from 1
    text: str


class Sheet:
    """The table starts at the first full row, so a title, comments and empty rows above it are passed over.

    A workbook's sheet is read as if it had been saved as CSV.
    """

    def __init__(self, path: Path, spaces_separate: bool = False, sheet: str | None = None) -> None:
        self.path = path
        self.is_workbook = suffix(path) in WORKBOOKS
        if sheet is not None and not self.is_workbook:
            raise ProbError(f"sheet= is for workbooks, and {path.name} is not one", "leave it out")
        text = workbook.workbook_text(path, sheet) if self.is_workbook else read_text(path)
        self.text = text.replace("\ufeff", "")  # files that were joined end to end each bring a byte-order mark
        if self.text.startswith("PK\x03\x04"):
            raise ProbError(f"{path.name} is not text", "if it is a workbook, end its name in .xlsx or .ods")
        self.sample = list(islice((line for line in self.filled_lines() if not is_comment(line.text)), _SAMPLE_LINES))
        if not self.sample:
            raise ProbError(f"{path.name} is empty")
        declared = re.fullmatch(r'"?sep=(.)"?', self.sample[0].text, re.IGNORECASE)
        if declared:
            del self.sample[0]
            self.find_table(declared[1])
        elif self.is_workbook:
            self.find_table(",")
        elif _is_one_column_of_decimals(self.sample):
            self.find_table(";")
        else:
            self.find_table(SEPARATORS + " " if spaces_separate else SEPARATORS)

    def find_table(self, separators: str) -> None:
        """Take the separator on whose number of cells most lines agree, and start at the first full row."""
        shapes = {separator: _shape(self.sample, separator) for separator in separators}
        self.separator = max(shapes, key=lambda separator: shapes[separator].lines)
        self.width = shapes[self.separator].width
        rows = [split(line.text, self.separator) for line in self.sample]
        fullest = min(max(map(_filled, rows), default=0), self.width)
        most_of_them = (fullest + 1) // 2 + 1
        enough = min(fullest, max(_FEWEST_CELLS, most_of_them))
        self.numbered = False
        self.start = Line(len(self.text), 1, "")
        for line, row in zip(self.sample, rows):
            self.numbered = fullest == self.width and _names_all_but_first(row, self.width)
            if self.numbered or _filled(row) >= enough:
                self.start = line
                break

    def filled_lines(self) -> Iterator[Line]:
        """Each line of the file that holds anything, from the very top."""
        offset = 0
        for number, line in enumerate(self._lines(0), 1):
            if line.strip(' \t\n,;|"'):
                yield Line(offset, number, line.rstrip("\n")[:_SAMPLE_WIDTH])
            offset += len(line)

    def _chunks(self, start: int) -> Iterator[str]:
        while start < len(self.text):
            end = self.text.find("\n", start + _CHUNK) + 1 or len(self.text)
            yield self.text[start:end]
            start = end

    def _lines(self, start: int) -> Iterator[str]:
        return chain.from_iterable(map(io.StringIO, self._chunks(start)))

    def body(self, skip: int) -> str:
        """The text of the table, without its first few lines."""
        return "".join(self.text[self.start.offset :].split("\n", skip)[skip:])

    def distinct_lines(self) -> tuple[Iterator[str], Array | None]:
        """The table's distinct lines, and which of them each line is. The first line is equal to no other.

        Discrete data repeats itself, so this is much less to parse. A quoted cell may span lines, so a file with quotes
        gives all its lines, and None.
        """
        if '"' in self.text:
            return self._lines(self.start.offset), None
        number: dict[str, int] = defaultdict(count(1).__next__)
        lines = chain.from_iterable(chunk.removesuffix("\n").split("\n") for chunk in self._chunks(self.start.offset))
        first = list(islice(lines, 1))
        which = np.fromiter(chain([0], map(number.__getitem__, lines)), np.int32)
        return (f"{line}\n" for line in chain(first, number)), which

    def raw_rows(self, lines: Iterable[str] | None = None, skipped: int = 0) -> Iterator[list[str]]:
        """Every row as it stands, empty ones too. For speed: cleaning is left to the caller.

        Any `lines` are the table's own, after so many were `skipped`.
        """
        lines = lines or self._lines(self.start.offset)
        self._skipped = skipped
        if self.separator == " ":
            lines = (" ".join(line.split()) for line in lines)
        self._reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        try:
            yield from self._reader
        except csv.Error as error:
            raise self.error(self._unreadable_line(), f"{error}", "look for a quote that is never closed") from None

    def _unreadable_line(self) -> int:
        """Where the row starts that the csv module gave up on, which may be thousands of lines before it did so."""
        reader = csv.reader(self._lines(self.start.offset), delimiter=self.separator, skipinitialspace=True)
        lines_read = 0
        with suppress(csv.Error):
            for _ in reader:
                lines_read = reader.line_num
        return self.start.number + lines_read

    @property
    def line(self) -> int:
        """The line of the row last read."""
        return self.start.number - 1 + self._skipped + self._reader.line_num

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds anything, cleaned and padded to the table's width, with its line."""
        for row in self.raw_rows():
            cells = [clean(cell) for cell in row]
            if any(cells) and not is_comment(self.separator.join(row)):
                yield self.line, cells + [""] * (self.width - len(cells))

    def error(self, line: int, message: str, hint: str | None = None) -> ProbError:
        return ProbError(f"{self.path.name}, line {line}: {message}", hint)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A cell that would be run as a formula, or read as a comment, gets an apostrophe, which `clean` takes off."""

    @cache
    def guarded(cell: str) -> str:
        is_formula = cell.startswith(FORMULA_MARKS) and not is_numeral(cell)
        return f"'{cell}" if is_formula or is_comment(cell) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(guarded, row) for row in chain([header], rows))
    return text.getvalue()


def split(line: str, separator: str) -> list[str]:
    text = " ".join(line.split()) if separator == " " else line
    row = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def _filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell)


def _names_all_but_first(row: Sequence[str], width: int) -> bool:
    """pandas and R write a column of row numbers, whose name in the header is blank or is left out."""
    if len(row) == width and not row[0]:
        return width > 1 and all(row[1:])
    return len(row) == width - 1 and len(row) > 1 and all(row)


def _is_one_column_of_decimals(lines: Sequence[Line]) -> bool:
    """A name above numbers with decimal commas. Only one such as 1,05 or -0,5 shows that they are not two columns."""
    name, *numbers = (line.text.strip() for line in lines)
    if any(separator in name for separator in SEPARATORS):
        return False
    are_numbers = all(re.fullmatch(r"-?\d+(,\d+)?", number) for number in numbers)
    return are_numbers and any(re.search(r",0\d|^-0,", number) for number in numbers)


class _Shape(NamedTuple):
    lines: int  # how many have this width; none, if the separator does not split them
    width: int


def _shape(lines: Sequence[Line], separator: str) -> _Shape:
    """The commonest number of cells in a line. It is 1 only by a clear majority, since titles have one cell too."""
    widths = Counter(len(split(line.text, separator)) for line in lines)
    single = widths.pop(1, 0)
    widths.pop(0, 0)
    commonest = max((_Shape(times, width) for width, times in widths.items()), default=_Shape(0, 1))
    return _Shape(0, 1) if single > len(lines) / 2 + 1 else commonest
