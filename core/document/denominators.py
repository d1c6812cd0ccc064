"""The denominators that arithmetic by hand gives, before anything is cancelled."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

from probtui.core.base.expression import Expression, Operation, Ratio

_SIGNS_OF_SUMS = ("+", "−")
_SMALL_DENOMINATOR = 360  # up to here the terms of a sum are brought to a common one, even if none has it yet


def written_over(number: Fraction | int, bottom: int) -> Ratio:
    """The denominator is a multiple of the number's own."""
    return Ratio(int(number * bottom), bottom)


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
