"""The ways into a session: the first query, the start screen, the file picker and the lessons."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from probtui.core.document.step import Detail
from probtui.sessions import examples
from probtui.sessions.assist import choices
from probtui.sessions.session import Session
from probtui.sessions.storage.record import flattened
from probtui.sessions.storage.script import Script, read_script
from probtui.sessions.views.result import Result
from probtui.sessions.views.suggestions import first_query
from probtui.tui.app.host import Host
from probtui.tui.app.messages import RunLine, Suggest
from probtui.tui.app.panes.transcript import Entry
from probtui.tui.lazy import front_end
from probtui.tui.render.spans import span

if TYPE_CHECKING:  # the first paint does not wait for it
    from probtui.tui.app.player import Player

_RECALLED = 20  # lines of a loaded or resumed session that the console shows again


class Arrival:
    def __init__(self, app: Host) -> None:
        self._app = app
        self.player: Player | None = None
        self._first_query = ""  # what Enter runs in the empty prompt, until a line has been answered
        self._invitation: Entry | None = None  # to run it

    def begin(self, notices: Sequence[Result]) -> None:
        """Show what a resumed or loaded session has answered, or else invite a first query."""
        session, workbench = self._app.session, self._app.workbench
        lines = flattened(session.entries, lambda entry: bool(entry.loaded and entry.loaded.is_session))
        earlier = [entry for entry in lines if not entry.result.is_blank and not entry.result.view][-_RECALLED:]
        entries = [Entry.of(entry.result, session.state.network, entry.line, Detail.NONE) for entry in earlier]
        if not any(entry.is_question for entry in earlier):
            query = self._first_query = first_query(session.state)
            invitation = [span("Try ", "dim"), span(query, "code", query), span(": Enter runs it.", "dim")]
            self._invitation = Entry([], invitation)
            entries = [*entries[1:], self._invitation]
            workbench.prompt.placeholder = span(query).text
        if notices:  # as one entry, since the console scrolls to the top of its last
            entries.append(Entry([block for notice in notices for block in notice.document()]))
        workbench.transcript.replace(entries)
        workbench.show_answer()

    def opens_screen(self, result: Result, is_last_line: bool) -> bool:
        """Act on a line whose whole answer is a screen, and say whether it was one. Any other ends the arrival."""
        if result.action == "welcome":
            self.show_start()
        elif result.action == "browse":
            self.pick_file(Path(str(result.answer.fields["folder"])))
        elif result.action == "lesson" and is_last_line and not self.player:  # later lines need the lesson's end
            self.play_loaded()
        else:
            self._end()
            return False
        return True

    def _end(self) -> None:
        workbench = self._app.workbench
        workbench.prompt.placeholder = self._first_query = ""
        if self._invitation:
            workbench.transcript.replace(
                [each for each in workbench.transcript.entries if each is not self._invitation]
            )
            self._invitation = None
        workbench.show_start(False)

    def press_in_blank_prompt(self, key: str) -> None:
        if self.player:
            self.player.move(1)
        elif key == "enter" and self._first_query:
            query, self._first_query = self._first_query, ""
            self._app.on_run_line(RunLine(query))

    # The start screen and the file picker

    def fill_start(self) -> None:
        def work() -> Callable[[], None]:
            return partial(self._app.workbench.start.fill, choices.sections())

        self._app.background.start_listing(work)

    def show_start(self) -> None:
        self.take_over()
        self._app.leave_walk()
        self._app.workbench.show_start(True)
        self.fill_start()

    def pick_file(self, folder: Path) -> None:
        def picked(message: RunLine | Suggest | None) -> None:
            if message:
                self._app.leave_walk()
                self._app.workbench.post_message(message)

        picker = front_end("app.screens.picker").Picker(folder, self._app.background.start_listing)
        self._app.workbench.app.push_screen(picker, picked)

    # Lessons

    def play_loaded(self) -> None:
        """Play the lesson that the session has just loaded whole."""
        path = examples.FOLDER / f"{self._app.session.state.notebook.title}.prob"
        self.play(path, read_script(path))

    def play(self, path: Path, script: Script) -> None:
        player: Player = front_end("app.player").Player(self._app, path, script)
        self.player = player
        player.move(1)

    def take_over(self) -> None:
        player, self.player = self.player, None
        if player:
            player.hand_over()

    def session_for(self, line: str) -> Session:
        """The one that is to run a user's line. That takes over from a lesson, unless it only points within a walk."""
        if self.player and self.player.shown and line.startswith("focus "):
            return self.player.shown.session
        self.take_over()
        return self._app.session
