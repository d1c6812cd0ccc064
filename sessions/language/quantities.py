"""Arithmetic on variables, as in `Red + Blue`: a value for each world of the variables mentioned."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, is_numeral, read_number
from probtui.core.probability.cpd import check_size
from probtui.core.probability.factor import Factor
from probtui.core.probability.variable import Variable, world_count

Value = int | Fraction
Operation = Callable[[Value, Value], Value]

_DIGITS_PER_BIT = math.log10(2)


class Quantity(NamedTuple):
    variables: tuple[Variable, ...]
    values: Array  # with an axis for each variable
    digits: int  # no value has more, above and below its line together

    @staticmethod
    def of(variables: Sequence[Variable], values: Array) -> "Quantity":
        return Quantity(tuple(variables), values, max(map(_digits, set(values.flat))))

    @staticmethod
    def constant(value: Fraction) -> "Quantity":
        return Quantity.of((), np.array(_simplest(value), dtype=object))


def _digits(value: Value) -> int:
    return math.ceil((value.numerator.bit_length() + value.denominator.bit_length() - 1) * _DIGITS_PER_BIT)


def _simplest(value: Fraction) -> Value:
    return value.numerator if value.denominator == 1 else value  # ints are many times as fast


def _divide(top: Value, bottom: Value) -> Value:
    return _simplest(Fraction(top, bottom))


def _raise(base: Value, exponent: Value) -> Value:
    if exponent.denominator != 1:
        raise ProbError("only whole powers are exact", "raise to a whole number")
    if exponent < 0:
        return _simplest(Fraction(base) ** exponent.numerator)
    power: Value = base**exponent.numerator
    return power


OPERATIONS: dict[str, Operation] = {
    "+": operator.add,
    "*": operator.mul,
    "/": _divide,
    "//": operator.floordiv,
    "mod": operator.mod,
    "power": _raise,
    "max": max,
    "min": min,
}


def combined(sign: str, left: Quantity, right: Quantity) -> Quantity:
    """One of the operations, in every world. Its size is bounded before any of it is worked out."""
    if sign == "power":
        digits = left.digits * math.ceil(abs(right.values).max() if right.variables else abs(right.values.item()))
    else:
        digits = left.digits + right.digits
    worlds = world_count({*left.variables, *right.variables})
    limits.QUANTITY_DIGITS.check(worlds * digits, "use smaller powers, or variables with fewer states")
    if sign == "power":
        limits.DIGITS.check(digits)
    return Quantity.of(*in_every_world(OPERATIONS[sign], left, right))


def in_every_world(
    operation: Callable[[Value, Value], object], left: Quantity, right: Quantity
) -> tuple[tuple[Variable, ...], Array]:
    variables = tuple(dict.fromkeys((*left.variables, *right.variables)))
    check_size(variables)
    arrays = [Factor(side.variables, side.values).aligned(variables) for side in (left, right)]
    try:
        return variables, np.asarray(np.frompyfunc(operation, 2, 1)(*arrays), dtype=object)
    except ZeroDivisionError:
        raise ProbError("this divides by zero for some states") from None


def mapped(operation: Callable[[Array], Array], operand: Quantity) -> Quantity:
    """A change of sign, which makes no value longer."""
    return operand._replace(values=np.asarray(operation(operand.values), dtype=object))


def state_value(state: str) -> Value | None:
    """The number that a state such as `3`, `0.5` or `1/2` stands for."""
    top, _, bottom = state.partition("/")
    if not is_numeral(top) or (bottom and not (bottom.isascii() and bottom.isdigit() and bottom.strip("0"))):
        return None
    return _simplest(read_number(top) / read_number(bottom or "1"))


@lru_cache(maxsize=64)
def state_values(states: tuple[str, ...]) -> tuple[Value | None, ...]:
    return tuple(map(state_value, states))


def is_numeric(variable: Variable) -> bool:
    return None not in state_values(variable.states)
