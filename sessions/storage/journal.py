"""The journal: each line of an interactive session is on disk as soon as it has succeeded, with what it read."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted
from probtui.sessions.session import Session
from probtui.sessions.storage import journal_files as files
from probtui.sessions.storage.copies import journal_copies, keep_for_journal
from probtui.sessions.storage.inputs import Used
from probtui.sessions.storage.record import Entry, flattened
from probtui.sessions.storage.replay import replay_line
from probtui.sessions.storage.script import HEADER, entry_lines, parse_script
from probtui.sessions.views.result import Result

if TYPE_CHECKING:
    from filelock import BaseFileLock

KEPT = 100  # journals that ended cleanly, and as many that did not
# Up to these sizes an input is copied in a few milliseconds. A larger one is copied while the user goes on.
_QUICK_BYTES, _QUICK_FILES = 2_000_000, 10
_QUOTED_LENGTH = 60  # characters of a line that failed, enough to recognise it


class Journal:
    """It starts with the first line that the user gives, so merely opening probtui never hides the last real
    session.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self._path: Path | None = None
        self._lock: BaseFileLock | None = None
        self._entries_written = 0
        self._bytes_written = 0
        self._title: str | None = None
        self._background: threading.Thread | None = None
        self._failure: OSError | None = None
        self._warned = False

    def catch_up(self, result: Result) -> None:
        """Write the entries that are not yet on disk. A failure is told once, in a note on `result`."""
        entries = self.session.entries[self._entries_written :]
        is_first = not self._bytes_written
        try:
            self._append(list(self._lines(entries)))
            self._entries_written += len(entries)
            self._title = self.session.state.notebook.title
            inputs = [used for entry in entries for used in entry.inputs()]
            if is_first:
                files.prune_journals(KEPT)
            if inputs or is_first:
                self._keep(inputs)
        except OSError as error:
            self._failure = error
        if self._failure and not self._warned:
            self._warned = True
            note = f"The journal cannot be written ({self._failure.strerror}), so `save` your work."
            result.notes = [*result.notes, note]

    def close(self) -> None:
        """Finish the copies, and record that the session ended cleanly."""
        if self._background:
            self._background.join()
        if self._bytes_written:
            with suppress(OSError):
                self._append([files.mark(files.ENDED)])
        if self._lock:
            self._lock.release()

    def _lines(self, entries: Sequence[Entry]) -> Iterator[str]:
        if not self._bytes_written:
            yield HEADER
        for entry in flattened(entries, Entry.loads_chance):
            for used in entry.inputs():
                yield files.mark(files.COPY, str(used.path), f"{used.copy_name}/{used.name}")
            yield from entry_lines(entry, with_answer=False)
        if self.session.state.notebook.title != self._title:
            yield files.mark(files.MODEL, self.session.state.notebook.title)
        if not self._bytes_written and self.session.origin:
            yield files.mark(*self.session.origin)  # last, so that a journal cut short supersedes nothing

    def _append(self, lines: Sequence[str]) -> None:
        data = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        with open(self._path or self._start(), "r+b") as file:
            file.seek(self._bytes_written)  # over whatever a failed write left
            file.write(data)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
        self._bytes_written += len(data)

    def _start(self) -> Path:
        path = files.new_journal_path()
        self._lock = files.lock_of(path)
        self._lock.acquire()  # the system lets it go if the process dies
        path.touch(mode=0o600)
        self._path = path
        return path

    def _keep(self, inputs: Sequence[Used]) -> None:
        sizes = [content.size for used in inputs for content in used.files.values()]
        if len(sizes) <= _QUICK_FILES and sum(sizes) <= _QUICK_BYTES:
            for used in inputs:
                keep_for_journal(used)
            inputs = ()
        self._background = threading.Thread(target=self._copy_and_prune, args=[inputs, self._background])
        self._background.daemon = False  # it would inherit the flag from a lane, and die half done at exit
        self._background.start()

    def _copy_and_prune(self, inputs: Sequence[Used], previous: threading.Thread | None) -> None:
        if previous:
            previous.join()
        try:
            for used in inputs:
                keep_for_journal(used)
        except OSError as error:
            self._failure = error
        with suppress(OSError):  # what is left over goes next time
            files.prune_unused_copies()


def resume(name: str | None = None) -> tuple[Session, list[Result]]:
    """The named session, or else the latest, and whatever could not be restored. The journal is only read."""
    session = Session()
    try:
        path = _find(name)
        problems = _restore(session, path)
    except ProbError as error:
        return session, [Result.failed(error)]
    except OSError as error:
        return session, [Result(error=ProbError(f"cannot read the journal: {error}"))]
    name = files.journal_name(path)
    session.origin = (files.SALVAGES if problems else files.CONTINUES, name)
    if problems:
        note = (
            f"This is not the session as it was: {counted(len(problems), 'line')} could not be restored. "
            f"Its journal is kept, and `probtui --resume {name}` tries again."
        )
        problems.append(Result(notes=[note]))
    return session, problems


def _find(name: str | None) -> Path:
    if name is None:
        journals = files.resumable()
        if not journals:
            raise ProbError("there is no session to resume", "the app and the interactive REPL keep a journal")
        return journals[0].path
    for journal in files.summaries():
        if name.lower() == journal.name:
            if not files.is_free(journal.path):
                raise ProbError(f"session {name} is still running")
            return journal.path
    raise ProbError(f"no session is called {name}", "`probtui journals` lists them")


def _restore(session: Session, path: Path) -> list[Result]:
    problems = []
    stand_ins: dict[Path, Path] = {}
    for line in parse_script(files.whole_lines(path), path.name).lines:
        match files.read_mark(line.text):
            case [files.COPY, original, place]:
                copy = journal_copies() / place
                if copy.exists():
                    stand_ins[Path(original)] = copy
            case []:
                done = replay_line(session, line, path, stand_ins)
                stand_ins = {}
                error = done.result.error
                if error:
                    error.message = f"cannot restore `{line.text[:_QUOTED_LENGTH]}`: {error.message}"
                    problems.append(done.result)
                elif done.changed:
                    problems.append(Result(notes=[_changed_note(name) for name in done.changed]))
    return problems


def _changed_note(name: str) -> str:
    return f"{name} has changed since the session read it, and the journal has no copy. It was read as it is now."
