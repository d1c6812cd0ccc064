"""Expectation, variance, covariance and correlation (Blitzstein & Hwang, chapters 4 and 7).

A sum is taken term by term, so that no table is ever built over all its variables.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product as pairs_of

from probtui.core.analysis.entropy import entropy, information
from probtui.core.analysis.information import ROUNDING_NOISE
from probtui.core.analysis.laws import Laws, long_total
from probtui.core.analysis.open_moments import OpenMoments, has_wide_states
from probtui.core.analysis.sum_variance import covariance_of_sums
from probtui.core.base import limits, progress
from probtui.core.base.algebra.simplification import terms_in_power
from probtui.core.base.errors import ProbError
from probtui.core.base.functions.powers import sqrt
from probtui.core.base.graph import reach
from probtui.core.base.numbers import (
    Number,
    approximate,
    as_float,
    difference,
    is_approximate,
    is_formula,
    product,
    quotient,
    total,
)
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.probability.distributions.distribution import Distribution
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.events import mentioned, separate
from probtui.core.probability.random_variables import Linear, Product, RandomVariable, Value, product_of, variables_of
from probtui.core.probability.statistic import Statistic
from probtui.core.probability.variable import Variable

_MOST_SEPARATE_TERMS = 20  # each a query of its own; more share one pass over the network
_MOST_PAIRS = 36  # of dependent terms, each a query of its own; more take one pass over the network together
_LARGEST_INSPECTED = 5000  # variables; a longer series is not unrolled just to look for a formula


def is_product_of_sums(x: Product) -> bool:
    """Whether its first factor, or the rest of it, has several terms."""
    return any(len(Linear.of(half).terms) > 1 for half in (x.operands[0], product_of(x.operands[1:])))


class Moments:
    def __init__(self, laws: Laws, takes_short_cuts: bool = True) -> None:
        """Without short cuts, every number comes from the tables that the laws ask for."""
        self.laws = laws
        self.takes_short_cuts = takes_short_cuts
        self._network: BayesNet | None = None
        self._means: dict[RandomVariable, Number] = {}
        self._covariances: dict[tuple[RandomVariable, RandomVariable], Number] = {}

    def value_of(self, statistic: Statistic) -> Number:
        if statistic.name == "H":
            return entropy(self.laws, statistic.sides[0], statistic.averaged)
        if statistic.name == "I":
            left, right = statistic.sides
            return information(self.laws, left, right, statistic.averaged)
        self.network(*variables_of(statistic.parts))  # so that time is unrolled once, and not for each term
        functions: dict[str, Callable[..., Number]] = {
            "E": self.mean,
            "Var": self.variance,
            "SD": self.standard_deviation,
            "Cov": self.covariance,
            "Corr": self.correlation,
        }
        return functions[statistic.name](*statistic.arguments)

    # Expectation

    def mean(self, x: RandomVariable) -> Number:
        """By linearity."""
        linear = Linear.of(x)
        if not linear.terms:
            self.laws.require_possible()
        if self.takes_short_cuts and len(linear.terms) > _MOST_SEPARATE_TERMS:
            self.laws.find_marginals([term.variables[0] for term in linear.terms if len(term.variables) == 1])
        terms = progress.tracked("taking expectations", list(linear.coefficients.items()))
        return long_total([*(product((scale, self._mean_of_term(term))) for term, scale in terms), linear.constant])

    def _mean_of_term(self, x: RandomVariable) -> Number:
        if x not in self._means:
            self._means[x] = self._new_mean(x)
        return self._means[x]

    def _new_mean(self, x: RandomVariable) -> Number:
        named = self.named(x)
        if named:
            return self._in_mode(named.mean)
        if has_wide_states(x):
            return self.open.mean(x)
        if isinstance(x, Product) and not self.laws.is_small([x]):
            groups = self.laws.independent_groups(x.operands)
            if len(groups) > 1:
                return product(self.mean(product_of(group)) for group in groups)
            if is_product_of_sums(x):
                first, rest = x.operands[0], product_of(x.operands[1:])
                return long_total([self.covariance(first, rest), product((self.mean(first), self.mean(rest)))])
        return self.laws.average(self.laws.law(x).items())

    # Spread

    def variance(self, x: RandomVariable) -> Number:
        return self.covariance(x, x)

    def standard_deviation(self, x: RandomVariable) -> Number:
        return sqrt(self.variance(x))

    def correlation(self, x: RandomVariable, y: RandomVariable) -> Number:
        self._require_spread(x, y)
        slope = quotient(self.covariance(x, y), self.variance(x))  # in this form, common parameters cancel
        return product((slope, sqrt(quotient(self.variance(x), self.variance(y)))))

    def deviations(self, x: RandomVariable, y: RandomVariable) -> Number:
        """SD(X) SD(Y), by which a correlation divides."""
        self._require_spread(x, y)
        return sqrt(product((self.variance(x), self.variance(y))))

    def _require_spread(self, *parts: RandomVariable) -> None:
        for part in parts:
            if self.variance(part) == 0:
                raise ProbError(f"{part.text} does not vary here, so it has no correlation", "its covariance is 0")

    def covariance(self, x: RandomVariable, y: RandomVariable) -> Number:
        """By bilinearity. Terms in different independent groups add nothing."""
        left, right = Linear.of(x), Linear.of(y)
        terms = list(dict.fromkeys((*left.terms, *right.terms)))
        if has_wide_states(x, y) and not (x == y and self.named(x)):
            return self.open.covariance(x, y)
        if len(terms) > 1 and self.laws.is_small(terms):
            return self._from_table(x, y)
        groups = progress.tracked("taking covariances", self.laws.independent_groups(terms))
        shares = [(left.only(group), right.only(group)) for group in groups]
        parts = [self._within_group(first, second) for first, second in shares if first.terms and second.terms]
        if not parts:
            self.laws.require_possible()
        return long_total(parts)

    def _within_group(self, left: Linear, right: Linear) -> Number:
        if self.takes_short_cuts and len(left.terms) * len(right.terms) > _MOST_PAIRS:
            together = covariance_of_sums(self.laws, left, right)
            if together is not None:
                return together
            if left == right:
                self._check_formula_length(left)
        pairs = list(pairs_of(left.coefficients.items(), right.coefficients.items()))
        tracked = progress.tracked("taking covariances", pairs)
        return long_total([product((a, b, self._of_terms(x, y))) for (x, a), (y, b) in tracked])

    def _check_formula_length(self, linear: Linear) -> None:
        """A variance holds the square of the mean, which is far quicker to find than all the pairs."""
        mean = long_total([self.mean(term) for term in linear.terms])
        if is_formula(mean):
            hint = "give some parameters values, with `at` or `let`"
            limits.FORMULA_TERMS.check(terms_in_power(mean, 2), hint)

    def _of_terms(self, x: RandomVariable, y: RandomVariable) -> Number:
        named = self.named(x) if x == y else None
        return self._in_mode(named.variance) if named else self._from_table(x, y)

    def _from_table(self, x: RandomVariable, y: RandomVariable) -> Number:
        if (x, y) not in self._covariances:
            joint = self.laws.joint([x] if x == y else [x, y])
            outcomes = [(values[0], values[-1], chance) for values, chance in joint.items()]
            self._covariances[x, y] = self._covariances[y, x] = self._covariance_of(outcomes)
        return self._covariances[x, y]

    def _covariance_of(self, outcomes: Sequence[tuple[Number, Number, Number]]) -> Number:
        average = self.laws.average
        if len({x for x, _, _ in outcomes}) == 1 or len({y for _, y, _ in outcomes}) == 1:
            return 0
        x_mean, y_mean = average((x, p) for x, _, p in outcomes), average((y, p) for _, y, p in outcomes)
        if is_approximate(x_mean):  # in floats, E[XY] and E[X] E[Y] may agree in all the digits that are kept
            terms = [product((difference(x, x_mean), difference(y, y_mean), p)) for x, y, p in outcomes]
            covariance = total(terms)
            is_noise = abs(as_float(covariance)) < ROUNDING_NOISE * sum(abs(as_float(term)) for term in terms)
            return 0.0 if is_noise else covariance
        return difference(average((product((x, y)), p) for x, y, p in outcomes), product((x_mean, y_mean)))

    # Named distributions

    @cached_property
    def open(self) -> OpenMoments:
        return OpenMoments(self.laws)

    def named(self, x: RandomVariable) -> Distribution | None:
        """The distribution that its table names, if the evidence picks one row and says no more about it."""
        if not isinstance(x, Value) or not self.takes_short_cuts:
            return None
        network = self.network(x.variable)
        table = network[x.variable.name] if network else None
        if not isinstance(table, NamedTable) or not self.is_upstream_only(x.variable):
            return None
        if not all(parent in self.known for parent in table.parents):
            return None
        self.laws.require_possible()
        return table.distribution(tuple(self.known[parent] for parent in table.parents))

    def network(self, *variables: Variable) -> BayesNet | None:
        """The tables that they rest on, if those are few enough to look at."""
        model = self.laws.model
        if not isinstance(model, NetworkModel) or not model.is_directed:
            return None
        if not self._network or not all(variable.name in self._network for variable in variables):
            network = model.network_for((*variables, *self.laws.given.horizon()))
            self._network = network if len(network) <= _LARGEST_INSPECTED else None
        return self._network

    @cached_property
    def known(self) -> dict[Variable, int]:
        """The variables that are observed or set."""
        given = self.laws.given
        observed, _ = separate(given.hard_part.evidence)
        return {**observed, **{item.variable: item.state for item in given.interventions if item.state is not None}}

    def is_set(self, variable: Variable) -> bool:
        return any(item.variable == variable for item in self.laws.given.interventions)

    def is_upstream_only(self, variable: Variable) -> bool:
        """Whether it is not set, and no evidence is about it or a descendant. Given its parents, its table holds."""
        given, network = self.laws.given, self.network(variable)
        if not network or self.is_set(variable):
            return False
        subjects = (*mentioned(given.hard_part.evidence), *(item.variable for item in given.soft))
        return variable.name not in reach([subject.name for subject in subjects], network.parents)

    def _in_mode(self, number: Number) -> Number:
        return approximate(number) if self.laws.mode == "float" and not is_formula(number) else number
