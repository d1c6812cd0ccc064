"""Each named distribution against scipy.stats, on seeded arguments."""

import math
import random
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from marker import assert_every_equation_holds
from scipy import stats

from probtui.core.base.expression import equation
from probtui.core.base.numbers import as_float
from probtui.core.document.histogram import Histogram
from probtui.core.document.step import Step
from probtui.core.probability.distributions.bernoulli import Bernoulli
from probtui.core.probability.distributions.binomial import Binomial
from probtui.core.probability.distributions.distribution import Finite
from probtui.core.probability.distributions.geometric import Geometric
from probtui.core.probability.distributions.hypergeometric import Hypergeometric
from probtui.core.probability.distributions.negative_binomial import NegativeBinomial
from probtui.core.probability.distributions.poisson import Poisson
from probtui.core.probability.distributions.uniform import Uniform


def pairs(seed):
    rng = random.Random(seed)
    p, n, r = Fraction(rng.randint(1, 19), 20), rng.randint(0, 25), rng.randint(1, 5)
    low, size, rate = rng.randint(-9, 9), rng.randint(4, 40), Fraction(rng.randint(1, 30), 4)
    successes, draws = rng.randint(1, size - 1), rng.randint(1, size - 1)
    return [
        (Bernoulli(p), stats.bernoulli(float(p))),
        (Binomial(n, p), stats.binom(n, float(p))),
        (Uniform(low, low + n + 1), stats.randint(low, low + n + 2)),
        (Hypergeometric(size, successes, draws), stats.hypergeom(size, successes, draws)),
        (Geometric(p), stats.geom(float(p))),
        (Geometric(p, counts_trials=False), stats.geom(float(p), loc=-1)),
        (NegativeBinomial(r, p), stats.nbinom(r, float(p), loc=r)),
        (NegativeBinomial(r, p, counts_trials=False), stats.nbinom(r, float(p))),
        (Poisson(rate), stats.poisson(float(rate))),
    ]


@pytest.mark.parametrize("seed", range(8))
def test_they_agree_with_scipy(seed):
    for ours, theirs in pairs(seed):
        low, high = theirs.support()
        assert ours.support == (low, None if math.isinf(high) else high)
        assert as_float(ours.mean) == pytest.approx(theirs.mean())
        assert as_float(ours.variance) == pytest.approx(theirs.var())
        for k in range(ours.first - 1, ours.first + 12):
            assert as_float(ours.mass(k)) == pytest.approx(theirs.pmf(k))
            assert as_float(ours.cdf(k + Fraction(1, 2))) == pytest.approx(theirs.cdf(k))
        if isinstance(ours, Finite):
            assert ours.masses() == [ours.mass(k) for k in ours.values]
            assert ours.log_masses() == pytest.approx(theirs.logpmf(ours.values), abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_the_formulas_give_the_numbers(seed):
    for ours, _ in pairs(seed):
        claims = [equation(ours.formula(k), ours.mass(k)) for k in range(ours.first, ours.first + 4) if ours.allows(k)]
        claims += [equation(ours.mean_formula, ours.mean), equation(ours.variance_formula, ours.variance)]
        assert_every_equation_holds([Step("", claims)])


def test_samples_have_the_mean():
    for ours, theirs in pairs(1):
        drawn = ours.sample(np.random.default_rng(0), 4000)
        assert all(map(ours.allows, drawn.tolist()))
        assert abs(drawn.mean() - theirs.mean()) <= 4 * theirs.std() / math.sqrt(len(drawn)) + 1e-9


@pytest.mark.parametrize("p", [0, 1])
def test_a_certain_trial(p):
    certain = Binomial(3, Fraction(p))
    assert certain.masses() == [int(k == 3 * p) for k in range(4)]
    assert np.exp(certain.log_masses()).tolist() == pytest.approx(certain.masses())


@pytest.mark.parametrize("most", [5, 20, 77])
def test_a_histograms_bins_hold_all_but_the_thin_tails(most):
    masses = stats.binom(1000, 0.3).pmf(range(1001)).tolist()
    histogram = Histogram.of(tuple(map(str, range(1001))), masses)
    bins = histogram.bins(most)
    assert len(bins) <= most and sum(each.mass for each in bins) > 0.999
    assert all(before.high + 1 == after.low for before, after in pairwise(bins))
    assert histogram.mean == pytest.approx(300) and histogram.mode == 300
