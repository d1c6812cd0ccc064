"""The cells of tables that show changes: signed numbers, and bars around a centre."""

from collections.abc import Iterable

from probtui.core.base.numbers import Number, as_real, is_formula
from probtui.core.document.values import decimal_cell, exact_cell


def signed_cell(value: Number, digits: int) -> str:
    """With its sign even if that is +, so that the digits of a column line up."""
    if is_formula(value):
        return ""
    text = decimal_cell(value, digits).removeprefix("≈")
    if value == 0:
        return f" {text}"
    return f"+{text}" if as_real(value) > 0 else text


def plain_cell(value: Number, digits: int) -> str:
    """With no ≈, for a table whose note says once that it is in floating point."""
    return exact_cell(value) if is_formula(value) else decimal_cell(value, digits).removeprefix("≈")


def full_scale(changes: Iterable[float]) -> float:
    """The change that fills one side of a centred bar."""
    return max(map(abs, changes), default=0) or 1
