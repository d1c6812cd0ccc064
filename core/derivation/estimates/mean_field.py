"""Mean field, one variable's update at a time, with the bound that each update raises."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Equation, Meaning, Term, concluding, equation, plus, times, vector
from probtui.core.base.numbers import Array
from probtui.core.derivation.board import Board
from probtui.core.derivation.estimates.convergence import (
    CHEAP_PLAN,
    MOST_STATES,
    PLOTTED_POINTS,
    EstimateStage,
    EstimateWalk,
)
from probtui.core.derivation.estimates.mean_field_update import Update, UpdateStage, written
from probtui.core.document.figures import Cell, Drawing, Grid, Plot, Sentence
from probtui.core.document.hints import hinted
from probtui.core.document.step import Detail, Step
from probtui.core.document.walk import Frame
from probtui.core.inference.mean_field import MeanField, Round, entropy, values_under
from probtui.core.inference.partition import log_partition
from probtui.core.inference.problem import Problem
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import as_events

_WRITTEN_UPDATES = 6  # of the first round; they show the pattern, and `walk` has the rest
_EXACT_PLACES = 12  # of ln Z; more would show the rounding in a ln 1
_NO_RISE = 1e-12  # a smaller one is only rounding
_FIRST_ROUNDS = 6  # in the table of rounds, which also has the last


def _rise(before: float, after: float) -> Sentence:
    if math.isclose(before, after, rel_tol=_NO_RISE, abs_tol=_NO_RISE):
        return Sentence(["The bound stays at ", written(after), "."])
    if before == -math.inf:
        return Sentence(["The bound rises from −∞ to ", after, "."])
    return Sentence(["The bound rises by ", after - before, " to ", written(after), "."])


class MeanFieldWalk(EstimateWalk):
    unit = "update"

    def __init__(
        self, board: Board, query: Conditional, rows: Sequence[Row], field: MeanField, rounds: Sequence[Round]
    ) -> None:
        super().__init__(board, query, rows, ())
        self.field, self.rounds = field, rounds
        self.per_round = len(field.variables)
        self.last = (len(rounds) - 1) * self.per_round + 1
        self.goal = "ln P(e)" if board.has_arrows else "ln Z"
        factors = "tables" if board.has_arrows else "potentials"
        self.method = (
            "Q is a product with one factor for each unobserved variable, and starts uniform. Each in turn is set in "
            f"proportion to exp Σ E[ln φ], over the {factors} φ that mention it. "
            f"No update lowers the bound F = Σ E[ln φ] + H(Q), and F never passes {self.goal}."
        )
        self._bounds: dict[int, float] = {}

    @cached_property
    def log_z(self) -> float | None:
        """What the bound bounds, where that is cheap to know."""
        problem = Problem(self.field.tables, as_events(self.field.observed))
        try:
            if not self.is_in_reach or problem.plan.cost >= CHEAP_PLAN:
                return None
            found = log_partition(problem.solve("float").item())
        except ProbError:
            return None
        return None if found is None else round(found, _EXACT_PLACES) + 0.0

    def _beliefs(self, updates: int) -> Array:
        """Q after so many updates: a part of one round, and the rest of the round before."""
        whole, part = divmod(updates, self.per_round or 1)
        if not part:
            return self.rounds[whole].beliefs
        return np.concatenate([self.rounds[whole + 1].beliefs[:part], self.rounds[whole].beliefs[part:]])

    def _bound(self, updates: int) -> float:
        whole, part = divmod(updates, self.per_round or 1)
        if updates not in self._bounds:
            self._bounds[updates] = self.field.bound(self._beliefs(updates)) if part else self.rounds[whole].bound
        return self._bounds[updates]

    def _update(self, number: int) -> Update:
        variable = (number - 1) % self.per_round
        return Update(self.board, self.field, variable, self._beliefs(number - 1), self._beliefs(number))

    # The walk

    def frame(self, number: int, focus: str | None) -> Frame:
        updates = min(number, self.last - 1)
        table = self.comparison(values_under(self.field, self._beliefs(updates), self.query))
        if number == self.last:
            stage = UpdateStage(None, EstimateStage(self._picture(updates, ()), self._rising(updates), table))
            claim = self._bound_claim()
            return Frame("Result", [table, claim], stage=stage, caption=Sentence([f"{self.conclusion()} ", claim]))
        update = self._update(number)
        step, name = update.step(), update.variable.name
        rise = _rise(self._bound(number - 1), self._bound(number))
        stage = UpdateStage(update.grid(), EstimateStage(self._picture(number, [name]), self._rising(number), table))
        title = f"Round {(number - 1) // self.per_round + 1}: {name}"
        caption = Sentence([f"{update.reason or f'{name} is fitted to its neighbours.'} ", rise])
        return Frame(title, [*step.claims, rise, "", table], stage=stage, caption=caption)

    def _picture(self, updates: int, lit: Sequence[str]) -> Drawing | None:
        observed = {variable.name: state for variable, state in self.field.observed.items()}
        drawing = self.picture(self.field.tables, observed, observed, lit)
        return self.board.marked(self.with_beliefs(drawing, zip(self.field.variables, self._beliefs(updates))))

    def _rising(self, updates: int) -> Plot:
        stride = 1 if updates <= PLOTTED_POINTS else self.per_round  # of many, only the ends of rounds
        bounds = ((count, self._bound(count)) for count in (*range(0, updates, stride), updates))
        points = [(float(count), bound) for count, bound in bounds if bound > -math.inf]
        if self.log_z is None:
            return Plot(f"The lower bound on {self.goal}", self.unit, {"bound": points})
        return Plot(f"The bound, below the dotted {self.goal}", self.unit, {"bound": points}, {"bound": self.log_z})

    # On paper

    def derivation(self) -> list[Step]:
        def first_round() -> Iterator[Step]:
            return (self._update(number + 1).step() for number in range(min(self.per_round, _WRITTEN_UPDATES)))

        about = "Each update uses those before it."
        if self.per_round > _WRITTEN_UPDATES:
            about = hinted(f"The first {_WRITTEN_UPDATES} of {self.per_round:,} updates", "`walk` has the rest")
        return [
            Step("Method", [self.method]),
            *([Step("Round 1", [about], first_round, Detail.KEY)] if self.per_round else []),
            Step("Rounds", [self._rounds_table()]),
            Step("Bound", [self._bound_claim()]),
            *self._as_product(),
            Step("Estimate", [self.comparison([row.value for row in self.rows])]),
        ]

    def _rounds_table(self) -> Grid:
        last = len(self.rounds) - 1
        lines: list[Sequence[Cell]] = []
        for number in sorted({*range(min(last, _FIRST_ROUNDS + 1)), last}):
            if number > _FIRST_ROUNDS + 1:
                lines.append(["…", *("" for _ in self._plotted), ""])
            values = values_under(self.field, self.rounds[number].beliefs, self.query)[self._plotted]
            lines.append([str(number or "start"), *values.tolist(), written(self.rounds[number].bound)])
        return Grid(["round", *map(self._label, self._plotted), f"bound on {self.goal}"], lines)

    def _bound_claim(self) -> str | Equation | Sentence:
        beliefs, bound, _ = self.rounds[-1]
        if bound == -math.inf:
            return "F = −∞, since Q still gives weight to an impossible world."
        energy, spread = self.field.energy(beliefs), entropy(beliefs)
        symbols = plus([Term("Σ E", ("ln φ",), value=energy, brackets="[]"), Term("H", ("Q",), value=spread)])
        claim = equation(Term("F", value=bound), symbols, plus([energy, spread]), bound)
        if self.log_z is None:
            return claim
        return Sentence([claim, " ≤ ", equation(Term(self.goal, value=self.log_z), self.log_z)])

    def _as_product(self) -> list[Step]:
        """For a joint distribution."""
        targets, beliefs = self.query.targets, self.rounds[-1].beliefs
        if len(targets) < 2 or self.query.events or len(self.rows) > MOST_STATES:
            return []
        marginals = [Meaning.of_vector(each.name, self.field.marginal(each, beliefs).tolist()) for each in targets]
        factors = [Term("Q", (each.name,), value=meaning) for each, meaning in zip(targets, marginals)]
        return [Step("Product", [concluding(equation(times(factors), vector(row.value for row in self.rows)))])]
