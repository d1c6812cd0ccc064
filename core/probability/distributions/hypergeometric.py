"""The number of successes in n draws, without replacement, from N things of which K are successes."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Self

import numpy as np

from probtui.core.base.expression import Expression, Ratio, over, times
from probtui.core.base.numbers import Array, Number
from probtui.core.probability.distributions import checks
from probtui.core.probability.distributions.distribution import Argument, Finite
from probtui.core.probability.distributions.terms import choose, less

POPULATION = Argument("N", "the size of the population", ("population", "total"))
SUCCESSES = Argument("K", "the number of successes in the population", ("successes", "m"))
DRAWS = Argument("n", "the number of draws", ("draws", "sample"))


class Hypergeometric(Finite):
    name, title = "hypergeometric", "Hypergeometric"
    synonyms = ("hypergeom", "hgeom", "hyper", "hyp")
    arguments = (POPULATION, SUCCESSES, DRAWS)

    def __init__(self, population: Number, successes: Number, draws: Number) -> None:
        self.population = checks.whole(POPULATION, population, least=1)
        self.successes = checks.whole(SUCCESSES, successes, most=self.population)
        self.draws = checks.whole(DRAWS, draws, most=self.population)
        self.failures = self.population - self.successes
        self.first, self.last = max(0, self.draws - self.failures), min(self.draws, self.successes)

    @classmethod
    def of(cls, numbers: Mapping[str, Number], words: Mapping[str, str]) -> Self:
        return cls(numbers["N"], numbers["K"], numbers["n"])

    @property
    def numbers(self) -> Sequence[Number]:
        return self.population, self.successes, self.draws

    def call(self, written: Sequence[str]) -> str:
        return super().call([f"{argument.name}={text}" for argument, text in zip(self.arguments, written)])

    def _mass(self, k: int) -> Number:
        favourable = math.comb(self.successes, k) * math.comb(self.failures, self.draws - k)
        return Fraction(favourable, math.comb(self.population, self.draws))

    def formula(self, x: Expression) -> Expression:
        favourable = times((choose(self.successes, x), choose(self.failures, less(self.draws, x))))
        return over(favourable, choose(self.population, self.draws))

    @property
    def mean(self) -> Number:
        return Fraction(self.draws * self.successes, self.population)

    @property
    def variance(self) -> Number:
        return self.draws * math.prod(ratio.value for ratio in self._variance_ratios())

    @property
    def mean_formula(self) -> Expression:
        return times((self.draws, Ratio(self.successes, self.population)))

    @property
    def variance_formula(self) -> Expression:
        return times((self.draws, *self._variance_ratios()))

    def _variance_ratios(self) -> list[Ratio]:
        """The binomial's p and 1 − p, and the correction for a finite population."""
        size = self.population
        return [Ratio(self.successes, size), Ratio(self.failures, size), Ratio(size - self.draws, max(size - 1, 1))]

    def sample(self, random: "np.random.Generator", count: int) -> Array:
        return random.choice(np.array(self.values), count, p=np.exp(self.log_masses()))

    def _growth(self, k: int) -> tuple[int, int]:
        """P(k + 1) / P(k), as its numerator and denominator."""
        return (self.successes - k) * (self.draws - k), (k + 1) * (self.failures - self.draws + k + 1)

    def weights(self) -> list[int]:
        weights = [math.comb(self.successes, self.first) * math.comb(self.failures, self.draws - self.first)]
        for top, bottom in map(self._growth, self.values[:-1]):
            weights.append(weights[-1] * top // bottom)
        return weights

    def log_masses(self) -> Array:
        logs = np.cumsum([0.0, *(math.log(top / bottom) for top, bottom in map(self._growth, self.values[:-1]))])
        return np.asarray(logs - np.logaddexp.reduce(logs))

    @property
    def bits(self) -> float:
        """By the bound C(N, n) ≤ (e N / n)ⁿ."""
        fewer = max(min(self.draws, self.population - self.draws), 1)
        return fewer * math.log2(math.e * self.population / fewer)
