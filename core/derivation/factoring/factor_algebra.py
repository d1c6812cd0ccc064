"""Factor operations done by hand, with a step for each (Russell and Norvig, 4th edition, 13.3.2)."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term, equation, over, plus
from probtui.core.base.numbers import is_formula, total
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.factoring.factors import factor_step, table_steps
from probtui.core.derivation.factoring.named import NamedFactor, nested
from probtui.core.document.figures import Cell, Grid
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.probability.cpd import check_size
from probtui.core.probability.events import Observed
from probtui.core.probability.variable import Variable

_MOST_NORMALISED_ROWS = 64  # all the rows for six binary variables


class FactorAlgebra:
    """Each operation adds a step, and names its result τ1, τ2 and so on."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.steps: list[Step] = []

    def multiply(self, factors: Sequence[NamedFactor]) -> NamedFactor:
        return self._recorded("Multiply", NamedFactor(self._next_name, factors))

    def sum_out(self, source: NamedFactor, variables: Sequence[Variable]) -> NamedFactor:
        return self._recorded("Sum out", NamedFactor(self._next_name, [source], variables))

    def max_out(self, source: NamedFactor, variables: Sequence[Variable]) -> NamedFactor:
        if any(map(is_formula, source.factor().values.flat)):
            raise ProbError("formulas have no maximum until the parameters have values")
        return self._recorded("Max out", NamedFactor(self._next_name, [source], variables, np.maximum))

    def reduce(self, source: NamedFactor, observed: Observed) -> NamedFactor:
        made = NamedFactor.of(self._next_name, source.factor().reduced(observed))
        claim = equation(made.term, source.at(observed, self.board))
        self.steps.append(Step("Reduce", [claim], partial(table_steps, made, made.term), Detail.BRIEF))
        return made

    def normalise(self, source: NamedFactor) -> NamedFactor:
        before = source.factor()
        weight = total(before.values.flat)
        if weight == 0:
            raise ProbError("this factor is 0 everywhere, so it cannot be normalised")
        made = NamedFactor.of(self._next_name, before.normalised())
        rows: list[list[Cell]] = []
        for old, new in islice(zip(before.rows(), made.factor().rows()), _MOST_NORMALISED_ROWS):
            rows.append([*old.key, equation(over(old.value, weight), new.value)])
        grid = Grid([*names_of(made.variables), made.term], rows, made.size - len(rows))
        letters = {variable: dummy.letter for variable, dummy in self.board.dummies(source.variables).items()}
        every_cell = nested("Σ", list(letters.values()), source.written(letters))
        divisor = Term("Z", value=weight)
        claims: list[Claim] = [
            equation(divisor, every_cell, plus(before.values.flat), weight),
            equation(made.term, over(source.term, divisor)),
            grid,
        ]
        self.steps.append(Step("Normalise", claims))
        return made

    @property
    def _next_name(self) -> str:
        return f"τ{len(self.steps) + 1}"

    def _recorded(self, rule: str, made: NamedFactor) -> NamedFactor:
        check_size(made.joined)
        self.steps.append(factor_step(rule, made, self.board, Detail.BRIEF))
        return made
