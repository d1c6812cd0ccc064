"""The one path for every line, whether it was typed, clicked, piped or read from a file."""

from collections.abc import Callable, Mapping
from copy import copy
from itertools import count
from os import PathLike, fspath
from pathlib import Path

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.words import quoted, spelled
from probtui.sessions.commands.command import Skipped
from probtui.sessions.commands.registry import find_command
from probtui.sessions.language.parser import Parser
from probtui.sessions.state import State
from probtui.sessions.storage.changes import Changes
from probtui.sessions.storage.inputs import keeping_reads
from probtui.sessions.storage.record import Entry, Recent
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result, internal_error
from probtui.sessions.walks.walk import Cursor, View

_QUOTED_LENGTH = 60  # characters of a skipped line, enough to recognise it


class Session:
    def __init__(self) -> None:
        self.state = self.first_state = State()
        self.entries: list[Entry] = []  # the successful lines
        self.changes = Changes()
        self._recent = Recent()
        self.last: Result | None = None  # the latest answer that has a derivation
        self.cursor: Cursor | None = None  # the place in the current walk
        self.is_inner = False  # it serves one line of another session
        self.reading: tuple[Path, ...] = ()  # the files that the lines come from, outermost first
        self.stand_ins: Mapping[Path, Path] = {}  # copies to read in place of these files
        self.loads = count(1)  # shared with the sessions of the files that one line loads
        self.written: dict[Path, str] = {}  # the models and exports that this run wrote, with their digests
        self.opened: dict[Path, str] = {}  # and the files that it opened or saved as its session
        self.saved: dict[Path, int] = {}  # how many of the entries each file that it saved holds
        self.origin: tuple[str, str] | None = None  # how it was resumed, and from which journal
        self.on_entry: Callable[[Result], None] | None = None

    def fork(self) -> "Session":
        """A copy that goes its own way from here."""
        other = copy(self)
        other.entries, other._recent = self.entries.copy(), Recent()
        return other

    def inner(self, state: State) -> "Session":
        """An empty session in which a line of this one can run other lines, at no risk to this one."""
        other = type(self)()
        other.state = other.first_state = state
        other.is_inner, other.reading, other.stand_ins = True, self.reading, self.stand_ins
        if self.is_inner:
            other.loads = self.loads
        return other

    def run(self, line: str) -> Result:
        """Run one line. A line that fails changes nothing, and its result holds the error."""
        try:
            turn = Turn(self, Parser(line, self.state.parameters))
            result = self._dispatch(turn)
        except ProbError as error:
            result = Result(error=error)
        except Exception as error:  # a bug must not cost the user their session
            result = Result(error=internal_error(error))
        else:
            if self.is_inner:
                self._commit(turn, result)
            else:
                with progress.committing():
                    self._commit(turn, result)
        result.input, result.settings = line, self.state.settings
        return result

    def run_from(self, path: Path, line: str, stand_ins: Mapping[Path, Path] | None = None) -> Result:
        """Run a line of a file. Its paths are relative to the file, and it may neither write nor leave."""
        before = self.reading, self.stand_ins
        self.reading = (*self.reading, path)
        self.stand_ins = stand_ins or self.stand_ins
        try:
            return self.run(line)
        finally:
            self.reading, self.stand_ins = before

    def load(self, source: str | PathLike[str]) -> Result:
        """Load a bundled example or a file."""
        name = fspath(source)
        return self.run(f"load {name if name == spelled(name) else quoted(name)}")

    def view(self) -> View | None:
        """The current frame of the current walk, for the state as it is now."""
        if not self.cursor:
            return None
        cursor, view = self.cursor.view(self.state)
        with progress.committing():
            self.cursor = cursor
        return view

    def _dispatch(self, turn: Turn) -> Result:
        if turn.parser.at_end:
            return Result(is_blank=True)
        command = find_command(turn.parser)
        turn.writes = command.is_confined(turn.parser)
        if self.reading and turn.writes:
            return _skipped(turn)
        try:
            with keeping_reads(turn.used):
                result = command.run(turn)
        except Skipped:
            return _skipped(turn)
        turn.parser.finish()
        return result

    def _commit(self, turn: Turn, result: Result) -> None:
        answer = turn.answer or result
        entry = self._entry(turn, answer)
        if turn.undoing:
            self.changes = turn.undoing.remaining
        elif entry.changed:
            self.changes = self.changes.with_change(entry, self.state)
        self.state, self.cursor = turn.state, turn.cursor
        answer.settings = self.state.settings
        self.last = answer if answer.derive or answer.walks else turn.last
        if result.opens_walk:
            self.cursor = Cursor(result.walks, next(iter(result.walks)))
        if turn.loaded and (turn.loaded.is_session or not self.entries):
            self.opened[turn.used[0].path.resolve()] = turn.used[0].digest
        # Every line of a file is kept, so that saving loses nothing that its author wrote.
        if self.reading or not (turn.writes or entry.command == "help"):
            self.entries.append(entry)
            self._recent.add(entry)
            if self.on_entry:
                self.on_entry(result)

    def _entry(self, turn: Turn, answer: Result) -> Entry:
        line, end = turn.parser.line, turn.parser.tokens[-1].start
        return Entry(
            line[:end] + turn.suffix + line[end:],
            answer,
            command=turn.commands[0] if turn.commands else "",
            is_question=answer.is_answer,
            state=turn.state if answer.is_answer else None,
            used=tuple(turn.used),
            loaded=turn.loaded,
            changed=turn.state is not self.state and not turn.undoing,
            undone=turn.undoing.undone if turn.undoing else (),
            added_seed=bool(turn.suffix),
        )


def _skipped(turn: Turn) -> Result:
    """The line stays as it was written, whatever its handler had done so far."""
    turn.state, turn.suffix, turn.used = turn.session.state, "", []
    line = turn.parser.line.strip()[:_QUOTED_LENGTH]
    return Result(notes=[f"Skipped `{line}`: a file may not write or leave."], skipped=True)
