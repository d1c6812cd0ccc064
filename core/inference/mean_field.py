"""Mean field (Koller and Friedman, 11.5.1): the product Q(X₁) ⋯ Q(Xₙ) that is locally nearest to the posterior.

It climbs the energy functional F(Q) = Σ E[ln φ] + H(Q), a lower bound on ln Z, one variable at a time:
Q(x) is set in proportion to exp Σ E[ln φ | x], over the factors that mention X.

A zero has no logarithm, so it is counted apart. A state's `risk` is the number of zeros that it can expect to meet,
and a state with any risk gets no weight. If every state has some, the variable takes the one with the least.
"""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.factor_graph import FactorGraph, Stack, softmax
from probtui.core.inference.waves import Schedule, Update
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Observed, truth_table
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable

MOST_ROUNDS = 1000  # it always settles, but near a tie between two answers only slowly
TOLERANCE = 1e-9  # a smaller change in every probability counts as none
_SAME_RISK = 1e-12  # rounding must not break a tie


class Round(NamedTuple):
    beliefs: Array  # Q, by variable and state
    bound: float  # −∞ while Q gives weight to an impossible world
    change: float  # the largest in any probability


class Expectation(NamedTuple):
    """Under Q, for each state of a variable."""

    score: Array  # E[ln φ], over the cells that are not 0
    risk: Array


class _Split(NamedTuple):
    """A stack with its zeros set apart."""

    variables: Array
    finite: Array
    zeros: Array | None

    @staticmethod
    def of(stack: Stack) -> "_Split":
        zeros = np.isneginf(stack.logs)
        return _Split(stack.variables, np.where(zeros, 0, stack.logs), zeros.astype(float) if zeros.any() else None)

    def averaged(self, values: Array, beliefs: Array) -> Array:
        """Over all the variables but the first."""
        for axis in range(self.variables.shape[1] - 1, 0, -1):
            values = np.einsum("f...s,fs->f...", values, beliefs[self.variables[:, axis], : values.shape[-1]])
        return values


class MeanField:
    """The variables that are not observed are updated in the order given."""

    def __init__(self, tables: Sequence[Potential], variables: Sequence[Variable], observed: Observed) -> None:
        self.tables, self.observed = tables, observed
        self.variables = [variable for variable in variables if variable not in observed]
        self.number = {variable: number for number, variable in enumerate(self.variables)}
        states = {variable.name: state for variable, state in observed.items()}
        self.graph = FactorGraph.over(self.variables, tables, states)
        scopes = self.graph.scopes
        self._log_ones = self.graph.log_ones(range(len(self.variables)))
        self._constant = sum(float(logs) for logs, scope in zip(self.graph.logs, scopes) if not scope)
        each_once = self.graph.stacks((factor, scope[0]) for factor, scope in enumerate(scopes) if scope)
        self._each_once = list(map(_Split.of, each_once))

    def rounds(self, most: int = MOST_ROUNDS) -> list[Round]:
        """The uniform start, and then each round until Q settles."""
        schedule = Schedule(self.graph)
        updates = list(map(self._update, schedule.waves))
        uniform = softmax(self._log_ones)
        rounds = [Round(uniform, self.bound(uniform), np.inf)]
        for beliefs in islice(schedule.sweeps(uniform, updates), most):
            progress.report("updating the mean field", len(rounds), most)
            change = float(abs(beliefs - rounds[-1].beliefs).max(initial=0))
            rounds.append(Round(beliefs, self.bound(beliefs), change))
            if change < TOLERANCE:
                break
        return rounds

    def _update(self, wave: Sequence[int]) -> Update:
        stacks = self.graph.stacks(
            (factor, variable) for variable in wave for factor in self.graph.mentioning[variable]
        )
        variables = np.array(wave)
        return Update(variables, partial(self._updated, variables, list(map(_Split.of, stacks))))

    def _updated(self, wave: Array, splits: Sequence[_Split], beliefs: Array) -> Array:
        """The new Q of each variable: in proportion to exp E[ln φ], among its states of least risk."""
        score, risk = self._expected(wave, splits, beliefs)
        least = risk.min(axis=1, keepdims=True)
        allowed = np.where(risk <= least * (1 + _SAME_RISK), score, -np.inf)
        updated = softmax(allowed)
        if least.any():  # to share among states that tie could leave every variable waiting for another to choose
            is_taken = np.arange(score.shape[1]) == allowed.argmax(axis=1, keepdims=True)
            updated = np.where(least > 0, is_taken, updated)
        return updated

    def _expected(self, wave: Array, splits: Sequence[_Split], beliefs: Array) -> Expectation:
        score = self._log_ones[wave]
        risk = -score  # a column that is no state of the variable is never the least risky
        for split in splits:
            rows, size = wave.searchsorted(split.variables[:, 0]), split.finite.shape[1]
            np.add.at(score[:, :size], rows, split.averaged(split.finite, beliefs))
            if split.zeros is not None:
                np.add.at(risk[:, :size], rows, split.averaged(split.zeros, beliefs))
        return Expectation(score, risk)

    def expectation(self, variable: int, factors: Sequence[int], beliefs: Array) -> Expectation:
        """What these factors add to the update of one of their variables."""
        splits = [_Split.of(stack) for stack in self.graph.stacks((factor, variable) for factor in factors)]
        score, risk = self._expected(np.array([variable]), splits, beliefs)
        size = self.variables[variable].size
        return Expectation(score[0, :size], risk[0, :size])

    def energy(self, beliefs: Array) -> float:
        """Σ E[ln φ], over all the factors."""
        energy = self._constant
        for split in self._each_once:
            first = beliefs[split.variables[:, 0], : split.finite.shape[1]]
            if split.zeros is not None and (first * split.averaged(split.zeros, beliefs)).any():
                return -np.inf
            energy += float((first * split.averaged(split.finite, beliefs)).sum())
        return energy

    def bound(self, beliefs: Array) -> float:
        return self.energy(beliefs) + entropy(beliefs)

    def marginal(self, variable: Variable, beliefs: Array) -> Array:
        if variable in self.observed:
            return np.asarray(np.identity(variable.size)[self.observed[variable]])
        return np.asarray(beliefs[self.number[variable], : variable.size])


def entropy(beliefs: Array) -> float:
    """H(Q), in nats: that of a product is the sum of its factors'."""
    positive = beliefs[beliefs > 0]
    return float(-(positive * np.log(positive)).sum()) + 0.0  # never −0


def values_under(field: MeanField, beliefs: Array, query: Conditional) -> Array:
    """The rows of the answer, from the product of the marginals."""
    joint = multiplied(Factor([variable], field.marginal(variable, beliefs)) for variable in query.asked)
    if query.events:
        joint *= Factor(query.asked, truth_table(And(query.events), query.asked))
    return np.asarray(joint.onto(query.targets).values, dtype=float).ravel()
