"""Measurements: a normal distribution for each class."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, is_numeral
from probtui.core.base.words import spelled
from probtui.core.learning.data import MISSING, Column, Data
from probtui.core.probability.cells import Cells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import Variable

_LARGEST = 1e100  # so that a sum of squares cannot overflow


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
    for state in column.variable.states:
        if not is_numeral(state) or abs(float(state)) > _LARGEST:
            raise ProbError(
                f"{column.name} holds {state}, which is not a measurement",
                f"if it means unknown, add missing=[{spelled(state)}]",
            )
    return np.asarray(np.array([*map(float, column.variable.states), np.nan])[column.codes])


class Moments(NamedTuple):
    """For each class: the number of cases, their mean, and the sum of their squared deviations from it."""

    name: str
    label: Variable
    cases: Array
    means: Array
    squares: Array

    @staticmethod
    def of(data: Data, name: str, label: str) -> "Moments":
        """From the rows that have both the measurement and the class."""
        values, classes, weights = measurements(data.columns[name]), data.columns[label], data.row_weights
        usable = ~np.isnan(values) & (classes.codes != MISSING) & (weights > 0)
        found = []
        for code, state in enumerate(classes.variable.states):
            rows = usable & (classes.codes == code)
            group = values[rows]
            if not len(group) or group.min() == group.max():
                raise ProbError(
                    f"{name} has no spread where {label}={state}", "a normal distribution needs two different values"
                )
            mean = np.average(group, weights=weights[rows])
            found.append((weights[rows].sum(), mean, (weights[rows] * (group - mean) ** 2).sum()))
        return Moments(name, classes.variable, *np.array(found).T)

    def plus(self, values: Array, shares: Array) -> "Moments":
        """With more values, each shared among the classes. `shares` has a row for each class."""
        known = ~np.isnan(values)
        shares, deviations = shares[:, known], values[known] - self.means[:, None]
        cases = self.cases + shares.sum(axis=1)
        shift = (shares * deviations).sum(axis=1) / cases
        squares = self.squares + (shares * deviations**2).sum(axis=1) - cases * shift**2
        return Moments(self.name, self.label, cases, self.means + shift, squares)

    def gaussian(self) -> Gaussian:
        """With the sample variance."""
        return Gaussian(self.name, self.label, self.means, self.squares / (self.cases - 1))


class Measured(CPD):
    """One measurement, as a child of the class whose first state has a chance proportional to the density."""

    is_measurement = True

    def __init__(self, gaussian: Gaussian, numeral: str) -> None:
        if abs(float(numeral)) > _LARGEST:
            raise ProbError(f"{numeral} is too large for a measurement")
        self.gaussian, self.log_densities = gaussian, gaussian.log_densities(np.array([float(numeral)]))[0]
        logs = self.log_densities - self.log_densities.max() - math.log(2)
        cells = Cells((len(logs), 2), lambda: np.array([list(map(Fraction, row)) for row in cells.floats.tolist()]))
        cells.logs = np.column_stack([logs, np.log1p(-np.exp(logs))])
        cells.floats, cells.holes, cells.inexact = np.exp(cells.logs), None, True
        super().__init__(Variable(gaussian.name, (numeral, "another value")), [gaussian.label], cells)
