"""Interval arithmetic (Moore): bounds on a result, from bounds on its operands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import TypeAlias

from probtui.core.base import limits
from probtui.core.base.numbers import Rational, fraction_width

Bound: TypeAlias = Rational | float  # the only floats are ∞ and −∞


@dataclass(frozen=True)
class Interval:
    """Some value from `low` to `high`."""

    low: Bound
    high: Bound

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)


ANYTHING = Interval(-inf, inf)


def _sum(left: Bound, right: Bound) -> Bound:
    """A long integer is too large to be added to a float."""
    if isinstance(left, float):
        return left
    return right if isinstance(right, float) else left + right


def _product(left: Bound, right: Bound) -> Bound:
    if left == 0 or right == 0:
        return 0
    if isinstance(left, float) or isinstance(right, float):
        return inf if (left > 0) == (right > 0) else -inf
    return left * right


def added(left: Interval, right: Interval) -> Interval:
    return Interval(_sum(left.low, right.low), _sum(left.high, right.high))


def multiplied(left: Interval, right: Interval) -> Interval:
    corners = [_product(x, y) for x in (left.low, left.high) for y in (right.low, right.high)]
    return Interval(min(corners), max(corners))


def divided(top: Interval, bottom: Interval) -> Interval:
    if bottom.low <= 0 <= bottom.high:
        return ANYTHING
    low, high = (0 if isinstance(end, float) else 1 / Fraction(end) for end in (bottom.high, bottom.low))
    return multiplied(top, Interval(low, high))


def raised(base: Interval, exponent: Interval) -> Interval:
    """Bounds are found only for a base from 0 up, to a known whole power."""
    power = exponent.low
    if base.low < 0 or power != exponent.high or not isinstance(power, int) or power < 1:
        return ANYTHING
    ends = (base.low, base.high)
    limits.DIGITS.check(power * max(fraction_width(end) for end in ends if not isinstance(end, float)))
    return Interval(base.low**power, base.high**power)


OPERATIONS: Mapping[str, Callable[[Interval, Interval], Interval]] = {
    "+": added,
    "*": multiplied,
    "/": divided,
    "power": raised,
    "max": lambda left, right: Interval(max(left.low, right.low), max(left.high, right.high)),
    "min": lambda left, right: Interval(min(left.low, right.low), min(left.high, right.high)),
}


def compared(sign: str, left: Interval, right: Interval) -> bool | None:
    """None if it could go either way."""
    if sign in (">", ">="):
        return compared(sign.replace(">", "<"), right, left)
    if sign == "<":
        always, never = left.high < right.low, left.low >= right.high
    elif sign == "<=":
        always, never = left.high <= right.low, left.low > right.high
    else:
        is_same = left.low == left.high == right.low == right.high
        is_apart = left.high < right.low or right.high < left.low
        always, never = (is_same, is_apart) if sign == "=" else (is_apart, is_same)
    return always if always or never else None
