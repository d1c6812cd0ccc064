"""Elimination on an undirected graph, turn by turn, and its induced width (Koller and Friedman, 9.4).

The graph comes from factors' scopes, so it serves any product of factors.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from heapq import nsmallest
from typing import NamedTuple

from probtui.core.analysis.independence import graph_under
from probtui.core.base.progress import report
from probtui.core.inference import ordering
from probtui.core.inference.ordering import Adjacency, Score, greedy_picks, interaction_graph, missing_edges
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import separate
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

Edge = tuple[Variable, Variable]

_MOST_RIVALS = 6  # scores that are kept for a turn: about a line of them


class Heuristic(NamedTuple):
    name: str
    score: Score
    measure: str  # what the score counts


COMPARED = (  # by `width` alone
    Heuristic("min-fill", ordering.min_fill, "the edges that its elimination would add"),
    Heuristic("min-degree", ordering.min_degree, "its neighbours"),
    Heuristic("min-weight", ordering.min_weight, "the joint states of its neighbours"),
)
_OTHERS = (  # Koller & Friedman's
    Heuristic("min-neighbors", ordering.min_degree, "its neighbours"),
    Heuristic(
        "weighted-min-fill", ordering.weighted_min_fill, "the joint states of the ends of each edge that it would add"
    ),
)
HEURISTICS = {heuristic.name: heuristic for heuristic in (*COMPARED, *_OTHERS)}
MIN_FILL = HEURISTICS["min-fill"]


class Turn(NamedTuple):
    variable: Variable
    neighbours: Sequence[Variable]
    fill: Sequence[Edge]  # none are listed if it is crowded
    scores: Mapping[Variable, int]  # the lowest few, its own first; none if it was named, or is crowded
    rivals: int  # the variables that could have gone in its place

    @property
    def is_crowded(self) -> bool:
        return len(self.neighbours) > ordering.MOST_NEIGHBOURS


class Clique(NamedTuple):
    """A variable, and the number of its neighbours when it is eliminated."""

    variable: Variable
    width: int


class EliminationGraph:
    """Variables are neighbours when they share a scope. Ties go to the one that comes first in `variables`."""

    def __init__(
        self, variables: Sequence[Variable], scopes: Iterable[Iterable[Variable]], is_moral: bool = True
    ) -> None:
        self.variables = variables
        self.is_moral = is_moral  # whether the scopes are the families of a directed graph
        self._number = {variable: number for number, variable in enumerate(variables)}
        self._sizes = [variable.size for variable in variables]
        numbered = [[self._number[each] for each in scope if each in self._number] for scope in scopes]
        self._graph = interaction_graph([*([number] for number in self._number.values()), *numbered])

    def edges(self) -> list[Edge]:
        pairs = ((first, second) for first, others in self._graph.items() for second in sorted(others))
        return [(self.variables[first], self.variables[second]) for first, second in pairs if first < second]

    def cliques(self, first: Sequence[Variable], heuristic: Heuristic) -> list[Clique]:
        """One for each variable, in the order of elimination. The induced width is the greatest of their widths."""
        picks = self._picks(first, heuristic, ())
        return [Clique(self.variables[number], len(graph[number])) for number, graph, _ in picks]

    def turns(self, first: Sequence[Variable], heuristic: Heuristic, keep: Collection[Variable] = ()) -> Iterator[Turn]:
        """The same elimination in detail, of all the variables but those to keep."""
        named = self.variables
        for number, graph, scores in self._picks(first, heuristic, keep):
            turn = Turn(named[number], [named[other] for other in sorted(graph[number])], [], {}, len(scores) - 1)
            if not turn.is_crowded:
                lowest = nsmallest(_MOST_RIVALS, zip(scores.values(), scores))
                turn = turn._replace(
                    fill=[(named[one], named[other]) for one, other in missing_edges(graph, number)],
                    scores={named[other]: int(score) for score, other in lowest if score != math.inf},
                )
            yield turn

    def _picks(
        self, first: Sequence[Variable], heuristic: Heuristic, keep: Collection[Variable]
    ) -> Iterator[tuple[int, Adjacency, Mapping[int, float]]]:
        """Each variable just before it goes, with the graph and the scores at that moment."""
        graph = {number: set(others) for number, others in self._graph.items()}
        joined: set[int] = set()
        for variable in first:
            yield self._number[variable], graph, {}
            neighbours = graph[self._number[variable]]
            ordering.eliminate(self._number[variable], graph, joined)
            joined = neighbours
        kept = {self._number[variable] for variable in keep}
        for number, scores in greedy_picks(graph, self._sizes, kept, heuristic.score):
            if scores[number] == math.inf:
                break
            yield number, graph, scores
        # Any that are left are too crowded to score in good time, except by counting their neighbours.
        for number, _ in greedy_picks(graph, self._sizes, kept, ordering.min_degree):
            report("eliminating", len(self.variables) - len(graph), len(self.variables))
            yield number, graph, {}


def induced_width(cliques: Iterable[Clique]) -> int:
    return max((clique.width for clique in cliques), default=0)


def elimination_graph(network: BayesNet, given: Query, variables: Sequence[Variable]) -> EliminationGraph:
    """Over these variables, as elimination meets it under the conditions. A compound event is a factor too."""
    graph = graph_under(network, given)
    if graph.is_directed:
        scopes = [table.family for table in graph]
    else:
        scopes = [(other, table.variable) for table in graph for other in table.parents]
    _, compound = separate(given.hard_part.evidence)
    return EliminationGraph(variables, [*scopes, *(event.variables for event in compound)], graph.is_directed)
