"""A document's blocks as lines."""

from collections.abc import Iterable, Iterator, Sequence

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Equation
from probtui.core.document.figures import Drawing, Grid, Marked, Plot, Tree
from probtui.core.document.step import Claim, Outline
from probtui.sessions.views.document import Block
from probtui.tui.lazy import front_end
from probtui.tui.render import grid
from probtui.tui.render.spans import Line, cells, cleaned_width, fitted, gap, span, width, wrapped

# All in cells.
_INDENT = 2
_RULE_GAP = 2  # between a rule and the claim beside it
_WIDEST_RULE = 20  # that shares a line with its claim
_SHORT_RULE = 8  # takes so little that the claim stands beside it in any room
_ROOM_FOR_CLAIMS = 64  # with less than this beside the rules, too many equations would wrap
_NARROW_ROOM = 40  # here substeps are indented by a single cell
_SIGN_WIDTH = len(" = ")
_SHORT_RESULT = 20  # a shorter last side does not deserve a line of its own

_HANDLE_WIDTH = 2


def draw(blocks: Iterable[Block], room: int, interactive: bool = False) -> Iterator[Line]:
    """Where lines are interactive, folded steps show a handle."""
    steps: list[Outline] = []  # those that follow one another are aligned and numbered together
    for block in blocks:
        if isinstance(block, Outline):
            steps.append(block)
            continue
        if steps:
            yield from _steps(steps, room, interactive, numbered=len(steps) > 1)
            steps = []
            is_remark = isinstance(block, Marked) and block.role in ("dim", "note")
            if not is_remark:
                yield []
        yield from _claim(block, room)
    yield from _steps(steps, room, interactive, numbered=len(steps) > 1)


def _claim(claim: Claim, room: int) -> Iterable[Line]:
    if isinstance(claim, Grid):
        return grid.draw(claim, room)
    if isinstance(claim, Tree):
        return grid.draw(claim.as_grid(), room)
    if isinstance(claim, Drawing):
        return _picture("diagram", claim, room)
    if isinstance(claim, Plot):
        return _picture("plot", claim, room)
    if isinstance(claim, Equation):
        return _equation(claim, room)
    return wrapped(grid.spans_of(claim), room)


def _equation(equation: Equation, room: int) -> Iterator[Line]:
    """On one line if it fits, and otherwise with each further side under the first `=`."""
    sides = grid.spans_of(equation)
    if width(sides) <= room or len(sides) == 1:
        yield from wrapped(sides, room, hanging=1 + _SIGN_WIDTH)
        return
    left, *others = sides
    left_width = cells(left.text)
    left_is_short = left_width <= room // 3
    others_fit = all(left_width + cells(side.text) <= room for side in others)
    indent = left_width if left_is_short and others_fit and not equation.continued else 1
    lines = [[left]]
    for side in others:
        line = lines[-1]
        follows_left = len(line) == 1
        is_short_result = side is others[-1] and cells(side.text) < _SHORT_RESULT
        if (follows_left or is_short_result) and width(line) + cells(side.text) <= room:
            line.append(side)
        else:
            lines.append([gap(indent), side])
    for line in lines:
        yield from wrapped(line, room, hanging=indent + _SIGN_WIDTH)


def _steps(nodes: Sequence[Outline], room: int, interactive: bool, numbered: bool) -> Iterator[Line]:
    """Sibling steps, each followed by its substeps. A step's lines link to `id(node)`."""
    digits = len(str(len(nodes))) if numbered else 0
    rule_column = _rule_column(nodes, room)
    inset = _INDENT + digits if room > _NARROW_ROOM else 1
    for number, node in enumerate(nodes, 1):
        margin = [
            span(_handle(node) if interactive else "", "handle"),
            span(f"{number:>{digits}} " if numbered else "", "dim"),
        ]
        for line in _step(node, margin, rule_column, room, numbered):
            yield [part if part.link else part._replace(link=id(node)) for part in line]
        for line in _steps(node.children, room - inset, interactive, numbered=False):
            yield [gap(inset), *line]
        if node.cut:
            yield _more_steps(node, inset, interactive)


def _rule_column(nodes: Sequence[Outline], room: int) -> int | None:
    """The width of the rules that stand beside their claims, or None if the room is too narrow for that."""
    widths = [cleaned_width(node.step.rule) for node in nodes]
    column = max((size for size in widths if size <= _WIDEST_RULE), default=0)
    if room - column >= _ROOM_FOR_CLAIMS or column <= _SHORT_RULE:
        return column
    return None


def _handle(node: Outline) -> str:
    if not node.step.expand:
        return " " * _HANDLE_WIDTH
    return "▾ " if node.children else "▸ "


def _step(node: Outline, margin: Line, rule_column: int | None, room: int, numbered: bool) -> Iterator[Line]:
    """One step's rule and claims. The claims begin beside the rule if it fits its column, and otherwise below."""
    rule = node.step.rule
    role = "rule" if numbered else "state"
    claim_offset = _claim_offset(rule_column, numbered)
    indent = width(margin) + claim_offset
    claim_lines: list[Line] = []
    for claim in node.step.claims:
        claim_lines.extend(_claim(claim, room - indent))
    if rule_column is not None and cleaned_width(rule) <= rule_column:
        beside = claim_lines.pop(0) if claim_lines else []
        yield [*margin, span(fitted(rule, claim_offset), role), *beside]
    else:
        yield from wrapped([*margin, span(rule, role)], room, hanging=indent)
    for line in claim_lines:
        yield [gap(indent), *line]


def _claim_offset(rule_column: int | None, numbered: bool) -> int:
    """How far to the right of a rule's start its claims begin."""
    if rule_column is None:
        return 0 if numbered else _INDENT  # a number already sets a step apart from its claims
    if rule_column == 0:
        return 0
    return rule_column + _RULE_GAP


def _more_steps(node: Outline, inset: int, interactive: bool) -> Line:
    """The line after a list of substeps that is cut short. It links to `-id(node)`, which asks for more."""
    if interactive:
        return [gap(inset + _HANDLE_WIDTH), span("… more", "dim", -id(node))]
    return [gap(inset), span("… and more of the same kind", "dim", -id(node))]


def caret(line: str, error: ProbError, room: int) -> Iterator[Line]:
    """The line, or the part of it around the error, with the place marked."""
    if not error.span:
        return
    start, end = error.span
    visible = room - 2 * _INDENT
    # In a long line, the error stands a third of the way across, unless the line ends sooner.
    first = max(0, min(start - room // 3, len(line) - visible))
    last = first + visible
    before = span(line[first:start])
    marked = span(line[start : min(end, last)], "bad")
    yield [gap(_INDENT), before, marked, span(line[end:last])]
    yield [gap(_INDENT + cells(before.text)), span("^" * max(cells(marked.text), 1), "bad")]


def _picture(kind: str, figure: Drawing | Plot, room: int) -> list[Line]:
    """Most answers have none, so they do not wait for the code that lays pictures out."""
    lines: list[Line] = front_end(f"render.{kind}").draw(figure, room)
    return lines
