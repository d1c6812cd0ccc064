"""The one way in for a statistic such as E[X | e]. Its probabilities come from any method."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from probtui.core.analysis.laws import Laws
from probtui.core.analysis.moments import Moments
from probtui.core.base import limits, progress
from probtui.core.base.errors import ImpossibleError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import approximate, is_formula
from probtui.core.derivation.board import assignments, names_of
from probtui.core.derivation.moment_board import MomentBoard
from probtui.core.derivation.statistics import case_steps, inner_steps, statistic_steps
from probtui.core.document.answers import Display, Json, Numbers, Working
from probtui.core.document.step import Step
from probtui.core.methods.asking import NO_ROWS, in_case
from probtui.core.methods.method import Method
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.query import Query
from probtui.core.probability.random_variables import variables_of
from probtui.core.probability.statistic import Statistic
from probtui.core.probability.variable import labels, world_count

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
    is_estimate = method is not None and not method.is_exact
    limits.STATISTIC_CASES.check(world_count(columns))
    variables = variables_of(statistic.parts)

    rows, boards, impossible = [], [], None
    for world in progress.tracked("going through the cases", list(assignments(columns))):
        laws = Laws(model, in_case(given, world), mode, answers.rows)
        if is_estimate and world_count(variables) <= _MOST_SAMPLED_WORLDS:
            laws.sampled = variables
        moments = Moments(laws, takes_short_cuts=method is None)
        try:
            value = moments.value_of(statistic)
        except ImpossibleError as error:
            impossible = error
            continue
        if (is_estimate or mode == "float") and not is_formula(value):
            value = approximate(value)
        rows.append(Row(labels(columns, world.values()), value))
        boards.append(MomentBoard(moments, answers.numbers))
    if impossible and not rows:
        raise impossible

    def steps() -> list[Step]:
        own = (
            case_steps(statistic, boards, [row.value for row in rows])
            if columns
            else statistic_steps(statistic, boards[0])
        )
        return [*inner_steps(inner), *own]

    numbers = Numbers(
        title=statistic.title(given),
        rows=rows,
        columns=names_of(columns),
        notes=[*([NO_ROWS] if impossible else []), *(["In bits."] if statistic.is_in_bits else [])],
        display=Display(bars=False),
        working=Working(steps),
        lit=Step("", [], variables=names_of(variables)),
    )
    return _as_estimate(numbers, statistic, boards, answers) if is_estimate else numbers


def _as_estimate(numbers: Numbers, statistic: Statistic, boards: Sequence[MomentBoard], answers: _Answers) -> Numbers:
    """With the method's own account of its samples. Its errors are those of probabilities, so they give way."""
    found = list(answers.found.values())
    notes = [note.partition(" Standard error")[0] for note in found[0].notes] if found else []
    cautions = [note for other in found[1:] for note in other.notes[1:]]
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
