"""The expectation of a payoff, in each case of what is known: Σₓ P(x | known) payoff(x, known).

The payoffs are never shifted or rescaled, so a huge one that has no chance changes nothing.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from probtui.core.base import limits
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, is_formula
from probtui.core.decisions.payoffs import TOO_MUCH_KNOWN_HINT, Payoff, as_objects, over, plus, times
from probtui.core.inference.arithmetic import FLOATS, INTEGERS, LOGARITHMS
from probtui.core.inference.problem import Problem
from probtui.core.probability.cells import Cells
from probtui.core.probability.events import Event
from probtui.core.probability.factor import Factor
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable, world_count

_QUICK_EXACT_CELLS = 50_000  # `auto` averages exactly over a table of up to this size, in a fraction of a second
_SMALL_POSTERIOR = 4000  # cells; a larger one is worth a second plan to avoid


class Expectation:
    def __init__(
        self,
        payoff: Payoff,
        known: Sequence[Variable],
        tables: Sequence[Potential],
        events: Sequence[Event],
        mode: Mode,
    ) -> None:
        """Where the events hold, the product of the tables is in proportion to the posterior."""
        self.payoff = payoff
        self.known = tuple(known)
        self.unknown = tuple([variable for variable in payoff.variables if variable not in self.known])
        self._tables, self._events, self._mode = tables, events, mode
        self.result: Payoff  # over the known variables
        self.is_possible: Array  # false for a case of them that the tables rule out

        if not self.unknown:
            self.result = payoff.over(self.known)
            self.is_possible = np.ones(self.result.values.shape, dtype=bool)
            return
        self.result, self.is_possible = self._by_elimination() or self._by_posterior()

    @cached_property
    def _weights(self) -> Array:
        """In proportion to P(unknown | known), with a row for each case of what is known."""
        problem = Problem(self._tables, self._events, (*self.known, *self.unknown))
        root, arithmetic = problem.weights(self._mode_for(problem))
        weights = root.reshape(world_count(self.known), -1)
        if arithmetic is FLOATS or arithmetic is INTEGERS:
            return weights
        if arithmetic is LOGARITHMS:
            largest = weights.max(axis=1, keepdims=True)
            return np.asarray(np.exp(weights - np.where(np.isinf(largest), 0, largest)))
        numbers = arithmetic.numbers(weights, [table.cells for table in problem.tables])
        return np.array(numbers, dtype=object).reshape(weights.shape)

    def _mode_for(self, problem: Problem) -> Mode:
        cells = world_count(problem.keep)
        limits.POLICY_CELLS.check(cells, TOO_MUCH_KNOWN_HINT)
        if any(table.cells.symbolic for table in problem.tables):
            limits.POLICY_FORMULAS.check(cells, "give the parameters values")
        if self._mode == "exact":
            limits.EXACT_POLICY_CELLS.check(cells, "`set arithmetic float` answers in floating point")
        is_slow = self._mode == "auto" and cells > _QUICK_EXACT_CELLS
        return "float" if is_slow or self.payoff.is_float else self._mode

    @property
    def posterior(self) -> Factor:
        """P(unknown | known), with the known variables first. It is 0 throughout a case that cannot arise."""
        variables = (*self.known, *self.unknown)
        shape = [variable.size for variable in variables]
        chances = _shares(self._weights).reshape(shape) if self.unknown else np.ones(shape, dtype=object)
        return Factor(variables, chances)

    def _by_posterior(self) -> tuple[Payoff, Array]:
        """The result, and the cases that are possible."""
        weights = self._weights.reshape(*(variable.size for variable in self.known), -1)
        return averaged(self.payoff, self.known, self.unknown, weights), np.asarray((weights != 0).any(axis=-1))

    def _by_elimination(self) -> tuple[Payoff, Array] | None:
        """The same, with the payoff as one more factor, so that a large posterior is never written out.

        None if that saves nothing, or if the numbers are not plain floats or integers.
        """
        payoff, cells = self.payoff, world_count((*self.known, *self.unknown))
        if cells <= _SMALL_POSTERIOR:
            return None
        limits.POLICY_CELLS.check(world_count(self.known), TOO_MUCH_KNOWN_HINT)
        problem = Problem([placeholder(payoff), *self._tables], self._events, self.known)
        mode = self._mode_for(problem)
        if max(problem.plan.cells) >= cells:
            return None
        if problem.arithmetic(mode) is INTEGERS and not payoff.has_short_denominator:
            return None
        totals, arithmetic = problem.weights(mode)
        is_possible = np.asarray(totals != 0)
        totals = np.where(is_possible, totals, 1)
        others = problem.leaves(arithmetic)[1:]

        def summed(factor: Array) -> Array:
            return problem.eliminated(arithmetic, [factor, *others])

        if arithmetic is FLOATS and payoff.in_floats().is_float:
            values, denominators = np.asarray(summed(payoff.in_floats().values) / totals), None
        elif arithmetic is INTEGERS:
            integers, denominator = payoff.over_common_denominator()
            values, denominators = summed(integers), as_objects(totals * denominator)
        else:
            return None
        forbidden = np.zeros(totals.shape, dtype=bool)
        if payoff.forbidden.any():
            forbidden = np.asarray(summed(payoff.forbidden.astype(int).astype(totals.dtype)) != 0)
        return Payoff(payoff.name, self.known, values, forbidden, denominators), is_possible


def placeholder(payoff: Payoff, number: int = 0) -> Potential:
    """A factor of ones, which holds the payoff's place in a plan. Several in one plan need different numbers."""
    return Potential(f"\0payoff {number}", payoff.variables, _Ones(payoff.values.shape))  # no user's name has a NUL


class _Ones(Cells):
    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__(shape, lambda: np.ones(shape, dtype=int))
        self.floats = np.ones(shape)

    @cached_property
    def scaled(self) -> tuple[Array, int]:
        return np.ones(self.shape, dtype=object), 1


def averaged(payoff: Payoff, known: Sequence[Variable], unknown: Sequence[Variable], weights: Array) -> Payoff:
    """The weighted mean, or 0 where there is no weight.

    The weights have an axis for each known variable, of length 1 if they do not depend on it, and a last one for the
    worlds of the unknown ones.
    """
    if payoff.is_float or weights.dtype != object:
        payoff = payoff.in_floats()
        if weights.dtype == object and not any(map(is_formula, weights.flat)):
            weights = _shares(weights).astype(float)
    payoff = payoff.over((*known, *unknown))
    rows = (*payoff.values.shape[: len(known)], -1)
    forbidden = np.asarray(((weights != 0) & payoff.forbidden.reshape(rows)).any(axis=-1))

    if payoff.is_float and weights.dtype != object:
        totals = weights.sum(axis=-1, keepdims=True)
        means = np.einsum("...i,...i->...", weights / np.where(totals == 0, 1, totals), payoff.values.reshape(rows))
        return Payoff(payoff.name, tuple(known), np.asarray(means), forbidden)
    if payoff.denominators is not None and type(weights.item(0)) is int:
        sums, denominators = _exact_means(weights, payoff.values.reshape(rows), payoff.denominators.reshape(rows))
        return Payoff(payoff.name, tuple(known), sums[..., 0], forbidden, denominators[..., 0])
    limits.POLICY_FORMULAS.check(weights.size, "give the parameters values, or `set arithmetic float`")
    terms = np.asarray(times(_shares(weights), payoff.numbers.reshape(rows)))
    return Payoff.of_numbers(payoff.name, known, as_objects(plus.reduce(terms, axis=-1)), forbidden)


def _shares(weights: Array) -> Array:
    """Each row over its sum, as Numbers."""
    totals = np.asarray(plus.reduce(weights.astype(object), axis=-1, keepdims=True))
    return np.asarray(over(weights, np.where(totals == 0, 1, totals)))


def _exact_means(weights: Array, values: Array, denominators: Array) -> tuple[Array, Array]:
    """A numerator and a denominator for each row, in integers."""
    totals = weights.sum(axis=-1, keepdims=True)
    if (denominators != denominators[..., :1]).any():
        # The value of a later decision was divided by the chance of what is known then. That chance is mostly a factor
        # of its weight here, and cancelling it first keeps the common denominator short.
        shared = np.gcd(weights, denominators)
        denominators = denominators // shared
        common = np.lcm.reduce(denominators, axis=-1, keepdims=True)
        weights = weights // shared * (common // denominators)
    else:
        common = denominators[..., :1]
    sums = (weights * values).sum(axis=-1, keepdims=True)
    return sums, np.broadcast_to(np.where(totals == 0, 1, totals) * common, sums.shape)
