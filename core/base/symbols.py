"""Computer algebra: parameters, formulas in them, and polynomials.

No other module touches sympy. This one imports it when first asked to, since that takes longer than all of start-up.
"""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Formula, Number, Parameter, is_formula, is_rational

_Untyped: TypeAlias = Any  # sympy has no annotations

_MOST_FACTORED_OPERATIONS = 400  # factoring a longer formula is slow, and makes it no easier to read
_FLOAT_DIGITS = 17  # enough to tell any two floats apart
# How far apart two ways of reaching one float may end up: in proportion, or near zero.
_RELATIVE_TOLERANCE, _ABSOLUTE_TOLERANCE = 1e-8, 1e-14


@cache
def _sympy() -> _Untyped:
    return import_module("sympy")


def _to_sympy(number: Number) -> _Untyped:
    if isinstance(number, (float, Decimal)):
        return _sympy().Float(str(number), _FLOAT_DIGITS)
    if is_rational(number):
        return _sympy().Rational(number.numerator, number.denominator)
    return number


def parameter(name: str) -> Parameter:
    """Made directly, never parsed, so E, S, N and I are names like any other."""
    symbol: Parameter = _sympy().Symbol(name)
    return symbol


def simplified(formula: Formula) -> Fraction | Formula:
    """The formula in lowest terms; a Fraction, if the parameters cancel."""
    cancelled = _sympy().cancel(formula)
    if cancelled.is_Rational:
        return Fraction(int(cancelled.p), int(cancelled.q))
    is_short = cancelled.count_ops() < _MOST_FACTORED_OPERATIONS
    result: Formula = _sympy().factor(cancelled) if is_short else cancelled
    return result


def combine(operation: Callable[[_Untyped, _Untyped], _Untyped], left: Number, right: Number) -> Fraction | Formula:
    """Arithmetic on two numbers, of which at least one is a formula."""
    return simplified(operation(left, right))


def at(formula: Number, symbol: Parameter, value: Fraction) -> Number | None:
    """The formula with a value put in, or None where it is not defined."""
    if not is_formula(formula):
        return formula
    result = _to_sympy(formula).xreplace({symbol: _to_sympy(value)})
    if result.has(_sympy().nan, _sympy().zoo):  # 0/0, or any other number over 0
        return None
    return simplified(result)


class Root(NamedTuple):
    value: Number
    closed_form: str = ""  # of an irrational root, if it has one


def roots(formula: Formula, symbol: Parameter) -> list[Root]:
    """The real values of the symbol at which the formula is zero."""
    sympy = _sympy()
    polynomial = sympy.Poly(sympy.numer(sympy.cancel(formula)), symbol)
    if polynomial.free_symbols == {symbol}:
        return [_root(root) for root in dict.fromkeys(polynomial.real_roots())]
    if polynomial.degree() != 1:
        raise ProbError(f"with other parameters present, only an equation that is linear in {symbol} can be solved")
    slope, constant = polynomial.all_coeffs()
    return [Root(simplified(-constant / slope))]


def _root(root: _Untyped) -> Root:
    if root.is_Rational:
        return Root(simplified(root))
    if root.has(_sympy().CRootOf):
        return Root(float(root))
    return Root(float(root), str(root))


def latex(number: Number, names: Mapping[Parameter, str]) -> str:
    """A fraction or a formula. `names` spells the parameters, which sympy would otherwise rewrite."""
    return str(_sympy().latex(_to_sympy(number), symbol_names=names))


Polynomial: TypeAlias = _Untyped  # an element of a PolynomialRing; it adds and multiplies with others, and with ints


class PolynomialRing:
    """The polynomials in some parameters, with rational coefficients. They multiply far faster than formulas."""

    def __init__(self, parameters: Iterable[Parameter]) -> None:
        self._ring = _sympy().ring(sorted(parameters, key=str), _sympy().QQ)[0]

    def over_common_denominator(self, numbers: Iterable[Number]) -> tuple[list[Polynomial], Polynomial]:
        """The numerators, and the denominator that they share."""
        sympy = _sympy()
        formulas = [sympy.together(_to_sympy(number)) for number in numbers]
        denominator = sympy.lcm([sympy.denom(formula) for formula in formulas])
        numerators = [self._ring(sympy.cancel(formula * denominator)) for formula in formulas]
        return numerators, self._ring(denominator)

    def quotient(self, numerator: Polynomial, denominator: Polynomial) -> Fraction | Formula:
        top, bottom = self._ring(numerator).cancel(self._ring(denominator))
        return simplified(top.as_expr() / bottom.as_expr())


class Evaluated:
    """A number in sympy's own arithmetic, which shares no code with the engine's and so can check it."""

    def __init__(self, value: _Untyped) -> None:
        self._value = value

    @staticmethod
    def number(number: Number) -> "Evaluated":
        return Evaluated(_to_sympy(number))

    @property
    def is_zero(self) -> bool:
        return bool(self._value.is_zero)

    def __add__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value + other._value)

    def __sub__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value - other._value)

    def __mul__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value * other._value)

    def __truediv__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value / other._value)

    def __pow__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value**other._value)

    def under(self, function: str) -> "Evaluated | None":
        """A `Call`'s function of this number. None for the logarithm of 0."""
        sympy = _sympy()
        functions = {
            "−": lambda x: -x,
            "log2": lambda x: sympy.log(x, 2),
            "ln": sympy.log,
            "exp": sympy.exp,
            "sqrt": sympy.sqrt,
        }
        result = functions[function](self._value)
        if result.is_number and not result.is_Rational:
            result = result.evalf(_FLOAT_DIGITS)
        return None if result.has(sympy.zoo) else Evaluated(result)

    def larger(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(_sympy().Max(self._value, other._value))

    def smaller(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(_sympy().Min(self._value, other._value))

    def agrees_with(self, other: "Evaluated") -> bool:
        """Exactly, unless either holds a float."""
        sympy, left, right = _sympy(), self._value, other._value
        if left.has(sympy.Float) or right.has(sympy.Float):
            gap = abs(left - right)
            return bool(gap <= _RELATIVE_TOLERANCE * max(abs(left), abs(right)) or gap < _ABSOLUTE_TOLERANCE)
        return bool(left == right or sympy.cancel(left - right) == 0)
