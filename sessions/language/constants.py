"""Arithmetic on numbers, and on whatever else the caller can give a value to."""

import re
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ProbError, did_you_mean
from probtui.core.base.expression import Call, Digits, Expression, Operation, Term, call, plus, times
from probtui.core.base.function_table import BY_NAME, CONSTANTS, Function, find_function, power
from probtui.core.base.numbers import (
    Number,
    as_fraction,
    board_text,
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

ARITHMETIC = ("number", "percent", "+", "-", "sum", "product", "/", "//", "mod", "power", "factorial")  # kinds of node
_OPERATIONS_A_LEVEL = 3  # a difference nests what came before it, but takes less of the stack than a bracket
_COUNT_IN_WORDS = r"(?P<n>[0-9]+) ?(?P<how>choose|C|P) ?(?P<k>[0-9]+)"
_INSTEAD = {
    "v": "the variance is Var(X)",
    "rho": "the correlation is Corr(X, Y)",
    "median": "read it from P(X); or for a continuous X, solve P(X <= m) = 1/2 for m",
    **dict.fromkeys(("quantile", "percentile"), "solve P(X <= a) = 0.95 for a"),
    **dict.fromkeys(("qnorm", "invnorm", "norminv"), "solve Phi(z) = 0.95 for z"),
    "mode": "`map X` gives the likeliest value",
    "sum": "write out the terms with +",
}


class Worked(NamedTuple):
    """An expression as typed, the same with numbers put in, and its value."""

    symbols: Expression
    numbers: Expression
    value: Number

    @staticmethod
    def of(value: Number) -> "Worked":
        return Worked(value, value, value)


def _whole_quotient(top: Number, bottom: Number) -> Number:
    if is_formula(top) or is_formula(bottom):
        raise ProbError("a formula has no remainder until its parameters have values")
    return BY_NAME["floor"].of([quotient(top, bottom)])


def _remainder(top: Number, bottom: Number) -> Number:
    return difference(top, product((bottom, _whole_quotient(top, bottom))))


WHOLE_DIVISIONS = {"//": _whole_quotient, "mod": _remainder}


def calculate(node: Node, leaf: Callable[[Node], Worked]) -> Worked:
    """`leaf` gives a value to whatever is no number, no operation and no call of a function in the table."""
    with node.blamed():
        match node.kind:
            case "number":
                return _numeral(node.text)
            case "percent":
                return Worked.of(quotient(calculate(node.parts[0], leaf).value, 100))
            case "+":
                return calculate(node.parts[0], leaf)
            case "-":
                return _negative(calculate(node.parts[0], leaf))
            case "power":
                base, exponent = (calculate(part, leaf) for part in node.parts)
                return _joined("^", power, base, exponent)
            case "sum" | "product":
                return _left_to_right(node, leaf)
            case "factorial":
                return _called(BY_NAME["factorial"], [calculate(node.parts[0], leaf)])
        function = called_function(node)
        if function:
            return _called(function, [calculate(argument, leaf) for argument in node.parts[1:]])
        return leaf(node)


def _numeral(text: str) -> Worked:
    """One such as 1e-20 stays as it was typed, where its fraction would be too long to show."""
    value = read_number(text)
    if "e" in text.lower() and board_text(value).startswith("≈"):
        return Worked(Digits(text.lower(), value), Digits(text.lower(), value), value)
    return Worked.of(value)


def called_function(node: Node) -> Function | None:
    """The function of the table that the node calls, if it is such a call."""
    function = find_function(node.parts[0].text) if node.kind == "call" else None
    if function and function.name == "log" and len(node.parts) == 2:
        inside = node.parts[1].text
        raise node.error(
            "log alone could be to base e, 2 or 10", f"write ln({inside}), log2({inside}) or log10({inside})"
        )
    return function


def _called(function: Function, arguments: list[Worked]) -> Worked:
    symbols, numbers, values = zip(*arguments)
    return Worked(call(function.name, symbols), call(function.name, numbers), function.of(values))


def _negative(operand: Worked) -> Worked:
    value = difference(0, operand.value)
    if isinstance(operand.symbols, int | Fraction):
        return Worked.of(value)
    return Worked(Call("−", operand.symbols), Call("−", operand.numbers), value)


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
        else:
            sign = "%" if part.text.startswith("%") else part.kind
            run = [_joined(sign, WHOLE_DIVISIONS[part.kind], left, right)]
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
    return calculate(node, lambda leaf: named(leaf, parameters or {})).value


def exact(node: Node, values: Mapping[str, Number] | None = None) -> Fraction:
    """The value of an expression of numbers, and of parameters that have these values."""
    with node.blamed():
        return as_fraction(constant(node, values))


def is_constant(node: Node, names: Collection[str] = ()) -> bool:
    """Whether it is made of numerals and these names alone. Any other, even e or pi, might be the model's."""
    if node.kind == "name":
        return node.text in names
    if node.kind == "call":
        return find_function(node.parts[0].text) is not None and all(
            is_constant(part, names) for part in node.parts[1:]
        )
    return node.kind in ARITHMETIC and all(is_constant(part, names) for part in node.parts)


def named(node: Node, parameters: Mapping[str, Number]) -> Worked:
    """A parameter, or else a constant such as e."""
    if node.kind == "name" and node.text in CONSTANTS and node.text not in parameters:
        return Worked.of(CONSTANTS[node.text]())
    value = parameter(node, parameters)
    return Worked.of(value) if is_formula(value) else Worked(Term(node.text, value=value), value, value)


def parameter(node: Node, parameters: Mapping[str, Number]) -> Number:
    if node.text in parameters:
        return parameters[node.text]
    if node.is_query:
        raise node.error("a number is needed here, not a probability", "ask for it first, and type its value")
    if node.kind == "call":
        raise unknown_function(node.parts[0])
    spaced = node.text.replace(".", "").replace(" ", "").isdigit()
    hint = "put commas between numbers" if spaced else did_you_mean(node.text, parameters)
    count = re.fullmatch(_COUNT_IN_WORDS, node.text)
    if count:
        hint = f"write {'perm' if count['how'] == 'P' else 'C'}({count['n']}, {count['k']})"
    raise node.error(f"expected a number, but found {node.text}", hint or "write 0.7, 7/10 or 70%")


def unknown_function(name: Node) -> ProbError:
    hint = _INSTEAD.get(name.text.lower()) or did_you_mean(name.text, BY_NAME) or "`help functions` lists them"
    return name.error(f"no function is called {name.text}", hint)


def whole(node: Node, name: str, least: int = 0, values: Mapping[str, Number] | None = None) -> int:
    value = constant(node, values)
    if not is_rational(value) or value.denominator != 1 or value < least:
        raise node.error(f"{name} must be a whole number, at least {least}")
    return int(value)


def items(node: Node) -> tuple[Node, ...]:
    """The members of a list. One thing alone is a list too."""
    return node.parts if node.kind == "list" else (node,)
