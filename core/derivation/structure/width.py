"""The induced width of an order: each variable's neighbours, the edges that fill in, and the largest clique."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from probtui.core.analysis.width import (
    COMPARED,
    MIN_FILL,
    Edge,
    EliminationGraph,
    Heuristic,
    Turn,
    induced_width,
)
from probtui.core.base.expression import Term, concluding, equation, minus
from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import names_of
from probtui.core.derivation.factoring.elimination_stage import eliminating_sketch
from probtui.core.derivation.factoring.heuristic_order import crowding_note, rule_text, scores_text
from probtui.core.derivation.factoring.junction_stage import GraphStage
from probtui.core.derivation.structure.doors import set_text
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.figures import Marked
from probtui.core.document.sketch import Link
from probtui.core.document.step import Claim, Detail, Exhibit, Step
from probtui.core.inference.ordering import MOST_NEIGHBOURS
from probtui.core.probability.conditional import Row
from probtui.core.probability.variable import Variable

_MOST_EDGES = 40  # a paragraph of them


def width_of_order(graph: EliminationGraph, first: Sequence[Variable], heuristic: Heuristic = MIN_FILL) -> Numbers:
    """The variables that are named go first, and the heuristic picks the rest."""
    order = _Order(graph, first, heuristic)
    notes = [f"Order: {order.text}."]
    rest = len(graph.variables) - len(first)
    if first and rest > 1:
        named_part = induced_width(order.cliques[: len(first)])
        notes.append(f"Those named go first, with width {named_part}; {heuristic.name} orders the other {rest:,}.")
    if order.is_crowded:
        notes.append(crowding_note())
    return Numbers(
        rows=[Row((), order.width)],
        display=Display(bars=False),
        notes=notes,
        working=Working(lambda: [order.graph_step(), *order.steps(Detail.BRIEF)]),
        fields={"order": order.names},
    )


def width_by_each_heuristic(graph: EliminationGraph) -> Numbers:
    """The narrowest first."""
    orders = sorted((_Order(graph, (), each) for each in COMPARED), key=lambda order: order.width)
    notes = [f"The treewidth is at most {orders[0].width}: a greedy order need not be the best."]
    if any(order.is_crowded for order in orders):
        notes.append(crowding_note())

    def steps() -> Iterator[Step]:
        yield orders[0].graph_step()
        yield from orders[0].steps(Detail.BRIEF)
        for order in orders[1:]:
            yield from order.steps(Detail.FULL)

    return Numbers(
        rows=[Row((order.heuristic.name,), order.width) for order in orders],
        columns=["heuristic"],
        display=Display(bars=False),
        gist="first",
        notes=notes,
        working=Working(lambda: list(steps())),
        fields={"orders": {order.heuristic.name: order.names for order in orders}},
    )


class _Order:
    def __init__(self, graph: EliminationGraph, first: Sequence[Variable], heuristic: Heuristic) -> None:
        self.graph, self.first, self.heuristic = graph, first, heuristic
        self.cliques = graph.cliques(first, heuristic)
        self.width = induced_width(self.cliques)
        self.names = [clique.variable.name for clique in self.cliques]
        self.text = listed(self.names, "then")
        self.is_crowded = induced_width(self.cliques[len(first) :]) > MOST_NEIGHBOURS

    @cached_property
    def turns(self) -> list[Turn]:
        """As far as the first that is crowded. Past that, the edges are too many to show."""
        turns = []
        for turn in self.graph.turns(self.first, self.heuristic):
            turns.append(turn)
            if turn.is_crowded:
                break
        return turns

    def graph_step(self) -> Step:
        edges = self.graph.edges()
        if not self.graph.is_moral:
            text = f"The edges: {_edges_text(edges)}." if edges else "There is no edge."
            return Step("Graph", [text], exhibit=lambda: Exhibit(self._stage(0), "The graph, before any elimination."))
        rule = "Join the variables that share a table"
        text = f"{rule}: {_edges_text(edges)}." if edges else f"{rule}. None do."
        return Step("Moral graph", [text], exhibit=lambda: Exhibit(self._stage(0), f"{rule}, and drop the directions."))

    def steps(self, opens_at: Detail) -> list[Step]:
        is_picked = len(self.graph.variables) - len(self.first) > 1
        claims = [rule_text(self.heuristic, self.first)] if is_picked else [f"{self.text}."]
        widest = max(self.cliques, key=lambda clique: clique.width)
        largest = f"The largest clique, that of {widest.variable.name}, has {counted(self.width + 1, 'variable')}."
        width = equation(Term("width", value=self.width), minus(self.width + 1, 1), self.width)
        return [
            Step("Order", claims, self._turn_steps, opens_at, is_walked_into=True),
            Step("Induced width", [largest, concluding(width)]),
        ]

    def _turn_steps(self) -> Iterator[Step]:
        for count, turn in enumerate(self.turns, 1):
            claims: list[Claim] = [_turn_text(turn)]
            if turn.scores and turn.rivals:
                claims.insert(0, Marked(scores_text(self.heuristic, turn), "dim"))
            clique = names_of((turn.variable, *turn.neighbours))
            yield Step(f"Eliminate {turn.variable.name}", claims, variables=clique, exhibit=partial(self._shown, count))
        rest = len(self.cliques) - len(self.turns)
        if rest:
            yield Step("Not shown", [f"{counted(rest, 'more turn')}, as the edges are now too many to list."])

    def _shown(self, count: int) -> Exhibit:
        turn = self.turns[count - 1]
        return Exhibit(self._stage(count), f"Eliminate {turn.variable.name}. {_turn_text(turn)}")

    def _stage(self, count: int) -> GraphStage:
        """The graph in the last of so many turns."""
        turns = self.turns[:count]
        roles = dict.fromkeys(names_of(self.graph.variables), "title")
        for turn in turns[:-1]:
            roles[turn.variable.name] = "dim"
        if turns:
            roles |= dict.fromkeys(names_of(turns[-1].neighbours), "path") | {turns[-1].variable.name: "lit"}
        moral, filled = self.graph.edges(), [edge for turn in turns for edge in turn.fill]
        links = [Link(first.name, second.name) for first, second in moral]
        links += [Link(first.name, second.name, "added", "+") for first, second in filled]
        frame = [(first.name, second.name) for first, second in moral]
        frame += [(first.name, second.name) for turn in self.turns for first, second in turn.fill]
        return GraphStage(eliminating_sketch(roles, links, frame))


def _turn_text(turn: Turn) -> str:
    if not turn.neighbours:
        return "No neighbours are left."
    clique = set_text(names_of((turn.variable, *turn.neighbours)))
    if turn.is_crowded:
        return f"Clique: {clique}."
    fill = _edges_text(turn.fill) if turn.fill else "none"
    return f"Neighbours: {listed(names_of(turn.neighbours))}. Fill: {fill}. Clique: {clique}."


def _edges_text(edges: Sequence[Edge]) -> str:
    shown = ", ".join(f"{first.name}—{second.name}" for first, second in edges[:_MOST_EDGES])
    return shown if len(edges) <= _MOST_EDGES else f"{shown} and {len(edges) - _MOST_EDGES:,} more"
