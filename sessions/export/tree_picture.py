"""A tree that grows from left to right, with each chance on its branch and each result beside its node."""

from statistics import fmean

from probtui.core.document.figures import Branch, Cell, Tree
from probtui.core.document.step import plain
from probtui.sessions.export.measure import PAGE_WIDTH, text_width
from probtui.sessions.export.parts import branches_in, without_headings
from probtui.sessions.export.shapes import DIGIT, Label, Picture, Shape, Stroke

_MOST_LEAVES = 24  # more would not fit on a page
_WIDEST = 1.35 * PAGE_WIDTH * DIGIT  # a wider tree would shrink until it could not be read

# In pixels.
_ROW = 32
_SLANT = 24  # the part of a branch that leaves its fork
_GAP = 6
_RESULT_GAP = 18
_ABOVE = 10  # from a branch to the middle of its chance
_BELOW = 17  # from a node to the middle of its result


def tree_picture(tree: Tree) -> Picture | None:
    """None if the tree is too large to draw."""
    root = without_headings(tree)
    branches = list(branches_in(root))
    leaves = [branch for _, branch in branches if not branch.branches]
    if len(leaves) > _MOST_LEAVES:
        return None
    levels: dict[int, list[Branch]] = {}
    for depth, branch in branches:
        levels.setdefault(depth, []).append(branch)
    drawn = _Drawn(list(levels.values()))
    width = drawn.results + max(_width(leaf.result) for leaf in leaves)
    if width > _WIDEST:
        return None
    drawn.add(root, 0)
    return Picture(width, len(leaves) * drawn.row + _GAP, drawn.shapes, "A tree")


def _width(cell: Cell) -> float:
    return text_width(plain(cell)) * DIGIT


def _node_width(branch: Branch) -> float:
    """A fork's result stands under its label."""
    return max(_width(branch.label), _width(branch.result) if branch.branches else 0)


class _Drawn:
    """Each depth has a column for its branches and one for its nodes. Each leaf takes the next row."""

    def __init__(self, levels: list[list[Branch]]) -> None:
        self.shapes: list[Shape] = []
        self._leaves = 0
        has_forks_with_results = any(branch.branches and branch.result != "" for level in levels for branch in level)
        self.row = _ROW + _BELOW if has_forks_with_results else _ROW
        self._starts: list[float] = []  # of each depth's branches
        self._nodes: list[float] = []
        x = 0.0
        for level in levels:
            self._starts.append(x)
            chances = max(_width(branch.weight) for branch in level)
            if self._nodes or chances:
                x += _SLANT + chances + 2 * _GAP
            self._nodes.append(x)
            x += max(map(_node_width, level)) + _GAP
        self.results = x + _RESULT_GAP

    def add(self, branch: Branch, depth: int) -> float:
        """Draw the branch's node and all that grows from it, and give the node's height."""
        x = self._nodes[depth]
        if branch.branches:
            heights = [self.add(inner, depth + 1) for inner in branch.branches]
            y = fmean([heights[0], heights[-1]])
            self._fork(x + _width(branch.label), y, heights, depth + 1)
            self.shapes.append(Label((x, y + _BELOW), branch.result, "start"))
        else:
            y = self._leaves * self.row + 2 * _ABOVE
            self._leaves += 1
            self.shapes.append(Label((self.results, y), branch.result, "start"))
        self.shapes.append(Label((x, y), branch.label, "start"))
        middle = fmean([self._starts[depth] + _SLANT, x - _GAP])
        self.shapes.append(Label((middle, y - _ABOVE), branch.weight))
        return y

    def _fork(self, x: float, y: float, heights: list[float], depth: int) -> None:
        fork, end = self._starts[depth], self._nodes[depth] - _GAP
        self.shapes.append(Stroke([(x + _GAP, y), (fork, y)]))
        for height in heights:
            self.shapes.append(Stroke([(fork, y), (fork + _SLANT, height), (end, height)]))
