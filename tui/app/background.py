"""The app's work beside the screen: the lines that wait, their progress, and stopping them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual.app import App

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
        self._waiting.append(_Waiting(line, self._lines.add(partial(self._compute, work))))
        self._app.set_timer(_PATIENCE, lambda: self._workbench.show_progress(self._working()))

    def start_after_lines(self, work: Work) -> None:
        self._lines.add(partial(self._compute, work))

    def start_for_panes(self, work: Work) -> None:
        self._panes.add(partial(self._compute, work))

    def start_listing(self, work: Work) -> None:
        self._lists.add(partial(self._compute, work))

    def _compute(self, work: Work, job: progress.Job) -> None:
        """On a worker. All that touches the screen goes back to its thread, where a stopped job is no longer heard."""

        def on_screen(action: Callable[[], object]) -> None:
            self._app.call_later(_unless_stopped, job, action)

        meter = Meter(lambda text: on_screen(partial(self._workbench.show_progress, text)))
        progress.listener.set(meter.report)
        try:
            show = work()
        except Exception as error:
            failure = Entry.of(Result.failed(internal_error(error)), self._session.state.network)
            show = partial(self._workbench.transcript.add, failure)
        on_screen(partial(self._done_with, job))
        on_screen(show)
        meter.clear()

    def _done_with(self, job: progress.Job) -> None:
        self._waiting = [waiting for waiting in self._waiting if waiting.job is not job]

    def _working(self) -> str:
        if not self._waiting:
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
        if not self._waiting:
            self._workbench.show_progress("")  # the cancelled work can no longer clear its own

    def cancel_lines(self) -> None:
        self._lines.cancel()
        self._waiting = []

    def stop_lines(self) -> None:
        """Cancel them, and say in the console which they were."""
        self._lines.cancel()
        stopped = [waiting for waiting in self._waiting if waiting.job.is_stopped]
        self._waiting = [waiting for waiting in self._waiting if not waiting.job.is_stopped]
        lines = [Marked(f"› {waiting.line[:_STOPPED_LENGTH]}", "dim") for waiting in stopped[:_STOPPED_LINES]]
        note = Marked(stopped_text(any(waiting.job.has_committed for waiting in stopped)), "note")
        # The first line alone can have begun, so the note about it comes before those that never ran.
        never_ran = [*lines[1:], Marked("Not run.", "note")] if lines[1:] else []
        self._workbench.show_progress("")
        self._workbench.transcript.add(Entry([*lines[:1], note, *never_ran]))
        self._workbench.show_answer()
