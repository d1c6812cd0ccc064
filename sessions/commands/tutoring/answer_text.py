"""An answer as a student writes it: the answer proper in the language's own spelling, and any reason after it."""

import re
from typing import NamedTuple

from probtui.sessions.language.bare_answers import NO_WORDS, YES_WORDS
from probtui.sessions.language.tokens import plain

YES = (*YES_WORDS, "holds", "d-separated")
NO = (*NO_WORDS, "not independent", "not guaranteed", "not d-separated")

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_VERDICT = rf"(?:{'|'.join(sorted((*YES, *NO), key=len, reverse=True))})\b".replace(" ", r"\s+")
_VERDICTS = re.compile(rf"\s*{_VERDICT}(?:(?:[\s,/]|or\b)+{_VERDICT}(?=\W*$))?", re.IGNORECASE)
_AFTER_VERDICT = re.compile(r"\s*(?:$|[,.:;!?(-]|(?:because|since|as|they|it)\b)", re.IGNORECASE)  # "no idea" is no no
_BECAUSE = re.compile(r"(?<=\S)[\s,.:;(-]{1,9}(?=(?:because|since)\s)", re.IGNORECASE)
_BY_A_METHOD = re.compile(r"(?<=[0-9%>\]]),?\s(?=(?:by|using)\s[^,]{0,40}(?:rule|theorem|tion|bayes)\b)", re.IGNORECASE)
_CLOSING_BRACKETS = re.compile(r"(?<=[\w%>\]])(?<!\bnot)(?<!\band)(?<!\bor)\s\([^()]*\)\W*$")
_REMARK = re.compile(r"[0-9]\s?[<>]|[^\W\d]{2}'?s?\s[^\W\d]{2}")  # a comparison, or words: these are no factor
_ROUGHLY = re.compile(r"^\s*(?:≈|\?|~|about\b|approx(?:imately\b|\.|\b))(?=\s*[-<\[]?\.?[0-9])", re.IGNORECASE)
_CLOSING_MARK = re.compile(r"(?:(?<=[\w%>\])}])\s?[.?]|(?<=[^\W\d]{2})!)(?=\s*$)")  # 5! is a factorial
_LABEL_COLON = re.compile(r"(?<=[^\W\d]):(?!=)|(?<=[0-9]):(?= )")
_GAP_IN_LIST = re.compile(r"(?<=[0-9]) (?= *0?\.[0-9])")  # as numpy prints one
_NUMBER_IN_BRACKETS = re.compile(r"(?<=[^\W\d]{2}) \((-?[0-9./]+%?)\)(?=\s*$)")  # as in taxi (3)


class Written(NamedTuple):
    answer: str  # each character is in its typed place, so that errors point to it
    reason: str


def read_written(text: str, is_yes_or_no: bool) -> Written:
    """`text` is all that follows the `=` of a check."""
    names = list(_QUOTED.finditer(text))
    masked = _QUOTED.sub(lambda name: "x" * len(name[0]), plain(text))  # no rule is to look inside a quoted name
    end = _answer_end(masked, is_yes_or_no)
    answer = _respelled(masked[:end])
    for name in names:
        if name.end() <= end:
            answer = answer[: name.start()] + name[0] + answer[name.end() :]
    return Written(answer, text[end:].strip(" ,.:;!?-"))


def _answer_end(text: str, is_yes_or_no: bool) -> int:
    """A second yes or no is a part of the answer, so that a hedge is not taken for a reason."""
    if is_yes_or_no:
        verdicts = _VERDICTS.match(text)
        return verdicts.end() if verdicts and _AFTER_VERDICT.match(text, verdicts.end()) else len(text)
    openings = [_BECAUSE.search(text), _BY_A_METHOD.search(text)]
    brackets = _CLOSING_BRACKETS.search(text)
    if brackets and _REMARK.search(brackets[0]):
        openings.append(brackets)
    return min((opening.start() for opening in openings if opening), default=len(text))


def _respelled(text: str) -> str:
    for ornament in (_ROUGHLY, _CLOSING_MARK):
        text = ornament.sub(lambda found: " " * len(found[0]), text)
    text = _NUMBER_IN_BRACKETS.sub(r", \1 ", text)
    if text.strip().startswith(("[", "<")) and "," not in text:
        text = _GAP_IN_LIST.sub(",", text)
    return _LABEL_COLON.sub("=", text)


def verdicts_in(text: str) -> set[bool]:
    """What a yes or no says: nothing if it is no such answer, and both if it hedges."""
    if not _VERDICTS.fullmatch(text):
        return set()
    words = re.findall(_VERDICT, text.lower())
    return {" ".join(word.split()) in YES for word in words}
