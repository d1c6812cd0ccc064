"""The working behind a most probable assignment: max-product elimination, and traceback (Koller and Friedman, 13.2)."""

from collections.abc import Iterator, Sequence

import numpy as np

from probtui.core.base.expression import Term, equation, over, summed, times
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import close, is_approximate, product
from probtui.core.derivation import conditions
from probtui.core.derivation.board import MOST_EXACT_PRODUCTS, Board, Work, names_of
from probtui.core.derivation.elimination import eliminate
from probtui.core.derivation.factors import Named, grouped, initial_factors
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Step
from probtui.core.inference.explanations import MOST_TIES, Explanation, most_probable, unexplained
from probtui.core.inference.grounding import grounding
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.events import Event, Observed, as_events, separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, labels

_MOST_SHOWN_STATES = 12  # columns that fit on a line
_MOST_VARIABLES_ACROSS = 6  # an assignment of more is too wide for a row, so it stands on end
_MOST_UPRIGHT_TIES = 4  # side by side
_BEST = Term("best")


def best_assignment(model: Model, name: str, variables: Sequence[Variable] | None, given: Query, mode: Mode) -> Numbers:
    """The answer to the command `name`: a row for each best assignment. With no variables, of all that are unknown."""
    with grounding(model, given._replace(targets=tuple(variables or ())), mode) as grounded:
        chosen = variables or unexplained(grounded)
        found = most_probable(grounded.network, chosen, grounded.evidence, mode)

    def steps() -> list[Step]:
        board = Board(grounded.network, mode)
        return [*conditions.opening(grounded, mode), *derive(board, chosen, grounded.evidence, found)]

    rows = [Row(labels(chosen, world.values()), found.probability) for world in found.worlds]
    is_upright = len(chosen) > _MOST_VARIABLES_ACROSS
    return Numbers(
        title=given.titled(name),
        columns=names_of(chosen),
        rows=rows,
        notes=_tie_notes(len(rows)),
        figures=[_upright(chosen, rows[:_MOST_UPRIGHT_TIES])] if is_upright else [],
        display=Display(keyless=is_upright),
        gist="best",
        working=Working(steps),
    )


def _tie_notes(count: int) -> list[str]:
    if count == MOST_TIES:
        return [f"A tie of {count} or more."]
    return [f"A tie of {count}."] if count > 1 else []


def _upright(variables: Sequence[Variable], rows: Sequence[Row]) -> Grid:
    """A line for each variable, and a column for each assignment."""
    states = zip(*(row.key for row in rows))
    return Grid([], [(Marked(variable.name, "name"), *line) for variable, line in zip(variables, states)])


def derive(board: Board, variables: Sequence[Variable], evidence: Sequence[Event], found: Explanation) -> list[Step]:
    observed, compound = separate(evidence)
    result = _result_step(board, evidence, found)
    if compound:
        return [Step("Max-product", ["The trace is shown only for evidence that fixes variables."]), result]

    work = Work(board, [variable for variable in variables if variable not in observed], observed, conditional=False)
    factors, listing = initial_factors(work)
    sums, remaining = eliminate(factors, _in_order(work.hidden, found.order))
    maxima, remaining = eliminate(remaining, _in_order(work.targets, found.order), np.maximum, len(factors) + len(sums))
    # The work's own estimate is for a table over all the targets, which is never made here.
    products = sum(factor.joined_size for factor in (*sums, *maxima))
    work.shows_exactly = not is_approximate(found.weight) and products < MOST_EXACT_PRODUCTS

    def eliminations() -> Iterator[Step]:
        for factor in sums:
            yield factor.step(f"Sum out {factor.gone[0].name}")
        for factor in maxima:
            yield factor.step(f"Maximise out {factor.gone[0].name}")

    def trace_back() -> Iterator[Step]:
        return (_choice_step(factor, found.worlds[0]) for factor in reversed(maxima))

    joint = board.p((*work.targets, *work.hidden, *evidence))
    goal = summed(names_of(work.targets), summed(names_of(work.hidden), joint), "max")
    count = len(sums) + len(maxima)
    return [
        Step("Goal", ["Dividing by P(evidence) does not move the maximum.", equation(_BEST, goal)]),
        listing,
        *grouped("Eliminate", "Sums first, since a maximum cannot move past one.", count, eliminations),
        Step("Maximum", [equation(_BEST, times(factor.term for factor in remaining), found.weight)]),
        Step("Trace back", ["In reverse, the state that gave each maximum:"], trace_back),
        result,
    ]


def _in_order(variables: Sequence[Variable], order: Sequence[Variable]) -> list[Variable]:
    """The variables in the engine's order, and then any that it had no need to eliminate."""
    wanted = set(variables)
    return [variable for variable in dict.fromkeys((*order, *variables)) if variable in wanted]


def _choice_step(factor: Named, best: Observed) -> Step:
    """The score of each state of the variable that was maximised out, with the others at their best."""
    (variable,) = factor.gone
    scores = []
    for state in range(variable.size):
        world = {**best, variable: state}
        scores.append(product(part.factor().at(world) for part in factor.inputs))
    chosen = best[variable]
    text = f"{variable.name}={variable.states[chosen]}"
    if any(close(score, scores[chosen]) for state, score in enumerate(scores) if state != chosen):
        text += ", in a tie"
    grid = Grid(variable.states[:_MOST_SHOWN_STATES], [scores[:_MOST_SHOWN_STATES]])
    return Step(variable.name, [text, grid], variables=[variable.name])


def _result_step(board: Board, evidence: Sequence[Event], found: Explanation) -> Step:
    best = as_events(found.worlds[0])
    if not evidence:
        return Step("Result", [equation(board.p(best), found.probability)])
    symbols = over(board.p((*best, *evidence)), board.p(evidence))
    numbers = over(found.weight, found.evidence_weight)
    return Step("Result", [equation(board.p(best, evidence), symbols, numbers, found.probability)])
