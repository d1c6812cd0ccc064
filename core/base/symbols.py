"""Computer algebra: parameters, formulas in them, and polynomials."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from importlib import import_module
from typing import TypeAlias

from probtui.core.base import algebra, algebra_text
from probtui.core.base.algebra import Generators, Untyped, sympy
from probtui.core.base.closed_form import exact_number, to_sympy
from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.number_types import Formula, Number, Parameter, Real

# How far apart two ways of reaching one float may end up: in proportion, or near zero.
_RELATIVE_TOLERANCE, _ABSOLUTE_TOLERANCE = 1e-8, 1e-14

_HIGHEST_REDUCED_DEGREE = 6  # past it, repeated roots take long to find among irrational coefficients


def parameter(name: str) -> Parameter:
    """Made directly, never parsed, so E, S, N and I are names like any other."""
    symbol: Parameter = sympy().Symbol(name)
    return symbol


def pi() -> Number:
    return exact_number(sympy().pi)


def simplified(expression: Untyped) -> Number:
    """A formula in lowest terms; a real number, if no parameter is left in it."""
    if expression.free_symbols:
        expression = algebra.tidy_formula(expression)
    if expression.free_symbols:
        formula: Formula = expression
        return formula
    return float(expression) if expression.has(sympy().Float) else exact_number(expression)


def combine(operation: Callable[[Untyped, Untyped], Untyped], left: Number, right: Number) -> Number:
    """Arithmetic on two numbers, of which at least one is a formula or a closed form."""
    return simplified(operation(to_sympy(left), to_sympy(right)))


def applied(function: str, *arguments: Number) -> Number:
    """One of sympy's functions, by its name there. The caller has checked the domain and the size."""
    return simplified(getattr(sympy(), function)(*map(to_sympy, arguments)))


def logarithm(number: Real) -> Number:
    """That of a product of exponentials is a sum: ln(3·exp(−2)) = ln(3) − 2."""
    whole = sympy().log(to_sympy(number))
    return simplified(sympy().expand_log(whole) if whole.has(sympy().exp, sympy().E, sympy().Pow) else whole)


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


def latex(number: Number, names: Mapping[Parameter, str]) -> str:
    """A fraction, a closed form or a formula. `names` spells the parameters."""
    return algebra_text.latex(to_sympy(number), names)


Polynomial: TypeAlias = Untyped  # an element of a PolynomialRing; it adds and multiplies with others, and with ints


class PolynomialRing:
    """The polynomials in the parameters and the irrational parts of some numbers. They multiply far faster."""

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


class Evaluated:
    """A number in sympy's own arithmetic, which shares no code with the engine's and so can check it."""

    def __init__(self, value: Untyped) -> None:
        self._value = value

    @staticmethod
    def number(number: Number) -> "Evaluated":
        return Evaluated(to_sympy(number))

    @staticmethod
    def called(
        function: Callable[[Untyped, Sequence[Untyped]], Untyped], arguments: Sequence["Evaluated"]
    ) -> "Evaluated | None":
        """None where it has no value, as the logarithm of 0 has not."""
        result = function(sympy(), [argument._value for argument in arguments])
        return None if result.has(sympy().zoo) else Evaluated(result)

    @property
    def is_zero(self) -> bool:
        return bool(self._value == 0 or (self._value.is_Float and self._value.is_zero))

    def __neg__(self) -> "Evaluated":
        return Evaluated(-self._value)

    def __add__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value + other._value)

    def __sub__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value - other._value)

    def __mul__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value * other._value)

    def __truediv__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(self._value / other._value)

    def __pow__(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(algebra.raised(self._value, other._value))

    def larger(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(sympy().Max(self._value, other._value))

    def smaller(self, other: "Evaluated") -> "Evaluated":
        return Evaluated(sympy().Min(self._value, other._value))

    def _agrees_in_trials(self, other: "Evaluated") -> bool:
        """ln(pq) = ln p + ln q holds for probabilities and not for all numbers, so small probabilities are tried."""
        gap = self._value - other._value
        if gap.is_rational_function():
            return False
        parameters = sorted(gap.free_symbols, key=str)
        trials = ({p: sympy().Rational(1, start + 2 * at) for at, p in enumerate(parameters)} for start in (7, 12))
        return all(abs(complex(gap.xreplace(trial).evalf())) < _ABSOLUTE_TOLERANCE for trial in trials)

    def agrees_with(self, other: "Evaluated") -> bool:
        """Exactly, unless either holds a float."""
        left, right = self._value, other._value
        if left == right:
            return True
        if left.free_symbols or right.free_symbols:
            return bool(algebra.tidy_formula(sympy().expand_func(left - right)) == 0) or self._agrees_in_trials(other)
        if not (left.is_finite and right.is_finite):
            return False
        if left.has(sympy().Float) or right.has(sympy().Float):
            left, right = left.evalf(), right.evalf()
            gap = abs(left - right)
            return bool(gap <= _RELATIVE_TOLERANCE * max(abs(left), abs(right)) or gap < _ABSOLUTE_TOLERANCE)
        try:
            return algebra.digits_of(left - right) == 0
        except TooLargeError:  # they agree in as many digits as can be found
            return True
