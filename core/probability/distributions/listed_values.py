"""The values that a listing tells apart, of a variable with no last state."""

import math
from collections.abc import Sequence

from probtui.core.base.numbers import as_float, is_formula
from probtui.core.probability.distributions import tails
from probtui.core.probability.distributions.distribution import Discrete

_LISTED_DEPTH = math.log(1e-4)  # of the mass in the last row of a listing: what four decimal places just show
_MOST_LISTED_STATES = 400  # more are listed in groups
_GROUPS = 20  # at most, for each distribution
_LISTED_FORMULAS = 6  # with a parameter, nothing says where the mass lies


def listed_starts(laws: Sequence[Discrete], beyond: int) -> set[int]:
    """Where the mass lies; and where it would, given that the variable is beyond the last value that was named."""
    if any(is_formula(number) for law in laws for number in law.numbers):
        return {start + step for start in (laws[0].first, beyond) for step in range(_LISTED_FORMULAS + 1)}
    stretches = set()
    for law in laws:
        # By Chernoff's bound, little lies further below the mean than this.
        spread = math.sqrt(-2 * _LISTED_DEPTH * as_float(law.variance))
        stretches.add((max(law.first, int(as_float(law.mean) - spread)), tails.horizon(law, _LISTED_DEPTH)))
        if beyond > as_float(law.mean) and beyond > law.first:
            stretches.add((beyond, tails.horizon(law, _LISTED_DEPTH, beyond)))
    if all(high - low < _MOST_LISTED_STATES for low, high in stretches):
        return {value for low, high in stretches for value in range(low, high + 2)}
    starts: set[int] = set()
    for low, high in stretches:
        width = _round_width((high - low + 1) / _GROUPS)
        starts.update(range(low - low % width, high + width + 1, width))
    return starts


def _round_width(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, … that is large enough."""
    unit = 10 ** max(math.floor(math.log10(max(least, 1))), 0)
    return next(int(unit * digit) for digit in (1, 2, 5, 10) if unit * digit >= least)
