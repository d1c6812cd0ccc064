"""The one path for every line, whether it was typed, clicked, piped or read from a file."""

from collections.abc import Callable
from copy import copy
from itertools import count
from os import PathLike, fspath
from pathlib import Path

from probtui.core.errors import ProbError
from probtui.core.words import quoted, spelled
from probtui.sessions.commands.table import find_command
from probtui.sessions.language.parser import Parser
from probtui.sessions.record import Entry
from probtui.sessions.result import Result, internal_error
from probtui.sessions.state import State
from probtui.sessions.turn import Turn
from probtui.sessions.walks.walk import Cursor, View

UNDO_DEPTH = 500


class Session:
    def __init__(self) -> None:
        self.state = State()
        self.entries: list[Entry] = []  # the successful lines
        self.undo: list[tuple[Entry, State | None]] = []  # each change and, if it is recent, the state before it
        self._fresh = 0  # how many of them came up to the latest `new`
        self.last: Result | None = None  # the latest answer that has a derivation
        self.cursor: Cursor | None = None  # the place in the current walk
        self.reading: tuple[Path, ...] = ()  # the files that the lines come from, outermost first
        self.loads = count(1)  # shared with the sessions of the files that one line loads
        self.written: dict[Path, str] = {}  # the models and exports that this run wrote, with their digests
        self.opened: dict[Path, str] = {}  # and the files that it opened or saved as its session
        self.on_entry: Callable[[Result], None] | None = None

    def fork(self) -> "Session":
        """A copy that goes its own way from here."""
        other = copy(self)
        other.entries, other.undo = self.entries.copy(), self.undo.copy()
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
            self._commit(turn, result)
        result.input, result.settings = line, self.state.settings
        return result

    def load(self, source: str | PathLike[str]) -> Result:
        """Load a bundled example or a file."""
        name = fspath(source)
        return self.run(f"load {name if name == spelled(name) else quoted(name)}")

    def view(self) -> View | None:
        """The current frame of the current walk, for the state as it is now."""
        if not self.cursor:
            return None
        self.cursor, view = self.cursor.view(self.state)
        return view

    def _dispatch(self, turn: Turn) -> Result:
        if turn.parser.at_end:
            return Result(is_blank=True)
        command = find_command(turn.parser)
        confined = command.is_confined(turn.parser)
        if self.reading and confined:
            turn.recorded = False
            return Result(
                notes=[f"Skipped `{turn.parser.line.strip()[:60]}`: a file may not write or leave."], skipped=True
            )
        turn.recorded = not confined and command.name != "help"
        result = command.run(turn)
        turn.parser.finish()
        return result

    def _commit(self, turn: Turn, result: Result) -> None:
        undone = tuple(self.undo.pop()[0] for _ in range(turn.undone))
        line, end = turn.parser.line, turn.parser.tokens[-1].start
        changed = turn.state is not self.state and not undone
        asked = turn.state if (turn.answer or result).is_answer else None  # a state for every line would cost too much
        entry = Entry(
            line[:end] + turn.suffix + line[end:],
            turn.answer or result,
            asked,
            tuple(turn.used),
            turn.loaded,
            changed,
            undone,
        )
        if changed:
            self._remember(entry)
        self.state, self.cursor = turn.state, turn.cursor
        answer = turn.answer or result
        answer.settings = self.state.settings
        if answer.derive or answer.walks:
            self.last = answer
        if result.opens_walk:
            self.cursor = Cursor(result.walks, next(iter(result.walks)))
        if turn.loaded:
            self.last = turn.loaded.last or self.last
        if turn.recorded:
            self.entries.append(entry)
            if self.on_entry:
                self.on_entry(result)

    def _remember(self, entry: Entry) -> None:
        """Old states are let go, but not from before a `new`: a saved session undoes a whole file by going back
        there.
        """
        self.undo.append((entry, self.state))
        self._fresh = len(self.undo) if entry.line.strip() == "new" else min(self._fresh, len(self.undo) - 1)
        if (old := len(self.undo) - UNDO_DEPTH - 1) >= self._fresh:
            self.undo[old] = self.undo[old][0], None
