"""The one path for every line, whether it was typed, clicked, piped or read from a file: parse, run, commit."""

from contextlib import nullcontext
from os import PathLike, fspath
from typing import TYPE_CHECKING

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.words import quoted, spelled
from probtui.core.document.answers import Message, said
from probtui.core.models.model import Model
from probtui.sessions.commands import refining
from probtui.sessions.commands.asking import letting
from probtui.sessions.commands.command import Command, Outcome, Request, Runnable
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.registry import BY_WORD, find_command
from probtui.sessions.commands.usage import parse_with_usage
from probtui.sessions.language import bare_answers
from probtui.sessions.language.parser import Parser
from probtui.sessions.storage.history import History
from probtui.sessions.storage.inputs import keeping_reads
from probtui.sessions.storage.record import Entry
from probtui.sessions.views import cursor
from probtui.sessions.views.result import Result, internal_error

if TYPE_CHECKING:  # few sessions need it, so start-up does not wait for it
    from probtui.core.document.walk import View

_QUOTED_LENGTH = 60  # characters of a skipped line, enough to recognise it
_PASTED_LENGTH = 1000  # characters; a longer line is no formula from a slide, and is not worth reading twice


class _Line:
    """A line, parsed whole. Nothing has run yet."""

    def __init__(self, parser: Parser, is_from_file: bool, takes_answer: bool, model: Model) -> None:
        """The `model` serves only to suggest a name, where one is lacking."""
        self.parser, self.text = parser, parser.line
        self.end = parser.tokens[-1].start  # before any comment
        self.request: Request | None = None
        self.is_bare_answer = takes_answer and bare_answers.is_bare_answer(parser.tokens)
        self.command: Command | None = None
        if not parser.at_end:
            self.command = BY_WORD["answer"] if self.is_bare_answer else find_command(parser)
        self.is_confined = self.command is not None and not self.command.in_files  # it writes a file, or leaves
        if self.command and not (self.is_confined and is_from_file):
            self.request = parse_with_usage(self.command, parser, model)
            self.is_confined |= parser.names_output
        self.is_skipped = self.is_confined and is_from_file

    def spelled_out(self, suffix: str) -> str:
        """As it is saved: with all that it left unsaid, so that it replays the same."""
        text = self.text[: self.end] + suffix + self.text[self.end :]
        return f"answer {text.lstrip()}" if self.is_bare_answer else text


def _with_hint_for_pasted(error: ProbError, line: str) -> ProbError:
    """Only a fault with a place in the line can be one of its spelling."""
    from probtui.sessions.language.pasted import pasted_hint  # noqa: PLC0415 - most lines are not refused

    if error.span and len(line) <= _PASTED_LENGTH:
        error.hint = pasted_hint(line, error.span) or error.hint
    return error


def load_line(source: str | PathLike[str]) -> str:
    name = fspath(source)
    return f"load {name if name == spelled(name) else quoted(name)}"


class Session(History):
    def run(self, line: str) -> Result:
        """Run one line. A line that fails changes nothing, and its result holds the error."""
        context = CommandContext(self)
        takes_answer = self.state.awaits_answer and not self.is_recorded  # a saved answer always says `answer`
        try:
            parsed = _Line(
                Parser(line, self.state.notebook.parameters), bool(self.reading), takes_answer, self.state.model
            )
            outcome = self._outcome(parsed, context)
            if outcome.state and outcome.state.notebook.parameters and not (outcome.loaded or outcome.resumed):
                letting.refuse_rival_names(self.state, outcome.state)
        except ProbError as error:
            return Result.failed(_with_hint_for_pasted(error, line), line)
        except Exception as error:  # a bug must not cost the user their session
            return Result.failed(internal_error(error), line)
        with nullcontext() if self.is_inner else progress.committing():
            return self._commit(parsed, context, outcome)

    def load(self, source: str | PathLike[str]) -> Result:
        """Load a bundled example or a file."""
        return self.run(load_line(source))

    def view(self) -> "View | None":
        """The current frame of the current walk, for the state as it is now."""
        if not self.cursor:
            return None
        settled, view = self.cursor.view(self.state)
        with progress.committing():
            self.cursor = settled
        return view

    def _outcome(self, line: _Line, context: CommandContext) -> Outcome:
        if line.is_skipped:
            return Outcome(said(f"Skipped `{line.text.strip()[:_QUOTED_LENGTH]}`: a file may not write or leave."))
        if line.request is None:
            return Outcome(Message())
        request: Runnable = line.request
        if line.command and context.state.model.names.has_open:
            request = refining.Refining(request, line.command.name)
        with keeping_reads(context.used):
            if not line.parser.values_at and not context.state.notebook.valued:
                return request.run(context)
            if line.parser.values_at:
                return letting.run_at(request, context, line.parser.values_at)
            return letting.run_with_values(request, context, line.parser)

    def _commit(self, line: _Line, context: CommandContext, outcome: Outcome) -> Result:
        state = outcome.state or self.state
        result = Result(
            outcome.answer,
            line.text,
            state.settings,
            outcome.detail,
            outcome.action,
            repeats=outcome.repeats,
            skipped=line.is_skipped,
            is_blank=line.command is None,
            file_notes=outcome.file_notes,
            queries=context.queries,
        )
        recorded = Result(outcome.walked, line.text, state.settings) if outcome.walked else result
        command = line.command.name if line.command else ""
        is_question = recorded.is_question or command == "check"  # one that is left open has no answer
        entry = Entry(
            line.spelled_out(context.suffix),
            recorded,
            command=command,
            is_question=is_question,
            state=(outcome.asked_in or state) if is_question else None,
            used=tuple(context.used),
            loaded=outcome.loaded,
            changed=state is not self.state and not outcome.undoing,
            undone=outcome.undoing.undone if outcome.undoing else (),
            added_seed=bool(context.suffix) or line.is_bare_answer,
        )
        self._adopt(outcome, entry, result)
        if outcome.resumed:
            self.become(outcome.resumed)
        # Every line of a file is kept, so that saving loses nothing that its author wrote.
        if self.reading or not (line.is_confined or entry.command == "help"):
            self.entries.append(entry)
            self._recent.add(entry)
            if self.on_entry:
                return result.with_notes(*self.on_entry())
        return result

    def _adopt(self, outcome: Outcome, entry: Entry, result: Result) -> None:
        if outcome.undoing:
            self.changes = outcome.undoing.remaining
        elif entry.changed:
            self.changes = self.changes.with_change(entry, self.state)
        self.state = outcome.state or self.state
        answer = entry.result.answer
        self.last = answer if answer.working else outcome.last or self.last
        if result.opens_walk and answer.working:
            self.cursor = cursor.Cursor.at_start(answer.working.walks)
        elif outcome.cursor or outcome.ends_walk:
            self.cursor = outcome.cursor
        if entry.loaded and entry.used and (entry.loaded.is_session or not self.entries):
            self.opened[entry.used[0].path.resolve()] = entry.used[0].digest
