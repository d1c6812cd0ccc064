"""`check`: marking an answer, and finding where a wrong one went wrong."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from probtui.core.document.answers import Answer, Message, Verdict
from probtui.core.document.figures import Marked
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Standing
from probtui.core.tutor.checking import mark_query, query_mistakes, right_answer
from probtui.core.tutor.verdicts import UNANSWERED
from probtui.sessions.commands.command import Outcome, Request
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.tutoring.check_lines import Reading, by_first_that_works, readings
from probtui.sessions.commands.tutoring.likely_mistakes import likely_mistakes
from probtui.sessions.commands.tutoring.markers import marker
from probtui.sessions.commands.tutoring.typed_numbers import submission
from probtui.sessions.language.constants import items
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Check(NamedTuple):
    readings: Sequence[Reading]  # the first that makes sense in the model is the one meant

    @staticmethod
    def parse(parser: Parser) -> Request:
        return Check(readings(parser))

    def run(self, context: CommandContext) -> Outcome:
        return Outcome(by_first_that_works(self.readings, partial(_checked, context)))


def _checked(context: CommandContext, reading: Reading) -> Answer:
    question, typed = reading
    title, mark = marker(context, question, typed.is_one_number)
    if not typed.is_blank:
        return mark(typed)
    return Message(
        title=title,
        figures=[Marked(f"{title} = ?", "heading")],
        notes=["Unanswered: put your answer in place of the ?."],
        fields={"holds": None, "mistake": UNANSWERED},
    )


def marked_query(context: CommandContext, query: Query, typed: Node) -> Verdict:
    """For a quiz's question, which leaves the standing evidence out."""
    model, alone = context.state.model, context.state._replace(evidence=Standing())
    right = right_answer(model, query, context.mode)
    own = query_mistakes(model, query, context.mode)
    mistakes = likely_mistakes(context.supposing(alone), str(query), right.rows, own)
    return mark_query(model, query, right, submission(context, typed, items(typed), right), context.mode, mistakes)
