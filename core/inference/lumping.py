"""Kinds of thing that a question does not tell apart may be counted as one: to "is it an ace?" a deck has two."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.probability.cpd import CPD
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable

Lumping = list[int]  # for each kind, the number of its class


def numbered(marks: Iterable[Hashable]) -> Lumping:
    """Equal marks get equal numbers, counting from 0 in the order met."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(mark, len(numbers)) for mark in marks]


def refined(lumpings: Iterable[Sequence[Hashable]], size: int) -> Lumping:
    """The coarsest that tells apart all that any of these does."""
    return numbered(zip([0] * size, *lumpings))


def along(values: Array, axis: int) -> Lumping:
    """Two states are alike if the array is the same at both."""
    slices = np.moveaxis(values, axis, 0).reshape(values.shape[axis], -1)
    return numbered(tuple(part.tolist()) if part.dtype == object else part.tobytes() for part in slices)


def seen_by(table: Potential, variable: Variable) -> Lumping:
    """What a factor can tell of one of its variables."""
    if not isinstance(table, CPD):
        return list(range(variable.size))
    return along(table.cells.floats if table.cells.inexact else table.cells.filled, table.scope.index(variable.name))


def members(lumping: Lumping) -> list[list[int]]:
    """The kinds in each class."""
    classes: list[list[int]] = [[] for _ in range(max(lumping) + 1)]
    for kind, number in enumerate(lumping):
        classes[number].append(kind)
    return classes
