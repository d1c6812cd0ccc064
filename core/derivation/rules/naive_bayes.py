"""Naive Bayes (Russell and Norvig, 4th edition, 12.6): for each class, the prior times a factor for each feature.

The factor is a share of counts, or for a measurement a normal density.
"""

import math
from collections.abc import Sequence

import numpy as np

from probtui.core.base.expression import (
    Call,
    Expression,
    Meaning,
    Term,
    concluding,
    equation,
    minus,
    over,
    plus,
    squared,
    times,
    vector,
)
from probtui.core.base.numbers import Number, from_log, product, quotient, total
from probtui.core.derivation.board import Board, index_in, names_of
from probtui.core.derivation.rules.hypotheses import Chance
from probtui.core.derivation.rules.likelihoods import cell_chance
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.step import Step
from probtui.core.inference.grounding import DensityReport
from probtui.core.learning.counting import CountedTable
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Observed, separate
from probtui.core.probability.variable import Variable

_MOST_CLASSES = 12  # each has a column of counts
_MOST_FEATURES = 60  # as many factors as a written product shows
_SMALLEST_LOG_DENSITY = -10_000  # arithmetic on a smaller density would take thousands of digits
_IN_LOGARITHMS = (
    "Some densities are too small to multiply. Add the logarithms of each class's prior and likelihoods instead, "
    "and subtract the largest sum before going back to probabilities:"
)


def derive(board: Board, query: Conditional) -> list[Step]:
    """No steps, unless the query asks for the class given features that were measured, or counted from data."""
    observed, compound = separate(query.evidence)
    if compound or query.contexts or len(query.asked) != 1:
        return []
    (label,) = query.asked
    prior, tables = board.network[label.name], [board.network[variable.name] for variable in observed]
    if prior.parents or any(table.parents != (label,) for table in tables):
        return []
    measurements = [found for found in map(_measurement, tables) if found]
    asked, other_events = separate(query.events)
    if not measurements and (other_events or not _reads_as_counts(prior, tables)):
        return []
    if any(measurement.log_densities.min() < _SMALLEST_LOG_DENSITY for measurement in measurements):
        return [_densities(label, measurements), _logarithms(prior, tables, observed)]
    steps = _products(board, query, [prior, *tables], observed, None if other_events else asked.get(label))
    rule, *arithmetic = steps
    densities = [_densities(label, measurements)] if measurements else []
    return [rule, *_smoothed_counts(board, [prior, *tables], observed), *densities, *arithmetic]


def _reads_as_counts(prior: CPD, features: Sequence[CPD]) -> bool:
    """With one feature it is just Bayes' rule."""
    is_counted = all(isinstance(table, CountedTable) and table.cells.holes is None for table in (prior, *features))
    return is_counted and 1 < len(features) <= _MOST_FEATURES and prior.variable.size <= _MOST_CLASSES


def _measurement(table: CPD) -> DensityReport | None:
    return table if isinstance(table, DensityReport) and table.normals else None


def _factor(table: CPD, world: Observed) -> Chance:
    measurement = _measurement(table)
    if measurement:
        return Chance.of(from_log(measurement.log_densities[world[measurement.parents[0]]]))
    return cell_chance(table, index_in(table, world))


def _symbol(board: Board, table: CPD, observed: Observed) -> Term:
    symbol, measurement = board.entry(table, observed), _measurement(table)
    if not measurement:
        return symbol
    return symbol._replace(name="p", value=Meaning.of_vector(measurement.parents[0].name, _density_values(measurement)))


def _density_values(measurement: DensityReport) -> list[Number]:
    return [from_log(logarithm) for logarithm in measurement.log_densities.tolist()]


def _products(
    board: Board, query: Conditional, tables: Sequence[CPD], observed: Observed, asked: int | None
) -> list[Step]:
    """The rule, a product for each class, and the shares of their sum. The first table is the class's own."""
    label = tables[0].variable
    rows: list[list[Cell]] = []
    weights, cells = [], []
    for state in range(label.size):
        world = {**observed, label: state}
        factors = [_factor(table, world) for table in tables]
        weights.append(product(factor.value for factor in factors))
        working = concluding(equation(times(factor.written for factor in factors), weights[-1]))
        rows.append([Marked(label.states[state], "state"), working])
        cells += [(table.name, index_in(table, world)) for table in tables]

    whole = total(weights)
    posterior = board.p([label], query.evidence)
    symbols = [Term("α", value=quotient(1, whole)), *(_symbol(board, table, observed) for table in tables)]
    if asked is None:
        result = equation(posterior, over(vector(weights), plus(weights)), vector(quotient(w, whole) for w in weights))
    else:
        share = over(weights[asked], plus(weights))
        result = equation(board.p(query.left, query.evidence), share, quotient(weights[asked], whole))
    return [
        Step("Naive Bayes", [equation(posterior, times(symbols))], variables=names_of(tables)),
        Step("Each class", [Grid((), rows)], variables=names_of(tables), cells=cells),
        Step("Normalise", [concluding(result)], variables=[label.name]),
    ]


def _smoothed_counts(board: Board, tables: Sequence[CPD], observed: Observed) -> list[Step]:
    """Plain counts need no step, since the products show them."""
    counted = [table for table in tables if isinstance(table, CountedTable) and table.smoothing]
    if not counted:
        return []
    label = tables[0].variable
    rows: list[list[Cell]] = []
    for table in counted:
        origins = [table.origin(index_in(table, {**observed, label: state})) for state in range(label.size)]
        rows.append([board.entry(table, observed), *(origin[1] if origin else "?" for origin in origins)])
    header = ["", *label.states]
    said = f"Add {counted[0].smoothing} to each count, and to its total once for each state:"
    return [Step("Smoothing", [said, Grid(header, rows)], variables=names_of(counted))]


def _densities(label: Variable, measurements: Sequence[DensityReport]) -> Step:
    rows: list[Sequence[Cell]] = []
    means: list[Number] = []
    variances: list[Number] = []
    for measurement in measurements:
        value = str(measurement.source)
        means, variances = map(list, zip(*measurement.normals))
        rows += [(value, *cells) for cells in zip(label.states, means, variances, _density_values(measurement))]
    grid = Grid(["x", label.name, "mean μ", "variance σ²", "density"], rows)
    density = Term("p", ("x",), (label.name,), Meaning.of_vector(label.name, _density_values(measurements[-1])))
    x = Term("x", value=measurements[-1].measurement.value)
    normal = _normal(
        x,
        Term("μ", value=Meaning.of_vector(label.name, means)),
        Term("σ²", value=Meaning.of_vector(label.name, variances)),
    )
    return Step("Densities", [equation(density, normal), grid])


def _normal(x: Term, mean: Term, variance: Term) -> Expression:
    exponent = over(squared(minus(x, mean)), times((2, variance)))
    return over(Call("exp", Call("−", exponent)), Call("sqrt", times((2, Term("π", value=math.pi), variance))))


def _logarithms(prior: CPD, tables: Sequence[CPD], observed: Observed) -> Step:
    sums = prior.cells.logs
    for table in tables:
        measurement = _measurement(table)
        sums = sums + (measurement.log_densities if measurement else table.cells.logs[:, observed[table.variable]])
    weights = np.exp(sums - sums.max())
    posteriors = weights / weights.sum()
    rows: list[Sequence[Cell]] = [
        (state, f"{log_sum:.6g}".replace("-", "−"), posterior)
        for state, log_sum, posterior in zip(prior.variable.states, sums.tolist(), posteriors.tolist())
    ]
    return Step("Logarithms", [_IN_LOGARITHMS, Grid([prior.name, "sum of logarithms", "posterior"], rows)])
