"""From samples to an estimate, with its standard error."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array
from probtui.core.inference.sampling import Batch, World
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And

_ROUNDING_ERROR = 1e-7  # an error below this share of its estimate is only the square root of rounding


class Estimate(NamedTuple):
    values: Array
    errors: Array
    drawn: int
    effective: float  # for rejection, the number kept
    history: list[tuple[int, Array]]  # the estimate after so many samples


def cell_count(query: Conditional) -> int:
    return math.prod(variable.size for variable in query.targets)


def cells(query: Conditional, world: World, count: int) -> Array:
    """The row of the answer to which each sample counts; one past the last, if the event does not hold."""
    found = np.zeros(count, dtype=np.intp)
    for variable in query.targets:
        found = found * variable.size + world[variable.name]
    return np.where(And(query.events).holds(world), found, cell_count(query)) if query.events else found


def weighted_estimate(query: Conditional, batches: Iterable[Batch], weighting: bool) -> Estimate:
    """Weights are kept relative to the largest so far, so that thousands of observations do not underflow."""
    size, drawn, top = cell_count(query) + 1, 0, -math.inf
    sums, squares, history = np.zeros(size), np.zeros(size), []
    for world, log_weights, _ in batches:
        drawn += len(log_weights)
        if (best := log_weights.max()) == -math.inf:
            continue
        if best > top:
            sums, squares, top = sums * math.exp(top - best), squares * math.exp(2 * (top - best)), best
        weights, rows = np.exp(log_weights - top), cells(query, world, len(log_weights))
        sums += np.bincount(rows, weights, size)
        squares += np.bincount(rows, weights * weights, size)
        history.append((drawn, sums[:-1][:6] / sums.sum()))
    if not history:
        hint = (
            "try more samples, or an exact method"
            if weighting
            else "likelihood weighting keeps every sample: … using weighting"
        )
        raise ProbError(f"none of the {drawn:,} samples agrees with the evidence", hint)
    values = sums / sums.sum()
    errors = np.sqrt(np.maximum(squares * (1 - 2 * values) + values**2 * squares.sum(), 0)) / sums.sum()
    effective = sums.sum() ** 2 / squares.sum()
    return Estimate(values[:-1], never_zero(errors, values, effective)[:-1], drawn, effective, history)


def never_zero(errors: Array, values: Array, samples: float) -> Array:
    """Samples that all agree have no spread, and yet prove nothing. The rule of succession gives their error."""
    smoothed = (values * samples + 1) / (samples + 2)
    has_spread = errors > _ROUNDING_ERROR * values
    return np.where(has_spread, errors, np.sqrt(smoothed * (1 - smoothed) / (samples + 2)))
