"""Documents as LaTeX that any of pdflatex, xelatex and lualatex compiles, with only standard packages."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from probtui.core.base.words import printable
from probtui.core.document.figures import Bar, Cell, Drawing, Grid, Marked, Plot, Sentence, Tree
from probtui.core.document.layout import Route, lay_out
from probtui.core.document.step import Claim, Outline, plain
from probtui.sessions.export.common import (
    BOX_HEIGHT,
    BOX_PADDING,
    MORE_STEPS,
    cut_place,
    edge_corners,
    is_cut,
    more_rows,
    plot_table,
    shown_claims,
    with_step_numbers,
)
from probtui.sessions.export.tex import SYMBOLS, TeX
from probtui.sessions.views.document import Block

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amsmath,amssymb,array,graphicx,iftex}
% pdflatex has no font for most scripts, and shows such a character's code. Use xelatex with a font that has them.
\ifPDFTeX \usepackage[utf8]{inputenc} \newcommand{\other}[2]{{\scriptsize[U+#1]}}
\else \usepackage{fontspec} \newcommand{\other}[2]{#2} \fi
\providecommand{\lt}{<} \providecommand{\gt}{>}
\setlength{\parindent}{0pt} \setlength{\parskip}{4pt} \setlength{\lineskip}{3pt} \setlength{\lineskiplimit}{3pt}
\begin{document}
\raggedright"""

# Bare, these would join into a dash, curl, or be read as an argument of the `\\` that ends the row before.
_GUARDED = {"-": "-{}", '"': r"\texttt{\char34}", "[": "{[}", "*": "{*}"}
# What pdflatex's own fonts have beyond ASCII.
_LATIN_EXTRAS = "ßæÆøØœŒłŁ–—’"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"
_LONGEST_UNBROKEN = 20  # characters; a longer word, such as a fraction of a hundred digits, may break

_ROLE_STYLES = {"heading": "textbf", "answer": "textbf", "note": "textit", "dim": "textit"}
_INDENT_EM = 1.5
_DEEPEST_INDENT = 8  # levels; more would leave too little of the line
_BAR_CM = 2

_PAGE_WIDTH = 85  # about how many characters, or cells of a drawing, fit across the page
_PAGE_HEIGHT = 55  # and how many cells down it
_ROWS_A_TABLE = 24  # a tabular cannot break across pages
_COLUMN_PADDING = 2  # characters
_WIDEST_UNWRAPPED = 24  # characters; a narrower column gains little by wrapping
_TOO_MANY_TO_WRAP = 30  # columns; each one's share of the line would be a few characters
_WRAPPED_SHARE = 0.75  # of the line, which leaves room for the space between columns
_LONGEST_CAPTION = 40  # characters; one long name must not shrink the whole drawing
_UNITS_A_ROW = 2  # a cell of a drawing is one unit wide, and twice as high


def _character(character: str) -> str:
    if character in SYMBOLS:
        symbol = SYMBOLS[character].replace("mid", "vert")  # \mid is a relation, with space on both sides
        return rf"\ensuremath{{{symbol}}}"
    if character.isascii():
        return _GUARDED.get(character, character)
    if _is_in_latin_font(character):
        return character
    return rf"\other{{{ord(character):04X}}}{{{character}}}"


def _is_in_latin_font(character: str) -> bool:
    if character in _LATIN_EXTRAS:
        return True
    base, *marks = list(unicodedata.normalize("NFD", character))
    return base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS


def text(content: str) -> str:
    """Text with nothing left in it that TeX would act on."""
    return " ".join(_word(word) for word in printable(content).split(" "))


def _word(word: str) -> str:
    pieces = []
    for count, character in enumerate(word, 1):
        pieces.append(_character(character))
        if count % _LONGEST_UNBROKEN == 0:
            pieces.append("\\allowbreak%\n")
    return "".join(pieces)


class _Mathematics(TeX):
    def letters(self, run: str) -> str:
        return "".join(map(_character, run))


def page(title: str, blocks: Sequence[Block]) -> str:
    lines = [_PREAMBLE, rf"{{\LARGE\bfseries {text(title)}\par}}"]
    for number, block in with_step_numbers(blocks):
        if isinstance(block, Outline):
            lines.extend(_step(block, depth=0, number=number))
        else:
            lines.extend(_claim(block))
    lines.append(r"\end{document}")
    return "\n".join(lines) + "\n"


def _step(node: Outline, depth: int, number: str = "") -> Iterator[str]:
    indent = rf"\par\leftskip={min(depth, _DEEPEST_INDENT) * _INDENT_EM}em"
    label = number + node.step.rule
    yield rf"{indent}\textbf{{{text(label)}}}\quad" if label else indent
    for claim in shown_claims(node.step):
        yield from _claim(claim)
    for child in node.children:
        yield from _step(child, depth + 1)
    if node.cut:
        yield from _claim(MORE_STEPS)
    yield indent


def _claim(claim: Claim) -> Iterator[str]:
    match claim:
        case Tree():
            yield from _table(claim.as_grid())
        case Grid():
            yield from _table(claim)
        case Plot():
            yield from _table(plot_table(claim))
        case Drawing():
            yield _picture(claim)
        case Marked(role="section"):
            yield rf"\subsection*{{{text(plain(claim))}}}"
        case Marked(role="blank"):
            yield r"\mbox{}\vspace{4cm}\par"
        case _:
            yield _inline(claim) + r"\par"


def _inline(content: Cell) -> str:
    if isinstance(content, str):
        return text(content)
    if isinstance(content, Marked):
        inner = _inline(content.content)
        style = _ROLE_STYLES.get(content.role)
        return rf"\{style}{{{inner}}}" if style else inner
    if isinstance(content, Sentence):
        return "".join(map(_inline, content.parts))
    if isinstance(content, Bar):
        return rf"\makebox[{_BAR_CM}cm][l]{{\rule{{{_BAR_CM * content.share:.3f}cm}}{{1.2ex}}}}"
    return f"${_Mathematics().write(content)}$"


def _table(grid: Grid) -> Iterator[str]:
    rows = list(grid.rows)  # they may be made as they are read, and are read twice
    columns = _column_formats(_column_widths(grid._replace(rows=rows)))
    for start in range(0, len(rows), _ROWS_A_TABLE):
        yield rf"\par\begin{{tabular}}{{{columns}}}"
        if grid.header:
            yield " & ".join(map(_inline, grid.header)) + r" \\ \hline"
        for row in rows[start : start + _ROWS_A_TABLE]:
            yield " & ".join(map(_inline, row)) + r" \\[2pt]"
        yield r"\end{tabular}\par"
    if grid.omitted:
        yield from _claim(more_rows(grid))


def _column_widths(grid: Grid) -> list[int]:
    """In characters. Rows may differ in length."""
    rows = [grid.header, *grid.rows]
    widths = [0] * max(map(len, rows))
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths[column], len(plain(cell)) + _COLUMN_PADDING)
    return widths


def _column_formats(widths: Sequence[int]) -> str:
    """Where a table is wider than the page, its wide columns wrap, each within its share of the line."""
    total = sum(widths)
    wraps = total > _PAGE_WIDTH and len(widths) < _TOO_MANY_TO_WRAP
    formats = []
    for width in widths:
        if wraps and width > _WIDEST_UNWRAPPED:
            share = _WRAPPED_SHARE * width / total
            formats.append(rf">{{\raggedright\arraybackslash}}p{{{share:.3f}\linewidth}}")
        else:
            formats.append("l")
    return "".join(formats)


def _picture(drawing: Drawing) -> str:
    """A layout counts its rows from the top, and a LaTeX picture its units from the bottom."""
    captions = {name: box.caption[:_LONGEST_CAPTION] for name, box in drawing.boxes.items()}
    sizes = {name: (len(caption) + BOX_PADDING, BOX_HEIGHT) for name, caption in captions.items()}
    layout = lay_out(sizes, drawing.parents)
    scale = min(1, _PAGE_WIDTH / max(layout.width, 1), _PAGE_HEIGHT / max(layout.height, 1))
    lines = [
        rf"\par\scalebox{{{scale:.3f}}}{{\setlength{{\unitlength}}{{5.5pt}}"
        rf"\begin{{picture}}({layout.width},{_UNITS_A_ROW * layout.height})"
    ]
    for name, (x, y, width, height) in layout.boxes.items():
        frame = rf"\framebox({width},{_UNITS_A_ROW * height}){{{text(captions[name])}}}"
        bottom = _UNITS_A_ROW * (layout.height - y - height)
        lines.append(rf"\put({x},{bottom}){{{frame}}}")
    for route in layout.routes:
        lines.extend(_edge(route, drawing.directed, layout.height))
        if is_cut(route, drawing):
            lines.append(_cross(route, layout.height))
    lines.append(r"\end{picture}}\par")
    return "\n".join(lines)


def _edge(route: Route, directed: bool, rows: int) -> Iterator[str]:
    """A line for each straight stretch, which goes left, right or down. The last has the arrowhead."""
    corners = [(x, float(y)) for x, y in edge_corners(route)]
    for (x1, y1), (x2, y2) in pairwise(corners):
        kind = "vector" if directed and (x2, y2) == corners[-1] else "line"
        across = _sign(x2 - x1)
        up = -1 if y2 > y1 else 0
        length = abs(x2 - x1) + _UNITS_A_ROW * abs(y2 - y1)
        yield rf"\put({x1 + 0.5},{_UNITS_A_ROW * (rows - y1)}){{\{kind}({across},{up}){{{length}}}}}"


def _cross(route: Route, rows: int) -> str:
    x, y = cut_place(route)
    return rf"\put({x + 0.5},{_UNITS_A_ROW * (rows - y):.1f}){{\makebox(0,0){{\Large$\times$}}}}"


def _sign(number: float) -> int:
    if number == 0:
        return 0
    return 1 if number > 0 else -1
