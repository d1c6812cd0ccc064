"""The lines beneath a grid of cells: where the cursor is, what is wrong there, and what the model now says."""

from probtui.core.base.numbers import board_text, decimal_text, is_formula
from probtui.core.probability.variable import Variable
from probtui.sessions.assist.table_draft import TableDraft
from probtui.sessions.views.overview import Overview
from probtui.tui.render.panes.table_editor import remainder_text
from probtui.tui.render.spans import Line, span, width


def how_to_type() -> Line:
    return [span("Type 0.3, 3/10, 30% or a parameter, then Enter. A last free cell is filled.", "note")]


def on_cursor(draft: TableDraft) -> Line:
    """The cell's full name, since the grid may have cut its headings short, or else what is wrong with its row."""
    if draft.new_parameter:
        return [span(f"{draft.new_parameter} is not a number. Enter makes it a parameter.", "soft")]
    shown = draft.shown(draft.row)
    if draft.typing is None and draft.is_unsaved(draft.row):
        reason = draft.refusals.get(draft.row) or shown.problem
        reason = reason or f"{remainder_text(shown)}. ^N normalises all; ^R rescales the other cells"
        return [span(f"✕ Not saved: {reason}.", "bad")]
    table, index = draft.table, draft.index(draft.row)
    given = ", ".join(f"{parent.name}={parent.states[state]}" for parent, state in zip(table.parents, index))
    event = f"{table.name}={table.variable.states[draft.state]}"
    return [span(f"P({event} | {given})" if given else f"P({event})", "heading")]


def posterior(variable: Variable, overview: Overview, room: int) -> Line:
    """For a screen on which the grid hides the panes."""
    chances = overview.posteriors.get(variable.name)
    if not chances:
        return []
    line = [span(f"P({variable.name} | evidence) is now" if overview.evidence else f"P({variable.name}) is now", "dim")]
    for state, chance in zip(variable.states, chances):
        number = board_text(chance) if is_formula(chance) else decimal_text(chance, overview.state.settings.digits)
        more = [span(f"  {state} ", "state"), span(number)]
        if width([*line, *more, span(" …")]) > room:
            return [*line, span(" …", "dim")]
        line += more
    return line
