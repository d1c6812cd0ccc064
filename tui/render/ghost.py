"""A posterior's bar, with the prior as a ghost behind it."""

import math

from probtui.tui.render.ascii import ascii_only
from probtui.tui.render.spans import Line, bar, span


def ghost_bar(share: float, prior: float | None, room: int) -> Line:
    """Where the chance fell, the ghost sticks out: ███░░░. Where it rose, a notch marks the ghost's end: ██▊███."""
    (whole,) = bar(share, room)
    if prior is None:
        return [whole]
    filled = min(math.ceil(round(share * room, 1)), room)  # the cells that the bar reaches into
    ghost = round(prior * room)
    if ghost > filled:
        return [
            span(whole.text[:filled], "bar over ghost"),
            span("░" * (ghost - filled), "ghost"),
            span(whole.text[ghost:], "bar"),
        ]
    if (share - prior) * room < 1:  # too little to draw
        return [whole]
    if ghost == 0:
        return [span(whole.text, "gain")]
    notch = "|" if ascii_only.get() else "▊"
    return [span(whole.text[: ghost - 1] + notch, "bar"), span(whole.text[ghost:], "gain")]
