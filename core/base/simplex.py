"""Exact linear programming, by the revised simplex method.

There are a few equations and thousands of columns, so only the inverse of the basis is kept. It is kept in integers, as
`inverse / scale`, so that no fraction is reduced until the end. Polynomials in an unknown may stand for the integers.
"""

from collections.abc import Callable

import numpy as np

from probtui.core.base import progress
from probtui.core.base.algebra.cylindrical_decomposition import Scalar, Share, sign
from probtui.core.base.numbers import Array


class Polytope:
    """The points x ≥ 0 with `rows` · x = `right`, where `right` ≥ 0."""

    def __init__(self, rows: Array, right: Array) -> None:
        self.rows = rows.astype(object)
        self.right = right.astype(object)
        count, self.size = rows.shape
        self.inverse = np.identity(count, dtype=int).astype(object)
        self.scale: Scalar = 1
        self.basis = [self.size + row for row in range(count)]  # a variable past the columns is artificial
        self._is_numeric = set(map(type, self.rows.ravel().tolist())) == {int}
        if self._is_numeric:
            self._largest = [max(map(abs, row.tolist())) or 1 for row in self.rows]
            self._floats = np.array([(row / largest).astype(float) for row, largest in zip(self.rows, self._largest)])
        # The first phase: there is a point if the artificial variables can all be 0.
        self.is_empty = self._minimise(np.zeros(self.size, dtype=int), artificial_cost=1).top > 0
        if not self.is_empty:
            self._drive_out_artificials()

    def least(self, costs: Array) -> Share:
        """The minimum of `costs` · x, for integer costs that are bounded below here."""
        return self._minimise(costs, artificial_cost=0)

    def lowest_point(self, costs: Array) -> list[Share]:
        """A point at which `costs` · x is least."""
        self.least(costs)
        basic = dict(zip(self.basis, self.inverse @ self.right))
        return [Share(basic.get(column, 0), self.scale) for column in range(self.size)]

    def _drive_out_artificials(self) -> None:
        """One that has to stay belongs to a redundant equation, and so stays 0."""
        for row, variable in enumerate(self.basis):
            if variable >= self.size:
                columns = np.flatnonzero(self.inverse[row] @ self.rows)
                if columns.size:
                    self._pivot(row, int(columns[0]))

    def _minimise(self, costs: Array, artificial_cost: int) -> Share:
        leaving_row = self._lexicographic_rule()
        while True:
            basic_costs = [int(costs[v]) if v < self.size else artificial_cost for v in self.basis]
            prices = np.array(basic_costs, dtype=object) @ self.inverse
            column = self._entering_column(costs, prices)
            if column is None:
                return Share(prices @ self.right, self.scale)
            self._pivot(leaving_row(column), column)
            progress.report("solving the facts", 0, 1)

    def _entering_column(self, costs: Array, prices: Array) -> int | None:
        """One whose reduced cost is negative. Floats find the likeliest quickly, and integers have the last word."""
        if not self._is_numeric or not isinstance(self.scale, int):
            outside = (column for column in range(self.size) if column not in self.basis)
            return next((c for c in outside if prices @ self.rows[:, c] > int(costs[c]) * self.scale), None)
        weights = [price * largest for price, largest in zip(prices.tolist(), self._largest)]
        unit = max(self.scale, *map(abs, weights))  # so that no float overflows
        estimates = costs * (self.scale / unit) - np.array([weight / unit for weight in weights]) @ self._floats
        likeliest = int(estimates.argmin())
        if int(costs[likeliest]) * self.scale < prices @ self.rows[:, likeliest]:
            return likeliest
        reduced_costs = costs.astype(object) * self.scale - prices @ self.rows
        best = int(reduced_costs.argmin())
        return best if reduced_costs[best] < 0 else None

    def _lexicographic_rule(self) -> Callable[[int], int]:
        """The ratio test, with ties broken so that no basis comes twice. Nearly every vertex here is degenerate."""
        unit = np.identity(len(self.basis), dtype=int)
        first_basis = [self.rows[:, v] if v < self.size else unit[v - self.size] for v in self.basis]

        def leaving_row(column: int) -> int:
            direction = self.inverse @ self.rows[:, column]
            tied = np.flatnonzero(direction > 0).tolist()
            for vector in (self.right, *first_basis):
                ratios = {row: Share(self.inverse[row] @ vector, direction[row]) for row in tied}
                least = min(ratios.values())
                tied = [row for row in tied if ratios[row] == least]
                if len(tied) == 1:
                    break
            return int(tied[0])

        return leaving_row

    def _pivot(self, row: int, column: int) -> None:
        direction = self.inverse @ self.rows[:, column]
        flip = sign(direction[row])
        pivot, pivot_row = flip * direction[row], flip * self.inverse[row]
        self.inverse = (self.inverse * pivot - np.outer(direction, pivot_row)) // self.scale  # it divides exactly
        self.inverse[row] = pivot_row
        self.scale = pivot
        self.basis[row] = column
