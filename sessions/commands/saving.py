"""Writing the session or an answer key to a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.files import digest, suffix, write_text
from probtui.core.base.words import counted, listed
from probtui.sessions.commands.command import Skipped
from probtui.sessions.storage.record import Entry
from probtui.sessions.storage.rerun import with_working
from probtui.sessions.storage.session_file import SessionFile
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def target(turn: Turn, flags: tuple[str, ...] = (), as_session: bool = False) -> tuple[Path, set[str]]:
    """The file to write, once it is clear that it may be replaced, and the words after its name.

    Every line that writes gets its path here, so this is where such a line is marked, or skipped if a file holds it.
    """
    if len(turn.commands) > 1:
        outer = turn.commands[0]
        raise ProbError(f"{outer} cannot write a file", f"leave out `{outer}`, or the file")
    if turn.session.reading:
        raise Skipped
    turn.writes = True
    parser, words = turn.parser, set()
    node = parser.path(stops=["overwrite", *flags])
    while parser.next.text.lower() in ("overwrite", *flags):
        words.add(parser.advance().text.lower())
    parser.finish()
    path = turn.path(node)
    if as_session and path.name and not path.suffix:
        path = path.with_name(f"{path.name}.prob")
    with node.blamed():
        _check_replaceable(turn, path, as_session, "overwrite" in words)
    return path, words


def _check_replaceable(turn: Turn, path: Path, as_session: bool, overwrite: bool) -> None:
    try:
        exists, resolved = path.exists(), path.resolve()
    except (OSError, RuntimeError) as error:
        raise ProbError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
    if exists and not path.is_file():
        raise ProbError(f"{path} is not an ordinary file")
    known = turn.session.written.get(resolved)
    if as_session:
        known = turn.session.opened.get(resolved, known)
    if exists and not overwrite and known != digest(path):
        reason = "has been changed by something else" if known else "already exists"
        raise ProbError(f"{path} {reason}", "to replace it, end the line with `overwrite`")


def destination(turn: Turn) -> Path | None:
    """The CSV file after `to`, for a line that may end so."""
    if not turn.parser.accept("to"):
        turn.parser.finish()
        return None
    path, _ = target(turn)
    if suffix(path) != ".csv":
        raise ProbError(f"{path.name} should end in .csv")
    return path


def store(turn: Turn, path: Path, text: str, what: str) -> Result:
    """Write anything but a session."""
    session, dependants = turn.session, list(_dependants(turn, path))
    with progress.committing():
        notes = [note for file in dependants for note in _write_session(turn, file)]
        write_text(path, text)
        session.written[path.resolve()] = digest(path)
        session.opened.pop(path.resolve(), None)
    return Result(notes=[f"Wrote {what} to {path}.", *notes])


def _dependants(turn: Turn, doomed: Path) -> Iterator[SessionFile]:
    """The sessions saved in this run that read a file about to be replaced, each made to do without it."""
    session = turn.session
    for path, length in list(session.saved.items()):
        entries = session.entries[:length]
        reads_it = any(used.includes(doomed) for entry in entries for used in entry.inputs())
        if reads_it and path != doomed.resolve() and session.opened.get(path) == digest(path):
            yield SessionFile(entries, path, doomed)


def _write_session(turn: Turn, file: SessionFile) -> list[str]:
    notes = file.write()
    turn.session.opened[file.path.resolve()] = digest(file.path)
    turn.session.written.pop(file.path.resolve(), None)  # so that a model never replaces a session unasked
    return notes


def _refuse_new_answers(entries: Sequence[Entry], asked_for: Path | None = None) -> None:
    """Answers that differ from the recorded ones are written only on request."""
    files = [entry.differs_from.name for entry in entries if entry.differs_from and entry.differs_from != asked_for]
    if files:
        raise ProbError(
            f"this would write {counted(len(files), 'new answer')} in place of what "
            f"{listed(dict.fromkeys(files), most=4)} recorded",
            "`probtui replay` shows both; to accept the new, end the line with `update` (`--update` in the shell)",
        )


def save(turn: Turn) -> Result:
    path, words = target(turn, ("update",), as_session=True)
    if suffix(path) != ".prob":
        raise ProbError(
            "a session's file ends in .prob", "`write` saves the model in other formats, and `export` an answer key"
        )
    session, resolved = turn.session, path.resolve()
    file = SessionFile(session.entries, path, doomed=path)
    if "update" not in words:
        _refuse_new_answers(file.entries, resolved if "overwrite" in words else None)
    files = [*_dependants(turn, path), file]
    with progress.committing():
        notes = [note for each in files for note in _write_session(turn, each)]
        session.saved[resolved] = len(session.entries)
        for entry in file.entries:
            if entry.differs_from == resolved:
                entry.differs_from = None
    return Result(notes=[f"Wrote {counted(len(file.entries), 'line')} to {path}.", *notes])


def export(turn: Turn) -> Result:
    from probtui.sessions.export import worksheet

    path, words = target(turn, ("questions", "update"))
    worksheet.check_format(path)
    entries, with_answers = worksheet.paper_entries(turn.session.entries), "questions" not in words
    if with_answers and "update" not in words:
        _refuse_new_answers(entries)
    text, count = worksheet.exported(with_working(turn.session, entries), path, with_answers)
    return store(turn, path, text, counted(count, "question"))
