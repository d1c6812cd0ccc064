"""Where a table of data starts, and what its columns are called. A row of data is never taken for the names."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile
from string import ascii_uppercase

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.table_text import COMMENT_MARKS, clean, is_comment, unmarked
from probtui.core.base.words import counted, listed
from probtui.core.formats.tables.delimited import SEPARATORS, Line, Sheet, split
from probtui.core.formats.tables.grid import Grid, is_number_like, is_rule
from probtui.core.formats.tables.header_votes import Votes, aligned_first_row
from probtui.core.learning.data_format import Header
from probtui.core.probability.names import folded

_NAMES_SHOWN = 6
_FEWEST_NAMES_FOUND = 2  # of those looked for, since one alone may be a value as well
_TWO_WAY_HEADINGS = (["yes", "no"], ["no", "yes"], ["true", "false"], ["false", "true"])

LONG_FORM = "give each combination a row of its own, and its number in a column called count"


def read_grid(sheet: Sheet, header: Header, expected: Collection[str]) -> tuple[Grid, list[str]]:
    """The rows under the header, and each column's name. `expected` holds the names that the caller will look for."""
    expected = {*expected, *header.names}
    _doubt_spaces(sheet, expected)
    if header.line is not None:
        sheet.start = _line(sheet, header.line)
    elif header.names and not _is_expected(_cells(sheet.start, sheet), expected):
        # The first rows of data may have too many gaps to have been taken for the table's start.
        sheet.start = next((line for line in sheet.sample if len(_cells(line, sheet)) == sheet.width), sheet.start)
    if not sheet.start.text:
        raise ProbError(f"{sheet.path.name} holds no table")
    grid = Grid(sheet, max(sheet.width, len(_cells(sheet.start, sheet))))
    grid.kept[0] = False
    above = list(takewhile(lambda line: line.number < sheet.start.number, sheet.filled_lines()))
    if header.line or _is_named(grid, header, expected):
        names = _first_row(grid)
    else:
        names = _find_names(grid, above, header, expected)
    if above:
        grid.notes.append(f"Passed over {counted(len(above), 'line')} above the table.")
    if sheet.separator == " ":
        grid.notes.append("Spaces were taken to separate the columns.")
    return grid, _completed(grid, names)


def _is_named(grid: Grid, header: Header, expected: Collection[str]) -> bool:
    """Whether the first row has the names that are looked for, and is not just values such as `rain,wet`."""
    cells = grid.row(0)
    if not _is_expected(cells, expected):
        return False
    if not header.names and any(cell in expected for cell in cells):
        return True
    return not any(cell in grid.values(column) for column, cell in enumerate(cells))


def _find_names(grid: Grid, above: list[Line], header: Header, expected: Collection[str]) -> list[str]:
    """If they are not in the first row, that row is kept as data. If they are in the last of `above`, it is removed."""
    marked = _marked_header(grid, above[-1], header, expected) if above else None
    if marked:
        above.pop()
        grid.kept[0] = True
        return marked
    if header.names:
        names = _given_names(grid, header.names)
        grid.kept[0] = True
        return names
    if not header.first:
        _refuse_title(grid)
        _refuse_data(grid)
    return _first_row(grid)


def _cells(line: Line, sheet: Sheet) -> list[str]:
    return [clean(cell) for cell in split(line.text, sheet.separator)]


def _doubt_spaces(sheet: Sheet, expected: Collection[str]) -> None:
    """Spaces separate only where nothing else does, and not in one column of values such as `on time`."""
    if sheet.separator != " ":
        return
    lines = [line.text for line in sheet.sample]
    words = [len(split(line, " ")) for line in lines]
    is_titled = sheet.width > 1 and _is_expected(_cells(sheet.start, sheet), expected)
    is_one_column = (words[0] == 1 and not is_titled) or words.count(1) > 1 or _is_expected([clean(lines[0])], expected)
    has_other = any(all(separator in line for line in (sheet.start.text, lines[-1])) for separator in SEPARATORS)
    if is_one_column or has_other:
        sheet.find_table(SEPARATORS)


def _line(sheet: Sheet, number: int) -> Line:
    for line in takewhile(lambda line: line.number <= number, sheet.filled_lines()):
        if line.number == number:
            return line
    raise sheet.error(number, "there is no header here, since the line is empty")


def _is_expected(row: Sequence[str], expected: Collection[str]) -> bool:
    """Whether the row has several of the names that are looked for, or all, or no others. Numbers do not count."""
    names = [folded(cell) for cell in row if cell]
    wanted = set(map(folded, expected))
    shared = [name for name in names if name in wanted and not is_number_like(name)]
    if not shared or len(set(names)) < len(names):
        return False
    return len(shared) >= min(_FEWEST_NAMES_FOUND, len(wanted), len(names))


def _marked_header(grid: Grid, line: Line, header: Header, expected: Collection[str]) -> list[str] | None:
    """The names in what looks like a comment just above the table, as `# of kids,Buys` does, if it is the header."""
    sheet = grid.sheet
    if not is_comment(line.text):
        return None
    names = _cells(line, sheet)
    if names[0] in COMMENT_MARKS and len(names) == grid.width + 1:
        del names[0]
    if len(names) != grid.width or not all(names):
        return None
    if _is_expected(names, expected) or _is_expected([unmarked(names[0]), *names[1:]], expected):
        return names
    if header.names:
        return None
    first = Votes(grid)
    if first.is_surely_data:
        return names
    is_prose = sheet.separator == " " or (", " in line.text and ", " not in sheet.start.text) or grid.width == 1
    if is_prose or first.looks_like_names:
        return None
    raise sheet.error(
        line.number,
        "this could be the header, or a comment above it",
        f"say which line is the header: header={line.number} or header={sheet.start.number}",
    )


def _refuse_data(grid: Grid) -> None:
    cells = [cell for cell in grid.row(0) if cell]
    votes = Votes(grid)
    if votes.words_above_numbers in _TWO_WAY_HEADINGS:
        raise grid.error(0, "this looks like a two-way table of counts", f"{LONG_FORM}; or else add header=first")
    if votes.could_be_data:
        letters = ", ".join(ascii_uppercase[: min(len(cells), _NAMES_SHOWN)])
        raise grid.error(
            0,
            f"the table seems to have no header, since its first row ({listed(cells, most=_NAMES_SHOWN)}) "
            "looks like data",
            f"name the columns, as in header=[{letters}]; or, if that row does name them, add header=first",
        )


def _refuse_title(grid: Grid) -> None:
    """A title that holds the separator has several cells, as a header has."""
    if not grid.kept.any():
        return
    second = int(grid.kept.argmax())
    cells, votes = grid.row(second), Votes(grid, second)
    if votes.for_data or cells[0].startswith(COMMENT_MARKS) or not all(cells) or any(map(is_rule, cells)):
        return
    is_set_apart = grid.line(second) > grid.line(0) + 1 or (grid.lengths[0] < grid.width and not _labels_rows(grid))
    if votes.looks_like_names or (is_set_apart and votes.for_names + votes.new_words == grid.width):
        raise grid.error(
            second,
            f"this row ({listed(cells, most=_NAMES_SHOWN)}) could be the header, and the one above it a title",
            f"add header={grid.line(second)} or header={grid.line(0)}; if it gives units, delete it",
        )


def _labels_rows(grid: Grid) -> bool:
    """Whether the first column could be R's names for the rows. Between spaces, R would have put them in quotes."""
    labels = grid.values(0)
    if all(is_number_like(text) or text.startswith(COMMENT_MARKS) for text in labels):
        return True
    return max(labels.values()) == 1 and (grid.sheet.separator != " " or '"' in grid.sheet.start.text)


def _given_names(grid: Grid, names: Sequence[str]) -> list[str]:
    filled = int(np.flatnonzero(grid.ids.any(axis=1)).max(initial=-1)) + 1
    if not filled <= len(names) <= grid.width:
        raise ProbError(
            f"the header has {counted(len(names), 'name')}, and {grid.sheet.path.name} has {counted(filled, 'column')}",
            "give each column one name in header=[…]",
        )
    first = Votes(grid)
    if first.looks_like_names and not first.for_data and all(grid.row(0)[:filled]):
        raise grid.error(
            0,
            f"this row ({listed(grid.row(0), most=_NAMES_SHOWN)}) looks like a header, and header=[…] makes it data",
            "add header=first in place of the names, or delete the row",
        )
    return list(names)


def _first_row(grid: Grid) -> list[str]:
    names = aligned_first_row(grid)
    if grid.sheet.separator == " " and grid.row(0)[0] in COMMENT_MARKS:
        return names[1:]
    names[0] = names[0].removeprefix("?")  # what a byte-order mark becomes in a legacy encoding
    if not grid.sheet.numbered:
        return names[: grid.lengths[0]]
    if grid.lengths[0] < grid.width and not _labels_rows(grid):
        raise grid.error(
            0,
            f"the header has {counted(grid.width - 1, 'name')}, and the rows have {counted(grid.width, 'cell')}",
            "quote a value that holds the separator; or, if this is a title, give the header's line, as in header=2",
        )
    return names


def _completed(grid: Grid, names: Sequence[str]) -> list[str]:
    """A name for each column, which is blank for one that has none."""
    beyond = grid.kept & grid.ids[len(names) :].any(axis=0)
    for row in np.flatnonzero(beyond).tolist():
        if not grid.row(row)[0].startswith(COMMENT_MARKS):
            raise grid.too_long(row, int(grid.lengths[row]), len(names))
    for name, times in Counter(names).items():
        if name and times > 1:
            raise ProbError(
                f"{grid.sheet.path.name} has two columns called {name}",
                "give each its own name; if the table has no header, name them with header=[…]",
            )
    return [*names, *[""] * (grid.width - len(names))]
