"""Steps as lines.

A derivation reads as on a board: the mathematics first, aligned at its `=`, and each rule in the right margin. In a
list of cases, such as the states of a variable, the names stand on the left.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from probtui.core.base.expression import Equation
from probtui.core.document.figures import Figure, Grid
from probtui.core.document.step import Outline, Step
from probtui.tui.render import claims, grid
from probtui.tui.render.spans import Line, cells, cleaned_width, fitted, gap, span, width, wrapped

# All in cells.
_INDENT = 2
_HANDLE_WIDTH = 2
_RULE_GAP = 2  # at least, between a rule and the claim beside it
_MARGIN_GAP = 6  # before the margin, where there is room
_WIDEST_RULE = 24  # that has a say in where the column of rules is
_SHORT_RULE = 8  # takes so little that the claim stands beside it in any room
_ROOM_FOR_CLAIMS = 56  # with less than this to the right of the rules, too many equations would wrap
_NARROW_ROOM = 40  # here substeps are indented by a single cell
_UNALIGNED = 1  # before the sign of a continued equation that has no room to stand under the one above


class _Link(NamedTuple):
    """One equation of a chain."""

    place: tuple[int, int]  # of its step among the siblings, and of the claim in the step
    sides: Line
    room: int  # what its step's rule leaves


def draw(nodes: Sequence[Outline], room: int, interactive: bool, outermost: bool = True) -> Iterator[Line]:
    """Sibling steps, each followed by its substeps. A step's lines link to `id(node)`."""
    steps = [node.step for node in nodes]
    has_handles = interactive and (outermost or any(step.expand for step in steps))
    handle_width = _HANDLE_WIDTH if has_handles else 0
    is_derivation = _is_derivation(steps, outermost)
    if is_derivation:
        bodies = _with_rules_in_margin(nodes, room - handle_width)
    else:
        bodies = _with_rules_on_left(steps, room - handle_width, "rule" if outermost else "state")
    inset = _INDENT if room > _NARROW_ROOM else 1
    for node, body in zip(nodes, bodies):
        for number, line in enumerate(body):
            handle = span(_handle(node), "handle") if has_handles and number == 0 else gap(handle_width)
            yield [part if part.link else part._replace(link=id(node)) for part in (handle, *line) if part.text]
        is_set_apart = is_derivation and outermost and len(node.children) > 1
        ends_in_equation = any(map(claims.is_equation, node.step.claims[-1:]))
        if is_set_apart and ends_in_equation and not interactive:  # where it is, the handles set the substeps apart
            yield []
        yield from _substeps(node, room, interactive, inset + _lost_handle_width(node, has_handles))
        ends_in_figure = outermost and any(isinstance(claim, Figure) for claim in node.step.claims[-1:])
        if (is_set_apart or (ends_in_figure and not node.children)) and node is not nodes[-1]:
            yield []


def _lost_handle_width(node: Outline, has_handles: bool) -> int:
    """Substeps that have no handles must still stand further in than their step."""
    return _HANDLE_WIDTH if has_handles and not any(child.step.expand for child in node.children) else 0


def _substeps(node: Outline, room: int, interactive: bool, inset: int) -> Iterator[Line]:
    """The line after a list that is cut short links to `-id(node)`, which asks for more."""
    for line in draw(node.children, room - inset, interactive, outermost=False):
        yield [gap(inset), *line]
    if node.cut:
        yield [gap(inset), span("… more" if interactive else "… and more of the same kind", "dim", -id(node))]


def _handle(node: Outline) -> str:
    if not node.step.expand:
        return " " * _HANDLE_WIDTH
    return "▾ " if node.children else "▸ "


def _opening(step: Step) -> Equation | None:
    """The equation with which the step begins, if it does."""
    return claims.equation_in(step.claims[0]) if step.claims else None


def _is_derivation(steps: Sequence[Step], outermost: bool) -> bool:
    """Substeps are a list of cases, unless one goes on from another or they lead up to an answer."""
    openings = [_opening(step) for step in steps]
    if outermost:
        return any(openings)
    if any(opening and opening.continued for opening in openings):
        return True
    concluding = [opening for opening in openings if opening and opening.concludes]
    return len(steps) > 1 and len(concluding) == 1 and concluding[0] is openings[-1]


# Rules in the margin


def _with_rules_in_margin(nodes: Sequence[Outline], room: int) -> list[list[Line]]:
    """A step that opens with words or a figure has its rule before them."""
    steps = [node.step for node in nodes]
    columns = _sign_columns(nodes, room, [_room_beside(step.rule, room) for step in steps])
    bodies = []
    for position, step in enumerate(steps):
        own_columns = [columns.get((position, number), 0) for number in range(len(step.claims))]
        draw_step = _unlabelled if _opening(step) else _after_rule
        bodies.append(draw_step(step, room, own_columns))
    labelled = [(step, lines) for step, lines in zip(steps, bodies) if step.rule and _opening(step)]
    margin = _margin(labelled, room)
    for step, lines in labelled:
        _add_label(step, lines, margin, room)
    return bodies


def _room_beside(rule: str, room: int) -> int:
    return room - cleaned_width(rule) - _RULE_GAP if rule else room


def _after_rule(step: Step, room: int, sign_columns: Sequence[int]) -> list[Line]:
    others = list(zip(step.claims, sign_columns))
    indent = _INDENT if step.rule else 0
    lines: list[Line] = []
    if step.rule:
        head = [span(step.rule, "rule")]
        if step.claims and not isinstance(step.claims[0], Figure):
            head += [gap(_RULE_GAP), *grid.spans_of(step.claims[0])]
            del others[0]
        lines += wrapped(head, room, hanging=indent)
    for claim, column in others:
        if column:  # it stays in line with its chain
            lines += claims.draw(claim, room, column)
        else:
            lines += ([gap(indent), *line] for line in claims.draw(claim, room - indent))
    return lines or [[]]


def _unlabelled(step: Step, room: int, sign_columns: Sequence[int]) -> list[Line]:
    """The first equation makes way for the rule, if it can do so by breaking at its signs."""
    first, *others = step.claims
    narrower = _room_beside(step.rule, room)
    left, *sides = claims.sides_of(first)
    start = max(cells(left.text), sign_columns[0])
    can_make_way = all(start + cells(side.text) <= narrower for side in sides)
    lines = claims.draw(first, narrower if can_make_way else room, sign_columns[0])
    for claim, column in zip(others, sign_columns[1:]):
        lines += claims.draw(claim, room, column)
    return lines


def _label_line(step: Step, lines: Sequence[Line], room: int) -> int | None:
    """Which line has room for the rule: the first, or else the second."""
    return next((number for number, line in enumerate(lines[:2]) if width(line) <= _room_beside(step.rule, room)), None)


def _margin(labelled: Sequence[tuple[Step, list[Line]]], room: int) -> int:
    """The column at which the rules begin: near the mathematics. With none clear of it, they keep to the right edge."""
    widest_line = widest_rule = 0
    for step, lines in labelled:
        number = _label_line(step, lines, room)
        if number is not None:
            widest_line = max(widest_line, width(lines[number]))
            widest_rule = max(widest_rule, cleaned_width(step.rule))
    if widest_line + _RULE_GAP + widest_rule > room:
        return room
    return min(widest_line + _MARGIN_GAP, room - widest_rule)


def _add_label(step: Step, lines: list[Line], margin: int, room: int) -> None:
    label = span(step.rule, "dim")
    start = min(margin, room - cells(label.text))
    number, opening = _label_line(step, lines, room), _opening(step)
    if number is not None:
        lines[number] = [*lines[number], gap(start - width(lines[number])), label]
    elif opening and opening.continued and start >= 0:  # a heading would break the chain
        lines.append([gap(start), label])
    else:
        lines[:0] = wrapped([span(step.rule, "rule")], room)


# Aligning equations


def _sign_columns(nodes: Sequence[Outline], room: int, first_rooms: Sequence[int]) -> dict[tuple[int, int], int]:
    """Where each equation's `=` goes. `first_rooms` are what the rules leave for each step's first line."""
    columns = {}
    for chain in _chains(nodes, room, first_rooms):
        lefts = [cells(link.sides[0].text) for link in chain]
        column = max((left for left in lefts if left <= room // 2), default=0)
        continuations = [link for link, left in zip(chain, lefts) if left == 0]
        is_aligned = column > 0 and all(_can_stand_at(column, link, room) for link in continuations)
        for link, left in zip(chain, lefts):
            if left == 0:
                columns[link.place] = column if is_aligned else _UNALIGNED
            elif is_aligned and (continuations or all(_stays_whole(column, other) for other in chain)):
                columns[link.place] = column
    return columns


def _chains(nodes: Sequence[Outline], room: int, first_rooms: Sequence[int]) -> list[list[_Link]]:
    """Equations that follow one another, or go on from one another."""
    chains: list[list[_Link]] = []
    follows_equation = False
    for position, node in enumerate(nodes):
        for number, claim in enumerate(node.step.claims):
            equation = claims.equation_in(claim)
            if equation:
                if not chains or not (follows_equation or equation.continued):
                    chains.append([])
                link = _Link((position, number), claims.sides_of(claim), room if number else first_rooms[position])
                chains[-1].append(link)
            follows_equation = equation is not None
        follows_equation = follows_equation and not node.children
    return chains


def _can_stand_at(column: int, link: _Link, room: int) -> bool:
    """Whether a continued equation is no worse off under the `=` above than it would be at the edge."""
    needed = max(cells(side.text) for side in link.sides)
    if _UNALIGNED + needed <= link.room:
        return column + needed <= link.room
    return column + needed <= room


def _stays_whole(column: int, link: _Link) -> bool:
    """Whether aligning it would break no line, or side, that is whole otherwise."""
    left, *others = link.sides
    if cells(left.text) >= column:
        return True
    if width(link.sides) <= link.room:
        return column + width(others) <= link.room
    return all(column + cells(side.text) <= link.room for side in others)


# Rules on the left


def _with_rules_on_left(steps: Sequence[Step], room: int, role: str) -> list[list[Line]]:
    """The claims begin beside the rule if it fits its column, and otherwise below."""
    rule_column = _rule_column(steps, room)
    indent = _INDENT
    if rule_column is not None:
        indent = rule_column + _RULE_GAP if rule_column else 0
    bodies = []
    for step in steps:
        columns = _sign_columns([Outline(step, [])], room - indent, [room - indent])
        lines: list[Line] = []
        for number, claim in enumerate(step.claims):
            drawn = claims.draw(claim, room - indent, columns.get((0, number), 0))
            margin = indent
            if lines and isinstance(claim, Grid) and max(map(width, drawn), default=0) > room - indent:
                margin = min(indent, _INDENT)  # a wide table takes the room beneath the rule
                drawn = claims.draw(claim, room - margin)
            lines += ([gap(margin), *line] for line in drawn)
        if rule_column is not None and cleaned_width(step.rule) <= rule_column:
            _, *first = lines.pop(0) if lines else [gap(indent)]
            head = [[span(fitted(step.rule, indent), role), *first]]
        else:
            head = list(wrapped([span(step.rule, role)], room, hanging=indent)) if step.rule else []
        bodies.append([*head, *lines])
    return bodies


def _rule_column(steps: Sequence[Step], room: int) -> int | None:
    """The width of the rules that stand beside their claims, or None if the room is too narrow for that."""
    widths = [cleaned_width(step.rule) for step in steps]
    widest = max(widths, default=0)
    if widest <= _SHORT_RULE or all(_is_one_line(step, room - widest - _RULE_GAP) for step in steps):
        return widest
    column = max((size for size in widths if size <= _WIDEST_RULE), default=0)
    return column if room - column >= _ROOM_FOR_CLAIMS or column <= _SHORT_RULE else None


def _is_one_line(step: Step, room: int) -> bool:
    """Whether each of its claims is."""
    if room <= 0 or any(isinstance(claim, Figure) for claim in step.claims):
        return False
    drawn = [claims.draw(claim, room) for claim in step.claims]
    return all(len(lines) == 1 and width(lines[0]) <= room for lines in drawn)
