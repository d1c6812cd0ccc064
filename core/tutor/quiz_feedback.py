"""What a quiz tells its taker: hints and verdicts that keep the answer back, the score, and what to revise."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from probtui.core.base.numbers import board_text, decimal_text, is_rational
from probtui.core.base.words import listed
from probtui.core.document.answers import Answer, Numbers, Verdict
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Claim, Detail, Step, outline, plain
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


def hints(question: AnyQuestion, solved: Answer) -> list[Step]:
    """Any advice, and then the working as far as the first line that has the answer. Its last step always has."""
    shown = [Step("", [question.advice])] if isinstance(question, Exercise) else []
    for node in outline(solved.working.steps[:-1] if solved.working else (), Detail.BRIEF):
        claims = list(node.step.claims)
        if node.step.text.endswith(":"):  # it only announces its substeps
            claims += [claim for child in node.children for claim in child.step.claims]
        safe = list(takewhile(lambda claim: not _gives_away(plain(claim), solved), claims))
        if safe:
            shown.append(replace(node.step, claims=safe))
        if len(safe) < len(claims):
            break
    return shown


def _gives_away(text: str, solved: Answer) -> bool:
    """Whether it has the answer's number, rounded or in any terms."""
    if not isinstance(solved, Numbers):
        return False
    value = solved.value
    is_written_exactly = is_rational(value) and not board_text(value).startswith("≈")
    if not is_written_exactly:
        return board_text(value) in text or decimal_text(value) in text
    return any(numeral == decimal_text(value) or Fraction(numeral) == value for numeral in _NUMERAL.findall(text))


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
