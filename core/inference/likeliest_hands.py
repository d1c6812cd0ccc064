"""The most probable way to finish a hand, with no search.

A sequence's chance is a product with one count for each draw, over a denominator that is always the same. So the best
sequences take the largest counts that the urn can offer, in any order.
"""

import heapq
from collections.abc import Iterator, Sequence

from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.draws import CountTable, DrawTable
from probtui.core.probability.events import Event, Observed, mentioned, separate
from probtui.core.probability.urn import Hand
from probtui.core.probability.variable import Variable


def likeliest_hands(network: BayesNet, variables: Sequence[Variable], evidence: Sequence[Event]) -> Iterator[Observed]:
    """The best states for the draws of one large hand, if nothing but the urn bears on them; and otherwise none."""
    observed, compound = separate(evidence)
    observed.update(network.fixed)
    tables = network.factors((*variables, *mentioned(evidence)))
    for hand in network.names.hands:
        unknown = [draw for draw in hand.draws if draw in variables and draw not in observed]
        readers = [t for t in tables if not isinstance(t, DrawTable) and not set(t.parents).isdisjoint(hand.draws)]
        # A count of draws that are all settled follows from them, and adds nothing unless something is known of it.
        felt = {*mentioned(evidence), *(parent for table in tables for parent in table.parents)}
        are_idle = all(
            isinstance(table, CountTable) and table.variable not in felt and set(table.parents) <= {*unknown, *observed}
            for table in readers
        )
        is_alone = are_idle and set(mentioned(compound)).isdisjoint(hand.draws)
        is_wide = any(table.is_wide for table in tables if table.variable in hand.draws or table in readers)
        if unknown and is_alone and is_wide and all(chooser in observed for chooser in hand.choosers):
            yield from (dict(zip(unknown, kinds)) for kinds in _best(hand, observed, len(unknown)))
            return


def _best(hand: Hand, observed: Observed, size: int) -> Iterator[list[int]]:
    case = tuple(observed[chooser] for chooser in hand.choosers)
    left = hand.urn.left(case, [observed[draw] for draw in hand.draws if draw in observed])
    step = 0 if hand.urn.replaces else 1
    offers = heapq.nlargest(size, (count - step * taken for count in left for taken in range(size)))
    least = offers[-1]

    def finished(drawn: list[int], spare: int) -> Iterator[list[int]]:
        """`spare` is how many more draws may take the least of those counts."""
        if len(drawn) == size:
            yield drawn
            return
        for kind, count in enumerate(left):
            now = count - step * drawn.count(kind)
            if now > least or (now == least and spare):
                yield from finished([*drawn, kind], spare - 1 if now == least else spare)

    return finished([], offers.count(least))
