"""A row of a table while it is being typed: what it lacks, whether it is wrong, and the line that would give it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, board_text, close, difference, is_formula, typed_text
from probtui.core.document.pictures import short_decimal
from probtui.core.probability.cells import Index, Row, TypedCells, TypedRow
from probtui.core.probability.cpd import CPD, covaried, proportions
from probtui.sessions.language.constants import constant
from probtui.sessions.language.parser import Parser

_LONGEST_DECIMAL = 20  # characters; a longer one is written as a fraction


class DraftCell(NamedTuple):
    """With no text it is free: unknown, or the remainder of its row."""

    text: str = ""
    value: Number | None = None
    problem: str = ""  # why the text has no value
    is_fresh: bool = False  # typed since the cursor came to the row

    @staticmethod
    def of(value: Number | None) -> "DraftCell":
        if value is None:
            return DraftCell()
        return DraftCell(short_decimal(value, _LONGEST_DECIMAL) or typed_text(value) or str(value), value)

    @staticmethod
    def read(text: str, parameters: Mapping[str, Number]) -> "DraftCell":
        """A number above 1 is taken, since it may be a count that is about to be normalised."""
        if text.strip() in ("", "?"):
            return DraftCell()
        try:
            parser = Parser(text, parameters)
            node = parser.arithmetic()
            parser.finish()
            value = constant(node, parameters)
        except ProbError as error:
            return DraftCell(text, None, f"{error.message}; write 0.7, 7/10 or 70%", True)
        if not is_formula(value) and value < 0:
            return DraftCell(text, None, f"{board_text(value)} is not a probability", True)
        return DraftCell(text, value, "", True)


@dataclass(frozen=True)
class RowDraft:
    cells: tuple[DraftCell, ...]

    @staticmethod
    def of(values: Row) -> "RowDraft":
        return RowDraft(tuple(map(DraftCell.of, values)))

    @staticmethod
    def from_table(table: CPD, index: Index) -> "RowDraft":
        """A cell that was left to be the remainder is still free."""
        typed = table.cells.singles.get(index) if isinstance(table.cells, TypedCells) else None
        return RowDraft.of(typed.cells if typed else table.cells.row(index))

    @cached_property
    def given(self) -> Row:
        return tuple(cell.value for cell in self.cells)

    @cached_property
    def is_blank(self) -> bool:
        return not any(cell.text for cell in self.cells)

    @cached_property
    def problem(self) -> str:
        return next((cell.problem for cell in self.cells if cell.problem), "")

    @cached_property
    def remainder(self) -> Number:
        """What the given cells lack of 1. It is negative if they are too much."""
        weight = TypedRow.of(self.given).weight
        return 0 if close(weight, 1) else difference(1, weight)

    @cached_property
    def is_wrong(self) -> bool:
        if self.problem:
            return True
        remainder = self.remainder
        if not is_formula(remainder) and remainder < 0:
            return True
        return None not in self.given and remainder != 0

    @cached_property
    def values(self) -> Row:
        """With the free cells filled in, where they follow from the others."""
        return self.given if self.is_blank or self.is_wrong else TypedRow.of(self.given).completed()

    @cached_property
    def is_whole(self) -> bool:
        return not self.is_wrong and None not in self.values

    def with_cell(self, state: int, cell: DraftCell) -> "RowDraft":
        """Of two cells, the other follows, unless it too has just been typed."""
        if len(self.cells) == 2 and not self.cells[1 - state].is_fresh and cell.text:
            return RowDraft((cell, DraftCell()) if state == 0 else (DraftCell(), cell))
        return RowDraft((*self.cells[:state], cell, *self.cells[state + 1 :]))

    def uniform(self) -> "RowDraft":
        return RowDraft.of(tuple(Fraction(1, len(self.cells)) for _ in self.cells))

    def cleared(self) -> "RowDraft":
        return RowDraft.of(tuple(None for _ in self.cells))

    def normalised(self) -> "RowDraft":
        """In the same proportions, and summing to 1. A free cell counts as 0."""
        if self.problem:
            raise ProbError(self.problem)
        counts = [value or 0 for value in self.values]
        if all(count == 0 for count in counts):
            raise ProbError("there is nothing to normalise", "type the row's weights or counts first")
        return RowDraft.of(tuple(proportions(counts, "the row")))

    def around(self, state: int, before: Row) -> "RowDraft":
        """One cell as it is, and the others rescaled to make room for it. If just one was typed, it is that one."""
        fresh = [place for place, cell in enumerate(self.cells) if cell.is_fresh]
        state = fresh[0] if len(fresh) == 1 else state
        kept = self.cells[state].value
        if self.problem or kept is None:
            raise ProbError(self.problem or "type this cell's number first")
        # A cell that was the remainder has a proportion to keep too.
        others = tuple(old if value is None else value for value, old in zip(self.given, before))
        return RowDraft.of(covaried(others, state, kept))

    def line(self, row_name: str) -> str:
        return f"{row_name} = <{', '.join(DraftCell.of(value).text or '?' for value in self.given)}>"
