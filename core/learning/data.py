"""A table of data, with each column coded as small integers."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, is_numeral, read_number
from probtui.core.base.table_text import unmarked
from probtui.core.base.words import spelled
from probtui.core.learning.spellings import states_of
from probtui.core.probability.cpd import check_size
from probtui.core.probability.evidence import LARGEST_VALUE
from probtui.core.probability.names import choose, folded, matching
from probtui.core.probability.variable import Variable

MISSING = -1
_WORD_BYTES = 8
_BITSET_CELLS = 100  # in a smaller table, counting 64 rows at a time for each cell beats one pass over the rows


class Column:
    """`codes` holds each row's state, or MISSING. The states of a column of measurements are its numerals."""

    def __init__(self, variable: Variable, codes: Array) -> None:
        self.variable, self.name, self.codes = variable, variable.name, codes

    @cached_property
    def bitsets(self) -> Array:
        """For each state, a bit for each row."""
        bits = np.packbits(self.codes == np.arange(self.variable.size)[:, None], axis=1)
        padding = -bits.shape[1] % _WORD_BYTES
        return np.ascontiguousarray(np.pad(bits, ((0, 0), (0, padding)))).view(np.uint64)

    @cached_property
    def has_gaps(self) -> bool:
        return bool((self.codes == MISSING).any())

    @cached_property
    def is_numeric(self) -> bool:
        return all(map(is_numeral, self.variable.states))

    @cached_property
    def numbers(self) -> Array:
        """Each state as a measurement, and last NaN, for a cell that is missing."""
        states = self.variable.states
        numbers = np.array([*(float(state) if is_numeral(state) else math.inf for state in states), math.nan])
        is_unreadable = np.abs(numbers) > LARGEST_VALUE
        if is_unreadable.any():
            text = states[is_unreadable.argmax()]
            hint = f"if it means unknown, add missing=[{spelled(text)}]"
            if not is_numeral(text) and any(map(str.isdigit, text)):
                hint = f"write the number alone, with no unit; or {hint}"
            raise ProbError(f"{self.name} holds {text}, which is not a measurement", hint)
        return numbers

    @cached_property
    def values(self) -> Array:
        """Each row's measurement, or NaN."""
        return np.asarray(self.numbers[self.codes])

    @cached_property
    def fractions(self) -> tuple[Array, int]:
        """Each state exactly: their numerators, and the denominator that they share."""
        ratios = [read_number(state).as_integer_ratio() for state in self.variable.states]
        denominator = math.lcm(*{bottom for _, bottom in ratios})
        return np.array([top * (denominator // bottom) for top, bottom in ratios], dtype=object), denominator

    def states_among(self, known: Sequence[str] = ()) -> dict[str, str]:
        """The state that each of this column's spellings stands for, given some states that exist already."""
        return states_of(self.variable.states, known)

    def recoded(self, variable: Variable, states: Mapping[str, str] | None = None) -> "Column":
        """The same data under another variable's states. A value that is not among them becomes missing."""
        states = states or self.states_among(variable.states)
        place = {state: at for at, state in enumerate(variable.states)}
        codes = [place.get(states[spelling], MISSING) for spelling in self.variable.states]
        return Column(variable, np.array([*codes, MISSING], dtype=code_type(variable.size)).take(self.codes))


class Data:
    """`weights` holds how many cases each row stands for, if a column of counts gave that."""

    def __init__(self, columns: Sequence[Column], weights: Array | None = None) -> None:
        self.columns = {column.name: column for column in columns}
        self.weights = weights
        self.rows = len(columns[0].codes)
        self.cases = self.rows if weights is None else int(weights.sum())

    @property
    def row_weights(self) -> Array:
        return np.ones(self.rows, dtype=int) if self.weights is None else self.weights

    def column(self, name: str) -> Column:
        if name in self.columns:
            return self.columns[name]
        names = list(self.columns)
        return self.columns[names[column_position(name, names)]]

    def counts(self, names: Sequence[str]) -> Array:
        """How many cases have each combination of states, among those that are complete for these columns."""
        columns = [self.columns[name] for name in names]
        shape = [column.variable.size for column in columns]
        if self.weights is None and math.prod(shape) <= _BITSET_CELLS:
            return _counts_by_bitsets(columns)
        check_size([column.variable for column in columns])
        # Each row's place in the flattened table. The type has room for that of a row with gaps, which is dropped.
        cells = np.zeros(self.rows, dtype=np.min_scalar_type(-2 * math.prod(shape)))
        for column in columns:
            cells *= column.variable.size
            cells += column.codes
        weights = self.weights
        known = [column.codes != MISSING for column in columns if column.has_gaps]
        if known:
            complete = np.logical_and.reduce(known)
            cells = cells[complete]
            weights = None if weights is None else weights[complete]
        return np.bincount(cells, weights, minlength=math.prod(shape)).astype(int, copy=False).reshape(shape)

    @property
    def empty_rows(self) -> Array:
        """Which rows have no cell at all."""
        if not all(column.has_gaps for column in self.columns.values()):
            return np.zeros(self.rows, dtype=bool)
        return np.asarray(np.logical_and.reduce([column.codes == MISSING for column in self.columns.values()]))

    def has_column(self, name: str) -> bool:
        return name in self.columns or bool(find_columns(name, self.columns))

    def selected(self, rows: Array) -> "Data":
        columns = [Column(column.variable, column.codes[rows]) for column in self.columns.values()]
        return Data(columns, None if self.weights is None else self.weights[rows])

    def extended(self, more: "Data", continuous: Collection[str] = ()) -> "Data":
        """With more rows, which may bring new states. The numerals of measurements need no matching."""
        columns = []
        for name, old in self.columns.items():
            new = more.column(name)
            if name in continuous:
                variable = Variable(name, (*old.variable.states, *new.variable.states))
                codes = np.where(new.codes == MISSING, MISSING, new.codes.astype(int) + old.variable.size)
                columns.append(Column(variable, np.concatenate([old.codes, codes]).astype(code_type(variable.size))))
                continue
            states = new.states_among(old.variable.states)
            added = in_order(set(states.values()).difference(old.variable.states))
            variable = Variable(name, (*old.variable.states, *added))
            columns.append(Column(variable, np.concatenate([old.codes, new.recoded(variable, states).codes])))
        if self.weights is None and more.weights is None:
            return Data(columns)
        limits.CASES.check(self.cases + more.cases)
        return Data(columns, np.concatenate([self.row_weights, more.row_weights]))


def _counts_by_bitsets(columns: Sequence[Column]) -> Array:
    """A cell's count is the number of bits that the bitsets of its states have in common."""
    bits = columns[0].bitsets
    for column in columns[1:]:
        bits = bits[..., None, :] & column.bitsets
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.int32), dtype=int)


def code_type(states: int) -> np.dtype[np.generic]:
    """The smallest signed integer that holds so many states."""
    return np.min_scalar_type(-states - 1)


def in_order(states: Collection[str]) -> list[str]:
    """Numbers by size, and words by the alphabet, but for `true`, which comes first as it does in a typed model."""
    if all(map(is_numeral, states)):
        return sorted(sorted(states), key=float)
    return sorted(states, key=lambda state: (folded(state) != "true", folded(state), state))


def find_columns(name: str, names: Iterable[str]) -> list[int]:
    """The positions of the columns that a name may mean. It need not have the header's comment mark."""
    candidates = list(names)
    return matching(name, candidates) or matching(name, [unmarked(candidate) for candidate in candidates[:1]])


def column_position(name: str, names: Sequence[str]) -> int:
    found = find_columns(name, names)
    return found[0] if len(found) == 1 else choose(name, names, "column")
