"""Many small contractions as one.

A contraction is a list of products, `result[k] += left[i] * right[j]`. When all the tables lie in one array, the
addresses i, j and k can be worked out in advance. Any number of contractions then run as one gather, one
multiplication and one scatter, which saves numpy's cost for each call.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.plan import Scope

Call = Callable[[], object]
Placed = tuple[Scope, int]  # a table's variables, and where it starts in the memory

# A record for each variable of each contraction: its rank among that contraction's variables, its number of states,
# and how far one state moves the address in the result and in the two operands (0 in a table that lacks it).
_CONTRACTION, _RANK, _SIZE, _RESULT_STRIDE, _LEFT_STRIDE, _RIGHT_STRIDE = range(6)
_RECORD_LENGTH = 6


class Batch:
    """Contractions are added in the order of their levels. Those of one level do not depend on each other.

    The cells of all the results are numbered end to end, and each number is a bin into which products are added.
    """

    def __init__(self, sizes: Sequence[int]) -> None:
        self._sizes = sizes
        self._levels: list[int] = []
        self._results: list[tuple[int, int]] = []  # where each one is in the memory, and its number of cells
        self._origins: list[tuple[int, int, int]] = []  # each one's first bin, and where its two operands start
        self._records: list[int] = []  # end to end, as numpy reads a flat list fastest
        self._bin_count = 0

    def add(self, level: int, result: Placed, left: Placed, right: Placed) -> None:
        (result_scope, result_start), (left_scope, left_start), (right_scope, right_start) = result, left, right
        sizes, contraction = self._sizes, len(self._levels)
        records: dict[int, list[int]] = {}
        for field, scope in ((_RESULT_STRIDE, result_scope), (_LEFT_STRIDE, left_scope), (_RIGHT_STRIDE, right_scope)):
            stride = 1
            for variable in reversed(scope):
                if variable not in records:
                    records[variable] = [contraction, len(records), sizes[variable], 0, 0, 0]
                records[variable][field] = stride
                stride *= sizes[variable]
        for record in records.values():
            self._records += record
        cell_count = math.prod([sizes[variable] for variable in result_scope])
        self._levels.append(level)
        self._origins.append((self._bin_count, left_start, right_start))
        self._results.append((result_start, cell_count))
        self._bin_count += cell_count

    def calls(self, memory: Array) -> Iterator[tuple[int, Call]]:
        """Each level, with the one call that does all its contractions."""
        if not self._levels:
            return
        owners, (bins, lefts, rights) = self._products()
        starts, cell_counts = np.array(self._results).T
        bin_addresses = starts.repeat(cell_counts) + _count_up_to_each(cell_counts)
        # A level's contractions are one run, and so are its products and its bins.
        levels, firsts = np.unique(self._levels, return_index=True)
        product_bounds = [*np.searchsorted(owners, firsts).tolist(), len(owners)]
        bin_bounds = [*(self._origins[first][0] for first in firsts.tolist()), self._bin_count]
        for level, (start, end), (low, high) in zip(levels.tolist(), pairwise(product_bounds), pairwise(bin_bounds)):
            operands = np.concatenate([lefts[start:end], rights[start:end]])
            yield level, partial(_run, memory, operands, end - start, bins[start:end] - low, bin_addresses[low:high])

    def _products(self) -> tuple[Array, Array]:
        """Each product's contraction; and three rows, of its bin and the addresses of its two factors.

        Every contraction starts as one product. Unfolding a variable repeats each product once for each state.
        """
        owners = np.arange(len(self._levels))
        addresses = np.array(self._origins).T
        for variables in self._variables_by_rank()[::-1]:
            sizes, strides = variables[0][owners], variables[1:]
            owners = owners.repeat(sizes)
            addresses = addresses.repeat(sizes, axis=1) + _count_up_to_each(sizes) * strides.take(owners, axis=1)
        return owners, addresses

    def _variables_by_rank(self) -> Array:
        """For each rank, rows of sizes and of the three strides, with a column for each contraction."""
        records = np.array(self._records, dtype=np.intp).reshape(-1, _RECORD_LENGTH)
        rank_count = records[:, _RANK].max(initial=0) + 1
        table = np.zeros((rank_count, _RECORD_LENGTH - _SIZE, len(self._levels)), dtype=np.intp)
        table[:, 0] = 1  # a contraction with fewer variables is padded with some of one state
        table[records[:, _RANK], :, records[:, _CONTRACTION]] = records[:, _SIZE:]
        return table


def _count_up_to_each(counts: Array) -> Array:
    """From [2, 3], [0, 1, 0, 1, 2]."""
    ends = counts.cumsum()
    return np.asarray(np.arange(ends[-1]) - (ends - counts).repeat(counts))


def _run(memory: Array, operands: Array, count: int, bins: Array, bin_addresses: Array) -> None:
    """`operands` has the addresses of `count` left factors, and then those of the right ones."""
    values = memory[operands]
    memory[bin_addresses] = np.bincount(bins, values[:count] * values[count:])
