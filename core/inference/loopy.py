"""Loopy belief propagation (Koller and Friedman, 11.3): a polytree's messages, passed round a graph that is not one.

This is the sum-product algorithm on the factor graph. A variable tells a table the product of what its other tables
told it. A table multiplies itself by what its other variables told it, and sums them out.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.problem import Problem

MOST_ROUNDS = 200  # messages that have not settled by now are most likely oscillating
TOLERANCE = 1e-9  # a smaller change counts as none
_NEARLY_ZERO = 1e-300  # stands in for 0, whose logarithm could not be subtracted again

Messages = dict[tuple[int, int], Array]  # from each table to each of its unobserved variables


class Round(NamedTuple):
    messages: Messages
    beliefs: list[Array]
    change: float  # the largest in any message


class _Inboxes:
    """What the variables have been told.

    It is kept in logarithms, so that "all but one" is a subtraction and a thousand children cannot underflow.
    """

    def __init__(self, messages: Messages, sizes: Sequence[int]) -> None:
        self._logs = {edge: np.log(np.maximum(message, _NEARLY_ZERO)) for edge, message in messages.items()}
        self._totals = [np.zeros(size) for size in sizes]
        for (_, variable), log in self._logs.items():
            self._totals[variable] += log

    def message_to_table(self, variable: int, table: int) -> Array:
        return _normalised(self._totals[variable] - self._logs[table, variable])

    def beliefs(self) -> list[Array]:
        return [_normalised(total) for total in self._totals]


def rounds(problem: Problem, most: int = MOST_ROUNDS) -> Iterator[Round]:
    """Messages start uniform. All are sent at once, each from the round before, until none changes."""
    factors = [problem.cut(table, table.cells.floats) for table in problem.tables]
    sizes = [variable.size for variable in problem.free]
    messages: Messages = {}
    for table, scope in enumerate(problem.scopes):
        for variable in scope:
            messages[table, variable] = np.full(sizes[variable], 1 / sizes[variable])
    inboxes = _Inboxes(messages, sizes)

    for number in range(most):
        progress.report("passing messages", number, most)
        previous, messages = messages, {}
        for table, scope in enumerate(problem.scopes):
            incoming = [inboxes.message_to_table(variable, table) for variable in scope]
            for axis, variable in enumerate(scope):
                messages[table, variable] = _message_to_variable(factors[table], incoming, axis)
        change = max((float(abs(messages[edge] - previous[edge]).max()) for edge in messages), default=0.0)
        inboxes = _Inboxes(messages, sizes)
        yield Round(messages, inboxes.beliefs(), change)
        if change < TOLERANCE:
            return


def _message_to_variable(factor: Array, incoming: Sequence[Array], axis: int) -> Array:
    """The factor times the messages on all its other axes, summed onto this one and normalised."""
    operands: list[Array | list[int]] = [factor, list(range(factor.ndim))]  # einsum takes each array with its axes
    for other, message in enumerate(incoming):
        if other != axis:
            operands += [message, [other]]
    weights = np.einsum(*operands, [axis])
    return np.asarray(weights / (weights.sum() or 1))


def _normalised(logs: Array) -> Array:
    weights = np.exp(logs - logs.max())
    return np.asarray(weights / weights.sum())
