"""Running a plan.

To contract two tables is to multiply them and sum out the variables that no other table needs. With their axes in the
right order that is one batched matrix product, whatever the kind of number.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.plan import Plan, Scope

Matmul = Callable[[Array, Array], Array]  # (batch, rows, inner) × (batch, inner, columns) → (batch, rows, columns)


class Recipe(NamedTuple):
    """How to see two tables as stacks of matrices, and their product as a table."""

    left_axes: list[int]
    left_shape: tuple[int, int, int]
    right_axes: list[int]
    right_shape: tuple[int, int, int]
    shape: list[int]
    axes: list[int]

    @staticmethod
    def of(left: Scope, right: Scope, result: Scope, sizes: Sequence[int]) -> "Recipe":
        batch = [variable for variable in left if variable in right and variable in result]
        inner = [variable for variable in left if variable not in result]  # in both, and summed out
        rows = [variable for variable in left if variable not in right]
        columns = [variable for variable in right if variable not in left]
        batch_size, inner_size, row_count, column_count = (
            math.prod(map(sizes.__getitem__, group)) for group in (batch, inner, rows, columns)
        )
        made = batch + rows + columns
        return Recipe(
            left_axes=[left.index(variable) for variable in batch + rows + inner],
            left_shape=(batch_size, row_count, inner_size),
            right_axes=[right.index(variable) for variable in batch + inner + columns],
            right_shape=(batch_size, inner_size, column_count),
            shape=[sizes[variable] for variable in made],
            axes=[made.index(variable) for variable in result],
        )

    def apply(self, left: Array, right: Array, matmul: Matmul) -> Array:
        left = left.transpose(self.left_axes).reshape(self.left_shape)
        right = right.transpose(self.right_axes).reshape(self.right_shape)
        return matmul(left, right).reshape(self.shape).transpose(self.axes)


def upward(plan: Plan, leaves: Sequence[Array], matmul: Matmul, retain: bool = False) -> dict[int, Array]:
    """Variable elimination: each node's table, from the leaves up. Unless they are retained, used ones are dropped."""
    tables, scopes = dict(enumerate(leaves)), plan.scopes
    products_done = 0
    for node, (left, right) in plan.operands.items():
        recipe = Recipe.of(scopes[left], scopes[right], scopes[node], plan.sizes)
        tables[node] = recipe.apply(tables[left], tables[right], matmul)
        if not retain:
            del tables[left], tables[right]
        _, _, inner_size = recipe.left_shape
        products_done += plan.cells[node] * inner_size
        progress.report("multiplying factors", products_done, plan.cost)
    return tables


def smallest_holders(plan: Plan, variables: Iterable[int], among: int | None = None) -> dict[int, int]:
    """For each variable, the smallest node that holds it, perhaps only among the first so many."""
    largest_first = sorted(range(among or len(plan.scopes)), key=plan.cells.__getitem__, reverse=True)
    holder = {}
    for node in largest_first:
        for variable in plan.scopes[node]:
            holder[variable] = node
    return {variable: holder[variable] for variable in variables}


def descents(plan: Plan, wanted: Iterable[int]) -> list[tuple[int, int, int]]:
    """The steps from the root down to the wanted nodes, each a (node, its parent, its sibling)."""
    on_the_way = set(wanted)
    for parent, (left, right) in plan.operands.items():
        if left in on_the_way or right in on_the_way:
            on_the_way.add(parent)
    steps = []
    for parent, (left, right) in reversed(plan.operands.items()):
        if left in on_the_way:
            steps.append((left, parent, right))
        if right in on_the_way:
            steps.append((right, parent, left))
    return steps


def outsides(
    plan: Plan, inside: Mapping[int, Array], one: Array, matmul: Matmul, wanted: Iterable[int]
) -> dict[int, Array]:
    """The pass back down: for each wanted node, the contraction of everything that is not below it."""
    scopes = plan.scopes
    outside = {plan.root: one}
    steps = descents(plan, wanted)
    for done, (node, parent, sibling) in enumerate(steps):
        recipe = Recipe.of(scopes[parent], scopes[sibling], scopes[node], plan.sizes)
        outside[node] = recipe.apply(outside[parent], inside[sibling], matmul)
        progress.report("passing messages back", done, len(steps))
    return outside


def marginals(
    plan: Plan, leaves: Sequence[Array], one: Array, matmul: Matmul, variables: Iterable[int]
) -> dict[int, Array]:
    """Each variable's unnormalised marginal, from one pass up the tree and one back down, as in a junction tree.

    A node's `inside` is the contraction of everything below it, and its `outside` that of everything else. Their
    product is the joint probability of its scope.
    """
    scopes = plan.scopes
    inside = upward(plan, leaves, matmul, retain=True)
    holders = smallest_holders(plan, variables)
    outside = outsides(plan, inside, one, matmul, holders.values())
    found = {}
    for variable, node in holders.items():
        recipe = Recipe.of(scopes[node], scopes[node], (variable,), plan.sizes)
        found[variable] = recipe.apply(inside[node], outside[node], matmul)
    return found


def in_pieces(matmul: Matmul, most: int) -> Matmul:
    """The same product in pieces of at most so many multiplications, which bounds memory and lets other threads run."""

    def piecewise(left: Array, right: Array) -> Array:
        batch, rows, inner = left.shape
        columns = right.shape[2]
        longest = max(batch, rows, columns)
        if batch * rows * inner * columns <= most or longest == 1:
            return matmul(left, right)
        halves = slice(longest // 2), slice(longest // 2, None)
        if longest == batch:
            return np.concatenate([piecewise(left[half], right[half]) for half in halves], axis=0)
        if longest == rows:
            return np.concatenate([piecewise(left[:, half], right) for half in halves], axis=1)
        return np.concatenate([piecewise(left, right[:, :, half]) for half in halves], axis=2)

    return piecewise
