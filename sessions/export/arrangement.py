"""Where steps and equations stand on a page: rules in a column of their own, and each `=` under the one above."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.expression import Equation, Expression
from probtui.core.document.figures import Plot, Tree
from probtui.core.document.notation import Notation
from probtui.core.document.step import Outline
from probtui.sessions.export.measure import FOOTPRINT, PAGE_WIDTH, text_width, width

# All in digits.
INDENT = 3  # of substeps
_DEEPEST_INDENT = 18  # more would leave too little of the line
_WIDEST_RULE = 22  # that stands beside its claims; a wider one has a line of its own
_RULE_GAP = 2
_BOLD = 1.1  # times as wide as plain text
_WIDEST_LEAD = 24  # a wider left side would push the others' working off the line
_SHORT_RESULT = 14  # a shorter last side does not deserve a line of its own


class Columns(NamedTuple):
    """What sibling steps share. Places are counted from the page's left margin."""

    rules: float = 0  # where their rules begin
    claims: float = 0  # and their claims
    lead: Expression | None = None  # the widest left side, after which every `=` stands

    @property
    def room(self) -> float:
        return PAGE_WIDTH - self.claims

    @property
    def room_after_lead(self) -> float:
        return self.room if self.lead is None else self.room - width(self.lead)

    def has_beside(self, rule: str) -> bool:
        """Whether the rule stands beside its claims, and not above them."""
        return self.rules + _rule_width(rule) <= self.claims

    def suiting(self, node: Outline) -> "Columns":
        """A step with a tree or a plot takes the whole width of the page."""
        if any(isinstance(claim, Tree | Plot) for claim in node.step.claims):
            return self._replace(claims=self.rules + INDENT)
        return self


def columns_for(nodes: Sequence[Outline], rules: Sequence[str], parent: Columns | None) -> Columns:
    """Substeps keep to the column of their parent's claims, if their own rules leave room."""
    start = min(parent.rules + INDENT, _DEEPEST_INDENT) if parent else 0
    widths = [_rule_width(rule) for rule in rules if rule]
    needs = [size + _RULE_GAP if size <= _WIDEST_RULE else INDENT for size in widths]
    claims = max(start + max(needs, default=0), parent.claims if parent else 0)
    equations = [claim for node in nodes for claim in node.step.claims if isinstance(claim, Equation)]
    leads = [equation.sides[0] for equation in equations if _has_short_lead(equation)]
    return Columns(start, claims, max(leads, key=width, default=None))


def _rule_width(rule: str) -> float:
    return _BOLD * text_width(rule)


def _has_short_lead(equation: Equation) -> bool:
    return not equation.continued and len(equation.sides) > 1 and width(equation.sides[0]) <= _WIDEST_LEAD


class Line(NamedTuple):
    """A line of an equation, already written."""

    left: str | None  # what stands before the column of `=`, or None if the line takes no notice of that column
    right: str


def equation_lines(equation: Equation, notation: Notation, columns: Columns) -> list[Line]:
    """On one line if it fits, and otherwise with each further side under the first `=`."""
    sides = notation.sides(equation)
    widths = [text_width(side) for side in FOOTPRINT.sides(equation)]
    if not equation.continued and not _has_short_lead(equation):
        if sum(widths) <= columns.room or len(sides) == 1:
            return [Line(None, "".join(sides))]
        left = "" if max(widths[1:]) <= columns.room_after_lead else None
        return [Line(None, sides[0]), *(Line(left, run) for run in _runs(sides[1:], widths[1:], columns))]
    if equation.continued:
        return [Line("", run) for run in _runs(sides, widths, columns)]
    first, *others = _runs(sides[1:], widths[1:], columns)
    return [Line(sides[0], first), *(Line("", run) for run in others)]


def _runs(sides: Sequence[str], widths: Sequence[float], columns: Columns) -> list[str]:
    room = columns.room_after_lead
    if sum(widths) <= room:
        return ["".join(sides)]
    runs, used = [sides[0]], widths[0]
    for side, size in zip(sides[1:], widths[1:]):
        if size < _SHORT_RESULT and used + size <= room:
            runs[-1] += side
            used += size
        else:
            runs.append(side)
            used = size
    return runs
