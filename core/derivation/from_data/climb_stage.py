"""The search for arrows, to be watched: the graph, the move just made, its rivals, and the score so far."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.graph import Graph
from probtui.core.document.figures import Plot
from probtui.core.document.sketch import Link, Sketch
from probtui.core.learning.structure import Change, HillClimb, SpanningTree


class ClimbStage(NamedTuple):
    graph: Sketch
    score: Plot
    changes: Sequence[Change]  # the one that was made, and then the next best
    gain_format: str
    kind: str = "climb"


def climb_stage(search: HillClimb | SpanningTree, count: int, is_moving: bool) -> ClimbStage:
    """After so many moves. If it `is_moving`, the last of them has only now been made."""
    moves = search.moves[:count]
    graph = moves[-1].graph if moves else search.start
    changes = []
    if is_moving:
        move = moves[-1]
        changes = [Change(move.gain, move.kind, move.parent, move.child), *move.rivals]

    is_climb = isinstance(search, HillClimb)
    first_score = search.first_score if isinstance(search, HillClimb) else 0.0
    scores = [first_score, *(move.score for move in search.moves)]
    plot = Plot(
        "",
        "move",
        {"BIC" if is_climb else "bits": [(float(number), score) for number, score in enumerate(scores[: count + 1])]},
        x_range=(0, max(len(search.moves), 1)),
        y_range=(scores[0], scores[-1]),
    )
    sketch = _sketch(graph, changes)._replace(frame=[(move.parent, move.child) for move in search.moves])
    return ClimbStage(sketch, plot, changes, ",.2f" if is_climb else ".4f")


def _sketch(graph: Graph, changes: Sequence[Change]) -> Sketch:
    roles = dict.fromkeys(graph, "title")
    rivals = [Link(rival.parent, rival.child, "faint", str(rank)) for rank, rival in enumerate(changes[1:], 2)]
    links = [*rivals, *(Link(parent, child) for child, parents in graph.items() for parent in parents)]
    for _, kind, parent, child in changes[:1]:
        roles[parent] = roles[child] = "path"
        if kind == "remove":
            links.append(Link(parent, child, "removed", "✕"))
        else:
            ends = (parent, child) if kind == "add" else (child, parent)
            links.append(Link(*ends, "lit", "1"))
    return Sketch(roles, links, (), directed=True)
