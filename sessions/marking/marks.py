"""Marking each submission against its key."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.words import abridged, printable
from probtui.core.document.answers import Json
from probtui.core.tutor.verdicts import UNANSWERED
from probtui.sessions.commands.tutoring.check_lines import TypedAnswer
from probtui.sessions.marking import submission
from probtui.sessions.marking.arithmetic_limits import refuse_long_arithmetic
from probtui.sessions.marking.key import Key, KeyQuestion, Keys, is_twin, normalised, variant_of
from probtui.sessions.marking.matching import Candidate, match
from probtui.sessions.marking.meaning import Meaning, meanings
from probtui.sessions.marking.submission import Parsed
from probtui.sessions.views.result import internal_error

MISSING, UNREADABLE, ENGINE = "missing", "unreadable", "asked-the-engine"
CONTRADICTORY, UNEXPLAINED = "contradictory", "unexplained"
_MOST_ANSWERS = 20  # to one question; more are guesses, and each would take time to diagnose
_QUOTED_CHARACTERS = 300  # of a message, which may quote what a student typed


class Mark(NamedTuple):
    """For one question."""

    mistake: str | None  # None if it is right
    said: str
    line: int | None = None
    typed: str = ""
    reason: str = ""  # the student's, which only a teacher can mark

    @property
    def is_right(self) -> bool:
        return self.mistake is None


class Report(NamedTuple):
    """For one submission."""

    path: Path
    key: Key
    marks: Sequence[Mark]
    variant: str | None = None
    notes: Sequence[str] = ()  # on lines that answer no question
    error: str | None = None  # why the file could not be marked at all

    @property
    def score(self) -> int:
        return sum(mark.is_right for mark in self.marks)

    @property
    def mistakes(self) -> list[tuple[int, str]]:
        """Each with its question's number."""
        return [(number, mark.mistake) for number, mark in zip(self.key.numbers, self.marks) if mark.mistake]

    def to_json(self) -> dict[str, Json]:
        questions: list[Json] = [
            {
                "number": number,
                "query": question.title,
                "holds": mark.is_right,
                "mistake": mark.mistake,
                "message": mark.said,
                "line": mark.line,
                "answer": mark.typed or None,
                "reason": mark.reason or None,
            }
            for number, question, mark in zip(self.key.numbers, self.key.questions, self.marks)
        ]
        return {
            "file": str(self.path),
            "score": self.score,
            "out_of": len(self.marks),
            "mistakes": [mistake for _, mistake in self.mistakes],
            "variant": self.variant,
            "questions": questions,
            "notes": list(self.notes),
            "error": self.error,
        }


class _Fit(NamedTuple):
    """A reading of a line, under which it asks one of the key's questions."""

    parsed: Parsed
    meaning: Meaning


class _Line(NamedTuple):
    number: int
    text: str
    fits: Mapping[int, _Fit]  # by the question's place in the key
    follows: str  # the last of the key's changes of state that the file has above it


class Examiner:
    """Many students type the very same line, so each is read once and marked once."""

    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._started = 0.0  # when work on the current file began
        self._fits: dict[tuple[Path, str], Mapping[int, _Fit]] = {}
        self._marks: dict[tuple[KeyQuestion, str], Mark] = {}

    def report(self, path: Path) -> Report:
        """Whatever is wrong with one file, the others are still marked. Only a fault in a key is an error."""
        variant = None
        try:
            lines = submission.read_lines(path)
            variant = variant_of(lines)
            key_path = self._keys.path_for(variant)
        except Exception as error:
            key, reason = self._keys.first, _reason(error)
            return Report(path, key, [Mark(UNREADABLE, reason)] * len(key.questions), variant, error=reason)
        return self._marked(path, self._keys.at(key_path), lines, variant)

    def _refuse_overtime(self) -> None:
        limits.SUBMISSION_SECONDS.check(int(time.process_time() - self._started))

    def _marked(self, path: Path, key: Key, texts: Sequence[str], variant: str | None) -> Report:
        self._started = time.process_time()
        lines, notes = self._read(key, texts)
        if variant and key.variant and variant != key.variant:
            notes.insert(0, f"it answers variant {variant}, and the key is that of variant {key.variant}")
        places = match([_candidate(key, line) for line in lines])
        marks = []
        for question in key.questions:
            answers = [(line, place) for line, place in zip(lines, places) if is_twin(question, key.questions[place])]
            if len({line.text for line, _ in answers}) > _MOST_ANSWERS:
                marks.append(Mark(CONTRADICTORY, f"It is answered in {len(answers)} lines."))
            else:
                marks.append(_combined([self._mark_once(key, place, line) for line, place in answers]))
        return Report(path, key, marks, variant, notes)

    def _mark_once(self, key: Key, place: int, line: _Line) -> Mark:
        question = key.questions[place]
        try:
            if question.context.state.notebook.parameters:  # formulas are the only answers that are slow to read
                self._refuse_overtime()
        except ProbError as error:
            return Mark(UNREADABLE, error.message, line.number)
        if (question, line.text) not in self._marks:
            self._marks[question, line.text] = _mark(question, line.fits[place])
        return self._marks[question, line.text]._replace(line=line.number)

    def _read(self, key: Key, texts: Sequence[str]) -> tuple[list[_Line], list[str]]:
        """The lines that ask one of the key's questions, and a note on each other check."""
        landmarks = {question.follows for question in key.questions if question.follows}
        openings = tuple(landmark.split()[0] for landmark in landmarks)
        lines, notes, follows = [], [], ""
        for number, text in enumerate(texts, 1):
            if not submission.is_check(text):
                may_match = len(text) <= limits.SUBMISSION_LINE.most and text.lstrip().lower().startswith(openings)
                if may_match and normalised(text) in landmarks:
                    follows = normalised(text)
                continue
            try:
                self._refuse_overtime()
                if (key.path, text) not in self._fits:
                    self._fits[key.path, text] = _fits(key, text)
                lines.append(_Line(number, text, self._fits[key.path, text], follows))
            except Exception as error:  # nor does one line spoil the others
                notes.append(f"line {number}: {_reason(error)}")
        return lines, notes


def _reason(error: Exception) -> str:
    return _quotable((error if isinstance(error, ProbError) else internal_error(error)).message)


def _quotable(text: str) -> str:
    return printable(abridged(text, _QUOTED_CHARACTERS))


def _fits(key: Key, text: str) -> dict[int, _Fit]:
    """By the first reading that asks any of the key's questions."""
    errors = []
    for parsed in submission.parse_check(text, key.parameters):
        try:
            fits = _fits_of_reading(key, parsed)
        except ProbError as error:
            errors.append(error)
            continue
        if fits:
            return fits
        errors.append(ProbError(f"the key does not ask {parsed.asked.node.text}"))
    raise errors[0]


def _fits_of_reading(key: Key, parsed: Parsed) -> dict[int, _Fit]:
    """The questions that it asks in so many words, or else those that it asks loosely."""
    refuse_long_arithmetic(parsed.asked)
    is_one_number = isinstance(parsed.typed, TypedAnswer) and parsed.typed.is_one_number
    by_state: dict[int, list[Meaning]] = {}
    for state, context in {id(each.context.state): each.context for each in key.questions}.items():
        with suppress(ProbError):  # the key may have another model there
            by_state[state] = meanings(context, parsed.asked, is_one_number)
    if not by_state:
        meanings(key.questions[0].context, parsed.asked, is_one_number)  # it raises the reason
    plain, loose = {}, {}
    for place, question in enumerate(key.questions):
        own = by_state.get(id(question.context.state), [])
        if own and own[0].question == question.meanings[0].question:
            plain[place] = _Fit(parsed, own[0])
        elif {meaning.question for meaning in own} & {meaning.question for meaning in question.meanings}:
            loose[place] = _Fit(parsed, own[0])
    return plain or loose


def _candidate(key: Key, line: _Line) -> Candidate:
    likely = [place for place in line.fits if key.questions[place].follows == line.follows]
    return Candidate(list(line.fits), likely, all(fit.parsed.typed is None for fit in line.fits.values()))


def _mark(question: KeyQuestion, fit: _Fit) -> Mark:
    asked, typed = fit.parsed
    if typed is None:
        return Mark(UNANSWERED, "It is left open.")
    if isinstance(typed, ProbError):
        return Mark(UNREADABLE, _reason(typed))
    text = _quotable(typed.node.text)
    if submission.asks_the_engine(typed):
        return Mark(ENGINE, "The answer has P(…) in it, and leaves the work to probtui.", typed=text)
    try:
        refuse_long_arithmetic(typed.numbers or typed.names)
        verdict = question.mark(asked, fit.meaning, typed)
    except Exception as error:
        return Mark(UNREADABLE, _reason(error), typed=text)
    mistake = None if verdict.holds else str(verdict.fields.get("mistake") or UNEXPLAINED)
    return Mark(mistake, _quotable(verdict.notes[0]), typed=text, reason=_quotable(typed.reason))


def _combined(marks: Sequence[Mark]) -> Mark:
    """Of all the lines that answer one question. It is right only if every answer that can be read is."""
    if not marks:
        return Mark(MISSING, "No line asks it.")
    filled = [mark for mark in marks if mark.mistake != UNANSWERED] or marks
    judged = [mark for mark in filled if mark.mistake not in (UNREADABLE, ENGINE)] or filled
    right = [mark for mark in judged if mark.is_right]
    wrong = [mark for mark in judged if not mark.is_right]
    if right and wrong:
        said = f"Lines {right[0].line} and {wrong[0].line} give different answers."
        return wrong[0]._replace(mistake=CONTRADICTORY, said=said)
    return judged[-1]
