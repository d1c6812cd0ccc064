"""One coordinate update of mean field: Q(X) = α exp Σ E[ln φ], written out."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.expression import Call, Expression, Meaning, Term, equation, plus, summed, times, vector
from probtui.core.base.numbers import Array, from_log
from probtui.core.derivation.board import Board
from probtui.core.derivation.estimates.convergence import MOST_ROWS, EstimateStage
from probtui.core.derivation.writing import linear_sum
from probtui.core.document.figures import Bar, Cell, Grid, Marked, Sentence
from probtui.core.document.step import Claim, Step
from probtui.core.inference.mean_field import Expectation, MeanField
from probtui.core.probability.variable import Variable

_MOST_TERMS = 4  # factors that each get a term and a column; of more, only the sum is given
_MOST_VECTOR_STATES = 4


class UpdateStage(NamedTuple):
    update: Grid | None  # None once the last is done
    progress: EstimateStage
    kind: str = "mean_field"


def written(logarithm: float) -> Cell:
    return "−∞" if logarithm == -math.inf else logarithm


def _logs(expected: Expectation) -> list[float]:
    logs: list[float] = np.where(expected.risk > 0, -np.inf, expected.score).tolist()
    return logs


class Update:
    def __init__(self, board: Board, field: MeanField, number: int, before: Array, after: Array) -> None:
        self.board, self.field, self.before = board, field, before
        self.variable = field.variables[number]
        self.new: list[float] = field.marginal(self.variable, after).tolist()
        factors = field.graph.mentioning[number]
        self.sums = _logs(field.expectation(number, factors, before))
        self.factors = factors if len(factors) <= _MOST_TERMS else []
        self.parts = [_logs(field.expectation(number, [factor], before)) for factor in self.factors]

    @property
    def reason(self) -> str:
        """What zeros did to it, if anything."""
        if max(self.sums) == -math.inf:
            return f"Every state of {self.variable.name} can meet a 0, so it takes the one least likely to."
        return "A state that can meet a 0 gets no weight." if -math.inf in self.sums else ""

    def step(self) -> Step:
        name = self.variable.name
        claims: list[Claim] = [self.grid()]
        if self.reason:
            claims.append(self.reason)
        elif self.factors and self.variable.size <= _MOST_VECTOR_STATES:
            alpha = Term("α", value=from_log(-float(np.logaddexp.reduce(self.sums))))
            symbols = times([alpha, Call("exp", plus(map(self._expected_log, self.factors)))])
            exponents = [linear_sum((log, None) for log in logs) for logs in zip(*self.parts)]
            numbers = times([alpha, vector(Call("exp", exponent) for exponent in exponents)])
            has_zero = any(self.field.tables[factor].cells.has_zero for factor in self.factors)  # 0 ln 0 is no number
            goal = Term("Q", (name,), value=Meaning.of_vector(name, self.new))
            claims = [equation(goal, None if has_zero else symbols, numbers, vector(self.new))]
        return Step(f"Update {name}", claims, variables=[name])

    def _expected_log(self, factor: int) -> Expression:
        """Σ_b Q(b) ln φ(A, b)."""
        table, observed = self.field.tables[factor], self.field.observed
        unknown = [variable for variable in table.family if variable not in observed]
        dummies = self.board.dummies(unknown)
        del dummies[self.variable]
        weights = [self._q(variable, dummy.letter) for variable, dummy in dummies.items()]
        logarithm = Call("ln", self.board.entry(table, observed, dummies))
        return summed([dummy.letter for dummy in dummies.values()], times([*weights, logarithm]))

    def _q(self, variable: Variable, letter: str) -> Term:
        belief = self.field.marginal(variable, self.before).tolist()
        return Term("Q", (letter,), value=Meaning.of_vector(letter, belief))

    def grid(self) -> Grid:
        """For each state, what each factor expects of it, and its probability before and after."""
        entries = [self.board.entry(self.field.tables[factor], self.field.observed) for factor in self.factors]
        columns = [Sentence(["E[ln ", entry, "]"]) for entry in entries] if len(entries) > 1 else []
        old = self.field.marginal(self.variable, self.before).tolist()
        lines: list[Sequence[Cell]] = []
        for state, label in enumerate(self.variable.states[:MOST_ROWS]):
            parts = [written(logs[state]) for logs in self.parts[: len(columns)]]
            new = self.new[state]
            lines.append([Marked(label, "state"), *parts, written(self.sums[state]), old[state], new, Bar(new)])
        header: list[Cell] = [self.variable.name, *columns, "Σ E[ln φ]", "old Q", "new Q", ""]
        return Grid(header, lines, self.variable.size - len(lines), range(1, len(columns) + 1))
