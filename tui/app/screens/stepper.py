"""The one screen for every walk: a stage, a sentence beneath it, the working, and a prompt. Each key types a line."""

from collections.abc import Hashable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Label

from probtui.core.document.walk import View
from probtui.tui.app.messages import RunLine
from probtui.tui.app.panes.key_bar import KeyBar
from probtui.tui.app.panes.narration import Narration
from probtui.tui.app.panes.prompt import Prompt
from probtui.tui.app.panes.transcript import Entry, Transcript
from probtui.tui.app.panes.walk import GOTO, Picture, Strip, WalkPrompt, Working
from probtui.tui.app.reply import Reply
from probtui.tui.render import stages, walk_bars
from probtui.tui.render.spans import Line, span
from probtui.tui.render.walk_bars import PICTURE, PLAY, SPEED, WORKING

# Columns that the working needs in order to stand beside a stage, and beside a mere drawing.
_BESIDE_A_STAGE = 160
_BESIDE_A_DRAWING = 110

_SPEEDS = (0.5, 1, 2, 4, 8, 32, 128)  # frames a second
_MOST_DRAWN = 8  # frames a second; faster play leaves some out

_MOVES = {"right": "next", "left": "back", "home": "first", "end": "last"}
_WALKING_ACTIONS = ("type", "play", "speed", "switch", "ask", "close")


class Stepper(Screen[None]):
    AUTO_FOCUS = "#picture"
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
        self.view: View | None = None
        self.status = Strip("status", self._status_lines, self._use_control)
        self.picture = Picture(id="picture")
        self.caption = Strip("caption", self._caption_lines, self.picture.pointed)
        self.working = Working(id="working")
        self.working.border_title = "Working"
        self.answer = Transcript(id="answer")
        self.answer.display = False
        self.keys = Strip("keys", self._key_lines, lambda line: self.action_type(str(line)))
        self.prompt = WalkPrompt(console_prompt, self._moves_walk)
        self.narration = Narration()
        self.is_played = False  # by a saved session, which then has the keys
        self._scene = Vertical(id="scene")
        self._prompt_line = Horizontal(id="line")
        self._tab = PICTURE
        self._is_zoomed = False
        self._speed = 2.0
        self._playing: Timer | None = None
        self._pressed = ""  # the line that a key last typed
        self._waiting = False  # for the answer to a line

    def compose(self) -> ComposeResult:
        yield self.narration
        yield self.status
        with Container(id="frame"):
            with self._scene:
                yield self.picture
                yield self.caption
            yield self.working.add_class("pane")
        yield self.answer
        yield self.keys
        yield self.prompt.menu
        with self._prompt_line:
            yield Label(span(" › ").text)
            yield self.prompt
        yield KeyBar()

    def show(self, view: View, entry: Entry) -> None:
        if self.view is None or self.view.walk.title != view.walk.title:
            self._tab = PICTURE
        self.view = self.picture.view = view
        self.answer.display = False
        if view.number == view.walk.last:
            self._pause()
        self._arrange()
        self.working.is_board = bool(view.frame.board)
        self.working.replace([entry])
        for part in (self.status, self.picture, self.caption, self.keys):
            part.redraw()
        self._answered()

    def tell(self, reply: Reply) -> None:
        """Show the answer to a line that was typed within the walk, or the error of any."""
        self._answered()
        result = reply.result
        if result.error:
            self._pause()
            entry = Entry.of(result, reply.state.network)
        elif reply.entry and result.input != self._pressed:
            entry = Entry(reply.entry.blocks, reply.entry.head)  # a copy, since an entry keeps the lines of one width
        else:
            return
        self.answer.display = True
        self.answer.replace([entry])

    def _answered(self) -> None:
        self._waiting = False
        self._invite()

    def _invite(self) -> None:
        if self._is_typing:
            hint = "working… Esc stops" if self._waiting else "Esc gives the keys back to the walk"
        else:
            hint = "/ types a line · g goes to · end result · < > speed"
            if self.view and self.view.walk.focusable:
                hint += " · ↑ ↓ select"
        self.prompt.placeholder = span(hint).text

    # What stands where

    @property
    def _has_picture(self) -> bool:
        frame = self.view.frame if self.view else None
        return bool(frame and (frame.stage or (frame.picture and frame.picture.boxes)))

    @property
    def _has_stage(self) -> bool:
        return bool(self.view and self.view.frame.stage)

    @property
    def _has_tabs(self) -> bool:
        needed = _BESIDE_A_STAGE if self._has_stage else _BESIDE_A_DRAWING
        return self._has_picture and (self._is_zoomed or self.app.size.width < needed)

    @property
    def _is_typing(self) -> bool:
        return self.focused is self.prompt

    def _arrange(self) -> None:
        """On a small screen, the working of a frame with no stage stands beneath its drawing, as a caption would."""
        shows_picture = self._has_picture and (self._tab == PICTURE or not self._has_tabs)
        is_stacked = shows_picture and self._has_tabs and not (self._has_stage or self._is_zoomed)
        self.set_class(self._has_stage, "-staged")
        self.set_class(is_stacked, "-stacked")
        self.set_class(not shows_picture, "-reading")
        self.picture.display = shows_picture
        self.working.display = is_stacked or not (shows_picture and self._has_tabs)
        self.caption.display = shows_picture and self._has_stage
        self._prompt_line.display = not self.is_played
        if self.is_mounted and not (self.focused and self.focused.display):
            self._leave_prompt()

    def _leave_prompt(self) -> None:
        self.set_focus(self.picture if self.picture.display else self.working)

    def on_resize(self) -> None:
        self._arrange()
        self.status.redraw()

    def on_screen_resume(self) -> None:
        self._arrange()

    def on_descendant_focus(self) -> None:
        self._invite()

    def _status_lines(self, room: int) -> list[Line]:
        if self.view is None:
            return []
        tab = self._tab if self._has_tabs else None
        controls = walk_bars.controls(self.view, self._playing is not None, self._speed, tab, room)
        return [walk_bars.headline(self.view, room), controls]

    def _caption_lines(self, room: int) -> list[Line]:
        return stages.caption(self.view.frame.caption, room) if self.view and self.picture.display else []

    def _key_lines(self, room: int) -> list[Line]:
        return walk_bars.key_lines(self.view.frame.shortcuts, room) if self.view and not self.is_played else []

    # Keys and clicks

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in _WALKING_ACTIONS:
            return True
        if self.is_played:
            return action == "switch"
        return not self._is_typing or action in ("switch", "close")

    def on_key(self, event: events.Key) -> None:
        """A key of the frame's own types its line. Any other letter begins a line, as it does in the workbench."""
        if self.view is None or self.is_played:
            return
        for shortcut in self.view.frame.shortcuts:
            if shortcut.key in (event.key, event.character) and not self._is_typing:
                event.stop()
                self.action_type(shortcut.line)
                return
        if event.is_printable and event.character and event.key not in self.active_bindings:
            self.prompt.insert_text_at_cursor(event.character)
            self.set_focus(self.prompt)

    def _moves_walk(self, key: str) -> bool:
        if key in _MOVES:
            self.action_type(_MOVES[key])
        elif key == "space":
            self.action_play()
        return key in _MOVES or key == "space"

    def _use_control(self, link: Hashable) -> None:
        if link in (PICTURE, WORKING):
            self._open_tab(str(link))
        elif self.is_played:
            return
        elif link == PLAY:
            self.action_play()
        elif link == SPEED:
            self.action_speed(1 if self._speed < _SPEEDS[-1] else -len(_SPEEDS))
        else:
            self.action_type(f"goto {link}")

    def _open_tab(self, name: str) -> None:
        self._tab = name
        self._arrange()
        for part in (self.status, self.picture, self.caption, self.working):
            part.redraw()

    def action_zoom(self) -> None:
        """Give the picture or the working the whole screen, or take it back."""
        self._is_zoomed = not self._is_zoomed
        self._open_tab(WORKING if self.focused is self.working else PICTURE)

    def action_switch(self) -> None:
        if self._has_tabs:
            self._open_tab(WORKING if self._tab == PICTURE else PICTURE)
            self._leave_prompt()
        elif self.focused is self.picture:
            self.set_focus(self.working)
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
            self._invite()

    def action_ask(self, start: str) -> None:
        self.set_focus(self.prompt)
        if start:
            self.prompt.start(start)

    def action_close(self) -> None:
        """Undo the latest of: a line at work, its answer, the prompt's having the keys, and the walk itself."""
        if self._is_typing and self._waiting and not self._playing:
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
        self._pause()
        self._leave_prompt()
        if self.app.screen is self:
            self.app.pop_screen()

    # Playing

    def action_play(self) -> None:
        if self._playing:
            self._pause()
            return
        if self.view and self.view.number == self.view.walk.last:
            self.action_type("first")
        else:
            self._tick()
        self._start_timer()

    def action_speed(self, step: int) -> None:
        place = min(max(_SPEEDS.index(self._speed) + step, 0), len(_SPEEDS) - 1)
        self._speed = _SPEEDS[place]
        if self._playing:
            self._playing.stop()
            self._start_timer()
        self.status.redraw()

    def _start_timer(self) -> None:
        self._playing = self.set_interval(1 / min(self._speed, _MOST_DRAWN), self._tick)
        self.status.redraw()

    def _tick(self) -> None:
        if not self._waiting:  # a slow frame must not let the lines pile up
            distance = int(self._speed / _MOST_DRAWN)
            self.action_type(f"next {distance}" if distance > 1 else "next")

    def _pause(self) -> None:
        if self._playing:
            self._playing.stop()
            self._playing = None
            self.status.redraw()
