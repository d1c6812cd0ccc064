"""Facts as polynomial constraints on the masses of events, where a mass is the total weight of some worlds.

Every term of a constraint has as many factors as the others, so the weights need not sum to 1: any multiple of a
solution is one too.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from probtui.core.base.algebra.cylindrical_decomposition import Scalar
from probtui.core.base.numbers import Array
from probtui.core.models.fact_statements import Comparison, Disjoint, Events, Fact, Independent, Product, Statement
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, truth_table
from probtui.core.probability.variable import Variable, world_count

Worlds = int  # a set of them, as the bits of an integer
Form = dict[tuple[Worlds, ...], Scalar]  # a sum of products of masses, each with its coefficient
Relation = Literal["=", ">=", ">"]  # to zero

_RELATIONS: dict[str, tuple[Relation, int]] = {
    "=": ("=", 1),
    ">=": (">=", 1),
    ">": (">", 1),
    "<=": (">=", -1),
    "<": (">", -1),
}


class Constraint(NamedTuple):
    forms: Sequence[Form]  # the same polynomial in several ways, of which any may turn out linear
    relation: Relation
    factors: Sequence[Conditional] = ()  # probabilities whose values would help to make it linear


class Space:
    """The possible worlds of some variables."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.variables = variables
        self.count = world_count(variables)
        self.everything: Worlds = (1 << self.count) - 1
        self._worlds: dict[Event, Worlds] = {}

    def worlds(self, events: Sequence[Event]) -> Worlds:
        """Those in which all the events hold."""
        worlds = self.everything
        for event in events:
            if event not in self._worlds:
                packed = np.packbits(truth_table(And([event]), self.variables).ravel(), bitorder="little")
                self._worlds[event] = int.from_bytes(packed.tobytes(), "little")
            worlds &= self._worlds[event]
        return worlds

    def quotient(self, query: Conditional) -> tuple[Worlds, Worlds]:
        """P(a | b) is the mass of a ∧ b over that of b."""
        return self.worlds((*query.events, *query.evidence)), self.worlds(query.evidence)

    def row(self, worlds: Worlds) -> Array:
        """1 for each of these worlds, and 0 for the others."""
        packed = np.frombuffer(worlds.to_bytes(self.count // 8 + 1, "little"), dtype=np.uint8)
        return np.unpackbits(packed, count=self.count, bitorder="little").astype(object)


def conditions(space: Space, statement: Statement) -> list[Worlds]:
    """The events that it says are possible."""
    return [space.worlds(query.evidence) for query in statement.queries]


def constraints(space: Space, statement: Statement) -> Iterator[Constraint]:
    if isinstance(statement, Fact):
        left, right = Product(Fraction(1), (statement.query,)), Product(statement.value)
        yield _cleared(space, Comparison((left,), "=", (right,)))
    elif isinstance(statement, Comparison):
        yield _cleared(space, statement)
    elif isinstance(statement, Disjoint):
        for overlap in statement.overlaps:
            yield from constraints(space, overlap)
    else:
        yield from _products(space, statement)


def add_term(form: Form, masses: Sequence[Worlds], coefficient: Scalar) -> None:
    key = tuple(sorted(masses))
    form[key] = form.get(key, 0) + coefficient


def _cleared(space: Space, comparison: Comparison) -> Constraint:
    """Multiplied through by its denominators, which are positive."""
    relation, direction = _RELATIONS[comparison.sign]
    terms = comparison.difference
    bottoms = [Counter(space.worlds(factor.evidence) for factor in term.factors) for term in terms]
    common: Counter[Worlds] = Counter()
    for bottom in bottoms:
        common |= bottom
    scale = direction * math.lcm(*(term.coefficient.denominator for term in terms))
    form: Form = {}
    for term, bottom in zip(terms, bottoms):
        tops = [space.quotient(factor)[0] for factor in term.factors]
        add_term(form, [*tops, *(common - bottom).elements()], int(term.coefficient * scale))
    return Constraint([form], relation, comparison.queries)


def _products(space: Space, independent: Independent) -> Iterator[Constraint]:
    """P(a, b, c) P(c) = P(a, c) P(b, c), which says the same of ¬a and of ¬b."""
    for given, (first, second) in product(independent.conditions(), independent.products()):
        c = space.worlds(given)
        forms = []
        for a, b in product(_either_way(space, first, c), _either_way(space, second, c)):
            form: Form = {}
            add_term(form, (a & b, c), 1)
            add_term(form, (a, b), -1)
            forms.append(form)
        yield Constraint(forms, "=", [Conditional(first, given), Conditional(second, given)])


def _either_way(space: Space, events: Events, within: Worlds) -> tuple[Worlds, Worlds]:
    holds = space.worlds(events) & within
    return holds, within ^ holds
