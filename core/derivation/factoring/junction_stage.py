"""The junction tree, to be watched: cliques, their separators, and the messages that cross them."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from probtui.core.base.expression import Equation, Term, equation
from probtui.core.derivation.board import Board
from probtui.core.derivation.factoring.factor_cells import FactorCells, cells_of
from probtui.core.derivation.factoring.named import NamedFactor
from probtui.core.document.sketch import Sketch

Passage = tuple[int, int]  # from one clique to another


class JunctionStage(NamedTuple):
    """Cliques are numbered from the root, which is 0."""

    cliques: Sequence[Sequence[str]]
    parent: Mapping[int, int]
    sent: Collection[Passage] = ()
    lit: Sequence[int] = ()  # the sender and the receiver, or the clique whose belief is read
    term: Term | None = None  # the message or the belief
    cells: FactorCells | None = None
    definition: Equation | None = None
    kind: str = "junction"

    def showing(self, term: Term, factor: NamedFactor, board: Board) -> "JunctionStage":
        """With a message or a belief, which goes by the name `term`."""
        return self._replace(term=term, cells=cells_of(factor), definition=equation(term, factor.definition(board)))

    def separator(self, child: int) -> list[str]:
        return [name for name in self.cliques[child] if name in self.cliques[self.parent[child]]]


class GraphStage(NamedTuple):
    graph: Sketch
    kind: str = "graph"
