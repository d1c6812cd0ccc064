"""A pedigree on a grid of cells: a line joins two partners, and their children hang from it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from probtui.core.document.channels import Point
from probtui.core.document.generations import Generations, Parents, Slot, Tie
from probtui.core.document.layout import Rectangle, shifts_in_order

_PLACING_SWEEPS = 9  # an odd number, so that the last one centres children under their parents
_PASSING_WIDTH = 3  # a line that passes through a row, with room to step aside


class Spacing(NamedTuple):
    """In cells."""

    width: int  # of a box
    height: int
    between_partners: int
    between_others: int
    stem: int = 0  # rows of plain line at a box, which leave room for a label


class Branch(NamedTuple):
    """The line between one person and the point where a nuclear family's lines meet."""

    parents: Parents
    person: str
    points: list[Point]  # its corners


class Post(NamedTuple):
    """The first cell of a branch outside its person's box."""

    point: Point
    side: Literal["left", "right", "above", "below"]


@dataclass
class PedigreeLayout:
    boxes: dict[str, Rectangle] = field(default_factory=dict)
    branches: list[Branch] = field(default_factory=list)
    posts: dict[tuple[Parents, str], Post] = field(default_factory=dict)
    width: int = 0
    height: int = 0


@dataclass(eq=False)
class _Net:
    """The columns in which a tie leaves its upper row, and those in which it reaches the lower."""

    tie: Tie
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    track: int = 0  # the row in which it runs sideways, counted from the top of the channel

    @property
    def columns(self) -> range:
        return range(min(self.starts + self.ends), max(self.starts + self.ends) + 1)

    def crossings_above(self, other: "_Net") -> int:
        return sum(end in other.columns for end in self.ends) + sum(start in self.columns for start in other.starts)


def lay_out_pedigree(generations: Generations, spacing: Spacing, room: int) -> PedigreeLayout:
    """It is no wider than the room, unless one of its rows is."""
    return _Router(generations, _Columns(generations, spacing, room)).layout


class _Columns:
    """Where each slot stands: children under their parents, and parents over their children, as far as both can be."""

    def __init__(self, generations: Generations, spacing: Spacing, room: int) -> None:
        self.spacing = spacing
        self._ties = generations.ties
        couples = {frozenset(tie.above) for tie in self._ties}
        neighbours = (frozenset(pair) for row in generations.rows for pair in pairwise(row))
        self._side_by_side = {pair for pair in neighbours if pair in couples and all(slot.is_person for slot in pair)}
        self.left: dict[Slot, int] = {}
        for row in generations.rows:
            self._pack(row)
        self._packed = dict(self.left)
        self._room = max(room, self.extent)
        for sweep in range(_PLACING_SWEEPS):
            downwards = sweep % 2 == 0
            for row in generations.rows if downwards else reversed(generations.rows):
                self._align(row, downwards)
        margin = min(self.left.values())
        self.left = {slot: x - margin for slot, x in self.left.items()}

    @property
    def extent(self) -> int:
        return max(x + self.width(slot) for slot, x in self.left.items())

    def width(self, slot: Slot) -> int:
        return self.spacing.width if slot.is_person else _PASSING_WIDTH

    def centre(self, slot: Slot) -> int:
        return self.left[slot] + self.width(slot) // 2

    def are_side_by_side(self, slots: Collection[Slot]) -> bool:
        return frozenset(slots) in self._side_by_side

    def origin(self, tie: Tie) -> int:
        """The column midway between the parents."""
        return (min(map(self.left.__getitem__, tie.above)) + max(self.left[s] + self.width(s) for s in tie.above)) // 2

    def _pack(self, row: Sequence[Slot]) -> None:
        self.left[row[0]] = 0
        for before, slot in pairwise(row):
            are_partners = self.are_side_by_side([before, slot])
            between = self.spacing.between_partners if are_partners else self.spacing.between_others
            self.left[slot] = self.left[before] + self.width(before) + between

    def _align(self, row: Sequence[Slot], downwards: bool) -> None:
        moves: dict[Slot, list[int]] = {slot: [] for slot in row}
        for tie in self._ties:
            centres = [self.centre(slot) for slot in tie.below]
            offset = self.origin(tie) - (min(centres) + max(centres)) // 2
            for slot in tie.below if downwards else tie.above:
                if slot in moves:
                    moves[slot].append(offset if downwards else -offset)

        blocks = [[row[0]]]  # partners move together
        for before, slot in pairwise(row):
            if not self.are_side_by_side([before, slot]):
                blocks.append([])
            blocks[-1].append(slot)
        wanted = []
        for block in blocks:
            shift = self.left[block[0]] - self._packed[block[0]]
            wanted.append(shift + fmean([move for slot in block for move in moves[slot]] or [0]))
        slack = self._room - self._packed[row[-1]] - self.width(row[-1])
        for block, shift in zip(blocks, shifts_in_order(wanted, slack)):
            for slot in block:
                self.left[slot] = self._packed[slot] + shift


class _Router:
    """Gives each generation its rows, from the top, and leads the lines across the channel under it."""

    def __init__(self, generations: Generations, columns: _Columns) -> None:
        self.layout = PedigreeLayout(width=columns.extent)
        self._columns = columns
        self._spacing = columns.spacing
        self._arrivals: dict[Slot, int] = {}
        top = 0
        for number, row in enumerate(generations.rows):
            for slot in row:
                if slot.is_person:
                    box = Rectangle(columns.left[slot], top, self._spacing.width, self._spacing.height)
                    self.layout.boxes[slot.name] = box
            self.layout.height = top + self._spacing.height
            top = self._cross_channel([_Net(tie) for tie in generations.ties if tie.above[0].row == number], top)

    def _cross_channel(self, nets: Sequence[_Net], top: int) -> int:
        """Returns the row at which the next generation starts."""
        self._choose_columns(nets)
        first_track = top + self._spacing.height
        if not all(self._columns.are_side_by_side(net.tie.above) for net in nets):
            first_track += self._spacing.stem
        next_top = first_track + _assign_tracks(nets) + self._spacing.stem
        if self._spacing.height == 1 and next_top == first_track:  # with no border, a line needs a cell of its own
            next_top += 1
        for net in nets:
            hub = (net.starts[0] + net.starts[-1]) // 2, first_track + net.track
            self._from_parents(net, top, hub)
            self._to_children(net, hub, next_top)
        return next_top

    def _choose_columns(self, nets: Sequence[_Net]) -> None:
        """No two families use one column, so their vertical lines never meet."""
        owners: dict[int, _Net] = {}
        for net in nets:
            if self._columns.are_side_by_side(net.tie.above):
                net.starts = [self._columns.origin(net.tie)]
                owners[net.starts[0]] = net
        for net in nets:
            if not net.starts:
                net.starts = [self._departure(slot, net, owners) for slot in net.tie.above]
        for net in nets:
            for slot in net.tie.below:
                centre = self._columns.centre(slot)
                nearest = min(net.starts, key=lambda start: abs(start - centre))
                is_nearly_straight = abs(nearest - centre) <= 1
                self._arrivals[slot] = self._claim_port(slot, nearest if is_nearly_straight else centre, net, owners)
                net.ends.append(self._arrivals[slot])

    def _departure(self, slot: Slot, net: _Net, owners: dict[int, _Net]) -> int:
        if slot.is_person:
            return self._claim_port(slot, self._columns.centre(slot), net, owners)
        owners[self._arrivals[slot]] = net
        return self._arrivals[slot]

    def _claim_port(self, slot: Slot, wanted: int, net: _Net, owners: dict[int, _Net]) -> int:
        """The column of the slot that is nearest to the wanted one, and no other family's."""
        corner = 1 if slot.is_person and self._spacing.height > 1 else 0
        left = self._columns.left[slot]
        ports = range(left + corner, left + self._columns.width(slot) - corner)
        port = min(ports, key=lambda x: (owners.get(x, net) is not net, abs(x - wanted)))
        owners[port] = net
        return port

    def _from_parents(self, net: _Net, top: int, hub: Point) -> None:
        hub_x, track = hub
        if self._columns.are_side_by_side(net.tie.above):
            y = top + self._spacing.height // 2
            left, right = sorted(net.tie.above, key=self._columns.centre)
            left_edge, right_edge = self._columns.left[left] + self._spacing.width - 1, self._columns.left[right]
            self._add(net, left, [(left_edge, y), (hub_x, y), hub], Post((left_edge + 1, y), "right"))
            self._add(net, right, [(right_edge, y), (hub_x, y), hub], Post((right_edge - 1, y), "left"))
            return
        bottom = top + self._spacing.height - 1
        for slot, x in zip(net.tie.above, net.starts):
            points = [(x, bottom if slot.is_person else top), (x, track), hub]
            self._add(net, slot, points, Post((x, bottom + 1), "below"))

    def _to_children(self, net: _Net, hub: Point, next_top: int) -> None:
        _, track = hub
        for slot, x in zip(net.tie.below, net.ends):
            self._add(net, slot, [hub, (x, track), (x, next_top)], Post((x, next_top - 1), "above"))

    def _add(self, net: _Net, slot: Slot, points: list[Point], post: Post) -> None:
        self.layout.branches.append(Branch(net.tie.parents, slot.name, points))
        if slot.is_person:
            self.layout.posts[net.tie.parents, slot.name] = post


def _assign_tracks(nets: Sequence[_Net]) -> int:
    """Give a row to each net that turns; the highest go to those that cross least there. Returns how many rows."""
    waiting = [net for net in nets if len(net.columns) > 1]
    placed: list[_Net] = []
    while waiting:
        net = min(waiting, key=lambda net: _cost_of_going_first(net, waiting))
        waiting.remove(net)
        overlapped = [other.track for other in placed if set(other.columns).intersection(net.columns)]
        net.track = max(overlapped, default=-1) + 1
        placed.append(net)
    return max((net.track + 1 for net in placed), default=0)


def _cost_of_going_first(net: _Net, others: Sequence[_Net]) -> int:
    return sum(max(net.crossings_above(other) - other.crossings_above(net), 0) for other in others)
