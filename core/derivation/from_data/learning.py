"""The working of learning: how the arrows were found, and how each table was estimated."""

from collections.abc import Iterator, Sequence
from functools import partial

from probtui.core.base.words import counted, listed
from probtui.core.derivation.from_data.climb_stage import climb_stage
from probtui.core.derivation.from_data.credible import credible_figures
from probtui.core.derivation.from_data.em_summary import outcome
from probtui.core.derivation.from_data.regression import LEAST_SQUARES, regression_notes, regression_steps
from probtui.core.document.answers import Message, Working
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.pictures import table_grid, table_title
from probtui.core.document.step import Detail, Exhibit, Step
from probtui.core.learning.counting import CountedTable
from probtui.core.learning.model import Learned
from probtui.core.learning.regression import FittedTable
from probtui.core.learning.structure import HillClimb, SpanningTree

_PAIRS_SHOWN = 30
_TABLES_NAMED = 6


def learned_message(learned: Learned, notes: Sequence[str] = ()) -> Message:
    """What was learned, with its working. The notes follow the summary."""
    return Message(
        title=f"learn using {learned.method.name}",
        notes=[*_summary(learned), *notes],
        working=Working(partial(learning_steps, learned)),
    )


def _summary(learned: Learned) -> Iterator[str]:
    network, data, choices = learned.estimated, learned.data, learned.choices
    variables = counted(len(network), "variable")
    arrows = counted(network.arrow_count, "arrow")
    source = counted(data.rows, "row")
    if data.weights is not None:
        source = f"{counted(data.cases, 'case')} in {source}"
    purpose = f" to classify {choices.label}" if choices.label else ""
    smoothing = f", with smoothing={choices.smoothing}" if choices.discrete(data) else ""
    yield f"Learned {variables} and {arrows} from {source}{purpose}{smoothing}."
    yield from regression_notes(_fitted(learned), data)
    if learned.em_runs:
        yield _em_note(learned)
    incomplete = [table.name for table in network if table.missing_rows]
    if incomplete:
        yield f"The data lacks some combinations of the parents of {listed(incomplete)}. Those rows stay missing."


def _fitted(learned: Learned) -> list[FittedTable]:
    return [table for table in learned.estimated if isinstance(table, FittedTable)]


def _em_note(learned: Learned) -> str:
    slowest = max(learned.em_runs, key=lambda run: (not run.has_settled, not run.converged, run.rounds))
    names = [table.name for table in learned.estimated if table.cells.inexact or table.name in slowest.regressions]
    filled = listed(names, most=_TABLES_NAMED)
    return f"Missing cells were filled in by EM, which {outcome(slowest)}. The numbers of {filled} are approximate."


def learning_steps(learned: Learned) -> list[Step]:
    steps = []
    match learned.structure.search:
        case SpanningTree() as tree:
            steps = _tree_steps(tree)
        case HillClimb() as climb:
            steps = _climbing_steps(climb)
    if learned.choices.discrete(learned.data):
        steps.append(_counting_step(learned))
    if learned.choices.continuous:
        steps.append(Step("Least squares", [LEAST_SQUARES], partial(_regression_steps, learned), Detail.KEY))
    return steps


def _regression_steps(learned: Learned) -> Iterator[Step]:
    for table in _fitted(learned):
        yield from regression_steps(table)


def _tree_steps(tree: SpanningTree) -> list[Step]:
    weights = tree.weights
    heaviest = sorted(weights, key=lambda pair: -weights[pair])[:_PAIRS_SHOWN]
    rows = [(*pair, weights[pair]) for pair in heaviest]
    grid = Grid(["", "", "bits"], rows, len(weights) - len(heaviest))
    given = f", given {tree.given}" if tree.given else ""
    rule = (
        f"The mutual information of each pair{given}. The tree grows by the heaviest pair that reaches a new variable."
    )
    return [
        Step("Weights", [rule, grid], exhibit=partial(_exhibit, tree, 0, rule)),
        *_move_steps(tree, "The tree's weight", ".4f"),
    ]


def _climbing_steps(climb: HillClimb) -> list[Step]:
    rule = f"BIC is the log-likelihood less ln(N)/2 for each parameter. With no arrows it is {climb.first_score:,.2f}."
    at_the_top = "No one change raises BIC, so the climb stops."
    return [
        Step("Start", [rule], exhibit=partial(_exhibit, climb, 0, rule)),
        *_move_steps(climb, "BIC", ",.2f"),
        Step("Stop", ["No one change raises it."], exhibit=partial(_exhibit, climb, len(climb.moves), at_the_top)),
    ]


def _move_steps(search: HillClimb | SpanningTree, score_name: str, number_format: str) -> Iterator[Step]:
    for count, move in enumerate(search.moves, 1):
        edge, rule = (move.parent, move.child), move.kind.capitalize()
        gain, score = format(move.gain, number_format), format(move.score, number_format)
        text = f"{move.parent} → {move.child}. {score_name} rises by {gain} to {score}."
        exhibit = partial(_exhibit, search, count, f"{rule} {text}", is_moving=True)
        yield Step(rule, [text], variables=list(edge), edges=[edge], exhibit=exhibit)


def _exhibit(search: HillClimb | SpanningTree, count: int, caption: str, is_moving: bool = False) -> Exhibit:
    return Exhibit(climb_stage(search, count, is_moving), caption)


def _counting_step(learned: Learned) -> Step:
    smoothing = learned.choices.smoothing
    smoothed = f"plus {smoothing}, " if smoothing else ""
    rules = [f"Each cell is its count, {smoothed}over its row's total."]
    if learned.em_runs:
        rules.append(
            "EM shares a case with missing cells among its completions, in proportion to their probabilities. "
            "It then counts again, and repeats until the tables stop changing."
        )
    return Step("Counts", rules, partial(_table_steps, learned), Detail.KEY)


def _table_steps(learned: Learned) -> Iterator[Step]:
    for table in learned.estimated:
        if isinstance(table, CountedTable):
            figures = [Marked(table_title(table), "heading"), table_grid(table, working=True), *credible_figures(table)]
            yield Step("", figures, variables=table.scope)
