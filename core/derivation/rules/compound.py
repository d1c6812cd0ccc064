"""The working for `or`, `not`, `in {…}` and comparisons: one rule of logic, and then a line for each of its parts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from probtui.core.base.expression import Expression, concluding, equation
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.results import RESULT
from probtui.core.derivation.rules import logic
from probtui.core.document.step import Detail, Step
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event

Part = Callable[[Conditional, Number], Step]  # a probability as one line

_MOST_NAMED_CASES = 4  # in a sum of symbols; more are named only on their own lines
_MOST_ADDED_CASES = 40  # each takes a query, so more are worked out only when they are opened
# Of a compound part whose own parts show. Inclusion–exclusion triples with each further `or`.
_MOST_VARIABLES = {Detail.KEY: 4, Detail.ALL: 8}


def derive(board: Board, query: Conditional, split: logic.Split, value: Number, part: Part) -> list[Step]:
    """The rule in symbols, its parts, and then the rule in numbers."""
    goal = board.p(query.events, query.evidence)
    symbols, numbers = _sides(board, query, split)
    claim = equation(goal, symbols) if symbols else f"It holds in {len(split.added):,} cases, which exclude each other."
    rule = _opening_into_parts(Step(split.rule, [claim], opens_at=Detail.BRIEF), board, query, split, part)
    return [rule, Step(RESULT, [concluding(equation(goal, numbers, value))])]


def as_one_step(rule: str, board: Board, query: Conditional, split: logic.Split, value: Number, part: Part) -> Step:
    """For a compound event that is only a part of the question."""
    claim = equation(board.p(query.events, query.evidence), *_sides(board, query, split), value)
    opens_at = next((detail for detail, most in _MOST_VARIABLES.items() if len(query.asked) <= most), Detail.BY_HAND)
    return _opening_into_parts(Step(rule, [claim], opens_at=opens_at), board, query, split, part)


def _sides(board: Board, query: Conditional, split: logic.Split) -> tuple[Expression | None, Expression | None]:
    """The rule's right side in symbols and in numbers; None for either that would be too long."""

    def symbol(events: Sequence[Event]) -> Expression:
        return board.p(events, query.evidence) if events else 1

    def number(events: Sequence[Event]) -> Number:
        return _chance(board, events, query.evidence)

    symbols = split.written(symbol) if 0 < len(split.added) <= _MOST_NAMED_CASES else None
    return symbols, split.written(number) if len(split.added) <= _MOST_ADDED_CASES else None


def _opening_into_parts(step: Step, board: Board, query: Conditional, split: logic.Split, part: Part) -> Step:
    def each_part() -> Iterator[Step]:
        for events in filter(None, split.parts):
            yield part(Conditional(events, query.evidence), _chance(board, events, query.evidence))

    opens_at = step.opens_at if len(split.added) <= _MOST_ADDED_CASES else max(step.opens_at, Detail.ALL)
    return replace(step, expand=each_part if split.parts else None, opens_at=opens_at, variables=names_of(query.asked))


def _chance(board: Board, events: Sequence[Event], given: Sequence[Event]) -> Number:
    """The empty conjunction is certain."""
    return board.probability(events, given) if events else 1
