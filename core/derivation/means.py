"""The working of an expectation: a table, linearity, total expectation or a formula, whichever is shortest."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from probtui.core.analysis.linear_tables import linear_definition, linear_mean
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Expression, Term, equation, plus, summed, times
from probtui.core.base.numbers import Number, product
from probtui.core.base.words import counted
from probtui.core.derivation.moment_board import (
    MOST_TERMS,
    MomentBoard,
    by_rule,
    in_order,
    length,
    linear_sum,
    meaning,
    names_in,
    shortened,
)
from probtui.core.document.figures import Cell, Marked
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Event, Is
from probtui.core.probability.evidence import Jeffrey
from probtui.core.probability.random_variables import (
    Indicator,
    Linear,
    Product,
    RandomVariable,
    Value,
    product_of,
)
from probtui.core.probability.statistic import Statistic

_DEEPEST = 2  # rules within rules; below that a part is a plain sum
_MOST_CASES = 6  # of a law of total expectation
_MOST_WRITTEN_TERMS = 6  # of a linear combination; a longer one is written with Σ
_MOST_KINDS = 4  # of terms in a long sum, where those of one value are counted together


def mean_steps(board: MomentBoard, x: RandomVariable, depth: int = 0) -> list[Step]:
    """Their last claim is the equation that ends in E[X]."""
    if not x.variables:
        return [Step("Constant", [equation(board.of("E", x), board.moments.mean(x))])]
    if not board.moments.takes_short_cuts and board.laws.is_small([x]):
        return _by_table(board, x, depth)
    found = []
    for rule in (_by_indicator, _by_formula, _by_linearity, _by_independence, _by_definition, _by_cases):
        with suppress(ProbError):  # it may need a row or a fact that the answer does not
            found += filter(None, [rule(board, x, depth)])
    if not found:
        return _by_table(board, x, depth)
    if board.laws.is_small([x]) and length(found[0]) > 1:
        with suppress(ProbError):
            found.append(_by_table(board, x, depth))
    return min(found, key=length)


# The definition


def _by_table(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    """Σ x P(x); for a function of one variable, Σ g(x) P(x). As a part of something else, it is one line."""
    if isinstance(x, Product) and not board.laws.is_small([x]):
        return _by_covariance(board, x)
    outcomes = Outcomes(board, x)
    goal, value = board.of("E", x), board.moments.mean(x)
    products = [product(pair) for pair in zip(outcomes.values, outcomes.chances)]
    table = outcomes.table({f"{outcomes.heading} · P({outcomes.letter})": products})
    if depth:
        claim = equation(goal, outcomes.written_out(outcomes.values) or outcomes.sum(), value)
        return [Step("", [claim], lambda: [table], Detail.ALL, names_in([x]))]
    numbers = plus(products) if len(products) <= MOST_TERMS else None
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
        columns |= {self.heading: self.values, self.board.chance_heading(self.letter): self.chances, **more}
        step = self.board.table([self.x], list(columns), list(zip(*columns.values())))
        if not isinstance(self.x, Value):
            where = f" where {self.x.variables[0].name} = {self.letter}" if self.states else ""
            step.claims = [f"{self.heading} is the value of {shortened(self.x.text)}{where}.", *step.claims]
        return step

    def sum(self, shape: Callable[[Expression], Expression] = lambda value: value) -> Expression:
        values = meaning(self.letter, self.values)
        value = Term("g", (self.letter,), value=values) if self.states else Term(self.letter, value=values)
        return summed(
            [self.letter], times((shape(value), self.board.p(self.letter, meaning(self.letter, self.chances))))
        )

    def written_out(self, values: Sequence[Expression]) -> Expression | None:
        """None if it is too long. A chance that all the terms share is taken out."""
        if len(values) > MOST_TERMS:
            return None
        if len(values) == 1:
            return values[0]
        if len(set(self.chances)) == 1:
            return times((plus(values), self.chances[0]))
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


def _event_of(x: RandomVariable) -> Event | None:
    if isinstance(x, Value) and x.variable.truth is not None:
        return Is.state(x.variable, x.variable.truth)
    return x.event if isinstance(x, Indicator) else None


def _by_indicator(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    event = _event_of(x)
    if not event:
        return []
    found = board.answer(board.laws.query([event]))
    claim = equation(board.of("E", x), board.p(board.names.name(event), found.value), board.moments.mean(x))
    working = found.working
    expand = (lambda: working.steps) if working and working.derive else None
    return [Step("" if depth else "Indicator", [claim], expand, Detail.ALL if depth else Detail.KEY, names_in([x]))]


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
        typed = board.of("E", x)._replace(arguments=(table.formula,))
        return _linear(board, x, definition, "Linearity", [typed], depth)
    inner = linear_mean(table) if board.moments.is_upstream_only(x.variable) else None
    if not inner:
        return []
    parents = ", ".join(parent.text for parent in inner.terms)
    tower = board.of("E", x)._replace(arguments=(f"E[{x.text} | {parents}]",))
    return _linear(board, x, inner, "Total expectation", [tower], depth)


def _by_cases(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    """E[X] = Σ P(y) E[X | y], over a variable's one unknown parent."""
    table = table_of(board, x)
    if not table or depth >= _DEEPEST or table.formula or not board.moments.is_upstream_only(table.variable):
        return []
    unknown = [parent for parent in table.parents if parent not in board.moments.known]
    is_refitted = any(isinstance(item, Jeffrey) for item in board.laws.given.soft)  # for each case, so it is no sum
    if len(unknown) != 1 or unknown[0].size > _MOST_CASES or is_refitted:
        return []
    (parent,) = unknown
    symbols, numbers, parts = [], [], []
    for world, chance in board.laws.worlds([parent]):
        case = Is.state(parent, world[parent.name])
        within = board.given_also(case)
        symbols.append(times((board.p(board.names.name(case), chance), within.of("E", x))))
        numbers.append(times((chance, within.moments.mean(x))))
        parts += mean_steps(within, x, _DEEPEST)
    goal = board.of("E", x)
    return by_rule(
        "Total expectation", [equation(goal, plus(symbols))], parts, goal, plus(numbers), board.moments.mean(x)
    )


# Sums


def _linear(
    board: MomentBoard, x: RandomVariable, linear: Linear, rule: str, restated: Sequence[Term], depth: int
) -> list[Step]:
    total = TermByTerm(board, "E", linear, lambda term: mean_steps(board, term, depth + 1))
    goal = board.of("E", x)
    claims = [equation(goal, *restated, total.symbols), *total.remarks]
    return by_rule(rule, claims, total.parts, goal, total.numbers, board.moments.mean(x))


class TermByTerm:
    """a E[X] + b E[Y] + c, or the like for variances: in symbols, in numbers, and with the working of its terms."""

    def __init__(
        self, board: MomentBoard, name: str, linear: Linear, steps_of: Callable[[RandomVariable], list[Step]]
    ) -> None:
        scales, terms = list(linear.coefficients.values()), linear.terms
        values = [board.moments.value_of(Statistic(name, [[term]])) for term in terms]
        self.remarks: list[Claim] = []
        self.numbers: Expression | None = linear_sum(list(zip(scales, values)), linear.constant)
        if len(terms) <= _MOST_WRITTEN_TERMS:
            self.symbols = linear_sum([(a, board.of(name, term)) for a, term in zip(scales, terms)], linear.constant)
            self.parts = each_once(board, name, terms, steps_of)
            return

        each = board.of(name, terms[0])._replace(arguments=("Tᵢ",), value=meaning("i", values))
        is_plain = set(scales) == {1}
        body = each if is_plain else times((Term("a", value=meaning("i", scales), subscript="i"), each))
        self.symbols = linear_sum([(1, summed(["i"], body))], linear.constant)
        factors = "" if is_plain else ", and aᵢ is its factor"
        self.remarks = [f"Tᵢ is each of the {len(terms):,} terms, from {terms[0].text} to {terms[-1].text}{factors}."]
        kinds: dict[tuple[Number, Number], list[RandomVariable]] = {}
        for term, scale, value in zip(terms, scales, values):
            kinds.setdefault((scale, value), []).append(term)
        if len(kinds) > _MOST_KINDS:
            self.parts = [Step("", [equation(board.of(name, term), value)]) for term, value in zip(terms, values)]
            self.numbers = self.numbers if len(terms) <= MOST_TERMS else None
            return
        self.parts = [step for first, *alike in kinds.values() for step in (*steps_of(first), *_likewise(alike))]
        counts = [(product((len(alike), scale)), value) for (scale, value), alike in kinds.items()]
        self.numbers = linear_sum(counts, linear.constant)


def _likewise(others: Sequence[RandomVariable]) -> list[Step]:
    return [Step("", [Marked(f"It is the same for {counted(len(others), 'more term')}.", "dim")])] if others else []


def each_once(
    board: MomentBoard, name: str, terms: Sequence[RandomVariable], steps_of: Callable[[RandomVariable], list[Step]]
) -> list[Step]:
    """The working of each term, unless an earlier variable has the same distribution."""
    steps: list[Step] = []
    for place, term in enumerate(terms):
        twin = next((other for other in terms[:place] if _are_alike(board, other, term)), None)
        if twin:
            value = board.moments.value_of(Statistic(name, [[term]]))
            steps.append(Step("same distribution", [equation(board.of(name, term), board.of(name, twin), value)]))
        else:
            steps += steps_of(term)
    return steps


def _are_alike(board: MomentBoard, first: RandomVariable, second: RandomVariable) -> bool:
    if not isinstance(first, Value) or not isinstance(second, Value) or first.variable.states != second.variable.states:
        return False
    is_one_line = _event_of(first) or board.moments.named(first) or board.moments.named(second)
    return not is_one_line and board.laws.law(first) == board.laws.law(second)
