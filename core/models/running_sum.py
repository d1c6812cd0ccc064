"""A sum of many variables, added one term at a time, so that no table has a row for every world of them all."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.numbers import Array, Rational, exact_text
from probtui.core.probability.cells import Cells, Index, Row
from probtui.core.probability.cpd import CPD, check_size, function_table
from probtui.core.probability.variable import Variable


class Addend(NamedTuple):
    """One term of a sum."""

    axes: Sequence[int]  # the places, among the sum's parents, of the variables that it reads
    values: Array  # with an axis for each of them


def partial_sums(addends: Sequence[Addend]) -> list[list[Rational]]:
    """The values that the sum can have after each term, in order. The terms share no variable."""
    sums: list[list[Rational]] = [[0]]
    cells = 0
    for addend in addends:
        limits.TABLE_CELLS.check(cells + len(sums[-1]) * addend.values.size)
        values = set(addend.values.flat)
        sums.append(sorted({before + value for before in sums[-1] for value in values}))
        cells += len(sums[-2]) * addend.values.size * len(sums[-1])
        limits.TABLE_CELLS.check(cells, "add fewer variables, or ones with fewer states")
    return sums[1:]


def sum_states(values: Sequence[Rational]) -> tuple[str, ...]:
    return tuple(str(exact_text(value)) for value in values)


class RunningSum(CPD):
    """The variable has a state for each value of the sum, in order."""

    def __init__(self, variable: Variable, parents: Sequence[Variable], addends: Sequence[Addend]) -> None:
        super().__init__(variable, parents)
        self.addends = addends
        self.sums = partial_sums(addends)
        self.cells = _SumCells(self)

    def relabelled(self, variable: Variable, parents: Sequence[Variable]) -> "RunningSum":
        table = RunningSum(variable, parents, self.addends)
        table.formula = self.formula
        return table

    def parts(self) -> Sequence[CPD]:
        return self._chain

    def shown_parts(self) -> Sequence[CPD]:
        return self._chain

    @cached_property
    def _chain(self) -> list[CPD]:
        """Link k is the sum of the first k terms. The last is the variable itself."""
        chain: list[CPD] = []
        before = np.array(0, dtype=object)
        for number, (addend, sums) in enumerate(zip(self.addends, self.sums), 1):
            variable = self.variable
            if number < len(self.addends):
                variable = Variable(f"{self.name} ⟨to term {number}⟩", sum_states(sums))
            inputs = [link.variable for link in chain[-1:]] + [self.parents[axis] for axis in addend.axes]
            values = np.array(sums, dtype=object)
            outcomes = np.asarray(np.searchsorted(values, np.add.outer(before, addend.values)))
            chain.append(function_table(variable, inputs, outcomes))
            before = values
        return chain


class _SumCells(Cells):
    """Each row is worked out when it is asked for."""

    def __init__(self, table: RunningSum) -> None:
        super().__init__(table.shape, self._every_row)
        self.table = table
        self.holes = None

    def row(self, index: Index) -> Row:
        whole = sum(addend.values[tuple(index[axis] for axis in addend.axes)] for addend in self.table.addends)
        return tuple(int(value == whole) for value in self.table.sums[-1])

    def _every_row(self) -> Array:
        check_size(self.table.family)
        return np.array([self.row(index) for index in np.ndindex(self.shape[:-1])]).reshape(self.shape)
