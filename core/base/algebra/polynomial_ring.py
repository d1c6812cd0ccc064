"""Numbers as polynomials in their parameters and irrational parts, which multiply far faster than formulas."""

from collections.abc import Iterable
from functools import reduce
from typing import TypeAlias

from probtui.core.base.algebra.formulas import simplified
from probtui.core.base.algebra.simplification import Generators
from probtui.core.base.algebra.sympy_bridge import Untyped, sympy, to_sympy
from probtui.core.base.number_types import Number

Polynomial: TypeAlias = Untyped  # an element of a PolynomialRing; it adds and multiplies with others, and with ints


class PolynomialRing:
    """The polynomials in the parameters and the irrational parts of some numbers."""

    def __init__(self, numbers: Iterable[Number]) -> None:
        expressions = set(map(to_sympy, numbers))
        self._generators = Generators(expressions)
        unknowns = {symbol for expression in expressions for symbol in self._generators.hide(expression).free_symbols}
        self._ring = sympy().ring(sorted(unknowns, key=str), sympy().QQ)[0]

    def over_common_denominator(self, numbers: Iterable[Number]) -> tuple[list[Polynomial], Polynomial]:
        """The numerators, and the denominator that they share."""
        halves = [self._generators.hide(to_sympy(number)).as_numer_denom() for number in numbers]
        fractions = [(self._ring(top), self._ring(bottom)) for top, bottom in halves]
        denominator = reduce(lambda left, right: left.lcm(right), {bottom for _, bottom in fractions})
        return [top * denominator.quo(bottom) for top, bottom in fractions], denominator

    def quotient(self, numerator: Polynomial, denominator: Polynomial) -> Number:
        top, bottom = self._ring(numerator).cancel(self._ring(denominator))
        return simplified(self._generators.restore(top.as_expr() / bottom.as_expr()))
