"""A density in a few rows of dots, with its prior behind it, and an axis."""

from collections.abc import Callable, Hashable
from itertools import pairwise
from math import floor, log10, sqrt

import numpy as np

from probtui.core.base.numbers import Array, as_float, is_formula
from probtui.core.document.readings import Curve, Density
from probtui.core.document.ticks import tick_step, ticks_within
from probtui.tui.render.drawing.canvas import DOTS_ACROSS, DOTS_DOWN, Canvas
from probtui.tui.render.drawing.rounding import short_number, tick_text
from probtui.tui.render.spans import Line, Span, span

_COLUMNS_A_TICK = 8
_NEGLIGIBLE = 0.005  # of the greatest height
_FEWEST_TICKS = 3
_MOST_DIGITS = 15  # that a float has


def summary(density: Density, digits: int) -> str:
    """Mean ± sd. The mean is given as finely as the deviation is, so that rounding error near 0 does not show."""
    if density.mean is None:
        return ""
    if density.variance == 0:
        return short_number(density.mean, 2 * digits)
    if is_formula(density.variance):
        return f"{short_number(density.mean, digits)} ± sqrt({density.variance})"
    deviation = sqrt(as_float(density.variance))
    if is_formula(density.mean) or not 0 < deviation < np.inf:
        return f"{short_number(density.mean, digits)} ± {short_number(deviation, digits)}"
    last_place = floor(log10(deviation)) - digits + 1
    mean = round(as_float(density.mean), -last_place)
    mean_digits = floor(log10(abs(mean))) - last_place + 1 if mean else 1
    return f"{short_number(mean, min(max(mean_digits, 1), _MOST_DIGITS))} ± {short_number(deviation, digits)}"


def curves(density: Density, columns: int, rows: int) -> list[Line]:
    """Exactly so many lines, each exactly so wide. A value that is given stands as an upright line."""
    canvas = Canvas(columns, rows)
    values = np.linspace(*density.view, columns * DOTS_ACROSS)
    now, before = _heights(density.curve, values), _heights(density.prior, values)
    floor_dot = rows * DOTS_DOWN - 1
    tallest = (now.max() if density.curve else before.max()) or 1  # a taller prior runs off the top
    tallest = max(tallest, min(before.max(), 2 * tallest))

    def dots(heights: Array) -> list[tuple[float, float]]:
        return list(enumerate(np.maximum(floor_dot * (1 - heights / tallest), -1).tolist()))

    if density.prior:
        canvas.joined(dots(before), "edge")
    for start, end in pairwise(dots(now) if density.curve else ()):
        is_flat = min(start[1], end[1]) > floor_dot * (1 - _NEGLIGIBLE)
        if not (is_flat and density.prior):  # a cell has one colour, so a flat tail would take the prior's away
            canvas.line(start, end, "name")
    for (across, down), value in zip(dots(now), values.tolist()):
        if any(low <= value <= high for low, high in density.shaded):
            canvas.line((across, floor_dot), (across, down), "name")
    if density.is_given and density.prior and density.mean is not None:
        across = round(_share(density, as_float(density.mean)) * (len(values) - 1))
        canvas.line((across, 0), (across, floor_dot), "observed")
    return canvas.lines()


def _heights(curve: Curve, values: Array) -> Array:
    """At each value, or at any higher point nearest to it, so that no narrow peak is lost."""
    if not curve:
        return np.zeros(len(values))
    xs, ys = np.array(curve).T
    xs, ys = xs[np.isfinite(ys)], ys[np.isfinite(ys)]
    heights = np.interp(values, xs, ys, left=0, right=0)
    nearest = np.rint(np.interp(xs, values, np.arange(len(values)))).astype(int)
    is_peak = (np.diff(ys, prepend=np.inf) > 0) & (np.diff(ys, append=np.inf) <= 0)
    np.maximum.at(heights, nearest[is_peak], ys[is_peak])
    return np.asarray(heights)


def _share(density: Density, value: float) -> float:
    low, high = density.view
    return (value - low) / (high - low)


def axis(density: Density, columns: int) -> Line:
    """One row, with each number centred on its place."""
    canvas = Canvas(columns, 1)
    canvas.write(0, 0, "─" * columns, "edge")
    step = tick_step(*density.view, max(columns // _COLUMNS_A_TICK, _FEWEST_TICKS))
    free = 0  # the first column that the next number may take
    for tick in ticks_within(*density.view, step):
        text = tick_text(tick, step)
        start = min(int(_share(density, tick) * columns), columns - 1) - len(text) // 2
        if free <= start <= columns - len(text):
            canvas.write(start - 1, 0, f" {text} ", "dim")
            free = start + len(text) + len(" ─ ")
    return canvas.lines()[0]


def with_values(density: Density, lines: list[Line], link: Callable[[str], Hashable]) -> list[Line]:
    """Each cell links to the roundest value in its column."""
    (low, high), columns = density.view, sum(len(part.text) for part in lines[0])
    cell = (high - low) / columns
    places = -floor(log10(cell))
    links = []
    for column in range(columns):
        middle = low + (column + 1 / 2) * cell
        rounded = (round(middle, count) for count in (places - 2, places - 1, places))
        value = min(rounded, key=lambda value: abs(value - middle) > cell / 2)
        links.append(link(short_number(value, _MOST_DIGITS)))

    def with_links(line: Line) -> Line:
        marks = (span(character, part.role) for part in line for character in part.text)
        return [Span(mark.text, mark.role, each) for mark, each in zip(marks, links)]

    return list(map(with_links, lines))
