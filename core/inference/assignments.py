"""Inference by enumeration, one assignment at a time, as in CS50's Heredity."""

import math
from functools import cached_property

import numpy as np

from probtui.core.base.numbers import Array, Number
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Observed
from probtui.core.probability.factor import Factor
from probtui.core.probability.variable import Variable

WEIGHTY_SHARE = 0.01  # of the likeliest assignment; what adds less would not move a bar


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
        totals = {}
        joints = self._joints[:count]
        for variable in reversed(self.free):  # the last counts fastest, so its states are the columns
            joints = np.pad(joints, (0, -len(joints) % variable.size)).reshape(-1, variable.size)
            totals[variable] = np.ones(len(joints)) @ joints
            joints = joints @ np.ones(variable.size)
        for variable, state in self.known.items():  # a known state is in every assignment
            totals[variable] = np.zeros(variable.size)
            totals[variable][state] = joints.sum()
        return totals

    @cached_property
    def weight(self) -> float:
        """The sum of all the joint probabilities."""
        return float(self._joints.sum())

    @cached_property
    def weighty(self) -> Array:
        """The numbers of the assignments that matter, in order."""
        return np.flatnonzero(self._joints >= self._joints.max() * WEIGHTY_SHARE)

    @property
    def weighty_share(self) -> float:
        """How much of the whole sum they hold."""
        return float(self._joints[self.weighty].sum()) / self.weight

    @cached_property
    def _joints(self) -> Array:
        """The joint probability of every assignment, in order."""
        factors = (Factor(table.family, table.cells.floats).reduced(self.known) for table in self.network)
        joints = np.ones(())
        for factor in factors:
            joints = joints * factor.aligned(self.free)
        return np.broadcast_to(joints, self._shape).ravel()
