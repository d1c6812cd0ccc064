"""A probability's own arithmetic in a single line, for when it is only a part of a larger question."""

from probtui.core.base.expression import Expression, over
from probtui.core.derivation import outcomes
from probtui.core.derivation.board import Board, Work
from probtui.core.derivation.nested_sum import NestedSum
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import separate

_MOST_TERMS = 200  # in all; the inner sums of a larger one would mean nothing to a reader


def arithmetic(board: Board, query: Conditional) -> Expression | None:
    """For P(events | evidence). None, where no one line would do."""
    space = outcomes.space_for(board, query)
    if space:
        return outcomes.arithmetic(space, query.events, query.evidence)
    if query.evidence:
        return _quotient(board, query)
    fixed, compound = separate(query.events)
    if compound:
        return None
    work = Work(board, (), fixed, conditional=False)
    return NestedSum(work).arithmetic(work.observed) if work.term_count <= _MOST_TERMS else None


def _quotient(board: Board, query: Conditional) -> Expression | None:
    """P(a, e) / P(e)."""
    if board.lacks_rows:
        return None
    return over(board.probability((*query.events, *query.evidence)), board.probability(query.evidence))
