"""Facts: a few probabilities, with no independence assumed. This is Nilsson's probabilistic logic.

Each fact is a linear equation in the weights of the possible worlds, so linear programming bounds any query.
"""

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
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, world_count

Range = tuple[Fraction, Fraction]

# Each fact that might settle a question costs several linear programs to try.
_MOST_SEARCHED_WORLDS = 256
_MOST_SEARCHED_VARIABLES = 4
_TRIAL_SHARES = (Fraction(3, 17), Fraction(13, 17))  # of the way through a range; no textbook's number falls on these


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
        self.count = world_count(network.variables)  # of possible worlds
        limits.FACT_WORLDS.check(self.count, "that is 12 true/false propositions; a network can hold any number")
        limits.FACTS.check(len(facts))
        self._polytopes: dict[tuple[Event, ...], Polytope] = {}

    def factorised(self, variables: Iterable[Variable]) -> Factorised:
        raise ProbError(
            "that needs a network, and there are only facts", "ask P(…), `worlds` or `check`, or type `new`"
        )

    def require_events_alone(self, query: Query) -> None:
        """Soft evidence has no prior to weigh here, and an intervention no arrows to cut."""
        if not query.is_plain:
            condition = (*query.interventions, *query.soft)[0]
            raise ProbError(f"{condition} needs a network, and there are only facts", "give events, or type `new`")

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
        rows = []
        for query, value in self.facts:
            a = self.worlds(query.events).astype(object)
            b = self.worlds(query.evidence).astype(object)
            rows.append(a * b * value.denominator - b * value.numerator)
        return np.array(rows, dtype=object).reshape(-1, self.count)

    def _given(self, evidence: Sequence[Event]) -> Polytope:
        """The weights of the worlds that meet the facts, scaled so that the evidence weighs 1.

        The equations have no constant term, so they allow that, and it makes a conditional probability linear in the
        weights: the Charnes–Cooper transformation.
        """
        key = tuple(evidence)
        if key not in self._polytopes:
            left_sides = np.vstack([self._equations, self.worlds(evidence).astype(int)])
            right_sides = np.array([*(0 for _ in self.facts), 1])
            self._polytopes[key] = Polytope(left_sides, right_sides)
        return self._polytopes[key]

    def range(self, query: Conditional) -> Range | None:
        """The least and the greatest value that the facts allow, or None if they rule the evidence out."""
        polytope = self._given(query.evidence)
        if polytope.is_empty:
            return None
        objective = self.worlds((*query.events, *query.evidence)).astype(int)
        return polytope.least(objective), -polytope.least(-objective)

    def extremes(self, query: Conditional) -> list[list[Fraction]]:
        """Weights of the worlds that meet the facts and make the answer least, and weights that make it greatest."""
        objective = self.worlds((*query.events, *query.evidence)).astype(int)
        points = [self._given(query.evidence).lowest_point(costs) for costs in (objective, -objective)]
        sums = map(sum, points)
        return [[weight / whole for weight in point] for point, whole in zip(points, sums)]

    def is_open(self, query: Conditional) -> bool:
        """Whether the facts leave it more than one value."""
        low, high = self.answer(query)
        return low < high

    def answer(self, query: Conditional) -> Range:
        """The range, or an error that names the facts that rule the evidence out."""
        bounds = self.range(query)
        if bounds:
            return bounds
        culprits = self._minimal_subset(lambda facts: facts.range(query) is None)
        reason = f", given {listed(map(str, culprits))}" if culprits else ""
        raise ImpossibleError(f"the evidence is impossible: {listed(map(str, query.evidence))} cannot hold{reason}")

    @property
    def is_consistent(self) -> bool:
        # Distributions that each make one condition possible can be mixed into one that makes them all so.
        conditions = {fact.query.evidence for fact in self.facts}
        return not any(self._given(evidence).is_empty for evidence in conditions)

    def with_fact(self, fact: Fact) -> "Facts":
        """With one more fact, or an error that names those that it contradicts."""
        more = self.plus(fact)
        if more.is_consistent:
            return more
        culprits = self._minimal_subset(lambda facts: not facts.plus(fact).is_consistent)
        contradicted = listed(map(str, culprits)) or "logic itself"
        raise ProbError(f"{fact} contradicts {contradicted}", self._allowed_values(fact))

    def _allowed_values(self, fact: Fact) -> str | None:
        """A hint, if the fact's value is what is wrong with it."""
        bounds = self.range(fact.query)
        if not bounds or bounds[0] <= fact.value <= bounds[1]:
            return None
        low, high = map(board_text, bounds)
        if low == high:
            return f"it has to be {low}; `undo` takes back a fact"
        return f"it has to lie between {low} and {high}"

    def _minimal_subset(self, holds: Callable[["Facts"], bool]) -> list[Fact]:
        """Facts of which something holds, and none of which can go. Each in turn is dropped if it is not needed."""
        kept = list(self.facts)
        for fact in self.facts:
            without = [other for other in kept if other is not fact]
            if holds(Facts(without, self.network)):
                kept = without
        return kept

    def settling(self, query: Conditional) -> Iterator[Conditional]:
        """Simple probabilities, not yet known, any one of which would fix the answer."""
        if self.count > _MOST_SEARCHED_WORLDS:
            return
        for candidate in self._simple_probabilities(query):
            if candidate != query and self._would_settle(candidate, query):
                yield candidate

    def _simple_probabilities(self, query: Conditional) -> Iterator[Conditional]:
        """Each P(a), P(a | b) and P(a | ¬b) of a few variables, the query's own first."""
        variables = dict.fromkeys((*mentioned((*query.events, *query.evidence)), *self.variables))
        atoms = [Is.state(variable, variable.truth or 0) for variable in variables][:_MOST_SEARCHED_VARIABLES]
        for a in atoms:
            yield Conditional((a,))
        for a, b in permutations(atoms, 2):
            yield Conditional((a,), (b,))
        for a, b in permutations(atoms, 2):
            if b.variable.is_binary:
                yield Conditional((a,), (b.complement(),))

    def _would_settle(self, candidate: Conditional, query: Conditional) -> bool:
        """Whether the candidate is open, and each trial value for it leaves the query just one."""
        bounds = self.range(candidate)
        if not bounds or bounds[0] == bounds[1]:
            return False
        low, high = bounds
        for share in _TRIAL_SHARES:
            after = self.plus(Fact(candidate, low + (high - low) * share)).range(query)
            if not after or after[0] != after[1]:
                return False
        return True
