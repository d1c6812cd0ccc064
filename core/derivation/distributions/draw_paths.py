"""The paths through the probability tree of some draws."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.expression import Expression, Ratio, times
from probtui.core.base.numbers import Number, product
from probtui.core.base.words import spelled
from probtui.core.derivation.board import Board
from probtui.core.derivation.rules.logic import atoms, truth_in
from probtui.core.inference.lumping import along, members, refined
from probtui.core.inference.queries import answer
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.draws import CountTable
from probtui.core.probability.events import Event, Observed, as_events, mentioned, truth_table
from probtui.core.probability.urn import Hand, Tally, kinds_text
from probtui.core.probability.variable import Variable

_OTHER = "other"
_MOST_NAMED_KINDS = 4  # in a class; a larger one may be "other"


class Edge(NamedTuple):
    """One branch of the tree."""

    variable: Variable
    state: int  # of a draw, the first kind in its class
    label: str
    chance: Number | Ratio


Path = tuple[Edge, ...]


def chance_of(path: Path) -> Number:
    return product(edge.chance.value if isinstance(edge.chance, Ratio) else edge.chance for edge in path)


def product_along(path: Path) -> Expression:
    return times(edge.chance for edge in path)


def counts_in(board: Board, variables: Sequence[Variable]) -> list[CountTable]:
    tables = (board.network[variable.name] for variable in variables)
    return [table for table in tables if isinstance(table, CountTable)]


def tallies_in(board: Board, variables: Sequence[Variable]) -> list[Tally]:
    return [tally for table in counts_in(board, variables) for tally in table.tallies]


class Dealing:
    """A question about one hand. What is `known` has left the urn already, and kinds that it treats alike are one."""

    def __init__(
        self, board: Board, hand: Hand, events: Sequence[Event], targets: Sequence[Variable], known: Observed
    ) -> None:
        self.board, self.hand, self.known = board, hand, known
        variables = (*targets, *mentioned(events))
        self.counts = counts_in(board, variables)
        self.tallies = tallies_in(board, variables)
        wanted = {*variables, *(draw for tally in self.tallies for draw in tally.draws)}
        self.draws = [draw for draw in hand.draws if draw in wanted and draw not in known]
        self.choosers = [chooser for chooser in hand.choosers if chooser not in known]

        size = len(hand.kinds)
        views: list[Sequence[int]] = [[kind in tally.kinds for kind in range(size)] for tally in self.tallies]
        views += [range(size) for target in targets if target in self.draws]
        for atom in atoms(events):
            truth = truth_table(atom, atom.variables)
            views += [along(truth, axis) for axis, variable in enumerate(atom.variables) if variable in self.draws]
        self.classes = members(refined(views, size))
        self.classes = sorted(self.classes, key=lambda kinds: self._label(kinds) == _OTHER)
        self.labels = [self._label(kinds) for kinds in self.classes]

    def _label(self, kinds: Sequence[int]) -> str:
        names = [self.hand.kinds[kind] for kind in kinds]
        if len(names) == 1:
            return spelled(names[0])
        is_largest = all(len(other) < len(kinds) for other in self.classes if other is not kinds)
        is_the_rest = len(self.classes) > 1 and any(len(other) == 1 for other in self.classes)
        return _OTHER if is_largest and (is_the_rest or len(names) > _MOST_NAMED_KINDS) else kinds_text(names)

    def left(self, path: Path = ()) -> list[int]:
        """How many of each class the urn holds at the end of a path, which has passed all the choosers."""
        world = {**self.known, **{edge.variable: edge.state for edge in path}}
        case = tuple(world[chooser] for chooser in self.hand.choosers)
        by_kind = self.hand.urn.left(case, [self.known[draw] for draw in self.hand.draws if draw in self.known])
        drawn = [] if self.hand.urn.replaces else [edge.state for edge in path if edge.variable not in self.choosers]
        return [sum(by_kind[kind] for kind in kinds) - drawn.count(kinds[0]) for kinds in self.classes]

    def edges_after(self, path: Path, variable: Variable) -> list[Edge]:
        """The branches that can follow a path."""
        if variable in self.choosers:
            chosen = {**self.known, **{edge.variable: edge.state for edge in path}}
            rows = answer(self.board.network, Conditional((variable,), as_events(chosen)), self.board.mode)
            chances = [(state, row.value) for state, row in enumerate(rows) if row.value != 0]
            return [Edge(variable, state, variable.states[state], chance) for state, chance in chances]
        left = self.left(path)
        shares = zip(self.classes, self.labels, left)
        return [Edge(variable, kinds[0], label, Ratio(count, sum(left))) for kinds, label, count in shares if count]

    def world(self, path: Path) -> dict[Variable, int]:
        """With each count that the path settles."""
        return self._with_counts({**self.known, **{edge.variable: edge.state for edge in path}})

    def world_with(self, split: Sequence[int]) -> dict[Variable, int]:
        """One of those in which the draws bring so many of each class."""
        drawn = [kinds[0] for kinds, taken in zip(self.classes, split) for _ in range(taken)]
        return self._with_counts({**self.known, **dict(zip(self.draws, drawn))})

    def _with_counts(self, world: dict[Variable, int]) -> dict[Variable, int]:
        for table in self.counts:
            if all(parent in world for parent in table.parents):
                counts = (sum(world[draw] in tally.kinds for draw in tally.draws) for tally in table.tallies)
                world[table.variable] = int(table.outcomes[tuple(counts)])
        return world

    def paths_where(self, event: Event, most_paths: int, most_edges: int) -> list[Path] | None:
        """Each ends as soon as the event is sure. None if there are too many, or the search is too long."""
        levels = [*self.choosers, *self.draws]
        found: list[Path] = []
        stack: list[Path] = [()]
        for _ in range(most_edges):
            if not stack:
                return found
            path = stack.pop()
            truth = truth_in(event, self.world(path))
            if truth is None:
                stack += [(*path, edge) for edge in reversed(self.edges_after(path, levels[len(path)]))]
            elif truth:
                found.append(path)
            if len(found) > most_paths:
                break
        return None
