"""What the commands of the command line do: open a session, and then run lines or hand over to a front end."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, NoReturn

from probtui.core.base.words import spelled
from probtui.core.document.answers import said
from probtui.core.document.figures import Marked
from probtui.sessions.commands.files.scripts import loading_notes
from probtui.sessions.session import Session
from probtui.sessions.views.result import Result
from probtui.tui.lazy import front_end
from probtui.tui.render.printer import Printer, write_blocks


class Opened(NamedTuple):
    session: Session
    notices: Sequence[Result] = ()  # what the user should know before going on with it


def app(source: str | None, resume: bool) -> None:
    if resume or source:
        _go_on(source, resume, "app", Printer())
    else:
        _go_on("train", resume, "welcome", Printer())


def repl(source: str | None, resume: bool, as_json: bool, with_steps: bool) -> None:
    _go_on(source, resume, "repl", Printer(as_json, with_steps))


def ask(source: str, lines: Sequence[str], as_json: bool, with_steps: bool) -> NoReturn:
    printer = Printer(as_json, with_steps)
    leave(_run_lines(_opened(source, printer), lines, printer))


def export(source: str, file: str, **arguments: object) -> NoReturn:
    words = " ".join(flag for flag, value in arguments.items() if value is True)
    options = {name: value for name, value in arguments.items() if not isinstance(value, bool)}
    ask(source, [line_for("export", file, options, words)], as_json=False, with_steps=False)


def line_for(command: str, source: str | None, options: Mapping[str, object], words: str = "") -> str:
    """The line of the language that does what a command line asks."""
    parts = [command]
    if source is not None:
        parts.append(spelled(source))
    if words:
        parts.append(words)
    parts += [f"{name}={value}" for name, value in options.items() if value is not None]
    return " ".join(parts)


def leave(status: int) -> NoReturn:
    """Once all is printed. Nothing is left open, and taking the interpreter apart takes longer than most answers."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def show_notices(notices: Sequence[Result], printer: Printer) -> None:
    """Notes go to standard error, since standard output is for answers."""
    for notice in notices:
        if notice.error:
            printer.show(notice)
        else:
            write_blocks([Marked(note, "note") for note in notice.notes], sys.stderr)


def _opened(source: str | None, printer: Printer) -> Opened:
    session = Session()
    if source is None:
        return Opened(session)
    result = session.load(source)
    if not result.ok:
        printer.show(result)
        sys.exit(1)
    notes = loading_notes(result)
    return Opened(session, [Result(said(*notes))] if notes else [])


def _go_on(source: str | None, resume: bool, front: str, printer: Printer) -> None:
    """In a front end at a terminal, and otherwise with the lines that are piped in."""
    start: Opened = front_end("cli.resuming").resumed(source, printer) if resume else _opened(source, printer)
    if at_terminal():
        front_end("cli.interacting").interact(start, front, printer._replace(interactive=True))
    else:
        leave(_run_lines(start, (line.rstrip("\r\n") for line in sys.stdin), printer))


def _run_lines(start: Opened, lines: Iterable[str], printer: Printer) -> int:
    """Returns the exit status."""
    show_notices(start.notices, printer)
    status = 0
    for line in lines:
        result = start.session.run(line)
        printer.show(result)
        if not result.ok:
            status = 1
        if result.action == "quit":
            break
    return status
