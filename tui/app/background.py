"""The app's work beside the screen: the lines that wait, their progress, and stopping them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual.app import App
from textual.timer import Timer

from probtui.core.base import progress
from probtui.core.base.words import counted
from probtui.core.document.figures import Marked
from probtui.sessions.session import Session
from probtui.sessions.views.result import Result, internal_error
from probtui.tui.app.messages import Work
from probtui.tui.app.panes.transcript import Entry
from probtui.tui.app.screens.workbench import Workbench
from probtui.tui.app.worker import Worker
from probtui.tui.render.meter import Meter, stopped_text

_PATIENCE = 0.4  # seconds before a line that reports no progress is said to be working
_WORKING_LENGTH = 30  # characters of the running line, which share a border with the key that stops it
_STOPPED_LENGTH = 200  # characters of a stopped line, enough to recognise it
_STOPPED_LINES = 20  # that are quoted; a paste may have left thousands waiting


class _Waiting(NamedTuple):
    """A line that was given and is not yet answered."""

    line: str
    job: progress.Job


def _unless_stopped(job: progress.Job, action: Callable[[], object]) -> None:
    if not job.is_stopped:
        action()


class Background:
    """The lines, the panes and the lists of files have a worker each, so that none waits for another."""

    def __init__(self, app: App[str], session: Session, workbench: Workbench) -> None:
        self._app = app
        self._session = session
        self._workbench = workbench
        self._lines = Worker()
        self._panes = Worker()
        self._lists = Worker()
        self._waiting: list[_Waiting] = []
        self._failures: list[str] = []  # among the lines that waited together
        self._progress: dict[Worker, str] = {}  # the last that each reported
        self._patience: Timer | None = None  # started by the first of the lines that wait
        self._is_slow = False  # whether that has run out

    @property
    def busy(self) -> bool:
        return self._lines.busy or self._panes.busy or self._lists.busy

    @property
    def can_stop(self) -> bool:
        return self._lines.busy

    @property
    def has_lines_waiting(self) -> bool:
        return bool(self._waiting)

    def close(self) -> None:
        self._lines.close()
        self._panes.close()
        self._lists.close()

    # Starting

    def start_line(self, line: str, work: Work) -> None:
        if not self._waiting:
            self._patience = self._app.set_timer(_PATIENCE, self._lose_patience)
        self._waiting.append(_Waiting(line, self._start(self._lines, work)))
        self._show_progress()

    def start_after_lines(self, work: Work) -> None:
        self._start(self._lines, work)

    def start_for_panes(self, work: Work) -> None:
        self._start(self._panes, work)

    def start_listing(self, work: Work) -> None:
        self._start(self._lists, work)

    def _start(self, worker: Worker, work: Work) -> progress.Job:
        return worker.add(partial(self._compute, worker, work))

    def _compute(self, worker: Worker, work: Work, job: progress.Job) -> None:
        """On a worker. All that touches the screen goes back to its thread, where a stopped job is no longer heard."""

        def on_screen(action: Callable[[], object]) -> None:
            self._app.call_later(_unless_stopped, job, action)

        meter = Meter(lambda text: on_screen(partial(self._report, worker, text)))
        progress.listener.set(meter.report)
        try:
            show = work()
        except Exception as error:
            failure = Entry.of(Result.failed(internal_error(error)), self._session.state.network)
            show = partial(self._workbench.transcript.add, failure)
        on_screen(partial(self._finish, worker, job, show))

    def _finish(self, worker: Worker, job: progress.Job, show: Callable[[], object]) -> None:
        self._set_waiting([waiting for waiting in self._waiting if waiting.job is not job])
        self._report(worker, "")
        show()

    def _set_waiting(self, lines: list[_Waiting]) -> None:
        self._waiting = lines
        if self._patience and not lines:
            self._patience.stop()
            self._patience, self._is_slow = None, False

    # Progress

    def _lose_patience(self) -> None:
        self._is_slow = bool(self._waiting)
        self._show_progress()

    def _report(self, worker: Worker, text: str) -> None:
        self._progress[worker] = text
        self._show_progress()

    def _show_progress(self) -> None:
        """That of the lines comes first. Esc stops only them, since the panes must catch up in any case."""
        of_lines = self._progress.get(self._lines) or self._working()
        of_panes = self._progress.get(self._panes)
        if of_lines:
            self._workbench.show_progress(f"{of_lines} · Esc stops")
        elif of_panes:
            self._workbench.show_progress(f"updating the panes {of_panes}")
        else:
            self._workbench.show_progress("")

    def _working(self) -> str:
        if not self._is_slow:
            return ""
        first, *others = self._waiting
        text = f"working on {first.line[:_WORKING_LENGTH]}"
        return f"{text}, {len(others)} waiting" if others else text

    def recall_failures(self, result: Result) -> None:
        """Of lines given together, as by a paste, those that failed would scroll away unseen."""
        if self._waiting:
            if result.error:
                self._failures.append(f"{result.input[:_STOPPED_LENGTH]}: {result.error.message}")
        elif self._failures and result.ok:
            heading = Marked(f"{counted(len(self._failures), 'line')} above failed, beginning with", "bad")
            self._workbench.transcript.add_to_latest([heading, Marked(self._failures[0], "note")])
        if not self._waiting:
            self._failures = []

    # Stopping

    def cancel_for_panes(self) -> None:
        self._panes.cancel()
        self._report(self._panes, "")

    def cancel_lines(self) -> None:
        """A line that has finished is still answered, though its answer may not have reached the screen yet."""
        self._lines.cancel()
        self._set_waiting([waiting for waiting in self._waiting if not waiting.job.is_stopped])
        self._failures = []
        self._report(self._lines, "")

    def stop_lines(self) -> None:
        """Cancel them, and say in the console which they were."""
        given = self._waiting
        self.cancel_lines()
        stopped = [waiting for waiting in given if waiting.job.is_stopped]
        lines = [Marked(f"› {waiting.line[:_STOPPED_LENGTH]}", "dim") for waiting in stopped[:_STOPPED_LINES]]
        note = Marked(stopped_text(any(waiting.job.has_committed for waiting in stopped)), "note")
        # The first line alone can have begun, so the note about it comes before those that never ran.
        never_ran = [*lines[1:], Marked("Not run.", "note")] if lines[1:] else []
        self._workbench.transcript.add(Entry([*lines[:1], note, *never_ran]))
        self._workbench.show_answer()
