"""A statistic that rests on a probability which the facts leave open. It may still be settled, or have a range."""

from typing import NamedTuple

from probtui.core.analysis.fact_moments import End, MeanRange, linear_range, no_range
from probtui.core.analysis.laws import OpenError
from probtui.core.base.expression import Call, Expression, equation, over, plus, times
from probtui.core.base.functions.powers import sqrt
from probtui.core.base.numbers import Number, board_text, quotient
from probtui.core.derivation.moments.moment_board import MomentBoard, in_order
from probtui.core.document.step import Step
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Row
from probtui.core.probability.statistic import Statistic

_OPEN = "The facts leave it open: any value in this range agrees with them."


class Bounded(NamedTuple):
    """One case of a statistic."""

    statistic: Statistic
    board: MomentBoard
    found: MeanRange
    deviations: Number  # for a correlation, their product; otherwise 1

    @staticmethod
    def of(statistic: Statistic, board: MomentBoard, reason: OpenError) -> "Bounded":
        facts, evidence = board.laws.model, board.laws.given.hard_part.evidence
        assert isinstance(facts, Facts)
        try:
            deviations = board.moments.deviations(*statistic.arguments) if statistic.name == "Corr" else 1
        except OpenError as other:
            raise no_range(statistic, other) from None
        return Bounded(statistic, board, linear_range(facts, statistic, evidence, reason), deviations)

    def _value(self, end: End) -> Number:
        return sqrt(end.mean) if self.statistic.name == "SD" else quotient(end.mean, self.deviations)

    @property
    def ends(self) -> list[Row]:
        return [Row(("low",), self._value(self.found.low)), Row(("high",), self._value(self.found.high))]

    @property
    def notes(self) -> list[str]:
        if self.found.is_settled:
            return []
        unreached = [end for end in (self.found.low, self.found.high) if not end.is_reached]
        return [_OPEN, *(f"It can only approach {board_text(self._value(end))}." for end in unreached)]

    def steps(self) -> list[Step]:
        _, low, high = self.found
        mean = self.board.symbol(Statistic("E", [[self.found.of]]))
        said = f"E[{mean.arguments[0]}] is linear in the probabilities of the worlds, and so are the facts."
        if self.found.is_settled:
            opening = Step("Linear program", [f"{said} All that agree with them give one value, as these do."])
            return [opening, self._end("", low)]
        opening = Step("Linear program", [f"{said} It is least, and greatest, with these Σ x P(x)."])
        return [opening, self._end("least", low), self._end("greatest", high)]

    def _end(self, rule: str, end: End) -> Step:
        working: Expression = plus(times((value, end.law[value])) for value in in_order(list(end.law)))
        if self.statistic.name == "SD":
            working = Call("sqrt", working)
        if self.statistic.name == "Corr":
            working = over(working, self.deviations)
        value = self._value(end)
        return Step(rule, [equation(self.board.symbol(self.statistic, value), working, value)])
