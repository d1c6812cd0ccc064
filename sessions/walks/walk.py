"""One stepper for every algorithm that can be watched: a walk has frames, and a cursor points at one."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from probtui.core.document.figures import Drawing
from probtui.core.document.step import Claim, Step
from probtui.core.probability.events import Event

if TYPE_CHECKING:
    from probtui.sessions.state import State


class Shortcut(NamedTuple):
    """A key of the walk's screen, and the line that it types."""

    key: str
    label: str
    line: str


class Frame(NamedTuple):
    title: str
    content: Sequence[Claim | Step]
    picture: Drawing | None = None
    shortcuts: Sequence[Shortcut] = ()


class Walk:
    """Frames are made on demand, so a walk may have millions. `focus` is the box that the user has selected."""

    title = ""
    unit = "round"
    first, last = 0, 0
    focusable: Sequence[str] = ()

    def frame(self, number: int, focus: str | None) -> Frame:
        raise NotImplementedError

    def find(self, events: Sequence[Event]) -> int | None:
        """The frame that shows this assignment, if the walk has such frames."""
        return None


WalkMaker = Callable[["State"], Walk]


class Cursor(NamedTuple):
    """Where the user is. A walk is made from the state, so it follows a change of evidence."""

    modes: Mapping[str, WalkMaker]
    mode: str
    number: int = 0
    focus: str | None = None
    made: "tuple[State, Walk] | None" = None

    def settled(self, state: "State") -> tuple["Cursor", Walk]:
        """The walk for this state, and this cursor within its bounds."""
        walk = self.made[1] if self.made and self.made[0] is state else self.modes[self.mode](state)
        at_end = (
            self.made and self.made[1] is not walk and self.number == self.made[1].last
        )  # the result stays the result
        return self._replace(
            made=(state, walk), number=walk.last if at_end else min(max(self.number, walk.first), walk.last)
        ), walk

    def view(self, state: "State") -> tuple["Cursor", "View"]:
        cursor, walk = self.settled(state)
        frame, modes = walk.frame(cursor.number, self.focus), list(self.modes)
        if len(modes) > 1:
            other = modes[(modes.index(self.mode) + 1) % len(modes)]
            frame = frame._replace(shortcuts=[*frame.shortcuts, Shortcut("m", other.capitalize(), f"walk {other}")])
        return cursor, View(walk, cursor.number, frame, self.focus)


class View(NamedTuple):
    """A frame, and where it stands in its walk."""

    walk: Walk
    number: int
    frame: Frame
    focus: str | None

    @property
    def place(self) -> str:
        return f"{self.walk.unit} {self.number:,} of {self.walk.last:,}"
