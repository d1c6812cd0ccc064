"""Questions about one variable whose row is a named distribution: its formula, a short sum of it, or the complement."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from probtui.core.base.expression import Expression, Ratio, Term, concluding, equation, minus, plus, summed
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import Board
from probtui.core.derivation.distributions.named_row import MOST_LISTED_STATES, MOST_WRITTEN_TERMS, InNamedRow
from probtui.core.derivation.distributions.open_formula import InOpenRow
from probtui.core.derivation.rules.lookup import has_observed_descendant, independence_step
from probtui.core.document.step import Detail, Step
from probtui.core.probability.cells import Index
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.distributions.uniform import Uniform
from probtui.core.probability.events import And, Is, Observed, separate, truth_table
from probtui.core.probability.spans import is_open

_MOST_RUNS = 2  # of values, each with a Σ of its own, as for two tails


def predicted_table(board: Board, query: Conditional) -> NamedTable | None:
    """The named table of the one variable asked about, if the evidence reaches it only through its parents."""
    if len(query.asked) != 1 or query.contexts or (query.targets and query.events):
        return None
    table = board.network[query.asked[0].name]
    if not isinstance(table, NamedTable):
        return None
    spoken_of = {variable: 0 for event in query.evidence for variable in event.variables}
    return None if has_observed_descendant(board.network, table.name, spoken_of) else table


def known_states(board: Board, query: Conditional) -> Observed:
    observed, _ = separate(query.evidence)
    return {**observed, **board.network.fixed}


class InOneRow(InNamedRow):
    """For a distribution with a last state."""

    def __init__(self, board: Board, query: Conditional, table: NamedTable, index: Index) -> None:
        super().__init__(board, query, table, index)
        self.state_of = {value: state for state, value in enumerate(table.values)}
        holds = truth_table(And(query.events), [table.variable]).tolist() if query.events else None
        values = self.distribution.values
        self.inside = [value for value in values if holds is None or holds[self.state_of[value]]]
        self.outside = [value for value in values if holds is not None and not holds[self.state_of[value]]]

    @staticmethod
    def of(board: Board, query: Conditional) -> "InOneRow | InOpenRow | None":
        """None, unless every parent's state is known. A plain chance needs no formula."""
        if any(map(is_open, query.asked)):
            return InOpenRow.of(board, query)
        table, known = predicted_table(board, query), known_states(board, query)
        if table is None or not all(parent in known for parent in table.parents):
            return None
        index = tuple(known[parent] for parent in table.parents)
        is_named = index in table.named and table.named[index].distribution.name != "bernoulli"
        return InOneRow(board, query, table, index) if is_named else None

    @property
    def by_complement(self) -> bool:
        is_shorter = 0 < len(self.outside) < len(self.inside)
        return is_shorter and len(self.outside) <= MOST_WRITTEN_TERMS and not isinstance(self.distribution, Uniform)

    @property
    def terms(self) -> list[int]:
        """The values whose masses are added."""
        return self.outside if self.by_complement else self.inside

    def arithmetic(self) -> Expression:
        """The event's probability, by the formula."""
        if not self.inside or not self.outside:
            return 1 if self.inside else 0
        if isinstance(self.distribution, Uniform):
            return Ratio(len(self.inside), self.distribution.size)
        if len(self.terms) <= MOST_WRITTEN_TERMS:
            return self._added([self.distribution.formula(value) for value in self.terms])
        runs = _runs(self.terms)
        if len(runs) > _MOST_RUNS:
            return self._sigma(f"k={self.terms[0]}, {self.terms[1]}, …, {self.terms[-1]}", self.terms)
        return plus(self._sigma(f"k={run[0]}..{run[-1]}", run) for run in runs)

    def _added(self, terms: Sequence[Expression]) -> Expression:
        return minus(1, plus(terms)) if self.by_complement else plus(terms)

    def _sigma(self, label: str, values: Sequence[int]) -> Expression:
        if len(values) == 1:
            return self.distribution.formula(values[0])
        return summed([label], self.distribution.formula(self._k(label, values)))

    def _cell(self, value: int) -> Number | None:
        return self.table.cell((*self.index, self.state_of[value]))

    def _p(self, value: int) -> Term:
        return self.board.p([Is.state(self.table.variable, self.state_of[value])], self.given)

    def law(self) -> Step:
        return self._law(self.distribution.values, self._cell)

    def steps(self, values: Sequence[Number]) -> list[Step]:
        board, query = self.board, self.query
        steps = [self.law()]
        if not set(query.evidence) <= set(self.given):
            steps.insert(0, independence_step(board, query, self.table, self.given))
        if query.targets:
            return [*steps, *self._each_state()]
        cells = [(self.table.name, (*self.index, self.state_of[value])) for value in self.terms]
        sides: list[Expression | None] = [self.arithmetic()]
        is_short_sum = 0 < len(self.terms) <= MOST_WRITTEN_TERMS and self.outside
        if is_short_sum and (self.by_complement or len(self.terms) > 1) and not isinstance(self.distribution, Uniform):
            masses = [self._cell(value) or 0 for value in self.terms]
            sides = [self._added([self._p(value) for value in self.terms]), *sides, self._added(masses)]
        claim = concluding(equation(board.p(query.left, self.given), *sides, values[0]))
        return [*steps, Step(self._rule(), [claim], variables=self.table.scope, cells=cells)]

    def _rule(self) -> str:
        if not self.inside or not self.outside:
            return "Certain" if self.inside else "Impossible"
        if self.by_complement:
            return "Complement"
        return "Result" if len(self.inside) == 1 else "Add the cases"

    def _each_state(self) -> list[Step]:
        values = self.distribution.values
        if isinstance(self.distribution, Uniform):
            return []

        def lines() -> Iterator[Step]:
            for value in values:
                claim = concluding(equation(self._p(value), self.distribution.formula(value), self._cell(value)))
                yield Step("", [claim], cells=[(self.table.name, (*self.index, self.state_of[value]))])

        opens_at = Detail.KEY if len(values) <= MOST_LISTED_STATES else Detail.ALL
        return [Step("Each state", [f"Put in each k from {values[0]} to {values[-1]}."], lines, opens_at)]


def _runs(values: Sequence[int]) -> list[list[int]]:
    """The stretches of consecutive numbers."""
    stretches = groupby(enumerate(values), lambda pair: pair[1] - pair[0])
    return [[value for _, value in stretch] for _, stretch in stretches]
