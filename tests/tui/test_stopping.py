"""Esc and Ctrl-C leave a whole change or none, at whatever moment they come."""

import signal
import sys
import threading
from contextlib import suppress
from contextvars import copy_context
from itertools import count
from pathlib import Path

import pytest
from driver import drive
from support import run, started

from probtui.core.base import progress
from probtui.core.document.answers import said
from probtui.sessions.commands.observing import evidence
from probtui.sessions.storage.journal import Journal
from probtui.sessions.views.result import Result
from probtui.tui.app.main import ProbApp
from probtui.tui.app.worker import Worker
from probtui.tui.repl import main

WATCHED = ("session.py", "journal.py", "changes.py", "progress.py", "saving.py", "scripts.py", "files.py")


class Silent:
    def show(self, result):
        pass


def by_esc(session, line):
    job = progress.Job()
    progress.current_job.set(job)
    return job.stop, lambda: session.run(line)


def by_ctrl_c(session, line):
    return lambda: signal.raise_signal(signal.SIGINT), lambda: main._answer(session, line, Silent())


def stop_at(moment, way, session, line):
    """Stop before that line of the source, counted over the files that change anything. False if past the end."""
    stop, work = way(session, line)
    moments = count()

    def trace(frame, event, argument):
        if Path(frame.f_code.co_filename).name not in WATCHED:
            return None
        if event == "line" and next(moments) == moment:
            stop()
        return trace

    with suppress(KeyboardInterrupt):
        sys.settrace(trace)
        try:
            work()
        finally:
            sys.settrace(None)
    return next(moments) > moment


@pytest.mark.parametrize("way", [by_esc, by_ctrl_c])
@pytest.mark.parametrize("line", ["observe a", "undo", "load m.prob", "save s.prob"])
def test_stopping_at_every_moment(way, line, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    monkeypatch.setattr("probtui.sessions.storage.journal_files.summaries", list)
    Path("m.prob").write_text("# probtui session, format 1\nvar B\n")
    outcomes = []
    for moment in count():
        Path("s.prob").unlink(missing_ok=True)
        session = started("var A", "P(a) = 0.3")
        journal = Journal(session)
        session.on_entry = journal.catch_up
        run(session, "# begun")
        stopped = copy_context().run(stop_at, moment, way, session, line)
        journal.close()
        state = session.state
        outcomes.append(
            (
                (state.notebook.title, len(state.evidence), session.changes.length, len(session.entries)),
                (len(session.opened), len(session.saved), Path("s.prob").exists(), journal._path.read_text()),
            )
        )
        if not stopped:
            break
    assert outcomes[0] != outcomes[-1]
    assert set(outcomes) == {outcomes[0], outcomes[-1]}


def test_the_next_job_waits_for_a_commit_that_had_begun():
    worker, events = Worker(), []
    begun, go_on, done = threading.Event(), threading.Event(), threading.Event()

    def first(job):
        with progress.committing():
            begun.set()
            go_on.wait()
            progress.report("still committing", 0, 1)
            events.append("committed")
        progress.report("after", 0, 1)
        events.append("went on")

    job = worker.add(first)
    begun.wait()
    worker.cancel()
    worker.add(lambda job: (events.append("next"), done.set()))
    go_on.set()
    done.wait()
    assert (events, job.has_committed) == (["committed", "next"], True)


def test_an_abandoned_line_never_commits(monkeypatch):
    begun, go_on, threads, observe = threading.Event(), threading.Event(), [], evidence.Observe.run

    def slow(request, context):
        threads.append(threading.current_thread())
        begun.set()
        go_on.wait()
        return observe(request, context)

    async def script(ui):
        await ui.pilot.press(*"observe delayed", "enter")
        await ui.pilot.pause()
        begun.wait(30)
        await ui.press("escape")
        await ui.type("P(heavy)")
        assert "P(Rain=heavy) = 1/10" in ui.text
        go_on.set()
        threads[0].join()
        await ui.settle()
        assert not ui.app.session.state.evidence
        assert "Observed" not in ui.text

    monkeypatch.setattr(evidence.Observe, "run", slow)
    drive(script, "load train", size=(200, 60))


def test_the_console_shows_the_notes_of_loading():
    async def script(ui):
        assert "m.bif has changed" in ui.text

    drive(script, make=lambda: ProbApp(started("load train"), notices=[Result(said("m.bif has changed."))]))
