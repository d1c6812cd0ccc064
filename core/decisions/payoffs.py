"""Tables of utility, and their sums.

A table holds floats, or integers with their denominators, or else any Numbers, such as formulas. Fractions are kept as
two arrays of integers because a Fraction is put in lowest terms after every sum, which takes far longer than the sum.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from operator import add, attrgetter, mul, truediv
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number, combine, is_approximate, is_formula
from probtui.core.probability.decision_nodes import Utility
from probtui.core.probability.events import Observed
from probtui.core.probability.factor import Factor
from probtui.core.probability.factor_node import is_forbidden
from probtui.core.probability.variable import Variable, world_count

TOO_MUCH_KNOWN_HINT = "a decision remembers all that was known before it; let the decisions know less"

_SHORT_DENOMINATOR_BITS = 64  # by which a common denominator may exceed twice the longest of its parts

plus = np.frompyfunc(partial(combine, add), 2, 1)
times = np.frompyfunc(partial(combine, mul), 2, 1)
over = np.frompyfunc(partial(combine, truediv), 2, 1)
_are_forbidden = np.frompyfunc(is_forbidden, 1, 1)
_fractions = np.frompyfunc(Fraction, 2, 1)
_as_ratios = np.frompyfunc(attrgetter("numerator", "denominator"), 1, 2)


class Payoff(NamedTuple):
    """A utility of the diagram, or an expected utility that solving has made. Its arrays have one shape."""

    name: str  # of the utility, or of the decision whose best option earns this
    variables: tuple[Variable, ...]
    values: Array  # with an axis for each variable
    forbidden: Array  # where no policy may lead; the value there means nothing
    denominators: Array | None = None  # of the values, if those are integers

    @staticmethod
    def of(utility: Utility, observed: Observed, mode: Mode) -> "Payoff":
        """The part of a utility that agrees with the evidence. No answer may rest on a payoff that is missing."""
        table = Factor(utility.parents, utility.entries).reduced(observed)
        values, forbidden = table.values, np.zeros(table.values.shape, dtype=bool)
        if not _are_rational(values):
            forbidden = np.asarray(_are_forbidden(values), dtype=bool)
            values = np.where(forbidden | (values == np.array(None)), 0, values)
            mode = "float" if any(map(is_approximate, values.flat)) else mode
        payoff = Payoff.of_numbers(utility.name, table.variables, values, forbidden)
        return payoff.in_floats() if mode == "float" else payoff

    @staticmethod
    def of_numbers(name: str, variables: Sequence[Variable], numbers: Array, forbidden: Array) -> "Payoff":
        if not _are_rational(numbers):
            return Payoff(name, tuple(variables), numbers, forbidden)
        numerators, denominators = map(as_objects, _as_ratios(numbers))
        return Payoff(name, tuple(variables), numerators, forbidden, denominators)

    @property
    def is_float(self) -> bool:
        return self.values.dtype != object

    @property
    def is_rational(self) -> bool:
        return self.denominators is not None

    @property
    def numbers(self) -> Array:
        return self.values if self.denominators is None else as_objects(_fractions(self.values, self.denominators))

    def at(self, world: Observed) -> Number | None:
        """None where it is forbidden."""
        index = tuple(world[variable] for variable in self.variables)
        if self.forbidden[index]:
            return None
        if self.denominators is not None:
            return Fraction(self.values.item(index), self.denominators.item(index))
        value: Number = self.values.item(index)
        return value

    def in_floats(self) -> "Payoff":
        """Formulas stay as they are."""
        if self.is_float or (not self.is_rational and any(map(is_formula, self.values.flat))):
            return self
        try:
            values = self.values if self.denominators is None else self.values / self.denominators
            return Payoff(self.name, self.variables, np.asarray(values, dtype=float), self.forbidden)
        except OverflowError:
            hint = "`set arithmetic exact` can hold it"
            raise ProbError("a utility is too large for floating point", hint) from None

    @property
    def has_short_denominator(self) -> bool:
        """Whether the values are fractions whose common denominator is not much longer than their own."""
        if self.denominators is None:
            return False
        distinct = set(self.denominators.flat)
        most_bits = 2 * max(distinct).bit_length() + _SHORT_DENOMINATOR_BITS
        return all(common.bit_length() <= most_bits for common in accumulate(distinct, math.lcm))

    def over_common_denominator(self) -> tuple[Array, int]:
        """For fractions: their numerators, and that denominator."""
        denominators = as_objects(self.denominators)
        common = math.lcm(*set(denominators.flat))
        return as_objects(self.values * (common // denominators)), common

    def over(self, variables: Sequence[Variable]) -> "Payoff":
        """With an axis for each of these variables, of length 1 where it does not depend on one."""
        if variables == self.variables:
            return self
        return self._rearranged(variables, lambda array: Factor(self.variables, array).aligned(variables))

    def part(self, variable: Variable, states: slice) -> "Payoff":
        """Of a payoff with one axis: the values of these states, as a payoff of a variable that has just those."""
        return self._rearranged([variable], lambda array: array[states])

    def _rearranged(self, variables: Sequence[Variable], change: Callable[[Array], Array]) -> "Payoff":
        denominators = None if self.denominators is None else change(self.denominators)
        return Payoff(self.name, tuple(variables), change(self.values), change(self.forbidden), denominators)

    # With the options of a decision on the last axis

    @property
    def allowed(self) -> Array:
        """Where every option is forbidden, one is as good as another."""
        return np.asarray(~self.forbidden | self.forbidden.all(axis=-1, keepdims=True))

    @property
    def scores(self) -> Array:
        """For floats or fractions: numbers that rank the options of each case, with the forbidden ones last."""
        values, denominators = self.values, self.denominators
        if denominators is not None and (denominators != denominators[..., :1]).any():
            values = values * (np.lcm.reduce(denominators, axis=-1, keepdims=True) // denominators)
        return np.where(self.allowed, values, -np.inf)

    def chosen(self, choices: Array) -> "Payoff":
        """What these options earn, one for each case."""
        is_chosen = choices[..., None] == np.arange(self.variables[-1].size)
        return self._rearranged(self.variables[:-1], lambda array: array[is_chosen].reshape(choices.shape))


def as_objects(values: object) -> Array:
    """NumPy gives a bare number for an array with no axes, and would take a short integer for one of 64 bits."""
    return np.asarray(values, dtype=object)


def _are_rational(values: Array) -> bool:
    return values.dtype == object and set(map(type, values.flat)) <= {int, Fraction}


def added(name: str, payoffs: Sequence[Payoff], variables: Sequence[Variable]) -> Payoff:
    """The sum of some tables, over variables that include all of theirs. If one is in floats then the sum is."""
    limits.POLICY_CELLS.check(world_count(variables), TOO_MUCH_KNOWN_HINT)
    if any(payoff.is_float for payoff in payoffs):
        payoffs = [payoff.in_floats() for payoff in payoffs]
    terms = payoffs or [Payoff.of_numbers(name, (), as_objects(0), np.array(False))]
    smallest_first = sorted((term.over(variables) for term in terms), key=lambda term: term.values.size)
    whole = reduce(_sum, smallest_first)._replace(name=name)
    shape = tuple([variable.size for variable in variables])
    if whole.values.shape == shape:
        return whole
    return whole._rearranged(variables, lambda array: np.broadcast_to(array, shape))


def _sum(left: Payoff, right: Payoff) -> Payoff:
    name, variables, forbidden = left.name, left.variables, np.asarray(left.forbidden | right.forbidden)
    if left.is_float and right.is_float:
        return Payoff(name, variables, np.asarray(left.values + right.values), forbidden)
    if left.denominators is None or right.denominators is None:
        return Payoff.of_numbers(name, variables, as_objects(plus(left.numbers, right.numbers)), forbidden)
    common = as_objects(np.lcm(left.denominators, right.denominators))
    values = left.values * as_objects(common // left.denominators)
    values += right.values * as_objects(common // right.denominators)
    return Payoff(name, variables, as_objects(values), forbidden, common)
