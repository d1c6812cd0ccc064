"""Arithmetic on numbers, and on whatever else the caller can give a value to."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.expression import Expression, Operation, plus, times
from probtui.core.base.numbers import (
    Number,
    as_fraction,
    combine,
    difference,
    fraction_width,
    is_formula,
    is_rational,
    product,
    quotient,
    read_number,
    total,
)
from probtui.sessions.language.syntax import Node

ARITHMETIC = ("number", "percent", "+", "-", "sum", "product", "/", "//", "mod", "power")  # kinds of node
_FORMULA_DIGITS = 100  # what a formula counts for, in the size of its power
_OPERATIONS_A_LEVEL = 3  # a difference nests what came before it, but takes less of the stack than a bracket


class Worked(NamedTuple):
    """An expression as typed, the same with numbers put in, and its value."""

    symbols: Expression
    numbers: Expression
    value: Number

    @staticmethod
    def of(value: Number) -> "Worked":
        return Worked(value, value, value)


def power(base: Number, exponent: Number) -> Number:
    if is_formula(exponent) or exponent != int(exponent):
        raise ProbError("only whole powers are exact", "raise to a whole number")
    digits: float = _FORMULA_DIGITS
    if not is_formula(base):
        digits = math.log10(max(abs(as_fraction(base).numerator), as_fraction(base).denominator, 2))
    limits.DIGITS.check(int(abs(int(exponent)) * Fraction(digits)))
    if base == 0 and exponent < 0:
        raise ProbError("this divides by zero")
    return combine(operator.pow, base, Fraction(int(exponent)))


def _whole_quotient(top: Number, bottom: Number) -> Number:
    if is_formula(top) or is_formula(bottom):
        raise ProbError("a formula has no remainder until its parameters have values")
    return Fraction(math.floor(as_fraction(quotient(top, bottom))))


def _remainder(top: Number, bottom: Number) -> Number:
    return difference(top, product((bottom, _whole_quotient(top, bottom))))


def calculate(node: Node, leaf: Callable[[Node], Worked]) -> Worked:
    """`leaf` gives a value to whatever is no number and no operation."""
    with node.blamed():
        match node.kind:
            case "number":
                return Worked.of(read_number(node.text))
            case "percent":
                return Worked.of(quotient(calculate(node.parts[0], leaf).value, 100))
            case "+":
                return calculate(node.parts[0], leaf)
            case "-":
                return _run("product", [Worked.of(-1), calculate(node.parts[0], leaf)])
            case "power":
                base, exponent = (calculate(part, leaf) for part in node.parts)
                return _joined("^", power, base, exponent)
            case "sum" | "product":
                return _left_to_right(node, leaf)
        return leaf(node)


def _left_to_right(node: Node, leaf: Callable[[Node], Worked]) -> Worked:
    """A run of terms is added, or multiplied, at once. Any other operation takes all that came before it."""
    run = [calculate(node.parts[0], leaf)]
    depth = 0
    for part in node.parts[1:]:
        if part.kind not in (("-",) if node.kind == "sum" else ("/", "//", "mod")):
            run.append(calculate(part, leaf))
            continue
        left, right = _run(node.kind, run), calculate(part.parts[0], leaf)
        if node.kind == "product" and right.value == 0:
            raise part.parts[0].error("this divides by zero")
        if part.kind == "-":
            run = [_joined("−", difference, left, right)]
        elif part.kind == "/":
            run = [_joined("/", quotient, left, right)]
        else:  # the working has no sign for these, so it shows their value
            run = [Worked.of((_remainder if part.kind == "mod" else _whole_quotient)(left.value, right.value))]
        depth += 1
        limits.NESTING.check(depth // _OPERATIONS_A_LEVEL)
    return _run(node.kind, run)


def _joined(sign: str, operation: Callable[[Number, Number], Number], left: Worked, right: Worked) -> Worked:
    return Worked(
        Operation(sign, (left.symbols, right.symbols)),
        Operation(sign, (left.numbers, right.numbers)),
        operation(left.value, right.value),
    )


def _run(kind: str, items: list[Worked]) -> Worked:
    write, work = (plus, total) if kind == "sum" else (times, product)
    symbols, numbers, values = zip(*items)
    if kind == "product" and len(values) > 1:
        limits.PRODUCT_DIGITS.check(sum(fraction_width(value) for value in values if is_rational(value)))
    return Worked(write(symbols), write(numbers), work(values))


def constant(node: Node, parameters: Mapping[str, Number] | None = None) -> Number:
    """The value of an expression of numbers and parameters."""
    if node.kind == "number":
        with node.blamed():
            return read_number(node.text)
    return calculate(node, lambda leaf: Worked.of(parameter(leaf, parameters or {}))).value


def exact(node: Node) -> Fraction:
    """The value of an expression of numbers alone."""
    return as_fraction(constant(node))


def is_constant(node: Node) -> bool:
    return all(part.kind in ARITHMETIC for part in node.descendants())


def parameter(node: Node, parameters: Mapping[str, Number]) -> Number:
    if node.text in parameters:
        return parameters[node.text]
    if node.is_query:
        raise node.error("a number is needed here, not a probability", "ask for it first, and type its value")
    spaced = node.text.replace(".", "").replace(" ", "").isdigit()
    hint = "put commas between numbers" if spaced else did_you_mean(node.text, parameters)
    raise node.error(f"expected a number, but found {node.text}", hint or "write 0.7, 7/10 or 70%")


def whole(node: Node, name: str, least: int = 0) -> int:
    value = exact(node)
    if value.denominator != 1 or value < least:
        raise node.error(f"{name} must be a whole number, at least {least}")
    return int(value)


def items(node: Node) -> tuple[Node, ...]:
    """The members of a list. One thing alone is a list too."""
    return node.parts if node.kind == "list" else (node,)
