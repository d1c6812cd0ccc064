"""Layered graph drawing (Sugiyama's method) on a grid of cells, with arrows that turn at right angles.

There are four stages. `layering` puts each node in a layer, and then orders each layer. This file gives each node a
column, and `channels` routes the edges between layers. A sideways drawing is made downwards, and then transposed.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise, product
from statistics import fmean, median
from typing import NamedTuple

from probtui.core.base.graph import Graph
from probtui.core.document.channels import Hop, Node, Point, route_channel
from probtui.core.document.layering import Dummy, Layering, Slot, frozen, layered

_SETTLING_SWEEPS = 12  # in which nodes are pulled from both sides; more would hardly move them
_MOST_SPREAD = 1.4  # times the widest layer; with more, a deep graph drifts into a long diagonal
_DUMMY_WEIGHT = 4  # a long edge holds its column against a box, since a bend in it costs a track
_ARROW_BESIDE = 3  # columns between a box and one that stands beside it


class Rectangle(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The first column past it."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row past it."""
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width // 2, self.y + self.height // 2

    def cells(self, margin: int = 0) -> list[Point]:
        columns, rows = range(self.x - margin, self.right + margin), range(self.y - margin, self.bottom + margin)
        return list(product(columns, rows))

    def moved(self, across: int, down: int = 0) -> "Rectangle":
        return self._replace(x=self.x + across, y=self.y + down)


class Route(NamedTuple):
    """An edge's corners, from the outermost cell of the upper box to that of the lower."""

    upper: str
    lower: str
    points: list[Point]
    down: bool  # which ends have arrowheads
    up: bool


class Layout(NamedTuple):
    boxes: dict[str, Rectangle]
    routes: list[Route]
    width: int
    height: int


class Spacing(NamedTuple):
    is_sideways: bool = False  # the layers go from left to right
    is_tight: bool = False  # room matters more than symmetry
    gap: int = 1  # between boxes in a layer
    lead: int = 0  # straight cells at each end of an edge
    room: int = 0  # the layers may spread so far, if that straightens edges
    fullest: int = 0  # the most boxes in a layer, if there is a limit
    apart: bool = False  # no two edges share a line: with no arrowheads, a fork would seem to join its two ends


_Layer = list[Node]
_PLAIN = Spacing(room=60)  # a small graph may spread, and a large one stays as narrow as it can


def lay_out(
    sizes: Mapping[str, tuple[int, int]],
    parents: Graph,
    spacing: Spacing = _PLAIN,
    bare: Collection[str] = (),
    beside: Collection[str] = (),
) -> Layout:
    """`sizes` gives each box's least width and height: it grows if it has too little room for its arrowheads.

    An arrowhead stands in the border of its box, or just outside a `bare` one, which has no border.
    Those `beside` are leaves with one parent each, and stand in its layer, as a sensor does by its hidden state.
    """
    in_layers = frozen({name: parents.get(name, ()) for name in sizes if name not in beside})
    layering = layered(in_layers, spacing.fullest, spacing.apart)
    if spacing.is_sideways:
        sizes = {name: (height, width) for name, (width, height) in sizes.items()}
    nodes, hops = _nodes_and_hops(layering, sizes, bare)
    arrow = 1 if spacing.is_sideways else _ARROW_BESIDE  # one row looks as long
    for name in beside:
        node, (width, height) = nodes[parents[name][0]], sizes[name]
        node.tail = arrow + width
        node.width += node.tail
        node.height = max(node.height, height)
    layers = [[nodes[slot] for slot in layer] for layer in layering.layers]
    _assign_columns(layers, spacing)
    boxes, corners, height = _stack(layers, list(hops.values()), spacing)
    routes = []
    for link, chain in layering.chains.items():
        points = [point for ends in pairwise(chain) for point in corners[hops[ends]]]
        routes.append(Route(link.upper, link.lower, points, link.down, link.up))
    for name in beside:
        parent = boxes[parents[name][0]]
        boxes[name] = Rectangle(parent.right + arrow, parent.y, sizes[name][0], parent.height)
        row = parent.y + (parent.height - 1) // 2
        ends = [(boxes[name].x - arrow - 1, row), (boxes[name].x, row)]
        routes.append(Route(parents[name][0], name, ends, down=True, up=False))
    right_ends = [x + 1 for points in corners.values() for x, _ in points]
    right_ends += [box.right for box in boxes.values()]
    layout = Layout(boxes, routes, max(right_ends, default=0), height)
    return _transposed(layout) if spacing.is_sideways else layout


def _nodes_and_hops(
    layering: Layering, sizes: Mapping[str, tuple[int, int]], bare: Collection[str]
) -> tuple[dict[Slot, Node], dict[tuple[Slot, Slot], Hop]]:
    nodes: dict[Slot, Node] = {}
    for layer in layering.layers:
        for slot in layer:
            nodes[slot] = Node(None) if isinstance(slot, Dummy) else Node(slot, *sizes[slot], slot not in bare)
    hops: dict[tuple[Slot, Slot], Hop] = {}
    heads_below = dict.fromkeys(nodes, 0)
    for link, chain in layering.chains.items():
        if link.up:
            heads_below[link.upper] += 1
        for upper, lower in pairwise(chain):
            if (upper, lower) not in hops:
                hops[upper, lower] = Hop(nodes[upper], nodes[lower], points_up=link.up and upper == link.upper)
                nodes[upper].below.append(nodes[lower])
                nodes[lower].above.append(nodes[upper])
    for slot, node in nodes.items():
        ports_needed = max(len(node.above), min(heads_below[slot] + 1, len(node.below)))
        node.width += max(ports_needed - len(node.ports), 0)
    return nodes, hops


def _transposed(layout: Layout) -> Layout:
    boxes = {name: Rectangle(y, x, height, width) for name, (x, y, width, height) in layout.boxes.items()}
    routes = [route._replace(points=[(y, x) for x, y in route.points]) for route in layout.routes]
    return Layout(boxes, routes, layout.height, layout.width)


# Columns


def _assign_columns(layers: Sequence[_Layer], spacing: Spacing) -> None:
    """Move each node as near its neighbours as the order allows: first near all of them, and then in line with some."""
    widest = max(_packed_width(layer, spacing) for layer in layers)
    width = max(widest, min(spacing.room, round(widest * _MOST_SPREAD)))
    for layer in layers:
        _pack(layer, [width / 2] * len(layer), width, spacing)
    for sweep in range(_SETTLING_SWEEPS):
        for layer in layers if sweep % 2 == 0 else reversed(layers):
            _pack(layer, [_barycentre(node) for node in layer], width, spacing)
    for downwards in (True, False, True):
        for layer in layers if downwards else reversed(layers):
            _pack(layer, [_median_centre(node, downwards) for node in layer], width, spacing)
    for layer in layers:
        _straighten(layer, width, spacing)
    left = min((node.x for layer in layers for node in layer), default=0)
    for layer in layers:
        for node in layer:
            node.x -= left


def _gap(left: Node, right: Node, spacing: Spacing) -> int:
    """Rows are twice as far apart as columns, so a line may run right beside a box in a sideways drawing."""
    if left.name is None or right.name is None:
        return 0 if spacing.is_sideways else 1
    return spacing.gap


def _packed_width(layer: _Layer, spacing: Spacing) -> int:
    return sum(node.width for node in layer) + sum(_gap(left, right, spacing) for left, right in pairwise(layer))


def _barycentre(node: Node) -> float:
    neighbours = node.above + node.below
    return fmean([other.centre for other in neighbours]) if neighbours else node.centre


def _median_centre(node: Node, downwards: bool) -> float:
    """Of its neighbours in the layer that the sweep has just left, if it has any there."""
    neighbours = (node.above or node.below) if downwards else (node.below or node.above)
    return median(other.centre for other in neighbours or [node])


def _pack(layer: _Layer, centres: Sequence[float], width: int, spacing: Spacing) -> None:
    """Put the nodes side by side, and then shift each as near its wanted centre as the order allows."""
    for node in layer[:1]:
        node.x = 0
    for before, node in pairwise(layer):
        node.x = before.x + before.width + _gap(before, node, spacing)
    wanted = [centre - node.centre for node, centre in zip(layer, centres)]
    weights = [_DUMMY_WEIGHT if _continues_long_edge(node) else 1 for node in layer]
    for node, shift in zip(layer, shifts_in_order(wanted, width - _packed_width(layer, spacing), weights)):
        node.x += shift


def _continues_long_edge(node: Node) -> bool:
    return node.name is None and node.above[0].name is None


def shifts_in_order(wanted: Sequence[float], slack: int, weights: Sequence[int] = ()) -> list[int]:
    """Shifts from 0 to `slack` that never decrease, nearest to those wanted by least squares.

    They are found by pooling adjacent violators: neighbours that would overlap move as one block.
    """
    blocks: list[tuple[float, int, int]] = []  # each one's shift, its weight, and how many it holds
    for shift, weight in zip(wanted, weights or [1] * len(wanted)):
        number = 1
        while blocks and blocks[-1][0] > shift:
            other_shift, other_weight, other_number = blocks.pop()
            shift = (shift * weight + other_shift * other_weight) / (weight + other_weight)
            weight += other_weight
            number += other_number
        blocks.append((shift, weight, number))
    return [min(max(round(shift), 0), slack) for shift, _, number in blocks for _ in range(number)]


def _straighten(layer: _Layer, width: int, spacing: Spacing) -> None:
    """Put a node that has one edge from above right under it, if its neighbours leave the room."""
    for index in [*range(len(layer)), *reversed(range(len(layer)))]:
        node = layer[index]
        if len(node.above) != 1 or (node.name is not None and len(node.above[0].below) > 1):
            continue
        least, most = 0, width - node.width
        if index > 0:
            before = layer[index - 1]
            least = before.x + before.width + _gap(before, node, spacing)
        if index + 1 < len(layer):
            after = layer[index + 1]
            most = after.x - _gap(node, after, spacing) - node.width
        x = node.x + node.above[0].centre - node.centre
        if least <= x <= most:
            node.x = x


# Rows


def _stack(
    layers: Sequence[_Layer], hops: Sequence[Hop], spacing: Spacing
) -> tuple[dict[str, Rectangle], dict[Hop, list[Point]], int]:
    """Put the layers one under another, with a channel between: the boxes, each hop's corners, and the height."""
    leaving: dict[Node, list[Hop]] = {node: [] for layer in layers for node in layer}
    for hop in hops:
        leaving[hop.upper].append(hop)
    boxes: dict[str, Rectangle] = {}
    corners: dict[Hop, list[Point]] = {}
    top = 0
    for layer in layers:
        for node in layer:
            if node.name is not None:
                boxes[node.name] = Rectangle(node.x, top, node.width - node.tail, node.height)
        bottom = top + max((node.height for node in layer), default=0)
        channel = [hop for node in layer for hop in leaving[node]]
        if not channel:
            top = bottom
            continue
        first_track = bottom + spacing.lead
        if any(hop.points_up and not hop.upper.has_border for hop in channel):
            first_track += 1  # a row for the arrowheads that point up
        next_top = first_track + route_channel(channel, spacing.is_tight) + spacing.lead
        if next_top == bottom or any(hop.lower.name and not hop.lower.has_border for hop in channel):
            next_top += 1  # and one for those that point down
        for hop in channel:
            start = [(hop.start, top + hop.upper.height - 1)] if hop.upper.name else []
            corners[hop] = [*start, *((x, first_track + track) for x, track in hop.turns), (hop.end, next_top)]
        top = next_top
    return boxes, corners, top
