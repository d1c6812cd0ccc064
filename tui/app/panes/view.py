"""The one widget behind every pane: lines of spans, drawn only when visible, with a cursor that moves among links."""

from collections.abc import Hashable, Iterator, Sequence
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from probtui.tui.app.theme import style_of
from probtui.tui.render.spans import Line, cells, width

_LEAST_ROOM = 10  # cells; a pane has no size until it is laid out, and lines may be made before that
_CURSOR_ROWS = 2  # kept in sight: the cursor's own, and the next
_SCROLL_ROWS = 3  # for an arrow key that finds no further link


class LineView(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Previous", show=False),
        Binding("down", "move(1)", "Next", show=False),
        Binding("enter,space", "choose", "Choose", show=False),
    ]
    shows_cursor_unfocused = False

    def __init__(self, title: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.border_title = title
        self.lines: Sequence[Line] = []
        self.cursor: Hashable = None
        self._cursor_row = 0
        self._drawn_for = Size(0, 0)

    @property
    def room(self) -> int:
        """The cells that a line may take."""
        return max(self.size.width - self.styles.scrollbar_size_vertical, _LEAST_ROOM)

    def redraw(self) -> None:
        """Make the lines again. Called when the size changes."""

    def pointed(self, link: Hashable) -> None:
        """The cursor has moved to a link."""

    def chosen(self, link: Hashable) -> None:
        """A link was clicked, or Enter was pressed on it."""

    def show(self, lines: Sequence[Line], wide: bool = False) -> None:
        """Wide lines may scroll sideways."""
        self.lines = lines
        self._drawn_for = self.size
        widest = max(map(width, lines), default=0) if wide else 0
        self.virtual_size = Size(widest, len(lines))
        self.refresh(layout=self.styles.is_auto_height)

    def on_resize(self) -> None:
        if self.size != self._drawn_for:
            self._drawn_for = self.size
            self.redraw()

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        row = top + y
        line = self.lines[row] if row < len(self.lines) else []
        base = self.rich_style
        dark = self.app.current_theme.dark
        shows_cursor = self.cursor is not None and (self.has_focus or self.shows_cursor_unfocused)
        segments = []
        for part in line:
            at_cursor = shows_cursor and part.link == self.cursor
            segments.append(Segment(part.text, base + style_of(part.role, dark, at_cursor, self.app.no_color)))
        return Strip(segments).crop_extend(left, left + self.size.width, base)

    def _links(self, rows: range) -> Iterator[tuple[int, Hashable]]:
        """The first link of each row. Others, such as a ✕, are for the mouse."""
        for row in rows:
            for part in self.lines[row]:
                if part.link is not None:
                    yield row, part.link
                    break

    def _rows_from_cursor(self, step: int) -> range:
        if not self.lines:
            return range(0)
        start = min(self._cursor_row, len(self.lines) - 1)
        stop = len(self.lines) if step > 0 else -1
        return range(start, stop, step)

    def action_move(self, step: int) -> None:
        """To the next link, down for 1 and up for −1. Several rows may share a link."""
        is_past_cursor = self.cursor is None
        for row, link in self._links(self._rows_from_cursor(step)):
            if link == self.cursor:
                is_past_cursor = True
            elif is_past_cursor:
                self.point(link, row)
                return
        if is_past_cursor:
            self.scroll_relative(y=_SCROLL_ROWS * step, animate=False)
        else:  # the link under the cursor is gone
            self.cursor = None
            self.action_move(step)

    def keep_cursor(self) -> None:
        """After the lines have changed: follow the cursor's link to its new row, or let it go."""
        new_row = self._row_of(self.cursor)
        if new_row is None:
            self.cursor = None
        self._cursor_row = new_row or 0
        if not self.has_focus:
            return
        if self.cursor:
            self.reveal(self._cursor_row)
        else:
            self.action_move(1)

    def _row_of(self, wanted: Hashable) -> int | None:
        for row, link in self._links(range(len(self.lines))):
            if link == wanted:
                return row
        return None

    def point(self, link: Hashable, row: int) -> None:
        self.cursor = link
        self._cursor_row = row
        self.reveal(row)
        self.refresh()
        self.pointed(link)

    def reveal(self, row: int, rows: int = _CURSOR_ROWS) -> None:
        """Scroll so that these rows show, and the one above them if the pane has the height."""
        above = 1 if self.size.height > _CURSOR_ROWS and row > 0 else 0
        region = Region(self.scroll_offset.x, row - above, 1, min(rows + above, self.size.height))
        self.scroll_to_region(region, animate=False, immediate=True, force=True)

    def action_choose(self) -> None:
        if self.cursor is not None:
            self.chosen(self.cursor)

    def on_focus(self) -> None:
        if self.cursor is None:
            self._cursor_row = self.scroll_offset.y
            self.action_move(1)
        else:
            self.reveal(self._cursor_row)
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None:
            return
        column, row = offset + self.scroll_offset
        link = self._link_at(column, row)
        if link is None:
            return
        self.cursor = link
        self._cursor_row = row
        self.refresh()
        self.pointed(link)
        self.chosen(link)

    def _link_at(self, column: int, row: int) -> Hashable:
        if row >= len(self.lines):
            return None
        end = 0
        for part in self.lines[row]:
            end += cells(part.text)
            if column < end:
                return part.link
        return None
