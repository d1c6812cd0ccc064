"""A question, solved once, that can then mark any number of answers."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import names_of
from probtui.core.document.answers import Numbers, Verdict
from probtui.core.models.pagerank import Ranking
from probtui.core.probability.names import choose, matching
from probtui.core.probability.query import Query
from probtui.core.tutor.checking import (
    is_range,
    mark_query,
    mark_rank,
    no_single_answer,
    query_mistakes,
    read_as_events,
    refuse_mere_examples,
    right_rank,
)
from probtui.core.tutor.mistakes.mistake import MistakesByRow, by_row
from probtui.sessions.commands.asking.calculating import is_of_evidence
from probtui.sessions.commands.asking.queries import Evaluate
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.tutoring.check_lines import Asked, TypedAnswer
from probtui.sessions.commands.tutoring.likely_mistakes import likely_mistakes
from probtui.sessions.commands.tutoring.sample_mistakes import sample_mistakes
from probtui.sessions.commands.tutoring.typed_answers import is_markable, mark_answer
from probtui.sessions.commands.tutoring.typed_densities import mark_density, typed_density
from probtui.sessions.commands.tutoring.typed_numbers import has_only_solutions, mark_numbers
from probtui.sessions.commands.using import Using
from probtui.sessions.language.constants import whole
from probtui.sessions.language.statistic_names import is_plain_query
from probtui.sessions.language.syntax import Node

_RANK_EXAMPLE = "as in check PR(1.html) = 0.2199"


class Marker(NamedTuple):
    title: str  # the question, as it was understood
    mark: Callable[[TypedAnswer], Verdict]


class Rank(NamedTuple):
    ranking: Ranking
    page: int
    rounds: int | None  # None for the limit


def marker(context: CommandContext, question: Asked, is_one_number: bool) -> Marker:
    """If the answers to be marked are one number each, P(D | T) asks for P(d | t), and otherwise for a table."""
    title, mark_proper = _marker(context, question, is_one_number)

    def mark(typed: TypedAnswer) -> Verdict:
        verdict = mark_proper(typed)
        if not typed.reason:
            return verdict
        first, *others = verdict.notes
        return replace(verdict, notes=[f"{first} The reason is not marked.", *others])

    return Marker(title, mark)


def _marker(context: CommandContext, question: Asked, is_one_number: bool) -> Marker:
    rank = asked_rank(context, question)
    if rank:
        return _rank_marker(context, rank)
    request = question.request
    if not isinstance(request, Evaluate) or not request.using.is_exact:
        return _command_marker(context, question)
    if not is_plain_query(request.expression) or is_of_evidence(context, request.expression):
        return _command_marker(context, question)
    return _query_marker(context, question, context.query(request.expression), request.using, is_one_number)


def asked_rank(context: CommandContext, question: Asked) -> Rank | None:
    ranking = context.state.notebook.ranking
    name = _page_name(context, ranking, question) if ranking else None
    if name and isinstance(question.request, Evaluate) and question.request.using.method:
        raise question.node.error("a rank is checked with no method", _RANK_EXAMPLE)
    if not ranking or not name:
        if question.rounds:
            raise question.rounds.error("rounds= is only for a page's rank", f"after `pagerank`, {_RANK_EXAMPLE}")
        return None
    with name.blamed():
        page = choose(name.text, ranking.web.pages, "page")
    return Rank(ranking, page, whole(question.rounds, "rounds") if question.rounds else context.state.notebook.rounds)


def _page_name(context: CommandContext, ranking: Ranking, question: Asked) -> Node | None:
    if not isinstance(question.request, Evaluate):  # a page may be called `help`
        return question.node if matching(question.node.text, ranking.web.pages) else None
    node = question.request.expression
    if node.kind in ("name", "string", "number"):
        return node
    if node.kind != "probability" or (context.state.model.names and not node.text.startswith("PR")):
        return None
    pages, conditions = (side.parts for side in node.parts)
    if len(pages) != 1 or conditions:
        raise node.error("a rank is that of one page", _RANK_EXAMPLE)
    return pages[0]


def _rank_marker(context: CommandContext, rank: Rank) -> Marker:
    right = right_rank(*rank)

    def mark(typed: TypedAnswer) -> Verdict:
        return mark_numbers(context, right, typed, lambda submission: mark_rank(*rank, right, submission))

    return Marker(str(right.title), mark)


def _query_marker(context: CommandContext, question: Asked, asked: Query, using: Using, is_one_number: bool) -> Marker:
    model, mode = context.state.model, context.mode
    events = read_as_events(asked) if is_one_number else None
    query, notes = asked, []
    if events is not None:
        bare = listed(dict.fromkeys(names_of(asked.columns)))
        query, notes = events, [f"One number was given, so this takes {bare} to be true: {events}."]
    right = using.ask(context, query)
    refuse_mere_examples(query, right)
    mistakes: MistakesByRow = ()
    if not is_range(query, right):
        text = question.node.text if events is None else str(events)
        mistakes = likely_mistakes(context, text, right.rows, query_mistakes(model, query, mode))

    def mark(typed: TypedAnswer) -> Verdict:
        call = typed_density(right, typed)
        if call:
            return mark_density(context, right, call, mistakes)
        if any(len(form) != len(right.rows) for form in typed.numbers):
            _refuse_one_of_many(query, right, typed)
        verdict = mark_numbers(
            context, right, typed, lambda submission: mark_query(model, query, right, submission, mode, mistakes)
        )
        return replace(verdict, notes=[*verdict.notes, *notes])

    return Marker(str(right.title), mark)


def _refuse_one_of_many(query: Query, right: Numbers, typed: TypedAnswer) -> None:
    """For an answer of the wrong length, where the likely cause is the query."""
    if has_only_solutions(right):
        raise typed.node.error(f"the facts allow {query} {len(right.rows)} values", "give them all, as in 0.1 or 0.3")
    if is_range(query, right):
        raise no_single_answer(query)
    if query.columns != query.own_part.targets:
        hint = "give each condition a state, or give every row, in the order that the query shows them"
        raise typed.node.error(f"{query} is a table of {counted(len(right.rows), 'number')}", hint)


def _command_marker(context: CommandContext, question: Asked) -> Marker:
    """The command runs for its answer alone: no new state or walk is adopted."""
    outcome = question.request.run(context)
    right, node = outcome.answer, question.node
    if outcome.repeats or not is_markable(right):
        raise node.error(f"`{node.text}` has no answer that can be checked", "check numbers, names, or a yes or no")
    if context.suffix:
        raise node.error("the answer is a matter of chance", "fix it with seed= or draws=")
    given = context.given(getattr(question.request, "evidence", ()))
    title = right.title or node.text
    mistakes: MistakesByRow = ()
    if isinstance(right, Numbers):
        title = right.question or title
        if isinstance(question.request, Evaluate) and not question.request.using.is_exact:
            mistakes = by_row(right.rows, sample_mistakes(context, question.request))
        else:
            mistakes = likely_mistakes(context, node.text, right.rows)
    return Marker(title, lambda typed: mark_answer(context, right, typed, given, mistakes))
