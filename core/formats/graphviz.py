"""The graph alone, for Graphviz."""

from collections.abc import Iterator

from probtui.core.network import Network
from probtui.core.words import quoted


def write(network: Network) -> Iterator[str]:
    yield "digraph {\n  node [shape=box, style=rounded];"
    for name in network.tables:
        yield f"  {quoted(name)};"
    for name, parents in network.graph.items():
        for parent in parents:
            yield f"  {quoted(parent)} -> {quoted(name)};"
    yield "}"
