"""The live factors, beside the graph that is filling in."""

from collections.abc import Sequence

from probtui.core.base.words import magnitude
from probtui.core.derivation.factoring.elimination_stage import EliminationStage, Listed
from probtui.core.document.step import plain
from probtui.tui.render.drawing.arrange import GUTTER, beside, centred
from probtui.tui.render.graphs import sketch
from probtui.tui.render.spans import Line, fitted, gap, span
from probtui.tui.render.stages.parts import cell_lines, headline

# In cells.
_LIST_SHARE = 0.45  # of the width
_WIDEST_LIST = 50
_MARGIN = 3  # for the bracket
_CELL_ROWS = 4  # that the new factor's numbers may take from a long list


def draw(stage: EliminationStage, room: int, height: int) -> list[Line]:
    above = headline(stage.definition, room, height)
    height -= len(above)
    list_room = min(int(room * _LIST_SHARE), _WIDEST_LIST)
    graph_room = room - list_room - GUTTER
    graph = centred(sketch.draw(stage.graph, graph_room, height), graph_room, height)
    factors = _factors(stage, list_room, height)
    return [*above, *centred(beside(factors, graph, list_room), room, height)]


def _factors(stage: EliminationStage, room: int, height: int) -> list[Line]:
    before = len(stage.waiting) + len(stage.joined)
    count = f"{before:,} → {len(stage.waiting) + 1:,}" if stage.made else f"{before:,}"
    heading = [span(fitted(f"Factors: {count}", room - len("cells")), "heading"), span("cells", "dim")]

    joining: list[Line] = []
    if stage.made:
        joining = [[], *_rows(stage.joined, "├─", "path", room, height // 2 - 1)]
        joining[1][0] = span("╭─ ", "path")
        joining.append(_row(stage.made, "╰▶", "good", room))
    spare = height - 1 - len(joining)
    if stage.cells:
        rows = max(spare - len(stage.waiting), min(_CELL_ROWS, spare - 2))
        joining += [[gap(_MARGIN), *line] for line in cell_lines(stage.cells, room - _MARGIN, max(rows, 1))]
    return [heading, *_rows(stage.waiting, "", "plain", room, height - 1 - len(joining)), *joining]


def _rows(factors: Sequence[Listed], lead: str, role: str, room: int, height: int) -> list[Line]:
    """Of too many, the newest."""
    if len(factors) <= height:
        return [_row(factor, lead, role, room) for factor in factors]
    hidden = len(factors) - max(height - 1, 0)
    others = [span(fitted(lead, _MARGIN), role), span(f"… {hidden:,} more", "dim")]
    return [others, *(_row(factor, lead, role, room) for factor in factors[hidden:])]


def _row(factor: Listed, lead: str, role: str, room: int) -> Line:
    size = span(f" {magnitude(factor.size)}", "dim" if role == "plain" else role)
    name = fitted(plain(factor.term), room - _MARGIN - len(size.text))
    return [span(fitted(lead, _MARGIN), role), span(name, role), size]
