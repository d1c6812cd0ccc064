"""The one widget behind every pane: lines of spans, drawn only when visible, with a cursor that moves among links."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style as TextualStyle
from textual.widget import Widget

from probtui.tui.app.theme import style_of
from probtui.tui.render.spans import Line, cells, span, width

_LEAST_ROOM = 10  # cells; a pane has no size until it is laid out, and lines may be made before that
_CURSOR_ROWS = 2  # kept in sight: the cursor's own, and the next
_SCROLL_ROWS = 3  # for an arrow key that finds no further link


def set_titles(widget: Widget, title: str, subtitle: str | Content = "") -> None:
    """Write in the upper and lower borders. That repaints the whole widget, so it is done only for a change."""
    upper = _as_text(title)
    lower = _as_text(subtitle) if isinstance(subtitle, str) else subtitle
    if (widget.border_title, widget.border_subtitle) != (upper.markup, lower.markup):
        widget.border_title, widget.border_subtitle = upper, lower


def border_buttons(actions: Mapping[str, str], separator: str) -> Content:
    """Labels for a border. A click on one runs its action."""
    buttons = [_as_text(label).stylize(TextualStyle.from_meta({"@click": action})) for label, action in actions.items()]
    return _as_text(separator).join(buttons)


def _as_text(text: str) -> Content:
    """Textual would read a plain string as markup."""
    return Content(span(text).text)


class _Painted(NamedTuple):
    line: Line
    cursor: Hashable  # if it is on this line


class _Brush(NamedTuple):
    """What every line of one repaint shares, and is slow to look up."""

    base: Style
    dark: bool
    colourless: bool
    width: int


class LineView(ScrollView, can_focus=True):
    KEYS_TITLE = "In any list"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Previous", show=False),
        Binding("down", "move(1)", "Next", show=False),
        Binding("enter,space", "choose", "Choose", show=False),
    ]
    shows_cursor_unfocused = False
    marks_cursor = True  # unless the lines mark it themselves
    frozen_rows = 0  # the first lines, which stay in place while the others scroll

    def __init__(self, title: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.border_title = title
        self.lines: Sequence[Line] = []
        self.cursor: Hashable = None
        self._cursor_row = 0
        self._drawn_for = Size(0, 0)
        self._painted: dict[int, _Painted] = {}  # by the row on the screen
        self._brush = _Brush(Style(), True, False, 0)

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
        self.show_lines(lines, max(map(width, lines), default=0) if wide else 0)

    def show_lines(self, lines: Sequence[Line], widest: int) -> None:
        """Only the rows that have changed are painted again."""
        self.lines = lines
        size = self._drawn_for = self.size
        self.virtual_size = Size(widest, len(lines))
        changed = [y for y in range(size.height) if self._painted.get(y) != self._to_paint(y)]
        if changed:
            self.refresh(*(Region(0, y, size.width, 1) for y in changed))

    @property
    def is_laid_out(self) -> bool:
        return self.display and self.size.area > 0

    def redraw_when_shown(self) -> None:
        """For a hidden view whose content has changed. It may come back at the very size for which it was drawn."""
        self._drawn_for = Size(0, 0)

    def on_resize(self) -> None:
        if self.size != self._drawn_for:
            self._drawn_for = self.size
            self.redraw()

    def _row_at(self, y: int) -> int:
        return y if y < self.frozen_rows else y + round(self.scroll_y)

    def _to_paint(self, y: int) -> _Painted:
        row = self._row_at(y)
        line = self.lines[row] if row < len(self.lines) else []
        cursor = self.cursor
        if self.marks_cursor and cursor is not None and any(part.link == cursor for part in line):
            return _Painted(line, cursor if self.has_focus or self.shows_cursor_unfocused else None)
        return _Painted(line, None)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._brush = _Brush(self.rich_style, self.app.current_theme.dark, self.app.no_color, self.size.width)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, cursor = self._painted[y] = self._to_paint(y)
        base, dark, colourless, room = self._brush
        segments = []
        for part in line:
            at_cursor = cursor is not None and part.link == cursor
            segments.append(Segment(part.text, base + style_of(part.role, dark, at_cursor, colourless)))
        left = round(self.scroll_x)
        return Strip(segments).crop_extend(left, left + room, base)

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
        if row < self.frozen_rows:
            return
        above = self.frozen_rows
        above += 1 if self.size.height > _CURSOR_ROWS and row > above else 0
        region = Region(self.scroll_offset.x, row - above, 1, min(rows + above, self.size.height))
        self.scroll_to_region(region, animate=False, immediate=True, force=True)

    def action_choose(self) -> None:
        if self.cursor is not None:
            self.chosen(self.cursor)

    def entered(self) -> None:
        """The focus has come here. The cursor starts on the first link in sight, or returns to where it was."""
        if self.cursor is None:
            self._cursor_row = self.scroll_offset.y
            self.action_move(1)
        else:
            self.reveal(self._cursor_row)

    def on_focus(self) -> None:
        self.entered()
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None:
            return
        column, row = offset.x + self.scroll_offset.x, self._row_at(offset.y)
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
