"""Where the mass of a variable with many whole-number states lies, in bins that any medium can draw."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from probtui.core.base.numbers import Number, as_float, is_formula
from probtui.core.probability.spans import Span, is_wide

_THIN_TAIL = 0.0005  # so much of the mass may lie beyond each end; no bar could show it
_TIDY_WIDTHS = (1, 2, 3, 4, 5)  # of a bin, times any power of ten
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")


class Bin(NamedTuple):
    low: int
    high: int
    states: range  # those that lie in it
    mass: float
    prior: float


def rising_values(states: tuple[str, ...]) -> tuple[int, ...]:
    """The states as whole numbers, if they are that and in order; and otherwise none.

    A wide state at either end is placed at its inner end. It gives the histogram no mean.
    """
    if len(states) > 1 and isinstance(states[-1], Span):
        first = str(states[0].high) if isinstance(states[0], Span) else states[0]
        return _rising_values((first, *states[1:-1], str(states[-1].low)))
    return _rising_values(states)


@lru_cache(maxsize=256)
def _rising_values(states: tuple[str, ...]) -> tuple[int, ...]:
    if not all(map(_WHOLE.fullmatch, states)):
        return ()
    values = tuple(map(int, states))
    return values if all(low < high for low, high in pairwise(values)) else ()


class Histogram(NamedTuple):
    values: Sequence[int]
    masses: Sequence[float]
    priors: Sequence[float] = ()  # what the masses moved from
    states: Sequence[str] = ()

    @staticmethod
    def of(states: tuple[str, ...], masses: Sequence[Number], priors: Sequence[Number] = ()) -> "Histogram | None":
        """None, unless the states are whole numbers and the masses are known numbers."""
        values = rising_values(states)
        if not values or not masses or any(map(is_formula, (*masses, *priors))):
            return None
        return Histogram(values, [as_float(mass) for mass in masses], [as_float(prior) for prior in priors], states)

    @property
    def has_mean(self) -> bool:
        return not any(map(is_wide, (*self.states[:1], *self.states[-1:])))

    def ends(self, each: Bin) -> tuple[str, str]:
        """As they are written. Either may be that of a wide state."""
        low, high = str(each.low), str(each.high)
        if not self.states or not each.states:
            return low, high
        if each.states.start == 0 and is_wide(self.states[0]) and self.masses[0]:
            low = f"≤{low}"
        if each.states.stop == len(self.states) and is_wide(self.states[-1]):
            high = f"{high}+"
        return low, high

    @property
    def mean(self) -> float:
        return math.fsum(value * mass for value, mass in zip(self.values, self.masses))

    @property
    def deviation(self) -> float:
        mean = self.mean
        return math.sqrt(math.fsum((value - mean) ** 2 * mass for value, mass in zip(self.values, self.masses)))

    @property
    def mode(self) -> int:
        """The likeliest state."""
        return max(range(len(self.masses)), key=self.masses.__getitem__)

    def bins(self, most: int) -> list[Bin]:
        """Of equal width. They cover every state if each can have its own, and otherwise all but the thin tails."""
        low, high = self.values[0], self.values[-1]
        if high - low >= most:
            ends = [self.values[state] for masses in (self.masses, self.priors) if masses for state in _bulk(masses)]
            low, high = min(ends), max(ends)
        widths = (tidy * 10**power for power in count() for tidy in _TIDY_WIDTHS)
        width = next(width for width in widths if high // width - low // width < max(most, 2))
        return [self._bin(start, start + width - 1) for start in range(low // width * width, high + 1, width)]

    def _bin(self, low: int, high: int) -> Bin:
        first, stop = bisect_left(self.values, low), bisect_left(self.values, high + 1)
        mass, prior = math.fsum(self.masses[first:stop]), math.fsum(self.priors[first:stop])
        return Bin(max(low, self.values[0]), min(high, self.values[-1]), range(first, stop), mass, prior)


def _bulk(masses: Sequence[float]) -> tuple[int, int]:
    """The first and the last state that are not in a thin tail."""
    sums = list(accumulate(masses))
    return bisect_left(sums, sums[-1] * _THIN_TAIL), bisect_left(sums, sums[-1] * (1 - _THIN_TAIL))
