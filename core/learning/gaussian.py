"""Measurements: a normal distribution for each class."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.cells import Cells
from probtui.core.errors import ProbError
from probtui.core.learning.data import Column
from probtui.core.numbers import Array, is_numeral
from probtui.core.table import Table
from probtui.core.variable import Variable


class Gaussian(NamedTuple):
    name: str
    label: Variable
    means: Array
    variances: Array

    def log_densities(self, values: Array) -> Array:
        """A row for each value, and a column for each class."""
        return np.asarray(
            -((values[:, None] - self.means) ** 2) / (2 * self.variances) - np.log(2 * math.pi * self.variances) / 2
        )


def measurements(column: Column) -> Array:
    """NaN where one is missing."""
    if wrong := [state for state in column.variable.states if not is_numeral(state) or abs(float(state)) > 1e100]:
        raise ProbError(
            f"{column.name} holds {wrong[0]}, which is not a measurement",
            f"if it means unknown, add missing=[{wrong[0]}]",
        )
    return np.asarray(np.array([*map(float, column.variable.states), np.nan])[column.codes])


def fit_gaussian(column: Column, label: Column) -> Gaussian:
    values = measurements(column)
    groups = [values[(label.codes == state) & ~np.isnan(values)] for state in range(label.variable.size)]
    for state, group in zip(label.variable.states, groups):
        if len(group) < 2 or group.min() == group.max():
            raise ProbError(
                f"{column.name} has no spread where {label.name}={state}",
                "a normal distribution needs two different values",
            )
    return Gaussian(
        column.name,
        label.variable,
        np.array([group.mean() for group in groups]),
        np.array([group.var(ddof=1) for group in groups]),
    )


class Measured(Table):
    """One measurement, as a child of the class whose first state has a chance proportional to the density."""

    is_measurement = True

    def __init__(self, gaussian: Gaussian, numeral: str) -> None:
        if abs(float(numeral)) > 1e100:
            raise ProbError(f"{numeral} is too large for a measurement")
        self.gaussian, self.log_densities = gaussian, gaussian.log_densities(np.array([float(numeral)]))[0]
        logs = self.log_densities - self.log_densities.max() - math.log(2)
        cells = Cells((len(logs), 2), lambda: np.array([list(map(Fraction, row)) for row in cells.floats.tolist()]))
        cells.logs = np.column_stack([logs, np.log1p(-np.exp(logs))])
        cells.floats, cells.holes, cells.inexact = np.exp(cells.logs), None, True
        super().__init__(Variable(gaussian.name, (numeral, "another value")), [gaussian.label], cells)
