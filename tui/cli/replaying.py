"""`probtui replay`: printing a transcript with its differences."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted
from probtui.core.document.figures import Grid, Marked
from probtui.sessions.session import Session
from probtui.sessions.storage.replay import Replayed, replayed, session_files
from probtui.sessions.storage.replay import update as record_afresh
from probtui.sessions.storage.script import DOES_NOT_HOLD, read_script
from probtui.sessions.views.result import Result
from probtui.tui.cli.running import at_terminal
from probtui.tui.lazy import front_end
from probtui.tui.render.printer import Printer, write_blocks

_SHOWN_DIFFERENCES = 50  # rows of one answer


class _Verdict(NamedTuple):
    is_good: bool  # every line of the file succeeded and agreed
    text: str

    @property
    def marked(self) -> Marked:
        return Marked(f"✓ {self.text}", "good") if self.is_good else Marked(f"✕ {self.text}", "bad")


class Checks(NamedTuple):
    """A file's `check` lines so far. One that is recorded as failing, as a lesson's may be, is no fault of the file."""

    total: int = 0
    failed: int = 0
    failed_as_recorded: int = 0
    unanswered: int = 0

    def after(self, line: Replayed) -> "Checks":
        if not line.entry or line.entry.command != "check":
            return self
        checks = self._replace(total=self.total + 1)
        if line.result.holds is None:
            return checks._replace(unanswered=self.unanswered + 1)
        if line.result.holds:
            return checks
        if line.line.answer[:1] == [DOES_NOT_HOLD]:
            checks = checks._replace(failed_as_recorded=self.failed_as_recorded + 1)
        return checks._replace(failed=self.failed + 1)


def replay(files: Sequence[str], step: bool, update: bool, as_json: bool, with_steps: bool) -> None:
    if step:
        if len(files) > 1 or update or not at_terminal():
            raise click.UsageError("--step plays one file, at a terminal", click.get_current_context())
        front_end("cli.playing").play(files[0])
    elif not _replay_all(files, update, Printer(as_json, with_steps)):
        sys.exit(1)


def _replay_all(names: Sequence[str], updating: bool, printer: Printer) -> bool:
    """Whether every file is good. One bad file does not stop the rest."""
    verdicts = []
    for path in session_files(names):
        try:
            verdicts.append(_replay(path, updating, printer))
        except ProbError as error:
            printer.show(Result.failed(error, str(path)))
            verdicts.append(_Verdict(False, f"{path}: {error.message}"))
    if not printer.as_json:
        write_blocks(["", *(verdict.marked for verdict in verdicts)], sys.stdout)
    return all(verdict.is_good for verdict in verdicts)


def _replay(path: Path, updating: bool, printer: Printer) -> _Verdict:
    session = Session()
    script = read_script(path)
    failed = differing = 0
    checks = Checks()
    for line in replayed(session, script, path):
        _show(line, path, printer)
        if not line.result.ok:
            failed += 1
        if line.differences:
            differing += 1
        checks = checks.after(line)
    if failed:
        text = f"{path}: {counted(failed, 'line')} failed, {differing} differ{_said_of(checks)}"
        return _Verdict(False, f"{text}; not updated" if updating else text)
    if updating:
        record_afresh(path, session.entries)
        return _Verdict(True, f"{path}: recorded afresh; {counted(differing, 'answer')} changed{_said_of(checks)}")
    recorded = [line for line in script.lines if line.answer]
    text = f"{path}: {counted(len(recorded), 'recorded answer')}, {differing} differ{_said_of(checks)}"
    return _Verdict(differing == 0 and checks.failed == checks.failed_as_recorded, text)


def _said_of(checks: Checks) -> str:
    """The end of a file's verdict. Nothing, if every check holds."""
    text = ""
    if checks.failed:
        text += f"; {checks.failed} of {counted(checks.total, 'check')} failed"
    if checks.failed_as_recorded:
        text += (
            ", as recorded"
            if checks.failed_as_recorded == checks.failed
            else f", {checks.failed_as_recorded} as recorded"
        )
    if checks.unanswered:
        text += f"; {counted(checks.unanswered, 'check')} unanswered"
    return text


def _placed(line: Replayed, path: Path) -> Result:
    """The line's result, with its place in the file and its differences."""
    result = line.result
    if result.error:
        message = f"{path.name}, line {line.line.number}: {result.error.message}"
        return Result.failed(ProbError(message, result.error.hint, result.error.span), result.input)
    differences = [difference._asdict() for difference in line.differences]
    return result.with_fields({"file": str(path), "line": line.line.number, "differences": differences})


def _show(line: Replayed, path: Path, printer: Printer) -> None:
    result = _placed(line, path)
    text = line.line.text
    if not printer.as_json:
        write_blocks([Marked(text, "dim") if result.is_blank else Marked(f"› {text}", "code")], sys.stdout)
    printer.show(result)
    if line.differences and not printer.as_json:
        heading = Marked(f"✕ {path.name}, line {line.line.number}: the answer differs", "bad")
        write_blocks([heading, Grid(["recorded", "now"], line.differences[:_SHOWN_DIFFERENCES])], sys.stdout)
