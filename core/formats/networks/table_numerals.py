"""A probability table from the numerals in a network file."""

import math
from collections.abc import Sequence

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import ROUNDING, Array, is_numeral
from probtui.core.base.words import counted
from probtui.core.formats.networks.network_builder import excerpt
from probtui.core.probability.cells import TextCells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import Variable

_SLACK = float(ROUNDING) + 1e-12  # how far from 1 a row may sum, with room for the error of floating point
_LARGEST = 1e300  # sums of smaller numbers cannot overflow
_MANY_CELLS = 200  # in a smaller table, looking for repeated rows costs more than it saves


def probability_table(family: Sequence[Variable], pieces: Sequence[str]) -> CPD:
    """The child varies fastest. The numerals come in one piece, or in a piece for each row."""
    numbers = _numbers(family, pieces)
    sums = np.add.reduce(numbers, axis=-1, keepdims=True)
    if not _all_near_one(sums):
        raise _bad_sum(family, numbers, abs(sums - 1) > _SLACK)
    return _table(family, numbers / sums, pieces)


def weighted_table(family: Sequence[Variable], text: str) -> tuple[CPD, bool]:
    """A table whose rows need not sum to 1, and whether any had to be rescaled by more than rounding."""
    numbers = _numbers(family, [text])
    sums = np.add.reduce(numbers, axis=-1, keepdims=True)
    if not sums.all():
        raise _bad_sum(family, numbers, sums == 0)
    return _table(family, numbers / sums, [text]), not _all_near_one(sums)


def split_numerals(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _table(family: Sequence[Variable], probabilities: Array, pieces: Sequence[str]) -> CPD:
    return CPD(family[-1], family[:-1], TextCells(probabilities, lambda: split_numerals(" ".join(pieces))))


def _all_near_one(sums: Array) -> bool:
    values = sums.ravel().tolist()  # most tables are small, and lists are then faster than arrays
    return bool(min(values) >= 1 - _SLACK and max(values) <= 1 + _SLACK)


def _numbers(family: Sequence[Variable], pieces: Sequence[str]) -> Array:
    shape = [len(member.states) for member in family]
    size, count = shape[-1], math.prod(shape)
    if count > _MANY_CELLS and count == size * len(pieces):
        # Large tables repeat their rows, so each distinct one is parsed once.
        positions = {row: position for position, row in enumerate(dict.fromkeys(pieces))}
        distinct = _floats(" ".join(positions))
        if distinct.size == size * len(positions):
            order = list(map(positions.__getitem__, pieces))
            return distinct.reshape(-1, size).take(order, axis=0).reshape(shape)
    numbers = _floats(" ".join(pieces))
    if numbers.size != count:
        raise wrong_count(family[-1].name, count, numbers.size)
    return numbers.reshape(shape)


def wrong_count(name: str, needed: int, found: int) -> ProbError:
    return ProbError(f"the table of {name} needs {counted(needed, 'number')}, but has {found:,}")


def _floats(text: str) -> Array:
    numerals = split_numerals(text)
    try:
        numbers = list(map(float, numerals))
    except ValueError:
        raise _no_probability(text) from None
    is_plain = "_" not in text and text.isascii()  # `float` takes 1_0 and the digits of other scripts
    has_negative = "-" in text and min(numbers) < 0
    if is_plain and not has_negative and sum(numbers) < _LARGEST:  # which is false for NaN too
        return np.array(numbers)
    raise _no_probability(text)


def _no_probability(text: str) -> ProbError:
    wrong = (word for word in split_numerals(text) if not is_numeral(word) or not 0 <= float(word) < _LARGEST)
    return ProbError(f"{excerpt(next(wrong, text))} is not a probability")


def _bad_sum(family: Sequence[Variable], numbers: Array, is_wrong: Array) -> ProbError:
    """The error for the first row that is no distribution. The numbers may be a table in another order."""
    table = CPD(family[-1], family[:-1])
    index = tuple(np.argwhere(is_wrong)[0, :-1].tolist())
    size = table.shape[-1]
    other_sums = [numbers.reshape(-1, size).sum(axis=0), numbers.reshape(size, -1).sum(axis=0)]
    is_transposed = bool(table.parents) and any(map(_all_near_one, other_sums))
    return ProbError(
        f"{table.row_name(index)} sums to {numbers[index].sum():.6g}, not 1",
        "the columns do sum to 1: the table may need transposing" if is_transposed else "each row must sum to 1",
    )
