"""A variable's conditional probability table, made to fit a narrow pane."""

from collections.abc import Collection, Sequence
from itertools import islice

from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.pictures import cell_text, table_grid, table_title
from probtui.core.document.step import plain
from probtui.core.models.joint import Joint
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import labels, worlds
from probtui.tui.render import grid
from probtui.tui.render.drawing.arrange import block_width
from probtui.tui.render.spans import Line, shortened, span, wrapped

_NAME_WIDTHS = (40, 9, 7, 5, 4)  # cells, tried in turn; below the last, names could not be told apart
MOST_ROWS = 64  # all those of six binary variables


def draw(table: CPD, lit: Collection[Index], room: int) -> list[Line]:
    """The title and the rows: if any cells are lit, only the rows that hold them.

    Names are cut short until the numbers fit, since a number cut short would mislead.
    """
    shown = table_grid(table, lit, most=0)._replace(omitted=0) if lit else table_grid(table)
    return titled(table_title(table), shown, len(table.parents), room)


def draw_joint(joint: Joint, room: int) -> list[Line]:
    """A row for each world, as it was typed."""
    cells = islice(zip(worlds(joint.variables), joint.cells), MOST_ROWS)
    rows: list[list[Cell]] = [
        [*labels(joint.variables, world), Marked(cell_text(cell), "number")] for world, cell in cells
    ]
    shown = Grid([*(variable.name for variable in joint.variables), "P"], rows, len(joint.cells) - len(rows))
    return titled(joint.name, shown, len(joint.variables), room)


def draw_stated(lines: Sequence[str], room: int) -> list[Line]:
    """The lines that give a table by a rule."""
    return [part for line in lines[:MOST_ROWS] for part in wrapped([span(line)], room)]


def titled(title: str, shown: Grid, name_columns: int, room: int) -> list[Line]:
    for longest in _NAME_WIDTHS:
        lines = list(grid.draw(_with_short_names(shown, name_columns, longest), grid.AMPLE_ROOM))
        if block_width(lines) <= room:
            break
    return [*wrapped([span(title, "heading")], room), *lines]


def _with_short_names(shown: Grid, parent_count: int, longest: int) -> Grid:
    """The names are in the header, and in the first column for each parent."""
    header: list[str | Marked] = []
    for heading in shown.header:
        name = shortened(plain(heading), longest)
        header.append(Marked(name, heading.role) if isinstance(heading, Marked) else name)
    rows = []
    for row in shown.rows:
        parent_states = [shortened(plain(state), longest) for state in row[:parent_count]]
        rows.append((*parent_states, *row[parent_count:]))
    return Grid(header, rows, shown.omitted)
