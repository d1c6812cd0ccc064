"""Where a Markov chain settles: the stationary distribution of each closed class, and whether it is reversible.

A closed class is a set of states that all lead to each other, and to no other state.
"""

from typing import NamedTuple

import numpy as np

from probtui.core.base.matrix_arithmetic import computed
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, close, product
from probtui.core.base.stochastic_matrices import balanced
from probtui.core.inference.communication import communicating_classes
from probtui.core.inference.markov_chain import Chain


class ClosedClass(NamedTuple):
    states: list[int]
    distribution: list[Number]  # over all the chain's states
    period: int


def closed_classes(chain: Chain, mode: Mode) -> list[ClosedClass]:
    """Every stationary distribution of the chain is a mixture of theirs."""
    found = []
    for states, exit_move, period in communicating_classes(chain):
        if exit_move is None:
            chances = computed(balanced, chain.transition[np.ix_(states, states)], mode).tolist()
            distribution: list[Number] = [0] * chain.size
            for state, chance in zip(states, chances):
                distribution[state] = chance
            found.append(ClosedClass(states, distribution, period))
    return found


def flow(chain: Chain, distribution: list[Number], source: int, target: int) -> Number:
    return product((distribution[source], chain.chance(source, target)))


def linked_pairs(chain: Chain) -> list[list[int]]:
    """Each two states with a move between them, either way."""
    return list(np.argwhere(np.triu(chain.moves | chain.moves.T, 1)).tolist())


def unbalanced_pair(chain: Chain, distribution: list[Number]) -> tuple[int, int] | None:
    """Two states that break detailed balance, π(i) T(i, j) = π(j) T(j, i). A reversible chain has none."""
    for first, second in linked_pairs(chain):
        if not close(flow(chain, distribution, first, second), flow(chain, distribution, second, first)):
            return first, second
    return None
