"""A histogram in cells: upright bars with the prior behind them, an axis that marks the mean, and its numbers."""

from collections.abc import Callable, Hashable, Sequence

from probtui.core.document.histogram import Bin, Histogram
from probtui.tui.render.bars import UPRIGHT_EIGHTHS
from probtui.tui.render.drawing.rounding import short_number
from probtui.tui.render.spans import Line, gap, span

AXIS_ROWS = 2  # the axis, and the numbers beneath it

_WIDEST_BAR = 4  # cells
_PARTED_FROM = 3  # cells; bars this wide have a space between them
_MEAN_MARK = "▲"

Linker = Callable[[int | None], Hashable]  # what a click on a bar means, from its one state if it has just one


def draw(histogram: Histogram, room: int, height: int, link: Linker, role: str = "bar") -> list[Line]:
    """Exactly so many lines, each exactly so wide."""
    bins = histogram.bins(room)
    bar_width = max(min(room // len(bins), _WIDEST_BAR), 1)
    bins = bins[:room]
    rows = height - AXIS_ROWS
    tallest = max(max(each.mass, each.prior) for each in bins)
    # Beside a state that is certain, the prior would be too low to see.
    is_certain = max(histogram.masses) == 1
    prior_scale = (max(each.prior for each in bins) or 1) if is_certain else tallest
    lines = []
    for row in reversed(range(rows)):
        line = []
        for each in bins:
            glyph, look = _cell(each.mass / tallest * rows - row, each.prior / prior_scale * rows - row, role)
            state = each.states.start if len(each.states) == 1 else None
            text = glyph * (bar_width - 1) + " " if bar_width >= _PARTED_FROM else glyph * bar_width
            line.append(span(text, look, link(state)))
        lines.append([*line, gap(room - len(bins) * bar_width)])
    return [*lines, *_axis(histogram, bins, bar_width, room)]


def _cell(level: float, prior_level: float, role: str) -> tuple[str, str]:
    """The levels are how far the bar and its ghost reach above the cell's floor, in rows."""
    eighths = round(min(max(level, 0), 1) * (len(UPRIGHT_EIGHTHS) - 1))
    has_ghost = prior_level >= 1 / 2 and prior_level > level
    if has_ghost and not eighths:
        return "░", "ghost"
    return UPRIGHT_EIGHTHS[eighths], "bar over ghost" if has_ghost and role == "bar" else role


def _axis(histogram: Histogram, bins: Sequence[Bin], bar_width: int, room: int) -> list[Line]:
    length, mean = len(bins) * bar_width, histogram.mean
    ends = histogram.ends(bins[0])[0], histogram.ends(bins[-1])[1]
    if not histogram.has_mean:
        return [[span("─" * length, "edge"), gap(room - length)], _numbers(ends, None, 0, length, room)]
    place = next((at for at, each in enumerate(bins) if mean < each.high + 1 / 2), len(bins) - 1)
    within = (mean - bins[place].low + 1 / 2) / (bins[place].high - bins[place].low + 1)
    column = min(max(int((place + within) * bar_width), 0), length - 1)
    rule = [span("─" * column, "edge"), span(_MEAN_MARK, "soft"), span("─" * (length - column - 1), "edge")]
    return [[*rule, gap(room - length)], _numbers(ends, mean, column, length, room)]


def _numbers(ends: tuple[str, str], mean: float | None, column: int, length: int, room: int) -> Line:
    """The two ends, and between them the mean, as near its mark as they allow."""
    low, high = ends
    length = min(max(length, len(low) + len(high) + 1), room)
    between = length - len(low) - len(high)
    if between < 1:
        return [gap(room)]
    if mean is None:
        return [span(low, "dim"), gap(between), span(high, "dim"), gap(room - length)]
    figure = short_number(mean)
    label = next((text for text in (f"mean {figure}", figure) if len(text) + 2 <= between), "")
    before = min(max(column - len(low) - len(label) // 2, 1), between - len(label) - 1)
    middle = (" " * before + label).ljust(between)
    return [span(low, "dim"), span(middle, "soft"), span(high, "dim"), gap(room - length)]
