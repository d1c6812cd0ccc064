"""From causes to an effect, by the law of total probability: P(x | e) = Σ P(x | parents) P(parents | e)."""

from collections.abc import Sequence

from probtui.core.base.expression import Expression, equation, plus, summed_in_turn, times, vector
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import Board, assignments
from probtui.core.derivation.results import result_step
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, as_events, separate


class OverParents:
    """For a variable none of whose descendants is observed."""

    def __init__(self, board: Board, query: Conditional, table: CPD) -> None:
        observed, _ = separate(query.evidence)
        self.board = board
        self.query = query
        self.table = table
        self.known = as_events({parent: observed[parent] for parent in table.parents if parent in observed})
        self.unknown = tuple(parent for parent in table.parents if parent not in observed)

    @property
    def causes(self) -> Conditional:
        """The question that has to be answered first."""
        return Conditional(self.unknown, self.query.right)

    def law(self) -> Step:
        board, dummies = self.board, list(self.board.dummies(self.unknown).values())
        terms = times((board.p(self.query.left, (*self.known, *dummies)), board.p(dummies, self.query.right)))
        terms = summed_in_turn([dummy.letter for dummy in dummies], terms)
        return Step("Total probability", [equation(board.p(*self.query), terms)], variables=self.table.scope)

    def result(self, values: Sequence[Number]) -> Step:
        query = self.query
        if query.targets:
            numbers: Expression = vector(self._sum(as_events(world)) for world in assignments(query.targets))
        else:
            numbers = self._sum(query.events)
        return result_step(self.board, query, values, numbers)

    def _sum(self, effect: Sequence[Event]) -> Expression:
        products = []
        for case in map(as_events, assignments(self.unknown)):
            weight = self.board.probability(case, self.query.evidence)
            if weight != 0:
                products.append(times((self.board.probability(effect, (*self.known, *case)), weight)))
        return plus(products)
