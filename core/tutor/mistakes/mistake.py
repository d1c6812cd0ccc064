"""A mistake and the number that it gives. Each is worked out only when an answer is compared with it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, tee
from typing import Generic, NamedTuple, TypeVar

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Equation, Expression
from probtui.core.base.numbers import Number
from probtui.core.probability.conditional import Row

Item = TypeVar("Item")

LEAST_DIGITS = 2  # with fewer significant digits, a wrong method rounds to the same number too often
NEAR_MISS_DIGITS = 3  # for a mistake with many variants, or one that moves the answer only a little
DIAGNOSED_ROWS = 12  # of an answer; a mistake that explains so many explains them all
MOST_TRIED_SINGLY = 8  # conditions that are left out or misread one at a time; each costs the whole question again


class Mistake(NamedTuple):
    """What a wrong way of working gives for one number."""

    name: str
    value: Number
    said: str  # the explanation
    rule: str = "Result"  # the step at which the two ways part
    wrong: Expression | Equation | None = None
    right: Expression | Equation | None = None
    digits: int = LEAST_DIGITS  # how many must be typed before a match means something


MistakesByRow = Sequence[Iterable[Mistake]]  # for each of an answer's first rows, with the likeliest first


class WrongAnswer(NamedTuple):
    """What a wrong way of working gives for all the rows at once."""

    name: str
    said: str
    rows: Sequence[Row]
    digits: int = LEAST_DIGITS

    def value_for(self, right: Sequence[Row], place: int) -> Number | None:
        """A wrong distribution may have other states than the right one."""
        if len(self.rows) == len(right):
            return self.rows[place].value
        return next((row.value for row in self.rows if row.key == right[place].key), None)


class Remembered(Generic[Item]):
    """Mistakes that are worked out when first needed, and only once, however many answers are marked."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._unread = iter(items)

    def __iter__(self) -> Iterator[Item]:
        self._unread, copy = tee(self._unread)
        return copy


def where_defined(*kinds: Iterable[Item]) -> Iterator[Item]:
    """Each kind in turn. A mistake that has no result, as when it divides by 0, cannot be the one that was made."""
    for kind in kinds:
        with suppress(ProbError):
            yield from kind


def by_row(
    right: Sequence[Row], first: Iterable[WrongAnswer], own: MistakesByRow = (), last: Iterable[WrongAnswer] = ()
) -> MistakesByRow:
    """For each row: its number in the `first` wrong answers, then its `own` mistakes, then its number in the `last`."""
    first, last = Remembered(first), Remembered(last)

    def at(answers: Iterable[WrongAnswer], place: int) -> Iterator[Mistake]:
        for answer in answers:
            value = answer.value_for(right, place)
            if value is not None:
                yield Mistake(answer.name, value, answer.said, digits=answer.digits)

    rows = own or [() for _ in right]
    return [Remembered(chain(at(first, place), mistakes, at(last, place))) for place, mistakes in enumerate(rows)]
