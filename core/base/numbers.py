"""Reading numbers exactly, mixing exact with approximate ones, and writing them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from operator import add, mul, sub, truediv
from typing import Literal, Protocol, overload

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Approximate as Approximate
from probtui.core.base.number_types import Array as Array
from probtui.core.base.number_types import ClosedForm as ClosedForm
from probtui.core.base.number_types import Formula as Formula
from probtui.core.base.number_types import Number as Number
from probtui.core.base.number_types import Parameter as Parameter
from probtui.core.base.number_types import Rational as Rational
from probtui.core.base.number_types import Real as Real
from probtui.core.base.number_types import is_approximate as is_approximate
from probtui.core.base.number_types import is_closed_form as is_closed_form
from probtui.core.base.number_types import is_formula as is_formula
from probtui.core.base.number_types import is_infinite as is_infinite
from probtui.core.base.number_types import is_rational as is_rational
from probtui.core.base.words import DIGITS_PER_BIT

NUMERAL = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
ROUNDING = Fraction(1, 1000)  # how far from 1 a row may sum and still be rescaled

_SIGNED_NUMERAL = re.compile(rf"[-+]?{NUMERAL}")
_QUOTED_CHARACTERS = 40  # enough of a bad numeral to know it by
_EXPONENT_CHARACTERS = 20  # an exponent this long is far past the limit, so the rest need not be read

# Floats reach from about 1e-308 to 1e308. These bounds stay clear of both ends, where digits are lost.
_SMALLEST_FLOAT, _LARGEST_FLOAT = 1e-300, 1e300
_LARGEST_BINARY_EXPONENT = 1000
_SMALLEST_LOGARITHM = -690
WIDE_RANGE = Context(prec=17, Emin=MIN_EMIN, Emax=MAX_EMAX)  # a float's digits, with any exponent

_FEW_TERMS = 16  # a longer sum of fractions is put in lowest terms once, and not after each term
_TRUSTED_DIGITS = 9  # of a float that has been through a long calculation

# Outside these bounds a fixed number of places shows too few digits, or too many.
_MOST_LEADING_ZEROS, _LARGEST_FIXED = 3, 1e12

# What reads well on a board.
_FAMILIAR_DENOMINATOR = 1000  # up to here a fraction is kept, even if its decimal is shorter
_LONGEST_FRACTION = 21  # characters, where no decimal is exact
_LONGEST_TERMINATING = 13  # characters, where one is
_LONGEST_CLOSED_FORM = 60  # characters
_WIDEST_TRIED = 40  # a wider fraction is rounded without being written out first


class BinaryOperation(Protocol):
    """Such as `operator.add`."""

    @overload
    def __call__(self, left: Fraction, right: Rational, /) -> Fraction: ...

    @overload
    def __call__(self, left: float, right: float, /) -> float: ...
    @overload
    def __call__(self, left: Decimal, right: Decimal, /) -> Decimal: ...


# Reading


def is_numeral(text: str) -> bool:
    return _SIGNED_NUMERAL.fullmatch(text) is not None


def read_number(text: str) -> Fraction:
    """The exact value of a decimal numeral."""
    if not is_numeral(text):
        raise ProbError(f"{text[:_QUOTED_CHARACTERS]} is not a number")
    digits, _, exponent = text.lower().partition("e")
    limits.DIGITS.check(len(digits) + abs(int(exponent[:_EXPONENT_CHARACTERS] or 0)))
    return Fraction(Decimal(text))


# Converting


def as_real(number: Number) -> Real:
    """The same number, for comparing and sorting. A formula is refused."""
    if is_formula(number):
        raise ProbError(f"{board_text(number)} holds a parameter, and a number is needed here")
    return number


def as_float(number: Number) -> float:
    """The nearest float. A formula is refused."""
    return float(as_real(number))


def as_fraction(number: Number) -> Fraction:
    """The exact value, even of a float. A formula is refused, and so is a closed form."""
    real = as_real(number)
    if is_closed_form(real):
        raise ProbError(f"{board_text(real)} is no fraction, and one is needed here", "type it as a decimal")
    return Fraction(real)


def near_fraction(number: Number) -> Fraction:
    """As `as_fraction`, but a finite closed form gives its first forty digits."""
    return Fraction(number.digits) if is_closed_form(number) and not number.is_infinite else as_fraction(number)


def approximate(number: Number) -> Approximate:
    """The nearest float, or a Decimal beyond the range of floats. A formula is refused."""
    real = as_real(number)
    if isinstance(real, (float, Decimal)):
        return real
    if is_closed_form(real):
        return from_decimal(real.digits)
    exponent = real.numerator.bit_length() - real.denominator.bit_length()
    if abs(exponent) < _LARGEST_BINARY_EXPONENT:
        return float(real)
    mantissa = float(real / Fraction(2) ** exponent)
    return WIDE_RANGE.multiply(Decimal(mantissa), WIDE_RANGE.power(2, exponent))


def size_of(number: Real) -> Real:
    """As `abs`, which would round a Decimal to the ordinary range."""
    if isinstance(number, Decimal):
        return number.copy_abs()
    return -number if number < 0 else number


def from_decimal(number: Decimal) -> Approximate:
    is_a_float = not number.is_finite() or number == 0 or _SMALLEST_FLOAT < number.copy_abs() < _LARGEST_FLOAT
    return float(number) if is_a_float else WIDE_RANGE.plus(number)


def natural_log(number: Real) -> float:
    """Of a positive number, even one far outside the range of floats, or very near 1."""
    if 1 / 2 < number < 2:
        return math.log1p(as_float(difference(number, 1)))
    value = approximate(number)
    return math.log(value) if isinstance(value, float) else float(WIDE_RANGE.ln(value))


def from_log(logarithm: float) -> Approximate:
    if math.isfinite(logarithm) and abs(logarithm) > -_SMALLEST_LOGARITHM:
        return WIDE_RANGE.exp(Decimal(logarithm))
    return math.exp(logarithm)


# Arithmetic


def combine(operation: BinaryOperation, left: Number, right: Number) -> Number:
    """Arithmetic on any two numbers. The result is exact only if both are."""
    if type(left) is Fraction and (type(right) is Fraction or type(right) is int):
        return operation(left, right)
    if type(left) is int and type(right) is Fraction:
        return operation(Fraction(left), right)
    if type(left) is Fraction and type(right) is float and left in (0, 1):  # as a total or a product starts
        left = float(left)
    if is_formula(left) or is_formula(right):
        return _combine_in_algebra(operation, left, right)
    if is_closed_form(left) or is_closed_form(right):
        return _combine_closed_forms(operation, left, right)
    if isinstance(left, float) and isinstance(right, float):
        result = operation(left, right)
        if _SMALLEST_FLOAT < abs(result) < _LARGEST_FLOAT:
            return result
    if _is_remote(left) or _is_remote(right):
        with localcontext(WIDE_RANGE):
            wide = operation(Decimal(approximate(left)), Decimal(approximate(right)))
        return from_decimal(wide)
    if isinstance(left, (float, Decimal)) or isinstance(right, (float, Decimal)):
        # Through fractions, which cannot underflow.
        return approximate(operation(Fraction(left), Fraction(right)))
    return operation(Fraction(left), right)


def _combine_closed_forms(operation: BinaryOperation, left: Real, right: Real) -> Number:
    if operation is truediv and right == 0:
        raise ZeroDivisionError
    if (is_approximate(left) or is_approximate(right)) and not (is_infinite(left) or is_infinite(right)):
        return combine(operation, approximate(left), approximate(right))
    return _combine_in_algebra(operation, left, right)


def _combine_in_algebra(operation: BinaryOperation, left: Number, right: Number) -> Number:
    from probtui.core.base.algebra import formulas  # noqa: PLC0415 - most numbers are fractions or floats

    return formulas.combine(operation, left, right)


def _is_remote(number: Number) -> bool:
    """Beyond the range of floats, where a fraction would take too long to make."""
    return isinstance(number, Decimal) and isinstance(from_decimal(number), Decimal)


def total(numbers: Iterable[Number]) -> Number:
    terms = list(numbers)
    if len(terms) > _FEW_TERMS and (scaled := as_whole_numbers(terms)):
        numerators, denominator = scaled
        return Fraction(sum(numerators), denominator)
    result: Number = Fraction(0)
    for number in terms:
        result = combine(add, result, number)
    return result


def as_whole_numbers(numbers: Sequence[Number]) -> tuple[Iterator[int], int] | None:
    """The numerators over the common denominator, and that. None unless they are all fractions."""
    fractions = [number for number in numbers if type(number) is Fraction or type(number) is int]
    if len(fractions) < len(numbers):
        return None
    common = math.lcm(*{fraction.denominator for fraction in fractions})
    return (fraction.numerator * (common // fraction.denominator) for fraction in fractions), common


def product(numbers: Iterable[Number]) -> Number:
    result: Number = Fraction(1)
    for number in numbers:
        result = combine(mul, result, number)
    return result


def square(number: Number) -> Number:
    return product((number, number))


def difference(left: Number, right: Number) -> Number:
    return combine(sub, left, right)


def quotient(left: Number, right: Number) -> Number:
    return combine(truediv, left, right)


def close(left: Number, right: Number) -> bool:
    """Equal, if both are exact; otherwise equal to nine digits."""
    if is_formula(left) or is_formula(right) or (is_rational(left) and is_rational(right)):
        return difference(left, right) == 0
    if is_infinite(left) or is_infinite(right) or not (is_approximate(left) or is_approximate(right)):
        return left == right
    if _is_remote(left) or _is_remote(right):
        return right != 0 and abs(as_float(quotient(left, right)) - 1) * 10**_TRUSTED_DIGITS <= 1
    if is_approximate(left) and is_approximate(right):
        return math.isclose(left, right, rel_tol=10**-_TRUSTED_DIGITS)
    first, second = near_fraction(left), near_fraction(right)
    return bool(abs(first - second) * 10**_TRUSTED_DIGITS <= max(abs(first), abs(second)))


# Writing


def _algebra_text(number: Formula | ClosedForm, style: Literal["python", "typed", "board"]) -> str:
    from probtui.core.base.algebra import printing  # noqa: PLC0415 - most numbers are fractions or floats

    writers = {"python": printing.python_text, "typed": printing.typed_text, "board": printing.board_text}
    return writers[style](number)


def exact_text(number: Number | None) -> str | None:
    """`98/213`, a closed form or a formula in Python's syntax, or None for an approximation."""
    if number is None or is_approximate(number):
        return None
    if not is_rational(number):
        return _algebra_text(number, "python")
    # Through Decimal, because str() refuses an integer of more than 4,300 digits.
    top, bottom = f"{Decimal(number.numerator):f}", f"{Decimal(number.denominator):f}"
    return top if bottom == "1" else f"{top}/{bottom}"


def typed_text(number: Number | None) -> str | None:
    """As `exact_text`, but to be read back: Python's log is ln here."""
    if number is not None and (is_formula(number) or is_closed_form(number)):
        return _algebra_text(number, "typed")
    return exact_text(number)


def fraction_width(number: Rational) -> int:
    """About how many characters the fraction takes, without writing it."""
    bits = number.numerator.bit_length() + number.denominator.bit_length()
    return int(bits * DIGITS_PER_BIT) + 2


def decimal_text(number: Number, digits: int = 4) -> str:
    """A fixed number of places; scientific notation where those would hide the value."""
    if is_infinite(number):
        return board_text(number)
    value = approximate(number)
    smallest_fixed = 10 ** -min(digits, _MOST_LEADING_ZEROS)
    if value != 0 and not (smallest_fixed <= value < _LARGEST_FIXED or -_LARGEST_FIXED < value <= -smallest_fixed):
        return f"{Decimal(value):.{max(digits - 1, 1)}e}"
    if is_rational(number):  # halves round up, as by hand; the nearest float may lie on either side
        value = Decimal(math.floor(number * 10**digits + Fraction(1, 2))).scaleb(-digits)
    return f"{value:.{digits}f}"


def terminating_text(number: Rational) -> str | None:
    """The exact decimal expansion, if it ends: that is, if the denominator divides a power of ten."""
    top, bottom = number.numerator, number.denominator
    if pow(10, bottom.bit_length(), bottom) != 0:
        return None
    enough_digits = Context(prec=top.bit_length() + bottom.bit_length())
    return f"{enough_digits.divide(top, bottom):f}"


def board_text(number: Number) -> str:
    """The form that a teacher would write: a short fraction, else a short decimal, else a rounded one."""
    if is_formula(number):
        return _algebra_text(number, "board")
    if is_closed_form(number):
        text = _algebra_text(number, "board")
        return text if len(text) <= _LONGEST_CLOSED_FORM else f"≈{_six_digits(number)}"
    if is_rational(number):
        return _short_exact_text(number) or f"≈{_six_digits(number)}"
    rounded = _six_digits(number)
    return rounded if close(Decimal(rounded), number) else f"≈{rounded}"


def _short_exact_text(number: Rational) -> str | None:
    if fraction_width(number) > _WIDEST_TRIED:
        return None
    fraction = str(number)
    decimal = terminating_text(number) if number.denominator > _FAMILIAR_DENOMINATOR else None
    if decimal is None:
        return fraction if len(fraction) <= _LONGEST_FRACTION else None
    shortest = min(fraction, decimal, key=len)
    return shortest if len(shortest) <= _LONGEST_TERMINATING else None


def _six_digits(number: Real) -> str:
    value = approximate(number)
    if value == 0 or _SMALLEST_FLOAT < abs(float(value)) < _LARGEST_FLOAT:
        return f"{float(value):.6g}"  # unlike a Decimal, a float drops trailing zeros
    return f"{value:.6g}"
