"""Questions about one variable whose row is a distribution with no last state: its formula, and its tails."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from probtui.core.base.expression import (
    Expression,
    Operation,
    concluding,
    equation,
    minus,
    over,
    plus,
    raised,
    summed,
)
from probtui.core.base.numbers import Number, as_float
from probtui.core.derivation.board import Board
from probtui.core.derivation.distributions.named_row import MOST_LISTED_STATES, MOST_WRITTEN_TERMS, InNamedRow
from probtui.core.derivation.results import result_step
from probtui.core.derivation.rules.lookup import has_observed_descendant
from probtui.core.document.step import Detail, Step
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.distributions.binomial import Binomial
from probtui.core.probability.distributions.distribution import Discrete
from probtui.core.probability.distributions.negative_binomial import NegativeBinomial
from probtui.core.probability.distributions.open_table import OpenTable
from probtui.core.probability.distributions.tails import Stretch
from probtui.core.probability.distributions.terms import failure
from probtui.core.probability.events import And, Event, Is, conjuncts, separate, truth_table
from probtui.core.probability.spans import is_open

_MOST_SUMMED_TERMS = 3000  # a longer one would take too long to recheck
_MOST_STRETCHES = 4
_CHECKED_VALUES = 5  # of k, at which the general formula is rechecked


class InOpenRow(InNamedRow):
    """Some evidence may be on the variable itself."""

    table: OpenTable

    def __init__(self, board: Board, query: Conditional, table: OpenTable, index: Index) -> None:
        super().__init__(board, query, table, index)
        self.own = [event for event in conjuncts(query.evidence) if event.variables == (table.variable,)]

    @staticmethod
    def of(board: Board, query: Conditional) -> "InOpenRow | None":
        if len(query.asked) != 1 or query.contexts or (query.targets and query.events):
            return None
        table = board.network[query.asked[0].name]
        if not isinstance(table, OpenTable) or not is_open(table.variable):
            return None
        others = [event for event in conjuncts(query.evidence) if event.variables != (table.variable,)]
        spoken_of = {variable: 0 for event in others for variable in event.variables}
        known = {**separate(others)[0], **board.network.fixed}
        if has_observed_descendant(board.network, table.name, spoken_of) or table.variable in spoken_of:
            return None
        if not all(parent in known for parent in table.parents):
            return None
        index = tuple(known[parent] for parent in table.parents)
        return InOpenRow(board, query, table, index) if index in table.named else None

    # The formula

    def _stretches(self, events: Sequence[Event]) -> list[Stretch]:
        """Where the events hold."""
        found: list[Stretch] = []
        for stretch, holds in zip(self.table.stretches, truth_table(And(events), [self.table.variable]).tolist()):
            if holds and found and found[-1].high == stretch.low - 1:
                found[-1] = Stretch(found[-1].low, stretch.high)
            elif holds:
                found.append(stretch)
        return [part for part in (each.within(self.distribution) for each in found) if not part.is_empty]

    def arithmetic(self) -> Expression | None:
        """The event's probability by the formula, unless that would be too long."""
        if not self.own:
            return self._chance(self.query.events)
        top, bottom = self._chance([*self.query.events, *self.own]), self._chance(self.own)
        return None if top is None or bottom is None else over(top, bottom)

    def _chance(self, events: Sequence[Event]) -> Expression | None:
        stretches = self._stretches(events)
        if len(stretches) > _MOST_STRETCHES or self.table.is_cut_short:
            return None
        parts = list(map(self._mass, stretches))
        return None if None in parts else plus(part for part in parts if part is not None)

    def _mass(self, stretch: Stretch) -> Expression | None:
        law, (low, high) = self.distribution, stretch
        if stretch == (law.first, law.last):
            return 1
        if high is not None and (high - low < MOST_WRITTEN_TERMS - 1 or not isinstance(law, NegativeBinomial)):
            return self._sum(law, range(low, high + 1))
        reached, passed = self._beyond(low - 1), 0 if high is None else self._beyond(high)
        if reached is None or passed is None:
            return None
        return reached if high is None else minus(reached, passed)

    def _beyond(self, value: int) -> Expression | None:
        """P(X > value). A wait goes on if the trials so far have had too few successes."""
        law = self.distribution
        if value < law.first:
            return 1
        if isinstance(law, NegativeBinomial):
            trials = value - law.first + law.r
            if law.r == 1:
                return raised(self._inexact(failure(law.p)), trials)
            return self._sum(Binomial(trials, law.p), range(law.r))
        head = self._sum(law, range(law.first, value + 1))
        is_lost = self.table.cells.inexact and value > as_float(law.mean)  # in floats, 1 − head has no digits left
        return None if head is None or is_lost else minus(1, head)

    def _inexact(self, number: Expression) -> Expression:
        return float(number) if self.table.cells.inexact and isinstance(number, Fraction) else number

    def _sum(self, law: Discrete, values: range) -> Expression | None:
        if len(values) > _MOST_SUMMED_TERMS or (self.table.cells.inexact and values[-1] > _MOST_SUMMED_TERMS):
            return None
        if len(values) <= MOST_WRITTEN_TERMS and not self.table.cells.inexact:
            return plus(map(law.formula, values))
        label = f"k={values[0]}..{values[-1]}"
        return summed([label], law.formula(self._k(label, values)))

    # Steps

    def law(self) -> Step:
        law = self.distribution
        return self._law([k for k in range(law.first, law.first + _CHECKED_VALUES) if law.allows(k)], law.mass)

    def steps(self, values: Sequence[Number]) -> list[Step]:
        if self.query.targets:
            return [self.law(), self._each_state(values)]
        if self.own and not self._is_short_quotient():
            return [self.law(), *self._tail(), *self._conditioning(values[0])]
        claim = concluding(equation(*self._in_symbols(), self.arithmetic(), values[0]))
        rule = "Conditioning" if self.own else "Result"
        return [self.law(), *self._tail(), Step(rule, [claim], variables=self.table.scope)]

    def _in_symbols(self) -> Iterator[Expression]:
        board, query = self.board, self.query
        yield board.p(query.left, query.right)
        if not {*self.given, *self.own}.issuperset(conjuncts(query.evidence)):
            yield board.p(query.left, (*self.given, *self.own))
        if self.own:
            yield over(board.p((*query.events, *self.own), self.given), board.p(self.own, self.given))

    def _is_short_quotient(self) -> bool:
        """As that of two geometric tails is. A sum above or below the bar gets a line of its own."""
        parts = self._chance([*self.query.events, *self.own]), self._chance(self.own)
        return None in parts or not any(isinstance(part, Operation) and part.sign in ("+", "−") for part in parts)

    def _conditioning(self, value: Number) -> Iterator[Step]:
        board, query = self.board, self.query
        yield Step("Conditioning", [equation(*self._in_symbols())], variables=self.table.scope)
        chances = []
        for rule, events in (("Numerator", (*query.events, *self.own)), ("Denominator", self.own)):
            chances.append(board.probability(events, self.given))
            yield Step(rule, [equation(board.p(events, self.given), self._chance(events), chances[-1])])
        yield result_step(board, query, [value], over(*chances))

    def _tail(self) -> list[Step]:
        law, events = self.distribution, (*self.query.events, *self.own)
        stretches = [*self._stretches(events), *(self._stretches(self.own) if self.own else ())]
        is_long = any(high is None or high - low >= MOST_WRITTEN_TERMS - 1 for low, high in stretches)
        if not isinstance(law, NegativeBinomial) or not is_long or self.table.is_cut_short:
            return []
        fewer = "all fail" if law.r == 1 else f"have fewer than {law.r} successes"
        trials = "n" if law.counts_trials else f"n + {law.r}"
        return [Step("Tail", [f"{self.table.name} > n just when the first {trials} trials {fewer}."])]

    def _each_state(self, values: Sequence[Number]) -> Step:
        board, variable = self.board, self.table.variable

        def lines() -> Iterator[Step]:
            for state, value in enumerate(values):
                case = Conditional((Is.state(variable, state),), self.query.right)
                if value != 0:
                    working = InOpenRow(board, case, self.table, self.index).arithmetic()
                    yield Step("", [concluding(equation(board.p(*case), working, value))])

        opens_at = Detail.KEY if len(values) <= MOST_LISTED_STATES else Detail.ALL
        return Step("Each state", ["Put in each k. The last row holds all the rest."], lines, opens_at)
