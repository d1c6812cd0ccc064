"""Running a saved session again, and comparing its answers with the recorded ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.files import write_text
from probtui.core.base.words import printable
from probtui.sessions import examples
from probtui.sessions.storage import comparison
from probtui.sessions.storage.history import History
from probtui.sessions.storage.record import Entry
from probtui.sessions.storage.script import (
    Script,
    ScriptLine,
    answer_lines,
    changed_inputs,
    entry_lines,
    relative_name,
    script_text,
)
from probtui.sessions.views.result import Result


class Replayed(NamedTuple):
    line: ScriptLine
    result: Result
    entry: Entry | None  # None if the line failed
    differences: list["comparison.Difference"]
    changed: list[str]  # the names of the inputs that are not as recorded


def session_files(names: Sequence[str]) -> list[Path]:
    """A name may be a file, a folder of sessions, or a bundled lesson."""
    files = []
    for name in names:
        path = examples.find(name, ".prob") or Path(name)
        within = sorted(path.rglob("*.prob")) if path.is_dir() else []
        files += within or [path]
    return files


def replay_line(
    session: History, line: ScriptLine, path: Path, stand_ins: Mapping[Path, Path] | None = None
) -> Replayed:
    """Run a line of a file, and compare it with its record. A line that fails stays in the session as a comment."""
    result = session.run_from(path, line.text, stand_ins, line.is_recorded)
    if result.error:
        session.run(f"# Failed: {line.text.strip()}")
        return Replayed(line, result, None, [], [])
    entry = session.entries[-1]
    found = []
    if line.answer and not result.skipped:
        found = comparison.differences(line.answer, [printable(text) for text in answer_lines(entry.result)])
    if found:
        entry.differs_from = path.resolve()
    return Replayed(line, result, entry, found, changed_inputs(line, entry))


def changed_notes(line: Replayed) -> list[str]:
    return [f"{name} has changed since this session was saved." for name in line.changed]


def replayed(session: History, script: Script, path: Path) -> Iterator[Replayed]:
    """Each line in turn. The session is confined as for any file, so nothing is written."""
    for line in script.lines:
        done = replay_line(session, line, path)
        yield done._replace(result=done.result.with_notes(*changed_notes(done)))


def update(path: Path, entries: Iterable[Entry]) -> None:
    """Record the file's answers afresh."""
    if path.parent == examples.FOLDER:
        raise ProbError("a bundled example cannot be updated", "load it, and save it under a name of your own")
    folder = path.parent.resolve()
    lines = (text for entry in entries for text in entry_lines(entry, lambda used: relative_name(used.path, folder)))
    write_text(path, script_text(lines))
