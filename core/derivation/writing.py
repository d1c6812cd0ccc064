"""Sums and lists, as they are written by hand."""

from collections.abc import Iterable

from probtui.core.base.expression import Call, Expression, minus, plus, times
from probtui.core.base.numbers import Number, difference, is_formula
from probtui.core.document.figures import Cell, Sentence


def linear_sum(terms: Iterable[tuple[Number, Expression | None]]) -> Expression:
    """a·x − b·y + c, from each weight and what it multiplies; a constant multiplies None.

    A factor of 1 and a weight of 0 are left out, and a term with a negative weight is subtracted.
    """
    added: list[Expression] = []
    for weight, body in terms:
        if weight == 0:
            continue
        if is_formula(weight) or weight > 0:
            added.append(_scaled(weight, body))
        elif added:
            added = [minus(plus(added), _scaled(difference(0, weight), body))]
        elif weight == -1 and body is not None:
            added = [Call("−", body)]
        else:
            added = [_scaled(weight, body)]
    return plus(added)


def _scaled(weight: Number, body: Expression | None) -> Expression:
    if body is None:
        return weight
    return body if weight == 1 else times((weight, body))


def separated(cells: Iterable[Cell], separator: str = ",  ") -> Sentence:
    """Like `str.join`."""
    parts: list[Cell] = []
    for cell in cells:
        parts += [separator, cell]
    return Sentence(parts[1:])


def with_board_signs(typed: str) -> str:
    """`2 * X - Y` as `2 · X − Y`. A quoted name may hold such signs of its own, so text with one stays as it is."""
    return typed if '"' in typed else typed.replace(" - ", " − ").replace(" * ", " · ")
