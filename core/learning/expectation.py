"""The E step of EM: the expected counts of each family, for many incomplete cases at once.

Inference is one pass up a plan and one back down, as in `inference.contraction`. Every array has one more axis, its
last, for the cases. It has length 1 where an array is the same for all of them.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import TooLargeError
from probtui.core.base.graph import Graph
from probtui.core.base.numbers import Array
from probtui.core.inference.contraction import descents
from probtui.core.inference.plan import Plan, Scope, make_plan
from probtui.core.learning.data import MISSING, Data

_BATCH_CASES = 4000  # enough to hide the cost of a call to NumPy
_BATCH_CELLS = 8_000_000  # held at once for a batch, which is halved until it fits


class Expectation(NamedTuple):
    counts: dict[str, Array]  # for each table
    posteriors: Array  # of the class, with a column for each case, if there is soft evidence on it
    log_likelihood: float


class Batch:
    """Cases that share a plan. A variable that all of them observe is left out of it."""

    def __init__(self, cases: Data, graph: Graph, informative: Mapping[str, Array], rows: slice) -> None:
        """`informative` says, for each table to be estimated, which cases bear on it."""
        self.rows = rows
        self.weights = cases.row_weights[rows].astype(float)
        self.informative = {name: mask[rows] for name, mask in informative.items()}
        self.codes = {name: cases.columns[name].codes[rows] for name in graph}
        self.sizes = {name: cases.columns[name].variable.size for name in graph}
        self.families = {name: (*graph[name], name) for name in informative}
        members = dict.fromkeys(member for family in self.families.values() for member in family)
        self.unknown = [name for name in members if (self.codes[name] == MISSING).any()]
        self.number = {name: at for at, name in enumerate(self.unknown)}
        scopes = [
            tuple(self.number[name] for name in family if name in self.number) for family in self.families.values()
        ]
        scopes += [(at,) for at in self.number.values()]
        self.plan: Plan = make_plan(tuple(scopes), tuple(self.sizes[name] for name in self.unknown), ())

    @property
    def cells(self) -> int:
        return sum(self.plan.cells) * len(self.weights)

    def _places(self, family: Sequence[str]) -> Array:
        """Where in the family's flattened table each cell of its leaf of the plan is."""
        unknown = [name for name in family if name in self.number]
        states = dict(zip(unknown, np.indices([self.sizes[name] for name in unknown], sparse=True)))
        places = np.zeros(1, dtype=int)
        for name in family:
            places = places * self.sizes[name] + (states[name][..., None] if name in states else self.codes[name])
        return places

    def _evidence(self, name: str) -> Array:
        """1 for each state that a case allows, and 0 for the others."""
        codes = self.codes[name]
        return np.asarray((codes == np.arange(self.sizes[name])[:, None]) | (codes == MISSING), dtype=float)

    def expect(self, tables: Mapping[str, Array], soft: Mapping[str, Array]) -> Expectation:
        """`soft` holds further likelihoods for the states of at most one variable, with a column for each case."""
        places = [self._places(family) for family in self.families.values()]
        leaves = [tables[name].take(place) for name, place in zip(self.families, places)]
        for name in self.unknown:
            leaves.append(self._evidence(name) * soft[name] if name in soft else self._evidence(name))
        inside, scales = _upward(self.plan, leaves)
        softened = [len(places) + self.number[name] for name in soft]
        outside = _downward(self.plan, inside, scales, [*range(len(places)), *softened])
        counts = {}
        for node, (name, place) in enumerate(zip(self.families, places)):
            weights = np.where(self.informative[name], self.weights, 0)
            if place.shape[-1] == 1:
                shares = inside[node] * np.einsum("...c,c->...", outside[node], weights)[..., None]
            else:
                shares = inside[node] * outside[node] * weights
            counts[name] = np.bincount(place.ravel(), shares.ravel(), tables[name].size).reshape(tables[name].shape)
        posteriors = inside[softened[0]] * outside[softened[0]] if softened else np.empty((0, len(self.weights)))
        log_likelihood = sum(float((np.log(scale) * self.weights).sum()) for scale in scales.values())
        return Expectation(counts, posteriors, log_likelihood)


def batches(cases: Data, graph: Graph, informative: Mapping[str, Array]) -> Iterator[Batch]:
    def fitting(start: int, end: int) -> Iterator[Batch]:
        if end - start == 1:
            batch = Batch(cases, graph, informative, slice(start, end))
            limits.PLAN_CELLS.check(2 * batch.cells, "leave out the columns with most gaps, or use fewer arrows")
            yield batch
            return
        with suppress(TooLargeError):
            batch = Batch(cases, graph, informative, slice(start, end))
            if batch.cells <= _BATCH_CELLS:
                yield batch
                return
        yield from fitting(start, (start + end) // 2)
        yield from fitting((start + end) // 2, end)

    size = math.ceil(cases.rows / math.ceil(cases.rows / _BATCH_CASES))
    for start in range(0, cases.rows, size):
        yield from fitting(start, min(start + size, cases.rows))


def _contract(left: Array, left_scope: Scope, right: Array, right_scope: Scope, result: Scope) -> Array:
    # With the cases innermost, einsum is several times as fast as a matrix product for each tiny table.
    return np.asarray(np.einsum(_subscripts(left_scope, right_scope, result), left, right))


@lru_cache(maxsize=4096)
def _subscripts(left: Scope, right: Scope, result: Scope) -> str:
    letter = dict(zip(dict.fromkeys((*left, *right)), ascii_letters))
    first, second, third = ("".join(letter[variable] for variable in scope) for scope in (left, right, result))
    return f"{first}...,{second}...->{third}..."


def _upward(plan: Plan, leaves: Sequence[Array]) -> tuple[dict[int, Array], dict[int, Array]]:
    """Each node's table, scaled to sum to 1 for each case so that nothing underflows, and the scales."""
    inside, scales = dict(enumerate(leaves)), {}
    for node, (left, right) in plan.operands.items():
        table = _contract(inside[left], plan.scopes[left], inside[right], plan.scopes[right], plan.scopes[node])
        scales[node] = table.reshape(-1, table.shape[-1]).sum(axis=0)
        table *= 1 / scales[node]
        inside[node] = table
    return inside, scales


def _downward(
    plan: Plan, inside: Mapping[int, Array], scales: Mapping[int, Array], wanted: Sequence[int]
) -> dict[int, Array]:
    """For each wanted node, what its table must be multiplied by to give the posterior of its variables."""
    outside, scopes = {plan.root: 1 / scales[plan.root]}, plan.scopes
    for node, parent, sibling in descents(plan, wanted):
        outside[node] = _contract(outside[parent], scopes[parent], inside[sibling], scopes[sibling], scopes[node])
        if node in scales:
            outside[node] = outside[node] * (1 / scales[node])
    return outside
