"""The values that facts allow a probability: intervals, whose ends may be open, and which may be single points."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.algebra.algebraic_numbers import Algebraic
from probtui.core.base.numbers import Real

POSSIBLE = "possible"  # labels a value that is only an example

_TRIAL_SHARES = (Fraction(3, 17), Fraction(13, 17))  # of the way through a range; no textbook's number falls on these


class Span(NamedTuple):
    low: Algebraic
    high: Algebraic
    has_low: bool = True  # whether the end is reached, and not just approached
    has_high: bool = True

    @property
    def is_point(self) -> bool:
        return self.low == self.high


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Their union, in order and with a gap between each and the next."""
    union: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.low, not span.has_low)):
        if not union or _is_gap(union[-1], span):
            union.append(span)
        elif (union[-1].high, union[-1].has_high) < (span.high, span.has_high):
            union[-1] = union[-1]._replace(high=span.high, has_high=span.has_high)
    return tuple(union)


def _is_gap(before: Span, after: Span) -> bool:
    if before.high == after.low:
        return not before.has_high and not after.has_low
    return before.high < after.low


class Values(NamedTuple):
    """Each of these is proved to agree with the facts."""

    spans: tuple[Span, ...]
    are_all: bool  # whether it is proved that no other does

    @property
    def is_open(self) -> bool:
        return bool(self.spans) and self.spans[0].low < self.spans[-1].high

    @property
    def is_decided(self) -> bool:
        return self.are_all or self.is_open

    @property
    def is_impossible(self) -> bool:
        """Whether the facts rule out the condition."""
        return self.are_all and not self.spans

    @property
    def is_interval(self) -> bool:
        """Whether they are all the numbers between two ends, which may be the same."""
        return self.are_all and len(self.spans) == 1

    @property
    def only(self) -> Real | None:
        """The value, if there is just one."""
        return self.spans[0].low.number if self.is_interval and not self.is_open else None

    @property
    def ends(self) -> tuple[Real, Real]:
        return self.spans[0].low.number, self.spans[-1].high.number

    def inside(self) -> list[Fraction]:
        """Two that are nothing special, if there is an interval among them."""
        for span in self.spans:
            if not span.is_point:
                low, high = span.low.rational, span.high.rational
                if low is None or high is None:
                    low = span.low.rational_before(span.high)
                    high = Algebraic.of(low).rational_before(span.high)
                return [low + (high - low) * share for share in _TRIAL_SHARES]
        return []

    def two(self) -> tuple[Algebraic, Algebraic]:
        """Two different ones, far apart, of values that are open."""
        reached = [end for low, high, *has in self.spans for end, is_reached in zip((low, high), has) if is_reached]
        candidates = [*reached, *map(Algebraic.of, self.inside())]
        return min(candidates), max(candidates)
