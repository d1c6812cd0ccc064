"""A variable's table as a grid of cells. Each row goes to the model as one line, when it is whole or is left."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted
from probtui.core.document.pictures import table_title
from probtui.core.probability.cpd import CPD
from probtui.sessions.assist.edit_lines import edited_network
from probtui.sessions.assist.row_draft import DraftCell, RowDraft
from probtui.sessions.assist.table_draft import TableDraft
from probtui.sessions.valued import as_typed
from probtui.sessions.views.overview import Overview
from probtui.sessions.views.result import Result
from probtui.tui.app.editing.controls import Control, Controls
from probtui.tui.app.editing.dialogs import Note, act_at_once, error_text, line_preview
from probtui.tui.app.messages import RunLine
from probtui.tui.app.panes.view import LineView, set_titles
from probtui.tui.render.panes import table_editor, table_notes
from probtui.tui.render.panes.table_editor import HEADING_ROWS, Place, Window
from probtui.tui.render.spans import Line, span

_LEAST_WIDTH = 80  # cells; the controls fit on two lines
_FRAME_WIDTH = 4  # the border and the padding
_FRAME_HEIGHT = 9  # the border, the notes and the controls
_WHEEL_ROWS = 3


class _Sheet(LineView, can_focus=False):
    def __init__(self, grid: "GridScreen") -> None:
        super().__init__(id="sheet")
        self.grid = grid

    def redraw(self) -> None:
        self.grid.draw()

    def chosen(self, link: Hashable) -> None:
        assert isinstance(link, Place)
        self.grid.go(*link)


class GridScreen(ModalScreen[None]):
    KEYS_TITLE = "In a table's grid"
    OTHER_KEYS: ClassVar[list[Binding]] = [
        Binding("up", "move(-1, 0)", "Move"),
        Binding("down", "move(1, 0)", "Move"),
        Binding("left", "move(0, -1)", "Move"),
        Binding("right", "move(0, 1)", "Move"),
        Binding("tab", "step(1)", "Next or previous cell"),
        Binding("shift+tab", "step(-1)", "Next or previous cell"),
        Binding("pageup", "page(-1)", "Page"),
        Binding("pagedown", "page(1)", "Page"),
        Binding("home", "first", "First or last cell"),
        Binding("end", "last", "First or last cell"),
        Binding("enter", "enter", "Next cell, or next row if this is whole"),
        Binding("backspace", "backspace", "Edit the cell"),
        Binding("delete", "clear_cell", "Free the cell"),
        Binding("ctrl+u", "uniform", "Make the row uniform"),
        Binding("ctrl+n", "normalise", "Normalise the row"),
        Binding("ctrl+r", "rescale", "Keep the typed cell, and rescale the others"),
        Binding("ctrl+d", "copy_above", "Copy the row above"),
        Binding("ctrl+k", "clear_row", "Clear the row"),
        Binding("ctrl+g", "next_to_do", "Next row that is missing or wrong"),
        Binding("ctrl+z", "undo", "Undo"),
        Binding("escape", "escape", "Close"),
    ]

    def __init__(self, table: CPD, overview: Overview) -> None:
        super().__init__(classes="editing")
        self.draft = TableDraft(table, as_typed(overview.state).notebook.parameters)
        self.draft.row = self.draft.next_to_do(0) or 0
        self._overview = overview
        self._window: Window | None = None
        self._message: Line = []  # until the next key
        self._last_line = ""
        self._is_warned = False  # that closing would discard rows
        self._is_closing = False  # once the lines on their way are answered
        self._box = Vertical(id="grid", classes="dialog")
        self._sheet = _Sheet(self)
        self._note = Note(id="note")

    def compose(self) -> ComposeResult:
        self._fit()
        with self._box:
            yield self._sheet
            yield self._note
            yield Controls([
                Control("^U", "uniform", self.action_uniform),
                Control("^N", "normalise", self.action_normalise),
                Control("^R", "rescale", self.action_rescale),
                Control("^D", "copy above", self.action_copy_above),
                Control("^K", "clear", self.action_clear_row),
                Control("^G", "next gap", self.action_next_to_do),
                Control("^Z", "undo", self.action_undo),
                Control("Esc", "done", self.action_close),
            ])  # fmt: skip

    def _fit(self) -> None:
        """No larger than the table needs, so that the panes behind it show the posteriors move."""
        self._box.styles.width = max(table_editor.full_width(self.draft.table) + _FRAME_WIDTH, _LEAST_WIDTH)
        self._box.styles.height = min(self.draft.row_count + HEADING_ROWS + _FRAME_HEIGHT, self.app.size.height)

    def on_resize(self) -> None:
        self._fit()

    def follow(self, overview: Overview) -> None:
        self._overview = overview
        typed = as_typed(overview.state)
        name, network = self.draft.table.name, edited_network(typed.model)
        if name not in network:  # undone
            self._leave()
            return
        self.draft.follow(network[name], typed.notebook.parameters)
        self._fit()
        self.draw()

    def draw(self) -> None:
        if not self._sheet.is_attached:  # a line was answered after the grid had closed
            return
        draft = self.draft
        self._window = table_editor.window(draft, self._window, *self._sheet.size)
        self._sheet.show(table_editor.draw(draft, self._window))
        set_titles(self._box, table_title(draft.table), table_editor.part_text(draft, self._window))
        typed = line_preview(self._last_line, self._note.room - len("› "))
        self._note.say(
            self._message or table_notes.on_cursor(draft),
            typed if self._last_line else table_notes.how_to_type(),
            table_notes.posterior(draft.table.variable, self._overview, self._note.room),
        )

    def _acted(self, complaint: str = "") -> None:
        self._message = [span(complaint, "bad")] if complaint else []
        self._is_warned = self._is_closing = False
        self.draw()

    # Lines

    def _type_line(self, line: str, answered: Callable[[Result], object]) -> None:
        self._last_line = line
        self.app.post_message(RunLine(line, answered))

    def _send(self, row: int) -> None:
        line = self.draft.take_line(row)
        if line:
            self._type_line(line, partial(self._row_answered, row))

    def _row_answered(self, row: int, result: Result) -> None:
        self.draft.answered(row, error_text(result.error) if result.error else "")
        if self._is_closing and not self.draft.is_waiting:
            self.action_close()
        self.draw()

    def _end_cell(self) -> None:
        self.draft.end_typing()
        if self.draft.shown(self.draft.row).is_whole:
            self._send(self.draft.row)

    # Moving

    def go(self, row: int, state: int) -> None:
        draft = self.draft
        row = max(min(row, draft.row_count - 1), 0)
        self._end_cell()
        if row != draft.row:
            self._send(draft.row)
        draft.row, draft.state = row, max(min(state, draft.table.variable.size - 1), 0)
        draft.tidy()
        self._acted()

    def action_move(self, rows: int, states: int) -> None:
        self.go(self.draft.row + rows, self.draft.state + states)

    def action_step(self, step: int) -> None:
        """In reading order."""
        size = self.draft.table.variable.size
        self.go(*divmod((self.draft.row * size + self.draft.state + step) % (self.draft.row_count * size), size))

    def action_page(self, direction: int) -> None:
        self.action_move(direction * (self._sheet.size.height - HEADING_ROWS), 0)

    def action_first(self) -> None:
        self.go(0, 0)

    def action_last(self) -> None:
        self.go(self.draft.row_count, self.draft.table.variable.size)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_WHEEL_ROWS, 0)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_WHEEL_ROWS, 0)

    def action_next_to_do(self) -> None:
        row = self.draft.next_to_do(self.draft.row + 1)
        if row is not None:
            self.go(row, 0)

    def action_enter(self) -> None:
        """On to the next row if this one is whole, and otherwise to its next cell."""
        draft = self.draft
        shown, name = draft.shown(draft.row), draft.new_parameter
        if name:
            self._type_line(f"param {name}", self._parameter_answered)
        elif shown.cells[draft.state].problem:
            self.go(draft.row, draft.state)
        elif shown.is_whole:
            self.go(draft.row + 1, 0)
        else:
            self.go(draft.row, (draft.state + 1) % len(shown.cells))

    def _parameter_answered(self, result: Result) -> None:
        if result.error:
            self._acted(f"✕ {error_text(result.error)}")
        else:
            self.action_enter()

    # Typing

    async def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            event.stop()
            self._write((self.draft.typing or "") + event.character)
        else:
            await act_at_once(self, self.OTHER_KEYS, event)

    def on_paste(self, event: events.Paste) -> None:
        text = event.text.strip()
        if text.isprintable():
            self._write((self.draft.typing or "") + text)
        else:
            self._acted("✕ Paste one cell at a time, or a whole table at the prompt.")

    def _write(self, text: str) -> None:
        self.draft.typing = text
        self._acted()

    def action_backspace(self) -> None:
        draft = self.draft
        self._write((draft.shown(draft.row).cells[draft.state].text if draft.typing is None else draft.typing)[:-1])

    def _rework(self, change: Callable[[RowDraft], RowDraft]) -> None:
        """Of the cursor's row."""
        try:
            row = change(self.draft.shown(self.draft.row))
        except ProbError as error:
            self._acted(f"✕ {error_text(error)}")
            return
        self.draft.put(row)
        if row.is_whole or row.is_blank:
            self._send(self.draft.row)
        self._acted()

    def action_clear_cell(self) -> None:
        self._rework(lambda row: row.with_cell(self.draft.state, DraftCell()))

    def action_uniform(self) -> None:
        self._rework(RowDraft.uniform)

    def action_clear_row(self) -> None:
        self._rework(RowDraft.cleared)

    def action_normalise(self) -> None:
        self._rework(RowDraft.normalised)

    def action_rescale(self) -> None:
        self._rework(self.draft.rescaled)

    def action_copy_above(self) -> None:
        if self.draft.row == 0 or self.draft.shown(self.draft.row - 1).is_blank:
            self._acted("✕ There are no numbers above this row.")
        else:
            self._rework(lambda _: self.draft.shown(self.draft.row - 1))

    def action_undo(self) -> None:
        if not self.draft.take_back():
            self._type_line("undo", self._undo_answered)
        self._acted()

    def _undo_answered(self, result: Result) -> None:
        self._message = [span(error_text(result.error) if result.error else " ".join(result.notes), "note")]
        self.draw()

    # Leaving

    def action_escape(self) -> None:
        if self.draft.typing is None:
            self.action_close()
        else:
            self.draft.typing = None
            self._acted()

    def action_close(self) -> None:
        draft = self.draft
        draft.end_typing()
        self._send(draft.row)
        if draft.is_waiting and not self._is_closing:  # a line may yet fail; a second Esc does not wait to see
            self._is_closing = True
            return
        if self._is_warned or not draft.unsaved:
            self._leave()
            return
        draft.row = draft.unsaved[0]
        self._acted(
            f"✕ {counted(len(draft.unsaved), 'row')} cannot be saved. Mend what is marked, or Esc again discards it."
        )
        self._is_warned = True

    def _leave(self) -> None:
        if self.is_active:
            self.dismiss()
