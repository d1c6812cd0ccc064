"""Powers, roots, exponentials and logarithms. Each is exact where its arguments are, and a fraction where it can be."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

from probtui.core.base import limits
from probtui.core.base.algebra import formulas
from probtui.core.base.algebra.precision import MOST_DIGITS_UNDER_A_ROOT, coefficient_digits
from probtui.core.base.algebra.simplification import terms_in_power
from probtui.core.base.algebra.sympy_bridge import to_sympy
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import (
    WIDE_RANGE,
    Number,
    Rational,
    Real,
    approximate,
    as_real,
    board_text,
    fraction_width,
    from_decimal,
    is_approximate,
    is_formula,
    is_infinite,
    is_rational,
    natural_log,
    near_fraction,
    product,
    quotient,
    size_of,
)

_FORMULA_DIGITS = 100  # what a formula counts for, in the size of its power
_FAR_PAST_LIMITS = 10**100  # a size is cut off here, so that it can be written in the refusal
_WORKING_DIGITS = 40  # so that an exponent of many digits still leaves the result a float's worth
_PLAIN_BASE, _PLAIN_EXPONENT = 1e20, 10  # within these a power is well within floats, which are far quicker


def power(base: Number, exponent: Number) -> Number:
    if is_formula(exponent):
        if not is_formula(base) and base < 0:
            raise ProbError("a negative number has no power that holds a parameter")
        return formulas.applied("Pow", base, exponent)
    if is_formula(base):
        limits.DIGITS.check(math.ceil(size_of(exponent)) * _FORMULA_DIGITS)
        limits.POWER_TERMS.check(terms_in_power(base, math.floor(size_of(exponent))))
        return formulas.applied("Pow", base, exponent)
    if base == 0 and exponent < 0:
        raise ProbError("this divides by zero")
    if is_infinite(base) or is_infinite(exponent):
        return formulas.applied("Pow", base, exponent)
    if isinstance(exponent, Decimal) and exponent.adjusted() > 0:  # it is past the range of floats
        limits.EXPONENT.check(_FAR_PAST_LIMITS)
    if base < 0 and exponent != math.floor(exponent):
        raise ProbError(f"{board_text(base)} is negative, so only its whole powers are real")
    if is_approximate(base) or is_approximate(exponent):
        return _approximate_power(base, exponent)
    limits.DIGITS.check(math.floor(abs(near_fraction(exponent)) * _digits_per_power(base)))
    if is_rational(base) and is_rational(exponent):
        return _rational_power(base, exponent)
    return formulas.applied("Pow", base, exponent)


def _digits_per_power(base: Real) -> Fraction:
    if is_rational(base):
        return Fraction(math.log10(max(abs(base.numerator), base.denominator, 2)))
    # The fractions within a closed form are raised too, however near 1 it is.
    return Fraction(max(abs(natural_log(size_of(base))) / math.log(10), coefficient_digits(to_sympy(base))))


def _rational_power(base: Rational, exponent: Rational) -> Number:
    degree = exponent.denominator
    top, bottom = _whole_root(base.numerator, degree), _whole_root(base.denominator, degree)
    if top is not None and bottom is not None:
        return Fraction(top, bottom) ** exponent.numerator
    if fraction_width(base) * degree > MOST_DIGITS_UNDER_A_ROOT:
        return _approximate_power(base, exponent)
    return formulas.applied("Pow", base, exponent)


def _whole_root(number: int, degree: int) -> int | None:
    """By Newton's method, from above. None if it is no whole number."""
    if degree == 1 or number in (0, 1):
        return number
    if degree > number.bit_length():
        return None
    root: int = 2 ** math.ceil(number.bit_length() / degree)
    while True:
        better: int = ((degree - 1) * root + number // root ** (degree - 1)) // degree
        if better >= root:
            return root if root**degree == number else None
        root = better


def _approximate_power(base: Real, exponent: Real) -> Number:
    if base == 0:
        return 1.0 if exponent == 0 else 0.0
    if isinstance(base, float) and size_of(exponent) <= _PLAIN_EXPONENT and 1 / _PLAIN_BASE < abs(base) < _PLAIN_BASE:
        return math.pow(base, exponent)
    with localcontext(WIDE_RANGE, prec=_WORKING_DIGITS):
        wide_base, wide_exponent = Decimal(approximate(base)), Decimal(approximate(exponent))
        limits.EXPONENT.check(_as_size(wide_exponent * abs(wide_base).log10()))
        return from_decimal(wide_base**wide_exponent)


def _as_size(digits: Number) -> int:
    size = size_of(as_real(digits))
    return math.floor(size) if size < _FAR_PAST_LIMITS else _FAR_PAST_LIMITS


def sqrt(number: Number) -> Number:
    if not is_formula(number) and number < 0:
        raise ProbError(f"{board_text(number)} is negative, so it has no real square root")
    return power(number, Fraction(1, 2))


def exp(number: Number) -> Number:
    if is_formula(number) or is_infinite(number):
        return formulas.applied("exp", number)
    digits = _as_size(quotient(number, math.log(10)))
    if is_approximate(number):
        limits.EXPONENT.check(digits)
        return from_decimal(WIDE_RANGE.exp(Decimal(number)))
    limits.DIGITS.check(digits)
    return Fraction(1) if number == 0 else formulas.applied("exp", number)


def ln(number: Number) -> Number:
    if is_formula(number):
        return formulas.applied("log", number)
    if number <= 0:
        raise ProbError(f"{board_text(number)} has no logarithm", "only a positive number has one")
    if is_approximate(number) or (is_rational(number) and fraction_width(number) > limits.DIGITS.most):
        return natural_log(number)
    return Fraction(0) if number == 1 else formulas.logarithm(number)


def log(number: Number, base: Number) -> Number:
    if not is_formula(base) and (base <= 0 or base == 1):
        raise ProbError(f"{board_text(base)} cannot be the base of a logarithm", "a base is positive, and not 1")
    if is_rational(number) and is_rational(base) and number > 0:
        exact = _rational_logarithm(Fraction(number), Fraction(base))
        if exact is not None:
            return exact
    top = ln(number)
    if is_approximate(top) and not is_formula(base):
        return quotient(top, natural_log(base))
    return product((top, quotient(1, ln(base))))


def _rational_logarithm(number: Fraction, base: Fraction) -> Fraction | None:
    """As log₄(8) is 3/2. A float finds the only candidate, and fractions confirm it."""
    if natural_log(base) == 0:  # it is too near 1 for a float to tell
        return None
    longest = max(base.numerator, base.denominator).bit_length()
    guess = Fraction(natural_log(number) / natural_log(base)).limit_denominator(longest)
    if abs(guess.numerator) > max(number.numerator, number.denominator).bit_length():
        return None
    top, bottom = _whole_root(base.numerator, guess.denominator), _whole_root(base.denominator, guess.denominator)
    if top is None or bottom is None or abs(guess) * longest > 2 * (number.numerator * number.denominator).bit_length():
        return None
    return guess if Fraction(top, bottom) ** guess.numerator == number else None
