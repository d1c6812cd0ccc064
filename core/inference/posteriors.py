"""Every variable's posterior at once."""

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
from probtui.core.inference.guards import impossible, is_possible, needed_holes, require_rows
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cpd import refuse_parameters
from probtui.core.probability.events import Event, Observed, as_events, separate

Posteriors = dict[str, list[Number]]

_KEPT_CELLS = 80_000_000


class Compiled:
    """Floating-point posteriors by one program for the whole network, wherever that will do."""

    def __init__(self, network: BayesNet) -> None:
        self.program: Program | None = None
        if all(t.cells.holes is None and not t.cells.symbolic and t.shape[-1] > 1 for t in network) and network:
            # The network's own variables come first in the results, and any helpers after them.
            tables = [
                *(table.parts()[-1] for table in network),
                *(part for table in network for part in table.parts()[:-1]),
            ]
            problem = Problem(tables, ())
            self.number = problem.number
            with suppress(TooLargeError):  # evidence may yet cut it down to size
                self.program = Program(problem) if 2 * sum(problem.plan.cells) < _KEPT_CELLS else None

    def run(self, observed: Observed) -> Sequence[float] | None:
        if not self.program:
            return None
        return self.program.run({self.number[variable.name]: state for variable, state in observed.items()})


_compiled: WeakKeyDictionary[BayesNet, Compiled] = WeakKeyDictionary()


def float_posteriors(network: BayesNet, observed: Observed) -> Sequence[float]:
    """All the posteriors end to end. The network is compiled the first time."""
    compiled = _compiled.get(network) or _compiled.setdefault(network, Compiled(network))
    if found := compiled.run(observed):
        return found
    refuse_parameters(network, "floating point")
    return [as_float(value) for values in _planned(network, as_events(observed), "float").values() for value in values]


def posteriors(network: BayesNet, evidence: Sequence[Event], mode: Mode) -> Posteriors:
    observed, compound = separate(evidence)
    if mode != "float" or compound or any(table.cells.symbolic for table in network):
        return _planned(network, evidence, mode)
    values = iter(float_posteriors(network, observed))
    return {variable.name: list(islice(values, variable.size)) for variable in network.variables}


def _planned(network: BayesNet, evidence: Sequence[Event], mode: Mode) -> Posteriors:
    """By a plan made for this very evidence, in any arithmetic."""
    problem = Problem(network, evidence)
    if any(table.cells.holes is not None for table in network):
        linked = problem.connected(network.variables)
        require_rows(network, evidence, [table for table in network.factors(network.variables) if table.name in linked])
    found = _solve(problem, mode)
    if found is None or (not found and not is_possible(network, evidence)):
        raise impossible(network, evidence)
    return {
        variable.name: found.get(variable.name)
        or [
            (float if mode == "float" else Fraction)(state == problem.observed[variable.name])
            for state in range(variable.size)
        ]
        for variable in network.variables
    }


def answerable(network: BayesNet, evidence: Sequence[Event]) -> BayesNet:
    """The network without the variables whose posterior rests on a missing row."""
    lacking = [table.name for table, _ in needed_holes(network, evidence, list(network))]
    if not lacking:
        return network
    lost = reach(lacking, network.children.__getitem__)
    if any(variable.name in lost for event in evidence for variable in event.variables):
        return BayesNet()
    return BayesNet(table for table in network if table.name not in lost)


def _solve(problem: Problem, mode: Mode) -> Posteriors | None:
    """The posteriors of the unobserved variables, or None if the evidence is impossible."""
    if not problem.free:
        return {}
    plan = problem.plan
    plan.check(2 * sum(plan.cells))

    def run(arithmetic: Arithmetic) -> dict[int, Array]:
        return marginals(
            plan, problem.leaves(arithmetic), arithmetic.ones([]), arithmetic.matmul, problem.number.values()
        )

    arithmetic = problem.arithmetic(mode, passes=3)
    weights = run(arithmetic)
    if arithmetic is FLOATS and weights[0].sum() < SAFE_FLOAT:
        arithmetic = LOGARITHMS
        weights = run(arithmetic)
    if not any(arithmetic.numbers(weights[0], [])):
        return None
    return {name: arithmetic.normalised(weights[number]) for name, number in problem.number.items()}
