"""The possible worlds of a small experiment: the throws of some dice, or the cells of a joint table."""

from collections.abc import Iterable, Sequence

import numpy as np

from probtui.core.base.expression import Expression, Ratio, plus, times
from probtui.core.base.numbers import Array, Number, product, total
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.joint import Joint, JointPart
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event
from probtui.core.probability.variable import Variable, world_count

_MOST_COUNTED = 300_000  # equally likely outcomes, which numpy counts; seven dice have fewer
_MOST_WEIGHED = 64  # outcomes that each need a product of their own
_MOST_CELLS = 5000  # of a joint table


class SampleSpace:
    """An outcome is a state for each of `variables`, and is known by its number. Functions follow from it."""

    def __init__(self, roots: Sequence[CPD], functions: Sequence[CPD], joint: Joint | None = None) -> None:
        """The roots are independent, unless they are the parts of a joint table."""
        self.roots = roots
        self.joint = joint
        self.variables = joint.variables if joint else tuple(root.variable for root in roots)
        choices = [range(variable.size) for variable in self.variables] if joint else list(map(_possible, roots))
        self.shape = [len(states) for states in choices]
        self.is_uniform = not joint and all(map(_is_uniform, roots))
        columns = np.meshgrid(*choices, indexing="ij")
        self.states = {variable.name: column.ravel() for variable, column in zip(self.variables, columns)}
        self.size = columns[0].size
        for table in functions:
            values = table.cells.floats.argmax(axis=-1)
            self.states[table.name] = values[tuple(self.states[parent.name] for parent in table.parents)]

    @staticmethod
    def of(network: BayesNet, variables: Iterable[Variable]) -> "SampleSpace | None":
        """The space that settles these variables, if they rest only on one joint table or on independent draws."""
        tables = network.factors(variables)
        functions = [table for table in tables if table.formula and table.parents]
        roots = [table for table in tables if not (table.formula and table.parents)]
        if not roots or any(len(table.parts()) > 1 for table in functions):
            return None
        if isinstance(roots[0], JointPart):
            parts = [network[variable.name] for variable in roots[0].variables]
            joint = Joint.behind(parts)
            is_whole = joint and set(roots) <= set(parts) and len(joint.cells) <= _MOST_CELLS
            return SampleSpace(parts, functions, joint) if is_whole else None
        if any(root.parents or root.cells.holes is not None or isinstance(root, JointPart) for root in roots):
            return None
        most = _MOST_COUNTED if all(map(_is_uniform, roots)) else _MOST_WEIGHED
        return SampleSpace(roots, functions) if world_count(root.variable for root in roots) <= most else None

    @property
    def has_functions(self) -> bool:
        return len(self.states) > len(self.variables)

    def where(self, events: Iterable[Event]) -> Array:
        """The outcomes in which all the events hold."""
        holds = np.ones(self.size, dtype=bool)
        for event in events:
            holds &= event.holds(self.states)
        return np.flatnonzero(holds)

    def world(self, outcome: int) -> dict[Variable, int]:
        return {variable: int(self.states[variable.name][outcome]) for variable in self.variables}

    def is_known(self, outcomes: Array) -> bool:
        """Whether none is a cell that has yet to be typed."""
        return not self.joint or all(self.joint.cells[outcome] is not None for outcome in outcomes)

    def factors(self, outcome: int) -> list[Number]:
        if self.joint:
            return [self.joint.cells[outcome] or 0]
        world = self.world(outcome)
        return [root.cell((world[root.variable],)) or 0 for root in self.roots]

    def written(self, outcomes: Array) -> Expression:
        """Their probability, as a count or as a sum."""
        if self.is_uniform:
            return Ratio(len(outcomes), self.size)
        return plus(times(self.factors(outcome)) for outcome in outcomes)

    def weight(self, outcomes: Array) -> Number:
        return total(product(self.factors(outcome)) for outcome in outcomes)


def _possible(root: CPD) -> list[int]:
    return [state for state in range(root.variable.size) if root.cell((state,)) != 0]


def _is_uniform(root: CPD) -> bool:
    return len({root.cell((state,)) for state in _possible(root)}) == 1
