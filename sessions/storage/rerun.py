"""Running a session's lines again, to get back what it let go of: an old state, or an old answer's working."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from probtui.core.base import progress
from probtui.sessions.state import State
from probtui.sessions.storage.changes import Changes
from probtui.sessions.storage.copies import write_copy
from probtui.sessions.storage.history import History
from probtui.sessions.storage.record import Entry
from probtui.sessions.storage.script import line_text


def rebuilt(session: History, changes: Changes) -> tuple[State, Changes]:
    """The state after these changes, and the changes with their latest states."""
    inner = session.inner(session.first_state)
    oldest_first = list(changes.newest_first())[::-1]
    for _ in _run_again(inner, oldest_first):
        pass
    return inner.state, changes._replace(states=inner.changes.states)


def with_working(session: History, entries: Sequence[Entry]) -> Sequence[Entry]:
    """The entries of a whole session, each question with its derivation and its state."""
    if all(entry.state for entry in entries if entry.is_question):
        return entries
    return list(_run_again(session.inner(session.first_state), entries))


def _run_again(inner: History, entries: Sequence[Entry]) -> Iterator[Entry]:
    """Each line reads what it read the first time, whatever has become of the files."""
    with TemporaryDirectory() as scratch:
        for entry in progress.tracked("running earlier lines", entries):
            stand_ins = {}
            for used in entry.inputs():
                folder = Path(scratch, used.copy_name)
                stand_ins[used.path] = folder / used.name if folder.exists() else write_copy(used, folder)
            inner.loads = count(1)
            is_recorded = entry.loaded is None  # a loaded file says for itself
            inner.run_from(Path(scratch, "lines"), line_text(entry), stand_ins, is_recorded).raise_if_failed()
            yield replace(entry, result=inner.entries[-1].result, state=inner.entries[-1].state)
