"""What the decisions would earn after each possible observation, with all the observations solved for at once.

A *finding* is a state of one of the variables, and is known from the start. The decisions are eliminated as in
`solving`, with the findings as one more axis. Each stage needs P(finding, known, unknown) for each of its payoffs, and
one batch gives that for every variable, from a pass up its plan and one back down.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number
from probtui.core.decisions.expectations import averaged
from probtui.core.decisions.lotteries import as_lottery
from probtui.core.decisions.payoffs import Payoff, added
from probtui.core.decisions.solving import Solution
from probtui.core.decisions.stages import Requisite, Stages
from probtui.core.inference.batch import consecutive_slices
from probtui.core.inference.batch_worlds import WorldBatch, has_plain_numbers
from probtui.core.inference.problem import Problem
from probtui.core.probability.cpd import CPD
from probtui.core.probability.factor import Factor
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import Variable, world_count

_MOST_CASES_PER_VARIABLE = 500  # a batch of more takes longer than a solution for each variable
_MOST_UNKNOWN_WORLDS = 64  # of one payoff; so few cases cost less than the larger plan that a lottery needs

# What a stage costs in integers. Their length is that of all its tables together.
_SECONDS_PER_PRODUCT = 2e-8
_SECONDS_PER_PRODUCT_BIT = 1e-10
_SECONDS_PER_SQUARE_BIT = 1e-12  # to cancel a weight against a denominator; Euclid's algorithm is quadratic
_MOST_AUTO_SECONDS = 3  # more than for one query, as a stage stands for many


class _NoBatchError(Exception):
    """A batch takes no parameters, closed forms or missing rows, and does not pay where very much is known."""


class _Term(NamedTuple):
    """A payoff to be averaged. The batch has a case for each world of its known and unknown variables."""

    payoff: Payoff
    known: Sequence[Variable]
    unknown: Sequence[Variable]
    tables: Sequence[CPD]  # that it adds to those of the diagram


def earned_after_each(solution: Solution, variables: Sequence[Variable], mode: Mode) -> list[Number | None] | None:
    """None if each variable is better left to a solution of its own."""
    if not variables or solution.stages.diagram.network.names.has_continuous or any(map(is_open, variables)):
        return None
    try:
        return _Findings(solution, variables, mode).earned()
    except _NoBatchError:
        return None


class _Findings:
    """All the findings are the states of one new variable, on which payoffs and weights may depend."""

    def __init__(self, solution: Solution, variables: Sequence[Variable], mode: Mode) -> None:
        self._solution, self._variables, self._mode = solution, variables, mode
        self._stages = Stages(solution.stages.diagram, solution.stages.given, solution.mode, one_of=variables)
        states = tuple(f"{variable.name}={state}" for variable in variables for state in variable.states)
        self._finding = Variable("\0finding", states)  # no user's name can hold a NUL

    def earned(self) -> list[Number | None]:
        """For each variable, Σₓ P(x) MEU(x)."""
        values = added("", self._expected(self._eliminated(), 0), (self._finding,))
        (weights,) = self._weights(self._stages.requisite(self._variables, 0), [()], values.is_rational)
        chances = np.broadcast_to(weights.values, self._finding.size)
        earned = []
        for variable, states in zip(self._variables, consecutive_slices(each.size for each in self._variables)):
            mean = averaged(values.part(variable, states), (), (variable,), chances[states])
            earned.append(mean.at({}))
        return earned

    def _eliminated(self) -> list[Payoff]:
        """The values that are left once every decision is eliminated."""
        stages = self._stages
        waiting: dict[int, list[Payoff]] = defaultdict(list)  # by the stage of the last decision that affects them
        for stage in progress.tracked("eliminating decisions", range(len(stages.decisions), 0, -1)):
            decision = stages.decisions[stage - 1]
            expected = self._expected([*self._solution.utilities_at(stage), *waiting[stage]], stage)
            if not expected:  # the decision has no effect
                continue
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
        mentioned = [variable for payoff in payoffs for variable in self._in_diagram(payoff)]
        requisite = stages.requisite(stages.unknown(mentioned, stage), stage)
        if not requisite.tables:
            return list(payoffs)

        terms = [self._term(payoff, number, requisite, stage) for number, payoff in enumerate(payoffs)]
        with_lotteries = requisite._replace(tables=requisite.tables + [each for term in terms for each in term.tables])
        groups = [(*term.known, *term.unknown) for term in terms]
        is_exact = all(payoff.is_rational for payoff in payoffs)
        expected = []
        for (payoff, _, unknown, _), weights in zip(terms, self._weights(with_lotteries, groups, is_exact)):
            known = [each for each in dict.fromkeys((*weights.variables, *payoff.variables)) if each not in unknown]
            aligned = weights.aligned((*known, *unknown))
            expected.append(averaged(payoff, known, unknown, aligned.reshape(*aligned.shape[: len(known)], -1)))
        return expected

    def _term(self, payoff: Payoff, number: int, requisite: Requisite, stage: int) -> _Term:
        """Each unknown world would be a case of the batch. Where they are many, a lottery has fewer."""
        unknown = self._stages.unknown(self._in_diagram(payoff), stage)
        is_wide = world_count(unknown) > _MOST_UNKNOWN_WORLDS and self._finding not in payoff.variables
        lottery = as_lottery(payoff, number) if is_wide else None
        if lottery is None:
            return _Term(payoff, requisite.known, unknown, [])
        known = [each for each in dict.fromkeys((*requisite.known, *payoff.variables)) if each not in unknown]
        return _Term(lottery.prizes, known, lottery.prizes.variables, [lottery.table])

    def _weights(self, requisite: Requisite, groups: Sequence[Sequence[Variable]], is_exact: bool) -> Iterator[Factor]:
        """For each group, in proportion to P(finding, group), or to P(group) if no finding can tell anything."""
        cases = sum(map(world_count, groups))
        is_too_many = cases > _MOST_CASES_PER_VARIABLE * len(self._variables)
        if is_too_many or not requisite.tables or not has_plain_numbers(requisite.tables):
            raise _NoBatchError
        problem = Problem(requisite.factors, requisite.events)
        hidden = dict.fromkeys(variable for variable in problem.free if variable not in requisite.known)
        informative = [variable.name for variable in self._variables if variable in hidden]
        finding = (self._finding,) if informative else ()
        cells = cases * world_count(finding)
        limits.POLICY_CELLS.check(cells)

        batch = WorldBatch(problem, *groups)
        limits.PLAN_PRODUCTS.check(batch.cost)
        is_exact = is_exact and self._is_exact(problem, batch.cost, cells)
        if informative:
            weights = self._by_finding(dict(zip(informative, batch.joints(informative, is_exact))))
        else:
            (joint,) = batch.joints([next(iter(hidden)).name], is_exact)  # any variable will do, as it is summed out
            weights = joint.sum(axis=0)
        for group, columns in zip(groups, batch.columns):
            variables = (*finding, *group)
            yield Factor(variables, weights[..., columns].reshape([variable.size for variable in variables]))

    def _by_finding(self, joints: Mapping[str, Array]) -> Array:
        """A row for each finding. A variable that has no joint here tells nothing, so its rows are the marginal."""
        marginal = next(iter(joints.values())).sum(axis=0, keepdims=True)
        return np.vstack([joints.get(each.name, marginal.repeat(each.size, axis=0)) for each in self._variables])

    def _is_exact(self, problem: Problem, products: int, cells: int) -> bool:
        """Whether a stage of so many products, which gives so many weights, is to be done in integers."""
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
