"""Factorials, permutations and combinations. The size of each is checked before it is worked out."""

import math
from fractions import Fraction

from probtui.core.base import limits
from probtui.core.base.algebra import formulas
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, board_text, difference, is_formula, is_infinite, product, quotient, total

_MOST_WRITTEN_FACTORS = 20  # C(n, 2) of a parameter is n(n − 1)/2, but C(n, 500) stays as it is


def factorial(n: Number) -> Number:
    return formulas.applied("factorial", n) if is_formula(n) else perm(n, n)


def perm(n: Number, k: Number) -> Number:
    """The ways to put k of n things in order."""
    if is_formula(n) or is_formula(k):
        return _falling_formula(n, k) if _is_few(k) else formulas.applied("FallingFactorial", n, k)
    things, taken = _count(n), _count(k)
    if taken > things:
        return Fraction(0)
    # The factors average at least n/e.
    _check_digits(taken, math.log10(things) - math.log10(math.e) if things else 0)
    return Fraction(math.perm(things, taken))


def choose(n: Number, k: Number) -> Number:
    """The binomial coefficient: the ways to take k of n things."""
    if is_formula(n) or is_formula(k):
        return quotient(_falling_formula(n, k), factorial(k)) if _is_few(k) else formulas.applied("binomial", n, k)
    things, taken = _count(n), _count(k)
    if taken > things:
        return Fraction(0)
    fewer = min(taken, things - taken)
    # It is at least (n/k)^k, and has at most two and a half times the digits of that.
    _check_digits(fewer, math.log10(things) - math.log10(fewer) if fewer else 0)
    return Fraction(math.comb(things, taken))


def multinomial(*sizes: Number) -> Number:
    """The ways to deal things into groups of these sizes."""
    dealt: Number = 0
    ways: Number = Fraction(1)
    for size in sizes:
        dealt = total((dealt, size if is_formula(size) else _count(size)))
        ways = product((ways, choose(dealt, size)))
        if isinstance(ways, Fraction):
            _check_digits(1, math.log10(ways.numerator))
    return ways


def _count(number: Number) -> int:
    if is_formula(number) or is_infinite(number) or number < 0 or number != math.floor(number):
        raise ProbError(f"{board_text(number)} is not a count", "counting needs whole numbers, from 0 up")
    return math.floor(number)


def _check_digits(factors: int, digits_each: float) -> None:
    limits.COUNT_DIGITS.check(int(factors * Fraction(digits_each)))


def _is_few(k: Number) -> bool:
    return not is_formula(k) and _count(k) <= _MOST_WRITTEN_FACTORS


def _falling_formula(n: Number, k: Number) -> Number:
    return product(difference(n, taken) for taken in range(_count(k)))
