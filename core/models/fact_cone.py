"""The weights of the worlds that meet some linear constraints: what they settle, and how far they let a quotient go."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from probtui.core.base.algebra.cylindrical_decomposition import Scalar, Share, sign, vanishes
from probtui.core.base.numbers import Array
from probtui.core.base.simplex import Polytope
from probtui.core.models.fact_constraints import Relation, Space, Worlds


class Equations:
    """Linear equations in reduced row echelon form, over a common `scale` so that they need no fractions (Bareiss)."""

    def __init__(self, count: int) -> None:
        self.rows = np.zeros((0, count), dtype=object)
        self.pivots: list[int] = []
        self.scale: Scalar = 1

    def reduced(self, row: Array) -> Array:
        """A linear form in the free unknowns alone, times the scale."""
        rest = row * self.scale
        for pivot, equation in zip(self.pivots, self.rows):
            if not vanishes(row[pivot]):
                rest = rest - equation * row[pivot]
        return rest

    def plus(self, row: Array) -> "Equations":
        """These very equations, if the row follows from them."""
        # Even an entry that is 0 just here has to be taken off, for the division below to be exact.
        rest = row * self.scale - row[self.pivots] @ self.rows if self.pivots else row
        pivot = leading(rest)
        if pivot is None:
            return self
        sign(rest[pivot])  # what follows holds only as far as this is not 0
        more = copy(self)
        cleared = (self.rows * rest[pivot] - np.outer(self.rows[:, pivot], rest)) // self.scale
        more.rows, more.pivots, more.scale = np.vstack([cleared, rest]), [*self.pivots, pivot], rest[pivot]
        return more


def leading(row: Array) -> int | None:
    """The place of an entry that is not 0: a constant, if there is one."""
    entries = row.tolist()
    constant = next((place for place, entry in enumerate(entries) if isinstance(entry, int) and entry), None)
    if constant is not None:
        return constant
    return next((place for place, entry in enumerate(entries) if not vanishes(entry)), None)


class Cone:
    """Weights that are not negative, and at which each row's product with them stands in its relation to 0."""

    def __init__(self, space: Space, rows: Sequence[tuple[Array, Relation]], equations: Equations) -> None:
        self.space = space
        self.rows = rows
        self.equations = equations  # some that follow from the rows
        self._polytopes: dict[Worlds, Polytope] = {}
        self._reduced: dict[Worlds, Array] = {}

    @staticmethod
    def of(space: Space, possible: Sequence[Worlds]) -> "Cone":
        """All the weights that give each of these events some mass."""
        events = list(dict.fromkeys((*possible, space.everything)))
        least = [a for a in events if not any(b != a and b & a == b for b in events)]
        return Cone(space, [(space.row(event), ">") for event in least], Equations(space.count))

    def plus(self, row: Array, relation: Relation) -> "Cone":
        equations = self.equations
        if relation == "=":
            equations = equations.plus(row)
            if equations is self.equations:
                return self
        return Cone(self.space, [*self.rows, (row, relation)], equations)

    def where(self, top: Worlds, bottom: Worlds, value: Share) -> "Cone":
        """With the quotient of two masses fixed."""
        return self.plus(self.space.row(top) * value.bottom - self.space.row(bottom) * value.top, "=")

    def allowing(self, event: Worlds) -> "Cone":
        return self.plus(self.space.row(event), ">")

    # Linear algebra

    def reduced(self, event: Worlds) -> Array:
        """An event's mass in the weights that the equations leave free."""
        if event not in self._reduced:
            self._reduced[event] = self.equations.reduced(self.space.row(event))
        return self._reduced[event]

    def is_null(self, event: Worlds) -> bool:
        """Whether the equations leave it no mass."""
        return leading(self.reduced(event)) is None

    def proportion(self, top: Worlds, bottom: Worlds) -> Share | None:
        """The quotient of two masses, if the equations settle it."""
        above, below = self.reduced(top), self.reduced(bottom)
        place = leading(below)
        if place is None or not all(vanishes(a * below[place] - b * above[place]) for a, b in zip(above, below)):
            return None
        return Share.lowest(above[place], below[place])

    def tightened(self) -> "Cone":
        """With the equations that its inequalities hide: a weight that has to be 0, or a bound that has to be met."""
        polytope = self._polytope(self.space.everything)
        if polytope.is_empty:
            return self
        never_positive = np.ones(polytope.size, dtype=int)
        while True:
            point = polytope.lowest_point(-never_positive)
            positive = [column for column in np.flatnonzero(never_positive) if point[column].top > 0]
            if not positive:
                break
            never_positive[positive] = 0
        bounds = [row for row, relation in self.rows if relation != "="]
        equations = self.equations
        for column in np.flatnonzero(never_positive).tolist():
            is_weight = column < self.space.count
            equations = equations.plus(self.space.row(1 << column) if is_weight else bounds[column - self.space.count])
        return self if equations is self.equations else Cone(self.space, self.rows, equations)

    # Linear programming

    def _standard_form(self) -> Array:
        """The rows, with a column for the slack in each inequality."""
        slack = -np.identity(len(self.rows), dtype=int)[:, [relation != "=" for _, relation in self.rows]]
        return np.hstack([np.array([row for row, _ in self.rows], dtype=object), slack.astype(object)])

    @cached_property
    def _interior(self) -> Polytope:
        """Weights may be scaled at will, so whatever can be above 0 can be at least 1."""
        return Polytope(self._standard_form(), np.array([int(relation == ">") for _, relation in self.rows]))

    @property
    def is_empty(self) -> bool:
        return self.is_null(self.space.everything) or self._interior.is_empty

    def _polytope(self, evidence: Worlds) -> Polytope:
        """The cone with its boundary, scaled so that the evidence weighs 1.

        That makes a conditional probability linear in the weights: the Charnes–Cooper transformation.
        """
        if evidence not in self._polytopes:
            rows = self._standard_form()
            left_sides = np.vstack([rows, self._padded(evidence, rows.shape[1])])
            self._polytopes[evidence] = Polytope(left_sides, np.array([*(0 for _ in self.rows), 1]))
        return self._polytopes[evidence]

    def _padded(self, event: Worlds, size: int) -> Array:
        return np.concatenate([self.space.row(event), np.zeros(size - self.space.count, dtype=object)])

    def bounds(self, top: Worlds, bottom: Worlds) -> tuple[Share, Share] | None:
        """The ends of a quotient's range in a cone that is not empty, or None if the bottom has to be 0."""
        polytope = self._polytope(bottom)
        if polytope.is_empty:
            return None
        costs = self._padded(top, polytope.size).astype(int)
        least, negated = polytope.least(costs), polytope.least(-costs)
        return Share.lowest(least.top, least.bottom), Share.lowest(-negated.top, negated.bottom)

    def reaches(self, top: Worlds, bottom: Worlds, value: Share) -> bool:
        """Whether the quotient takes a value, and does not just approach it."""
        return not self.where(top, bottom, value).allowing(bottom).is_empty

    def extreme(self, top: Worlds, bottom: Worlds, direction: int) -> list[Share]:
        """Weights, on the boundary if need be, that make the quotient least (direction 1) or greatest (−1)."""
        polytope = self._polytope(bottom)
        return self._normalised(polytope.lowest_point(direction * self._padded(top, polytope.size).astype(int)))

    def cheapest(self, costs: Array, given: Worlds) -> list[Share]:
        """Weights that make a linear form least, on the boundary if need be, scaled so that an event weighs 1."""
        polytope = self._polytope(given)
        slack = np.zeros(polytope.size - self.space.count, dtype=object)
        return polytope.lowest_point(np.concatenate([costs, slack]))[: self.space.count]

    def point(self) -> list[Share]:
        """Weights that meet every constraint."""
        return self._normalised(self._interior.lowest_point(np.zeros(self._interior.size, dtype=int)))

    def _normalised(self, point: Sequence[Share]) -> list[Share]:
        weights = [weight.top for weight in point[: self.space.count]]  # they have one bottom
        whole = sum(weights)
        return [Share.lowest(weight, whole) for weight in weights]
