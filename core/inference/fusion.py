"""Many small contractions as one.

A contraction is a list of products, `result[k] += left[i] * right[j]`. When all the tables lie in one array, the
addresses i, j and k can be worked out in advance. Any number of contractions then run as one gather, one
multiplication and one scatter, which saves numpy's cost for each call. The pass back down uses the same addresses.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate, chain, zip_longest
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.plan import Plan

Call = Callable[[], object]

_TABLES = 3  # of a contraction: the result and the two operands
_NO_DIGIT = (1, 0, 0, 0)  # a variable of one state, which moves no address


class Level(NamedTuple):
    """The calls for some contractions that do not wait for one another."""

    up: Call
    down: Call


class SmallTables:
    """A plan's small nodes end to end, and the posteriors. A node's inside and its outside have the same address.

    Its inside is the contraction of the leaves below it, and its outside that of all the others.
    """

    def __init__(self, plan: Plan, leaves: Sequence[Array], most_cells: int) -> None:
        self._plan = plan
        self._starts: dict[int, int] = {}
        self._strides: dict[int, dict[int, int]] = {}  # how far one state of each variable moves the address
        end = 0
        for node, scope in enumerate(plan.scopes):
            if plan.cells[node] <= most_cells:
                strides, stride = {}, 1
                for variable in reversed(scope):
                    strides[variable] = stride
                    stride *= plan.sizes[variable]
                self._starts[node], self._strides[node] = end, strides
                end += plan.cells[node]
        self._posterior_starts = [0, *accumulate(plan.sizes)]

        # The leaves come first. All that follows them is sums, which one call can then clear.
        small_leaves = [leaf for leaf in leaves if leaf.size <= most_cells]
        sum_count = 2 * end + self._posterior_starts[-1] - sum([leaf.size for leaf in small_leaves])
        memory = np.concatenate([*small_leaves, np.zeros(sum_count)], axis=None)
        self._sums = memory[-sum_count:]
        self.inside, self.outside, self.posteriors = memory[:end], memory[end : 2 * end], memory[2 * end :]

    def __contains__(self, node: int) -> bool:
        return node in self._starts

    def view(self, side: Array, node: int) -> Array:
        """The node's table in `inside` or in `outside`."""
        plan, start = self._plan, self._starts[node]
        return side[start : start + plan.cells[node]].reshape([plan.sizes[variable] for variable in plan.scopes[node]])

    def posterior(self, variable: int) -> Array:
        return self.posteriors[self._posterior_starts[variable] : self._posterior_starts[variable + 1]]

    def clear(self) -> None:
        """Before the passes, every sum is 0, and the outside of the root is 1."""
        self._sums.fill(0)
        self.outside[-1] = 1  # the root is the last node, and has one cell

    def levels(self, nodes_by_level: Sequence[Sequence[int]]) -> list[Level]:
        """The calls that make each level's nodes, and the outsides of their operands."""
        inside, outside = self.inside, self.outside
        k, i, j = self._addresses([node for nodes in nodes_by_level for node in nodes])
        # On the way down, each product gives two: an operand's outside is the result's outside times the other operand.
        operands, parents, siblings = _interleaved(i, j), _interleaved(k, k), _interleaved(j, i)
        levels, end = [], 0
        for nodes in nodes_by_level:
            start, end = end, end + sum([self._plan.work[node] for node in nodes])
            once, twice = slice(start, end), slice(2 * start, 2 * end)
            up = partial(_add_products, inside, k[once], inside, i[once], inside, j[once])
            down = partial(_add_products, outside, operands[twice], outside, parents[twice], inside, siblings[twice])
            levels.append(Level(up, down))
        return levels

    def _addresses(self, nodes: Sequence[int]) -> Array:
        """Rows of k, i and j, with a column for each product of the contractions that make these nodes.

        A contraction's products are numbered. Written with a digit for each variable, that number gives their states.
        """
        plan = self._plan
        starts: list[int] = []
        digits = []  # for each variable of each contraction: its number of states, and its stride in the three tables
        for node in nodes:
            first, second = plan.operands[node]
            starts += [self._starts[node], self._starts[first], self._starts[second]]
            result, left, right = self._strides[node], self._strides[first], self._strides[second]
            digits.append([(plan.sizes[v], result.get(v, 0), left.get(v, 0), right.get(v, 0)) for v in left | right])
        places = list(zip_longest(*digits, fillvalue=_NO_DIGIT))  # every contraction's first digit, then its second…
        by_place = np.fromiter(chain.from_iterable(chain.from_iterable(places)), np.intp)  # quicker than np.array

        counts = np.array([plan.work[node] for node in nodes], np.intp)
        addresses = np.array(starts, np.intp).reshape(-1, _TABLES).T.repeat(counts, axis=1)
        numbers = _count_up_to_each(counts)
        for place in by_place.reshape(len(places), len(nodes), len(_NO_DIGIT)):
            sizes_and_strides = place.T.repeat(counts, axis=1)
            numbers, states = np.divmod(numbers, sizes_and_strides[0])
            addresses += states * sizes_and_strides[1:]
        return addresses

    def summing(self, holders: Mapping[int, int]) -> Call:
        """The call that makes these variables' posteriors, each from the inside and the outside of a node."""
        plan = self._plan
        counts = np.array([plan.cells[node] for node in holders.values()], np.intp)
        columns = [
            [self._starts[node] for node in holders.values()],
            [self._strides[node][variable] for variable, node in holders.items()],
            [plan.sizes[variable] for variable in holders],
            [self._posterior_starts[variable] for variable in holders],
        ]
        starts, strides, sizes, posterior_starts = np.array(columns, np.intp).repeat(counts, axis=1)
        cells = _count_up_to_each(counts)
        k, i = posterior_starts + cells // strides % sizes, starts + cells
        return partial(_add_products, self.posteriors, k, self.inside, i, self.outside, i)


def _add_products(result: Array, k: Array, left: Array, i: Array, right: Array, j: Array) -> None:
    np.add.at(result, k, left[i] * right[j])


def _count_up_to_each(counts: Array) -> Array:
    """From [2, 3], [0, 1, 0, 1, 2]."""
    firsts = (counts.cumsum() - counts).repeat(counts)
    return np.asarray(np.arange(len(firsts)) - firsts)


def _interleaved(first: Array, second: Array) -> Array:
    return np.array([first, second]).ravel(order="F")
