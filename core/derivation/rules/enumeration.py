"""Inference by enumeration (Russell and Norvig, 4th edition, 13.3.1).

P(X, e) = Σ P(X, e, hidden), and by the chain rule each term of that sum is a product of one cell from each table.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from probtui.core.base.expression import Equation, Expression, concluding, continued, equation, times
from probtui.core.base.numbers import Number, product
from probtui.core.derivation.board import assignments, names_of
from probtui.core.derivation.rules.evaluation_tree import tree_steps
from probtui.core.derivation.rules.lookup import cell_origin
from probtui.core.derivation.rules.nested_sum import NestedSum
from probtui.core.derivation.work import Work
from probtui.core.document.step import Detail, Step
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Observed
from probtui.core.probability.variable import world_count

_MOST_HIGHLIGHTED_TERMS = 64  # more would light up whole tables, and be slow to list
_MOST_ORIGINS = 12  # cells of one line whose own working is shown
# How many lines of inner sums show at each detail: half a board, a page, and a long document.
_MOST_INNER_SUMS = {Detail.BRIEF: 10, Detail.KEY: 40, Detail.ALL: 2000}


def derive(work: Work) -> tuple[list[Step], list[Number]]:
    return _Enumeration(work).steps(), work.weights


def inner_sums(work: Work) -> Iterator[Step]:
    """The lines behind the numbers that stand for sums in an event's one line of arithmetic."""
    return _Enumeration(work).inner_sums(1, work.observed)


class _Enumeration:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.board = work.board
        self.nested = NestedSum(work)
        self.table_names = names_of(work.variables)

    def steps(self) -> list[Step]:
        steps = self._in_symbols()
        if not self.work.targets:
            steps.append(self._one_number(is_continued=bool(steps)))
        else:
            if not steps:
                source = "the joint table" if self.nested.factors[0].joint else "its table"
                steps.append(Step("Table cells", [f"One for each state, from {source}:"], variables=self.table_names))
            steps[-1].expand = self._each_state
            steps[-1].opens_at = Detail.BRIEF
        return [*steps, *tree_steps(self.nested)]

    # In symbols

    def _in_symbols(self) -> list[Step]:
        """One chain of equations. With evidence it goes on from P(X | e) = α P(X, e)."""
        work = self.work
        steps: list[Step] = []
        for rule, factors, names in self._forms():
            if work.alpha:
                claim = continued(times([work.alpha, *factors]))
            else:
                claim = continued(times(factors)) if steps else equation(work.goal(), times(factors))
            steps.append(Step(rule, [claim], variables=names))
        return steps

    def _forms(self) -> Iterator[tuple[str, list[Expression], list[str]]]:
        """Each rule, the product that it leads to, and the variables that it concerns."""
        work, nested = self.work, self.nested
        hidden = names_of(work.hidden)
        if hidden and not work.cancelled and self.board.has_arrows:
            everything = self.board.p((*work.targets, *nested.dummies.values(), *work.evidence))
            yield "Marginalise", [nested.under_every_sum(everything)], hidden
        if len(nested.factors) > 1 or work.cancelled or not self.board.has_arrows:
            entries = nested.product(nested.factors, work.observed)
            rule = "Product rule" if len(entries) == 2 else "Chain rule"
            if not self.board.has_arrows:
                rule = "Potentials"
            yield rule, [nested.under_every_sum(times(entries))] if hidden else entries, self.table_names
        if nested.can_move_inwards:
            yield "Sums inwards", nested.moved_inwards(), hidden

    # In numbers

    def _one_number(self, is_continued: bool) -> Step:
        (weight,) = self.work.weights
        arithmetic = self.nested.arithmetic(self.work.observed)
        claim = continued(arithmetic, weight) if is_continued else equation(self.work.goal(), arithmetic, weight)
        return self._line("Table cells", concluding(claim) if self.board.has_arrows else claim, self.work.observed)

    def _each_state(self) -> Iterator[Step]:
        for targets, weight in zip(assignments(self.work.targets), self.work.weights):
            world = {**self.work.observed, **targets}
            claim = equation(self.nested.arithmetic(world), weight)
            if len(claim.sides) == 1:
                claim = equation(self.work.goal(targets), weight)
            yield self._line(self.board.states(targets), claim, world)

    def _line(self, rule: str, claim: Equation, world: Observed) -> Step:
        """The arithmetic for one state of the targets."""
        step = Step(rule, [claim], variables=self.table_names, cells=self._cells(world))
        self._add_substeps(step, min(self.nested.depth, 1), world)
        return step

    def _add_substeps(self, step: Step, depth: int, world: Observed) -> None:
        """The sums within a sum; or for the innermost, where its numbers come from."""
        if depth < self.nested.depth:
            step.expand, step.opens_at = partial(self.inner_sums, depth, world), self._detail_of_inner_sums()
            return
        origins = self._origins(world)
        if origins:
            step.expand, step.opens_at = lambda: origins, Detail.KEY
        elif depth > 0 or (self.work.targets and len(self.nested.factors) > 1):
            step.expand, step.opens_at = partial(self._terms, depth, world), Detail.ALL

    def _detail_of_inner_sums(self) -> Detail:
        if any(factor.is_function for factor in self.nested.factors):  # then most are a single number, or 0
            return Detail.ALL if self.work.term_count <= _MOST_INNER_SUMS[Detail.ALL] else Detail.BY_HAND
        sums, line_count = world_count(self.work.targets), 0
        for level in self.nested.levels[1:-1]:
            sums *= world_count(level.variables)
            line_count += sums
        return next((detail for detail, most in _MOST_INNER_SUMS.items() if line_count <= most), Detail.BY_HAND)

    def inner_sums(self, depth: int, world: Observed) -> Iterator[Step]:
        nested = self.nested
        for states, inner in nested.terms(depth, world):
            if nested.is_dead_end(depth, inner):
                continue
            symbol = nested.sum_symbol(depth + 1, inner)
            claim = equation(symbol, nested.written_sum(depth + 1, inner), nested.value(depth + 1, inner))
            step = Step(self.board.states(states), [claim], variables=self.table_names, cells=self._cells(inner))
            self._add_substeps(step, depth + 1, inner)
            yield step

    def _terms(self, depth: int, world: Observed) -> Iterator[Step]:
        """Each product of the innermost sum, with the names of its cells."""
        factors = self.nested.levels[depth].factors
        for _, inner in self.nested.terms(depth, world):
            cells = [factor.cell(inner) for factor in factors]
            known = [cell for cell in cells if cell is not None]
            symbols = times(self.nested.product(factors, inner))
            places = [place for factor in self.nested.factors for place in factor.places(inner)]
            if len(known) == len(cells):
                yield Step("", [equation(symbols, times(known), product(known))], cells=places)

    def _origins(self, world: Observed) -> list[Step]:
        """The working behind the cells that were not simply given, such as a noisy-OR's."""
        tables = {table.name: table for table in self.work.tables if isinstance(table, CPD)}
        steps = []
        for name, index in self._cells(world):
            origin = cell_origin(self.board, tables[name], index)
            if origin:
                rule, claim = origin
                steps.append(Step(rule, [claim], cells=[(name, index)]))
        return steps[:_MOST_ORIGINS]

    def _cells(self, world: Observed) -> Sequence[tuple[str, Index]]:
        """Those that the sum reads in this world."""
        free = [variable for variable in self.work.hidden if variable not in world]
        if world_count(free) > _MOST_HIGHLIGHTED_TERMS:
            return []
        places = []
        for states in assignments(free):
            places += [place for factor in self.nested.factors for place in factor.places({**world, **states})]
        return list(dict.fromkeys(places))
