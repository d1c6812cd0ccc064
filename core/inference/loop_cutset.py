"""Choosing variables whose states, once known, break every loop of a graph (Koller and Friedman, 9.5)."""

from collections.abc import Sequence

from probtui.core.base.graph import Graph, cyclic_core


def loop_cutset(graph: Graph, targets: Sequence[str]) -> tuple[list[str], Graph]:
    """A loop cutset, chosen greedily, and the polytree that is left when the arrows out of it are cut."""
    cutset = []
    loops = cyclic_core(graph)
    while loops:
        chosen = _best_to_cut(graph, loops, targets)
        cutset.append(chosen)
        graph = {name: [parent for parent in parents if parent != chosen] for name, parents in graph.items()}
        loops = cyclic_core(graph)
    return cutset, graph


def _best_to_cut(graph: Graph, loops: Graph, targets: Sequence[str]) -> str:
    """The variable with most arrows out of it along loops; a target only if nothing else cuts any."""

    def merit(name: str) -> tuple[bool, bool, int]:
        arrows_out = len(set(loops[name]).difference(graph[name]))
        return arrows_out > 0, name not in targets, arrows_out

    return max(loops, key=merit)
