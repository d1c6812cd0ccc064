"""The one screen for every walk: a stage, a sentence beneath it, the working, and a prompt. Each key types a line."""

from collections.abc import Hashable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Label

from probtui.core.document.walk import View
from probtui.tui.app.messages import RunLine
from probtui.tui.app.panes.key_bar import KeyBar
from probtui.tui.app.panes.narration import Narration
from probtui.tui.app.panes.prompt import Prompt
from probtui.tui.app.panes.transcript import Entry, Transcript
from probtui.tui.app.panes.walk import GOTO, Band, WalkPrompt
from probtui.tui.app.panes.walk_frame import WalkFrame
from probtui.tui.app.playback import Playback
from probtui.tui.app.reply import Reply
from probtui.tui.render.panes import walk_bars
from probtui.tui.render.panes.walk_bars import PICTURE, PLAY, SPEED, WORKING
from probtui.tui.render.spans import Line, span

_URGENT_KEYS = ("escape", "ctrl+c", "ctrl+q")  # these never wait for a frame
_MOVES = {"right": "next", "left": "back", "home": "first", "end": "last"}
_WALKING_ACTIONS = ("type", "play", "speed", "switch", "ask", "close")


class Stepper(Screen[None]):
    AUTO_FOCUS = "#picture"
    KEYS_TITLE = "In a walk"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "type('back')", "Back", priority=True),
        Binding("right", "type('next')", "Next", priority=True),
        Binding("home", "type('first')", "First", show=False, priority=True),
        Binding("end", "type('last')", "Result", show=False, priority=True),
        Binding("space", "play", "Play", priority=True),
        Binding("less_than_sign", "speed(-1)", "Slower", show=False),
        Binding("greater_than_sign", "speed(1)", "Faster", show=False),
        Binding("tab", "switch", "Working"),
        Binding("f2", "zoom", "Zoom"),
        Binding("slash,colon", "ask('')", "Type a line", show=False, priority=True),
        Binding("g", f"ask('{GOTO}')", "Go to", show=False, priority=True),
        Binding("escape", "close", "Close"),
    ]

    def __init__(self, console_prompt: Prompt) -> None:
        super().__init__()
        self.status = Band("status", self._status_lines, self._use_control)
        self.frame = WalkFrame()
        self.answer = Transcript(id="answer")
        self.answer.display = False
        self.keys = Band("keys", self._key_lines, lambda line: self.action_type(str(line)))
        self.prompt = WalkPrompt(console_prompt, self._moves_walk)
        self.narration = Narration()
        self.in_lesson = False  # which then has the keys
        self._prompt_line = Horizontal(id="line")
        self._playback = Playback(self, self._advance, self.status.redraw)
        self._held: list[events.Key] | None = None  # the keys that came while a frame's own key was being answered
        self._pressed = ""  # the line that a key last typed
        self._waiting = False  # for the answer to a line

    @property
    def view(self) -> View | None:
        return self.frame.view

    def compose(self) -> ComposeResult:
        yield self.narration
        yield self.status
        yield self.frame
        yield self.answer
        yield self.keys
        yield self.prompt.menu
        with self._prompt_line:
            yield Label(span(" › ").text)
            yield self.prompt
        yield KeyBar()

    def show(self, view: View, entry: Entry) -> None:
        self.answer.display = False
        if view.number == view.walk.last:
            self._playback.pause()
        self.frame.show(view, entry)
        self._arrange()
        self.keys.redraw()
        self._answered()

    def show_answer(self, reply: Reply) -> None:
        """Show the answer to a line that was typed within the walk, or the error of any."""
        self._answered()
        result = reply.result
        if result.error:
            self._playback.pause()
            entry = Entry.of(result, reply.state.network)
        elif reply.entry and result.input != self._pressed:
            entry = Entry(reply.entry.blocks, reply.entry.head)  # a copy, since an entry keeps the lines of one width
        else:
            return
        self.answer.display = True
        self.answer.replace([entry])

    def _answered(self) -> None:
        self._waiting = False
        self._show_hint()

    def _show_hint(self) -> None:
        if self._is_typing:
            hint = "working… Esc stops" if self._waiting else "Esc gives the keys back to the walk"
        else:
            hint = "/ types a line · g goes to · end result · < > speed"
            if self.view and self.view.walk.focusable:
                hint += " · ↑ ↓ select"
        self.prompt.placeholder = span(hint).text

    @property
    def _is_typing(self) -> bool:
        return self.focused is self.prompt

    def _arrange(self) -> None:
        self.frame.rearrange()
        self._prompt_line.display = not self.in_lesson
        if self.is_mounted and not (self.focused and self.focused.display):
            self._leave_prompt()
        self.status.redraw()

    def _leave_prompt(self) -> None:
        self.set_focus(self.frame.front)

    def on_resize(self) -> None:
        self._arrange()

    def on_screen_resume(self) -> None:
        self._arrange()

    def on_screen_suspend(self) -> None:
        """Frames must not go by unseen, behind the help or a dialog."""
        self._playback.pause()

    def on_descendant_focus(self) -> None:
        self._show_hint()

    def _status_lines(self, room: int) -> list[Line]:
        if self.view is None:
            return []
        tab = self.frame.tab if self.frame.has_tabs else None
        controls = walk_bars.controls(self.view, self._playback.is_playing, self._playback.speed, tab, room)
        return [walk_bars.headline(self.view, room), controls]

    def _key_lines(self, room: int) -> list[Line]:
        return walk_bars.key_lines(self.view.frame.shortcuts, room) if self.view and not self.in_lesson else []

    # Keys and clicks

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in _WALKING_ACTIONS:
            return True
        if self.in_lesson:
            return action == "switch"
        return not self._is_typing or action in ("switch", "close")

    def intercepts(self, event: events.Key) -> bool:
        """A key of the frame's own types its line. Any other letter begins a line, as it does in the workbench."""
        if event.key in _URGENT_KEYS:
            self._held = None
        if self._held is not None:  # what it means depends on the frame that is coming
            self._held.append(event)
            return True
        if self.view is None or self.in_lesson or self._is_typing:
            return False
        for shortcut in self.view.frame.shortcuts:
            if shortcut.key in (event.key, event.character):
                self._held, self._pressed = [], shortcut.line
                self.post_message(RunLine(shortcut.line, lambda _: self._release_keys()))
                return True
        if event.is_printable and event.key not in self.active_bindings:
            self.set_focus(self.prompt)
        return False

    def _release_keys(self) -> None:
        held, self._held = self._held or [], None
        for event in held:
            self.app.post_message(events.Key(event.key, event.character))

    def _moves_walk(self, key: str) -> bool:
        if key in _MOVES:
            self.action_type(_MOVES[key])
        elif key == "space":
            self.action_play()
        return key in _MOVES or key == "space"

    def _use_control(self, link: Hashable) -> None:
        if link in (PICTURE, WORKING):
            self._open_tab(str(link))
        elif self.in_lesson:
            return
        elif link == PLAY:
            self.action_play()
        elif link == SPEED:
            self._playback.cycle_speed()
        else:
            self.action_type(f"goto {link}")

    def _open_tab(self, name: str) -> None:
        self.frame.open_tab(name)
        self._arrange()

    def action_zoom(self) -> None:
        """Give the picture or the working the whole screen, or take it back."""
        self.frame.is_zoomed = not self.frame.is_zoomed
        self._open_tab(WORKING if self.focused is self.frame.working else PICTURE)

    def action_switch(self) -> None:
        if self.frame.has_tabs:
            self._open_tab(WORKING if self.frame.tab == PICTURE else PICTURE)
            self._leave_prompt()
        elif self.focused is self.frame.picture:
            self.set_focus(self.frame.working)
        else:
            self._leave_prompt()

    def action_type(self, line: str) -> None:
        self._pressed = line
        self.post_message(RunLine(line))

    def on_run_line(self, message: RunLine) -> None:
        """Every line of this screen passes here on its way to the app."""
        self._waiting = True
        if message.line.startswith(GOTO):
            self._leave_prompt()
        if message.line != self._pressed:
            self._pressed = ""
            self._show_hint()

    def action_ask(self, start: str) -> None:
        self.set_focus(self.prompt)
        if start:
            self.prompt.start(start)

    def action_close(self) -> None:
        """Esc stops a line that is at work, or else leaves the prompt and its answer, or else leaves the walk."""
        if self._is_typing and self._waiting and not self._playback.is_playing:
            self._answered()
            self.app.call_later(self.app.run_action, "stop")
        elif self._is_typing or self.answer.display:
            self.answer.display = False
            self.prompt.value = ""
            self._leave_prompt()
        else:
            self.close()
            self.app.call_later(self.app.run_action, "stop")

    def close(self) -> None:
        self._playback.pause()
        self._leave_prompt()
        while self in self.app.screen_stack:  # the help may have been opened over it
            self.app.pop_screen()

    # Playing

    def action_play(self) -> None:
        if self._playback.is_playing:
            self._playback.pause()
            return
        if self.view and self.view.number == self.view.walk.last:
            self.action_type("first")
        else:
            self._playback.tick()
        self._playback.play()

    def action_speed(self, step: int) -> None:
        self._playback.change_speed(step)

    def _advance(self, line: str) -> None:
        if not self._waiting:  # a slow frame must not let the lines pile up
            self.action_type(line)
