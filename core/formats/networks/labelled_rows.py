"""A table as BIF and XMLBIF 0.2 give it: either whole, or as rows labelled with the parents' states and a default."""

from collections.abc import Sequence
from itertools import product

from probtui.core.base.errors import ProbError
from probtui.core.formats.networks.table_numerals import split_numerals, wrong_count
from probtui.core.probability.variable import Variable


class LabelledRows:
    def __init__(self, family: Sequence[Variable]) -> None:
        *parents, self._child = family
        keys = product(*[parent.states for parent in parents])
        self._rows: dict[tuple[str, ...], str | None] = dict.fromkeys(keys)
        self._default: str | None = None
        self._is_started = False
        self._is_whole = False

    def add_table(self, text: str) -> None:
        """Every number at once. The child varies slowest, and the last parent fastest."""
        if self._is_started:
            raise self._given_twice()
        self._is_started = self._is_whole = True
        numerals, height = split_numerals(text), len(self._rows)
        if len(numerals) != height * self._child.size:
            raise wrong_count(self._child.name, height * self._child.size, len(numerals))
        self._rows = {key: " ".join(numerals[row::height]) for row, key in enumerate(self._rows)}

    def add_default(self, text: str) -> None:
        self._check_row(text)
        if self._default is not None:
            raise ProbError(f"{self._child.name} has two default rows", "keep one of them")
        self._default = text

    def add_row(self, labels: Sequence[str], text: str) -> None:
        self._check_row(text)
        key = tuple(labels)
        if key not in self._rows:
            raise ProbError(f"{self._row_name(key)} does not match the states of its parents")
        if self._rows[key] is not None:
            raise ProbError(f"{self._row_name(key)} appears twice")
        self._rows[key] = text

    def in_order(self) -> list[str]:
        """Each row's numerals, the last parent varying fastest."""
        texts = []
        for key, row in self._rows.items():
            text = row or self._default
            if text is None:
                raise ProbError(f"{self._row_name(key)} is missing")
            texts.append(text)
        return texts

    def _check_row(self, text: str) -> None:
        if self._is_whole:
            raise self._given_twice()
        self._is_started = True
        count = len(split_numerals(text))
        if count != self._child.size:
            raise ProbError(f"a row of {self._child.name} needs {self._child.size} numbers, but has {count}")

    def _given_twice(self) -> ProbError:
        return ProbError(f"the numbers of {self._child.name} are given twice", "give one `table`, or else rows")

    def _row_name(self, key: Sequence[str]) -> str:
        return f"the row ({', '.join(key)}) of {self._child.name}"
