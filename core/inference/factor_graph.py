"""The factor graph of loopy propagation, mean field and Gibbs sampling, which update a variable from its factors.

A call to numpy for each factor would take nearly all the time, so factors of one shape are stacked and go together.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable

Edge = tuple[int, int]  # a factor, and one of its variables


class Stack(NamedTuple):
    """Factors of one shape, each turned so that the variable which it faces comes first."""

    edges: Array  # the place of each among the edges that were stacked
    variables: Array  # by factor and axis
    logs: Array  # by factor, and then by the states of its variables

    @property
    def size(self) -> int:
        """That of the variables faced."""
        return int(self.logs.shape[1])


class FactorGraph:
    """The logarithms of some factors, over variables that are known by their numbers."""

    def __init__(self, logs: Sequence[Array], scopes: Sequence[Sequence[int]], sizes: Sequence[int]) -> None:
        self.logs, self.scopes, self.sizes = logs, scopes, sizes
        self.mentioning: list[list[int]] = [[] for _ in sizes]
        for factor, scope in enumerate(scopes):
            for variable in scope:
                self.mentioning[variable].append(factor)

    @staticmethod
    def over(variables: Sequence[Variable], tables: Sequence[Potential], observed: Mapping[str, int]) -> "FactorGraph":
        """The variables are numbered in this order. Any others in the tables are observed."""
        number = {variable.name: at for at, variable in enumerate(variables)}
        logs = [table.cells.logs[(*(observed.get(name, slice(None)) for name in table.scope), ...)] for table in tables]
        scopes = [[number[name] for name in table.scope if name not in observed] for table in tables]
        return FactorGraph(logs, scopes, [variable.size for variable in variables])

    def log_ones(self, variables: Sequence[int]) -> Array:
        """A row for each variable: 0 for its states, and −∞ in the columns that only larger variables have."""
        sizes = np.array([self.sizes[variable] for variable in variables], dtype=int)
        return np.where(np.arange(max(self.sizes, default=1)) < sizes[:, None], 0.0, -np.inf)

    def stacks(self, edges: Iterable[Edge]) -> list[Stack]:
        by_shape: dict[tuple[int, ...], list[tuple[int, list[int], Array]]] = {}
        for place, (factor, faced) in enumerate(edges):
            scope = self.scopes[factor]
            axes = sorted(range(len(scope)), key=lambda axis: scope[axis] != faced)
            turned = self.logs[factor].transpose(axes)
            by_shape.setdefault(turned.shape, []).append((place, [scope[axis] for axis in axes], turned))
        return [Stack(*map(np.array, zip(*alike))) for alike in by_shape.values()]


def softmax(logs: Array, axis: int = -1) -> Array:
    """In proportion to the exponentials, which themselves might overflow."""
    weights = np.exp(logs - logs.max(axis=axis, keepdims=True))
    return np.asarray(weights / weights.sum(axis=axis, keepdims=True))
