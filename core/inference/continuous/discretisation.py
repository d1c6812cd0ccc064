"""Events on intervals, as events on a discrete variable.

The bounds that a query puts on one linear form cut the line into spans. Which span the form falls in is a discrete
variable, so the ordinary engine can take any and, or and not of intervals and discrete events.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, as_real, board_text, difference, is_formula, is_infinite, quotient
from probtui.core.inference.continuous.solution import OnlyEstimableError
from probtui.core.probability.continuous.events import Between
from probtui.core.probability.continuous.intervals import Span
from probtui.core.probability.continuous.linear import LinearForm
from probtui.core.probability.events import And, Event, Is, Not, Or
from probtui.core.probability.variable import Variable

Direction: TypeAlias = frozenset[tuple[Variable, Number]]  # the same for a form and its multiples


class Discretisation:
    """A linear form, cut at all the bounds of some events. Its spans alternate with the cuts between them."""

    def __init__(self, events: Sequence[Between], number: int) -> None:
        self.events = events
        self.form = LinearForm(0, _weights(events[0]))
        bounds = (bound for event in events for bound in self._bounds(event))
        cuts = list(dict.fromkeys(bound for bound in bounds if bound is not None and not is_infinite(bound)))
        self._cuts = _in_order(cuts)
        self.spans: list[Span] = []
        for low, high in pairwise([None, *self._cuts, None]):
            self.spans += [Span(low, high)] if high is None else [Span(low, high), Span(high, high)]
        self.variable = Variable(f"\0span {number}", tuple(map(str, range(len(self.spans)))))

    @property
    def text(self) -> str:
        """Of its form."""
        return self.form.text

    def span_text(self, state: int) -> str:
        low, high = (None if bound is None else board_text(bound) for bound in self.spans[state])
        if high is None:
            return f"{self.text} > {low}" if low else self.text
        if low is None:
            return f"{self.text} < {high}"
        return f"{self.text} = {low}" if state % 2 else f"{low} < {self.text} < {high}"

    def _scale(self, event: Between) -> Number:
        weights = _weights(event)
        return next((quotient(weights[variable], weight) for variable, weight in self.form.weights.items()), 1)

    def _bounds(self, event: Between) -> list[Number | None]:
        """The event's low and high bound, as values of this form. A negative multiple has them the wrong way round."""
        scale, constant = self._scale(event), event.form.constant
        return [None if at is None else quotient(difference(at, constant), scale) for at in (event.low, event.high)]

    def _state_at(self, bound: Number) -> int:
        if is_infinite(bound):
            return -1 if as_real(bound) < 0 else len(self.spans)
        return 2 * self._cuts.index(bound) + 1

    def as_states(self, event: Between) -> Is:
        ends = list(zip(self._bounds(event), event.includes_bounds))
        (low, includes_low), (high, includes_high) = ends if as_real(self._scale(event)) > 0 else reversed(ends)
        first = 0 if low is None else self._state_at(low) + (0 if includes_low else 1)
        last = len(self.spans) if high is None else self._state_at(high) - (0 if includes_high else 1)
        return Is(self.variable, (state for state in range(len(self.spans)) if first <= state <= last), str(event))


def _in_order(cuts: Sequence[Number]) -> list[Number]:
    """Those with a parameter have an order if they differ by numbers, as m − 1 and m + 1 do."""
    offsets = [difference(cut, cuts[0]) for cut in cuts]
    if any(map(is_formula, offsets)):
        raise ProbError("the order of these bounds depends on a parameter", "give it a value")
    return [cut for _, cut in sorted(zip(map(as_real, offsets), cuts), key=lambda pair: pair[0])]


def _weights(event: Between) -> dict[Variable, Number]:
    return {variable: weight for variable, weight in zip(event.variables, event.form.weights) if weight != 0}


def _direction(event: Between) -> Direction:
    weights = _weights(event)
    return frozenset((variable, quotient(weight, weights[min(weights)])) for variable, weight in weights.items())


def intervals_in(events: Iterable[Event]) -> Iterator[Between]:
    for event in events:
        if isinstance(event, Between):
            yield event
        elif isinstance(event, And | Or):
            yield from intervals_in(event.parts)
        elif isinstance(event, Not):
            yield from intervals_in([event.part])
        elif any(variable.is_continuous for variable in event.variables):
            raise OnlyEstimableError(f"{event} is no interval on a weighted sum")


class Discretisations:
    """One for each linear form that some events bound."""

    def __init__(self, events: Iterable[Event]) -> None:
        alike: dict[Direction, list[Between]] = {}
        for interval in intervals_in(events):
            alike.setdefault(_direction(interval), []).append(interval)
        self._discretisations = {
            direction: Discretisation(each, number) for number, (direction, each) in enumerate(alike.items())
        }

    def __iter__(self) -> Iterator[Discretisation]:
        return iter(self._discretisations.values())

    def discrete(self, event: Event) -> Event:
        """The same event, with spans in place of its intervals."""
        if not any(variable.is_continuous for variable in event.variables):
            return event
        if isinstance(event, Between):
            return self._discretisations[_direction(event)].as_states(event)
        if isinstance(event, And | Or):
            return type(event)(map(self.discrete, event.parts))
        if isinstance(event, Not):
            return Not(self.discrete(event.part))
        raise ProbError(f"{event} is no interval, and that is the only event on a continuous variable")
