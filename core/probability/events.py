"""Events: statements about variables that each possible world makes true or false."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.base.words import spelled
from probtui.core.probability.variable import Variable, refuse_continuous

Observed = Mapping[Variable, int]


class Event:
    """Events are equal when they read the same."""

    variables: tuple[Variable, ...]

    def holds(self, world: Mapping[str, Array]) -> Array:
        """Whether the event is true, for arrays of states that broadcast together."""
        raise NotImplementedError

    @cached_property
    def _key(self) -> str:
        return str(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Event) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


class Is(Event):
    """A variable is in one of some states."""

    def __init__(self, variable: Variable, states: Iterable[int], text: str = "") -> None:
        self.variable = variable
        self.variables = (variable,)
        self.states = tuple(sorted(set(states)))
        self.text = text  # as it was typed, if that was a comparison

    @staticmethod
    def state(variable: Variable, state: int) -> "Is":
        """The variable is in this one state."""
        return Is(variable, (state,))

    def complement(self) -> "Is":
        return Is(self.variable, set(range(self.variable.size)).difference(self.states))

    def holds(self, world: Mapping[str, Array]) -> Array:
        return np.isin(world[self.variable.name], self.states)

    def __str__(self) -> str:
        if self.text:
            return self.text
        name = spelled(self.variable.name)
        states = [spelled(self.variable.states[state]) for state in self.states]
        if len(states) == 1:
            return f"{name}={states[0]}"
        return f"{name} in {{{', '.join(states)}}}"


class Relation(Event):
    """A comparison among several variables, with its truth in each of their worlds."""

    def __init__(self, variables: Sequence[Variable], truth: Array, text: str) -> None:
        self.variables = tuple(variables)
        self.truth = truth
        self.text = text

    def holds(self, world: Mapping[str, Array]) -> Array:
        return np.asarray(self.truth[tuple(world[variable.name] for variable in self.variables)])

    def __str__(self) -> str:
        return self.text


class Not(Event):
    """The complement of an event."""

    def __init__(self, part: Event) -> None:
        self.part = part
        self.variables = part.variables

    def holds(self, world: Mapping[str, Array]) -> Array:
        return np.asarray(~self.part.holds(world))

    def __str__(self) -> str:
        part = self.part
        if not isinstance(part, Is) or len(part.states) != 1:
            return f"not ({part})"
        if part.variable.is_binary:
            return str(part.complement())
        return f"{spelled(part.variable.name)} != {spelled(part.variable.states[part.states[0]])}"


class _Connective(Event):
    """Several events, joined by one logical operation."""

    word: str
    operation: np.ufunc

    def __init__(self, parts: Iterable[Event]) -> None:
        self.parts = tuple(parts)
        self.variables = mentioned(self.parts)

    def holds(self, world: Mapping[str, Array]) -> Array:
        return np.asarray(reduce(self.operation, (part.holds(world) for part in self.parts)))

    def __str__(self) -> str:
        operands = (f"({part})" if isinstance(part, _Connective) else str(part) for part in self.parts)
        return f" {self.word} ".join(operands)


class And(_Connective):
    """The conjunction, or intersection, of events."""

    word = "and"
    operation = np.logical_and


class Or(_Connective):
    """The disjunction, or union, of events."""

    word = "or"
    operation = np.logical_or


def negated(event: Event) -> Event:
    """Its complement, with no double negation."""
    return event.part if isinstance(event, Not) else Not(event)


def mentioned(events: Iterable[Event]) -> tuple[Variable, ...]:
    """Each variable once, in the order of first mention."""
    return tuple(dict.fromkeys(variable for event in events for variable in event.variables))


def conjuncts(events: Iterable[Event]) -> list[Event]:
    """The same events, with every `and` taken apart."""
    parts = []
    for event in events:
        if isinstance(event, And):
            parts += conjuncts(event.parts)
        else:
            parts.append(event)
    return parts


def as_membership(event: Event) -> Is | None:
    """The event as a set of states, if it speaks of one variable."""
    if isinstance(event, Is):
        return event
    if len(event.variables) != 1 or event.variables[0].is_continuous:
        return None
    states = np.flatnonzero(truth_table(event, event.variables))
    return Is(event.variables[0], states.tolist())


def separate(events: Iterable[Event]) -> tuple[dict[Variable, int], list[Event]]:
    """A conjunction as the variables that it fixes, and whatever else it says."""
    observed: dict[Variable, int] = {}
    rest = []
    for event in conjuncts(events):
        membership = as_membership(event)
        if membership is None or len(membership.states) != 1:
            rest.append(event)
        elif membership.variable not in observed:
            observed[membership.variable] = membership.states[0]
        elif observed[membership.variable] != membership.states[0]:
            rest.append(event)  # a contradiction, which has to stay so that the whole has probability 0
    return observed, rest


def as_events(observed: Observed) -> tuple[Event, ...]:
    return tuple(Is.state(variable, state) for variable, state in observed.items())


def truth_table(event: Event, variables: Sequence[Variable]) -> Array:
    """Whether the event holds in each world of the variables, with an axis for each."""
    refuse_continuous(variables)
    shape = [variable.size for variable in variables]
    world = {variable.name: axis for variable, axis in zip(variables, np.indices(shape, sparse=True))}
    return np.broadcast_to(event.holds(world), shape)
