"""The changes that `undo` can take back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from probtui.sessions.state import State
from probtui.sessions.storage.record import Entry

UNDO_DEPTH = 500


@dataclass(eq=False, repr=False, slots=True)
class _Link:
    """One change, on top of those before it."""

    entry: Entry
    earlier: "_Link | None"


class Changes(NamedTuple):
    """A stack that is never altered, so a line that fails or is stopped cannot leave it half popped."""

    latest: _Link | None = None
    length: int = 0
    states: tuple[State, ...] = ()  # the state before each of the latest changes, oldest first

    def with_change(self, entry: Entry, before: State) -> "Changes":
        return Changes(_Link(entry, self.latest), self.length + 1, (*self.states, before)[-UNDO_DEPTH:])

    def without_last(self, count: int) -> tuple[tuple[Entry, ...], "Changes"]:
        """The latest changes, newest first, and those that remain."""
        taken: list[Entry] = []
        link = self.latest
        while link and len(taken) < count:
            taken.append(link.entry)
            link = link.earlier
        return tuple(taken), Changes(link, self.length - count, self.states[:-count])

    def newest_first(self) -> Iterator[Entry]:
        link = self.latest
        while link:
            yield link.entry
            link = link.earlier


class Undoing(NamedTuple):
    undone: tuple[Entry, ...]
    remaining: Changes
