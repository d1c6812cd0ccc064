"""The user's place in a walk."""

from collections.abc import Mapping
from typing import NamedTuple

from probtui.core.document.walk import Shortcut, View, Walk, WalkMaker
from probtui.sessions.state import State


class _Made(NamedTuple):
    state: State
    walk: Walk


class Cursor(NamedTuple):
    modes: Mapping[str, WalkMaker]
    mode: str
    number: int = 0
    focus: str | None = None
    made: _Made | None = None

    @staticmethod
    def at_start(modes: Mapping[str, WalkMaker]) -> "Cursor":
        return Cursor(modes, next(iter(modes)))

    def settled(self, state: State) -> tuple["Cursor", Walk]:
        """The walk for this state, and this cursor within its bounds."""
        made = self.made
        walk = made.walk if made and made.state is state else self.modes[self.mode](state.scene)
        number = min(max(self.number, walk.first), walk.last)
        if made and made.walk is not walk and self.number == made.walk.last:  # the result stays the result
            number = walk.last
        return self._replace(made=_Made(state, walk), number=number), walk

    def view(self, state: State) -> tuple["Cursor", View]:
        cursor, walk = self.settled(state)
        frame, modes = walk.frame(cursor.number, self.focus), list(self.modes)
        if len(modes) > 1:
            other = modes[(modes.index(self.mode) + 1) % len(modes)]
            frame = frame._replace(shortcuts=[*frame.shortcuts, Shortcut("m", other.capitalize(), f"walk {other}")])
        return cursor, View(walk, cursor.number, frame, self.focus)
