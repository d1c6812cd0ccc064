"""Arithmetic and comparisons on variables that have wide states, where a value is known only to lie in an interval."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from probtui.core.base import intervals
from probtui.core.base.intervals import Bound, Interval
from probtui.core.base.numbers import Array, Number, Rational
from probtui.core.probability.spans import CoarseError, Span, has_wide_state
from probtui.core.probability.variable import Variable
from probtui.sessions.language import quantities
from probtui.sessions.language.quantities import Quantity, state_value
from probtui.sessions.language.syntax import Node

_LABEL = re.compile(r"(?P<low>-?[0-9]{1,15})(\.\.(?P<high>-?[0-9]{1,15})|(?P<on>\+))?")


def is_wide(*operands: Quantity) -> bool:
    return any(has_wide_state(variable) for operand in operands for variable in operand.variables)


def values_of(variable: Variable) -> Quantity:
    values = [_of_span(state) if isinstance(state, Span) else state_value(state) for state in variable.states]
    return Quantity((variable,), np.array(values, dtype=object), 1)


def _of_span(span: Span) -> Interval | Rational:
    return _narrowed(
        Interval(-math.inf if span.low is None else span.low, math.inf if span.high is None else span.high)
    )


def _narrowed(interval: Interval) -> Interval | Rational:
    return interval.low if interval.low == interval.high and not isinstance(interval.low, float) else interval


def widened(value: Interval | Rational) -> Interval:
    return value if isinstance(value, Interval) else Interval(value, value)


def _coarse(operands: Iterable[Quantity], starts: Iterable[int] = (), is_direct: bool = False) -> CoarseError:
    return CoarseError([variable for operand in operands for variable in operand.variables], starts, is_direct)


def ends_named(label: Node) -> tuple[int, int | None]:
    found = _LABEL.fullmatch(label.text)
    if not found:
        raise label.error(f"{label.text} is no number, and no span of numbers", 'such as "3..7" or "10+"')
    return int(found["low"]), None if found["on"] else int(found["high"] or found["low"])


def applied(function: Callable[[Sequence[Number]], Number], operands: Sequence[Quantity]) -> Quantity:
    """As `quantities.applied`. No bounds are worked out for a function."""
    if is_wide(*operands):
        raise _coarse(operands)
    return quantities.applied(function, operands)


def combined(sign: str, left: Quantity, right: Quantity) -> Quantity:
    """As `quantities.combined`, for any operands."""
    if not is_wide(left, right):
        return quantities.combined(sign, left, right)
    if sign not in intervals.OPERATIONS or left.irrational_count or right.irrational_count:
        raise _coarse([left, right])

    def operation(first: Interval | Rational, second: Interval | Rational) -> Interval | Rational:
        return _narrowed(intervals.OPERATIONS[sign](widened(first), widened(second)))

    return Quantity(*quantities.in_every_world(operation, left, right), 1)


def compared(sign: str, left: Quantity, right: Quantity) -> tuple[tuple[Variable, ...], Array]:
    """Its truth in each world of their variables."""
    if left.irrational_count or right.irrational_count:
        raise _coarse([left, right])
    starts: set[int] = set()

    def truth(first: Interval | Rational, second: Interval | Rational) -> bool | None:
        holds = intervals.compared(sign, widened(first), widened(second))
        if holds is None:
            if (_is_endless(first) and _is_endless(second)) or intervals.ANYTHING in (first, second):
                raise _coarse([left, right])
            starts.update(_starts(sign, first, second))
        return holds

    found = quantities.in_every_world(truth, left, right)
    if starts:
        varying = [side for side in (left, right) if side.variables]
        raise _coarse(varying, starts, is_direct=len(varying) == 1 and _is_bare(varying[0]))
    return found


def _is_endless(value: Interval | Rational) -> bool:
    return isinstance(value, Interval) and (isinstance(value.low, float) or isinstance(value.high, float))


def _is_bare(quantity: Quantity) -> bool:
    variable, *others = quantity.variables
    return not others and quantity.values.tolist() == values_of(variable).values.tolist()


def _starts(sign: str, left: Interval | Rational, right: Interval | Rational) -> list[int]:
    """Where a span would have to be cut, for the comparison to go one way in each part."""
    if not isinstance(right, Interval):
        from_it, beyond_it = math.ceil(right), math.floor(right) + 1
        by_sign = {"<": [from_it], ">=": [from_it], "<=": [beyond_it], ">": [beyond_it]}
        return by_sign.get(sign, [from_it, beyond_it])
    if not isinstance(left, Interval):
        return _starts(sign.translate(str.maketrans("<>", "><")), right, left)
    return [math.floor(end) + 1 for end in (left.low, left.high, right.low, right.high) if not isinstance(end, float)]


def within(subject: Quantity, stretches: Sequence[tuple[Rational, Rational]]) -> Array:
    """Whether it lies in any of these stretches, each with both its ends."""
    ends = [(sign, end) for low, high in stretches for sign, end in ((">=", low), ("<=", high))]
    truths, errors = [], []
    for sign, end in ends:
        try:
            truths.append(compared(sign, subject, Quantity.constant(end))[1].astype(bool))
        except CoarseError as error:
            errors.append(error)
    if errors:  # one error for all the ends, so that the line is run again just once
        raise _coarse([subject], [start for error in errors for start in error.starts], errors[0].is_direct)
    return np.asarray(np.any([above & below for above, below in zip(truths[::2], truths[1::2])], axis=0))


def as_states(quantity: Quantity) -> tuple[Array, tuple[str, ...]]:
    """The state of each world, and the states. Intervals that overlap have to be one state."""
    merged: list[Interval] = []
    place = {}
    for value in sorted(set(quantity.values.flat), key=lambda each: widened(each).low):
        interval = widened(value)
        if merged and interval.low <= merged[-1].high:
            merged[-1] = Interval(merged[-1].low, max(merged[-1].high, interval.high))
        else:
            merged.append(interval)
        place[value] = len(merged) - 1
    if merged == [intervals.ANYTHING]:
        raise _coarse([quantity])
    outcomes = np.array([place[value] for value in quantity.values.flat]).reshape(quantity.values.shape)
    return outcomes, tuple(map(as_span, merged))


def as_span(value: Interval | Rational) -> Span:
    interval = widened(value)
    return Span(_finite(interval.low), _finite(interval.high))


def _finite(bound: Bound) -> Rational | None:
    if isinstance(bound, float):
        return None
    return bound.numerator if bound.denominator == 1 else bound
