"""Particles as dots: in a column for each state, or along an axis. A band for each part of a step, downwards."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Sequence

from probtui.core.base.numbers import decimal_text
from probtui.core.derivation.sequences.particle_walk import Band, ParticleStage
from probtui.core.derivation.sequences.particles import spread_evenly
from probtui.core.document.ticks import tick_step, ticks_within
from probtui.tui.render.drawing.arrange import centred, centred_line
from probtui.tui.render.drawing.canvas import DOTS_ACROSS, DOTS_DOWN, Canvas
from probtui.tui.render.drawing.rounding import short_number, tick_text
from probtui.tui.render.spans import Line, cleaned_width, fitted, shortened, span

_BANDS = 4  # before, elapse, weigh and resample
_LABELS = len("resample  ")
_HEADING_ROWS, _FOOT_ROWS = 2, 3  # the foot has the estimate, the exact answer and the legend
_NARROWEST_COLUMN, _WIDEST_COLUMN = 5, 44  # cells; with too many states for that, they lie along an axis
_TALLEST_BAND, _TALLEST_GAP = 7, 5  # rows
_FEW_DOTS = 12  # so few lie in one row, and the line of each is drawn
_MOST_LINES = 8  # of more dots
_CELLS_PER_DOT = 16  # of a band along an axis; it is thinned no further, and dots with no room spill sideways
_SMALLER = 0.95  # each try at thinning keeps this share of the dots
_TICK_ROOM = 10  # cells
_GLYPHS = ((0.6, "●"), (0.2, "∙"), (0, "⋅"))  # for a weight above this share of the largest

Place = tuple[int, int]  # a column, and a row of a band


def draw(stage: ParticleStage, room: int, height: int) -> list[Line]:
    is_in_columns = 0 < len(stage.states) <= (room - _LABELS) // _NARROWEST_COLUMN
    layout = _Columns(stage, room, height) if is_in_columns else _Axis(stage, room, height)
    canvas = Canvas(layout.right, layout.foot + _FOOT_ROWS - 1)
    layout.heading(canvas)
    for number, band in enumerate(stage.bands):
        is_now = number == stage.reached - 1
        canvas.write(0, layout.top(number) + layout.rows // 2, band.label, "rule" if is_now else "dim")
        if number < stage.reached:
            _dots(canvas, layout, band, layout.top(number), is_now)
            _paths(canvas, layout, band, number)
    if stage.reached == len(stage.bands):
        layout.summary(canvas, layout.foot, "particles", stage.estimate, "answer")
        if stage.exact:
            layout.summary(canvas, layout.foot + 1, "exact", stage.exact, "exact")
    legend = centred_line(_legend(stage, layout, room), room)
    return centred([*centred(canvas.lines(), room), legend], room, height)


class _Layout(ABC):
    """Where the dots go. `shown` says which of a band's dots there is room for."""

    right: int
    shown: Sequence[int]

    def __init__(self, stage: ParticleStage, height: int) -> None:
        self.stage, self.dots = stage, len(stage.bands[0].places)
        pitch = max((height - _HEADING_ROWS - _FOOT_ROWS) // _BANDS, 2)
        self.rows = min(pitch - max(round(pitch / 3), 1), _TALLEST_BAND, math.ceil(self.dots / _FEW_DOTS))
        self.gap = min(pitch - self.rows, _TALLEST_GAP)
        self.foot = self.top(len(stage.bands) - 1) + self.rows + 1

    def top(self, band: int) -> int:
        return _HEADING_ROWS + band * (self.rows + self.gap)

    def thinned(self, capacity: int, fewest: int) -> list[int]:
        """As many dots as leave no more than the capacity at any place across."""
        columns = [list(map(self.across, band.places)) for band in self.stage.bands]
        count = self.dots
        while True:
            shown: list[int] = spread_evenly(self.dots, count).tolist()
            fullest = max(max(Counter(band[dot] for dot in shown).values()) for band in columns)
            if fullest <= capacity or count <= fewest:
                return shown
            count = int(count * _SMALLER)

    @abstractmethod
    def across(self, value: float) -> int: ...

    @abstractmethod
    def places(self, values: Sequence[float]) -> list[Place]: ...

    @abstractmethod
    def heading(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def summary(self, canvas: Canvas, row: int, label: str, numbers: Sequence[float], role: str) -> None: ...


class _Columns(_Layout):
    def __init__(self, stage: ParticleStage, room: int, height: int) -> None:
        super().__init__(stage, height)
        self.width = min((room - _LABELS) // len(stage.states), _WIDEST_COLUMN)
        self.right = _LABELS + self.width * len(stage.states)
        self.shown = self.thinned((self.width - 1) // 2 * self.rows, fewest=1)
        self.spacing = 2  # cells from one dot to the next
        shown_if_close = self.thinned((self.width - 1) * self.rows, fewest=1)
        if len(self.shown) < stage.particles and len(shown_if_close) == stage.particles:
            self.shown, self.spacing = range(self.dots), 1  # all of them, close together, are better than most

    def across(self, value: float) -> int:
        return _LABELS + int(value) * self.width + self.width // 2

    def places(self, values: Sequence[float]) -> list[Place]:
        """Each state's dots make a block in the middle of its column."""
        totals, placed, places = Counter(values), Counter[float](), []
        for value in values:
            column, row = divmod(placed[value], self.rows)
            placed[value] += 1
            left = self.across(value) - (math.ceil(totals[value] / self.rows) - 1) * self.spacing // 2
            places.append((left + self.spacing * column, row))
        return places

    def _write(self, canvas: Canvas, row: int, texts: Sequence[str], role: str) -> None:
        for state, text in enumerate(texts):
            cut = shortened(text, self.width - 1)
            canvas.write(self.across(state) - cleaned_width(cut) // 2, row, cut, role)

    def heading(self, canvas: Canvas) -> None:
        canvas.write(0, 0, fitted(self.stage.name, _LABELS - 1), "name")
        self._write(canvas, 0, self.stage.states, "state")
        for state in range(len(self.stage.states)):
            canvas.write(_LABELS + state * self.width + 1, 1, "─" * (self.width - 1), "edge")

    def summary(self, canvas: Canvas, row: int, label: str, numbers: Sequence[float], role: str) -> None:
        canvas.write(0, row, label, "dim")
        self._write(canvas, row, [f"{number:.{min(self.width - 3, 3)}f}" for number in numbers], role)


class _Axis(_Layout):
    def __init__(self, stage: ParticleStage, room: int, height: int) -> None:
        super().__init__(stage, height)
        self.right = room
        values = [value for band in stage.bands for value in band.places]
        if stage.states:
            values = [0, len(stage.states) - 1]
        elif stage.exact:
            values.append(stage.exact[0])
        self.low, self.high = min(values), max(values)
        if math.isclose(self.low, self.high):
            margin = max(abs(self.low) / 2, 1)
            self.low, self.high = self.low - margin, self.high + margin
        self.shown = self.thinned(self.rows, max((room - _LABELS) * self.rows // _CELLS_PER_DOT, _FEW_DOTS))

    def across(self, value: float) -> int:
        share = (value - self.low) / (self.high - self.low)
        return _LABELS + round(min(max(share, 0), 1) * (self.right - _LABELS - 1))

    def places(self, values: Sequence[float]) -> list[Place]:
        """Dots of one value pile up, and those that the band cannot hold go to the nearest free cell."""
        heights = dict.fromkeys(range(_LABELS, self.right), 0)  # of the pile in each column that has room
        places = []
        for wanted in map(self.across, values):
            column = _nearest(heights, wanted)
            height = heights[column] = heights.get(column, 0) + 1
            places.append((column, self.rows - height))
            if height == self.rows:
                del heights[column]
        return places

    def heading(self, canvas: Canvas) -> None:
        canvas.write(0, 0, fitted(self.stage.name, _LABELS - 1), "name")
        canvas.write(_LABELS, 1, "─" * (self.right - _LABELS), "edge")
        step = tick_step(self.low, self.high, max((self.right - _LABELS) // _TICK_ROOM, 2))
        for value in ticks_within(self.low, self.high, max(step, 1) if self.stage.states else step):
            text = self.stage.states[int(value)] if self.stage.states else tick_text(value, step)
            text, column = shortened(text, _TICK_ROOM - 1), self.across(value)
            start = min(max(column - cleaned_width(text) // 2, _LABELS), self.right - cleaned_width(text))
            canvas.write(start, 0, text, "state")
            canvas.write(column, 1, "┬", "edge")

    def summary(self, canvas: Canvas, row: int, label: str, numbers: Sequence[float], role: str) -> None:
        """The mean with a standard deviation on each side, or the likeliest state."""
        canvas.write(0, row, label, "dim")
        if self.stage.states:
            middle, spread = float(numbers.index(max(numbers))), 0.0
            text = f"likeliest {self.stage.states[int(middle)]}: {decimal_text(max(numbers), 3)}"
        else:
            middle, spread = numbers[0], math.sqrt(numbers[1])
            text = f"{short_number(middle)} ± {short_number(spread)}"
        left, right = self.across(middle - spread), self.across(middle + spread)
        canvas.write(left, row, "├" + "─" * (right - left - 1) + "┤" if right > left else "", role)
        canvas.write(self.across(middle), row, "◆", role)
        fits = right + 2 + cleaned_width(text) <= self.right
        canvas.write(right + 2 if fits else max(left - cleaned_width(text) - 1, _LABELS), row, text, role)


def _nearest(columns: Collection[int], wanted: int) -> int:
    return min(columns, key=lambda column: abs(column - wanted), default=wanted)


def _dots(canvas: Canvas, layout: _Layout, band: Band, top: int, is_now: bool) -> None:
    places = layout.places([band.places[dot] for dot in layout.shown])
    for dot, (column, row) in zip(layout.shown, places):
        size = band.sizes[dot] if band.sizes else 1
        glyph = next((glyph for least, glyph in _GLYPHS if size > least), "×")
        role = "name" if is_now else "dim"
        if is_now and band.sizes:
            role = "soft" if size else "bad"
        elif is_now and band.origins and layout.stage.states and band.origins[dot] != band.places[dot]:
            glyph, role = "◆", "operator"
        canvas.write(column, top + row, glyph, role)


def _paths(canvas: Canvas, layout: _Layout, band: Band, number: int) -> None:
    """From where each dot was, across the gap above its band. Of many dots, a few."""
    if not band.origins:
        return
    origins = [band.origins[dot] for dot in layout.shown]
    in_order = sorted(range(len(origins)), key=origins.__getitem__)
    starts = dict(zip(in_order, layout.places(sorted(origins))))
    ends = layout.places([band.places[dot] for dot in layout.shown])
    drawn = list(range(len(ends)))
    if len(drawn) > _FEW_DOTS:
        drawn = [place for place, dot in enumerate(layout.shown) if band.origins[dot] != band.places[dot]]
        drawn = [drawn[place] for place in spread_evenly(len(drawn), _MOST_LINES)] if drawn else []
    bottom = layout.top(number) * DOTS_DOWN - 1
    for place in drawn:
        start = starts[place][0] * DOTS_ACROSS, bottom - layout.gap * DOTS_DOWN + 1
        canvas.line(start, (ends[place][0] * DOTS_ACROSS, bottom), "edge")


def _legend(stage: ParticleStage, layout: _Layout, room: int) -> Line:
    parts = []
    if len(layout.shown) < stage.particles:
        parts.append(f"{len(layout.shown)} of {stage.particles:,} particles")
    if stage.states and stage.bands[stage.reached - 1].origins:
        parts.append("● stayed  ◆ changed state")
    if any(band.sizes for band in stage.bands[: stage.reached]):
        parts.append("● heavy  ∙ lighter  ⋅ light  × no weight")
    return [span(shortened("    ".join(parts), room), "dim")]
