"""What the stages of elimination and of the junction tree share: a step's equation, and a factor's cells."""

from probtui.core.base.expression import Equation
from probtui.core.base.numbers import approximate, as_float, is_formula, quotient
from probtui.core.derivation.factoring.factor_cells import FactorCells
from probtui.core.document.figures import Marked
from probtui.tui.render import claims
from probtui.tui.render.drawing.arrange import centred, padded
from probtui.tui.render.drawing.rounding import short_number
from probtui.tui.render.spans import Line, bar, cleaned_width, fitted, gap, span

_LONGEST_BAR = 32  # cells
_HEADLINE_ROWS = 2
_FEWEST_ROWS_WITH_HEADLINE = 22  # on a lower stage, the picture needs every row


def headline(definition: Equation | None, room: int, height: int) -> list[Line]:
    """The step's equation, above a stage that has the height. Its rows stay while it is empty, so nothing jumps."""
    if height < _FEWEST_ROWS_WITH_HEADLINE:
        return []
    lines = claims.draw(Marked(definition, "answer"), room) if definition else []
    if len(lines) > _HEADLINE_ROWS:  # the working has it whole
        lines = []
    return [[], *padded(centred(lines, room), _HEADLINE_ROWS)]


def cell_lines(cells: FactorCells, room: int, height: int) -> list[Line]:
    """A bar for each cell, in proportion to the largest that is shown."""
    is_whole = cells.size <= min(height, len(cells.first))
    shown = cells.first if is_whole else cells.first[: height - 1]
    if not shown:
        return []
    texts = [short_number(value) for _, value in shown]
    text_room = min(max(map(cleaned_width, texts)), room // 2)
    label_room = min(max(cleaned_width(label) for label, _ in shown), room // 2)
    bar_room = max(min(room - label_room - text_room - 2, _LONGEST_BAR), 0)
    sizes = [0 if is_formula(value) else approximate(value) for _, value in shown]
    largest = max(sizes) or 1
    lines = []
    for (label, _), size, text in zip(shown, sizes, texts):
        name = span(fitted(label, label_room) + " " if label_room else "", "state")
        lines.append([name, bar(as_float(quotient(size, largest)), bar_room), gap(1), span(fitted(text, text_room))])
    if len(shown) < cells.size:
        lines.append([span(fitted(f"{len(shown)} of {cells.size:,} cells", room), "dim")])
    return lines
