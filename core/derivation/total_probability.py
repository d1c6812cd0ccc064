"""From causes to an effect, by the law of total probability: P(x | e) = Σ P(x | parents) P(parents | e)."""

from typing import NamedTuple

from probtui.core.base.expression import Equation, Expression, equation, plus, times
from probtui.core.base.numbers import Number
from probtui.core.derivation import lookup
from probtui.core.derivation.board import Board, assignments
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Observed, as_events


class OverParents(NamedTuple):
    law: Equation
    unknowns: list[tuple[Conditional, Number]]  # the factors that are not simply given in a table
    numbers: Expression


def over_parents(board: Board, query: Conditional, table: CPD, observed: Observed) -> OverParents:
    known = as_events({parent: observed[parent] for parent in table.parents if parent in observed})
    unknown = [parent for parent in table.parents if parent not in observed]
    symbols, numbers = [], []
    factors: list[tuple[Conditional, Number]] = []
    for case in map(as_events, assignments(unknown)):
        weight = board.probability(case, query.evidence)
        if weight == 0:
            continue
        parents = (*known, *case)
        cell = board.probability(query.events, parents)
        symbols.append(times((board.p(query.left, parents), board.p(case, query.right))))
        numbers.append(times((cell, weight)))
        factors += [(Conditional(query.left, parents), cell), (Conditional(case, query.right), weight)]
    unknowns = [(factor, value) for factor, value in factors if len(lookup.derive(board, factor, [value])) != 1]
    return OverParents(equation(board.p(query.left, query.right), plus(symbols)), unknowns, plus(numbers))
