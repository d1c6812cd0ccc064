"""The lines of a table that are not cases: comments, titles, footnotes and repeated headers. Short rows too."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.base.table_text import COMMENT_MARKS, is_comment
from probtui.core.base.words import counted
from probtui.core.formats.tables.delimited import SPREADSHEET_ERROR
from probtui.core.formats.tables.grid import BLANK, Grid, is_number_like, is_rule

_NUMBERED = re.compile(r"[#%]\d+")
_TRAILING_COMMENT = re.compile(r"(.+?) (?:#|%|//) .*")


def drop_repeated_headers(grid: Grid) -> None:
    """Files that were joined end to end repeat their header. A row of values that equal the names stays."""
    copies = grid.kept & (grid.ids == grid.ids[:, :1]).all(axis=0)
    if grid.kept[0] or not copies.any():
        return
    names, rows = grid.row(0), np.flatnonzero(copies).tolist()
    columns = [grid.values(column, grid.kept & ~copies) for column in range(grid.width)]
    if any(map(_fits, names, columns)):
        return
    # A name stands out by its capital, or as a word above numbers.
    if not any(values and _shape(name) not in map(_shape, values) for name, values in zip(names, columns)):
        raise grid.error(rows[0], "this row repeats the header", "delete it; or, if it is a case, rename the columns")
    grid.drop(rows, "copy of the header", "copies of the header")


def _shape(text: str) -> tuple[bool, bool]:
    return text[:1].isupper(), is_number_like(text)


def drop_rules(grid: Grid) -> None:
    rule_ids = [cell_id for cell_id, text in enumerate(grid.texts) if is_rule(text)]
    if rule_ids:
        rules = grid.kept & np.isin(grid.ids, [BLANK, *rule_ids]).all(axis=0)
        grid.drop(np.flatnonzero(rules).tolist(), "line of dashes", "lines of dashes")


def drop_comments(grid: Grid) -> None:
    marked_ids = [
        cell_id
        for cell_id, cell in enumerate(grid.raw)
        if cell.lstrip().startswith(COMMENT_MARKS) and not SPREADSHEET_ERROR.fullmatch(grid.texts[cell_id])
    ]
    marked = grid.rows_with(marked_ids, 0)
    if marked.any():
        plain = [grid.values(column, grid.kept & ~marked) for column in range(grid.width)]
        rows = np.flatnonzero(marked).tolist()
        grid.drop([row for row in rows if _is_comment(grid, row, plain)], "comment")
        values = [row for row in rows if grid.kept[row]]
        if values:
            example = grid.row(values[0])[0]
            grid.notes.append(f"{example} was taken as a value. A comment has a space after its mark.")
    _cut_trailing_comments(grid)


def _is_comment(grid: Grid, row: int, plain: Sequence[Mapping[str, int]]) -> bool:
    """For a row that starts with a comment mark. `plain` holds each column's values in the rows that do not."""
    first, *rest = grid.row(row)
    fits = any(cell and _fits(cell, values) for cell, values in zip(rest, plain[1:]))
    if first in COMMENT_MARKS and fits and grid.sheet.separator not in " \t":
        return False
    if is_comment(first):
        return True
    if _NUMBERED.fullmatch(first) and first[1:] not in plain[0]:
        return False
    if grid.lengths[row] != grid.width or (rest and not any(rest)):
        return True
    if first[1:] in plain[0]:
        raise grid.error(
            row,
            f"{first} could be a value, or the start of a row that is commented out",
            f"write `{first[0]} {first[1:]}` for a comment, or `'{first}` for a value",
        )
    return " " in first and not fits


def _cut_trailing_comments(grid: Grid) -> None:
    """`yes # checked` in the last column is `yes`, unless the column's values are themselves several words."""
    commented = [
        cell_id for cell_id, text in enumerate(grid.texts) if " " in text and _TRAILING_COMMENT.fullmatch(text)
    ]
    has_comment = grid.rows_with(commented, grid.width - 1)
    rows = np.flatnonzero(has_comment).tolist()
    if not rows:
        return
    values = grid.values(grid.width - 1, grid.kept & ~has_comment)
    is_words = bool(values) and not any(" " in text for text in values)
    cut = []
    for row in rows:
        cell_id = grid.ids[-1, row]
        bare = _TRAILING_COMMENT.sub(r"\1", grid.texts[cell_id])
        if is_words or _fits(bare, values):
            grid.texts[cell_id] = bare
            cut.append(row)
    if cut:
        grid.notes.append(f"Passed over {grid.described(cut, 'comment after a row', 'comments after rows')}.")


def drop_captions(grid: Grid) -> None:
    """A title before the rows or a footnote after them: prose that is alone in its row, and unlike its column."""
    alone = grid.kept & ~grid.ids[1:].any(axis=0)
    if grid.width == 1 or not alone.any():
        return
    values = grid.values(0, grid.kept & ~alone)
    has_prose = any(" " in text for text in values)
    is_numeric = all(map(is_number_like, values))

    def captions(rows: Iterable[int]) -> list[int]:
        found = []
        for row in rows:
            text = grid.row(row)[0]
            is_prose = ":" in text or (" " in text and not has_prose) or is_numeric
            if not alone[row] or not is_prose or text in values or is_number_like(text) or text == "?":
                break
            found.append(row)
        return found

    lines = grid.lines_kept()
    if values:
        grid.drop(sorted({*captions(lines), *captions(lines[::-1])}), "line of text", "lines of text")


def check_short_rows(grid: Grid) -> None:
    """A short row lacks its last cells, provided that the last one it has could belong to no later column."""
    filled = np.flatnonzero(grid.ids.any(axis=1, where=grid.kept))
    width = int(filled.max(initial=0)) + 1
    short = grid.kept & (grid.lengths < width)
    if not short.any():
        return
    columns = [grid.values(column, grid.kept & ~short) for column in range(width)]
    for length in np.unique(grid.lengths[short]).tolist():
        rows = short & (grid.lengths == length)
        for cell_id in np.unique(grid.ids[length - 1][rows]).tolist():
            own, *later = (_fits(grid.texts[cell_id], values) for values in columns[length - 1 :])
            if cell_id != BLANK and (not own or any(later)):
                _refuse_short(grid, rows & (grid.ids[length - 1] == cell_id), length, width)
    grid.notes.append(f"The last cells of {grid.described(np.flatnonzero(short).tolist(), 'short row')} are missing.")


def _refuse_short(grid: Grid, rows: Array, length: int, width: int) -> None:
    raise grid.error(
        int(rows.argmax()),
        f"this row has {counted(length, 'cell')}, and the table has {counted(width, 'column')}",
        "write ? for a value that is missing, quote one that holds the separator, and start a comment with `# `",
    )


def _fits(cell: str, values: Mapping[str, int]) -> bool:
    """Whether a cell is like the values of a column."""
    return cell in values or (is_number_like(cell) and any(map(is_number_like, values)))
