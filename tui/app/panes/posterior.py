"""Every variable's posterior, and how it moved from the prior."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content

from probtui.core.base.words import spelled
from probtui.core.document.values import single_value
from probtui.core.probability.events import Is
from probtui.sessions.views.overview import FOR_THIS_QUESTION, Overview
from probtui.sessions.views.watched import watched
from probtui.tui.app.messages import RunLine, Select, Suggest
from probtui.tui.app.panes.view import LineView, border_buttons, set_titles
from probtui.tui.render import grid
from probtui.tui.render.graphs.marks import ValueLink
from probtui.tui.render.panes.posterior_lines import PinLink, PosteriorLines
from probtui.tui.render.spans import span, wrapped

_FEW_VARIABLES = 3  # a step that lights up more is about no one of them, so the pane stays where it is
_LONGEST_FILTER = 24  # characters; with more, the title would have no room for its count
_LONGEST_Z = 16  # characters, if it is to be shown exactly
_LONGEST_MEU = 8  # characters of its fraction, in the title
_BEGINS_A_NUMBER = frozenset("0123456789-.")


class PosteriorPane(LineView):
    """A heading links to its variable's name, and a state to the event that observes it."""

    KEYS_TITLE = "Posterior pane"
    # No letters, since those go to the prompt. The lower border shows these keys.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Observe"),
        Binding("slash", "filter", "Filter by name", show=False),
        Binding("greater_than_sign", "sort", "Sort by how far things moved", show=False),
        Binding("asterisk", "pin", "Pin", show=False),
        Binding("delete", "retract", "Retract", show=False),
    ]
    overview = Overview()
    lit: frozenset[str] = frozenset()
    filter = ""  # a part of the names that are listed
    is_typing = False  # keys go to the filter
    by_movement = False
    _wanted: str | None = None  # a variable to bring into sight once there are numbers

    def update(self, overview: Overview) -> None:
        before, self.overview = self.overview, overview
        if overview.state.notebook.title != before.state.notebook.title:
            self.filter, self.is_typing = "", False
        asked = overview.question.asked
        if asked and overview.question is not before.question:
            self._wanted = asked[0].name
        self.redraw()
        if self.by_movement and overview.evidence != before.evidence:
            self._start_from_top()
        if self._wanted and overview.has_numbers:
            self.scroll_to_variable(self._wanted)

    def light(self, names: Sequence[str]) -> None:
        self.lit = frozenset(names)
        self.redraw()
        if 0 < len(names) <= _FEW_VARIABLES:
            self.scroll_to_variable(names[0])

    def scroll_to_variable(self, name: str) -> None:
        """If the filter hides it, the filter goes."""
        if not isinstance(self.lines, PosteriorLines) or not self.size.height:
            self._wanted = name
            return
        self._wanted = None
        if name in self.overview.network and not self.lines.rows_of(name):
            self.filter, self.is_typing = "", False
            self.redraw()
        rows = self.lines.rows_of(name)
        if rows:
            self.cursor = name
            self._cursor_row = rows.start
            self.reveal(rows.start + 1, len(rows) - 1)
            self.refresh()

    def on_resize(self) -> None:
        """The variable in hand stays in sight. Behind a tab the pane had no size, and so could not scroll to it."""
        if self._wanted:
            self.call_next(self.scroll_to_variable, self._wanted)
        elif isinstance(self.cursor, str):
            self.call_next(self.scroll_to_variable, self.cursor)
        elif self.cursor:
            self.call_next(self.reveal, self._cursor_row)

    def redraw(self) -> None:
        overview = self.overview
        self.frozen_rows = 0
        if overview.worlds:
            self.show(list(grid.draw(overview.worlds, grid.AMPLE_ROOM)), wide=True)
        elif overview.has_numbers:
            listed = watched(overview, self.filter, self.by_movement)
            lines = PosteriorLines(overview, listed, self.room, self.lit, self.size.height)
            self.frozen_rows = lines.pinned_rows(most=self.size.height // 2)
            self.show(lines)
            self._keep_cursor_on(lines)
        else:
            self.show(list(wrapped([span(self._why_empty(), "dim")], self.room)))
        set_titles(self, self._title(), self._controls())

    def _keep_cursor_on(self, lines: PosteriorLines) -> None:
        """Pinning, sorting and filtering move the rows."""
        rows = lines.rows_of(self._name_at_cursor() or "")
        if not rows:
            self.cursor = None
        elif isinstance(self.cursor, Is):
            self._cursor_row = min(rows.start + 1 + self.cursor.states[0], rows[-1])
        else:
            self._cursor_row = rows.start + 1 if isinstance(self.cursor, ValueLink) else rows.start

    def _name_at_cursor(self) -> str | None:
        name = self.cursor
        if isinstance(name, Is):
            name = name.variable.name
        elif isinstance(name, ValueLink):
            name = name.name
        return name if isinstance(name, str) and name in self.overview.network else None

    def _title(self) -> str:
        parts = ["Possible worlds" if self.overview.worlds else "Posterior"]
        if isinstance(self.lines, PosteriorLines) and (self.filter or self.is_typing):
            parts.append(f"{len(self.lines.variables):,} of {len(self.overview.network):,}")
            parts.append(f"/{self.filter}{'_' if self.is_typing else ''}")
        if self.overview.meu is not None:
            parts.append(f"MEU {single_value(self.overview.meu, self.overview.state.settings.digits, _LONGEST_MEU)}")
        if self.overview.partition is not None:
            value = single_value(self.overview.partition, self.overview.state.settings.digits, _LONGEST_Z)
            parts.append(f"{'Z(e)' if self.overview.evidence else 'Z'} {value}")
        if self.overview.question.conditions:
            parts.append(FOR_THIS_QUESTION)
        return " · ".join(parts)

    def _controls(self) -> Content:
        """Each is a key, and can be clicked."""
        if not isinstance(self.lines, PosteriorLines):
            return Content()
        if self.is_typing:
            controls = {"enter done": "end_filter", "esc all": "clear_filter"}
        else:
            controls = {"esc all": "clear_filter"} if self.filter else {"/ filter": "filter"}
            controls["> most moved first" if self.by_movement else "> sort"] = "sort"
            controls["* pin"] = "pin"
        return border_buttons(controls, "   ")

    def _why_empty(self) -> str:
        if self.overview.problem:
            return self.overview.problem
        if self.overview.network:
            return "…"  # the numbers are on their way
        return "No model yet."

    def chosen(self, link: Hashable) -> None:
        if isinstance(link, PinLink):
            self.cursor = link.name
            self.action_pin()
        elif isinstance(link, str):
            self.post_message(Select(link))
        elif isinstance(link, Is):
            self.post_message(RunLine(self.overview.line_for(link)))
        elif isinstance(link, ValueLink):
            self.cursor = ValueLink(link.name)
            if link.value:
                self.post_message(RunLine(self.overview.value_line(link.name, link.value)))
            elif self.overview.has_value(link.name):
                self.action_retract()
            else:
                self.post_message(Suggest(self.overview.value_line(link.name)))

    def line_begun_by(self, event: events.Key) -> str:
        """A number that is typed on a continuous variable is its value. This is what goes before it in the prompt."""
        name = self._name_at_cursor()
        if name and event.character in _BEGINS_A_NUMBER and self.overview.network[name].variable.is_continuous:
            return self.overview.value_line(name)
        return ""

    def action_retract(self) -> None:
        name = self._name_at_cursor()
        if name and self.overview.state.evidence.about(self.overview.network[name].variable):
            self.post_message(RunLine(f"retract {spelled(name)}"))

    def action_pin(self) -> None:
        name = self._name_at_cursor()
        if name:
            command = "unpin" if name in self.overview.state.notebook.pinned else "pin"
            self.post_message(RunLine(f"{command} {spelled(name)}"))

    def action_sort(self) -> None:
        self.by_movement = not self.by_movement
        self.redraw()
        self._start_from_top()

    def action_filter(self) -> None:
        self.focus()
        self._set_filter(self.filter, is_typing=isinstance(self.lines, PosteriorLines))

    def action_end_filter(self) -> None:
        self.is_typing = False
        self.redraw()

    def action_clear_filter(self) -> None:
        name = self._name_at_cursor()
        self._set_filter("", is_typing=False)
        if name:
            self.scroll_to_variable(name)

    def _set_filter(self, text: str, is_typing: bool) -> None:
        self.filter, self.is_typing = text[:_LONGEST_FILTER], is_typing
        self.redraw()
        self._start_from_top()

    def _start_from_top(self) -> None:
        """The cursor goes to the first variable that is not pinned."""
        self.scroll_to(y=0, animate=False, force=True)
        if isinstance(self.lines, PosteriorLines) and self.lines.watched.others:
            self.scroll_to_variable(self.lines.watched.others[0].name)

    def filters_by(self, event: events.Key) -> bool:
        """Act on a key of the filter's, and say whether it was one. A binding would lose its place in fast typing."""
        if event.key == "slash" and not self.is_typing:
            self.action_filter()
        elif event.key == "escape" and (self.filter or self.is_typing):
            self.action_clear_filter()
        elif not self.is_typing:
            return False
        elif event.key == "enter":
            self.action_end_filter()
        elif event.key == "backspace":
            self._set_filter(self.filter[:-1], is_typing=bool(self.filter))
        elif event.is_printable and event.character:
            self._set_filter(self.filter + event.character, is_typing=True)
        else:
            return False
        return True

    def pointed(self, link: Hashable) -> None:
        if self.is_typing:
            self.action_end_filter()

    def on_blur(self) -> None:
        if self.is_typing:
            self.action_end_filter()
