"""The main screen: three panes beside a console."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Label

from probtui.core.document.step import Step
from probtui.sessions.views.overview import Overview
from probtui.tui.app.messages import Light, Select, Suggest
from probtui.tui.app.panes.evidence import EvidencePane
from probtui.tui.app.panes.network import NetworkPane
from probtui.tui.app.panes.posterior import PosteriorPane
from probtui.tui.app.panes.prompt import Prompt
from probtui.tui.app.panes.transcript import Transcript
from probtui.tui.history import History
from probtui.tui.render.spans import span

_PANE_KEYS = " /="  # these choose, find and observe in the panes


class Console(Vertical):
    ALLOW_MAXIMIZE = True


class Workbench(Screen[None]):
    AUTO_FOCUS = "#prompt"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "page(-1)", "Scroll", show=False),
        Binding("pagedown", "page(1)", "Scroll", show=False),
    ]

    def __init__(self, history: History) -> None:
        super().__init__()
        self.network = NetworkPane()
        self.posterior = PosteriorPane("Posterior", id="posterior")
        self.evidence = EvidencePane("Evidence", id="evidence")
        self.transcript = Transcript(id="transcript")
        self.prompt = Prompt(history)
        self.console_pane = Console(id="console")
        self.console_pane.border_title = "Console"
        for pane in (self.network, self.posterior, self.evidence, self.console_pane):
            pane.add_class("pane")

    def compose(self) -> ComposeResult:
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
        yield Footer(compact=True)

    def update(self, overview: Overview) -> None:
        for pane in (self.network, self.posterior, self.evidence):
            pane.update(overview)
        evidence = overview.evidence
        self.set_class(bool(evidence.soft or evidence.interventions), "-mixed-evidence")

    def show_progress(self, text: str) -> None:
        self.console_pane.border_subtitle = Content(span(f"{text} · Esc stops" if text else "").text)

    def action_page(self, direction: int) -> None:
        page = self.transcript.size.height - 1  # one line stays in sight
        self.transcript.scroll_relative(y=direction * page, animate=False)

    def on_key(self, event: events.Key) -> None:
        """Whichever pane has the focus, a word that is typed belongs in the prompt."""
        if self.maximized:  # the prompt may be hidden
            return
        if event.is_printable and event.character and event.character not in _PANE_KEYS:
            self.prompt.insert_text_at_cursor(event.character)
            self.set_focus(self.prompt)

    def on_light(self, message: Light) -> None:
        step = message.step or Step("", [])
        self.network.light(step)
        self.posterior.light(step.variables)

    def on_select(self, message: Select) -> None:
        self.network.select(message.name)
        self.posterior.scroll_to_variable(message.name)

    def on_suggest(self, message: Suggest) -> None:
        self.prompt.start(message.text)
