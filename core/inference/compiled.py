"""Every posterior in floating point, compiled once for a network and run for any evidence.

The algorithm is that of `contraction.marginals`, with all the bookkeeping done in advance. The small contractions that
can run at the same time are fused, so a network of a thousand variables takes hundreds of calls into numpy, not
thousands. Large contractions are matrix products on views made in advance, and are skipped when their evidence has not
changed.
"""

import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.arithmetic import FLOATS, SAFE_FLOAT
from probtui.core.inference.contraction import Recipe, descents, smallest_holders
from probtui.core.inference.fusion import Call, SmallTables
from probtui.core.inference.plan import Plan, Scope
from probtui.core.inference.problem import Problem

_MOST_FUSED_PRODUCTS = 500  # a larger contraction is faster as a call of its own
_EVERY_VARIABLE = -1  # a set of variables is held as the bits of an integer, and this has them all

_Step = tuple[int, Call]  # the set of variables whose evidence a call depends on, and the call


class Program:
    def __init__(self, problem: Problem) -> None:
        self._plan = plan = problem.plan
        plan.check(2 * sum(plan.cells))  # an inside and an outside for each node
        self._leaves = problem.leaves(FLOATS)
        # A variable's posterior is summed from the smallest node that has it: its holder.
        self._holders = smallest_holders(plan, range(len(plan.sizes)))
        # Evidence on a variable zeroes its other states in the smallest leaf that holds it: its carrier.
        self._carriers = smallest_holders(plan, range(len(plan.sizes)), len(self._leaves))
        self._small = SmallTables(plan, self._leaves, _MOST_FUSED_PRODUCTS)
        self._large = _LargeTables(plan, self._leaves, self._small)
        self._steps = self._compile()

        self._carrier_views: dict[int, tuple[Array, Array]] = {}
        self._zeroed: Sequence[int] = ()  # the variables whose carriers hold evidence
        self._previous: Mapping[int, int] | None = None  # the evidence that the memory now reflects
        self._lock = threading.Lock()

    # Compiling

    def _compile(self) -> list[_Step]:
        """The pass up, the pass down and the posteriors."""
        small, large = self._small, self._large
        fused_levels, large_levels = self._levels()
        small_holders = {variable: node for variable, node in self._holders.items() if node in small}
        fused = small.levels(fused_levels)

        steps: list[_Step] = [(_EVERY_VARIABLE, small.clear)]
        for level, nodes in zip(fused, large_levels):
            steps.append((_EVERY_VARIABLE, level.up))
            for node in nodes:
                steps += large.up(node, self._reads[node])
        for level, nodes in zip(reversed(fused), reversed(large_levels)):
            steps.append((_EVERY_VARIABLE, level.down))
            for parent in nodes:
                for node, sibling in self._descents.get(parent, ()):
                    steps += large.down(node, parent, sibling, ~self._reads[node])
        steps.append((_EVERY_VARIABLE, small.summing(small_holders)))
        for variable, node in self._holders.items():
            if variable not in small_holders:
                steps += large.posterior(variable, node)
        return steps

    def _levels(self) -> tuple[list[list[int]], list[list[int]]]:
        """The fused contractions and the large ones, by how many rounds of others they wait for."""
        plan = self._plan
        heights = [0 for _ in self._leaves]
        for left, right in plan.operands.values():
            heights.append(max(heights[left], heights[right]) + 1)
        fused: list[list[int]] = [[] for _ in range(heights[plan.root])]
        large: list[list[int]] = [[] for _ in fused]
        for node, products in plan.work.items():
            levels = fused if products <= _MOST_FUSED_PRODUCTS else large
            levels[heights[node] - 1].append(node)
        return fused, large

    @cached_property
    def _reads(self) -> list[int]:
        """The variables whose evidence each node's inside depends on. Its outside depends on all the others."""
        reads = [0 for _ in self._leaves]
        for variable, leaf in self._carriers.items():
            reads[leaf] |= 1 << variable
        for left, right in self._plan.operands.values():
            reads.append(reads[left] | reads[right])
        return reads

    @cached_property
    def _descents(self) -> dict[int, list[tuple[int, int]]]:
        """For each node, the operands whose outside some posterior needs, each with its sibling."""
        below: dict[int, list[tuple[int, int]]] = {}
        for node, parent, sibling in descents(self._plan, self._holders.values()):
            below.setdefault(parent, []).append((node, sibling))
        return below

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
            weight = sum(self._small.posterior(0).tolist())
            if weight > SAFE_FLOAT:
                posteriors: list[float] = (self._small.posteriors / weight).tolist()
                return posteriors
            return None

    def _outdated_calls(self, observed: Mapping[int, int]) -> list[Call]:
        if self._previous is None:
            return [call for _, call in self._steps]
        changed = 0
        for variable, _ in self._previous.items() ^ observed.items():  # the findings that only one of them has
            changed |= 1 << variable
        return [call for reads, call in self._steps if reads & changed]

    def _set_evidence(self, observed: Mapping[int, int]) -> None:
        for variable in self._zeroed:
            carrier, given = self._carrier(variable)
            carrier[...] = given
        self._zeroed = list(observed)
        for variable, state in observed.items():
            carrier, _ = self._carrier(variable)
            carrier[:state] = carrier[state + 1 :] = 0

    def _carrier(self, variable: int) -> tuple[Array, Array]:
        """The leaf in memory and as it was given, each with the variable's axis first."""
        if variable not in self._carrier_views:
            leaf = self._carriers[variable]
            scope, values = self._large.inside(leaf)
            axis = scope.index(variable)
            self._carrier_views[variable] = values.swapaxes(0, axis), self._leaves[leaf].swapaxes(0, axis)
        return self._carrier_views[variable]


class _Table(NamedTuple):
    scope: Scope  # in the order of the axes
    values: Array


class _LargeTables:
    """The steps of the large contractions. Each result is laid out as its matrix product leaves it."""

    def __init__(self, plan: Plan, leaves: Sequence[Array], small: SmallTables) -> None:
        self._plan, self._small = plan, small
        self._free = np.empty(2 * sum(plan.cells))  # one block is quicker to get from the system than many
        self._scratch = np.empty(2 * max(plan.cells))
        self._insides: dict[int, _Table] = {}
        self._outsides: dict[int, _Table] = {}
        for node, leaf in enumerate(leaves):
            if node not in small:
                self._insides[node] = self._allocate(plan.scopes[node])
                self._insides[node].values[...] = leaf

    def inside(self, node: int) -> _Table:
        return self._insides[node] if node not in self._small else self._among_small(self._small.inside, node)

    def outside(self, node: int) -> _Table:
        return self._outsides[node] if node not in self._small else self._among_small(self._small.outside, node)

    def _among_small(self, side: Array, node: int) -> _Table:
        return _Table(self._plan.scopes[node], self._small.view(side, node))

    def up(self, node: int, reads: int) -> list[_Step]:
        left, right = self._plan.operands[node]
        self._insides[node], steps = self._contract(self.inside(left), self.inside(right), node, reads)
        if node in self._small:
            steps.append(_copying(self._insides[node], self.inside(node)))
        return steps

    def down(self, node: int, parent: int, sibling: int, reads: int) -> list[_Step]:
        self._outsides[node], steps = self._contract(self.outside(parent), self.inside(sibling), node, reads)
        if node in self._small:
            steps.append(_copying(self._outsides[node], self.outside(node)))
        return steps

    def posterior(self, variable: int, node: int) -> list[_Step]:
        result = _Table((variable,), self._small.posterior(variable))
        return [(_EVERY_VARIABLE, call) for call in self._matrix_product(result, self.inside(node), self.outside(node))]

    def _allocate(self, scope: Scope) -> _Table:
        shape = [self._plan.sizes[variable] for variable in scope]
        cells = math.prod(shape)
        values, self._free = self._free[:cells], self._free[cells:]
        return _Table(scope, values.reshape(shape))

    def _contract(self, left: _Table, right: _Table, node: int, reads: int) -> tuple[_Table, list[_Step]]:
        if left.values.size < right.values.size:
            left, right = right, left  # the larger keeps its order, so it is the likelier not to need copying
        result = self._allocate(_as_multiplied(left.scope, right.scope, self._plan.scopes[node]))
        return result, [(reads, call) for call in self._matrix_product(result, left, right)]

    def _matrix_product(self, result: _Table, left: _Table, right: _Table) -> Iterator[Call]:
        """The calls of one contraction. An operand that is not laid out as matrices is first copied."""
        recipe = Recipe.of(left.scope, right.scope, result.scope, self._plan.sizes)
        operands = [
            (left.values.transpose(recipe.left_axes), recipe.left_shape),
            (right.values.transpose(recipe.right_axes), recipe.right_shape),
        ]
        matrices, scratch = [], self._scratch
        for view, shape in operands:
            stack = _as_matrices(view, shape)
            if stack is None:
                stack, scratch = scratch[: view.size].reshape(shape), scratch[view.size :]
                yield partial(np.copyto, stack.reshape(view.shape), view)
            matrices.append(stack)
        batch, rows, inner = recipe.left_shape
        _, _, columns = recipe.right_shape
        multiply = np.multiply if inner == 1 else np.matmul
        yield partial(multiply, *matrices, out=result.values.reshape(batch, rows, columns))


def _copying(source: _Table, target: _Table) -> _Step:
    """A small result joins the small tables, which are cleared for each run. So this step is never skipped."""
    axes = [source.scope.index(variable) for variable in target.scope]
    return _EVERY_VARIABLE, partial(np.copyto, target.values, source.values.transpose(axes))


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
