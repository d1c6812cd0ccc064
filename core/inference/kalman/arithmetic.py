"""The kinds of number in which a filter runs, and small matrices of them.

Every array has one more axis, the last, along which many steps are taken side by side.
"""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from probtui.core.base.algebra.formulas import simplified
from probtui.core.base.numbers import Array, Number, as_float, is_formula, near_fraction, total

_FLOAT_ROUNDING = 1e-13  # of the numbers that it came from; a float that cancels to this is 0
_ROUNDED_DIGITS = 15  # the same for a long decimal: so many at its end
_LEAST_FULL_FLOAT = np.finfo(float).smallest_normal  # a smaller one has lost digits, so it is no divisor


class Arithmetic(NamedTuple):
    number: Callable[[Number], Number]
    rounding: float | Decimal = 0

    @property
    def is_exact(self) -> bool:
        return self.rounding == 0

    def array(self, numbers: Array) -> Array:
        if self is FLOATS:
            return numbers.astype(float)
        return np.asarray(np.frompyfunc(self.number, 1, 1)(numbers), dtype=object)

    def constant(self, number: int) -> Array:
        return np.array([self.number(number)])

    def tidied(self, numbers: Array) -> Array:
        """Formulas in lowest terms, so that they stay short and a 0 is seen to be one."""
        return self.array(numbers) if self.is_exact else numbers

    def is_zero(self, variances: Array, scales: Array) -> Array:
        """`scales` has the sizes of the terms from which they came."""
        return np.asarray(variances == 0 if self.is_exact else variances <= scales * self.rounding, dtype=bool)

    def solved(self, covariance: Array, right: Array) -> Array:
        """covariance⁻¹ · right, by Gauss–Jordan elimination. A variable that the others determine is left out."""
        size = len(covariance)
        rows = np.concatenate([covariance, right], axis=1)
        for place in range(size):
            pivot = rows[place, place]
            is_known = self.is_zero(pivot, covariance[place, place])
            if self is FLOATS:  # with no noise, a variance can decay for ever
                is_known |= pivot < _LEAST_FULL_FLOAT
            row = np.where(is_known, 0, rows[place]) / np.where(is_known, self.constant(1), pivot)
            rows -= rows[:, place, None] * row
            rows[place] = row
            rows = self.tidied(rows)
        return rows[:, size:]


def _in_lowest_terms(number: Number) -> Number:
    return simplified(number) if is_formula(number) else total([number])


def _as_decimal(number: Number) -> Decimal:
    fraction = near_fraction(number)
    return Decimal(fraction.numerator) / fraction.denominator


EXACT = Arithmetic(_in_lowest_terms)
FLOATS = Arithmetic(as_float, _FLOAT_ROUNDING)


def long_decimals(digits: int) -> Arithmetic:
    """For use in a decimal context with that precision."""
    return Arithmetic(_as_decimal, Decimal(10) ** (_ROUNDED_DIGITS - digits))


def dot(left: Array, right: Array) -> Array:
    """The matrix product."""
    if left.dtype == right.dtype == float:
        return np.asarray(np.einsum("ijt,jkt->ikt", left, right))
    return np.asarray((left[:, :, None] * right).sum(axis=1))


def transposed(matrix: Array) -> Array:
    return matrix.swapaxes(0, 1)


def diagonal(matrix: Array) -> Array:
    return matrix.diagonal().T
