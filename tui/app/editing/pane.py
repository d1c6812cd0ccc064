"""The Network pane with its editing keys and controls. The dialogs are imported when the first is opened."""

from typing import TYPE_CHECKING, ClassVar, Protocol, runtime_checkable

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from probtui.sessions.views.overview import Overview
from probtui.tui.app.editing.controls import Control, Controls
from probtui.tui.app.messages import RunLine, Suggest
from probtui.tui.app.panes.network import NetworkPane
from probtui.tui.lazy import front_end
from probtui.tui.render.spans import fitted, span

if TYPE_CHECKING:
    from probtui.tui.app.editing.actions import Edits


@runtime_checkable
class _ShowsModel(Protocol):
    """A screen over the panes that shows the model too."""

    def follow(self, overview: Overview) -> None: ...


class EditableNetwork(NetworkPane):
    KEYS_TITLE = "Editing the network"
    # With priority, so that what is typed straight afterwards reaches the dialog.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("greater_than_sign", "add_child", "Draw an arrow to a child", show=False, priority=True),
        Binding("less_than_sign", "add_parent", "Draw an arrow from a parent", show=False, priority=True),
        Binding("number_sign", "table", "Edit the table", show=False, priority=True),
        Binding("delete", "delete", "Delete the variable", show=False, priority=True),
    ]
    kept_rows = 1

    def __init__(self) -> None:
        super().__init__()
        self._dragged_from: str | None = None
        self.controls = Controls(self._controls(), id="edits")

    def _controls(self) -> list[Control]:
        return [
            Control("^N", "add", self.action_add_variable),
            Control(">", "arrow" if self.overview.state.model.is_directed else "edge", self.action_add_child),
            Control("#", "table", self.action_table),
            Control("F4", "edit", self.action_menu),
            Control("^Z", "undo", lambda: self.post_message(RunLine("undo"))),
        ]

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.controls

    def update(self, overview: Overview) -> None:
        was_directed = self.overview.state.model.is_directed
        super().update(overview)
        if overview.state.model.is_directed != was_directed:
            self.controls.controls = self._controls()
            self.controls.redraw()
        for screen in self.app.screen_stack:
            if isinstance(screen, _ShowsModel):
                screen.follow(overview)

    @property
    def _edits(self) -> "Edits":
        if self.overview.state.model.is_directed:
            kind = front_end("app.editing.actions").Edits
        else:
            kind = front_end("app.editing.undirected").MarkovEdits
        edits: Edits = kind(self.app, self.overview, self._show, self._suggest)
        return edits

    @property
    def _subject(self) -> str | None:
        """A square stands for its potential, or for the variable whose table it is."""
        table = self.graph.live.squares.get(self.graph.node or "")
        return table.name if table else self.graph.selected

    def _show(self, name: str) -> None:
        """After an edit, the keys are ready for the next."""
        self.select(name)
        self.app.call_later(self.screen.run_action, "open('network')")

    def _suggest(self, line: str) -> None:
        self.post_message(Suggest(line))

    def action_add_variable(self) -> None:
        self._edits.add_variable()

    def action_menu(self) -> None:
        edits = self._edits
        edits.on(self._subject, edits.menu)

    def action_table(self) -> None:
        edits = self._edits
        edits.on(self._subject, edits.table)

    def action_add_child(self) -> None:
        edits = self._edits
        edits.on(self.graph.selected, edits.add_child)

    def action_add_parent(self) -> None:
        edits = self._edits
        edits.on(self.graph.selected, edits.add_parent)

    def action_delete(self) -> None:
        edits = self._edits
        edits.on(self._subject, edits.delete)

    def on_click(self, event: events.Click) -> None:
        """A click on an empty pane adds a variable, and a double click on the table beneath the drawing edits it."""
        if event.widget is self.graph and not self.overview.network:
            self.action_add_variable()
        elif event.widget is self.table and event.chain > 1:
            self.action_table()

    # Dragging an arrow from one box to another

    def _box_at(self, event: events.MouseEvent) -> str | None:
        area = self.graph.scrollable_content_region
        if not area.contains(*event.screen_offset):
            return None
        point = event.screen_offset - area.offset + self.graph.scroll_offset
        found = (str(name) for name, region in self.graph.regions().items() if region.contains(*point))
        return next((name for name in found if name not in self.graph.live.squares), None)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._dragged_from = self._box_at(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        parent = self._dragged_from
        if not parent:
            return
        child = self._box_at(event)
        if not event.button:  # it was let go outside the pane
            self._end_drag()
        elif child == parent:
            self.controls.redraw()
        else:
            self.suppress_click()  # which would observe the state that the drag ends on
            reason = self._edits.drag_refusal(parent, child) if child else ""
            link = "→" if self.overview.state.model.is_directed else "--"
            text = f"✕ {child}: {reason}" if reason else f"{parent} {link} {child or '…'}"
            self.controls.show([[span(fitted(text, self.controls.size.width), "bad" if reason else "keyword")]])

    def on_mouse_up(self, event: events.MouseUp) -> None:
        parent, child = self._dragged_from, self._box_at(event)
        if parent and child and child != parent:
            self.post_message(RunLine(self._edits.dragged_line(parent, child)))
        self._end_drag()

    def _end_drag(self) -> None:
        self._dragged_from = None
        self.controls.redraw()
