"""A probability from its favourable outcomes: counted if all are equally likely, and otherwise added up."""

from collections.abc import Iterator, Sequence

from probtui.core.base.expression import Equation, Expression, Ratio, concluding, equation, over, times
from probtui.core.base.numbers import Array, Number
from probtui.core.derivation.board import Board, assignments, names_of
from probtui.core.derivation.results import by_conditioning
from probtui.core.derivation.rules.sample_space import SampleSpace
from probtui.core.document.figures import Cell, Grid, Marked, Sentence
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event, as_events, mentioned, separate
from probtui.core.probability.variable import world_count

_MOST_LISTED = 36  # outcomes of one event: all those of two dice
_MOST_LISTED_IN_A_ROW = 6
_MOST_ROWS = 64  # of a distribution


def space_for(board: Board, query: Conditional) -> SampleSpace | None:
    """The sample space, if a teacher would answer from it. For plain draws the product rule is shorter."""
    events = (*query.events, *query.evidence)
    space = SampleSpace.of(board.network, (*query.targets, *mentioned(events)))
    if space is None or world_count(query.targets) > _MOST_ROWS:
        return None
    if space.joint:
        needed = space.where(query.evidence or query.events)
        return space if space.is_known(needed) else None
    _, compound = separate(events)
    return space if space.has_functions or (compound and space.is_uniform) else None


def arithmetic(space: SampleSpace, events: Sequence[Event], evidence: Sequence[Event]) -> Expression:
    """P(events | evidence), in one line."""
    favourable = space.where((*events, *evidence))
    if not evidence:
        return space.written(favourable)
    possible = space.where(evidence)
    if space.is_uniform:
        return Ratio(len(favourable), len(possible))
    return over(space.written(favourable), space.written(possible))


def derive(board: Board, space: SampleSpace, query: Conditional, values: Sequence[Number]) -> list[Step]:
    working = _Outcomes(board, space, query)
    steps = [] if space.joint else [working.all_outcomes()]
    if query.targets:
        return [*steps, *working.given(), working.distribution(values)]
    return [*steps, *(working.counted(values[0]) if space.is_uniform else working.added(values[0]))]


class _Outcomes:
    def __init__(self, board: Board, space: SampleSpace, query: Conditional) -> None:
        self.board = board
        self.space = space
        self.query = query
        self.evidence = query.evidence
        self.goal = board.p(query.left, query.right)
        self.names = list(space.states)

    def all_outcomes(self) -> Step:
        space = self.space
        names = names_of(space.variables)
        subject = names[0] if len(names) == 1 else f"({', '.join(names)})"
        kind = " equally likely outcomes." if space.is_uniform else " outcomes."
        words: list[Cell] = [f"{subject} has ", equation(times(space.shape), space.size), kind]
        if not space.is_uniform and len(names) > 1:
            words.append(" The chance of each is a product, by independence.")
        return Step("Outcomes", [Sentence(words)], variables=names)

    def given(self) -> list[Step]:
        if not self.evidence:
            return []
        if not self.space.is_uniform:
            return [self._sum("Evidence", self.evidence)]
        possible = self.space.where(self.evidence)
        said = f"{self.board.conjunction_name(self.evidence)} leaves {len(possible):,} of them"
        shown = "" if self.query.targets else self._listed(possible, _MOST_LISTED)  # else the rows will list them
        return [Step("Given", [f"{said}: {shown}" if shown else f"{said}."], variables=self.names)]

    def counted(self, value: Number) -> list[Step]:
        favourable = self.space.where((*self.query.events, *self.evidence))
        among = "those" if self.evidence else "them"
        said = f"{self.board.conjunction_name(self.query.events)} in {len(favourable):,} of {among}"
        shown = self._listed(favourable, _MOST_LISTED)
        claim = equation(self.goal, arithmetic(self.space, self.query.events, self.evidence), value)
        return [
            *self.given(),
            Step("Favourable", [f"{said}: {shown}" if shown else f"{said}."], variables=self.names),
            Step("Count", [concluding(claim)], variables=self.names),
        ]

    def added(self, value: Number) -> list[Step]:
        if not self.evidence:
            return [self._sum("Add the cells" if self.space.joint else "Add them", self.query.events, value)]
        return by_conditioning(self.board, self.query, value, lambda rule, part, _: self._sum(rule, part.events))

    def _sum(self, rule: str, events: Sequence[Event], answer: Number | None = None) -> Step:
        space, board = self.space, self.board
        outcomes = space.where(events)
        claim = equation(board.p(events), space.written(outcomes), space.weight(outcomes) if answer is None else answer)
        claims: list[Claim] = [claim if answer is None else concluding(claim)]
        shown = "" if space.joint else self._listed(outcomes, _MOST_LISTED)
        if shown:
            claims.append(Marked(f"from {shown}", "dim"))

        def each_outcome() -> Iterator[Step]:
            for outcome in outcomes:
                symbol = board.p(as_events(space.world(outcome)))
                yield Step("", [equation(symbol, times(space.factors(outcome)))])

        return Step(rule, claims, each_outcome if len(outcomes) > 1 else None, Detail.ALL, self.names)

    def distribution(self, values: Sequence[Number]) -> Step:
        space, query = self.space, self.query
        rows: list[tuple[Equation, str]] = []
        for world, value in zip(assignments(query.targets), values):
            events = (*as_events(world), *query.events)
            outcomes = space.where((*events, *self.evidence))
            if len(outcomes):
                claim = equation(self.board.p(events, self.evidence), *self._share(events, value))
                rows.append((claim, self._listed(outcomes, _MOST_LISTED_IN_A_ROW)))
        claims: list[Claim] = [Grid((), rows)] if space.is_uniform and rows else [claim for claim, _ in rows]
        if len(rows) < len(values):
            claims.append("No outcome gives any other state.")
        rule = "Count" if space.is_uniform else "Each state"
        return Step(rule, claims, variables=self.names)

    def _share(self, events: Sequence[Event], value: Number) -> list[Expression]:
        space = self.space
        if space.is_uniform:
            return [arithmetic(space, events, self.evidence)]
        written = space.written(space.where((*events, *self.evidence)))
        return [over(written, space.weight(space.where(self.evidence))) if self.evidence else written, value]

    def _listed(self, outcomes: Array, most: int) -> str:
        """(4, 6) (5, 5) …"""
        texts = []
        for outcome in outcomes[:most]:
            labels = [
                self.board.state(variable, state) if variable.is_boolean else variable.states[state]
                for variable, state in self.space.world(outcome).items()
            ]
            texts.append(f"({', '.join(labels)})" if len(labels) > 1 else labels[0])
        if len(outcomes) > most:
            texts.append("…")
        return " ".join(texts)
