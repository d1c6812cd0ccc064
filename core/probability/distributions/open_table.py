"""The table of a variable with no last state, or of a child of one, for one way of cutting them into states."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import MissingRowError, ProbError
from probtui.core.base.expression import Equation
from probtui.core.base.numbers import Array, Number, from_log, is_formula
from probtui.core.base.words import spelled
from probtui.core.probability.cells import Cells, Index, Row, TypedCells, TypedRow
from probtui.core.probability.cpd import CPD, check_size
from probtui.core.probability.distributions import tails
from probtui.core.probability.distributions.cells import LogCells
from probtui.core.probability.distributions.distribution import Discrete
from probtui.core.probability.distributions.poisson import Poisson
from probtui.core.probability.distributions.table import NamedRow, NamedTable, Statement, whole_values
from probtui.core.probability.distributions.tails import Stretch
from probtui.core.probability.spans import CoarseError, Span, is_open, is_wide, too_wide
from probtui.core.probability.variable import Variable

# Past these, exact cells take more than about a second to make.
_MOST_CLOSED_FORMS = 150
_MOST_EXACT_CELLS = 3000
_FEW_STATES = 8  # with more, each cell has to be so many times shorter


class OpenTable(NamedTable):
    """A row is missing where an argument is a wide state, since it is then no one distribution."""

    def __init__(
        self,
        variable: Variable,
        parents: Sequence[Variable],
        named: Mapping[Index, NamedRow],
        stated: Sequence[Statement],
    ) -> None:
        """`stated` are the lines that give its rows, in the order typed."""
        check_size([*parents, variable])
        self.named, self.typed, self.stated, self.declares = named, {}, tuple(stated), is_open(variable)
        shape = tuple(member.size for member in (*parents, variable))
        laws = {index: row.distribution for index, row in named.items()}
        self.values = whole_values(variable)
        self.stretches = list(map(_stretch, variable.states, self.values))
        # Without a last state that holds the rest, the mass beyond is left out.
        self.is_cut_short = is_open(variable) and not is_wide(variable.states[-1])
        if self.is_cut_short or not _are_quick(set(laws.values()), self.stretches):
            cells: Cells = _log_cells(shape, laws, self.stretches)
        else:
            cells = _ExactCells(shape, laws, self.stretches)
        CPD.__init__(self, variable, parents, cells)

    @property
    def is_blank(self) -> bool:
        return not self.stated

    @cached_property
    def missing_rows(self) -> int:
        return math.prod(self.shape[:-1]) - len(self.named)

    def cell(self, index: Index) -> Number | None:
        if isinstance(self.cells, LogCells) and index[:-1] in self.named:
            return from_log(float(self.cells.logs[index]))
        return self.cells.row(index[:-1])[index[-1]]

    def origin(self, index: Index) -> tuple[str, Equation] | None:
        return None if self.is_cut_short else super().origin(index)

    def statements(self) -> Iterator[Statement]:
        return iter(self.stated)

    def missing(self, index: Index) -> MissingRowError:
        for statement in self.stated:
            if statement.covers(index):
                for place in statement.arguments:
                    if is_wide(self.parents[place].states[index[place]]):
                        return too_wide(self.parents[place], self.parents[place].states[index[place]])
        row = self.row_name(index)
        return MissingRowError(f"the row {row} is missing, and this answer needs it", f"type {row} = a distribution")

    def require_every_row(self, reason: str) -> None:
        if self.cells.holes is not None:
            raise self.missing(tuple(np.argwhere(self.cells.holes)[0, :-1].tolist()))

    # Edits

    def with_distributions(self, named: Mapping[Index, NamedRow], typed: Mapping[Index, Row]) -> "OpenTable":
        return OpenTable(self.variable, self.parents, named, self.stated)

    def with_rows(self, rows: Mapping[Index, Row], singles: Mapping[Index, TypedRow] | None = None) -> CPD:
        raise ProbError(
            f"the rows of {self.name} go on without end, so numbers cannot give them",
            f"give it another distribution, or `delete {spelled(self.name)}`",
        )

    def without_rows(self, indexes: Collection[Index]) -> CPD:
        if not indexes:
            return self
        lost = [statement for statement in self.stated if any(map(statement.covers, indexes))]
        if any(statement.covers(index) for statement in lost for index in self.named.keys() - set(indexes)):
            raise ProbError(f"one line gave those rows of {self.name} and others", "give them another distribution")
        named = {index: row for index, row in self.named.items() if index not in indexes}
        return OpenTable(self.variable, self.parents, named, [each for each in self.stated if each not in lost])

    def with_more_parents(self, more: Sequence[Variable]) -> "OpenTable":
        stated = [statement.with_more_parents(more) for statement in self.stated]
        return OpenTable(self.variable, (*self.parents, *more), self._named_with(more), stated)


class Unresolved(CPD):
    """A function whose value is not settled by these states of its parents."""

    def missing(self, index: Index) -> MissingRowError:
        return CoarseError(self.parents)

    def require_every_row(self, reason: str) -> None:
        raise CoarseError(self.parents)


def _stretch(state: str, value: int | None) -> Stretch:
    """A state that is no whole number has no mass."""
    if isinstance(state, Span) and state.low is not None:
        return Stretch(int(state.low), None if state.high is None else int(state.high))
    return Stretch(1, 0) if value is None else Stretch(value, value)


def _are_quick(laws: Collection[Discrete], stretches: Sequence[Stretch]) -> bool:
    furthest = max(stretch.low for stretch in stretches)
    if not all(tails.is_quick(law, furthest) for law in laws):
        return False
    if any(is_formula(number) for law in laws for number in law.numbers):
        limits.FORMULA_MASSES.check(len(laws) * len(stretches) ** 2, "give the parameters values")
        return True
    closed_forms = sum(isinstance(law, Poisson) for law in laws) * len(stretches)
    digits_are_few = len(stretches) <= _FEW_STATES or all(tails.is_quick(law, furthest * _FEW_STATES) for law in laws)
    return digits_are_few and closed_forms <= _MOST_CLOSED_FORMS and len(laws) * len(stretches) <= _MOST_EXACT_CELLS


class _ExactCells(TypedCells):
    def __init__(self, shape: Index, laws: Mapping[Index, Discrete], stretches: Sequence[Stretch]) -> None:
        super().__init__(shape, {})
        self._laws, self._stretches = laws, stretches
        self.symbolic = any(is_formula(number) for law in laws.values() for number in law.numbers)

    @cached_property
    def rows(self) -> Mapping[Index, Row]:
        made = {law: tuple(tails.mass(law, each) for each in self._stretches) for law in set(self._laws.values())}
        return {index: made[law] for index, law in self._laws.items()}


def _log_cells(shape: Index, laws: Mapping[Index, Discrete], stretches: Sequence[Stretch]) -> LogCells:
    @cache
    def log_masses(law: Discrete) -> Array:
        first, last = stretches[0].low, stretches[-1].high
        if last is not None and all(stretch == (k, k) for k, stretch in enumerate(stretches, first)):
            return tails.log_masses(law, first, last)
        return np.array([tails.log_mass(law, stretch) for stretch in stretches])

    return LogCells(shape, laws, lambda index: log_masses(laws[index]))
