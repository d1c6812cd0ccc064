"""The mistakes that belong to a Markov network, whose numbers are no probabilities."""

from collections.abc import Iterator

from probtui.core.base.expression import over
from probtui.core.base.numbers import quotient, total
from probtui.core.derivation.board import Board
from probtui.core.inference.partition import partition
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import separate
from probtui.core.probability.factor import Factor
from probtui.core.tutor.mistakes.mistake import Mistake


def potential_mistakes(board: Board, query: Conditional) -> Iterator[Mistake]:
    if board.has_arrows:
        return
    both = (*query.events, *query.evidence)
    weight = board.weight(both)
    right = over(weight, board.z(query.evidence))
    said = "That is the sum of the potentials' product. It still has to be divided by Z."
    yield Mistake("not-normalised", partition(board.model, both, board.mode), said, "Normalise", weight, right)

    (asked, compound), (observed, _) = separate(query.events), separate(query.evidence)
    if compound or not asked.keys().isdisjoint(observed):
        return
    for table in board.model.factors(asked):
        if not asked.keys() <= set(table.family):
            continue
        cells = Factor.of(table).reduced(observed).onto(list(asked))
        said = f"That reads {table.name} as a probability. A potential is only a weight, and all the others count too."
        wrong = board.entry(table, {**observed, **asked})
        as_it_stands = Mistake("potential-as-probability", cells.at(asked), said, "Potentials", wrong, right)
        yield as_it_stands
        whole = total(cells.values.flat)
        if whole != 0:
            yield as_it_stands._replace(value=quotient(cells.at(asked), whole))
