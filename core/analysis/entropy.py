"""Entropy and mutual information of random variables, in bits, and exactly: as a sum of logarithms of primes."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from probtui.core.analysis.information import ROUNDING_NOISE
from probtui.core.analysis.laws import JointLaw, Laws, gathered, long_total
from probtui.core.base import progress
from probtui.core.base.functions.powers import log
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import (
    Number,
    as_float,
    as_real,
    fraction_width,
    is_approximate,
    is_formula,
    is_rational,
    natural_log,
    product,
    quotient,
)
from probtui.core.probability.random_variables import RandomVariable

_BIT = 2  # the base of the logarithms
_LARGEST_TRIED_FACTOR = 1000  # what is left of a number after these stays under one logarithm
# Past these, a closed form takes seconds to make, and nobody could read it.
_MOST_LOGARITHMS = 100
_MOST_RATIOS = 2000
_WIDEST_FRACTION = 120  # digits


def entropy(laws: Laws, parts: Sequence[RandomVariable], given: Sequence[RandomVariable] = ()) -> Number:
    """H(X | Z) = Σ P(x, z) log₂(1 / P(x | z)). That of independent groups is the sum of their own."""
    everything = list(dict.fromkeys((*parts, *given)))
    groups = [everything] if laws.is_small(everything) else laws.independent_groups(everything)
    weighted = []
    for group in groups:
        if any(part in parts for part in group):
            joint = laws.joint(group)
            z = _Margin(joint, group, given)
            weighted += [(chance, quotient(z.chance(outcome), chance)) for outcome, chance in joint.items()]
    return bits(weighted, laws.mode)


def information(
    laws: Laws, left: Sequence[RandomVariable], right: Sequence[RandomVariable], given: Sequence[RandomVariable] = ()
) -> Number:
    """I(X; Y | Z) = Σ P(x, y, z) log₂(P(x, y | z) / (P(x | z) P(y | z)))."""
    everything = list(dict.fromkeys((*left, *right, *given)))
    joint = laws.joint(everything)
    z, xz, yz = (_Margin(joint, everything, (*side, *given)) for side in ((), left, right))
    weighted = []
    for outcome, chance in joint.items():
        if_independent = quotient(product((xz.chance(outcome), yz.chance(outcome))), z.chance(outcome))
        weighted.append((chance, quotient(chance, if_independent)))
    return bits(weighted, laws.mode)


class _Margin:
    """The distribution of some of the parts of a joint one."""

    def __init__(self, joint: JointLaw, parts: Sequence[RandomVariable], kept: Sequence[RandomVariable]) -> None:
        self._places = [place for place, part in enumerate(parts) if part in kept]
        self._law = gathered((self._key(outcome), chance) for outcome, chance in joint.items())

    def _key(self, outcome: Sequence[Number]) -> tuple[Number, ...]:
        return tuple(outcome[place] for place in self._places)

    def chance(self, outcome: Sequence[Number]) -> Number:
        return self._law[self._key(outcome)]


def bits(weighted: Sequence[tuple[Number, Number]], mode: Mode) -> Number:
    """Σ weight · log₂ ratio, which is known not to be negative."""
    weights = gathered((ratio, weight) for weight, ratio in weighted)
    if any(map(is_approximate, weights)):
        return _in_floats(weights)
    ratios = [Fraction(ratio) for ratio in weights if is_rational(ratio)]
    if len(ratios) == len(weights):
        is_long = max(map(fraction_width, ratios), default=0) > _WIDEST_FRACTION or len(ratios) > _MOST_RATIOS
        if is_long and mode != "exact":
            return _in_floats(weights)
        by_factor = _by_factor({ratio: weights[ratio] for ratio in ratios})
        if len(by_factor) > _MOST_LOGARITHMS and mode != "exact":
            return _in_floats(weights)
        weights = by_factor
    return long_total([product((weight, _log2(ratio))) for ratio, weight in weights.items()])


def _log2(ratio: Number) -> Number:
    """A formula reads better as −log₂(1 − p) than as log₂(1 / (1 − p))."""
    return product((-1, log(quotient(1, ratio), _BIT))) if is_formula(ratio) else log(ratio, _BIT)


def _in_floats(weights: dict[Number, Number]) -> float:
    nats = math.fsum(as_float(weight) * natural_log(as_real(ratio)) for ratio, weight in weights.items())
    return nats / math.log(_BIT) if nats > ROUNDING_NOISE else 0.0


def _by_factor(weights: dict[Fraction, Number]) -> dict[Number, Number]:
    """log(12/5) = 2 log 2 + log 3 − log 5, so that like terms can be collected, and cancel."""
    terms = defaultdict(list)
    for ratio, weight in progress.tracked("taking logarithms", list(weights.items())):
        powers = _factors(ratio.numerator)
        powers.subtract(_factors(ratio.denominator))
        for factor, power in powers.items():
            terms[factor].append(product((power, weight)))
    collected: dict[Number, Number] = {factor: long_total(parts) for factor, parts in terms.items()}
    return {factor: weight for factor, weight in collected.items() if weight != 0}


def _factors(number: int) -> Counter[int]:
    powers: Counter[int] = Counter()
    for factor in range(2, _LARGEST_TRIED_FACTOR):
        if factor * factor > number:
            break
        while number % factor == 0:
            powers[factor] += 1
            number //= factor
    if number > 1:
        powers[number] += 1
    return powers
