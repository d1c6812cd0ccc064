"""A problem solved for every world of a few of its variables, with each world as one case of a batch."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.batch import Batch, Block, always_known, consecutive_slices
from probtui.core.inference.batch_plan import BatchPlan
from probtui.core.inference.problem import Problem
from probtui.core.inference.semiring import LOGS
from probtui.core.probability.cells import Cells
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable, world_count

PASSES = 3  # the way down costs twice as much as the way up
_WIDEST_RANGE = 600  # of the logarithms in one table; floats could not hold more at one scale


def has_plain_numbers(tables: Iterable[Potential]) -> bool:
    """Whether a batch can take them: written out in full, with no parameter and no missing row."""
    for table in tables:
        if table.is_wide:
            return False
        for part in table.parts():
            if part.cells.symbolic or part.cells.holes is not None or _is_too_uneven(part.cells):
                return False
    return True


def _is_too_uneven(cells: Cells) -> bool:
    if not cells.exceeds_one:
        return False
    logs = cells.logs[cells.logs > -np.inf]
    return not logs.size or np.ptp(logs) > _WIDEST_RANGE


class WorldBatch:
    """Each result has a column for each world of the `varied` variables, and a scale of its own that cancels.

    The results are integers if they are exact, and otherwise floats.
    """

    def __init__(self, problem: Problem, *varied: Sequence[Variable]) -> None:
        """With several groups of variables, the worlds of each follow those of the one before."""
        self._problem, self._cases = problem, sum(map(world_count, varied))
        self._codes = {name: np.full(self._cases, state) for name, state in problem.observed.items()}
        self._agrees = np.ones(self._cases, dtype=bool)  # with the evidence, which may be on a varied variable
        self.columns = consecutive_slices(map(world_count, varied))  # those of each group
        for group, cases in zip(varied, self.columns):
            states = np.indices([variable.size for variable in group]).reshape(len(group), world_count(group))
            for (name, _), column in zip(group, states):
                self._agrees[cases] &= column == problem.observed.get(name, column)
                self._codes.setdefault(name, np.full(self._cases, UNKNOWN))[cases] = column
        families = {table.name: table.family for table in problem.tables}
        self._compiled = BatchPlan(families, always_known(self._codes), {})
        self._compiled.plan.check(2 * self._compiled.cells)
        self.cost = PASSES * self._compiled.plan.cost * self._cases  # in multiplications

    def joints(self, names: Sequence[str], is_exact: bool) -> list[Array]:
        """For each variable X, P(X, world, evidence), with a row for each state."""
        return self._read(Block.joint, names, self._tables(is_exact), {})

    def without_each(self, allowed: Mapping[str, Array], is_exact: bool) -> list[Array]:
        """Further evidence allows some states of each of these variables. P(world, all the evidence but that)."""
        kind = object if is_exact else float
        soft = {name: np.tile(states[:, None].astype(kind), self._cases) for name, states in allowed.items()}
        return [each.sum(axis=0) for each in self._read(Block.retracted, list(allowed), self._tables(is_exact), soft)]

    def _tables(self, is_exact: bool) -> dict[str, Array]:
        if is_exact:
            return {table.name: table.cells.scaled[0] for table in self._problem.tables}
        return {table.name: _floats(table.cells) for table in self._problem.tables}

    def _read(
        self,
        reading: Callable[[Block, str], Array],
        names: Sequence[str],
        tables: Mapping[str, Array],
        soft: Mapping[str, Array],
    ) -> list[Array]:
        batch = Batch(self._compiled.families, self._codes, self._cases, self._compiled)
        in_logs, readings = [], []
        for block in batch.run(tables, names, soft=soft):
            in_logs.append(block.in_logs)
            readings.append([reading(block, name) for name in names])
        return [_joined(parts, in_logs, self._agrees) for parts in zip(*readings)]


def _floats(cells: Cells) -> Array:
    """At most 1."""
    return np.asarray(np.exp(cells.logs - cells.logs.max())) if cells.exceeds_one else cells.floats


def _joined(parts: Sequence[Array], in_logs: Sequence[bool], is_kept: Array) -> Array:
    """The columns of all the blocks, at one scale. Those that are not kept are zeros."""
    if not any(in_logs):
        return np.where(is_kept, np.hstack(parts), 0)
    logs = np.hstack([part if is_logs else LOGS.weights(part) for part, is_logs in zip(parts, in_logs)])
    return LOGS.chances(LOGS.scaled(np.where(is_kept, logs, -np.inf).ravel())).reshape(logs.shape)
