"""Hitting probabilities and expected hitting times, by first-step analysis.

The graph alone settles which probabilities are 0 or 1, and which times are infinite. The rest solve linear equations.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.base.algebra.closed_forms import infinity
from probtui.core.base.graph import reach
from probtui.core.base.matrix_arithmetic import computed
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number, is_infinite, product, total
from probtui.core.base.stochastic_matrices import first_step_solution, first_step_system
from probtui.core.inference.markov_chain import Chain


class Hitting(NamedTuple):
    """A value for each start, with the reasons for those that need no equation."""

    values: list[Number]
    targets: Sequence[int]
    hopeless: Sequence[int]  # they lead to no target
    unknown: Sequence[int]  # their values were solved for
    barred: Sequence[int] = ()  # the target has to come before these


def hitting_probabilities(chain: Chain, targets: Sequence[int], barred: Sequence[int], mode: Mode) -> Hitting:
    """h = 1 on the targets, and elsewhere h(i) = Σⱼ T(i, j) h(j). A state that is barred is no target."""
    targets = sorted(set(targets).difference(barred))
    hopeful = _leading_to(chain, targets, barred)
    lost = [state for state in range(chain.size) if state not in hopeful]
    unknown = sorted(hopeful.difference(targets))
    values: list[Number] = [Fraction(state in hopeful) for state in range(chain.size)]
    doubtful = sorted(_leading_to(chain, lost, targets).difference(lost))  # from the others it is certain
    certain = hopeful.difference(doubtful)
    for state, value in zip(doubtful, _solved(chain, doubtful, _chances_into(chain, doubtful, certain), mode)):
        values[state] = value
    return Hitting(values, targets, sorted(set(lost).difference(barred)), unknown, barred)


def hitting_times(chain: Chain, targets: Sequence[int], mode: Mode) -> Hitting:
    """k = 0 on the targets, and elsewhere k(i) = 1 + Σⱼ T(i, j) k(j). It is ∞ where they may never be reached."""
    hopeless = sorted(set(range(chain.size)).difference(_leading_to(chain, targets, ())))
    endless = _leading_to(chain, hopeless, targets)
    unknown = sorted(set(range(chain.size)).difference(endless, targets))
    values: list[Number] = [infinity() if state in endless else Fraction(0) for state in range(chain.size)]
    steps = np.ones(len(unknown), dtype=chain.transition.dtype)
    for state, value in zip(unknown, _solved(chain, unknown, steps, mode)):
        values[state] = value
    return Hitting(values, targets, hopeless, unknown)


def return_time(chain: Chain, times: Hitting, state: int) -> Number:
    """From a target, the expected steps until the chain is next in one."""
    return total((1, average(chain.row(state), times.values)))


def average(chances: Mapping[int, Number], values: Sequence[Number]) -> Number:
    """Σ chance · value, over some states that all have a chance above 0."""
    if any(is_infinite(values[state]) for state in chances):
        return infinity()
    return total(product((chance, values[state])) for state, chance in chances.items())


def _leading_to(chain: Chain, goals: Iterable[int], avoided: Iterable[int]) -> set[int]:
    """The goals, and the states with a path to one that passes through none of those avoided."""
    blocked = set(avoided)
    return set(reach(goals, lambda state: (other for other in chain.predecessors[state] if other not in blocked)))


def _chances_into(chain: Chain, sources: Sequence[int], targets: Collection[int]) -> Array:
    chances = [
        total(chain.chance(source, other) for other in chain.successors[source] if other in targets)
        for source in sources
    ]
    return np.array(chances, dtype=chain.transition.dtype)


def _solved(chain: Chain, states: Sequence[int], constants: Array, mode: Mode) -> list[Number]:
    """x = constants + T x, on these states alone."""
    if not states:
        return []
    stopping = _chances_into(chain, states, set(range(chain.size)).difference(states))
    system = first_step_system(constants, stopping, chain.transition[np.ix_(states, states)])
    return list(computed(first_step_solution, system, mode).tolist())
