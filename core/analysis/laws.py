"""The distributions of random variables under some evidence, and which of them are independent there."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial, reduce
from itertools import repeat
from typing import TypeAlias, TypeVar

from probtui.core.base import limits, progress
from probtui.core.base.algebra import formulas
from probtui.core.base.errors import ProbError
from probtui.core.base.graph import reach
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import (
    Array,
    Number,
    approximate,
    as_real,
    as_whole_numbers,
    combine,
    difference,
    is_approximate,
    is_closed_form,
    is_formula,
    total,
)
from probtui.core.inference.grounding import ground
from probtui.core.inference.posteriors import posteriors
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet, NetworkModel
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row, Term
from probtui.core.probability.events import Event, Or, Relation, mentioned
from probtui.core.probability.query import Query
from probtui.core.probability.random_variables import (
    Combination,
    Extreme,
    Indicator,
    RandomVariable,
    Sum,
    World,
    variables_of,
)
from probtui.core.probability.variable import Variable, world_count

Law: TypeAlias = Mapping[Number, Number]  # the probability of each value that can occur
JointLaw: TypeAlias = Mapping[tuple[Number, ...], Number]

_Outcome = TypeVar("_Outcome")

_COMPARISONS: Mapping[str, Callable[..., Array]] = {"<=": operator.le, ">=": operator.ge, "=": operator.eq}
_PAIR = 2  # operands, as of X ** Y
_FEW_WORLDS = 2000  # to list so many is quicker than to look for a way round
_FEW_FORMULAS = 16  # the same, where each world's probability is a long formula
_FEW_SYMBOLIC_TABLES = 4  # each one more may double the terms of a formula
_MOST_IRRATIONAL_TERMS = 100  # a longer closed form takes seconds to make, and nobody could read it


class OpenError(ProbError):
    """The facts allow a probability more than one value."""


class Laws:
    """Every probability comes from `ask`, so any model and any method will do."""

    def __init__(self, model: Model, given: Query, mode: Mode, ask: Callable[[Query], Sequence[Row]]) -> None:
        self.model = model
        self.given = given  # it has no targets, and no bare variable
        self.mode = mode
        self.ask = ask
        self.sampled: tuple[Variable, ...] = ()  # if any, all answers come from their one table, and so agree
        self._laws: dict[RandomVariable, Law] = {}
        self._marginals: Mapping[str, Sequence[Number]] = {}

    def query(self, targets: Iterable[Term]) -> Query:
        return self.given._replace(targets=tuple(targets))

    def source(self, parts: Sequence[RandomVariable]) -> Query:
        """The query whose answer gives their joint distribution."""
        if self.sampled:
            return self.query(self.sampled)
        if len(parts) == 1 and isinstance(parts[0], Indicator):
            return self.query([parts[0].event])
        return self.query(variables_of(parts))

    def _rows(self, query: Query) -> Sequence[Row]:
        rows = self.ask(query)
        if len(rows[0].key) != len(query.columns):  # they are the ends of a range
            raise OpenError(f"the facts leave {query} open")
        return rows

    def find_marginals(self, variables: Sequence[Variable]) -> None:
        """Those of many variables at once, in one pass up the network and one back down, where that can be done."""
        if all(variable.name in self._marginals for variable in variables):
            return
        with suppress(ProbError):  # each is then asked for alone, which also gives the better error
            grounded = ground(self.model, self.query(variables), self.mode)
            tables = grounded.network.factors((*variables, *mentioned(grounded.evidence)))
            if not any(table.is_wide or table.cells.holes is not None for table in tables):
                self._marginals = posteriors(BayesNet(tables), grounded.evidence, self.mode)

    def _marginal(self, variables: Sequence[Variable]) -> Sequence[Number] | None:
        return self._marginals.get(variables[0].name) if len(variables) == 1 else None

    def worlds(self, variables: Sequence[Variable]) -> list[tuple[World, Number]]:
        """Those that can occur, each with its probability."""
        variables = self.sampled or variables
        if not variables:
            return [({}, 1)]
        marginal = self._marginal(variables)
        if marginal:
            return [({variables[0].name: state}, chance) for state, chance in enumerate(marginal) if chance != 0]
        places = [{label: state for state, label in enumerate(variable.states)} for variable in variables]
        found: list[tuple[World, Number]] = []
        for key, chance in self._rows(self.query(variables)):
            if chance != 0:
                found.append(({v.name: place[label] for v, place, label in zip(variables, places, key)}, chance))
        return found

    def joint(self, parts: Sequence[RandomVariable]) -> JointLaw:
        if len(parts) == 1:
            return {(value,): chance for value, chance in self.law(parts[0]).items()}
        return self._over_worlds(parts)

    def _over_worlds(self, parts: Sequence[RandomVariable]) -> JointLaw:
        worlds = progress.tracked("going through the worlds", self.worlds(variables_of(parts)))
        return gathered((tuple(part.at(world) for part in parts), chance) for world, chance in worlds)

    def law(self, part: RandomVariable) -> Law:
        if part not in self._laws:
            self._laws[part] = self._law(part)
        return self._laws[part]

    def _law(self, part: RandomVariable) -> Law:
        if isinstance(part, Indicator) and not self.sampled and not self._marginal(part.variables):
            chance = self._rows(self.source([part]))[0].value
            outcomes: Law = {0: difference(1, chance), 1: chance}
            return {value: weight for value, weight in outcomes.items() if weight != 0}
        if isinstance(part, Combination) and not self.is_small([part]):
            by_parts = self._by_parts(part)
            if by_parts:
                return by_parts
        return {value: chance for (value,), chance in self._over_worlds([part]).items()}

    def _by_parts(self, whole: Combination) -> Law | None:
        """From the laws of independent operands, as a sum's is their convolution. None if they are not independent."""
        varying = list(dict.fromkeys(operand for operand in whole.operands if operand.variables))
        if len(varying) == 1:

            def value_at(value: Number) -> Number:
                return whole.of(tuple(value if operand.variables else operand.at({}) for operand in whole.operands))

            return gathered((value_at(value), chance) for value, chance in self.law(varying[0]).items())
        groups = self.independent_groups(whole.operands)
        is_pair = len(groups) == len(whole.operands) == _PAIR
        if len(groups) == 1 and isinstance(whole, Extreme):
            return self._by_thresholds(whole)
        if len(groups) == 1 or not (whole.is_associative or is_pair):
            return None
        return reduce(partial(_convolved, whole), (self.law(_part_of(whole, group)) for group in groups))

    def _by_thresholds(self, whole: Extreme) -> Law | None:
        """P(max ≤ m) = P(every operand ≤ m), which needs no table over them all. A minimum goes the other way."""
        if not all(operand.variables and self.is_small([operand]) for operand in whole.operands):
            return None
        try:
            tables = [operand.in_every_world() for operand in whole.operands]
            thresholds = sorted({as_real(value) for table in tables for value in table.flat})
        except ProbError:  # it has a parameter, or no value in some world
            return None
        law: dict[Number, Number] = {}
        sign, reached = "<=" if whole.is_largest else ">=", total(())
        for m in progress.tracked("trying each value", thresholds if whole.is_largest else thresholds[::-1]):
            within = _each_compared(whole.operands, tables, sign, m)
            if not is_approximate(reached):
                chance = self._rows(self.query(within))[0].value
                mass, reached = difference(chance, reached), chance
            if is_approximate(reached):  # the difference of two floats near 1 would lose the whole tail
                attained = Or(_each_compared(whole.operands, tables, "=", m))
                mass = self._rows(self.query([*within, attained]))[0].value
            if mass != 0:
                law[m] = mass
        return law

    def is_small(self, parts: Iterable[RandomVariable]) -> bool:
        count = world_count(variables_of(parts))
        if self.sampled or count <= _FEW_FORMULAS:
            return True
        return count <= _FEW_WORLDS and not self._has_long_formulas

    @cached_property
    def _has_long_formulas(self) -> bool:
        tables = self.model.network if isinstance(self.model, NetworkModel) else ()
        return sum(table.has_parameters for table in tables) > _FEW_SYMBOLIC_TABLES

    def independent_groups(self, parts: Sequence[RandomVariable]) -> list[list[RandomVariable]]:
        """Groups that no chain of factors joins, once the observed variables are taken out."""
        scopes = self._linking_scopes(variables_of(parts)) if len(parts) > 1 and not self.sampled else None
        if scopes is None:
            return [list(parts)]
        free = {name for scope in scopes for name in scope}
        own_scopes = [[variable.name for variable in part.variables if variable.name in free] for part in parts]
        neighbours: dict[str, list[str]] = defaultdict(list)
        for scope in (*scopes, *own_scopes):
            for name in scope:
                neighbours[name] += scope
        component: dict[str, int] = {}
        groups = defaultdict(list)
        for place, (part, scope) in enumerate(zip(parts, own_scopes)):
            if scope and scope[0] not in component:
                component.update(dict.fromkeys(reach(scope, neighbours.__getitem__), place))
            groups[component[scope[0]] if scope else place].append(part)
        return list(groups.values())

    def _linking_scopes(self, variables: Sequence[Variable]) -> list[list[str]] | None:
        """The unobserved variables of each factor that matters. None where there are no factors, as among facts."""
        with suppress(ProbError):
            grounded = ground(self.model, self.query(variables), self.mode)
            problem = Problem.on(grounded.model, grounded.evidence, variables)
            return [[problem.free[number].name for number in scope] for scope in problem.scopes]
        return None

    def are_independent(self, parts: Sequence[RandomVariable]) -> bool:
        return len(self.independent_groups(parts)) == len(parts)

    def require_possible(self) -> None:
        """For an answer that asks nothing else of the evidence. The standing evidence is known to be possible."""
        if self._own_condition:
            self.ask(self.query([self._own_condition]))

    @cached_property
    def _own_condition(self) -> Term | None:
        terms: list[Term] = [*self.given.own_part.evidence, *(item.variable for item in self.given.soft)]
        return terms[0] if terms else None

    def average(self, weighted: Iterable[tuple[Number, Number]]) -> Number:
        """Σ value · probability."""
        pairs = list(weighted)
        irrational = sum(is_closed_form(value) for value, _ in pairs)
        is_numeric = not any(is_formula(number) for pair in pairs for number in pair)
        if is_numeric and irrational > _MOST_IRRATIONAL_TERMS and self.mode != "exact":
            pairs = [(approximate(value), chance) for value, chance in pairs]
        return long_total([combine(operator.mul, value, chance) for value, chance in pairs])


def long_total(numbers: Sequence[Number]) -> Number:
    """As `total`, but closed forms and formulas are tidied once, and not after each term."""
    symbolic = [number for number in numbers if is_closed_form(number) or is_formula(number)]
    rest = total(number for number in numbers if not (is_closed_form(number) or is_formula(number)))
    return total((formulas.applied("Add", *symbolic), rest)) if symbolic else rest


def gathered(weighted: Iterable[tuple[_Outcome, Number]]) -> dict[_Outcome, Number]:
    """The probabilities of equal outcomes, added up."""
    chances = defaultdict(list)
    for outcome, chance in weighted:
        chances[outcome].append(chance)
    return {outcome: total(terms) if len(terms) > 1 else terms[0] for outcome, terms in chances.items()}


def _convolved(whole: Combination, left: Law, right: Law) -> Law:
    """The law of a function of two independent parts. Whole numbers stand in for fractions, which are far slower."""
    limits.VALUE_PAIRS.check(len(left) * len(right))
    rows = progress.tracked("combining distributions", _values_by_row(whole, list(left), list(right)))
    first, second = as_whole_numbers(list(left.values())), as_whole_numbers(list(right.values()))
    if not first or not second:
        return gathered(
            (value, combine(operator.mul, p, q))
            for row, p in zip(rows, left.values())
            for value, q in zip(row, right.values())
        )
    (left_weights, left_scale), (numerators, right_scale) = first, second
    right_weights = list(numerators)
    weights: dict[Number, int] = defaultdict(int)
    for row, p in zip(rows, left_weights):
        for value, q in zip(row, right_weights):
            weights[value] += p * q
    return {value: Fraction(weight, left_scale * right_scale) for value, weight in weights.items()}


def _values_by_row(whole: Combination, left: Sequence[Number], right: Sequence[Number]) -> list[Iterable[Number]]:
    """For each value on the left, the function's value with each one on the right."""
    scaled = as_whole_numbers([*left, *right])
    if isinstance(whole, Sum) and scaled and scaled[1] == 1:
        integers = list(scaled[0])
        return [map(operator.add, repeat(x), integers[len(left) :]) for x in integers[: len(left)]]
    return [map(whole.function, zip(repeat(x), right)) for x in left]


def _part_of(whole: Combination, operands: Sequence[RandomVariable]) -> RandomVariable:
    if len(operands) == 1:
        return operands[0]
    text = f"the part of {whole.text} with {operands[0].text}"
    if isinstance(whole, Extreme):
        return Extreme(text, whole.function, operands, whole.is_largest)
    return Combination(text, whole.function, operands)


def _each_compared(operands: Sequence[RandomVariable], tables: Sequence[Array], sign: str, m: Number) -> list[Event]:
    """`tables` has each operand's value in every world."""
    compare = _COMPARISONS[sign]
    return [Relation(x.variables, compare(table, m), f"{x.text} {sign} {m}") for x, table in zip(operands, tables)]
