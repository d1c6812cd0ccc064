"""The junction tree algorithm, with Shafer and Shenoy's messages (Koller and Friedman, 10.2).

Moralise the graph, triangulate it, and join its cliques in a tree. Each clique then sends each neighbour the product
of its potential ψ and its other messages δ, summed onto the variables that the two share.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from probtui.core.base.graph import Graph
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import Board, names_of
from probtui.core.derivation.factoring.factors import factor_step, given_factors, grouped, opening_level, weights_of
from probtui.core.derivation.factoring.junction_stage import GraphStage, JunctionStage, Passage
from probtui.core.derivation.factoring.named import NamedFactor
from probtui.core.derivation.work import Work
from probtui.core.document.figures import Grid, Sentence
from probtui.core.document.sketch import Edge, Link, Sketch
from probtui.core.document.step import Detail, Exhibit, Step
from probtui.core.inference.junction_tree import JunctionTree
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable

_MOST_UNFOLDED = 14  # cliques; the potentials and messages of more would bury the rest
_MOST_LISTED_CLIQUES = 40  # a screen of rows
_MOST_WALKED_NEIGHBOURS = 100  # of a clique; each message back from it names those of all the others
_ROOT = 0


def _family(table: Potential, work: Work) -> list[Variable]:
    """The parents and the variable. A parent that an intervention has set is a constant, and no node of the graph."""
    return [variable for variable in table.family if variable not in work.fixed]


def _stage(tree: JunctionTree) -> JunctionStage:
    return JunctionStage([names_of(clique) for clique in tree.cliques], tree.parent)


def _clique_name(index: int) -> str:
    return f"C{index + 1}"


class _Messages:
    """Each clique's potential, and the messages that it has had so far."""

    def __init__(self, tree: JunctionTree, factors: Sequence[NamedFactor], letter: str) -> None:
        self.tree = tree
        assigned: dict[int, list[NamedFactor]] = {}
        for factor, home in zip(factors, tree.homes):
            assigned.setdefault(home, []).append(factor)
        # A clique with no table has the potential 1, which is left out.
        self.potentials = {
            clique: NamedFactor(f"{letter}{clique + 1}", assigned[clique]) for clique in sorted(assigned)
        }
        self.inboxes: list[dict[int, NamedFactor]] = [{} for _ in tree.cliques]

    def _known(self, clique: int, without: int | None = None) -> list[NamedFactor]:
        """All that a clique knows, but for one neighbour's message."""
        messages = [message for sender, message in self.inboxes[clique].items() if sender != without]
        return [self.potentials[clique], *messages] if clique in self.potentials else messages

    def _to_sum(self, clique: int, factors: Sequence[NamedFactor], onto: Sequence[Variable]) -> list[Variable]:
        others = {variable for factor in factors for variable in factor.variables}.difference(onto)
        return [variable for variable in self.tree.cliques[clique] if variable in others]

    def send(self, sender: int, receiver: int) -> NamedFactor:
        known = self._known(sender, without=receiver)
        gone = self._to_sum(sender, known, self.tree.separator(child=max(sender, receiver)))
        message = NamedFactor("δ", known, gone, subscript=f"{sender + 1}→{receiver + 1}")
        self.inboxes[receiver][sender] = message
        return message

    def belief(self, targets: Sequence[Variable]) -> NamedFactor:
        """The root's, summed onto the targets."""
        known = self._known(_ROOT)
        return NamedFactor("β", known, self._to_sum(_ROOT, known, targets))


def derive(work: Work) -> tuple[list[Step], list[Number]]:
    tree, board = JunctionTree([_family(table, work) for table in work.tables], work.targets), work.board
    messages = _Messages(tree, given_factors(work), work.free_letter("ψπ"))
    inwards = list(reversed(tree.parent.items()))
    schedule = [*inwards, *((parent, child) for child, parent in tree.parent.items())]
    collected = [messages.send(child, parent) for child, parent in inwards]
    belief = messages.belief(work.targets)
    level = opening_level([*messages.potentials.values(), *collected, belief])
    is_small = len(tree.cliques) <= _MOST_UNFOLDED

    def potentials() -> Iterator[Step]:
        return (factor_step("", potential, board, level) for potential in messages.potentials.values())

    def message_step(message: NamedFactor, turn: int, opens_at: Detail) -> Step:
        step = factor_step(" → ".join(map(_clique_name, schedule[turn])), message, board, opens_at)
        step.exhibit = lambda: _message_exhibit(tree, message, schedule[: turn + 1], board)
        return step

    def collect() -> Iterator[Step]:
        return (message_step(message, turn, level) for turn, message in enumerate(collected))

    def distribute() -> Iterator[Step]:
        for turn in range(len(inwards), len(schedule)):
            yield message_step(messages.send(*schedule[turn]), turn, Detail.ALL)

    def belief_exhibit() -> Exhibit:
        stage = _stage(tree)._replace(sent=set(schedule), lit=[_ROOT]).showing(work.goal(), belief, board)
        return Exhibit(stage, Sentence(["C1 multiplies all that it has heard, and sums it onto ", work.goal(), "."]))

    assigning = "Each table goes to one clique that holds its variables."
    steps = [
        *_graph_steps(work, tree),
        _cliques_step(tree),
        Step("Potentials", [assigning], potentials, Detail.BRIEF if is_small else Detail.ALL),
        *grouped("Collect", "Messages go from the leaves to C1.", len(collected), collect),
    ]
    if collected:
        purpose = "Messages back from C1 calibrate the other cliques. This answer does not need them."
        opens_at = Detail.FULL if is_small else Detail.ALL
        has_hub = max(map(len, messages.inboxes)) > _MOST_WALKED_NEIGHBOURS
        steps.append(Step("Distribute", [purpose], distribute, opens_at, is_walked_into=not has_hub))
    steps.append(factor_step("Belief at C1", belief, board, level, work.goal()))
    steps[-1].exhibit = belief_exhibit
    return steps, weights_of(belief, work)


def _message_exhibit(tree: JunctionTree, message: NamedFactor, sent: Sequence[Passage], board: Board) -> Exhibit:
    """The message is the last of those that are sent."""
    sender, receiver = passage = sent[-1]
    stage = _stage(tree)._replace(sent=set(sent), lit=passage).showing(message.symbol, message, board)
    phase = "Collect" if sender > receiver else "Distribute"
    summing = f" sums out {listed(names_of(message.gone))}, and" if message.gone else ""
    news = f"what it knows of {listed(names_of(message.variables))}" if message.variables else "a constant"
    return Exhibit(stage, f"{phase}: {_clique_name(sender)}{summing} tells {_clique_name(receiver)} {news}.")


def _graph_steps(work: Work, tree: JunctionTree) -> Iterator[Step]:
    families = [names_of(_family(table, work)) for table in work.tables]
    graph: dict[str, list[str]] = {name: [] for family in families for name in family}
    if work.board.has_arrows:
        graph |= {child: parents for *parents, child in families}
        arrows = [(parent, child) for child, parents in graph.items() for parent in parents]
        marriages = _marriages(families, graph)
    else:
        arrows = list({frozenset(pair): pair for family in families for pair in combinations(family, 2)}.values())
        marriages = []
    chords = [(first.name, second.name) for first, second in tree.fill_ins]

    def adding(rule: str, text: str, old: Sequence[Edge], new: Sequence[Edge]) -> Step:
        ends = [name for edge in new for name in edge]
        return Step(rule, [text], variables=ends, exhibit=partial(exhibit, text, old, new))

    def exhibit(text: str, old: Sequence[Edge], new: Sequence[Edge]) -> Exhibit:
        links = [*(Link(*edge) for edge in old), *(Link(*edge, "added", "+") for edge in new)]
        sketch = Sketch(dict.fromkeys(graph, "title"), links, [*arrows, *marriages, *chords])
        return Exhibit(
            GraphStage(sketch._replace(legend=f"+ is an edge added in this step: {len(new):,} in all")), text
        )

    text = "Drop the arrowheads. Parents who share a child are joined already."
    if marriages:
        text = f"Drop the arrowheads, and join parents who share a child: {_listed_edges(marriages)}."
    if work.board.has_arrows:
        yield adding("Moralise", text, arrows, marriages)

    text = "No cycle of four or more lacks a chord, so nothing is added."
    if chords:
        text = f"Add chords, so that no cycle of four or more lacks one: {_listed_edges(chords)}."
    yield adding("Triangulate", text, [*arrows, *marriages], chords)


def _marriages(families: Sequence[Sequence[str]], graph: Graph) -> list[Edge]:
    """The pairs of parents that share a child and have no arrow between them."""
    pairs = {}
    for *parents, _ in families:
        for first, second in combinations(parents, 2):
            if first not in graph[second] and second not in graph[first]:
                pairs[frozenset((first, second))] = (first, second)
    return list(pairs.values())


def _listed_edges(edges: Sequence[Edge]) -> str:
    return listed(f"{first} — {second}" for first, second in edges)


def _cliques_step(tree: JunctionTree) -> Step:
    rows = []
    for index, clique in enumerate(tree.cliques[:_MOST_LISTED_CLIQUES]):
        row = [_clique_name(index), ", ".join(names_of(clique))]
        if index != _ROOT:
            row += [_clique_name(tree.parent[index]), ", ".join(names_of(tree.separator(index))) or "none"]
        rows.append(row)
    header = ["clique", "variables", "joins", "separator"] if tree.parent else ["clique", "variables"]
    caption = f"The triangulated graph has {counted(len(tree.cliques), 'clique')}. Neighbours share a separator."
    table = Grid(header, rows, len(tree.cliques) - len(rows))
    return Step("Cliques", [table], exhibit=lambda: Exhibit(_stage(tree), caption))
