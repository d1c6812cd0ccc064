"""The working for a statistic of continuous variables, and for a density at a point."""

from collections.abc import Sequence

from probtui.core.base.expression import Call, Expression, Term, concluding, equation, over, plus, squared, times
from probtui.core.base.numbers import Number
from probtui.core.derivation.continuous.conditioning import covariance_term, mean_term
from probtui.core.derivation.continuous.mixtures import MOST_WRITTEN_COMPONENTS, component_steps, moment_steps
from probtui.core.derivation.results import concluded
from probtui.core.derivation.writing import linear_sum
from probtui.core.document.step import Claim, Step
from probtui.core.inference.continuous.hybrid import Hybrid
from probtui.core.inference.continuous.marginals import NormalMarginal, Part
from probtui.core.inference.continuous.polynomials import Expansion
from probtui.core.inference.continuous.posterior import Posterior
from probtui.core.inference.continuous.quantities import Polynomials
from probtui.core.inference.continuous.weights import rounded
from probtui.core.probability.distributions.normal import Normal
from probtui.core.probability.evidence import Measurement
from probtui.core.probability.random_variables import Product, RandomVariable
from probtui.core.probability.statistic import Statistic, shortened

_PAIRS = {"E": [], "Var": [(0, 0)], "SD": [(0, 0)], "Cov": [(0, 1)], "Corr": [(0, 0), (1, 1), (0, 1)]}


def statistic_steps(hybrid: Hybrid, statistic: Statistic, posterior: Posterior, value: Number) -> list[Step]:
    cases, steps = component_steps(hybrid, [posterior])
    names, pairs = [shortened(part.text) for part in statistic.arguments], _PAIRS[statistic.name]
    expansions = []
    if isinstance(posterior, Polynomials) and len(posterior.components) <= MOST_WRITTEN_COMPONENTS:
        expansions = _expansions(posterior, names, pairs)
    totals = moment_steps(posterior, names, cases.given, pairs)
    is_found = expansions and len(posterior.components) == 1 and statistic.name == "E" and not cases.given
    steps += concluded(expansions) if is_found else [*expansions, *totals]
    if statistic.name not in ("SD", "Corr"):
        return steps
    *variances, covariance = (rounded(posterior.covariance(*pair)) for pair in pairs)
    worked = over(covariance, Call("sqrt", times(variances))) if variances else Call("sqrt", covariance)
    symbol = Term(statistic.name, tuple(names), cases.given, value)
    return [*steps, Step(statistic.name, [concluding(equation(symbol, worked, value))])]


def _expansions(posterior: Polynomials, names: Sequence[str], pairs: Sequence[tuple[int, int]]) -> list[Step]:
    claims: list[Claim] = []
    for component, expansion in zip(posterior.components, posterior.expansions):
        given = [component.text] if component.text else []
        for name, part in zip(names, posterior.parts):
            (at_means, _), *others = expansion.terms(expansion.polynomial(part))
            terms = [(rounded(coefficient), rounded(moment)) for coefficient, moment in others if moment != 0]
            if terms:
                mean = rounded(expansion.mean(part))
                expanded = linear_sum([(rounded(at_means), None), *terms])
                sides = _of_pair(expansion, part, given) if _is_pair(part) else [expanded]
                claims.append(equation(mean_term(name, mean, given), *sides, mean))
        for first, second in pairs:
            value = rounded(expansion.covariance(posterior.parts[first], posterior.parts[second]))
            if value != 0:
                claims.append(equation(covariance_term(names[first], names[second], value, given), value))
    if claims and all(map(_is_pair, posterior.parts)) and not pairs:
        return [Step("Mean of a product", claims)]
    said = "Write each variable as its mean plus a distance from it. Products of distances average to the moments."
    return [Step("Expand about the means", [said, *claims])] if claims else []


def _is_pair(part: RandomVariable) -> bool:
    return isinstance(part, Product) and len(part.operands) == 2


def _of_pair(expansion: Expansion, part: RandomVariable, given: Sequence[str]) -> list[Expression]:
    """E[XY] = E[X] E[Y] + Cov(X, Y), in symbols and in numbers."""
    assert isinstance(part, Product)
    x, y = part.operands
    means = [rounded(expansion.mean(factor)) for factor in (x, y)]
    symbols = [mean_term(factor.text, mean, given) for factor, mean in zip((x, y), means)]
    covariance = rounded(expansion.covariance(x, y))

    def added(factors: Sequence[Expression], spread: Expression) -> Expression:
        return plus([squared(factors[0]) if x == y else times(factors), spread])

    return [added(symbols, covariance_term(x.text, y.text, covariance, given)), added(means, covariance)]


def _weighted_height(part: Part, value: Number) -> Expression:
    _, weight, marginal = part
    height: Expression
    if isinstance(marginal, NormalMarginal) and marginal.variance != 0:
        height = Normal(marginal.mean, marginal.variance).formula(value)
    else:
        height = marginal.density(value, "float")
    return height if weight == 1 else times([rounded(weight), height])


def density_steps(factors: Sequence[tuple[Hybrid, Measurement, Number]], whole: Number) -> list[Step]:
    steps = []
    for hybrid, measurement, density in factors:
        posterior = hybrid.posterior()
        cases, before = component_steps(hybrid, [posterior])
        parts = posterior.marginal().components
        terms = (_weighted_height(part, measurement.value) for part in parts)
        worked = plus(terms) if len(parts) <= MOST_WRITTEN_COMPONENTS else None
        symbol = Term("p", (str(measurement),), cases.given, density)
        steps += [*before, Step("Density", [concluding(equation(symbol, worked, density))])]
    if len(factors) > 1:
        symbol = Term("p", tuple(str(measurement) for _, measurement, _ in factors), value=whole)
        worked = times(rounded(density) for _, _, density in factors)
        steps.append(Step("Chain rule", [concluding(equation(symbol, worked, whole))]))
    return steps
