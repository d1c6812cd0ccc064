"""Constraints, parted into linear ones and products. A product becomes linear once one of its factors is settled."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.algebra.cylindrical_decomposition import Scalar, Share, sign, vanishes
from probtui.core.base.numbers import Array
from probtui.core.models.fact_cone import Cone
from probtui.core.models.fact_constraints import Constraint, Form, Relation, Space, Worlds, add_term
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Is

_MOST_TIGHTENED_WORLDS = 256  # to find those that have to weigh 0 takes a linear program for every few worlds
_MOST_TIGHTENED_ROWS = 32  # past this, each of those is slow
_ALLOWED_SIGNS = {"=": (0,), ">=": (0, 1), ">": (1,)}


class System(NamedTuple):
    """Its solutions lie in the cone. If no product is left, they are the whole of it."""

    cone: Cone
    products: Sequence[Constraint]
    possible: Sequence[Worlds]  # events that are stated to have some mass

    @staticmethod
    def of(space: Space, constraints: Sequence[Constraint], possible: Sequence[Worlds]) -> "System":
        cone = Cone.of(space, possible)
        products = [each for each in constraints if _degree(each.forms[0]) > 1]
        rows = [(_row(space, each.forms[0]), each.relation) for each in constraints if _degree(each.forms[0]) <= 1]
        if products:
            for row, relation in rows:
                cone = cone.plus(row, relation)
        else:  # nothing needs the equations solved
            cone = Cone(space, [*rows, *cone.rows], cone.equations)
        return System(cone, products, (space.everything, *possible)).linearised()

    def where(self, factor: Conditional, value: Share) -> "System":
        """With a probability fixed."""
        return self._replace(cone=self.cone.where(*self.cone.space.quotient(factor), value)).linearised()

    def holds_if_independent(self) -> bool:
        """Whether it is a solution to make the variables independent, with even chances where none are settled."""
        space = self.cone.space
        weights = np.ones(1, dtype=object)
        for variable in space.variables:
            states = [space.worlds([Is.state(variable, state)]) for state in range(variable.size)]
            settled = [self.cone.proportion(state, space.everything) for state in states]
            chances = [share.fraction for share in settled if share]
            if len(chances) < len(states) or min(chances) < 0:
                chances = [Fraction(1)] * len(states)
            scale = math.lcm(*(chance.denominator for chance in chances))
            weights = np.outer(weights, np.array([int(chance * scale) for chance in chances], dtype=object)).ravel()
        totals = [(int(row @ weights), relation) for row, relation in self.cone.rows]
        for (form, *_), relation, _ in self.products:
            total: Scalar = 0
            for term, coefficient in form.items():
                total = total + coefficient * math.prod(int(space.row(mass) @ weights) for mass in term)
            totals.append((sign(total), relation))
        return all(sign(total) in _ALLOWED_SIGNS[relation] for total, relation in totals)

    def unknowns(self) -> list[Conditional]:
        """The factors that are not settled, those that stand in most products first."""
        counts = Counter(factor for constraint in self.products for factor in constraint.factors)
        distinct = sorted(counts, key=lambda factor: (len(factor.left), -counts[factor]))
        return [factor for factor in distinct if not self.cone.proportion(*self.cone.space.quotient(factor))]

    def linearised(self) -> "System":
        """Each product that becomes linear may settle a factor of another, so this goes on until none does."""
        system = self
        while system.products and not system.cone.is_null(system.cone.space.everything):
            after = system._after_one_pass()
            if len(after.products) == len(system.products):
                if system.cone.space.count > _MOST_TIGHTENED_WORLDS or len(system.cone.rows) > _MOST_TIGHTENED_ROWS:
                    break
                after = system._replace(cone=system.cone.tightened())
                if after.cone is system.cone:
                    break
            system = after
        return system

    def _after_one_pass(self) -> "System":
        cone, products = self.cone, []
        for constraint in self.products:
            progress.report("solving the facts", 0, 1)
            row = next(self._linear_rows(constraint), None)
            if row is None:
                products.append(constraint)
            else:
                cone = cone.plus(row, constraint.relation)
        return self._replace(cone=cone, products=products)

    def _linear_rows(self, constraint: Constraint) -> Iterator[Array]:
        for form in constraint.forms:
            simplest = self._cancelled(self._substituted(form), constraint.relation)
            if _degree(simplest) <= 1:
                yield _row(self.cone.space, simplest)

    def _substituted(self, form: Form) -> Form:
        """With each mass that is a known multiple of a larger one written as that."""
        masses = sorted({mass for term in form for mass in term}, key=lambda mass: (-mass.bit_count(), mass))
        kept: list[Worlds] = []
        for mass in masses:
            if self.cone.is_null(mass):
                form = {term: coefficient for term, coefficient in form.items() if mass not in term}
                continue
            for larger in kept:
                share = self.cone.proportion(mass, larger)
                if share:
                    form = _replaced(form, mass, share, larger)
                    break
            else:
                kept.append(mass)
        return {term: coefficient for term, coefficient in form.items() if not vanishes(coefficient)}

    def _cancelled(self, form: Form, relation: Relation) -> Form:
        """Divided by the masses that all its terms share, where that loses no solution."""
        for mass in next(iter(form), ()):
            if _degree(form) > 1 and all(mass in term for term in form):
                rest = {_without(term, mass): coefficient for term, coefficient in form.items()}
                falls_with_it = all(any(other & mass == other for other in term) for term in rest)
                if (falls_with_it and relation != ">") or self.is_positive(mass):
                    form = rest
        return form

    def is_positive(self, mass: Worlds) -> bool:
        if any(event & mass == event for event in self.possible):
            return True
        return self.cone.plus(self.cone.space.row(mass), "=").is_empty


def _degree(form: Form) -> int:
    return max(map(len, form), default=0)


def _row(space: Space, form: Form) -> Array:
    row = np.zeros(space.count, dtype=object)
    for (mass,), coefficient in form.items():
        row = row + space.row(mass) * coefficient
    return row


def _without(term: tuple[Worlds, ...], mass: Worlds) -> tuple[Worlds, ...]:
    place = term.index(mass)
    return term[:place] + term[place + 1 :]


def _replaced(form: Form, mass: Worlds, share: Share, other: Worlds) -> Form:
    """With `share` times the other in place of a mass, and multiplied through by the share's bottom."""
    highest = max((term.count(mass) for term in form), default=0)
    result: Form = {}
    for term, coefficient in form.items():
        scaled = coefficient
        for power in range(highest):
            scaled = scaled * (share.top if power < term.count(mass) else share.bottom)
        add_term(result, [other if factor == mass else factor for factor in term], scaled)
    return result
