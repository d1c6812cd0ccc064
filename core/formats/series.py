"""A sequence of observations: one state a line, one row of them, or a table's column with the variable's name."""

from collections.abc import Callable
from pathlib import Path

from probtui.core.base.errors import ProbError
from probtui.core.base.table_text import clean
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.probability.names import folded
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.variable import Variable

_HEADER_WITHIN = 20  # rows; a title and some notes may stand above it
_GAPS = ("", "?")


def read_series(
    path: Path, variable: Variable, state_of: Callable[[str], int], sheet_name: str | None = None
) -> list[int]:
    sheet = Sheet(path, sheet=sheet_name)
    cells = _cells(sheet, variable)
    if not cells:
        raise ProbError(f"{path.name} holds no observation")
    states = {}
    for cell in dict.fromkeys(cells):
        try:
            states[cell] = UNKNOWN if clean(cell) in _GAPS else state_of(clean(cell))
        except ProbError as error:
            raise sheet.error(_line_of(sheet, clean(cell)), error.message, error.hint) from None
    return [states[cell] for cell in cells]


def _cells(sheet: Sheet, variable: Variable) -> list[str]:
    has_quoted_gaps = sheet.width == 1 and '\n""\n' in sheet.text  # how pandas writes a gap that is alone on its line
    rows = [[clean(cell) for cell in row] if len(row) > 1 else row for row in sheet.raw_rows()]
    rows = [row for row in rows if (any(row) or (has_quoted_gaps and row)) and not row[0].startswith("# ")]
    for number, row in enumerate(rows[:_HEADER_WITHIN]):
        labels = [folded(clean(cell)) for cell in row]
        if folded(variable.name) in labels:
            column = labels.index(folded(variable.name))
            if sheet.numbered and len(row) < sheet.width:  # R names no column of row numbers
                column += 1
            return [below[column] if column < len(below) else "" for below in rows[number + 1 :]]
    return _cells_without_header(sheet, rows, variable)


def _cells_without_header(sheet: Sheet, rows: list[list[str]], variable: Variable) -> list[str]:
    if len(rows) > 1 and any(any(row[1:]) for row in rows):
        raise ProbError(
            f"{sheet.path.name} has several columns, and none is called {variable.name}",
            f"head one of them {variable.name}",
        )
    cells = [cell.strip("[]") for cell in (rows[0] if len(rows) == 1 else [row[0] for row in rows])]
    if cells and not cells[-1]:  # a separator at the end of the row
        cells.pop()
    if any(" " in state for state in variable.states):
        return cells
    return [word for cell in cells for word in cell.split() or [""]]


def _line_of(sheet: Sheet, text: str) -> int:
    for line, row in sheet.rows():
        if any(text == cell or text in cell.split() for cell in row):
            return line
    return 1
