"""Parameters, and arithmetic on the formulas that hold them."""

from collections.abc import Callable

from probtui.core.base.algebra.closed_forms import exact_number
from probtui.core.base.algebra.simplification import tidy_formula
from probtui.core.base.algebra.sympy_bridge import Untyped, sympy, to_sympy
from probtui.core.base.number_types import Formula, Number, Parameter, Real, is_formula


def parameter(name: str) -> Parameter:
    """Made directly, never parsed, so E, S, N and I are names like any other."""
    symbol: Parameter = sympy().Symbol(name)
    return symbol


def simplified(expression: Untyped) -> Number:
    """A formula in lowest terms; a real number, if no parameter is left in it."""
    if expression.free_symbols:
        expression = tidy_formula(expression)
    if expression.free_symbols:
        formula: Formula = expression
        return formula
    return float(expression) if expression.has(sympy().Float) else exact_number(expression)


def combine(operation: Callable[[Untyped, Untyped], Untyped], left: Number, right: Number) -> Number:
    """Arithmetic on two numbers, of which at least one is a formula or a closed form."""
    result = operation(to_sympy(left), to_sympy(right))
    for operand in (left, right):
        if is_formula(operand) and result == operand:  # as after adding 0, where it is in lowest terms already
            return operand
    return simplified(result)


def applied(function: str, *arguments: Number) -> Number:
    """One of sympy's functions, by its name there. The caller has checked the domain and the size."""
    return simplified(getattr(sympy(), function)(*map(to_sympy, arguments)))


def logarithm(number: Real) -> Number:
    """That of a product of exponentials is a sum: ln(3·exp(−2)) = ln(3) − 2."""
    whole = sympy().log(to_sympy(number))
    return simplified(sympy().expand_log(whole) if whole.has(sympy().exp, sympy().E, sympy().Pow) else whole)
