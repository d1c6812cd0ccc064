"""The world of one sample or round, beside the estimate as it closes in."""

from probtui.core.base.numbers import as_float, decimal_text
from probtui.core.derivation.estimates.convergence import EstimateStage, drawable
from probtui.core.document.figures import Box, Cell, Drawing, Grid, Marked
from probtui.tui.render import grid
from probtui.tui.render.charts import plot
from probtui.tui.render.drawing.arrange import GUTTER, beside, block_width, centred
from probtui.tui.render.graphs import diagram
from probtui.tui.render.spans import Line, cleaned_width, fitted, span

_WORLD_SHARE = 0.4  # of the width
_TALLEST_PLOT = 30  # rows
_TABLE_SHARE = 3  # the estimates take at most a third of the height


def draw(stage: EstimateStage, room: int, height: int) -> list[Line]:
    if stage.picture is None:
        return centred(_estimates(stage, room, height), room, height)
    world_room = int(room * _WORLD_SHARE)
    world = diagram.draw(stage.picture, world_room, height) if drawable(stage.picture) else []
    if not world or block_width(world) > world_room or len(world) > height:
        world = _listed(stage.picture, world_room, height)
    estimates = _estimates(stage, room - world_room - GUTTER, height)
    return centred(beside(centred(world, world_room), estimates, world_room), room, height)


def _listed(picture: Drawing, room: int, height: int) -> list[Line]:
    """A line for each variable. Of too many, those that are lit or observed come first."""
    names = list(picture.boxes)
    if len(names) > height:
        wanted = sorted(names, key=lambda name: (name not in picture.lit, not picture.boxes[name].observed))
        names = [name for name in names if name in wanted[: height - 1]]
    name_room = min(max(map(cleaned_width, names), default=0), room // 2) + 1
    lines = []
    for name in names:
        box = picture.boxes[name]
        sign, role = ("= ", "observed") if box.observed else ("  ", "state")
        title = span(fitted(name, name_room - 1), "lit" if name in picture.lit else "title")
        lines.append([title, span(fitted(f" {sign}{_state(box)}", room - name_room + 1), role)])
    if len(names) < len(picture.boxes):
        lines.append([span(f"{len(names)} of {len(picture.boxes)} variables", "dim")])
    return lines


def _state(box: Box) -> str:
    """Or, if there is only a belief, the likeliest."""
    if not box.bars:
        return ", ".join(box.lines)
    chance, state = max((as_float(chance or 0), state) for state, chance in box.bars)
    return f"{decimal_text(chance, 2)} {state}"


def _estimates(stage: EstimateStage, room: int, height: int) -> list[Line]:
    if stage.table is None or stage.plot is None:
        return centred([[span("No sample counts yet.", "dim")]], room)
    numbers = table(stage.table, room, height)
    curves = plot.draw(stage.plot, room, min(height - len(numbers) - 1, _TALLEST_PLOT))
    return [*curves, [], *centred(numbers, room)]


def table(whole: Grid, room: int, height: int) -> list[Line]:
    """Its first rows, rounded."""
    rows = [list(map(_rounded, row)) for row in whole.rows[: height // _TABLE_SHARE]]
    return list(grid.draw(whole._replace(rows=rows, omitted=whole.omitted + len(whole.rows) - len(rows)), room))


def _rounded(cell: Cell) -> Cell:
    return Marked(decimal_text(cell), "number") if isinstance(cell, float) else cell
