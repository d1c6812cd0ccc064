"""Whether a typed number is right, to the digits that were typed."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.numbers import (
    Number,
    as_fraction,
    close,
    is_approximate,
    is_formula,
    is_infinite,
    near_fraction,
    total,
)
from probtui.core.probability.conditional import Row
from probtui.core.tutor.mistakes.mistake import LEAST_DIGITS, Mistake, MistakesByRow

_FLOAT_ERROR = Fraction(1, 10**13)  # the share by which the last digits that a program prints may be off
_BORDER = Fraction(1, 10**9)  # a float within this share of the border between two roundings may have either
_EXACT = 10**6  # the significant digits of a number that claims to be exact


class Attempt(NamedTuple):
    value: Number
    margin: Fraction = Fraction(0)  # half a unit of the last digit; nothing for a fraction
    digits: int = _EXACT  # the significant ones

    @staticmethod
    def of_numeral(text: str, percent: bool) -> "Attempt":
        """A whole number, such as a bare 0 or 1, claims to be exact."""
        value = Fraction(Decimal(text))
        if not percent and text.lstrip("-").isdigit():
            return Attempt(value)
        _, digits, exponent = Decimal(text).as_tuple()
        scale = Fraction(1, 100) if percent else 1
        return Attempt(value * scale, Fraction(10) ** int(exponent) * scale / 2, len(digits))

    @property
    def places(self) -> int:
        """How many decimal places were typed."""
        return len(str((2 * self.margin).denominator)) - 1

    def matches(self, value: Number) -> bool:
        """Whether this is the value, rounded to the digits typed."""
        if not self.margin or is_formula(value) or is_infinite(value):
            return close(self.value, value)
        typed = as_fraction(self.value)
        margin = max(self.margin, abs(typed) * _FLOAT_ERROR)
        if is_approximate(value):
            margin *= 1 + _BORDER
        return abs(near_fraction(value) - typed) <= margin

    def is_too_coarse(self, value: Number) -> bool:
        return self.digits < LEAST_DIGITS and not close(self.value, value)

    def is_slip(self, value: Number) -> bool:
        """Whether only the last digit is off, and by one, as when the rest is cut off in place of rounding."""
        return self.digits >= LEAST_DIGITS and self._replace(margin=2 * self.margin).matches(value)

    def shows(self, mistake: Mistake) -> bool:
        """A match on too few digits may be chance, unless it is exact."""
        return self.matches(mistake.value) and (self.digits >= mistake.digits or close(self.value, mistake.value))


class Submission(NamedTuple):
    """An answer as it was typed, with an attempt for each row of the right one."""

    text: str
    attempts: Sequence[Attempt]


def is_too_coarse(attempts: Sequence[Attempt], rows: Sequence[Row]) -> bool:
    """One number of a distribution may have few digits if it is what the others leave, as in <0.97, 0.03>."""
    coarse = {place for place, row in enumerate(rows) if attempts[place].is_too_coarse(row.value)}
    if not coarse:
        return False
    remainders: set[int] = set()
    for places in _possible_distributions(rows):
        if len(places) > 1 and len(places & coarse) == 1 and total(attempts[place].value for place in places) == 1:
            remainders |= places
    return not coarse <= remainders


def _possible_distributions(rows: Sequence[Row]) -> list[set[int]]:
    """The places of all the rows, of those that differ only in their last label, and only in their first."""
    groups: dict[tuple[str, ...], set[int]] = {}
    for place, row in enumerate(rows):
        for group in (("all",), ("last", *row.key[:-1]), ("first", *row.key[1:])):
            groups.setdefault(group, set()).add(place)
    return list(groups.values())


def diagnose(attempts: Sequence[Attempt], rows: Sequence[Row], mistakes: MistakesByRow) -> Mistake | None:
    """The first mistake that explains the number typed for each of the first rows."""
    diagnosed = list(zip(attempts, rows, mistakes))
    if all(attempt.matches(row.value) for attempt, row, _ in diagnosed):
        return None  # the fault is in a later row, and only a mistake that changes nothing would fit these
    (first, _, candidates), *others = diagnosed
    explanations = [
        {(mistake.name, mistake.said) for mistake in of_row if attempt.matches(mistake.value)}
        for attempt, _, of_row in others
    ]
    for mistake in candidates:
        if first.shows(mistake) and all((mistake.name, mistake.said) in found for found in explanations):
            return mistake
    return None
