"""Work done beside the screen, so that no key ever waits for it."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context

from probtui.core.base.progress import Job, Stopped, current_job

_Task = Callable[[Job], object]


class Worker:
    """Runs jobs in order, on a thread.

    A cancelled job is abandoned with its thread: it ends at its next report of progress and can begin no commit,
    while a new thread takes the jobs that come after it.
    """

    def __init__(self) -> None:
        self._jobs: deque[tuple[Job, _Task]] = deque()  # the first of them is running
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()
        self._commit_lock = threading.RLock()
        self._context = copy_context()

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def add(self, task: _Task) -> Job:
        job = Job(self._commit_lock)
        with self._lock:
            self._jobs.append((job, task))
            if not self._thread:
                self._thread = threading.Thread(target=self._context.copy().run, args=[self._work], daemon=True)
                self._thread.start()
        return job

    def cancel(self) -> None:
        with self._lock:
            for job, _ in self._jobs:
                job.stop()
            self._jobs.clear()
            self._thread = None

    def close(self) -> None:
        self.cancel()
        self._wait_for_commit()

    def _wait_for_commit(self) -> None:
        """An abandoned job still finishes a commit that it had begun."""
        with self._commit_lock:
            pass

    def _work(self) -> None:
        self._wait_for_commit()
        upcoming = self._next(has_finished_one=False)
        while upcoming:
            job, task = upcoming
            current_job.set(job)
            with suppress(Stopped):
                task(job)
            upcoming = self._next(has_finished_one=True)

    def _next(self, has_finished_one: bool) -> tuple[Job, _Task] | None:
        """This thread's next job. None if there is no more, or if the thread has been abandoned."""
        with self._lock:
            if self._thread is not threading.current_thread():
                return None
            if has_finished_one:
                self._jobs.popleft()
            if self._jobs:
                return self._jobs[0]
            self._thread = None
            return None
