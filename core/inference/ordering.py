"""Greedy elimination orders (Koller and Friedman, 9.4.3).

Finding the best order is NP-hard, so the next variable is always the one that a heuristic scores least. Variables are
numbers here, so that ties always break the same way.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from heapq import heapify, heappop, heappush

from probtui.core.base.errors import TooLargeError

Adjacency = dict[int, set[int]]
Score = Callable[[int, Adjacency, Sequence[int]], float]

TOO_DENSE_HINT = "ask about fewer variables, observe more of them, or estimate: … using weighting"
_MOST_NEIGHBOURS = 64  # a variable with more is no candidate, so a hub costs nothing to score
_HOPELESS_CELLS = 10**16  # no machine holds cliques of this total size, so the search stops
_NOISE_LEVELS = 1000


def too_dense() -> TooLargeError:
    return TooLargeError("exact inference would need a table of more than 10^15 cells", TOO_DENSE_HINT)


def min_weight(variable: int, graph: Adjacency, sizes: Sequence[int]) -> int:
    """The size of the factor that eliminating the variable makes."""
    return math.prod(map(sizes.__getitem__, graph[variable]))


def min_fill(variable: int, graph: Adjacency, sizes: Sequence[int]) -> int:
    """The number of edges that eliminating the variable adds, counted from both ends."""
    neighbours = graph[variable]
    # No node is adjacent to itself, so each difference has one member too many.
    return sum([len(neighbours - graph[other]) for other in neighbours]) - len(neighbours)


def weighted_min_fill(variable: int, graph: Adjacency, sizes: Sequence[int]) -> int:
    """The same edges, each weighted by the product of the sizes of its ends."""
    neighbours, size_of = graph[variable], sizes.__getitem__
    score = 0
    for other in neighbours:
        unjoined_size = sum(map(size_of, neighbours - graph[other])) - sizes[other]
        score += sizes[other] * unjoined_size
    return score


def with_noise(score: Score, seed: int) -> Score:
    """The same score times a factor between 1 and 2, so that another seed finds another order."""

    def noisy(variable: int, graph: Adjacency, sizes: Sequence[int]) -> float:
        noise = hash((seed, variable, len(graph[variable]))) % _NOISE_LEVELS / _NOISE_LEVELS
        return score(variable, graph, sizes) * (1 + noise)

    return noisy


def interaction_graph(scopes: Iterable[Sequence[int]]) -> Adjacency:
    """Variables are neighbours when they share a factor. For a network's own tables, this is the moral graph."""
    graph: Adjacency = {}
    for scope in scopes:
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    for variable, neighbours in graph.items():
        neighbours.discard(variable)
    return graph


def greedy_order(
    scopes: Iterable[Sequence[int]], sizes: Sequence[int], keep: Collection[int], score: Score
) -> list[int]:
    """All the variables but those to keep, taking each time the one that scores least."""
    graph = interaction_graph(scopes)

    def score_of(variable: int) -> float:
        if len(graph[variable]) > _MOST_NEIGHBOURS:
            return math.inf
        return score(variable, graph, sizes)

    scores = {variable: score_of(variable) for variable in graph if variable not in keep}
    queue = [(value, variable) for variable, value in scores.items()]
    heapify(queue)
    order, clique_cells = [], 0
    while queue:
        value, variable = heappop(queue)
        if scores.get(variable) != value:  # it has been scored again since this entry was queued
            continue
        clique_cells += sizes[variable] * min_weight(variable, graph, sizes)
        if clique_cells > _HOPELESS_CELLS:
            raise too_dense()
        order.append(variable)
        del scores[variable]
        for other in _eliminate(variable, graph, counts_fill=score is not min_weight):
            if other not in scores:
                continue
            new_score = score_of(other)
            if new_score != scores[other]:
                scores[other] = new_score
                heappush(queue, (new_score, other))
    return order


def _eliminate(variable: int, graph: Adjacency, counts_fill: bool) -> set[int]:
    """Remove the variable and join its neighbours. Returns the variables whose score may have changed."""
    neighbours = graph.pop(variable)
    affected = set(neighbours)
    for other in neighbours:
        graph[other].discard(variable)
        fill_ins = neighbours - graph[other]
        fill_ins.discard(other)
        if counts_fill:  # a new edge is one less to add for whatever is adjacent to both its ends
            for end in fill_ins:
                affected |= graph[other] & graph[end]
        graph[other] |= fill_ins
    return affected
