"""A payoff of many variables, as a lottery with at most four outcomes (Cooper, 1988).

With a stake of 100, a payoff of 30 is worth as much as a chance of 0.3 to win the stake, and one of −30 as much as that
chance to lose it. So the large table becomes a chance node, which the engine sums out like any other, and the payoff
that is left depends on the outcome alone.
"""

from fractions import Fraction
from itertools import compress
from typing import NamedTuple

import numpy as np

from probtui.core.decisions.payoffs import Payoff, as_objects
from probtui.core.probability.cells import Cells, FloatCells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import Variable

_OUTCOMES = ("win", "lose", "neither", "forbidden")
_LARGEST_STAKE = 1e100  # beside a larger one, the chance that stands for a small payoff could underflow


class Lottery(NamedTuple):
    table: CPD  # P(outcome | the payoff's variables)
    prizes: Payoff  # of each outcome


def as_lottery(payoff: Payoff, number: int) -> Lottery | None:
    """None unless the payoffs are floats or short fractions. Several in one plan need different numbers."""
    if not payoff.is_float and not payoff.has_short_denominator:
        return None
    amounts, denominator = (payoff.values, 1) if payoff.is_float else payoff.over_common_denominator()
    amounts = np.where(payoff.forbidden, 0, amounts)
    stake = abs(amounts).max() or 1
    if stake > _LARGEST_STAKE:
        return None

    neither = np.where(payoff.forbidden, 0, stake - abs(amounts))
    weights = np.stack([np.maximum(amounts, 0), np.maximum(-amounts, 0), neither, payoff.forbidden.astype(int)], -1)
    # A batch takes an outcome with no chance for an underflow, and does all its work again in logarithms.
    occurs = (weights != 0).reshape(-1, len(_OUTCOMES)).any(axis=0)
    outcome = Variable(f"\0outcome {number}", tuple(compress(_OUTCOMES, occurs)))  # no user's name can hold a NUL
    cells = FloatCells(weights[..., occurs]) if payoff.is_float else Cells.of(weights[..., occurs])

    prize = Fraction(stake) / denominator
    is_forbidden = np.array(outcome.states) == "forbidden"
    prizes = Payoff.of_numbers(payoff.name, [outcome], as_objects([prize, -prize, 0, 0])[occurs], is_forbidden)
    return Lottery(CPD(outcome, payoff.variables, cells), prizes.in_floats() if payoff.is_float else prizes)
