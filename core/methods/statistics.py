"""The one way in for a statistic such as E[X | e]. Its probabilities come from any method."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from probtui.core.analysis.laws import Laws, OpenError
from probtui.core.analysis.moments import Moments
from probtui.core.base import limits, progress
from probtui.core.base.errors import ImpossibleError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, approximate, as_real, exact_text, is_formula
from probtui.core.derivation.board import assignments, names_of
from probtui.core.derivation.moments.moment_board import MomentBoard
from probtui.core.derivation.moments.statistics import inner_steps, statistic_steps
from probtui.core.document.answers import Display, Json, Numbers, Working
from probtui.core.document.step import Step
from probtui.core.methods.asking import NO_ROWS, refuse_repeated_columns, with_reason_for_floats
from probtui.core.methods.fact_statistics import Bounded
from probtui.core.methods.method import Method
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.query import Query, in_case
from probtui.core.probability.random_variables import RandomVariable, variables_of
from probtui.core.probability.statistic import Statistic, shortened
from probtui.core.probability.variable import labels, world_count

_MOST_CAUTIONS = 4  # about the estimates of probabilities, of which there may be hundreds
_MOST_SAMPLED_WORLDS = 100_000  # in the one table from which an estimate is taken; past this, each term has its own


class _Answers:
    """The answers to the queries that a statistic has needed, kept for its working and its notes."""

    def __init__(self, ask: Callable[[Query], Numbers]) -> None:
        self._ask = ask
        self.found: dict[Hashable, Numbers] = {}

    def numbers(self, query: Query) -> Numbers:
        key = (query.targets, query.evidence, query.interventions)  # the standing events are the same for all
        if key not in self.found:
            self.found[key] = self._ask(query)
        return self.found[key]

    def rows(self, query: Query) -> Sequence[Row]:
        return self.numbers(query).rows


class _Case(NamedTuple):
    """One row of the answer; or two, for the ends of a range."""

    key: tuple[str, ...]
    board: MomentBoard
    value: Number | None  # None if the facts leave it open
    bounded: Bounded | None = None  # if it took a linear program

    def rows(self, as_range: bool) -> list[Row]:
        if self.bounded and as_range:
            return [Row((*self.key, *end), value) for end, value in self.bounded.ends]
        assert self.value is not None
        return [Row((*self.key, *end), self.value) for end in ([("low",), ("high",)] if as_range else [()])]


def ask_statistic(
    model: Model,
    statistic: Statistic,
    given: Query,
    mode: Mode,
    ask: Callable[[Query], Numbers],
    method: Method | None = None,
    inner: Sequence[Numbers] = (),
) -> Numbers:
    """With a row for each state of the bare conditions. `inner` are the answers that its expression holds."""
    answers, columns = _Answers(ask), given.columns
    refuse_repeated_columns(given)
    limits.STATISTIC_CASES.check(world_count(columns))
    cases, impossible = [], None
    for world in progress.tracked("going through the cases", list(assignments(columns))):
        laws = Laws(model, in_case(given, world), mode, answers.rows)
        try:
            cases.append(_case(labels(columns, world.values()), statistic, laws, answers, method))
        except ImpossibleError as error:
            impossible = error
    if impossible and not cases:
        raise impossible

    notes = [note for case in cases if case.bounded for note in case.bounded.notes]
    if impossible:
        notes.append(NO_ROWS)
    if statistic.is_in_bits:
        notes.append("In bits.")
    assumptions = model.assumptions(given._replace(targets=variables_of(statistic.parts)))
    is_open = any(case.value is None for case in cases)
    numbers = Numbers(
        title=statistic.title(given),
        question=None if shortened(statistic.subject) == statistic.subject else statistic.title(given, is_whole=True),
        rows=[row for case in cases for row in case.rows(is_open)],
        columns=names_of(columns),
        notes=list(dict.fromkeys((*notes, *assumptions))),
        assumptions=assumptions,
        display=Display(bars=False),
        working=Working(lambda: [*inner_steps(inner), *_steps(statistic, cases)]),
        lit=Step("", [], variables=names_of(variables_of(statistic.parts))),
    )
    if method is None or method.is_exact:
        return numbers
    return _as_estimate(numbers, statistic, [case.board for case in cases], answers)


def ask_law(model: Model, x: RandomVariable, given: Query, mode: Mode, ask: Callable[[Query], Numbers]) -> Numbers:
    """P(x | given), with a row for each value that can occur, and no table for x itself."""
    answers = _Answers(ask)
    law = Laws(model, given, mode, answers.rows).law(x)
    limits.ANSWER_ROWS.check(len(law))
    reason = f"The probability of each value of {x.text} is the sum over the cases that give it."
    numbers = Numbers(
        title=f"P({given.titled(x.text)})",
        rows=[Row((str(exact_text(value)),), law[value]) for value in sorted(law, key=as_real)],
        columns=[x.text],
        working=Working(lambda: [*inner_steps(list(answers.found.values())), Step("Adding up", [reason])]),
        lit=Step("", [], variables=names_of(x.variables)),
    )
    return with_reason_for_floats(numbers, model, [given], mode)


def _case(key: tuple[str, ...], statistic: Statistic, laws: Laws, answers: _Answers, method: Method | None) -> _Case:
    variables = variables_of(statistic.parts)
    is_estimate = method is not None and not method.is_exact
    if is_estimate and world_count(variables) <= _MOST_SAMPLED_WORLDS:
        laws.sampled = variables
    board = MomentBoard(Moments(laws, takes_short_cuts=method is None), answers.numbers)
    try:
        value = board.moments.value_of(statistic)
    except OpenError as reason:
        bounded = Bounded.of(statistic, board, reason)
        return _Case(key, board, bounded.ends[0].value if bounded.found.is_settled else None, bounded)
    is_float = (is_estimate or laws.mode == "float") and not is_formula(value)
    return _Case(key, board, approximate(value) if is_float else value)


def _steps(statistic: Statistic, cases: Sequence[_Case]) -> list[Step]:
    steps = [step for case in cases if case.bounded for step in case.bounded.steps()]
    settled = [(case.board, case.value) for case in cases if not case.bounded and case.value is not None]
    return [*steps, *statistic_steps(statistic, settled)] if settled else steps


def _as_estimate(numbers: Numbers, statistic: Statistic, boards: Sequence[MomentBoard], answers: _Answers) -> Numbers:
    """With the method's own account of its samples. Its errors are those of probabilities, so they give way."""
    found = list(answers.found.values())
    notes = [note.partition(" Standard error")[0] for first in found[:1] for note in first.notes[:1]]
    cautions = [f"{each.title}: {note}" for each in found for note in each.notes[1:]][:_MOST_CAUTIONS]
    fields: dict[str, Json] = {}
    errors = [_standard_error(statistic, board) for board in boards]
    if notes and None not in errors:
        notes[0] += f" Standard error: {', '.join(f'{error:.2g}' for error in errors)}."
        fields["standard_errors"] = errors
    return replace(numbers, notes=list(dict.fromkeys((*numbers.notes, *notes, *cautions))), fields=fields)


def _standard_error(statistic: Statistic, board: MomentBoard) -> float | None:
    """Of a mean: the standard deviation over the root of the number of effective samples."""
    laws = board.moments.laws
    if statistic.name != "E" or not laws.sampled:
        return None
    effective = board.answer(laws.query(laws.sampled)).fields.get("effective_samples")
    variance = board.moments.variance(*statistic.arguments)
    if not isinstance(effective, float) or is_formula(variance):
        return None
    return math.sqrt(float(variance) / effective)
