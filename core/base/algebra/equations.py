"""Solving an equation for a parameter."""

from importlib import import_module

from probtui.core.base.algebra.formulas import simplified
from probtui.core.base.algebra.simplification import Generators
from probtui.core.base.algebra.sympy_bridge import Untyped, sympy
from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Formula, Number, Parameter

_HIGHEST_REDUCED_DEGREE = 6  # past it, repeated roots take long to find among irrational coefficients


def roots(formula: Formula, symbol: Parameter) -> list[Number]:
    """The real values of the symbol at which the formula is zero."""
    generators = Generators([formula])
    top = generators.restore(sympy().numer(sympy().cancel(generators.hide(formula))))
    if not top.is_polynomial(symbol):
        return _inverted(top, symbol)
    polynomial = sympy().Poly(top, symbol)
    if top.free_symbols == {symbol} and polynomial.degree() <= _HIGHEST_REDUCED_DEGREE and not top.has(sympy().Float):
        polynomial = polynomial.sqf_part()  # a numerical search would split a double root in two, or miss it
    if polynomial.degree() == 1:
        slope, constant = polynomial.all_coeffs()
        return [simplified(-constant / slope)]
    if polynomial.free_symbols != {symbol}:
        raise ProbError(f"with other parameters present, only an equation that is linear in {symbol} can be solved")
    if not all(coefficient.is_Rational for coefficient in polynomial.all_coeffs()):
        return [float(root) for root in dict.fromkeys(polynomial.nroots()) if root.is_real]
    found = dict.fromkeys(polynomial.real_roots())
    return [float(root) if root.has(sympy().CRootOf) else simplified(root) for root in found]


def _inverted(expression: Untyped, symbol: Parameter) -> list[Number]:
    """The roots where the symbol stands just once, as in 1 − exp(−p) − 1/2: each function round it is undone."""
    if expression.count(symbol) == 1 and expression.free_symbols == {symbol}:
        left, values = import_module("sympy.solvers.solveset").invert_real(expression, 0, symbol)
        if left == symbol and (values.is_FiniteSet or values.is_empty):
            return [simplified(value) for value in values if value.is_real]
    raise ProbError(
        f"this equation has {symbol} within a function, and cannot be solved exactly",
        f"`plot … against {symbol}` shows where it holds",
    )
