"""A decision tree that grows from left to right, and is rolled back from its leaves."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from probtui.core.base.numbers import Number
from probtui.core.base.words import counted
from probtui.core.decisions.decision_tree import Edge, TreeNode
from probtui.core.derivation.choices.induction import FORBIDDEN
from probtui.core.derivation.choices.rollback import CIRCLE, SQUARE, RollbackStage
from probtui.tui.render.drawing.arrange import blank_rows, block_width, centred, centred_line, padded
from probtui.tui.render.drawing.rounding import short_number
from probtui.tui.render.drawing.strokes import RIGHT, fork
from probtui.tui.render.spans import Line, cleaned_width, clipped, fitted, gap, shortened, span, width

_LABEL_ROOMS = (24, 10)  # cells for a state's name; the second is for a stage that is too narrow for the first
_LONGEST_NUMBER = 22  # cells; only a formula is longer
_MOST_STRETCH = 8  # cells by which a branch is drawn longer, where there is room
_MOST_SPACING = 3  # blank rows between two leaves
_MOST_TRIED = 24  # nodes that a folded tree tries to open; each try lays it out again


class _Look(NamedTuple):
    root: TreeNode
    opened: frozenset[int]  # the turns of the nodes whose branches show
    label_room: int
    spacing: int = 0
    stretch: int = 0


class _Block(NamedTuple):
    lines: list[Line]
    row: int  # that of its node


def draw(stage: RollbackStage, room: int, height: int) -> list[Line]:
    whole = frozenset(range(1, stage.root.turn + 1))
    if stage.root.leaf_count < height:
        for label_room in _LABEL_ROOMS:
            drawn = _Tree(stage, _Look(stage.root, whole, label_room))
            if drawn.fits(room, height):
                return centred(drawn.spread(room, height).lines(), room, height)
    part = _part(stage, room, height - 1).spread(room, height - 1)
    lines = [clipped(line, room) for line in part.lines(height - 1)]
    note = span(shortened(part.note(height - 1), room), "dim")
    return [*padded(centred(lines, room, height - 1), height - 1), centred_line([note], room)]


def _part(stage: RollbackStage, room: int, height: int) -> "_Tree":
    """The current node with its branches, as much of the way to it as fits, and then whatever lies nearest to it."""
    way = stage.root.way_to(min(max(stage.turn, 1), stage.root.turn))
    path = [stage.root, *(edge.node for edge in way)]
    least = frozenset(node.turn for node in path)
    sets = (least | _turns_of_children(path[-1]), least)
    looks = (_Look(root, opened, labels) for opened in sets for root in path for labels in _LABEL_ROOMS)
    smallest = _Tree(stage, _Look(path[-1], least, _LABEL_ROOMS[-1]))
    drawn = next((each for each in map(partial(_Tree, stage), looks) if each.fits(room, height)), smallest)
    nearest = [node for parent in reversed(path) for node in (parent, *(edge.node for edge in parent.edges))]
    for node in nearest[:_MOST_TRIED]:
        wider = _Tree(stage, drawn.look._replace(opened=drawn.look.opened | {node.turn} | _turns_of_children(node)))
        if wider.fits(room, height):
            drawn = wider
    return drawn


def _turns_of_children(node: TreeNode) -> frozenset[int]:
    return frozenset(edge.node.turn for edge in node.edges)


class _Tree:
    """Each depth has a column for its nodes, and one for their branches. Their widths hold still as values come."""

    def __init__(self, stage: RollbackStage, look: _Look) -> None:
        self.stage, self.look = stage, look
        self.levels = [[look.root]]
        while any(map(self._edges, self.levels[-1])):
            self.levels.append([edge.node for node in self.levels[-1] for edge in self._edges(node)])
        self.node_rooms = [
            max(width(self._node(node, is_solved=True, is_faded=False)) for node in level) for level in self.levels
        ]
        self.label_rooms, self.chance_rooms = [], []
        for level in self.levels[:-1]:
            edges = [edge for node in level for edge in self._edges(node)]
            self.label_rooms.append(max(cleaned_width(shortened(edge.label, look.label_room)) for edge in edges))
            self.chance_rooms.append(max(cleaned_width(_chance_text(edge)) for edge in edges))
        self.block = self._block(look.root, depth=0, is_faded=False)

    def fits(self, room: int, height: int) -> bool:
        return len(self.block.lines) < height and block_width(self.lines()) <= room

    def spread(self, room: int, height: int) -> "_Tree":
        """With as much air between the leaves, and along the branches, as there is room for."""
        gaps = max(len(self.block.lines) - 1, 1)
        spacing = min((height - 1 - len(self.block.lines)) // gaps, _MOST_SPACING)
        if spacing > 0 and spacing % 2 == 0:  # an odd gap has a middle row for the node
            spacing -= 1
        stretch = min((room - block_width(self.lines())) // len(self.levels), _MOST_STRETCH)
        return _Tree(self.stage, self.look._replace(spacing=max(spacing, 0), stretch=max(stretch, 0)))

    def lines(self, height: int | None = None) -> list[Line]:
        return [self._headings(), *self.block.lines[: None if height is None else height - 1]]

    def note(self, height: int) -> str:
        root = self.stage.root
        if len(self.block.lines) >= height:
            return f"{height - 1} of this node's {len(self.look.root.edges):,} branches; the working has them all"
        shown = sum(bool(node.edges) for level in self.levels for node in level)
        said = f"{shown:,} of {counted(root.turn, 'fork')}; … marks a fold"
        way = [edge.label for edge in root.way_to(self.look.root.turn)]
        return f"{said}; after {', '.join(way)}" if way else said

    def _is_struck(self, node: TreeNode, edge: Edge) -> bool:
        return node.turn <= self.stage.turn and edge.is_beaten

    def _edges(self, node: TreeNode) -> Sequence[Edge]:
        return node.edges if node.turn in self.look.opened else ()

    def _headings(self) -> Line:
        line: Line = []
        for depth, level in enumerate(self.levels[:-1]):
            name = next(node.variable.name for node in level if node.variable)
            column = self.node_rooms[depth] + self._branch_room(depth)
            indent = min(self.node_rooms[depth] + len("├─ "), max(column - 1 - cleaned_width(name), 0))
            line += [gap(indent), span(fitted(name, column - 1 - indent), "name"), gap(1)]
        ends_in_leaves = not any(node.edges for node in self.levels[-1])
        return [*line, span(self.stage.measure.payoff, "name")] if ends_in_leaves else line

    def _branch_room(self, depth: int) -> int:
        return len("├─ ") + self.label_rooms[depth] + self.chance_rooms[depth] + len(" ─") + self.look.stretch + 1

    def _node(self, node: TreeNode, is_solved: bool, is_faded: bool) -> Line:
        value = FORBIDDEN if node.value is None else _number(self.stage.measure.of(node.value))
        if not node.edges:
            return [span(value, "dim" if is_faded else "plain")]
        role = "answer" if is_solved and not is_faded else "dim"
        if node.turn == self.stage.turn:
            role = "lit"
        shape = span(f"{SQUARE if node.is_decision else CIRCLE} ", "dim" if is_faded else "rule")
        return [shape, span(value if is_solved else "?", role), span(" " if self._edges(node) else " …", "dim")]

    def _block(self, node: TreeNode, depth: int, is_faded: bool) -> _Block:
        own = self._node(node, node.turn <= self.stage.turn, is_faded)
        if not self._edges(node):
            return _Block([own], 0)
        lines: list[Line] = []
        rows = []
        for edge in node.edges:
            if lines:
                lines += blank_rows(self.look.spacing)
            inner = self._block(edge.node, depth + 1, is_faded or self._is_struck(node, edge))
            rows.append(len(lines) + inner.row)
            branch = self._branch(node, edge, depth, is_faded)
            blank = gap(width(branch))
            lines += [[*(branch if row == inner.row else [blank]), *line] for row, line in enumerate(inner.lines)]
        middle = (rows[0] + rows[-1]) // 2
        role = "path" if node.turn == self.stage.turn else "edge"
        own = [*own, span("─" * (self.node_rooms[depth] - width(own)), role)]
        heads = [own if row == middle else [gap(self.node_rooms[depth])] for row in range(len(lines))]
        upright = fork(middle, rows, growing=RIGHT)
        joined = [[*heads[row], span(upright.get(row, " "), role), *line] for row, line in enumerate(lines)]
        return _Block(joined, middle)

    def _branch(self, node: TreeNode, edge: Edge, depth: int, is_faded: bool) -> Line:
        is_current = node.turn == self.stage.turn
        rule, role = span("─", "path" if is_current else "edge"), "dim" if is_faded else "state"
        mark = rule
        if self._is_struck(node, edge):
            mark, role = span("✕", "dim" if is_faded else "bad"), "dim"
        elif node.turn <= self.stage.turn and edge.is_best and not is_faded:
            rule, role = span("━", "good"), "good"
            mark = span("✓", "good")
        label = span(f" {shortened(edge.label, self.look.label_room)}", role)
        chance = _chance_text(edge)
        padding = gap(self.label_rooms[depth] + 1 - width([label]) if chance else 0)
        line = [mark, label, padding, span(chance, "dim" if is_faded else "exact"), gap(1)]
        length = self._branch_room(depth) - 1 - width(line) - 1
        return [*line, rule._replace(text=rule.text * length), gap(1)]


def _number(number: Number) -> str:
    return shortened(short_number(number), _LONGEST_NUMBER)


def _chance_text(edge: Edge) -> str:
    return "" if edge.chance is None else f" {_number(edge.chance)}"
