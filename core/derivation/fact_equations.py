"""Facts as linear equations in the weights of the possible worlds."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice

from probtui.core.base.expression import Equation, Expression, Term, concluding, equation, over, plus, times
from probtui.core.derivation.board import names_of
from probtui.core.derivation.fact_board import FactBoard
from probtui.core.document.figures import Cell, Grid
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.models.facts import Facts, Range
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event
from probtui.core.probability.variable import labels, worlds

_LISTED_WORLDS = 16  # those of four propositions

Weights = Sequence[Fraction]  # one for each world


def derive(board: FactBoard, query: Conditional, bounds: Range) -> list[Step]:
    """The working that always applies: the unknowns, the equations, and weights that reach each bound."""
    facts, (low, high) = board.facts, bounds
    least, greatest = facts.extremes(query)
    # For a recheck the unknowns stand for one solution, which has to meet every equation.
    unknowns = [Term(f"w{place}", value=weight) for place, weight in enumerate(least, 1)]

    def equations() -> Iterator[Step]:
        for known, value in facts.facts:
            right = times((value, _weight(facts, known.evidence, unknowns))) if known.evidence else value
            yield Step("", [equation(_weight(facts, (*known.events, *known.evidence), unknowns), right)])

    goal = board.p(query.left, query.right)._replace(value=low)
    if low < high:
        solutions = {"least": least, "greatest": greatest}
        results = [Step("Least", [_reached(facts, query, goal, least)])]
        results.append(Step("Greatest", [_reached(facts, query, goal._replace(value=high), greatest)]))
    else:
        solutions = {"weight": least}
        results = [Step("Result", [_reached(facts, query, goal, least)])]
    return [
        Step("Possible worlds", ["Each has a weight. None is negative, and they sum to 1.", _worlds(facts, unknowns)]),
        Step("The facts", ["Each is an equation in the weights:"], equations, Detail.BRIEF),
        Step("The question", [equation(goal, _share(facts, query, unknowns))]),
        Step("Solve", _solved(solutions, unknowns)),
        *results,
    ]


def _weight(facts: Facts, events: Sequence[Event], weights: Sequence[Expression]) -> Expression:
    return plus(weight for weight, inside in zip(weights, facts.worlds(events)) if inside)


def _share(facts: Facts, query: Conditional, weights: Sequence[Expression]) -> Expression:
    inside = _weight(facts, (*query.events, *query.evidence), weights)
    return over(inside, _weight(facts, query.evidence, weights)) if query.evidence else inside


def _reached(facts: Facts, query: Conditional, goal: Term, weights: Weights) -> Equation:
    assert isinstance(goal.value, Fraction)
    numbers = _share(facts, query, weights) if facts.count <= _LISTED_WORLDS else None
    return concluding(equation(goal, numbers, goal.value))


def _worlds(facts: Facts, unknowns: Sequence[Term]) -> Grid:
    listed = zip(unknowns, islice(worlds(facts.variables), _LISTED_WORLDS))
    rows: list[list[Cell]] = [[unknown, *labels(facts.variables, world)] for unknown, world in listed]
    return Grid(["", *names_of(facts.variables)], rows, facts.count - len(rows))


def _solved(solutions: Mapping[str, Weights], unknowns: Sequence[Term]) -> list[Claim]:
    """Of many worlds, only those that weigh anything."""
    rows: list[list[Cell]] = []
    for unknown, *weights in zip(unknowns, *solutions.values()):
        if any(weights) or len(unknowns) <= _LISTED_WORLDS:
            rows.append([unknown, *weights])
    said = "Every solution gives the same answer. Here is one"
    if len(solutions) > 1:
        said = "Of all the solutions, these make the answer least and greatest"
    rest = ", with 0 for the other worlds" if len(rows) < len(unknowns) else ""
    return [f"{said}{rest}:", Grid(["", *solutions], rows)]
