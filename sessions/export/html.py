"""Documents as one HTML page that needs no script and no other file."""

from collections.abc import Iterator, Sequence
from html import escape
from string import digits

from probtui.core.base.expression import Expression
from probtui.core.base.numbers import Number, board_text, is_rational
from probtui.core.base.words import printable
from probtui.core.document.figures import Bar, Drawing, Grid, Marked
from probtui.core.document.layout import Rectangle, Route, lay_out
from probtui.core.document.notation import Notation
from probtui.core.document.step import Claim, Detail, Outline, plain
from probtui.sessions.export.common import (
    BOX_HEIGHT,
    BOX_PADDING,
    MORE_STEPS,
    edge_corners,
    more_rows,
    with_step_numbers,
)
from probtui.sessions.views.document import Block

_STYLE = """
:root { color-scheme: light dark; --accent: light-dark(#2456c4, #82aaff); --dim: light-dark(#666c7d, #8a91a8) }
body { font: 17px/1.5 Georgia, serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1, h2, .rule, th { font-family: system-ui, sans-serif } h2 { font-size: 1.15rem; margin-top: 2.2rem }
p { margin: .3rem 0 } .heading, .answer { font-weight: bold } .note, .dim, th { color: var(--dim); font-size: .9em }
.rule { color: var(--accent); font-weight: 600; font-size: .9em; margin-right: .8em }
.step { margin: .35rem 0 } .step .step { margin-left: 1.4rem }
summary { cursor: pointer } div.step { padding-left: 1rem }
.step p:first-of-type { display: inline } .blank { display: block; height: 6rem }
table { border-collapse: collapse; margin: .4rem 0 } td, th { padding: .1rem 1.2rem .1rem 0; text-align: left }
th { border-bottom: 1px solid var(--dim) } meter { width: 8rem }
.fraction { display: inline-flex; flex-direction: column; vertical-align: middle; text-align: center; font-size: .92em }
.fraction > :first-child { border-bottom: 1px solid } .fraction > * { padding: 0 .15em; line-height: 1.25 }
svg { max-width: 100%; height: auto; font: 14px system-ui, sans-serif; fill: currentColor }
rect, polyline { fill: none; stroke: var(--accent); stroke-width: 1.5 } marker { fill: var(--accent) }
"""
_ARROWHEAD = (
    '<marker id="head" refX="6" refY="3" markerWidth="6" markerHeight="6" '
    'orient="auto"><path d="M0 0L6 3L0 6z"/></marker>'
)
# A drawing is laid out in cells, and drawn in pixels.
_CELL_WIDTH = 9
_CELL_HEIGHT = 18
_MARGIN = 2  # pixels round a drawing, so that its outermost strokes are whole
_BASELINE = 1.28  # cells from the top of a box, which centres a caption in it


def text(content: str) -> str:
    return escape(printable(content))


class _Mathematics(Notation):
    stacks_fractions = True

    def name(self, content: str) -> str:
        return text(content)

    def term_name(self, name: str) -> str:
        """In italics, with closing digits as a subscript: f2 becomes f₂."""
        if not (name.isalnum() and name[0].isalpha()):
            return text(name)
        letters = name.rstrip(digits)
        subscript = name.removeprefix(letters)
        italic = f"<i>{text(letters)}</i>"
        return f"{italic}<sub>{subscript}</sub>" if subscript else italic

    def number(self, number: Number) -> str:
        written = board_text(number)
        top, _, bottom = written.partition("/")
        if bottom and is_rational(number):
            return self.fraction(top, bottom)
        return text(written)

    def fraction(self, top: str, bottom: str) -> str:
        return f'<span class="fraction" role="math"><span>{top}</span><span hidden>/</span><span>{bottom}</span></span>'

    def power(self, base: str, exponent: str) -> str:
        return f"{base}<sup>{exponent}</sup>"

    def operator(self, operator: str, variables: str) -> str:
        return f"{operator}<sub>{variables}</sub>"


def page(title: str, blocks: Sequence[Block]) -> str:
    head = (
        '<meta charset="utf-8"><meta name="viewport" '
        f'content="width=device-width"><title>{text(title)}</title><style>{_STYLE}</style>'
    )
    lines = ["<!DOCTYPE html>", f'<html lang="en"><head>{head}</head><body><h1>{text(title)}</h1>']
    for number, block in with_step_numbers(blocks):
        if isinstance(block, Outline):
            lines.extend(_step(block, number))
        else:
            lines.extend(_claim(block))
    lines.append("</body></html>\n")
    return "\n".join(lines)


def _step(node: Outline, number: str = "") -> Iterator[str]:
    """A step with substeps folds, by the browser's own `details` element."""
    label = number + node.step.rule
    head = f'<span class="rule">{text(label)}</span>' if label else ""
    for claim in node.step.claims:
        head += "".join(_claim(claim))
    if not node.children:
        yield f'<div class="step">{head}</div>'
        return
    opened = " open" if node.step.opens_at <= Detail.BRIEF else ""
    yield f'<details class="step"{opened}><summary>{head}</summary>'
    for child in node.children:
        yield from _step(child)
    if node.cut:
        yield f"<p>{MORE_STEPS}</p>"
    yield "</details>"


def _claim(claim: Claim) -> Iterator[str]:
    match claim:
        case Grid():
            yield from _table(claim)
        case Drawing():
            yield _svg(claim)
        case Marked(role="section"):
            yield f"<h2>{text(plain(claim))}</h2>"
        case _:
            yield f"<p>{_inline(claim)}</p>"


def _table(grid: Grid) -> Iterator[str]:
    rows = ["".join(f"<th>{_inline(cell)}</th>" for cell in grid.header)]
    for row in grid.rows:
        rows.append("".join(f"<td>{_inline(cell)}</td>" for cell in row))
    yield "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
    if grid.omitted:
        yield f"<p>{more_rows(grid)}</p>"


def _inline(content: str | Marked | Bar | Expression) -> str:
    if isinstance(content, str):
        return text(content)
    if isinstance(content, Marked):
        return f'<span class="{content.role}">{_inline(content.content)}</span>'
    if isinstance(content, Bar):
        return f'<meter value="{content.share:.4f}"></meter>'
    return _Mathematics().write(content)


def _svg(drawing: Drawing) -> str:
    sizes = {name: (_caption_width(box.caption) + BOX_PADDING, BOX_HEIGHT) for name, box in drawing.boxes.items()}
    layout = lay_out(sizes, drawing.parents)
    parts = [_ARROWHEAD]
    for name, rectangle in layout.boxes.items():
        parts.append(_svg_box(rectangle, drawing.boxes[name].caption))
    for route in layout.routes:
        parts.append(_svg_edge(route, drawing.directed))
    width = layout.width * _CELL_WIDTH + 2 * _MARGIN
    height = layout.height * _CELL_HEIGHT + 2 * _MARGIN
    view_box = f"-{_MARGIN} -{_MARGIN} {width} {height}"
    return f'<svg role="img" width="{width}" height="{height}" viewBox="{view_box}">{"".join(parts)}</svg>'


def _caption_width(caption: str) -> int:
    """A generous guess, in cells, as the font is unknown: a cell for each byte, and at most two for a character."""
    return min(len(caption.encode()), 2 * len(caption))


def _svg_box(rectangle: Rectangle, caption: str) -> str:
    x, y, width, height = rectangle
    frame = (
        f'<rect x="{x * _CELL_WIDTH}" y="{y * _CELL_HEIGHT}" '
        f'width="{width * _CELL_WIDTH}" height="{height * _CELL_HEIGHT}" rx="8"/>'
    )
    centre = (x + width / 2) * _CELL_WIDTH
    baseline = (y + _BASELINE) * _CELL_HEIGHT
    return f'{frame}<text x="{centre}" y="{baseline}" text-anchor="middle">{text(caption)}</text>'


def _svg_edge(route: Route, directed: bool) -> str:
    points = " ".join(f"{(x + 0.5) * _CELL_WIDTH},{y * _CELL_HEIGHT}" for x, y in edge_corners(route))
    arrowhead = ' marker-end="url(#head)"' if directed else ""
    return f'<polyline points="{points}"{arrowhead}/>'
