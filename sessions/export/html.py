"""Documents as one HTML page that needs no script and no other file."""

from collections.abc import Iterator, Sequence
from html import escape

from probtui.core.base.numbers import Formula, board_text
from probtui.core.base.words import printable
from probtui.core.document.figures import Bar, Cell, Drawing, Grid, Marked, Plot, Sentence, Tree
from probtui.core.document.notation import Notation
from probtui.core.document.step import Claim, Detail, Outline, plain
from probtui.sessions.export.common import MORE_STEPS, more_rows, plot_table, shown_claims, with_step_numbers
from probtui.sessions.export.svg import drawing_svg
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
svg { display: block; margin: .4rem 0; max-width: 100%; height: auto }
"""


def text(content: str) -> str:
    return escape(printable(content))


class _Mathematics(Notation):
    stacks_fractions = True

    def name(self, content: str) -> str:
        return text(content)

    def term_name(self, name: str) -> str:
        return f"<i>{text(name)}</i>" if name.isalpha() else text(name)

    def formula(self, formula: Formula) -> str:
        return text(board_text(formula))

    def ratio(self, top: str, bottom: str) -> str:
        return self.fraction(top, bottom)

    def fraction(self, top: str, bottom: str) -> str:
        return f'<span class="fraction" role="math"><span>{top}</span><span hidden>/</span><span>{bottom}</span></span>'

    def power(self, base: str, exponent: str) -> str:
        return f"{base}<sup>{exponent}</sup>"

    def subscripted(self, base: str, subscript: str) -> str:
        return f"{base}<sub>{text(subscript)}</sub>"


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
    for claim in shown_claims(node.step):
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
        case Tree():
            yield from _table(claim.as_grid())
        case Grid():
            yield from _table(claim)
        case Plot():
            yield from _table(plot_table(claim))
        case Drawing():
            yield drawing_svg(claim)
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


def _inline(content: Cell) -> str:
    if isinstance(content, str):
        return text(content)
    if isinstance(content, Marked):
        return f'<span class="{content.role}">{_inline(content.content)}</span>'
    if isinstance(content, Sentence):
        return "".join(map(_inline, content.parts))
    if isinstance(content, Bar):
        return f'<meter value="{content.share:.4f}"></meter>'
    return _Mathematics().write(content)
