"""The working for a stationary distribution: the balance equations π = π T, and their solution."""

from collections.abc import Sequence

from probtui.core.base.expression import Expression, Term, equation, plus, times
from probtui.core.base.numbers import Array
from probtui.core.document.figures import Grid
from probtui.core.document.step import Detail, Step

_SHOWN_STATES = 12  # what fits on a screen


def derive(transition: Array, names: Sequence[str], distribution: Array) -> list[Step]:
    shown = range(min(len(names), _SHOWN_STATES))
    unknowns = [Term("π", (name,)) for name in names]
    solution = distribution.tolist()

    def inflow(state: int, weights: Sequence[Expression]) -> Expression:
        chances = transition[:, state].tolist()
        return plus(times((chance, weight)) for chance, weight in zip(chances, weights) if chance != 0)

    rows = [(names[state], *transition[state, :_SHOWN_STATES].tolist()) for state in shown]
    balances = [equation(unknowns[state], inflow(state, unknowns)) for state in shown]
    checks = [equation(unknowns[state], inflow(state, solution), solution[state]) for state in shown]
    return [
        Step("Transitions", [Grid(["from", *names[:_SHOWN_STATES]], rows)]),
        Step("Balance", ["One step must leave the distribution as it was, and it sums to 1.", *balances]),
        Step("Solution", checks, opens_at=Detail.BRIEF),
    ]
