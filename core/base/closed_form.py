"""Real numbers that are exact and yet no fractions: 1 − 3·exp(−2), sqrt(2)/2, infinity."""

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from numbers import Rational
from operator import add, mul, sub, truediv
from typing import TypeAlias

from probtui.core.base import algebra, algebra_text, limits
from probtui.core.base.algebra import Untyped, sympy
from probtui.core.base.errors import ProbError

Exact: TypeAlias = "int | Fraction | ClosedForm"
_Real: TypeAlias = "Exact | float | Decimal"

_FLOAT_DIGITS = 17  # enough to tell any two floats apart
_ARITHMETIC = Context(prec=algebra.KNOWN_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)
_TRUSTED_GAP = Decimal(10) ** (2 - algebra.KNOWN_DIGITS)  # a smaller share may be only the rounding of the last digit


class ClosedForm:
    """It adds, multiplies and compares as a Fraction does, so it can stand in an array of them.

    `exact_number` makes one. A result that is rational is a Fraction again.
    """

    def __init__(self, expression: Untyped, digits: Decimal) -> None:
        self.expression = expression
        self.digits = digits  # its value, to `KNOWN_DIGITS` significant ones

    @property
    def is_infinite(self) -> bool:
        return self.digits.is_infinite()

    def _sympy_(self) -> Untyped:
        """sympy calls this when a formula meets a closed form."""
        return self.expression

    def __repr__(self) -> str:
        return algebra_text.python_text(self.expression)

    def __float__(self) -> float:
        return float(self.digits)

    def __floor__(self) -> int:
        if self.is_infinite:
            raise ProbError("infinity is near no whole number")
        whole_digits = max(self.digits.adjusted() + 1, 0)
        limits.DIGITS.check(whole_digits)
        nearest = round(algebra.digits_of(self.expression, whole_digits + algebra.KNOWN_DIGITS))
        return nearest if self >= nearest else nearest - 1

    def __ceil__(self) -> int:
        return -(-self).__floor__()

    # Order

    def _sign_against(self, other: _Real) -> int:
        """That of the difference. Only where all the known digits agree does it take any algebra."""
        theirs = _digits(other)
        if self.is_infinite or theirs.is_infinite() or isinstance(other, float | Decimal):
            return int(self.digits.compare(theirs))
        gap = _ARITHMETIC.subtract(self.digits, theirs)
        if _ARITHMETIC.divide(gap, self.digits).copy_abs() < _TRUSTED_GAP:
            gap = algebra.digits_of(self.expression - to_sympy(other))
        return int(gap.compare(0))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ClosedForm | int | Fraction | float | Decimal) and self._sign_against(other) == 0

    def __hash__(self) -> int:
        return hash(float(self))

    def __lt__(self, other: _Real) -> bool:
        return self._sign_against(other) < 0

    def __le__(self, other: _Real) -> bool:
        return self._sign_against(other) <= 0

    def __gt__(self, other: _Real) -> bool:
        return self._sign_against(other) > 0

    def __ge__(self, other: _Real) -> bool:
        return self._sign_against(other) >= 0

    # Arithmetic

    def __neg__(self) -> "ClosedForm":
        return ClosedForm(-self.expression, self.digits.copy_negate())

    def __abs__(self) -> "ClosedForm":
        return -self if self.digits < 0 else self

    def __add__(self, other: Exact) -> "Fraction | ClosedForm":
        return _operated(add, self, other)

    def __sub__(self, other: Exact) -> "Fraction | ClosedForm":
        return _operated(sub, self, other)

    def __rsub__(self, other: Exact) -> "Fraction | ClosedForm":
        return _operated(sub, other, self)

    def __mul__(self, other: Exact) -> "Fraction | ClosedForm":
        return _operated(mul, self, other)

    def __truediv__(self, other: Exact) -> "Fraction | ClosedForm":
        return _operated(truediv, self, other)

    def __rtruediv__(self, other: Exact) -> "Fraction | ClosedForm":
        return _operated(truediv, other, self)

    __radd__ = __add__
    __rmul__ = __mul__


def _digits(number: _Real) -> Decimal:
    if isinstance(number, ClosedForm):
        return number.digits
    if isinstance(number, float | Decimal):
        return Decimal(number)
    return _ARITHMETIC.divide(int(number.numerator), int(number.denominator))


def _operated(operation: Callable[[Untyped, Untyped], Untyped], left: Exact, right: Exact) -> Fraction | ClosedForm:
    """Within an array of formulas, the other may be one too, and then so is the result."""
    if operation is truediv and right == 0:
        raise ZeroDivisionError
    expression = operation(to_sympy(left), to_sympy(right))
    result: Fraction | ClosedForm = expression if expression.free_symbols else exact_number(expression)
    return result


def to_sympy(number: object) -> Untyped:
    """Any kind of number, or a formula. Text is never parsed."""
    if isinstance(number, ClosedForm):
        return number.expression
    if isinstance(number, float | Decimal):
        return sympy().Float(str(number), _FLOAT_DIGITS)
    if isinstance(number, Rational):
        return sympy().Rational(int(number.numerator), int(number.denominator))
    return number


def exact_number(constant: Untyped) -> Fraction | ClosedForm:
    """One of sympy's expressions that holds no parameter, as a number."""
    if constant.is_Rational:
        return Fraction(int(constant.p), int(constant.q))
    if constant in (sympy().oo, -sympy().oo):
        return ClosedForm(constant, Decimal(float(constant)))
    if constant.has(sympy().nan, sympy().zoo, sympy().oo, -sympy().oo):
        raise ProbError("this has no value", "∞ − ∞, 0 · ∞, ∞ / ∞ and a division by 0 have none")
    tidied = algebra.tidy_constant(constant)
    digits = algebra.digits_of(tidied)
    fraction = algebra.hidden_fraction(tidied, digits)
    return ClosedForm(tidied, digits) if fraction is None else fraction


def infinity() -> ClosedForm:
    return ClosedForm(sympy().oo, Decimal("Infinity"))
