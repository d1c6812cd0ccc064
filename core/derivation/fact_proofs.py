"""The shortest chain of named rules from the facts to a probability, by forward chaining.

Events are sets of worlds, held as the bits of an integer, so two spellings of one event are one quantity. Each is
written in the first spelling that it was met in, so the order in which rules are listed matters.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import permutations
from operator import add, mul, sub, truediv
from typing import NamedTuple

import numpy as np

from probtui.core.base.expression import Expression, Operation, Term, concluding, equation, minus, over, plus, times
from probtui.core.derivation.fact_board import FactBoard
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, Is, Not, Or, mentioned
from probtui.core.probability.variable import BOOLEAN

Worlds = int
Quantity = tuple[Worlds, Worlds]  # P(A | B) is known by the worlds of A ∧ B and of B

# There are rules for every pair of events, so the search is kept to a few events.
_MOST_BASIC_EVENTS = 10
_MOST_PARTITIONS = 4  # variables of which every state is an event
_MOST_STATES = 8  # of a variable to sum over

_OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {"+": add, "−": sub, "·": mul, "/": truediv}


class Rule(NamedTuple):
    """`result = formula(*needs)`. The formula is written once with symbols, and once with their values."""

    name: str
    result: Quantity
    needs: Sequence[Quantity]
    formula: Callable[..., Expression]


class _Known(NamedTuple):
    value: Fraction
    rule: Rule | None  # None for a fact
    cost: int  # how many rules lead to it


class Proof:
    def __init__(self, board: FactBoard, query: Conditional) -> None:
        self.board = board
        self.facts = facts = board.facts
        self.everything = (1 << facts.count) - 1
        self.events: dict[Worlds, Sequence[Event]] = {self.everything: ()}
        self.names: dict[Quantity, Conditional] = {}

        queries = [query, *(fact.query for fact in facts.facts)]
        quantities = [self._p(self._worlds(each.events), self._worlds(each.evidence)) for each in queries]
        # These keep the user's own spelling; of two spellings, the first.
        for quantity, spelling in zip(reversed(quantities), reversed(queries)):
            self.names[quantity] = spelling
        self.goal, *given = quantities
        self.known = {quantity: _Known(fact.value, None, 0) for quantity, fact in zip(given, facts.facts)}

        sides = [side for each in queries for side in (each.events, each.evidence) if side]
        self.partitions = self._partitions(sides)
        self.pool = self._pool(sides)
        self._search()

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
        packed = np.packbits(self.facts.worlds(events), bitorder="little")
        worlds = int.from_bytes(packed.tobytes(), "little")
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
        yield Rule("Negation", p(a), [p(self._not(a))], _complement)
        for states in self.partitions:
            if len(states) <= len(BOOLEAN):  # an event and its negation, which the rules for two events cover
                continue
            if a in states:
                yield Rule("Negation", p(a), [p(b) for b in states if b != a], _complement)
                continue
            result, terms = p(a), []
            for b in states:
                terms += [p(a, b), p(b)]
            yield Rule("Total probability", result, terms, _weighted_sum)
            yield Rule("Marginalisation", result, [p(self._and(a, b)) for b in states], _sum)

    def _rules_for_two(self, a: Worlds, b: Worlds) -> Iterator[Rule]:
        p = self._p
        both, either, not_b = self._and(a, b), self._or(a, b), self._not(b)
        only_a = self._and(a, not_b)
        yield Rule("Bayes' rule", p(a, b), [p(b, a), p(a), p(b)], _bayes)
        yield Rule("Conditioning", p(a, b), [p(both), p(b)], over)
        yield Rule("Product rule", p(both), [p(a, b), p(b)], _product)
        yield Rule("Product rule", p(b), [p(both), p(a, b)], over)
        yield Rule("Negation", p(a, b), [p(self._not(a), b)], _complement)
        if either != self.everything:
            neither = self._and(self._not(a), not_b)
            yield Rule("Negation", p(neither), [p(either)], _complement)
        yield Rule("Inclusion–exclusion", p(either), [p(a), p(b), p(both)], _inclusion_exclusion)
        yield Rule("Inclusion–exclusion", p(both), [p(a), p(b), p(either)], _inclusion_exclusion)
        yield Rule("Inclusion–exclusion", p(a), [p(either), p(both), p(b)], _inclusion_exclusion)
        yield Rule("Total probability", p(a), [p(a, b), p(b), p(a, not_b), p(not_b)], _weighted_sum)
        yield Rule("Total probability", p(b), [p(a), p(a, b), p(a, not_b)], _weight_in_mixture)
        yield Rule("Marginalisation", p(a), [p(both), p(only_a)], _sum)
        yield Rule("Marginalisation", p(both), [p(a), p(only_a)], minus)

    # The search

    def _search(self) -> None:
        """Apply every rule until nothing gets cheaper."""
        rules = list(self.rules())
        improved = True
        while improved:
            improved = False
            for rule in rules:
                if self._apply(rule):
                    improved = True

    def steps(self) -> list[Step] | None:
        """None if the rules do not reach the goal."""
        if self.goal not in self.known:
            return None
        *lemmas, goal = dict.fromkeys(self._proof(self.goal))
        return [*map(self._step, lemmas), self._step(goal, concludes=True)]

    def lemmas(self, queries: Sequence[Conditional]) -> list[Step] | None:
        """The steps to those that are not stated. None, unless each is stated or is what the stated ones leave of 1."""
        steps = []
        for query in queries:
            quantity = self._p(self._worlds(query.events), self._worlds(query.evidence))
            known = self.known.get(quantity)
            if not known or (known.rule and (known.cost > 1 or known.rule.formula is not _complement)):
                return None
            if known.rule:
                steps.append(self._step(quantity))
        return steps

    def _apply(self, rule: Rule) -> bool:
        """Record the rule's result, if it is new or reached more cheaply. Returns whether it was."""
        known = self.known
        if not all(needed in known for needed in rule.needs):
            return False
        cost = 1 + sum(known[needed].cost for needed in rule.needs)
        if rule.result in known and known[rule.result].cost <= cost:
            return False
        if self._has_impossible_condition(rule.result):
            return False
        both, given = rule.result
        if both == given and rule.result != self.goal:  # such as P(a ∨ b | a) = 1, which nobody would write down
            return False
        try:
            value = _evaluate(self._with_numbers(rule))
        except ZeroDivisionError:
            return False
        known[rule.result] = _Known(value, rule, cost)
        return True

    def _has_impossible_condition(self, quantity: Quantity) -> bool:
        _, given = quantity
        condition = self.known.get((given, self.everything))
        return condition is not None and condition.value == 0

    def _with_numbers(self, rule: Rule) -> Expression:
        return rule.formula(*(self.known[needed].value for needed in rule.needs))

    def _proof(self, quantity: Quantity) -> Iterator[Quantity]:
        """The quantity, after all that had to be derived for it."""
        rule = self.known[quantity].rule
        if rule:
            for needed in rule.needs:
                if self.known[needed].rule:
                    yield from self._proof(needed)
        yield quantity

    def _term(self, quantity: Quantity) -> Term:
        query = self.names[quantity]
        return self.board.p(query.left, query.right)

    def _step(self, quantity: Quantity, concludes: bool = False) -> Step:
        value, rule, _ = self.known[quantity]
        if not rule:
            return Step("Given", [equation(self._term(quantity), value)])
        symbols = rule.formula(*map(self._term, rule.needs))
        claim = equation(self._term(quantity), symbols, self._with_numbers(rule), value)
        return Step(rule.name, [concluding(claim) if concludes else claim])


def _distinct(events: Sequence[Worlds]) -> list[Worlds]:
    return list(dict.fromkeys(events))


def _sum(*terms: Expression) -> Expression:
    return plus(terms)


def _product(*factors: Expression) -> Expression:
    return times(factors)


def _complement(*others: Expression) -> Expression:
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


def _evaluate(expression: Expression) -> Fraction:
    if isinstance(expression, Operation):
        return reduce(_OPERATIONS[expression.sign], map(_evaluate, expression.operands))
    assert isinstance(expression, (int, Fraction)), "facts are rational, and rules only do arithmetic on them"
    return Fraction(expression)
