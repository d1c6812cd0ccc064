"""Expectation-maximisation for data with missing cells (Koller & Friedman, section 19.2.2).

A missing cell with nothing observed below it just sums to 1, and says nothing about any table. So only the other gaps
are filled in, and a table that none of them touches is counted exactly, as if there were no gaps.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.base import progress
from probtui.core.base.graph import Graph, topological_order
from probtui.core.base.numbers import Array
from probtui.core.learning.data import MISSING, Data
from probtui.core.learning.expectation import batches
from probtui.core.learning.gaussian import Moments, measurements
from probtui.core.probability.gaussian import Gaussian

_TOLERANCE = 1e-9  # converged, once a round changes no parameter by more than this
# With no smoothing, a cell may creep towards 0 for ever. The limit is on work, not time, so that a replay agrees.
_MOST_WORK = 10**9  # cells computed in all rounds: some ten seconds
_WORK_OF_A_STEP = 2000  # what one call to NumPy costs, in cells
_WORK_OF_A_ROUND = 50_000  # and what the rest of a round does
_FEWEST_ROUNDS = 100  # allowed however large the data is


class Parameters(NamedTuple):
    tables: dict[str, Array]
    gaussians: dict[str, Gaussian]


class Statistics(NamedTuple):
    """The expected sufficient statistics."""

    counts: dict[str, Array]
    moments: dict[str, Moments]
    log_likelihood: float = 0.0  # of the incomplete cases, under the tables being estimated


class Estimate(NamedTuple):
    counts: dict[str, Array]  # expected, for each table that differs from counting
    gaussians: dict[str, Gaussian]
    rounds: int
    change: float  # the largest that the last round made to a parameter

    @property
    def converged(self) -> bool:
        return self.change < _TOLERANCE


def expectation_maximisation(
    data: Data, graph: Graph, smoothing: Fraction, label: str | None = None, continuous: Sequence[str] = ()
) -> Estimate | None:
    """None, if counting gives the same tables. Each continuous column is a Gaussian child of `label`."""
    informative = _informative(data, graph, label, continuous)
    if not any(rows.any() for rows in _gaps(data, informative).values()):
        return None
    problem = _Problem(data, graph, informative, label, continuous)
    # Start from the counts of what is known, smoothed so that no case is impossible.
    parameters = maximise(problem.observed, float(smoothing or 1))
    most_rounds = max(_FEWEST_ROUNDS, _MOST_WORK // problem.work)
    for rounds in range(1, most_rounds + 1):
        statistics = problem.expect(parameters)
        before, parameters = parameters, maximise(statistics, float(smoothing))
        change = _change(before, parameters)
        progress.report("filling in missing cells", rounds, most_rounds)
        if change < _TOLERANCE:
            break
    return Estimate(statistics.counts, parameters.gaussians, rounds, change)


def maximise(statistics: Statistics, smoothing: float) -> Parameters:
    """The M step: the same estimates as from complete data. A row that no case bears on is left uniform."""
    tables = {}
    for name, counts in statistics.counts.items():
        weights = np.where(counts.any(axis=-1, keepdims=True), counts + smoothing, 1.0)
        tables[name] = weights / weights.sum(axis=-1, keepdims=True)
    return Parameters(tables, {name: moments.gaussian() for name, moments in statistics.moments.items()})


def _change(before: Parameters, after: Parameters) -> float:
    changes = [np.abs(after.tables[name] - table).max() for name, table in before.tables.items()]
    for name, old in before.gaussians.items():
        new = after.gaussians[name]
        changes.append((np.abs(new.means - old.means) / np.sqrt(old.variances)).max())
        changes.append(np.abs(new.variances / old.variances - 1).max())
    return float(max(changes))


def _informative(data: Data, graph: Graph, label: str | None, continuous: Sequence[str]) -> dict[str, Array]:
    """For each variable, the rows that observe it or one of its descendants. Empty if there is no gap at all."""
    if not any(data.columns[name].has_gaps for name in graph):
        return {}
    informative = {name: data.columns[name].codes != MISSING for name in graph}
    if label:
        for name in continuous:
            informative[label] |= data.columns[name].codes != MISSING
    for name in reversed(topological_order(graph)):
        for parent in graph[name]:
            informative[parent] |= informative[name]
    return informative


def _gaps(data: Data, informative: Mapping[str, Array]) -> dict[str, Array]:
    """For each variable, the rows in which it has to be filled in."""
    counted = data.row_weights > 0
    return {name: rows & counted & (data.columns[name].codes == MISSING) for name, rows in informative.items()}


class _Problem:
    """The data in two parts: rows that are simply counted, and the distinct cases that need inference."""

    def __init__(
        self, data: Data, graph: Graph, informative: Mapping[str, Array], label: str | None, continuous: Sequence[str]
    ) -> None:
        gaps = _gaps(data, informative)
        families = {
            name: (*parents, name)
            for name, parents in graph.items()
            if any((informative[name] & gaps[member]).any() for member in (*parents, name))
        }
        incomplete = np.logical_or.reduce(list(gaps.values()))
        complete = data.selected(~incomplete)
        self.cases = _grouped(data.selected(incomplete))
        in_cases = _informative(self.cases, graph, label, continuous)
        self.batches = list(batches(self.cases, graph, {name: in_cases[name] for name in families}))
        self.complete = {name: complete.counts(family) for name, family in families.items()}
        self.label = label or ""
        self.measured = {}
        moments = {}
        if label and gaps[label].any():
            self.measured = {name: measurements(self.cases.columns[name]) for name in continuous}
            moments = {name: Moments.of(data, name, label) for name in continuous}
        self.observed = Statistics({name: data.counts(family) for name, family in families.items()}, moments)

    @property
    def work(self) -> int:
        """Roughly, the cells that one round computes."""
        steps = sum(batch.cells + _WORK_OF_A_STEP * len(batch.plan.cells) for batch in self.batches)
        return steps + _WORK_OF_A_ROUND

    def expect(self, parameters: Parameters) -> Statistics:
        """The E step."""
        counts = {name: known.astype(float) for name, known in self.complete.items()}
        moments, log_likelihood = dict(self.observed.moments), 0.0
        for batch in self.batches:
            has_soft = self.measured and self.label in batch.unknown
            soft = {self.label: self._densities(parameters, batch.rows)} if has_soft else {}
            found = batch.expect(parameters.tables, soft)
            log_likelihood += found.log_likelihood
            for name, expected in found.counts.items():
                counts[name] += expected
            if soft:
                shares = found.posteriors * np.where(batch.codes[self.label] == MISSING, batch.weights, 0)
                moments = {
                    name: moments[name].plus(values[batch.rows], shares) for name, values in self.measured.items()
                }
        return Statistics(counts, moments, log_likelihood)

    def _densities(self, parameters: Parameters, rows: slice) -> Array:
        """In proportion to the density of each case's measurements, with a row for each class."""
        logs = np.sum(
            [
                np.nan_to_num(parameters.gaussians[name].log_densities(values[rows]))
                for name, values in self.measured.items()
            ],
            axis=0,
        )
        logs[self.cases.columns[self.label].codes[rows] != MISSING] = 0  # they cannot change a class that is known
        return np.asarray(np.exp(logs - logs.max(axis=1, keepdims=True)).T)


def _grouped(data: Data) -> Data:
    """Equal rows as one, with their weights added up."""
    table = np.column_stack([column.codes for column in data.columns.values()])
    keys = table.view(f"V{table.shape[1] * table.itemsize}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    columns = list(data.selected(first).columns.values())
    return Data(columns, np.bincount(which, data.row_weights).astype(int))
