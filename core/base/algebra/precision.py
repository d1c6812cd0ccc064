"""The digits of a constant, however many cancel on the way. They decide its sign, and whether it is a fraction."""

import math
from decimal import Decimal
from fractions import Fraction

from probtui.core.base.algebra.sympy_bridge import Untyped, sympy
from probtui.core.base.errors import TooLargeError
from probtui.core.base.words import DIGITS_PER_BIT

KNOWN_DIGITS = 40  # of a constant; far more than are ever shown
# sympy seeks the factors of a number raised to about the root's degree. Past this length, a root is a float.
MOST_DIGITS_UNDER_A_ROOT = 1200
_SPARE_DIGITS = 200  # what still cancels to this many digits more than its own numbers have is zero
_MOST_WORKING_DIGITS = 25_000  # a logarithm to so many takes about a second
_NEAR_ONE = 0.01  # further off, a logarithm loses no digits to speak of
_LARGEST_HIDDEN_DENOMINATOR = 10**9  # of a fraction in disguise, such as (ln 2 + ln 3) / ln 6


def raised(base: Untyped, exponent: Untyped) -> Untyped:
    """The power; as a float, if it is a root that would take long."""
    if base.is_Rational and exponent.is_Rational and not exponent.is_Integer:
        digits = (abs(base.p) * base.q).bit_length() * Fraction(DIGITS_PER_BIT)
        if digits * exponent.q > MOST_DIGITS_UNDER_A_ROOT:
            return base.evalf(KNOWN_DIGITS) ** exponent
    return base**exponent


def digits_of(constant: Untyped, count: int = KNOWN_DIGITS) -> Decimal:
    """Its value to so many significant digits, however many cancel on the way, as in 1 − exp(−1e-20)."""
    zeros = sum(map(_zeros_brought_by, constant.atoms(sympy().exp, sympy().Pow)))
    may_cancel = _SPARE_DIGITS + 2 * coefficient_digits(constant) + 2 * zeros
    most = count + int(min(may_cancel, _MOST_WORKING_DIGITS))
    # sympy adds working digits where a sum cancels, but not always for a logarithm near 1.
    working = most if _has_logarithm_near_one(constant) else count
    try:
        value = constant.evalf(working, maxn=2 * most, strict=True)
    except sympy().PrecisionExhausted:
        value = sympy().S.Zero
    if value.is_zero and zeros > _MOST_WORKING_DIGITS:
        raise TooLargeError(
            f"more than {_MOST_WORKING_DIGITS:,} digits cancel here, so the value cannot be told from 0"
        )
    return Decimal(str(sympy().Float(value, count)))


def coefficient_digits(constant: Untyped) -> float:
    """Of the longest fraction within it."""
    lengths = (max(abs(number.p), number.q).bit_length() for number in constant.atoms(sympy().Rational))
    longest: int = max(lengths, default=1)
    return longest * DIGITS_PER_BIT


def _zeros_brought_by(power: Untyped) -> float:
    """About as many as its logarithm says, as in π^(−1000); or, near 1, as many as the logarithm has itself."""
    base, exponent = power.as_base_exp()
    logarithm = abs(exponent.evalf(2) * sympy().log(abs(base.evalf())))
    if logarithm.is_zero or not logarithm.is_finite:
        return 0
    return float(max(logarithm, -sympy().log(logarithm))) / math.log(10)


def _has_logarithm_near_one(constant: Untyped) -> bool:
    return any(abs(logarithm.args[0].evalf() - 1) < _NEAR_ONE for logarithm in constant.atoms(sympy().log))


def hidden_fraction(constant: Untyped, value: Decimal) -> Fraction | None:
    """The simple fraction that a constant with these digits is equal to, if there is one."""
    if value == 0:
        return Fraction(0)
    if abs(value.adjusted()) > KNOWN_DIGITS // 2:
        return None
    near = Fraction(value).limit_denominator(_LARGEST_HIDDEN_DENOMINATOR)
    if abs(near / Fraction(value) - 1) * 10 ** (KNOWN_DIGITS - 2) > 1:
        return None
    return near if digits_of(constant - sympy().Rational(near.numerator, near.denominator)) == 0 else None
