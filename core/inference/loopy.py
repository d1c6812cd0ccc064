"""Loopy belief propagation (Koller and Friedman, 11.3): a polytree's messages, passed round a graph that is not one.

This is the sum-product algorithm on the factor graph. A variable tells a table the product of what its other tables
told it. A table multiplies itself by what its other variables told it, and sums them out.

Messages are kept in logarithms, so that "all but one" is a subtraction, and no product can overflow or underflow.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.factor_graph import Edge, FactorGraph, Stack, softmax
from probtui.core.inference.problem import Problem

MOST_ROUNDS = 200  # messages that have not settled by now are most likely oscillating
TOLERANCE = 1e-9  # a smaller change counts as none
_CHANGE_PLACES = 14  # beyond these there is only rounding
_NEARLY_ZERO = 800  # with a logarithm so far below every cell's, a weight is 0 in floats


@dataclass
class Round:
    edges: Sequence[Edge]
    sizes: Sequence[int]
    sent: Array  # by edge and state
    totals: Array  # the logarithm of all that each variable was told, by variable and state
    change: float  # the largest in any message

    @cached_property
    def messages(self) -> dict[Edge, Array]:
        """From each table to each of its unobserved variables."""
        return {edge: message[: self.sizes[edge[1]]] for edge, message in zip(self.edges, self.sent)}

    def belief(self, variable: int) -> Array:
        return softmax(self.totals[variable, : self.sizes[variable]])


def rounds(problem: Problem, most: int = MOST_ROUNDS) -> Iterator[Round]:
    """Messages start uniform. All are sent at once, each from the round before, until none changes."""
    graph = FactorGraph.over(problem.free, problem.tables, problem.observed)
    edges = [(table, variable) for table, scope in enumerate(graph.scopes) for variable in scope]
    receivers = [variable for _, variable in edges]
    stacks = graph.stacks(edges)
    incoming, floor = _incoming_edges(stacks, edges), _floor(stacks)
    uniform = graph.log_ones(receivers)

    sent, to_tables = softmax(uniform), np.zeros(uniform.shape)
    for number in range(most):
        progress.report("passing messages", number, most)
        to_variables = np.zeros(uniform.shape)
        for stack, places in zip(stacks, incoming):
            to_variables[stack.edges, : stack.size] = _sum_product(stack, to_tables[places], floor)
        totals = np.zeros((len(graph.sizes), uniform.shape[1]))
        np.add.at(totals, receivers, to_variables)
        to_tables = totals[receivers] - to_variables

        previous, sent = sent, softmax(uniform + to_variables)
        change = round(float(abs(sent - previous).max(initial=0)), _CHANGE_PLACES)
        yield Round(edges, graph.sizes, sent, totals, change)
        if change < TOLERANCE:
            return


def _sum_product(stack: Stack, incoming: Array, floor: float) -> Array:
    """Each factor times the messages on all its other axes, summed onto the first, and scaled to a maximum of 1."""
    logs = stack.logs
    for axis in range(stack.variables.shape[1] - 1, 0, -1):
        message = incoming[:, axis, : logs.shape[-1]]
        logs = np.logaddexp.reduce(logs + np.expand_dims(message, tuple(range(1, axis + 1))), axis=-1)
    greatest = np.nan_to_num(logs.max(axis=1, keepdims=True), neginf=0)
    return np.asarray(np.maximum(logs - greatest, floor))


def _incoming_edges(stacks: Sequence[Stack], edges: Sequence[Edge]) -> list[Array]:
    """For each stack, by factor and axis, the number of the edge by which that variable's message comes."""
    number = {edge: place for place, edge in enumerate(edges)}
    found = []
    for stack in stacks:
        tables = [edges[edge][0] for edge in stack.edges]
        rows = [[number[table, variable] for variable in scope] for table, scope in zip(tables, stack.variables)]
        found.append(np.array(rows))
    return found


def _floor(stacks: Sequence[Stack]) -> float:
    """The logarithm that stands in for −∞, which could not be subtracted again."""
    largest = max((abs(stack.logs[np.isfinite(stack.logs)]).max(initial=0) for stack in stacks), default=0)
    return float(-_NEARLY_ZERO - 2 * largest)
