"""Predict, measure and update as three curves, with the gain beneath them, and the track so far where it fits."""

from probtui.core.base.functions.powers import sqrt
from probtui.core.base.numbers import as_float, is_formula
from probtui.core.derivation.kalman.walk import KalmanStage
from probtui.tui.render.charts import plot
from probtui.tui.render.drawing.arrange import GUTTER, centred_paragraph, padded
from probtui.tui.render.drawing.rounding import short_number
from probtui.tui.render.spans import Line, bar, gap, span, width

_TALLEST_PLOT = 30  # rows
_LEAST_ROWS_WITH_TRACK = 26
_TRACK_SHARE = 3  # it takes a third of the height
_LONGEST_GAUGE = 50  # cells


def draw(stage: KalmanStage, room: int, height: int) -> list[Line]:
    # With no gain yet its row is blank, so that nothing jumps.
    below = [*centred_paragraph(_moments(stage), room), [], *centred_paragraph(_gains(stage, room), room), []]
    above: list[Line] = []
    if height >= _LEAST_ROWS_WITH_TRACK:
        rows = height // _TRACK_SHARE
        above = padded(plot.draw(stage.track, room, rows) if stage.track else [], rows)
    rows = min(height - len(above) - len(below), _TALLEST_PLOT)
    curves = plot.draw(stage.plot, room, rows) if stage.plot else []
    return [*padded(above, height - len(curves) - len(below)), *curves, *below][:height]


def _moments(stage: KalmanStage) -> Line:
    """Each in the colour of its curve."""
    drawn = list(stage.plot.series) if stage.plot else []
    line: Line = []
    for label, normal in stage.curves.items():
        marker, role = plot.MARKERS[drawn.index(label)] if label in drawn else ("▲", "dim")
        text = f" {short_number(normal.mean)} ± {short_number(sqrt(normal.variance))}"
        line += [gap(GUTTER if line else 0), span(f"{marker} {label}", role), span(text, "number")]
    return line


def _gains(stage: KalmanStage, room: int) -> Line:
    line: Line = []
    for label, gain in stage.gains.items():
        line += [gap(GUTTER if line else 0), span(f"{label} = ", "heading"), span(short_number(gain), "answer")]
    if not stage.ends or any(map(is_formula, stage.gains.values())):
        return line
    (gain,), (at_zero, at_one) = stage.gains.values(), stage.ends
    left, right = span(f"{at_zero} ├", "dim"), span(f"┤ {at_one}", "dim")
    cells = min(room - width([*line, left, right]) - GUTTER, _LONGEST_GAUGE)
    return [*line, gap(GUTTER), left, bar(as_float(gain), cells), right] if cells > 0 else line
