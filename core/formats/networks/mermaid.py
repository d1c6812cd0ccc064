"""The graph alone, for Mermaid."""

import re
from collections.abc import Iterator

from probtui.core.models.bayes_net import BayesNet


def write(network: BayesNet) -> Iterator[str]:
    ids = {name: f"n{number}" for number, name in enumerate(network.tables)}
    yield "flowchart TD"
    for name, node in ids.items():
        yield f'  {node}["{_escaped(name)}"]'
    for name, parents in network.graph.items():
        for parent in parents:
            yield f"  {ids[parent]} --> {ids[name]}"


def _escaped(name: str) -> str:
    """Mermaid reads `#60;` as the character with that code."""
    return re.sub(r"[^\w ]", lambda match: f"#{ord(match[0])};", name)
