"""Linear algebra on stochastic matrices, in any arithmetic (see `matrix_arithmetic`). Zeros cost almost nothing.

Equations are solved by state reduction (Grassmann, Taksar and Heyman): Gaussian elimination in which 1 − T(k, k) is
found as the sum of the rest of the row. Nothing is ever subtracted, so floats lose no digits.
"""

from collections.abc import Iterator

import numpy as np

from probtui.core.base.algebra.sympy_bridge import Untyped
from probtui.core.base.matrix_arithmetic import Budget
from probtui.core.base.numbers import Array

_EXTRA_COLUMNS = 2  # of a system of first-step equations: its constants, and its chances of stopping


def balanced(transition: Array, budget: Budget) -> Array:
    """The distribution π with π = π T, of an irreducible chain."""
    matrix, size = transition.copy(), len(transition)
    weights = np.zeros(size, dtype=matrix.dtype)
    leaving = np.zeros(size, dtype=matrix.dtype)
    for state in range(size - 1, 0, -1):
        leaving[state] = _sum(matrix[state, :state])
        _bypass(matrix, state, state, leaving[state], budget)
    weights[0] = _sum(transition[0])  # 1, in the matrix's own arithmetic
    for state in range(1, size):
        weights[state] = _dot(matrix[:state, state], weights[:state], budget) / leaving[state]
    budget.spend(2 * size, weights)
    return np.asarray(weights / weights.sum())


def first_step_system(constants: Array, stopping: Array, moves: Array) -> Array:
    """The equations x = constants + moves · x. `stopping` is what each row of `moves` lacks of 1."""
    return np.column_stack([constants, stopping, moves])


def first_step_solution(system: Array, budget: Budget) -> Array:
    """From every state, the chain must be able to stop."""
    matrix, size = system.copy(), len(system)
    for state in reversed(range(size)):
        column = state + _EXTRA_COLUMNS
        _bypass(matrix, state, column, _sum(matrix[state, 1:column]), budget)
    solution = np.zeros(size, dtype=matrix.dtype)
    for state in range(size):
        earlier = matrix[state, _EXTRA_COLUMNS : state + _EXTRA_COLUMNS]
        solution[state] = matrix[state, 0] + _dot(earlier, solution[:state], budget)
    return solution


def _bypass(matrix: Array, state: int, column: int, leaving: Untyped, budget: Budget) -> None:
    """Solve a state's equation for its own unknown, and put that into the equations above it."""
    onward = np.flatnonzero(matrix[state, :column])
    # The states that lead both to and from this one will all be linked, and to bypass m of those takes m³/3 steps.
    linked = len(np.intersect1d(np.flatnonzero(matrix[:state, column]), onward - (column - state)))
    budget.foresee(linked**3 // 3, matrix)
    matrix[state, onward] /= leaving
    _add_outer_product(matrix, matrix[:state, column], matrix[state, :column], budget)


def squarings(steps: int) -> Iterator[tuple[int, int]]:
    """Repeated squaring: the exponents of each two powers that are multiplied, on the way from 1 to `steps`."""
    reached = 1
    for digit in f"{steps:b}"[1:]:
        yield reached, reached
        reached *= 2
        if digit == "1":
            yield reached, 1
            reached += 1


def power(steps: int, transition: Array, budget: Budget) -> Array:
    """The n-step matrix, for n from 1."""
    result = transition
    for left, right in squarings(steps):
        result = matrix_product(result, result if left == right else transition, budget)
    return result


def matrix_product(left: Array, right: Array, budget: Budget) -> Array:
    if left.dtype == object:
        budget.foresee(int(np.count_nonzero(left, axis=0) @ np.count_nonzero(right, axis=1)), left)
        result = np.zeros(left.shape, dtype=object)
        for middle in range(len(right)):
            _add_outer_product(result, left[:, middle], right[middle], budget)
    else:
        budget.spend(len(left) ** 3)
        result = left @ right
    # Each squaring doubles any rounding error in a row's sum, so the rows are kept at 1.
    for row in result:
        cells = np.flatnonzero(row)
        row[cells] /= _sum(row)
    return result


def _add_outer_product(matrix: Array, column: Array, row: Array, budget: Budget) -> None:
    rows, columns = np.flatnonzero(column), np.flatnonzero(row)
    budget.spend((len(rows) + 1) * len(columns), column[rows], row[columns])
    if matrix.dtype != object and 2 * len(rows) * len(columns) > len(column) * len(row):  # too few zeros to skip
        matrix[: len(column), : len(row)] += np.outer(column, row)
    else:
        matrix[np.ix_(rows, columns)] += np.outer(column[rows], row[columns])


def _sum(numbers: Array) -> Untyped:
    """A number of the array's own kind, which may be one of sympy's."""
    return numbers[np.flatnonzero(numbers)].sum()


def _dot(sparse: Array, other: Array, budget: Budget) -> Untyped:
    cells = np.flatnonzero(sparse)
    budget.spend(len(cells), sparse[cells], other[cells])
    return _sum(sparse[cells] * other[cells])
