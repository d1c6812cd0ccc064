"""Refusing a student's arithmetic that would take long, before any of it is worked out."""

from contextlib import suppress
from math import comb
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.numbers import fraction_width, is_rational, near_fraction
from probtui.sessions.language.constants import ARITHMETIC, constant, is_constant
from probtui.sessions.language.syntax import Node

_NAME_DIGITS = 20  # what a parameter, a variable or a probability counts for
_CLOSED_FORM_DIGITS = 200  # each is sympy's work, so an answer may hold only some dozens


class _Degrees(NamedTuple):
    """Of a formula as one quotient of polynomials, before anything cancels."""

    top: int
    bottom: int = 0


def refuse_long_arithmetic(syntax: object) -> None:
    """`syntax` is a node, or a request or a list that holds some."""
    if isinstance(syntax, Node) and syntax.kind in ARITHMETIC:
        limits.SUBMISSION_DIGITS.check(_digits(syntax))
        names = [node.text for node in syntax.descendants() if node.kind in ("name", "string")]
        degree = max(_degrees(syntax))
        limits.SUBMISSION_DEGREE.check(degree)
        possible_terms = comb(degree + len(set(names)), degree)
        limits.SUBMISSION_TERMS.check(possible_terms * len(names))
    elif isinstance(syntax, Node):
        refuse_long_arithmetic(syntax.parts)
    elif isinstance(syntax, dict):
        refuse_long_arithmetic(list(syntax.values()))
    elif isinstance(syntax, list | tuple):
        for member in syntax:
            refuse_long_arithmetic(member)


def _digits(node: Node) -> int:
    """About as many as its value can have."""
    if node.kind == "number":
        _, _, exponent = node.text.lower().partition("e")
        with suppress(ValueError):
            return len(node.text) + abs(int(exponent or 0))
    if node.kind in ("call", "factorial") and is_constant(node):  # it has limits of its own, but wider ones
        refuse_long_arithmetic(node.parts)
        value = constant(node)
        digits = fraction_width(value) if is_rational(value) else _CLOSED_FORM_DIGITS
        limits.SUBMISSION_DIGITS.check(digits)
        return digits
    if node.kind not in ARITHMETIC:
        refuse_long_arithmetic(node.parts)
        return _NAME_DIGITS
    if node.kind != "power":
        return sum(map(_digits, node.parts))
    base, power = node.parts
    digits = _digits(power)
    limits.SUBMISSION_DIGITS.check(digits)  # since the exponent itself is now worked out
    return _digits(base) * _exponent(power) + digits


def _exponent(node: Node) -> int:
    return max(int(abs(near_fraction(constant(node)))), 1) if is_constant(node) else 1


def _degrees(node: Node) -> _Degrees:
    if node.kind not in ARITHMETIC:
        return _Degrees(1)
    parts = [_degrees(part) for part in node.parts]
    bottom = sum(part.bottom for part in parts)
    if node.kind == "power":
        (top, bottom), times = parts[0], _exponent(node.parts[1])
        is_negative = is_constant(node.parts[1]) and near_fraction(constant(node.parts[1])) < 0
        return _Degrees(bottom * times, top * times) if is_negative else _Degrees(top * times, bottom * times)
    if node.kind == "sum":  # over a common denominator
        return _Degrees(bottom + max(part.top - part.bottom for part in parts), bottom)
    top = sum(part.top for part in parts)
    return _Degrees(bottom, top) if node.kind == "/" else _Degrees(top, bottom)
