"""The verdict on an answer: right, too coarse or wrong, and where a wrong one parts from the working."""

from collections.abc import Sequence
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import as_float, is_formula
from probtui.core.document.answers import Numbers, Verdict
from probtui.core.document.figures import Grid, Marked, Sentence
from probtui.core.document.step import Step
from probtui.core.methods.method import BY_WEIGHTING
from probtui.core.tutor.attempts import Attempt, Submission, diagnose, is_too_coarse
from probtui.core.tutor.mistakes.mistake import Mistake, MistakesByRow

UNANSWERED = "unanswered"  # in place of a mistake's name, for `= ?`
UNEXPLAINED = "None of the usual mistakes gives it; `steps` shows the working."
_STANDARD_ERRORS = 4  # an estimate is further than this from the truth once in 16,000 times


def mark(
    right: Numbers,
    submission: Submission,
    mistakes: MistakesByRow = (),
    printed: str | None = None,
    unexplained: str = UNEXPLAINED,
) -> Verdict:
    """`printed` says why the answer is what a course's program should give, if it is."""
    attempts = submission.attempts
    pairs = [(attempt, row.value) for attempt, row in zip(attempts, right.rows, strict=True)]
    matches = all(attempt.matches(value) for attempt, value in pairs)
    if matches and not is_too_coarse(attempts, right.rows):
        is_rounded = any(attempt.margin for attempt in attempts)
        return right_verdict(right, "Right, to the digits typed." if is_rounded else "Right.")
    is_estimate = any(note.startswith(BY_WEIGHTING) for note in right.assumptions)
    if is_estimate and _is_within_error(right, attempts):
        return right_verdict(right, "Right, as far as an estimate can tell.")
    if printed:
        return replace(right_verdict(right, printed), by_course=True)
    if matches:
        said = f"{submission.text} is too coarse to tell: give more digits, at least two significant ones."
        return wrong_verdict(right, said, "too-coarse")
    mistake = diagnose(attempts, right.rows, mistakes)
    if mistake is None and all(attempt.matches(value) or attempt.is_slip(value) for attempt, value in pairs):
        said = f"{submission.text} is off by one in its last digit. Round to the nearest, and only at the end."
        return wrong_verdict(right, said, "rounding-slip")
    if mistake is None:
        return wrong_verdict(right, f"{submission.text} is not right. {unexplained}", None)
    return _with_parting(wrong_verdict(right, f"{submission.text} is not right. {mistake.said}", mistake.name), mistake)


def _is_within_error(right: Numbers, attempts: Sequence[Attempt]) -> bool:
    """Where nothing exact could be had, the true answer differs from the one that it is marked against."""
    errors = right.fields.get("standard_errors")
    if not isinstance(errors, list):
        raise ProbError(
            "this rests on an estimate, and its error is not known, so an answer cannot be marked",
            "check each probability or expectation by itself",
        )
    is_coarse = is_too_coarse(attempts, right.rows)
    for attempt, row, error in zip(attempts, right.rows, errors):
        if not isinstance(error, float) or is_formula(attempt.value):
            return False
        rounding = 0 if is_coarse else as_float(attempt.margin)
        if abs(as_float(attempt.value) - as_float(row.value)) > _STANDARD_ERRORS * error + rounding:
            return False
    return True


def right_verdict(right: Numbers, said: str) -> Verdict:
    return Verdict(
        title=right.title,
        working=right.working,
        figures=right.figures,
        notes=[said, *right.notes],
        closing=right.closing,
        lit=right.lit,
        holds=True,
        numbers=right,
    )


def wrong_verdict(right: Numbers, said: str, mistake: str | None) -> Verdict:
    return replace(right_verdict(right, said), holds=False, fields={"mistake": mistake})


def _with_parting(verdict: Verdict, mistake: Mistake) -> Verdict:
    """With the place where the two ways part, both under the verdict and in the working."""
    if mistake.wrong is not None and mistake.right is not None:
        ways = Grid([], [(Marked("you took", "bad"), mistake.wrong), (Marked("it needs", "good"), mistake.right)])
        verdict = replace(verdict, closing=[Marked(f"Where the two part: {mistake.rule}", "heading"), ways])
    working = verdict.working
    if working is None or working.derive is None:
        return verdict
    return replace(verdict, working=replace(working, derive=lambda: _parted_steps(working.steps, mistake)))


def _parted_steps(steps: Sequence[Step], mistake: Mistake) -> list[Step]:
    """The parting comes before the step with the mistake's rule, or else before the last."""
    places = [place for place, step in enumerate(steps) if not step.is_aside]
    place = next((place for place in places if steps[place].rule == mistake.rule), max(places, default=0))
    # The verdict says why it is wrong, so the working need only say what was done.
    done = mistake.said if mistake.wrong is None else Sentence(["You took ", mistake.wrong, "."])
    return [*steps[:place], Step("You part here", [Marked(done, "bad")]), *steps[place:]]
