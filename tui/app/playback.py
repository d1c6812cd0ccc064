"""A walk that plays by itself, at a chosen speed."""

from collections.abc import Callable

from textual.timer import Timer
from textual.widget import Widget

_SPEEDS = (0.5, 1, 2, 4, 8, 32, 128)  # frames a second
_MOST_DRAWN = 8  # frames a second; faster play leaves some out


class Playback:
    def __init__(self, screen: Widget, advance: Callable[[str], object], changed: Callable[[], object]) -> None:
        """`advance` gets the line of each tick, and `changed` is told when the controls need drawing again."""
        self._screen = screen
        self._advance = advance
        self._changed = changed
        self._timer: Timer | None = None
        self.speed = 2.0

    @property
    def is_playing(self) -> bool:
        return self._timer is not None

    def play(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self._screen.set_interval(1 / min(self.speed, _MOST_DRAWN), self.tick)
        self._changed()

    def pause(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
            self._changed()

    def tick(self) -> None:
        distance = int(self.speed / _MOST_DRAWN)
        self._advance(f"next {distance}" if distance > 1 else "next")

    def change_speed(self, step: int) -> None:
        place = min(max(_SPEEDS.index(self.speed) + step, 0), len(_SPEEDS) - 1)
        self.speed = _SPEEDS[place]
        if self.is_playing:
            self.play()
        self._changed()

    def cycle_speed(self) -> None:
        """After the fastest comes the slowest."""
        self.change_speed(1 if self.speed < _SPEEDS[-1] else -len(_SPEEDS))
