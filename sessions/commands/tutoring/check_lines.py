"""Parsing `check QUESTION = ANSWER`.

Both sides may hold an `=` of their own, as in `check mpe | Letter=l0 = Difficulty=d1, Intelligence=i0`. So a line may
have several readings, and only the model can tell which of them makes sense.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple, TypeVar

from probtui.core.base.errors import ProbError, Span
from probtui.sessions.commands.asking.queries import Evaluate
from probtui.sessions.commands.command import Request
from probtui.sessions.commands.registry import find_command
from probtui.sessions.commands.tutoring.answer_text import read_written
from probtui.sessions.language.lookahead import CLOSERS
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

Made = TypeVar("Made")

_EXAMPLE = "give your answer, as in check P(heavy | delayed) = 0.24"
_MOST_READINGS = 24  # each parses the line again, and the `=` that has spaces round it is tried first
_MOST_FORMS = 5  # of one answer, as in 0.051/0.213 = 51/213 = 17/71 ≈ 0.24
_DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Asked(NamedTuple):
    """The question of a check: any line that has an answer."""

    node: Node  # all of its text
    request: Request
    rounds: Node | None = None  # for a page's rank
    is_yes_or_no: bool = False


class TypedAnswer(NamedTuple):
    """An answer, parsed both as numbers and as names. The kind of the right answer decides which is meant."""

    node: Node  # all of its text
    numbers: Sequence[Sequence[Node]]  # a list for each way that it is written, as in 17/71 ≈ 0.24
    names: Sequence[Node] | None  # events, such as `taxi`, `not b` or `Difficulty=d1`
    reason: str = ""  # the words after it, which are passed over

    @property
    def nodes(self) -> list[Node]:
        return [*(node for form in self.numbers for node in form), *(self.names or ())]

    @property
    def is_blank(self) -> bool:
        """Whether there are only question marks."""
        return {node.kind for form in self.numbers for node in form} == {"?"}

    @property
    def is_one_number(self) -> bool:
        return bool(self.numbers) and all(len(form) == 1 for form in self.numbers) and not self.is_blank


class Reading(NamedTuple):
    question: Asked
    answer: TypedAnswer


def readings(parser: Parser) -> list[Reading]:
    """Each way to cut the rest of the line into a question and an answer, the likeliest first."""
    start, end = parser.next.start, parser.tokens[-1].start
    found, errors = [], []
    for left_end, right_start in _cuts(parser)[:_MOST_READINGS]:
        try:
            question = parse_question(parser.part(start, left_end))
            answer, rounds = _answer(parser, (right_start, end), question.is_yes_or_no)
            found.append(Reading(question._replace(rounds=rounds), answer))
        except ProbError as error:
            errors.append(error)
    if errors and not found:
        raise max(errors, key=lambda error: error.span or (0, 0))  # that of the reading which got furthest
    if not found:
        parse_question(parser.part(start, end))  # it may have a fault of its own
        parser.skip_rest()
        raise parser.unexpected("`=`", _EXAMPLE)
    parser.skip_rest()
    return found


def by_first_that_works(candidates: Sequence[Reading], use: Callable[[Reading], Made]) -> Made:
    """If no reading makes sense in the model, the error is that of the likeliest."""
    errors = []
    for reading in candidates:
        try:
            return use(reading)
        except ProbError as error:
            errors.append(error)
    raise errors[0]


def possible_questions(parser: Parser) -> list[Asked]:
    """Those that the line could ask, whatever is wrong with its answer."""
    ends = [end for end, _ in _cuts(parser)[:_MOST_READINGS]]
    questions = []
    for end in [*ends, parser.tokens[-1].start]:
        with suppress(ProbError):
            questions.append(parse_question(parser.part(parser.next.start, end)))
    return questions


def _cuts(parser: Parser) -> list[Span]:
    """The place of each `=` outside brackets: first those with spaces round them, and from the right."""
    spaced: list[Span] = []
    others: list[Span] = []
    depth = 0
    for distance, token in enumerate(parser.tokens[parser.position :]):
        depth += _DEPTH_CHANGE.get(token.sign, 0)
        if token.sign == "=" and depth == 0:
            is_spaced = not parser.touches(distance) or not parser.touches(distance + 1)
            (spaced if is_spaced else others).append((token.start, token.end))
    return [*reversed(spaced), *reversed(others)]


def parse_question(parser: Parser) -> Asked:
    """All that is left of the line."""
    first = parser.next
    if parser.at_end:
        raise parser.unexpected("a question", _EXAMPLE)
    name, request = _request(parser)
    return Asked(parser.node("question", first.start), request, is_yes_or_no=name == "independence")


def _request(parser: Parser) -> tuple[str, Request]:
    """With its command's name."""
    first = parser.next
    try:
        command = find_command(parser)
    except ProbError:
        if parser.ahead().kind != "end":
            raise
        return "query", Evaluate.parse(parser)  # a parameter, or a page
    if command.name == "check" or not command.in_files:
        raise ProbError(f"`{command.name}` has no answer that can be checked", _EXAMPLE, (first.start, first.end))
    request = command.parse(parser)
    if parser.names_output:
        raise ProbError("a check writes no file", "leave out `to` and the file's name")
    return command.name, request


def _answer(line: Parser, span: Span, is_yes_or_no: bool) -> tuple[TypedAnswer, Node | None]:
    """The answer, and the value of any `rounds=` after it."""
    start, end = span
    text, reason = read_written(line.line[start:end], is_yes_or_no)
    parser = line.respelled(start, text)
    if parser.at_end:
        raise parser.unexpected("an answer", "or write ? to leave it open")
    names = None
    with suppress(ProbError):
        names = _names(line.respelled(start, text))
    start = parser.next.start
    try:
        numbers = [_numbers(parser)]
        while len(numbers) < _MOST_FORMS and parser.accept("="):
            numbers.append(_numbers(parser))
        node = parser.node("answer", start)
        rounds = parser.options(["rounds"]).get("rounds")
        parser.finish()
    except ProbError:
        if names is None:
            raise
        parser.skip_rest()
        return TypedAnswer(parser.node("answer", start), [], names, reason), None
    return TypedAnswer(node, numbers, names, reason), rounds


def _numbers(parser: Parser) -> list[Node]:
    return _cells(parser.separated(parser.arithmetic))


def _cells(nodes: Sequence[Node]) -> list[Node]:
    """A table may be typed as a list of lists, and what facts leave open as 0.1..0.3."""
    cells = []
    for node in nodes:
        cells += _cells(node.parts) if node.kind in ("list", "range") else [node]
    return cells


def _names(parser: Parser) -> list[Node]:
    """Perhaps with brackets round them."""
    first, last = parser.next, parser.tokens[-2:][0]
    if CLOSERS.get(first.sign) == last.sign:
        inside = parser.part(first.end, last.start)
        with suppress(ProbError):  # in [a, b], [c, d] the outer brackets are no pair
            return [] if inside.at_end else _bare_names(inside)
    closers = [token for token, after in pairwise(parser.tokens) if (token.sign, after.sign) == ("]", ",")]
    if first.sign == "[" and closers:  # as in [not a, b], 0.42
        with suppress(ProbError):
            rest = parser.part(closers[-1].end, last.end)
            rest.advance()
            return [*_bare_names(parser.part(first.end, closers[-1].start)), *_bare_names(rest)]
    return _bare_names(parser)


def _bare_names(parser: Parser) -> list[Node]:
    """With commas or arrows between them."""
    names = [parser.event()]
    while parser.accept(",", "->"):
        names.append(parser.event())
    parser.finish()
    return _cells(names)
