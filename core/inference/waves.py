"""Sweeps that update one variable after another, made by updating many at once, with the same result.

An update sees only a variable's neighbours. So each variable can take the first step after all its earlier neighbours,
and those that share a step go together, as a wave. Nor need a sweep wait for the one before to end: it follows a
`period` of steps behind, which is enough that no variable goes again before all its neighbours have.

On the chain A, B, C, D the period is 2. With Aₖ for A's update in the kth sweep, the waves are

    turn 0        turn 1           turn 2
    A₁ | B₁       A₂ C₁ | B₂ D₁    A₃ C₂ | B₃ D₂
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.factor_graph import FactorGraph

MOST_SWEEPS_AT_ONCE = 32  # more would save few calls, and each is held until it ends


class Update(NamedTuple):
    variables: Array  # of one wave
    new_values: Callable[[Array], Array]  # theirs, from the values of all the variables


class Schedule:
    """Each turn runs through all the waves. A variable makes its first update in the turn that its `lag` gives."""

    def __init__(self, graph: FactorGraph, sweeps_at_once: int = MOST_SWEEPS_AT_ONCE) -> None:
        steps = _first_steps(graph)
        widest_gap = max((steps[max(scope)] - steps[min(scope)] for scope in graph.scopes if scope), default=0)
        period = 1 + max(widest_gap, len(steps) // sweeps_at_once)
        self.lags = np.array(steps, dtype=int) // period
        self.depth = 1 + int(self.lags.max(initial=0))  # the turns that one sweep takes

        together: dict[int, list[int]] = {}
        for variable, step in enumerate(steps):
            together.setdefault(step % period, []).append(variable)
        self.waves = [together[phase] for phase in sorted(together)]

    def sweeps(self, values: Array, updates: Sequence[Update]) -> Iterator[Array]:
        """The values after each sweep, by variable."""
        values = values.copy()
        unfinished = np.empty((self.depth, *values.shape), dtype=values.dtype)  # sweep k is in row k % depth
        every_variable = np.arange(len(values))
        for turn in count():
            oldest_sweep = turn - (self.depth - 1)  # that of the variables which lag most; below 0 until they begin
            for variables, new_values in updates:
                have_begun = slice(None) if oldest_sweep >= 0 else self.lags[variables] <= turn
                values[variables[have_begun]] = new_values(values)[have_begun]
            unfinished[(turn - self.lags) % self.depth, every_variable] = values
            if oldest_sweep >= 0:
                yield unfinished[oldest_sweep % self.depth].copy()


def _first_steps(graph: FactorGraph) -> list[int]:
    """For each variable, the first step that comes after those of all its earlier neighbours."""
    latest = [-1 for _ in graph.scopes]  # the last step that has a variable of each factor
    steps = []
    for factors in graph.mentioning:
        steps.append(1 + max((latest[factor] for factor in factors), default=-1))
        for factor in factors:
            latest[factor] = steps[-1]
    return steps
