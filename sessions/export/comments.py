"""What an author's comment does: ask a question, give an answer away, or hold a number that a variant makes stale."""

import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.numbers import is_formula, is_infinite, near_fraction
from probtui.core.base.words import abridged
from probtui.core.document.answers import Verdict
from probtui.sessions.export.problem import Problem

_NUMERAL = re.compile(
    r"(?<![\w./])(?P<digits>[0-9]{0,30}\.[0-9]{1,30}|[0-9]{1,30})"
    r"(?:/(?P<below>[1-9][0-9]{0,30})|(?P<percent> ?%| per ?cent))?(?!\w|\.[0-9])"
)
_SAYS_ANSWER = re.compile(r"\s*(?:(?:answers?|ans|solution|key|result)\s*(?::|=|is\b)|[=≈→>]|[-#]>)", re.IGNORECASE)
_VERDICT = re.compile(r"\s*(?:yes|no|true|false|(?:not )?(?:in)?dependent|(?:not )?d-separated)\s*(?:$|[,.:;!(])", re.I)
# Braces with anything else in them are a set, and those that follow a word or a brace are TeX's.
PLACEHOLDER = re.compile(
    r"(?<![\w}^])\{(?:(?P<fixed>-?\.?[0-9](?:[0-9.:/]|,(?=[0-9]{3}))*%?)"
    r"|(?P<formula>\s*(?:loss|utility)\s[^{}]*|(?=[^{}]*\b(?:P|Pr|joint|M?EU|VPI)\()(?:[^{}]|\{[^{}]*\})*))\}"
)
_SMALL = "one|two|three|four|five|six|seven|eight|nine"
_NUMBER_IN_WORDS = re.compile(
    r"\b(?:half|thirds?|quarters?|fifths?|tenths?|twice|fair|equally|uniform(?:ly)?|per ?cent|dozen"
    r"|ten|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|millions?"
    rf"|(?:{_SMALL}) (?:in|out of|to|times (?:as|more|less))|costs? (?:{_SMALL}))\b",
    re.IGNORECASE,
)
_ANY_NUMBER = re.compile(r"(?<![\w.])\.?[0-9]+(?:[.,:/][0-9]+)*(?: ?%)?|[¼-¾⅐-⅞]")
_COUNT = re.compile(r"(?<![\w./])[0-9]+(?:,[0-9]{3})*(?![0-9./%])")
_REFERENCE = re.compile(
    r"""(?: \b(?:question|part|problem|exercise|homework|assignment|sheet|quiz|exam|lab|section|chapter|lecture
              |figure|table|equation|page|slide|week|day|time|step|round|door)s?
          \s[0-9]+(?:\.[0-9]+)?(?:(?:\sand\s|\sto\s|[-–])[0-9]+)?(?![0-9%/]|[.,][0-9])
        | \bt\s?=\s?[0-9]+ | (?<=\w)\[[^\]]*\]   # a time
        | ^\(?[0-9]{1,2}[a-z]?[.)](?=\s|$)       # the question's own number
        | \b[0-9]+(?:st|nd|rd|th)\b
        | \b[0-9]+\s(?:marks?|points?|pts|decimals?|places|digits|significant|d\.?p|s\.?f|rounds|steps|samples)\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_INSTRUCTION = re.compile(
    r"(?:\(?\w{1,2}[.)]\s+)?(?:(?:now|then|next|hence|also|finally|please),? )?"
    r"(?:find|compute|calculate|determine|give|work out|derive|estimate|evaluate|show|prove|explain|say|state|list|name"
    r"|write|draw|sketch|solve|decide|compare|rank|count|use|apply|repeat|eliminate|filter|smooth|predict|sample"
    r"|classify|check|verify|identify|express|describe|simulate|run|learn|remove|reverse|merge|delete)"
    r"\s(?!(?:is|was|are|of|has)\b)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[^a-z])")
_ANSWERED_BY_NAME = ("decide", "inform", "vpi", "mpe", "map", "viterbi", "blanket", "separate")
_QUOTED_LENGTH = 50  # characters of a comment, enough to find it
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
    values = (row.value for each in problems for row in each.result.rows[:_ROWS_COMPARED] if row.value is not None)
    return [near_fraction(value) for value in values if not (is_formula(value) or is_infinite(value))]


def gives_away(comment: str, near: Sequence[Problem], answers: Sequence[Fraction], given: Collection[Fraction]) -> bool:
    """Whether a comment seems to hold an answer. `near` are the problems beside it, and `answers` those of all."""
    comment = PLACEHOLDER.sub("that", comment)  # the author means to state it
    if _SAYS_ANSWER.match(comment) or any(_names_answer(comment, problem) for problem in near):
        return True
    near_answers = answer_values(near)
    has_words = any(character.isalpha() for character in comment)
    for numeral in map(Numeral.of, _NUMERAL.finditer(comment)):
        is_short = numeral.significant < _TELLING_DIGITS
        if has_words and (numeral.value in given or (numeral.is_whole and is_short)):
            continue
        if numeral.rounds(near_answers) or (not is_short and numeral.rounds(answers)):
            return True
    return False


def _names_answer(comment: str, problem: Problem) -> bool:
    """For an answer that is a word or a few: a verdict, the best action, an assignment."""
    if isinstance(problem.answer, Verdict):
        return bool(_VERDICT.match(comment))
    rows = problem.result.rows
    if problem.command not in _ANSWERED_BY_NAME or "?" in comment or not rows or not rows[0].key:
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


def excerpt(comment: str) -> str:
    return f"“{abridged(comment, _QUOTED_LENGTH)}”"


def asks(comment: str) -> bool:
    """Whether it is a question or an instruction, and so no remark on an answer."""
    last = _SENTENCE_END.split(comment)[-1]
    return last.rstrip(')"”').endswith("?") or any(_INSTRUCTION.match(text) for text in (comment, last))


def stale_number(comment: str, question: str = "") -> str | None:
    """The first number that may be the model's, or come from it, and so be untrue of a variant.

    Those in the comment's own placeholders, and whole numbers in its question, are the same in every variant.
    """
    formulas = " ".join(placeholder["formula"] or "" for placeholder in PLACEHOLDER.finditer(comment))
    fixed = {_digits(count) for count in _COUNT.finditer(f"{formulas} {question}")}
    words = _REFERENCE.sub(" ", PLACEHOLDER.sub(" ", comment))
    for number in _ANY_NUMBER.finditer(words):
        if _digits(number) not in fixed:
            return number[0]
    in_words = _NUMBER_IN_WORDS.search(words)
    return in_words[0] if in_words else None


def _digits(number: re.Match[str]) -> str:
    return number[0].replace(",", "")
