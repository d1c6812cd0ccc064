"""An influence diagram, or decision network (Russell & Norvig, section 16.5; Koller & Friedman, chapter 23)."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.graph import topological_order
from probtui.core.base.numbers import is_formula
from probtui.core.base.words import counted, listed
from probtui.core.decisions.comparing import Interval, allowed_values
from probtui.core.decisions.policy_network import PolicyNetwork, Tie
from probtui.core.decisions.solving import Solution
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.probability.conditional import written
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.core.probability.events import as_events, separate
from probtui.core.probability.evidence import Intervention
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable


class InfluenceDiagram(NetworkModel):
    """Its `network` holds the chance nodes, the decisions and the utilities. The utilities add."""

    kind = "an influence diagram"

    def __init__(self, network: BayesNet, interval: Interval | None = None) -> None:
        """A parameter may be taken to lie in an interval, over which the best policy is the same."""
        self.network = network
        self._interval = interval
        self._declared = [table for table in network if isinstance(table, Decision)]
        limits.DECISIONS.check(len(self._declared))
        self.utilities = [table for table in network if isinstance(table, Utility)]
        for utility in self.utilities:
            if children := network.children_of(utility.name):
                raise ProbError(f"{utility.name} is a utility, so {children[0]} cannot depend on it")

    @cached_property
    def decisions(self) -> list[Decision]:
        """In the order in which they are made: that of the arrows, and otherwise as declared."""
        # With the other nodes first, a decision waits for nothing but the decisions among its ancestors.
        tables = sorted(self.network, key=lambda table: isinstance(table, Decision))
        order = topological_order({table.name: table.scope[:-1] for table in tables})
        return [table for table in map(self.network.__getitem__, order) if isinstance(table, Decision)]

    def known_at(self, decision: Decision) -> list[Variable]:
        """No forgetting: its own parents, and every earlier decision with the parents of that."""
        earlier = self.decisions[: self.decisions.index(decision)]
        return list(dict.fromkeys([*(member for each in earlier for member in each.family), *decision.parents]))

    @cached_property
    def intervals(self) -> list[Interval]:
        """Where the parameters of its probabilities may lie."""
        symbolic = [table for table in self.network if table.has_cells and table.cells.symbolic]
        cells = (cell for table in symbolic for part in table.parts() for cell in part.cells.filled.flat)
        parameters = {parameter for cell in cells if is_formula(cell) for parameter in cell.free_symbols}
        allowed = [allowed_values(parameter, symbolic) for parameter in parameters]
        return [self._interval, *allowed] if self._interval else allowed

    # As a Bayesian network

    @cached_property
    def _solution(self) -> Solution:
        return Solution(self, Query())

    def _under_policy(self, query: Query) -> PolicyNetwork:
        return PolicyNetwork(self, query, lambda: self._solution)

    def factorised(self, variables: Iterable[Variable]) -> BayesNet:
        return self._under_policy(Query()).network.network_for(variables)

    def factorised_for(self, query: Query) -> BayesNet:
        network = self._under_policy(query).network
        return network.network_for(query.horizon())

    def graph_for(self, query: Query) -> BayesNet:
        """For d-separation. A decision depends on all that it remembers, or on nothing if it is given."""
        observed, _ = separate(query.hard_part.evidence)
        given = {*observed, *query.hard_part.contexts}.difference(query.targets)
        parents = {table: () if table.variable in given else self.known_at(table) for table in self.decisions}
        return self.network.replacing({table.name: Decision(table.variable, known) for table, known in parents.items()})

    def with_decisions_set(self, query: Query) -> Query:
        """A decision that is given is set, and so it is no evidence of what was known when it was made."""
        observed, _ = separate(query.hard_part.evidence)
        already_set = {intervention.variable for intervention in query.interventions}
        unset = [table.variable for table in self.decisions if table.variable not in already_set]
        settings = [Intervention(variable, observed[variable]) for variable in unset if variable in observed]
        return query._replace(interventions=(*query.interventions, *settings))

    def assumptions(self, query: Query) -> list[str]:
        followed = self._under_policy(query)
        steps = [step for table in self.decisions for step in followed.steps if step.decision == table.variable]
        if not steps:
            return []
        names = listed((step.decision.name for step in steps), "and")
        notes = [f"This assumes that {names} {'follows' if len(steps) == 1 else 'follow'} the best policy."]
        for step in steps:
            if ties := followed.ties(step):
                notes.append(_tie_note(step.decision, ties))
        return notes

    def with_network(self, network: BayesNet) -> NetworkModel:
        for old in (*self._declared, *self.utilities):
            if old.name in network and not isinstance(network[old.name], type(old)):
                kind = "a decision" if isinstance(old, Decision) else "a utility"
                raise ProbError(f"{old.name} is {kind}, and has no probabilities")
        return with_decisions(network)


def _tie_note(decision: Variable, ties: Sequence[Tie]) -> str:
    known, options = ties[0]
    place = f" given {written(as_events(known))}" if known else ""
    others = f" So it is in {counted(len(ties) - 1, 'other tie')}." if len(ties) > 1 else ""
    return f"For {decision.name}, {listed(options, 'and')} tie{place}, and the first is taken.{others}"


def with_decisions(network: BayesNet) -> NetworkModel:
    """An influence diagram, unless the network has only chance nodes."""
    has_other_nodes = any(isinstance(table, Decision | Utility) for table in network)
    return InfluenceDiagram(network) if has_other_nodes else network
