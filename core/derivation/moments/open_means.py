"""The working of a moment of variables that have wide states: multiply out, then take each term case by case."""

from collections.abc import Iterator, Sequence

from probtui.core.analysis.open_moments import Monomial, expanded
from probtui.core.base.expression import Call, Expression, Term, equation, minus, over, plus, squared, times
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted
from probtui.core.derivation.moments.moment_board import MOST_TERMS, MomentBoard
from probtui.core.derivation.writing import linear_sum
from probtui.core.document.figures import Cell, Grid
from probtui.core.document.step import Step
from probtui.core.probability.distributions.distribution import Discrete
from probtui.core.probability.distributions.negative_binomial import NegativeBinomial
from probtui.core.probability.random_variables import Linear, Product, RandomVariable, Value, product_of
from probtui.core.probability.spans import is_wide
from probtui.core.probability.statistic import Statistic

_SQUARE = 2  # the highest power whose mean a distribution has a formula for


def steps(board: MomentBoard, statistic: Statistic) -> list[Step]:
    x, y = statistic.arguments[0], statistic.arguments[-1]
    if statistic.name == "E":
        return mean_steps(board, x)
    if statistic.name in ("Var", "Cov"):
        return covariance_steps(board, x, y)
    moments, goal = board.moments, board.symbol(statistic)
    if statistic.name == "SD":
        root = equation(goal, Call("sqrt", moments.variance(x)), moments.value_of(statistic))
        return [*covariance_steps(board, x, x), Step("Standard deviation", [root])]
    scale = Call("sqrt", times((moments.variance(x), moments.variance(y))))
    ratio = equation(goal, over(moments.covariance(x, y), scale), moments.value_of(statistic))
    parts = [step for pair in ((x, y), (x, x), (y, y)) for step in covariance_steps(board, *pair)]
    return [*parts, Step("Correlation", [ratio])]


def mean_steps(board: MomentBoard, x: RandomVariable) -> list[Step]:
    polynomial, open_moments = expanded(x), board.moments.open
    goal, value = board.of("E", x), board.moments.mean(x)
    monomials = [term for term in polynomial if term]
    if len(monomials) > MOST_TERMS:
        return [Step("Linearity", ["Multiply out, and take the mean of each term.", equation(goal, value)])]
    if list(polynomial.values()) == [1] and monomials:
        return list(_of_monomial(board, monomials[0], goal))
    symbols = {term: _symbol(board, term) for term in monomials}
    means = {term: open_moments.mean_of(term) for term in monomials}
    in_symbols = linear_sum((scale, symbols.get(term)) for term, scale in polynomial.items())
    in_numbers = linear_sum((scale, means.get(term)) for term, scale in polynomial.items())
    parts = [step for term in monomials for step in _of_monomial(board, term, symbols[term])]
    return [Step("Linearity", [equation(goal, in_symbols)]), *parts, Step("", [equation(goal, in_numbers, value)])]


def covariance_steps(board: MomentBoard, x: RandomVariable, y: RandomVariable) -> list[Step]:
    """A variance, if they are the same."""
    both, mean = Product([x, y]), board.moments.mean
    goal = board.of("Var", x) if x == y else board.of("Cov", x, y)
    law = board.moments.named(x) if x == y else None
    if law:
        return [Step(law.title, [equation(goal, law.variance_formula, board.moments.variance(x))])]
    linear = Linear.of(x)
    # Variables that each follow a known row, with no evidence downstream, are independent.
    if x == y and not linear.is_bare and (len(linear.terms) == 1 or all(map(board.moments.named, linear.terms))):
        return _of_independent_terms(board, x, goal)

    def of_means(first: Expression, second: Expression) -> Expression:
        return squared(first) if x == y else times((first, second))

    rule = equation(goal, minus(board.of("E", both), of_means(board.of("E", x), board.of("E", y))))
    result = equation(goal, minus(mean(both), of_means(mean(x), mean(y))), board.moments.covariance(x, y))
    parts = [step for part in dict.fromkeys((x, y, both)) for step in mean_steps(board, part)]
    return [Step("Variance" if x == y else "Covariance", [rule]), *parts, Step("", [result])]


def _of_independent_terms(board: MomentBoard, x: RandomVariable, goal: Term) -> list[Step]:
    def weighted(scale: Number, variance: Expression) -> Expression:
        return variance if scale in (1, -1) else times((squared(scale), variance))

    terms, moments = Linear.of(x).coefficients, board.moments
    rule = equation(goal, plus(weighted(scale, board.of("Var", term)) for term, scale in terms.items()))
    in_numbers = plus(weighted(scale, moments.variance(term)) for term, scale in terms.items())
    steps = [Step("Independent terms" if len(terms) > 1 else "Scaling", [rule])]
    for term in terms:
        steps += covariance_steps(board, term, term)
    return [*steps, Step("", [equation(goal, in_numbers, moments.variance(x))])]


def _factors(monomial: Monomial) -> Sequence[RandomVariable]:
    return [factor for factor, order in sorted(monomial, key=lambda pair: pair[0].text) for _ in range(order)]


def _symbol(board: MomentBoard, monomial: Monomial) -> Term:
    return board.of("E", product_of(_factors(monomial)))


def _of_monomial(board: MomentBoard, monomial: Monomial, goal: Term) -> Iterator[Step]:
    moments, factors = board.moments, _factors(monomial)
    value = moments.open.mean_of(monomial)
    law = moments.named(factors[0]) if len(monomial) == 1 else None
    if law and len(factors) == 1:
        yield Step(law.title, [equation(goal, law.mean_formula, value)])
    elif law and len(factors) == _SQUARE:
        in_symbols = plus((board.of("Var", factors[0]), squared(board.of("E", factors[0]))))
        in_numbers = plus((law.variance_formula, squared(law.mean_formula)))
        yield Step(law.title, [equation(goal, in_symbols, in_numbers, value)])
    else:
        yield _by_cases(board, monomial, goal, value)


def _by_cases(board: MomentBoard, monomial: Monomial, goal: Term, value: Number) -> Step:
    open_moments, factors = board.moments.open, _factors(monomial)
    variables, cases = open_moments.deciding(monomial), open_moments.cases(monomial)
    if len(cases) == 1 and len(monomial) == 1 and len(factors) <= _SQUARE and isinstance(factors[0], Value):
        table, world = open_moments.table(factors[0]), cases[0].world
        if table and is_wide(table.variable.states[world[table.name]]):
            law = table.named[tuple(world[parent.name] for parent in table.parents)].distribution
            low, high = table.stretches[world[table.name]]
            step = _in_tail(law, low, len(factors), goal, value) if high is None else None
            if step:
                return step
    shown = cases[:MOST_TERMS]
    rows: list[list[Cell]] = [[*(v.states[c.world[v.name]] for v in variables), c.chance, c.mean] for c in shown]
    header = [*(variable.name for variable in variables), "P", f"mean of {product_of(factors).text}"]
    terms = plus(times((case.chance, case.mean)) for case in cases) if 1 < len(cases) <= MOST_TERMS else None
    reason = "Within each case, the mean comes from the distribution's own formula."
    return Step(
        "Total expectation", [reason, Grid(header, rows, len(cases) - len(shown)), equation(goal, terms, value)]
    )


def _in_tail(law: Discrete, low: int, order: int, goal: Term, value: Number) -> Step | None:
    """The mean of the variable, or of its square, given that it is at least so large."""

    def whole(mean: Expression) -> Expression:
        return mean if order == 1 else plus((law.variance_formula, squared(mean)))

    head = range(law.first, low)
    if isinstance(law, NegativeBinomial) and law.r == 1:
        reason = f"After {counted(len(head), 'failure')}, the wait starts afresh."
        return Step("Memoryless", [reason, equation(goal, whole(plus((len(head), law.mean_formula))), value)])
    if not head or len(head) > MOST_TERMS:
        return None
    top = minus(whole(law.mean_formula), plus(times((k**order, law.mass(k))) for k in head))
    reason = f"Take the values below {low} out of the whole sum, and out of the whole mass."
    return Step("Tail", [reason, equation(goal, over(top, minus(1, plus(map(law.mass, head)))), value)])
