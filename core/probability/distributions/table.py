"""A conditional table that remembers the named distributions that gave its rows."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from probtui.core.base.expression import Equation, equation
from probtui.core.base.numbers import Number
from probtui.core.base.words import spelled
from probtui.core.probability.cells import Index, Row, TypedRow
from probtui.core.probability.cpd import CPD, check_size
from probtui.core.probability.distributions.cells import named_cells
from probtui.core.probability.distributions.distribution import Discrete, Finite
from probtui.core.probability.variable import Variable, world_count, worlds

_WHOLE = re.compile(r"0|[-+]?[1-9][0-9]{0,99}")


class Statement(NamedTuple):
    """One typed line. It knows the parents only by their places, so that it follows a change of name or of time."""

    condition: tuple[int | None, ...]  # each parent's state; None where the line covers them all
    pieces: tuple[str | int, ...]  # the call as it was typed, with a parent's place for each mention of it

    @property
    def arguments(self) -> list[int]:
        """The places of the parents that it mentions."""
        return list(dict.fromkeys(piece for piece in self.pieces if isinstance(piece, int)))

    @property
    def is_for_every_row(self) -> bool:
        return all(state is None for state in self.condition)

    def covers(self, states: Sequence[int | None]) -> bool:
        """Whether it gives this row, or all those of this condition."""
        return all(own is None or own == state for own, state in zip(self.condition, states))

    def call(self, parents: Sequence[Variable]) -> str:
        return "".join(piece if isinstance(piece, str) else spelled(parents[piece].name) for piece in self.pieces)

    def line(self, variable: Variable, parents: Sequence[Variable], is_short: bool = True) -> str:
        """The short form leaves out the parents, if the call names them all."""
        name, call = spelled(variable.name), self.call(parents)
        if is_short and self.is_for_every_row and self.arguments == list(range(len(parents))):
            return f"{name} ~ {call}"
        given = [
            spelled(parent.name) if state is None else f"{spelled(parent.name)}={spelled(parent.states[state])}"
            for parent, state in zip(parents, self.condition)
        ]
        return f"P({name} | {', '.join(given)}) = {call}" if given else f"P({name}) = {call}"

    def with_more_parents(self, more: Sequence[Variable]) -> "Statement":
        """It covers all their states."""
        return self._replace(condition=(*self.condition, *(None for _ in more)))

    def rows(self, parents: Sequence[Variable]) -> list[Index]:
        choices = (range(parent.size) if state is None else [state] for parent, state in zip(parents, self.condition))
        return list(itertools.product(*choices))

    def row_count(self, parents: Sequence[Variable]) -> int:
        return world_count(parent for parent, state in zip(parents, self.condition) if state is None)


def whole_values(variable: Variable) -> list[int | None]:
    """The whole number that each state stands for, if any. True is 1, and false is 0."""
    if variable.truth is not None:
        return [int(state == variable.truth) for state in range(variable.size)]
    return [int(state) if _WHOLE.fullmatch(state) else None for state in variable.states]


class NamedRow(NamedTuple):
    distribution: Discrete
    statement: Statement


class NamedTable(CPD):
    is_named = True

    def __init__(
        self,
        variable: Variable,
        parents: Sequence[Variable],
        named: Mapping[Index, NamedRow],
        typed: Mapping[Index, Row] | None = None,
    ) -> None:
        """`typed` are any rows that were given as numbers."""
        check_size([*parents, variable])
        self.values, self.named, self.typed = whole_values(variable), named, typed or {}
        shape = tuple(member.size for member in (*parents, variable))
        distributions = {index: law for index, (law, _) in named.items() if isinstance(law, Finite)}
        super().__init__(variable, parents, named_cells(shape, self.values, distributions, self.typed))

    def distribution(self, index: Index) -> Discrete | None:
        """Of a row, if it has one."""
        return self.named[index].distribution if index in self.named else None

    def cell(self, index: Index) -> Number | None:
        distribution, value = self.distribution(index[:-1]), self.values[index[-1]]
        if distribution is None or self.cells.inexact or self.cells.symbolic:
            return super().cell(index)
        return 0 if value is None else distribution.mass(value)

    def origin(self, index: Index) -> tuple[str, Equation] | None:
        distribution, value = self.distribution(index[:-1]), self.values[index[-1]]
        if distribution is None or value is None or not distribution.allows(value):
            return None
        working = equation(distribution.formula(value), self.cell(index))
        return (distribution.title, working) if len(working.sides) > 1 else None

    def statements(self) -> Iterator[Statement]:
        """Those that give just its named rows. One that has lost some of its rows is told row by row."""
        counts = Counter(row.statement for row in self.named.values())
        for statement, count in counts.items():
            if count == statement.row_count(self.parents):
                yield statement
                continue
            for index, (distribution, source) in self.named.items():
                if source == statement:
                    yield Statement(index, (distribution.text(),) if statement.arguments else statement.pieces)

    def lines(self, is_short: bool = True) -> list[str]:
        """As they would be typed."""
        return [statement.line(self.variable, self.parents, is_short) for statement in self.statements()]

    # Edits

    def with_distributions(self, named: Mapping[Index, NamedRow], typed: Mapping[Index, Row]) -> "NamedTable":
        """The same lines, with other numbers."""
        table = NamedTable(self.variable, self.parents, named, typed)
        table.declares = self.declares
        return table

    def with_rows(self, rows: Mapping[Index, Row], singles: Mapping[Index, TypedRow] | None = None) -> CPD:
        is_in_part = any(None in row for row in rows.values())
        if is_in_part or self.named.keys() <= rows.keys():
            return super().with_rows(rows, singles)
        return self._with({**self.typed, **rows}, rows)

    def without_rows(self, indexes: Collection[Index]) -> CPD:
        if not indexes or self.named.keys() <= set(indexes):
            return super().without_rows(indexes)
        return self._with({index: row for index, row in self.typed.items() if index not in indexes}, indexes)

    def _with(self, typed: Mapping[Index, Row], replaced: Collection[Index]) -> "NamedTable":
        named = {index: row for index, row in self.named.items() if index not in replaced}
        return self.with_distributions(named, typed)

    def with_more_parents(self, more: Sequence[Variable]) -> "NamedTable":
        """They make no difference."""
        named = self._named_with(more)
        typed = {(*index, *case): row for index, row in self.typed.items() for case in worlds(more)}
        table = NamedTable(self.variable, (*self.parents, *more), named, typed)
        table.declares = self.declares
        return table

    def _named_with(self, more: Sequence[Variable]) -> dict[Index, NamedRow]:
        """Each named row, once for each world of some more parents."""
        check_size([*self.family, *more])
        named = {}
        for index, (distribution, statement) in self.named.items():
            row = NamedRow(distribution, statement.with_more_parents(more))
            named.update({(*index, *case): row for case in worlds(more)})
        return named
