"""The mathematics inside a claim, wherever it stands: in a sentence, a table or a tree."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from probtui.core.base.expression import Equation, Expression
from probtui.core.document.figures import Bar, Branch, Cell, Drawing, Grid, Marked, Plot, Sentence, Tree
from probtui.core.document.step import Claim


def mathematics_in(content: Claim | Cell) -> Iterator[Expression | Equation]:
    """In the order of reading."""
    if isinstance(content, Marked):
        yield from mathematics_in(content.content)
    elif isinstance(content, Sentence):
        for part in content.parts:
            yield from mathematics_in(part)
    elif isinstance(content, Tree):
        yield from mathematics_in(content.as_grid())
    elif isinstance(content, Grid):
        for row in content.rows:
            for cell in row:
                yield from mathematics_in(cell)
    elif not isinstance(content, str | Bar | Plot | Drawing):
        yield content


class Writer(Protocol):
    def equation(self, equation: Equation) -> Equation: ...

    def side_by_side(self, expressions: Sequence[Expression]) -> list[Expression]: ...


def rewritten(claim: Claim, writer: Writer) -> Claim:
    """The claim with its mathematics rewritten. A table's columns and a node's branches stand side by side."""
    if isinstance(claim, Marked):
        return claim._replace(content=_cells([claim.content], writer)[0])
    if isinstance(claim, Sentence):
        return Sentence([_cells([part], writer)[0] for part in claim.parts])
    if isinstance(claim, Equation):
        return writer.equation(claim)
    if isinstance(claim, Tree):
        return Tree(_branches([claim.root], writer)[0])
    return _grid(claim, writer) if isinstance(claim, Grid) else claim


def _cells(cells: Sequence[Cell], writer: Writer) -> list[Cell]:
    contents = [cell.content if isinstance(cell, Marked) else cell for cell in cells]
    bare: dict[int, Expression] = {}
    for place, content in enumerate(contents):
        if isinstance(content, Marked | Sentence | Equation):
            inner = rewritten(content, writer)
            assert isinstance(inner, Marked | Sentence | Equation)
            contents[place] = inner
        elif not isinstance(content, str | Bar):
            bare[place] = content
    for place, expression in zip(bare, writer.side_by_side(list(bare.values()))):
        contents[place] = expression
    return [Marked(new, old.role) if isinstance(old, Marked) else new for old, new in zip(cells, contents)]


def _grid(grid: Grid, writer: Writer) -> Grid:
    rows = [list(row) for row in grid.rows]
    for column in range(max(map(len, rows), default=0)):
        reaching = [row for row in rows if column < len(row)]
        for row, cell in zip(reaching, _cells([row[column] for row in reaching], writer)):
            row[column] = cell
    return grid._replace(rows=rows)


def _branches(branches: Sequence[Branch], writer: Writer) -> list[Branch]:
    labels = _cells([branch.label for branch in branches], writer)
    weights = _cells([branch.weight for branch in branches], writer)
    results = _cells([branch.result for branch in branches], writer)
    inner = [_branches(branch.branches, writer) for branch in branches]
    return list(map(Branch, labels, weights, results, inner))
