"""Inference by enumeration: sum the chain rule's product over the hidden variables, term by term."""

import math
from collections.abc import Iterator, Sequence

from probtui.core.derivation.board import Work
from probtui.core.derivation.expression import Expression, Term, continued, equation, plus, summed, times
from probtui.core.derivation.step import Claim, Detail, Step
from probtui.core.events import Observed, as_events
from probtui.core.models.joint import JointPart
from probtui.core.numbers import Number, product
from probtui.core.table import Table
from probtui.core.variable import Variable, worlds
from probtui.core.words import counted

_INLINE_FACTORS = 16  # a sum with no more numbers than this is written on one line
_UNKNOWN = Term("?", value=1)  # a missing cell, which only ever multiplies a zero


def derive(work: Work) -> tuple[list[Step], list[Number]]:
    joint = _typed_joint(work)
    hidden = [v for v in joint.variables if v not in work.observed and v not in work.targets] if joint else work.hidden
    enumeration = _Enumeration(work, hidden, joint)
    return [*enumeration.symbols(), enumeration.numbers()], work.weights


def _typed_joint(work: Work) -> JointPart | None:
    """The joint table, if the user typed one and it is all that the query needs."""
    first, network = work.tables[0], work.board.network
    if not isinstance(first, JointPart) or not first.is_complete or work.cancelled:
        return None
    parts = [*work.tables, *(network[variable.name] for variable in first.variables)]
    return first if all(isinstance(part, JointPart) and part.joint is first.joint for part in parts) else None


class _Enumeration:
    def __init__(self, work: Work, hidden: Sequence[Variable], joint: JointPart | None) -> None:
        self.work, self.board, self.hidden, self.joint = work, work.board, hidden, joint
        self.names = [variable.name for variable in hidden]
        self.count = math.prod(variable.size for variable in hidden)
        self.everyone = [table.name for table in work.tables]

    def symbols(self) -> Iterator[Step]:
        work = self.work
        if self.hidden:
            whole = work.goal()._replace(
                arguments=self.board.p((*work.targets, *self.hidden, *work.evidence)).arguments
            )
            yield Step("Marginalisation", [equation(work.goal(), summed(self.names, whole))], variables=self.names)
        if not self.joint and len(work.tables) > 1:
            factors = summed(self.names, times(self.board.entry(table, work.observed) for table in work.tables))
            claims: list[Claim] = [continued(factors) if self.hidden else equation(work.goal(), factors)]
            if not self.hidden and len(work.tables) > 2:
                claims.append("The product rule, once for each variable, given only its parents.")
            yield Step("Chain rule" if len(work.tables) > 2 else "Product rule", claims, variables=self.everyone)

    def numbers(self) -> Step:
        work = self.work
        if not work.targets:
            return self._sum("Sum the terms" if self.hidden else "Table cells", {}, work.weights[0])

        def each_state() -> Iterator[Step]:
            for states, weight in zip(worlds(work.targets), work.weights):
                world = dict(zip(work.targets, states))
                yield self._sum(", ".join(self.board.state(*pair) for pair in world.items()), world, weight)

        source = "the joint table" if self.joint else "the tables"
        what = f"{counted(self.count, 'term')} for each state" if self.hidden else "One for each state"
        return Step(
            "Sum the terms" if self.hidden else "Table cells",
            [f"{what}, from {source}:"],
            each_state,
            Detail.BRIEF,
            self.everyone,
        )

    def _sum(self, rule: str, world: Observed, weight: Number) -> Step:
        known, goal = {**self.work.observed, **world}, self.work.goal(world)
        if not self.hidden:
            return self._term(rule, known, goal)

        def completions() -> Iterator[dict[Variable, int]]:
            return ({**known, **dict(zip(self.hidden, states))} for states in worlds(self.hidden))

        def terms() -> Iterator[Step]:
            return (
                self._term(", ".join(self.board.state(v, whole[v]) for v in self.hidden), whole)
                for whole in completions()
            )

        short = self.count * (1 if self.joint else len(self.work.tables)) <= _INLINE_FACTORS
        written = plus(times(self._factors(whole)) for whole in completions()) if short else None
        cells = [cell for whole in completions() for cell in self._cells(whole)] if self.count <= 64 else []
        return Step(rule, [equation(goal, written, weight)], terms, variables=self.everyone, cells=cells)

    def _term(self, rule: str, world: Observed, goal: Term | None = None) -> Step:
        factors = self._factors(world)
        if self.joint:
            symbols = self.board.p(as_events({variable: world[variable] for variable in self.joint.variables}))
        else:
            symbols = times(self.board.entry(table, world) for table in self.work.tables)
        value = product(factor for factor in factors if factor is not _UNKNOWN)
        if len(factors) > 1 and goal and not self.work.targets:  # the step above has just written the symbols
            claim = continued(times(factors), value)
        else:
            claim = equation(goal if len(factors) > 1 else None, symbols, times(factors), value)
        origins = [
            Step(
                origin[0],
                [equation(self.board.entry(table, world), *origin[1].sides)],
                cells=[(table.name, _index(table, world))],
            )
            for table in self.work.tables[:60]
            if (origin := table.origin(_index(table, world)))
        ]
        return Step(
            rule, [claim], (lambda: origins) if origins else None, variables=self.everyone, cells=self._cells(world)
        )

    def _factors(self, world: Observed) -> list[Expression]:
        if self.joint:
            return [self.joint.joint[tuple(world[variable] for variable in self.joint.variables)]]
        cells = (table.cell(_index(table, world)) for table in self.work.tables)
        return [_UNKNOWN if cell is None else cell for cell in cells]

    def _cells(self, world: Observed) -> list[tuple[str, tuple[int, ...]]]:
        return [(table.name, _index(table, world)) for table in self.work.tables]


def _index(table: Table, world: Observed) -> tuple[int, ...]:
    return tuple(world[variable] for variable in table.family)
