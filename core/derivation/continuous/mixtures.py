"""The working for a continuous posterior: each component, and then the laws of total expectation and variance."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

from probtui.core.base.expression import Expression, Term, concluding, equation, minus, over, plus, squared, times
from probtui.core.base.functions.powers import sqrt
from probtui.core.base.numbers import Number, as_float, difference, is_formula, quotient
from probtui.core.derivation.continuous.cases import Cases
from probtui.core.derivation.continuous.conditioning import covariance_term, is_written_out, mean_term, stated_moments
from probtui.core.derivation.continuous.integrals import within_steps
from probtui.core.derivation.continuous.probabilities import evidence_steps, z_score
from probtui.core.derivation.writing import linear_sum, separated
from probtui.core.document.step import Claim, Step
from probtui.core.inference.continuous import normal_weights
from probtui.core.inference.continuous.hybrid import Hybrid
from probtui.core.inference.continuous.linear_gaussian import TruncatedSolution
from probtui.core.inference.continuous.non_gaussian_solution import NonGaussianSolution, TruncatedSumSolution
from probtui.core.inference.continuous.posterior import Component, Posterior
from probtui.core.inference.continuous.quantities import Polynomials
from probtui.core.inference.continuous.sums import TruncatedSum, WeightedSum
from probtui.core.inference.continuous.weights import rounded
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.conditional import Term as Asked
from probtui.core.probability.events import as_events

MOST_WRITTEN_COMPONENTS = 16
_MOST_WRITTEN_QUANTITIES = 4
_LEAST_SHARE_BY_FORMULA = 1e-3  # of the variance, that is left after truncation


def component_steps(hybrid: Hybrid, posteriors: Sequence[Posterior]) -> tuple[Cases, list[Step]]:
    """Up to each component's weight and moments."""
    cases = Cases(hybrid, posteriors[0].components[0].case)
    steps = cases.steps()
    if not cases.are_too_many:
        steps += evidence_steps(cases)[0]
        for component in (each for posterior in posteriors for each in posterior.components):
            steps += _truncation(hybrid, component)
    return cases, steps


def quantity_names(hybrid: Hybrid) -> list[str]:
    place = hybrid.places[0]
    return [place.block.forms[position].text for position in place.positions]


def posterior_steps(
    hybrid: Hybrid, posteriors: Mapping[tuple[str, ...], Posterior], left: Sequence[Asked]
) -> list[Step]:
    cases, steps = component_steps(hybrid, list(posteriors.values()))
    names, asked = quantity_names(hybrid), Conditional(tuple(left))
    if len(names) > _MOST_WRITTEN_QUANTITIES:
        return steps
    for posterior in list(posteriors.values())[:MOST_WRITTEN_COMPONENTS]:
        case = {target: posterior.components[0].case[target] for target in asked.targets}
        given = [*map(cases.board.name, (*as_events(case), *asked.events)), *cases.given]
        pairs = list(combinations_with_replacement(range(len(names)), 2))
        steps += moment_steps(posterior, names, given, pairs)
    return steps


def moment_steps(
    posterior: Posterior, names: Sequence[str], given: Sequence[str], pairs: Sequence[tuple[int, int]]
) -> list[Step]:
    """Each mean, and the covariance of each of these pairs."""
    if len(names) == 1 and _is_stated_already(posterior):
        return []
    has_parameter = any(map(is_formula, [*posterior.weights, *map(posterior.mean, range(len(names)))]))

    def shown(number: Number) -> Number:
        return number if has_parameter else rounded(number)

    weights = list(map(shown, posterior.weights))
    means = [mean_term(name, posterior.mean(at), given) for at, name in enumerate(names)]
    spreads = [covariance_term(names[a], names[b], posterior.covariance(a, b), given) for a, b in pairs]
    if not 1 < len(weights) <= MOST_WRITTEN_COMPONENTS:
        lines = [equation(symbol, posterior.mean(at)) for at, symbol in enumerate(means)]
        lines += [equation(symbol, posterior.covariance(*pair)) for symbol, pair in zip(spreads, pairs)]
        return [Step("Result", list(map(concluding, lines)))]

    def distances(quantity: int) -> list[Expression]:
        return [minus(shown(mean), shown(posterior.mean(quantity))) for mean in posterior.means(quantity)]

    expectations: list[Claim] = []
    for at, symbol in enumerate(means):
        terms = map(times, zip(weights, map(shown, posterior.means(at))))
        expectations.append(concluding(equation(symbol, plus(terms), posterior.mean(at))))
    variances: list[Claim] = ["The spread within each case, and that of its mean about the whole mean."]
    for symbol, (first, second) in zip(spreads, pairs):
        lefts, rights = distances(first), distances(second)
        between = map(squared, lefts) if first == second else map(times, zip(lefts, rights))
        within = map(shown, posterior.covariances(first, second))
        weighted = (times([weight, plus(both)]) for weight, *both in zip(weights, within, between))
        variances.append(concluding(equation(symbol, plus(weighted), posterior.covariance(first, second))))
    return [Step("Total expectation", expectations), *([Step("Total variance", variances)] if pairs else [])]


def _is_stated_already(posterior: Posterior) -> bool:
    """By the working of its one component."""
    first, *others = posterior.components
    if others or isinstance(posterior, Polynomials):
        return False
    if isinstance(first.solution, NonGaussianSolution | TruncatedSumSolution):
        return isinstance(first.solution.marginal(posterior.positions[0]), WeightedSum | TruncatedSum)
    return not first.case and is_written_out(first.solution)


def _truncation(hybrid: Hybrid, component: Component) -> list[Step]:
    solution = component.solution
    if not isinstance(solution, TruncatedSolution):
        place = hybrid.places[0]
        return within_steps(solution, place.positions, component.text) if place.block in hybrid.discretised else []
    forms, before = solution.whole.network.block.forms, solution.whole.marginal(solution.form)
    name, given = forms[solution.form].text, [component.text]
    mean, variance = map(rounded, solution.moments)
    chance, share = solution.interval.chance.value("float"), quotient(variance, before.variance)
    if not is_formula(share) and as_float(share) < _LEAST_SHARE_BY_FORMULA:
        said = "In so far a tail or so narrow an interval the formulas cancel, so the moments come from integrating."
        return [Step("Truncated normal", [said, *stated_moments(name, mean, variance, given)])]

    claims: list[Claim] = ["φ is the standard normal density."]
    heights: list[tuple[Number, Expression]] = []  # φ(a) − φ(b)
    scaled_heights: list[tuple[Number, Expression]] = []  # a φ(a) − b φ(b)
    for letter, sign, bound in zip("ab", (1, -1), solution.interval.span):
        if bound is not None:
            written, z = z_score(bound, before)
            density = normal_weights.density(z, 1).value("float")
            score, height = Term(letter, value=z), Term("φ", (letter,), value=density)
            heights.append((sign, height))
            scaled_heights.append((sign, times([score, height])))
            claims.append(separated([equation(score, written, z), equation(height, density)]))
    deviation = rounded(sqrt(before.variance))
    shift = quotient(difference(mean, before.mean), deviation)
    symbol = Term("λ", value=shift)
    share_left = minus(plus([1, over(linear_sum(scaled_heights), chance)]), squared(symbol))
    claims += [
        equation(symbol, over(linear_sum(heights), chance), shift),
        equation(mean_term(name, mean, given), linear_sum([(before.mean, None), (deviation, symbol)]), mean),
        equation(covariance_term(name, name, variance, given), linear_sum([(before.variance, share_left)]), variance),
    ]
    for position in hybrid.places[0].positions:
        if forms[position].text != name:
            claims += _regression_lines(solution, position, given)
    return [Step("Truncated normal", claims)]


def _regression_lines(solution: TruncatedSolution, position: int, given: Sequence[str]) -> list[Claim]:
    """Another quantity moves by its slope on the one that is cut off."""
    name, whole = solution.whole.network.block.forms[position].text, solution.whole
    before, after, cut = whole.marginal(position), solution.marginal(position), whole.marginal(solution.form)
    mean, variance = map(rounded, solution.moments)
    slope = Term("β", value=solution.slope(position))
    moved = plus([before.mean, times([slope, minus(mean, cut.mean)])])
    narrowed = plus([before.variance, times([squared(slope), minus(variance, cut.variance)])])
    return [
        equation(slope, over(whole.covariance(position, solution.form), cut.variance), solution.slope(position)),
        equation(mean_term(name, after.mean, given), moved, rounded(after.mean)),
        equation(covariance_term(name, name, after.variance, given), narrowed, rounded(after.variance)),
    ]
