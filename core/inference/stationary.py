"""Where a Markov chain settles: its closed classes, and the stationary distribution and period of each.

A closed class is a set of states that all lead to each other, and to no other state.
"""

import math
from typing import NamedTuple

import numpy as np

from probtui.core.base.linear import stationary
from probtui.core.base.numbers import Array

_UNREACHED = -1


class ClosedClass(NamedTuple):
    states: list[int]
    distribution: Array  # over all the chain's states
    period: int


def closed_classes(transition: Array) -> list[ClosedClass]:
    """Every stationary distribution of the chain is a mixture of theirs."""
    moves = transition != 0
    reaches = _transitive_closure(moves)
    found = []
    for state in range(len(transition)):
        members = np.flatnonzero(reaches[state])
        is_recurrent = reaches[members, state].all()  # there is a way back from wherever it leads
        if not is_recurrent or members[0] != state:  # each class is taken once, at its first state
            continue
        within = np.ix_(members, members)
        distribution = transition[0] * 0  # zeros of the matrix's own kind: Fractions or floats
        distribution[members] = stationary(transition[within], irreducible=True)
        found.append(ClosedClass(members.tolist(), distribution, _period(moves[within])))
    return found


def _transitive_closure(moves: Array) -> Array:
    """Whether each state leads to each other, in any number of moves. Each squaring doubles the moves allowed."""
    size = len(moves)
    reaches = moves | np.identity(size, dtype=bool)
    for _ in range(size.bit_length()):
        as_floats = reaches.astype(np.float32)  # numpy multiplies these far faster than booleans
        reaches = as_floats @ as_floats > 0
    return reaches


def _period(moves: Array) -> int:
    """The greatest common divisor of the lengths of a class's cycles.

    Take each state's distance from the first, by breadth-first search. Then the period is the greatest common divisor
    of distance(source) + 1 − distance(target), over all the moves.
    """
    distance = np.full(len(moves), _UNREACHED)
    frontier = np.arange(len(moves)) == 0
    steps = 0
    while frontier.any():
        distance[frontier] = steps
        frontier = moves[frontier].any(axis=0) & (distance == _UNREACHED)
        steps += 1
    sources, targets = np.nonzero(moves)
    return math.gcd(*np.unique(distance[sources] + 1 - distance[targets]).tolist())
