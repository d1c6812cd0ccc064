"""A probability's own arithmetic in a single line, for when it is only a part of a larger question."""

from probtui.core.base.expression import Expression, over
from probtui.core.derivation.board import Board
from probtui.core.derivation.rules import outcomes
from probtui.core.derivation.rules.nested_sum import NestedSum
from probtui.core.derivation.work import Work
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import separate

_MOST_TERMS = 200  # in all; the inner sums of a larger one would mean nothing to a reader
_MOST_SHOWN_TERMS = 16  # up to here its inner sums take a few lines


def arithmetic(board: Board, query: Conditional) -> Expression | None:
    """For P(events | evidence). None, where no one line would do."""
    space = outcomes.space_for(board, query)
    if space:
        return outcomes.arithmetic(space, query.events, query.evidence)
    if query.evidence:
        return _quotient(board, query)
    work = _small_sum(board, query)
    return NestedSum(work).arithmetic(work.observed) if work else None


def with_inner_sums(board: Board, query: Conditional) -> Work | None:
    """The sum, if some numbers in its one line are sums themselves, and few enough to show."""
    if query.evidence or not board.has_arrows or outcomes.space_for(board, query):
        return None
    work = _small_sum(board, query)
    return work if work and work.term_count <= _MOST_SHOWN_TERMS and NestedSum(work).depth > 1 else None


def _small_sum(board: Board, query: Conditional) -> Work | None:
    fixed, compound = separate(query.events)
    work = None if compound else Work(board, (), fixed, conditional=False)
    return work if work and work.term_count <= _MOST_TERMS else None


def _quotient(board: Board, query: Conditional) -> Expression | None:
    """P(a, e) / P(e)."""
    if board.lacks_rows:
        return None
    return over(board.probability((*query.events, *query.evidence)), board.probability(query.evidence))
