"""Every variable's posterior at once."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from probtui.core.base.errors import TooLargeError
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Array, Number
from probtui.core.inference.arithmetic import FLOATS, LOGARITHMS, SAFE_FLOAT, Arithmetic, Mode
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
        self.network = network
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

    def __call__(self, observed: Observed) -> Sequence[float]:
        if self.program and (found := self.program.run({self.number[v.name]: state for v, state in observed.items()})):
            return found
        refuse_parameters(self.network, "floating point")
        return [value for values in _planned(self.network, as_events(observed), "float").values() for value in values]


def posteriors(network: BayesNet, evidence: Sequence[Event], mode: Mode) -> Posteriors:
    observed, compound = separate(evidence)
    if mode != "float" or compound or any(table.cells.symbolic for table in network):
        return _planned(network, evidence, mode)
    values = iter(network.compiled(observed))
    return {variable.name: list(islice(values, variable.size)) for variable in network.variables}


def _planned(network: BayesNet, evidence: Sequence[Event], mode: Mode) -> Posteriors:
    """By a plan made for this very evidence, in any arithmetic."""
    problem = Problem(network, evidence)
    if any(table.cells.holes is not None for table in network):
        require_rows(network, evidence, problem.connected(network.variables))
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
