"""An answer as Python sees it: a mapping from states to numbers, with its working."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Number, is_approximate, is_formula
from probtui.core.base.numbers import Array, as_float
from probtui.core.base.words import listed
from probtui.core.document.answers import Listing, without_working
from probtui.core.document.step import Detail, Outline, Step, outline
from probtui.core.probability.names import matching
from probtui.core.probability.time_rows import PathRow, TimeRows
from probtui.core.probability.variable import Variable
from probtui.sessions.export.markdown import markdown, notebook_markdown
from probtui.sessions.views import result
from probtui.values import StateName, state_name

if TYPE_CHECKING:
    import pandas

Key: TypeAlias = StateName | tuple[StateName, ...]
Value: TypeAlias = Any  # a Fraction, a float, a formula or a dict: only the caller knows what it asked for

_INDENT = "  "
_NUMBER_COLUMNS = ("value", "exact")


class Steps(list[Step]):
    """A derivation. Each step has a `rule`, its `text`, and `substeps(most)`."""

    def __repr__(self) -> str:
        return "\n".join(_lines(outline(self, Detail.FULL)))

    def _repr_markdown_(self) -> str:
        return markdown(outline(self, Detail.FULL))


def _lines(outlines: Sequence[Outline]) -> Iterator[str]:
    for node in outlines:
        if node.step.rule:
            yield node.step.rule
        yield from (_INDENT + line for line in (*node.step.text.splitlines(), *_lines(node.children)))
        if node.cut:
            yield f"{_INDENT}…"


class Result(result.Result, Mapping[Key, Value]):
    """The rows of an answer, by their keys.

    A key is a state, or a tuple of them if the answer has several columns. The first part of a key gives all the rows
    that start with it, so `result["Rain"]` is Rain's distribution. A single number is `result.value`.
    """

    @property
    def steps(self) -> Steps:
        """The derivation, made when first asked for."""
        return Steps(super().steps)

    @property
    def value(self) -> Value:
        """The answer, where it is a single number."""
        self.raise_if_failed()
        if len(self.rows) != 1:
            raise KeyError(f"the answer is not a single number; {self._choices()}")
        return self.rows[0].value

    @cached_property
    def _by_key(self) -> dict[tuple[str, ...], Number | None]:
        self.raise_if_failed()
        return dict(self.rows)

    def __iter__(self) -> Iterator[Key]:
        return map(_plain_key, self._by_key)

    def __len__(self) -> int:
        return len(self._by_key)

    def __bool__(self) -> bool:
        """Always true, though it have no rows: `ok` says whether the line succeeded, and `holds` gives a verdict."""
        return True

    def __eq__(self, other: object) -> bool:
        """By the rows. With none, there is nothing to compare."""
        if self is other or not self.rows or not isinstance(other, Mapping):
            return self is other
        return (not isinstance(other, Result) or self.holds == other.holds) and dict(self) == dict(other)

    def __copy__(self) -> Self:
        return self  # it never changes

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[object, ...]:
        """The working is made on demand, by code that cannot be pickled, so a pickle has the answer alone."""
        return Result, (without_working(self.answer), self.input, self.settings)

    def __getitem__(self, key: Key) -> Value:
        parts = key if isinstance(key, tuple) else (key,)
        if parts in self._by_key:
            return self._by_key[tuple(map(str, parts))]
        rows = self._by_key
        for part in parts:
            rows = _starting_with(rows, part)
        if not rows and len(self.columns) == 1 and matching(str(key), self.columns):
            rows = self._by_key
        if not rows:
            raise KeyError(f"no row is called {key!r}; {self._choices()}")
        return rows[()] if () in rows else {_plain_key(rest): value for rest, value in rows.items()}

    def _choices(self) -> str:
        if () in self._by_key:
            return "the answer is a single number, its .value"
        return f"the rows are {listed(map(repr, self))}" if self.rows else "the answer has no rows"

    def to_numpy(self) -> Array:
        """The values as floats, in order. `filter`, `predict` and `smooth` give a row for each time.

        So does `viterbi`, with the number of each variable's state.
        """
        self.raise_if_failed()
        rows = self.rows
        if isinstance(rows, PathRow):
            return rows.array.copy()
        values = rows.array if isinstance(rows, TimeRows) else np.array([row.value for row in rows], dtype=object)
        try:
            return values.astype(float)
        except TypeError:
            raise ProbError("the answer holds a parameter, so it is no array of floats", "give it a value") from None

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each of the answer's, with a column for each part of its key, `value` as a float, and `exact`."""
        self.raise_if_failed()
        try:
            frame_type: type[pandas.DataFrame] = import_module("pandas").DataFrame
        except ModuleNotFoundError:
            raise ProbError("to_pandas() needs pandas", "pip install pandas") from None
        width = len(self.rows[0].key) if self.rows else len(self.columns)
        columns = list(self.columns) if len(self.columns) == width else [f"key {n + 1}" for n in range(width)]
        if isinstance(self.answer, Listing) and all(row.value is None for row in self.rows):
            return frame_type([row.key for row in self.rows], columns=columns)
        rows = [(*key, *_float_and_exact(value)) for key, value in self.rows]
        columns = [f"{name}_state" if name in _NUMBER_COLUMNS else name for name in columns]
        return frame_type(rows, columns=[*columns, *_NUMBER_COLUMNS])

    def _repr_markdown_(self) -> str:
        return notebook_markdown(self.answer, self.settings)


def _plain_key(key: tuple[str, ...]) -> Key:
    return key[0] if len(key) == 1 else key


def _starting_with(
    rows: Mapping[tuple[str, ...], Number | None], first: StateName
) -> dict[tuple[str, ...], Number | None]:
    """The rest of each key that starts so. Case is ignored where that is unambiguous."""
    names = list(dict.fromkeys(key[0] for key in rows if key))
    truth = Variable("", tuple(names)).truth
    if isinstance(first, bool) and truth is not None:
        first = names[truth if first else 1 - truth]
    found = matching(state_name(first), names)
    if len(found) != 1:
        return {}
    return {key[1:]: value for key, value in rows.items() if key[:1] == (names[found[0]],)}


def _float_and_exact(value: Number | None) -> tuple[float | None, Number | None]:
    if value is None or is_formula(value):
        return None, value
    return as_float(value), None if is_approximate(value) else value
