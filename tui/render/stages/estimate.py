"""The world of one sample or round, beside the estimate as it closes in."""

from probtui.core.base.numbers import decimal_text
from probtui.core.derivation.convergence import EstimateStage
from probtui.core.document.figures import Cell, Marked
from probtui.tui.render import diagram, grid, plot
from probtui.tui.render.spans import Line, span, width
from probtui.tui.render.stages import centred
from probtui.tui.render.stages.parts import GUTTER, beside

_PICTURE_SHARE = 0.5  # of the width, at most
_TALLEST_PLOT = 30  # rows
_TABLE_SHARE = 3  # the estimates take at most a third of the height


def draw(stage: EstimateStage, room: int, height: int) -> list[Line]:
    picture = diagram.draw(stage.picture, int(room * _PICTURE_SHARE), height) if stage.picture else []
    picture_room = max(map(width, picture), default=0)
    if not picture or picture_room > room * _PICTURE_SHARE or len(picture) > height:
        return centred(_estimates(stage, room, height), room, height)
    picture_room = max(picture_room, room // 3)  # so that the plot stays still as states of other lengths come and go
    estimates = _estimates(stage, room - picture_room - GUTTER, height)
    return centred(beside(centred(picture, picture_room), picture_room, estimates), room, height)


def _estimates(stage: EstimateStage, room: int, height: int) -> list[Line]:
    if stage.table is None or stage.plot is None:
        return centred([[span("No sample counts yet.", "dim")]], room)
    rows = [list(map(_rounded, row)) for row in stage.table.rows[: height // _TABLE_SHARE]]
    omitted = stage.table.omitted + len(stage.table.rows) - len(rows)
    table = list(grid.draw(stage.table._replace(rows=rows, omitted=omitted), room))
    curves = plot.draw(stage.plot, room, min(height - len(table) - 1, _TALLEST_PLOT))
    return [*curves, [], *centred(table, room)]


def _rounded(cell: Cell) -> Cell:
    return Marked(decimal_text(cell), "number") if isinstance(cell, float) else cell
