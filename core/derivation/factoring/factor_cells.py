"""The numbers of a factor, for a stage to draw as bars."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from probtui.core.base.numbers import Number
from probtui.core.derivation.board import assignments
from probtui.core.derivation.factoring.named import NamedFactor
from probtui.core.probability.variable import labels

_MOST_CELLS = 32  # what the tallest stage has room for


class FactorCells(NamedTuple):
    first: Sequence[tuple[str, Number]]  # each with its states
    size: int


def cells_of(factor: NamedFactor) -> FactorCells | None:
    """Nothing, if they would be slow to work out."""
    if not factor.is_at_hand:
        return None
    first = [
        (", ".join(labels(factor.variables, tuple(world.values()))), factor.factor().at(world))
        for world in islice(assignments(factor.variables), _MOST_CELLS)
    ]
    return FactorCells(first, factor.size)
