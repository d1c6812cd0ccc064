"""A trellis: a column for each time, a row for each state, and lines of dots between them."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.numbers import as_float
from probtui.core.derivation.sequences.trellis_stage import Arc, Column, Node, TrellisStage
from probtui.tui.render.drawing.arrange import centred, centred_paragraph
from probtui.tui.render.drawing.canvas import DOTS_ACROSS, DOTS_DOWN, Canvas
from probtui.tui.render.drawing.rounding import short_number
from probtui.tui.render.spans import Line, bar, cells, cleaned_width, fitted, shortened, span

# Each look's role and the dots from one to the next, in the order of drawing.
_ARCS = {"faint": ("edge", 4), "rival": ("soft", 2), "plain": ("name", 1), "lit": ("path", 1)}
_NODES = {"faint": ("○", "dim"), "plain": ("●", "title"), "lit": ("◆", "lit")}

# In cells.
_LONGEST_STATE = 14
_WIDEST_NODE = 14
_LEAST_NODE = len("● 0.1234")
_LEAST_SPAN, _MOST_SPAN = 7, 20  # between two columns, for the lines
_SPAN_SHARE = 0.1  # of the width, at least
_MOST_ROWS_APART = 10
_ROWS_APART_IN_BANDS = 6  # at least
_LEGEND_ROWS = 2
_HEADER_ROWS = 3  # the time, what was seen, and a gap
_FOOTER_ROWS = 2  # a bar, and the column's remark
_MOST_STATES_WITH_CHANCES = 3  # with more, the numbers on the lines would run into each other
_ROWS_FOR_CHANCES = 4  # between states
_CHANCE_PLACE = 0.27  # along its line, clear of the crossing in the middle


class _Spacing(NamedTuple):
    margin: int  # for the names of the states
    node_room: int
    pitch: int  # from one column to the next
    apart: int  # rows from one state to the next


def draw(stage: TrellisStage, room: int, height: int) -> list[Line]:
    """On a tall screen it goes on in further bands, each of which begins with the last column of the one above."""
    margin = min(max(map(cleaned_width, [*stage.states, "seen"])), _LONGEST_STATE) + 2
    longest = max(cells(_text(node)) for column in stage.columns for node in column.nodes)
    node_room = min(max(longest, _LEAST_NODE), _WIDEST_NODE)
    width_for_steps = room - margin - node_room
    steps = max(width_for_steps // (node_room + max(_LEAST_SPAN, int(room * _SPAN_SHARE))), 1)  # in a band

    rows = height - _LEGEND_ROWS
    trim = _HEADER_ROWS + _FOOTER_ROWS
    states = stage.states[: max(rows - trim, 1)]
    gaps = max(len(states) - 1, 1)
    most_bands = max(rows // (trim + _ROWS_APART_IN_BANDS * gaps + 2), 1)
    columns = _window(stage, steps * most_bands + 1)
    bands = [columns[first : first + steps + 1] for first in range(0, max(len(columns) - 1, 1), steps)]
    pitch = min(width_for_steps // max(len(bands[0]) - 1, 1), node_room + _MOST_SPAN)
    apart = max(min(((rows + 1) // len(bands) - trim - 2) // gaps, _MOST_ROWS_APART), 1)

    lines: list[Line] = []
    for band in bands:
        lines += [[], *_band(stage, band, states, _Spacing(margin, node_room, pitch, apart))]
    legend = centred_paragraph([span(_legend(stage, columns, len(states)), "dim")], room)
    return centred([*centred(lines[1:], room), *legend], room, height)


def _band(stage: TrellisStage, columns: Sequence[Column], states: Sequence[str], spacing: _Spacing) -> list[Line]:
    margin, node_room, pitch, apart = spacing
    last_row = _HEADER_ROWS + apart * (len(states) - 1)
    canvas = Canvas(margin + pitch * (len(columns) - 1) + node_room, last_row + 1 + _FOOTER_ROWS)
    canvas.write(0, 0, "time", "dim")
    canvas.write(0, 1, "seen", "dim")
    for state, name in enumerate(states):
        canvas.write(0, _HEADER_ROWS + apart * state, fitted(name, margin - 1), "state")

    for place, column in enumerate(columns):
        left = margin + pitch * place
        if place:
            arcs = [arc for arc in column.arcs if max(arc.source, arc.target) < len(states)]
            has_chances = len(states) <= _MOST_STATES_WITH_CHANCES and apart >= _ROWS_FOR_CHANCES
            _draw_arcs(canvas, arcs, range(left - pitch + node_room + 1, left), apart, has_chances)
        is_now = column.time == stage.now
        time = f"[{column.time}]" if is_now else str(column.time)
        canvas.write(left, 0, time.center(node_room), "keyword" if is_now else "dim")
        seen = shortened(column.seen, min(pitch - 1, canvas.columns - left))
        canvas.write(left, 1, seen.center(node_room), "observed")
        canvas.write(left, canvas.rows - 1, column.remark.center(node_room), "dim")
        for state, node in enumerate(column.nodes[: len(states)]):
            _draw_node(canvas, node, left, _HEADER_ROWS + apart * state, node_room, stage.has_bars and apart > 1)
    return canvas.lines()


def _window(stage: TrellisStage, most: int) -> Sequence[Column]:
    """As many as fit, around the present one."""
    now = stage.now - stage.columns[0].time
    first = max(min(now - most // 2, len(stage.columns) - most), 0)
    return stage.columns[first : first + most]


def _legend(stage: TrellisStage, columns: Sequence[Column], states: int) -> str:
    parts = []
    if len(columns) < len(stage.times):
        parts.append(f"times {columns[0].time:,} to {columns[-1].time:,}: {len(columns)} of {len(stage.times):,}")
    if states < stage.state_count:
        parts.append(f"{states} of {stage.state_count:,} states")
    return " · ".join([*parts, stage.legend])


def _text(node: Node) -> str:
    marker, _ = _NODES[node.look]
    return "" if node.value is None else f"{marker} {short_number(node.value)}"


def _draw_node(canvas: Canvas, node: Node, left: int, row: int, room: int, has_bar: bool) -> None:
    if node.value is None:
        canvas.write(left + room // 2 - 1, row, "○", "edge")
        return
    _, role = _NODES[node.look]
    canvas.write(left, row, fitted(_text(node), room), role)
    if has_bar:
        canvas.write(left, row + 1, bar(as_float(node.value), room).text, "bar")


def _draw_arcs(canvas: Canvas, arcs: Sequence[Arc], columns: range, apart: int, has_chances: bool) -> None:
    def dot(column: int, state: int) -> tuple[int, int]:
        return column * DOTS_ACROSS, (_HEADER_ROWS + apart * state) * DOTS_DOWN + 1

    for arc in sorted(arcs, key=lambda arc: list(_ARCS).index(arc.look)):
        role, every = _ARCS[arc.look]
        canvas.line(dot(columns.start, arc.source), dot(columns.stop - 1, arc.target), role, every)
        if has_chances and arc.chance is not None:
            text = short_number(arc.chance)
            row = _HEADER_ROWS + apart * (arc.source + _CHANCE_PLACE * (arc.target - arc.source))
            column = columns.start + max(round(_CHANCE_PLACE * len(columns)) - len(text) // 2, 0)
            canvas.write(column, round(row), text, role)
