"""Handing a session to the user at a terminal, who may move it between the app and the REPL."""

import sys
from collections.abc import Sequence

from probtui.sessions.session import Session
from probtui.sessions.storage.journal import Journal
from probtui.sessions.views.result import Result
from probtui.tui.cli.running import Opened, show_notices
from probtui.tui.lazy import front_end
from probtui.tui.render.printer import Printer


def interact(start: Opened, front: str | None, printer: Printer, lines: Sequence[str] = ()) -> None:
    """Hand the session to the user, and keep its journal."""
    session, notices = start
    journal = Journal(session)
    session.on_entry = journal.catch_up
    go_between(session, front, printer, lines, notices)
    if sys.stdin.isatty():  # a closed terminal also ends the REPL, but not by the user's wish
        journal.close()


def go_between(
    session: Session, front: str | None, printer: Printer, lines: Sequence[str] = (), notices: Sequence[Result] = ()
) -> None:
    """Each front end returns the name of the next, so the session moves between them.

    `welcome` is the app with its start screen.
    """
    while front in ("welcome", "app", "repl"):
        if front != "repl":
            front = front_end("app.main").run_app(session, lines, notices, welcomes=front == "welcome")
        else:
            show_notices(notices, printer)
            front = front_end("repl.main").run_repl(session, printer)
        lines = ()
        notices = ()
