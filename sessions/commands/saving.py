"""Writing the session or an answer key to a file."""

from pathlib import Path

from probtui.core.errors import ProbError
from probtui.core.files import digest, suffix, write_text
from probtui.core.words import counted
from probtui.sessions.record import Entry, flattened
from probtui.sessions.result import Result
from probtui.sessions.script import entry_lines, script_text
from probtui.sessions.turn import Turn


def target(turn: Turn, flags: tuple[str, ...] = (), as_session: bool = False) -> tuple[Path, set[str]]:
    """The file to write, once it is clear that it may be replaced, and the words after its name."""
    parser, session, words = turn.parser, turn.session, set()
    node = parser.path(stops=["overwrite", *flags])
    while parser.next.text.lower() in ("overwrite", *flags):
        words.add(parser.advance().text.lower())
    parser.finish()
    path = turn.path(node)
    path = path.with_name(f"{path.name}.prob") if as_session and path.name and not path.suffix else path
    try:
        exists, resolved = path.exists(), path.resolve()
    except (OSError, RuntimeError) as error:
        raise node.error(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
    if exists and not path.is_file():
        raise node.error(f"{path} is not an ordinary file")
    known = session.opened.get(resolved) if as_session else None
    known = known or session.written.get(resolved)
    if exists and "overwrite" not in words and known != digest(path):
        reason = "has been changed by something else" if known else "already exists"
        raise node.error(f"{path} {reason}", "to replace it, end the line with `overwrite`")
    return path, words


def destination(turn: Turn) -> Path | None:
    """The CSV file after `to`, for a line that may end so."""
    if not turn.parser.accept("to"):
        turn.parser.finish()
        return None
    path, _ = target(turn)
    if suffix(path) != ".csv":
        raise ProbError(f"{path.name} should end in .csv")
    return path


def store(turn: Turn, path: Path, text: str, what: str, is_session: bool = False) -> Result:
    write_text(path, text)
    mine, other = (turn.session.opened, turn.session.written)[:: 1 if is_session else -1]
    mine[path.resolve()] = digest(path)
    other.pop(path.resolve(), None)  # so that a model never replaces a session unasked
    return Result(notes=[f"Wrote {what} to {path}."])


def save(turn: Turn) -> Result:
    path, _ = target(turn, as_session=True)
    if suffix(path) != ".prob":
        raise ProbError(
            "a session's file ends in .prob", "`write` saves the model in other formats, and `export` an answer key"
        )

    def inline(entry: Entry) -> bool:
        """A model is named by its path. A session, or a file that no longer says the same, is copied in."""
        used = entry.used[0]
        return (
            bool(entry.loaded and entry.loaded.is_session)
            or used.path.resolve() == path.resolve()
            or digest(used.path) != used.digest
        )

    entries = list(flattened(turn.session.entries, inline))
    if entries and entries[0].line == "new" and not any(entry.undone for entry in entries):
        del entries[0]  # a file starts from nothing anyway
    lines = [line for entry in entries for line in entry_lines(entry, path.resolve().parent)]
    return store(turn, path, script_text(lines), counted(len(entries), "line"), is_session=True)


def export(turn: Turn) -> Result:
    from probtui.sessions.export.paper import exported

    path, words = target(turn, ("questions",))
    text, count = exported(turn.session.entries, path, with_answers="questions" not in words)
    return store(turn, path, text, counted(count, "question"))
