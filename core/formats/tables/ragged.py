"""Every line of a sheet as cells, for formats whose rows differ in length and whose first line may be data."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TypeAlias

from probtui.core.base import progress
from probtui.core.base.table_text import COMMENT_STARTS, clean, is_comment
from probtui.core.formats.tables.delimited import Sheet

Cells: TypeAlias = tuple[str, ...]
Row: TypeAlias = tuple[int, Cells]  # with its line

COMMENT_MARKS = ("#", "%", "//")
TOTALS = ("total", "totals", "sum", "grand total")
_TRAILING_COMMENT = re.compile(r'\s# [^\d"][^"]*$')  # but "Flat # 5" is a name
_MARKDOWN_RULE = re.compile(r"[|:\s]*---[-|:\s]*")
_LINES_PER_REPORT = 20_000


def split_rows(sheet: Sheet, text: str, separator: str) -> list[Row]:
    """The rows of some of the sheet's text, without comments, empty rows, or empty cells at their ends."""
    cleaned = cache(clean)  # names repeat, so this also keeps one copy of each
    reader = csv.reader(_lines(io.StringIO(text), separator), delimiter=separator, skipinitialspace=True)
    line_count = text.count("\n")
    quote_unclosed = text.count('"') % 2 == 1  # the csv module would take the rest of the file for one cell
    rows = []
    line = 1
    try:
        for raw in reader:
            if reader.line_num > line and quote_unclosed:
                raise csv.Error("a quoted cell runs on past the end of this line")
            cells = tuple(map(cleaned, raw))
            while cells and not cells[-1]:
                cells = cells[:-1]
            if cells and not cells[0].startswith(COMMENT_STARTS):  # a spreadsheet may have quoted a comment
                rows.append((line, cells))
            line = reader.line_num + 1
            if line % _LINES_PER_REPORT == 0:
                progress.report(f"reading {sheet.path.name}", line, line_count)
    except csv.Error as error:
        raise sheet.error(line, str(error), "look for a quote that is never closed") from None
    return rows


def _lines(lines: Iterable[str], separator: str) -> Iterator[str]:
    """A comment becomes an empty line, so that the lines keep their numbers."""
    for line in lines:
        if is_comment(line.lstrip(" ")) or (separator == "|" and _MARKDOWN_RULE.fullmatch(line)):
            yield ""
        elif separator == " ":
            yield " ".join(line.split()).partition(" # ")[0]
        elif "# " in line:
            yield _TRAILING_COMMENT.sub("", line)
        else:
            yield line


def cell_at(cells: Cells, position: int) -> str:
    return cells[position] if position < len(cells) else ""


def column(rows: Iterable[Row], position: int) -> list[str]:
    """One cell of each row. It is empty where the row is too short."""
    return [cells[position] if position < len(cells) else "" for _, cells in rows]
