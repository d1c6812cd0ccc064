"""The tree of an enumeration (Russell & Norvig, section 13.3.1): multiply down a path, and add where it branches."""

from probtui.core.base.numbers import Number, product
from probtui.core.derivation.board import assignments
from probtui.core.derivation.rules.nested_sum import NestedSum
from probtui.core.document.figures import Branch, Marked, Sentence, Tree
from probtui.core.document.hints import only_hint
from probtui.core.document.step import Detail, Step
from probtui.core.probability.events import Observed

_MOST_ROWS = 600  # a dozen screens
_HOW_TO_READ = "Multiply down a path, and add where it branches. On the right is the value from there down."


def tree_steps(nested: NestedSum) -> list[Step]:
    """One folded step; or none, if there is no sum of products, or the tree is too large to read."""
    if not nested.depth or len(nested.factors) == 1:
        return []
    if nested.work.term_count * len(nested.levels[-1].factors) > _MOST_ROWS:
        return []

    def unfolded() -> list[Step]:
        return [Step("", [_HOW_TO_READ, _tree(nested)])]

    hint = Marked(only_hint("`steps tree` draws it"), "dim")
    return [Step("Evaluation tree", [hint], unfolded, Detail.ALL, is_aside=True)]


def _tree(nested: NestedSum) -> Tree:
    work = nested.work
    outside = {variable for factor in nested.levels[0].factors for variable in factor.family}
    names_the_state = bool(work.targets) and outside.issuperset(work.targets)  # the first factors of each path do
    tops = []
    for targets, weight in zip(assignments(work.targets), work.weights):
        world = {**work.observed, **targets}
        path = _path(nested, 0, world)
        tops += path if names_the_state else [Branch(work.goal(targets), "", _comes_to(weight), path)]
    return Tree(Branch(work.goal(), branches=tops) if work.targets else tops[0])


def _path(nested: NestedSum, depth: int, world: Observed) -> list[Branch]:
    """A level's factors, one below another, and then a branch for each term of the next sum."""
    below: list[Branch] = []
    value: Number = 1
    if depth < nested.depth and not nested.is_dead_end(depth, world):
        below = [branch for _, inner in nested.terms(depth + 1, world) for branch in _path(nested, depth + 1, inner)]
        value = nested.value(depth + 1, world)
    for factor in reversed(nested.levels[depth].factors):
        symbol, cell = factor.symbol(nested.board, world, {}), factor.cell(world)
        if cell is None:  # it only ever multiplies a zero
            below = [Branch(symbol, "?", "", below)]
            continue
        value = product((cell, value))
        below = [Branch(symbol, cell, _comes_to(value) if below else "", below)]
    return below


def _comes_to(value: Number) -> Sentence:
    return Sentence([Marked("→ ", "dim"), value])
