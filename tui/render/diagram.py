"""A Drawing in box-drawing characters."""

from typing import NamedTuple

from probtui.core.base.numbers import Number, as_float, is_formula
from probtui.core.document.figures import Box, Drawing
from probtui.core.document.layout import Layout, Rectangle, lay_out
from probtui.tui.render.edges import Edges, joint_centre
from probtui.tui.render.spans import Line, bar, cleaned_width, fitted, gap, span, width


class _Look(NamedTuple):
    longest_title: int
    bar_width: int | None  # None for no bars


class _Border(NamedTuple):
    corners: tuple[str, str, str, str]
    across: str
    side: str
    port: str  # where an edge leaves the bottom


# From the fullest to the plainest. The first that fits is drawn.
_LOOKS = (_Look(34, 10), _Look(26, 6), _Look(22, 3), _Look(30, None), _Look(16, None), _Look(10, None))
_SCROLLING_LOOK = _LOOKS[-2]  # if a drawing must scroll anyway, its names need not be cut to the least
_THIN = _Border(("╭", "╮", "╰", "╯"), "─", "│", "┬")
_THICK = _Border(("┏", "┓", "┗", "┛"), "━", "┃", "┯")  # for what is observed

# In cells.
_JOINT_SIZE = (5, 1)
_FRAME_WIDTH = len("│  │")
_FRAME_HEIGHT = 3  # the top, the title and the bottom
_SHORTEST_TITLE = 3  # so that a box has room for its edges
_SHORTEST_NAME = 8  # beside a state; with less, names could not be told apart
_LONGEST_LABEL = 10  # of a bar
_PERCENT_WIDTH = len(" 99.9%")
_BAR_EXTRAS = 1 + _PERCENT_WIDTH  # the space after the label, and the percentage

_ROUNDS_TO_ALL = 0.9995  # this would be 100.0%, which is a cell too wide


def draw(drawing: Drawing, room: int, rows: int | None = None) -> list[Line]:
    """The fullest look that fits. If none does, the lines are wider than the room.

    Only bars are given up for the sake of `rows`, since shorter titles save no height.
    """
    layouts = {}
    for look in _LOOKS:
        sizes = {name: _size(box, look) for name, box in drawing.boxes.items()}
        layout = lay_out(sizes, drawing.parents)
        has_bars = look.bar_width is not None
        too_tall = has_bars and rows is not None and layout.height > rows
        if layout.width <= room and not too_tall:
            return _Canvas(drawing, layout, has_bars).lines()
        layouts[look] = layout
    return _Canvas(drawing, layouts[_SCROLLING_LOOK], with_bars=False).lines()


def _size(box: Box, look: _Look) -> tuple[int, int]:
    if box.joint:
        return _JOINT_SIZE
    title_width = min(max(map(cleaned_width, [box.title, *box.lines])), look.longest_title)
    if not box.bars or look.bar_width is None:
        return max(title_width, _SHORTEST_TITLE) + _FRAME_WIDTH, len(box.lines) + _FRAME_HEIGHT
    bars_width = _label_width(box) + look.bar_width + _BAR_EXTRAS
    return max(title_width, bars_width) + _FRAME_WIDTH, len(box.lines) + len(box.bars) + _FRAME_HEIGHT


def _label_width(box: Box) -> int:
    return min(max(cleaned_width(label) for label, _ in box.bars), _LONGEST_LABEL)


class _Canvas:
    """The edges are drawn first, and the boxes over them."""

    def __init__(self, drawing: Drawing, layout: Layout, with_bars: bool) -> None:
        self.drawing = drawing
        self.with_bars = with_bars
        self.edges = Edges(drawing, layout)
        self.rows: list[dict[int, Line]] = [{} for _ in range(layout.height)]  # what starts in each column
        for (x, y), stroke in self.edges.spans():
            self.rows[y][x] = [stroke]
        for name, rectangle in layout.boxes.items():
            if drawing.boxes[name].joint:
                self._place_joint(name, rectangle)
            else:
                self._place_box(name, rectangle)

    def _place_joint(self, name: str, rectangle: Rectangle) -> None:
        role = "path" if name in self.drawing.lit else "edge"
        self.rows[rectangle.y][joint_centre(rectangle)] = [span("●", role)]

    def _place_box(self, name: str, rectangle: Rectangle) -> None:
        for y, line in enumerate(self._box_lines(name, rectangle), rectangle.y):
            for x in range(rectangle.x, rectangle.x + rectangle.width):
                self.rows[y].pop(x, None)
            self.rows[y][rectangle.x] = [part._replace(link=name) for part in line]

    def _box_lines(self, name: str, rectangle: Rectangle) -> list[Line]:
        box = self.drawing.boxes[name]
        border = _THICK if box.observed else _THIN
        border_role, title_role = _roles(box, is_lit=name in self.drawing.lit)
        room = rectangle.width - _FRAME_WIDTH

        contents = [[span(_title(box, room), title_role)]]
        for text in box.lines:
            contents.append([span(fitted(text, room), "name")])
        if self.with_bars and box.bars:
            label_width = _label_width(box)
            for label, probability in box.bars:
                contents.append(_bar_line(label, probability, label_width, room))

        top_left, top_right, bottom_left, bottom_right = border.corners
        columns = range(rectangle.x + 1, rectangle.x + rectangle.width - 1)
        bottom_row = rectangle.y + rectangle.height - 1
        bottom = "".join(border.port if (x, bottom_row) in self.edges else border.across for x in columns)
        lines = [[span(top_left + border.across * len(columns) + top_right, border_role)]]
        for content in contents:
            lines.append([span(f"{border.side} ", border_role), *content, span(f" {border.side}", border_role)])
        lines.append([span(bottom_left + bottom + bottom_right, border_role)])
        return lines

    def lines(self) -> list[Line]:
        lines = []
        for row in self.rows:
            line: Line = []
            used = 0
            for x, parts in sorted(row.items()):
                if x > used:
                    line.append(gap(x - used))
                line.extend(parts)
                used = x + width(parts)
            lines.append(line)
        return lines


def _title(box: Box, room: int) -> str:
    """Of `Name = state`, the name gives way first, since the state is what the box has to tell."""
    name, equals, state = box.title.rpartition(" = ")
    name_room = room - cleaned_width(equals + state)
    if box.observed and equals and _SHORTEST_NAME <= name_room < cleaned_width(name):
        return span(fitted(name, name_room) + equals + state).text
    return fitted(box.title, room)


def _roles(box: Box, is_lit: bool) -> tuple[str, str]:
    """Of the border, and of the title."""
    if is_lit:
        return "path", "lit"
    if box.observed:
        return "observed", "observed"
    return "edge", "title"


def _bar_line(label: str, probability: Number, label_width: int, room: int) -> Line:
    """A formula has no length, so its bar is empty."""
    if is_formula(probability):
        share = 0.0
        percent = ""
    else:
        share = as_float(probability)
        percent = f"{share:.1%}" if share < _ROUNDS_TO_ALL else "100%"
    return [
        span(fitted(label, label_width) + " ", "state"),
        *bar(share, room - label_width - _BAR_EXTRAS),
        span(percent.rjust(_PERCENT_WIDTH), "number"),
    ]
