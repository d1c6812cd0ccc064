"""Facts: a few probabilities, with no independence assumed. Each is a linear equation over the possible worlds."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.numbers import Array, board_text
from probtui.core.base.simplex import Polytope
from probtui.core.base.words import listed
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.model import Factorised
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, Is, mentioned, truth_table
from probtui.core.probability.variable import Variable

Range = tuple[Fraction, Fraction]


class Fact(NamedTuple):
    """P(events | evidence) = value, which also says that the evidence is possible."""

    query: Conditional
    value: Fraction

    def __str__(self) -> str:
        return f"{self.query} = {board_text(self.value)}"


class Facts(NetworkModel):
    """Its `network` has the variables, and no arrows or numbers."""

    kind = "a set of facts"
    has_propositions = True
    methods = ("from_facts",)

    def __init__(self, facts: Sequence[Fact], network: BayesNet) -> None:
        self.facts = tuple(facts)
        self.network = network
        self.count = math.prod(variable.size for variable in network.variables)
        limits.FACT_WORLDS.check(self.count, "that is 12 true/false propositions; a network can hold any number")
        limits.FACTS.check(len(facts))
        self._polytopes: dict[tuple[Event, ...], Polytope] = {}

    def factorised(self, variables: Iterable[Variable]) -> Factorised:
        raise ProbError(
            "that needs a network, and there are only facts", "ask P(…), `worlds` or `check`, or type `new`"
        )

    def with_network(self, network: BayesNet) -> "Facts":
        """The only edit that facts allow is a new variable."""
        is_kept = all(network[table.name] is table for table in self.network)
        if not is_kept or any(table.parents or not table.is_blank for table in network):
            raise ProbError(
                "facts stand in place of a network", "state it with `given`, or type `new` to build a network"
            )
        return Facts(self.facts, network)

    def plus(self, fact: Fact) -> "Facts":
        """With one more fact, whether or not it agrees with the others."""
        return Facts((*self.facts, fact), self.network)

    def worlds(self, events: Sequence[Event]) -> Array:
        """In which worlds all the events hold."""
        return truth_table(And(events), self.variables).ravel() if events else np.ones(self.count, dtype=bool)

    @cached_property
    def _equations(self) -> Array:
        """P(a, b) − value · P(b) = 0 for each fact, in integers."""
        rows = [
            self.worlds(query.evidence).astype(object)
            * (self.worlds(query.events).astype(object) * value.denominator - value.numerator)
            for query, value in self.facts
        ]
        return np.array(rows, dtype=object).reshape(-1, self.count)

    def _given(self, evidence: Sequence[Event]) -> Polytope:
        """The facts have no constant term, so the worlds can be scaled until the evidence weighs 1 (Charnes and
        Cooper).
        """
        key = tuple(evidence)
        if key not in self._polytopes:
            rows = np.vstack([self._equations, self.worlds(evidence).astype(int)])
            self._polytopes[key] = Polytope(rows, np.array([0] * len(self.facts) + [1]))
        return self._polytopes[key]

    def range(self, query: Conditional) -> Range | None:
        """The least and the greatest value that the facts allow, or None if they rule the evidence out."""
        polytope, inside = self._given(query.evidence), self.worlds((*query.events, *query.evidence)).astype(int)
        return None if polytope.is_empty else (polytope.least(inside), -polytope.least(-inside))

    def is_open(self, query: Conditional) -> bool:
        low, high = self.answer(query)
        return low < high

    def answer(self, query: Conditional) -> Range:
        if found := self.range(query):
            return found
        culprits = self._fewest(lambda facts: facts.range(query) is None)
        reason = f", given {listed(map(str, culprits))}" if culprits else ""
        raise ImpossibleError(f"the evidence is impossible: {listed(map(str, query.evidence))} cannot hold{reason}")

    @property
    def is_consistent(self) -> bool:
        # Distributions that each make one condition possible can be mixed into one that makes them all so.
        return not any(self._given(evidence).is_empty for evidence in {fact.query.evidence for fact in self.facts})

    def with_fact(self, fact: Fact) -> "Facts":
        more = self.plus(fact)
        if more.is_consistent:
            return more
        others = self._fewest(lambda facts: not facts.plus(fact).is_consistent)
        allowed = self.range(fact.query)
        hint = None
        if allowed and not allowed[0] <= fact.value <= allowed[1]:
            low, high = map(board_text, allowed)
            hint = (
                f"it has to be {low}; `undo` takes back a fact"
                if low == high
                else f"it has to lie between {low} and {high}"
            )
        raise ProbError(f"{fact} contradicts {listed(map(str, others)) or 'logic itself'}", hint)

    def _fewest(self, holds: Callable[["Facts"], bool]) -> list[Fact]:
        """Facts of which something holds, and none of which can go."""
        kept = list(self.facts)
        for fact in self.facts:
            if holds(Facts(rest := [other for other in kept if other is not fact], self.network)):
                kept = rest
        return kept

    def settling(self, query: Conditional) -> Iterator[Conditional]:
        """Simple probabilities, not yet known, any one of which would fix the answer."""
        nearby = dict.fromkeys((*mentioned((*query.events, *query.evidence)), *self.variables))
        atoms = [Is.state(variable, variable.truth or 0) for variable in nearby][:4]
        candidates = [Conditional((a,)) for a in atoms] + [Conditional((a,), (b,)) for a, b in permutations(atoms, 2)]
        candidates += [Conditional((a,), (b.complement(),)) for a, b in permutations(atoms, 2) if b.variable.size == 2]
        for candidate in candidates if self.count <= 256 else ():
            if candidate != query and (bounds := self.range(candidate)) and bounds[0] < bounds[1]:
                trials = (Fact(candidate, bounds[0] + (bounds[1] - bounds[0]) * Fraction(part, 17)) for part in (3, 13))
                after = (self.plus(trial).range(query) for trial in trials)
                if all(found and found[0] == found[1] for found in after):
                    yield candidate
