"""`check`: marking an answer, and finding where a wrong one went wrong."""

from dataclasses import replace
from typing import NamedTuple

from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import names_of
from probtui.core.document.answers import Numbers, Verdict
from probtui.core.models.pagerank import Ranking
from probtui.core.probability.names import choose
from probtui.core.probability.query import Query
from probtui.core.tutor.checking import mark_query, mark_rank, read_as_events, right_answer, right_rank
from probtui.core.tutor.marking import Attempt, Submission
from probtui.core.tutor.verdicts import mark
from probtui.sessions.commands.calculating import calculated, single
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.constants import items, whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

_RANK_EXAMPLE = "as in check PR(1.html) = 0.2199"


class Check(NamedTuple):
    question: Node
    typed: Node
    rounds: Node | None  # for a rank

    @staticmethod
    def parse(parser: Parser) -> "Check":
        question = parser.arithmetic()
        parser.expect("=", "give your answer, as in check P(heavy | delayed) = 0.24")
        typed = parser.arithmetic()
        return Check(question, typed, parser.options(["rounds"]).get("rounds"))

    def run(self, context: CommandContext) -> Outcome:
        ranking = context.state.notebook.ranking
        if ranking and self._asks_for_rank(context):
            return Outcome(self._rank(context, ranking))
        if self.rounds:
            raise self.rounds.error("rounds= is only for a page's rank", f"after `pagerank`, {_RANK_EXAMPLE}")
        if self.question.is_query:
            return Outcome(self._probability(context))
        right = calculated(context, self.question)
        return Outcome(mark(right, _submission(context, self.typed, right)))

    def _asks_for_rank(self, context: CommandContext) -> bool:
        if self.question.kind == "probability":
            return self.question.text.startswith("PR") or not context.state.model.names
        return self.question.kind in ("name", "string", "number")

    def _probability(self, context: CommandContext) -> Verdict:
        query = context.query(self.question)
        events = read_as_events(query) if len(items(self.typed)) == 1 else None
        if events is None:
            return marked(context, query, self.typed)
        verdict = marked(context, events, self.typed)
        bare = listed(dict.fromkeys(names_of(query.columns)))
        note = f"One number was given, so this takes {bare} to be true: {events}."
        return replace(verdict, notes=[*verdict.notes, note])

    def _rank(self, context: CommandContext, ranking: Ranking) -> Verdict:
        name = self._page_name()
        with name.blamed():
            page = choose(name.text, ranking.web.pages, "page")
        rounds = whole(self.rounds, "rounds") if self.rounds else context.state.notebook.rounds
        right = right_rank(ranking, page, rounds)
        return mark_rank(ranking, page, rounds, right, _submission(context, self.typed, right))

    def _page_name(self) -> Node:
        if self.question.kind != "probability":
            return self.question
        pages, conditions = (side.parts for side in self.question.parts)
        if len(pages) != 1 or conditions:
            raise self.question.error("a rank is that of one page", _RANK_EXAMPLE)
        return pages[0]


def marked(context: CommandContext, query: Query, typed: Node) -> Verdict:
    model = context.state.model
    right = right_answer(model, query, context.mode)
    return mark_query(model, query, right, _submission(context, typed, right), context.mode)


def _submission(context: CommandContext, typed: Node, right: Numbers) -> Submission:
    attempts = [_attempt(context, node) for node in items(typed)]
    if len(attempts) != len(right.rows):
        raise typed.error(f"the answer has {counted(len(right.rows), 'number')}, not {len(attempts)}")
    return Submission(typed.text, attempts)


def _attempt(context: CommandContext, node: Node) -> Attempt:
    """A decimal or a percentage is taken to be rounded, and anything else to be exact."""
    value = single(context, node).value
    sign, unsigned = ("-", node.parts[0]) if node.kind == "-" else ("", node)
    is_percent = unsigned.kind == "percent"
    numeral = unsigned.parts[0] if is_percent else unsigned
    if numeral.kind != "number":
        return Attempt(value)
    return Attempt.of_numeral(sign + numeral.text, is_percent)
