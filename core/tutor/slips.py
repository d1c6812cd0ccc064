"""Mistakes that give a whole answer at once, and the order in which all mistakes are tried."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, tee
from typing import Generic, NamedTuple, TypeVar

from probtui.core.base.numbers import Number, difference, is_infinite, total
from probtui.core.probability.conditional import Row
from probtui.core.tutor.mistakes import LEAST_DIGITS, Mistake

Item = TypeVar("Item")


class Remembered(Generic[Item]):
    """Mistakes that are worked out when first needed, and only once, however many answers are marked."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._unread = iter(items)

    def __iter__(self) -> Iterator[Item]:
        self._unread, copy = tee(self._unread)
        return copy


class Slip(NamedTuple):
    """The answer that a wrong way of working gives."""

    name: str
    said: str
    rows: Sequence[Row]
    digits: int = LEAST_DIGITS

    def value_for(self, right: Sequence[Row], place: int) -> Number | None:
        """A wrong distribution may have other states than the right one."""
        if len(self.rows) == len(right):
            return self.rows[place].value
        return next((row.value for row in self.rows if row.key == right[place].key), None)


def in_order(
    right: Sequence[Row], first: Iterable[Slip], own: Sequence[Iterable[Mistake]], last: Iterable[Slip]
) -> list[Iterable[Mistake]]:
    """For each row, with the likeliest first. `own` has those of the first rows one by one, or is empty."""
    first, last = Remembered(first), Remembered(last)

    def at(slips: Iterable[Slip], place: int) -> Iterator[Mistake]:
        for slip in slips:
            value = slip.value_for(right, place)
            if value is not None:
                yield Mistake(slip.name, value, slip.said, "Result", digits=slip.digits)

    by_row = own or [() for _ in right]
    return [Remembered(chain(at(first, place), each, at(last, place))) for place, each in enumerate(by_row)]


def miscounted_times(right: Sequence[Row]) -> Iterator[Slip]:
    """Of the expected numbers of steps to a goal."""

    def shifted(steps: int) -> list[Row]:
        return [Row(key, time if time == 0 or is_infinite(time) else total((time, steps))) for key, time in right]

    yield Slip("step-miscounted", "That is one step too many: the start is no step.", shifted(1))
    yield Slip("step-miscounted", "That is one step too few: the step that arrives counts too.", shifted(-1))


def never_reached(right: Sequence[Row]) -> Slip:
    """Of the probabilities of reaching a goal."""
    rows = [Row(key, difference(1, chance)) for key, chance in right]
    return Slip("complement", "That is the probability of the opposite: of not getting there.", rows)
