"""The way into sympy. It is imported when first asked for, since that takes longer than all of start-up."""

from decimal import Decimal
from functools import cache
from importlib import import_module
from numbers import Rational
from typing import Any, TypeAlias

from probtui.core.base.number_types import ClosedForm

Untyped: TypeAlias = Any  # sympy has no annotations

FLOAT_DIGITS = 17  # enough to tell any two floats apart


@cache
def sympy() -> Untyped:
    return import_module("sympy")


def to_sympy(number: object) -> Untyped:
    """Any kind of number, or a formula. Text is never parsed."""
    if isinstance(number, ClosedForm):
        return number.expression
    if isinstance(number, float | Decimal):
        return sympy().Float(str(number), FLOAT_DIGITS)
    if isinstance(number, Rational):
        return sympy().Rational(int(number.numerator), int(number.denominator))
    return number
