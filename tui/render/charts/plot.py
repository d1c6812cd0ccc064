"""A Plot as joined lines. Each curve ends in a marker of its own and its name, so colour is never the only clue."""

from collections.abc import Sequence
from itertools import cycle
from math import floor, isfinite
from typing import NamedTuple

import numpy as np

from probtui.core.document.figures import Plot
from probtui.core.document.ticks import tick_step, ticks_within
from probtui.tui.render.drawing.canvas import DOTS_ACROSS, DOTS_DOWN, Canvas, Dot
from probtui.tui.render.drawing.rounding import tick_text
from probtui.tui.render.spans import Line, cleaned_width, fitted, shortened, span, wrapped

MARKERS = (("●", "name"), ("◆", "exact"), ("○", "state"), ("■", "soft"), ("✕", "bad"), ("▼", "keyword"))
# In cells. With no height given, the plot must fit under a step's working on a small terminal.
_USUAL_HEIGHT = 12
_USUAL_WIDTH = 100
_LEAST_ROWS = 2
_LEAST_COLUMNS = 8
_AXIS_ROWS = 2  # the line, and its numbers
_FEW_ROWS = 5  # with more, not every row has a tick
_MOST_TICKS = 8
_NEARLY = 1.2  # more ticks are worth squeezing the curves by so much
_SPARE_ROW = 0.25  # a curve can pass the middle of the first or the last row by a dot
_AMPLE_STEP = 4  # times the range: a row so tall holds whatever passes its neighbour's middle
_COLUMNS_A_TICK = 9
_COLUMNS_A_POINT = 4  # at the least, for points that are drawn as markers
_MARKER_WIDTH = len("● ")
_NAMES_SHARE = 0.3  # of the width, at most
_DOTTED = 4  # dots from one to the next of a dotted line
_FLAT = 1e-9  # curves that differ by less, for their size, differ only by rounding


class _Curve(NamedTuple):
    names: list[str]  # several, where series coincide
    points: Sequence[tuple[float, float]]

    @property
    def name(self) -> str:
        return ", ".join(sorted(self.names))


class _Axis(NamedTuple):
    low: float
    high: float
    start: float  # the dots at which those stand
    end: float

    def dot(self, value: float) -> int:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start))


def draw(plot: Plot, room: int, height: int | None = None) -> list[Line]:
    """With a height, it fills the room and that height, title and all."""
    curves = _curves(plot)
    if not curves:
        return []
    if height is None:
        room, height = min(room, _USUAL_WIDTH), _USUAL_HEIGHT
    title = list(wrapped([span(plot.title, "heading")], room)) if plot.title else []
    rows = max(height - len(title) - _AXIS_ROWS, _LEAST_ROWS)
    if len(curves) > rows:  # each name needs a row
        rows = max(height - 1 - _AXIS_ROWS, _LEAST_ROWS)
        count = span(f"{rows} of {len(curves)} curves ", "soft")
        title = [[count, span(fitted(plot.title, max(room - len(count.text), 1)), "heading")]]
        curves = curves[:rows]

    up, y_ticks = _upright_axis(plot, curves, rows)
    margin = max(map(len, y_ticks.values())) + 1
    longest_name = max(cleaned_width(plot.x_label), *(cleaned_width(curve.name) for curve in curves))
    names_room = min(longest_name, int(room * _NAMES_SHARE)) + _MARKER_WIDTH
    columns = max(room - margin - 1 - names_room, _LEAST_COLUMNS)
    xs = [x for curve in curves for x, _ in curve.points]
    left, right = plot.x_range or (min(xs), max(xs))
    first_dot = (margin + 1) * DOTS_ACROSS
    across = _Axis(left, right if right > left else left + 1, first_dot, first_dot + columns * DOTS_ACROSS - 1)

    canvas = Canvas(margin + 1 + columns + names_room, rows + _AXIS_ROWS)
    for row in range(rows):
        tick = "┤" if row in y_ticks else "│"
        canvas.write(0, row, y_ticks.get(row, "").rjust(margin - 1) + f" {tick}", "dim")
    _draw_x_axis(canvas, across, plot.x_label, all(x.is_integer() for x in xs))
    _draw_guides(canvas, plot, across, up)
    _draw_shading(canvas, plot, curves[0], across, up)
    _draw_curves(canvas, plot, curves, across, up)
    return [*title, *canvas.lines()]


def _curves(plot: Plot) -> list[_Curve]:
    curves: dict[tuple[tuple[float, str], ...], _Curve] = {}
    for name, series in plot.series.items():
        points = [(float(x), float(y)) for x, y in series if isfinite(y)]
        if points:
            shape = tuple((x, f"{y:.9g}") for x, y in points)
            curves.setdefault(shape, _Curve([], points)).names.append(name)
    return list(curves.values())


def _upright_axis(plot: Plot, curves: Sequence[_Curve], rows: int) -> tuple[_Axis, dict[int, str]]:
    """The axis, and the number beside each row that has a tick."""
    ys = [y for curve in curves for _, y in curve.points]
    ys += [*plot.levels.values(), *(plot.y_range or ())]
    low, high = min(ys), max(ys)
    if high - low <= _FLAT * abs(high):
        low, high = min(low, 0), max(high, 1)
    step, rows_a_step = _upright_scale(low, high, rows)
    row_height = step / rows_a_step
    bottom = _row_at_or_below(low, row_height)
    ticks = {}
    for row in range(rows):
        count, rows_past = divmod(bottom + rows - 1 - row, rows_a_step)
        if not rows_past:
            ticks[row] = tick_text(count * step, step)
    # A tick points at the middle of its row.
    return _Axis(bottom * row_height, (bottom + rows - 1) * row_height, rows * DOTS_DOWN - 2, 2), ticks


def _upright_scale(low: float, high: float, rows: int) -> tuple[float, int]:
    """The step between ticks, and the whole number of rows that it takes, to spread the curves over the rows."""
    scales = []
    for most_ticks in range(1, _MOST_TICKS + 1):
        step = tick_step(low, high, most_ticks)
        for rows_a_step in range(1, rows):
            row_height = step / rows_a_step
            bottom = _row_at_or_below(low, row_height)
            tick_count = sum(1 for row in range(bottom, bottom + rows) if row % rows_a_step == 0)
            is_crowded = tick_count > _MOST_TICKS or (rows_a_step == 1 and rows > _FEW_ROWS)
            if high / row_height <= bottom + rows - 1 + _SPARE_ROW and tick_count > 1 and not is_crowded:
                scales.append((row_height, step, rows_a_step))
    if not scales:  # with so few rows, even the widest step can fall awkwardly
        return tick_step(0, _AMPLE_STEP * (high - low), 1), 1
    finest, _, _ = min(scales)
    return min((step, rows_a_step) for row_height, step, rows_a_step in scales if row_height <= _NEARLY * finest)


def _row_at_or_below(value: float, row_height: float) -> int:
    """Counted up from the row of 0."""
    return floor(value / row_height + _SPARE_ROW)


def _draw_x_axis(canvas: Canvas, axis: _Axis, label: str, is_whole: bool) -> None:
    row = canvas.rows - _AXIS_ROWS
    first, last = int(axis.start) // DOTS_ACROSS, int(axis.end) // DOTS_ACROSS
    canvas.write(first - 1, row, "└" + "─" * (last - first + 1), "dim")
    canvas.write(last + 2, row, fitted(label, canvas.columns - last - 2), "dim")
    step = tick_step(axis.low, axis.high, max((last - first) // _COLUMNS_A_TICK, 3))
    if is_whole:
        step = max(step, 1)
    free = 0  # the first column that the next number may take
    for tick in ticks_within(axis.low, axis.high, step):
        column, text = axis.dot(tick) // DOTS_ACROSS, tick_text(tick, step)
        start = min(column - len(text) // 2, canvas.columns - len(text))
        if start >= free:
            canvas.write(column, row, "┬", "dim")
            canvas.write(start, row + 1, text, "dim")
            free = start + len(text) + 1


def _draw_guides(canvas: Canvas, plot: Plot, across: _Axis, up: _Axis) -> None:
    """The levels that the curves should approach, and the x to point out."""
    for level in plot.levels.values():
        canvas.line((across.start, up.dot(level)), (across.end, up.dot(level)), "edge", _DOTTED)
    if plot.mark is not None and across.low <= plot.mark <= across.high:
        x = across.dot(plot.mark)
        canvas.line((x, up.end), (x, up.start), "edge", _DOTTED // 2)
        canvas.write(x // DOTS_ACROSS, canvas.rows - _AXIS_ROWS, "▲", "dim")


def _draw_shading(canvas: Canvas, plot: Plot, curve: _Curve, across: _Axis, up: _Axis) -> None:
    xs, ys = zip(*curve.points)
    _, role = MARKERS[0]
    for low, high in plot.shaded:
        if high < across.low or across.high < low:
            continue
        for dot in range(across.dot(max(low, across.low)), across.dot(min(high, across.high)) + 1):
            x = np.interp(dot, (across.start, across.end), (across.low, across.high))
            canvas.line((dot, up.dot(0)), (dot, up.dot(float(np.interp(x, xs, ys)))), role)


def _draw_curves(canvas: Canvas, plot: Plot, curves: Sequence[_Curve], across: _Axis, up: _Axis) -> None:
    """What is drawn later colours a cell that two share, so the first curve is drawn last."""
    paths: list[list[Dot]] = [[(across.dot(x), up.dot(y)) for x, y in curve.points] for curve in curves]
    name_rows = _rows_apart([path[-1][1] for path in paths], canvas.rows - _AXIS_ROWS)
    for curve, path, row, (marker, role) in reversed(list(zip(curves, paths, name_rows, cycle(MARKERS)))):
        column = int(path[-1][0]) // DOTS_ACROSS + 1
        if curve.names[0] in plot.faint:
            marker, role = "·", "dim"
        if curve.names[0] in plot.scattered:
            _draw_points(canvas, path, marker, role)
        else:
            canvas.joined(path, role)
        if plot.scattered:  # they may stop early, and a name is not to hide the curves
            column = int(across.end) // DOTS_ACROSS + 1
        name = shortened(curve.name, canvas.columns - column - _MARKER_WIDTH)
        canvas.write(column, row, f"{marker} {name} ", role)
    if plot.is_density and len(curves) > 1:  # they all end on the axis, where no marker would tell them apart
        for curve, (marker, role) in reversed(list(zip(curves, cycle(MARKERS)))):
            x, y = max(curve.points, key=lambda point: point[1])
            _draw_points(canvas, [(across.dot(x), up.dot(y))], marker, role)


def _draw_points(canvas: Canvas, dots: Sequence[Dot], marker: str, role: str) -> None:
    """A few get the marker. Many would hide the curves, so each is a dot."""
    for x, y in dots:
        if len(dots) * _COLUMNS_A_POINT <= canvas.columns:
            canvas.write(int(x) // DOTS_ACROSS, int(y) // DOTS_DOWN, marker, role)
        else:
            canvas.point((x, y), role)


def _rows_apart(heights: Sequence[float], rows: int) -> list[int]:
    """A row of its own for each of these dots, as near as can be, and in their order."""
    placed = [0] * len(heights)
    free = 0
    for above, index in enumerate(sorted(range(len(heights)), key=lambda index: heights[index])):
        lowest = rows - (len(heights) - above)  # that leaves rows for the rest
        placed[index] = min(max(int(heights[index]) // DOTS_DOWN, free), lowest)
        free = placed[index] + 1
    return placed
