"""Running a plan on polynomials."""

import math
from collections.abc import Sequence

import numpy as np

from probtui.core.base import limits
from probtui.core.base.algebra.polynomial_ring import Polynomial, PolynomialRing
from probtui.core.base.numbers import Array, Number
from probtui.core.inference.arithmetic import INTEGERS, Integers
from probtui.core.probability.cells import Cells


def _polynomial_matmul(left: Array, right: Array) -> Array:
    """Each new parameter can double the terms, or add only a few. No plan can tell which, so they are counted here."""
    hint = "give some parameters values, with `at` or `let`"
    limits.FORMULA_PRODUCTS.check(_most_terms(left) * _most_terms(right), hint)
    result = INTEGERS.matmul(left, right)
    limits.FORMULA_TERMS.check(_most_terms(result), hint)
    return result


def _most_terms(values: Array) -> int:
    return max((len(value) for value in values.flat if not isinstance(value, int)), default=1)


class Polynomials(Integers):
    """For tables with parameters or closed forms. As with integers, each is scaled by its common denominator."""

    def __init__(self, used: Sequence[Cells]) -> None:
        super().__init__(_polynomial_matmul)
        symbolic = [cells for cells in dict.fromkeys(used) if cells.symbolic or cells.irrational]
        self._ring = PolynomialRing(cell for cells in symbolic for cell in cells.filled.flat)
        self._symbolic = {cells: self._clear_denominators(cells) for cells in symbolic}

    def _clear_denominators(self, cells: Cells) -> tuple[Array, Polynomial]:
        numerators, denominator = self._ring.over_common_denominator(cells.filled.flat)
        # One at a time, or numpy would look inside each polynomial for a further axis.
        polynomials = np.empty(len(numerators), dtype=object)
        for index, numerator in enumerate(numerators):
            polynomials[index] = numerator
        return polynomials.reshape(cells.shape), denominator

    def _scaled(self, cells: Cells) -> tuple[Array, Polynomial]:
        return self._symbolic.get(cells) or cells.scaled

    def array(self, cells: Cells) -> Array:
        return self._scaled(cells)[0]

    def numbers(self, values: Array, used: Sequence[Cells]) -> list[Number]:
        denominator = math.prod(self._scaled(cells)[1] for cells in used)
        return [self._ring.quotient(value, denominator) for value in values.flat]

    def normalised(self, values: Array) -> list[Number]:
        total = sum(values.flat)
        return [self._ring.quotient(value, total) for value in values.flat]
