"""Named factors for derivations: the scope is known at once, and the numbers are worked out when someone looks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import add

import numpy as np

from probtui.core.base.expression import Expression, Over, Term, equation, plus, summed, times, vector
from probtui.core.base.numbers import Number, combine, product
from probtui.core.base.words import magnitude
from probtui.core.derivation.board import Work, assignments, names_of
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.step import Detail, Step
from probtui.core.probability.cpd import CPD
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.variable import Variable, labels, world_count, worlds

_MOST_UNGROUPED_STEPS = 24  # more would bury the rest of the derivation
_MOST_OPEN_TABLES = 8  # the same goes for the tables that it starts from
_MOST_OWN_CELLS = 20_000  # a method's own factors are slow, as each cell is a Python object

# A long table shows its first rows, and the others a page at a time.
_FIRST_ROWS = 12
_PAGE_ROWS = 100

# How much working fits beside a cell of a table.
_MOST_TERMS = 8
_MOST_FACTORS = 12
_MOST_NUMBERS = 9  # beyond this, each term is multiplied out first


class Named:
    """A factor made from `inputs` by multiplying them and summing out (or maximising out) the variables `gone`."""

    def __init__(
        self,
        name: str,
        inputs: Sequence["Named"] = (),
        gone: Sequence[Variable] = (),
        operation: np.ufunc = np.add,
    ) -> None:
        self.name = name
        self.inputs = tuple(inputs)
        self.gone = tuple(gone)
        self.operation = operation
        # The variables of the product, and those of the result.
        self.joined = tuple(dict.fromkeys(variable for factor in inputs for variable in factor.variables))
        self.variables: tuple[Variable, ...] = tuple(variable for variable in self.joined if variable not in gone)
        self.label: Term | None = None  # how to write it, if not by its name
        self._factor: Factor | None = None
        self._make: Callable[[], Factor] = self._from_inputs

    @staticmethod
    def given(name: str, variables: Sequence[Variable], make: Callable[[], Factor]) -> "Named":
        """A factor with no inputs, whose numbers come from `make`."""
        named = Named(name)
        named.variables = named.joined = tuple(variables)
        named._make = make
        return named

    @staticmethod
    def of(name: str, factor: Factor) -> "Named":
        """A factor whose numbers are known already."""
        return Named.given(name, factor.variables, lambda: factor)

    @staticmethod
    def of_table(name: str, table: CPD, work: Work) -> "Named":
        """A table, reduced by the evidence."""
        free = [variable for variable in table.family if variable not in work.observed]
        return Named.given(name, free, lambda: Factor.of(table, work.shows_exactly).reduced(work.observed))

    @property
    def term(self) -> Term:
        return self.label or Term(self.name, tuple(names_of(self.variables)))

    @property
    def size(self) -> int:
        return world_count(self.variables)

    @property
    def joined_size(self) -> int:
        return world_count(self.joined)

    @property
    def definition(self) -> Expression:
        """Such as Σ[B] f1(A, B) f2(B)."""
        operator = "Σ" if self.operation is np.add else "max"
        return summed(names_of(self.gone), times(factor.term for factor in self.inputs), operator)

    def product(self) -> Factor:
        return multiplied(factor.factor() for factor in self.inputs)

    def _from_inputs(self) -> Factor:
        return self.product().marginalised(self.gone, self.operation)

    def factor(self) -> Factor:
        """The numbers, after those of every factor that they depend on."""
        stack = [self]  # not recursion, since a chain of factors may be thousands deep
        while self._factor is None:
            unmade = [factor for factor in stack[-1].inputs if factor._factor is None]
            if unmade:
                stack += unmade
                continue
            ready = stack.pop()
            if ready._factor is None:
                ready._factor = ready._make()
        return self._factor

    def step(self, rule: str, opens_at: Detail = Detail.FULL) -> Step:
        """The definition, which opens into the table."""
        return Step(rule, [equation(self.term, self.definition)], self.working, opens_at, names_of(self.joined))

    def working(self) -> Iterator[Step]:
        """The table: a row for each cell of the result, showing where it came from."""
        names = names_of(self.joined)
        yield Step("", [self.grid()], variables=names)
        if self.size > _FIRST_ROWS:
            yield Step("", [f"The other {self.size - _FIRST_ROWS:,} rows"], self._pages, Detail.ALL, names)

    def _pages(self) -> Iterator[Step]:
        for start in range(_FIRST_ROWS, self.size, _PAGE_ROWS):
            yield Step("", [self.grid(start, _PAGE_ROWS)])

    def grid(self, start: int = 0, count: int = _FIRST_ROWS) -> Grid:
        rows = []
        for states in islice(worlds(self.variables), start, start + count):
            world = dict(zip(self.variables, states))
            rows.append((*labels(self.variables, states), self._cell_working(world)))
        return Grid([*names_of(self.variables), self.term], rows)

    def _cell_working(self, world: dict[Variable, int]) -> Cell:
        value = self.factor().at(world)
        term_count = world_count(variable for variable in self.joined if variable in self.gone)
        if not self.inputs or term_count > _MOST_TERMS or len(self.inputs) > _MOST_FACTORS:
            return Marked(value, "answer")
        is_short = term_count * len(self.inputs) <= _MOST_NUMBERS
        terms = []
        for gone in assignments(self.gone):
            numbers = [factor.factor().at(world | gone) for factor in self.inputs]
            terms.append(times(numbers) if is_short else product(numbers))
        if self.operation is np.add:
            return equation(plus(terms), value)
        return equation(Over("max", (), vector(terms)), value)


def initial_factors(work: Work, numbers: bool = True) -> tuple[list[Named], Step]:
    """A factor for each table, cut down by the evidence, and the step that lists them."""
    factors = [Named.of_table(f"f{number}", table, work) for number, table in enumerate(work.tables, 1)]
    detail = Detail.FULL if len(factors) <= _MOST_OPEN_TABLES else Detail.ALL

    def each_factor() -> Iterator[Step]:
        for factor, table in zip(factors, work.tables):
            claim = equation(factor.term, work.board.entry(table, work.observed))
            yield Step("", [claim], factor.working if numbers else None, detail, table.scope)

    text = "One for each table:"
    if work.observed:
        text = "One for each table, keeping only the cells that agree with the evidence:"
    return factors, Step("Factors", [text], each_factor, Detail.BRIEF, names_of(work.tables))


def grouped(rule: str, summary: str, count: int, steps: Callable[[], Iterable[Step]]) -> list[Step]:
    """A few steps stand on their own, so that a walk stops at each. Many fold into one."""
    if count <= _MOST_UNGROUPED_STEPS:
        return list(steps())
    return [Step(rule, [f"{summary} There are {magnitude(count)}."], steps)]


def weights_of(factors: Sequence[Named], work: Work, otherwise: list[Number] | None = None) -> list[Number]:
    """The method's own result, which the last of its factors holds. Where that would be slow, the engine's."""
    if not work.shows_exactly or sum(factor.joined_size for factor in factors) > _MOST_OWN_CELLS:
        return otherwise or work.weights
    result = factors[-1].factor().onto(work.targets)
    return [combine(add, value, 0) for value in result.values.flat]  # adding 0 puts a formula in lowest terms
