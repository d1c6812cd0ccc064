"""The journal: each line of an interactive session is on disk as soon as it has succeeded, with what it read."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from probtui.sessions.storage import journal_files as files
from probtui.sessions.storage import own_files
from probtui.sessions.storage.copies import keep_for_journal
from probtui.sessions.storage.history import History
from probtui.sessions.storage.inputs import Used
from probtui.sessions.storage.record import Entry, flattened
from probtui.sessions.storage.script import HEADER, entry_lines

if TYPE_CHECKING:
    from filelock import BaseFileLock

KEPT = 100  # journals that ended cleanly, and as many that did not
# Up to these sizes an input is copied in a few milliseconds. A larger one is copied while the user goes on.
_QUICK_BYTES, _QUICK_FILES = 2_000_000, 10


class Journal:
    """It starts with the user's first line, so merely opening probtui never hides the last real session."""

    def __init__(self, session: History) -> None:
        self.session = session
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._first_state = self.session.first_state
        self._path: Path | None = None
        self._lock: BaseFileLock | None = None
        self._entries_written = 0
        self._bytes_written = 0
        self._title: str | None = None
        self._own_files: set[own_files.OwnFile] = set()
        self._background: threading.Thread | None = None
        self._failure: OSError | None = None
        self._warned = False

    def catch_up(self) -> list[str]:
        """Write what is not yet on disk. A failure is told once, in the note that this returns."""
        if self.session.first_state is not self._first_state:  # another session has been resumed in its place
            self.close()
            self._start_afresh()
        if not self.session.entries:
            return []
        entries = self.session.entries[self._entries_written :]
        is_first = not self._bytes_written
        try:
            self._append(list(self._lines(entries)))
            self._entries_written += len(entries)
            self._title = self.session.state.notebook.title
            self._own_files = set(own_files.of_session(self.session))
            inputs = [used for entry in entries for used in entry.inputs()]
            if is_first:
                files.prune_journals(KEPT)
            if inputs or is_first:
                self._keep(inputs)
        except OSError as error:
            self._failure = error
        if self._failure and not self._warned:
            self._warned = True
            return [f"The journal cannot be written ({self._failure.strerror}), so `save` your work."]
        return []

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
        for file in own_files.of_session(self.session):
            if file not in self._own_files:
                yield files.mark(files.OWN_FILE, *own_files.mark_values(self.session, file))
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
        self._background.daemon = False  # it would inherit the flag from a worker, and die half done at exit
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
