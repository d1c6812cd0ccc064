"""Restoring a session from its journal, which is only read."""

from pathlib import Path

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted
from probtui.core.document.answers import said
from probtui.sessions.storage import journal_files as files
from probtui.sessions.storage import own_files
from probtui.sessions.storage.copies import journal_copies
from probtui.sessions.storage.history import History
from probtui.sessions.storage.replay import replay_line
from probtui.sessions.storage.script import ScriptLine, parse_script
from probtui.sessions.views.result import Result

_QUOTED_LENGTH = 60  # characters of a line that failed, enough to recognise it


def resume(session: History, name: str | None = None) -> list[Result]:
    """Run the named journal, or else the latest, in an empty session. Returns whatever could not be restored."""
    try:
        path = _find(name)
        problems = _restore(session, path)
    except ProbError as error:
        return [Result.failed(error)]
    except OSError as error:
        return [Result.failed(ProbError(f"cannot read the journal: {error}"))]
    name = files.journal_name(path)
    session.origin = (files.SALVAGES if problems else files.CONTINUES, name)
    if problems:
        note = (
            f"This is not the session as it was: {counted(len(problems), 'line')} could not be restored. "
            f"Its journal is kept, and `probtui --resume {name}` tries again."
        )
        problems.append(Result(said(note)))
    return problems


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


def _restore(session: History, path: Path) -> list[Result]:
    problems: list[Result] = []
    stand_ins: dict[Path, Path] = {}
    for line in parse_script(files.whole_lines(path), path.name).lines:
        match files.read_mark(line.text):
            case [files.COPY, original, place]:
                copy = journal_copies() / place
                if copy.exists():
                    stand_ins[Path(original)] = copy
            case [files.OWN_FILE, *values]:
                own_files.restore(session, values)
            case []:
                problems += _restore_line(session, line, path, stand_ins)
                stand_ins = {}
    if problems:  # this is only part of the session, and must not replace the files of the whole one unasked
        own_files.forget(session)
    return problems


def _restore_line(session: History, line: ScriptLine, path: Path, stand_ins: dict[Path, Path]) -> list[Result]:
    """Returns the problem with it, if there is one."""
    done = replay_line(session, line, path, stand_ins)
    error = done.result.error
    if error:
        error.message = f"cannot restore `{line.text[:_QUOTED_LENGTH]}`: {error.message}"
        return [done.result]
    if done.changed:
        return [Result(said(*map(_changed_note, done.changed)))]
    return []


def _changed_note(name: str) -> str:
    return f"{name} has changed since the session read it, and the journal has no copy. It was read as it is now."
