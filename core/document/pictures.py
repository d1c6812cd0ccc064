"""The model as figures: its tables, and its graph with live bars."""

import math
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import islice

from probtui.core.base.graph import Graph, reversed_graph
from probtui.core.base.numbers import Number, board_text, terminating_text
from probtui.core.base.words import counted
from probtui.core.document.figures import Box, Cell, Drawing, Grid, Marked
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Observed, separate
from probtui.core.probability.variable import Variable, labels, world_count, worlds

# More than these would not fit in a pane.
WHOLE_DIAGRAM = 16  # variables; a step of the working draws only a part of a larger network
MOST_BARS = 6  # in a variable's box

_TABLE_ROWS = 64  # all the rows for six binary parents
_WORKED_CELLS = 6000  # so a table that is very wide shows the calculations of fewer rows
_LONGEST_TYPED = 11  # characters; a longer decimal was probably typed as a fraction


def short_decimal(number: Number, longest: int) -> str | None:
    """The exact decimal of a fraction, if it ends within so many characters."""
    if not isinstance(number, int | Fraction):
        return None
    decimal = terminating_text(Fraction(number))
    return decimal if decimal and len(decimal) <= longest else None


def cell_text(cell: Number | None) -> str:
    """A table's cell as it was probably typed: a short decimal where there is one."""
    if cell is None:
        return "?"
    return short_decimal(cell, _LONGEST_TYPED) or board_text(cell)


def table_title(table: CPD) -> str:
    if table.role == "utility":
        return f"{table.name}({', '.join(parent.name for parent in table.parents)})" if table.parents else table.name
    if not table.parents:
        return f"P({table.name})"
    return f"P({table.name} | {', '.join(parent.name for parent in table.parents)})"


def missing_text(table: CPD) -> str:
    return f"{counted(table.missing_rows, 'row')} missing" if table.missing_rows else ""


def table_grid(table: CPD, lit: Collection[Index] = (), most: int = _TABLE_ROWS, working: bool = False) -> Grid:
    """The table with a row for each state of the parents: the first `most` rows, and any that has a lit cell.

    With `working`, a cell that was calculated shows its calculation.
    """

    def shown(index: Index, cell: Number | None) -> Marked:
        origin = table.origin(index) if working else None
        if origin:
            _, calculation = origin
            return Marked(calculation, "plain")
        return Marked(cell_text(cell), "lit" if index in lit else "number")

    if working:
        most = min(most, math.ceil(_WORKED_CELLS / (len(table.parents) + table.variable.size)))
    first_rows = set(islice(worlds(table.parents), most))
    lit_rows = {index[:-1] for index in lit}
    rows: list[list[Cell]] = []
    for parent_states in sorted(first_rows | lit_rows):
        cells = [shown((*parent_states, state), cell) for state, cell in enumerate(table.cells.row(parent_states))]
        rows.append([*labels(table.parents, parent_states), *cells])
    parent_names = [parent.name for parent in table.parents]
    states = [Marked(state, "name") for state in table.variable.states]
    row_count = world_count(table.parents)
    return Grid([*parent_names, *states], rows, row_count - len(rows))


def neighbourhood(network: BayesNet, centre: str, most: int) -> list[str]:
    """The variable, its parents and its children, up to so many of each."""
    return [*network.parents(centre)[:most], centre, *network.children[centre][:most]]


def network_drawing(
    network: BayesNet, evidence: Sequence[Event], posteriors: Mapping[str, Sequence[Number]], names: Sequence[str]
) -> Drawing:
    """The variables named, with the arrows among them. Each box counts its arrows that are left out."""
    observed, _ = separate(evidence)
    boxes = {}
    for name in names:
        variable = network[name].variable
        if variable in observed:
            boxes[name] = Box(f"{name} = {variable.states[observed[variable]]}", observed=True)
        else:
            boxes[name] = _box_with_bars(variable, posteriors.get(name, ()))
        boxes[name] = boxes[name]._replace(role=network[name].role)
    parents = {name: [parent for parent in network.parents(name) if parent in boxes] for name in boxes}
    if len(boxes) == len(network):
        return Drawing(boxes, parents, network.is_directed, beside=_sensors(parents) if network.is_directed else ())
    tagged = {name: box._replace(tag=_arrows_left_out(network, name, boxes)) for name, box in boxes.items()}
    return Drawing(tagged, parents, network.is_directed, total=len(network))


def _sensors(parents: Graph) -> list[str]:
    """In a model in time, the leaves that are their parents' only children within a step, and have no other parent."""

    def time(name: str) -> str:
        return name.partition("[")[2]

    children = reversed_graph(parents)
    sensors = []
    for name in filter(time, parents):
        within = [child for child in children[name] if time(child) == time(name)]
        if len(within) == 1 and not children[within[0]] and len(parents[within[0]]) == 1:
            sensors += within
    return sensors


def _arrows_left_out(network: BayesNet, name: str, drawn: Collection[str]) -> str:
    """`↑2↓1` for two parents and a child. With no arrows, `+3`."""
    sides = {"↑": network.parents(name), "↓": network.children[name]}
    if not network.is_directed:
        sides = {"+": network.neighbours(name)}
    counts = {mark: sum(other not in drawn for other in others) for mark, others in sides.items()}
    return "".join(f"{mark}{count}" for mark, count in counts.items() if count)


def cut_drawing(network: BayesNet, fixed: Observed) -> Drawing:
    """The whole network, with these variables set."""
    return with_interventions(network_drawing(network, (), {}, list(network.tables)), fixed)


def with_interventions(drawing: Drawing, fixed: Observed) -> Drawing:
    """The drawing with these variables set, and the arrows into them cut."""
    shown = {variable: state for variable, state in fixed.items() if variable.name in drawing.boxes}
    boxes = {
        v.name: Box(
            f"do({v.name})" if v.is_continuous else f"do({v.name} = {v.states[state]})",
            observed=True,
            tag=drawing.boxes[v.name].tag,
            role=drawing.boxes[v.name].role,
        )
        for v, state in shown.items()
    }
    cut = [(parent, variable.name) for variable in shown for parent in drawing.parents[variable.name]]
    return drawing._replace(boxes={**drawing.boxes, **boxes}, cut_edges=cut)


def _box_with_bars(variable: Variable, posterior: Sequence[Number]) -> Box:
    if not posterior:
        return Box(variable.name)
    states = shown_states(variable.size, posterior)
    bars = [(variable.states[state], posterior[state]) for state in states]
    return Box(variable.name, bars, omitted=variable.size - len(states))


def shown_states(size: int, posterior: Sequence[Number], most: int = MOST_BARS) -> Sequence[int]:
    """Every state or, where they are too many, the likeliest, in their own order."""
    if size <= most or not posterior:
        return range(min(size, most))
    return sorted(sorted(range(size), key=lambda state: _bar_length(posterior[state]), reverse=True)[:most])


def _bar_length(probability: Number) -> float | Fraction:
    """A formula has no length, nor has a number that is too small for a float."""
    return probability if isinstance(probability, int | Fraction | float) else 0


def drawing_around(
    network: BayesNet, evidence: Sequence[Event], lit: Sequence[str], edges: Sequence[tuple[str, str]]
) -> Drawing | None:
    """The whole of a small network, or the part of a large one that a step speaks of."""
    lit = [name for name in lit if name in network]
    names = list(network.tables) if len(network) <= WHOLE_DIAGRAM else lit[:WHOLE_DIAGRAM]
    if not names:
        return None
    return network_drawing(network, evidence, {}, names)._replace(lit=lit, lit_edges=edges)
