"""Long work reports how far it has come, and each report is a point at which it may be stopped."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[str, float], None]


class Stopped(KeyboardInterrupt):
    """Raised by work that finds that it has been told to stop."""


class Job:
    """Work that may be told to stop. After that it begins no commit, but it finishes one that it has begun."""

    def __init__(self, commit_lock: AbstractContextManager[object] | None = None) -> None:
        self.is_stopped = False
        self.has_committed = False
        self._open_commits = 0
        self._commit_lock = commit_lock or nullcontext()
        self._deciding = threading.RLock()  # re-entrant, since a signal's handler may call `stop`

    @property
    def is_committing(self) -> bool:
        return self._open_commits > 0

    def stop(self) -> None:
        """Returns at once. From then on, `has_committed` is final."""
        with self._deciding:
            self.is_stopped = True

    def check(self) -> None:
        if self.is_stopped and not self.is_committing:
            raise Stopped

    @contextmanager
    def committing(self) -> Iterator[None]:
        with self._commit_lock:
            with self._deciding:
                self.check()
                self._open_commits += 1
                self.has_committed = True
            try:
                yield
            finally:
                self._open_commits -= 1


listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
current_job: ContextVar[Job | None] = ContextVar("current_job", default=None)


def report(activity: str, done: float, total: float) -> None:
    job, listen = current_job.get(), listener.get()
    if job:
        job.check()
    if listen:
        listen(activity, done / total if total else 1.0)


def tracked(activity: str, items: Sequence[Item]) -> Iterable[Item]:
    """The items, with a report before each if anyone could use it."""

    def reporting() -> Iterator[Item]:
        for done, item in enumerate(items):
            report(activity, done, len(items))
            yield item

    return reporting() if listener.get() or current_job.get() else items


def committing() -> AbstractContextManager[None]:
    """The last chance to stop. What is done within is done whole."""
    report("finishing", 1, 1)
    job = current_job.get()
    return job.committing() if job else nullcontext()
