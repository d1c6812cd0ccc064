"""A bar that grows both ways from an axis, as in a tornado diagram."""

from probtui.core.document.figures import Arm, Bar
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.spans import Line, span

_AXIS, _SOLID, _SHADED = "│", "█", "░"


def centred_bar(bar: Bar, room: int) -> Line:
    left, right = bar.arms
    reach = (room - len(_AXIS)) // 2
    leftwards = _arm(left, reach, half="▐", sliver="▕")[::-1]
    rightwards = _arm(right, reach, half="▌", sliver="▏")
    return [span(leftwards.rjust(reach) + _AXIS + rightwards.ljust(reach), "bar")]


def _arm(arm: Arm, reach: int, half: str, sliver: str) -> str:
    """From the axis outwards. Fonts have no finer blocks that grow to the left, so both sides go by halves."""
    if arm.is_shaded:
        return _SHADED * round(arm.length * reach)
    if ascii_only.get():
        return _SOLID * round(arm.length * reach)
    whole, halves = divmod(round(2 * arm.length * reach), 2)
    blocks = _SOLID * whole + (half if halves else "")
    return blocks if blocks or arm.length == 0 else sliver
