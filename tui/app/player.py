"""The app, playing a saved session a line at a time, with its comments as narration."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from probtui.core.document.figures import Grid, Marked
from probtui.sessions.session import Session
from probtui.sessions.storage.journal import Journal
from probtui.sessions.storage.replay import replayed
from probtui.sessions.storage.script import Script
from probtui.sessions.views.result import Result
from probtui.tui.app.answer import Answer
from probtui.tui.app.main import ProbApp
from probtui.tui.app.messages import Compute
from probtui.tui.app.panes.transcript import Entry
from probtui.tui.render.spans import span

_SHOWN_BEATS = 50  # before the current one, in the console


class Beat(NamedTuple):
    """One line, the comments before it, and the session just after it."""

    narration: str
    answer: Answer
    entries: list[Entry]
    session: Session


class Player(ProbApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space,enter", "play(1)", "Next line", key_display="→", priority=True),
        Binding("left,backspace", "play(-1)", "Back", key_display="←", priority=True),
        Binding("escape", "take_over", "Take over", priority=True),
    ]

    def __init__(self, path: Path, script: Script) -> None:
        super().__init__(Session())
        self._running_session = Session()
        self._script = replayed(self._running_session, script, path)
        self._beats = [Beat("", Answer(Result(), self.session.state, None, None, False), [], self.session)]
        self._at, self._playing = 0, True
        self.journal: Journal | None = None  # kept once the user has taken over
        self._count = sum(bool(line.text.partition("#")[0].strip()) for line in script.lines)

    def begin(self) -> None:
        self.workbench.prompt.disabled = self.stepper.is_played = True
        self.action_play(1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._playing or action not in ("play", "take_over")

    def action_play(self, step: int) -> None:
        room = self.workbench.transcript.room

        def work() -> Callable[[], None]:
            if self._at + step == len(self._beats):
                self._read_beat(room)
            last = len(self._beats) - 1
            at = self._at = min(max(self._at + step, 1), last)  # beat 0 is the empty session before the first line
            return lambda: self._show_beat(at)

        self.on_compute(Compute(work))

    def _read_beat(self, room: int) -> None:
        comments, session = [], self._running_session
        for line in self._script:
            if line.result.is_blank:
                comments.append(line.line.text.strip().lstrip("#").strip())
                continue
            answer = Answer.of(session, line.result, room, walking=False)
            entries = [answer.entry] if answer.entry else []
            if line.differences:
                heading = Marked("This differs from the recorded answer.", "bad")
                entries.append(Entry([heading, Grid(["recorded", "now"], line.differences)]))
            self._add_beat(comments, answer, entries)
            return
        if self._beats[-1].answer.result.action != "end":
            closing = Entry([Marked("The end. Esc lets you go on from here.", "note")])
            self._add_beat(comments, Answer(Result(action="end"), session.state, None, None, False), [closing])

    def _add_beat(self, comments: list[str], answer: Answer, entries: list[Entry]) -> None:
        narration = " ".join(filter(None, comments))
        told = [Entry([Marked(narration, "narration")])] if narration else []
        self._beats.append(Beat(narration, answer, [*told, *entries], self._running_session.fork()))

    def _show_beat(self, at: int) -> None:
        beat, transcript = self._beats[at], self.workbench.transcript
        self.session = beat.session
        entries = list(beat.entries)
        if beat.narration and sum(len(entry.lines(transcript.room)) + 1 for entry in entries) > transcript.size.height:
            entries.append(entries.pop(0))  # under a long answer, so that both stay in view
        for entry in entries:
            entry.reads_from_top = False
        transcript.replace(
            [*(entry for earlier in self._beats[max(at - _SHOWN_BEATS, 0) : at] for entry in earlier.entries), *entries]
        )
        self.workbench.console_pane.border_title = f"Line {min(at, self._count)} of {self._count}"
        if not beat.answer.frame and self.screen is self.stepper:
            self.pop_screen()
        self.present(beat.answer._replace(entry=None))
        if beat.answer.frame and beat.narration:
            self.stepper.say([span(beat.narration, "narration")])

    def action_take_over(self) -> None:
        self._playing = self.workbench.prompt.disabled = self.stepper.is_played = False
        self.workbench.console_pane.border_title = "Console"
        self._lines.cancel()  # a line still being played would put its own session in place of the user's
        self.journal = Journal(self.session)
        self.session.on_entry = self.journal.catch_up
        self.refresh_bindings()
        if self.screen is self.stepper:
            self.pop_screen()
        self.workbench.prompt.focus()
