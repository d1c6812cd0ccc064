"""What the document formats have in common: the numbering of steps, the words for what is left out, and edges."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from probtui.core.document.figures import Drawing, Grid
from probtui.core.document.layout import Route
from probtui.core.document.step import Outline
from probtui.sessions.views.document import Block

MORE_STEPS = "… more of the same kind"
BOX_PADDING = 4  # cells beside a caption, both sides together
BOX_HEIGHT = 2  # cells
_CROSS_HEIGHT = 0.9  # cells above a box, which leaves the arrowhead clear


def more_rows(grid: Grid) -> str:
    return f"… {grid.omitted:,} more rows"


def with_step_numbers(blocks: Iterable[Block]) -> Iterator[tuple[str, Block]]:
    """Each block after its number, such as `2. `. Only steps have one, and only where several follow one another."""
    for are_steps, group in groupby(blocks, lambda block: isinstance(block, Outline)):
        run = list(group)
        is_numbered = are_steps and len(run) > 1
        for number, block in enumerate(run, 1):
            yield f"{number}. " if is_numbered else "", block


def edge_corners(route: Route) -> list[tuple[float, float]]:
    """An edge's corners: from the foot of the upper box, through the middle of each row, to the top of the lower."""
    (start_x, start_y), *bends, end = route.points
    return [(start_x, start_y + 1), *((x, y + 0.5) for x, y in bends), end]


def is_cut(route: Route, drawing: Drawing) -> bool:
    return (route.upper, route.lower) in drawing.cut_edges


def cut_place(route: Route) -> tuple[float, float]:
    """Where a cut arrow gets its cross: just above its head, which only arrows into the same variable share."""
    x, y = edge_corners(route)[-1]
    return x, y - _CROSS_HEIGHT
