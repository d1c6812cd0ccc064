"""What the document formats have in common: the numbering of steps, the words for what is left out, and edges."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from probtui.core.document.figures import Drawing, Grid, Plot
from probtui.core.document.layout import Route
from probtui.core.document.step import Claim, Outline, Step
from probtui.sessions.views.document import Block

MORE_STEPS = "… more of the same kind"
BOX_PADDING = 4  # cells beside a caption, both sides together
BOX_HEIGHT = 2  # cells
_PLOT_ROWS = 10  # about so many points stand for a curve
_CROSS_HEIGHT = 0.9  # cells above a box, which leaves the arrowhead clear


def more_rows(grid: Grid) -> str:
    return f"… {grid.omitted:,} more rows"


def shown_claims(step: Step) -> list[Claim]:
    """A page has no pane for a step's picture. One with cut arrows is part of the argument, so it goes in the text."""
    if step.picture and step.picture.cut_edges and step.picture not in step.claims:
        return [*step.claims, step.picture]
    return list(step.claims)


def plot_table(plot: Plot) -> Grid:
    rows = []
    for name, points in plot.series.items():
        stride = max(len(points) // _PLOT_ROWS, 1)
        rows += [(name, f"{x:.4g}", f"{y:.4g}") for x, y in points[::stride]]
    return Grid([plot.title, plot.x_label, "value"], rows)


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
