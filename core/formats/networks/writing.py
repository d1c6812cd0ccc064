"""What the writers share."""

from fractions import Fraction

from probtui.core.base.numbers import terminating_text
from probtui.core.probability.cpd import CPD, check_size, refuse_parameters

_EXACT_DIGITS = 40  # other programs keep 17, so a longer decimal would only be clutter


def numerals(table: CPD) -> list[list[str]]:
    """Each row, the last parent varying fastest.

    A number is exact if it has a short decimal, and otherwise has 17 digits.
    """
    refuse_parameters([table], "this format")
    check_size(table.family)
    table.require_every_row("only a .prob file can say so")
    integers, denominator = table.cells.scaled
    texts = {integer: _numeral(Fraction(integer, denominator)) for integer in set(integers.flat)}
    return [[texts[integer] for integer in row] for row in integers.reshape(-1, table.shape[-1]).tolist()]


def _numeral(number: Fraction) -> str:
    text = terminating_text(number)
    return text if text and len(text) <= _EXACT_DIGITS else repr(float(number))


def is_rounded(table: CPD) -> bool:
    return terminating_text(Fraction(1, table.cells.scaled[1])) is None


def all_numerals(table: CPD) -> str:
    """The whole table on one line, the child varying fastest."""
    return " ".join(" ".join(row) for row in numerals(table))
