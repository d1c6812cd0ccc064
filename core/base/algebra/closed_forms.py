"""Real numbers that are exact and yet no fractions: 1 − 3·exp(−2), sqrt(2)/2, infinity."""

import math
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from operator import add, mul, sub, truediv
from typing import TypeAlias

from probtui.core.base import limits
from probtui.core.base.algebra import precision, printing
from probtui.core.base.algebra.simplification import tidy_constant
from probtui.core.base.algebra.sympy_bridge import Untyped, sympy, to_sympy
from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import ClosedForm, Real

Exact: TypeAlias = int | Fraction | ClosedForm

_ARITHMETIC = Context(prec=precision.KNOWN_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)
_TRUSTED_GAP = Decimal(10) ** (2 - precision.KNOWN_DIGITS)  # a smaller share may be only the rounding of the last digit


class SympyConstant(ClosedForm):
    """It adds, multiplies and compares as a Fraction does, so it can stand in an array of them.

    `exact_number` makes one. A result that is rational is a Fraction again.
    """

    expression: Untyped

    def _sympy_(self) -> Untyped:
        """sympy calls this when a formula meets a closed form."""
        return self.expression

    def __repr__(self) -> str:
        return printing.python_text(self)

    def __floor__(self) -> int:
        if self.is_infinite:
            raise ProbError("infinity is near no whole number")
        whole_digits = max(self.digits.adjusted() + 1, 0)
        limits.DIGITS.check(whole_digits)
        nearest = round(precision.digits_of(self.expression, whole_digits + precision.KNOWN_DIGITS))
        return nearest if self >= nearest else nearest - 1

    def __ceil__(self) -> int:
        return -math.floor(-self)

    # Order

    def _sign_against(self, other: Real) -> int:
        """That of the difference. Only where all the known digits agree does it take any algebra."""
        theirs = _digits(other)
        if self.is_infinite or theirs.is_infinite() or isinstance(other, float | Decimal):
            return int(self.digits.compare(theirs))
        gap = _ARITHMETIC.subtract(self.digits, theirs)
        if _ARITHMETIC.divide(gap, self.digits).copy_abs() < _TRUSTED_GAP:
            gap = precision.digits_of(self.expression - to_sympy(other))
        return int(gap.compare(0))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ClosedForm | int | Fraction | float | Decimal) and self._sign_against(other) == 0

    def __hash__(self) -> int:
        return hash(float(self))

    # Arithmetic

    def __neg__(self) -> ClosedForm:
        return SympyConstant(-self.expression, self.digits.copy_negate())

    def __abs__(self) -> ClosedForm:
        return -self if self.digits < 0 else self

    def __add__(self, other: Exact) -> Fraction | ClosedForm:
        return _operated(add, self, other)

    def __sub__(self, other: Exact) -> Fraction | ClosedForm:
        return _operated(sub, self, other)

    def __rsub__(self, other: Exact) -> Fraction | ClosedForm:
        return _operated(sub, other, self)

    def __mul__(self, other: Exact) -> Fraction | ClosedForm:
        return _operated(mul, self, other)

    def __truediv__(self, other: Exact) -> Fraction | ClosedForm:
        return _operated(truediv, self, other)

    def __rtruediv__(self, other: Exact) -> Fraction | ClosedForm:
        return _operated(truediv, other, self)

    __radd__ = __add__
    __rmul__ = __mul__


def _digits(number: Real) -> Decimal:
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


def exact_number(constant: Untyped) -> Fraction | ClosedForm:
    """One of sympy's expressions that holds no parameter, as a number."""
    if constant.is_Rational:
        return Fraction(int(constant.p), int(constant.q))
    if constant in (sympy().oo, -sympy().oo):
        return SympyConstant(constant, Decimal(float(constant)))
    if constant.has(sympy().nan, sympy().zoo, sympy().oo, -sympy().oo):
        raise ProbError("this has no value", "∞ − ∞, 0 · ∞, ∞ / ∞ and a division by 0 have none")
    tidied = tidy_constant(constant)
    digits = precision.digits_of(tidied)
    fraction = precision.hidden_fraction(tidied, digits)
    return SympyConstant(tidied, digits) if fraction is None else fraction


def pi() -> Fraction | ClosedForm:
    return exact_number(sympy().pi)


def infinity() -> ClosedForm:
    return SympyConstant(sympy().oo, Decimal("Infinity"))
