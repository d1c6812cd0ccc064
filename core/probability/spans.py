"""How a variable with no last state is held: its whole numbers are cut into a few spans, of which the last is open.

P(Tries > 10 | Tries > 4) needs only the states 1..4, 5..10 and 11+. A span is never taken for a number. Whatever would
have to look inside one raises `CoarseError`, and the line is run again on a finer cut.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Self, overload

from probtui.core.base.errors import MissingRowError, ProbError
from probtui.core.base.numbers import Number, Rational, exact_text
from probtui.core.base.words import listed, spelled
from probtui.core.probability.variable import Variable

_LONGEST_OPENED_SPAN = 300  # a longer one is not taken value by value


class Span(str):
    """A state that stands for the values from `low` to `high`. None is no bound."""

    low: Rational | None
    high: Rational | None

    def __new__(cls, low: Rational | None, high: Rational | None) -> Self:
        span = super().__new__(cls, _label(low, high))
        span.low, span.high = low, high
        return span

    def __reduce__(self) -> tuple[type[Self], tuple[Rational | None, Rational | None]]:
        return type(self), (self.low, self.high)

    def holds(self, value: Rational) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)


def _label(low: Rational | None, high: Rational | None) -> str:
    if low is None:
        return "any" if high is None else f"up to {exact_text(high)}"
    if high is None:
        return f"{exact_text(low)}+"
    return str(exact_text(low)) if low == high else f"{exact_text(low)}..{exact_text(high)}"


def is_wide(state: str) -> bool:
    """Whether the state stands for more than one value."""
    return isinstance(state, Span) and (state.low is None or state.low != state.high)


def is_open(variable: Variable) -> bool:
    """Whether its states are only one way to cut it. Its last state is then a span, if only of one value."""
    return bool(variable.states) and isinstance(variable.states[-1], Span)


def has_wide_state(variable: Variable) -> bool:
    return is_open(variable) and any(map(is_wide, variable.states))


def states_text(variable: Variable, most: int) -> str:
    """For a reminder of what it can be."""
    if is_open(variable):
        return f"{', '.join(variable.states[:most])}, …"
    return listed(variable.states, "or", most)


def spans_from(first: int, starts: Iterable[int]) -> tuple[Span, ...]:
    """All the whole numbers from the first on, with a new state at each of these."""
    lows = sorted({first, *(start for start in starts if start > first)})
    highs = [*(low - 1 for low in lows[1:]), None]
    return tuple(map(Span, lows, highs))


def values_up_to(first: int, last: int) -> tuple[str, ...]:
    """A state for each value, and none for those beyond."""
    return (*map(str, range(first, last)), Span(last, last))


def endless(variable: Variable, consequence: str) -> ProbError:
    name = spelled(variable.name)
    return ProbError(
        f"the values of {variable.name} have no end, so {consequence}",
        f"name the cases that matter, as in `Many := {name} > 3`, and use that",
    )


def refuse_endless(variables: Iterable[Variable], consequence: str) -> None:
    for variable in variables:
        if is_open(variable):
            raise endless(variable, consequence)


class CoarseError(MissingRowError):
    """The answer depends on what happens within a span."""

    def __init__(
        self,
        variables: Iterable[Variable],
        starts: Iterable[int] = (),
        is_direct: bool = False,
        is_running: bool = False,
    ) -> None:
        """New states at the `starts` may settle it. If it is direct, they are values of the one variable itself.

        If it is running, the variables are taken in one at a time, so that many states of each cost little.
        """
        self.names = [variable.name for variable in variables if is_open(variable)]
        self.starts, self.is_direct, self.is_running = tuple(starts), is_direct, is_running
        super().__init__(
            f"that needs every value of {listed(self.names)}, and there is no last one",
            "ask it as a line of its own, with P(…) or E[…]",
        )


def too_wide(variable: Variable, span: str) -> CoarseError:
    """For what needs each value within the span."""
    low, high = (span.low, span.high) if isinstance(span, Span) else (None, None)
    if isinstance(low, int) and isinstance(high, int) and high - low < _LONGEST_OPENED_SPAN:
        return CoarseError([variable], range(low, high + 1), is_direct=True)
    return CoarseError([variable])


def refuse_hidden(variable: Variable, value: Rational) -> None:
    """For a value that is no state: it may yet lie within one, or beyond a horizon."""
    spans = [state for state in variable.states if isinstance(state, Span)]
    last = spans[-1].high
    if any(span.holds(value) for span in spans) or (last is not None and max(value, -value) > last):
        raise CoarseError([variable], {math.floor(value), math.floor(value) + 1}, is_direct=True)


class NarrowNumbers(Sequence[Number]):
    """A number for each state of a variable, but for none that is wide."""

    def __init__(self, variable: Variable, numbers: Sequence[Number | None]) -> None:
        self._variable, self._numbers = variable, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, state: int) -> Number: ...
    @overload
    def __getitem__(self, state: slice) -> Sequence[Number]: ...
    def __getitem__(self, state: int | slice) -> Number | Sequence[Number]:
        if isinstance(state, slice):
            return [self[each] for each in range(len(self))[state]]
        label, number = self._variable.states[state], self._numbers[state]
        if number is None or is_wide(label):
            raise too_wide(self._variable, label)
        return number
