"""Solving an influence diagram by eliminating its decisions, the last first (Koller & Friedman, section 23.4).

To eliminate a decision, take the utilities that it can affect, average each over what will still be unknown, add them,
and keep the best option in each case of what will be known. That maximum is a new utility, of earlier variables only.
The other utilities are not touched, so they never have to share one table.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

import numpy as np

from probtui.core.base import progress
from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number
from probtui.core.decisions.comparing import best_of
from probtui.core.decisions.expectations import Expectation
from probtui.core.decisions.payoffs import Payoff, added
from probtui.core.decisions.stages import Diagram, Stages
from probtui.core.inference.ordering import TOO_DENSE_HINT
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cpd import CPD, evenly, function_table
from probtui.core.probability.factor import Factor
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

_ROUNDING = 1e-12  # floats that differ by less than this share of their size are a tie


class Elimination:
    """The elimination of one decision. Its arrays have an axis for each variable known, and then one for the option."""

    def __init__(self, decision: Variable, expectations: Sequence[Expectation], stages: Stages) -> None:
        self.decision = decision
        self.expectations = expectations  # one for each payoff that the decision can affect
        self._stages = stages
        requisite = {variable for expectation in expectations for variable in expectation.known} - {decision}
        self.known = stages.in_order(requisite)  # all that the choice depends on, apart from the evidence
        self._family = (*self.known, decision)
        self.options = added(decision.name, [expectation.result for expectation in expectations], self._family)

    @cached_property
    def is_best(self) -> Array:
        """True for each of the best options. Where all are forbidden, or the case cannot arise, they all tie."""
        if self.options.is_float:
            return self._best_in_floats()
        if self.options.is_rational:
            scores = self.options.scores
            return np.asarray(scores == scores.max(axis=-1, keepdims=True))
        return self._best_one_by_one()

    def _best_in_floats(self) -> Array:
        """Each payoff is compared on its own, so that a huge one on which the options agree hides no small one."""
        allowed = self.options.allowed
        regret, error = np.zeros(allowed.shape), np.zeros(allowed.shape)
        for expectation in self.expectations:
            values = expectation.result.in_floats().over(self._family).values
            greatest = np.where(allowed, values, -np.inf).max(axis=-1, keepdims=True)
            rounding = _ROUNDING * np.maximum(abs(values), abs(greatest))
            shortfall = greatest - values
            falls_short = shortfall > rounding
            np.add(regret, shortfall, out=regret, where=falls_short)
            np.add(error, rounding, out=error, where=falls_short)
        least = np.where(allowed, regret, np.inf).min(axis=-1, keepdims=True)
        return np.asarray(allowed & (regret - error <= least))

    def _best_one_by_one(self) -> Array:
        shape = self.options.values.shape
        chances = (Factor(each.known, each.is_possible).aligned(self._family) for each in self.expectations)
        is_possible = reduce(np.logical_and, chances, np.ones(shape, dtype=bool))
        values = np.where(self.options.forbidden | ~is_possible, np.array(None), self.options.values)
        is_best = np.ones(shape, dtype=bool)
        for case in np.ndindex(shape[:-1]):
            if best := best_of(values[case].tolist(), self._stages.diagram.intervals):
                is_best[case] = np.isin(range(shape[-1]), best)
        return is_best

    @cached_property
    def choices(self) -> Array:
        """The policy: in each case the best option, or the first of those that tie."""
        return np.asarray(self.is_best.argmax(axis=-1))

    @cached_property
    def table(self) -> CPD:
        """The policy as a conditional table."""
        return function_table(self.decision, self.known, self.choices)

    @cached_property
    def value(self) -> Payoff:
        """What the best option earns in each case."""
        return self.options.chosen(self.choices)


class Solution:
    """The best policy, given some evidence. Nothing is worked out until it is asked for."""

    def __init__(self, diagram: Diagram, given: Query, mode: Mode = "auto", knowing: Sequence[Variable] = ()) -> None:
        """`given` is a query with no targets. The variables in `knowing` are seen before the first decision."""
        self.stages = Stages(diagram, given, mode, knowing)
        self.decisions = self.stages.decisions  # those that are not given, in the order in which they are made
        self.mode = mode
        # A diagram shares its solution among threads, so it must do no harm to take a step twice.
        self._steps: dict[int, Elimination] = {}  # by their stages, from the last back
        self._values: dict[int, dict[Variable, Elimination]] = {}  # those whose value is a payoff at each stage
        self._utilities: dict[int, list[Payoff]] = {}

    def utilities_at(self, stage: int) -> list[Payoff]:
        """The utilities of the diagram for which this stage's decision is the last that matters."""
        if stage not in self._utilities:
            utilities = self.stages.utilities.get(stage, ())
            for utility in utilities:
                self.stages.require_payoffs(utility)
            payoffs = [Payoff.of(utility, self.stages.observed, self.mode) for utility in utilities]
            self._utilities.setdefault(stage, payoffs)
        return self._utilities[stage]

    def step(self, decision: Variable) -> Elimination:
        """The elimination of a decision, after that of all the later ones."""
        count, wanted = len(self.decisions), self.decisions.index(decision) + 1
        for stage in range(count - len(self._steps), wanted - 1, -1):
            progress.report("eliminating decisions", count - stage, count)
            expectations = [self._expectation(payoff, stage) for payoff in self._payoffs_at(stage)]
            step = Elimination(self.decisions[stage - 1], expectations, self.stages)
            if expectations:
                self._values.setdefault(self.stages.last_affecting(step.known), {})[step.decision] = step
            self._steps[stage] = step
        return self._steps[wanted]

    def later_values_at(self, stage: int) -> list[Elimination]:
        """Of the steps so far, those whose value this stage's decision is the last to affect."""
        return list(self._values.get(stage, {}).values())

    def _payoffs_at(self, stage: int) -> list[Payoff]:
        return [*self.utilities_at(stage), *(step.value for step in self.later_values_at(stage))]

    def _expectation(self, payoff: Payoff, stage: int) -> Expectation:
        requisite = self.stages.requisite(payoff.variables, stage)
        tables, known, events = requisite
        self.stages.require_rows(tables)
        members = {member for table in tables for member in table.family}
        factors = requisite.factors
        if tables:
            factors += [evenly(variable) for variable in known if variable not in members]
        try:
            return Expectation(payoff, known, factors, events, self.mode)
        except TooLargeError as error:
            if error.hint == TOO_DENSE_HINT:  # its advice is for probabilities
                raise TooLargeError(error.message, "observe more of the variables, or remove some arrows") from None
            raise

    @property
    def steps(self) -> list[Elimination]:
        """One for each decision, the last first."""
        if self.decisions:
            self.step(self.decisions[0])
        return list(self._steps.values())

    def network_under(self, decisions: Iterable[Variable]) -> BayesNet:
        """In which these decisions follow their policies, and the options of the others count alike."""
        return self.stages.network.replacing({decision.name: self.step(decision).table for decision in decisions})

    @cached_property
    def controlled(self) -> list[Expectation]:
        """Given the evidence alone, the expectation of what the decisions earn."""
        last = self.later_values_at(0) if self.steps else []
        return [self._expectation(step.value, 0) for step in last]

    @cached_property
    def earned(self) -> Number:
        """The MEU, without the utilities that no decision affects."""
        return _allowed(_total(self.controlled))

    @cached_property
    def expectations(self) -> list[Expectation]:
        """The terms that add up to the MEU: each utility that no decision is left to affect, and then `controlled`."""
        return [*(self._expectation(payoff, 0) for payoff in self.utilities_at(0)), *self.controlled]

    @cached_property
    def value(self) -> Number | None:
        """The MEU, or None if every policy gives a chance to something forbidden."""
        return _total(self.expectations)

    @property
    def meu(self) -> Number:
        return _allowed(self.value)


def _allowed(value: Number | None) -> Number:
    if value is None:
        raise all_forbidden()
    return value


def _total(expectations: Sequence[Expectation]) -> Number | None:
    """Of some that are given the evidence alone."""
    return added("", [expectation.result for expectation in expectations], ()).at({})


def all_forbidden() -> ProbError:
    return ProbError("whatever is decided, that may lead to a case that the utilities forbid")
