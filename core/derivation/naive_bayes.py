"""Naive Bayes with measurements: for each class, the prior times a probability or a density for each feature."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from probtui.core.base.expression import Term, equation, over, plus, times, vector
from probtui.core.base.numbers import Number, from_log, product, quotient, total
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Cell, Grid
from probtui.core.document.step import Detail, Step
from probtui.core.inference.grounding import Report
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Is, Observed, separate
from probtui.core.probability.evidence import Measurement
from probtui.core.probability.variable import Variable

_DENSITY = "p(x) = exp(−(x − μ)² / 2σ²) / sqrt(2πσ²), with the sample variance:"
_SMALLEST_LOG_DENSITY = -10_000  # arithmetic on a smaller density would take thousands of digits
_IN_LOGARITHMS = (
    "Some densities are too small to multiply. Add the logarithms of each class's prior and likelihoods instead, "
    "and subtract the largest sum before going back to probabilities:"
)


def derive(board: Board, query: Conditional) -> list[Step]:
    """No steps, unless the query asks for the class given features of which some are measured."""
    observed, compound = separate(query.evidence)
    tables = [board.network[variable.name] for variable in observed]
    measurements = [found for found in map(_measurement, tables) if found]
    if not measurements or compound or query.contexts or len(query.asked) != 1:
        return []
    (label,) = query.asked
    if board.network[label.name].parents or any(table.parents != (label,) for table in tables):
        return []
    if min(measurement.log_densities.min() for measurement in measurements) < _SMALLEST_LOG_DENSITY:
        return [_densities(label, measurements), _logarithms(board.network[label.name], tables, observed)]
    steps, weights = [], []
    for state in range(label.size):
        step, weight = _class_step(board, Is.state(label, state), tables, observed)
        steps.append(step)
        weights.append(weight)
    shares = vector(quotient(weight, total(weights)) for weight in weights)
    posterior = equation(board.p([label], query.evidence), over(vector(weights), plus(weights)), shares)
    return [_densities(label, measurements), *steps, Step("Normalise", [posterior])]


def _measurement(table: CPD) -> Measurement | None:
    return table.source if isinstance(table, Report) and isinstance(table.source, Measurement) else None


def _densities(label: Variable, measurements: Sequence[Measurement]) -> Step:
    rows: list[Sequence[Cell]] = []
    for measurement in measurements:
        value = f"{measurement.name}={measurement.numeral}"
        means, variances = measurement.feature.means.tolist(), measurement.feature.variances.tolist()
        densities = np.exp(measurement.log_densities).tolist()
        rows += [(value, *cells) for cells in zip(label.states, means, variances, densities)]
    grid = Grid(["", label.name, "mean", "variance", "density"], rows)
    return Step("Densities", [_DENSITY, grid], opens_at=Detail.BRIEF)


def _logarithms(prior: CPD, tables: Sequence[CPD], observed: Observed) -> Step:
    sums = prior.cells.logs
    for table in tables:
        measurement = _measurement(table)
        sums = sums + (measurement.log_densities if measurement else table.cells.logs[:, observed[table.variable]])
    weights = np.exp(sums - sums.max())
    posteriors = weights / weights.sum()
    rows = [
        (state, f"{log_sum:.6g}".replace("-", "−"), posterior)
        for state, log_sum, posterior in zip(prior.variable.states, sums.tolist(), posteriors.tolist())
    ]
    return Step("Logarithms", [_IN_LOGARITHMS, Grid([prior.name, "sum of logarithms", "posterior"], rows)])


def _class_step(board: Board, case: Is, tables: Sequence[CPD], observed: Observed) -> tuple[Step, Number]:
    """The prior of one class times the likelihood of each feature, and the value of that product."""
    (state,) = case.states
    symbols: list[Term] = []
    numbers: list[Number] = [board.network[case.variable.name].cell((state,)) or 0]
    for table in tables:
        symbol = board.p([Is.state(table.variable, observed[table.variable])], [case])
        measurement = _measurement(table)
        if measurement:
            symbols.append(symbol._replace(name="p"))  # a density, not a probability
            numbers.append(from_log(measurement.log_densities[state]))
        else:
            symbols.append(symbol)
            numbers.append(table.cell((state, observed[table.variable])) or 0)
    weight = product(numbers)
    claim = equation(times((board.p([case]), *symbols)), times(numbers), weight)
    return Step(board.name(case), [claim], partial(_counts, state, symbols, tables, observed)), weight


def _counts(state: int, symbols: Sequence[Term], tables: Sequence[CPD], observed: Observed) -> Iterator[Step]:
    for symbol, table in zip(symbols, tables):
        origin = table.origin((state, observed[table.variable]))
        if origin:
            rule, working = origin
            yield Step(rule, [equation(symbol, *working.sides)])
