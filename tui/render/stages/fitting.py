"""The log-likelihood of EM by round, above the cells of the tables."""

import math

from probtui.core.derivation.from_data.em_walk import FittingStage, MovingCell
from probtui.tui.render.charts import plot
from probtui.tui.render.drawing.arrange import GUTTER, centred
from probtui.tui.render.spans import Line, bar, cleaned_width, fitted, gap, shortened, span

_TALLEST_PLOT = 32  # rows
_CELLS_SHARE = 0.45  # of the height, at most
_SHORTEST_BAR, _LONGEST_BAR = 8, 40  # cells
_NUMBERS_WIDTH = len("  0.6124 +0.0124")
_LEAST_CHANGE = 5e-5  # a smaller one would be written as 0


def draw(stage: FittingStage, room: int, height: int) -> list[Line]:
    cells = centred(_cells(stage, room, max(int(height * _CELLS_SHARE), 2)), room)
    curve = plot.draw(stage.curve, room, min(height - len(cells) - 1, _TALLEST_PLOT))
    return centred([*curve, [], *cells], room, height)


def _cells(stage: FittingStage, room: int, height: int) -> list[Line]:
    """In as few columns as hold them. Of too many, those that move most."""
    label_room = max(cleaned_width(cell.label) for cell in stage.cells[:height])
    most_columns = max((room + GUTTER) // (label_room + _SHORTEST_BAR + _NUMBERS_WIDTH + GUTTER), 1)
    columns = min(most_columns, math.ceil(stage.cell_count / height))
    is_whole = stage.cell_count <= min(columns * height, len(stage.cells))
    count = stage.cell_count if is_whole else min(columns * (height - 1), len(stage.cells))
    shown = [cell for _, cell in sorted(zip(stage.places, stage.cells[:count]))]

    spare = (room - GUTTER * (columns - 1)) // columns - _NUMBERS_WIDTH
    label_room = max(min(max(cleaned_width(cell.label) for cell in shown), spare - _SHORTEST_BAR), 1)
    rows = math.ceil(count / columns)
    lines: list[Line] = []
    for row in range(rows):
        parts = [_cell(cell, label_room, min(spare - label_room, _LONGEST_BAR)) for cell in shown[row::rows]]
        lines.append([piece for part in parts for piece in (gap(GUTTER), *part)][1:])
    if not is_whole:
        lines.append([span(shortened(f"{count} of {stage.cell_count:,} cells: those that move most", room), "dim")])
    return lines


def _cell(cell: MovingCell, label_room: int, bar_room: int) -> Line:
    change = f"{cell.change:+.4f}" if abs(cell.change) >= _LEAST_CHANGE else ""
    return [
        span(fitted(cell.label, label_room) + " ", "state"),
        bar(cell.value, max(bar_room, 0)),
        span(f" {cell.value:.4f}", "number"),
        span(f" {change:>7}", "soft"),
    ]
