"""Inference by enumeration, one assignment at a time, as in CS50's Heredity."""

import math
from functools import cached_property

import numpy as np

from probtui.core.base.numbers import Array, Number
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Observed
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.variable import Variable


class Assignments:
    """The worlds that agree with the known states, numbered from 0. The other states count up like digits."""

    def __init__(self, network: BayesNet, known: Observed) -> None:
        self.network = network
        self.known = known
        self.free = [variable for variable in network.variables if variable not in known]
        self._shape = [variable.size for variable in self.free]
        self.count = math.prod(self._shape)

    def world(self, index: int) -> Observed:
        """Every variable's state in this assignment."""
        world = dict(self.known)
        for variable, state in zip(self.free, np.unravel_index(index, self._shape)):
            world[variable] = int(state)
        return world

    def first_with(self, states: Observed) -> int:
        """The first assignment that gives the free variables among these their states."""
        index = 0
        for variable in self.free:
            index = index * variable.size + states.get(variable, 0)
        return index

    def factor(self, variable: Variable, world: Observed) -> Number:
        """P(variable | its parents), in this world."""
        table = self.network[variable.name]
        index = tuple(world[member] for member in table.family)
        cell = table.cell(index)
        if cell is None:
            raise table.missing(index[:-1])
        return cell

    def totals(self, count: int) -> dict[Variable, Array]:
        """For each state of each variable, the sum of its joint probabilities in the first `count` assignments."""
        is_counted = np.arange(self.count).reshape(self._shape) < count
        joints = Factor(self.free, np.where(is_counted, self._joints, 0))
        totals = {variable: joints.onto([variable]).values for variable in self.free}
        for variable, state in self.known.items():  # a known state is in every assignment
            totals[variable] = np.zeros(variable.size)
            totals[variable][state] = joints.values.sum()
        return totals

    @cached_property
    def _joints(self) -> Array:
        """The joint probability of every assignment, with an axis for each free variable."""
        factors = (Factor(table.family, table.cells.floats).reduced(self.known) for table in self.network)
        return multiplied(factors).onto(self.free).values.astype(float)
