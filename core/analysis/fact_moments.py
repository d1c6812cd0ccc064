"""The range that facts allow a statistic, where it is linear in the weights of the worlds."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.analysis.laws import OpenError, gathered
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, as_fraction, board_text, difference, product, total
from probtui.core.models.facts import Facts
from probtui.core.probability.events import Event
from probtui.core.probability.random_variables import Constant, Product, RandomVariable, Sum
from probtui.core.probability.statistic import Statistic
from probtui.core.probability.variable import worlds


class End(NamedTuple):
    """Of a range: a distribution of the random variable that the facts allow, or at least approach."""

    law: dict[Number, Number]
    is_reached: bool

    @property
    def mean(self) -> Number:
        return total(map(product, self.law.items()))


class MeanRange(NamedTuple):
    of: RandomVariable
    low: End
    high: End

    @property
    def is_settled(self) -> bool:
        return self.low.mean == self.high.mean


def linear_range(facts: Facts, statistic: Statistic, evidence: Sequence[Event], reason: OpenError) -> MeanRange:
    """That of the expectation which is the statistic: for SD its square, and for Corr the covariance."""
    if facts.is_linear and statistic.name == "E":
        return _mean_range(facts, statistic.arguments[0], evidence)
    if facts.is_linear and statistic.name in ("Var", "SD", "Cov", "Corr"):
        x, y = statistic.arguments[0], statistic.arguments[-1]
        for known, other in ((x, y), (y, x)):  # Cov(X, Y) = E[(X − μ) Y], once μ = E[X] is settled
            mean = _mean_range(facts, known, evidence)
            if mean.is_settled:
                centred = _less(known, mean.low.mean)
                return _mean_range(facts, Product([centred, centred if x == y else other]), evidence)
    raise no_range(statistic, reason)


def no_range(statistic: Statistic, reason: OpenError) -> ProbError:
    return ProbError(
        f"{reason.message}, and {statistic.name} rests on it",
        "it is not linear in the unknown probabilities, so it has no exact range here; give more facts",
    )


def _less(x: RandomVariable, mean: Number) -> RandomVariable:
    negated = difference(0, mean)
    return Sum([x, Constant(board_text(negated), negated)], f"{x.text} − {board_text(mean)}")


def _mean_range(facts: Facts, x: RandomVariable, evidence: Sequence[Event]) -> MeanRange:
    """A linear program for each end."""
    names, agrees = [variable.name for variable in facts.variables], facts.worlds(evidence)
    values = [
        as_fraction(x.at(dict(zip(names, world)))) if is_kept else Fraction(0)
        for world, is_kept in zip(worlds(facts.variables), agrees)
    ]
    scale = math.lcm(*(value.denominator for value in values))
    costs = np.array([int(value * scale) for value in values], dtype=object)
    cone, given = facts.solutions.system.cone, facts.space.worlds(evidence)

    def end(direction: int) -> End:
        weights = [share.fraction for share in cone.cheapest(direction * costs, given)]
        law: dict[Number, Number] = gathered((v, w) for v, w, is_kept in zip(values, weights, agrees) if is_kept and w)
        cost = sum((weight * cost for weight, cost in zip(weights, costs)), Fraction(0))
        just_there = costs * cost.denominator - facts.space.row(given) * cost.numerator
        return End(law, is_reached=not cone.plus(just_there, "=").allowing(given).is_empty)

    return MeanRange(x, end(1), end(-1))
