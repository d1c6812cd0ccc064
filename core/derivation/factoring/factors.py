"""Factors as steps: each one's definition, which opens into its cells and their arithmetic."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from operator import add

import numpy as np

from probtui.core.base.expression import Expression, Over, Term, equation, plus, times, vector
from probtui.core.base.numbers import Number, close, combine, product
from probtui.core.base.words import counted, listed, magnitude
from probtui.core.derivation.board import Board, assignments, names_of
from probtui.core.derivation.factoring.named import MOST_OWN_CELLS, NamedFactor
from probtui.core.derivation.work import Work
from probtui.core.derivation.writing import separated
from probtui.core.document.figures import Cell, Grid, Marked, Sentence
from probtui.core.document.step import Detail, Step
from probtui.core.probability.events import Observed
from probtui.core.probability.variable import labels, world_count

_MOST_UNGROUPED_STEPS = 24  # more would bury the rest of the derivation
MOST_LISTED_FACTORS = 24  # a paragraph; more are only counted

# Rows, in all the tables of a derivation.
_MOST_ROWS_ON_A_BOARD = 12
_MOST_ROWS_IN_A_KEY = 64

# A long table shows its first rows, and the others a page at a time.
_FIRST_ROWS = 12
_PAGE_ROWS = 100

# How much working fits beside a cell of a table.
_MOST_TERMS = 8
_MOST_TERMS_WITH_ZEROS = 4  # a longer sum leaves them out
_MOST_SIFTED_TERMS = 200  # of more, not even those that are 0 are looked for
_MOST_FACTORS = 12
_MOST_NUMBERS = 12  # beyond this, each term is multiplied out first

_MOST_CELLS_BEHIND_A_LINE = 200  # numbers on a definition's own line are worked out before anyone looks


def opening_level(factors: Sequence[NamedFactor]) -> Detail:
    """The least detail at which the tables of these factors all show."""
    rows = sum(min(factor.size, _FIRST_ROWS) for factor in factors if not _fits_on_its_line(factor))
    if rows > _MOST_ROWS_IN_A_KEY or not all(factor.is_at_hand for factor in factors):
        return Detail.ALL
    return Detail.BRIEF if rows <= _MOST_ROWS_ON_A_BOARD else Detail.KEY


def factor_step(rule: str, factor: NamedFactor, board: Board, opens_at: Detail, goal: Term | None = None) -> Step:
    """The definition and the numbers. A factor that is the `goal` of a derivation goes by that name."""
    term = goal or factor.term
    sides = [term, factor.definition(board)]
    names = names_of(factor.joined)
    if _fits_on_its_line(factor):
        return Step(rule, [equation(*sides, *_numbers_on_a_line(factor))], variables=names)
    if _is_renaming(factor):
        opens_at = Detail.ALL
    return Step(rule, [equation(*sides)], partial(table_steps, factor, "" if goal else term), opens_at, names)


def _is_renaming(factor: NamedFactor) -> bool:
    return len(factor.inputs) <= 1 and not factor.gone


def _fits_on_its_line(factor: NamedFactor) -> bool:
    """One number with its arithmetic, or a short vector that has none."""
    if factor.cost > _MOST_CELLS_BEHIND_A_LINE:
        return False
    is_short_vector = len(factor.variables) == 1 and factor.size <= _MOST_TERMS
    return not factor.variables or (is_short_vector and _is_renaming(factor))


def _numbers_on_a_line(factor: NamedFactor) -> list[Expression | None]:
    if not factor.variables:
        return [_arithmetic(factor, {}), factor.factor().at({})]
    if any(source.inputs for source in factor.inputs):  # they stand in an earlier step
        return []
    return [vector(factor.factor().values.flat)]


def table_steps(factor: NamedFactor, heading: Cell) -> Iterator[Step]:
    """A row for each cell, showing where it came from. A long table leaves out the cells that are 0."""
    names = names_of(factor.joined)
    cells = factor.factor().aligned(factor.variables)
    places = np.argwhere(cells != 0 if factor.size > _FIRST_ROWS else np.ones(cells.shape))

    def page(start: int, count: int) -> Step:
        worlds = (dict(zip(factor.variables, place.tolist())) for place in places[start : start + count])
        return Step("", [_grid(factor, heading, worlds)], variables=names)

    def later_pages() -> Iterator[Step]:
        return (page(start, _PAGE_ROWS) for start in range(_FIRST_ROWS, len(places), _PAGE_ROWS))

    if len(places):
        yield page(0, _FIRST_ROWS)
    if len(places) > _FIRST_ROWS:
        yield Step("", [f"… {counted(len(places) - _FIRST_ROWS, 'more row')}"], later_pages, Detail.ALL, names)
    if len(places) < factor.size:
        yield Step("", [f"Left out, being 0: {counted(factor.size - len(places), 'cell')}."])


def _grid(factor: NamedFactor, heading: Cell, worlds: Iterable[Observed]) -> Grid:
    """A maximum over one variable also keeps the state that gave it, for the trace back."""
    has_pointers = factor.operation is np.maximum and len(factor.gone) == 1
    header: list[Cell] = [*names_of(factor.variables), heading]
    if has_pointers:
        header.append(f"best {factor.gone[0].name}")
    rows = []
    for world in worlds:
        row: list[Cell] = [*labels(factor.variables, tuple(world[variable] for variable in factor.variables))]
        value, arithmetic = factor.factor().at(world), _arithmetic(factor, world)
        row.append(Marked(value, "answer") if arithmetic is None else equation(arithmetic, value))
        if has_pointers:
            row.append(listed(best_states(factor, world), "or") if value != 0 else "any")
        rows.append(row)
    return Grid(header, rows)


def _arithmetic(factor: NamedFactor, world: Observed) -> Expression | None:
    """What gives one cell, if that is short enough to write."""
    if _is_renaming(factor) or len(factor.inputs) > _MOST_FACTORS or world_count(factor.gone) > _MOST_SIFTED_TERMS:
        return None
    products = [_multiplicands(factor, {**world, **gone}) for gone in assignments(factor.gone)]
    if len(products) > _MOST_TERMS_WITH_ZEROS:
        products = [numbers for numbers in products if 0 not in numbers]
    if not 0 < len(products) <= _MOST_TERMS:
        return None
    is_short = len(products) * len(factor.inputs) <= _MOST_NUMBERS
    terms = [times(numbers) if is_short else product(numbers) for numbers in products]
    if factor.operation is np.add or len(terms) == 1:
        return plus(terms)
    return Over("max", (), vector(terms))


def _multiplicands(factor: NamedFactor, world: Observed) -> list[Number]:
    return [source.factor().at(world) for source in factor.inputs]


def best_states(factor: NamedFactor, world: Observed) -> list[str]:
    """The states of the variable that was maximised out that give this cell: more than one in a tie."""
    (variable,) = factor.gone
    best = factor.factor().at(world)
    return [
        label
        for state, label in enumerate(variable.states)
        if close(product(_multiplicands(factor, {**world, variable: state})), best)
    ]


def listing(factors: Collection[NamedFactor]) -> Sentence:
    """Their names or, of many, their number."""
    if len(factors) > MOST_LISTED_FACTORS:
        return Sentence([counted(len(factors), "factor")])
    return separated((factor.term for factor in factors), ", ")


def given_factors(work: Work) -> list[NamedFactor]:
    """A factor for each table, cut down by the evidence."""
    return [NamedFactor.of_table(table, work, work.observed) for table in work.tables]


def factors_step(work: Work, factors: Sequence[NamedFactor], numbers: bool = True) -> Step:
    """The given factors on one line. Their tables are the problem's own, so they stay folded."""

    def tables() -> Iterator[Step]:
        return (step for factor in factors for step in table_steps(factor, factor.term))

    return Step("Factors", [listing(factors)], tables if numbers else None, Detail.ALL, names_of(work.variables))


def grouped(rule: str, summary: str, count: int, steps: Callable[[], Iterable[Step]]) -> list[Step]:
    """A few steps stand on their own. Many fold into one, though a walk still stops at each."""
    if count <= _MOST_UNGROUPED_STEPS:
        return list(steps())
    return [Step(rule, [f"{summary} There are {magnitude(count)}."], steps, is_walked_into=True)]


def weights_of(last: NamedFactor, work: Work) -> list[Number]:
    """The method's own result, which its last factor holds. Where that would be slow, the engine's."""
    if not work.shows_exactly or last.cost > MOST_OWN_CELLS:
        return work.weights
    result = last.factor().onto(work.targets)
    return [combine(add, value, 0) for value in result.values.flat]  # adding 0 puts a formula in lowest terms
