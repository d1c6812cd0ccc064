"""`filter`, `smooth`, `predict` and `viterbi`, in a model with continuous variables.

A normal belief is carried by the Kalman filter, and a discrete one by forward–backward. Any other, such as the mixture
of a switching filter, is asked of the unrolled network while that is small.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.functions.powers import sqrt
from probtui.core.base.lazy_sequence import LazySequence
from probtui.core.base.numbers import Array, approximate, decimal_text, is_formula
from probtui.core.derivation.kalman.figures import band_plot
from probtui.core.derivation.kalman.walk import KalmanWalk
from probtui.core.derivation.kalman.working import KalmanBoard
from probtui.core.derivation.sequences.time_board import given_text
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.continuous.relevance import needs_continuous
from probtui.core.inference.continuous.solution import OnlyEstimableError
from probtui.core.inference.kalman.known import Known, NoRecursionError
from probtui.core.inference.kalman.measured_chain import MeasuredChain, MeasuredTimeline
from probtui.core.inference.kalman.state_space import StateSpace
from probtui.core.inference.kalman.track import Track
from probtui.core.inference.timeline import Timeline
from probtui.core.methods import hybrid, in_time
from probtui.core.methods.asking import ask
from probtui.core.methods.method import Task
from probtui.core.models.temporal import at
from probtui.core.probability.time_rows import TimeRows
from probtui.core.probability.variable import MOMENTS

_SHOWN_ROWS = 40  # a screen or two, above the plot of them all; the JSON has every row
_IN_FLOATS = "In floating point, since the exact numbers would be long or slow."


def filtered(
    timeline: Timeline, name: str, times: range, digits: int, command: str = "filter", typed: str = ""
) -> Numbers:
    title = f"{command} {typed or name}{given_text(timeline)}"
    try:
        if not timeline.model.steps[name].variable.is_continuous:
            numbers = in_time.filtered(_measured(timeline), name, times, digits, command, typed)
            return numbers if command == "predict" else _with_chain_likelihood(numbers, timeline, name, digits)
        return _by_recursion(title, _track(timeline, [name], times[-1]), name, times, command, digits)
    except NoRecursionError as error:
        with _naming_the_estimate(error, name):
            return _unrolled(title, timeline, name, times, timeline.until, error)


def smoothed(timeline: Timeline, name: str, times: range, digits: int, typed: str = "") -> Numbers:
    title = f"smooth {typed or name}{given_text(timeline)}"
    try:
        if not timeline.model.steps[name].variable.is_continuous:
            numbers = in_time.smoothed(_measured(timeline), name, times, digits, typed)
            return _with_chain_likelihood(numbers, timeline, name, digits)
        return _by_recursion(title, _track(timeline, [name], times[-1]), name, times, "smooth", digits)
    except NoRecursionError as error:
        with _naming_the_estimate(error, name):
            return _unrolled(title, timeline, name, times, lambda _: timeline, error)


def most_likely_sequence(timeline: Timeline, names: Sequence[str], first: int) -> Numbers:
    """A normal density is highest at its mean, so the best path of normal variables is that of their smoothed means."""
    is_continuous = {timeline.model.steps[name].variable.is_continuous for name in names}
    if len(is_continuous) > 1:
        raise ProbError("a best path is of discrete variables or of continuous ones", "ask for them apart")
    try:
        if is_continuous == {False}:
            return in_time.most_likely_sequence(_measured(timeline), names, first)
        track = _track(timeline, names, timeline.last)
    except NoRecursionError as error:
        hint = f"`smooth {names[0]}` gives each time by itself"
        raise ProbError(f"the best path cannot be found a step at a time: {error.message}", hint) from None
    steps, subject = range(first - track.space.start, track.length), ", ".join(names)
    means = track.smoothed.mean[[track.space.state.index(name) for name in names], 0, steps.start :]
    return Numbers(
        title=f"viterbi {subject}{given_text(timeline)}",
        columns=["t", "variable"],
        rows=TimeRows(range(first, first + len(steps)), names, means.T),
        notes=["A normal density is highest at its mean, so the best path is that of the smoothed means."],
        display=Display(bars=False, most_rows=_SHOWN_ROWS),
        working=_working(KalmanBoard(track, names[0]), f"viterbi {subject}", steps, is_smoothing=True),
    )


def _measured(timeline: Timeline) -> Timeline:
    return MeasuredTimeline(timeline.model, timeline.query, timeline.mode)


def _with_chain_likelihood(numbers: Numbers, timeline: Timeline, name: str, digits: int) -> Numbers:
    chain = _measured(timeline).chain([name])
    if not isinstance(chain, MeasuredChain):
        return numbers
    return _with_likelihood(numbers, chain.log_likelihood, "evidence", digits)


def _with_likelihood(numbers: Numbers, logarithm: float, subject: str, digits: int) -> Numbers:
    note = f"The log-likelihood of the {subject} is {decimal_text(logarithm, digits)}."
    return replace(numbers, notes=[*numbers.notes, note], fields={"log_likelihood": logarithm})


def _track(timeline: Timeline, names: Sequence[str], last: int) -> Track:
    return Track(StateSpace(Known(timeline, last), names), timeline.mode)


def _working(board: KalmanBoard, title: str, steps: range, is_smoothing: bool) -> Working:
    derive = partial(board.smoothing if is_smoothing else board.filtering, steps)
    if not board.is_written:
        return Working(derive)
    return Working(derive, {"curves": lambda _: KalmanWalk(board, title, steps, is_smoothing)}, opens_walk=True)


def _by_recursion(title: str, track: Track, name: str, times: range, command: str, digits: int) -> Numbers:
    space, board = track.space, KalmanBoard(track, name)
    steps = range(times.start - space.start, times.stop - space.start)
    beliefs = track.smoothed if command == "smooth" else track.filtered
    means = beliefs.mean[board.place, 0, steps.start : steps.stop]
    variances = beliefs.covariance[board.place, board.place, steps.start : steps.stop]

    notes = []
    if len(MOMENTS) * len(times) > _SHOWN_ROWS and not any(map(is_formula, (means[-1], variances[-1]))):
        mean, sd = (decimal_text(each, digits) for each in (means.item(-1), sqrt(approximate(abs(variances.item(-1))))))
        notes.append(f"At the last time, {times[-1]:,}, {name} is {mean} ± {sd}.")
    if not track.is_exact and space.known.timeline.mode != "float":
        notes.append(_IN_FLOATS)
    working = _working(board, f"{command} {name}", steps, is_smoothing=command == "smooth")
    numbers = replace(_by_time(title, space.known, name, times, means, variances), notes=notes, working=working)
    if command == "predict" or track.log_likelihood is None:
        return numbers
    subject = "measurements, given the inputs," if space.inputs or space.switches else "measurements"
    return _with_likelihood(numbers, track.log_likelihood, subject, digits)


def _by_time(title: str, known: Known, name: str, times: range, means: Array, variances: Array) -> Numbers:
    def plots() -> list[Claim]:
        plot = band_plot(known, name, range(times.start - known.start, times.stop - known.start), means, variances)
        return [plot] if plot else []

    return Numbers(
        title=title,
        columns=["t", name],
        rows=TimeRows(times, MOMENTS, np.column_stack([means, variances])),
        display=Display(bars=False, most_rows=_SHOWN_ROWS),
        closing=LazySequence(plots),
    )


@contextmanager
def _naming_the_estimate(reason: NoRecursionError, name: str) -> Iterator[None]:
    try:
        yield
    except (TooLargeError, OnlyEstimableError) as error:
        message = f"{reason.message}, and there is no exact answer within reach ({error.message})"
        raise OnlyEstimableError(message, f"to estimate it: filter {name} using particles") from None


def _unrolled(
    title: str, timeline: Timeline, name: str, times: range, known_at: Callable[[int], Timeline], reason: ProbError
) -> Numbers:
    """A query for each time. The last is the largest, so it comes first, and a refusal is quick."""
    model, variable = timeline.model, timeline.model.steps[name].variable
    limits.UNROLLED_TIMES.check(max(times[-1], timeline.last) - model.start)
    answers: dict[int, Numbers] = {}
    for time in reversed(times):
        progress.report("answering each time", len(answers), len(times))
        query = known_at(time).query._replace(targets=(at(variable, time),))
        if needs_continuous(model, query):  # `ask` would estimate what is out of reach
            answers[time] = replace(hybrid.METHOD.answer(Task(model, query, timeline.mode)), title=str(query))
        else:
            answers[time] = ask(model, query, timeline.mode)

    def one_time(time: int) -> Step:
        answer = answers[time]
        derive = answer.working.derive if answer.working else None
        return Step(f"Time {time}", [answer.title or "", *answer.notes], derive, Detail.FULL)

    values = np.array([[row.value for row in answers[time].rows] for time in times], dtype=object)
    if variable.is_continuous:
        numbers = _by_time(title, Known(timeline, times[-1]), name, times, *values.T)
    else:
        numbers = Numbers(title=title, columns=["t", name], rows=TimeRows(times, variable.states, values))
    notes = [f"Each time is answered on the unrolled network: {reason.message}."]
    notes += [f"Time {times[-1]}: {note}" for note in answers[times[-1]].notes]
    return replace(numbers, notes=notes, working=Working(lambda: list(map(one_time, times))))
