"""The functions that arithmetic may use. Evaluation, the working, the recheck, help and completion read this table."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base import counting, elementary, limits, symbols
from probtui.core.base.algebra import Untyped, raised
from probtui.core.base.closed_form import infinity
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Call, Expression, over, times
from probtui.core.base.numbers import Number, Real, as_real, is_formula, size_of
from probtui.core.base.words import counted


class Function(NamedTuple):
    name: str
    arguments: str  # as help shows them; a closing … stands for any number more
    summary: str
    evaluate: Callable[[Sequence[Number]], Number]
    in_sympy: Callable[[Untyped, Sequence[Untyped]], Untyped]  # given sympy itself; it shares no code with `evaluate`
    definition: Callable[[Sequence[Fraction]], Expression] | None = None  # a line of working
    aliases: Sequence[str] = ()

    @property
    def usage(self) -> str:
        return f"{self.name}({self.arguments})"

    def check_count(self, count: int) -> None:
        wanted = self.arguments.count(",") + 1
        if count != wanted and not self.arguments.endswith("…"):
            raise ProbError(f"{self.name} takes {counted(wanted, 'argument')}, not {count}", f"write {self.usage}")

    def of(self, arguments: Sequence[Number]) -> Number:
        self.check_count(len(arguments))
        return self.evaluate(arguments)


def _absolute(number: Number) -> Number:
    return symbols.applied("Abs", number) if is_formula(number) else size_of(number)


def _largest(numbers: Sequence[Number]) -> Number:
    return symbols.applied("Max", *numbers) if any(map(is_formula, numbers)) else max(map(as_real, numbers))


def _smallest(numbers: Sequence[Number]) -> Number:
    return symbols.applied("Min", *numbers) if any(map(is_formula, numbers)) else min(map(as_real, numbers))


def _floor(number: Number) -> Number:
    return symbols.applied("floor", number) if is_formula(number) else Fraction(math.floor(_within_reach(number)))


def _ceiling(number: Number) -> Number:
    return symbols.applied("ceiling", number) if is_formula(number) else Fraction(math.ceil(_within_reach(number)))


def _within_reach(number: Number) -> Real:
    """A float's exponent may be too large for all its digits to be written."""
    if isinstance(number, Decimal):
        limits.DIGITS.check(number.adjusted())
    return as_real(number)


def _factorial(argument: Expression) -> Call:
    return Call("factorial", argument)


def _choose_by_factorials(arguments: Sequence[Fraction]) -> Expression:
    n, k = arguments
    return over(_factorial(n), times((_factorial(k), _factorial(n - k))))


def _perm_by_factorials(arguments: Sequence[Fraction]) -> Expression:
    n, k = arguments
    return over(_factorial(n), _factorial(n - k))


def _multinomial_by_factorials(sizes: Sequence[Fraction]) -> Expression:
    return over(_factorial(sum(sizes)), times(map(_factorial, sizes)))


def _sympy_multinomial(sympy: Untyped, sizes: Sequence[Untyped]) -> Untyped:
    return sympy.Mul(*(sympy.binomial(sum(sizes[:count]), size) for count, size in enumerate(sizes, 1)))


# fmt: off
FUNCTIONS = (
    Function("C", "n, k", "The ways to choose k of n things.", lambda x: counting.choose(*x),
             lambda sympy, x: sympy.binomial(*x), _choose_by_factorials, ["choose", "comb", "nCr", "binom"]),
    Function("perm", "n, k", "The ways to put k of n things in order.", lambda x: counting.perm(*x),
             lambda sympy, x: sympy.binomial(*x) * sympy.factorial(x[1]), _perm_by_factorials, ["nPr"]),
    Function("factorial", "n", "The ways to put n things in order; also n!.", lambda x: counting.factorial(*x),
             lambda sympy, x: sympy.factorial(*x)),
    Function("multinomial", "a, b, …", "The ways to deal a + b + … things into groups of those sizes.",
             lambda x: counting.multinomial(*x), _sympy_multinomial, _multinomial_by_factorials),
    Function("sqrt", "x", "The square root. Any other is a power, such as x^(1/3).", lambda x: elementary.sqrt(*x),
             lambda sympy, x: raised(x[0], sympy.S.Half)),
    Function("exp", "x", "e to the power x.", lambda x: elementary.exp(*x), lambda sympy, x: sympy.exp(*x)),
    Function("ln", "x", "The natural logarithm.", lambda x: elementary.ln(*x), lambda sympy, x: sympy.log(*x)),
    Function("log2", "x", "The logarithm to base 2.", lambda x: elementary.log(x[0], 2),
             lambda sympy, x: sympy.log(*x) / sympy.log(2)),
    Function("log10", "x", "The logarithm to base 10.", lambda x: elementary.log(x[0], 10),
             lambda sympy, x: sympy.log(*x) / sympy.log(10)),
    Function("log", "x, base", "The logarithm to any base.", lambda x: elementary.log(*x),
             lambda sympy, x: sympy.log(x[0]) / sympy.log(x[1])),
    Function("abs", "x", "The size, without the sign.", lambda x: _absolute(*x), lambda sympy, x: sympy.Abs(*x)),
    Function("max", "a, b, …", "The largest.", _largest, lambda sympy, x: sympy.Max(*x)),
    Function("min", "a, b, …", "The smallest.", _smallest, lambda sympy, x: sympy.Min(*x)),
    Function("floor", "x", "Rounded down to a whole number.", lambda x: _floor(*x), lambda sympy, x: sympy.floor(*x)),
    Function("ceil", "x", "Rounded up to a whole number.", lambda x: _ceiling(*x), lambda sympy, x: sympy.ceiling(*x),
             aliases=["ceiling"]),
)
# fmt: on

BY_NAME = {name: function for function in FUNCTIONS for name in (function.name, *function.aliases)}


# Each is made on demand, since it takes sympy.
CONSTANTS: dict[str, Callable[[], Number]] = {
    "e": lambda: elementary.exp(1),
    **dict.fromkeys(("pi", "π"), symbols.pi),
    **dict.fromkeys(("oo", "inf", "infinity", "∞"), infinity),
}


def find_function(name: str) -> Function | None:
    """In any case, but for C: a small c is too common a name."""
    return BY_NAME.get(name) or BY_NAME.get(name.lower())
