"""What sympy does for polynomials in one unknown. Each is the tuple of its whole coefficients, the constant first."""

from fractions import Fraction
from typing import TypeAlias

from probtui.core.base.algebra.closed_forms import exact_number
from probtui.core.base.algebra.sympy_bridge import FLOAT_DIGITS, Untyped, sympy, to_sympy
from probtui.core.base.number_types import Real

Coefficients: TypeAlias = tuple[int, ...]


def _polynomial(coefficients: Coefficients) -> Untyped:
    return sympy().Poly(coefficients[::-1], sympy().Symbol("x"), domain="ZZ")


def _coefficients(polynomial: Untyped) -> Coefficients:
    return tuple(int(coefficient) for coefficient in reversed(polynomial.all_coeffs()))


def irreducible_factors(polynomial: Coefficients) -> list[Coefficients]:
    """Each in lowest terms, with a positive leading coefficient."""
    _, factors = _polynomial(polynomial).factor_list()
    return [_coefficients(factor) for factor, _ in factors]


def common_factor(first: Coefficients, second: Coefficients) -> Coefficients:
    return _coefficients(_polynomial(first).gcd(_polynomial(second)))


def root_intervals(irreducible: Coefficients) -> list[tuple[Fraction, Fraction]]:
    """For each root between 0 and 1, an interval that holds no other."""
    found = _polynomial(irreducible).intervals(inf=0, sup=1, sqf=True)
    return [(Fraction(low.p, low.q), Fraction(high.p, high.q)) for low, high in found]


def image_polynomial(polynomial: Coefficients, top: Coefficients, bottom: Coefficients) -> Coefficients:
    """One whose roots are top(x) / bottom(x) for the roots x of this one: the resultant that eliminates x."""
    x, y = sympy().symbols("x y")
    relation = y * _polynomial(bottom).as_expr() - _polynomial(top).as_expr()
    return _coefficients(sympy().Poly(sympy().resultant(_polynomial(polynomial).as_expr(), relation, x), y))


def root_between(irreducible: Coefficients, low: Fraction, high: Fraction) -> Real:
    """In radicals if they are simple, and otherwise as a float."""
    polynomial = _polynomial(irreducible)
    root = polynomial.real_roots()[polynomial.count_roots(sup=to_sympy(low))]
    if not root.has(sympy().CRootOf):
        return exact_number(root)
    for part in _simple_radicals(polynomial):
        if part.is_real and to_sympy(low) < part < to_sympy(high):
            return exact_number(part)
    return float(root.evalf(FLOAT_DIGITS))


def _simple_radicals(polynomial: Untyped) -> list[Untyped]:
    """The roots of one such as (1 − x)³ − 1/2, without the long formulas for cubics and quartics."""
    leading, second = polynomial.all_coeffs()[:2]
    centre = -second / (polynomial.degree() * leading)
    centred = polynomial.to_field().shift(centre)
    return [centre + root for root in sympy().roots(centred, cubics=False, quartics=False)]
