"""A program that turns a workbook on standard input into JSON: each sheet's name, and its cells as CSV text.

It has a process of its own because calamine allocates the whole rectangle between a sheet's farthest cells, and aborts
its process if that fails. It imports nothing of probtui, so that it starts quickly.
"""

import csv
import datetime
import io
import json
import sys
from contextlib import suppress

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, MergedCellsNotSupported, SheetTypeEnum

_MOST_BYTES = 2 * 2**30  # of memory; enough for some ten million cells
_MOST_SECONDS = 120  # of processor time, since an archive may understate what it unpacks to
_DIGITS = 15  # all that a spreadsheet keeps, so 0.1 + 0.2 reads as 0.3


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float):
        return f"{cell:.{_DIGITS}g}"
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return " ".join(str(cell).split())


def sheet_text(sheet: CalamineSheet) -> str:
    """A line for each of the sheet's rows, so that an error's line is the row that the user sees."""
    if sheet.start is None:
        return ""
    top, left = sheet.start
    rows = [[cell_text(cell) for cell in row] for row in sheet.to_python(preserve_errors=True)]
    if not any(map(any, rows)):
        return ""
    # A label merged down several rows belongs to each of them.
    with suppress(MergedCellsNotSupported):
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            if first >= top and left <= column < left + sheet.width:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = rows[first - top][column - left]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return "\n" * top + text.getvalue()


def limit_resources() -> None:
    if sys.platform != "win32":
        import resource  # noqa: PLC0415 - Windows has none

        for kind, most in (
            (resource.RLIMIT_AS, _MOST_BYTES),
            (resource.RLIMIT_CPU, _MOST_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OSError):  # a lower limit is in force already
                resource.setrlimit(kind, (most, most))


def main() -> None:
    """The arguments are the format's suffix and, perhaps, the one sheet whose cells are wanted."""
    limit_resources()
    suffix, *wanted = sys.argv[1:]
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    texts = {}
    for found in book.sheets_metadata:
        if found.typ != SheetTypeEnum.WorkSheet:
            continue
        texts[found.name] = ""
        if not wanted or found.name.casefold() == wanted[0].casefold():
            texts[found.name] = sheet_text(book.get_sheet_by_name(found.name, load_merged_cells=suffix != ".ods"))
    json.dump(texts, sys.stdout)


if __name__ == "__main__":
    main()
