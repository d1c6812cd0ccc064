"""The working of any statistic: of one number, or of a table with a row for each case."""

from collections.abc import Iterator, Sequence
from functools import partial

from probtui.core.analysis.open_moments import has_wide_states
from probtui.core.base.expression import Term, equation
from probtui.core.base.numbers import Number
from probtui.core.derivation.moments import open_means
from probtui.core.derivation.moments.entropies import entropy_steps, information_steps
from probtui.core.derivation.moments.means import mean_steps
from probtui.core.derivation.moments.moment_board import MomentBoard, said_once
from probtui.core.derivation.moments.spreads import correlation_steps, covariance_steps, deviation_steps, variance_steps
from probtui.core.derivation.results import concluded
from probtui.core.document.answers import Numbers
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Detail, Step
from probtui.core.probability.statistic import Statistic

_MOST_SHOWN_ROWS = 12  # of a table that an expression holds


def statistic_steps(statistic: Statistic, cases: Sequence[tuple[MomentBoard, Number]]) -> list[Step]:
    """The first case in full. Any others have much the same working, so theirs stays folded."""
    (first, _), *rest = cases

    def others() -> Iterator[Step]:
        for board, value in rest:
            yield Step("", [equation(board.symbol(statistic), value)], partial(_steps, statistic, board), Detail.ALL)

    steps = said_once(_steps(statistic, first), set())
    return [*steps, Step("Likewise", ["for each other case"], others, Detail.ALL)] if rest else concluded(steps)


def _steps(statistic: Statistic, board: MomentBoard) -> list[Step]:
    if not statistic.is_in_bits and has_wide_states(*statistic.parts):
        return open_means.steps(board, statistic)
    match statistic.name, statistic.arguments:
        case "E", [x]:
            return mean_steps(board, x)
        case "Var", [x]:
            return variance_steps(board, x)
        case "SD", [x]:
            return deviation_steps(board, x)
        case "Cov", [x, y]:
            return covariance_steps(board, x, y)
        case "Corr", [x, y]:
            return correlation_steps(board, x, y)
    return entropy_steps(board, statistic) if statistic.name == "H" else information_steps(board, statistic)


def inner_steps(answers: Sequence[Numbers]) -> list[Step]:
    """The questions that an expression holds, as E[(X − E[X])²] holds E[X]."""
    steps = []
    for numbers in answers:
        title, working = str(numbers.title), numbers.working
        expand = working.derive if working else None
        if not numbers.columns:
            steps.append(Step("", [equation(Term(title, value=numbers.value), numbers.value)], expand, Detail.KEY))
            continue
        shown = numbers.rows[:_MOST_SHOWN_ROWS]
        rows = [[*(Marked(state, "state") for state in key), value] for key, value in shown]
        grid = Grid([*numbers.columns, title], rows, len(numbers.rows) - len(shown))
        steps.append(Step("Cases", [grid], expand, Detail.KEY))
    return steps
