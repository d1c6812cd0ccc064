"""Pearl's belief propagation on a polytree (Probabilistic Reasoning in Intelligent Systems, 4.3), in his notation.

π messages go with the arrows, and carry the support of causes. λ messages go against them, and carry that of effects.
A message is a function of the arrow's parent, and bears the name of its child. A variable's belief is the product of
its π and its λ. For one query, only the messages towards its target are needed.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term
from probtui.core.base.graph import Graph, find_loop, reach, reversed_graph
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import names_of
from probtui.core.derivation.factoring import sum_product
from probtui.core.derivation.factoring.factors import factor_step, grouped, opening_level, weights_of
from probtui.core.derivation.factoring.named import NamedFactor
from probtui.core.derivation.work import Work
from probtui.core.document.step import Step
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Observed
from probtui.core.probability.factor import Factor
from probtui.core.probability.variable import Variable


def check_targets(work: Work) -> None:
    if len(work.targets) > 1:
        raise ProbError(
            "messages answer for one variable at a time", "use junction or elimination for a joint distribution"
        )


def derive(work: Work) -> tuple[list[Step], list[Number]]:
    steps, belief = messages(work, work.observed, work.goal())
    return steps, weights_of(belief, work)


def cut_graph(work: Work, known: Observed) -> dict[str, list[str]]:
    """A known state is filled into the tables of its children, which cuts the arrows out of its variable."""
    if not work.board.has_arrows:
        return sum_product.factor_graph(work.tables, known)
    return {table.name: [parent.name for parent in table.family[:-1] if parent not in known] for table in work.tables}


def messages(work: Work, known: Observed, goal: Term) -> tuple[list[Step], NamedFactor]:
    """The messages towards the target, and its belief. That is the `goal`, P(target, known)."""
    check_targets(work)
    polytree = cut_graph(work, known)
    receivers = _receivers(polytree, names_of(work.targets))
    if not work.board.has_arrows:
        if find_loop(polytree):
            raise ProbError("the compound event ties variables into a loop", "use cutset or junction")
        return sum_product.messages(work, known, goal, polytree, receivers)
    tables = {table.name: table for table in work.tables if isinstance(table, CPD)}
    passing = _Passing(work, known, polytree)
    for name, receiver in reversed(receivers.items()):  # the farthest first
        passing.visit(tables[name], receiver)

    belief = NamedFactor("BEL", passing.at_roots)
    level = opening_level([*passing.rules, belief])

    def each_message() -> Iterator[Step]:
        return (factor_step(rule, factor, work.board, level) for factor, rule in passing.rules.items())

    steps = grouped("Messages", "π goes with the arrows, and λ against them.", len(passing.rules), each_message)
    return [*steps, factor_step("Belief", belief, work.board, level, goal)], belief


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

    def __init__(self, work: Work, known: Observed, polytree: Graph) -> None:
        self.work = work
        self.known = known
        self.polytree = polytree
        self.from_parents: dict[str, list[NamedFactor]] = {name: [] for name in polytree}  # π
        self.from_children: dict[str, list[NamedFactor]] = {name: [] for name in polytree}  # λ
        # The target's π and λ, and a constant for each piece that is cut off from it.
        self.at_roots: list[NamedFactor] = []
        self.rules: dict[NamedFactor, str] = {}  # each factor that is made, with the heading of its step
        self._constants = 0

    def visit(self, table: CPD, receiver: str | None) -> None:
        """Send a node's one message, once it has heard from all its other neighbours."""
        name = table.name
        causes = [self._conditional(table), *self.from_parents[name]]
        effects = self._lambda(table.variable)
        if receiver is None and table.variable in self.work.targets:
            self.at_roots += [self._pi(table.variable, causes), *effects]
        elif receiver is None:
            self.at_roots.append(self._constant([*effects, *causes]))
        elif receiver in self.polytree[name]:
            others = [variable for variable in causes[0].variables if variable.name != receiver]
            message = NamedFactor("λ", [*effects, *causes], others[::-1], subscript=name)
            self.from_children[receiver].append(self._record(message, f"{name} → {receiver}"))
        else:
            if effects:
                message = NamedFactor("π", [self._pi(table.variable, causes), *effects], subscript=receiver)
            else:
                message = NamedFactor("π", causes, _parents(table.variable, causes), subscript=receiver)
            self.from_parents[receiver].append(self._record(message, f"{name} → {receiver}"))

    def _conditional(self, table: CPD) -> NamedFactor:
        """A target keeps all its states, even if it is in a cutset."""
        known = {variable: self.known[variable] for variable in table.family if variable in self.known}
        if table.variable in self.work.targets:
            known.pop(table.variable, None)
        return NamedFactor.of_table(table, self.work, known)

    def _pi(self, variable: Variable, causes: Sequence[NamedFactor]) -> NamedFactor:
        """π(X): its table, weighed by the messages of its parents."""
        return self._record(NamedFactor("π", causes, _parents(variable, causes)), f"π of {variable.name}")

    def _lambda(self, variable: Variable) -> list[NamedFactor]:
        """λ(X): the product of the messages of its children. With none it is 1, and is left out."""
        effects = self.from_children[variable.name]
        if variable in self.known and variable in self.work.targets:
            return [_indicator(variable, self.known[variable])]
        if len(effects) <= 1:
            return effects
        return [self._record(NamedFactor("λ", effects), f"λ of {variable.name}")]

    def _constant(self, factors: Sequence[NamedFactor]) -> NamedFactor:
        """The probability of the evidence in a piece of the graph that has no target."""
        variables = NamedFactor("", factors).variables
        if not variables and len(factors) == 1:
            return factors[0]
        self._constants += 1
        return self._record(NamedFactor(f"c{self._constants}", factors, variables), "Constant")

    def _record(self, factor: NamedFactor, rule: str) -> NamedFactor:
        self.rules[factor] = rule
        return factor


def _parents(variable: Variable, causes: Sequence[NamedFactor]) -> list[Variable]:
    """Those that are not known. The first of the causes is the variable's table."""
    return [member for member in causes[0].variables if member != variable]


def _indicator(variable: Variable, state: int) -> NamedFactor:
    """The λ of a variable that is known: 1 at its state, and 0 at the others."""
    values = np.zeros(variable.size, dtype=object)
    values[state] = 1
    return NamedFactor.of("λ", Factor([variable], values))
