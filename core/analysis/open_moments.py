"""Exact moments of polynomials in variables that have wide states.

A wide state is no number. But within it a variable still follows its distribution, whatever else is known, so the law
of total expectation needs only E[Xⁿ | that state], which has a closed form.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from probtui.core.analysis.information import ROUNDING_NOISE
from probtui.core.analysis.laws import Laws, long_total
from probtui.core.base.numbers import Number, as_float, difference, is_approximate, is_rational, product, total
from probtui.core.models.bayes_net import network_of
from probtui.core.probability.distributions import tails
from probtui.core.probability.distributions.open_table import OpenTable
from probtui.core.probability.random_variables import Power, Product, RandomVariable, Sum, Value, World, variables_of
from probtui.core.probability.spans import CoarseError, has_wide_state, is_wide
from probtui.core.probability.variable import Variable

Monomial: TypeAlias = frozenset[tuple[RandomVariable, int]]  # each factor, with its power
Polynomial: TypeAlias = Mapping[Monomial, Number]

_HIGHEST_POWER = 12
_MOST_TERMS = 2000  # each is a query of its own


def has_wide_states(*parts: RandomVariable) -> bool:
    return any(map(has_wide_state, variables_of(parts)))


def expanded(x: RandomVariable) -> Polynomial:
    """Multiplied out. Whatever is no sum, product or whole power stays as one factor."""
    if not x.variables:
        return {frozenset(): x.at({})}
    factors = []
    if isinstance(x, Sum):
        return _collected([pair for term in x.operands for pair in expanded(term).items()])
    if isinstance(x, Product):
        factors = list(x.operands)
    elif isinstance(x, Power) and not x.operands[1].variables:
        exponent = x.operands[1].at({})
        if is_rational(exponent) and exponent in range(1, _HIGHEST_POWER + 1):
            factors = [x.operands[0]] * int(exponent)
    if not factors:
        return {frozenset([(x, 1)]): 1}
    whole: Polynomial = {frozenset(): 1}
    for factor in map(expanded, factors):
        if len(whole) * len(factor) > _MOST_TERMS:
            raise CoarseError(x.variables)
        whole = _collected([(_times(m, n), product((a, b))) for m, a in whole.items() for n, b in factor.items()])
    return whole


def _times(left: Monomial, right: Monomial) -> Monomial:
    return frozenset((Counter(dict(left)) + Counter(dict(right))).items())


def _collected(terms: list[tuple[Monomial, Number]]) -> Polynomial:
    collected: dict[Monomial, Number] = {}
    for monomial, coefficient in terms:
        collected[monomial] = total((collected.get(monomial, 0), coefficient))
    return collected


class Case(NamedTuple):
    world: World
    chance: Number
    mean: Number  # of the monomial, in that case


class OpenMoments:
    def __init__(self, laws: Laws) -> None:
        self.laws = laws
        self.network = network_of(laws.model)
        self._means: dict[Monomial, Number] = {}

    def mean(self, x: RandomVariable) -> Number:
        return long_total([product((scale, self.mean_of(term))) for term, scale in expanded(x).items()])

    def covariance(self, x: RandomVariable, y: RandomVariable) -> Number:
        together, apart = self.mean(Product([x, y])), product((self.mean(x), self.mean(y)))
        excess = difference(together, apart)
        is_noise = is_approximate(excess) and abs(as_float(excess)) < ROUNDING_NOISE * abs(as_float(apart))
        return 0.0 if is_noise and x != y else excess

    def mean_of(self, monomial: Monomial) -> Number:
        if monomial not in self._means:
            self._means[monomial] = self.laws.average((case.mean, case.chance) for case in self.cases(monomial))
        return self._means[monomial]

    def deciding(self, monomial: Monomial) -> list[Variable]:
        """Its variables, and the parents that pick their distributions."""
        factors = sorted((factor for factor, _ in monomial), key=lambda factor: factor.text)
        tables = filter(None, map(self.table, factors))
        return list(dict.fromkeys((*variables_of(factors), *(parent for table in tables for parent in table.parents))))

    def cases(self, monomial: Monomial) -> list[Case]:
        """Given all these, the factors are independent."""
        worlds = self.laws.worlds(self.deciding(monomial))
        if len(worlds) == 1 and not self.laws.sampled:  # it is certain, even if its table holds floats
            worlds = [(worlds[0][0], 1)]
        return [
            Case(world, chance, product(self._in_case(factor, order, world) for factor, order in monomial))
            for world, chance in worlds
        ]

    def table(self, factor: RandomVariable) -> OpenTable | None:
        if not isinstance(factor, Value) or not has_wide_state(factor.variable):
            return None
        table = self.network[factor.variable.name]
        is_set = any(item.variable == factor.variable for item in self.laws.given.interventions)
        return table if isinstance(table, OpenTable) and not is_set else None

    def _in_case(self, factor: RandomVariable, order: int, world: World) -> Number:
        table = self.table(factor)
        if table is None or not is_wide(table.variable.states[world[table.name]]):
            return product([factor.at(world)] * order)
        index = tuple(world[parent.name] for parent in table.parents)
        if index not in table.named:
            raise table.missing(index)
        law = table.named[index].distribution
        is_exact = not table.cells.inexact and self.laws.mode != "float"
        return tails.moment(law, table.stretches[world[table.name]], order, is_exact or table.cells.symbolic)
