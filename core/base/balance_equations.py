"""The balance equations of PageRank's small chains, by Gauss–Jordan elimination.

Unlike `stochastic_matrices.balanced`, it takes a chain that may be reducible, as a surfer's is who never jumps.
"""

from fractions import Fraction

import numpy as np

from probtui.core.base.numbers import Array

EXACT_STATES = 40  # above this, exact elimination takes more than a moment


def stationary(transition: Array) -> Array | None:
    """The one distribution π with π = π T, or None if there are several. Exact for a matrix of Fractions."""
    size = len(transition)
    # The balance equations are (Tᵀ − I) π = 0. The last follows from the others, so Σ π = 1 takes its place.
    system = transition.T - np.identity(size, dtype=int)
    system[-1] = 1
    constants = np.zeros(size, dtype=int)
    constants[-1] = 1
    if transition.dtype == object:
        return _gauss_jordan(system, constants)
    if np.linalg.matrix_rank(system) < size:
        return None
    return np.linalg.solve(system, constants)


def _gauss_jordan(system: Array, constants: Array) -> Array | None:
    """The solution x of system · x = constants, in Fractions, or None if the matrix is singular."""
    size = len(system)
    rows = np.column_stack([system, constants]) * np.array(Fraction(1))
    for column in range(size):
        pivot = next((row for row in range(column, size) if rows[row, column] != 0), None)
        if pivot is None:
            return None
        rows[[column, pivot]] = rows[[pivot, column]]
        rows[column] /= rows[column, column]
        to_clear = [row for row in range(size) if row != column and rows[row, column] != 0]
        rows[to_clear] -= np.outer(rows[to_clear, column], rows[column])
    return np.asarray(rows[:, -1])
