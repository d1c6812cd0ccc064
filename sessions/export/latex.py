"""Documents as LaTeX that any of pdflatex, xelatex and lualatex compiles, with only standard packages."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise

from probtui.core.base.expression import Equation
from probtui.core.document.figures import Drawing, Marked, Tree
from probtui.core.document.step import Outline
from probtui.sessions.export.arrangement import Columns, columns_for, equation_lines
from probtui.sessions.export.latex_tables import table
from probtui.sessions.export.latex_text import MATHEMATICS, inline, text
from probtui.sessions.export.measure import PAGE_WIDTH, width
from probtui.sessions.export.network_picture import network_picture
from probtui.sessions.export.parts import (
    MORE_STEPS,
    Chart,
    Part,
    Steps,
    Table,
    is_to_fill_in,
    sections_of,
    step_parts,
    tree_table,
)
from probtui.sessions.export.plot_picture import plot_picture
from probtui.sessions.export.tikz import COLOUR_DEFINITIONS, tikz
from probtui.sessions.export.tree_picture import tree_picture
from probtui.sessions.views.document import Block

_NAME_LINE = r"\vspace{16pt}Name \hrulefill\hrulefill\hrulefill\qquad Date \hrulefill\hspace*{0pt}\par"
_BESIDE = r"\nextbox "
_RESULT_ROLES = ("answer", "good", "bad")
_MOST_BOXED_LINES = 10  # of an answer; a box cannot break across pages


def page(title: str, blocks: Sequence[Block]) -> str:
    lines = [
        files("probtui.sessions.export").joinpath("preamble.tex").read_text(encoding="utf-8"),
        COLOUR_DEFINITIONS,
        r"\begin{document}",
        r"\raggedright",
        rf"{{\LARGE\bfseries {text(title)}\par}}\vspace{{5pt}}\hrule height 1pt\vspace{{5pt}}",
    ]
    if is_to_fill_in(blocks):
        lines.append(rf"{{\rightskip=0pt\parfillskip=0pt{_NAME_LINE}}}")
    for section in filter(None, sections_of(blocks)):
        if is_to_fill_in(section):
            lines.append(r"\needroom{8cm}")
        lines.append(_paragraphs(section, Columns()))
    lines.append(r"\end{document}")
    return "\n".join(lines) + "\n"


def _paragraphs(parts: Sequence[Part], columns: Columns) -> str:
    written = []
    for part, following in pairwise([*parts, ""]):
        are_side_by_side = _is_given(part) and _is_given(following)
        written.append(_part(part, columns) + (_BESIDE if are_side_by_side else r"\par"))
    return "\n".join(written) or r"\par"


def _is_given(part: Part) -> bool:
    """Whether it is a network, a lone plot, or a table that is not the answer."""
    if isinstance(part, Chart):
        return part.table is None
    return isinstance(part, Drawing) or (isinstance(part, Table) and not part.is_answer)


def _part(part: Part, columns: Columns) -> str:
    match part:
        case Steps():
            return "\n".join(_steps(part.nodes, part.rules, None))
        case Table():
            return table(part, columns.room)
        case Tree():
            picture = tree_picture(part)
            return tikz(picture) if picture else _part(Table("", tree_table(part)), columns)
        case Chart():
            beside = _BESIDE + table(part.table, columns.room) if part.table else ""
            return tikz(plot_picture(part.plot)) + beside
        case Drawing():
            return tikz(network_picture(part))
        case Equation():
            return _equation(part, columns)
        case Marked():
            return _marked(part, columns.room)
        case _:
            return inline(part)


def _marked(claim: Marked, room: float) -> str:
    if claim.role == "section":
        return rf"\question{{{inline(claim.content)}}}"
    if claim.role == "blank":
        return r"\answerspace"
    is_result = claim.role in _RESULT_ROLES and room == PAGE_WIDTH  # and so not within a step
    if is_result and width(claim) < room:
        return rf"\result{{{inline(claim)}}}"
    if is_result and width(claim) < room * _MOST_BOXED_LINES:
        return rf"\result{{\wrapped{{{inline(claim)}}}}}"
    if claim.role == "heading":
        return rf"{inline(claim)}\par\nobreak"
    return inline(claim)


def _steps(nodes: Sequence[Outline], rules: Sequence[str], parent: Columns | None) -> Iterator[str]:
    shared = columns_for(nodes, rules, parent)
    placed = None
    yield r"\begingroup"
    for node, rule in zip(nodes, rules):
        columns = shared.suiting(node)
        if columns is not placed:
            lead = "" if columns.lead is None else MATHEMATICS.write(columns.lead)
            yield rf"\columnsat{{{columns.rules:.0f}}}{{{columns.claims:.0f}}}{{{lead}}}"
            placed = columns
        if not parent:
            yield r"\smallskip"
        yield _rule(rule, columns, is_outer=not parent) + _paragraphs(step_parts(node.step), columns)
        if node.children:
            yield from _steps(node.children, [child.step.rule for child in node.children], columns)
        if node.cut:
            yield rf"{text(MORE_STEPS)}\par"
    yield r"\endgroup"


def _rule(rule: str, columns: Columns, is_outer: bool) -> str:
    if not rule:
        return ""
    style = r"\outerrule" if is_outer else r"\innerrule"
    place = r"\beside" if columns.has_beside(rule) else r"\atopclaims"
    return f"{place}{{{style}{{{text(rule)}}}}}%\n"


def _equation(equation: Equation, columns: Columns) -> str:
    lines = []
    for left, right in equation_lines(equation, MATHEMATICS, columns):
        lines.append(rf"\mathline{{{right}}}" if left is None else rf"\eqline{{{left}}}{{{right}}}")
    return "\n".join(lines)
