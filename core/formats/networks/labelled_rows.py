"""A table as BIF and XMLBIF 0.2 give it: either whole, or as rows labelled with the parents' states and a default."""

from collections.abc import Sequence
from itertools import product
from typing import TypeAlias

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted
from probtui.core.formats.networks.table_numerals import split_numerals, wrong_count
from probtui.core.probability.variable import Variable

WHOLE, DEFAULT = "table", "default"
Label: TypeAlias = tuple[str, ...] | str  # the parents' states, or one of those two words


class EntryError(ProbError):
    """A fault in one of a table's entries. The reader knows its line from its position among them."""

    def __init__(self, position: int, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.position = position


def rows_in_order(family: Sequence[Variable], labels: Sequence[Label], texts: Sequence[str]) -> list[str]:
    """Each row's numerals, the last parent varying fastest. The table's entries have these labels and texts."""
    *parents, child = family
    wanted = list(product(*[parent.states for parent in parents]))
    given = dict(zip(labels, texts))
    if WHOLE in given:
        if len(labels) > 1:
            first_clash = max(labels.index(WHOLE), 1)
            raise EntryError(
                first_clash, f"the numbers of {child.name} are given twice", "give one `table`, or else rows"
            )
        return _rows_of_whole(child, given[WHOLE], len(wanted))

    _check_lengths(child, texts)
    if len(given) < len(labels):
        _refuse_repeats(child, labels)
    default = given.pop(DEFAULT, "")
    rows = [given.pop(label, default) for label in wanted]
    if given:
        stray = next(iter(given))
        raise EntryError(labels.index(stray), f"{_row_name(child, stray)} does not match the states of its parents")
    if "" in rows:
        raise ProbError(f"{_row_name(child, wanted[rows.index('')])} is missing")
    return rows


def _rows_of_whole(child: Variable, text: str, row_count: int) -> list[str]:
    """In a whole table the child varies slowest."""
    numerals = split_numerals(text)
    if len(numerals) != row_count * child.size:
        raise EntryError(0, wrong_count(child.name, row_count * child.size, len(numerals)).message)
    return [" ".join(numerals[row::row_count]) for row in range(row_count)]


def _check_lengths(child: Variable, texts: Sequence[str]) -> None:
    size = child.size
    for text in dict.fromkeys(texts):  # large tables repeat their rows
        count = len(split_numerals(text))
        if count != size:
            message = f"a row of {child.name} needs {counted(size, 'number')}, but has {count}"
            raise EntryError(texts.index(text), message)


def _refuse_repeats(child: Variable, labels: Sequence[Label]) -> None:
    seen: set[Label] = set()
    for position, label in enumerate(labels):
        if label in seen and label == DEFAULT:
            raise EntryError(position, f"{child.name} has two default rows", "keep one of them")
        if label in seen:
            raise EntryError(position, f"{_row_name(child, label)} appears twice")
        seen.add(label)


def _row_name(child: Variable, label: Label) -> str:
    return f"the row ({', '.join(label)}) of {child.name}"
