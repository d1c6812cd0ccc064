"""A Sketch as names joined by lines of dots."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from probtui.core.document.sketch import Link, Sketch
from probtui.tui.render.drawing.canvas import DOTS_ACROSS, DOTS_DOWN, Canvas, Dot
from probtui.tui.render.drawing.strokes import HEADS, heading
from probtui.tui.render.spans import Line, cells, cleaned_width, shortened, span, wrapped

# Each look's role, and the dots from one to the next.
_LOOKS = {"faint": ("edge", 4), "plain": ("dim", 1), "added": ("good", 1), "lit": ("path", 1), "removed": ("bad", 2)}

# In cells.
_NAME_LENGTHS = (24, 14, 10, 7)  # the first that leaves room for the lines; with none, a node is a dot
_CROWDED = 0.26  # of the cells, under names
_ROOM_A_NODE = (22, 6)  # across and down; a few nodes do not spread over a whole large screen
_FURTHEST_NUDGE = (10, 4)  # of a name, to get clear of the others
_CELL_HEIGHT = 2  # in widths
_NUDGES = sorted(
    product(*(range(-most, most + 1) for most in _FURTHEST_NUDGE)),
    key=lambda nudge: nudge[0] ** 2 + (_CELL_HEIGHT * nudge[1]) ** 2,
)


class _Label(NamedTuple):
    text: str
    column: int
    row: int

    @property
    def columns(self) -> range:
        return range(self.column, self.column + cells(self.text))

    @property
    def centre(self) -> Dot:
        return (self.column + cells(self.text) / 2) * DOTS_ACROSS - 0.5, (self.row + 0.5) * DOTS_DOWN - 0.5


def draw(whole: Sketch, room: int, height: int) -> list[Line]:
    sketch = whole.shown()
    count = len(sketch.roles)
    part = f"{count} of {len(whole.roles):,} variables" if count < len(whole.roles) else ""
    remark = " · ".join(filter(None, [part, sketch.legend]))
    remarks = [remark] if cleaned_width(remark) <= room else remark.split(" · ")
    legend = [line for text in remarks if text for line in wrapped([span(text, "dim")], room)]
    across, down = _ROOM_A_NODE
    canvas = Canvas(min(room, across * count), max(min(height - len(legend), down * count - 1), 1))

    labels = _placed(sketch, canvas)
    for link in sketch.links:
        role, every = _LOOKS[link.look]
        canvas.line(labels[link.first].centre, labels[link.second].centre, role, every)
    for link in sketch.links:
        _mark(canvas, link, labels, sketch.directed)
    for name, label in labels.items():
        canvas.write(label.column, label.row, label.text, sketch.roles[name])
    return [*canvas.lines(), *legend]


def _texts(sketch: Sketch, area: int) -> dict[str, str]:
    """The nodes at the centre of the action keep their names, however crowded it is."""
    for longest in (*_NAME_LENGTHS, 0):
        texts = {}
        for name, role in sketch.roles.items():
            length = _NAME_LENGTHS[0] if role in ("lit", "path") else longest
            texts[name] = _bracketed(shortened(name, length), role) if length else _dot(role)
        if sum(map(cells, texts.values())) <= _CROWDED * area:
            break
    return texts


def _bracketed(name: str, role: str) -> str:
    """So that a role shows without colour."""
    return {"dim": f"({name})", "lit": f"[{name}]"}.get(role, f" {name} ")


def _dot(role: str) -> str:
    return span({"dim": "○", "observed": "■"}.get(role, "●")).text


def _placed(sketch: Sketch, canvas: Canvas) -> dict[str, _Label]:
    """Each name as near to its place as the earlier ones allow."""
    texts, places = _texts(sketch, canvas.columns * canvas.rows), sketch.places()
    taken: set[tuple[int, int]] = set()
    labels = {}
    for name, text in texts.items():
        x, y = places[name]
        wanted = _Label(text, round(x * (canvas.columns - cells(text))), round(y * (canvas.rows - 1)))
        free = (label for label in _near(wanted, canvas) if taken.isdisjoint(product(label.columns, [label.row])))
        label = labels[name] = next(free, wanted)
        taken.update(product(range(label.column - 1, label.columns.stop + 1), [label.row]))
    return labels


def _near(label: _Label, canvas: Canvas) -> Iterator[_Label]:
    for across, down in _NUDGES:
        moved = _Label(label.text, label.column + across, label.row + down)
        if moved.column >= 0 and moved.columns.stop <= canvas.columns and 0 <= moved.row < canvas.rows:
            yield moved


def _mark(canvas: Canvas, link: Link, labels: Mapping[str, _Label], directed: bool) -> None:
    """The link's mark at its middle, and its arrowhead just short of the name."""
    start, end = labels[link.first], labels[link.second]
    path = [cell for cell in _cells_between(start.centre, end.centre) if not _under(cell, start, end)]
    if not path:
        return
    role, _ = _LOOKS[link.look]
    if link.mark:
        canvas.write(*path[(len(path) - 1) // 2], link.mark, "soft" if link.look == "faint" else role)
    if directed and link.look != "faint":
        column, row = path[-1]
        target = (end.column, row) if row == end.row else (column, end.row)
        canvas.write(column, row, HEADS[heading((column, row), target)], role)


def _cells_between(start: Dot, end: Dot) -> list[tuple[int, int]]:
    (x, y), (end_x, end_y) = start, end
    length = max(int(abs(end_x - x) + abs(end_y - y)), 1)
    dots = ((x + (end_x - x) * step / length, y + (end_y - y) * step / length) for step in range(length + 1))
    return list(dict.fromkeys((round(across) // DOTS_ACROSS, round(down) // DOTS_DOWN) for across, down in dots))


def _under(cell: tuple[int, int], *labels: _Label) -> bool:
    column, row = cell
    return any(row == label.row and column in label.columns for label in labels)
