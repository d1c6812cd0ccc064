"""The working of `learn`: how the arrows were found, and how each table was estimated."""

from collections.abc import Iterator, Mapping, Sequence

from probtui.core.base.graph import Graph
from probtui.core.document.figures import Box, Drawing, Grid
from probtui.core.document.pictures import WHOLE_DIAGRAM, table_grid, table_title
from probtui.core.document.step import Detail, Step
from probtui.core.learning.counting import CountedTable
from probtui.core.learning.model import Learned
from probtui.core.learning.structure import Move

_PAIRS_SHOWN = 30


def climbing_steps(empty: Graph, first: float, moves: Sequence[Move]) -> list[Step]:
    said = f"BIC is the log-likelihood less ln(N)/2 for each parameter. With no arrows it is {first:,.2f}."
    return [
        Step("Start", [said], picture=_drawing(empty)),
        *_moves(moves, "BIC", ",.2f"),
        Step("Stop", ["No one change raises it."], picture=_drawing(moves[-1].graph if moves else empty)),
    ]


def tree_steps(
    empty: Graph, label: str | None, weights: Mapping[tuple[str, str], float], moves: Sequence[Move]
) -> list[Step]:
    heaviest = sorted(weights, key=lambda pair: -weights[pair])[:_PAIRS_SHOWN]
    grid = Grid(["", "", "bits"], [(*pair, f"{weights[pair]:.4f}") for pair in heaviest], len(weights) - len(heaviest))
    given = f", given {label}" if label else ""
    said = (
        f"The mutual information of each pair{given}. The tree grows by the heaviest pair that reaches a new variable."
    )
    return [Step("Weights", [said, grid], picture=_drawing(empty)), *_moves(moves, "The tree's weight", ".4f")]


def counting_step(learned: Learned) -> Step:
    def tables() -> Iterator[Step]:
        for name, (_, label, means, variances) in learned.gaussians.items():
            rows = list(zip(label.states, means.tolist(), variances.tolist()))
            yield Step(name, [Grid([label.name, "mean", "variance"], rows)])
        for table in learned.network:
            if isinstance(table, CountedTable):
                yield Step(table.name, [table_title(table), table_grid(table, working=True)], variables=table.scope)

    smoothed = f"plus {learned.smoothing}, " if learned.smoothing else ""
    said = [f"Each cell is its count, {smoothed}over its row's total."]
    if learned.estimates:
        said.append(
            "EM shares a case with missing cells among its completions, in proportion to their probabilities. "
            "It then counts again, and repeats until the tables stop changing."
        )
    return Step("Counts", said, tables, Detail.FULL)


def _drawing(graph: Graph, edge: Sequence[str] = ()) -> Drawing:
    """The whole graph if it is small, and otherwise just the edge's ends and their parents."""
    names = list(graph)
    if len(graph) > WHOLE_DIAGRAM:
        names = list(dict.fromkeys([*edge, *(parent for name in edge for parent in graph[name])]))
    return Drawing(
        {name: Box(name) for name in names},
        {name: [parent for parent in graph[name] if parent in names] for name in names},
        True,
        edge,
        [(edge[0], edge[1])] if edge else (),
    )


def _moves(moves: Sequence[Move], score: str, style: str) -> Iterator[Step]:
    for kind, parent, child, gain, after, graph in moves:
        yield Step(
            kind.capitalize(),
            [f"{parent} → {child}. {score} rises by {gain:{style}} to {after:{style}}."],
            variables=[parent, child],
            edges=[(parent, child)],
            picture=_drawing(graph, [parent, child]),
        )
