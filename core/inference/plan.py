"""Variable elimination as a tree of pairwise contractions.

A plan is made from the factors' scopes alone, so it knows its cost before any number is touched.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from heapq import heapify, heappop, heappush
from itertools import combinations
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import TooLargeError
from probtui.core.inference.ordering import (
    TOO_DENSE_HINT,
    Score,
    greedy_order,
    min_fill,
    min_weight,
    too_dense,
    weighted_min_fill,
    with_noise,
)

Scope = tuple[int, ...]

_OPERANDS = 2  # of each contraction
_MOST_PAIRED = 6  # among more tables than this, trying every pair costs more than it saves
_REMEMBERED_PLANS = 32  # a derivation asks again and again about the same few shapes

# A search takes time for each variable. It pays when the best plan so far has this many products for each.
_WEIGHTED_FILL_PAYS = 8_000
_FILL_PAYS = 40_000
_RESTART_PAYS = 60_000  # times the number of the restart, as each is less likely to do better
_MOST_RESTARTS = 40


class Plan:
    """Nodes are numbered: the inputs, then vectors of ones, then one node for each contraction, the root last.

    A variable that only one input holds gets a vector of ones, so every sum is over a variable of both operands.
    Unless the plan is `whole`, the factors that are left over the kept variables stay apart.
    """

    def __init__(
        self, inputs: Sequence[Scope], sizes: Sequence[int], keep: Scope, order: Sequence[int], whole: bool = True
    ) -> None:
        self.sizes = sizes  # each variable's number of states
        self.keep = keep
        self.order = order
        self.scopes = list(inputs)  # each node's variables
        self.operands: dict[int, tuple[int, int]] = {}  # the two nodes that each contraction multiplies
        self.work: dict[int, int] = {}  # and its number of multiplications
        self._kept = set(keep)

        self._holders: list[set[int]] = [set() for _ in sizes]  # for each variable, the unused nodes that hold it
        for node, scope in enumerate(inputs):
            for variable in scope:
                self._holders[variable].add(node)
        self.padding = [variable for variable in order if len(self._holders[variable]) == 1]
        for variable in self.padding:
            self._holders[variable].add(len(self.scopes))
            self.scopes.append((variable,))
        self.cells = [self.size(scope) for scope in self.scopes]

        self._unused = set(range(len(self.scopes)))
        for variable in order:
            self._contract_all(sorted(self._holders[variable]))
        if whole:
            self._contract_all(sorted(self._unused))

    def size(self, scope: Iterable[int]) -> int:
        """The number of cells in a table over these variables."""
        return math.prod(map(self.sizes.__getitem__, scope))

    def products(self, left: int, right: int) -> int:
        """The number of multiplications in contracting two nodes."""
        return self.size({*self.scopes[left], *self.scopes[right]})

    @property
    def root(self) -> int:
        return len(self.scopes) - 1

    @cached_property
    def cost(self) -> int:
        """The number of multiplications."""
        return sum(self.work.values())

    def check(self, cells_held: int) -> None:
        """Refuse a plan that would take too much memory or time."""
        limits.PLAN_CELLS.check(cells_held, TOO_DENSE_HINT)
        limits.PLAN_PRODUCTS.check(self.cost, TOO_DENSE_HINT)

    def _contract_all(self, nodes: list[int]) -> None:
        """Contract the nodes into one: the two smallest while there are many, then the cheapest pair."""
        if len(nodes) <= 1:
            return
        queue = [(self.cells[node], node) for node in nodes]
        heapify(queue)
        while len(queue) > _MOST_PAIRED:
            _, smallest = heappop(queue)
            _, next_smallest = heappop(queue)
            made = self._contract(smallest, next_smallest)
            heappush(queue, (self.cells[made], made))
        nodes = [node for _, node in queue]
        while len(nodes) > _OPERANDS:
            left, right = min(combinations(nodes, 2), key=lambda pair: self.products(*pair))
            nodes.remove(left)
            nodes.remove(right)
            nodes.append(self._contract(left, right))
        self._contract(*nodes)

    def _contract(self, left: int, right: int) -> int:
        """Add the node for a product. A variable is summed out if only these two hold it, and it is not kept."""
        node, holders = len(self.scopes), self._holders
        first, second = self.scopes[left], self.scopes[right]
        shared, only_first, summed_size = [], [], 1
        for variable in first:
            if variable not in second:
                only_first.append(variable)
            elif len(holders[variable]) > _OPERANDS or variable in self._kept:
                shared.append(variable)
            else:
                summed_size *= self.sizes[variable]
                holders[variable].clear()
        scope = (*shared, *only_first, *[variable for variable in second if variable not in first])

        cells, used = 1, {left, right}
        for variable in scope:
            cells *= self.sizes[variable]
            holders[variable] -= used
            holders[variable].add(node)
        self._unused -= used
        self._unused.add(node)
        self.operands[node] = left, right
        self.work[node] = cells * summed_size
        self.scopes.append(scope)
        self.cells.append(cells)
        return node


class _Search(NamedTuple):
    score: Score
    pays_from: int  # products for each variable
    is_restart: bool = False


def _searches() -> Iterator[_Search]:
    """The heuristics, quickest first, and then random restarts."""
    yield _Search(min_weight, 0)
    yield _Search(weighted_min_fill, _WEIGHTED_FILL_PAYS)
    yield _Search(min_fill, _FILL_PAYS)
    for seed in range(1, _MOST_RESTARTS + 1):
        score = min_fill if seed % 2 == 1 else weighted_min_fill
        yield _Search(with_noise(score, seed), _RESTART_PAYS * seed, is_restart=True)


@lru_cache(maxsize=_REMEMBERED_PLANS)
def make_plan(
    inputs: tuple[Scope, ...], sizes: tuple[int, ...], keep: Scope, whole: bool = True, runs: int = 1
) -> Plan:
    """The cheapest of several greedy orders, trying more only while the cost of so many runs is high."""
    best: Plan | None = None
    for search in _searches():
        lowest_cost = best.cost if best else math.inf
        avoidable_cost = lowest_cost - len(inputs)  # in any order, each factor takes a multiplication
        if avoidable_cost * runs < search.pays_from * len(sizes):
            break
        if search.is_restart and lowest_cost > limits.PLAN_PRODUCTS.most:
            break  # luck could not save enough
        with suppress(TooLargeError):
            order = greedy_order(inputs, sizes, set(keep), search.score)
            plan = Plan(inputs, sizes, keep, order, whole)
            if plan.cost < lowest_cost:
                best = plan
    if best is None:
        raise too_dense()
    return best
