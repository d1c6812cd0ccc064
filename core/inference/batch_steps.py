"""One contraction for a block of cases, prepared once and run for every block.

An array has an axis for each variable of its node, and a last one for the cases. That has length 1 where no evidence
reaches the node. If most of a node's cells are zero whatever the evidence, it is packed: one axis lists the others.
"""

import math
from collections.abc import Sequence
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.arithmetic import FLOATS
from probtui.core.inference.contraction import Recipe
from probtui.core.inference.plan import Scope

_PRODUCTS_AT_ONCE = 1024  # of a sparse step, so that the factors that it gathers stay in the cache
_FEW_PRODUCTS = 1000  # for each case; it does not pay to rearrange the operands for so few
_MANY_USES = 5  # products for each cell read or written; with more, matrices repay rearranging the operands
_MANY_CASES = 16  # from here on, a loop over the cases is long enough to be the innermost


class Layout(NamedTuple):
    """How a node's cells are held."""

    scope: Scope
    shape: tuple[int, ...]  # with an axis for each variable
    live: Array | None = None  # which cells can take part in a product that is not zero, if that is known
    is_packed: bool = False

    @property
    def held_shape(self) -> tuple[int, ...]:
        return (int(self.live.sum()),) if self.is_packed and self.live is not None else self.shape

    def positions(self) -> Array:
        """Where each live cell is among those that are held, and −1 for the others."""
        live = np.ones(self.shape, dtype=bool) if self.live is None else self.live
        positions = live.cumsum() - 1 if self.is_packed else np.arange(live.size)
        return np.where(live, positions.reshape(self.shape), -1)


def aligned(table: Array, scope: Scope, order: Sequence[int]) -> Array:
    """With an axis for each variable of the order, so that tables broadcast together. Any further axis stays last."""
    axes = [scope.index(variable) for variable in order if variable in scope]
    index = tuple([slice(None) if variable in scope else None for variable in order])
    return table.transpose(*axes, *range(len(scope), table.ndim))[(*index, ...)]


class DenseStep:
    """Every product is made."""

    def __init__(self, left: Scope, right: Scope, result: Scope, sizes: Sequence[int]) -> None:
        self._left, self._right, self._result, self._sizes = left, right, result, sizes
        self._summed = [variable for variable in left if variable not in result]
        letter = dict(zip(dict.fromkeys((*left, *right)), ascii_letters))
        first, second, third = ("".join(map(letter.__getitem__, scope)) for scope in (left, right, result))
        self._subscripts = f"{first}...,{second}...->{third}..."
        self.products = math.prod(sizes[variable] for variable in letter)
        self._cells = sum(math.prod(sizes[variable] for variable in scope) for scope in (left, right, result))
        self._recipes: dict[tuple[int, int], Recipe] = {}

    def __call__(self, left: Array, right: Array) -> Array:
        fewer, more = sorted((left.shape[-1], right.shape[-1]))
        # With many cases innermost, einsum beats a matrix product for each, unless one matrix serves them all.
        if self.products > _FEW_PRODUCTS and (more < _MANY_CASES or self.products > _MANY_USES * self._cells):
            return self._as_matrices(left, right)
        if more >= _MANY_CASES and fewer == 1 and self._summed:
            return self._as_matrices(left, right)
        return np.asarray(np.einsum(self._subscripts, left, right))

    def _as_matrices(self, left: Array, right: Array) -> Array:
        """The cases are one more variable. A table that is the same for all is a matrix, and they are its columns."""
        case, lengths = len(self._sizes), (left.shape[-1], right.shape[-1])
        operands = [(left, (*self._left, case)), (right, (*self._right, case))]
        (first, first_scope), (second, second_scope) = sorted(operands, key=lambda each: each[0].shape[-1])
        if min(lengths) < max(lengths):
            first, first_scope = first[..., 0], first_scope[:-1]
        if lengths not in self._recipes:
            sizes = (*self._sizes, max(lengths))
            self._recipes[lengths] = Recipe.of(first_scope, second_scope, (*self._result, case), sizes)
        return self._recipes[lengths].apply(first, second, FLOATS.matmul)

    def in_logs(self, left: Array, right: Array) -> Array:
        order = [*self._summed, *self._result]
        terms = aligned(left, self._left, order) + aligned(right, self._right, order)
        return np.asarray(np.logaddexp.reduce(terms.reshape(-1, *terms.shape[len(self._summed) :])))


class SparseStep:
    """Only the products that can be other than zero are listed. Cells with equally many are summed together."""

    def __init__(self, left: Layout, right: Layout, result: Layout) -> None:
        self._shape = result.held_shape
        order = list(dict.fromkeys((*result.scope, *left.scope)))
        positions = [aligned(node.positions(), node.scope, order) for node in (result, left, right)]
        is_live = (positions[0] >= 0) & (positions[1] >= 0) & (positions[2] >= 0)
        targets, lefts, rights = (np.broadcast_to(each, is_live.shape)[is_live] for each in positions)
        self.products = len(targets)
        cells, firsts, counts = np.unique(targets, return_index=True, return_counts=True)
        self._pieces: list[tuple[Array, Array, Array]] = []  # some cells, and a row of factors for each from each side
        for count in np.unique(counts).tolist():
            alike = np.flatnonzero(counts == count)
            for piece in np.array_split(alike, min(len(alike), math.ceil(len(alike) * count / _PRODUCTS_AT_ONCE))):
                terms = firsts[piece, None] + np.arange(count)
                self._pieces.append((cells[piece], lefts[terms], rights[terms]))

    def __call__(self, left: Array, right: Array) -> Array:
        left, right = _as_rows(left), _as_rows(right)
        result = np.zeros((math.prod(self._shape), max(left.shape[1], right.shape[1])), dtype=left.dtype)
        for cells, lefts, rights in self._pieces:
            result[cells] = np.einsum("ct...,ct...->c...", left.take(lefts, axis=0), right.take(rights, axis=0))
        return result.reshape(*self._shape, result.shape[1])

    def in_logs(self, left: Array, right: Array) -> Array:
        left, right = _as_rows(left), _as_rows(right)
        result = np.full((math.prod(self._shape), max(left.shape[1], right.shape[1])), -np.inf)
        for cells, lefts, rights in self._pieces:
            result[cells] = np.logaddexp.reduce(left[lefts] + right[rights], axis=1)
        return result.reshape(*self._shape, result.shape[1])


def _as_rows(table: Array) -> Array:
    return np.ascontiguousarray(table).reshape(-1, table.shape[-1])


Step = DenseStep | SparseStep


def make_step(left: Layout, right: Layout, result: Layout, sizes: Sequence[int]) -> Step:
    if left.is_packed or right.is_packed or result.is_packed:
        return SparseStep(left, right, result)
    return DenseStep(left.scope, right.scope, result.scope, sizes)
