"""What a quiz tells its taker: hints and verdicts that keep the answer back, the score, and what to revise."""

import re
from collections.abc import Sequence
from itertools import takewhile

from probtui.core.base.numbers import Number, board_text, decimal_text, exact_text
from probtui.core.base.words import listed
from probtui.core.document.answers import Answer, Numbers, Verdict
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Claim, Step
from probtui.core.tutor.exercises import Exercise
from probtui.core.tutor.quiz import AnyQuestion, Grade, Quiz
from probtui.core.tutor.verdicts import UNEXPLAINED

_TO_REVISE = {
    "joint": "the chain rule",
    "conditional": "conditioning",
    "bayes": "Bayes' rule",
    "independence": "d-separation",
    "expectation": "expectation",
    "variance": "variance",
    "counting": "counting",
    "distributions": "the named distributions",
    "draws": "drawing from an urn",
    "chains": "Markov chains",
}
_GRADE_TEXTS = {
    Grade.FIRST_TRY: Marked("✓ first try", "good"),
    Grade.WITH_HELP: Marked("✓ with help", "good"),
    Grade.MISSED: Marked("✕ missed", "bad"),
}


def hints(solved: Answer) -> Sequence[Step]:
    """The steps before the first that states the answer. The last one always does."""
    steps = solved.working.steps[:-1] if solved.working else []
    if not isinstance(solved, Numbers):
        return steps
    return list(takewhile(lambda step: not _states(step, solved.value), steps))


def exercise_hints(exercise: Exercise, solved: Answer) -> list[Step]:
    """Its advice, and then the working as far as the first line that states the answer."""
    assert isinstance(solved, Numbers)
    earlier = hints(solved)
    shown = [Step("", [exercise.advice]), *earlier]
    for step in solved.working.steps[len(earlier) : -1][:1] if solved.working else ():
        claims = list(takewhile(lambda claim: not _states(Step("", [claim]), solved.value), step.claims))
        if claims:
            shown.append(Step(step.rule, claims))
    return shown


def _states(step: Step, value: Number) -> bool:
    spellings = [exact_text(value), decimal_text(value), board_text(value)]
    pattern = "|".join(re.escape(text) for text in spellings if text)
    return re.search(rf"(?<![\d./])({pattern})(?![\d/])", step.text) is not None


def without_solution(verdict: Verdict, question: AnyQuestion) -> Verdict:
    """The mistake alone: no number, and no working."""
    said = verdict.notes[0].replace(UNEXPLAINED, "None of the usual mistakes gives it.")
    return Verdict(title=str(question), holds=False, notes=[said], fields={"mistake": verdict.fields.get("mistake")})


def score_line(quiz: Quiz) -> str:
    first_try, with_help, missed = (quiz.grades.count(grade) for grade in Grade)
    parts = {"at the first try": first_try, "after a retry or a hint": with_help, "missed": missed}
    details = ", ".join(f"{count} {how}" for how, count in parts.items() if count)
    return f"{'Score' if quiz.is_open else 'Final score'}: {first_try + with_help} of {len(quiz.grades)} ({details})."


def report(quiz: Quiz) -> list[Claim]:
    """At the end: how each question went, and the topics and mistakes of those that gave trouble."""
    graded = list(zip(quiz.questions, quiz.grades))
    claims: list[Claim] = []
    if len(graded) > 1:
        claims.append(Grid([], [(_GRADE_TEXTS[grade], str(question)) for question, grade in graded]))
    topics = dict.fromkeys(question.topic for question, grade in graded if grade is not Grade.FIRST_TRY)
    if topics:
        revision = listed(f"{_TO_REVISE[topic]} (`quiz {topic}`)" for topic in topics)
        claims.append(Marked(f"Revise {revision}.", "note"))
    if quiz.mistakes:
        claims.append(Marked(f"Mistakes to watch for: {listed(dict.fromkeys(quiz.mistakes))}.", "note"))
    return claims
