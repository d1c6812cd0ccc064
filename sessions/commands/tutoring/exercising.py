"""Setting, solving and marking a quiz's exercises. Their lines run in a session apart, so the user's is not touched."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import as_float, is_formula, is_infinite
from probtui.core.document.answers import Answer, Numbers, Verdict
from probtui.core.probability.standing import Standing
from probtui.core.tutor.exercises import Exercise, different, pick
from probtui.core.tutor.model_exercises import draw_exercise
from probtui.core.tutor.word_problems import word_problem
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State
from probtui.sessions.storage.history import History

_TRIES_AN_EXERCISE = 12  # many draws repeat one, or make a trivial one
_LEAST_CHANCE = 0.001  # nearer to 0 or 1 than this, a probability can be guessed


def state_for(session: History, state: State, setup: Sequence[str] | None) -> State:
    """The exercise's own model, or else the user's with no standing evidence."""
    if setup is None:
        return state._replace(evidence=Standing())
    inner = session.inner(state.starting_over())
    for line in setup:
        inner.run(line).raise_if_failed()
    return inner.state


def _answer(session: History, state: State, exercise: Exercise, line: str) -> Answer:
    result = session.inner(state_for(session, state, exercise.setup)).run(line)
    result.raise_if_failed()
    return result.answer if exercise.setup is None else replace(result.answer, lit=None)


def solved(session: History, state: State, exercise: Exercise) -> Answer:
    return _answer(session, state, exercise, exercise.line)


def marked_exercise(session: History, state: State, exercise: Exercise, typed: Node) -> Verdict:
    try:
        verdict = _answer(session, state, exercise, f"check {exercise.line} = {typed.text}")
    except ProbError as error:  # its place is in a line that the user never saw
        raise typed.error(error.message, error.hint) from None
    if not isinstance(verdict, Verdict):
        raise typed.error("the answer to this question is a number", "`skip` shows the solution")
    return verdict


def on_the_model(session: History, state: State, topics: Sequence[str], count: int, seed: int) -> list[Exercise]:
    """So many, or as many as the model gives."""
    rng = random.Random(seed)

    @cache
    def is_worth_asking(exercise: Exercise) -> bool:
        with suppress(ProbError):
            return _needs_working(exercise, solved(session, state, exercise))
        return False

    def draw() -> Exercise | None:
        exercise = draw_exercise(state.model, pick(rng, topics), rng)
        return exercise if exercise and is_worth_asking(exercise) else None

    return different(draw, count, _TRIES_AN_EXERCISE)


def word_problems(topic: str, count: int, seed: int) -> list[Exercise]:
    rng = random.Random(seed)
    return different(lambda: word_problem(topic, rng), count, _TRIES_AN_EXERCISE)


def _needs_working(exercise: Exercise, answer: Answer) -> bool:
    """Whether it is one number, and not one that could be guessed."""
    if not isinstance(answer, Numbers) or len(answer.rows) != 1:
        return False
    if is_formula(answer.value) or is_infinite(answer.value):
        return False
    if exercise.line.startswith(("P(", "reach ")):
        return _LEAST_CHANCE < as_float(answer.value) < 1 - _LEAST_CHANCE
    return answer.value != 0
