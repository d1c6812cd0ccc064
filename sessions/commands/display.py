"""Showing the model."""

from probtui.core.base.words import listed
from probtui.core.document.figures import Box, Drawing, Grid, Marked
from probtui.core.document.pictures import WHOLE_DIAGRAM, table_grid, table_title
from probtui.core.document.step import Claim
from probtui.core.models.bayes_net import BayesNet
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


def show(turn: Turn) -> Result:
    network = turn.model()
    if turn.state.learned and turn.state.learned.continuous:
        network = BayesNet(table for table in network if not table.is_measurement)
    if turn.state.facts and turn.parser.at_end:
        return Result(figures=[str(fact) for fact in turn.state.facts])
    if turn.parser.at_end:
        return Result(figures=_overview(network))
    figures: list[Claim] = []
    template = turn.state.template
    for node in turn.parser.events():
        named = template and template.network.names.find_variables(f"{node.text.removesuffix('[t]')}[t]")
        if not named and template:
            network = template.covering([turn.resolver.variable(node)])
        table = template.network[named[0].name] if template and named else network[turn.resolver.variable(node).name]
        figures += [Marked(table_title(table), "heading"), table_grid(table, most=500, working=table.shape[-1] <= 6)]
    return Result(figures=figures)


def _overview(network: BayesNet) -> list[Claim]:
    rows = [(Marked(t.name, "name"), listed(t.variable.states, "or", 8), ", ".join(t.scope[:-1][:12])) for t in network]
    listing = Grid(["variable", "states", "parents"], rows)
    if len(network) > WHOLE_DIAGRAM:
        return [listing]
    return [Drawing({name: Box(name) for name in network.tables}, network.graph), listing]
