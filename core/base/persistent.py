"""A mapping that is cheap to extend without changing it.

Each line makes a new state and `undo` keeps the old ones, so copying a whole dictionary for each of 10,000 typed rows
would take quadratic time and memory.
"""

import math
from collections.abc import Iterator, Mapping, ValuesView
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_CHEAP_COPY = 64  # entries; a dictionary this small is quicker to copy than to share


def extended(mapping: Mapping[Key, Value], changes: Mapping[Key, Value]) -> Mapping[Key, Value]:
    """Like `{**mapping, **changes}`, but sharing most of its entries with `mapping`."""
    shared, recent = (mapping.shared, mapping.recent) if isinstance(mapping, _Layered) else (mapping, {})
    recent = {**recent, **changes}
    if len(shared) < _CHEAP_COPY or len(recent) > math.isqrt(len(shared)):
        return {**shared, **recent}
    added = sum(key not in mapping for key in changes)
    return _Layered(shared, recent, len(mapping) + added)


class _Layered(Mapping[Key, Value]):
    """A few recent entries on top of many shared ones."""

    def __init__(self, shared: Mapping[Key, Value], recent: dict[Key, Value], size: int) -> None:
        self.shared = shared
        self.recent = recent
        self._size = size

    def __getitem__(self, key: Key) -> Value:
        return self.recent[key] if key in self.recent else self.shared[key]

    def __contains__(self, key: object) -> bool:
        return key in self.recent or key in self.shared

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Key]:
        yield from self.shared
        yield from (key for key in self.recent if key not in self.shared)

    def values(self) -> ValuesView[Value]:
        return {**self.shared, **self.recent}.values()
