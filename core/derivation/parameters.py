"""The working for a parameter: an equation solved for it, or an answer plotted against it."""

from collections.abc import Sequence
from fractions import Fraction

from probtui.core.analysis.parameters import Domain, Solution, curve
from probtui.core.base.expression import Term, equation
from probtui.core.base.numbers import Number, as_float, as_real, board_text
from probtui.core.document.answers import Display, Numbers, Working
from probtui.core.document.figures import Plot
from probtui.core.document.step import Step
from probtui.core.probability.conditional import Row

_MOST_CURVES = 6  # more cannot be told apart in one plot


def solution_answer(solution: Solution, left: Numbers, right: Number, question: str) -> Numbers:
    name, roots = solution.parameter.name, solution.roots
    if len(roots) == 1:
        rows = [Row((), roots[0].value)]
    else:
        rows = [Row((str(number),), root.value) for number, root in enumerate(roots, 1)]
    closed_forms = [f"Exactly, {name} = {root.closed_form}." for root in roots if root.closed_form]
    return Numbers(
        title=name,
        rows=rows,
        notes=[f"{left.title} = {board_text(right)} there.", *closed_forms],
        working=Working(lambda: _solution_steps(solution, left, right)),
        display=Display(bars=False),
        question=question,
    )


def _solution_steps(solution: Solution, left: Numbers, right: Number) -> list[Step]:
    numerator, _ = solution.gap.as_numer_denom()
    derive_left = left.working.derive if left.working else None
    return [
        Step("Formula", [equation(Term(str(left.title)), left.value)], derive_left),
        Step("Equation", [f"{board_text(left.value)} = {board_text(right)}", f"so {board_text(numerator)} = 0"]),
        Step("Solution", [equation(Term(solution.parameter.name), root.value) for root in solution.roots]),
    ]


def sweep_plot(numbers: Numbers, domain: Domain, bounds: Sequence[Fraction], label: str, now: Number | None) -> Plot:
    """A curve for each row of the answer. `now` is the value to point out, if the parameter stands for a cell."""
    low, high = bounds
    values = domain.grid(low, high)
    series = {}
    for key, formula in numbers.rows[:_MOST_CURVES]:
        series[", ".join(key) or str(numbers.title)] = curve(formula, domain.parameter, values)
    mark = as_float(now) if now is not None and low <= as_real(now) <= high else None
    return Plot("", label, series, mark=mark, x_range=(float(low), float(high)))
