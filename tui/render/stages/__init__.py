"""The large picture of each walk. A module here has `draw(stage, room, height)`, which fills so many cells.

A span's link is the name of what a click on it selects.
"""

from probtui.core.document.walk import Stage
from probtui.tui.lazy import front_end
from probtui.tui.render.spans import Line


def draw(stage: Stage, room: int, height: int) -> list[Line]:
    lines: list[Line] = front_end(f"render.stages.{stage.kind}").draw(stage, room, height)
    return lines
