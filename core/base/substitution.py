"""Putting values in place of parameters."""

from collections.abc import Mapping

from probtui.core.base.algebra import formulas
from probtui.core.base.algebra.printing import own_name
from probtui.core.base.algebra.sympy_bridge import Untyped, to_sympy
from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.function_table import BY_NAME
from probtui.core.base.functions import powers
from probtui.core.base.numbers import Number, Parameter, is_formula, product, total


def substituted(number: Number, values: Mapping[str, Number]) -> Number:
    """Each part is worked out as if it had been typed, so the same domains and limits hold."""
    if not is_formula(number) or not any(parameter.name in values for parameter in number.free_symbols):
        return number
    return _value(to_sympy(number), values)


def _value(expression: Untyped, values: Mapping[str, Number]) -> Number:
    if expression.is_Symbol and expression.name in values:
        return values[expression.name]
    if expression.is_Atom:
        return formulas.simplified(expression)
    arguments = [_value(argument, values) for argument in expression.args]
    if expression.is_Add:
        return total(arguments)
    if expression.is_Mul:
        return product(arguments)
    if expression.is_Pow:
        return powers.power(*arguments)
    return BY_NAME[own_name(type(expression).__name__)].of(arguments)


def at(formula: Number, parameter: Parameter, value: Number) -> Number | None:
    """The formula with a value put in, or None where it is not defined."""
    try:
        return substituted(formula, {parameter.name: value})
    except TooLargeError:
        raise
    except ProbError:
        return None
