"""The working of least squares: the normal equations or, for one parent, a covariance over a variance."""

from collections.abc import Iterator, Sequence
from itertools import islice

from probtui.core.base.expression import Expression, Term, concluding, equation, minus, over, plus, times
from probtui.core.base.numbers import Number
from probtui.core.base.words import counted, listed
from probtui.core.derivation.writing import linear_sum
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.pictures import table_title
from probtui.core.document.step import Claim, Step
from probtui.core.learning.data import MISSING, Data
from probtui.core.learning.least_squares import Regression
from probtui.core.learning.regression import FittedTable
from probtui.core.probability.continuous.table import readable

_MOST_CASES = 16  # of a table, whose regressions are worked
_MOST_PARENTS = 6  # of a regression whose equations are written out
_NAMED = 4  # variables, in a note

LEAST_SQUARES = "S(X, Y) is the sum, over the n rows, of (x − the mean of X)(y − the mean of Y)."


def regression_notes(tables: Sequence[FittedTable], data: Data) -> Iterator[str]:
    """Which variance was used, and which rows were not."""
    regressions = [regression for table in tables for regression in table.regressions.values()]
    if not regressions:
        return
    has_parents = any(table.continuous_parents for table in tables)
    variance = "the maximum-likelihood variance (÷ n)"
    if regressions[0].is_unbiased:
        divisor = "n − k − 1, for k continuous parents" if has_parents else "n − 1"
        variance = f"the unbiased variance (÷ {divisor}); variance=ml divides by n"
    names = listed((table.name for table in tables), most=_NAMED)
    yield f"{names} {'is' if len(tables) == 1 else 'are'} normal, by least squares, with {variance}."
    lacking = [f"{count:,} for {table.name}" for table in tables if (count := _unmeasured(table, data))]
    if lacking:
        yield f"Each fit left out the rows that lack one of its measurements: {listed(lacking, most=_NAMED)}."


def _unmeasured(table: FittedTable, data: Data) -> int:
    has_gap = data.columns[table.name].codes == MISSING
    for parent in table.continuous_parents:
        has_gap |= data.columns[parent.name].codes == MISSING
    return int(data.row_weights[has_gap].sum())


def regression_steps(table: FittedTable) -> Iterator[Step]:
    names = [*(parent.name for parent in table.continuous_parents), table.name]
    for index, regression in islice(table.regressions.items(), _MOST_CASES):
        claims = _claims(names, regression) if len(names) - 1 <= _MOST_PARENTS else []
        heading = Marked(table.row_name(index), "heading")
        yield Step("", [heading, *claims, table.line(index, readable)], variables=table.scope)
    if len(table.regressions) > _MOST_CASES:
        rest = counted(len(table.regressions) - _MOST_CASES, "more row")
        yield Step("", [Marked(f"{table_title(table)} has {rest}, found in the same way.", "dim")])


def _claims(names: Sequence[str], regression: Regression) -> list[Claim]:
    cases, means, products = regression.scatter
    law, last = regression.law, len(names) - 1
    rows: list[list[Cell]] = [
        [Marked(name, "name"), mean, *row] for name, mean, row in zip(names, means.tolist(), products.tolist())
    ]
    n = Term("n", value=cases)
    claims: list[Claim] = [equation(n, cases), Grid(["", "mean", *(f"S(·, {name})" for name in names)], rows)]
    spread: Expression = Term("S", (names[-1], names[-1]), value=products.item(last, last))
    if last:
        claims += _line(names, regression)
        explained = plus(map(times, zip(law.weights, products[last].tolist())))
        spread = Term("RSS", value=regression.squares)
        claims.append(equation(spread, minus(products.item(last, last), explained), regression.squares))
    divisor = minus(n, last + 1) if regression.is_unbiased else n
    numbers = over(regression.squares, cases - last - 1 if regression.is_unbiased else cases)
    return [*claims, concluding(equation(Term("σ²", value=law.variance), over(spread, divisor), numbers, law.variance))]


def _line(names: Sequence[str], regression: Regression) -> Iterator[Claim]:
    """The weights, and then the constant that takes the line through the means."""
    cases, means, products = regression.scatter
    weights, constant = regression.law.weights, regression.law.mean.constant
    symbols = [Term(f"b{number}", value=weight) for number, weight in enumerate(weights, 1)]
    if len(weights) == 1:
        divisor = cases - 1 if regression.is_unbiased else cases
        variance, covariance = (product / divisor for product in products[0].tolist())
        ratio = over(Term("Cov", tuple(names), value=covariance), Term("Var", (names[0],), value=variance))
        shared = Term("S", tuple(names), value=products.item(0, 1))
        own = Term("S", (names[0], names[0]), value=products.item(0, 0))
        numbers = over(products.item(0, 1), products.item(0, 0))
        yield concluding(equation(symbols[0], ratio, over(shared, own), numbers, weights[0]))
    else:
        yield "The normal equations, one for each parent:"
        for *coefficients, right in products[:-1].tolist():
            yield equation(linear_sum(zip(coefficients, symbols)), right)
        yield from (concluding(equation(symbol, weight)) for symbol, weight in zip(symbols, weights))
    parent_means: list[Number] = means[:-1].tolist()
    through_means = minus(means.item(-1), plus(map(times, zip(weights, parent_means))))
    yield concluding(equation(Term("b0", value=constant), through_means, constant))
