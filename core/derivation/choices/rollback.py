"""The decision tree: as a figure in the working, and as a walk that rolls it back from its leaves."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from probtui.core.base.expression import Equation, Over, concluding, equation, plus, times, vector
from probtui.core.base.numbers import is_formula
from probtui.core.base.words import listed
from probtui.core.decisions.decision_tree import Edge, TreeNode, rolled_back, tree_levels
from probtui.core.decisions.solving import Solution
from probtui.core.derivation.choices.choice_board import UTILITY, ChoiceBoard, Measure
from probtui.core.derivation.choices.induction import FORBIDDEN
from probtui.core.derivation.step_walk import StepWalk
from probtui.core.document.answers import Working
from probtui.core.document.figures import Branch, Cell, Marked, Sentence, Tree
from probtui.core.document.hints import only_hint
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.walk import Frame, Scene, Walk
from probtui.core.probability.conditional import Row
from probtui.core.probability.variable import Variable, world_count

SQUARE, CIRCLE = "□", "○"

_TREE = "Decision tree"

# Paths of a tree, counting those that have no chance.
_MOST_PATHS_SHOWN = 64  # by `steps`
_MOST_PATHS_FOLDED = 1000  # for `steps tree` and `steps all`
_MOST_PATHS_WALKED = 10_000  # in exact fractions, a larger tree would take more than a second to grow


class RollbackStage(NamedTuple):
    root: TreeNode
    turn: int  # that of the node which has just got its value; 0 before any has
    measure: Measure
    kind: str = "rollback"


def working_with_tree(
    title: str,
    rows: Sequence[Row],
    board: Callable[[], ChoiceBoard],
    derive: Callable[[ChoiceBoard], list[Step]],
    solution: Solution,
    first: Sequence[Variable] = (),
    then: Solution | None = None,
) -> Working:
    """The tree has the `first` variables at its root, and `then` goes on as that solution does, if it is another."""
    has_best_branches = not any(is_formula(row.value) for row in rows)
    tree = _LazyTree(solution, tree_levels(then or solution, first) if has_best_branches else [])

    def steps() -> list[Step]:
        made = board()
        return with_amounts([*made.opening(), *derive(made), *tree.steps(made.measure)])

    def step_walk(scene: Scene) -> Walk:
        stages = solution.stages
        observed, fixed = tuple(stages.given.observed), stages.grounded.network.fixed
        return StepWalk(title, working.steps, stages.diagram.network, observed, fixed)

    def tree_walk(scene: Scene) -> Walk:
        return RollbackWalk(title, tree.root, board().measure, [step for step in working.steps if step.rule != _TREE])

    is_walked = tree.levels and world_count(tree.levels) <= _MOST_PATHS_WALKED
    working = Working(steps, {"tree": tree_walk, "steps": step_walk} if is_walked else {"steps": step_walk})
    return working


def with_amounts(steps: Sequence[Step]) -> list[Step]:
    return [replace(step, has_amounts=True) for step in steps]


class _LazyTree:
    def __init__(self, solution: Solution, levels: Sequence[Variable]) -> None:
        self.solution, self.levels = solution, levels

    @cached_property
    def root(self) -> TreeNode:
        return rolled_back(self.solution, self.levels)

    def steps(self, measure: Measure) -> list[Step]:
        paths = world_count(self.levels)
        if not self.levels or paths > _MOST_PATHS_FOLDED:
            return []

        def figure() -> Tree:
            return Tree(_branch(self.root, "", "", measure), has_amounts=True)

        def folded(said: str, opens_at: Detail) -> Step:
            is_aside = opens_at > Detail.KEY
            return Step(_TREE, [said], lambda: [Step("", [figure()])], opens_at, is_aside=is_aside)

        if paths > _MOST_PATHS_SHOWN:
            return [folded(only_hint("`steps tree` draws it, and `walk` rolls it back"), Detail.ALL)]
        if len(self.solution.decisions) > 1:  # a model answer has the tree of a sequence of decisions
            return [folded(f"Take the best at each {SQUARE}, and the average at each {CIRCLE}.", Detail.KEY)]
        return [Step(_TREE, [figure()], is_aside=True)]


def _value(node: TreeNode, measure: Measure) -> Cell:
    return FORBIDDEN if node.value is None else measure.of(node.value)


def _branch(node: TreeNode, label: str, weight: Cell, measure: Measure) -> Branch:
    if not node.variable:
        return Branch(Marked(label, "state"), weight, _value(node, measure))
    fork = f"{SQUARE if node.is_decision else CIRCLE} {node.variable.name}"
    branches = [_branch(edge.node, edge.label, _weight(edge), measure) for edge in node.edges]
    head = Sentence([Marked(label, "state"), f" {fork}"]) if label else fork
    return Branch(head, weight, _value(node, measure), branches)


def _weight(edge: Edge) -> Cell:
    if edge.chance is not None:
        return edge.chance
    return Marked("best", "good") if edge.is_best else ""


class RollbackWalk(Walk):
    """The bare tree, then a frame for each fork, and last the answer."""

    unit = "step"

    def __init__(self, title: str, root: TreeNode, measure: Measure, working: Sequence[Step]) -> None:
        self.title, self.root, self.measure = title, root, measure
        self.typical = working
        self.conclusion = working[-1]
        self.last = root.turn + 1

    def frame(self, number: int, focus: str | None) -> Frame:
        stage = RollbackStage(self.root, number, self.measure)
        if number == 0:
            payoff = "utility" if self.measure is UTILITY else "loss"
            said = f"You choose at a square {SQUARE}, and chance at a circle {CIRCLE}. Each leaf has its {payoff}."
            return Frame(_TREE, [said, "Roll it back from the leaves."], stage=stage, caption=said)
        if number == self.last:
            claim = self.conclusion.claims[0]
            caption = claim if isinstance(claim, Sentence | Equation) else "The marked branches are the best policy."
            return Frame("Result", self.typical, stage=stage, caption=caption)
        way = self.root.way_to(number)
        nodes = [self.root, *(edge.node for edge in way)]
        after = [f"{node.variable.name}={edge.label}" for node, edge in zip(nodes, way) if node.variable]
        step = self._rollback_step(nodes[-1])
        content: list[Claim | Step] = [f"After {', '.join(after)}:", step] if after else [step]
        caption = Sentence(
            [Marked(f"{step.rule}  ", "rule"), *(each for each in step.claims if isinstance(each, Sentence))]
        )
        return Frame(step.rule, content, stage=stage, caption=caption)

    def _rollback_step(self, node: TreeNode) -> Step:
        assert node.variable
        name, of = node.variable.name, self.measure.of
        rule = f"Choose {name}" if node.is_decision else f"Average over {name}"
        if node.value is None:
            return Step(rule, [Sentence([f"It risks a {FORBIDDEN} case."])], variables=[name])
        allowed = [(edge.chance or 0, of(edge.node.value)) for edge in node.edges if edge.node.value is not None]
        if not node.is_decision:
            average = equation(plus(map(times, allowed)), of(node.value))
            return Step(rule, [Sentence([concluding(average)])], variables=[name])
        extreme = Over("max" if self.measure is UTILITY else "min", (), vector(value for _, value in allowed))
        best = listed((edge.label for edge in node.edges if edge.is_best), "or")
        claim = Sentence([concluding(equation(extreme, of(node.value))), ", by ", Marked(best, "answer")])
        return Step(rule, [claim], variables=[name])
