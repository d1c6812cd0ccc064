"""Bars that say more than the plain one of `spans.py`: what came before, what is to come, or a sign."""

import math
from collections.abc import Sequence

from probtui.core.document.figures import Arm, Bar
from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.spans import Line, bar, span

UPRIGHT_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS, _SOLID, _SHADED = "│", "█", "░"
_SHORTEST_SIGNED_BAR = 3  # a cell on each side of 0


def ghost_bar(share: float, prior: float | None, room: int) -> Line:
    """A posterior, with its prior as a ghost behind it.

    Where the chance fell, the ghost sticks out: ███░░░. Where it rose, a notch marks the ghost's end: ██▊███.
    """
    whole = bar(share, room)
    if prior is None:
        return [whole]
    filled = min(math.ceil(round(share * room, 1)), room)  # the cells that the bar reaches into
    ghost = round(prior * room)
    if ghost > filled:
        return [
            span(whole.text[:filled], "bar over ghost"),
            span(_SHADED * (ghost - filled), "ghost"),
            span(whole.text[ghost:], "bar"),
        ]
    if (share - prior) * room < 1:  # too little to draw
        return [whole]
    if ghost == 0:
        return [span(whole.text, "gain")]
    notch = "|" if ascii_only.get() else "▊"
    return [span(whole.text[: ghost - 1] + notch, "bar"), span(whole.text[ghost:], "gain")]


def marked_bar(share: float, limit: float, room: int) -> Line:
    """A bar, with a mark where it should come to end."""
    if room == 0:
        return []
    text, mark = bar(share, room).text, min(int(limit * room), room - 1)
    return [span(text[:mark], "bar"), span("┃", "mark"), span(text[mark + 1 :], "bar")]


def small_bars(shares: Sequence[float]) -> str:
    """An upright bar of one cell for each share. The largest is full, and none is blank."""
    largest, levels = max(shares) or 1, UPRIGHT_EIGHTHS.strip()
    return "".join(levels[round(share / largest * (len(levels) - 1))] for share in shares)


def signed_bar(size: float, sizes: Sequence[float], room: int, role: str) -> Line:
    """One of several sizes, on the scale of them all. If any is negative, an axis marks 0."""
    low, high = min([0, *sizes]), max([0, *sizes])
    if low == high or not math.isfinite(high - low) or (low < 0 and room < _SHORTEST_SIGNED_BAR):
        return [bar(0, room)]
    if low == 0:
        return [bar(size / high, room, role)]
    cells = room - len(_AXIS)
    left = max(round(cells * low / (low - high)), 1)
    if high > 0:
        left = min(left, cells - 1)
    right = cells - left
    scale = min(left / -low, right / high) if high else left / -low  # cells for a size of 1
    loss = _in_halves(max(-size * scale, 1 / 2), "▐")[::-1] if size < 0 else ""
    return [
        span(loss.rjust(left), "loss" if role == "bar" else role),
        span(_AXIS, "waiting bar"),
        bar(size * scale / max(right, 1), right, role),
    ]


def centred_bar(shown: Bar, room: int) -> Line:
    """It grows both ways from an axis in the middle, as in a tornado diagram."""
    left, right = shown.arms
    reach = (room - len(_AXIS)) // 2
    leftwards = _arm(left, reach, half="▐", sliver="▕")[::-1]
    rightwards = _arm(right, reach, half="▌", sliver="▏")
    return [span(leftwards.rjust(reach) + _AXIS + rightwards.ljust(reach), "bar")]


def _arm(arm: Arm, reach: int, half: str, sliver: str) -> str:
    if arm.is_shaded:
        return _SHADED * round(arm.length * reach)
    blocks = _in_halves(arm.length * reach, half)
    is_too_short_to_see = arm.length > 0 and not blocks
    return sliver if is_too_short_to_see and not ascii_only.get() else blocks


def _in_halves(cells: float, half: str) -> str:
    """From the axis outwards. Fonts have no finer blocks than halves that grow to the left."""
    if ascii_only.get():
        return _SOLID * round(cells)
    whole, halves = divmod(round(2 * cells), 2)
    return _SOLID * whole + (half if halves else "")
