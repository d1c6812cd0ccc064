"""A drawing as SVG that needs no style sheet, and reads well on a light page and on a dark one."""

from html import escape

from probtui.core.base.words import printable
from probtui.core.document.figures import Drawing
from probtui.core.document.layout import Rectangle, Route, lay_out
from probtui.sessions.export.common import BOX_HEIGHT, BOX_PADDING, cut_place, edge_corners, is_cut

# A drawing is laid out in cells, and drawn in pixels.
_CELL_WIDTH = 9
_CELL_HEIGHT = 18
_MARGIN = 2  # pixels round a drawing, so that its outermost strokes are whole
_BASELINE = 1.28  # cells from the top of a box, which centres a caption in it
_CROSS = 5  # pixels from the middle of the cross on a cut arrow to each of its sides

# An image cannot know the colour of its page. So lines have a middle tone, and captions a background of their own.
_LINE = "#4f7fe0"
_CUT = "#e0524f"
_PAPER = "#eef3fd"
_INK = "#1a1d29"
_ARROWHEAD = (
    '<marker id="probtui-head" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto">'
    f'<path d="M0 0L6 3L0 6z" fill="{_LINE}"/></marker>'
)


def drawing_svg(drawing: Drawing) -> str:
    sizes = {name: (_caption_width(box.caption) + BOX_PADDING, BOX_HEIGHT) for name, box in drawing.boxes.items()}
    layout = lay_out(sizes, drawing.parents)
    parts = [_ARROWHEAD]
    for name, rectangle in layout.boxes.items():
        parts.append(_box(rectangle, drawing.boxes[name].caption))
    for route in layout.routes:
        parts.append(_edge(route, drawing))
    width = layout.width * _CELL_WIDTH + 2 * _MARGIN
    height = layout.height * _CELL_HEIGHT + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="-{_MARGIN} -{_MARGIN} {width} {height}" '
        f'font-family="system-ui, sans-serif" font-size="14" stroke-width="1.5">{"".join(parts)}</svg>'
    )


def _caption_width(caption: str) -> int:
    """A generous guess, in cells, as the font is unknown: a cell for each byte, and at most two for a character."""
    return min(len(caption.encode()), 2 * len(caption))


def _box(rectangle: Rectangle, caption: str) -> str:
    x, y, width, height = rectangle
    frame = (
        f'<rect x="{x * _CELL_WIDTH}" y="{y * _CELL_HEIGHT}" width="{width * _CELL_WIDTH}" '
        f'height="{height * _CELL_HEIGHT}" rx="8" fill="{_PAPER}" stroke="{_LINE}"/>'
    )
    centre = (x + width / 2) * _CELL_WIDTH
    baseline = (y + _BASELINE) * _CELL_HEIGHT
    text = escape(printable(caption))
    return f'{frame}<text x="{centre}" y="{baseline}" text-anchor="middle" fill="{_INK}">{text}</text>'


def _pixels(x: float, y: float) -> tuple[float, float]:
    return (x + 0.5) * _CELL_WIDTH, y * _CELL_HEIGHT


def _edge(route: Route, drawing: Drawing) -> str:
    corners = [_pixels(x, y) for x, y in edge_corners(route)]
    points = " ".join(f"{x},{y}" for x, y in corners)
    arrowhead = ' marker-end="url(#probtui-head)"' if drawing.directed else ""
    line = f'<polyline points="{points}" fill="none" stroke="{_LINE}"{arrowhead}'
    if is_cut(route, drawing):
        return f'{line} stroke-dasharray="3 3"/>{_cross(*_pixels(*cut_place(route)))}'
    return f"{line}/>"


def _cross(x: float, y: float) -> str:
    left, right, top, bottom = x - _CROSS, x + _CROSS, y - _CROSS, y + _CROSS
    strokes = f"M{left} {top}L{right} {bottom}M{left} {bottom}L{right} {top}"
    return f'<path class="cut" d="{strokes}" stroke="{_CUT}" stroke-width="2.5"/>'
