"""`save`, and the care that every line takes when it writes a file."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from probtui.core.base import progress
from probtui.core.base.errors import ProbError
from probtui.core.base.files import digest, suffix, write_text
from probtui.core.base.folders import write_together
from probtui.core.base.words import counted, listed
from probtui.core.document.answers import Message, said
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Output
from probtui.sessions.storage.history import History
from probtui.sessions.storage.record import Entry
from probtui.sessions.storage.session_file import SessionFile


class Save(NamedTuple):
    output: Output

    @staticmethod
    def parse(parser: Parser) -> "Save":
        return Save(parser.output(["update"]))

    def run(self, context: CommandContext) -> Outcome:
        path = target(context, self.output, as_session=True)
        if suffix(path) != ".prob":
            hint = "`write` saves the model in other formats, and `export` an answer key"
            raise ProbError("a session's file ends in .prob", hint)
        session, resolved = context.session, path.resolve()
        file = SessionFile(session.entries, path, doomed=path)
        if "update" not in self.output.words:
            refuse_new_answers(file.entries, resolved if "overwrite" in self.output.words else None)
        files = [*_dependants(session, path), file]
        with progress.committing():
            notes = _write_sessions(session, files)
            session.saved[resolved] = len(session.entries)
            for entry in file.entries:
                if entry.differs_from == resolved:
                    entry.differs_from = None
            notes += session.update_journal()
        return Outcome(said(f"Wrote {counted(len(file.entries), 'line')} to {path}.", *notes))


def target(context: CommandContext, output: Output, as_session: bool = False) -> Path:
    """The file to write, once it is clear that it may be replaced."""
    path = context.path(output.file)
    if as_session and path.name and not path.suffix:
        path = path.with_name(f"{path.name}.prob")
    with output.file.blamed():
        _check_replaceable(context.session, path, as_session, "overwrite" in output.words)
    return path


def destination(context: CommandContext, output: Output) -> Path:
    """The CSV file of a line that ends in `to FILE`."""
    path = target(context, output)
    if suffix(path) != ".csv":
        raise ProbError(f"{path.name} should end in .csv")
    return path


def store(context: CommandContext, path: Path, text: str, what: str) -> Message:
    """Write anything but a session."""
    session = context.session
    dependants = list(_dependants(session, path))
    with progress.committing():
        notes = _write_sessions(session, dependants)
        write_text(path, text)
        session.written[path.resolve()] = digest(path)
        session.opened.pop(path.resolve(), None)
        notes += session.update_journal()
    return said(f"Wrote {what} to {path}.", *notes)


def store_all(context: CommandContext, texts: Mapping[Path, str]) -> list[str]:
    """Write all of these files or none, making their folders. Returns what the user should know."""
    session = context.session
    dependants = [file for path in texts if path.exists() for file in _dependants(session, path)]
    with progress.committing():
        notes = _write_sessions(session, dependants)
        write_together(texts)
        for path in texts:
            session.written[path.resolve()] = digest(path)
            session.opened.pop(path.resolve(), None)
        return [*notes, *session.update_journal()]


def refuse_new_answers(entries: Sequence[Entry], asked_for: Path | None = None) -> None:
    """Answers that differ from the recorded ones are written only on request."""
    files = [entry.differs_from.name for entry in entries if entry.differs_from and entry.differs_from != asked_for]
    if files:
        raise ProbError(
            f"this would write {counted(len(files), 'new answer')} in place of what "
            f"{listed(dict.fromkeys(files), most=4)} recorded",
            "`probtui replay` shows both; to accept the new, end the line with `update` (`--update` in the shell)",
        )


def _check_replaceable(session: History, path: Path, as_session: bool, overwrite: bool) -> None:
    try:
        exists, resolved = path.exists(), path.resolve()
    except (OSError, RuntimeError) as error:
        raise ProbError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
    if exists and not path.is_file():
        raise ProbError(f"{path} is not an ordinary file")
    known = session.written.get(resolved)
    if as_session:
        known = session.opened.get(resolved, known)
    if exists and not overwrite and known != digest(path):
        reason = "has been changed by something else" if known else "already exists"
        raise ProbError(f"{path} {reason}", "to replace it, end the line with `overwrite`")


def _dependants(session: History, doomed: Path) -> Iterator[SessionFile]:
    """The files saved from this session that read a file about to be replaced, each made to do without it."""
    for path, length in list(session.saved.items()):
        entries = session.entries[:length]
        reads_it = any(used.includes(doomed) for entry in entries for used in entry.inputs())
        if reads_it and path != doomed.resolve() and session.opened.get(path) == digest(path):
            yield SessionFile(entries, path, doomed)


def _write_sessions(session: History, files: Sequence[SessionFile]) -> list[str]:
    """Returns what the user should know."""
    notes = []
    for file in files:
        notes += file.write()
        session.opened[file.path.resolve()] = digest(file.path)
        session.written.pop(file.path.resolve(), None)  # so that a model never replaces a session unasked
    return notes
