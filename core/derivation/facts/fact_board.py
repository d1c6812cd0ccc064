"""A board for facts, which have no tables: a probability is what their solutions make it."""

from collections.abc import Sequence

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import Board
from probtui.core.models.fact_examples import value_in
from probtui.core.models.fact_solutions import Part
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event


class FactBoard(Board):
    def __init__(self, facts: Facts, part: Part | None = None) -> None:
        """With a part, its solutions alone count."""
        super().__init__(facts.network, "exact")
        self.facts = facts
        self.part = part
        self.most_cells_at_once = 0  # there is no engine to ask for a whole table

    def probability(self, events: Sequence[Event], given: Sequence[Event] = ()) -> Number:
        query = Conditional(tuple(events), tuple(given))
        value = value_in(self.facts, self.part, query) if self.part else self.facts.answer(query).only
        if value is None:
            raise ProbError(f"the facts leave {query} open")
        return value
