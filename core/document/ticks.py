"""Round numbers for the axes of a plot."""

from math import ceil, floor, log10

_PLACES = 6  # a quotient is rounded to these first, since 0.6 / 0.2 is just under 3


def tick_step(low: float, high: float, most: int) -> float:
    """1, 2 or 5 times a power of ten, of which at most so many span the range."""
    least = (high - low) / most
    power = 10.0 ** floor(log10(least))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= least)


def ticks_within(low: float, high: float, step: float) -> list[float]:
    first, last = ceil(round(low / step, _PLACES)), floor(round(high / step, _PLACES))
    return [count * step for count in range(first, last + 1)]
