"""An answer with a few numbers for each time. It is an array, and a row is made only when it is read."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import overload

from probtui.core.base.lazy_sequence import LazySequence
from probtui.core.base.numbers import Array
from probtui.core.probability.conditional import Row


class TimeRows(Sequence[Row]):
    """`array[i, j]` is the value of the row whose key is `times[i]` and `labels[j]`."""

    def __init__(self, times: range, labels: Sequence[str], array: Array) -> None:
        self.times, self.labels, self.array = times, labels, array

    def __len__(self) -> int:
        return self.array.size

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        step, place = divmod(range(len(self))[index], len(self.labels))
        return Row((str(self.times[step]), self.labels[place]), self.array.item(step, place))

    def __iter__(self) -> Iterator[Row]:
        return map(Row, product(map(str, self.times), self.labels), self.array.ravel().tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(self.times)


class PathRow(LazySequence[Row]):
    """The one row of a best path. `array[i, j]` is the number of the jth variable's state at the ith time."""

    def __init__(self, array: Array, make: Callable[[], Row]) -> None:
        super().__init__(lambda: [make()])
        self.array = array

    def __len__(self) -> int:
        return 1
