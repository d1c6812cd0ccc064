"""Progress as a line of text, shown only once work turns out to be long."""

import time
from collections.abc import Callable

_PATIENCE = 0.3  # seconds; shorter work would only make the line flicker
_INTERVAL = 0.1  # seconds between updates
_BAR_CELLS = 10


def stopped_text(too_late: bool) -> str:
    if too_late:
        return "Stopped, but the line had already taken effect."
    return "Stopped. The session is as it was."


class Meter:
    def __init__(self, show: Callable[[str], object]) -> None:
        self._show = show
        self._due = time.monotonic() + _PATIENCE
        self._shown = False

    def report(self, activity: str, share: float) -> None:
        now = time.monotonic()
        if now >= self._due:
            self._due = now + _INTERVAL
            self._shown = True
            bar = ("█" * round(share * _BAR_CELLS)).ljust(_BAR_CELLS, "░")
            self._show(f"{bar} {share:4.0%} {activity}")

    def clear(self) -> None:
        if self._shown:
            self._show("")
