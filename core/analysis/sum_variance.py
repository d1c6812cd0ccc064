"""The covariance of two long sums of dependent terms, in one run of variable elimination.

Each term becomes a factor whose cells hold, beside a weight, what that term adds to each sum. This is the second-order
expectation semiring. Taking the terms in pairs would need a query for every pair.
"""

from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from probtui.core.analysis.laws import Laws
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import WIDE_RANGE, Array, Number, from_decimal, is_rational, product
from probtui.core.inference.arithmetic import FLOATS, INTEGERS
from probtui.core.inference.contraction import upward
from probtui.core.inference.grounding import ground
from probtui.core.inference.polynomial_arithmetic import Polynomials
from probtui.core.inference.problem import Problem
from probtui.core.probability.cells import Cells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import mentioned
from probtui.core.probability.potential import Potential
from probtui.core.probability.random_variables import Linear, RandomVariable, variables_of

_WORKING_DIGITS = 40  # E[XY] and E[X] E[Y] may agree in many of them
_MOST_PRODUCTS = 2_000_000  # in the plan; each is several of Python's own, so more would take minutes


class _Totals:
    """Over some worlds with weights w, and two sums x and y: the array [Σ w, Σ w·x, Σ w·y, Σ w·x·y]."""

    def __init__(self, totals: Array) -> None:
        self.totals = totals

    @staticmethod
    def of(w: object, x: object, y: object, xy: object) -> "_Totals":
        return _Totals(np.array([w, x, y, xy], dtype=object))

    def __add__(self, other: "_Totals") -> "_Totals":
        return _Totals(self.totals + other.totals)

    def __mul__(self, other: "_Totals | int | Decimal") -> "_Totals":
        """The weights multiply, and the sums add."""
        if not isinstance(other, _Totals):
            return _Totals(self.totals * other)
        (w, x, y, xy), (v, s, t, st) = self.totals, other.totals
        return _Totals.of(w * v, w * s + x * v, w * t + y * v, w * st + x * t + y * s + xy * v)

    __rmul__ = __mul__


_Convert: TypeAlias = Callable[[Fraction], int | Fraction | Decimal]


def covariance_of_sums(laws: Laws, left: Linear, right: Linear) -> Number | None:
    """None where this way does not apply: among facts, or with parameters, irrational values or missing rows."""
    terms = list(dict.fromkeys((*left.terms, *right.terms)))
    variables = variables_of(terms)
    laws.require_possible()
    try:
        grounded = ground(laws.model, laws.query(variables), laws.mode)
        shares = [_shares(term, left, right) for term in terms]
    except ProbError:
        return None
    tables = grounded.model.factors((*variables, *mentioned(grounded.evidence)))
    if not all(shares) or any(table.cells.holes is not None or _is_wide(table) for table in tables):
        return None
    marks = [_mark(term, number) for number, term in enumerate(terms)]
    problem = Problem([*tables, *marks], grounded.evidence)
    arithmetic = problem.arithmetic(laws.mode)
    if isinstance(arithmetic, Polynomials) or problem.plan.cost > _MOST_PRODUCTS:
        return None

    with localcontext(WIDE_RANGE, prec=_WORKING_DIGITS):
        is_exact = arithmetic is INTEGERS
        leaves = problem.leaves(INTEGERS) if is_exact else _decimal_leaves(problem)
        for mark, share in zip(marks, shares):
            cells = _cells(share, _whole_if_possible if is_exact else _as_decimal).reshape(mark.shape)
            leaves[problem.tables.index(mark)] = problem.cut(mark, cells)
        root = upward(problem.plan, leaves, INTEGERS.matmul)[problem.plan.root]
        w, x, y, xy = root.item().totals
        return Fraction(xy * w - x * y, w * w) if is_exact else from_decimal((xy * w - x * y) / (w * w))


def _is_wide(table: Potential) -> bool:
    return isinstance(table, CPD) and table.is_wide


def _shares(term: RandomVariable, left: Linear, right: Linear) -> list[tuple[Fraction, Fraction]]:
    """What the term adds to each sum, in each of its worlds. Empty unless all that is rational."""
    shares = []
    for value in term.in_every_world().flat:
        x, y = (product((side.coefficients.get(term, 0), value)) for side in (left, right))
        if not is_rational(x) or not is_rational(y):
            return []
        shares.append((Fraction(x), Fraction(y)))
    return shares


def _mark(term: RandomVariable, number: int) -> Potential:
    """A factor of ones, which keeps the term's place in the plan."""
    ones = np.ones([variable.size for variable in term.variables], dtype=int)
    return Potential(f"\0term {number}", term.variables, Cells.of(ones))


def _cells(shares: list[tuple[Fraction, Fraction]], convert: _Convert) -> Array:
    return np.array([_Totals.of(1, convert(x), convert(y), convert(x * y)) for x, y in shares], dtype=object)


def _whole_if_possible(number: Fraction) -> int | Fraction:
    return number.numerator if number.denominator == 1 else number  # ints are many times as fast


def _as_decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator


def _decimal_leaves(problem: Problem) -> list[Array]:
    """Decimals, unlike floats, cannot underflow however long the evidence is."""
    return [np.asarray(np.frompyfunc(Decimal, 1, 1)(leaf), dtype=object) for leaf in problem.leaves(FLOATS)]
