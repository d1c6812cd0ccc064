"""Every posterior in floating point, compiled once for a network and run for any evidence.

The algorithm is that of `contraction.marginals`, with all the bookkeeping done in advance. All tables live in one
array. The small contractions that can run at the same time are fused into one gather, one product and one scatter, so a
network of a thousand variables takes hundreds of calls into numpy, not thousands. Large contractions are matrix
products on views made in advance, and are skipped when their evidence has not changed.
"""

import math
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.arithmetic import FLOATS, SAFE_FLOAT
from probtui.core.inference.contraction import Recipe, descents, smallest_holders
from probtui.core.inference.fusion import Batch, Call
from probtui.core.inference.plan import Scope
from probtui.core.inference.problem import Problem

_MOST_FUSED_PRODUCTS = 500  # a larger contraction is faster as a call of its own
_EVERY_VARIABLE = -1  # a set of variables is held as the bits of an integer, and this has them all


class _Tensor(NamedTuple):
    """A table's place in the memory and in the schedule."""

    scope: Scope
    start: int
    level: int  # how many rounds of contractions it waits for
    reads: int  # the set of variables whose evidence it depends on


class _Contraction(NamedTuple):
    result: _Tensor
    left: _Tensor
    right: _Tensor
    is_fused: bool


class Program:
    def __init__(self, problem: Problem) -> None:
        self.plan = plan = problem.plan
        self.sizes = plan.sizes
        plan.check(2 * sum(plan.cells))  # an inside and an outside for each node
        tables = problem.leaves(FLOATS)

        # Evidence on a variable zeroes its other states in the smallest leaf that holds it: its carrier.
        carriers = smallest_holders(plan, range(len(self.sizes)), len(tables))
        self._carriers = {variable: (leaf, plan.scopes[leaf].index(variable)) for variable, leaf in carriers.items()}

        # First every table gets its place, with the posteriors last.
        self._cells_used = 0
        self._contractions: list[_Contraction] = []
        leaves = self._allocate_leaves(len(tables), carriers)
        one = self._allocate((), level=0, reads=0)
        posteriors_start = self._compile(leaves, one)

        # Then the memory can be made, and the calls bound to it.
        self._memory = np.zeros(self._cells_used)
        self._posteriors = self._memory[posteriors_start:]
        self._view(one)[...] = 1
        self._leaves = [(table, self._view(leaf)) for table, leaf in zip(tables, leaves)]
        for table, view in self._leaves:
            view[...] = table
        self._calls = self._schedule()

        self._indicators: dict[tuple[int, int], Array] = {}
        self._leaves_with_evidence: set[int] = set()
        self._previous: Mapping[int, int] | None = None  # the evidence that the memory now reflects
        self._lock = threading.Lock()

    # Compiling

    def _allocate(self, scope: Scope, level: int, reads: int) -> _Tensor:
        tensor = _Tensor(scope, self._cells_used, level, reads)
        self._cells_used += self.plan.size(scope)
        return tensor

    def _allocate_leaves(self, count: int, carriers: Mapping[int, int]) -> list[_Tensor]:
        reads = [0] * count
        for variable, leaf in carriers.items():
            reads[leaf] |= 1 << variable
        return [self._allocate(self.plan.scopes[leaf], 0, reads[leaf]) for leaf in range(count)]

    def _compile(self, leaves: Sequence[_Tensor], one: _Tensor) -> int:
        """List the contractions of the pass up, the pass down and the posteriors. Returns where the last start."""
        plan = self.plan
        inside = list(leaves)
        for node, (left, right) in plan.operands.items():
            inside.append(self._contract(inside[left], inside[right], plan.scopes[node]))

        holders = smallest_holders(plan, range(len(self.sizes)))
        outside = {plan.root: one}
        for node, parent, sibling in descents(plan, holders.values()):
            if outside[parent] is one:
                outside[node] = inside[sibling]
            else:
                outside[node] = self._contract(outside[parent], inside[sibling], plan.scopes[node])

        # The posteriors all wait for the last level, so that they fuse into one call.
        start = self._cells_used
        last_level = max((contraction.result.level for contraction in self._contractions), default=0)
        for variable, node in holders.items():
            self._contract(inside[node], outside[node], (variable,), after=last_level)
        return start

    def _contract(self, left: _Tensor, right: _Tensor, scope: Scope, after: int = 0) -> _Tensor:
        is_fused = self.plan.size({*left.scope, *right.scope}) <= _MOST_FUSED_PRODUCTS
        if not is_fused:
            if self.plan.size(left.scope) < self.plan.size(right.scope):
                left, right = right, left  # the larger keeps its order, so it is the likelier not to need copying
            scope = _as_multiplied(left.scope, right.scope, scope)
        result = self._allocate(scope, max(left.level, right.level, after) + 1, left.reads | right.reads)
        self._contractions.append(_Contraction(result, left, right, is_fused))
        return result

    def _view(self, tensor: _Tensor) -> Array:
        shape = [self.sizes[variable] for variable in tensor.scope]
        return self._memory[tensor.start : tensor.start + math.prod(shape)].reshape(shape)

    def _schedule(self) -> list[tuple[int, Call]]:
        """The calls in order, each with the set of variables whose evidence it depends on."""
        batch, large = Batch(self.sizes), []
        for result, left, right, is_fused in sorted(self._contractions, key=lambda entry: entry.result.level):
            if is_fused:
                batch.add(
                    result.level, (result.scope, result.start), (left.scope, left.start), (right.scope, right.start)
                )
            else:
                large.append((result, left, right))

        calls = [(level, _EVERY_VARIABLE, call) for level, call in batch.calls(self._memory)]
        operand_cells = [self.plan.size(left.scope) + self.plan.size(right.scope) for _, left, right in large]
        scratch = np.empty(max(operand_cells, default=0))
        for result, left, right in large:
            for call in self._matrix_product(result, left, right, scratch):
                calls.append((result.level, result.reads, call))
        calls.sort(key=lambda entry: entry[0])
        return [(reads, call) for _, reads, call in calls]

    def _matrix_product(self, result: _Tensor, left: _Tensor, right: _Tensor, scratch: Array) -> list[Call]:
        """The calls of one large contraction. An operand that is not laid out as matrices is first copied."""
        recipe = Recipe.of(left.scope, right.scope, result.scope, self.sizes)
        operands = [
            (self._view(left).transpose(recipe.left_axes), recipe.left_shape),
            (self._view(right).transpose(recipe.right_axes), recipe.right_shape),
        ]
        calls: list[Call] = []
        matrices = []
        for view, shape in operands:
            stack = _as_matrices(view, shape)
            if stack is None:
                stack = scratch[: view.size].reshape(shape)
                scratch = scratch[view.size :]
                calls.append(partial(np.copyto, stack.reshape(view.shape), view))
            matrices.append(stack)
        batch, rows, inner = recipe.left_shape
        _, _, columns = recipe.right_shape
        multiply = np.multiply if inner == 1 else np.matmul
        calls.append(partial(multiply, *matrices, out=self._view(result).reshape(batch, rows, columns)))
        return calls

    # Running

    def run(self, observed: Mapping[int, int]) -> list[float] | None:
        """All the posteriors end to end, or None if the evidence is too unlikely for plain floats."""
        with self._lock:
            calls = self._outdated_calls(observed)
            self._previous = None  # if this run is interrupted, the next trusts nothing
            self._set_evidence(observed)
            for call in progress.tracked("passing messages", calls):
                call()
            self._previous = observed
            # Before it is normalised, any variable's posterior sums to P(evidence).
            weight = sum(self._posteriors[: self.sizes[0]].tolist())
            if weight > SAFE_FLOAT:
                posteriors: list[float] = (self._posteriors / weight).tolist()
                return posteriors
            return None

    def _outdated_calls(self, observed: Mapping[int, int]) -> list[Call]:
        if self._previous is None:
            return [call for _, call in self._calls]
        changed = 0
        for variable, _ in self._previous.items() ^ observed.items():
            changed |= 1 << variable
        return [call for reads, call in self._calls if reads & changed]

    def _set_evidence(self, observed: Mapping[int, int]) -> None:
        for leaf in self._leaves_with_evidence:
            table, view = self._leaves[leaf]
            view[...] = table
        self._leaves_with_evidence = {self._carriers[variable][0] for variable in observed}
        for observation in observed.items():
            variable, state = observation
            leaf, axis = self._carriers[variable]
            _, view = self._leaves[leaf]
            if observation not in self._indicators:
                self._indicators[observation] = _indicator(view.shape, axis, state)
            view *= self._indicators[observation]


def _as_multiplied(left: Scope, right: Scope, result: Scope) -> Scope:
    """The result's variables in the order in which a batched matrix product leaves them."""
    batch = [variable for variable in left if variable in right and variable in result]
    rows = [variable for variable in left if variable not in right]
    columns = [variable for variable in right if variable not in left]
    return (*batch, *rows, *columns)


def _as_matrices(view: Array, shape: tuple[int, int, int]) -> Array | None:
    """The same memory as a stack of matrices that BLAS can multiply, or None if that takes a copy."""
    try:
        stack = view.reshape(shape, copy=False)
    except ValueError:
        return None
    is_vector = min(shape[1:]) == 1
    has_contiguous_axis = view.itemsize in stack.strides[1:]
    return stack if is_vector or has_contiguous_axis else None


def _indicator(shape: Sequence[int], axis: int, state: int) -> Array:
    """1 at the state and 0 at the others, shaped to multiply a table along one axis."""
    indicator = np.zeros(shape[axis])
    indicator[state] = 1
    later_axes = [1 for _ in shape[axis + 1 :]]
    return indicator.reshape(-1, *later_axes)
