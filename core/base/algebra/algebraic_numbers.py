"""Real algebraic numbers between 0 and 1, which can be compared exactly.

A polynomial is the tuple of its whole coefficients, the constant first and no zero last.
"""

from fractions import Fraction
from functools import lru_cache, total_ordering

from probtui.core.base.algebra import integer_polynomials
from probtui.core.base.algebra.integer_polynomials import Coefficients
from probtui.core.base.number_types import Real

_REMEMBERED_POLYNOMIALS = 4096  # the same few come up in every step of a search


def derivative(polynomial: Coefficients) -> Coefficients:
    return tuple(power * coefficient for power, coefficient in enumerate(polynomial))[1:]


def value_at(polynomial: Coefficients, point: Fraction) -> Fraction:
    """By Horner's rule."""
    value = Fraction(0)
    for coefficient in reversed(polynomial):
        value = value * point + coefficient
    return value


def _divides(divisor: Coefficients, polynomial: Coefficients) -> bool:
    rest = list(polynomial)
    while len(rest) >= len(divisor):
        leading, shift = rest[-1], len(rest) - len(divisor)
        rest = [coefficient * divisor[-1] for coefficient in rest]
        for power, coefficient in enumerate(divisor):
            rest[shift + power] -= leading * coefficient
        rest.pop()
    return not any(rest)


@total_ordering
class Algebraic:
    """The one root of an irreducible polynomial between `low` and `high`, which close in on it as needed."""

    def __init__(self, polynomial: Coefficients, low: Fraction, high: Fraction) -> None:
        self.polynomial = polynomial
        self._interval = (low, high)  # replaced whole, since two threads may narrow it

    @staticmethod
    def of(value: Fraction) -> "Algebraic":
        return Algebraic((-value.numerator, value.denominator), value, value)

    @property
    def rational(self) -> Fraction | None:
        low, high = self._interval
        return low if low == high else None

    @property
    def number(self) -> Real:
        """A fraction, a closed form, or else a float."""
        low, high = self._interval
        return low if low == high else integer_polynomials.root_between(self.polynomial, low, high)

    def sign_of(self, polynomial: Coefficients) -> int:
        """The sign of a polynomial's value here: −1, 0 or 1."""
        if _divides(self.polynomial, polynomial):
            return 0
        steepest = sum(map(abs, derivative(polynomial)))  # between 0 and 1
        while True:
            low, high = self._interval
            value = value_at(polynomial, low)
            if abs(value) > steepest * (high - low):
                return 1 if value > 0 else -1
            self._bisect()

    def image(self, top: Coefficients, bottom: Coefficients) -> "Algebraic":
        """The value here of a quotient of polynomials, which has to lie between 0 and 1."""
        if self.rational is not None:
            return Algebraic.of(value_at(top, self.rational) / value_at(bottom, self.rational))
        length = max(len(top), len(bottom))
        pairs = list(zip((*top, *[0] * length), (*bottom, *[0] * length)))[:length]

        def side_of(bound: Fraction) -> int:
            return self.sign_of(tuple(a * bound.denominator - b * bound.numerator for a, b in pairs))

        candidates = roots(integer_polynomials.image_polynomial(self.polynomial, top, bottom))
        return next(root for root in candidates if side_of(root._interval[0]) * side_of(root._interval[1]) <= 0)

    def rational_before(self, greater: "Algebraic") -> Fraction:
        """A fraction between this number and a greater one."""
        self._part_from(greater)
        return (self._interval[1] + greater._interval[0]) / 2

    def _part_from(self, other: "Algebraic") -> None:
        """Narrow the intervals of two different numbers until they do not meet."""
        while self._interval[0] <= other._interval[1] and other._interval[0] <= self._interval[1]:
            self._bisect()
            other._bisect()

    def _bisect(self) -> None:
        low, high = self._interval
        middle = (low + high) / 2
        is_below = value_at(self.polynomial, low) * value_at(self.polynomial, middle) < 0
        self._interval = (low, middle) if is_below else (middle, high)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Algebraic) or self.polynomial != other.polynomial:
            return False
        low = max(self._interval[0], other._interval[0])
        high = min(self._interval[1], other._interval[1])
        return low <= high and value_at(self.polynomial, low) * value_at(self.polynomial, high) <= 0

    def __hash__(self) -> int:
        return hash(self.polynomial)

    def __lt__(self, other: "Algebraic") -> bool:
        if self == other:
            return False
        self._part_from(other)
        return self._interval[1] < other._interval[0]


@lru_cache(_REMEMBERED_POLYNOMIALS)
def roots(polynomial: Coefficients) -> list[Algebraic]:
    """Those from 0 to 1."""
    found = []
    degree = len(polynomial) - 1
    for factor in [polynomial] if degree == 1 else integer_polynomials.irreducible_factors(polynomial):
        constant, slope, *higher = factor
        if higher:
            found += [Algebraic(factor, low, high) for low, high in integer_polynomials.root_intervals(factor)]
        elif 0 <= Fraction(-constant, slope) <= 1:
            found.append(Algebraic.of(Fraction(-constant, slope)))
    return found
