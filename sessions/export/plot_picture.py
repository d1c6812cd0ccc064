"""A plot with its axes and legend. Each series has a marker of its own, so it can be told apart in black and white."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil, cos, floor, pi, sin
from typing import NamedTuple

import numpy as np

from probtui.core.base.words import abridged
from probtui.core.document.figures import Marked, Plot
from probtui.core.document.ticks import tick_step, ticks_within
from probtui.sessions.export.measure import text_width
from probtui.sessions.export.parts import spread, x_text
from probtui.sessions.export.shapes import DIGIT, Label, Patch, Picture, Point, Shape, Stroke

# In pixels.
_WIDTH = 350
_LEFT, _RIGHT = 46, 330  # of the axes
_TOP, _BOTTOM = 30, 195
_TICK = 4
_LINE_HEIGHT = 19
_SAMPLE = 26  # the stretch of line in the legend
_MARKER_RADIUS = 4.2

_TICKS = 5  # at most so many steps along an axis
_MOST_POINTS = 300  # of a curve; more could not be seen
_MARKERS_A_CURVE = 7
_LONGEST_NAME = 40  # characters in the legend; the table has the whole name
# Regular polygons, by their corners and the turn of the first: disc, triangle, square, diamond, and two more triangles.
_MARKERS = ((12, 0), (3, -1 / 4), (4, 1 / 8), (4, 0), (3, 1 / 4), (3, 0))


class _Axis(NamedTuple):
    low: float
    high: float
    start: float  # the pixels at which those stand
    end: float
    least_step: float = 0

    def place(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    @property
    def step(self) -> float:
        return max(tick_step(self.low, self.high, _TICKS), self.least_step)

    @property
    def ticks(self) -> list[float]:
        return ticks_within(self.low, self.high, self.step)

    def rounded_out(self) -> "_Axis":
        step = self.step
        return self._replace(low=floor(self.low / step) * step, high=ceil(self.high / step) * step)


def _axis(values: Sequence[float], start: float, end: float) -> _Axis:
    low, high = min(values, default=0), max(values, default=1)
    is_flat = f"{low:.4g}" == f"{high:.4g}"  # its ticks would all read alike
    return _Axis(min(low, 0), max(high, 1), start, end) if is_flat else _Axis(low, high, start, end)


def plot_picture(plot: Plot) -> Picture:
    names = [name for name, points in plot.series.items() if points]
    series = {name: plot.series[name] for name in names[: len(_MARKERS)]}
    points = [point for curve in series.values() for point in curve]
    levels = {name: level for name, level in plot.levels.items() if name in series}
    across = _axis(plot.x_range or [x for x, _ in points], _LEFT, _RIGHT)
    if all(float(x).is_integer() for x, _ in points):  # times and rounds have no halves
        across = across._replace(least_step=1)
    up = _axis([*(y for _, y in points), *levels.values(), *(plot.y_range or ())], _BOTTOM, _TOP).rounded_out()
    title = Label((0, _LINE_HEIGHT / 2), Marked(plot.title, "heading"), "start")
    areas = _areas(next(iter(series.values()), ()), plot.shaded, across, up)
    shapes = [title, *areas, *_axes(across, up, plot.x_label)]
    width = max(_WIDTH, text_width(plot.title) * DIGIT)
    if plot.mark is not None and across.low <= plot.mark <= across.high:
        x = across.place(plot.mark)
        shapes.append(Stroke([(x, _TOP), (x, _BOTTOM)], is_dashed=True))
    solid = [name for name in series if name not in plot.faint]
    faint = [name for name in series if name in plot.faint]
    shapes += [Stroke(_placed(series[name], across, up), "series0", 0.8, is_dashed=True) for name in faint]
    has_markers = len(solid) > 1 or not plot.is_density
    for index, name in enumerate(solid):
        if name in levels:
            y = up.place(levels[name])
            shapes.append(Stroke([(_LEFT, y), (_RIGHT, y)], f"series{index}", 1, is_dashed=True))
        places = _placed(series[name], across, up)
        if name in plot.scattered:
            shapes += _markers(places, index)
        else:
            shapes += _curve(places, spread(places, _MARKERS_A_CURVE) if has_markers else [], index)
    dashed = ", ".join(faint) or ("exact" if levels else "")
    legend, height = _legend(solid, plot.scattered, has_markers, dashed, len(names) - len(series))
    return Picture(width, height, [*shapes, *legend], f"A plot of {', '.join(series)} against {plot.x_label}")


def _placed(curve: Sequence[Point], across: _Axis, up: _Axis) -> list[Point]:
    return [(across.place(x), up.place(y)) for x, y in spread(curve, _MOST_POINTS)]


def _areas(curve: Sequence[Point], ranges: Sequence[Point], across: _Axis, up: _Axis) -> Iterator[Shape]:
    """Under the curve. Each is cut just at its bounds, which may fall between two points."""
    xs, ys = [x for x, _ in curve], [y for _, y in curve]
    for low, high in ranges if curve else ():
        start, end = max(low, xs[0]), min(high, xs[-1])
        if start < end:
            along = [start, *(x for x in xs if start < x < end), end]
            outline = [(start, 0.0), *zip(along, np.interp(along, xs, ys).tolist()), (end, 0.0)]
            yield Patch([(across.place(x), up.place(y)) for x, y in outline], "shade")


def _axes(across: _Axis, up: _Axis, x_label: str) -> Iterator[Shape]:
    for value in up.ticks:
        y = up.place(value)
        yield Stroke([(_LEFT, y), (_RIGHT, y)], "faint", 0.7)
        yield Label((_LEFT - 2 * _TICK, y), f"{value:.4g}", "end")
    for value in across.ticks:
        x = across.place(value)
        yield Stroke([(x, _BOTTOM), (x, _BOTTOM + _TICK)])
        yield Label((x, _BOTTOM + _TICK + _LINE_HEIGHT / 2), x_text(value))
    yield Stroke([(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)])
    yield Label(((_LEFT + _RIGHT) / 2, _BOTTOM + _TICK + 1.5 * _LINE_HEIGHT), x_label)


def _curve(places: Sequence[Point], marked: Sequence[Point], index: int) -> Iterator[Shape]:
    yield Stroke(places, f"series{index}", 1.6)
    yield from _markers(marked, index)


def _markers(marked: Sequence[Point], index: int) -> Iterator[Shape]:
    colour = f"series{index}"
    corners, turn = _MARKERS[index]
    angles = [2 * pi * (turn + corner / corners) for corner in range(corners)]
    for x, y in marked:
        yield Patch([(x + _MARKER_RADIUS * cos(angle), y + _MARKER_RADIUS * sin(angle)) for angle in angles], colour)


def _legend(
    names: Sequence[str], scattered: Collection[str], has_markers: bool, dashed: str, left_out: int
) -> tuple[list[Shape], float]:
    """Its entries run on like words, under the axes. Also gives the height at which it ends."""
    entries = [abridged(name, _LONGEST_NAME) for name in names]
    if dashed:
        entries.append(dashed)
    shapes: list[Shape] = []
    x, y = float(_LEFT), _BOTTOM + 3.0 * _LINE_HEIGHT
    for index, entry in enumerate(entries):
        size = _SAMPLE + (text_width(entry) + 3) * DIGIT
        if x > _LEFT and x + size > _WIDTH:
            x, y = _LEFT, y + _LINE_HEIGHT
        sample = [(x, y), (x + _SAMPLE, y)]
        middle = [(x + _SAMPLE / 2, y)] if has_markers else []
        if index == len(names):
            shapes.append(Stroke(sample, is_dashed=True))
        elif names[index] in scattered:
            shapes += _markers(middle, index)
        else:
            shapes += _curve(sample, middle, index)
        shapes.append(Label((x + _SAMPLE + _TICK, y), entry, "start"))
        x += size
    if left_out:
        y += _LINE_HEIGHT
        shapes.append(Label((_LEFT, y), f"{left_out:,} more in the table", "start"))
    return shapes, y + _LINE_HEIGHT / 2
