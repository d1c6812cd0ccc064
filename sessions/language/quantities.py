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
from probtui.core.base.function_table import power
from probtui.core.base.numbers import Array, ClosedForm, Number, is_closed_form, is_numeral, is_rational, read_number
from probtui.core.base.words import DIGITS_PER_BIT
from probtui.core.probability.cpd import check_size
from probtui.core.probability.factor import Factor
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import Variable, world_count

Value = int | Fraction
Operation = Callable[[Value, Value], object]

_CLOSED_FORM_DIGITS = 10  # what a closed form counts as, where the size of a result is bounded


class Quantity(NamedTuple):
    variables: tuple[Variable, ...]
    values: Array  # with an axis for each variable
    digits: int  # no value has more, above and below its line together

    @staticmethod
    def of(variables: Sequence[Variable], values: Array) -> "Quantity":
        return Quantity(tuple(variables), values, max(map(_digits, set(values.flat))))

    @staticmethod
    def constant(value: Number) -> "Quantity":
        return Quantity.of((), np.array(_simplest(value), dtype=object))

    @property
    def irrational_count(self) -> int:
        """In how many worlds its value is a closed form."""
        return sum(map(is_closed_form, self.values.flat))

    def negative(self) -> "Quantity":
        return self._replace(values=np.asarray(-self.values, dtype=object))


def _digits(value: Value | ClosedForm) -> int:
    if is_closed_form(value):
        return _CLOSED_FORM_DIGITS
    return math.ceil((value.numerator.bit_length() + value.denominator.bit_length() - 1) * DIGITS_PER_BIT)


def _simplest(value: Number) -> Value | ClosedForm:
    if is_closed_form(value):
        return value
    if not is_rational(value):
        raise ProbError("this has no exact value for some states")
    return value.numerator if value.denominator == 1 else value  # ints are many times as fast


def _divide(top: Value | ClosedForm, bottom: Value | ClosedForm) -> Value | ClosedForm:
    return _simplest(top / bottom if is_closed_form(top) or is_closed_form(bottom) else Fraction(top, bottom))


def _raise(base: Value, exponent: Value) -> Value | ClosedForm:
    if isinstance(base, int) and isinstance(exponent, int) and exponent >= 0:
        whole: int = base**exponent
        return whole
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    return _simplest(power(base, exponent))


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
    worlds = world_count({*left.variables, *right.variables})
    if left.irrational_count or right.irrational_count:
        limits.IRRATIONAL_VALUES.check(worlds)
        if sign in ("//", "mod"):
            raise ProbError("an irrational number has no remainder here", "use floor(…)")
    if sign == "power" and any(not isinstance(exponent, int) for exponent in right.values.flat):
        return applied(lambda pair: power(*pair), [left, right])
    digits = left.digits * max(map(abs, right.values.flat)) if sign == "power" else left.digits + right.digits
    limits.QUANTITY_DIGITS.check(worlds * digits, "use smaller powers, or variables with fewer states")
    if sign == "power":
        limits.DIGITS.check(digits)
    return Quantity.of(*in_every_world(OPERATIONS[sign], left, right))


def applied(function: Callable[[Sequence[Number]], Number], operands: Sequence[Quantity]) -> Quantity:
    """A function in every world. It is worked out once for each different list of arguments."""
    variables = tuple(dict.fromkeys(variable for operand in operands for variable in operand.variables))
    check_size(variables)
    arrays = np.broadcast_arrays(*(Factor(side.variables, side.values).aligned(variables) for side in operands))
    cases = list(zip(*(array.flat for array in arrays)))
    results: dict[tuple[Number, ...], Value | ClosedForm] = {}
    irrational = digits = 0
    for arguments in dict.fromkeys(cases):
        try:
            value = _simplest(function(arguments))
        except ProbError as error:
            raise error.within("for some states") if variables else error from None
        results[arguments] = value
        irrational += is_closed_form(value)
        digits += _digits(value)
        limits.IRRATIONAL_VALUES.check(irrational)
        limits.FUNCTION_DIGITS.check(digits)
    return Quantity.of(variables, np.array([results[case] for case in cases], dtype=object).reshape(arrays[0].shape))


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


def state_value(state: str) -> Value | None:
    """The number that a state such as `3`, `0.5` or `1/2` stands for."""
    top, _, bottom = state.partition("/")
    if not is_numeral(top) or (bottom and not (bottom.isascii() and bottom.isdigit() and bottom.strip("0"))):
        return None
    value = read_number(top) / read_number(bottom or "1")
    return value.numerator if value.denominator == 1 else value


@lru_cache(maxsize=64)
def state_values(states: tuple[str, ...]) -> tuple[Value | None, ...]:
    return tuple(map(state_value, states))


def is_numeric(variable: Variable) -> bool:
    return is_open(variable) or None not in state_values(variable.states)
