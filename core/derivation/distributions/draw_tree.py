"""The probability tree of a few draws: multiply along each path, and add the paths that count."""

from collections.abc import Iterator, Sequence

from probtui.core.base.expression import Expression, Ratio, concluding, equation, over, plus
from probtui.core.base.numbers import Number
from probtui.core.derivation.board import assignments, names_of
from probtui.core.derivation.distributions.draw_paths import Dealing, Path, chance_of, product_along
from probtui.core.derivation.rules.logic import truth_in
from probtui.core.document.figures import Branch, Cell, Marked, Sentence, Tree
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import And, Event, as_events
from probtui.core.probability.variable import Variable

_MOST_LISTED_KINDS = 6  # about a line of them
_COUNTS, _AGREES = "✓", "•"


class DrawTree:
    """`levels` are the choosers, and then the draws. The query has only the evidence that the dealing lacks."""

    def __init__(self, dealing: Dealing, levels: Sequence[Variable], query: Conditional) -> None:
        self.dealing, self.levels, self.query = dealing, levels, query
        self.paths = list(self._paths(()))

    def _paths(self, path: Path) -> Iterator[Path]:
        if len(path) == len(self.levels):
            yield path
            return
        for edge in self.dealing.edges_after(path, self.levels[len(path)]):
            yield from self._paths((*path, edge))

    def _holds(self, events: Sequence[Event], path: Path) -> bool:
        return bool(truth_in(And(events), self.dealing.world(path)))

    def _where(self, events: Sequence[Event]) -> list[Path]:
        return [path for path in self.paths if self._holds(events, path)]

    def _branches(self, path: Path) -> list[Branch]:
        branches = []
        for edge in self.dealing.edges_after(path, self.levels[len(path)]):
            longer, label = (*path, edge), f"{edge.variable.name}={edge.label}"
            if len(longer) == len(self.levels):
                branches.append(Branch(label, edge.chance, self._leaf(longer)))
            else:
                branches.append(Branch(label, edge.chance, self._urn(longer), self._branches(longer)))
        return branches

    def _urn(self, path: Path) -> Cell:
        dealing = self.dealing
        if len(path) < len(dealing.choosers) or (dealing.hand.urn.replaces and len(path) > len(dealing.choosers)):
            return ""
        return Marked(contents(dealing, path), "dim")

    def _leaf(self, path: Path) -> Cell:
        line = equation(product_along(path), _weight(path))
        query = self.query
        if not self._holds(query.evidence, path):
            return Marked(line, "dim")
        if query.events and self._holds(query.events, path):
            return Sentence([line, Marked(f" {_COUNTS}", "good")])
        return Sentence([line, f" {_AGREES}"]) if query.evidence else line

    def steps(self, asked: Conditional, values: Sequence[Number]) -> list[Step]:
        """`asked` is the query with all its evidence."""
        board, query = self.dealing.board, self.query
        tree = Tree(Branch(self._urn(()) or "start", branches=self._branches(())))
        steps = [Step("Tree", [tree, *self._legend()], variables=names_of(self.levels))]
        agreeing = self._where(query.evidence)
        for world, value in zip(assignments(query.targets), values):
            events = (*as_events(world), *query.events)
            paths = self._where((*events, *query.evidence))
            working: Expression = plus(map(_weight, paths))
            if query.evidence:
                working = over(working, plus(map(_weight, agreeing)))
            claim = equation(board.p(events, asked.evidence), working if paths else None, value)
            steps.append(Step("Result" if len(steps) == 1 else "", [concluding(claim)]))
        return steps

    def _legend(self) -> list[Marked]:
        query = self.query
        if query.events and query.evidence:
            return [
                Marked(
                    f"Divide the paths marked {_COUNTS} by all that fit the evidence, {_COUNTS} or {_AGREES}.", "dim"
                )
            ]
        if query.evidence:
            return [Marked(f"The paths marked {_AGREES} fit the evidence.", "dim")]
        return [Marked(f"Add the paths marked {_COUNTS}.", "dim")] if query.events else []


def contents(dealing: Dealing, path: Path = ()) -> str:
    """`2 red, 5 blue`. A kind that is a number needs a sign between."""
    pairs = zip(dealing.left(path), dealing.labels)
    parts = [f"{count} {label}" if label[0].isalpha() else f"{count} of {label}" for count, label in pairs]
    if len(parts) > _MOST_LISTED_KINDS:
        return f"{sum(dealing.left(path)):,} things"
    return ", ".join(parts)


def _weight(path: Path) -> Number | Ratio:
    """Over the product of the urn's sizes, so that the paths can be added as they stand."""
    top = bottom = 1
    for edge in path:
        if not isinstance(edge.chance, Ratio):
            return chance_of(path)
        top, bottom = top * edge.chance.top, bottom * edge.chance.bottom
    return Ratio(top, bottom)
