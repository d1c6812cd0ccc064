"""Every posterior in a network with many draws. Each has a query of its own, which leaves most of the draws out."""

from collections.abc import Hashable, Sequence

from probtui.core.base import progress
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number
from probtui.core.inference.queries import answer
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.draws import CountTable, DrawTable
from probtui.core.probability.events import Event, mentioned


def one_by_one(network: BayesNet, evidence: Sequence[Event], mode: Mode) -> dict[str, list[Number]]:
    """By symmetry, draws of which the evidence knows only through the same counts have the same posterior."""
    bearing = network.factors(mentioned(evidence))
    tallies = [tally for table in bearing if isinstance(table, CountTable) for tally in table.tallies]
    singled_out = set(mentioned(evidence))
    for table in bearing:
        if isinstance(table, DrawTable):
            singled_out.update(table.choosers)
        else:
            singled_out.update(table.inputs if isinstance(table, CountTable) else table.parents)

    alike = {draw for hand in network.names.hands for draw in hand.draws} - singled_out
    known: dict[Hashable, list[Number]] = {}
    found = {}
    for table in progress.tracked("finding posteriors", list(network)):
        role: Hashable = table.name
        if isinstance(table, DrawTable) and table.variable in alike:
            role = (table.urn, tuple(table.variable in tally.draws for tally in tallies))
        if role not in known:
            known[role] = [row.value for row in answer(network, Conditional((table.variable,), tuple(evidence)), mode)]
        found[table.name] = known[role]
    return found
