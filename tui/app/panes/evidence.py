"""The standing evidence, and how likely it was."""

from collections.abc import Hashable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from probtui.core.base.words import spelled
from probtui.core.document.values import single_value
from probtui.core.probability.events import Event, Is, as_membership
from probtui.sessions.state import State
from probtui.sessions.views.overview import Overview
from probtui.tui.app.messages import RunLine, Suggest
from probtui.tui.app.panes.view import LineView
from probtui.tui.render.spans import Line, fitted, span

_MOST_EVENTS = 200  # the latest are listed; a file may have observed thousands
_RETRACT = " ✕"
# In cells of the pane's lower border.
_AROUND_VALUE = 8  # the label `P(e)` and the border's own ends
_AROUND_FRACTION = 11  # those, and the sign before the fraction


class EvidencePane(LineView):
    """A link is a pair: `change`, `retract` or `add`, and the key of the event that it acts on."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "cycle(1)", "Change", key_display="←→"),
        Binding("left", "cycle(-1)", "Change", show=False),
        Binding("delete,backspace", "retract", "Retract"),
    ]
    overview = Overview(State())

    def update(self, overview: Overview) -> None:
        self.overview = overview
        self.redraw()

    def redraw(self) -> None:
        state = self.overview.state
        self.border_subtitle = Content(span(self._probability_text()).text)
        lines: list[Line] = []
        for event in state.evidence[-_MOST_EVENTS:]:
            text = fitted(str(event), self.room - len(_RETRACT))
            key = _key(event)
            lines.append([span(text, "observed", ("change", key)), span(_RETRACT, "bad", ("retract", key))])
        lines += [[span("and ", "dim"), span(text, "observed")] for text in self.overview.later]
        lines.append([span("+ observe…", "code", ("add", None))])
        self.show(lines)
        self.keep_cursor()

    def _probability_text(self) -> str:
        if self.overview.weight is None:
            return ""
        value = single_value(self.overview.weight, self.overview.state.settings.digits, self.room - _AROUND_FRACTION)
        if len(value) > self.room - _AROUND_VALUE:  # the fraction alone, where the decimal does not fit beside it
            sign, number, *_ = value.split()
            value = f"{sign} {number}"
        return f"P(e) {value}"

    def _event_at_cursor(self) -> Event | None:
        if not isinstance(self.cursor, tuple):
            return None
        _, key = self.cursor
        for event in self.overview.state.evidence:
            if key in (event.variables, event):
                return event
        return None

    def chosen(self, link: Hashable) -> None:
        match link:
            case ("add", _):
                self.post_message(Suggest("observe "))
            case ("retract", _):
                self.action_retract()
            case _:
                self.action_cycle(1)

    def action_cycle(self, step: int) -> None:
        """Observe the variable's next state, or the one before."""
        event = self._event_at_cursor()
        membership = as_membership(event) if event else None
        if membership:
            variable = membership.variable
            state = (membership.states[0] + step) % variable.size
            self.post_message(RunLine(f"observe {Is.state(variable, state)}"))

    def action_retract(self) -> None:
        event = self._event_at_cursor()
        if event:
            target = str(event) if len(event.variables) > 1 else spelled(event.variables[0].name)
            self.post_message(RunLine(f"retract {target}"))


def _key(event: Event) -> Hashable:
    """An event about one variable is known by that, so that the cursor stays on it when its state changes."""
    return event.variables if len(event.variables) == 1 else event
