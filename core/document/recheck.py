"""Checking a derivation: the sides of each equation are evaluated again, apart from the engine, and compared."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import add, mul, pow, sub, truediv

from probtui.core.base.expression import Equation, Expression, Operation, Over, Term, Vector
from probtui.core.base.symbols import Evaluated
from probtui.core.base.symbols import latex as latex
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.step import Claim, Outline

_OPERATIONS: dict[str, Callable[[Evaluated, Evaluated], Evaluated]] = {
    "+": add,
    "−": sub,
    "·": mul,
    "/": truediv,
    "^": pow,
}


def recheck(outlines: Iterable[Outline]) -> tuple[int, list[Equation]]:
    """How many of the equations shown have two sides to compare, and those whose sides differ."""
    checked, wrong = 0, []
    for equation in _shown_equations(outlines):
        values = _known_values(equation.sides)
        if len(values) <= 1:
            continue
        checked += 1
        first, *others = values
        if not all(first.agrees_with(other) for other in others):
            wrong.append(equation)
    return checked, wrong


def _shown_equations(outlines: Iterable[Outline]) -> Iterator[Equation]:
    for node in outlines:
        for claim in node.step.claims:
            yield from _equations_in(claim)
        yield from _shown_equations(node.children)


def _equations_in(content: Claim | Cell) -> Iterator[Equation]:
    if isinstance(content, Equation):
        yield content
    elif isinstance(content, Marked):
        yield from _equations_in(content.content)
    elif isinstance(content, Grid):
        for row in content.rows:
            for cell in row:
                yield from _equations_in(cell)


def _evaluate(expression: Expression) -> Evaluated | None:
    """The expression's value, or None if it holds a symbol that has none."""
    if isinstance(expression, Term):
        return None if expression.value is None else _evaluate(expression.value)
    if isinstance(expression, Over):
        return None
    if isinstance(expression, Vector):
        items = _known_values(expression.items)
        return Evaluated.vector(items) if len(items) == len(expression.items) else None
    if isinstance(expression, Operation):
        operands = _known_values(expression.operands)
        return reduce(_OPERATIONS[expression.sign], operands) if len(operands) == len(expression.operands) else None
    return Evaluated.number(expression)


def _known_values(expressions: Iterable[Expression]) -> list[Evaluated]:
    return [value for value in map(_evaluate, expressions) if value is not None]
