"""Numbers in a few digits, as on a chart. The working has them all."""

import re
from math import floor, log10

from probtui.core.base.numbers import Number, approximate, is_formula

_LARGEST_PLAIN = 10**7  # a larger number gets an exponent
_LONGEST_TICK = 9  # characters; a longer one gets an exponent
_EXPONENT = re.compile(r"e\+?(-?)0*")  # with the plus and the zeros that it does not need


def short_number(number: Number, digits: int = 4) -> str:
    """To so many significant digits, but with all its whole ones."""
    if is_formula(number):
        return str(number)
    value = approximate(number)
    if 10 ** (digits - 1) <= abs(float(value)) < _LARGEST_PLAIN:
        return f"{value:.0f}"
    return _EXPONENT.sub(r"e\1", f"{value:z.{digits}g}")


def tick_text(tick: float, step: float) -> str:
    """With just the digits that tell it from the next tick of its axis."""
    last_place = floor(log10(step))
    text = f"{tick:z,.{max(-last_place, 0)}f}"
    if len(text) <= _LONGEST_TICK:
        return text
    digits = floor(log10(abs(tick))) - last_place + 1 if tick else 1
    return f"{tick:.{digits}g}"
