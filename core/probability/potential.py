"""A potential: a factor as the engine takes it (Koller & Friedman, chapter 4).

A conditional table is one whose rows sum to 1. The engine asks no more of any factor than is here.
"""

from collections.abc import Sequence

from probtui.core.base.errors import MissingRowError
from probtui.core.base.numbers import Number
from probtui.core.probability.cells import Cells, Index
from probtui.core.probability.variable import Variable


class Potential:
    """A number, never negative, for each world of some variables. No two in one model have the same name."""

    fixed_state: int | None = None  # the one state that it allows its own variable, if that is known in advance
    formula = ""  # of the parents, as it was typed, if they determine the variable
    is_wide = False  # whether it rests on so many draws from an urn that it is never written out
    symbol = ""  # how the working writes it, if not by its name

    def __init__(self, name: str, family: Sequence[Variable], cells: Cells) -> None:
        self.name = name
        self.family = tuple(family)
        self.scope = tuple([member.name for member in self.family])
        self.shape = cells.shape
        self.cells = cells

    @property
    def own_variables(self) -> Sequence[Variable]:
        """Those that it brings into a sum. Any others in its family are observed, or another factor's own."""
        return self.family

    def parts(self) -> Sequence["Potential"]:
        """The factors that the engine multiplies in this one's place."""
        return (self,)

    def shown_parts(self) -> Sequence["Potential"]:
        """The factors that the working writes in this one's place."""
        return (self,)

    def cell(self, index: Index) -> Number | None:
        return self.cells.cell(index)

    def missing(self, index: Index) -> MissingRowError:
        """The error for an answer that rests on this row, which is not complete."""
        return MissingRowError(f"{self.name} lacks a number that this answer needs")
