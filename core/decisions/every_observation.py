"""What the decisions would earn after each possible observation, with all the observations solved for at once.

A *finding* is a state of one of the variables, and is known from the start. The decisions are eliminated as in
`solving`, with the findings as one more axis. Each stage needs P(finding, known, unknown) for each of its payoffs, and
one batch gives that for every variable, from a pass up its plan and one back down.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number
from probtui.core.decisions.expectations import averaged
from probtui.core.decisions.payoffs import Payoff, added
from probtui.core.decisions.solving import Solution
from probtui.core.decisions.stages import Requisite, Stages
from probtui.core.inference.batch_worlds import WorldBatch, has_plain_numbers
from probtui.core.inference.problem import Problem
from probtui.core.probability.factor import Factor
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import Variable, world_count

_MOST_CASES_PER_VARIABLE = 500  # a batch of more takes longer than a solution for each variable

# What a stage costs in integers. Their length is that of all its tables together.
_SECONDS_PER_PRODUCT = 2e-8
_SECONDS_PER_PRODUCT_BIT = 1e-10
_SECONDS_PER_SQUARE_BIT = 1e-12  # to cancel a weight against a denominator; Euclid's algorithm is quadratic
_MOST_AUTO_SECONDS = 3  # more than for one query, as a stage stands for many


class _NoBatchError(Exception):
    """A batch takes no parameters, closed forms or missing rows, and does not pay where very much is known."""


def earned_after_each(solution: Solution, variables: Sequence[Variable], mode: Mode) -> list[Number | None] | None:
    """None if each variable is better left to a solution of its own."""
    if not variables or solution.stages.diagram.network.names.has_continuous or any(map(is_open, variables)):
        return None
    try:
        return _Findings(solution, variables, mode).earned()
    except _NoBatchError:
        return None


class _Findings:
    def __init__(self, solution: Solution, variables: Sequence[Variable], mode: Mode) -> None:
        self._solution, self._variables, self._mode = solution, variables, mode
        self._stages = Stages(solution.stages.diagram, solution.stages.given, solution.mode, one_of=variables)
        states = tuple(f"{variable.name}={state}" for variable in variables for state in variable.states)
        self._finding = Variable("\0finding", states)  # no user's name can hold a NUL

    def earned(self) -> list[Number | None]:
        """For each variable, Σₓ P(x) MEU(x)."""
        values = added("", self._expected(self._eliminated(), 0), (self._finding,))
        (chances,) = self._weights(self._stages.requisite(self._variables, 0), [()], values.is_rational)
        chances = np.broadcast_to(chances, self._finding.size)
        earned = []
        for variable, end in zip(self._variables, accumulate(variable.size for variable in self._variables)):
            states = slice(end - variable.size, end)
            mean = averaged(values.part(variable, states), (), (variable,), chances[states])
            earned.append(mean.at({}))
        return earned

    def _eliminated(self) -> list[Payoff]:
        """The values that are left once every decision is eliminated."""
        stages = self._stages
        waiting: dict[int, list[Payoff]] = defaultdict(list)  # by the stage of the last decision that affects them
        for stage, decision in progress.tracked("eliminating decisions", list(enumerate(stages.decisions, 1))[::-1]):
            if expected := self._expected([*self._solution.utilities_at(stage), *waiting[stage]], stage):
                known = dict.fromkeys(each for payoff in expected for each in payoff.variables if each != decision)
                options = added(decision.name, expected, (*known, decision))
                value = options.chosen(np.asarray(options.scores.argmax(axis=-1)))
                waiting[stages.last_affecting(self._in_diagram(value))].append(value)
        return waiting[0]

    def _in_diagram(self, payoff: Payoff) -> list[Variable]:
        return [variable for variable in payoff.variables if variable != self._finding]

    def _expected(self, payoffs: Sequence[Payoff], stage: int) -> list[Payoff]:
        """Given the finding and what is known at this stage."""
        if not all(payoff.is_float or payoff.is_rational for payoff in payoffs):
            raise _NoBatchError
        stages = self._stages
        unknowns = [stages.unknown(self._in_diagram(payoff), stage) for payoff in payoffs]
        requisite = stages.requisite([variable for unknown in unknowns for variable in unknown], stage)
        if not requisite.tables:
            return list(payoffs)

        groups = [(*requisite.known, *unknown) for unknown in unknowns]
        is_exact = all(payoff.is_rational for payoff in payoffs)
        expected = []
        for payoff, unknown, weights in zip(payoffs, unknowns, self._weights(requisite, groups, is_exact)):
            given = [self._finding, *requisite.known]
            if len(weights) < self._finding.size:
                given, weights = requisite.known, weights[0]
            known = [*given, *(each for each in payoff.variables if each not in given and each not in unknown)]
            aligned = Factor((*given, *unknown), weights).aligned((*known, *unknown))
            expected.append(averaged(payoff, known, unknown, aligned.reshape(*aligned.shape[: len(known)], -1)))
        return expected

    def _weights(self, requisite: Requisite, groups: Sequence[Sequence[Variable]], is_exact: bool) -> Iterator[Array]:
        """In proportion to P(finding, group). The first axis has length 1 if no finding can tell anything."""
        cases = sum(map(world_count, groups))
        is_too_many = cases > _MOST_CASES_PER_VARIABLE * len(self._variables)
        if is_too_many or not requisite.tables or not has_plain_numbers(requisite.tables):
            raise _NoBatchError
        problem = Problem(requisite.factors, requisite.events)
        hidden = dict.fromkeys(variable for variable in problem.free if variable not in requisite.known)
        telling = [variable.name for variable in self._variables if variable in hidden]
        cells = cases * (self._finding.size if telling else 1)
        limits.POLICY_CELLS.check(cells)

        batch = WorldBatch(problem, *groups)
        limits.PLAN_PRODUCTS.check(batch.cost)
        names = telling or [next(iter(hidden)).name]  # any joint adds up to the weights with no finding
        joints = dict(zip(names, batch.joints(names, is_exact and self._is_exact(problem, batch.cost, cells))))
        joint = untold = joints[names[0]].sum(axis=0, keepdims=True)
        if telling:
            joint = np.vstack([joints.get(each.name, untold.repeat(each.size, axis=0)) for each in self._variables])
        for group, end in zip(groups, accumulate(map(world_count, groups))):
            yield joint[:, end - world_count(group) : end].reshape(-1, *(variable.size for variable in group))

    def _is_exact(self, problem: Problem, products: int, cells: int) -> bool:
        tables = [table.cells for table in problem.tables]
        if self._mode == "float" or any(table.inexact for table in tables):
            return False
        if any(table.irrational for table in tables):
            raise _NoBatchError
        bits = sum(table.bits for table in tables)
        seconds = products * (_SECONDS_PER_PRODUCT + bits * _SECONDS_PER_PRODUCT_BIT)
        seconds += cells * bits**2 * _SECONDS_PER_SQUARE_BIT
        if self._mode == "exact":
            limits.EXACT_SECONDS.check(int(seconds))
        return self._mode == "exact" or seconds < _MOST_AUTO_SECONDS
