"""The number of events in a span of time, if they come independently and λ of them are expected."""

import math
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from probtui.core.base.expression import Expression, over, times
from probtui.core.base.numbers import Array, Number, as_float, as_real, product, quotient, total
from probtui.core.probability.distributions import checks
from probtui.core.probability.distributions.distribution import Argument, Discrete
from probtui.core.probability.distributions.terms import decay, factorial, power, raised, written_decay

RATE = Argument("rate", "the expected number of events", ("lambda", "λ", "mean", "mu", "μ"))


class Poisson(Discrete):
    name, title = "poisson", "Poisson"
    synonyms = ("pois", "poi", "po")
    arguments = (RATE,)

    def __init__(self, rate: Number) -> None:
        self.rate = checks.not_negative(RATE, rate)
        self.first, self.last = 0, None

    @classmethod
    def of(cls, numbers: Mapping[str, Number], words: Mapping[str, str]) -> Self:
        return cls(numbers["rate"])

    @property
    def numbers(self) -> Sequence[Number]:
        return (self.rate,)

    def _series_term(self, k: int) -> Number:
        """λᵏ / k!"""
        return quotient(power(self.rate, k), math.factorial(k))

    def _mass(self, k: int) -> Number:
        return product((decay(self.rate), self._series_term(k)))

    def cdf(self, x: Number) -> Number:
        series = total(map(self._series_term, range(math.floor(as_real(x)) + 1)))
        return product((decay(self.rate), series))

    def formula(self, x: Expression) -> Expression:
        return over(times((written_decay(self.rate), raised(self.rate, x))), factorial(x))

    @property
    def mean(self) -> Number:
        return self.rate

    @property
    def variance(self) -> Number:
        return self.rate

    @property
    def mean_formula(self) -> Expression:
        return self.rate

    @property
    def variance_formula(self) -> Expression:
        return self.rate

    def sample(self, random: "np.random.Generator", count: int) -> Array:
        return random.poisson(as_float(self.rate), count)
