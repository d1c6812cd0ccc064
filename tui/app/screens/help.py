"""F1: the keys and the commands."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from probtui.core.document.figures import Grid, Marked
from probtui.sessions.commands.helping import overview
from probtui.sessions.views.document import Block
from probtui.tui.app.panes.view import LineView
from probtui.tui.render import blocks

KEYS = [
    (
        "Enter, Tab, ↑ ↓",
        "In the prompt: run, complete, recall. PgUp and PgDn scroll the console. "
        "On an empty prompt Tab goes to the next pane.",
    ),
    (
        "Shift+Tab",
        "From the prompt into the working. There ↑ ↓ choose a step, which lights up in the panes; → ← unfold and fold.",
    ),
    (
        "Network",
        "Arrows or a click select a variable and show its table. Enter centres on it, = observes it, / finds one.",
    ),
    ("Posterior", "Enter or a click on a state observes it, and again retracts it."),
    ("Evidence", "← → or a click change a state, and Enter edits soft evidence; Delete or ✕ retracts."),
    ("In a walk", "→ ← step, Home and End jump, Space plays, g goes to a round, ↑ ↓ select, Tab reaches the working."),
    ("Esc", "Stop long work, or go back to the prompt."),
    ("F2, F3, Ctrl+P", "Zoom the pane in focus; light or dark; the palette of commands."),
]


class _Page(LineView):
    def redraw(self) -> None:
        keys = Grid([], [(Marked(key, "code"), meaning) for key, meaning in KEYS])
        closing = Marked("Type `help NAME` for a command's examples.", "note")
        page: list[Block] = [Marked("Keys", "heading"), keys, *overview(), "", closing]
        self.show(list(blocks.draw(page, self.room)))


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,q", "dismiss", "Close")]

    def compose(self) -> ComposeResult:
        page = _Page("Help", id="help")
        page.border_subtitle = "Esc closes"
        yield page
