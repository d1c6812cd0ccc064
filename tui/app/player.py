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
from probtui.tui.app.main import ProbApp
from probtui.tui.app.messages import Compute
from probtui.tui.app.panes.transcript import Entry
from probtui.tui.app.reply import Reply
from probtui.tui.render.spans import span

_SHOWN_BEATS = 50  # before the current one, in the console


class Beat(NamedTuple):
    """One line, the comments before it, and the session just after it."""

    narration: str
    reply: Reply
    entries: list[Entry]
    session: Session


def _is_remark(text: str) -> bool:
    """Whether a line is blank, or only a comment."""
    before_comment, _, _ = text.partition("#")
    return not before_comment.strip()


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
        self._beats = [Beat("", Reply(Result(), self.session.state), [], self.session)]
        self._at = 0  # the beat that is shown
        self._playing = True
        self.journal: Journal | None = None  # kept once the user has taken over
        self._count = len([line for line in script.lines if not _is_remark(line.text)])

    def begin(self) -> None:
        self._set_playing(True)
        self.action_play(1)

    def _set_playing(self, playing: bool) -> None:
        """While the session plays, it has the keys."""
        self._playing = playing
        self.workbench.prompt.disabled = playing
        self.stepper.is_played = playing

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._playing or action not in ("play", "take_over")

    def action_play(self, step: int) -> None:
        room = self.workbench.transcript.room

        def work() -> Callable[[], None]:
            if self._at + step == len(self._beats):
                self._read_beat(room)
            last = len(self._beats) - 1
            at = min(max(self._at + step, 1), last)  # beat 0 is the empty session before the first line
            self._at = at
            return lambda: self._show_beat(at)

        self.on_compute(Compute(work))

    def _read_beat(self, room: int) -> None:
        comments = []
        session = self._running_session
        for line in self._script:
            if line.result.is_blank:
                comments.append(line.line.text.strip().lstrip("#").strip())
                continue
            reply = Reply.of(session, line.result, room, walking=False)
            entries = [reply.entry] if reply.entry else []
            if line.differences:
                heading = Marked("This differs from the recorded answer.", "bad")
                entries.append(Entry([heading, Grid(["recorded", "now"], line.differences)]))
            self._add_beat(comments, reply, entries)
            return
        if self._beats[-1].reply.result.action != "end":
            closing = Entry([Marked("The end. Esc lets you go on from here.", "note")])
            self._add_beat(comments, Reply(Result(action="end"), session.state), [closing])

    def _add_beat(self, comments: list[str], reply: Reply, entries: list[Entry]) -> None:
        narration = " ".join(filter(None, comments))
        told = [Entry([Marked(narration, "narration")])] if narration else []
        self._beats.append(Beat(narration, reply, [*told, *entries], self._running_session.fork()))

    def _show_beat(self, at: int) -> None:
        beat = self._beats[at]
        transcript = self.workbench.transcript
        self.session = beat.session
        entries = list(beat.entries)
        height = sum(len(entry.lines(transcript.room)) + 1 for entry in entries)  # each with the blank line before it
        if beat.narration and height > transcript.size.height:
            entries.append(entries.pop(0))  # under a long answer, so that both stay in view
        for entry in entries:
            entry.reads_from_top = False
        earlier_beats = self._beats[max(at - _SHOWN_BEATS, 0) : at]
        earlier_entries = [entry for earlier in earlier_beats for entry in earlier.entries]
        transcript.replace([*earlier_entries, *entries])
        self.workbench.console_pane.border_title = f"Line {min(at, self._count)} of {self._count}"
        if not beat.reply.frame and self.screen is self.stepper:
            self.pop_screen()
        self.present(beat.reply._replace(entry=None))
        if beat.reply.frame and beat.narration:
            self.stepper.say([span(beat.narration, "narration")])

    def action_take_over(self) -> None:
        self._set_playing(False)
        self.workbench.console_pane.border_title = "Console"
        self._lines.cancel()  # a line still being played would put its own session in place of the user's
        self.journal = Journal(self.session)
        self.session.on_entry = self.journal.catch_up
        self.refresh_bindings()
        if self.screen is self.stepper:
            self.pop_screen()
        self.workbench.prompt.focus()
