"""What a typed equation or inequality between probabilities states, once it is multiplied out."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from probtui.core.base import limits
from probtui.core.base.function_table import BY_NAME, CONSTANTS
from probtui.core.base.numbers import is_rational
from probtui.core.models.fact_statements import (
    Comparison,
    Fact,
    Product,
    Sign,
    Statement,
    Sum,
    collected,
    is_never_negative,
    multiplied_out,
)
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.cpd import check_probability
from probtui.sessions.language.constants import constant
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node

FORMS = "as in given P(cloudy | rain) = 80%, given P(a) >= 2 P(b) or given a ⊥ b"
_ONE: Sum = (Product(Fraction(1)),)


def has_probability(node: Node) -> bool:
    return any(part.is_query for part in node.descendants())


def compared(left: Node, sign: Sign, right: Node, resolver: Resolver) -> Iterator[Statement]:
    """A quotient is multiplied out, and its divisor is then stated to be positive."""
    if sign == "=" and right.is_query and not has_probability(left):
        left, right = right, left
    if not has_probability(left) and not has_probability(right):
        raise left.error("this compares two numbers", FORMS)
    for probability, number in ((left, right), (right, left)):
        if probability.is_query and not has_probability(number):
            with number.blamed():
                check_probability(_number(number))
    if sign == "=" and left.is_query and not has_probability(right):
        yield Fact(_query(left, resolver), _number(right))
        return
    (left_top, left_bottom), (right_top, right_bottom) = _quotient(left, resolver), _quotient(right, resolver)
    yield Comparison(multiplied_out(left_top, right_bottom), sign, multiplied_out(right_top, left_bottom))
    for bottom in dict.fromkeys((left_bottom, right_bottom)):
        if bottom != _ONE:
            yield Comparison(bottom, ">", (Product(Fraction(0)),))


def _query(node: Node, resolver: Resolver) -> Conditional:
    return Conditional(*(resolver.events(side.parts) for side in node.parts))


def _number(node: Node) -> Fraction:
    for part in node.descendants():
        if part.kind == "name" and len(part.text) == 1 and part.text not in (*CONSTANTS, *BY_NAME):
            raise part.error(f"expected a number, but found {part.text}", "a fact holds no parameter; a table may")
    value = constant(node)
    if not is_rational(value):
        raise node.error("the numbers in a fact have to be fractions or decimals")
    return Fraction(value)


def _quotient(node: Node, resolver: Resolver) -> tuple[Sum, Sum]:
    """A whole side may be divided by probabilities."""
    if node.kind != "product":
        return _sum(node, resolver), _ONE
    top, bottom = _ONE, _ONE
    for part in node.parts:
        if part.kind == "/" and has_probability(part):
            divisor = _sum(part.parts[0], resolver)
            if not is_never_negative(divisor):
                raise part.error("this divisor might be negative", "multiply both sides by it")
            bottom = multiplied_out(bottom, divisor)
        else:
            top = multiplied_out(top, _sum(part, resolver))
    return top, bottom


def _sum(node: Node, resolver: Resolver) -> Sum:
    if node.kind == "/" and not has_probability(node):
        divisor = _number(node.parts[0])
        if divisor == 0:
            raise node.error("this divides by zero")
        return (Product(1 / divisor),)
    if node.kind not in ("//", "mod") and not has_probability(node):
        return (Product(_number(node)),)
    if node.is_query:
        return (Product(Fraction(1), (_query(node, resolver),)),)
    if node.kind in ("sum", "+"):
        return collected([term for part in node.parts for term in _sum(part, resolver)])
    if node.kind == "-":
        return multiplied_out((Product(Fraction(-1)),), _sum(node.parts[0], resolver))
    result: Sum = _ONE
    for factor in _factors(node):
        with node.blamed():
            result = multiplied_out(result, _sum(factor, resolver))
    return result


def _factors(node: Node) -> Sequence[Node]:
    if node.kind == "product":
        return node.parts
    if node.kind == "power" and not has_probability(node.parts[1]):
        exponent = _number(node.parts[1])
        if exponent.denominator == 1 and exponent > 0:
            limits.FACT_DEGREE.check(int(exponent), span=node.span)
            return [node.parts[0]] * int(exponent)
    raise node.error("a fact may add, subtract and multiply probabilities, and divide a whole side by one")
