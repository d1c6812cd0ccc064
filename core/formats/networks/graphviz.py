"""The graph alone, for Graphviz."""

from collections.abc import Iterator

from probtui.core.base.words import quoted
from probtui.core.models.bayes_net import BayesNet


def write(network: BayesNet) -> Iterator[str]:
    yield "digraph {\n  node [shape=box, style=rounded];"
    for name in network.tables:
        yield f"  {quoted(name)};"
    for name, parents in network.graph.items():
        for parent in parents:
            yield f"  {quoted(parent)} -> {quoted(name)};"
    yield "}"
