"""Documents as Markdown that both GitHub and Jupyter render, with mathematics between dollar signs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from probtui.core.base.expression import Equation, Expression
from probtui.core.base.words import printable
from probtui.core.document.answers import Answer
from probtui.core.document.figures import Bar, Cell, Drawing, Grid, Marked, Plot, Sentence, Tree
from probtui.core.document.notation import TEXT
from probtui.core.document.step import Detail, Outline, plain
from probtui.core.formats.networks.mermaid import BRACKETS
from probtui.sessions.export.arrangement import Columns, equation_lines
from probtui.sessions.export.parts import (
    BOLD_ROLES,
    CODE,
    EM_SPACE,
    MORE_STEPS,
    Chart,
    Part,
    Steps,
    Table,
    branches_in,
    has_role,
    is_to_fill_in,
    parts_of,
    spread,
    step_parts,
    without_headings,
)
from probtui.sessions.export.tex import TeX
from probtui.sessions.state import Settings
from probtui.sessions.views.document import Block, document

_MARKUP = re.compile(r"[\\`*_\[\]|$#~]")
_LINE_MARKER = re.compile(r"^(\d*)([-+=.)])(?=\s|$|[-=])")  # what would begin a list or underline a heading
# GitHub reads Markdown inside mathematics too, and so would undo TeX's escapes, or find emphasis or a link.
_SPOILED_BY_MARKDOWN = re.compile(r"\\[_%$#&{}]|\*|\]\(")
_BAR_BLOCKS = 10  # in a bar for certainty
_MOST_ON_A_LINE = 4  # states, with their numbers
_HEIGHTS = "▁▂▃▄▅▆▇█"
_CURVE_LENGTH = 32  # characters
_NAME_LINE = "Name: " + r"\_" * 40
_ROOM_TO_WRITE = "<br>" * 6


class _MarkdownTeX(TeX):
    def subscripted(self, base: str, subscript: str) -> str:
        """Between two braces, an underscore could open emphasis. Between two spaces it cannot."""
        return super().subscripted(base, subscript).replace("}_{", "} _ {")


_TEX = _MarkdownTeX()


def escaped(text: str) -> str:
    """Text with nothing left in it that Markdown or HTML would act on."""
    text = printable(text).strip().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = _MARKUP.sub(r"\\\g<0>", text)
    return _LINE_MARKER.sub(r"\1\\\2", text)


def page(title: str, blocks: Sequence[Block]) -> str:
    name_line = f"{_NAME_LINE}\n\n" if is_to_fill_in(blocks) else ""
    return f"# {escaped(title)}\n\n{name_line}{_text(map(_on_one_line, parts_of(blocks)))}"


def notebook_markdown(answer: Answer, settings: Settings) -> str:
    """An answer after its short working, as a notebook shows it."""
    return markdown(document(answer, settings, Detail.BRIEF))


def markdown(blocks: Iterable[Block]) -> str:
    return _text(parts_of(blocks))


def _text(parts: Iterable[Part]) -> str:
    return "\n".join(line for part in parts for line in _paragraph(part)).strip() + "\n"


def _on_one_line(part: Part) -> Part:
    """A short answer, or a short table of one row, would be mostly markup."""
    if not isinstance(part, Table) or part.grid.omitted:
        return part
    header, rows = part.grid.header, part.grid.rows
    if part.is_answer and not header and len(rows) <= _MOST_ON_A_LINE:
        entries = [[cell for cell in row if plain(cell)] for row in rows]
    elif len(rows) == 1 and 0 < len(header) <= _MOST_ON_A_LINE and all(has_role(cell, "name") for cell in header):
        entries = [[state, cell] for state, cell in zip(header, rows[0])]
    else:
        return part
    if not all(len(entry) > 1 and all(isinstance(cell, Marked) for cell in entry[1:]) for entry in entries):
        return part  # a row has several labels, or none
    cells: list[Cell] = [Marked(part.caption, "heading")]
    for label, *values in entries:
        cells += [EM_SPACE, label, *values[:1]]
        for exact in values[1:]:
            cells += ["=" if _is_exactly(values[0], exact) else "≈", exact]
    return Sentence(cells)


def _is_exactly(decimal: Cell, exact: Cell) -> bool:
    with suppress(ValueError):
        return Fraction(plain(decimal)) == Fraction(plain(exact))
    return False


def _list_item(node: Outline, marker: str) -> Iterator[str]:
    """A step, with its substeps as a list within it. A claim of one line shares that line with the rule."""
    parts = step_parts(node.step)
    lines = [line for part in parts for line in _paragraph(part)]
    if node.step.rule:
        rule = f"**{escaped(node.step.rule)}**"
        if parts and isinstance(parts[0], str | Marked | Sentence | Equation):
            lines[0] = f"{rule} &ensp; {lines[0]}"
        else:
            lines = [rule, "", *lines]
    if _is_one_line(lines):  # no empty line is needed before a list, or the next item
        lines.pop()
    for child in node.children:
        lines.extend(_list_item(child, "- "))
    if node.cut:
        lines.append(f"- {MORE_STEPS}")
    first, *rest = lines or [""]
    yield marker + first
    indent = " " * len(marker)
    for line in rest:
        yield indent + line if line else ""


def _is_one_line(lines: Sequence[str]) -> bool:
    return len(lines) == 2 and bool(lines[0]) and not lines[1]


def _paragraph(part: Part) -> Iterator[str]:
    """A part's lines, and the empty line that ends them."""
    match part:
        case Steps():
            lines = [line for number, node in enumerate(part.nodes, 1) for line in _list_item(node, f"{number}. ")]
            yield from lines if lines[-1] else lines[:-1]
        case Tree():
            yield from _nested_list(part)
        case Table():
            yield from _table(part)
        case Drawing():
            yield from _mermaid(part)
        case Chart():
            yield from _paragraph(part.table) if part.table else ()
            yield from _table(_curves(part.plot))
        case _:
            yield _line(part)
    yield ""


def _line(claim: str | Marked | Sentence | Equation) -> str:
    match claim:
        case Equation():
            return _equation(claim)
        case Marked(role="section"):
            return f"## {_inline(claim.content)}"
        case Marked(role="blank"):
            return _ROOM_TO_WRITE
        case _:
            return _inline(claim)


def _equation(equation: Equation) -> str:
    r"""`\cr` ends a line, since Markdown would halve the usual pair of backslashes."""
    lines = equation_lines(equation, _TEX, Columns())
    if len(lines) == 1:
        return _mathematics(rf"\displaystyle {_TEX.write(equation)}", equation)
    rows = r" \cr ".join(f"{left or ''} & {right}" for left, right in lines)
    return _mathematics(rf"\begin{{aligned}} {rows} \end{{aligned}}", equation)


def _mathematics(tex: str, content: Expression | Equation) -> str:
    return escaped(TEXT.write(content)) if _SPOILED_BY_MARKDOWN.search(tex) else f"${tex.strip()}$"


def _table(table: Table) -> Iterator[str]:
    caption, grid, _ = table
    if caption != "":
        yield from _paragraph(Marked(caption, "heading"))
    header = [_inline(cell) for cell in grid.header]
    rows = [[_inline(cell) for cell in row] for row in grid.rows]
    columns = max(map(len, [header, *rows]))
    rule = ["---"] * columns
    for row in (header, rule, *rows):
        padding = [""] * (columns - len(row))
        yield "| " + " | ".join(row + padding) + " |"
    if grid.omitted:
        yield ""
        yield grid.omitted_text


def _nested_list(tree: Tree) -> Iterator[str]:
    for depth, branch in branches_in(without_headings(tree)):
        label, weight, result = map(_inline, (branch.label, branch.weight, branch.result))
        edge = ": ".join(filter(None, [label, weight]))
        yield f"{'  ' * depth}* {' &emsp; '.join(filter(None, [edge, result])) or 'start'}"


def _mermaid(drawing: Drawing) -> Iterator[str]:
    """Nodes go by number, and a caption's punctuation by its code, so that no name is read as Mermaid."""
    nodes = {name: f"n{number}" for number, name in enumerate(drawing.boxes)}
    arrow = "-->" if drawing.directed else "---"
    yield "```mermaid"
    yield "flowchart TD"
    for name, box in drawing.boxes.items():
        caption = re.sub(r"[^\w =,.()]|_", lambda found: f"#{ord(found[0])};", printable(box.caption))
        parents = drawing.parents.get(name, ())
        cut = [parent for parent in parents if (parent, name) in drawing.cut_edges]
        plain_edges = [parent for parent in parents if (parent, name) in drawing.headless]
        added = [parent for parent in parents if (parent, name) in drawing.added_edges]
        whole = " & ".join(nodes[parent] for parent in parents if parent not in (*cut, *plain_edges, *added))
        left, right = BRACKETS[box.role]
        node = f'{nodes[name]}{left}"{caption or " "}"{right}'
        yield f"  {whole} {arrow} {node}" if whole else f"  {node}"
        yield from (f"  {nodes[parent]} --- {nodes[name]}" for parent in plain_edges)
        yield from (f"  {nodes[parent]} -.- {nodes[name]}" for parent in added)
        yield from (f'  {nodes[parent]} -.-x|"(cut)"| {nodes[name]}' for parent in cut)
    yield "```"


def _curves(plot: Plot) -> Table:
    """A picture in text: each curve is a row of blocks."""
    rows = []
    for name, points in plot.series.items():
        ys = [y for _, y in points]
        if ys:
            rows.append([name, _curve(ys), f"{min(ys):.4g}", f"{max(ys):.4g}"])
    return Table(plot.title, Grid(["", f"against {plot.x_label}", "lowest", "highest"], rows))


def _curve(ys: Sequence[float]) -> str:
    low = min(ys)
    extent = (max(ys) - low) or 1
    return "".join(_HEIGHTS[round((y - low) / extent * (len(_HEIGHTS) - 1))] for y in spread(ys, _CURVE_LENGTH))


def _inline(content: Cell) -> str:
    if content == EM_SPACE:
        return "&emsp;"
    if isinstance(content, str):
        text = escaped(content)
        for command in CODE.findall(content):
            text = text.replace(rf"\`{command}\`", f"`{command}`")
        return text
    if isinstance(content, Marked):
        text = _inline(content.content)
        is_bold = content.role in BOLD_ROLES and isinstance(content.content, str)
        return f"**{text}**" if is_bold and text else text
    if isinstance(content, Sentence):
        # GitHub sees mathematics only after a space, but punctuation may follow it closely.
        return re.sub(r"\$ ([,.;:)])", r"$\1", " ".join(filter(None, map(_inline, content.parts))))
    if isinstance(content, Bar) and content.is_centred:
        left, right = (("░" if arm.is_shaded else "█") * round(arm.length * _BAR_BLOCKS) for arm in content.arms)
        return f"`{left:·>{_BAR_BLOCKS}}│{right:·<{_BAR_BLOCKS}}`"  # as code, so that the axes line up
    if isinstance(content, Bar):
        return "█" * round(content.share * _BAR_BLOCKS)
    return _mathematics(_TEX.write(content), content)
