"""What the console shows when a session is opened or resumed."""

from collections.abc import Sequence

from probtui.core.document.step import Detail
from probtui.sessions.session import Session
from probtui.sessions.storage.record import flattened
from probtui.sessions.views.result import Result
from probtui.tui.app.panes.transcript import Entry
from probtui.tui.render.spans import span

_RECALLED = 20  # lines of a loaded or resumed session that the console shows again


def opening_entries(session: Session, query: str, notices: Sequence[Result]) -> list[Entry]:
    """What the session has answered, or else an invitation to a first query."""
    network = session.state.network
    lines = flattened(session.entries, lambda entry: bool(entry.loaded and entry.loaded.is_session))
    earlier = [entry for entry in lines if not entry.result.is_blank and not entry.result.view][-_RECALLED:]
    entries = [Entry.of(entry.result, network, entry.line, Detail.NONE) for entry in earlier]
    if not any(entry.is_question for entry in earlier):
        invitation = [span("Try ", "dim"), span(query, "code", query), span(": Enter runs it.", "dim")]
        entries = [*entries[1:], Entry([], invitation)]
    if notices:  # as one entry, since the console scrolls to the top of its last
        entries.append(Entry([block for notice in notices for block in notice.document()]))
    return entries
