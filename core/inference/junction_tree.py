"""Building a junction tree: triangulate the graph, and join its maximal cliques (Koller and Friedman, 10.4)."""

from collections.abc import Mapping, Sequence

from probtui.core.base.graph import reach
from probtui.core.inference.ordering import (
    Adjacency,
    eliminate,
    greedy_order,
    interaction_graph,
    missing_edges,
    weighted_min_fill,
)
from probtui.core.probability.variable import Variable


class JunctionTree:
    """Cliques are numbered from the root, which holds the targets, so each comes after its parent."""

    def __init__(self, members: Sequence[Sequence[Variable]], asked: Sequence[Variable]) -> None:
        """`members` are the variables of each table, and `asked` are the targets."""
        variables = list(dict.fromkeys(variable for family in members for variable in family))
        number = {variable: index for index, variable in enumerate(variables)}
        families = [[number[variable] for variable in family] for family in members]
        targets = [number[variable] for variable in asked]
        scopes = [*families, targets]  # as if the targets had a factor, so that one clique holds them all

        order = greedy_order(scopes, [variable.size for variable in variables], (), weighted_min_fill)
        later_neighbours, fill_ins = _triangulate(interaction_graph(scopes), order)
        self.fill_ins = [(variables[first], variables[second]) for first, second in fill_ins]

        unrooted = _CliqueTree(order, later_neighbours)
        came_from = reach([unrooted.holder(targets)], unrooted.neighbours.__getitem__)
        renumbered = {old: new for new, old in enumerate(came_from)}
        self.cliques = [[variables[index] for index in sorted(unrooted.cliques[old])] for old in came_from]
        self.parent = {renumbered[old]: renumbered[parent] for old, parent in came_from.items() if parent is not None}
        self.homes = [renumbered[unrooted.holder(family)] for family in families]  # the clique of each table

    def separator(self, child: int) -> list[Variable]:
        """The variables that a clique shares with its parent."""
        parent = self.cliques[self.parent[child]]
        return [variable for variable in self.cliques[child] if variable in parent]


def _triangulate(graph: Adjacency, order: Sequence[int]) -> tuple[Adjacency, list[tuple[int, int]]]:
    """Eliminate each variable, joining its neighbours. Returns the neighbours that each had, and the edges added."""
    later_neighbours: Adjacency = {}
    fill_ins = []
    for variable in order:
        later_neighbours[variable] = graph[variable]
        fill_ins += missing_edges(graph, variable)
        eliminate(variable, graph)
    return later_neighbours, fill_ins


class _CliqueTree:
    """The maximal cliques of a triangulated graph, joined so that those with any one variable are connected.

    Going backwards through the order, each variable joins the clique that holds its neighbours if that holds nothing
    else. Otherwise it starts a new clique beside that one.
    """

    def __init__(self, order: Sequence[int], later_neighbours: Mapping[int, set[int]]) -> None:
        self.cliques: list[set[int]] = []
        self.neighbours: list[list[int]] = []
        self._turn = {variable: turn for turn, variable in enumerate(order)}
        self._home: dict[int, int] = {}
        for variable in reversed(order):
            self._add(variable, later_neighbours[variable])

    def holder(self, variables: Sequence[int] | set[int]) -> int:
        """A clique that holds these mutual neighbours: that of the first of them to be eliminated."""
        if not variables:
            return 0
        return self._home[min(variables, key=self._turn.__getitem__)]

    def _add(self, variable: int, neighbours: set[int]) -> None:
        near = self.holder(neighbours)
        if self.cliques and self.cliques[near] == neighbours:
            self.cliques[near].add(variable)
            self._home[variable] = near
            return
        new = len(self.cliques)
        self.cliques.append({variable, *neighbours})
        self.neighbours.append([])
        self._home[variable] = new
        if new != near:  # the very first has none to be joined to
            self.neighbours[new].append(near)
            self.neighbours[near].append(new)
