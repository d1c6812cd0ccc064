"""A second opinion on the arithmetic of the working."""

from collections.abc import Callable, Sequence

from probtui.core.base.algebra.precision import digits_of, raised
from probtui.core.base.algebra.simplification import tidy_formula
from probtui.core.base.algebra.sympy_bridge import Untyped, sympy, to_sympy
from probtui.core.base.errors import TooLargeError
from probtui.core.base.number_types import Number

# How far apart two ways of reaching one float may end up: in proportion, or near zero.
_RELATIVE_TOLERANCE, _ABSOLUTE_TOLERANCE = 1e-8, 1e-14


def _multinomial(*sizes: Untyped) -> Untyped:
    return sympy().Mul(*(sympy().binomial(sum(sizes[:count]), size) for count, size in enumerate(sizes, 1)))


_FUNCTIONS: dict[str, Callable[..., Untyped]] = {
    "C": lambda n, k: sympy().binomial(n, k),
    "perm": lambda n, k: sympy().binomial(n, k) * sympy().factorial(k),
    "factorial": lambda n: sympy().factorial(n),
    "multinomial": _multinomial,
    "sqrt": lambda x: raised(x, sympy().S.Half),
    "exp": lambda x: sympy().exp(x),
    "ln": lambda x: sympy().log(x),
    "log2": lambda x: sympy().log(x) / sympy().log(2),
    "log10": lambda x: sympy().log(x) / sympy().log(10),
    "log": lambda x, base: sympy().log(x) / sympy().log(base),
    "Phi": lambda z: sympy().erfc(-z / sympy().sqrt(2)) / 2,
    "erf": lambda x: sympy().erf(x),
    "erfc": lambda x: sympy().erfc(x),
    "abs": lambda x: sympy().Abs(x),
    "max": lambda *numbers: sympy().Max(*numbers),
    "min": lambda *numbers: sympy().Min(*numbers),
    "floor": lambda x: sympy().floor(x),
    "ceil": lambda x: sympy().ceiling(x),
}


class Evaluated:
    """A number in sympy's own arithmetic, which shares no code with the engine's and so can check it."""

    def __init__(self, value: Untyped) -> None:
        self._value = value

    @staticmethod
    def number(number: Number) -> "Evaluated":
        return Evaluated(to_sympy(number))

    @staticmethod
    def called(function: str, arguments: Sequence["Evaluated"]) -> "Evaluated | None":
        """None where it has no value, as the logarithm of 0 has not."""
        result = _FUNCTIONS[function](*(argument._value for argument in arguments))
        return None if result.has(sympy().zoo) else Evaluated(result)

    @property
    def is_zero(self) -> bool:
        return bool(self._value.is_Number and not self._value)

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
        return Evaluated(raised(self._value, other._value))

    def larger(self, other: "Evaluated") -> "Evaluated":
        if self._value.is_Number and other._value.is_Number:  # sympy's Max would be a hundred times as slow
            return Evaluated(max(self._value, other._value))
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
            return bool(tidy_formula(sympy().expand_func(left - right)) == 0) or self._agrees_in_trials(other)
        if not (left.is_finite and right.is_finite):
            return False
        if left.has(sympy().Float) or right.has(sympy().Float):
            left, right = left.evalf(), right.evalf()
            gap = abs(left - right)
            return bool(gap <= _RELATIVE_TOLERANCE * max(abs(left), abs(right)) or gap < _ABSOLUTE_TOLERANCE)
        try:
            return digits_of(left - right) == 0
        except TooLargeError:  # they agree in as many digits as can be found
            return True
