"""The named rules of probability, for the events that some facts speak of.

Events are sets of worlds, held as the bits of an integer, so two spellings of one event are one quantity. Each is
written in the first spelling that it was met in, so the order in which rules are listed matters.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from probtui.core.base.expression import Expression, minus, over, plus, times
from probtui.core.models.fact_constraints import Space, Worlds
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, Is, Not, Or, mentioned
from probtui.core.probability.variable import BOOLEAN

Quantity = tuple[Worlds, Worlds]  # P(A | B) is known by the worlds of A ∧ B and of B

# There are rules for every pair of events, so the search is kept to a few events.
_MOST_BASIC_EVENTS = 10
_MOST_PARTITIONS = 4  # variables of which every state is an event
_MOST_STATES = 8  # of a variable to sum over


class Rule(NamedTuple):
    """`result = formula(*needs)`. The formula is written once with symbols, and once with their values."""

    name: str
    result: Quantity
    needs: Sequence[Quantity]
    formula: Callable[..., Expression]
    is_stated: bool = False  # it holds by one of the facts, and is no law of probability


class Rulebook:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.everything = space.everything
        self.events: dict[Worlds, Sequence[Event]] = {self.everything: ()}
        self.names: dict[Quantity, Conditional] = {}
        self.partitions: list[list[Worlds]] = []
        self.pool: list[Worlds] = []

    def quantity(self, query: Conditional) -> Quantity:
        return self._p(self._worlds(query.events), self._worlds(query.evidence))

    def speak_of(self, sides: Sequence[Sequence[Event]]) -> None:
        self.partitions = self._partitions(sides)
        self.pool = self._pool(sides)

    # The events that rules may speak of

    def _partitions(self, sides: Sequence[Sequence[Event]]) -> list[list[Worlds]]:
        """For each variable mentioned, the worlds of each of its states."""
        partitions = []
        for variable in mentioned(event for side in sides for event in side):
            if variable.size <= _MOST_STATES:
                partitions.append([self._worlds([Is.state(variable, state)]) for state in range(variable.size)])
        return partitions

    def _pool(self, sides: Sequence[Sequence[Event]]) -> list[Worlds]:
        """The variables' states and the events in the facts, with their negations."""
        first_states = [partition[0] for partition in self.partitions]
        basics = _distinct([*first_states, *map(self._worlds, sides)])[:_MOST_BASIC_EVENTS]
        all_states = [state for partition in self.partitions[:_MOST_PARTITIONS] for state in partition]
        pool = _distinct([*basics, *all_states])
        literals = [event for event in pool if len(mentioned(self.events[event])) == 1]
        for a, b in permutations(literals, 2):  # met first, so that these get their plainest names
            self._or(a, b)
            self._and(a, b)
        pool = _distinct([*pool, *map(self._not, pool)])
        return [event for event in pool if event not in (0, self.everything)]

    def _worlds(self, events: Sequence[Event]) -> Worlds:
        worlds = self.space.worlds(events)
        self.events.setdefault(worlds, events)
        return worlds

    def _event(self, a: Worlds) -> Event:
        events = self.events[a]
        return events[0] if len(events) == 1 else And(events)

    def _not(self, a: Worlds) -> Worlds:
        self.events.setdefault(self.everything ^ a, (Not(self._event(a)),))
        return self.everything ^ a

    def _and(self, a: Worlds, b: Worlds) -> Worlds:
        self.events.setdefault(a & b, tuple(dict.fromkeys((*self.events[a], *self.events[b]))))
        return a & b

    def _or(self, a: Worlds, b: Worlds) -> Worlds:
        self.events.setdefault(a | b, (Or((self._event(a), self._event(b))),))
        return a | b

    def _p(self, a: Worlds, given: Worlds | None = None) -> Quantity:
        if given is None:
            given = self.everything
        quantity = (a & given, given)
        self.names.setdefault(quantity, Conditional(tuple(self.events[a]), tuple(self.events[given])))
        return quantity

    # The rules

    def rules(self) -> Iterator[Rule]:
        for a in self.pool:
            yield from self._rules_for_one(a)
        for a, b in permutations(self.pool, 2):
            if a & b:
                yield from self._rules_for_two(a, b)

    def _rules_for_one(self, a: Worlds) -> Iterator[Rule]:
        p = self._p
        yield Rule("Negation", p(a), [p(self._not(a))], complement)
        for states in self.partitions:
            if len(states) <= len(BOOLEAN):  # an event and its negation, which the rules for two events cover
                continue
            if a in states:
                yield Rule("Negation", p(a), [p(b) for b in states if b != a], complement)
                continue
            result, terms = p(a), []
            for b in states:
                terms += [p(a, b), p(b)]
            yield Rule("Total probability", result, terms, _weighted_sum)
            yield Rule("Marginalisation", result, [p(self._and(a, b)) for b in states], sum_of)

    def _rules_for_two(self, a: Worlds, b: Worlds) -> Iterator[Rule]:
        p = self._p
        both, either, not_b = self._and(a, b), self._or(a, b), self._not(b)
        only_a = self._and(a, not_b)
        yield Rule("Bayes' rule", p(a, b), [p(b, a), p(a), p(b)], _bayes)
        yield Rule("Conditioning", p(a, b), [p(both), p(b)], over)
        yield Rule("Product rule", p(both), [p(a, b), p(b)], product_of)
        yield Rule("Product rule", p(b), [p(both), p(a, b)], over)
        yield Rule("Negation", p(a, b), [p(self._not(a), b)], complement)
        if either != self.everything:
            neither = self._and(self._not(a), not_b)
            yield Rule("Negation", p(neither), [p(either)], complement)
        yield Rule("Inclusion–exclusion", p(either), [p(a), p(b), p(both)], _inclusion_exclusion)
        yield Rule("Inclusion–exclusion", p(both), [p(a), p(b), p(either)], _inclusion_exclusion)
        yield Rule("Inclusion–exclusion", p(a), [p(either), p(both), p(b)], _inclusion_exclusion)
        yield Rule("Total probability", p(a), [p(a, b), p(b), p(a, not_b), p(not_b)], _weighted_sum)
        yield Rule("Total probability", p(b), [p(a), p(a, b), p(a, not_b)], _weight_in_mixture)
        yield Rule("Marginalisation", p(a), [p(both), p(only_a)], sum_of)
        yield Rule("Marginalisation", p(both), [p(a), p(only_a)], minus)


def _distinct(events: Sequence[Worlds]) -> list[Worlds]:
    return list(dict.fromkeys(events))


def sum_of(*terms: Expression) -> Expression:
    return plus(terms)


def product_of(*factors: Expression) -> Expression:
    return times(factors)


def complement(*others: Expression) -> Expression:
    return minus(1, plus(others))


def _bayes(likelihood: Expression, prior: Expression, evidence: Expression) -> Expression:
    return over(times((likelihood, prior)), evidence)


def _inclusion_exclusion(first: Expression, second: Expression, overlap: Expression) -> Expression:
    return minus(plus((first, second)), overlap)


def _weighted_sum(*terms: Expression) -> Expression:
    """P(a | b₁) P(b₁) + P(a | b₂) P(b₂) + …, from its factors in that order."""
    return plus(times(pair) for pair in zip(terms[::2], terms[1::2]))


def _weight_in_mixture(a: Expression, a_given_b: Expression, a_given_not_b: Expression) -> Expression:
    """P(a) = P(a | b) P(b) + P(a | ¬b) (1 − P(b)), solved for P(b)."""
    return over(minus(a, a_given_not_b), minus(a_given_b, a_given_not_b))
