"""The one screen for every walk: a picture beside its working. Each key types a line."""

from collections.abc import Hashable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Footer, Input

from probtui.core.base.words import quoted
from probtui.core.document.figures import Drawing
from probtui.core.document.walk import Stage, View
from probtui.tui.app.messages import RunLine
from probtui.tui.app.panes.diagram import DiagramView
from probtui.tui.app.panes.transcript import Entry, Transcript
from probtui.tui.app.panes.view import LineView
from probtui.tui.render import diagram, stages
from probtui.tui.render.spans import Line, bar, gap, span, width, wrapped

_PLAY_SECONDS = 0.5  # between frames
_SCROLLED_ROWS = 8  # a picture may be this much taller than its pane before it gives up its bars
_PROGRESS_WIDTH = 12  # cells


class _Picture(DiagramView):
    drawing: Drawing | None = None
    stage: Stage | None = None
    selectable = False

    def redraw(self) -> None:
        if self.stage:
            self.show(stages.draw(self.stage, self.room, self.size.height), wide=True)
            return
        if self.drawing is None:
            self.show_centred([])
            return
        self.show_centred(diagram.draw(self.drawing, self.room, self.size.height + _SCROLLED_ROWS))
        first_lit = next(iter(self.drawing.lit), None)
        self.reveal_box(self.cursor or first_lit)

    def on_focus(self, event: events.Focus | None = None) -> None:
        """Nothing is selected until the user chooses, since that types a line."""
        if event:
            event.prevent_default()

    def pointed(self, link: Hashable) -> None:
        if self.selectable:
            self.post_message(RunLine(f"focus {quoted(str(link))}"))


class _Working(Transcript):
    """A frame's working, which keeps its scroll position from one frame to the next."""

    def redraw(self, follow: bool = False) -> None:
        super().redraw(follow=False)


class _Status(LineView, can_focus=False):
    """The title and the progress, over the frame's own keys or a remark such as an error."""

    view: View | None = None
    remark: Line = []

    def redraw(self) -> None:
        if self.view is None:
            return
        keys: Line = []
        for shortcut in self.view.frame.shortcuts:
            keys += [span(shortcut.key, "keyword"), span(f" {shortcut.label}  ", "dim")]
        self.show([self._headline(self.view), *wrapped(self.remark or keys, self.room)])

    def _headline(self, view: View) -> Line:
        walk = view.walk
        share_done = (view.number - walk.first) / max(walk.last - walk.first, 1)
        progress = [span(f"{view.place} ", "answer"), *bar(share_done, _PROGRESS_WIDTH)]
        room = self.room - width(progress)
        title = next(wrapped([span(walk.title, "rule")], room - 1))  # as much as fits on one line
        return [*title, gap(room - width(title)), *progress]


class Stepper(Screen[None]):
    AUTO_FOCUS = "#picture"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "type('next')", "Next", priority=True),
        Binding("left", "type('back')", "Back", priority=True),
        Binding("home", "type('first')", "First", show=False, priority=True),
        Binding("end", "type('last')", "Result", show=False, priority=True),
        Binding("space", "play", "Play", priority=True),
        Binding("g", "ask", "Go to"),
        Binding("escape", "close", "Close"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.status = _Status(id="status")
        self.picture = _Picture(id="picture")
        self.working = _Working(id="working")
        self.question = Input(placeholder="A number, or an assignment such as Harry.gene=1", id="goto", compact=True)
        self.question.display = False
        self.is_played = False  # by a saved session, which then has the keys
        self._playing: Timer | None = None
        self._waiting = False  # for the frame that playing last asked for

    def compose(self) -> ComposeResult:
        yield self.status
        with Horizontal():
            yield self.picture.add_class("pane")
            yield self.working.add_class("pane")
        yield self.question
        yield Footer(compact=True, show_command_palette=False)

    def show(self, view: View, entry: Entry) -> None:
        self._waiting = False
        self.status.view = view
        self.status.remark = []
        drawing = view.frame.picture
        self.picture.drawing = drawing
        self.picture.stage = view.frame.stage
        self.picture.cursor = view.focus
        self.picture.selectable = bool(view.walk.focusable)
        self.picture.display = bool(view.frame.stage or (drawing and drawing.boxes))
        self.working.display = not view.frame.stage
        self.picture.border_subtitle = span("↑ ↓ select · F2 zooms" if self.picture.selectable else "F2 zooms").text
        self.working.border_title = Content(span(view.frame.title).text)
        self.working.replace([entry])
        self.status.redraw()
        self.picture.redraw()
        if view.number == view.walk.last:
            self._pause()

    def say(self, remark: Line) -> None:
        self.status.remark = remark
        self.status.redraw()
        self._pause()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.is_played:
            return action not in ("type", "play", "ask", "close")
        if self.question.display:  # the arrows and the space bar are needed for typing
            return action not in ("type", "play")
        return True

    def on_key(self, event: events.Key) -> None:
        view = self.status.view
        if view is None or self.question.display or self.is_played:
            return
        for shortcut in view.frame.shortcuts:
            if shortcut.key == event.key:
                self.action_type(shortcut.line)

    def action_type(self, line: str) -> None:
        self.post_message(RunLine(line))

    def action_play(self) -> None:
        if self._playing:
            self._pause()
        else:
            self._playing = self.set_interval(_PLAY_SECONDS, self._tick)
            self._tick()

    def _tick(self) -> None:
        if not self._waiting:  # a slow frame must not let the lines pile up
            self._waiting = True
            self.action_type("next")

    def _pause(self) -> None:
        if self._playing:
            self._playing.stop()
        self._playing = None
        self._waiting = False

    def action_ask(self) -> None:
        self.question.display = True
        self.question.value = ""
        self.set_focus(self.question)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.action_type(f"goto {event.value}")
        self.action_close()

    def action_close(self) -> None:
        """Close the question if it is open, and otherwise the walk."""
        if self.question.display:
            self.question.display = False
            self.set_focus(self.picture if self.picture.display else self.working)
        else:
            self._pause()
            self.app.pop_screen()
            self.app.call_later(self.app.run_action, "stop")
