"""The working for a probability: intervals are standardised and read from Φ, and then the cases are added up."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np

from probtui.core.base.expression import (
    Call,
    Equation,
    Expression,
    Term,
    concluding,
    equation,
    minus,
    over,
    plus,
    times,
)
from probtui.core.base.functions.powers import sqrt
from probtui.core.base.numbers import Number, difference, is_formula, product, quotient, total
from probtui.core.derivation.board import assignments
from probtui.core.derivation.continuous.areas import area_claim
from probtui.core.derivation.continuous.cases import Cases
from probtui.core.derivation.continuous.integrals import non_gaussian_steps, shown, summary
from probtui.core.derivation.rules.logic import truth_in
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.continuous.discretisation import Discretisation
from probtui.core.inference.continuous.hybrid import Hybrid
from probtui.core.inference.continuous.marginals import Marginal, NormalMarginal
from probtui.core.inference.continuous.non_gaussian_solution import NonGaussianSolution
from probtui.core.inference.continuous.sums import WeightedSum
from probtui.core.inference.continuous.weights import rounded
from probtui.core.probability.conditional import Row
from probtui.core.probability.continuous.intervals import Span
from probtui.core.probability.events import And, Event, Observed, as_events, mentioned, separate

_MOST_OUTCOMES = 16  # that are worked one by one


def z_score(bound: Number, marginal: Marginal) -> tuple[Expression, Number]:
    """(x − μ) / σ, as it is written and as a number."""
    deviation = sqrt(marginal.variance)
    written = Call("sqrt", marginal.variance) if rounded(deviation) is not deviation else deviation
    top = bound if marginal.mean == 0 else minus(bound, marginal.mean)
    gap = difference(bound, marginal.mean)
    value = quotient(gap, deviation if is_formula(gap) else rounded(deviation))
    return (top if deviation == 1 else over(top, written)), value


def _area(low: Expression | None, high: Expression | None) -> Expression:
    upper = 1 if high is None else Call("Phi", high)
    return upper if low is None else minus(upper, Call("Phi", low))


def _runs(bins: Discretisation, events: Sequence[Event], case: Observed) -> list[Span]:
    """The intervals in which the events hold, in this case. Single points have no weight."""
    world = {variable.name: np.asarray(state) for variable, state in case.items()}
    world[bins.variable.name] = np.arange(len(bins.spans))
    holds = np.broadcast_to(And(events).holds(world), len(bins.spans))
    runs = []
    for is_true, pairs in groupby(zip(bins.spans[::2], holds[::2]), key=lambda pair: pair[1]):
        spans = [span for span, _ in pairs]
        if is_true:
            runs.append(Span(spans[0].low, spans[-1].high))
    return runs


def interval_line(cases: Cases, events: Sequence[Event], case: Observed, value: Number) -> Claim:
    """P(events | case), as an area where they bound one quantity: by Φ, if it is normal."""
    given = [cases.name(case)] if case else []
    symbol = Term("P", tuple(map(cases.board.name, events)), (*given, *cases.before_intervals), value)
    discretised = [
        (block, *pair) for block, pair in cases.hybrid.discretised.items() if pair[0].variable in mentioned(events)
    ]
    if len(discretised) != 1:
        return equation(symbol, value)
    ((block, bins, form),) = discretised
    marginal = cases.solution(cases.hybrid.solved[block], case).marginal(form)
    if isinstance(marginal, WeightedSum):
        return area_claim(symbol, marginal, _runs(bins, events, case), value)
    if not isinstance(marginal, NormalMarginal) or marginal.variance == 0:
        return equation(symbol, value)
    written, standardised = [], []
    for run in _runs(bins, events, case):
        (written_low, low), (written_high, high) = (
            (None, None) if bound is None else z_score(bound, marginal) for bound in run
        )
        written.append(_area(written_low, written_high))
        standardised.append(_area(low, high))
    return equation(symbol, plus(written), plus(standardised), value)


def _has_interval(cases: Cases, events: Sequence[Event]) -> bool:
    return any(bins.variable in mentioned(events) for bins in cases.hybrid.discretisations)


def chances_by_case(cases: Cases, events: Sequence[Event]) -> tuple[list[Number], list[Claim]]:
    """The chance of the events in each case, with a line for each that takes any working."""
    chances = [cases.shown(cases.chance(events, case)) for case, _ in cases.weighted]
    if not _has_interval(cases, events):
        return chances, []
    return chances, [interval_line(cases, events, case, chance) for (case, _), chance in zip(cases.weighted, chances)]


def summed_over(cases: Cases, chances: Sequence[Number]) -> tuple[Expression, Number]:
    """The law of total probability."""
    pairs = [(cases.shown(weight), chance) for (_, weight), chance in zip(cases.weighted, chances) if chance != 0]
    terms = (times(factor for factor in pair if factor != 1) for pair in pairs)
    return plus(terms), total(map(product, pairs))


def evidence_steps(cases: Cases) -> tuple[list[Step], Number]:
    """The probability of the intervals that are given."""
    if not cases.intervals:
        return [], 1
    chances, claims = chances_by_case(cases, cases.intervals)
    written, value = summed_over(cases, chances)
    if cases.variables:
        symbol = Term("P", tuple(map(cases.board.name, cases.intervals)), cases.before_intervals, value)
        claims.append(equation(symbol, written, value))
    return [Step("The chance of the evidence", claims)], value


def _prediction_steps(cases: Cases, events: Sequence[Event], value: Number) -> list[Step]:
    """The chance of a child's outcome is its likelihood, so only the outcomes that are asked for need working."""
    asked = {}
    for states, solution in cases.predicted().items():
        case = dict(zip(cases.variables, states))
        if truth_in(And(events), case):
            asked[cases.name(case)] = solution
    if not 0 < len(asked) <= _MOST_OUTCOMES or cases.hybrid.query.interventions:
        return []
    steps = [
        Step(f"Case {name}", [summary(solution, True)], partial(non_gaussian_steps, solution, True, False), Detail.KEY)
        for name, solution in asked.items()
    ]
    symbol = Term("P", tuple(map(cases.board.name, events)), cases.given, value)
    chances = plus(shown(solution.likelihood) for solution in asked.values()) if len(asked) > 1 else None
    result = Step("Total probability", [concluding(equation(symbol, chances, value))])
    return [*steps, result] if len(steps) > 1 else [*steps[0].each_substep(), result]


def _worked(written: Expression, evidence: Number, cases: Cases) -> Expression | None:
    """Nothing, if it is one rounded number, which the answer would only repeat."""
    if cases.intervals:
        return over(written, evidence)
    return None if isinstance(written, float) else written


def probability_steps(hybrid: Hybrid, rows: Sequence[Row]) -> list[Step]:
    asked = hybrid.query.own_part
    events = list(map(hybrid.discretisations.discrete, asked.events))
    cases = Cases(hybrid, [*asked.targets, *mentioned(events)])
    prediction = [] if asked.targets else _prediction_steps(cases, events, rows[0].value)
    if prediction:
        return prediction
    steps = cases.steps()
    if cases.are_too_many:
        return steps
    given_steps, evidence = evidence_steps(cases)
    solutions = (solution for block in hybrid.discretised for solution in hybrid.solved[block].solutions.values())
    rule = "Area" if any(isinstance(solution, NonGaussianSolution) for solution in solutions) else "Standardise"
    areas: list[Claim] = []
    results: list[Claim] = []
    for world, row in zip(assignments(asked.targets), rows):
        left = [*as_events(world), *events]
        symbol = Term("P", tuple(map(cases.board.name, left)), cases.given, row.value)
        if not cases.variables and not cases.intervals:
            line = interval_line(cases, left, {}, row.value)
            return [*steps, Step(rule, [concluding(line) if isinstance(line, Equation) else line])]
        chances, lines = chances_by_case(cases, [*left, *cases.intervals])
        areas += lines if _has_interval(cases, events) else []
        written, _ = summed_over(cases, chances)
        results.append(concluding(equation(symbol, _worked(written, evidence, cases), row.value)))
    fixed, compound = separate(events)
    asks_for_cases = not hybrid.discretised and not compound and [*asked.targets, *fixed] == cases.variables
    if asks_for_cases and steps and steps[-1].rule == "Normalise":  # it has found each of them
        return steps
    last = Step("Conditioning" if cases.intervals else "Total probability", results)
    return [*steps, *given_steps, *([Step(rule, areas)] if areas else []), last]
