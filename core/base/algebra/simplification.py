"""Keeping sympy's expressions short."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

from probtui.core.base.algebra.sympy_bridge import Untyped, sympy

_MOST_FACTORED_OPERATIONS = 400  # factoring a longer formula is slow, and makes it no easier to read
HIGHEST_FACTORED_DEGREE = 200  # p^200 + p + 1 takes over a second, and p^400 + p + 1 far longer
_MOST_EXPANDED_TERMS = 300  # of a constant; (1 + e + π)^100 is better left as it is
_HIGHEST_SHARED_POWER = 200  # exp(−2) and exp(−3) are powers of one unknown, but not exp(−2) and exp(−0.001)
_LARGEST_SPLIT_PRIME = 1000  # ln 6 is ln 2 + ln 3, but a logarithm is not worth a long search for factors
_LARGEST_SPLIT_NUMBER = 10**30


class Generators:
    """New symbols for whatever in some expressions is no polynomial: exp(−2), ln 3, π, sqrt(p).

    With these in place, an expression is a quotient of polynomials, which sympy handles quickly.
    """

    def __init__(self, expressions: Iterable[Untyped]) -> None:
        found = {part for expression in expressions for part in _irrational_parts(expression)}
        parts = sorted(found, key=sympy().default_sort_key)  # so that every run writes the same form
        self._hidden: dict[Untyped, Untyped] = {}
        self._meanings: dict[Untyped, Untyped] = {}
        self._share_powers_of_e(parts)
        for part in parts:
            if part not in self._hidden:
                self._hidden[part] = self._symbol_for(part)

    def _symbol_for(self, meaning: Untyped) -> Untyped:
        symbol = sympy().Dummy()
        self._meanings[symbol] = meaning
        return symbol

    def _share_powers_of_e(self, parts: Iterable[Untyped]) -> None:
        powers = {part: part.as_base_exp() for part in parts}
        exponents = {part: power for part, (base, power) in powers.items() if base is sympy().E and power.is_Rational}
        if not exponents:
            return
        unit = sympy().gcd(list(exponents.values()))
        if max(map(abs, exponents.values())) > abs(unit) * _HIGHEST_SHARED_POWER:
            return
        unit = -abs(unit) if min(exponents.values()) < 0 else abs(unit)
        symbol = self._symbol_for(sympy().exp(unit))
        for part, exponent in exponents.items():
            self._hidden[part] = symbol ** (exponent / unit)

    def hide(self, expression: Untyped) -> Untyped:
        return expression.xreplace(self._hidden)

    def collected(self, quotient: Untyped) -> Untyped:
        """With each new symbol taken out of the terms that share it, as it may stand for something long."""
        if not self._meanings:
            return quotient
        top, bottom = quotient.as_numer_denom()
        return sympy().collect(top, list(self._meanings)) / bottom

    def restore(self, expression: Untyped) -> Untyped:
        return expression.xreplace(self._meanings)


def _irrational_parts(expression: Untyped) -> Iterator[Untyped]:
    if expression.is_Add or expression.is_Mul or (expression.is_Pow and expression.exp.is_Integer):
        for argument in expression.args:
            yield from _irrational_parts(argument)
    elif not (expression.is_Symbol or expression.is_Rational or expression.is_Float):
        yield expression


@lru_cache(maxsize=256)  # the working makes again most of the formulas that the answer did
def tidy_formula(formula: Untyped) -> Untyped:
    """In lowest terms, and factored."""
    generators = Generators([formula])
    cancelled = _cancelled(generators.hide(formula))
    is_short = not cancelled.is_Rational and _is_short(cancelled)
    if is_short and max(map(_degree_to_factor, cancelled.as_numer_denom())) <= HIGHEST_FACTORED_DEGREE:
        return generators.restore(sympy().factor(cancelled))
    return generators.restore(cancelled if is_short else generators.collected(cancelled))


def _cancelled(formula: Untyped) -> Untyped:
    """As sympy's `cancel`, which first looks for shared factors. That is slow, and only a sum of quotients gains."""
    if formula.has(sympy().Float) or (formula.is_Add and not formula.is_polynomial()):
        return sympy().cancel(formula)
    ring = sympy().ring(sorted(formula.free_symbols, key=str), sympy().ZZ)[0]
    top, bottom = formula.as_numer_denom()
    top, bottom = ring(top).cancel(ring(bottom))
    return top.as_expr() / bottom.as_expr()


def _is_short(formula: Untyped) -> bool:
    """A long one shows in its number of terms, without a count of all its operations."""
    terms = sum(len(sympy().Add.make_args(part.as_base_exp()[0])) for part in sympy().Mul.make_args(formula))
    return terms < _MOST_FACTORED_OPERATIONS and bool(formula.count_ops() < _MOST_FACTORED_OPERATIONS)


def _degree_to_factor(polynomial: Untyped) -> int:
    """A power that all the terms share comes out at no cost."""
    terms = [term.as_powers_dict() for term in sympy().Add.make_args(polynomial)]
    exponents = ([term[symbol] for term in terms] for symbol in polynomial.free_symbols)
    return int(max((max(each) - min(each) for each in exponents), default=0))


def terms_in_power(formula: Untyped, exponent: int) -> int:
    """At most how many its top or its bottom has, once multiplied out."""
    counts = [1]
    for half in Generators([formula]).hide(formula).as_numer_denom():
        if half.free_symbols:
            polynomial = sympy().Poly(half)
            by_choices = math.comb(polynomial.length() + exponent - 1, exponent)
            by_degrees = math.prod(degree * exponent + 1 for degree in polynomial.degree_list())
            counts.append(min(by_choices, by_degrees))
    return max(counts)


def tidy_constant(constant: Untyped) -> Untyped:
    """The shortest of a few forms."""
    forms = [constant]
    if len(constant.atoms(sympy().log)) > 1:
        forms.append(constant.replace(sympy().log, _split_logarithm))
    forms = [*map(_multiplied_out, forms), constant]
    return forms[0] if len(set(forms)) == 1 else min(forms, key=_length)


def _length(expression: Untyped) -> int:
    """In parts, of which a number is one however long it is."""
    return sum(1 for _ in sympy().preorder_traversal(expression))


def _split_logarithm(argument: Untyped) -> Untyped:
    if not argument.is_Rational or max(argument.p, argument.q) > _LARGEST_SPLIT_NUMBER:
        return sympy().log(argument)
    factors = sympy().factorrat(argument, limit=_LARGEST_SPLIT_PRIME)
    return sympy().Add(*(power * sympy().log(factor) for factor, power in factors.items()))


def _multiplied_out(constant: Untyped) -> Untyped:
    """A sum of terms, or one such sum over another."""
    has_brackets = any(term.has(sympy().Add) for term in sympy().Add.make_args(constant))
    if not has_brackets or _term_count(constant) > _MOST_EXPANDED_TERMS:
        return constant
    generators = Generators([constant])
    top, bottom = sympy().cancel(generators.hide(constant)).as_numer_denom()
    if bottom.is_Add:
        top, bottom = generators.restore(top), generators.restore(bottom)
        sign = -1 if bottom.evalf(2) < 0 else 1  # 1/(1 − x), rather than −1/(x − 1)
        return (sign * top) / (sign * bottom)
    return generators.restore(sympy().expand_mul(top / bottom))


def _term_count(expression: Untyped) -> int:
    """At most how many terms multiplying out gives, or else some number past the limit."""
    if expression.is_Add:
        return sum(map(_term_count, expression.args))
    if expression.is_Mul:
        return math.prod(map(_term_count, expression.args))
    if expression.is_Pow and expression.exp.is_Integer:
        power = min(abs(int(expression.exp)), _MOST_EXPANDED_TERMS)
        return math.comb(min(_term_count(expression.base), _MOST_EXPANDED_TERMS) + power - 1, power)
    return 1
