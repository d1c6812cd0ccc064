"""From the derivatives for single cells to those for the numbers that a user could change.

A cell cannot move alone, as its row must sum to 1. A noisy-OR's strength, or a family's constant, moves several rows.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from probtui.core.analysis.parameters import with_free_cell
from probtui.core.base.numbers import Array, Number, difference, product, quotient, total
from probtui.core.base.words import spelled
from probtui.core.inference.gradients import Gradients
from probtui.core.models.heredity import Family, gene
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.probability.cells import Cells, Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import as_events

_NOISE = 1e-11  # of its terms; a difference of floats that is smaller than this is only their rounding


class Slope(NamedTuple):
    """How fast P(q, e) and P(¬q, e) change with one number of the model, in the unit of the gradients."""

    name: str
    value: Number  # the number as it is
    holds: Number
    fails: Number
    is_tied: bool  # it is in several tables, so those two are polynomials in it, and no straight lines
    changed: Callable[[Fraction], CPD | Family]  # its table, or its family, with another value in its place
    cell: tuple[CPD, Index] | None = None


def answer_slopes(holds: Array, fails: Array, gradients: Gradients) -> Array:
    """The numerator of the quotient rule, for the answer P(q, e) / (P(q, e) + P(¬q, e))."""
    weight_holds, weight_fails = gradients.weights.tolist()
    return np.asarray(holds * weight_fails - fails * weight_holds)


def row_slopes(table: CPD, gradient: Array, gradients: Gradients, is_tied: bool, state: int) -> "RowSlopes":
    """Each cell's own derivative, less those of the rest of its row, weighted as they make room for it.

    Of a row of two cells, only the one for this state is listed, since the other would mirror it.
    """
    numbers = table.cells.scaled[0] if gradients.is_exact else table.cells.floats
    rest = _sum_of_others(numbers)
    # Where a cell is 1, the others have no proportions to keep, and share evenly.
    given_up = np.where(rest == 0, _sum_of_others(gradient), _sum_of_others(numbers * gradient))
    rest = np.where(rest == 0, table.variable.size - 1, rest)
    slopes = gradient * rest - given_up

    steepness = np.abs(answer_slopes(slopes[0], slopes[1], gradients))
    if not gradients.is_exact:
        terms = gradient * rest + given_up
        steepness[steepness <= _NOISE * answer_slopes(terms[0], -terms[1], gradients)] = 0
    if table.variable.size == 2:
        steepness[..., 1 - state] = 0
    return RowSlopes(table, slopes, rest, steepness, is_tied)


class RowSlopes(NamedTuple):
    """A whole table's at once. They are divided by `rest` only when picked, since fractions are dear."""

    table: CPD
    slopes: Array
    rest: Array
    steepness: Array  # in proportion to the size of the answer's derivative
    is_tied: bool

    def log_steepness(self) -> Iterator[tuple[float, int]]:
        """With its place, for each cell that matters. Long integers have logarithms where they have no floats."""
        places = np.flatnonzero(self.steepness)
        tops, bottoms = self.steepness.ravel()[places].tolist(), self.rest.ravel()[places].tolist()
        for place, top, bottom in zip(places.tolist(), tops, bottoms):
            yield math.log(top) - math.log(bottom), place

    def slope(self, place: int) -> Slope:
        table = self.table
        index = tuple(map(int, np.unravel_index(place, table.shape)))
        holds, fails = (quotient(slopes.item(place), self.rest.item(place)) for slopes in self.slopes)
        *parents, child = map(str, as_events(dict(zip(table.family, index))))
        name = f"P({child} | {', '.join(parents)})" if parents else f"P({child})"
        changed = partial(with_free_cell, table, index[:-1], index[-1])
        return Slope(name, table.cell(index) or 0, holds, fails, self.is_tied, changed, (table, index))


def _sum_of_others(cells: Array) -> Array:
    """For each cell, the sum of the rest of its row. To subtract it from the total would lose the small ones."""
    sums = np.zeros_like(cells)
    sums[..., 1:] += np.cumsum(cells[..., :-1], axis=-1)
    sums[..., :-1] += np.cumsum(cells[..., :0:-1], axis=-1)[..., ::-1]
    return sums


def _along(gradient: Array, direction: Array) -> list[Number]:
    """The two slopes, as each cell of a table moves at the rate that `direction` gives it."""
    rates = direction.ravel().tolist()
    return [total(map(product, zip(case.ravel().tolist(), rates))) for case in gradient]


def noisy_or_slopes(table: NoisyOr, links: Sequence[Array], is_tied: bool) -> Iterator[Slope]:
    """`links` are the gradients for its chain of tables. Each strength is in one link, and the leak in the first."""
    effect, present = spelled(table.name), table.variable.truth or 0
    numbers, leak = (*table.strengths, table.leak), len(table.strengths)

    def changed(place: int, value: Fraction) -> NoisyOr:
        moved = list(numbers)
        moved[place] = value
        return NoisyOr(table.variable, table.parents, moved[:leak], moved[leak])

    def slope(name: str, place: int, link: Array, rates: dict[Index, Number]) -> Slope:
        direction = np.zeros(link.shape[1:], dtype=object)
        for row, rate in rates.items():
            direction[row][present], direction[row][1 - present] = rate, difference(0, rate)
        holds, fails = _along(link, direction)
        return Slope(name, numbers[place], holds, fails, is_tied, partial(changed, place))

    for position, (cause, strength, link) in enumerate(zip(table.parents, table.strengths, links)):
        name, acts = f"strength of {spelled(cause.name)} on {effect}", cause.truth or 0
        if position == 0:  # the effect has the chance 1 − (1 − strength)(1 − leak), or without the cause the leak's
            yield slope(name, position, link, {(acts,): difference(1, table.leak)})
            yield slope(f"leak of {effect}", leak, link, {(acts,): difference(1, strength), (1 - acts,): 1})
        else:  # it counts only where nothing before it has worked
            yield slope(name, position, link, {(acts, 1 - present): 1})


def family_slopes(family: Family, gradients: Gradients) -> Iterator[Slope]:
    """For each of the constants of heredity, summed over everyone's tables."""
    sharing: dict[Cells, list[str]] = {}
    for name in gradients.by_table:
        sharing.setdefault(family.network[name].cells, []).append(name)
    summed = {names[0]: np.sum([gradients.by_table[name] for name in names], axis=0) for names in sharing.values()}

    for name, value, changed in _constants(family):
        # No cell is more than quadratic in a constant, so a central difference is its exact derivative.
        below, above = changed(value - 1).network, changed(value + 1).network
        parts = [
            _along(gradient, (above[table].cells.weights - below[table].cells.weights) * Fraction(1, 2))
            for table, gradient in summed.items()
        ]
        holds, fails = total(holds for holds, _ in parts), total(fails for _, fails in parts)
        yield Slope(name, value, holds, fails, is_tied=True, changed=changed)


def _constants(family: Family) -> Iterator[tuple[str, Fraction, Callable[[Fraction], Family]]]:
    """Each one's name and value, and the way to make the family in which it has another."""
    people, genetics = list(family.people.values()), family.genetics

    def with_mutation(value: Fraction) -> Family:
        return Family(people, genetics._replace(mutation=value))

    def with_gene(copies: int, value: Fraction) -> Family:
        founder = CPD(gene(""), (), Cells.of(np.array(genetics.gene, dtype=object)))
        prior = with_free_cell(founder, (), copies, value).cells.weights
        return Family(people, genetics._replace(gene=tuple(prior)))

    def with_trait(copies: int, value: Fraction) -> Family:
        showing = (*genetics.trait[:copies], value, *genetics.trait[copies + 1 :])
        return Family(people, genetics._replace(trait=showing))

    yield "mutation", genetics.mutation, with_mutation
    for copies, chance in enumerate(genetics.gene):
        yield f"P(gene={copies})", chance, partial(with_gene, copies)
    for copies, chance in enumerate(genetics.trait):
        yield f"P(trait | gene={copies})", chance, partial(with_trait, copies)
