"""The large picture of each walk. A module here has `draw(stage, room, height)`, which fills so many cells.

A span's link is the name of what a click on it selects.
"""

from probtui.core.document.figures import Cell, Stage
from probtui.core.document.walk import Frame
from probtui.tui.lazy import front_end
from probtui.tui.render.drawing.arrange import centred_line, centred_paragraph
from probtui.tui.render.grid import spans_of
from probtui.tui.render.spans import Line, span

_CAPTION_ROWS = 4  # more would crowd the stage
_PRINTED_ROWS = 17  # as on the app's smallest screen, for which every stage is made


def draw(stage: Stage, room: int, height: int) -> list[Line]:
    lines: list[Line] = front_end(f"render.stages.{stage.kind}").draw(stage, room, height)
    return lines


def caption(sentence: Cell, room: int) -> list[Line]:
    if sentence == "":
        return []
    lines = centred_paragraph(spans_of(sentence), room)
    if len(lines) > _CAPTION_ROWS:
        lines[_CAPTION_ROWS - 1 :] = [centred_line([span("… the working has the rest", "dim")], room)]
    return lines


def printed(frame: Frame, room: int) -> list[Line]:
    """The stage and its caption for a plain terminal, without the blank rows that would centre them."""
    lines = draw(frame.stage, room, _PRINTED_ROWS) if frame.stage else []
    filled = [row for row, line in enumerate(lines) if any(part.text.strip() for part in line)]
    if not filled:
        return []
    return [[], *lines[filled[0] : filled[-1] + 1], [], *caption(frame.caption, room), []]
