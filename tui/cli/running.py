"""What the commands of the command line do: open a session, and then run lines or hand over to a front end."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, NoReturn

from probtui.core.base.words import spelled
from probtui.core.document.answers import said
from probtui.core.document.figures import Marked
from probtui.sessions.commands.scripts import loading_notes
from probtui.sessions.session import Session
from probtui.sessions.views.result import Result
from probtui.tui.render.printer import Printer, write_blocks
from probtui.tui.render.spans import span


class Opened(NamedTuple):
    session: Session
    notices: Sequence[Result] = ()  # what the user should know before going on with it


def show_notices(notices: Sequence[Result], printer: Printer) -> None:
    """Notes go to standard error, since standard output is for answers."""
    for notice in notices:
        if notice.error:
            printer.show(notice)
        else:
            write_blocks([Marked(note, "note") for note in notice.notes], sys.stderr)


def line_for(command: str, source: str | None, options: Mapping[str, object], method: str = "") -> str:
    settings = [f"{name}={value}" for name, value in options.items() if value is not None]
    return " ".join(filter(None, [command, None if source is None else spelled(source), method, *settings]))


def as_name(value: object) -> str | None:
    return None if value is None else spelled(str(value))


def open_or_print(line: str, lines: Callable[[Callable[[str], Result]], Iterable[str]]) -> None:
    session, told = Session(), set()

    def answer(line: str) -> Result:
        result = session.run(line)
        if not result.ok:
            Printer().show(result)
            sys.exit(1)
        for note in result.file_notes:  # standard output is for the course's layout alone
            if note not in told:
                told.add(note)
                print(span(note).text, file=sys.stderr)
        return result

    if at_terminal():
        interact(Opened(session), "app", Printer(interactive=True), [line])
    else:
        sys.stdout.writelines(span(text).text + "\n" for text in lines(answer))


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def opened(source: str | None, printer: Printer) -> Opened:
    session = Session()
    if source is None:
        return Opened(session)
    result = session.load(source)
    if not result.ok:
        printer.show(result)
        sys.exit(1)
    notes = loading_notes(result)
    return Opened(session, [Result(said(*notes))] if notes else [])


def go_on(start: Opened, front: str, printer: Printer) -> None:
    """In a front end at a terminal, and otherwise with the lines that are piped in."""
    if at_terminal():
        interact(start, front, printer._replace(interactive=True))
    else:
        run_lines(start, (line.rstrip("\r\n") for line in sys.stdin), printer)


def run_lines(start: Opened, lines: Iterable[str], printer: Printer) -> NoReturn:
    show_notices(start.notices, printer)
    failed = False
    for line in lines:
        result = start.session.run(line)
        printer.show(result)
        failed |= not result.ok
        if result.action == "quit":
            break
    sys.exit(int(failed))


def interact(start: Opened, front: str | None, printer: Printer, lines: Sequence[str] = ()) -> None:
    """Hand the session to the user, and keep its journal."""
    from probtui.sessions.storage.journal import Journal

    session, notices = start
    journal = Journal(session)
    session.on_entry = journal.catch_up
    go_between(session, front, printer, lines, notices)
    if sys.stdin.isatty():  # a closed terminal also ends the REPL, but not by the user's wish
        journal.close()


def go_between(
    session: Session, front: str | None, printer: Printer, lines: Sequence[str] = (), notices: Sequence[Result] = ()
) -> None:
    """Each front end returns the name of the next, so the session moves between them."""
    while front in ("app", "repl"):
        if front == "app":
            from probtui.tui.app.main import ProbApp

            app = ProbApp(session, lines, notices)
            front = app.run()
            if app.return_code:  # Textual has printed the fault
                print("The app failed, but the session is kept. `app` opens it again.", file=sys.stderr)
                front = "repl"
        else:
            from probtui.tui.repl.main import run_repl

            show_notices(notices, printer)
            front = run_repl(session, printer)
        lines, notices = (), ()
