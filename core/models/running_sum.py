"""A sum, `max` or `min` of many variables, which takes in one term at a time."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.probability.cells import Cells, Index, Row
from probtui.core.probability.cpd import CPD, check_size
from probtui.core.probability.stages import Stage, final_result, stage_tables
from probtui.core.probability.variable import Variable


class RunningSum(CPD):
    """The variable has a state for each result of the last stage."""

    def __init__(self, variable: Variable, parents: Sequence[Variable], stages: Sequence[Stage]) -> None:
        super().__init__(variable, parents)
        self.stages = stages
        self.cells = _SumCells(self)

    def relabelled(self, variable: Variable, parents: Sequence[Variable]) -> "RunningSum":
        table = RunningSum(variable, parents, self.stages)
        table.formula = self.formula
        return table

    def parts(self) -> Sequence[CPD]:
        return self._chain

    def shown_parts(self) -> Sequence[CPD]:
        return self._chain

    @cached_property
    def _chain(self) -> list[CPD]:
        return stage_tables(self.stages, self.parents, self.variable)


class _SumCells(Cells):
    """Each row is worked out when it is asked for."""

    def __init__(self, table: RunningSum) -> None:
        super().__init__(table.shape, self._every_row)
        self.table = table
        self.holes = None

    def row(self, index: Index) -> Row:
        return tuple(self._rows([np.array(state) for state in index]).tolist())

    def _every_row(self) -> Array:
        check_size(self.table.family)
        return self._rows(np.indices(self.shape[:-1], sparse=True))

    def _rows(self, states: Sequence[Array]) -> Array:
        results = final_result(self.table.stages, states)
        return np.asarray(results[..., None] == np.arange(self.shape[-1])).astype(int)
