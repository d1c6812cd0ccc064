"""Documents as Markdown, with mathematics between dollar signs."""

import re
from collections.abc import Iterable, Iterator, Sequence

from probtui.core.base.words import printable
from probtui.core.document.answers import Answer
from probtui.core.document.figures import Bar, Cell, Drawing, Grid, Marked, Plot, Sentence, Tree
from probtui.core.document.step import Claim, Detail, Outline, plain
from probtui.sessions.export.common import more_rows, shown_claims
from probtui.sessions.export.tex import TeX
from probtui.sessions.state import Settings
from probtui.sessions.views.document import Block, document

_MARKUP = re.compile(r"[\\`*_\[\]|$#~]")
_LINE_MARKER = re.compile(r"^(\d*)([-+=.)])(?=\s|$|[-=])")  # what would begin a list or underline a heading
_BOLD_ROLES = ("heading", "answer", "lit")
_BAR_BLOCKS = 10  # in a bar for certainty


class _MarkdownTeX(TeX):
    def symbol(self, text: str) -> str:
        r"""Not every viewer knows `\allowbreak`, and Markdown may take `\,` for an escaped comma."""
        return super().symbol(text).replace(r"\allowbreak", "").replace(r"\,", r"\ ")


def escaped(text: str) -> str:
    """Text with nothing left in it that Markdown or HTML would act on."""
    text = printable(text).strip().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = _MARKUP.sub(r"\\\g<0>", text)
    return _LINE_MARKER.sub(r"\1\\\2", text)


class Markdown:
    notation = _MarkdownTeX()

    def blocks(self, blocks: Iterable[Block]) -> str:
        """Steps that follow one another make a numbered list."""
        lines: list[str] = []
        number = 0
        for block in blocks:
            if isinstance(block, Outline):
                number += 1
                lines.extend(self._list_item(block, f"{number}. "))
            else:
                number = 0
                lines.extend(self._paragraph(block))
        return "\n".join(lines).strip() + "\n"

    def _paragraph(self, claim: Claim) -> Iterator[str]:
        """A claim's lines, and the empty line that ends them."""
        match claim:
            case Tree():
                yield from self._table(claim.as_grid())
            case Grid():
                yield from self._table(claim)
            case Marked(role="section"):
                yield f"## {escaped(plain(claim))}"
            case Drawing():
                yield escaped(plain(claim))
            case Plot():
                pass  # Markdown has no way to draw one
            case _:
                yield self.inline(claim)
        yield ""

    def _table(self, grid: Grid) -> Iterator[str]:
        header = [self.inline(cell) for cell in grid.header]
        rows = [[self.inline(cell) for cell in row] for row in grid.rows]
        columns = max(map(len, [header, *rows]))
        rule = ["---"] * columns
        for row in (header, rule, *rows):
            padding = [""] * (columns - len(row))
            yield "| " + " | ".join(row + padding) + " |"
        if grid.omitted:
            yield ""
            yield more_rows(grid)

    def _list_item(self, node: Outline, marker: str) -> Iterator[str]:
        """A step, with its substeps as a list within it."""
        lines = [f"**{escaped(node.step.rule)}**", ""] if node.step.rule else []
        for claim in shown_claims(node.step):
            lines.extend(self._paragraph(claim))
        for child in node.children:
            lines.extend(self._list_item(child, "- "))
        if node.cut:
            lines.extend(["- …", ""])
        first, *rest = lines or [""]
        yield marker + first
        indent = " " * len(marker)
        for line in rest:
            yield indent + line if line else ""

    def inline(self, content: Cell) -> str:
        if isinstance(content, str):
            return escaped(content)
        if isinstance(content, Marked):
            text = self.inline(content.content)
            is_bold = content.role in _BOLD_ROLES and isinstance(content.content, str)
            return f"**{text}**" if is_bold and text else text
        if isinstance(content, Sentence):
            return " ".join(map(self.inline, content.parts))
        if isinstance(content, Bar):
            return "█" * round(content.share * _BAR_BLOCKS)
        return f"${self.notation.write(content).strip()}$"


def page(title: str, blocks: Sequence[Block]) -> str:
    return f"# {escaped(title)}\n\n{Markdown().blocks(blocks)}"


def notebook_markdown(answer: Answer, settings: Settings) -> str:
    """An answer after its short working, as a notebook shows it."""
    return Markdown().blocks(document(answer, settings, Detail.BRIEF))
