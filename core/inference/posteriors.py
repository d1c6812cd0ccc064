"""Every variable's posterior at once: one pass up the plan and one down, as in a junction tree."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from weakref import WeakKeyDictionary

from probtui.core.base.errors import TooLargeError
from probtui.core.base.graph import reach
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number, as_float
from probtui.core.inference.arithmetic import FLOATS, LOGARITHMS, SAFE_FLOAT, Arithmetic
from probtui.core.inference.compiled import Program
from probtui.core.inference.contraction import marginals
from probtui.core.inference.draw_posteriors import one_by_one
from probtui.core.inference.guards import impossible, is_possible, needed_holes, require_rows
from probtui.core.inference.joint_table import MOST_WORLDS, JointTable
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.model import Factorised
from probtui.core.probability.cpd import CPD, refuse_parameters
from probtui.core.probability.events import Event, Observed, as_events, mentioned, separate
from probtui.core.probability.variable import Variable, world_count

Posteriors = dict[str, list[Number]]

_MOST_KEPT_CELLS = 80_000_000  # floats that a compiled program may hold on to between queries: 640 MB
_PASSES = 3  # the way down costs twice as much as the way up


class Compiled:
    """Floating-point posteriors by one program for the whole network, wherever that will do."""

    def __init__(self, network: BayesNet) -> None:
        self.program: Program | JointTable | None = None
        self.number: dict[str, int] = {}
        if not network or not all(map(_can_be_compiled, network)):
            return
        # The network's own variables come first in the results, and any helpers after them.
        own_tables, helper_tables = [], []
        for table in network:
            *helpers, own = table.parts()
            own_tables.append(own)
            helper_tables += helpers
        if not helper_tables and world_count(network.variables) <= MOST_WORLDS:
            self.number = {table.name: number for number, table in enumerate(own_tables)}
            self.program = JointTable(own_tables)
            return
        problem = Problem([*own_tables, *helper_tables], ())
        self.number = problem.number
        with suppress(TooLargeError):  # evidence may yet cut it down to size
            if _cells_of_both_passes(problem) < _MOST_KEPT_CELLS:
                self.program = Program(problem)

    def run(self, observed: Observed) -> Sequence[float] | None:
        """None if there is no program, or if it cannot answer for this evidence."""
        if not self.program:
            return None
        return self.program.run({self.number[variable.name]: state for variable, state in observed.items()})


def _can_be_compiled(table: CPD) -> bool:
    return table.cells.holes is None and not (table.cells.symbolic or table.is_wide) and table.fixed_state is None


def _cells_of_both_passes(problem: Problem) -> int:
    return 2 * sum(problem.plan.cells)


_compiled: WeakKeyDictionary[BayesNet, Compiled] = WeakKeyDictionary()


def float_posteriors(network: BayesNet, observed: Observed) -> Sequence[float]:
    """All the posteriors end to end. The network is compiled the first time."""
    compiled = _compiled.get(network)
    if compiled is None:
        compiled = _compiled[network] = Compiled(network)
    values = compiled.run(observed)
    if values:
        return values
    refuse_parameters(network, "floating point")
    planned = _planned(network, as_events(observed), "float")
    return [as_float(value) for posterior in planned.values() for value in posterior]


def posteriors(network: Factorised, evidence: Sequence[Event], mode: Mode) -> Posteriors:
    """P(X | evidence) for each variable X, by its name."""
    if not isinstance(network, BayesNet):
        return _solved(network, Problem.on(network, evidence), evidence, mode)
    observed, compound = separate(evidence)
    if mode != "float" or compound or any(table.cells.symbolic for table in network):
        return _planned(network, evidence, mode)
    values = iter(float_posteriors(network, observed))
    return {variable.name: list(islice(values, variable.size)) for variable in network.variables}


def _planned(network: BayesNet, evidence: Sequence[Event], mode: Mode) -> Posteriors:
    """By a plan made for this very evidence, in any arithmetic."""
    if any(table.is_wide for table in network):
        return one_by_one(network, evidence, mode)
    problem = Problem(network, evidence)
    if any(table.cells.holes is not None for table in network):
        linked = problem.connected(network.variables)
        require_rows(network, evidence, [table for table in network.factors(network.variables) if table.name in linked])
    return _solved(network, problem, evidence, mode)


def _solved(network: Factorised, problem: Problem, evidence: Sequence[Event], mode: Mode) -> Posteriors:
    if not problem.free and not is_possible(network, evidence):
        raise impossible(network, evidence)
    unobserved = _marginals(problem, mode) if problem.free else {}
    if unobserved is None:
        raise impossible(network, evidence)

    found = {}
    for variable in network.variables:
        if variable.name in unobserved:
            found[variable.name] = unobserved[variable.name]
        else:
            found[variable.name] = _point_mass(variable, problem.observed[variable.name], mode)
    return found


def _point_mass(variable: Variable, observed_state: int, mode: Mode) -> list[Number]:
    number_type = float if mode == "float" else Fraction
    return [number_type(1 if state == observed_state else 0) for state in range(variable.size)]


def answerable(network: BayesNet, evidence: Sequence[Event]) -> BayesNet:
    """The network without the variables whose posterior rests on a missing row."""
    lacking = [table.name for table, _ in needed_holes(network, evidence, list(network))]
    if not lacking:
        return network
    lost = reach(lacking, network.children.__getitem__)  # they and their descendants
    if any(variable.name in lost for variable in mentioned(evidence)):
        return BayesNet()
    return BayesNet(table for table in network if table.name not in lost)


def _marginals(problem: Problem, mode: Mode) -> Posteriors | None:
    """The posteriors of the unobserved variables, or None if the evidence is impossible."""
    plan = problem.plan
    plan.check(_cells_of_both_passes(problem))

    def weights_in(arithmetic: Arithmetic) -> dict[int, Array]:
        """P(X, evidence) for each variable, by its number. Any one of them sums to P(evidence)."""
        leaves = problem.leaves(arithmetic)
        return marginals(plan, leaves, arithmetic.ones([]), arithmetic.matmul, problem.number.values())

    arithmetic = problem.arithmetic(mode, _PASSES)
    weights = weights_in(arithmetic)
    if arithmetic is FLOATS and weights[0].sum() < SAFE_FLOAT:  # it may have underflowed
        arithmetic = LOGARITHMS
        weights = weights_in(arithmetic)
    if not any(arithmetic.numbers(weights[0], [])):
        return None
    return {name: arithmetic.normalised(weights[number]) for name, number in problem.number.items()}
