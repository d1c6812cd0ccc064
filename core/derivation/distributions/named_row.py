"""A question about one variable, within a row of its table that is a named distribution."""

from collections.abc import Callable, Sequence

from probtui.core.base.expression import Meaning, Term, equation
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import Board
from probtui.core.document.step import Claim, Step
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.events import as_events

MOST_WRITTEN_TERMS = 4  # a longer sum is written with Σ
MOST_LISTED_STATES = 12  # of a whole distribution, each with a line in a model answer


class InNamedRow:
    """The `index` has the states of the parents, which pick the row."""

    def __init__(self, board: Board, query: Conditional, table: NamedTable, index: Index) -> None:
        self.board, self.query, self.index = board, query, index
        self.table = table
        self.distribution = table.named[index].distribution
        self.given = as_events(dict(zip(table.parents, index)))

    def _k(self, axis: str, values: Sequence[int]) -> Term:
        """The letter that runs over these values. Where the table holds floats, a recheck should use them too."""
        kind = float if self.table.cells.inexact else int
        return Term("k", value=Meaning.of_vector(axis, [kind(value) for value in values]))

    def _law(self, values: Sequence[int], mass: Callable[[int], Number | None]) -> Step:
        """The distribution, and its formula for any value k. A recheck compares that with the mass at these values."""
        board, table, law = self.board, self.table, self.distribution
        meaning = Meaning((("k", len(values)),), lambda states: mass(values[states[0]]))
        general = board.p([table.variable], self.given)._replace(arguments=(f"{table.name}=k",), value=meaning)
        statement = table.named[self.index].statement
        call = str(law) if statement.arguments else statement.call(table.parents)
        given = f"Given {board.conjunction_name(self.given)}, " if self.given else ""
        support = f", for k = {law.first}, {law.first + 1}, …" if law.last is None else ""
        claims: list[Claim] = [
            f"{given}{table.name} ~ {call}{support}",
            equation(general, law.formula(self._k("k", values))),
        ]
        return Step(law.title, claims, variables=table.scope)
