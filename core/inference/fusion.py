"""Many small contractions as one.

A contraction is a list of products, `result[k] += left[i] * right[j]`. When all the tables lie in one array, the
addresses i, j and k can be worked out in advance. Any number of contractions then run as one gather, one
multiplication and one scatter, which saves numpy's cost for each call. The pass back down uses the same addresses.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.plan import Plan

Call = Callable[[], object]

# Where a table starts, and how far one state of each of its variables moves the address.
_Layout = tuple[int, Mapping[int, int]]
_Contraction = tuple[_Layout, _Layout, _Layout]  # the result and the two operands

_PADDING = (1, 0, 0, 0)  # a variable of one state, which moves no address


class Level(NamedTuple):
    """The calls for some contractions that do not wait for one another."""

    up: Call
    down: Call


class SmallTables:
    """A plan's small nodes end to end, and the posteriors. A node's inside and its outside have the same address."""

    def __init__(self, plan: Plan, leaves: Sequence[Array], most_cells: int) -> None:
        self._plan = plan
        self._layouts: dict[int, _Layout] = {}
        end = 0
        for node, scope in enumerate(plan.scopes):
            if plan.cells[node] <= most_cells:
                strides, stride = {}, 1
                for variable in reversed(scope):
                    strides[variable] = stride
                    stride *= plan.sizes[variable]
                self._layouts[node] = end, strides
                end += plan.cells[node]
        self._posterior_starts = [0, *accumulate(plan.sizes)]

        small_leaves = [leaf for leaf in leaves if leaf.size <= most_cells]
        sum_count = 2 * end + self._posterior_starts[-1] - sum([leaf.size for leaf in small_leaves])
        memory = np.concatenate([*small_leaves, np.zeros(sum_count)], axis=None)
        self._sums = memory[-sum_count:]
        self.inside, self.outside, self.posteriors = memory[:end], memory[end : 2 * end], memory[2 * end :]

    def __contains__(self, node: int) -> bool:
        return node in self._layouts

    def view(self, side: Array, node: int) -> Array:
        """The node's table in `inside` or in `outside`."""
        plan = self._plan
        start, _ = self._layouts[node]
        return side[start : start + plan.cells[node]].reshape([plan.sizes[variable] for variable in plan.scopes[node]])

    def posterior(self, variable: int) -> Array:
        return self.posteriors[self._posterior_starts[variable] : self._posterior_starts[variable + 1]]

    def clear(self) -> None:
        """Before the passes, every sum is 0, and the outside of the root is 1."""
        self._sums.fill(0)
        self.outside[-1] = 1

    def fused(self, levels: Sequence[Sequence[int]], holders: Mapping[int, int]) -> tuple[list[Level], Call]:
        """The calls that make each level's nodes, and one that sums each variable's holder to its posterior."""
        plan, layouts, inside, outside = self._plan, self._layouts, self.inside, self.outside
        contractions: list[_Contraction] = []
        counts = []  # of each one's products
        bounds = [0]  # of each level's products
        for nodes in levels:
            for node in nodes:
                left, right = plan.operands[node]
                contractions.append((layouts[node], layouts[left], layouts[right]))
                counts.append(plan.work[node])
            bounds.append(bounds[-1] + sum(map(plan.work.__getitem__, nodes)))
        for variable, node in holders.items():
            contractions.append(((self._posterior_starts[variable], {variable: 1}), layouts[node], layouts[node]))
            counts.append(plan.cells[node])
        k, i, j = _addresses(contractions, np.array(counts), plan.sizes)

        # On the way down, each product gives two: an operand's outside is the result's outside times the other operand.
        operands, parents, siblings = _interleaved(i, j), _interleaved(k, k), _interleaved(j, i)
        fused = []
        for start, end in pairwise(bounds):
            once, twice = slice(start, end), slice(2 * start, 2 * end)
            up = partial(_add_products, inside, k[once], inside, i[once], inside, j[once])
            down = partial(_add_products, outside, operands[twice], outside, parents[twice], inside, siblings[twice])
            fused.append(Level(up, down))
        last = slice(bounds[-1], None)
        return fused, partial(_add_products, self.posteriors, k[last], inside, i[last], outside, i[last])


def _interleaved(first: Array, second: Array) -> Array:
    return np.array([first, second]).ravel(order="F")


def _add_products(result: Array, k: Array, left: Array, i: Array, right: Array, j: Array) -> None:
    np.add.at(result, k, left[i] * right[j])


def _addresses(contractions: Sequence[_Contraction], counts: Array, sizes: Sequence[int]) -> Array:
    """Rows of k, i and j, with a column for each product.

    A contraction's products are numbered. Written with a digit for each variable, that number gives their states.
    """
    if not contractions:
        return np.empty((3, 0), dtype=np.intp)
    starts: list[int] = []
    digits = []  # for each variable of each contraction: its number of states, and its stride in the three tables
    for (result_start, result), (left_start, left), (right_start, right) in contractions:
        starts += result_start, left_start, right_start
        digits.append([(sizes[v], result.get(v, 0), left.get(v, 0), right.get(v, 0)) for v in {*left, *right}])
    flat = chain.from_iterable(chain.from_iterable(zip_longest(*digits, fillvalue=_PADDING)))
    places = np.fromiter(flat, np.intp).reshape(-1, len(counts), len(_PADDING)).transpose(0, 2, 1)

    addresses = np.array(starts).reshape(len(counts), -1).T.repeat(counts, axis=1)
    ends = counts.cumsum()
    numbers = np.arange(ends[-1]) - (ends - counts).repeat(counts)
    for place in places:
        of_products = place.repeat(counts, axis=1)
        numbers, states = np.divmod(numbers, of_products[0])
        addresses += states * of_products[1:]
    return addresses
