"""The working for one Gaussian: the joint and then conditioning, or a precision-weighted average."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from probtui.core.base.expression import (
    Equation,
    Expression,
    Term,
    concluding,
    equation,
    minus,
    over,
    plus,
    squared,
    times,
)
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, is_approximate, is_formula, quotient
from probtui.core.base.words import listed
from probtui.core.derivation.writing import linear_sum, separated, with_board_signs
from probtui.core.document.figures import Grid, Sentence
from probtui.core.document.step import Claim, Step
from probtui.core.inference.continuous.gaussian import Gaussian
from probtui.core.inference.continuous.linear_gaussian import GaussianNetwork, NormalSolution
from probtui.core.inference.continuous.precision import FloatJoint, conditioned
from probtui.core.inference.continuous.solution import Solution

_MOST_WRITTEN_VARIABLES = 10
_PAIR = 2
_MOST_CONDITIONED = 5  # measured and asked variables; each measurement takes a line for each pair of the others


def mean_term(name: str, value: Number, given: Sequence[str] = ()) -> Term:
    return Term("E", (with_board_signs(name),), tuple(given), value, brackets="[]")


def covariance_term(first: str, second: str, value: Number, given: Sequence[str] = ()) -> Term:
    if first == second:
        return Term("Var", (with_board_signs(first),), tuple(given), value)
    return Term("Cov", (with_board_signs(first), with_board_signs(second)), tuple(given), value)


def stated_moments(name: str, mean: Number, variance: Number, given: Sequence[str] = ()) -> list[Equation]:
    """E[X] = … and Var(X) = …, with no working."""
    return [
        equation(mean_term(name, mean, given), mean),
        equation(covariance_term(name, name, variance, given), variance),
    ]


class _Moments:
    """The symbols for some variables' means and covariances, given the first few measurements."""

    def __init__(self, network: GaussianNetwork, count: int, places: Sequence[int], mode: Mode) -> None:
        self.names = _names(network)
        self.given = [str(measurement) for measurement in network.block.measurements[:count]]
        seen = dict(list(network.measured.items())[:count])
        self._gaussian: Gaussian = conditioned(network.regressions, seen, places, mode).posterior
        self._at = {place: at for at, place in enumerate(places)}

    def mean(self, place: int) -> Number:
        number: Number = self._gaussian.mean.item(self._at[place])
        return number

    def covariance(self, first: int, second: int) -> Number:
        number: Number = self._gaussian.covariance.item(self._at[first], self._at[second])
        return number

    def mean_term(self, place: int) -> Term:
        return mean_term(self.names[place], self.mean(place), self.given)

    def covariance_term(self, first: int, second: int) -> Term:
        first, second = sorted((first, second))
        return covariance_term(self.names[first], self.names[second], self.covariance(first, second), self.given)


def _names(network: GaussianNetwork) -> dict[int, str]:
    of_forms = {place: form.text for place, form in zip(network.kept, network.block.forms)}
    return of_forms | {place: table.name for place, table in enumerate(network.block.tables)}


def _is_small(network: GaussianNetwork) -> bool:
    has_few_pairs = not network.measured or len({*network.measured, *network.kept}) <= _MOST_CONDITIONED
    return len(network.regressions) <= _MOST_WRITTEN_VARIABLES and has_few_pairs


def is_written_out(solution: Solution) -> bool:
    """Whether its steps end in its posterior's numbers."""
    if not isinstance(solution, NormalSolution):
        return False
    return _is_seen_through_children(solution.network) or _is_small(solution.network)


def gaussian_steps(solution: NormalSolution, mode: Mode, needs_predictions: bool = False) -> list[Step]:
    """With `needs_predictions`, it finds each measurement's mean and variance on the way."""
    network = solution.network
    places = list(dict.fromkeys([*network.measured, *network.kept]))
    if _is_seen_through_children(network) and not needs_predictions:
        return [_precision_weighted(solution)]
    if not _is_small(network):
        return [_in_words(network)]
    numbers = [*network.measured.values(), *(number for each in network.regressions for number in each.numbers)]
    has_parameter = any(map(is_formula, numbers))
    if not has_parameter and not FloatJoint(network.regressions).conditioned(network.measured, network.kept):
        # Rounded numbers would cancel, so that no line could be followed.
        if any(map(is_approximate, numbers)):
            return [_in_words(network)]
        mode = "exact"
    moments = _Moments(network, 0, range(len(network.regressions)), mode)
    steps = [_joint(network, moments, places)]
    for count, (place, value) in enumerate(network.measured.items(), 1):
        if places[count:]:
            after = _Moments(network, count, places[count:], mode)
            steps.append(_conditioning(moments, after, place, value, places[count:]))
            moments = after
    return steps


def _in_words(network: GaussianNetwork) -> Step:
    claims: list[Claim] = [
        f"The {len(network.block.tables):,} variables are jointly normal. Each has the mean b + wᵀμ and the variance "
        "v + wᵀΣw, from the means μ and the covariances Σ of its parents."
    ]
    if network.measured:
        claims.append(
            f"Conditioning on {listed(map(str, network.block.measurements))} adds K (z − E[Z]) to the means and takes "
            "K Cov(Z, X) from the covariances, where K = Cov(X, Z) Var(Z)⁻¹."
        )
    return Step("Joint Gaussian", claims)


def _known_parents(network: GaussianNetwork) -> list[Claim]:
    block = network.block
    members = [parent for table in block.tables for parent in table.continuous_parents]
    members += [variable for form in block.forms for variable in form.weights]
    known = [
        equation(Term(each.name, value=block.known[each]), block.known[each])
        for each in dict.fromkeys(members)
        if each in block.known
    ]
    return [Sentence(["Put in ", separated(known), "."])] if known else []


def _joint(network: GaussianNetwork, prior: _Moments, places: Sequence[int]) -> Step:
    needed = _needed_pairs(network, places)
    claims = _known_parents(network)
    for place, (constant, parents, weights, noise) in enumerate(network.regressions):
        earlier = [other for other in range(place) if (other, place) in needed and prior.covariance(other, place) != 0]
        if not parents:
            mean, variance = prior.mean_term(place), prior.covariance_term(place, place)
            claims.append(separated([equation(mean, constant), equation(variance, noise)]))
            continue
        in_symbols = linear_sum([(constant, None), *zip(weights, map(prior.mean_term, parents))])
        in_numbers = linear_sum([(constant, None), *zip(weights, map(prior.mean, parents))])
        claims.append(equation(prior.mean_term(place), in_symbols, in_numbers, prior.mean(place)))
        claims.append(_variance(network, prior, place))
        for other in earlier:
            in_symbols = linear_sum(zip(weights, (prior.covariance_term(other, parent) for parent in parents)))
            in_numbers = linear_sum(zip(weights, (prior.covariance(other, parent) for parent in parents)))
            claims.append(
                equation(prior.covariance_term(other, place), in_symbols, in_numbers, prior.covariance(other, place))
            )
    if len(places) > _PAIR:  # the lines above show a pair's few numbers plainly enough
        ordered = sorted(places)
        rows = [
            [prior.names[row], prior.mean(row), *(prior.covariance(row, each) for each in ordered)] for row in ordered
        ]
        claims.append(Grid(["", "μ", *(f"Σ {prior.names[place]}" for place in ordered)], rows))
    rule = "Joint Gaussian" if len(network.regressions) > 1 else "Given"
    return Step(rule, claims, variables=[table.name for table in network.block.tables])


def _needed_pairs(network: GaussianNetwork, places: Sequence[int]) -> set[tuple[int, int]]:
    """The covariances of these, of each variable's parents, and those that they in turn come from."""
    groups = [places, *(regression.parents for regression in network.regressions)]
    needed = {pair for group in groups for pair in combinations_with_replacement(sorted(group), 2)}
    for later in reversed(range(len(network.regressions))):
        for earlier in range(later):
            if (earlier, later) in needed:
                needed |= {(min(earlier, each), max(earlier, each)) for each in network.regressions[later].parents}
    return needed


def _variance(network: GaussianNetwork, prior: _Moments, place: int) -> Equation:
    _, parents, weights, noise = network.regressions[place]
    in_symbols: list[Expression] = []
    in_numbers: list[Expression] = []
    for (first, left), (second, right) in combinations_with_replacement(zip(parents, weights), 2):
        if first == second:
            factors: list[Expression] = [] if left in (1, -1) else [squared(left)]
        elif prior.covariance(first, second) != 0:
            factors = [2, *(weight for weight in (left, right) if weight != 1)]
        else:
            continue
        in_symbols.append(times([*factors, prior.covariance_term(first, second)]))
        in_numbers.append(times([*factors, prior.covariance(first, second)]))
    own = [] if noise == 0 else [noise]
    sides = plus([*in_symbols, *own]), plus([*in_numbers, *own])
    return equation(prior.covariance_term(place, place), *sides, prior.covariance(place, place))


def _conditioning(before: _Moments, after: _Moments, measured: int, value: Number, others: Sequence[int]) -> Step:
    rule, spread = f"Condition on {after.given[-1]}", before.covariance(measured, measured)
    if spread == 0:
        return Step(rule, [f"{before.names[measured]} was certain to have that value, so nothing changes."])
    moved = [place for place in others if before.covariance(place, measured) != 0]
    gains = {place: quotient(before.covariance(place, measured), spread) for place in moved}

    def lines() -> Iterator[Equation]:
        for place, gain in gains.items():
            letter = Term("K", (before.names[place],) if len(others) > 1 else (), value=gain)
            in_symbols: Expression = over(
                before.covariance_term(place, measured), before.covariance_term(measured, measured)
            )
            yield equation(letter, in_symbols, over(before.covariance(place, measured), spread), gain)
            in_symbols = plus([before.mean_term(place), times([letter, minus(value, before.mean_term(measured))])])
            in_numbers = plus([before.mean(place), times([gain, minus(value, before.mean(measured))])])
            yield equation(after.mean_term(place), in_symbols, in_numbers, after.mean(place))
            for other in moved[: moved.index(place) + 1]:
                explained = times([letter, before.covariance_term(other, measured)])
                in_symbols = minus(before.covariance_term(place, other), explained)
                in_numbers = minus(before.covariance(place, other), times([gain, before.covariance(other, measured)]))
                yield equation(
                    after.covariance_term(place, other), in_symbols, in_numbers, after.covariance(place, other)
                )

    claims: list[Claim] = list(lines()) or [f"The others are uncorrelated with {before.names[measured]}, so they stay."]
    return Step(rule, claims, variables=[before.names[measured]])


def _is_seen_through_children(network: GaussianNetwork) -> bool:
    count = len(network.regressions)
    if set(network.kept) != {0} or count == 1 or list(network.measured) != list(range(1, count)):
        return False
    return all(regression.variance != 0 for regression in network.regressions)


def _precision_weighted(solution: NormalSolution) -> Step:
    """Russell & Norvig, section 14.4.2, for any number of measurements z = b + w·x + noise."""
    network, posterior = solution.network, solution.marginal(0)
    prior, name = network.regressions[0], network.block.tables[0].name
    precisions, pulls = [over(1, prior.variance)], [over(prior.constant, prior.variance)]
    for place, value in network.measured.items():
        constant, _, weights, variance = network.regressions[place]
        if weights:
            reading = value if constant == 0 else minus(value, constant)
            precisions.append(over(1 if weights == (1,) else squared(weights[0]), variance))
            pulls.append(over(reading if weights == (1,) else times([weights[0], reading]), variance))
    given = [str(each) for each in network.block.measurements] if len(network.measured) <= _PAIR else ["e"]
    precision = Term("τ", value=quotient(1, posterior.variance))
    spread = covariance_term(name, name, posterior.variance, given)
    claims: list[Claim] = [
        *_known_parents(network),
        "Precisions, which are 1 / variance, add. The mean weighs the prior and each measurement by its precision.",
        equation(precision, plus(precisions), quotient(1, posterior.variance)),
        concluding(equation(mean_term(name, posterior.mean, given), over(plus(pulls), precision), posterior.mean)),
        concluding(equation(spread, over(1, precision), posterior.variance)),
    ]
    return Step("Precision-weighted average", claims, variables=[table.name for table in network.block.tables])
