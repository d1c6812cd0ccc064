"""GeNIe's noisy-MAX nodes, as full tables."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, read_number
from probtui.core.probability.cells import Cells
from probtui.core.probability.cpd import CPD, distribution
from probtui.core.probability.variable import Variable


def noisy_max_table(family: Sequence[Variable], strengths: Sequence[str], parameters: Sequence[str]) -> CPD:
    """The child takes the strongest state that any parent, or the leak, calls for. Its first state is strongest.

    `strengths` lists each parent's states, and `parameters` has a distribution for each of them, and then the leak.
    """
    *parents, child = family
    if len(strengths) != sum(parent.size for parent in parents) or len(parameters) != (len(strengths) + 1) * child.size:
        raise ProbError(
            f"the noisy-MAX node {child.name} needs a distribution for each state of each parent, and for the leak"
        )
    # The child is no stronger than a state when every cause is, and the causes are independent.
    no_stronger = _chances_of_no_stronger(child, parameters)
    product = no_stronger[-1]
    start = 0
    for parent in parents:
        order = list(strengths[start : start + parent.size])
        states = [str(state) for state in range(parent.size)]
        if sorted(order) != sorted(states):
            raise ProbError(f"the strengths of {child.name} do not list each state of {parent.name} once")
        rows = [start + order.index(state) for state in states]
        product = product[..., None, :] * no_stronger[rows]
        start += parent.size
    probabilities = -np.diff(product, axis=-1, append=np.array(Fraction(0)))
    return CPD(child, parents, Cells.of(probabilities))


def _chances_of_no_stronger(child: Variable, parameters: Sequence[str]) -> Array:
    """For each cause and state, the chance that the cause calls for that state or a weaker one."""
    numbers = [read_number(word) for word in parameters]
    rows = []
    for start in range(0, len(numbers), child.size):
        row, _ = distribution(numbers[start : start + child.size], child.states, f"a row of {child.name}")
        rows.append(row)
    weakest_first = np.array(rows, dtype=object)[:, ::-1]
    return weakest_first.cumsum(axis=1)[:, ::-1]
