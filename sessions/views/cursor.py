"""The user's place in a walk."""

from collections.abc import Mapping
from typing import NamedTuple

from probtui.core.document.walk import Shortcut, View, Walk, WalkMaker
from probtui.sessions.state import State
from probtui.sessions.views.notation import frame_caption


class _Made(NamedTuple):
    """A walk, kept for as long as the state is the one that it was made for."""

    state: State
    walk: Walk


class Cursor(NamedTuple):
    modes: Mapping[str, WalkMaker]  # the ways to watch one answer
    mode: str
    number: int = 0  # of the frame
    focus: str | None = None
    made: _Made | None = None

    @staticmethod
    def at_start(modes: Mapping[str, WalkMaker]) -> "Cursor":
        return Cursor(modes, next(iter(modes)))

    def at(self, number: int) -> "Cursor":
        return self._replace(number=number)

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
        frame = walk.frame(cursor.number, self.focus)
        if len(self.modes) > 1:
            frame = frame._replace(shortcuts=[*frame.shortcuts, self._next_mode()])
        view = View(walk, cursor.number, frame, self.focus)
        return cursor, view._replace(frame=frame._replace(caption=frame_caption(view, state.settings)))

    def _next_mode(self) -> Shortcut:
        modes = list(self.modes)
        following = modes[(modes.index(self.mode) + 1) % len(modes)]
        return Shortcut("m", following.capitalize(), f"walk {following}")
