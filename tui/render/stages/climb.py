"""The graph that is being learned, beside the best moves and the score."""

from probtui.core.derivation.from_data.climb_stage import ClimbStage
from probtui.core.learning.structure import Change
from probtui.tui.render.charts import plot
from probtui.tui.render.drawing.arrange import GUTTER, beside, centred, padded
from probtui.tui.render.graphs import sketch
from probtui.tui.render.spans import Line, cleaned_width, fitted, shortened, span

_SIDE_SHARE = 0.45  # of the width
_MOVE_ROWS = 6  # a heading, the move, its rivals and a gap; always so many, so that the plot stays still
_TALLEST_PLOT = 22  # rows


def draw(stage: ClimbStage, room: int, height: int) -> list[Line]:
    side_room = int(room * _SIDE_SHARE)
    graph_room = room - side_room - GUTTER
    graph = centred(sketch.draw(stage.graph, graph_room, height), graph_room, height)
    moves = padded(_moves(stage, side_room), _MOVE_ROWS)
    side = [*moves, *plot.draw(stage.score, side_room, min(height - len(moves), _TALLEST_PLOT))]
    return beside(padded(graph, height), side, graph_room)


def _moves(stage: ClimbStage, room: int) -> list[Line]:
    if not stage.changes:
        return []
    lines = [[span(fitted("Best moves", room - len("gain")), "heading"), span("gain", "dim")]]
    for rank, change in enumerate(stage.changes, 1):
        role = "path" if rank == 1 else "plain"
        gain = f" {change.gain:{stage.gain_format}}"
        number = span(f"{rank} ", "path" if rank == 1 else "soft")
        lines.append([number, span(_described(change, room - len(number.text) - len(gain)), role), span(gain, role)])
    return lines


def _described(change: Change, room: int) -> str:
    """Both names are cut alike, if they must be."""
    text = f"{change.kind} {change.parent} → {change.child}"
    if cleaned_width(text) > room:
        longest = (room - cleaned_width(f"{change.kind}  → ")) // 2
        parent, child = (shortened(name, longest) for name in (change.parent, change.child))
        text = f"{change.kind} {parent} → {child}"
    return fitted(text, room)
