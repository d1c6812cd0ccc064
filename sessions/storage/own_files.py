"""The files that a session may replace unasked, as its journal records them, so that it still may when resumed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from probtui.sessions.storage.history import History
from probtui.sessions.storage.record import Entry, flattened


class OwnFile(NamedTuple):
    path: Path
    written: str  # its digest as a model or an export, or empty
    opened: str  # its digest as the session's own file, or empty
    saved: int | None  # how many of the entries it holds


def of_session(session: History) -> list[OwnFile]:
    return [
        OwnFile(path, session.written.get(path, ""), session.opened.get(path, ""), session.saved.get(path))
        for path in session.written | session.opened
    ]


def mark_values(session: History, file: OwnFile) -> list[str]:
    """A journal spells some entries out as several lines, so it counts the lines since the file was saved."""
    lines_since = ""
    if file.saved is not None:
        later = flattened(session.entries[file.saved :], Entry.loads_chance)
        lines_since = str(len(list(later)))
    return [str(file.path), file.written, file.opened, lines_since]


def restore(session: History, values: Sequence[str]) -> None:
    """The inverse of `mark_values`. A damaged mark restores nothing."""
    if len(values) != len(OwnFile._fields):
        return
    name, written, opened, lines_since = values
    path = Path(name)
    for digests, digest in ((session.written, written), (session.opened, opened)):
        if digest:
            digests[path] = digest
        else:
            digests.pop(path, None)
    if lines_since.isdecimal():
        session.saved[path] = len(session.entries) - int(lines_since)


def forget(session: History) -> None:
    session.written.clear()
    session.opened.clear()
    session.saved.clear()
