"""Events: statements about variables that each possible world makes true or false."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.base.words import spelled
from probtui.core.probability.variable import Variable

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
        self.text = text

    @staticmethod
    def state(variable: Variable, state: int) -> "Is":
        return Is(variable, (state,))

    def complement(self) -> "Is":
        return Is(self.variable, set(range(self.variable.size)).difference(self.states))

    def holds(self, world: Mapping[str, Array]) -> Array:
        return np.isin(world[self.variable.name], self.states)

    def __str__(self) -> str:
        name, states = spelled(self.variable.name), [spelled(self.variable.states[state]) for state in self.states]
        return self.text or (f"{name}={states[0]}" if len(states) == 1 else f"{name} in {{{', '.join(states)}}}")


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
    def __init__(self, part: Event) -> None:
        self.part = part
        self.variables = part.variables

    def holds(self, world: Mapping[str, Array]) -> Array:
        return np.asarray(~self.part.holds(world))

    def __str__(self) -> str:
        if isinstance(self.part, Is) and len(self.part.states) == 1:
            variable = self.part.variable
            if variable.size == 2:
                return str(self.part.complement())
            return f"{spelled(variable.name)} != {spelled(variable.states[self.part.states[0]])}"
        return f"not ({self.part})"


class _Junction(Event):
    word: str
    operation: np.ufunc

    def __init__(self, parts: Iterable[Event]) -> None:
        self.parts = tuple(parts)
        self.variables = mentioned(self.parts)

    def holds(self, world: Mapping[str, Array]) -> Array:
        return np.asarray(reduce(self.operation, (part.holds(world) for part in self.parts)))

    def __str__(self) -> str:
        return f" {self.word} ".join(f"({part})" if isinstance(part, _Junction) else str(part) for part in self.parts)


class And(_Junction):
    word, operation = "and", np.logical_and


class Or(_Junction):
    word, operation = "or", np.logical_or


def mentioned(events: Iterable[Event]) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(variable for event in events for variable in event.variables))


def conjuncts(events: Iterable[Event]) -> list[Event]:
    return [part for event in events for part in (conjuncts(event.parts) if isinstance(event, And) else [event])]


def as_membership(event: Event) -> Is | None:
    """The event as a set of states, if it speaks of one variable."""
    if isinstance(event, Is):
        return event
    if len(event.variables) != 1:
        return None
    return Is(event.variables[0], np.flatnonzero(truth_table(event, event.variables)).tolist())


def separate(events: Iterable[Event]) -> tuple[dict[Variable, int], list[Event]]:
    """A conjunction as the variables that it fixes, and whatever else it says."""
    observed: dict[Variable, int] = {}
    rest = []
    for event in conjuncts(events):
        membership = as_membership(event)
        single = membership and len(membership.states) == 1
        if not (membership and single) or (
            observed.setdefault(membership.variable, membership.states[0]) != membership.states[0]
        ):
            rest.append(event)
    return observed, rest


def as_events(observed: Observed) -> tuple[Event, ...]:
    return tuple(Is.state(variable, state) for variable, state in observed.items())


def truth_table(event: Event, variables: Sequence[Variable]) -> Array:
    shape = [variable.size for variable in variables]
    world = {variable.name: axis for variable, axis in zip(variables, np.indices(shape, sparse=True))}
    return np.broadcast_to(event.holds(world), shape)
