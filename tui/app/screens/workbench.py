"""The main screen: three panes beside a console, or on a small screen in tabs above it."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Label

from probtui.core.document.step import Step
from probtui.sessions.views.overview import Overview
from probtui.tui.app.editing.pane import EditableNetwork
from probtui.tui.app.messages import KeepQuestion, Light, RunLine, Select, Suggest
from probtui.tui.app.panes.evidence import EvidencePane
from probtui.tui.app.panes.key_bar import KeyBar
from probtui.tui.app.panes.posterior import PosteriorPane
from probtui.tui.app.panes.prompt import Prompt
from probtui.tui.app.panes.start import StartPane
from probtui.tui.app.panes.tabs import TAB_KEYS, EvidenceStrip, Tabs
from probtui.tui.app.panes.transcript import Transcript
from probtui.tui.app.panes.view import set_titles
from probtui.tui.history import History
from probtui.tui.render.spans import span

# With less of either, panes side by side would leave the working too little room.
_COLUMNS_FOR_PANES = 110
_ROWS_FOR_PANES = 28
_COLUMNS_FOR_THREE = 160  # panes abreast
_SMALL_NETWORK = 6  # variables; a larger one gets most of a wide screen
# Rows of the transcript while it stands under another tab's pane.
_FEWEST_ROWS = 2  # a line and its reply
_MOST_ROWS = 5  # an error with its caret and hint, or a short distribution


class Console(Vertical):
    ALLOW_MAXIMIZE = True


class Workbench(Screen[None]):
    AUTO_FOCUS = "#prompt"
    ALLOW_IN_MAXIMIZED_VIEW = "KeyBar, Narration"
    KEYS_TITLE = "The workbench"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "page(-1)", "Scroll the console", show=False),
        Binding("pagedown", "page(1)", "Scroll the console", show=False),
        Binding("ctrl+o", "keep", "Keep the question's evidence", show=False),
        Binding("ctrl+n", "add_variable", "Add a variable", priority=True),
        Binding("f4", "edit", "Edit the selected variable", show=False, priority=True),
        Binding("ctrl+z", "undo", "Undo", show=False),
        Binding("tab", "next_pane", "Next pane"),
        # With priority, so that what is typed straight afterwards reaches the pane.
        *(
            Binding(key, f"open('{name}')", f"Go to {name.capitalize()}", show=False, priority=True)
            for name, key in TAB_KEYS.items()
        ),
    ]

    def __init__(self, history: History) -> None:
        super().__init__()
        self.overview = Overview()
        self.network = EditableNetwork()
        self.posterior = PosteriorPane("Posterior", id="posterior")
        self.evidence = EvidencePane("Evidence", id="evidence")
        self.transcript = Transcript(id="transcript")
        self.prompt = Prompt(history)
        self.console_pane = Console(id="console")
        self.console_pane.border_title = "Console"
        self.start = StartPane()
        self.tabs = Tabs(self.action_open)
        self.strip = EvidenceStrip(self.action_open)
        self._panes: dict[str, Widget] = {
            "console": self.console_pane,
            "network": self.network,
            "posterior": self.posterior,
            "evidence": self.evidence,
        }
        for pane in self._panes.values():
            pane.add_class("pane")

    def compose(self) -> ComposeResult:
        self._arrange()
        yield self.tabs
        yield self.start
        with Container(id="panes"):
            yield self.network
            yield self.posterior
            with self.console_pane:
                yield self.transcript
                yield self.prompt.menu
                with Horizontal(id="line"):
                    yield Label(span("› ").text)
                    yield self.prompt
            yield self.evidence
        yield self.strip
        yield KeyBar()

    @property
    def has_tabs(self) -> bool:
        columns, rows = self.app.size
        return columns < _COLUMNS_FOR_PANES or rows < _ROWS_FOR_PANES

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if not self.stack_updates:  # the first time, when every widget has only just been given its style
            event.refresh_styles = False

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Each of these lays the screen out again only if it changes something."""
        self.set_class(self.has_tabs, "-tabs")
        self.set_class(self.app.size.width >= _COLUMNS_FOR_THREE, "-wide")
        self.set_class(len(self.overview.network) > _SMALL_NETWORK, "-large")
        self.set_class(self.start.display and self.start.rows is None, "-start-alone")
        self.set_class(self.start.covers("network") and self.start.rows is not None, "-start-above")
        self.set_class(self.start.covers("posterior"), "-console-alone")
        self.start.styles.height = self.start.rows or "1fr"
        is_shared = self.has_tabs and self.tabs.current != "console"
        self.console_pane.set_class(is_shared, "-under")
        for name, pane in self._panes.items():
            is_in_front = not self.has_tabs or name in ("console", self.tabs.current)
            pane.display = is_in_front and not self.start.covers(name)
        self.transcript.styles.height = self._rows_under_tab() if is_shared else "1fr"

    def _rows_under_tab(self) -> int:
        rows = self.transcript.latest_rows()
        if rows > _MOST_ROWS:
            rows = self.transcript.answer_rows()
        return min(max(rows, _FEWEST_ROWS), _MOST_ROWS)

    def show_start(self, is_shown: bool) -> None:
        if is_shown != self.start.display:
            self.start.display = is_shown
            self.action_open("console")

    def show_tab(self, name: str) -> None:
        """Bring a pane into sight. The focus moves only if its own pane is hidden by that."""
        self.tabs.current = name
        self.tabs.redraw()
        hides_focus = self.has_tabs and self._pane_in_focus() not in ("console", name)
        if hides_focus:
            self.set_focus(self.prompt)
        self._arrange()

    def show_answer(self) -> None:
        """Make room for the console's latest entry."""
        if self.maximized and self.maximized is not self.console_pane and self.transcript.latest_is_error():
            self.minimize()
        if self.has_tabs and self.tabs.current != "console" and self.transcript.latest_rows() > _MOST_ROWS:
            self.show_tab("console")
        else:
            self._arrange()

    def action_open(self, name: str) -> None:
        if self.start.covers(name):
            self.start.display = False
        self.minimize()
        self.show_tab(name)
        if name == "console":
            self.set_focus(self.prompt)
        else:
            self.set_focus(self.network.graph if name == "network" else self._panes[name])

    def _pane_in_focus(self) -> str:
        holders = self.focused.ancestors_with_self if self.focused else []
        return next((name for name, pane in self._panes.items() if pane in holders), "console")

    def on_descendant_focus(self) -> None:
        """The pane in use is never behind a tab, even if the screen shrinks."""
        name = self._pane_in_focus()
        if name != self.tabs.current and (name != "console" or not self.has_tabs):
            self.show_tab(name)

    def action_next_pane(self) -> None:
        if self.start.display:
            self.set_focus(self.prompt if self.start.has_focus else self.start)
            return
        if not self.has_tabs:
            self.focus_next()
            return
        names = list(TAB_KEYS)
        if self.tabs.current != self._pane_in_focus():  # the pane that shows comes first
            self.action_open(self.tabs.current)
        else:
            self.action_open(names[(names.index(self.tabs.current) + 1) % len(names)])

    def update(self, overview: Overview) -> None:
        self.overview = overview
        self.start.has_model = bool(overview.network)
        self.prompt.network = overview.network
        self.prompt.potentials = overview.state.model.potential_names
        self.prompt.scenarios = overview.state.notebook.scenarios
        for pane in (self.network, self.posterior, self.evidence, self.strip):
            pane.update(overview)
        if self.tabs.model_title != overview.state.notebook.title:
            self.tabs.model_title = overview.state.notebook.title
            self.tabs.redraw()
            if self.has_tabs and self.tabs.current == "console" and self._is_just_loaded():
                self.show_tab("network")
        self._arrange()

    def _is_just_loaded(self) -> bool:
        """A model that arrives with no more than a word in the console is itself the thing to see."""
        is_empty = not self.overview.network  # after `new`, the pane invites a first variable
        has_title = bool(self.overview.state.notebook.title)
        return (is_empty or has_title) and not self.start.display and self.transcript.latest_rows() <= _FEWEST_ROWS

    def action_add_variable(self) -> None:
        self.network.action_add_variable()

    def action_edit(self) -> None:
        self.network.action_menu()

    def action_undo(self) -> None:
        """In a line that is half typed, the key would be meant for the typing."""
        if not (self.prompt.has_focus and self.prompt.value):
            self.post_message(RunLine("undo"))

    def action_keep(self) -> None:
        for line in self.overview.question.keeping_lines():
            self.post_message(RunLine(line))

    def on_keep_question(self, message: KeepQuestion) -> None:
        self.action_keep()

    def show_progress(self, text: str) -> None:
        set_titles(self.console_pane, "Console", text)

    def action_page(self, direction: int) -> None:
        if self.console_pane.has_class("-under"):
            self.show_tab("console")
            return
        page = self.transcript.size.height - 1  # one line stays in sight
        self.transcript.scroll_relative(y=direction * page, animate=False)

    def intercepts(self, event: events.Key) -> bool:
        """Whichever pane has the focus, a word that is typed belongs in the prompt, unless the pane binds its key."""
        if self.focused is self.posterior and self.posterior.filters_by(event):
            return True
        if self.maximized or self.focused is self.prompt:  # while a pane is zoomed, the prompt may be hidden
            return False
        if self.focused is self.posterior and (beginning := self.posterior.line_begun_by(event)):
            self.prompt.start(beginning)
        if event.is_printable and event.key not in self.active_bindings:
            self.set_focus(self.prompt)
        return False

    def on_light(self, message: Light) -> None:
        step = message.step or Step("", [])
        self.network.light(step)
        self.posterior.light(step.variables)

    def on_select(self, message: Select) -> None:
        if self.has_tabs and self.tabs.current not in ("network", "posterior"):
            self.show_tab("network")
        self.network.select(message.name)
        self.posterior.scroll_to_variable(message.name)

    def on_suggest(self, message: Suggest) -> None:
        self.prompt.start(message.text)
