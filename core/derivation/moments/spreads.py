"""The working of a variance, a standard deviation, a covariance and a correlation."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from probtui.core.analysis.linear_tables import linear_definition
from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Call, Expression, equation, minus, over, plus, squared, times
from probtui.core.base.numbers import Number, product
from probtui.core.derivation.moments.means import Outcomes, cases_of_parent, mean_steps, table_of
from probtui.core.derivation.moments.moment_board import (
    MOST_TERMS,
    MomentBoard,
    by_rule,
    folded,
    length,
    names_in,
    with_reason,
)
from probtui.core.derivation.moments.term_by_term import TermByTerm
from probtui.core.derivation.writing import linear_sum
from probtui.core.document.step import Detail, Step
from probtui.core.probability.random_variables import Linear, Product, RandomVariable, Value

_MOST_PAIRED_TERMS = 3  # whose covariances are each written out
_MOST_PRODUCTS = 6  # of terms, in a covariance that is multiplied out


def variance_steps(board: MomentBoard, x: RandomVariable, depth: int = 0) -> list[Step]:
    """Their last claim is the equation that ends in Var(X)."""
    goal, value = board.of("Var", x), board.moments.variance(x)
    if not x.variables:
        return [Step("Constant", [equation(goal, value)])]
    named = board.moments.named(x)
    if named:
        return [Step(named.title, [equation(goal, named.variance_formula, value)], variables=names_in([x]))]
    found: list[list[Step]] = []
    if board.moments.takes_short_cuts or not board.laws.is_small([x]):
        with suppress(ProbError):  # it may need a row or a fact that the answer does not
            found += filter(None, [_as_sum(board, x, depth) or _by_cases(board, x, depth)])
    if board.laws.is_small([x]) or len(Linear.of(x).terms) == 1:
        found.append(_by_table(board, x, depth))
    return min(found, key=length) if found else _in_one_pass(board, x)


def _by_table(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    """Var(X) = E[X²] − E[X]². As a part of something else, the table stays folded."""
    outcomes = Outcomes(board, x)
    rows = list(zip(outcomes.values, outcomes.chances))
    firsts, seconds = [product(row) for row in rows], [product((value, value, chance)) for value, chance in rows]
    weight = f"P({outcomes.letter})"
    table = outcomes.table({f"{outcomes.heading} · {weight}": firsts, f"{outcomes.heading}² · {weight}": seconds})
    mean, mean_square = board.laws.average(rows), board.laws.average((second, 1) for second in seconds)
    of_mean, of_square = board.of("E", x), board.of("E", Product([x, x]))
    symbols, numbers = minus(of_square, squared(of_mean)), minus(mean_square, squared(mean))
    result = equation(board.of("Var", x), symbols, numbers, board.moments.variance(x))
    if depth:
        squares = outcomes.written_out([squared(value) for value in outcomes.values])
        sums = [
            Step("", [equation(of_mean, outcomes.written_out(outcomes.values) or outcomes.sum(), mean)]),
            Step("", [equation(of_square, squares or outcomes.sum(squared), mean_square)], lambda: [table], Detail.ALL),
        ]
        return [Step("", [result], lambda: sums, Detail.KEY, names_in([x]))]
    columns = [equation(of_mean, outcomes.sum(), mean), equation(of_square, outcomes.sum(squared), mean_square)]
    return [table, Step("Moments", columns), Step("Variance", [result])]


def _by_cases(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    """For a mixture of named distributions: E[X²] = Σ P(y) (Var(X | y) + E[X | y]²)."""
    cases = [] if depth else cases_of_parent(board, x)
    if not cases or not all(case.board.moments.named(x) for case in cases):
        return []
    moments, square = board.moments, Product([x, x])
    parts, weighted_means, weighted_squares = [], [], []
    for within, _, chance in cases:
        mean, variance = within.moments.mean(x), within.moments.variance(x)
        parts += [*mean_steps(within, x, 1), *variance_steps(within, x, 1)]
        weighted_means.append(times((chance, mean)))
        weighted_squares.append(times((chance, plus((variance, squared(mean))))))
    by_case = (times((weight, plus((within.of("Var", x), squared(within.of("E", x)))))) for within, weight, _ in cases)
    totals = [
        equation(board.of("E", x), plus(weighted_means), moments.mean(x)),
        equation(board.of("E", square), plus(by_case), plus(weighted_squares), moments.mean(square)),
    ]
    symbols = minus(board.of("E", square), squared(board.of("E", x)))
    numbers = minus(moments.mean(square), squared(moments.mean(x)))
    result = equation(board.of("Var", x), symbols, numbers, moments.variance(x))
    return [*parts, Step("Total expectation", totals), Step("Variance", [result])]


def _linear_form(board: MomentBoard, x: RandomVariable) -> Linear:
    """As it was typed, or else as it was defined."""
    table = table_of(board, x)
    definition = linear_definition(x, table) if table and isinstance(x, Value) else None
    return definition or Linear.of(x)


def _as_sum(board: MomentBoard, x: RandomVariable, depth: int) -> list[Step]:
    """Var(aX + bY + c) = a² Var(X) + b² Var(Y) + 2ab Cov(X, Y)."""
    linear = Linear.of(x) if depth else _linear_form(board, x)
    if linear.terms == [x]:
        return []
    is_independent = len(linear.terms) == 1 or board.laws.are_independent(linear.terms)
    if not is_independent and len(linear.terms) > _MOST_PAIRED_TERMS:
        return []
    squares = Linear({term: product((scale, scale)) for term, scale in linear.coefficients.items()})
    variances = TermByTerm(board, "Var", squares, lambda term: variance_steps(board, term, depth + 1))
    goal, value = board.of("Var", x), board.moments.variance(x)
    if is_independent:
        rule = "Independent terms" if len(linear.terms) > 1 else "Scaling"
        claims = [equation(goal, variances.symbols), *variances.remarks]
        return by_rule(rule, claims, variances.parts, goal, variances.numbers, value)
    pairs = [(product((2, a, b)), s, t) for (s, a), (t, b) in combinations(linear.coefficients.items(), 2)]
    symbols, numbers, parts = _covariances(board, pairs, variances)
    return by_rule("Variance of a sum", [equation(goal, symbols)], [*variances.parts, *parts], goal, numbers, value)


def _covariances(
    board: MomentBoard, pairs: Sequence[tuple[Number, RandomVariable, RandomVariable]], after: TermByTerm | None = None
) -> tuple[Expression, Expression, list[Step]]:
    """A sum of multiples of covariances: in symbols, in numbers, and with a line for each."""
    symbols: list[tuple[Number, Expression]] = [(1, after.symbols)] if after else []
    numbers: list[tuple[Number, Expression]] = [(1, after.numbers or 0)] if after else []
    parts = []
    for scale, x, y in pairs:
        symbols.append((scale, board.of("Var", x) if x == y else board.of("Cov", x, y)))
        numbers.append((scale, board.moments.covariance(x, y)))
        steps = variance_steps(board, x, 1) if x == y else covariance_steps(board, x, y, 1)
        parts.append(folded(steps, Detail.KEY))
    return linear_sum(symbols), linear_sum(numbers), parts


def _in_one_pass(board: MomentBoard, x: RandomVariable, y: RandomVariable | None = None) -> list[Step]:
    """For long sums of dependent terms. The mean of their product comes from the engine, and has no short working."""
    moments, other = board.moments, y or x
    both = Product([x, other])
    goal = board.of("Cov", x, y) if y else board.of("Var", x)
    means = times((board.of("E", x), board.of("E", other))) if y else squared(board.of("E", x))
    numbers = times((moments.mean(x), moments.mean(other))) if y else squared(moments.mean(x))
    said = "The terms depend on one another, so this adds up the expectation of every product of two."
    parts = [folded(mean_steps(board, part, 1), Detail.FULL) for part in dict.fromkeys((x, other))]
    parts.append(Step("", [equation(board.of("E", both), moments.mean(both)), said]))
    claim = equation(goal, minus(board.of("E", both), means))
    rule = "Covariance" if y else "Variance"
    return by_rule(rule, [claim], parts, goal, minus(moments.mean(both), numbers), moments.covariance(x, other))


def deviation_steps(board: MomentBoard, x: RandomVariable) -> list[Step]:
    moments = board.moments
    roots = (Call("sqrt", board.of("Var", x)), Call("sqrt", moments.variance(x)))
    claim = equation(board.of("SD", x), *roots, moments.standard_deviation(x))
    return [*variance_steps(board, x), Step("Square root", [claim])]


def covariance_steps(board: MomentBoard, x: RandomVariable, y: RandomVariable, depth: int = 0) -> list[Step]:
    goal, value = board.of("Cov", x, y), board.moments.covariance(x, y)
    if x == y:
        return [*variance_steps(board, x, depth), Step("", [equation(goal, board.of("Var", x), value)])]
    if not x.variables or not y.variables or board.laws.are_independent([x, y]):
        claim = equation(goal, value)
        return [with_reason(claim, "they are independent") if depth else Step("Independence", [claim])]
    found: list[list[Step]] = []
    if not depth and (board.moments.takes_short_cuts or not board.laws.is_small([x, y])):
        with suppress(ProbError):
            found += filter(None, [_multiplied_out(board, x, y)])
    if board.laws.is_small([x, y]) or len(Linear.of(x).terms) == len(Linear.of(y).terms) == 1:
        found.append(_by_joint_table(board, x, y))
    return min(found, key=length) if found else _in_one_pass(board, x, y)


def _multiplied_out(board: MomentBoard, x: RandomVariable, y: RandomVariable) -> list[Step]:
    left, right = _linear_form(board, x), _linear_form(board, y)
    pairs = [(product((a, b)), s, t) for s, a in left.coefficients.items() for t, b in right.coefficients.items()]
    if (left.terms, right.terms) == ([x], [y]) or len(pairs) > _MOST_PRODUCTS:
        return []
    goal = board.of("Cov", x, y)
    symbols, numbers, parts = _covariances(board, pairs)
    return by_rule("Bilinearity", [equation(goal, symbols)], parts, goal, numbers, board.moments.covariance(x, y))


def _by_joint_table(board: MomentBoard, x: RandomVariable, y: RandomVariable) -> list[Step]:
    """Cov(X, Y) = E[XY] − E[X] E[Y]."""
    moments, both = board.moments, Product([x, y])
    first, second = board.letters([x, y])
    rows = [(*values, chance, product((*values, chance))) for values, chance in board.laws.joint([x, y]).items()]
    weight = f"P({first}, {second})"
    table = board.table(
        [x, y], [first, second, board.chance_heading(f"{first}, {second}"), f"{first} · {second} · {weight}"], rows
    )
    if not (isinstance(x, Value) and isinstance(y, Value)):
        table.claims = [f"{first} is the value of {x.text}, and {second} that of {y.text}.", *table.claims]
    terms = [row[-1] for row in rows if row[-1] != 0]
    mean_product = board.laws.average((term, 1) for term in terms)
    column = equation(board.of("E", both), plus(terms) if len(terms) <= MOST_TERMS else None, mean_product)
    means = [folded(mean_steps(board, part, 1), Detail.KEY) for part in (x, y)]
    symbols = minus(board.of("E", both), times((board.of("E", x), board.of("E", y))))
    numbers = minus(mean_product, times((moments.mean(x), moments.mean(y))))
    result = equation(board.of("Cov", x, y), symbols, numbers, moments.covariance(x, y))
    return [table, Step("Moments", [column]), *means, Step("Covariance", [result])]


def correlation_steps(board: MomentBoard, x: RandomVariable, y: RandomVariable) -> list[Step]:
    moments, goal = board.moments, board.of("Corr", x, y)
    symbols = over(board.of("Cov", x, y), Call("sqrt", times((board.of("Var", x), board.of("Var", y)))))
    numbers = over(moments.covariance(x, y), Call("sqrt", times((moments.variance(x), moments.variance(y)))))
    workings = [covariance_steps(board, x, y), *(variance_steps(board, part) for part in dict.fromkeys((x, y)))]
    parts = [folded(steps, Detail.KEY) for steps in workings]
    return by_rule("Correlation", [equation(goal, symbols)], parts, goal, numbers, moments.correlation(x, y))
