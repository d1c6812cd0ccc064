"""The arithmetic of a matrix algorithm: fractions or formulas while they are quick, and floats after that.

An algorithm is written once, for numpy arrays of any kind of number. It tells a `Budget` what it is about to do.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.algebra import formulas
from probtui.core.base.algebra.simplification import Generators
from probtui.core.base.algebra.sympy_bridge import Untyped, sympy, to_sympy
from probtui.core.base.errors import TooLargeError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import (
    WIDE_RANGE,
    Array,
    Number,
    approximate,
    from_decimal,
    is_approximate,
    is_formula,
    is_rational,
)

_QUICK_SECONDS = 2  # exact arithmetic is chosen if it takes no longer
_FORMULA_SECONDS = 4  # formulas have no floats to fall back on, so they get longer

# The time of one multiplication and one addition, as measured. It grows with the square of the numbers' length.
_FRACTION_SECONDS, _SECONDS_PER_SQUARED_BIT = 4e-6, 2e-12
_QUOTIENT_SECONDS, _SECONDS_PER_SQUARED_TERM = 4e-4, 1e-5
_DECIMAL_SECONDS = 5e-7
_QUICK_BITS = 70_000  # a fraction of 20,000 digits tells no more than its float


class _OverBudgetError(Exception):
    pass


class Budget:
    """Time that is estimated, never measured, so that the same line always has the same answer."""

    def __init__(self, seconds: float, price: Callable[[Untyped], float]) -> None:
        self._left = seconds
        self._price = price

    def spend(self, operations: int, *operands: Array) -> None:
        """Before so many operations on numbers like these. Floats cost nothing."""
        progress.report("working on the matrix", 0, 1)
        prices = (self._price(number) for array in operands if array.dtype == object for number in array.flat)
        self._left -= operations * max(prices, default=0)
        if self._left < 0:
            raise _OverBudgetError

    def foresee(self, operations: int, matrix: Array) -> None:
        """At least so many are still to come. If even the cheapest would be too dear, there is no use in starting."""
        if matrix.dtype == object and operations * self._price(0) > self._left:
            raise _OverBudgetError


Algorithm: TypeAlias = Callable[[Array, Budget], Array]


def computed(algorithm: Algorithm, matrix: Array, mode: Mode) -> Array:
    """The algorithm's result, in the best arithmetic that the mode and the time allow."""
    numbers: set[Number] = set(matrix[matrix.nonzero()].tolist()) if matrix.dtype == object else {1.0}
    has_parameters = any(map(is_formula, numbers))
    if has_parameters or (mode != "float" and not any(map(is_approximate, numbers))):
        with suppress(_OverBudgetError):
            if all(map(is_rational, numbers)):
                return _in_fractions(algorithm, matrix, mode)
            return _in_formulas(algorithm, matrix, numbers)
        if has_parameters:
            raise TooLargeError("the formulas would be too long", "give the parameters values, with `at` or `let`")
        if mode == "exact":
            raise TooLargeError("exact arithmetic would take too long", "`set arithmetic auto` answers in floats")
    return _in_floats(algorithm, _converted(matrix, approximate) if matrix.dtype == object else matrix)


def _converted(matrix: Array, convert: Callable[[Untyped], Untyped]) -> Array:
    """Only the cells that are not zero, which in a large matrix are few."""
    result = np.zeros(matrix.shape, dtype=object)
    cells = matrix.nonzero()
    result[cells] = np.frompyfunc(convert, 1, 1)(matrix[cells])
    return result


def _in_fractions(algorithm: Algorithm, matrix: Array, mode: Mode) -> Array:
    def price(number: Fraction) -> float:
        bits = number.numerator.bit_length() + number.denominator.bit_length()
        if bits > 2 * _QUICK_BITS and mode != "exact":
            return math.inf
        return _FRACTION_SECONDS + _SECONDS_PER_SQUARED_BIT * bits**2

    seconds = limits.EXACT_SECONDS.most if mode == "exact" else _QUICK_SECONDS
    return algorithm(_converted(matrix, Fraction), Budget(seconds, price))


def _in_formulas(algorithm: Algorithm, matrix: Array, numbers: set[Number]) -> Array:
    """As quotients of polynomials, which sympy keeps in lowest terms far faster than it does expressions."""
    generators = Generators(map(to_sympy, numbers))
    hidden = {number: generators.hide(to_sympy(number)) for number in numbers}
    unknowns = {symbol for expression in hidden.values() for symbol in expression.free_symbols}
    field = sympy().field(sorted(unknowns, key=str), sympy().QQ)[0]

    def price(quotient: Untyped) -> float:
        terms = len(field(quotient).numer) + len(field(quotient).denom)
        return _QUOTIENT_SECONDS + _SECONDS_PER_SQUARED_TERM * terms**2 * len(unknowns)

    result = algorithm(_converted(matrix, lambda number: field(hidden[number])), Budget(_FORMULA_SECONDS, price))
    return _converted(result, lambda quotient: formulas.simplified(generators.restore(field(quotient).as_expr())))


def _in_floats(algorithm: Algorithm, matrix: Array) -> Array:
    """A walk against a drift has answers such as 1e-500, so where floats fail, Decimals take their place."""
    floats, free = matrix.astype(float), Budget(0, lambda _: 0)
    if np.count_nonzero(floats) == np.count_nonzero(matrix):
        with suppress(FloatingPointError), np.errstate(all="raise"):
            return algorithm(floats, free)
    with suppress(_OverBudgetError), localcontext(WIDE_RANGE):
        wide = algorithm(_converted(matrix, Decimal), Budget(_QUICK_SECONDS, lambda _: _DECIMAL_SECONDS))
        return _converted(wide, lambda number: from_decimal(Decimal(number)))
    with suppress(FloatingPointError), np.errstate(all="raise", under="ignore"):
        return algorithm(floats, free)
    raise TooLargeError("the chain is too large for numbers beyond the range of floats", "use fewer states")
