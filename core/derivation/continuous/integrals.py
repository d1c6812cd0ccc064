"""The working for a block that is not all normal: the conjugate update, or the integral written out."""

from collections.abc import Sequence

from probtui.core.base.expression import Expression, Term, concluding, equation, minus, over, plus, raised, times
from probtui.core.base.numbers import Number, board_text, difference, is_rational, quotient, square, total
from probtui.core.base.words import counted, listed
from probtui.core.derivation.continuous.areas import NUMERICALLY, area_under
from probtui.core.derivation.continuous.conditioning import covariance_term, gaussian_steps, mean_term, stated_moments
from probtui.core.derivation.writing import linear_sum, separated
from probtui.core.document.figures import Sentence
from probtui.core.document.step import Claim, Step
from probtui.core.inference.continuous.conjugacy import BetaUpdate
from probtui.core.inference.continuous.non_gaussian_solution import (
    ConstantFactor,
    NonGaussianSolution,
    TruncatedSumSolution,
)
from probtui.core.inference.continuous.projections import Child, Projection, SolvedProjection
from probtui.core.inference.continuous.solution import Solution
from probtui.core.inference.continuous.sources import NamedSource, NumericalSource
from probtui.core.inference.continuous.weights import Weight, rounded
from probtui.core.probability.continuous.discrete_laws import Link, Trials
from probtui.core.probability.continuous.linear import Linear
from probtui.core.probability.distributions.beta import Beta
from probtui.core.probability.distributions.exponential import Exponential
from probtui.core.probability.distributions.gamma import Gamma
from probtui.core.probability.distributions.normal import Normal
from probtui.core.probability.distributions.terms import choose, written_gamma

_MOST_FACTORS = 6  # that are written out
_MOST_FACTORIAL = 200  # a larger one is too long to recheck


def shown(weight: Weight) -> Number:
    return weight.value("auto" if weight.is_fraction else "float")


def non_gaussian_steps(solution: NonGaussianSolution, needs_likelihood: bool, needs_moments: bool) -> list[Step]:
    """With `needs_likelihood`, the case is to be weighed against others."""
    steps = _normal_part(solution)
    if needs_likelihood and solution.fixed:
        steps.append(Step("Known parents", [fixed_line(each) for each in solution.fixed[:_MOST_FACTORS]]))
    untouched = [
        each for each in solution.projections if isinstance(each.source, NamedSource) and not each.projection.children
    ]
    if untouched:
        steps.append(Step("Given", [_law_line(each.projection) for each in untouched]))
    for solved in solution.projections:
        if solved not in untouched:
            steps += _projection_steps(solved, needs_likelihood)
    forms = range(len(solution.block.forms))
    sums = [claim for form in forms for claim in _sum_lines(solution, form, needs_moments)]
    if needs_moments:
        steps += [_moments_step(solved, _outcomes(solved)) for solved in solution.projections]
    return [*steps, Step("Linearity", sums)] if sums else steps


def _law_line(projection: Projection) -> Claim:
    said, law = f"{projection.text} is {projection.prior}", projection.prior
    if isinstance(law, Beta | Gamma) and not isinstance(law, Exponential):  # their areas are written as integrals
        return Sentence([f"{said}, with the density f(x) = ", law.formula(Term("x"))])
    return f"{said}."


def _outcomes(solved: SolvedProjection) -> list[str]:
    """After a conjugate update, the moments are no longer the prior's."""
    if not solved.update:
        return []
    children = solved.projection.children
    if len(children) > _MOST_FACTORS or any(child.times > 1 for child in children):
        return ["the data"]
    return [f"{child.variable.name}={child.variable.states[child.state]}" for child in children]


def summary(solution: NonGaussianSolution, needs_likelihood: bool) -> Claim:
    """Of one case, in a line."""
    named = [
        f"{_source_name(each)} is {each.source.name}"
        for each in solution.projections
        if isinstance(each.source, NamedSource)
    ]
    said = listed(named) if named and not solution.integrated else "by quadrature"
    if not needs_likelihood:
        return said
    value = shown(solution.likelihood)
    likelihood = equation(Term("L", value=value), value)
    return Sentence([likelihood, f",  {said}"]) if solution.projections else likelihood


def _normal_part(solution: NonGaussianSolution) -> list[Step]:
    """Where no normal stands in for another density, it is the ordinary working."""
    has_stand_ins = any(each.projection.densities for each in solution.projections)
    has_stand_ins |= any(each.distribution for each in solution.fixed)
    return gaussian_steps(solution.base, solution.mode) if solution.base and not has_stand_ins else []


def fixed_line(fixed: ConstantFactor, given: Sequence[str] = ()) -> Claim:
    value = shown(fixed.weight)
    if fixed.distribution is None:
        return equation(Term("P", (fixed.text,), value=value), value)
    worked = fixed.distribution.formula(fixed.value) if value else None
    return equation(Term("p", (fixed.text,), tuple(given), value), worked, value)


def _projection_steps(solved: SolvedProjection, needs_likelihood: bool) -> list[Step]:
    projection, source = solved.projection, solved.source
    if isinstance(source, NumericalSource):
        return [Step("Quadrature", _integral(solved))]
    assert isinstance(source, NamedSource)
    likelihood = Term("L", value=shown(solved.likelihood))
    if solved.update:
        claims = update_lines(projection.text, solved.update)
        if not source.is_whole:
            claims.append(f"With its bounds, it is {source.name}.")
        if needs_likelihood:
            worked = _beta_binomial(solved.update) if source.is_whole else None
            claims.append(equation(likelihood, worked, shown(solved.likelihood)))
        return [Step("Conjugate update", claims)]
    whole = NamedSource(source.distribution, source.mode)
    chance = equation(likelihood, area_under(whole, source.spans), shown(solved.likelihood))
    if solved.noise_variance == 0:
        names = listed(child.variable.name for child in projection.children)
        return [Step("Threshold", [f"In this state of {names}, {projection.text} is {source.name}.", chance])]
    variance = solved.variance_before
    blurred = equation(
        Term("Var", ("U",), value=variance), plus([projection.before.variance, solved.noise_variance]), variance
    )
    said = f"A probit is a hard threshold on U = {projection.text} + normal noise. Here U is {source.name}."
    return [Step("Probit", [said, blurred, chance])]


def update_lines(name: str, update: BetaUpdate) -> list[Claim]:
    prior, posterior = update.prior, update.posterior
    seen = f"{counted(update.successes, 'success', 'successes')} and {counted(update.failures, 'failure')}"
    a = equation(Term("a", value=posterior.a), plus([prior.a, update.successes]), posterior.a)
    b = equation(Term("b", value=posterior.b), plus([prior.b, update.failures]), posterior.b)
    return [f"{name} starts as {prior}. Add {seen}.", Sentence([separated([a, b]), f",  so it is {posterior}"])]


def _beta_binomial(update: BetaUpdate) -> Expression | None:
    """Π C(n, k) · B(a′, b′) / B(a, b), where B(a, b) = Γ(a) Γ(b) / Γ(a + b)."""
    weight = update.posterior.weight
    if len(update.counts) > _MOST_FACTORS or not is_rational(weight) or weight > _MOST_FACTORIAL:
        return None
    orders = [(choose(s + f, s), count) for s, f, count in update.counts if s and f]
    after, before = (
        over(times([written_gamma(each.a), written_gamma(each.b)]), written_gamma(each.weight))
        for each in (update.posterior, update.prior)
    )
    return times([*(each if count == 1 else raised(each, count) for each, count in orders), over(after, before)])


def _child_factor(child: Child) -> str:
    law = child.law
    if isinstance(law, Trials):
        text = f"P({law.values[child.state]} | {law.text(['x'], board_text)})"
    else:
        is_true = isinstance(law, Link) and child.state == law.truth
        text = law.text(["x"], board_text) if is_true else f"(1 − {law.text(['x'], board_text)})"
    return text if child.times == 1 else f"{text}^{child.times}"


def _integral(solved: SolvedProjection) -> list[Claim]:
    projection = solved.projection
    factors = [
        "p(x)",
        *(f"p({each.variable.name}={each.line.text(['x'], board_text)})" for each in projection.densities[1:]),
    ]
    prior = NamedSource(projection.prior, "float", projection.spans)
    said = f"x is {projection.text}, and p(x) is the density of {prior.name}."
    if projection.is_measured and len(projection.densities) == 1:
        factors.append("m(x)")
        said += f" What is measured weighs it by m(x), in proportion to {_measured_as(projection)}."
    factors += map(_child_factor, projection.smooth_children)
    integrand = " · ".join(factors[:_MOST_FACTORS]) + (" · …" if len(factors) > _MOST_FACTORS else "")
    if projection.is_measured:
        return [said, f"The posterior is g(x) / L, where g(x) = {integrand} and L = ∫ g(x) dx."]
    return [said, f"g(x) = {integrand}", Sentence(["L = ∫ g(x) dx", NUMERICALLY, shown(solved.likelihood)])]


def _measured_as(projection: Projection) -> str:
    """Precisions add, and so do the means that they weigh."""
    after, before = projection.before, projection.prior
    precision = difference(quotient(1, after.variance), quotient(1, before.variance))
    pull = difference(quotient(after.mean, after.variance), quotient(before.mean, before.variance))
    return str(Normal(quotient(pull, precision), quotient(1, precision))) if precision != 0 else "1"


def _source_name(solved: SolvedProjection) -> str:
    return solved.projection.text if solved.noise_variance == 0 else "U"


def _moments_step(solved: SolvedProjection, given: Sequence[str]) -> Step:
    source, name = solved.source, _source_name(solved)
    mean, variance = map(rounded, source.moments)
    symbols = mean_term(name, mean, given), covariance_term(name, name, variance, given)
    if isinstance(source, NamedSource) and source.is_whole:
        formulas = source.distribution.mean_formula, source.distribution.variance_formula
        return Step("Moments", [concluding(equation(*sides)) for sides in zip(symbols, formulas, (mean, variance))])
    if isinstance(source, NumericalSource):
        where = f", both over the x with {listed(given)}" if given else ""
        of_mean = Sentence([symbols[0], f" = ∫ x g(x) dx / ∫ g(x) dx{where}", NUMERICALLY, mean])
        of_variance = Sentence([symbols[1], " = ∫ (x − mean)² g(x) dx / ∫ g(x) dx", NUMERICALLY, variance])
        return Step("Moments", [of_mean, of_variance])
    assert isinstance(source, NamedSource)
    parts = [source.distribution.partial_moments(*span) for span in source.spans if not source.mass(span).is_zero]
    first, second = (rounded(total(each)) for each in zip(*parts))
    kept = shown(source.kept)
    said = f"{name} is {source.name}. There, with f for its whole density,"
    integrals = Sentence(["∫ f(x) dx is ", kept, ",  ∫ x f(x) dx is ", first, ",  ∫ x² f(x) dx is ", second])
    worked = [over(first, kept), minus(over(second, kept), raised(mean, 2))]
    return Step("Cut off", [said, integrals, *map(equation, symbols, worked, (mean, variance))])


def _sum_lines(solution: NonGaussianSolution, form: int, needs_moments: bool, given: Sequence[str] = ()) -> list[Claim]:
    """For a form that is not simply one of the sources."""
    name, marginal = solution.block.forms[form].text, solution.marginal(form)
    pairs = [(slope, each) for slope, each in zip(solution.slopes(form), solution.projections) if slope != 0]
    sources = [_source_name(each) for _, each in pairs]
    if not pairs or name in sources:
        return []
    constant, noise = solution.constant(form), solution.noise(form, form)
    line = Linear(constant, tuple(slope for slope, _ in pairs))
    text = line.text([f"({source})" if " " in source else source for source in sources], board_text)
    claims: list[Claim] = []
    if noise != 0:
        claims.append(f"{name} is {text}, plus independent noise that is normal(0, var={board_text(noise)}).")
    elif len(solution.block.forms[form].weights) == 1 and text != name:
        claims.append(f"{name} is {text}.")
    if len(pairs) > 1:
        claims.append(f"{listed(sources)} are independent.")
    if needs_moments:
        means = linear_sum([(constant, None), *((slope, rounded(each.source.moments[0])) for slope, each in pairs)])
        spreads = [(square(slope), rounded(each.source.moments[1])) for slope, each in pairs]
        variances = linear_sum([(noise, None), *spreads])
        claims += [
            equation(mean_term(name, marginal.mean, given), means, rounded(marginal.mean)),
            equation(covariance_term(name, name, marginal.variance, given), variances, rounded(marginal.variance)),
        ]
    return claims


def within_steps(cut: Solution, positions: Sequence[int], given: str) -> list[Step]:
    """The moments, given an interval too."""
    if isinstance(cut, TruncatedSumSolution):
        said = f"Given {given}, each moment is an integral over one of the two parts, of the other's exact moments."
        claims: list[Claim] = [said]
        for position in positions:
            name, marginal = cut.whole.block.forms[position].text, cut.marginal(position)
            moments = stated_moments(name, marginal.mean, marginal.variance, [given])
            claims.append(Sentence(["Numerically, ", separated(moments)]))
        return [Step("Quadrature", claims)]
    if not isinstance(cut, NonGaussianSolution):
        return []
    steps = [_moments_step(solved, [given]) for solved in cut.projections]
    sums = [claim for position in positions for claim in _sum_lines(cut, position, True, [given])]
    return [*steps, Step("Linearity", sums)] if sums else steps
