"""The app: it gives lines to the session, and their answers to the screens."""

import gc
import sys
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, runtime_checkable

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter, NoColor
from textual.reactive import Reactive
from textual.theme import Theme
from textual.widget import Widget

from probtui.sessions.session import Session
from probtui.sessions.storage.preferences import remember_theme, remembered_theme
from probtui.sessions.storage.script import Script
from probtui.sessions.views.result import Result
from probtui.tui.app.arrival import Arrival
from probtui.tui.app.background import Background
from probtui.tui.app.following import Follower
from probtui.tui.app.hangup import end_with_terminal
from probtui.tui.app.messages import BlankKey, Compute, Light, MoveLesson, RunLine
from probtui.tui.app.panes.narration import Narration
from probtui.tui.app.reply import Reply
from probtui.tui.app.screens.workbench import Workbench
from probtui.tui.app.theme import THEMES, AsciiFilter
from probtui.tui.history import History
from probtui.tui.lazy import front_end
from probtui.tui.render.ascii import ascii_only

if TYPE_CHECKING:  # the first paint does not wait for the walks' screen
    from probtui.tui.app.screens.stepper import Stepper

_YOUNG_OBJECTS = 20_000  # between collections; with more, a collection would hold up a key
_SWITCH_SECONDS = 0.0005  # so that the screen's thread gets its turn promptly during long work

_ASCII = AsciiFilter()
_NO_COLOUR = NoColor()


@runtime_checkable
class _SortsKeys(Protocol):
    def intercepts(self, event: events.Key) -> bool:
        """Whether the screen has dealt with the key. If not, it may have moved the focus to where the key belongs."""


class ProbApp(App[str]):
    """Exits with `repl` if the user asks to go on there."""

    TITLE = "probtui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # Textual's own; the app's is a dialog like its others
    KEYS_TITLE = "Anywhere"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", "Help"),
        Binding("f2", "zoom", "Zoom", tooltip="Zoom the pane in use, or put it back"),
        Binding("f3", "switch_theme", "Theme: dark or light", show=False),
        Binding("ctrl+l", "browse", "Load", priority=True, tooltip="Open a file"),
        Binding("f9", "welcome", "Start", priority=True, tooltip="The start screen: lessons and examples"),
        Binding("ctrl+p", "command_palette", "Palette", priority=True, tooltip="The palette of commands"),
        Binding("ctrl+f", "search", "Find a variable", show=False, priority=True),
        Binding("escape,ctrl+c", "stop", "Stop long work, or go back to the prompt", show=False),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        *Narration.OTHER_KEYS,
    ]
    # Known from the start. To register a theme and then choose it would have every style sheet parsed twice.
    theme: Reactive[str] = Reactive(remembered_theme)

    def __init__(
        self,
        session: Session,
        lines: Sequence[str] = (),
        notices: Sequence[Result] = (),
        welcomes: bool = False,
        lesson: tuple[Path, Script] | None = None,
    ) -> None:
        super().__init__()
        self.session = session
        self.workbench = Workbench(History())
        self.workbench.start.display = welcomes
        self.arrival = Arrival(self)
        self._first_lesson = lesson
        self._first_lines = lines
        self._notices = notices
        self.background = Background(self, session, self.workbench)
        self.follower = Follower(self.workbench, self.background.start_for_panes, self.background.cancel_for_panes)

    @property
    def available_themes(self) -> dict[str, Theme]:
        return {**super().available_themes, **THEMES}

    @cached_property
    def stepper(self) -> "Stepper":
        screen: Stepper = front_end("app.screens.stepper").Stepper(self.workbench.prompt)
        self.install_screen(screen, "stepper")
        return screen

    @property
    def _is_walking(self) -> bool:
        """Whether the stepper is open, even if the help or a dialog lies over it."""
        return self.is_screen_installed("stepper") and self.stepper in self.screen_stack

    def leave_walk(self) -> None:
        if self._is_walking:
            self.stepper.close()

    @property
    def busy(self) -> bool:
        return self.background.busy or self.follower.is_pausing or self.workbench.network.layouts.busy

    def get_default_screen(self) -> Workbench:
        return self.workbench

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = list(super().get_line_filters())
        if ascii_only.get():
            filters.append(_ASCII)
        if self.no_color:
            filters.append(_NO_COLOUR)
        return filters

    def on_ready(self) -> None:
        if not self.is_headless:
            end_with_terminal()
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        sys.setswitchinterval(_SWITCH_SECONDS)
        self.follower.follow(self.session.state)
        self.arrival.begin(self._notices)
        for line in self._first_lines:
            self.on_run_line(RunLine(line))
        if self.workbench.start.display:
            self.call_after_refresh(self.arrival.fill_start)
        if self._first_lesson:
            self.arrival.play(*self._first_lesson)
        elif self.session.entries and self.session.entries[-1].result.action == "lesson":
            self.arrival.play_loaded()

    def on_unmount(self) -> None:
        self.background.close()

    async def on_event(self, event: events.Event) -> None:
        """A screen sorts each key as it arrives. Later, once it had bubbled up, the next key might have passed it."""
        if isinstance(event, events.Key) and not event.is_forwarded:
            if event.key == "ctrl+j":  # what a terminal makes of an Enter that is typed while the app starts
                event = events.Key("enter", "\r")
            screen = self.screen
            if isinstance(screen, _SortsKeys) and screen.intercepts(event):
                return
        await super().on_event(event)

    def on_compute(self, message: Compute) -> None:
        self.background.start_after_lines(message.work)

    def on_run_line(self, message: RunLine) -> None:
        session = self.arrival.session_for(message.line)
        room = self.workbench.transcript.room
        walking = self._is_walking

        def work() -> Callable[[], None]:
            result = session.run(message.line)
            reply = Reply.of(session, result, room, walking)
            return partial(show, reply._replace(overview=self.follower.quick_overview(result, reply.state)))

        def show(reply: Reply) -> None:
            self.present(reply)
            if message.answered:
                message.answered(reply.result)

        self.background.start_line(message.line, work)

    def present(self, reply: Reply) -> None:
        result = reply.result
        if self.arrival.opens_screen(result, is_last_line=not self.background.has_lines_waiting):
            if reply.walking:
                self.stepper.show_answer(reply._replace(entry=None))
            return
        if reply.entry:
            self.workbench.transcript.add(reply.entry)
            self.background.recall_failures(result)
            self.workbench.show_answer()
        if reply.frame:
            if not reply.walking and not self._is_walking:
                self.push_screen(self.stepper)
            self.stepper.show(*reply.frame)
        elif result.ok or not reply.walking:  # the line has ended the walk, or its answer is in the console
            self.leave_walk()
        if reply.walking:
            self.stepper.show_answer(reply)
        self.follower.after(result, reply.state, reply.overview)
        if result.answer.lit or self.workbench.network.lit:
            self.workbench.on_light(Light(result.answer.lit))
        self._act_on(result)

    def _act_on(self, result: Result) -> None:
        if result.action in ("quit", "repl"):
            self.exit(result.action)
        elif result.action == "clear":
            self.workbench.transcript.replace([])
        elif result.action == "theme":
            self.theme = str(result.answer.fields["theme"])
        elif result.action == "resume":
            self.arrival.begin([result])

    def on_drop_question(self) -> None:
        self.follower.drop_question()

    def action_stop(self) -> None:
        if not self.background.can_stop:
            if self.workbench.prompt.has_focus:
                self.on_drop_question()
            self.workbench.prompt.focus()
        elif self.arrival.player:  # a lesson cannot go on past a line that was stopped
            self.arrival.take_over()
        else:
            self.background.stop_lines()
            # On the worker, so that it comes after a commit that had begun.
            self.background.start_after_lines(lambda: partial(self.follower.follow, self.session.state))

    def on_blank_key(self, message: BlankKey) -> None:
        if not self.background.has_lines_waiting:
            self.arrival.press_in_blank_prompt(message.key)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("play", "play_on", "take_over"):
            return bool(self.arrival.player and self.arrival.player.has_key(action))
        if action in ("welcome", "browse", "command_palette", "search"):
            return not self.screen.is_modal
        return True

    def action_play(self, step: int) -> None:
        if self.arrival.player:
            self.arrival.player.move(step)

    def action_play_on(self) -> None:
        self.action_play(1)

    def action_take_over(self) -> None:
        self.arrival.take_over()

    def on_move_lesson(self, message: MoveLesson) -> None:
        self.action_play(message.step)

    def on_take_over(self) -> None:
        self.arrival.take_over()

    def action_welcome(self) -> None:
        if self.workbench.start.display and self.screen is self.workbench:
            self.workbench.show_start(False)
        else:
            self.arrival.show_start()

    def action_browse(self) -> None:
        self.arrival.pick_file(Path())

    def action_help(self) -> None:
        self.push_screen(front_end("app.screens.help").HelpScreen())

    def action_zoom(self) -> None:
        """Give the pane in focus the whole screen, or take it back."""
        if self.screen.maximized:
            self.screen.minimize()
        elif self.focused:
            panes = [node for node in self.focused.ancestors_with_self if node.has_class("pane")]
            if panes and isinstance(panes[0], Widget):
                self.screen.maximize(panes[0], container=False)

    def action_switch_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        remember_theme(self.theme)

    def action_command_palette(self) -> None:
        self.push_screen(front_end("app.command_palette").palette(self))

    def action_search(self) -> None:
        self.push_screen(front_end("app.command_palette").variable_finder(self))


def run_app(session: Session, lines: Sequence[str], notices: Sequence[Result], welcomes: bool = False) -> str | None:
    return run_to_end(ProbApp(session, lines, notices, welcomes))


def run_to_end(app: ProbApp) -> str | None:
    """Returns `repl` if the session is to go on there."""
    front = app.run()
    if app.return_code:  # Textual has printed the fault
        print("The app failed, but the session is kept. `app` opens it again.", file=sys.stderr)
        return "repl"
    return front
