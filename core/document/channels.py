"""Channel routing: leading edges from one layer to the next, by runs that turn at right angles.

Edges share a run of cells only when they leave the same box, so no two can be mistaken for each other.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import count

Point = tuple[int, int]

_WIDEST_SPREAD = 6  # columns between the arrowheads on one box

# What is wrong with a place for an arrowhead, in columns away from its ideal place.
_BEND = 20
_UNDER_ANOTHER_EDGE = 6
_BESIDE_ANOTHER_HEAD = 4


@dataclass(eq=False, repr=False)
class Node:
    name: str | None  # None for a dummy node
    width: int = 1
    height: int = 0
    has_border: bool = False
    tail: int = 0  # the part of its width that is kept for a box beside it
    x: int = 0
    above: list["Node"] = field(default_factory=list)
    below: list["Node"] = field(default_factory=list)

    @property
    def centre(self) -> int:
        return self.x + (self.width - self.tail - 1) // 2

    @property
    def ports(self) -> range:
        """The columns in which an edge may meet it: any but the corners of a border."""
        margin = 1 if self.has_border else 0
        return range(self.x + margin, self.x + self.width - self.tail - margin)


@dataclass(eq=False, repr=False)
class Hop:
    """The part of an edge that crosses one channel."""

    upper: Node
    lower: Node
    points_up: bool = False
    start: int = 0  # the columns in which it leaves and arrives
    end: int = 0
    turns: list[Point] = field(default_factory=list)  # each a column and a track, counted from the top of the channel


@dataclass(eq=False, repr=False)
class _Net:
    """Hops that leave one column together, and share a track until they part."""

    start: int
    ends: dict[Hop, int]

    @property
    def span(self) -> tuple[int, int]:
        columns = [self.start, *self.ends.values()]
        return min(columns), max(columns)


def route_channel(hops: Sequence[Hop], is_tight: bool) -> int:
    """Give each hop its ends and its turns, and return the number of tracks.

    Edges meet boxes in the middle, unless the drawing is tight and another place would spare a track.
    """
    leaving: dict[Node, dict[Node | Hop, list[Hop]]] = {}
    arriving: dict[Node, list[Hop]] = {}
    for hop in sorted(hops, key=lambda hop: hop.lower.x):
        owner = hop if hop.points_up else hop.upper  # an arrowhead needs a line to itself
        leaving.setdefault(hop.upper, {}).setdefault(owner, []).append(hop)
        arriving.setdefault(hop.lower, []).append(hop)
    for node, bundles in leaving.items():
        _choose_starts(node, list(bundles.values()), is_tight)
    starts = {hop.start for hop in hops}
    for node, arrivals in arriving.items():
        _choose_ends(node, sorted(arrivals, key=lambda hop: hop.start), starts, is_tight)
    every_bundle = [bundle for bundles in leaving.values() for bundle in bundles.values()]
    return _assign_tracks([_Net(bundle[0].start, {hop: hop.end for hop in bundle}) for bundle in every_bundle])


def _spread(node: Node, number: int) -> list[int]:
    """So many ports, evenly about the middle."""
    step = min(len(node.ports) // number, _WIDEST_SPREAD)
    first = max(node.centre - step * (number - 1) // 2, node.ports[0])
    return [first + step * index for index in range(number)]


def _choose_starts(node: Node, bundles: Sequence[Sequence[Hop]], is_tight: bool) -> None:
    for bundle, column in zip(bundles, _spread(node, len(bundles))):
        for hop in bundle:
            hop.start = column
    if len(bundles) == 1 and len(bundles[0]) == 1:
        hop = bundles[0][0]
        facing = [column for column in node.ports if column in hop.lower.ports]
        if facing and (is_tight or hop.lower.name is None):
            hop.start = min(facing, key=lambda column: abs(2 * column - node.centre - hop.lower.centre))


def _choose_ends(node: Node, hops: Sequence[Hop], starts: Collection[int], is_tight: bool) -> None:
    """Ports in the order of the hops' starts, so that they do not cross: the cheapest, by dynamic programming."""
    cheapest: dict[int, tuple[int, list[int]]] = {node.x - 2: (0, [])}  # by the last port taken
    for hop, ideal in zip(hops, _spread(node, len(hops))):
        may_go_straight = is_tight or len(hops) > 1 or abs(hop.start - ideal) <= 1
        extended = {}
        for column in node.ports:
            cost = abs(column - ideal)
            if column != hop.start or not may_go_straight:
                cost += _BEND + (_UNDER_ANOTHER_EDGE if column in starts else 0)
            choices = [
                (so_far + cost + (_BESIDE_ANOTHER_HEAD if last == column - 1 else 0), [*ports, column])
                for last, (so_far, ports) in cheapest.items()
                if last < column
            ]
            if choices:
                extended[column] = min(choices)
        cheapest = extended
    _, ports = min(cheapest.values())
    for hop, column in zip(hops, ports):
        hop.end = column


def _assign_tracks(nets: Sequence[_Net]) -> int:
    """Give a track to each net that turns, below all that it overlaps.

    A net that arrives in the column by which another leaves must wait for that one, or their runs would meet.
    """
    used = {column for net in nets for column in (net.start, *net.ends.values())}
    waiting = [net for net in nets if net.span[0] < net.span[1]]
    # One that starts further along its way goes higher, which spares crossings.
    waiting.sort(key=lambda net: -net.start if net.start == net.span[0] else net.start)
    placed: list[tuple[int, int, int]] = []  # left, right and track
    while waiting:
        starts = {net.start for net in waiting}
        free = (net for net in waiting if not (starts - {net.start}).intersection(net.ends.values()))
        net = next(free, waiting[0])
        waiting.remove(net)
        waiting += _doglegs(net, starts - {net.start}, used)
        left, right = net.span
        track = max((other for first, last, other in placed if first <= right and left <= last), default=-1) + 1
        placed.append((left, right, track))
        for hop, end in net.ends.items():
            if end != net.start:
                hop.turns += [(net.start, track), (end, track)]
    return max((track + 1 for _, _, track in placed), default=0)


def _doglegs(net: _Net, blocked: Collection[int], used: set[int]) -> list[_Net]:
    """Where nets wait for each other, one stops short in an unused column, and a new net finishes the way."""
    doglegs = []
    for hop, end in net.ends.items():
        if end in blocked:
            step = 1 if net.start > end else -1
            nearby = (end + side * distance for distance in count(1) for side in (step, -step))
            column = next(column for column in nearby if column >= 0 and column not in used)
            used.add(column)
            net.ends[hop] = column
            doglegs.append(_Net(column, {hop: end}))
    return doglegs
