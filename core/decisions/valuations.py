"""A valuation gives each world of some variables a weight, and the utility that is expected there.

In a product the weights multiply and the utilities add. To sum a variable out, the weights add and the utilities are
averaged by them. Lauritzen & Nilsson (2001) call the pair a potential.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.decisions.payoffs import Payoff, as_objects
from probtui.core.inference.batch_steps import aligned
from probtui.core.inference.plan import Scope
from probtui.core.probability.variable import Variable


class Valuation(ABC):
    def __init__(self, weight: Array, utility: Array, forbidden: Array) -> None:
        self.weight, self.utility = weight, utility
        self.forbidden = forbidden  # where something forbidden has a chance

    @classmethod
    def of_chance(cls, weight: Array) -> Self:
        return cls(weight, np.zeros_like(weight), np.zeros(weight.shape, dtype=bool))

    @classmethod
    @abstractmethod
    def of_payoff(cls, payoff: Payoff) -> Self: ...

    @abstractmethod
    def ones(self) -> Self:
        """Over the same variables, and with no effect on a product."""

    @property
    @abstractmethod
    def is_possible(self) -> Array: ...

    @abstractmethod
    def times(self, other: Self) -> Self: ...

    @abstractmethod
    def summed(self, axes: tuple[int, ...]) -> Self: ...

    @abstractmethod
    def as_payoff(self, name: str, variables: tuple[Variable, ...]) -> Payoff:
        """The expected utilities. They mean nothing where the weight is 0."""

    def aligned(self, scope: Scope, order: Sequence[int]) -> Self:
        return type(self)(*(aligned(array, scope, order) for array in (self.weight, self.utility, self.forbidden)))

    def reshaped(self, shape: tuple[int, ...]) -> Self:
        return type(self)(*(array.reshape(shape) for array in (self.weight, self.utility, self.forbidden)))

    def _risks_forbidden(self, axes: tuple[int, ...]) -> Array:
        return np.asarray((self.forbidden & self.is_possible).any(axis=axes))


class FloatValuation(Valuation):
    """The weight is a logarithm. After a long run of decisions, one situation can be 1e-400 as likely as another."""

    @classmethod
    def of_payoff(cls, payoff: Payoff) -> Self:
        return cls(np.zeros(payoff.values.shape), payoff.in_floats().values, payoff.forbidden)

    def ones(self) -> Self:
        return self.of_chance(np.zeros_like(self.weight))

    @property
    def is_possible(self) -> Array:
        return np.asarray(self.weight > -np.inf)

    def times(self, other: Self) -> Self:
        weight, utility = np.asarray(self.weight + other.weight), np.asarray(self.utility + other.utility)
        return type(self)(weight, utility, np.asarray(self.forbidden | other.forbidden))

    def summed(self, axes: tuple[int, ...]) -> Self:
        largest = self.weight.max(axis=axes, keepdims=True)
        weights = np.exp(self.weight - np.where(largest == -np.inf, 0, largest))
        total = np.maximum(weights.sum(axis=axes, keepdims=True), 1)  # it is less only where nothing is possible
        mean = np.asarray((weights / total * self.utility).sum(axis=axes))
        return type(self)((largest + np.log(total)).squeeze(axes), mean, self._risks_forbidden(axes))

    def as_payoff(self, name: str, variables: tuple[Variable, ...]) -> Payoff:
        return Payoff(name, variables, self.utility, self.forbidden)


class ExactValuation(Valuation):
    """In integers. The utility is kept multiplied by the weight, so that the one division comes last."""

    @classmethod
    def of_payoff(cls, payoff: Payoff) -> Self:
        numerators, denominator = payoff.over_common_denominator()
        return cls(np.full(numerators.shape, denominator, dtype=object), numerators, payoff.forbidden)

    def ones(self) -> Self:
        return self.of_chance(np.ones_like(self.weight))

    @property
    def is_possible(self) -> Array:
        return np.asarray(self.weight != 0)

    def times(self, other: Self) -> Self:
        weight = as_objects(self.weight * other.weight)
        utility = as_objects(self.utility * other.weight + self.weight * other.utility)
        return type(self)(weight, utility, np.asarray(self.forbidden | other.forbidden))

    def summed(self, axes: tuple[int, ...]) -> Self:
        weight, utility = as_objects(self.weight.sum(axis=axes)), as_objects(self.utility.sum(axis=axes))
        return type(self)(weight, utility, self._risks_forbidden(axes))

    def as_payoff(self, name: str, variables: tuple[Variable, ...]) -> Payoff:
        return Payoff(name, variables, self.utility, self.forbidden, np.where(self.is_possible, self.weight, 1))
