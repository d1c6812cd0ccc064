"""The communicating classes of a Markov chain: the sets of states that all lead to each other."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.graph import path_back, reach
from probtui.core.inference.markov_chain import Chain


class CommunicatingClass(NamedTuple):
    states: list[int]
    exit: tuple[int, int] | None  # a move out of it, after which there is no way back
    period: int  # 0 for a state that the chain can never return to

    @property
    def is_recurrent(self) -> bool:
        return self.exit is None


def communicating_classes(chain: Chain) -> list[CommunicatingClass]:
    """The strongly connected components, by Kosaraju's algorithm, in the order of their first states."""
    unplaced = set(range(chain.size))
    classes = []
    for root in reversed(list(_finishing_order(chain.successors))):
        if root in unplaced:
            members = set(reach([root], lambda state: unplaced.intersection(chain.predecessors[state])))
            unplaced.difference_update(members)
            states = sorted(members)
            exits = ((state, other) for state in states for other in chain.successors[state] if other not in members)
            classes.append(CommunicatingClass(states, next(exits, None), _period(chain, states)))
    return sorted(classes, key=lambda found: found.states[0])


def _finishing_order(successors: Sequence[Sequence[int]]) -> Iterator[int]:
    """Depth-first search: each state, once all that it leads to have been seen."""
    seen: set[int] = set()
    for root in range(len(successors)):
        stack = [] if root in seen else [(root, iter(successors[root]))]
        seen.add(root)
        while stack:
            onward = next((state for state in stack[-1][1] if state not in seen), None)
            if onward is None:
                yield stack.pop()[0]
            else:
                seen.add(onward)
                stack.append((onward, iter(successors[onward])))


def _period(chain: Chain, states: Sequence[int]) -> int:
    """The greatest common divisor of the lengths of a class's cycles.

    Take each state's distance from the first, by breadth-first search. Then the period is the greatest common divisor
    of distance(source) + 1 − distance(target), over all the moves.
    """
    moves = chain.moves[np.ix_(states, states)]
    distance = np.zeros(len(states), dtype=int)
    for state, before in reach([0], lambda state: np.flatnonzero(moves[state]).tolist()).items():
        distance[state] = 0 if before is None else distance[before] + 1
    sources, targets = np.nonzero(moves)
    return math.gcd(*np.unique(distance[sources] + 1 - distance[targets]).tolist())


def cycles_showing_period(chain: Chain, found: CommunicatingClass) -> list[list[int]]:
    """A few round trips, shortest first, whose lengths have the period as their greatest common divisor."""
    for state in found.states:
        if chain.moves[state, state]:
            return [[state, state]]
    root, members = found.states[0], set(found.states)
    outward = reach([root], lambda state: sorted(members.intersection(chain.successors[state])))
    homeward = reach([root], lambda state: sorted(members.intersection(chain.predecessors[state])))
    cycles: list[list[int]] = []
    divisor = 0
    for source in outward:
        for target in sorted(members.intersection(chain.successors[source])):
            cycle = [*reversed(path_back(outward, source)), *path_back(homeward, target)]
            if math.gcd(divisor, len(cycle) - 1) != divisor:
                divisor = math.gcd(divisor, len(cycle) - 1)
                cycles.append(cycle)
            if divisor == found.period:
                return sorted(cycles, key=len)
    return cycles
