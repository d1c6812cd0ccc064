"""A sequence that may never be read, and is slow to make."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, overload

Item = TypeVar("Item")


class LazySequence(Sequence[Item]):
    """Made when it is first read. It then lets go of its maker, and of any model which that holds."""

    def __init__(self, make: Callable[[], Sequence[Item]]) -> None:
        self._source: Callable[[], Sequence[Item]] | Sequence[Item] = make

    @property
    def _items(self) -> Sequence[Item]:
        source = self._source
        self._source = items = source() if callable(source) else source
        return items

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | Sequence[Item]:
        return self._items[index]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(self._items)
