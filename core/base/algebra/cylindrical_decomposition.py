"""Running an exact calculation for every value of one unknown x between 0 and 1 at once.

The calculation is run at one place, on polynomials in x in place of integers, and each polynomial whose sign it asks
for is noted. Up to the next root of any of those it would take the very same steps, so its result holds that far. This
is cylindrical decomposition in one dimension.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import total_ordering
from itertools import zip_longest
from typing import TypeAlias, TypeVar

from probtui.core.base.algebra import integer_polynomials
from probtui.core.base.algebra.algebraic_numbers import Algebraic, derivative, roots
from probtui.core.base.algebra.integer_polynomials import Coefficients

Result = TypeVar("Result")
Scalar: TypeAlias = "int | Varying"

# What sympy's work is charged, in multiplications of two coefficients that take as long.
_COST_OF_FACTORING = 300  # for each pair of coefficients
_COST_OF_AN_OPERATION = 12  # whatever its size


class OutOfWorkError(Exception):
    """The budget is spent."""


class Budget:
    """Work is counted and not timed, so that every machine gives the same answers."""

    def __init__(self, operations: int) -> None:
        self.left = operations

    def spend(self, operations: int) -> None:
        self.left -= operations
        if self.left < 0:
            raise OutOfWorkError


class Place:
    """A value of x; or, if `is_stretch`, the values just above it."""

    def __init__(self, start: Algebraic, is_stretch: bool, budget: Budget) -> None:
        self.start = start
        self.is_stretch = is_stretch
        self.budget = budget
        self._signs: dict[Coefficients, int] = {}

    @property
    def x(self) -> "Share":
        if not self.is_stretch and self.start.rational is not None:
            return Share.of(self.start.rational)
        return Share(Varying((0, 1), self), 1)

    def sign_of(self, polynomial: Coefficients) -> int:
        content = math.gcd(*polynomial)
        polynomial = tuple(coefficient // content for coefficient in polynomial)
        if polynomial not in self._signs:
            self.budget.spend(_COST_OF_FACTORING * len(polynomial) ** 2)
            sign, slope = self.start.sign_of(polynomial), polynomial
            while sign == 0 and self.is_stretch:  # just past a root, the first derivative that is not 0 decides
                slope = derivative(slope)
                sign = self.start.sign_of(slope)
            self._signs[polynomial] = sign
        return self._signs[polynomial]

    def end(self, limit: Algebraic) -> Algebraic:
        """How far every sign that was asked for stays as it is."""
        return min([limit, *(root for polynomial in self._signs for root in roots(polynomial) if self.start < root)])


class Varying:
    """A polynomial in x that acts as the integer that it would be at some place. A constant is a plain integer."""

    __slots__ = ("coefficients", "place")

    def __init__(self, coefficients: Coefficients, place: Place) -> None:
        self.coefficients = coefficients
        self.place = place

    def _made(self, coefficients: list[int], work: int) -> Scalar:
        self.place.budget.spend(_COST_OF_AN_OPERATION + work)
        while len(coefficients) > 1 and coefficients[-1] == 0:
            coefficients.pop()
        return Varying(tuple(coefficients), self.place) if len(coefficients) > 1 else coefficients[0]

    def __add__(self, other: Scalar) -> Scalar:
        sums = [a + b for a, b in zip_longest(self.coefficients, coefficients_of(other), fillvalue=0)]
        return self._made(sums, len(sums))

    def __mul__(self, other: Scalar) -> Scalar:
        if isinstance(other, int):
            return self._made([a * other for a in self.coefficients], 0) if other else 0
        products = [0] * (len(self.coefficients) + len(other.coefficients) - 1)
        for i, a in enumerate(self.coefficients):
            for j, b in enumerate(other.coefficients):
                products[i + j] += a * b
        return self._made(products, len(self.coefficients) * len(other.coefficients))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Scalar:
        return self * -1

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def __floordiv__(self, other: Scalar) -> Scalar:
        """Long division, which has to leave no remainder."""
        rest, divisor = list(self.coefficients), coefficients_of(other)
        quotient = [0] * (len(rest) - len(divisor) + 1)
        for shift in reversed(range(len(quotient))):
            quotient[shift] = rest[shift + len(divisor) - 1] // divisor[-1]
            for power, coefficient in enumerate(divisor):
                rest[shift + power] -= quotient[shift] * coefficient
        return self._made(quotient, len(quotient) * len(divisor))

    def __rfloordiv__(self, other: int) -> int:
        return 0  # the only integer that a polynomial divides

    def __bool__(self) -> bool:
        return sign(self) != 0

    def __lt__(self, other: Scalar) -> bool:
        return sign(self - other) < 0

    def __gt__(self, other: Scalar) -> bool:
        return sign(self - other) > 0


def coefficients_of(scalar: Scalar) -> Coefficients:
    return scalar.coefficients if isinstance(scalar, Varying) else (scalar,)


def sign(scalar: Scalar) -> int:
    if isinstance(scalar, Varying):
        return scalar.place.sign_of(scalar.coefficients)
    return (scalar > 0) - (scalar < 0)


def vanishes(scalar: Scalar) -> bool:
    """Whether it is 0 all over its place. Unlike `sign`, this does not end a stretch where it happens to be 0."""
    if isinstance(scalar, Varying):
        return not scalar.place.is_stretch and sign(scalar) == 0
    return scalar == 0


@total_ordering
class Share:
    """A quotient of scalars, whose bottom is positive."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: Scalar, bottom: Scalar) -> None:
        self.top = top
        self.bottom = bottom

    @staticmethod
    def of(value: Fraction) -> "Share":
        return Share(value.numerator, value.denominator)

    @staticmethod
    def lowest(top: Scalar, bottom: Scalar) -> "Share":
        """In lowest terms. The bottom may have either sign."""
        common: Scalar = math.gcd(*coefficients_of(top), *coefficients_of(bottom))
        if isinstance(bottom, Varying) and isinstance(top, Varying):
            bottom.place.budget.spend(_COST_OF_FACTORING * len(top.coefficients) * len(bottom.coefficients))
            factor = integer_polynomials.common_factor(top.coefficients, bottom.coefficients)
            common = Varying(factor, bottom.place) if len(factor) > 1 else factor[0]
        elif isinstance(top, int) and top == 0:
            return Share(0, 1)
        common = common * (sign(bottom) * sign(common))
        return Share(top // common, bottom // common)

    @property
    def is_constant(self) -> bool:
        return isinstance(self.top, int) and isinstance(self.bottom, int)

    @property
    def fraction(self) -> Fraction:
        assert isinstance(self.top, int) and isinstance(self.bottom, int)
        return Fraction(self.top, self.bottom)

    def at(self, x: Algebraic) -> Algebraic:
        if self.is_constant:
            return Algebraic.of(self.fraction)
        return x.image(coefficients_of(self.top), coefficients_of(self.bottom))

    def slope(self) -> int:
        """The sign of its derivative. Asking for it ends a stretch at any turning point."""
        return sign(_derivative(self.top) * self.bottom - self.top * _derivative(self.bottom))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Share) and sign(self.top * other.bottom - other.top * self.bottom) == 0

    def __hash__(self) -> int:
        return 0  # equal shares may be written in any way

    def __lt__(self, other: "Share") -> bool:
        return sign(self.top * other.bottom - other.top * self.bottom) < 0


def _derivative(scalar: Scalar) -> Scalar:
    return scalar._made(list(derivative(scalar.coefficients)), 0) if isinstance(scalar, Varying) else 0


def sweep(
    low: Algebraic, high: Algebraic, calculation: Callable[[Place], Result], budget: Budget
) -> Iterator[tuple[Place, Algebraic, Result]]:
    """Stretches and the points between them that cover low < x < high, each with its end and its result."""
    start = low
    while start < high:
        place = Place(start, True, budget)
        result = calculation(place)
        start = place.end(high)
        yield place, start, result
        if start < high:
            point = Place(start, False, budget)
            yield point, start, calculation(point)
