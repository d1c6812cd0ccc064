"""The working of an expectation: a table, linearity, total expectation or a formula, whichever is shortest."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from probtui.core.analysis.linear_tables import linear_definition, linear_mean
from probtui.core.analysis.moments import is_product_of_sums
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Expression, Meaning, Term, equation, plus, summed, times
from probtui.core.base.numbers import Number, approximate, is_approximate, product
from probtui.core.derivation.moments.moment_board import (
    MOST_TERMS,
    MomentBoard,
    by_rule,
    in_one_line,
    in_order,
    length,
    names_in,
)
from probtui.core.derivation.moments.term_by_term import TermByTerm, each_once
from probtui.core.derivation.writing import with_board_signs
from probtui.core.document.denominators import over_one_denominator
from probtui.core.document.figures import Cell, Marked
from probtui.core.document.step import Detail, Step
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Is
from probtui.core.probability.evidence import Jeffrey
from probtui.core.probability.random_variables import Indicator, Linear, Product, RandomVariable, Value, product_of
from probtui.core.probability.statistic import shortened

_DEEPEST = 2  # rules within rules; below that a part is a plain sum
_MOST_CASES = 6  # of a law of total expectation


def mean_steps(board: MomentBoard, x: RandomVariable, depth: int = 0) -> list[Step]:
    """Their last claim is the equation that ends in E[X]."""
    if not x.variables:
        return [Step("Constant", [equation(board.of("E", x), board.moments.mean(x))])]
    if not board.moments.takes_short_cuts and board.laws.is_small([x]):
        return _by_table(board, x, depth)
    event = x.as_event
    if event:
        return _by_indicator(board, x, event, depth)
    found: list[list[Step]] = []
    for rule in (_by_formula, _by_linearity, _by_independence, _by_definition, _by_cases):
        with suppress(ProbError):  # it may need a row or a fact that the answer does not
            found += filter(None, [rule(board, x, depth)])
    if not found:
        return _by_table(board, x, depth)
    if board.laws.is_small([x]) and length(found[0]) > 1:
        with suppress(ProbError):
            found.append(_by_table(board, x, depth))
    shortest = min(found, key=length)
    return in_one_line(shortest) if depth else shortest


# The definition


def _by_table(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    """Σ x P(x); for a function of one variable, Σ g(x) P(x). As a part of something else, it is one line."""
    if isinstance(x, Product) and is_product_of_sums(x) and not board.laws.is_small([x]):
        return _by_covariance(board, x)
    outcomes = Outcomes(board, x)
    goal, value = board.of("E", x), board.moments.mean(x)
    products = [product(pair) for pair in zip(outcomes.values, outcomes.chances)]
    table = outcomes.table({f"{outcomes.heading} · P({outcomes.letter})": products})
    if depth:
        claim = equation(goal, outcomes.written_out(outcomes.values) or outcomes.sum(), value)
        return [Step("", [claim], lambda: [table], Detail.ALL, names_in([x]))]
    numbers = plus(outcomes.in_shares(products)) if len(products) <= MOST_TERMS else None
    return [table, Step("Expectation", [equation(goal, outcomes.sum(), numbers, value)])]


class Outcomes:
    """The rows of a random variable's table. A function of one variable has a row for each state of that."""

    def __init__(self, board: MomentBoard, x: RandomVariable) -> None:
        self.board, self.x = board, x
        self.states: list[Cell] = []
        if len(x.variables) == 1 and not isinstance(x, Value | Indicator) and not board.laws.sampled:
            (variable,) = x.variables
            worlds = board.laws.worlds([variable])
            (self.letter,) = board.letters([Value(variable, ())])
            self.states = [Marked(variable.states[world[variable.name]], "state") for world, _ in worlds]
            self.values: Sequence[Number] = [x.at(world) for world, _ in worlds]
            self.chances = [chance for _, chance in worlds]
            self.heading = f"g({self.letter})"
        else:
            law = board.laws.law(x)
            (self.letter,) = board.letters([x])
            self.values = in_order(list(law))
            self.chances = [law[value] for value in self.values]
            self.heading = self.letter

    def table(self, more: dict[str, Sequence[Number]]) -> Step:
        columns: dict[str, Sequence[Cell]] = {self.letter: self.states} if self.states else {}
        weighted = {self.board.chance_heading(self.letter): self.chances, **more}
        columns[self.heading] = self.values
        columns |= {heading: self.in_shares(column) for heading, column in weighted.items()}
        step = self.board.table([self.x], list(columns), list(zip(*columns.values())))
        if not isinstance(self.x, Value):
            where = f" where {self.x.variables[0].name} = {self.letter}" if self.states else ""
            step.claims = [f"{self.heading} is the value of {shortened(self.x.text)}{where}.", *step.claims]
        return step

    def in_shares(self, column: Sequence[Number]) -> Sequence[Expression]:
        """Among five equally likely outcomes the chances are 1/5, and not 2/10."""
        return over_one_denominator(column, len(self.chances)) if len(set(self.chances)) == 1 else column

    def sum(self, shape: Callable[[Expression], Expression] = lambda value: value) -> Expression:
        is_float = is_approximate(self.board.moments.mean(self.x))  # then long closed forms would only slow the recheck
        values = Meaning.of_vector(
            self.letter, [approximate(value) for value in self.values] if is_float else self.values
        )
        value = Term("g", (self.letter,), value=values) if self.states else Term(self.letter, value=values)
        return summed(
            [self.letter],
            times((shape(value), self.board.p(self.letter, Meaning.of_vector(self.letter, self.chances)))),
        )

    def written_out(self, values: Sequence[Expression]) -> Expression | None:
        """None if it is too long. A chance that all the terms share is taken out."""
        if len(values) > MOST_TERMS:
            return None
        if len(values) == 1:
            return values[0]
        if len(set(self.chances)) == 1:
            return times((plus(values), self.in_shares(self.chances)[0]))
        return plus(map(times, zip(values, self.chances)))


def _by_covariance(board: MomentBoard, x: Product) -> list[Step]:
    """For a product of long sums, whose own table is never built."""
    first, rest = x.operands[0], product_of(x.operands[1:])
    moments, goal = board.moments, board.of("E", x)
    spread = board.of("Var", first) if first == rest else board.of("Cov", first, rest)
    symbols = plus((spread, times((board.of("E", first), board.of("E", rest)))))
    numbers = plus((moments.covariance(first, rest), times((moments.mean(first), moments.mean(rest)))))
    parts = [step for part in dict.fromkeys((first, rest)) for step in mean_steps(board, part, _DEEPEST)]
    return by_rule("Product", [equation(goal, symbols)], parts, goal, numbers, moments.mean(x))


# Short cuts. Each gives no steps where it does not apply.


def _by_indicator(board: MomentBoard, x: RandomVariable, event: Event, depth: int) -> list[Step]:
    found = board.answer(board.laws.query([event]))
    claim = equation(board.of("E", x), board.p(board.names.name(event), found.value), board.moments.mean(x))
    working = found.working
    expand = (lambda: working.steps) if working and working.derive else None
    return [Step("" if depth else "Indicator", [claim], expand, Detail.ALL if depth else Detail.BRIEF, names_in([x]))]


def _by_formula(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    named = board.moments.named(x)
    if not named:
        return []
    claim = equation(board.of("E", x), named.mean_formula, board.moments.mean(x))
    return [Step(named.title, [claim], variables=names_in([x]))]


def _by_linearity(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    linear = Linear.of(x)
    return [] if linear.is_bare and linear.terms == [x] else _linear(board, x, linear, "Linearity", [], depth)


def _by_independence(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    if not isinstance(x, Product) or Linear.of(x).terms != [x]:
        return []
    factors = [product_of(group) for group in board.laws.independent_groups(x.operands)]
    if len(factors) == 1:
        return []
    goal, means = board.of("E", x), [board.moments.mean(factor) for factor in factors]
    claim = equation(goal, times(board.of("E", factor) for factor in factors))
    parts = each_once(board, "E", factors, lambda factor: mean_steps(board, factor, depth + 1))
    return by_rule("Independence", [claim], parts, goal, times(means), board.moments.mean(x))


def table_of(board: MomentBoard, x: RandomVariable) -> CPD | None:
    """The conditional table of a variable that no intervention has set."""
    if not isinstance(x, Value) or board.moments.is_set(x.variable):
        return None
    network = board.moments.network(x.variable)
    return network[x.variable.name] if network else None


def _by_definition(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    """For a variable that is linear in its parents, or whose mean is."""
    table = table_of(board, x)
    if not table or not isinstance(x, Value) or depth >= _DEEPEST:
        return []
    definition = linear_definition(x, table)
    if definition:
        typed = board.of("E", x)._replace(arguments=(with_board_signs(table.formula),))
        return _linear(board, x, definition, "Linearity", [typed], depth)
    inner = linear_mean(table) if board.moments.is_upstream_only(x.variable) else None
    if not inner:
        return []
    parents = ", ".join(parent.text for parent in inner.terms)
    tower = board.of("E", x)._replace(arguments=(f"E[{x.text} | {parents}]",))
    return _linear(board, x, inner, "Total expectation", [tower], depth)


class Case(NamedTuple):
    board: MomentBoard  # given this case too
    weight: Term
    chance: Number


def cases_of_parent(board: MomentBoard, x: RandomVariable) -> list[Case]:
    """The states of a variable's one unknown parent, where it is natural to condition on that. Otherwise none."""
    table = table_of(board, x)
    if not table or table.formula or not board.moments.is_upstream_only(table.variable):
        return []
    unknown = [parent for parent in table.parents if parent not in board.moments.known]
    # Jeffrey's evidence would be fitted afresh in each case, so the cases would not add up.
    is_refitted = any(isinstance(item, Jeffrey) for item in board.laws.given.soft)
    if len(unknown) != 1 or unknown[0].size > _MOST_CASES or is_refitted:
        return []
    cases = []
    for world, chance in board.laws.worlds(unknown):
        event = Is.state(unknown[0], world[unknown[0].name])
        cases.append(Case(board.given_also(event), board.p(board.names.name(event), chance), chance))
    return cases


def _by_cases(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    """E[X] = Σ P(y) E[X | y], over a variable's one unknown parent."""
    cases = cases_of_parent(board, x) if depth < _DEEPEST else []
    if not cases:
        return []
    symbols = [times((case.weight, case.board.of("E", x))) for case in cases]
    numbers = [times((case.chance, case.board.moments.mean(x))) for case in cases]
    parts = [step for case in cases for step in mean_steps(case.board, x, _DEEPEST)]
    goal = board.of("E", x)
    return by_rule(
        "Total expectation", [equation(goal, plus(symbols))], parts, goal, plus(numbers), board.moments.mean(x)
    )


def _linear(
    board: MomentBoard, x: RandomVariable, linear: Linear, rule: str, restated: Sequence[Term], depth: int
) -> list[Step]:
    total = TermByTerm(board, "E", linear, lambda term: mean_steps(board, term, depth + 1))
    goal = board.of("E", x)
    claims = [equation(goal, *restated, total.symbols), *total.remarks]
    return by_rule(rule, claims, total.parts, goal, total.numbers, board.moments.mean(x))
