"""The numbers in an author's comments, which may give an answer away, or go stale in a variant."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.numbers import Number, as_fraction, is_formula, terminating_text
from probtui.core.document.answers import Verdict
from probtui.sessions.export.problem import Problem

_NUMERAL = re.compile(
    r"(?<![\w./])(?P<digits>[0-9]{0,30}\.[0-9]{1,30}|[0-9]{1,30})"
    r"(?:/(?P<below>[1-9][0-9]{0,30})|(?P<percent> ?%| per ?cent))?(?!\w|\.[0-9])"
)
_SAYS_ANSWER = re.compile(r"\s*(?:(?:answers?|ans|solution|key|result)\s*(?::|=|is\b)|[=≈→>]|[-#]>)", re.IGNORECASE)
_VERDICT = re.compile(r"\s*(?:yes|no|true|false|(?:not )?(?:in)?dependent|(?:not )?d-separated)\s*(?:$|[,.:;!(])", re.I)
_CHANCE_IN_WORDS = re.compile(
    r"\b(?:half|thirds?|quarters?|fifths?|tenths?|twice|fair|equally|uniform(?:ly)?|per ?cent"
    r"|(?:in|out of) (?:a |every )?(?:[0-9]+|two|three|four|five|six|eight|ten|twenty|hundred|thousand|million))\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[^a-z])")
_LABEL = re.compile(r"(?:question|part|problem|exercise|section|week|day|time|homework)\s*$", re.IGNORECASE)
_ROWS_COMPARED = 200  # of one answer; nobody quotes a later row in a comment
_TELLING_DIGITS = 2  # a number with fewer significant digits is near too many answers by chance
_WORDS_OF_AN_ANSWER = 3  # that may stand around an answer's own, as in "so take the taxi"


class Numeral(NamedTuple):
    value: Fraction
    tolerance: Fraction  # half of the last place; a fraction is exact
    significant: int
    is_whole: bool  # and so more likely a count or a label than a probability

    @staticmethod
    def of(match: re.Match[str]) -> "Numeral":
        digits = match["digits"]
        if match["below"]:
            return Numeral(Fraction(digits) / int(match["below"]), Fraction(0), _TELLING_DIGITS, is_whole=False)
        scale = 100 if match["percent"] else 1
        last_place = Fraction(1, 10 ** len(digits.partition(".")[2]))
        significant = len(digits.replace(".", "").lstrip("0"))
        is_whole = "." not in digits and not match["percent"]
        return Numeral(Fraction(digits) / scale, last_place / scale / 2, significant, is_whole)

    def rounds(self, values: Iterable[Fraction]) -> bool:
        return any(abs(value - self.value) <= self.tolerance for value in values)


def answer_values(problems: Iterable[Problem]) -> list[Fraction]:
    values: list[Number | None] = [row.value for each in problems for row in each.result.rows[:_ROWS_COMPARED]]
    return [as_fraction(value) for value in values if value is not None and not is_formula(value)]


def gives_away(comment: str, near: Sequence[Problem], answers: Sequence[Fraction], given: Collection[Fraction]) -> bool:
    """Whether a comment seems to hold an answer. `near` are the problems beside it, and `answers` those of all."""
    if _SAYS_ANSWER.match(comment) or any(_names_answer(comment, problem) for problem in near):
        return True
    near_answers = answer_values(near)
    has_words = any(character.isalpha() for character in comment)
    for numeral in map(Numeral.of, _NUMERAL.finditer(comment)):
        if has_words and (numeral.value in given or (numeral.is_whole and numeral.significant < _TELLING_DIGITS)):
            continue
        if numeral.rounds(near_answers) or (numeral.significant >= _TELLING_DIGITS and numeral.rounds(answers)):
            return True
    return False


def _names_answer(comment: str, problem: Problem) -> bool:
    """For an answer that is a word or a few: a verdict, the best action, an assignment."""
    if isinstance(problem.answer, Verdict):
        return bool(_VERDICT.match(comment))
    rows = problem.result.rows
    if "?" in comment or not rows or problem.command not in ("decide", "inform", "mpe", "map", "viterbi", "blanket"):
        return False
    keys = [row.key for row in rows] if problem.command == "blanket" else [rows[0].key]
    answer = set(_words(" ".join(label for key in keys for label in key)))
    rivals = {word for row in rows for word in _words(" ".join(row.key))} - answer
    words = _words(comment)
    if rivals:
        return answer.issubset(words) and rivals.isdisjoint(words)
    return answer.issubset(words) and sum(word not in answer for word in words) <= _WORDS_OF_AN_ANSWER


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def renumbered(comment: str, changes: Mapping[Fraction, Collection[Fraction]]) -> tuple[str, list[str]]:
    """The comment with a variant's numbers, and the sentences that had to go because they cannot be made true.

    `changes` has, for each number of the original, all that stand in its places.
    """
    kept, dropped = [], []
    for sentence in _SENTENCE_END.split(comment):
        rewritten = _renumbered_sentence(sentence, changes)
        if rewritten is None:
            dropped.append(sentence)
        else:
            kept.append(rewritten)
    return " ".join(kept), dropped


def _renumbered_sentence(sentence: str, changes: Mapping[Fraction, Collection[Fraction]]) -> str | None:
    if _CHANCE_IN_WORDS.search(re.sub(r"(?<=[0-9]) per ?cent", "%", sentence)):
        return None
    rewritten = sentence
    for match in reversed(list(_NUMERAL.finditer(sentence))):
        numeral = Numeral.of(match)
        successors = set(changes.get(numeral.value, ()))
        if numeral.is_whole:  # it may be a loss, but it may as well be a number of marks
            is_label = sentence == f"{match[0]}." or _LABEL.search(sentence[: match.start()])
            if successors - {numeral.value} and not is_label:
                return None
        elif len(successors) != 1:
            return None
        else:
            rewritten = rewritten[: match.start()] + _in_style(successors.pop(), match) + rewritten[match.end() :]
    return rewritten


def _in_style(number: Fraction, match: re.Match[str]) -> str:
    if match["below"]:
        return str(number)
    if match["percent"]:
        return f"{terminating_text(number * 100) or number * 100}{match['percent']}"
    return terminating_text(number) or str(number)
