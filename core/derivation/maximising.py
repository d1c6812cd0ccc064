"""The working behind a most probable assignment: max-product elimination, and traceback (Koller and Friedman, 13.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from probtui.core.base.expression import Expression, concluding, equation, over, times
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import is_approximate
from probtui.core.base.words import listed
from probtui.core.derivation import conditions
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.derive import Deriver
from probtui.core.derivation.factoring.elimination import Elimination
from probtui.core.derivation.factoring.elimination_stage import EliminationTrace
from probtui.core.derivation.factoring.factors import best_states, factor_step, factors_step, grouped, opening_level
from probtui.core.derivation.factoring.named import NamedFactor, nested
from probtui.core.derivation.results import RESULT
from probtui.core.derivation.work import MOST_EXACT_PRODUCTS, Work
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.figures import Grid, Marked, Sentence
from probtui.core.document.step import Detail, Step
from probtui.core.inference.explanations import MOST_TIES, Explanation, most_probable, unexplained
from probtui.core.inference.grounding import grounding
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import Event, Observed, as_events, separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, labels

_MOST_VARIABLES_ACROSS = 6  # an assignment of more is too wide for a row, so it stands on end
_MOST_UPRIGHT_TIES = 4  # side by side


def best_assignment(model: Model, name: str, variables: Sequence[Variable] | None, given: Query, mode: Mode) -> Numbers:
    """The answer to the command `name`: a row for each best assignment. With no variables, of all that are unknown."""
    with grounding(model, given._replace(targets=tuple(variables or ())), mode) as grounded:
        chosen = variables or unexplained(grounded)
        found = most_probable(grounded.model, chosen, grounded.evidence, mode)

    def steps() -> list[Step]:
        board = Board(grounded.model, mode)
        return [*conditions.opening(grounded, mode), *derive(board, chosen, grounded.evidence, found)]

    rows = [Row(labels(chosen, world.values()), found.probability) for world in found.worlds]
    is_upright = len(chosen) > _MOST_VARIABLES_ACROSS
    return Numbers(
        title=given.titled(name),
        columns=names_of(chosen),
        rows=rows,
        notes=[*_tie_notes(len(rows)), *model.assumptions(given._replace(targets=tuple(variables or ())))],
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
    if any(table.is_wide for table in board.model.factors((*variables, *observed))):
        reason = "What the next draw brings depends only on the counts so far, so keep the best way to each."
        return [Step("Max-product", [reason]), *_result_steps(board, evidence, found)]
    if compound:
        return [
            Step("Max-product", ["The trace is shown only for evidence that fixes variables."]),
            *_result_steps(board, evidence, found),
        ]

    work = Work(board, [variable for variable in variables if variable not in observed], observed, conditional=False)
    elimination = Elimination(work)
    turns = [elimination.turn(variable) for variable in _in_order(work.hidden, found.order)]
    turns += [elimination.turn(variable, np.maximum) for variable in _in_order(work.targets, found.order)]
    # The work's own estimate is for a table over all the targets, which is never made here.
    products = sum(factor.joined_size for factor in elimination.made)
    work.shows_exactly = not is_approximate(found.weight) and products < MOST_EXACT_PRODUCTS
    level = opening_level(elimination.made)
    best = found.worlds[0]
    trace = EliminationTrace(work, elimination.given, elimination.made)

    def eliminations() -> Iterator[Step]:
        for count, (factor, remaining) in enumerate(turns, 1):
            verb = "Sum out" if factor.operation is np.add else "Max out"
            step = factor_step(f"{verb} {factor.gone[0].name}", factor, board, level)
            step.claims = [*step.claims, remaining]
            step.exhibit = partial(trace.after, count)
            yield step

    def trace_back() -> Iterator[Step]:
        maxima = [factor for factor in elimination.made if factor.operation is np.maximum]
        return (_choice_step(board, factor, best) for factor in reversed(maxima))

    steps = [
        _goal_step(work),
        replace(factors_step(work, elimination.given), exhibit=trace.at_start),
        *grouped("Eliminate", "Sums first, since a maximum cannot move past one.", len(turns), eliminations),
    ]
    if work.targets:
        opens_at = Detail.ALL if level == Detail.ALL else Detail.BRIEF
        steps.append(Step("Trace back", ["In reverse, the state that gave each maximum:"], trace_back, opens_at))
        steps[-1].is_walked_into = True
    joint = board.weight(as_events({**best, **observed}))
    maximum = equation(joint, times(factor.term for factor in elimination.remaining.values()), found.weight)
    if not evidence and board.has_arrows:
        return [*steps, Step(RESULT, [concluding(maximum)])]
    return [*steps, Step("Maximum", [maximum]), *_result_steps(board, evidence, found)]


def _goal_step(work: Work) -> Step:
    reason = ", since dividing by the probability of the evidence does not move the maximum" if work.evidence else ""
    if not work.board.has_arrows:
        reason = ", since dividing by Z does not move the maximum"
    if len(work.targets) + len(work.hidden) > _MOST_VARIABLES_ACROSS:
        return Step("Goal", [f"The assignment whose joint probability is greatest{reason}."])
    dummies = work.board.dummies([*work.targets, *work.hidden])
    goal: Expression = work.board.weight((*dummies.values(), *work.evidence))
    goal = nested("Σ", [dummies[variable].letter for variable in work.hidden], goal)
    goal = nested("max", [dummies[variable].letter for variable in work.targets], goal)
    return Step("Goal", [Sentence([goal, reason])])


def _in_order(variables: Sequence[Variable], order: Sequence[Variable]) -> list[Variable]:
    """The variables in the engine's order, and then any that it had no need to eliminate."""
    wanted = set(variables)
    return [variable for variable in dict.fromkeys((*order, *variables)) if variable in wanted]


def _choice_step(board: Board, factor: NamedFactor, best: Observed) -> Step:
    """The state of the variable that was maximised out, with the later ones at their best."""
    (variable,) = factor.gone
    chosen = variable.states[best[variable]]
    others = [label for label in best_states(factor, best) if label != chosen]
    tie = f", in a tie with {listed(others)}" if others else ""
    claim = Sentence(["gives ", equation(factor.at(best, board), factor.factor().at(best)), tie])
    return Step(f"{variable.name}={chosen}", [claim], variables=[variable.name])


def _result_steps(board: Board, evidence: Sequence[Event], found: Explanation) -> list[Step]:
    """The best assignment's joint probability, divided by that of the evidence."""
    divisor = equation(board.p(evidence) if board.has_arrows else board.z(evidence), found.evidence_weight)
    division = over(found.weight, found.evidence_weight)
    result = equation(board.p(as_events(found.worlds[0]), evidence), division, found.probability)

    def reasons() -> list[Step]:
        return Deriver(board).derive(Conditional(tuple(evidence)), [Row((), found.evidence_weight)])

    expand = reasons if evidence and board.has_arrows else None
    return [Step("Normaliser", [divisor], expand, Detail.ALL), Step(RESULT, [concluding(result)])]
