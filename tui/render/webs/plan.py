"""A web's boxes and wires, fitted to a room. A plan holds no numbers, so one serves every frame of a walk."""

from functools import lru_cache
from math import ceil, isqrt
from typing import NamedTuple

from probtui.core.document.layout import Rectangle
from probtui.tui.render.drawing.strokes import Path
from probtui.tui.render.graphs.placement import Pair, Slot, arranged
from probtui.tui.render.webs.wires import Board

# In cells.
LOW_BOX, TALL_BOX = 3, 4  # the name stands in the border, or on a line of its own
NARROWEST_BOX = 13
LEAST_GAP = 8  # across, for a share between two arrowheads
LEAST_GAP_DOWN = 3  # for two arrowheads, and a wire that passes between them
_WIDEST_GAP = 23  # for a share with its working
_GAP_DOWN_SHARE = 1 / 3  # of the height, at most
_MARGIN = 2  # rows above and below the boxes, for wires that go round
_EXTRA_ROW = 0.1  # what a row of boxes adds to an arrangement's cost


class Plan(NamedTuple):
    area: Rectangle  # that the boxes and wires cover
    boxes: list[Rectangle]
    wires: dict[Pair, Path]  # from the first page of each pair; one that found no way is left out
    board: Board


def grid_within(room: int, height: int, box_width: int = NARROWEST_BOX) -> tuple[int, int]:
    """How many columns and rows of boxes fit."""
    columns = (room + LEAST_GAP) // (box_width + LEAST_GAP)
    rows = (height + LEAST_GAP_DOWN) // (LOW_BOX + LEAST_GAP_DOWN)
    return max(columns, 1), max(rows, 1)


def least_height(count: int, room: int) -> int:
    """For so many boxes."""
    columns, _ = grid_within(room, LOW_BOX)
    return ceil(count / columns) * (LOW_BOX + LEAST_GAP_DOWN) - LEAST_GAP_DOWN


@lru_cache
def planned(count: int, pairs: tuple[Pair, ...], box_width: int, room: int, height: int) -> Plan:
    """It is taller than the height only if the pages could not fit otherwise."""
    while box_width > NARROWEST_BOX and count > _capacity(room, height, box_width):
        box_width -= 1
    slots = _slots(count, pairs, *grid_within(room, height, box_width))
    boxes = _boxes(slots, box_width, room, height)
    bottom = max(box.bottom for box in boxes)
    width = max(room, box_width)
    board = Board(Rectangle(0, -_MARGIN, width, bottom + 2 * _MARGIN), boxes)

    def length(pair: Pair) -> int:
        one, other = (slots[page] for page in pair)
        return abs(one[0] - other[0]) + abs(one[1] - other[1])

    wires = {}
    for pair in sorted(pairs, key=length):  # so that neighbours get the straight ways
        wire = board.route(boxes[pair[0]], boxes[pair[1]])
        if wire:
            board.lay(wire)
            wires[pair] = wire
    rows = [0, bottom - 1, *(y for wire in wires.values() for _, y in wire)]
    area = Rectangle(0, min(rows), width, max(rows) - min(rows) + 1)
    board.confine(area)
    return Plan(area, boxes, wires, board)


def _capacity(room: int, height: int, box_width: int) -> int:
    columns, rows = grid_within(room, height, box_width)
    return columns * rows


def _slots(count: int, pairs: tuple[Pair, ...], most_columns: int, most_rows: int) -> list[Slot]:
    """The best of the grids that fit, from the flattest to one that is about square."""
    columns = min(most_columns, count)
    fewest_rows = ceil(count / columns)
    row_counts = range(fewest_rows, max(min(most_rows, isqrt(count) + 1), fewest_rows) + 1)
    choices = []
    for rows in row_counts:
        cost, slots = arranged(count, pairs, min(columns, ceil(count / rows) + 1), rows)
        choices.append((cost + rows * _EXTRA_ROW, slots))
    return min(choices)[1]


def _boxes(slots: list[Slot], box_width: int, room: int, height: int) -> list[Rectangle]:
    """Spread over the room, in its middle."""
    columns, rows = (max(used) + 1 for used in zip(*slots))
    is_roomy = rows * TALL_BOX + (rows - 1) * LEAST_GAP_DOWN <= height
    box_height = TALL_BOX if is_roomy else LOW_BOX
    gap = min((room - columns * box_width) // max(columns - 1, 1), _WIDEST_GAP)
    gap_down = (height - rows * box_height) // max(rows - 1, 1)
    gap_down = max(min(gap_down, int(height * _GAP_DOWN_SHARE)), LEAST_GAP_DOWN)
    left = max(room - columns * box_width - (columns - 1) * gap, 0) // 2
    return [
        Rectangle(left + column * (box_width + gap), row * (box_height + gap_down), box_width, box_height)
        for column, row in slots
    ]
