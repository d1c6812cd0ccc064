"""Noisy-OR (Russell and Norvig, 4th edition, 13.2.2).

Each cause that is present brings the effect about with its own strength, independently of the others. So the effect is
absent only if all of them fail: P(¬effect | causes) = Π (1 − strength). The leak is a cause that is always present.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from probtui.core.base.expression import Equation, Term, equation, minus, plus, times
from probtui.core.base.numbers import Array, Number, difference, is_closed_form, is_formula, product
from probtui.core.probability.cells import Cells, Index, Row, TypedCells
from probtui.core.probability.cpd import CPD, check_size
from probtui.core.probability.variable import Variable, worlds


class NoisyOr(CPD):
    """The engine sees a chain of small tables, so a hundred causes need no table of 2^100 rows."""

    def __init__(
        self, variable: Variable, parents: Sequence[Variable], strengths: Sequence[Number], leak: Number
    ) -> None:
        self.strengths = tuple(strengths)
        self.leak = leak
        super().__init__(variable, parents)
        self.cells = _NoisyOrCells(self)

    def chances(self, index: Index) -> list[Number]:
        """The strengths of the causes that are present in a row, and of the leak."""
        causes = zip(self.strengths, self.parents, index)
        present = [strength for strength, parent, state in causes if state == parent.truth]
        if self.leak != 0:
            present.append(self.leak)
        return present

    def row(self, chances: Sequence[Number]) -> Row:
        """The effect's distribution, under causes of these strengths."""
        absent = product(difference(1, chance) for chance in chances)
        present = difference(1, absent)
        return (absent, present) if self.variable.truth == 1 else (present, absent)

    def origin(self, index: Index) -> tuple[str, Equation]:
        all_fail = times(minus(1, chance) for chance in self.chances(index[:-1]))
        working = minus(1, all_fail) if index[-1] == self.variable.truth else all_fail
        return "Noisy-OR", equation(working, self.cell(index))

    @property
    def parameter_count(self) -> Equation:
        """One for each cause, and one for the leak."""
        causes = len(self.strengths)
        terms = [Term("causes", value=causes)]
        if self.leak != 0:
            terms.append(Term("leak", value=1))
        return equation(plus(terms), causes + len(terms) - 1)

    def parts(self) -> Sequence[CPD]:
        return self._chain

    @cached_property
    def _chain(self) -> list[CPD]:
        """Link k says whether the leak or any of the first k causes has worked. The last is the effect itself."""
        chain: list[CPD] = []
        for number, (cause, strength) in enumerate(zip(self.parents, self.strengths), 1):
            variable = self.variable
            if number < len(self.parents):
                variable = variable._replace(name=f"{self.name} ⟨by cause {number}⟩")
            previous = chain[-1].variable if chain else None
            chain.append(self._link(variable, cause, strength, previous))
        return chain

    def _link(self, variable: Variable, cause: Variable, strength: Number, previous: Variable | None) -> CPD:
        inputs = [cause] if previous is None else [cause, previous]
        rows = {}
        for world in worlds(inputs):
            chances = [strength] if world[0] == cause.truth else []
            if previous is None:
                chances.append(self.leak)
            elif world[1] == previous.truth:
                chances.append(1)  # once brought about, the effect stays
            rows[world] = self.row(chances)
        shape = tuple(member.size for member in (*inputs, variable))
        return CPD(variable, inputs, TypedCells(shape, rows))


class _NoisyOrCells(Cells):
    """Each row is worked out when it is asked for."""

    def __init__(self, table: NoisyOr) -> None:
        super().__init__(table.shape, self._every_row)
        self.table = table
        self.holes = None
        self.symbolic = any(is_formula(number) for number in (*table.strengths, table.leak))
        self.irrational = any(is_closed_form(number) for number in (*table.strengths, table.leak))

    def row(self, index: Index) -> Row:
        return self.table.row(self.table.chances(index))

    def _every_row(self) -> Array:
        check_size(self.table.family)
        rows = [self.row(index) for index in np.ndindex(self.shape[:-1])]
        return np.array(rows, dtype=object).reshape(self.shape)
