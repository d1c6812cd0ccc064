"""Documents as one HTML page that needs no script and no other file."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from probtui.core.base.expression import Equation
from probtui.core.base.words import printable
from probtui.core.document.figures import Cell, Drawing, Grid, Marked, Tree
from probtui.core.document.step import Outline
from probtui.sessions.export.arrangement import Columns, columns_for, equation_lines
from probtui.sessions.export.html_text import MATHEMATICS, inline, text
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
from probtui.sessions.export.shapes import Picture
from probtui.sessions.export.svg import svg
from probtui.sessions.export.tables import SHORT_TABLE, column_widths, in_page_widths
from probtui.sessions.export.tree_picture import tree_picture
from probtui.sessions.views.document import Block

_NAME_LINE = '<p class="student"><span>Name</span><span>Date</span></p>'
_LEAST_SCALE = 0.65  # of a picture on a narrow screen; past it the picture scrolls
_WIDEST_UNWRAPPED = 20  # digits; a narrower cell stays on one line


def page(title: str, blocks: Sequence[Block]) -> str:
    style = files("probtui.sessions.export").joinpath("page.css").read_text(encoding="utf-8")
    lines = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(printable(title))}</title>\n<style>\n{style}</style></head><body>",
        f"<header><h1>{text(title)}</h1>{_NAME_LINE if is_to_fill_in(blocks) else ''}</header>",
    ]
    for section in filter(None, sections_of(blocks)):
        lines.append('<section class="question">' if is_to_fill_in(section) else "<section>")
        lines.extend(_part(part, Columns()) for part in section)
        lines.append("</section>")
    lines.append("</body></html>\n")
    return "\n".join(lines)


def _part(part: Part, columns: Columns) -> str:
    match part:
        case Steps():
            return "\n".join(['<div class="working">', *_steps(part.nodes, part.rules, None), "</div>"])
        case Table():
            return _table(part, columns)
        case Tree():
            picture = tree_picture(part)
            return _picture(picture) if picture else _part(Table("", tree_table(part)), columns)
        case Chart():
            beside = _table(part.table, columns) if part.table else ""
            return f'<div class="chart">{_picture(plot_picture(part.plot))}{beside}</div>'
        case Drawing():
            return _picture(network_picture(part))
        case Equation():
            return _equation(part, columns)
        case Marked(role="section"):
            return f"<h2>{inline(part.content)}</h2>"
        case Marked():
            return f'<p class="{part.role}">{inline(part.content)}</p>'
        case _:
            return f"<p>{inline(part)}</p>"


def _steps(nodes: Sequence[Outline], rules: Sequence[str], parent: Columns | None) -> Iterator[str]:
    shared = columns_for(nodes, rules, parent)
    for node, rule in zip(nodes, rules):
        columns = shared.suiting(node)
        places = f"--rules:{columns.rules:.0f};--claims:{columns.claims:.0f}"
        kinds = ["step", "inner" if parent else "outer", "beside" if columns.has_beside(rule) else "above"]
        claims = "".join(_part(part, columns) for part in step_parts(node.step))
        label = f'<div class="rule">{text(rule)}</div>' if rule else ""
        yield f'<div class="{" ".join(kinds)}" style="{places}">{label}<div class="claims">{claims}</div></div>'
        yield from _steps(node.children, [child.step.rule for child in node.children], columns)
        if node.cut:
            yield f'<div class="step inner" style="{places}"><div class="claims dim">{MORE_STEPS}</div></div>'


def _equation(equation: Equation, columns: Columns) -> str:
    """An unseen copy of the widest left side gives every line's left side the same width."""
    lead = "" if columns.lead is None else MATHEMATICS.write(columns.lead)
    strut = f'<span class="strut" aria-hidden="true">{lead}</span>'
    lines = []
    for left, right in equation_lines(equation, MATHEMATICS, columns):
        opening = "" if left is None else f'<span class="left"><span>{left}</span>{strut}</span>'
        lines.append(f'<div class="math line">{opening}<span class="right">{right}</span></div>')
    return "".join(lines)


def _picture(picture: Picture) -> str:
    return f'<div class="picture" style="--least:{picture.width * _LEAST_SCALE:.0f}px">{svg(picture)}</div>'


def _table(table: Table, columns: Columns) -> str:
    grid = table.grid._replace(rows=list(table.grid.rows))  # they may be made as they are read
    kinds = ["table", "short" if len(grid.rows) <= SHORT_TABLE else "long"]
    if table.is_answer:
        kinds.append("result")
    if sum(column_widths(grid)) > PAGE_WIDTH:
        kinds.append("wide")
    caption = f"<figcaption>{inline(table.caption)}</figcaption>" if table.caption != "" else ""
    pieces = "".join(map(_grid, in_page_widths(grid, columns.room)))
    more = f'<p class="dim">{grid.omitted_text}</p>' if grid.omitted else ""
    return f'<figure class="{" ".join(kinds)}">{caption}{pieces}{more}</figure>'


def _grid(grid: Grid) -> str:
    head = f"<thead>{_row(grid.header, 'th')}</thead>" if grid.header else ""
    body = "\n".join(_row(row, "td") for row in grid.rows)
    return f"<table>{head}<tbody>\n{body}</tbody></table>"


def _row(cells: Sequence[Cell], tag: str) -> str:
    written = []
    for cell in cells:
        kind = ' class="wraps"' if width(cell) > _WIDEST_UNWRAPPED else ""
        written.append(f"<{tag}{kind}>{inline(cell)}</{tag}>")
    return f"<tr>{''.join(written)}</tr>"
