"""The links of a long edge list, split all at once, and whether they hold anything that its start did not show."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import compress

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.base.table_text import COMMENT_MARKS, all_cleaned
from probtui.core.formats.links.columns import Columns, is_settled_by_header
from probtui.core.formats.links.header import LinkTable
from probtui.core.formats.links.link_set import Weights, in_name_order
from probtui.core.formats.tables.bulk import split_block

NO_PAGE = ("NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "none", "-")  # what programs write for gaps
_LIST_MARKS = re.compile(r"""[\s,;|'"\[\]{}]""")


class Body:
    """Each line is a row of `ids`, which are positions in `cells`. Those are distinct, clean and not empty."""

    def __init__(self, cells: list[str], ids: Array, columns: Columns) -> None:
        self.cells, self.ids, self.columns = cells, ids, columns
        # For each column and each of the cells, whether the column has it.
        self._is_in = [np.bincount(column, minlength=len(cells)) > 0 for column in ids.T]

    def __len__(self) -> int:
        return len(self.ids)

    def weights(self, position: int) -> Weights:
        numerals, places = self._picked(self._is_in[position])
        return Weights(numerals, places[self.ids[:, position]])

    def _picked(self, is_picked: Array) -> tuple[list[str], Array]:
        """Some of the cells, and for each of them its place among these."""
        return list(compress(self.cells, is_picked.tolist())), is_picked.cumsum() - 1

    @cached_property
    def pages(self) -> tuple[list[str], Array]:
        """Their names in order, and the ends of the links."""
        source, target, *_ = self.columns
        names, places = in_name_order(*self._picked(self._is_in[source] | self._is_in[target]))
        return names, places[self.ids.take([source, target], axis=1)].ravel()

    def bears_out(self, start: LinkTable, above: Collection[str]) -> bool:
        """Whether the whole file reads as its start did. `above` has the cells of any titles and header."""
        unmarked = [cell.lstrip("#%/") for cell in above]
        if not {*above, *unmarked, *(start.header or ()), *NO_PAGE}.isdisjoint(self.cells):
            return False
        may_give_sizes = start.rows[0][1][-1] == str(len(self) - 1)
        sources_recur = np.count_nonzero(self._is_in[self.columns.source]) < len(self)
        may_hold_lists = not sources_recur and _LIST_MARKS.search("".join(self.cells))
        if may_give_sizes or may_hold_lists:
            return False
        if start.header:
            return is_settled_by_header(start.header, self.columns)
        width = len(self.ids[0])
        if self.columns == Columns(0, 1, 2, None) and width == 3:
            return bool(sources_recur and self._has_plain_weights())
        return width == 2

    def _has_plain_weights(self) -> bool:
        """Whether neither the first column nor the third can be taken for ids."""
        weights, _ = self._picked(self._is_in[2])
        may_number_lines = len(weights) == len(self) and all(map(str.isdecimal, weights))
        return bool((self._is_in[0] & self._is_in[1]).any()) and not may_number_lines


def read_body(text: str, separator: str, width: int, columns: Columns) -> Body | None:
    """None if any line may be other than one link, such as a comment, a rule or a page alone."""
    if columns.direction is not None:
        return None
    block = split_block(text.rstrip("\n") if text.endswith("\n\n") else text, separator, width)
    if block is None:
        return None
    cells = all_cleaned(block.cells)
    lines = "\n".join(["", *cells, ""])
    signs = ["\n\n", " #", *(f"\n{mark}" for mark in COMMENT_MARKS), *(["---"] if separator == "|" else [])]
    if any(sign in lines for sign in signs):
        return None
    if len(set(cells)) == len(cells):
        return Body(cells, block.ids, columns)
    number: dict[str, int] = {}
    renumbered = np.array([number.setdefault(cell, len(number)) for cell in cells])
    return Body(list(number), renumbered[block.ids], columns)
