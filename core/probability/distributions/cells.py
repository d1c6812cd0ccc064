"""The numbers of a table whose rows are named distributions. Each form of them is worked out when first needed."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from probtui.core.base import limits
from probtui.core.base.numbers import Array, as_float, from_log, is_formula, is_rational
from probtui.core.base.words import DIGITS_PER_BIT
from probtui.core.probability.cells import Cells, Index, Row, TypedCells
from probtui.core.probability.distributions.distribution import Finite

# Past either of these, fractions would take seconds to bring to lowest terms, so the table holds floats.
MOST_EXACT_DIGITS = 3000  # in the denominator of a row
MOST_EXACT_TABLE_DIGITS = 20_000_000  # in all its cells


def named_cells(
    shape: Index, values: Sequence[int | None], named: Mapping[Index, Finite], typed: Mapping[Index, Row]
) -> Cells:
    """`values` are those of the variable's states, and `typed` are the rows that were given as numbers."""
    rows = _Rows(values, named, typed)
    if rows.has_formulas:
        hint = "give the parameters values, or use fewer trials"
        limits.FORMULA_MASSES.check(sum(len(each.values) ** 2 for each in set(named.values())), hint)
        return TypedCells(shape, rows)
    if any(None in row for row in typed.values()):
        return TypedCells(shape, rows)
    digits = [(each.bits * DIGITS_PER_BIT, len(each.values)) for each in named.values()]
    is_long = any(length > MOST_EXACT_DIGITS for length, _ in digits)
    if is_long or sum(length * count for length, count in digits) > MOST_EXACT_TABLE_DIGITS:
        return LogCells(shape, rows, rows.log_row)
    return _WholeCells(shape, rows)


class _Rows(Mapping[Index, Row]):
    def __init__(self, values: Sequence[int | None], named: Mapping[Index, Finite], typed: Mapping[Index, Row]) -> None:
        self.named, self.typed = named, typed
        self._size = len(values)
        self._place = {value: place for place, value in enumerate(values)}
        self._made: dict[Finite, Row] = {}

    @property
    def has_formulas(self) -> bool:
        in_arguments = any(not is_rational(number) for each in self.named.values() for number in each.numbers)
        return in_arguments or any(cell is not None and is_formula(cell) for row in self.typed.values() for cell in row)

    def places(self, distribution: Finite) -> list[int]:
        """The state for each of its values."""
        return [self._place[value] for value in distribution.values]

    def log_row(self, index: Index) -> Array:
        if index not in self.named:
            with np.errstate(divide="ignore"):
                return np.log([as_float(cell or 0) for cell in self.typed[index]])
        logs = np.full(self._size, -np.inf)
        logs[self.places(self.named[index])] = self.named[index].log_masses()
        return np.asarray(logs - np.logaddexp.reduce(logs))  # much of their rounding is common to all

    def __len__(self) -> int:
        return len(self.named) + len(self.typed)

    def __iter__(self) -> Iterator[Index]:
        return iter(sorted([*self.named, *self.typed]))

    def __getitem__(self, index: Index) -> Row:
        if index not in self.named:
            return self.typed[index]
        distribution = self.named[index]
        if distribution not in self._made:
            masses = dict(zip(self.places(distribution), distribution.masses()))
            self._made[distribution] = tuple(masses.get(place, Fraction(0)) for place in range(self._size))
        return self._made[distribution]


class _WholeCells(TypedCells):
    """The engine takes whole numbers, so no fraction is made until a row is read."""

    def __init__(self, shape: Index, rows: _Rows) -> None:
        super().__init__(shape, rows)
        self._source = rows
        self.symbolic = False

    def _stack(self) -> Array:
        weights = np.ones(self.shape, dtype=object)
        for index, distribution in self._source.named.items():
            weights[index] = 0
            weights[index][self._source.places(distribution)] = distribution.weights()
        for index, row in self._source.typed.items():
            weights[index] = row
        return weights

    @cached_property
    def holes(self) -> Array | None:
        return _holes(self.shape, self._source)


class LogCells(Cells):
    """From logarithms, since the masses in a long tail are too small for floats, and are not 0."""

    inexact = True

    def __init__(self, shape: Index, given: Collection[Index], log_row: Callable[[Index], Array]) -> None:
        """`log_row` works out any of the rows that are `given`. The others are missing."""
        super().__init__(shape, self._as_fractions)
        self._given, self._log_row = given, log_row

    def _as_fractions(self) -> Array:
        known = self.floats if self.holes is None else np.where(self.holes, 0, self.floats)
        return np.asarray(np.frompyfunc(Fraction, 1, 1)(known))

    @cached_property
    def holes(self) -> Array | None:
        return _holes(self.shape, self._given)

    @cached_property
    def logs(self) -> Array:
        logs = np.full(self.shape, -math.log(self.shape[-1]))
        for index in self._given:
            logs[index] = self._log_row(index)
        return logs

    @cached_property
    def floats(self) -> Array:
        return np.asarray(np.exp(self.logs))

    def row(self, index: Index) -> Row:
        if self.holes is not None and self.holes[index].any():
            return (None,) * self.shape[-1]
        return tuple(map(from_log, self.logs[index].tolist()))


def _holes(shape: Index, given: Collection[Index]) -> Array | None:
    if len(given) == math.prod(shape[:-1]):
        return None
    holes = np.ones(shape, dtype=bool)
    for index in given:
        holes[index] = False
    return holes
