"""What the document formats have in common: the parts of a page, and the tables that stand for pictures."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, TypeAlias, TypeVar

from probtui.core.base.expression import Equation
from probtui.core.document.figures import Branch, Cell, Drawing, Figure, Grid, Marked, Plot, Sentence, Tree
from probtui.core.document.notation import SUBSCRIPTS
from probtui.core.document.step import Outline, Step
from probtui.sessions.views.document import Block

MORE_STEPS = "… more of the same kind"
BOLD_ROLES = ("heading", "answer", "lit")
CODE = re.compile(r"`([a-z][a-z =]*)`")  # a command that a sentence mentions
EM_SPACE = "\u2003"
_PLOT_ROWS = 6  # so many points stand for a curve

_LOWERED = {low: plain for plain, low in SUBSCRIPTS.items() if low != plain}
_LOW = f"[{''.join(_LOWERED)}]+"
SUBSCRIPT_RUN = re.compile(f"({_LOW}(?::{_LOW})?)")  # as in f₁ or e₁:₂

_Item = TypeVar("_Item")


class Steps(NamedTuple):
    """Steps that follow one another."""

    nodes: Sequence[Outline]

    @property
    def rules(self) -> list[str]:
        """With their numbers, where there are several."""
        rules = [node.step.rule for node in self.nodes]
        if len(rules) == 1 or not all(rules):
            return rules
        return [f"{number}. {rule}" for number, rule in enumerate(rules, 1)]


class Table(NamedTuple):
    """A grid under its heading."""

    caption: Cell
    grid: Grid
    is_answer: bool = False


class Chart(NamedTuple):
    """A plot, and any table that stands beside it."""

    plot: Plot
    table: Table | None


Part: TypeAlias = str | Marked | Sentence | Equation | Tree | Drawing | Steps | Table | Chart


def has_role(content: Block | Cell | Part, role: str) -> bool:
    return isinstance(content, Marked) and content.role == role


def parts_of(blocks: Iterable[Block], is_working: bool = False) -> list[Part]:
    """The blocks, with those that belong together joined."""
    parts: list[Part] = []
    for _, group in groupby(blocks, lambda block: isinstance(block, Outline)):
        run = list(group)
        nodes = [block for block in run if isinstance(block, Outline)]
        if nodes:
            parts.append(Steps([_with_its_figures(node) for node in nodes]))
        for claim in run:
            if isinstance(claim, Grid):
                has_answers = any(has_role(cell, "answer") for row in claim.rows[:1] for cell in row)
                parts.append(Table(_take_heading(parts), claim, has_answers and not is_working))
            elif isinstance(claim, Plot) and claim.is_density:
                parts.append(Chart(claim, None))
            elif isinstance(claim, Plot):
                parts.append(Chart(claim, _take_table(parts) or Table("", plot_table(claim))))
            elif not isinstance(claim, Outline):
                parts.append(claim)
    return parts


def _with_its_figures(node: Outline) -> Outline:
    """Substeps that are mere figures, there to fold in the app, join their step so that they can stand side by side."""
    children = [_with_its_figures(child) for child in node.children]
    claims = [claim for child in children for claim in child.step.claims]
    are_bare = not any(child.step.rule or child.children for child in children)
    if claims and are_bare and all(isinstance(claim, Figure) or has_role(claim, "heading") for claim in claims):
        return Outline(replace(node.step, claims=[*node.step.claims, *claims]), [], node.cut)
    return replace(node, children=children)


def _take_heading(parts: list[Part]) -> Cell:
    last = parts[-1] if parts else None
    if isinstance(last, Marked) and last.role == "heading":
        parts.pop()
        return last.content
    return ""


def _take_table(parts: list[Part]) -> Table | None:
    """A table that comes just before a plot gives its numbers, so the plot needs no other."""
    last = parts[-1] if parts else None
    if isinstance(last, Table) and not last.is_answer:
        parts.pop()
        return last
    return None


def sections_of(blocks: Iterable[Block]) -> list[list[Part]]:
    """Each begins with its heading, but for the first, which is whatever comes before any heading."""
    sections: list[list[Part]] = [[]]
    for part in parts_of(blocks):
        if has_role(part, "section"):
            sections.append([])
        sections[-1].append(part)
    return sections


def is_to_fill_in(parts: Iterable[Block | Part]) -> bool:
    return any(has_role(part, "blank") for part in parts)


def step_parts(step: Step) -> list[Part]:
    """A page has no pane for a step's picture. One with cut arrows is part of the argument, so it goes in the text."""
    if step.picture and step.picture.cut_edges and step.picture not in step.claims:
        return parts_of([*step.claims, step.picture], is_working=True)
    return parts_of(step.claims, is_working=True)


def plain_subscript(subscript: str) -> str:
    """A subscript in ordinary characters."""
    return "".join(_LOWERED.get(character, character) for character in subscript)


def spread(items: Sequence[_Item], most: int) -> list[_Item]:
    """So many of the items, evenly spaced from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(place * (len(items) - 1) / (most - 1))] for place in range(most)]


def x_text(x: float) -> str:
    return f"{int(x):,}" if float(x).is_integer() else f"{x:.4g}"


def plot_table(plot: Plot) -> Grid:
    """A column for each series, and a last row for the values that they approach."""
    series = {name: dict(points) for name, points in plot.series.items()}
    xs = sorted({x for values in series.values() for x in values})
    rows = []
    for x in spread(xs, _PLOT_ROWS):
        rows.append([x_text(x), *(_y_text(values.get(x)) for values in series.values())])
    if plot.levels:
        rows.append(["exact", *(_y_text(plot.levels.get(name)) for name in series)])
    return Grid([plot.x_label, *series], rows)


def _y_text(y: float | None) -> str:
    return "" if y is None else f"{y:#.4g}"


def branches_in(branch: Branch, depth: int = 0) -> Iterator[tuple[int, Branch]]:
    """The branch and all that grow from it, in the order of reading, each after its depth."""
    yield depth, branch
    for inner in branch.branches:
        yield from branches_in(inner, depth + 1)


def without_headings(tree: Tree) -> Branch:
    """The root. Dim words beside it head the columns of the tree as a table, and mean nothing elsewhere."""
    root = tree.root
    return root._replace(weight="", result="") if has_role(root.weight, "dim") else root


def tree_table(tree: Tree) -> Grid:
    """For a tree that is too large to draw: a row for each branch, indented by its depth."""
    rows = [
        [Sentence([EM_SPACE * depth, branch.label]), branch.weight, branch.result]
        for depth, branch in branches_in(tree.root)
    ]
    return Grid((), rows)
