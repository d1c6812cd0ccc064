"""`--resume` and `probtui journals`: listing the sessions that can be resumed, and choosing one."""

import sys
import time
from collections.abc import Sequence
from typing import TextIO

import click

from probtui.core.document.figures import Grid, Marked
from probtui.sessions.session import Session
from probtui.sessions.storage.journal_files import Summary, resumable
from probtui.sessions.storage.resuming import resume
from probtui.tui.cli.running import Opened, at_terminal, show_notices
from probtui.tui.render.printer import Printer, write_blocks

_ENDINGS = {True: "cleanly", False: "lost", None: "not known"}
_CLEAN_OFFERED = 5  # every lost session is offered, but only the latest of those that ended cleanly
_MODEL_WIDTH = 30  # characters, so that a row fits in 80 columns
_HOW_TO_NAME = "`probtui --resume NAME` resumes one."


def resumed(name: str | None, printer: Printer) -> Opened:
    """The session, and whatever could not be restored. Exits if nothing could."""
    session = Session()
    problems = resume(session, name or _chosen())
    if problems and not any(entry.command for entry in session.entries):
        show_notices(problems, printer)
        sys.exit(1)
    return Opened(session, problems)


def list_journals() -> None:
    journals = _journals()
    if journals:
        _show(journals, sys.stdout, _HOW_TO_NAME)
    else:
        print("There is no session to resume.")


def _journals() -> list[Summary]:
    try:
        return resumable()
    except OSError as error:
        raise click.ClickException(f"cannot read the journals: {error}") from None


def _chosen() -> str | None:
    """The name of the session to resume. There is a choice if the latest would pass over a lost one."""
    journals = _journals()
    if all(journal.ended for journal in journals[1:]):
        return None
    clean = [journal for journal in journals if journal.ended][:_CLEAN_OFFERED]
    offered = [journal for journal in journals if not journal.ended or journal in clean]
    if not at_terminal():
        _show(offered, sys.stderr, f"Resuming the first of these. {_HOW_TO_NAME}")
        return offered[0].name
    _show(offered, sys.stdout, "The others stay as they are.")
    number: int = click.prompt("Resume which", default=1, type=click.IntRange(1, len(offered)))
    return offered[number - 1].name


def _show(journals: Sequence[Summary], stream: TextIO, closing: str) -> None:
    rows = [
        (
            str(number),
            journal.name,
            time.strftime("%Y-%m-%d %H:%M", time.localtime(journal.when)),
            journal.model[:_MODEL_WIDTH] or "untitled",
            f"{journal.lines:,}",
            _ENDINGS[journal.ended],
        )
        for number, journal in enumerate(journals, 1)
    ]
    write_blocks([Grid(["", "name", "when", "model", "lines", "ended"], rows), Marked(closing, "note")], stream)
