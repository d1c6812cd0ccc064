"""What a quiz tells its taker: hints and verdicts that keep the answer back, the score, and what to revise."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile

from probtui.core.base.numbers import Number, board_text, decimal_text, exact_text, is_rational
from probtui.core.base.words import listed
from probtui.core.document.answers import Answer, Numbers, Verdict
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Claim, Step, plain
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
_NUMERAL = re.compile(r"(?<![\d./])-?\d{1,99}(?:\.\d{1,99}|/[1-9]\d{0,99})?(?![\d/])")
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
    spellings = [re.escape(text) for text in (exact_text(solved.value), decimal_text(solved.value)) if text]
    states_answer = re.compile(rf"(?<![\d./])({'|'.join(spellings)})(?![\d/])")
    return list(takewhile(lambda step: not states_answer.search(step.text), steps))


def exercise_hints(exercise: Exercise, solved: Answer) -> list[Step]:
    """Its advice, and then the working as far as the first line that has the answer, even in other terms."""
    assert isinstance(solved, Numbers)
    shown = [Step("", [exercise.advice])]
    for step in solved.working.steps[:-1] if solved.working else ():
        claims = list(takewhile(lambda claim: not _has_number(plain(claim), solved.value), step.claims))
        if claims:
            shown.append(Step(step.rule, claims))
        if len(claims) < len(step.claims):
            break
    return shown


def _has_number(text: str, value: Number) -> bool:
    if not is_rational(value):
        return board_text(value) in text or decimal_text(value) in text
    return any(Fraction(numeral) == value for numeral in _NUMERAL.findall(text))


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
