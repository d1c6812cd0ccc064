"""Small dialogs that each end by typing a line. If the line fails, its error shows there, and what was typed stays."""

from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Label

from probtui.core.base.errors import ProbError
from probtui.core.probability.names import folded
from probtui.sessions.views.result import Result
from probtui.tui.app.editing.controls import Control, Controls
from probtui.tui.app.messages import RunLine
from probtui.tui.app.panes.view import LineView, set_titles
from probtui.tui.render.spans import Line, cleaned_width, clipped, fitted, span, wrapped

_WIDEST_LABEL = 40  # cells; one long name must not push every remark out of sight
_LONGEST_PREVIEW = 200  # characters of a line, which may list a thousand states
_LISTED_ROWS = 10


def error_text(error: ProbError) -> str:
    return "; ".join(filter(None, [error.message, error.hint]))


def line_preview(line: str, longest: int = _LONGEST_PREVIEW) -> Line:
    """A long line keeps its end, where the news is."""
    kept = longest // 2 - 1
    shown = line if len(line) <= longest else f"{line[:kept]}…{line[-kept:]}"
    return [span("› ", "handle"), span(shown, "code")]


async def act_at_once(screen: ModalScreen[None], keys: Sequence[Binding], event: events.Key) -> None:
    """A real binding acts only once its key has bubbled up to the app, when quick typing may have overtaken it."""
    for binding in keys:
        if event.key in binding.key.split(","):
            event.stop()
            await screen.run_action(binding.action)


class Note(LineView, can_focus=False):
    """A few paragraphs."""

    paragraphs: Sequence[Line] = ()

    def say(self, *paragraphs: Line) -> None:
        self.paragraphs = paragraphs
        self.redraw()

    def redraw(self) -> None:
        self.show([line for paragraph in self.paragraphs for line in wrapped(paragraph, self.room)])


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel")]

    def __init__(self, title: str) -> None:
        super().__init__(classes="editing")
        self.box = Vertical(classes="dialog")
        self.heading = title
        set_titles(self.box, title)
        self.note = Note(id="note")
        self.is_waiting = False

    def type_line(self, line: str, then: Callable[[], object]) -> None:
        def answered(result: Result) -> None:
            self.is_waiting = False
            if result.error:
                self.show_error(result.error)
            elif self.is_active:
                self.dismiss()
                then()

        if not self.is_waiting:
            self.is_waiting = True
            self.app.post_message(RunLine(line, answered))

    def show_error(self, error: ProbError) -> None:
        self.note.say([span(f"✕ {error_text(error)}", "bad")])

    def action_cancel(self) -> None:
        if self.is_waiting:
            self.app.call_later(self.app.run_action, "stop")
        if self.is_active:
            self.dismiss()


class Field(NamedTuple):
    label: str
    value: str = ""


class Form(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "app.focus_next", show=False, priority=True),
        Binding("up,shift+tab", "app.focus_previous", show=False, priority=True),
    ]
    AUTO_FOCUS = "Input"

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        line_for: Callable[[Sequence[str]], str],
        then: Callable[[Sequence[str]], object],
        about: str = "",
    ) -> None:
        """`line_for` makes the line from what the fields hold, or refuses that. `then` follows if the line works."""
        super().__init__(title)
        self._labels = [field.label for field in fields]
        self._inputs = [Input(field.value, compact=True) for field in fields]
        self._line_for = line_for
        self._then = then
        self._about = about

    def compose(self) -> ComposeResult:
        with self.box:
            for label, entry in zip(self._labels, self._inputs):
                entry.cursor_blink = False
                yield Horizontal(Label(label), entry, classes="field")
            yield self.note
            yield Controls(
                [Control("Enter", "OK", self.on_input_submitted), Control("Esc", "cancel", self.action_cancel)]
            )

    def on_mount(self) -> None:
        self.on_input_changed()

    def _values(self) -> list[str]:
        return [entry.value.strip() for entry in self._inputs]

    def on_input_changed(self) -> None:
        try:
            preview = line_preview(self._line_for(self._values()))
        except ProbError:  # it is too soon to complain
            preview = []
        self.note.say([span(self._about, "note")], preview)

    def on_input_submitted(self) -> None:
        values = self._values()
        try:
            self.type_line(self._line_for(values), lambda: self._then(values))
        except ProbError as error:
            self.show_error(error)


class Option(NamedTuple):
    label: str
    then: Callable[[], object]
    line: str = ""  # to be typed first
    remark: str = ""
    is_available: bool = True  # if not, the remark says why
    details: Sequence[str] = ()  # shown beneath the list while it is selected, and searched as the label is


def _matching(options: Sequence[Option], typed: str) -> list[Option]:
    """The very label comes first, then those that begin with the text, those that hold it, and then other mentions."""
    wanted = folded(typed)

    def rank(option: Option) -> tuple[bool, bool, bool]:
        label = folded(option.label)
        return label != wanted, not label.startswith(wanted), wanted not in label

    found = [option for option in options if any(wanted in folded(text) for text in (option.label, *option.details))]
    return sorted(found, key=rank)


def _label_width(options: Sequence[Option]) -> int:
    widest = max((cleaned_width(option.label) for option in options), default=0)
    return min(widest, _WIDEST_LABEL) if any(option.remark for option in options) else widest


class _Options(LineView, can_focus=False):
    """A link is an option's place among those listed."""

    def __init__(self, choice: "Choice") -> None:
        super().__init__(id="options")
        self.choice = choice

    def redraw(self) -> None:
        self.choice.draw()

    def chosen(self, link: Hashable) -> None:
        assert isinstance(link, int)
        self.choice.place = link
        self.choice.action_choose()


class Choice(Dialog):
    """A list to choose from. Typing narrows it."""

    OTHER_KEYS: ClassVar[list[Binding]] = [
        Binding("up,shift+tab", "move(-1)", show=False),
        Binding("down,tab", "move(1)", show=False),
        Binding("pageup", f"move(-{_LISTED_ROWS})", show=False),
        Binding("pagedown", f"move({_LISTED_ROWS})", show=False),
        Binding("enter", "choose", show=False),
    ]

    def __init__(self, title: str, options: Sequence[Option], about: str = "") -> None:
        super().__init__(title)
        self._options = sorted(options, key=lambda option: not option.is_available)
        self._listed = self._options
        self._about = about
        self._filter = ""
        self._top = 0
        self.place = 0
        self._list = _Options(self)
        self._list.styles.height = min(len(options), _LISTED_ROWS)
        self._label_width = _label_width(options)

    def compose(self) -> ComposeResult:
        with self.box:
            yield self._list
            yield self.note
            yield Controls(
                [Control("Enter", "choose", self.action_choose), Control("Esc", "cancel", self.action_cancel)]
            )

    def on_mount(self) -> None:
        self.draw()

    def draw(self) -> None:
        self._top = max(min(self._top, self.place), self.place - _LISTED_ROWS + 1)
        places = range(self._top, min(self._top + _LISTED_ROWS, len(self._listed)))
        room = self._list.size.width or self.app.size.width  # the list has no size until it is laid out
        lines = [clipped(self._line(place), room) for place in places]
        self._list.show(lines or [[span("  Nothing matches that.", "note")]])
        set_titles(self.box, self.heading, self._subtitle(len(places)))
        self.note.say(*self._paragraphs())

    def _subtitle(self, shown: int) -> str:
        parts = [f"{shown} of {len(self._options):,}"] if shown < len(self._options) else []
        if self._filter:
            parts.append(f"find: {self._filter}")
        elif len(self._options) > 1:
            parts.append("type to find")
        return " · ".join(parts)

    def _paragraphs(self) -> list[Line]:
        """About the whole list, and then about the selected option."""
        paragraphs = [[span(self._about, "note")]] if self._about else []
        if self._listed:
            option = self._listed[self.place]
            paragraphs += [[span(text)] for text in option.details]
            if option.line and option.is_available:
                paragraphs.append(line_preview(option.line))
        return paragraphs

    def _line(self, place: int) -> Line:
        option = self._listed[place]
        role = "name" if option.is_available else "dim"
        mark = "▸" if place == self.place else " "
        return [
            span(f"{mark} {fitted(option.label, self._label_width)} ", "tab" if place == self.place else role, place),
            span(f" {option.remark}" if option.is_available else f" ✕ {option.remark}", "dim", place),
        ]

    def action_move(self, step: int) -> None:
        self.place = max(min(self.place + step, len(self._listed) - 1), 0)
        self.draw()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    async def on_key(self, event: events.Key) -> None:
        if event.key == "backspace":
            self._filter = self._filter[:-1]
        elif event.is_printable and event.character:
            self._filter += event.character
        else:
            await act_at_once(self, self.OTHER_KEYS, event)
            return
        event.stop()
        self._listed = _matching(self._options, self._filter)
        self._label_width = _label_width(self._listed)
        self.place = 0
        self.draw()

    def action_choose(self) -> None:
        if not self._listed or not self.is_active:
            return
        self.draw()
        option = self._listed[self.place]
        if not option.is_available:
            self.show_error(ProbError(f"{option.label}: {option.remark}"))
        elif option.line:
            self.type_line(option.line, option.then)
        else:
            self.dismiss()
            option.then()
