"""A network as a textbook draws it: round nodes in layers, and straight arrows between the layers."""

from collections.abc import Iterator, Sequence
from math import ceil, dist, tanh

from probtui.core.base.words import abridged
from probtui.core.document.figures import Box, Drawing
from probtui.core.document.layout import Route, lay_out
from probtui.core.document.step import plain
from probtui.sessions.export.measure import text_width
from probtui.sessions.export.shapes import DIGIT, Cross, Label, Node, Patch, Picture, Point, Shape, Stroke

# The terminal's layout gives each node its layer and its column, in cells as wide as a digit.
_PADDING = 4  # cells beside a caption, both sides together
_CLEARANCE = 3  # cells more, which keep neighbours apart
_ROWS = 2
_DIAMOND_WIDENING = 1.5  # so that a caption fits between the slanting sides
_LONGEST_CAPTION = 48  # characters; one long name must not shrink the whole drawing

# In pixels.
_NODE_HEIGHT = 28
_LAYER_HEIGHT = 66
_JOINT = 6  # the dot at which a couple's lines meet
_HEAD_LENGTH = 8
_HEAD_HALF_WIDTH = 3.2
_FULL_LEAN = 160  # an arrow that goes so far sideways meets its node near the end of the straight edge


def network_picture(drawing: Drawing) -> Picture:
    captions = {name: abridged(box.caption, _LONGEST_CAPTION) for name, box in drawing.boxes.items()}
    cells = {name: ceil(text_width(caption)) + _PADDING for name, caption in captions.items()}
    cells |= {name: ceil(cells[name] * _DIAMOND_WIDENING) for name in cells if drawing.boxes[name].role == "utility"}
    layout = lay_out({name: (size + _CLEARANCE, _ROWS) for name, size in cells.items()}, drawing.parents)
    tops = sorted({rectangle.y for rectangle in layout.boxes.values()})
    heights = {top: layer * _LAYER_HEIGHT + _NODE_HEIGHT / 2 for layer, top in enumerate(tops)}
    nodes = {}
    for name, rectangle in layout.boxes.items():
        centre = (rectangle.x + rectangle.width / 2) * DIGIT, heights[rectangle.y]
        nodes[name] = _node(drawing.boxes[name], centre, cells[name] * DIGIT)
    shapes: list[Shape] = []
    for name, node in nodes.items():
        shapes += [node, Label(node.centre, captions[name])]
    for route in layout.routes:
        upper, lower = nodes[route.upper], nodes[route.lower]
        passes = [(_column(route, top), y) for top, y in heights.items() if upper.centre[1] < y < lower.centre[1]]
        shapes += _edge(route, _corners(upper, passes, lower), drawing)
    height = max(heights.values(), default=0) + _NODE_HEIGHT / 2
    return Picture(layout.width * DIGIT, height, shapes, plain(drawing))


def _node(box: Box, centre: Point, width: float) -> Node:
    if box.joint:
        return Node(centre, _JOINT, _JOINT, "line")
    is_shaded = box.observed or box.role == "factor"
    return Node(centre, width, _NODE_HEIGHT, "shade" if is_shaded else "paper", box.role)


def _column(route: Route, row: int) -> float:
    """Where a long edge passes through a layer."""
    above = [x for x, y in route.points if y <= row]
    return (above[-1] + 0.5) * DIGIT


def _corners(upper: Node, passes: Sequence[Point], lower: Node) -> list[Point]:
    """An edge slants only between layers, so it never crosses a node."""
    bends = [(x, y + side * _NODE_HEIGHT / 2) for x, y in passes for side in (-1, 1)]
    route = [upper.centre, *bends, lower.centre]
    return [_port(upper, route[1]), *bends, _port(lower, route[-2])]


def _port(node: Node, towards: Point) -> Point:
    """Where an edge meets a node. It leans towards its other end, so that no two arrowheads meet."""
    x, y = node.centre
    reach = node.width / 2 - node.height / 4
    side = 1 if towards[1] > y else -1
    lean = reach * tanh((towards[0] - x) / _FULL_LEAN)
    inset = abs(lean) / node.width * node.height if node.role == "utility" else 0  # a diamond's edge slants
    return x + lean, y + side * (node.height / 2 - inset)


def _edge(route: Route, corners: Sequence[Point], drawing: Drawing) -> Iterator[Shape]:
    is_cut = (route.upper, route.lower) in drawing.cut_edges
    yield Stroke(corners, is_dashed=is_cut or (route.upper, route.lower) in drawing.added_edges)
    (x1, y1), (x2, y2) = corners[-2:]
    is_arrow = drawing.directed and (route.upper, route.lower) not in drawing.headless
    if is_arrow and route.down:
        yield _arrowhead((x1, y1), (x2, y2))
    if is_arrow and route.up:
        yield _arrowhead(corners[1], corners[0])
    if is_cut:
        yield Cross(((x1 + x2) / 2, (y1 + y2) / 2))


def _arrowhead(tail: Point, tip: Point) -> Patch:
    length = dist(tail, tip)
    across, down = (tip[0] - tail[0]) / length, (tip[1] - tail[1]) / length
    x, y = tip[0] - _HEAD_LENGTH * across, tip[1] - _HEAD_LENGTH * down
    barbs = [(x + side * down, y - side * across) for side in (-_HEAD_HALF_WIDTH, _HEAD_HALF_WIDTH)]
    return Patch([tip, *barbs], "line")
