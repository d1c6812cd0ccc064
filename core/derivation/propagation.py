"""Pearl's belief propagation on a polytree (Probabilistic Reasoning in Intelligent Systems, 4.3).

π messages go with the arrows, and carry the support of causes. λ messages go against them, and carry that of effects.
A variable's belief is the product of the two. For one query, only the messages towards its target are needed.
"""

from collections.abc import Collection, Sequence

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import equation
from probtui.core.base.graph import Graph, reach, reversed_graph
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import Work, names_of
from probtui.core.derivation.factors import Named, grouped, weights_of
from probtui.core.document.step import Detail, Step
from probtui.core.inference.grounding import Report
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Observed, as_events
from probtui.core.probability.factor import Factor
from probtui.core.probability.variable import Variable


def check_targets(work: Work) -> None:
    if len(work.targets) > 1:
        raise ProbError(
            "messages answer for one variable at a time", "use junction or elimination for a joint distribution"
        )


def derive(work: Work) -> tuple[list[Step], list[Number]]:
    steps, factors = messages(work, work.observed, cut=())
    return steps, weights_of(factors, work)


def messages(work: Work, observed: Observed, cut: Collection[Variable]) -> tuple[list[Step], list[Named]]:
    """The messages towards the target, and last P(target, observed). Arrows out of `cut` variables are absorbed."""
    check_targets(work)
    tables = {table.name: table for table in work.tables}
    polytree = {}
    for name, table in tables.items():
        polytree[name] = [parent.name for parent in table.parents if parent not in cut and parent.name in tables]

    passing = _Passing(work, observed, polytree)
    receivers = _receivers(polytree, names_of(work.targets))
    for name, receiver in reversed(receivers.items()):  # the farthest first
        passing.visit(tables[name], receiver)

    last = Named("f", passing.beliefs)
    claim = equation(work.board.p((*work.targets, *as_events(observed))), last.definition)
    summary = "π goes with the arrows, and λ against them."
    steps = [
        *grouped("Messages", summary, len(passing.steps), lambda: passing.steps),
        Step("Belief", [claim], last.working, Detail.BRIEF),
    ]
    return steps, [*passing.made, last]


def _receivers(polytree: Graph, targets: Sequence[str]) -> dict[str, str | None]:
    """Each node's neighbour on the way to the target. A piece of the graph without it gets a root of its own."""
    children = reversed_graph(polytree)
    receivers: dict[str, str | None] = {}
    for root in (*targets, *polytree):
        if root not in receivers:
            receivers.update(reach([root], lambda name: [*polytree[name], *children[name]]))
    return receivers


class _Passing:
    """The messages that have been sent so far."""

    def __init__(self, work: Work, observed: Observed, polytree: Graph) -> None:
        self.work = work
        self.observed = observed
        self.polytree = polytree
        self.from_parents: dict[str, list[Named]] = {name: [] for name in polytree}  # π
        self.from_children: dict[str, list[Named]] = {name: [] for name in polytree}  # λ
        self.beliefs: list[Named] = []  # one for each root
        self.made: list[Named] = []
        self.steps: list[Step] = []

    def visit(self, table: CPD, receiver: str | None) -> None:
        """Send a node's one message, once it has heard from all its other neighbours. A root forms its belief."""
        name, variable = table.name, table.variable
        if isinstance(table, Report) and receiver is not None and receiver in self.polytree[name]:
            self._send_likelihood(table, receiver)
            return
        conditional = self._conditional(table, self._cut_parents(table))
        causes = [conditional, *self.from_parents[name]]
        effects = list(self.from_children[name])
        if variable in self.observed:
            effects.append(_indicator(variable, self.observed[variable]))

        if receiver is not None and receiver in self.polytree[name]:
            others = [member for member in conditional.variables if member.name != receiver]
            message = Named(f"λ {name}→{receiver}", [*effects, *causes], others)
            self.from_children[receiver].append(message)
            self._record(message, message.name)
            return

        support = Named("π", causes, [member for member in conditional.variables if member != variable])
        self._record(support, f"π of {name}")
        if receiver is not None:
            message = Named(f"π {name}→{receiver}", [support, *effects])
            self.from_parents[receiver].append(message)
            self._record(message, message.name)
        else:
            belief = Named("belief", [support, *effects], [] if variable in self.work.targets else [variable])
            self.beliefs.append(belief)
            self._record(belief, f"π · λ at {name}")

    def _send_likelihood(self, report: Report, receiver: str) -> None:
        """Virtual evidence is Pearl's dummy child, whose λ message is simply the likelihood."""
        likelihood = self._conditional(report, {report.variable: self.observed[report.variable]})
        message = Named(f"λ {report.name}→{receiver}", [likelihood])
        self.from_children[receiver].append(message)
        self._record(message, message.name)

    def _record(self, factor: Named, rule: str) -> None:
        self.made.append(factor)
        self.steps.append(factor.step(rule))

    def _cut_parents(self, table: CPD) -> Observed:
        """The states of the parents whose arrows are absorbed."""
        linked = self.polytree[table.name]
        return {parent: self.observed[parent] for parent in table.parents if parent.name not in linked}

    def _conditional(self, table: CPD, known: Observed) -> Named:
        """A node's table, reduced by what is known."""
        free = [variable for variable in table.family if variable not in known]
        factor = Named.given("P", free, lambda: Factor.of(table, self.work.shows_exactly).reduced(known))
        factor.label = self.work.board.entry(table, known)
        return factor


def _indicator(variable: Variable, state: int) -> Named:
    """Evidence, as the message of a dummy child: 1 at the observed state, and 0 at the others."""
    values = np.zeros(variable.size, dtype=object)
    values[state] = 1
    return Named.given("λ observed", [variable], lambda: Factor([variable], values))
