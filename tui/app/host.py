"""What the start screen, the file picker and a lesson need of the app."""

from typing import TYPE_CHECKING, Protocol

from textual.screen import Screen

from probtui.sessions.session import Session
from probtui.tui.app.messages import Compute, RunLine, Work
from probtui.tui.app.reply import Reply
from probtui.tui.app.screens.workbench import Workbench

if TYPE_CHECKING:  # the first paint does not wait for the walks' screen
    from probtui.tui.app.screens.stepper import Stepper


class Host(Protocol):
    session: Session
    workbench: Workbench

    @property
    def stepper(self) -> "Stepper": ...

    @property
    def screen(self) -> Screen[object]: ...

    def on_run_line(self, message: RunLine) -> None: ...

    def on_compute(self, message: Compute) -> None: ...

    def present(self, reply: Reply) -> None: ...

    def start_listing(self, work: Work) -> None:
        """On a worker of its own, so that no line waits for a folder."""

    def cancel_lines(self) -> None: ...
