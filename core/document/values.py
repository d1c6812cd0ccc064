"""How a value stands in an answer: its fraction, its decimal, or both."""

from probtui.core.base.numbers import (
    Number,
    board_text,
    decimal_text,
    exact_text,
    fraction_width,
    is_approximate,
    is_closed_form,
    is_formula,
    is_infinite,
    is_rational,
)
from probtui.core.document import notation

SHORT_FRACTION = 32  # characters; a longer fraction is for opening, not for reading


def decimal_cell(value: Number, digits: int) -> str:
    if is_formula(value):
        return ""
    return f"≈{decimal_text(value, digits)}" if is_approximate(value) else decimal_text(value, digits)


def exact_cell(value: Number, widest: int = SHORT_FRACTION) -> str:
    """The fraction or the closed form, if it is short enough to read."""
    if is_formula(value):
        return board_text(value)
    if is_rational(value) and fraction_width(value) <= widest:
        return exact_text(value) or ""
    if is_closed_form(value) and not board_text(value).startswith("≈"):
        return board_text(value)
    return ""


def single_value(value: Number, digits: int, widest: int = SHORT_FRACTION) -> str:
    """As in `= 17/71 ≈ 0.2394`."""
    exact = exact_cell(value, widest)
    if not exact:
        return f"≈ {decimal_text(value, digits)}"
    if is_closed_form(value) and not is_infinite(value):
        return f"= {exact} ≈ {notation.with_minus(decimal_text(value, digits))}"
    if not is_rational(value) or value.denominator == 1:
        return f"= {exact}"
    sign = "=" if (value * 10**digits).denominator == 1 else "≈"
    return f"= {exact} {sign} {decimal_text(value, digits)}"
