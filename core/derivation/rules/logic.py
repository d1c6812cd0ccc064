"""The rules that break a compound event into simpler ones: the complement, addition and inclusion–exclusion."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.expression import Expression, minus, plus
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import (
    And,
    Event,
    Is,
    Not,
    Observed,
    Or,
    as_events,
    as_membership,
    conjuncts,
    negated,
    separate,
    truth_table,
)

Conjunction = tuple[Event, ...]
_CERTAIN: Conjunction = ()


class Split(NamedTuple):
    """P(whole) = Σ P(added) − P(subtracted). An empty conjunction is the certain event."""

    rule: str
    added: Collection[Conjunction]
    subtracted: Conjunction | None = None

    @property
    def parts(self) -> Collection[Conjunction]:
        return self.added if self.subtracted is None else [*self.added, self.subtracted]

    def written(self, probability: Callable[[Conjunction], Expression]) -> Expression:
        """The right-hand side, given a symbol or a number for each part."""
        added = plus(probability(part) for part in self.added)
        if self.subtracted is None:
            return added
        return minus(added, probability(self.subtracted))


def split(events: Sequence[Event]) -> Split | None:
    """One rule's worth of progress, or None if the events only fix variables."""
    events = conjuncts(events)
    if len(events) == 1 and isinstance(events[0], Not):
        negation = events[0]
        # ¬a is simply a proposition's other state. Any other negation is shown as one.
        if not (_fixes_a_variable(negation) and negation.variables[0].is_boolean):
            return Split("Complement", [_CERTAIN], (negation.part,))
    for position, event in enumerate(events):
        if not _fixes_a_variable(event):
            return _split_on(event, (*events[:position], *events[position + 1 :]))
    return None


def has_own_rule(query: Conditional) -> bool:
    """Whether it is the plain `a or b` of inclusion–exclusion, or the `not a` or "at least one" of the complement."""
    if query.targets or query.evidence or len(query.events) != 1:
        return False
    (event,) = query.events
    if isinstance(event, Or):
        return _is_at_least_one(event)
    return isinstance(event, Not) and split([event]) is not None


def simplified(events: Sequence[Event]) -> Conjunction | None:
    """The conjunction without the events that its fixed variables settle. None, if they make it impossible."""
    fixed, compound = separate(events)
    settled = [event for event in compound if all(variable in fixed for variable in event.variables)]
    if not all(truth_in(event, fixed) for event in settled):
        return None
    return tuple(event for event in dict.fromkeys(conjuncts(events)) if event not in settled)


def atoms(events: Iterable[Event]) -> Iterator[Event]:
    """The events that `and`, `or` and `not` join."""
    for event in events:
        if isinstance(event, And | Or):
            yield from atoms(event.parts)
        elif isinstance(event, Not):
            yield from atoms([event.part])
        else:
            yield event


def truth_in(event: Event, world: Observed) -> bool | None:
    """Whether the event holds, or None if that waits on variables that have no state yet."""
    if isinstance(event, Not):
        truth = truth_in(event.part, world)
        return None if truth is None else not truth
    if isinstance(event, And | Or):
        decisive = isinstance(event, Or)  # one true part settles an `or`, and one false part an `and`
        truths = {truth_in(part, world) for part in event.parts}
        if decisive in truths:
            return decisive
        return None if None in truths else not decisive
    if not all(variable in world for variable in event.variables):
        return None
    return bool(event.holds({variable.name: np.array(world[variable]) for variable in event.variables}))


def _fixes_a_variable(event: Event) -> bool:
    membership = as_membership(event)
    return membership is not None and len(membership.states) == 1


def _split_on(event: Event, others: Conjunction) -> Split:
    """Break up one event of a conjunction. The others go with each part."""

    def with_others(*parts: Event) -> Conjunction:
        return tuple(dict.fromkeys(conjuncts((*parts, *others))))

    event = as_membership(event) or event
    if isinstance(event, Not):  # P(¬a, c) = P(c) − P(a, c)
        return Split("Complement", [others], with_others(event.part))
    if isinstance(event, Or) and len(event.parts) > 2 and _is_at_least_one(event):  # 1 − P(¬a, ¬b, ¬c)
        return Split("Complement", [others], with_others(*map(opposite, event.parts)))
    if isinstance(event, Or):  # P(a ∨ b) = P(a) + P(b) − P(a, b)
        middle = len(event.parts) // 2  # by halves, so that a long `or` opens to a small depth
        left, right = _any_of(event.parts[:middle]), _any_of(event.parts[middle:])
        return Split("Inclusion–exclusion", [with_others(left), with_others(right)], with_others(And((left, right))))
    if isinstance(event, Is):
        rest = event.complement()
        if len(event.states) > len(rest.states) + 1 and rest.states:
            return Split("Complement", [others], with_others(rest))
        return Split("Addition rule", [with_others(Is.state(event.variable, state)) for state in event.states])
    # A relation, such as A + B = 7, is the sum of the worlds in which it holds.
    return Split("Addition rule", _Cases(event, with_others))


class _Cases(Collection[Conjunction]):
    """The worlds in which an event holds. There may be a million, so each is written only when it is read."""

    def __init__(self, event: Event, with_others: Callable[..., Conjunction]) -> None:
        self._variables, self._with_others = event.variables, with_others
        self._truth = truth_table(event, event.variables)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._truth))

    def __iter__(self) -> Iterator[Conjunction]:
        for states in np.argwhere(self._truth):
            yield self._with_others(*as_events(dict(zip(self._variables, states.tolist()))))

    def __contains__(self, case: object) -> bool:
        return any(case == each for each in self)


def _is_at_least_one(event: Or) -> bool:
    """Whether each part gives a state to a variable of its own."""
    return len(event.variables) == len(event.parts) and all(map(_fixes_a_variable, event.parts))


def opposite(event: Event) -> Event:
    """Its negation, which is the other state if there are only two."""
    other = as_membership(Not(event))
    return other if other and len(other.states) == 1 else negated(event)


def _any_of(events: Sequence[Event]) -> Event:
    return Or(events) if len(events) > 1 else events[0]
