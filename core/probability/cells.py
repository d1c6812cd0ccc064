"""The numbers of a conditional table, apart from its variables, in each form that the engine needs.

The last axis is the variable's own. Conversions are made on demand and kept, so tables that share their cells (every
child in a family) share that work too.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import (
    Array,
    Number,
    difference,
    is_closed_form,
    is_formula,
    near_fraction,
    quotient,
    read_number,
    total,
)

Index = tuple[int, ...]
Row = tuple[Number | None, ...]

_LARGEST_MACHINE_WEIGHT = 2**40  # a row of these can be added up in 64 bits


class Cells:
    """Rows of weights. A row stands for its weights divided by their sum, and a row of zeros is missing."""

    exceeds_one = False  # then a product can overflow, and an underflow need not be harmless
    inexact = False  # the numbers are only known as floats

    def __init__(self, shape: Index, weights: Callable[[], Array]) -> None:
        self.shape = shape
        self._make_weights = weights
        self._last_row: tuple[Index, Row] | None = None

    @staticmethod
    def of(weights: Array) -> "Cells":
        return Cells(weights.shape, lambda: weights)

    @cached_property
    def symbolic(self) -> bool:
        """Whether some cell holds a parameter."""
        return False

    @cached_property
    def irrational(self) -> bool:
        """Whether some cell is a closed form, such as exp(−1)."""
        return False

    @cached_property
    def weights(self) -> Array:
        """Integers, or exact numbers in an object array."""
        return self._make_weights()

    def row(self, index: Index) -> Row:
        weights = self.weights[index].tolist()
        total = sum(weights)
        return tuple(Fraction(weight, total) if total else None for weight in weights)

    def cell(self, index: Index) -> Number | None:
        """Cells are mostly read along a row, so the last row is kept, and a long one is not made again for each."""
        last = self._last_row
        if last is None or last[0] != index[:-1]:
            last = self._last_row = (index[:-1], self.row(index[:-1]))
        return last[1][index[-1] if index else 0]

    @cached_property
    def holes(self) -> Array | None:
        """Which cells are unknown, if any are."""
        empty = self.weights.sum(axis=-1, keepdims=True) == 0
        return np.broadcast_to(empty, self.shape) if empty.any() else None

    @cached_property
    def filled(self) -> Array:
        """The weights with positive stand-ins for the holes. The engine checks that no answer rests on one."""
        return self.weights if self.holes is None else np.where(self.holes, 1, self.weights)

    @cached_property
    def floats(self) -> Array:
        if self.irrational:  # such rows already sum to 1
            return self.filled.astype(float)
        return np.asarray(self.filled / self.filled.sum(axis=-1, keepdims=True), dtype=float)

    @cached_property
    def logs(self) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.floats))

    @cached_property
    def has_zero(self) -> bool:
        """Whether some cell is zero, or as a formula may be."""
        return self.symbolic or not self.floats.all()

    @cached_property
    def scaled(self) -> tuple[Array, int]:
        """Python integers, and the denominator common to all of them. A closed form is rounded to forty digits."""
        weights = np.asarray(np.frompyfunc(near_fraction, 1, 1)(self.filled)) if self.irrational else self.filled
        if weights.dtype == object:
            weights = _times_common_denominator(weights.ravel().tolist()).reshape(self.shape)
        weights = (weights // np.gcd.reduce(weights, axis=-1, keepdims=True)).astype(object)
        totals = weights.sum(axis=-1, keepdims=True)
        denominator = math.lcm(*set(totals.ravel().tolist()))
        return weights * (denominator // totals), denominator

    @property
    def bits(self) -> int:
        """The length of the longest of those integers."""
        return self.scaled[1].bit_length()


class TextCells(Cells):
    """Numerals from a file. Floats are parsed at once, and exact values from the same text when first needed."""

    def __init__(self, floats: Array, numerals: Callable[[], Sequence[str]]) -> None:
        def weights() -> Array:
            texts = numerals()
            distinct = list(dict.fromkeys(texts))
            integers = dict(zip(distinct, _times_common_denominator([read_number(text) for text in distinct])))
            fits = max(integers.values()) < _LARGEST_MACHINE_WEIGHT
            return np.array([integers[text] for text in texts], dtype=int if fits else object).reshape(floats.shape)

        super().__init__(floats.shape, weights)
        self.floats = floats
        self.holes = None


class FloatCells(Cells):
    """Weights that are known only as floats."""

    inexact = True

    def __init__(self, weights: Array) -> None:
        super().__init__(weights.shape, lambda: np.asarray(np.frompyfunc(Fraction, 1, 1)(weights)))
        empty = ~weights.any(axis=-1, keepdims=True)
        self.holes = np.broadcast_to(empty, self.shape) if empty.any() else None
        filled = np.where(empty, 1.0, weights)
        self.floats = filled / filled.sum(axis=-1, keepdims=True)

    def row(self, index: Index) -> Row:
        if self.holes is not None and self.holes[index].any():
            return (None,) * self.shape[-1]
        return tuple(self.floats[index].tolist())


class TypedRow(NamedTuple):
    """The cells of a row that were typed. Its sum is kept up, so that typing one more takes no pass over them all."""

    cells: Row
    weight: Number
    free: int  # how many are still unknown

    @staticmethod
    def of(cells: Row) -> "TypedRow":
        known = [cell for cell in cells if cell is not None]
        return TypedRow(cells, total(known), len(cells) - len(known))

    def with_cell(self, state: int, number: Number) -> "TypedRow":
        old = self.cells[state]
        cells = (*self.cells[:state], number, *self.cells[state + 1 :])
        if old is None:
            return TypedRow(cells, total((self.weight, number)), self.free - 1)
        return TypedRow(cells, total((difference(self.weight, old), number)), self.free)

    def completed(self) -> Row:
        """The last free cell is the remainder, and once the cells reach 1 all the others are 0."""
        if not is_formula(self.weight) and (self.weight >= 1 or not self.free):
            return tuple(quotient(cell or 0, self.weight) for cell in self.cells)
        if self.free == 1:
            return tuple(difference(1, self.weight) if cell is None else cell for cell in self.cells)
        return self.cells


class TypedCells(Cells):
    """Rows given one at a time, some perhaps missing or given in part."""

    def __init__(
        self, shape: Index, rows: Mapping[Index, Row], singles: Mapping[Index, TypedRow] | None = None
    ) -> None:
        super().__init__(shape, self._stack)
        self._rows = rows
        self.singles = singles or {}  # for rows typed cell by cell, the cells that were typed

    @cached_property
    def rows(self) -> Mapping[Index, Row]:
        """By the parents' states. A subclass may work them out when they are first needed."""
        return self._rows

    def row(self, index: Index) -> Row:
        return self.rows.get(index, (None,) * self.shape[-1])

    def _stack(self) -> Array:
        weights = np.ones(self.shape, dtype=object)
        for index, row in self.rows.items():
            known = [cell for cell in row if cell is not None]
            share = 0 if len(known) == len(row) else quotient(difference(1, total(known)), len(row) - len(known))
            weights[index] = [share if cell is None else cell for cell in row]
        return np.asarray(weights * np.array(Fraction(1)))

    @cached_property
    def holes(self) -> Array | None:
        if len(self.rows) == math.prod(self.shape[:-1]) and not any(None in row for row in self.rows.values()):
            return None
        holes = np.ones(self.shape, dtype=bool)
        for index, row in self.rows.items():
            holes[index] = [cell is None for cell in row]
        return holes

    @cached_property
    def filled(self) -> Array:
        return self.weights

    @cached_property
    def symbolic(self) -> bool:
        return any(cell is not None and is_formula(cell) for row in self.rows.values() for cell in row)

    @cached_property
    def irrational(self) -> bool:
        return any(cell is not None and is_closed_form(cell) for row in self.rows.values() for cell in row)

    @cached_property
    def logs(self) -> Array:
        # From the fractions, since a typed cell such as 1e-400 is zero as a float.
        integers, denominator = self.scaled
        logs = [math.log(cell) - math.log(denominator) if cell else -math.inf for cell in integers.flat]
        return np.array(logs).reshape(self.shape)


def _times_common_denominator(numbers: Sequence[Fraction]) -> Array:
    common = math.lcm(*{number.denominator for number in numbers})
    return np.array([number.numerator * (common // number.denominator) for number in numbers], dtype=object)
