"""`export`: the session as an answer key or a worksheet."""

from typing import NamedTuple

from probtui.core.base.words import counted
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.saving import refuse_new_answers, store, target
from probtui.sessions.export import worksheet
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Output
from probtui.sessions.storage.record import Entry, flattened
from probtui.sessions.storage.rerun import with_working


class Export(NamedTuple):
    output: Output

    @staticmethod
    def parse(parser: Parser) -> "Export":
        return Export(parser.output(["questions", "update"]))

    def run(self, context: CommandContext) -> Outcome:
        path = target(context, self.output)
        worksheet.check_format(path)
        with_answers = "questions" not in self.output.words
        entries = list(flattened(context.session.entries, _loads_questions))
        if with_answers and "update" not in self.output.words:
            refuse_new_answers(entries)
        entries_with_working = with_working(context.session, entries)
        lines = [worksheet.Line(entry.line, entry.result, entry.state) for entry in entries_with_working]
        text, count = worksheet.exported(lines, path, with_answers)
        return Outcome(store(context, path, text, counted(count, "question")))


def _loads_questions(entry: Entry) -> bool:
    return bool(entry.loaded and any(inner.is_question for inner in flattened(entry.loaded.entries)))
