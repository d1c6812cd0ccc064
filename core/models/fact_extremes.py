"""How far a quotient of masses can go in a cone, which may depend on an unknown x."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.algebra.algebraic_numbers import Algebraic
from probtui.core.base.algebra.cylindrical_decomposition import Share
from probtui.core.models.fact_cone import Cone
from probtui.core.models.fact_constraints import Worlds
from probtui.core.models.fact_values import Span


class End(NamedTuple):
    """The least or the greatest that the quotient can be, as a function of x."""

    value: Share
    slope: int  # its sign over a stretch; 0 at a point
    is_reached: bool  # one that moves has its extreme just outside the stretch, and so only approaches it


def ends_of(cone: Cone, top: Worlds, bottom: Worlds, is_stretch: bool) -> list[End]:
    """No ends, if the bottom has to be 0."""
    bounds = cone.bounds(top, bottom)
    if not bounds:
        return []
    is_settled = bounds[0] == bounds[1]
    ends = []
    for bound in bounds:
        slope = bound.slope() if is_stretch else 0
        ends.append(End(bound, slope, slope == 0 and (is_settled or cone.reaches(top, bottom, bound))))
    return ends


def span_of(ends: Sequence[End], start: Algebraic, stop: Algebraic) -> Span:
    """All that the quotient can be while x goes from start to stop."""
    least, greatest = ends
    low = least.value.at(start if least.slope >= 0 else stop)
    high = greatest.value.at(stop if greatest.slope > 0 else start)
    return Span(low, high, least.is_reached, greatest.is_reached)
