"""Layered graph drawing (Sugiyama's method) on a grid of cells, with arrows that turn at right angles.

There are four stages: put each node in a layer, order each layer so that few edges cross, give each node a column, and
route the edges through the channels between the layers. Edges share a run of cells only when they leave the same box,
so no two can be mistaken for each other.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import fmean, median
from typing import NamedTuple

from probtui.core.base.graph import Graph, reach, reversed_graph, topological_order

Point = tuple[int, int]

# Sweeps go down and up in turn. A few do nearly all the good that more would.
_ORDERING_SWEEPS = 8
_PLACING_SWEEPS = 5
_GAP = 1  # columns between neighbours in a layer


class Rectangle(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Route(NamedTuple):
    """An edge's corners, from the upper box to the lower."""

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


@dataclass(eq=False)
class _Node:
    name: str | None  # None for a dummy node, where a long edge only passes through the layer
    width: int = 2
    height: int = 0
    x: int = 0
    above: list["_Node"] = field(default_factory=list)
    below: list["_Node"] = field(default_factory=list)

    @property
    def centre(self) -> int:
        return self.x + (self.width - 1) // 2

    @property
    def ports(self) -> range:
        """The columns in which an edge may meet it: any but the corners of a box with a border."""
        margin = 0 if self.name is None or self.height == 1 else 1
        return range(self.x + margin, self.x + self.width - margin)


_Layer = list[_Node]


@dataclass(eq=False)
class _Hop:
    """The part of an edge that crosses one channel."""

    route: Route
    upper: _Node
    lower: _Node
    end: int = 0  # the column in which it arrives


@dataclass(eq=False)
class _Net:
    """Hops that leave one node together, and share a horizontal track until they part."""

    hops: list[_Hop] = field(default_factory=list)
    start: int = 0  # the column in which they leave
    track: int = 0  # counted from the top of the channel

    @property
    def span(self) -> tuple[int, int]:
        columns = [self.start, *(hop.end for hop in self.hops)]
        return min(columns), max(columns)


def lay_out(sizes: Mapping[str, tuple[int, int]], parents: Graph) -> Layout:
    """`sizes` gives each box's width and height."""
    routes = _empty_routes(parents)
    layers, channels = _layers(sizes, routes)
    layers = _with_fewest_crossings(layers)
    _assign_columns(layers)
    boxes: dict[str, Rectangle] = {}
    top = width = 0
    for layer, channel in zip(layers, channels):
        bottom = top
        for node in layer:
            width = max(width, node.x + node.width)
            bottom = max(bottom, top + node.height)
            if node.name is not None:
                boxes[node.name] = Rectangle(node.x, top, node.width, node.height)
        top = _route_channel(channel, top, bottom)
    return Layout(boxes, routes, width, top)


# Layers


def _empty_routes(parents: Graph) -> list[Route]:
    """A route for each pair of linked nodes. In a graph with cycles, some run against their arrow."""
    rank = {node: place for place, node in enumerate(_top_down_order(parents))}
    routes = {}
    for child in parents:
        for parent in parents[child]:
            if parent != child:
                upper, lower = sorted((parent, child), key=rank.__getitem__)
                routes[upper, lower] = Route(upper, lower, [], down=upper in parents[lower], up=lower in parents[upper])
    return list(routes.values())


def _top_down_order(parents: Graph) -> list[str]:
    """Parents first, as far as cycles allow; the rest breadth-first, from the nodes with most children."""
    order = dict.fromkeys(topological_order(parents))
    children = reversed_graph(parents)
    for start in sorted(parents, key=lambda node: -len(children[node])):
        if start not in order:
            order.update(dict.fromkeys(reach([start], children.__getitem__)))
    return list(order)


def _depths(names: Collection[str], routes: Sequence[Route]) -> dict[str, int]:
    """Each node's layer: the length of the longest path down to it."""
    above: dict[str, list[str]] = {name: [] for name in names}
    for route in routes:
        above[route.lower].append(route.upper)
    below, order = reversed_graph(above), topological_order(above)
    depth: dict[str, int] = {}
    for name in order:
        depth[name] = max((depth[other] + 1 for other in above[name]), default=0)
    for name in reversed(order):  # sink what can sink without making edges longer, such as a spouse from outside
        if len(above[name]) < len(below[name]):
            depth[name] = min(depth[other] for other in below[name]) - 1
    return depth


def _layers(sizes: Mapping[str, tuple[int, int]], routes: Sequence[Route]) -> tuple[list[_Layer], list[list[_Hop]]]:
    """The nodes of each layer, and the hops in the channel under it. A long edge gets a dummy node in each layer."""
    depth = _depths(sizes, routes)
    layers: list[_Layer] = [[] for _ in range(max(depth.values(), default=0) + 1)]
    channels: list[list[_Hop]] = [[] for _ in layers]
    nodes = {name: _Node(name, width, height) for name, (width, height) in sizes.items()}
    for name, node in nodes.items():
        layers[depth[name]].append(node)
    for route in routes:
        chain = [nodes[route.upper]]
        for level in range(depth[route.upper] + 1, depth[route.lower]):
            dummy = _Node(None)
            layers[level].append(dummy)
            chain.append(dummy)
        chain.append(nodes[route.lower])
        for level, (upper, lower) in enumerate(pairwise(chain), depth[route.upper]):
            upper.below.append(lower)
            lower.above.append(upper)
            channels[level].append(_Hop(route, upper, lower))
    return layers, channels


# Order within the layers


def _with_fewest_crossings(layers: list[_Layer]) -> list[_Layer]:
    """The barycentre heuristic: sort each layer by its neighbours' mean place, and keep the best sweep's result."""
    place = {node: index for layer in layers for index, node in enumerate(layer)}
    best, fewest = [list(layer) for layer in layers], _crossings(layers, place)
    for sweep in range(_ORDERING_SWEEPS):
        if fewest == 0:
            break
        downwards = sweep % 2 == 0
        for layer in layers if downwards else reversed(layers):
            barycentre = {}
            for node in layer:
                neighbours = node.above if downwards else node.below
                barycentre[node] = fmean([place[other] for other in neighbours or [node]])
            layer.sort(key=barycentre.__getitem__)
            place.update({node: index for index, node in enumerate(layer)})
        count = _crossings(layers, place)
        if count < fewest:
            best, fewest = [list(layer) for layer in layers], count
    return best


def _crossings(layers: Sequence[_Layer], place: Mapping[_Node, int]) -> int:
    """Two edges cross when their upper ends are in one order, and their lower ends in the other."""
    count = 0
    for layer in layers:
        edges = [(place[node], place[other]) for node in layer for other in node.below]
        for (upper, lower), (other_upper, other_lower) in combinations(edges, 2):
            if (upper - other_upper) * (lower - other_lower) < 0:
                count += 1
    return count


# Columns


def _assign_columns(layers: Sequence[_Layer]) -> None:
    """Move each node as near its neighbours' median as the order allows, within the width of the widest layer."""
    width = max(sum(node.width + _GAP for node in layer) for layer in layers)
    for layer in layers:
        _pack(layer, [width / 2] * len(layer), width)
    for sweep in range(_PLACING_SWEEPS):
        downwards = sweep % 2 == 0
        for layer in layers if downwards else reversed(layers):
            _pack(layer, [_wanted_centre(node, downwards) for node in layer], width)


def _wanted_centre(node: _Node, downwards: bool) -> float:
    neighbours = (node.above or node.below) if downwards else (node.below or node.above)
    return median(other.centre for other in neighbours or [node])


def _pack(layer: _Layer, centres: Sequence[float], width: int) -> None:
    """Least squares under an order, by pooling adjacent violators: nodes that would overlap move as one block."""
    blocks: list[list[float]] = []  # for each node of each block, how far right it would like to shift
    packed_width = 0
    for node, centre in zip(layer, centres):
        node.x = packed_width
        packed_width += node.width + _GAP
        blocks.append([centre - node.centre])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            last = blocks.pop()
            blocks[-1] += last
    shifts = []
    for block in blocks:
        shift = min(max(round(fmean(block)), 0), width - packed_width)
        shifts += [shift] * len(block)
    for node, shift in zip(layer, shifts):
        node.x += shift


# Routes


def _route_channel(hops: Sequence[_Hop], top: int, bottom: int) -> int:
    """Lead the edges across the channel under the layer from `top` to `bottom`. Returns where the next one starts."""
    if not hops:
        return bottom
    nets = _nets(hops)
    _choose_ports(nets)
    first_track = bottom
    if any(hop.route.up for hop in hops):
        first_track += 1  # a row for the arrowheads that point up
    next_top = first_track + _assign_tracks(nets) + 1  # and one for those that point down
    for net in nets:
        row = first_track + net.track
        for hop in net.hops:
            points = hop.route.points
            if hop.upper.name is not None:
                points.append((net.start, top + hop.upper.height - 1))
            if net.start != hop.end:
                points += [(net.start, row), (hop.end, row)]
            points.append((hop.end, next_top))
    return next_top


def _nets(hops: Sequence[_Hop]) -> list[_Net]:
    """A net for each upper node. An edge with an arrowhead at that end has a net to itself."""
    nets: dict[_Node | _Hop, _Net] = {}
    for hop in sorted(hops, key=lambda hop: hop.lower.x):
        owner = hop if hop.route.up else hop.upper
        nets.setdefault(owner, _Net()).hops.append(hop)
    return list(nets.values())


def _choose_ports(nets: Sequence[_Net]) -> None:
    """No edge arrives in a column that another leaves by, so their vertical runs never meet."""
    taken: set[int] = set()
    for net in nets:
        net.start = _departure(net, taken)
        taken.add(net.start)
    arrivals = [(net.start, hop) for net in nets for hop in net.hops]
    arrivals.sort(key=lambda arrival: abs(arrival[0] - arrival[1].lower.centre))  # the straightest choose first
    for start, hop in arrivals:
        if start in hop.lower.ports:
            hop.end = start
        else:  # a third of the way from the centre towards where it comes from
            hop.end = _free_port(hop.lower, (start + 2 * hop.lower.centre) // 3, taken)
        taken.add(hop.end)


def _departure(net: _Net, taken: Collection[int]) -> int:
    upper = net.hops[0].upper
    if upper.name is None:  # a long edge goes on in the column in which it came
        column, _ = net.hops[0].route.points[-1]
        return column
    if any(upper.centre in hop.lower.ports for hop in net.hops):
        return _free_port(upper, upper.centre, taken)
    return _free_port(upper, round(median(hop.lower.centre for hop in net.hops)), taken)


def _free_port(node: _Node, wanted: int, taken: Collection[int]) -> int:
    """The port nearest to the wanted column: if possible a free one, and if possible with free columns beside it."""
    return min(node.ports, key=lambda x: (x in taken, x - 1 in taken or x + 1 in taken, abs(x - wanted)))


def _assign_tracks(nets: Sequence[_Net]) -> int:
    """Give a row to each net that turns, below all that it overlaps. Returns the number of rows."""
    spans = {net: net.span for net in nets}
    turning = [net for net, (left, right) in spans.items() if left < right]
    # One that starts further along its way goes higher, which spares crossings.
    turning.sort(key=lambda net: -net.start if net.start == spans[net][0] else net.start)
    for index, net in enumerate(turning):
        left, right = spans[net]
        overlapped = [other.track for other in turning[:index] if spans[other][0] <= right and left <= spans[other][1]]
        net.track = max(overlapped, default=-1) + 1
    return max((net.track + 1 for net in turning), default=0)
