"""A Plot in characters. Each series has a marker of its own, so colour is never the only clue."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from probtui.core.document.figures import Plot
from probtui.tui.render.spans import Line, gap, span, wrapped

_MARKERS = (("●", "name"), ("◆", "exact"), ("○", "state"), ("■", "observed"), ("✕", "bad"), ("▲", "keyword"))
# In cells. The plot must fit under a step's working on a small terminal.
_HEIGHT = 9
_NARROWEST = 8
_WIDEST = 72
_AXIS_WIDTH = len(" │")

_Series = Mapping[str, Sequence[tuple[float, float]]]


class _Axes(NamedTuple):
    """The values at the edges of the plot, and so the cell of any point."""

    left: float
    right: float
    low: float
    high: float
    columns: int

    def row(self, y: float) -> int:
        extent = (self.high - self.low) or 1
        return round((self.high - y) / extent * (_HEIGHT - 1))

    def column(self, x: float) -> int:
        extent = (self.right - self.left) or 1
        last = self.columns - 1
        return min(round((x - self.left) / extent * last), last)


def draw(plot: Plot, room: int) -> Iterator[Line]:
    names = [name for name, points in plot.series.items() if points]
    series = {name: plot.series[name] for name in names[: len(_MARKERS)]}
    if not series:
        return
    xs = [float(x) for points in series.values() for x, _ in points]
    ys = [float(y) for points in series.values() for _, y in points]
    ys.extend(plot.levels.values())
    left, right = plot.x_range or (min(xs), max(xs))
    low, high = min(ys), max(ys)
    y_labels = {0: f"{high:.3g}", _HEIGHT - 1: f"{low:.3g}"}
    margin = max(map(len, y_labels.values()))
    columns = max(min(room - margin - _AXIS_WIDTH, _WIDEST), _NARROWEST)
    axes = _Axes(left, right, low, high, columns)

    yield from wrapped([span(plot.title, "heading"), *_legend(series)], room)
    for row, cells in enumerate(_canvas(plot, series, axes)):
        label = y_labels.get(row, "")
        tick = "┤" if label else "│"
        yield [span(f"{label:>{margin}} {tick}", "dim"), *cells]
    yield [gap(margin + 1), span("└" + "─" * columns, "dim")]
    yield [gap(margin + _AXIS_WIDTH), span(_x_labels(plot.x_label, axes), "dim")]


def _legend(names: Iterable[str]) -> Line:
    legend = []
    for name, (marker, role) in zip(names, _MARKERS):
        legend += [gap(2), span(f"{marker} {name}", role)]
    return legend


def _canvas(plot: Plot, series: _Series, axes: _Axes) -> list[Line]:
    """A span for each cell. What is drawn later covers the rest, so the first series is drawn last."""
    canvas = [[gap(1)] * axes.columns for _ in range(_HEIGHT)]
    for level in plot.levels.values():
        canvas[axes.row(level)] = [span("·", "edge")] * axes.columns
    if plot.mark is not None:
        for cells in canvas:
            cells[axes.column(plot.mark)] = span("│", "edge")
    for points, (marker, role) in reversed(list(zip(series.values(), _MARKERS))):
        dot = span(marker, role)
        for x, y in points:
            canvas[axes.row(y)][axes.column(x)] = dot
    return canvas


def _x_labels(name: str, axes: _Axes) -> str:
    left = f"{axes.left:,.6g}"
    right = f"{axes.right:,.6g}"
    return left + name.center(axes.columns - len(left) - len(right)) + right
