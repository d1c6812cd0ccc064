"""One-way sensitivity analysis of every number in a network at once (Darwiche, chapter 16).

While one cell moves and the rest of its row keeps its proportions, P(q, e) and P(e) are straight lines in it. So their
two slopes give the answer's derivative, and also its exact value wherever the cell goes.
"""

import heapq
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.analysis.slopes import RowSlopes, Slope, family_slopes, noisy_or_slopes, row_slopes
from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number, as_real, close, difference, near_fraction, product, quotient, total
from probtui.core.inference.gradients import Gradients, gradients
from probtui.core.inference.grounding import Grounded, Report, grounding
from probtui.core.inference.guards import impossible
from probtui.core.inference.problem import Problem
from probtui.core.models.heredity import Family
from probtui.core.models.model import Model
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.models.temporal import TemporalModel, as_temporal
from probtui.core.probability.cpd import CPD, refuse_parameters
from probtui.core.probability.draws import refuse_wide
from probtui.core.probability.events import And, Observed, mentioned, separate
from probtui.core.probability.evidence import Jeffrey
from probtui.core.probability.query import Query

_TIE_PLACES = 10  # logarithms that agree so far are a tie, and keep the order of the model


class Influence(NamedTuple):
    """What one number of the model does to the answer P(q | e). Both slopes are multiples of P(e)."""

    source: Slope
    answer: Number
    joint_slope: Number  # of P(q, e)
    evidence_slope: Number
    derivative: Number


class Swing(NamedTuple):
    """The answer after a number has moved down, and after it has moved up. It is None where there is none."""

    lowered: Number | None
    raised: Number | None


class Sensitivity(NamedTuple):
    query: Query
    grounded: Grounded
    answer: Number
    evidence: Number  # its probability
    influences: Sequence[Influence]  # the steepest, in order
    total_count: int  # of all the numbers whose derivative is not 0
    tables: Sequence[CPD]  # that the answer can depend on


def sensitivity(model: Model, query: Query, mode: Mode, most: int) -> Sensitivity:
    """For a query about an event."""
    for item in query.soft:
        if isinstance(item, Jeffrey):
            raise ProbError(
                f"sensitivity holds the evidence still, and the weight of {item} changes with every cell",
                "give it as a likelihood, or use `plot … against` a cell",
            )
    with grounding(model, query, mode) as grounded:
        network, conditional = grounded.network, grounded.conditional
        used = network.factors(mentioned((*conditional.events, *conditional.evidence)))
        refuse_parameters(used, "sensitivity")
        refuse_wide(used, "sensitivity")
        problem = Problem(used, conditional.evidence, asked=And(conditional.events))
        linked = problem.connected(problem.keep)  # the other tables cancel
        tables = [table for table in used if any(part.name in linked for part in table.parts())]
        for table in tables:
            table.require_every_row("the answer could come to rest on it as other cells move")
        free = [table for table in tables if _has_free_numbers(table)]
        try:
            found = gradients(problem, {part.name for table in free for part in table.parts()}, mode)
        except ImpossibleError:
            raise impossible(network, conditional.evidence) from None

    spoken_of, _ = separate((*conditional.events, *conditional.evidence))
    slopes, whole_tables = _slopes(model, free, found, spoken_of)
    influences = [_influence(slope, found) for slope in slopes]
    influences = [influence for influence in influences if influence.derivative != 0]
    # Only the steepest of the cells are worked out in full.
    cells = [
        (-round(steepness, _TIE_PLACES), number, place)
        for number, table_slopes in enumerate(whole_tables)
        for steepness, place in table_slopes.log_steepness()
    ]
    count = len(influences) + len(cells)
    for _, number, place in heapq.nsmallest(most, cells):
        influences.append(_influence(whole_tables[number].slope(place), found))
    influences.sort(key=lambda influence: -abs(near_fraction(influence.derivative)))
    return Sensitivity(query, grounded, found.answer, found.evidence, influences[:most], count, tables)


def _has_free_numbers(table: CPD) -> bool:
    """Soft evidence and interventions are no part of the model, and a function's cells are no estimates."""
    return not isinstance(table, Report) and table.fixed_state is None and not table.formula


def _slopes(
    model: Model, tables: Sequence[CPD], found: Gradients, spoken_of: Observed
) -> tuple[list[Slope], list[RowSlopes]]:
    """For numbers that are no cells, and for ordinary tables. By the chain rule, a number's copies add up."""
    if isinstance(model, Family) and not model.is_edited:
        return list(family_slopes(model, found)), []
    copies: dict[CPD, list[CPD]] = {}
    for table in tables:
        copies.setdefault(_as_typed(model, table), []).append(table)

    slopes: list[Slope] = []
    whole_tables = []
    for typed, alike in copies.items():
        summed: list[Array] = []
        for parts in zip(*(table.parts() for table in alike)):
            summed.append(np.sum([found.by_table[part.name] for part in parts], axis=0))
        if isinstance(typed, NoisyOr):
            slopes += noisy_or_slopes(typed, summed, is_tied=len(alike) > 1)
        else:
            state = spoken_of.get(typed.variable, typed.variable.truth or 0)
            whole_tables.append(row_slopes(typed, summed[0], found, len(alike) > 1, state))
    return slopes, whole_tables


def _as_typed(model: Model, table: CPD) -> CPD:
    """In time, the template's table, which every step repeats."""
    if not isinstance(model, TemporalModel) or model.time_of(table.variable) is None:
        return table
    name = model.timeless_name(table.variable)
    if model.time_of(table.variable) == model.start and not model.starts_like_a_step(name):
        return table
    return model.steps[name]


def _influence(slope: Slope, found: Gradients) -> Influence:
    """By the quotient rule."""
    holds, fails = found.over_evidence(slope.holds), found.over_evidence(slope.fails)
    answer, opposite = map(found.over_evidence, found.weights.tolist())
    gain, loss = product((holds, opposite)), product((fails, answer))
    derivative = 0 if slope.cell is None and close(gain, loss) else difference(gain, loss)
    return Influence(slope, answer, holds, total((holds, fails)), derivative)


def swing(model: Model, influence: Influence, step: Fraction, solve: Callable[[Model], Number]) -> Swing:
    """The number stops at 0 and 1. `solve` answers the query on another model, which only a tied number needs."""
    source, now = influence.source, near_fraction(influence.source.value)

    def answer_at(value: Fraction) -> Number | None:
        if source.is_tied:
            try:
                return solve(_with_change(model, source.changed(value)))
            except ImpossibleError:
                return None
        evidence = total((1, product((influence.evidence_slope, value - now))))
        if as_real(evidence) <= 0:
            return None
        change = quotient(product((influence.derivative, value - now)), evidence)
        # Floats would leave a trace of rounding where the answer falls to 0.
        return 0 if close(difference(0, change), influence.answer) else total((influence.answer, change))

    return Swing(answer_at(max(now - step, Fraction(0))), answer_at(min(now + step, Fraction(1))))


def _with_change(model: Model, change: CPD | Family) -> Model:
    if isinstance(change, Family):
        return change
    temporal = as_temporal(model)
    return temporal.with_network(temporal.network.with_table(change))
