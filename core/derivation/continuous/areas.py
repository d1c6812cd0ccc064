"""A probability as an area under a density, written with the distribution's own cdf."""

from collections.abc import Sequence
from itertools import chain

from probtui.core.base.expression import Call, Expression, Term, equation, minus, over, plus, times
from probtui.core.base.numbers import Number, board_text, is_formula
from probtui.core.document.figures import Sentence
from probtui.core.document.step import Claim
from probtui.core.inference.continuous.sources import NamedSource
from probtui.core.inference.continuous.sums import WeightedSum
from probtui.core.probability.continuous.intervals import EVERYWHERE, Span, intersection
from probtui.core.probability.distributions.continuous import Continuous
from probtui.core.probability.distributions.continuous_uniform import ContinuousUniform
from probtui.core.probability.distributions.exponential import Exponential
from probtui.core.probability.distributions.normal import Normal

NUMERICALLY = ", which numerically is "


def area_claim(symbol: Term, marginal: WeightedSum, spans: Sequence[Span], value: Number) -> Claim:
    """The chance that it lies in the spans."""
    (weight, source), *others = marginal.terms
    if others:
        return Sentence([symbol, " = ∫ p(x) P(it holds | x) dx over one of the parts x", NUMERICALLY, value])
    if not isinstance(source, NamedSource):
        return Sentence([symbol, " = ∫ g(x) dx where it holds / ∫ g(x) dx", NUMERICALLY, value])
    numbers = (weight, *source.distribution.numbers, *chain(*spans))
    if any(number is not None and is_formula(number) for number in numbers):
        return equation(symbol, value)
    area = area_under(source, [span.preimage(marginal.constant, weight) for span in spans])
    return equation(symbol, area if source.is_whole else over(area, area_under(source, [EVERYWHERE])), value)


def area_under(source: NamedSource, spans: Sequence[Span]) -> Expression:
    """Under its density before it was cut off."""
    law = source.distribution
    areas: list[Expression] = []
    support = Span(law.low, law.high)
    for low, high in intersection(intersection(spans, source.spans), [support]):
        if isinstance(law, ContinuousUniform):
            assert low is not None and high is not None
            areas.append(over(minus(high, low), law.width))
        elif isinstance(law, Exponential):
            start = 1 if not low else _tail(law, low)
            areas.append(start if high is None else minus(start, _tail(law, high)))
        else:
            end = 1 if high is None or high == law.high else _below(law, high)
            areas.append(end if low is None or low == law.low else minus(end, _below(law, low)))
    return plus(areas)


def _below(law: Continuous, bound: Number) -> Expression:
    if isinstance(law, Normal):
        return Call("Phi", over(minus(bound, law.mean), Call("sqrt", law.variance)))
    return Term(f"∫[0..{board_text(bound)}] f(x) dx", value=law.cdf(bound))


def _tail(law: Continuous, bound: Number) -> Expression:
    if isinstance(law, Exponential):
        return Call("exp", Call("−", times([law.rate, bound])))
    return minus(1, _below(law, bound))
