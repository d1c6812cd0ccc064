"""What the Network pane shows in place of a table of probabilities: payoffs, a policy, laws or potentials."""

from itertools import islice

from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.document.decision_figures import decision_sentences, payoff_grid
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.pictures import missing_text, table_title
from probtui.core.document.readings import Choice
from probtui.core.models.markov_net import MarkovNet
from probtui.core.probability.continuous.table import ContinuousTable, readable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.sessions.views.overview import Overview
from probtui.tui.render.drawing.arrange import block_width, side_by_side
from probtui.tui.render.panes.probability_table import MOST_ROWS, draw_stated, titled
from probtui.tui.render.spans import Line

_MOST_POTENTIALS = 12  # of one variable


def draw(table: CPD, overview: Overview, room: int) -> list[Line]:
    if isinstance(table, Decision):
        return _decision(table, overview, room)
    if isinstance(table, Utility):
        formula = draw_stated([f"{table.name} := {table.formula}"], room) if table.formula else []
        if len(table.terms) > 1:  # a long sum, which is never written out
            return formula
        return [*formula, *titled(table_title(table), payoff_grid(table, MOST_ROWS), len(table.parents), room)]
    if isinstance(table, ContinuousTable):
        return draw_stated([*islice(table.lines(readable), MOST_ROWS), *filter(None, [missing_text(table)])], room)
    return draw_stated([f"{table.name} has no distribution yet."], room)


def potentials(model: MarkovNet, name: str, room: int) -> list[Line]:
    """A potential, or all those of a variable: side by side, as far as they fit."""
    nodes = model.potentials_at(name)
    lines: list[Line] = []
    band: list[Line] = []
    for node in nodes[:_MOST_POTENTIALS]:
        drawn = titled(node.heading, payoff_grid(node, MOST_ROWS), len(node.parents), room)
        joined = side_by_side(band, drawn) if band else drawn
        if band and block_width(joined) > room:
            lines, joined = [*lines, *band, []], drawn
        band = joined
    if len(nodes) > _MOST_POTENTIALS:
        band += draw_stated([f"{_MOST_POTENTIALS} of {len(nodes):,} potentials"], room)
    return [*lines, *band] if nodes else draw_stated(["No potential holds this variable."], room)


def _decision(table: Decision, overview: Overview, room: int) -> list[Line]:
    choice = overview.readings.get(table.name)
    if isinstance(choice, Choice) and choice.policy:
        rows: list[list[Cell]] = [[*case, Marked(best, "good")] for *case, best in choice.policy]
        policy = Grid([*choice.awaited, Marked(table.name, "name")], rows)
        return titled(f"The best policy for {table.name}", policy, len(choice.awaited), room)
    return draw_stated(decision_sentences(InfluenceDiagram(overview.network), table), room)
