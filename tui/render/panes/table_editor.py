"""A table as a grid of cells to type in. Only the part in sight is drawn, under headings that stay."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.numbers import Number, as_float, difference, is_formula
from probtui.core.base.words import counted
from probtui.core.document.pictures import cell_text, missing_text
from probtui.core.probability.cpd import CPD
from probtui.sessions.assist.row_draft import RowDraft
from probtui.sessions.assist.table_draft import TableDraft
from probtui.tui.render.spans import Line, Span, cells, cleaned_width, fitted, gap, shortened, span

HEADING_ROWS = 2

# In cells.
_NAME_WIDTHS = (24, 14, 10, 7, 5, 4, 3, 2, 1)  # for the parents, tried in turn
_SHORTEST_NAME = 4  # that has room for an ellipsis
_NUMBER_WIDTH = 9
_LONGEST_FRACTION = 6  # a longer one is hard to compare with the decimals round it
_WIDEST_STATE = 14
_BAR_WIDTH = 8
_VERDICT_WIDTH = 19
_MARGIN = 2  # for the mark of the cursor's row
_RULE = " │"
_SIDE = _MARGIN + 2 * len(_RULE) + 1 + _BAR_WIDTH + 1 + _VERDICT_WIDTH  # all but the names and the numbers
_CELL_FRAME = 2  # the brackets round the cursor's cell
_STATES_WANTED = 2  # in sight, before the parents' names get any more room


class Place(NamedTuple):
    """What a click on a cell means."""

    row: int
    state: int


class Window(NamedTuple):
    """The part in sight, and the widths of its columns."""

    rows: range
    states: range
    parent_widths: Sequence[int]
    cell_width: int


def _cell_width(table: CPD) -> int:
    return max(_NUMBER_WIDTH, min(max(map(cleaned_width, table.variable.states)), _WIDEST_STATE))


def _parent_widths(table: CPD, longest: int) -> list[int]:
    """Only for a proposition does an initial tell the states apart."""
    widths = []
    for parent in table.parents:
        most = max(longest, _SHORTEST_NAME) if parent.truth is None else longest
        widths.append(min(max(map(cleaned_width, (parent.name, *parent.states))), most))
    return widths


def _taken(parent_widths: Sequence[int]) -> int:
    return _SIDE + sum(each + 1 for each in parent_widths)


def full_width(table: CPD) -> int:
    return _taken(_parent_widths(table, _NAME_WIDTHS[0])) + table.variable.size * (_cell_width(table) + _CELL_FRAME)


def window(draft: TableDraft, before: Window | None, room: int, height: int) -> Window:
    """It holds the cursor, and has moved as little as it can."""
    table, cell_width = draft.table, _cell_width(draft.table)
    for longest in _NAME_WIDTHS:
        parent_widths = _parent_widths(table, longest)
        fitting = (room - _taken(parent_widths)) // (cell_width + _CELL_FRAME)
        if fitting >= min(_STATES_WANTED, table.variable.size):
            break
    rows = _holding(draft.row, before.rows.start if before else 0, height - HEADING_ROWS, draft.row_count)
    states = _holding(draft.state, before.states.start if before else 0, fitting, table.variable.size)
    return Window(rows, states, parent_widths, cell_width)


def _holding(place: int, start: int, length: int, count: int) -> range:
    length = min(max(length, 1), count)
    start = max(min(start, place, count - length), place - length + 1)
    return range(start, start + length)


def part_text(draft: TableDraft, seen: Window) -> str:
    """Which part is in sight, if not the whole, and how many rows are wrong, since they may be out of sight."""
    parts = []
    for noun, part, count in (("row", seen.rows, draft.row_count), ("state", seen.states, draft.table.shape[-1])):
        if len(part) < count:
            places = f"{noun}s {part.start + 1:,}–{part.stop:,}" if len(part) > 1 else f"{noun} {part.stop:,}"
            parts.append(f"{places} of {count:,}")
    if draft.unsaved:
        parts.append(f"{counted(len(draft.unsaved), 'row')} not saved")
    return " · ".join(parts)


def draw(draft: TableDraft, seen: Window) -> list[Line]:
    return [*_headings(draft, seen), *(_row(draft, row, seen) for row in seen.rows)]


def _headings(draft: TableDraft, seen: Window) -> list[Line]:
    table, states = draft.table, seen.states
    names = [_label(parent.name, room, "heading") for parent, room in zip(table.parents, seen.parent_widths)]
    labels = [
        span(f" {_right(table.variable.states[state], seen.cell_width)} ", "name", Place(draft.row, state))
        for state in states
    ]
    before, after = span(_RULE, "edge"), span(_RULE, "edge")
    if states.start:
        before = span(" ◀", "keyword", Place(draft.row, states.start - 1))
    if states.stop < table.variable.size:
        after = span(" ▶", "keyword", Place(draft.row, states.stop))
    missing = span(f" {missing_text(table)}", "soft") if table.missing_rows else span(" complete", "dim")
    left = "─" * (_taken(seen.parent_widths) - _SIDE + _MARGIN + 1)
    middle = "─" * (len(states) * (seen.cell_width + _CELL_FRAME) + 1)
    right = "─" * (_BAR_WIDTH + _VERDICT_WIDTH + 2)
    return [
        [gap(_MARGIN), *names, before, *labels, after, missing],
        [span(f"{left}┼{middle}┼{right}", "edge")],
    ]


def _label(name: str, room: int, role: str, link: Place | None = None) -> Span:
    """In the narrowest columns, an ellipsis would leave nothing of the name."""
    is_cramped = room < _SHORTEST_NAME and name.isascii()
    return span(f"{fitted(name[:room] if is_cramped else name, room)} ", role, link)


def _right(text: str, room: int) -> str:
    text = shortened(text, room)
    return " " * (room - cells(text)) + text


def _row(draft: TableDraft, row: int, seen: Window) -> Line:
    shown, is_current = draft.shown(row), row == draft.row
    line = [span("▸ ", "keyword") if is_current else gap(_MARGIN)]
    for parent, state, room in zip(draft.table.parents, draft.index(row), seen.parent_widths):
        line.append(_label(parent.states[state], room, "good" if is_current else "state", Place(row, draft.state)))
    line.append(span(_RULE, "edge"))
    values = shown.values
    for state in seen.states:
        cell, place = shown.cells[state], Place(row, state)
        if cell.problem:
            text, role = cell.text, "bad"
        else:
            text, role = _number(values[state], seen.cell_width), "plain" if cell.text else "supposed"
        if place != (draft.row, draft.state):
            line.append(span(f" {_right(text, seen.cell_width)} ", role, place))
        elif draft.typing is None:
            line.append(span(f"[{_right(text, seen.cell_width)}]", "tab", place))
        else:
            line.append(span(f"[{_right(draft.typing[1 - seen.cell_width :] + '_', seen.cell_width)}]", "lit", place))
    return [*line, span(_RULE, "edge"), gap(1), *_sum_bar(shown), gap(1), _verdict(draft, row, shown)]


def _number(value: Number | None, room: int) -> str:
    """A number that is cut short would mislead, so one that is too long is rounded."""
    text = cell_text(value)
    longest = min(room, _LONGEST_FRACTION) if "/" in text else room
    if value is None or is_formula(value) or len(text) <= longest:
        return text
    for digits in (4, 2, 1):
        text = f"≈{as_float(value):.{digits}g}"
        if len(text) <= room:
            break
    return text


def _sum_bar(shown: RowDraft) -> Line:
    """Thin, so that the bars of neighbouring rows stay apart. It is full only if nothing is left."""
    if shown.is_whole:
        return [span("━" * _BAR_WIDTH, "state")]
    remainder = shown.remainder
    filled = 0 if is_formula(remainder) else int(_BAR_WIDTH * (1 - as_float(max(remainder, 0))))
    return [span("━" * filled, "bad" if shown.is_wrong else "soft"), span("┄" * (_BAR_WIDTH - filled), "edge")]


def _verdict(draft: TableDraft, row: int, shown: RowDraft) -> Span:
    is_typing = row == draft.row and draft.typing is not None
    if shown.problem:
        return span("…", "dim") if is_typing else span("✕ not understood", "bad")
    if row in draft.refusals and not is_typing:
        return span("✕ refused", "bad")
    if shown.is_whole:
        return span("✓", "good")
    if shown.is_blank:
        return span("missing", "soft")
    text = remainder_text(shown)
    return span(fitted(f"✕ {text}", _VERDICT_WIDTH), "bad") if shown.is_wrong else span(text, "soft")


def remainder_text(shown: RowDraft) -> str:
    remainder, room = shown.remainder, _VERDICT_WIDTH - len("✕  too much")
    if not is_formula(remainder) and remainder < 0:
        return f"{_number(difference(0, remainder), room)} too much"
    return f"{_number(remainder, room)} left"
