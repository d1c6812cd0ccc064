"""Gibbs sampling on a large network. It makes the same redraws as one at a time would, but many at once."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, pairwise, zip_longest

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.factor_graph import FactorGraph
from probtui.core.inference.problem import Problem
from probtui.core.inference.sampling import Chance, World
from probtui.core.inference.waves import MOST_SWEEPS_AT_ONCE, Schedule, Update
from probtui.core.probability.variable import Variable

_HELD_PER_VARIABLE = 4096  # states in unfinished sweeps; the more chains there are, the fewer sweeps go at once
_DRAWS_AT_ONCE = 1024  # for each variable; a call in each turn would take a quarter of the time
_FEW_STATES = 8  # variables with fewer are padded to one size, and the others to at most twice their own


def sweeps_in_waves(problem: Problem, order: Sequence[Variable], start: World, chance: Chance) -> Iterator[World]:
    """The world after each sweep through the unobserved variables, in this order."""
    graph = FactorGraph.over(order, problem.tables, problem.observed)
    names = [variable.name for variable in order]
    states = np.array([start[name] for name in names])  # by variable and chain
    chains = states.shape[1]
    schedule = Schedule(graph, min(math.ceil(_HELD_PER_VARIABLE / chains), MOST_SWEEPS_AT_ONCE))
    factors = _FlatFactors(graph)
    updates = []
    for wave in schedule.waves:
        for variables in _alike_in_size(graph, wave):
            draws = _draws(chance, [names[variable] for variable in variables], schedule.lags[variables], chains)
            updates.append(Update(np.array(variables), _Redraws(graph, factors, variables, draws)))
    for swept in schedule.sweeps(states, updates):
        yield start | dict(zip(names, swept))


def _alike_in_size(graph: FactorGraph, wave: Sequence[int]) -> list[list[int]]:
    """A group is padded to its largest variable. In each, those with most factors come first, as layers need."""
    groups: dict[int, list[int]] = {}
    for variable in sorted(wave, key=lambda variable: -len(graph.mentioning[variable])):
        groups.setdefault((graph.sizes[variable] // _FEW_STATES).bit_length(), []).append(variable)
    return list(groups.values())


def _draws(chance: Chance, names: Sequence[str], lags: Array, chains: int) -> Iterator[Array]:
    """For each turn, a random number by variable and chain. A variable takes none until its first redraw."""
    turns = math.ceil(_DRAWS_AT_ONCE / chains)
    for done in count(step=turns):
        draws = np.zeros((len(names), turns * chains))
        for row, name, idle in zip(draws, names, np.clip(lags - done, 0, turns).tolist()):
            row[idle * chains :] = chance.uniform(name, (turns - idle) * chains)
        yield from np.split(draws, turns, axis=1)


class _FlatFactors:
    """The logarithms of all the factors end to end, so that one look-up serves factors of any shapes."""

    def __init__(self, graph: FactorGraph) -> None:
        self.logs = np.concatenate([logs.ravel() for logs in graph.logs])
        self.firsts = np.cumsum([0, *(logs.size for logs in graph.logs)])
        self.strides = [  # for each factor and variable, the cells from one state to the next
            {variable: math.prod(logs.shape[axis + 1 :]) for axis, variable in enumerate(scope)}
            for logs, scope in zip(graph.logs, graph.scopes)
        ]


class _Redraws:
    """New states for some variables of one wave, in every chain, each drawn given its Markov blanket.

    An edge is a variable with one of its factors. The edges are in layers: each variable's first factor, then the
    second of those that have one, and so on. So one addition serves a whole layer.
    """

    def __init__(
        self, graph: FactorGraph, flat: _FlatFactors, variables: Sequence[int], draws: Iterator[Array]
    ) -> None:
        layers = [
            [(factor, variable) for factor, variable in zip(factors, variables) if factor is not None]
            for factors in zip_longest(*(graph.mentioning[variable] for variable in variables))
        ]
        edges = [edge for layer in layers for edge in layer]
        self._layers = list(pairwise(accumulate(map(len, layers), initial=0)))
        self._logs, self._draws = flat.logs, draws

        most_states = max(graph.sizes[variable] for variable in variables)
        most_others = max(len(graph.scopes[factor]) for factor, _ in edges) - 1
        self._log_ones = graph.log_ones(variables).T[:most_states, :, None].copy()  # by state and variable
        self._own_places = np.zeros((most_states, len(edges), 1), dtype=int)  # if all the others are in state 0
        self._others = np.zeros((most_others, len(edges)), dtype=int)  # each factor's other variables
        self._strides = np.zeros_like(self._others)  # theirs, and 0 where a factor has fewer
        for edge, (factor, variable) in enumerate(edges):
            strides, size = dict(flat.strides[factor]), graph.sizes[variable]
            self._own_places[:size, edge, 0] = flat.firsts[factor] + strides.pop(variable) * np.arange(size)
            self._others[: len(strides), edge] = list(strides)
            self._strides[: len(strides), edge] = list(strides.values())

    def __call__(self, states: Array) -> Array:
        offsets = np.einsum("oe,oec->ec", self._strides, states.take(self._others, axis=0))  # Σ stride × state
        entries = self._logs.take(self._own_places + offsets)  # by state, edge and chain
        logs = np.repeat(self._log_ones, states.shape[1], axis=2)
        for start, stop in self._layers:
            logs[:, : stop - start] += entries[:, start:stop]

        # Inverse transform sampling: the state drawn is the number of cumulative weights that the draw has passed.
        bounds = np.exp(logs - logs.max(axis=0))
        for state in range(1, len(bounds)):  # many times as quick as cumsum along so short an axis
            bounds[state] += bounds[state - 1]
        return np.asarray((next(self._draws) * bounds[-1] >= bounds[:-1]).sum(axis=0))
