"""One claim as lines: words, an equation or a figure."""

from collections.abc import Iterator

from probtui.core.base.expression import Equation
from probtui.core.document.figures import Drawing, Grid, Marked, Plot, Tree
from probtui.core.document.step import Claim
from probtui.tui.lazy import front_end
from probtui.tui.render import grid
from probtui.tui.render.spans import Line, cells, gap, width, wrapped

# In cells.
_SIGN_WIDTH = len(" = ")
_SHORT_RESULT = 20  # a shorter side does not deserve a line of its own


def draw(claim: Claim, room: int, sign_column: int = 0) -> list[Line]:
    """An equation's first `=` stands after `sign_column` cells, unless its left side is wider."""
    if isinstance(claim, Grid):
        return list(grid.draw(claim, room))
    if isinstance(claim, Tree):
        return list(grid.draw(claim.as_grid(), room))
    if isinstance(claim, Drawing):
        return _picture("graphs.diagram", claim, room)
    if isinstance(claim, Plot):
        return _picture("charts.plot", claim, room)
    if is_equation(claim):
        return list(_equation(sides_of(claim), room, sign_column))
    return list(wrapped(grid.spans_of(claim), room))


def equation_in(claim: Claim) -> Equation | None:
    content = claim.content if isinstance(claim, Marked) else claim
    if isinstance(content, Equation) and (content.continued or len(content.sides) > 1):
        return content
    return None


def is_equation(claim: Claim) -> bool:
    return equation_in(claim) is not None


def sides_of(claim: Claim) -> Line:
    """An equation's left side, which is empty if it is continued, and then each other side with its sign."""
    equation = equation_in(claim)
    assert equation is not None
    first, *others = grid.spans_of(claim if isinstance(claim, Marked) else equation)
    if equation.continued:
        return [gap(0), first._replace(text=f" {first.text}"), *others]
    return [first, *others]


def _equation(sides: Line, room: int, sign_column: int) -> Iterator[Line]:
    """On one line if it fits, and otherwise with each further side under the first `=`."""
    left, *others = sides
    padding = max(sign_column - cells(left.text), 0)
    lines = [[gap(padding), left]]
    if padding + width(sides) <= room:
        yield [*lines[0], *others]
        return
    indent = width(lines[0])
    if indent > room // 2 or any(indent + cells(side.text) > room for side in others):
        indent = indent if padding else 1
    for side in others:
        line = lines[-1]
        is_short_result = cells(side.text) < _SHORT_RESULT
        fits = width(line) + cells(side.text) <= room
        if (side is others[0] and (fits or width(line) <= indent)) or (is_short_result and fits):
            line.append(side)
        else:
            lines.append([gap(indent), side])
    for line in lines:
        yield from wrapped(line, room, hanging=indent + _SIGN_WIDTH)


def _picture(module: str, figure: Drawing | Plot, room: int) -> list[Line]:
    """Most answers have none, so they do not wait for the code that lays pictures out."""
    lines: list[Line] = front_end(f"render.{module}").draw(figure, room)
    return lines
