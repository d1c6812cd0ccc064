"""Closed forms and formulas as text: for Python, for probtui's own language, for the board, and for TeX."""

import re
from collections.abc import Mapping
from decimal import Decimal

from probtui.core.base.algebra.sympy_bridge import Untyped, sympy, to_sympy
from probtui.core.base.number_types import Number, Parameter

# sympy's names for the functions, where ours differ.
_OWN_NAMES = {
    "log": "ln",
    "Abs": "abs",
    "Max": "max",
    "Min": "min",
    "ceiling": "ceil",
    "binomial": "C",
    "FallingFactorial": "perm",
}
_CALLED = re.compile(rf"\b({'|'.join(_OWN_NAMES)})\(")
_BASES = {2: "log₂", 10: "log₁₀"}
_Z_PLACES = 4  # a z-score that needs more is left as a fraction
_LONGEST_PRINTED_BITS = 10_000  # str() refuses an integer of more than 4,300 digits


def python_text(number: Number) -> str:
    """`1 - 3*exp(-2)`."""
    return _printed(to_sympy(number), {sympy().E: "exp(1)"})


def typed_text(number: Number) -> str:
    """As a line would have it, to be read back."""
    return _with_own_names(python_text(number))


def board_text(number: Number) -> str:
    """`1 − 3·exp(−2)`."""
    expression = _with_phi(to_sympy(number), "Φ")
    names = {sympy().E: "e", sympy().pi: "π", sympy().oo: "∞", -sympy().oo: "-∞"}
    text = _with_own_names(_printed(_with_bases(_without_leading_minus(expression), _BASES), names))
    text = text.replace("**", "^").replace("*", "·")
    return text if expression.free_symbols else text.replace("-", "−")


def latex(number: Number, names: Mapping[Parameter, str]) -> str:
    """`names` spells the parameters, which sympy would otherwise rewrite."""
    expression = _with_phi(to_sympy(number), "Phi")
    with_bases = _with_bases(_without_leading_minus(expression), {base: rf"\log_{{{base}}}" for base in _BASES})
    if expression.free_symbols:
        return str(sympy().latex(with_bases, symbol_names=names, ln_notation=True))
    return str(sympy().latex(_positive_terms_first(with_bases), ln_notation=True, order="none"))


def own_name(function: str) -> str:
    """Of one of sympy's functions."""
    return _OWN_NAMES.get(function, function)


def _with_own_names(text: str) -> str:
    return _CALLED.sub(lambda call: f"{_OWN_NAMES[call[1]]}(", text)


def _printed(expression: Untyped, names: Mapping[Untyped, str]) -> str:
    spelled = {constant: sympy().Symbol(name) for constant, name in names.items()}
    for number in expression.atoms(sympy().Rational):
        if max(abs(number.p), number.q).bit_length() > _LONGEST_PRINTED_BITS:
            spelled[number] = sympy().Symbol(f"({Decimal(number.p):f}/{Decimal(number.q):f})")
    if expression.free_symbols:
        return str(expression.xreplace(spelled))
    return str(sympy().sstr(_positive_terms_first(expression.xreplace(spelled)), order="none"))


def _without_leading_minus(expression: Untyped) -> Untyped:
    """p·(1 − p), which sympy factors as −p·(p − 1)."""
    if not (expression.free_symbols and expression.is_Mul):
        return expression
    coefficient, factors = expression.as_coeff_mul()
    for factor in factors:
        is_difference = factor.is_Add and any(term.could_extract_minus_sign() for term in factor.args)
        if coefficient < 0 and is_difference:
            others = [other for other in factors if other != factor]
            is_lone_sum = not others and coefficient != -1  # sympy would multiply the number into it
            return sympy().Mul(-coefficient, -factor, *others, evaluate=not is_lone_sum)
    return expression


def _positive_terms_first(expression: Untyped) -> Untyped:
    """exp(−1) − exp(−3), where sympy would start with the minus. It must be printed in this order."""
    if expression.is_Atom:
        return expression
    parts = expression.args
    if expression.is_Add:
        parts = sorted(expression.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
    elif expression.is_Mul:
        parts = sorted(parts, key=lambda factor: (not factor.is_Rational, factor.sort_key()))
    return expression.func(*map(_positive_terms_first, parts), evaluate=False)


def _with_phi(expression: Untyped, name: str) -> Untyped:
    """sympy keeps Φ(z) as (1 + erf(z/√2)) / 2, but the books' tables are of Φ, and give z as a decimal."""
    erf, erfc = sympy().erf, sympy().erfc
    if not expression.has(erf, erfc):
        return expression

    def phi(x: Untyped) -> Untyped:
        z = x * sympy().sqrt(2)
        is_short_decimal = z.is_Rational and z.q > 1 and 10**_Z_PLACES % z.q == 0
        return sympy().Function(name)(sympy().Float(z) if is_short_decimal else z)

    def without_common_factors(product: Untyped) -> Untyped:
        return sympy().Mul(*map(sympy().factor_terms, product.args))

    rewritten = expression.replace(erf, lambda x: 2 * phi(x) - 1).replace(erfc, lambda x: 2 - 2 * phi(x))
    return rewritten.replace(lambda part: part.is_Mul, without_common_factors)


def _with_bases(expression: Untyped, names: Mapping[int, str]) -> Untyped:
    """sympy keeps log₂(3) as ln(3) / ln(2)."""

    def rebased(product: Untyped) -> Untyped:
        logarithms = [factor for factor in product.args if isinstance(factor, sympy().log)]
        for base, name in names.items():
            if len(logarithms) == 1 and 1 / sympy().log(base) in product.args:
                (logarithm,) = logarithms
                return product / logarithm * sympy().log(base) * sympy().Function(name)(*logarithm.args)
        return product

    return expression.replace(lambda part: part.is_Mul, rebased)
