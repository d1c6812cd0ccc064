"""`probtui replay`: printing a transcript with its differences, or playing a session in the app."""

import sys
from collections.abc import Sequence
from pathlib import Path

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted
from probtui.core.document.figures import Grid, Marked
from probtui.sessions.session import Session
from probtui.sessions.storage.replay import Replayed, replayed, session_files, update
from probtui.sessions.storage.script import read_script
from probtui.sessions.views.result import Result
from probtui.tui.cli.running import go_between
from probtui.tui.render.printer import Printer, write_blocks

_SHOWN_DIFFERENCES = 50  # rows of one answer


def replay_all(names: Sequence[str], updating: bool, printer: Printer) -> bool:
    """Whether every line of every file succeeded and agreed. One bad file does not stop the rest."""
    verdicts = []
    for path in session_files(names):
        try:
            verdicts.append(_replay(path, updating, printer))
        except ProbError as error:
            printer.show(Result(error=error, input=str(path)))
            verdicts.append((False, f"{path}: {error.message}"))
    if not printer.as_json:
        marked = [Marked(f"✓ {text}", "good") if good else Marked(f"✕ {text}", "bad") for good, text in verdicts]
        write_blocks(["", *marked], sys.stdout)
    return all(good for good, _ in verdicts)


def _replay(path: Path, updating: bool, printer: Printer) -> tuple[bool, str]:
    session, script = Session(), read_script(path)
    failed = differing = 0
    for line in replayed(session, script, path):
        _show(line, path, printer)
        failed += not line.result.ok
        differing += bool(line.differences)
    if failed:
        verdict = f"{path}: {counted(failed, 'line')} failed, {differing} differ"
        return False, f"{verdict}; not updated" if updating else verdict
    if updating:
        update(path, session.entries)
        return True, f"{path}: recorded afresh; {counted(differing, 'answer')} changed"
    compared = counted(sum(bool(line.answer) for line in script.lines), "recorded answer")
    return not differing, f"{path}: {compared}, {differing} differ"


def _show(line: Replayed, path: Path, printer: Printer) -> None:
    result, text = line.result, line.line.text
    differences = [difference._asdict() for difference in line.differences]
    result.extra = {**result.extra, "file": str(path), "line": line.line.number, "differences": differences}
    if result.error:
        result.error.message = f"{path.name}, line {line.line.number}: {result.error.message}"
    if not printer.as_json:
        write_blocks([Marked(text, "dim") if result.is_blank else Marked(f"› {text}", "code")], sys.stdout)
    printer.show(result)
    if line.differences and not printer.as_json:
        heading = Marked(f"✕ {path.name}, line {line.line.number}: the answer differs", "bad")
        write_blocks([heading, Grid(["recorded", "now"], line.differences[:_SHOWN_DIFFERENCES])], sys.stdout)


def play(name: str) -> None:
    """Play a session in the app. The user may take over, and then go on in either front end."""
    from probtui.tui.app.player import Player

    path = session_files([name])[0]
    try:
        player = Player(path, read_script(path))
    except ProbError as error:
        Printer().show(Result.failed(error))
        sys.exit(1)
    front = player.run()
    go_between(player.session, front, Printer(interactive=True))
    if player.journal:
        player.journal.close()
