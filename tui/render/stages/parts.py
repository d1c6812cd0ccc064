"""What several stages are built from."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import zip_longest

from probtui.core.base.expression import Equation
from probtui.core.base.numbers import Number, approximate, as_float, is_formula, quotient
from probtui.core.derivation.factoring.factor_cells import FactorCells
from probtui.core.document.figures import Marked
from probtui.tui.render import claims
from probtui.tui.render.spans import Line, bar, cleaned_width, fitted, gap, span, width
from probtui.tui.render.stages import centred

GUTTER = 3  # cells between two blocks
_SIGNIFICANT = 4  # digits
_SMALLEST_PLAIN = -4  # the exponent below which a number is written with it
_LONGEST_BAR = 32  # cells
_HEADLINE_ROWS = 2
_FEWEST_ROWS_WITH_HEADLINE = 22  # on a lower stage, the picture needs every row


def beside(left: Sequence[Line], left_room: int, right: Sequence[Line]) -> list[Line]:
    """Two blocks, with their middles level."""
    height = max(len(left), len(right))
    pairs = zip_longest(_lowered(left, height), _lowered(right, height))
    return [[*(one or []), gap(left_room + GUTTER - width(one or [])), *(other or [])] for one, other in pairs]


def _lowered(lines: Sequence[Line], height: int) -> list[Line]:
    return [*([] for _ in range((height - len(lines)) // 2)), *lines]


def headline(definition: Equation | None, room: int, height: int) -> list[Line]:
    """The step's equation, above a stage that has the height. Its rows stay while it is empty, so nothing jumps."""
    if height < _FEWEST_ROWS_WITH_HEADLINE:
        return []
    lines = claims.draw(Marked(definition, "answer"), room) if definition else []
    if len(lines) > _HEADLINE_ROWS:  # the working has it whole
        lines = []
    rows: list[Line] = [[], *centred(lines, room)]
    return [*rows, *([] for _ in range(_HEADLINE_ROWS - len(lines)))]


def number_text(number: Number) -> str:
    """A few digits, as on a chart. The working has them all."""
    if is_formula(number):
        return str(number)
    rounded = Decimal(f"{approximate(number):.{_SIGNIFICANT - 1}e}").normalize()
    return f"{rounded:f}" if rounded.adjusted() >= _SMALLEST_PLAIN else f"{rounded:.2e}"


def cell_lines(cells: FactorCells, room: int, height: int) -> list[Line]:
    """A bar for each cell, in proportion to the largest that is shown."""
    shown = cells.first[: height if cells.size <= min(height, len(cells.first)) else height - 1]
    if not shown:
        return []
    texts = [number_text(value) for _, value in shown]
    text_room = min(max(map(cleaned_width, texts)), room // 2)
    label_room = min(max(cleaned_width(label) for label, _ in shown), room // 2)
    bar_room = max(min(room - label_room - text_room - 2, _LONGEST_BAR), 0)
    sizes = [0 if is_formula(value) else approximate(value) for _, value in shown]
    largest = max(sizes) or 1
    lines = []
    for (label, _), size, text in zip(shown, sizes, texts):
        name = span(fitted(label, label_room) + " " if label_room else "", "state")
        lines.append([name, *bar(as_float(quotient(size, largest)), bar_room), gap(1), span(fitted(text, text_room))])
    if len(shown) < cells.size:
        lines.append([span(fitted(f"{len(shown)} of {cells.size:,} cells", room), "dim")])
    return lines
