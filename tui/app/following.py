"""Keeping the panes in step with the session's state and its last question."""

import time
from collections.abc import Callable
from functools import partial

from probtui.core.base.number_types import Mode
from probtui.sessions.state import State
from probtui.sessions.views.overview import Overview, overview
from probtui.sessions.views.question import Question
from probtui.sessions.views.result import Result
from probtui.tui.app.messages import Work
from probtui.tui.app.screens.workbench import Workbench

_AT_ONCE = 12  # variables; a larger network shows floats first, and fractions when they are ready
_QUICK_SECONDS = 0.008  # of the processor; numbers that take no longer come with their line, in one repaint
_REPAINT_SECONDS = 0.05  # between floats and fractions


class Follower:
    def __init__(self, workbench: Workbench, start: Callable[[Work], object], cancel: Callable[[], object]) -> None:
        """`start` gives work to the panes' own worker, and `cancel` drops whatever it has."""
        self._workbench = workbench
        self._start = start
        self._cancel = cancel
        self._shown: State | None = None
        self._question = Question()
        self._is_quick = False  # whether the last numbers came within _QUICK_SECONDS
        self._pauses = 0  # timers that have yet to start the fractions

    @property
    def is_pausing(self) -> bool:
        return self._pauses > 0

    def quick_overview(self, result: Result, state: State) -> Overview | None:
        """On the lines' worker: the panes' first numbers after this line, if they promise to be quick."""
        before = self._shown
        if not self._is_quick or before is None or state.model is not before.model or state is before:
            return None
        if state.evidence.soft or state.evidence.interventions:  # they make another network, to be compiled afresh
            return None
        return self._first_numbers(state, self._question.after(result, before, state))

    def after(self, result: Result, state: State, ready: Overview | None) -> None:
        self._follow(state, self._question.after(result, self._shown or state, state), ready)

    def follow(self, state: State) -> None:
        if state is not self._shown:
            self._follow(state, Question())

    def drop_question(self) -> None:
        if self._shown:
            self._follow(self._shown, Question())

    def _follow(self, state: State, question: Question, ready: Overview | None = None) -> None:
        """Bring the panes up to date, dropping whatever they were still working out."""
        if state is self._shown and question == self._question:
            if question.asked and question is not self._question:  # asked again
                self._workbench.posterior.scroll_to_variable(question.asked[0].name)
            return
        is_first = self._shown is None
        self._shown, self._question = state, question
        self._cancel()
        if ready and ready.question == question:
            self._question = ready.question
            self._show(ready)
            return
        blank = Overview.blank(state, question)
        if is_first or blank.network is not self._workbench.overview.network:
            self._workbench.update(blank)
        self._start(lambda: partial(self._show, self._first_numbers(state, question)))

    def _first_numbers(self, state: State, question: Question) -> Overview:
        start = time.thread_time()
        found = overview(state, _first_mode(state), question)
        self._is_quick = time.thread_time() - start < _QUICK_SECONDS
        return found

    def _is_current(self, found: Overview) -> bool:
        return found.state is self._shown and found.question is self._question

    def _show(self, found: Overview) -> None:
        """Fractions follow floats, but only after the repaint, which they would otherwise slow."""
        if not self._is_current(found):
            return
        self._workbench.update(found)
        stays_in_floats = found.state.settings.arithmetic == "float" or found.state.model.names.has_continuous
        if _first_mode(found.state) == "float" and not stays_in_floats:
            self._pauses += 1
            self._workbench.set_timer(_REPAINT_SECONDS, partial(self._start_exact, found))

    def _start_exact(self, rough: Overview) -> None:
        if self._is_current(rough):
            self._start(lambda: partial(self._show_exact, overview(rough.state, "auto", rough.question)))
        self._pauses -= 1

    def _show_exact(self, found: Overview) -> None:
        if self._is_current(found):
            self._workbench.update(found)


def _first_mode(state: State) -> Mode:
    return "float" if state.settings.arithmetic == "float" or len(state.network) > _AT_ONCE else "auto"
