"""A line's result made ready for the screens. The work is done here, away from their thread."""

from typing import TYPE_CHECKING, NamedTuple

from probtui.core.base.errors import ProbError
from probtui.sessions.session import Session
from probtui.sessions.state import State
from probtui.sessions.views.document import frame_blocks
from probtui.sessions.views.overview import Overview
from probtui.sessions.views.result import Result
from probtui.tui.app.panes.transcript import Entry

if TYPE_CHECKING:  # the first paint does not wait for it
    from probtui.core.document.walk import View


class Reply(NamedTuple):
    result: Result
    state: State
    entry: Entry | None = None  # for the console
    frame: tuple["View", Entry] | None = None  # for the stepper
    walking: bool = False  # whether the stepper was open when the line was given
    overview: Overview | None = None  # for the panes, if it was quick to make

    @staticmethod
    def of(session: Session, result: Result, room: int, walking: bool) -> "Reply":
        view = result.view
        entry = None
        if not view:
            entry = Entry.of(result, session.state.network)
            entry.lines(room)  # the entry keeps them
        if not view and result.ok and (walking or result.opens_walk):
            try:
                view = session.view()
            except ProbError as error:
                result = Result.failed(error)
        frame = (view, Entry(frame_blocks(view.on_board, session.state.settings))) if view else None
        return Reply(result, session.state, entry, frame, walking)
