"""d-separation (Koller and Friedman, 3.3): which paths carry influence, and why.

A path is open when each triple of nodes along it is. A chain A → B → C and a fork A ← B → C are open unless B is
observed. A collider A → B ← C is open only if B or one of its descendants is observed.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from probtui.core.base.graph import path_back, reach
from probtui.core.models.bayes_net import BayesNet

_MOST_SEARCH_STEPS = 50_000  # there can be exponentially many paths, and listing them must take only a moment
_KIND_BY_ARROWS_IN = {0: "fork", 1: "chain", 2: "collider"}

_Visit = tuple[str, bool]  # a node, and whether it was entered from a parent


class Triple(NamedTuple):
    text: str  # such as `A → B ← C`
    kind: str  # chain, fork or collider
    is_open: bool
    reason: str


class Separation:
    """Paths between variables, given some observed ones."""

    def __init__(self, network: BayesNet, observed: Collection[str]) -> None:
        self.network = network
        self.observed = set(observed)
        # The observed nodes and their ancestors, each with its next step down. A collider is open if it is among them.
        self._towards_evidence = reach(observed, network.parents)

    def active_path(self, sources: Sequence[str], targets: Collection[str]) -> list[str]:
        """A shortest open path, or none, by Bayes ball. It takes linear time, as no node is visited more than twice."""
        came_from: dict[_Visit, _Visit | None] = {(name, False): None for name in sources}
        queue = deque(came_from)
        while queue:
            visit = queue.popleft()
            node, from_parent = visit
            if node in targets:
                return [name for name, _ in reversed(path_back(came_from, visit))]
            for move in self._open_moves(node, from_parent):
                if move not in came_from:
                    came_from[move] = visit
                    queue.append(move)
        return []

    def _open_moves(self, node: str, from_parent: bool) -> list[_Visit]:
        is_hidden = node not in self.observed
        moves = []
        if is_hidden:
            moves += [(child, True) for child in self.network.children[node]]
        # From one parent up to another, the node is a collider.
        may_go_up = node in self._towards_evidence if from_parent else is_hidden
        if may_go_up:
            moves += [(parent, False) for parent in self.network.parents(node)]
        return moves

    def paths(self, sources: Sequence[str], targets: Collection[str], most: int) -> tuple[list[list[str]], bool]:
        """Some paths, open or not, short ones first; and whether they are all there are.

        The search is depth-first, and tries first the neighbours that are nearest to a target.
        """
        nearness = {name: rank for rank, name in enumerate(reach(targets, self.network.neighbours))}

        def onward(node: str) -> Iterator[str]:
            return iter(sorted(self.network.neighbours(node), key=nearness.__getitem__))

        found: list[list[str]] = []
        steps_left = _MOST_SEARCH_STEPS + 2 * len(nearness)  # always enough to go down one path and back
        for source in sources:
            if source not in nearness:
                continue
            path = {source: None}  # a stack that can be searched quickly
            untried = [onward(source)]  # for each node of the path
            while untried:
                steps_left -= 1
                if steps_left < 0 or len(found) > most:
                    return sorted(found[:most], key=len), False
                node = next(untried[-1], None)
                if node is None:
                    untried.pop()
                    path.popitem()
                elif node in targets:
                    found.append([*path, node])
                elif node not in path and node not in sources:
                    path[node] = None
                    untried.append(onward(node))
        return sorted(found, key=len), True

    def written(self, path: Sequence[str]) -> str:
        pieces = [path[0]]
        for before, after in pairwise(path):
            arrow = "→" if before in self.network.parents(after) else "←"
            pieces += [arrow, after]
        return " ".join(pieces)

    def triples(self, path: Sequence[str]) -> list[Triple]:
        return [self._triple(*nodes) for nodes in zip(path, path[1:], path[2:])]

    def _triple(self, first: str, middle: str, last: str) -> Triple:
        text = self.written([first, middle, last])
        arrows_in = [end for end in (first, last) if end in self.network.parents(middle)]
        kind = _KIND_BY_ARROWS_IN[len(arrows_in)]
        if middle in self.observed:
            return Triple(text, kind, kind == "collider", f"{middle} is observed")
        if kind != "collider":
            return Triple(text, kind, True, f"{middle} is not observed")
        if middle not in self._towards_evidence:
            return Triple(text, kind, False, f"neither {middle} nor any descendant is observed")
        descendant = path_back(self._towards_evidence, middle)[-1]
        return Triple(text, kind, True, f"{middle}'s descendant {descendant} is observed")


def markov_blanket(network: BayesNet, name: str) -> dict[str, str]:
    """A variable's parents, children and children's other parents, each with the reason that it is a member."""
    roles = dict.fromkeys(network.parents(name), "a parent")
    for child in network.children[name]:
        roles[child] = "a child"
    for child in network.children[name]:
        for other in network.parents(child):
            if other != name and other not in roles:
                roles[other] = f"another parent of {child}"
    return roles
