"""Facts as linear equations in the weights of the possible worlds."""

from collections.abc import Iterator, Sequence
from itertools import islice

from probtui.core.base.expression import Expression, Term, equation, over, plus, times
from probtui.core.base.numbers import board_text
from probtui.core.derivation.board import Board, names_of
from probtui.core.document.figures import Cell, Grid
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.models.facts import Facts, Range
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event
from probtui.core.probability.variable import labels, worlds

_LISTED_WORLDS = 16  # those of four propositions


def derive(board: Board, facts: Facts, query: Conditional, bounds: Range) -> list[Step]:
    """The working that always applies: the unknowns, the equations, and the bounds that they give."""

    def weight(events: Sequence[Event]) -> Expression:
        if not events:
            return 1
        return plus(_unknown(place) for place, inside in enumerate(facts.worlds(events)) if inside)

    def equations() -> Iterator[Step]:
        for known, value in facts.facts:
            right = times((value, weight(known.evidence))) if known.evidence else value
            yield Step("", [equation(weight((*known.events, *known.evidence)), right)])

    listed = enumerate(islice(worlds(facts.variables), _LISTED_WORLDS))
    rows: list[list[Cell]] = [[_unknown(place), *labels(facts.variables, world)] for place, world in listed]
    grid = Grid(["", *names_of(facts.variables)], rows, facts.count - len(rows))
    goal = board.p(query.left, query.right)
    inside = weight((*query.events, *query.evidence))
    low, high = bounds
    outcome: Claim = equation(goal, low)
    if low < high:
        outcome = f"The least value that the equations allow is {board_text(low)}, and the greatest {board_text(high)}."
    return [
        Step("Possible worlds", ["Each has an unknown weight. None is negative, and they sum to 1.", grid]),
        Step("The facts", ["Each is an equation in the weights:"], equations, Detail.BRIEF),
        Step("The question", [equation(goal, over(inside, weight(query.evidence)) if query.evidence else inside)]),
        Step("Result", [outcome]),
    ]


def _unknown(place: int) -> Term:
    return Term(f"w{place + 1}")
