"""Facts: a few statements about probabilities, with nothing else assumed. This is Nilsson's probabilistic logic.

Each fact constrains the weights of the possible worlds, and a query has whatever values those weights can give it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import islice, permutations

from probtui.core.base import limits
from probtui.core.base.errors import ImpossibleError, ProbError, TooLargeError, UnsettledError
from probtui.core.base.numbers import Array, board_text
from probtui.core.base.words import listed
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.fact_constraints import Space, conditions, constraints
from probtui.core.models.fact_solutions import EFFORT, Solutions
from probtui.core.models.fact_statements import Comparison, Fact, Statement, variables_in
from probtui.core.models.fact_system import System
from probtui.core.models.fact_values import Values
from probtui.core.models.model import Factorised
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event, Is, mentioned
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, world_count

# Each fact that might settle a question costs several linear programs to try.
_MOST_SEARCHED_WORLDS = 256
_MOST_SEARCHED_WORLDS_WITH_PRODUCTS = 16
_MOST_SEARCHED_VARIABLES = 4
_FEW_QUESTIONS = 2
SLIGHT_EFFORT = EFFORT // 30  # for each of the many questions behind a hint


class Facts(NetworkModel):
    """Its `network` has the variables, and no arrows or numbers."""

    kind = "a set of facts"
    has_propositions = True
    methods = ("from_facts",)

    def __init__(self, facts: Sequence[Statement], network: BayesNet, effort: int = EFFORT) -> None:
        self.facts: tuple[Statement, ...] = tuple(facts)
        self.network = network
        self.count = world_count(network.variables)  # of possible worlds
        limits.FACT_WORLDS.check(self.count, "that is 12 true/false propositions; a network can hold any number")
        limits.FACTS.check(len(facts))
        self.space = Space(network.variables)
        self._effort = effort
        self._smaller: dict[tuple[Variable, ...], Facts] = {}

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

    def plus(self, fact: Statement, effort: int = EFFORT) -> "Facts":
        """With one more fact, whether or not it agrees with the others."""
        return Facts((*self.facts, fact), self.network, effort)

    def shared_among(self, questions: int) -> "Facts":
        """The same facts, with the work of a few questions to share among many."""
        if self.is_linear or questions <= _FEW_QUESTIONS:
            return self
        return Facts(self.facts, self.network, EFFORT * _FEW_QUESTIONS // questions)

    def worlds(self, events: Sequence[Event]) -> Array:
        """In which worlds all the events hold."""
        return self.space.row(self.space.worlds(events)).astype(bool)

    @cached_property
    def solutions(self) -> Solutions:
        every = (constraint for fact in self.facts for constraint in constraints(self.space, fact))
        stated = list(islice(every, limits.FACT_EQUATIONS.most + 1))
        if len(stated) > limits.FACT_EQUATIONS.most:
            raise TooLargeError(
                f"the facts come to too many equations, and the limit is {limits.FACT_EQUATIONS.most}",
                "that is 7 mutually independent events; a network can hold any number",
            )
        possible = [condition for fact in self.facts for condition in conditions(self.space, fact)]
        return Solutions(System.of(self.space, stated, possible), self._effort)

    @property
    def is_linear(self) -> bool:
        """Whether every product among the facts has a factor that the others settle."""
        return not self.solutions.system.products

    def about(self, query: Conditional) -> "Facts":
        """Fewer facts, on fewer variables, that allow it the same values. Linear ones are quick as they are.

        Facts that share no variable with these, even through others, can be met whatever these do.
        """
        return self if self.is_linear else self._linked_to({*query.asked, *query.contexts, *mentioned(query.evidence)})

    def _linked_to(self, variables: set[Variable]) -> "Facts":
        linked = set(variables)
        for _ in self.facts:  # no chain of links is longer
            linked.update(*(group for group in self._groups if group & linked))
        kept = tuple(variable for variable in self.variables if variable in linked)
        if not kept or len(kept) == len(self.variables):
            return self
        if kept not in self._smaller:
            facts = [fact for fact, group in zip(self.facts, self._groups) if group <= linked]
            self._smaller[kept] = Facts(facts, BayesNet.of_blanks(kept), self._effort)
        return self._smaller[kept]

    @cached_property
    def _groups(self) -> list[set[Variable]]:
        return [variables_in(fact) for fact in self.facts]

    @cached_property
    def is_consistent(self) -> bool | None:
        """None, if that could not be decided."""
        parts = [self] if self.is_linear else map(self._linked_to, self._groups)
        verdicts = {part.solutions.exist for part in parts}
        if False in verdicts:
            return False
        return None if None in verdicts else True

    # Questions

    def values(self, query: Conditional) -> Values:
        """What can be proved of it, which may be nothing."""
        about = self.about(query)
        if about is not self and not self.is_consistent:
            return Values((), are_all=self.is_consistent is False)
        return about.solutions.values(query)

    def answer(self, query: Conditional) -> Values:
        """One value or several. It is an error if the evidence is ruled out, or if neither can be proved."""
        values = self.values(query)
        if values.is_impossible:
            culprits = self._minimal_subset(lambda facts: facts.values(query).is_impossible)
            reason = f", given {listed(map(str, culprits))}" if culprits else ""
            raise ImpossibleError(f"the evidence is impossible: {listed(map(str, query.evidence))} cannot hold{reason}")
        if not values.is_decided:
            raise UnsettledError(
                f"it could not be decided whether the facts fix {query}",
                f"too many unknowns multiply one another; a value for {self.unknown_factors(query)} would help",
            )
        return values

    def require_possible(self, evidence: Sequence[Event]) -> None:
        query = Conditional((), tuple(evidence))
        if self.values(query).is_impossible:
            self.answer(query)

    def unknown_factors(self, query: Conditional) -> str:
        """Those, other than the query, that keep the facts from being linear."""
        others = [factor for factor in self.about(query).solutions.system.unknowns() if factor != query]
        return listed(map(str, others[:_MOST_SEARCHED_VARIABLES] or [query]), "or")

    def is_open(self, query: Conditional) -> bool:
        """Whether the facts are known to leave it more than one value."""
        return self.values(query).is_open

    # Stating a fact

    def with_facts(self, facts: Sequence[Statement]) -> "Facts":
        """Together they are often linear, where the first few alone are not."""
        more = Facts((*self.facts, *facts), self.network)
        return more if more.is_consistent is not False else reduce(Facts.with_fact, facts, self)

    def with_fact(self, fact: Statement) -> "Facts":
        """With one more fact, or an error that names those that it contradicts."""
        more = self.plus(fact)
        if more.is_consistent is not False:
            return more
        culprits = self._minimal_subset(lambda facts: facts.plus(fact, SLIGHT_EFFORT).is_consistent is False)
        contradicted = listed(map(str, culprits)) or "logic itself"
        raise ProbError(f"{fact} contradicts {contradicted}", self._allowed_values(fact))

    def _allowed_values(self, fact: Statement) -> str | None:
        """A hint, if the fact's number is what is wrong with it."""
        if not isinstance(fact, Fact | Comparison) or len(fact.queries) != 1:
            return None
        values = self.values(fact.queries[0])
        if not values.is_interval:
            return None
        low, high = values.ends
        if isinstance(fact, Fact) and low <= fact.value <= high:
            return None
        if low == high:
            return f"it has to be {board_text(low)}; `undo` takes back a fact"
        return f"it has to lie between {board_text(low)} and {board_text(high)}"

    def _minimal_subset(self, holds: Callable[["Facts"], bool]) -> list[Statement]:
        """Facts of which something holds. Each in turn is dropped if it can be shown not to be needed."""
        kept = list(self.facts)
        for fact in self.facts:
            without = [other for other in kept if other is not fact]
            if holds(Facts(without, self.network, SLIGHT_EFFORT)):
                kept = without
        return kept

    # What would settle a question

    def settling(self, query: Conditional) -> Iterator[Conditional]:
        """Simple probabilities, not yet known, any one of which would fix the answer."""
        if self.count > (_MOST_SEARCHED_WORLDS if self.is_linear else _MOST_SEARCHED_WORLDS_WITH_PRODUCTS):
            return
        hasty = self if self.is_linear else Facts(self.facts, self.network, SLIGHT_EFFORT)
        for candidate in self._simple_probabilities(query):
            if candidate != query and hasty._would_settle(candidate, query):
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
        trials = self.values(candidate).inside()
        for value in trials:
            after = self.plus(Fact(candidate, value), SLIGHT_EFFORT)
            if not after.is_linear or after.values(query).only is None:
                return False
        return bool(trials)
