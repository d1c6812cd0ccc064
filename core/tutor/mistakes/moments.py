"""What each usual mistake gives for an expectation, a spread or an entropy."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from probtui.core.analysis.laws import Laws, long_total
from probtui.core.analysis.moments import Moments
from probtui.core.base.errors import ProbError
from probtui.core.base.functions.powers import ln, log, sqrt
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, as_real, difference, is_formula, product, quotient, square, total
from probtui.core.base.words import listed
from probtui.core.methods.asking import ask
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.observations import Observations
from probtui.core.probability.query import Query, in_case
from probtui.core.probability.random_variables import Combination, Linear, RandomVariable
from probtui.core.probability.statistic import Statistic
from probtui.core.probability.variable import refuse_continuous, world_count
from probtui.core.tutor.mistakes.mistake import (
    DIAGNOSED_ROWS,
    MOST_TRIED_SINGLY,
    Mistake,
    MistakesByRow,
    Remembered,
    where_defined,
)

_MOST_WORLDS = 20_000  # whose values are listed; nobody averages more by hand
_EQUALLY_LIKELY = "That treats the values as equally likely, and they are not."


def statistic_mistakes(
    model: Model, statistic: Statistic, given: Query, right: Sequence[Row], mode: Mode
) -> MistakesByRow:
    mistakes = []
    for key, value in islice(right, DIAGNOSED_ROWS):
        world = {variable: variable.states.index(label) for variable, label in zip(given.columns, key)}
        mistakes.append(Remembered(_MomentMistakes(model, statistic, in_case(given, world), value, mode)))
    return mistakes


def plain_average(values: Sequence[Number]) -> Number:
    return quotient(long_total(values), len(values))


def _is_negative(number: Number) -> bool:
    return not is_formula(number) and as_real(number) < 0


def _absolute(number: Number) -> Number:
    return difference(0, number) if _is_negative(number) else number


class _AskedMoments(Moments):
    """A continuous variable has no table to sum over, so each moment is a question of its own."""

    def value_of(self, statistic: Statistic) -> Number:
        if statistic.is_in_bits:
            return super().value_of(statistic)
        from probtui.core.methods.hybrid_statistics import exact_statistic  # noqa: PLC0415 - most models are discrete

        return exact_statistic(self.laws.model, statistic, self.laws.given, self.laws.mode).value

    def mean(self, x: RandomVariable) -> Number:
        return self.value_of(Statistic("E", [[x]]))

    def covariance(self, x: RandomVariable, y: RandomVariable) -> Number:
        return self.value_of(Statistic("Cov", [[x], [y]]))


class _MomentMistakes:
    """For one number, in order of how usual they are."""

    def __init__(self, model: Model, statistic: Statistic, given: Query, right: Number, mode: Mode) -> None:
        self.model, self.statistic, self.given, self.right, self.mode = model, statistic, given, right, mode
        self.moments = self._under(given)
        self.x = statistic.arguments[0]

    def _under(self, given: Query) -> Moments:
        laws = Laws(self.model, given, self.mode, lambda query: ask(self.model, query, self.mode).rows)
        return _AskedMoments(laws) if self.model.names.has_continuous else Moments(laws)

    def __iter__(self) -> Iterator[Mistake]:
        kinds: dict[str, list[Callable[[], Iterator[Mistake]]]] = {
            "E": [self._function_of_mean, self._ignored_evidence, self._unweighted_mean, self._not_normalised],
            "Var": [self._of_sum, self._of_variance, self._root_taken, self._ignored_evidence, self._unweighted_spread],
            "SD": [self._root_forgotten, self._deviations_added, self._roots_of_mistakes, self._ignored_evidence],
            "Cov": [self._of_covariance, self._ignored_evidence, self._correlation_for_covariance],
            "Corr": [self._of_correlation, self._ignored_evidence],
            "H": [self._other_units, self._ignored_evidence, self._ignored_average, self._equally_likely],
            "I": [self._other_units, self._ignored_evidence, self._ignored_average],
        }
        return where_defined(*(kind() for kind in kinds[self.statistic.name]))

    # Evidence

    def _ignored_evidence(self) -> Iterator[Mistake]:
        given = self.given
        if given.interventions:
            value = self._under(given._replace(interventions=())).value_of(self.statistic)
            yield Mistake("ignored-intervention", value, f"That leaves out {listed(map(str, given.interventions))}.")
        if not given.evidence and not given.observed:
            return
        nothing = given._replace(evidence=(), observed=Observations())
        said = "That is its value with nothing given: the evidence was not used."
        yield Mistake("ignored-evidence", self._under(nothing).value_of(self.statistic), said)
        if 1 < len(given.evidence) + len(given.observed) <= MOST_TRIED_SINGLY:
            conditions = (*given.evidence, *given.observed)
            for ignored in conditions:
                rest = nothing._replace(evidence=tuple(item for item in conditions if item != ignored))
                value = self._under(rest).value_of(self.statistic)
                yield Mistake("ignored-evidence", value, f"That leaves out {ignored}.")

    def _not_normalised(self) -> Iterator[Mistake]:
        evidence = self.given.hard_part.evidence
        if evidence and self.given.is_plain:
            chance = ask(self.model, Query(evidence), self.mode).value
            said = "That weighs by the joint probabilities. They still have to be divided by that of the evidence."
            yield Mistake("not-normalised", product((self.right, chance)), said)

    # Expectation

    def _function_of_mean(self) -> Iterator[Mistake]:
        def at_means(part: RandomVariable) -> Number:
            if isinstance(part, Combination):
                return part.of(tuple(map(at_means, part.operands)))
            return self.moments.mean(part)

        if isinstance(self.x, Combination):
            said = (
                f"That puts means into {self.x.text}. E[f(X)] is not f(E[X]): "
                "work it out in each case first, and then take the average."
            )
            yield Mistake("function-of-mean", at_means(self.x), said)

    def _possible_values(self) -> list[Number]:
        refuse_continuous(self.x.variables)
        if world_count(self.x.variables) > _MOST_WORLDS:
            raise ProbError("it has too many values to list")
        return list(self.moments.laws.law(self.x))

    def _unweighted_mean(self) -> Iterator[Mistake]:
        said = "That is the plain average of the values. Each has to be weighed by its probability."
        values = self._possible_values()
        yield Mistake("unweighted-mean", plain_average(values), said)
        values = [self.x.at(world) for world, _ in self.moments.laws.worlds(self.x.variables)]  # with any repeats
        yield Mistake("unweighted-mean", plain_average(values), said)

    # Variance

    def _of_variance(self) -> Iterator[Mistake]:
        mean, name = self.moments.mean(self.x), self.x.as_factor
        second_moment = total((self.moments.variance(self.x), square(mean)))
        second, first = f"E[{name}²]", f"E[{self.x.text}]"
        said = f"That comes from {second} alone. The variance takes ({first})² away from it."
        yield Mistake("second-moment", second_moment, said)
        said = f"That comes from ({first})², the square of the mean. The variance is {second} − ({first})²."
        yield Mistake("squared-mean", square(mean), said)
        said = f"That takes {first} from {second}. The mean has to be squared first."
        yield Mistake("mean-not-squared", difference(second_moment, mean), said)
        yield Mistake("mean-for-variance", mean, f"That takes the mean, {first}, for the variance.")

    def _root_taken(self) -> Iterator[Mistake]:
        said = "That is the standard deviation. The variance is its square."
        yield Mistake("sd-for-variance", sqrt(self.right), said)

    def _unweighted_spread(self) -> Iterator[Mistake]:
        values = self._possible_values()
        mean = plain_average(values)
        spread = difference(plain_average([square(value) for value in values]), square(mean))
        yield Mistake("equally-likely", spread, _EQUALLY_LIKELY)

    def _of_sum(self) -> Iterator[Mistake]:
        """Of a·X + b·Y + … + c."""
        linear = Linear.of(self.x)
        if linear.is_bare:
            return
        terms = [(scale, self.moments.variance(term)) for term, scale in linear.coefficients.items()]

        def weighed(weight: Callable[[Number], Number]) -> Number:
            return total(product((weight(scale), variance)) for scale, variance in terms)

        right, apart = self.moments.variance(self.x), weighed(square)
        if len(terms) > 1:
            said = "That only adds the variances. The terms are not independent, so twice their covariance counts too."
            yield Mistake("covariance-ignored", apart, said)
            said = "That subtracts a variance. Var(−Y) = Var(Y), so the variances of a difference add."
            yield Mistake("variances-subtracted", weighed(lambda scale: product((scale, _absolute(scale)))), said)
        said = "That takes Var(aX) to be a Var(X). The factor comes out squared: a² Var(X)."
        yield Mistake("scale-not-squared", weighed(lambda scale: scale), said)
        yield Mistake("scale-not-squared", weighed(_absolute), said)
        said = "That counts the constant. Adding a constant moves every value alike, and leaves the spread as it is."
        yield Mistake("constant-added", total((right, linear.constant)), said)
        yield Mistake("constant-added", total((right, square(linear.constant))), said)
        said = "That works the variance like a mean. Var(aX + b) = a² Var(X): a is squared, and b drops out."
        yield Mistake("scale-not-squared", total((weighed(lambda scale: scale), linear.constant)), said)
        crossed = difference(right, apart)
        said = "That counts the covariance once. It counts twice: Var(X + Y) = Var(X) + Var(Y) + 2 Cov(X, Y)."
        yield Mistake("covariance-once", total((apart, quotient(crossed, 2))), said)
        said = "That gives the covariance the wrong sign. It is added for a sum, and taken away for a difference."
        yield Mistake("covariance-sign", difference(apart, crossed), said)

    # Standard deviation

    def _root_forgotten(self) -> Iterator[Mistake]:
        said = "That is the variance. The standard deviation is its square root."
        yield Mistake("variance-for-sd", self.moments.variance(self.x), said)

    def _deviations_added(self) -> Iterator[Mistake]:
        terms = Linear.of(self.x).coefficients.items()
        if len(terms) > 1:
            added = total(product((_absolute(scale), self.moments.standard_deviation(term))) for term, scale in terms)
            said = "That adds the standard deviations. Find the variance of the sum, and take the root last."
            yield Mistake("deviations-added", added, said)

    def _roots_of_mistakes(self) -> Iterator[Mistake]:
        for mistake in where_defined(self._of_sum(), self._of_variance()):
            if not _is_negative(mistake.value):
                yield mistake._replace(value=sqrt(mistake.value))

    # Covariance and correlation

    def _of_covariance(self) -> Iterator[Mistake]:
        x, y = self.statistic.arguments
        means = product((self.moments.mean(x), self.moments.mean(y)))
        said = f"That is E[{x.as_factor} · {y.as_factor}]. The covariance takes E[{x.text}] E[{y.text}] away from it."
        yield Mistake("second-moment", total((self.right, means)), said)

    def _correlation_for_covariance(self) -> Iterator[Mistake]:
        said = "That is the correlation. The covariance is not divided by the standard deviations."
        yield Mistake("correlation-for-covariance", self.moments.correlation(*self.statistic.arguments), said)

    def _of_correlation(self) -> Iterator[Mistake]:
        covariance = self.moments.covariance(*self.statistic.arguments)
        said = "That is the covariance. It still has to be divided by both standard deviations."
        yield Mistake("covariance-for-correlation", covariance, said)
        variances = product(map(self.moments.variance, self.statistic.arguments))
        said = "That divides by the variances. It needs their roots, the standard deviations."
        yield Mistake("variance-for-sd", quotient(covariance, variances), said)

    # Entropy

    def _other_units(self) -> Iterator[Mistake]:
        said = "That is in nats, from natural logarithms. Bits need logarithms to base 2."
        yield Mistake("nats-for-bits", product((self.right, ln(2))), said)
        said = "That comes from logarithms to base 10. Bits need logarithms to base 2."
        yield Mistake("wrong-base", product((self.right, log(2, 10))), said)
        said = "That has the wrong sign. The logarithm of a probability is never positive, and bits are never negative."
        yield Mistake("wrong-sign", difference(0, self.right), said)

    def _ignored_average(self) -> Iterator[Mistake]:
        if self.statistic.averaged:
            value = self.moments.value_of(self.statistic._replace(averaged=()))
            yield Mistake("ignored-evidence", value, "That leaves out what stands after the bar.")

    def _equally_likely(self) -> Iterator[Mistake]:
        if len(self.statistic.parts) == 1:
            yield Mistake("equally-likely", log(len(self._possible_values()), 2), _EQUALLY_LIKELY)
