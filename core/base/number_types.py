"""The kinds of number, and how to tell them apart. `numbers` does the arithmetic, and offers these names too."""

from abc import abstractmethod
from collections.abc import Set
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from typing_extensions import TypeIs


class Formula(Protocol):
    """An expression in parameters, such as p·(1 − p): as much of a sympy expression as is used outside `algebra`."""

    @property
    def free_symbols(self) -> Set["Parameter"]: ...

    @property
    def is_Add(self) -> bool: ...

    @property
    def is_Mul(self) -> bool: ...

    @property
    def is_Atom(self) -> bool: ...

    def as_numer_denom(self) -> tuple["Formula", "Formula"]: ...


class Parameter(Formula, Protocol):
    """A symbol that stands for a number."""

    @property
    def name(self) -> str: ...


class ClosedForm:
    """A real number that is exact and yet no fraction, such as sqrt(2)/2. `algebra.closed_forms` does its sums."""

    def __init__(self, expression: Formula, digits: Decimal) -> None:
        self.expression = expression  # it holds no parameter
        self.digits = digits  # its value, to far more digits than are ever shown

    @property
    def is_infinite(self) -> bool:
        return self.digits.is_infinite()

    def __float__(self) -> float:
        return float(self.digits)

    @abstractmethod
    def __floor__(self) -> int: ...

    @abstractmethod
    def __ceil__(self) -> int: ...

    @abstractmethod
    def __neg__(self) -> "ClosedForm": ...

    @abstractmethod
    def __truediv__(self, other: "Rational | ClosedForm") -> "Fraction | ClosedForm": ...

    @abstractmethod
    def __rtruediv__(self, other: "Rational | ClosedForm") -> "Fraction | ClosedForm": ...

    @abstractmethod
    def _sign_against(self, other: "Real") -> int:
        """That of the difference."""

    def __lt__(self, other: "Real") -> bool:
        return self._sign_against(other) < 0

    def __le__(self, other: "Real") -> bool:
        return self._sign_against(other) <= 0

    def __gt__(self, other: "Real") -> bool:
        return self._sign_against(other) > 0

    def __ge__(self, other: "Real") -> bool:
        return self._sign_against(other) >= 0


Rational: TypeAlias = int | Fraction
Approximate: TypeAlias = float | Decimal  # a Decimal only where a float would underflow or overflow
Real: TypeAlias = Rational | ClosedForm | Approximate  # these have an order, which formulas lack
Number: TypeAlias = Real | Formula

Mode: TypeAlias = Literal["auto", "exact", "float"]  # which kind an answer is to have
MODES: dict[str, Mode] = {"auto": "auto", "exact": "exact", "float": "float"}  # by their typed names

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


def is_rational(number: Number) -> "TypeIs[Rational]":
    return isinstance(number, (int, Fraction))


def is_approximate(number: Number) -> "TypeIs[Approximate]":
    return isinstance(number, (float, Decimal))


def is_closed_form(number: Number) -> "TypeIs[ClosedForm]":
    return isinstance(number, ClosedForm)


def is_infinite(number: Number) -> bool:
    return isinstance(number, ClosedForm) and number.is_infinite


def is_formula(number: Number) -> "TypeIs[Formula]":
    # Told by what it is not, since asking sympy would mean importing it.
    return not isinstance(number, (int, float, Decimal, Fraction, ClosedForm))
