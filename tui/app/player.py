"""Showing a lesson on the app's screens, a beat at a time, until the user takes over."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from probtui.core.base import progress
from probtui.core.document.figures import Marked
from probtui.sessions.storage.script import Script
from probtui.tui.app.host import Host
from probtui.tui.app.lesson import Beat, Lesson
from probtui.tui.app.panes.narration import Narration, Telling
from probtui.tui.app.panes.transcript import Entry

_SHOWN_BEATS = 50  # up to the current one, in the console
_HINT = "Enter goes on. A line of your own takes over."
_HINT_AT_END = "Type a line of your own, or press F9 for another lesson."


class Player:
    def __init__(self, app: Host, path: Path, script: Script) -> None:
        self._app = app
        self._lesson = Lesson(app.session, path, script)
        self._wanted = 0  # the number of the beat, which the screens may not have reached
        self.shown: Beat | None = None
        self._narration = Narration()
        app.workbench.mount(self._narration)
        app.workbench.action_open("console")
        app.stepper.in_lesson = True

    def has_key(self, action: str) -> bool:
        """A pane, or a line that is being typed, keeps its keys. The prompt itself passes on Enter and Space."""
        app, workbench = self._app, self._app.workbench
        if app.screen is app.stepper:
            return True
        is_free = app.screen is workbench and workbench.prompt.has_focus and not workbench.prompt.value
        return is_free and action != "play_on"

    def move(self, step: int) -> None:
        number = min(max(self._wanted + step, 1), self._lesson.count)
        if number == self._wanted:
            return
        self._wanted = number
        room = self._app.workbench.transcript.room

        def work() -> Callable[[], None]:
            return partial(self._show, self._lesson.beat(number, room))

        self._app.background.start_after_lines(work)

    def _show(self, beat: Beat) -> None:
        app, workbench = self._app, self._app.workbench
        self.shown = beat
        beats = self._lesson.beats[: beat.telling.number][-_SHOWN_BEATS:]
        workbench.transcript.replace([entry for each in beats for entry in each.entries])
        self._tell(beat.telling)
        app.present(beat.reply._replace(entry=None))
        workbench.show_answer()
        workbench.set_focus(workbench.prompt)
        workbench.prompt.placeholder = _HINT_AT_END if beat.telling.is_last else _HINT

    def _tell(self, telling: Telling | None) -> None:
        self._narration.tell(telling)
        self._app.stepper.narration.tell(telling)

    def hand_over(self) -> None:
        """The session becomes the lesson so far. A walk stays open, and has its keys again."""
        app, beat = self._app, self.shown
        app.background.cancel_lines()  # a beat that is still being worked out
        app.stepper.in_lesson = False
        self._tell(None)
        self._narration.remove()
        app.workbench.prompt.placeholder = ""
        if beat is None:
            return
        if app.screen is app.stepper and beat.reply.frame:
            app.stepper.show(*beat.reply.frame)

        def work() -> Callable[[], object]:
            with progress.committing():
                app.session.become(beat.session)
                notes = app.session.update_journal()
            place = f"You have taken over at line {beat.telling.number} of {beat.telling.total}."
            return partial(app.workbench.transcript.add, Entry([Marked(note, "note") for note in (place, *notes)]))

        app.background.start_after_lines(work)
