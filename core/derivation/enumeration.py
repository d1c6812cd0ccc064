"""Inference by enumeration (Russell and Norvig, 4th edition, 13.3.1).

P(X, e) = Σ P(X, e, hidden), and by the chain rule each term of that sum is a product of one cell from each table.
"""

from collections.abc import Iterator

from probtui.core.base.expression import Expression, Term, continued, equation, plus, summed, times
from probtui.core.base.numbers import Number, product
from probtui.core.base.words import counted
from probtui.core.derivation.board import Work, assignments, names_of
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.models.joint import JointPart
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Observed, as_events
from probtui.core.probability.variable import world_count

_MOST_NUMBERS_ON_A_LINE = 16  # a longer sum shows its terms only as substeps
_MOST_HIGHLIGHTED_TERMS = 64  # more would light up whole tables, and be slow to list
_MOST_ORIGINS = 60  # as many factors as a written product shows
_UNKNOWN = Term("?", value=1)  # a missing cell, which only ever multiplies a zero


def derive(work: Work) -> tuple[list[Step], list[Number]]:
    enumeration = _Enumeration(work)
    return [*enumeration.in_symbols(), enumeration.in_numbers()], work.weights


def _typed_joint(work: Work) -> JointPart | None:
    """The joint table, if the user typed one and it is all that the query needs."""
    first, network = work.tables[0], work.board.network
    if not isinstance(first, JointPart) or not first.is_complete or work.cancelled:
        return None
    parts = [*work.tables, *(network[variable.name] for variable in first.variables)]
    if all(isinstance(part, JointPart) and part.joint is first.joint for part in parts):
        return first
    return None


class _Enumeration:
    """With a typed joint table, a term is one cell of it, and there is no product to write."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.board = work.board
        self.joint = _typed_joint(work)
        self.hidden = work.hidden
        if self.joint:
            named = {*work.observed, *work.targets}
            self.hidden = [variable for variable in self.joint.variables if variable not in named]
        self.term_count = world_count(self.hidden)  # in each sum
        self.table_names = names_of(work.tables)

    def in_symbols(self) -> Iterator[Step]:
        if self.hidden:
            yield self._marginalisation()
        if not self.joint and len(self.work.tables) > 1:
            yield self._chain_rule()

    def _marginalisation(self) -> Step:
        work, names = self.work, names_of(self.hidden)
        everything = self.board.p((*work.targets, *self.hidden, *work.evidence))
        term = everything._replace(name=work.goal().name)
        return Step("Marginalisation", [equation(work.goal(), summed(names, term))], variables=names)

    def _chain_rule(self) -> Step:
        work = self.work
        entries = times(self.board.entry(table, work.observed) for table in work.tables)
        multiplications = len(work.tables) - 1
        rule = "Product rule" if multiplications == 1 else "Chain rule"
        if self.hidden:
            return Step(rule, [continued(summed(names_of(self.hidden), entries))], variables=self.table_names)
        claims: list[Claim] = [equation(work.goal(), entries)]
        if rule == "Chain rule":
            claims.append("The product rule, once for each variable, given only its parents.")
        return Step(rule, claims, variables=self.table_names)

    def in_numbers(self) -> Step:
        work = self.work
        rule = "Sum the terms" if self.hidden else "Table cells"
        if not work.targets:
            return self._sum(rule, {}, work.weights[0])

        def each_state() -> Iterator[Step]:
            for world, weight in zip(assignments(work.targets), work.weights):
                yield self._sum(self.board.states(world), world, weight)

        amount = counted(self.term_count, "term") if self.hidden else "One"
        source = "the joint table" if self.joint else "the tables"
        return Step(rule, [f"{amount} for each state, from {source}:"], each_state, Detail.BRIEF, self.table_names)

    def _sum(self, rule: str, targets: Observed, weight: Number) -> Step:
        """The sum over the hidden variables, for one state of the targets."""
        known = {**self.work.observed, **targets}
        goal = self.work.goal(targets)
        if not self.hidden:
            return self._term(rule, known, goal)

        def each_term() -> Iterator[Step]:
            for hidden in assignments(self.hidden):
                yield self._term(self.board.states(hidden), known | hidden)

        factor_count = 1 if self.joint else len(self.work.tables)
        written_out = None
        if self.term_count * factor_count <= _MOST_NUMBERS_ON_A_LINE:
            written_out = plus(_written(self._numbers(known | hidden)) for hidden in assignments(self.hidden))
        cells = []
        if self.term_count <= _MOST_HIGHLIGHTED_TERMS:
            for hidden in assignments(self.hidden):
                cells += self._cells(known | hidden)
        return Step(rule, [equation(goal, written_out, weight)], each_term, variables=self.table_names, cells=cells)

    def _term(self, rule: str, world: Observed, goal: Term | None = None) -> Step:
        """The probability of one whole world. `goal` is its name, if it is all of a sum."""
        numbers = self._numbers(world)
        value = product(number for number in numbers if number is not None)
        if goal is None or len(numbers) == 1:
            claim = equation(self._symbols(world), _written(numbers), value)
        elif self.work.targets:
            claim = equation(goal, self._symbols(world), _written(numbers), value)
        else:  # the step above has just written the symbols
            claim = continued(_written(numbers), value)
        step = Step(rule, [claim], variables=self.table_names, cells=self._cells(world))
        origins = self._origins(world)
        if origins:
            step.expand = lambda: origins
        return step

    def _symbols(self, world: Observed) -> Expression:
        if self.joint:
            return self.board.p(as_events({variable: world[variable] for variable in self.joint.variables}))
        return times(self.board.entry(table, world) for table in self.work.tables)

    def _numbers(self, world: Observed) -> list[Number | None]:
        """The cells that multiply to a world's probability. None is one that is missing."""
        if self.joint:
            return [self.joint.joint[tuple(world[variable] for variable in self.joint.variables)]]
        return [table.cell(_index(table, world)) for table in self.work.tables]

    def _origins(self, world: Observed) -> list[Step]:
        """The working behind the cells that were not simply given, such as a noisy-OR's."""
        steps = []
        for table in self.work.tables[:_MOST_ORIGINS]:
            index = _index(table, world)
            origin = table.origin(index)
            if origin:
                rule, working = origin
                claim = equation(self.board.entry(table, world), *working.sides)
                steps.append(Step(rule, [claim], cells=[(table.name, index)]))
        return steps

    def _cells(self, world: Observed) -> list[tuple[str, Index]]:
        return [(table.name, _index(table, world)) for table in self.work.tables]


def _written(numbers: list[Number | None]) -> Expression:
    return times(_UNKNOWN if number is None else number for number in numbers)


def _index(table: CPD, world: Observed) -> Index:
    return tuple(world[variable] for variable in table.family)
