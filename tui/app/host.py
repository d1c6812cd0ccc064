"""What the start screen, the file picker, the palette and a lesson need of the app."""

from typing import TYPE_CHECKING, Protocol

from textual.screen import Screen

from probtui.sessions.session import Session
from probtui.tui.app.background import Background
from probtui.tui.app.messages import RunLine
from probtui.tui.app.reply import Reply
from probtui.tui.app.screens.workbench import Workbench

if TYPE_CHECKING:  # the first paint does not wait for the walks' screen
    from probtui.tui.app.screens.stepper import Stepper


class Host(Protocol):
    session: Session
    workbench: Workbench
    background: Background

    @property
    def stepper(self) -> "Stepper": ...

    @property
    def screen(self) -> Screen[object]: ...

    def on_run_line(self, message: RunLine) -> None: ...

    def leave_walk(self) -> None: ...

    def present(self, reply: Reply) -> None: ...
