"""A question about random variables whose answer is no probability: E, Var, SD, Cov, Corr, H or I."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.probability.query import Query
from probtui.core.probability.random_variables import RandomVariable

ARGUMENT_COUNTS = {"E": 1, "Var": 1, "SD": 1, "Cov": 2, "Corr": 2}  # H and I take lists, of any length
_LONGEST_SUBJECT = 60  # characters; a longer expression loses its middle
_KEPT_WORDS = 2  # at each end of it, as in X1 + … + X100


class Statistic(NamedTuple):
    name: str
    sides: Sequence[Sequence[RandomVariable]]  # its arguments; only those of H and I may hold several
    averaged: Sequence[RandomVariable] = ()  # the Z of H(X | Z)

    @property
    def parts(self) -> list[RandomVariable]:
        return [*(part for side in self.sides for part in side), *self.averaged]

    @property
    def arguments(self) -> list[RandomVariable]:
        return [side[0] for side in self.sides]

    @property
    def is_in_bits(self) -> bool:
        return self.name not in ARGUMENT_COUNTS

    @property
    def brackets(self) -> str:
        return "[]" if self.name == "E" else "()"

    @property
    def subject(self) -> str:
        """All that stands before the bar."""
        separator = "; " if self.is_in_bits else ", "
        return separator.join(", ".join(part.text for part in side) for side in self.sides)

    def title(self, given: Query, is_whole: bool = False) -> str:
        subject = self.subject if is_whole else shortened(self.subject)
        conditions = ", ".join(filter(None, [*(part.text for part in self.averaged), given.given_text]))
        inside = f"{subject} | {conditions}" if conditions else subject
        return f"{self.name}{self.brackets[0]}{inside}{self.brackets[1]}"


def shortened(subject: str) -> str:
    words = subject.replace("+", " + ").split()
    if len(subject) <= _LONGEST_SUBJECT or len(words) <= 2 * _KEPT_WORDS:
        return subject
    return " ".join([*words[:_KEPT_WORDS], "…", *words[-_KEPT_WORDS:]])
