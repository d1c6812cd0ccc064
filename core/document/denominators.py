"""The denominators that arithmetic by hand gives, before anything is cancelled."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from probtui.core.base.expression import Expression, Operation, Ratio
from probtui.core.base.numbers import Number, is_rational, terminating_text

_SIGNS_OF_SUMS = ("+", "−")
_SMALL_DENOMINATOR = 360  # up to here the terms of a sum are brought to a common one, even if none has it yet


def written_over(number: Fraction | int, bottom: int) -> Ratio:
    """The denominator is a multiple of the number's own."""
    return Ratio(int(number * bottom), bottom)


def over_one_denominator(column: Sequence[Number], largest: int) -> Sequence[Expression]:
    """1/6, 2/6, 3/6 can be compared at a glance. They stay as they are if that takes a denominator above `largest`."""
    fractions = [number for number in column if is_rational(number)]
    bottom = math.lcm(*(number.denominator for number in fractions))
    if len(fractions) < len(column) or not 1 < bottom <= largest:
        return column
    return [written_over(number, bottom) if number else 0 for number in fractions]


def natural_denominator(expression: Expression) -> int | None:
    """That of a sum or a product of written fractions; None for anything else."""
    if isinstance(expression, Ratio):
        return expression.bottom
    if isinstance(expression, int | Fraction):
        return expression.denominator
    if not isinstance(expression, Operation) or expression.sign not in ("·", *_SIGNS_OF_SUMS):
        return None
    bottoms = [bottom for bottom in map(natural_denominator, expression.operands) if bottom]
    if len(bottoms) < len(expression.operands):
        return None
    return math.prod(bottoms) if expression.sign == "·" else math.lcm(*bottoms)


def sharing_a_denominator(items: list[Expression]) -> list[Expression]:
    """The items of a list over the largest of their denominators, if the others divide it."""
    bottom = _common_denominator(items, 0)
    return [written_over(item.value, bottom) if bottom and isinstance(item, Ratio) else item for item in items]


def shares_of_one(items: Sequence[Expression]) -> list[Expression]:
    """A distribution whose decimals do not end, over its least denominator: 5/24, 9/24, 10/24. Others stay."""
    fractions = [item for item in items if isinstance(item, Fraction) and item.denominator > 1]
    bottom = _common_denominator((written_over(each, each.denominator) for each in fractions), _SMALL_DENOMINATOR)
    if not bottom or sum(fractions) != 1 or terminating_text(Fraction(1, bottom)):
        return list(items)
    return [written_over(item, bottom) if isinstance(item, Fraction) and item in fractions else item for item in items]


def weights_as_shares(operation: Operation) -> Operation:
    """A weighted average, with its weights written as their distribution is."""
    terms = list(operation.operands)
    products = {place: term for place, term in enumerate(terms) if isinstance(term, Operation) and term.sign == "·"}
    weights = shares_of_one([product.operands[0] for product in products.values()])
    for (place, product), weight in zip(products.items(), weights):
        terms[place] = product._replace(operands=(weight, *product.operands[1:]))
    return operation._replace(operands=tuple(terms))


def sum_sharing_a_denominator(operation: Operation) -> Expression:
    """Any other operation stays as it is."""
    bottom = _common_denominator(_summands(operation), _SMALL_DENOMINATOR)
    return _summed_over(operation, bottom) if bottom else operation


def _common_denominator(items: Iterable[Expression], small: int) -> int | None:
    bottoms = {item.bottom for item in items if isinstance(item, Ratio)}
    common = math.lcm(*bottoms)
    return common if bottoms and common <= max(*bottoms, small) else None


def _summands(expression: Expression) -> Iterator[Expression]:
    if isinstance(expression, Operation) and expression.sign in _SIGNS_OF_SUMS:
        for operand in expression.operands:
            yield from _summands(operand)
    else:
        yield expression


def _summed_over(expression: Expression, bottom: int) -> Expression:
    if isinstance(expression, Operation) and expression.sign in _SIGNS_OF_SUMS:
        return Operation(expression.sign, tuple(_summed_over(operand, bottom) for operand in expression.operands))
    return written_over(expression.value, bottom) if isinstance(expression, Ratio) else expression
