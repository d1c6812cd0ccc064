"""Rival hypotheses weighed against some evidence, and the table in which Bayes' rule is worked by hand."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.expression import Expression, concluding, equation, over, plus, summed, times, vector
from probtui.core.base.numbers import Number, product, quotient, total
from probtui.core.derivation.board import Argument, Board, names_of
from probtui.core.derivation.results import RESULT
from probtui.core.document.denominators import over_one_denominator
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event, mentioned
from probtui.core.probability.variable import Variable

_MOST_WRITTEN_OUT = 2  # mentions of evidence; a longer sum of symbols reads better with Σ
_LARGEST_DENOMINATOR = 10**6  # that the posteriors are made to share


class Chance(NamedTuple):
    """A probability, and how it is written: one that was counted keeps its counts, as in 3/9."""

    value: Number
    written: Expression

    @staticmethod
    def of(value: Number) -> "Chance":
        return Chance(value, value)


class Hypothesis(NamedTuple):
    events: tuple[Event, ...]
    prior: Chance
    likelihood: Chance | None  # given the impossible it is not defined

    @property
    def joint(self) -> Number:
        return product((self.prior.value, self.likelihood.value)) if self.likelihood else 0


class Observation(NamedTuple):
    """A part of the evidence that is independent of the rest, given any hypothesis."""

    events: tuple[Event, ...]
    likelihoods: Sequence[Number]  # under each hypothesis


class Diagnosis(NamedTuple):
    """The hypotheses exclude one another, and cover everything."""

    board: Board
    query: Conditional
    variables: Sequence[Variable]  # whose states they are; none, if they are an event and its negation
    hypotheses: Sequence[Hypothesis]
    asked: Hypothesis | None  # None, if all are

    @property
    def goal(self) -> Expression:
        return self.board.p(self.query.left, self.query.evidence)

    @property
    def evidence_probability(self) -> Number:
        return total(hypothesis.joint for hypothesis in self.hypotheses)

    def name(self, events: Sequence[Event]) -> str:
        return self.board.conjunction_name(events)

    def evidence_name(self, between: str = ", ") -> str:
        return between.join(self.board.p(self.query.evidence).arguments)

    def rule_step(self) -> Step:
        formula = over(self._joint_symbols(self.query.left), self.board.p(self.query.evidence))
        return Step("Bayes' rule", [equation(self.goal, formula)], variables=names_of(self.query.asked))

    def _joint_symbols(self, hypothesis: Sequence[Argument]) -> Expression:
        """P(e | h) P(h)."""
        return times((self.board.p(self.query.evidence, hypothesis), self.board.p(hypothesis)))

    def table_step(self) -> Step:
        """P(e) = Σ P(e | h) P(h), which is the total of the table's products."""
        if self.variables and len(self.hypotheses) * len(self.query.evidence) > _MOST_WRITTEN_OUT:
            dummies = list(self.board.dummies(self.variables).values())
            symbols = summed([dummy.letter for dummy in dummies], self._joint_symbols(dummies))
        else:
            symbols = plus(self._joint_symbols(hypothesis.events) for hypothesis in self.hypotheses)
        claim = equation(self.board.p(self.query.evidence), symbols)
        return Step("Total probability", [claim, self._table()], variables=names_of(mentioned(self.query.evidence)))

    def _table(self) -> Grid:
        whole = self.evidence_probability
        rows: list[list[Cell]] = []
        shares = [quotient(hypothesis.joint, whole) for hypothesis in self.hypotheses]
        posteriors = over_one_denominator(shares, _LARGEST_DENOMINATOR)
        for hypothesis, posterior in zip(self.hypotheses, posteriors):
            name = Marked(self.name(hypothesis.events), "state")
            likelihood = hypothesis.likelihood.written if hypothesis.likelihood else "–"
            rows.append([name, hypothesis.prior.written, likelihood, hypothesis.joint, posterior])
        rows.append([Marked("total", "dim"), 1, "", whole, 1])
        return Grid(["hypothesis", "prior", "likelihood", "product", "posterior"], rows)

    def result_step(self, values: Sequence[Number]) -> Step:
        if self.asked:
            claim = equation(self.goal, over(self.asked.joint, self.evidence_probability), values[0])
        else:  # the table's last column has just shown the division
            claim = equation(self.goal, vector(values))
        return Step(RESULT, [concluding(claim)], variables=names_of(self.query.asked))
