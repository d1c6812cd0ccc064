"""A picture as SVG. It needs no style sheet, but a page may recolour it by its classes."""

from collections.abc import Iterable
from html import escape

from probtui.core.base.words import printable
from probtui.core.document.figures import Drawing, Marked
from probtui.core.document.step import plain
from probtui.sessions.export.network_picture import network_picture
from probtui.sessions.export.parts import BOLD_ROLES
from probtui.sessions.export.shapes import COLOURS, FONT_SIZE, Cross, Label, Node, Patch, Picture, Point, Shape, Stroke

# In pixels.
_MARGIN = 2  # round a picture, so that its outermost strokes are whole
_BASELINE = FONT_SIZE / 3  # below the middle of a line of text
_CROSS = 5  # from the middle of a cross to each of its sides


def drawing_svg(drawing: Drawing) -> str:
    return svg(network_picture(drawing))


def svg(picture: Picture) -> str:
    width, height = round(picture.width) + 2 * _MARGIN, round(picture.height) + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(printable(picture.description))}" '
        f'width="{width}" height="{height}" viewBox="-{_MARGIN} -{_MARGIN} {width} {height}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" stroke-linejoin="round">'
        f"{''.join(map(_shape, picture.shapes))}</svg>"
    )


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _shape(shape: Shape) -> str:
    match shape:
        case Stroke(points, colour, thickness, is_dashed):
            dashes = ' stroke-dasharray="4 3"' if is_dashed else ""
            pen = f'stroke="#{COLOURS[colour]}" stroke-width="{thickness}"{dashes}'
            return f'<polyline class="{colour}" points="{_points(points)}" fill="none" {pen}/>'
        case Patch(points, colour):
            return f'<polygon class="{colour}" points="{_points(points)}" fill="#{COLOURS[colour]}"/>'
        case Node(colour=colour) if shape.corners:
            paint = f'fill="#{COLOURS[colour]}" stroke="#{COLOURS["line"]}"'
            return f'<polygon class="{colour} {shape.role}" points="{_points(shape.corners)}" {paint}/>'
        case Node((x, y), width, height, colour):
            place = f'x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" height="{height}"'
            paint = f'fill="#{COLOURS[colour]}" stroke="#{COLOURS["line"]}"'
            return f'<rect class="{colour}" {place} rx="{height / 2}" {paint}/>'
        case Label((x, y), content, anchor):
            text = escape(printable(plain(content)))
            place = f'x="{x:.1f}" y="{y + _BASELINE:.1f}" text-anchor="{anchor}"'
            if isinstance(content, Marked) and content.role in BOLD_ROLES:
                place += ' font-weight="bold"'
            return f'<text {place} fill="#{COLOURS["ink"]}">{text}</text>' if text else ""
        case Cross((x, y)):
            left, right, top, bottom = x - _CROSS, x + _CROSS, y - _CROSS, y + _CROSS
            path = f"M{_points([(left, top), (right, bottom)])}M{_points([(left, bottom), (right, top)])}"
            return f'<path class="cut" d="{path}" fill="none" stroke="#{COLOURS["cut"]}" stroke-width="2.5"/>'
