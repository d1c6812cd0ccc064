"""What the walks of approximate methods share: the estimate so far, beside the exact answer, in a table and a plot."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, Number, as_float
from probtui.core.derivation.board import Board
from probtui.core.document.figures import Box, Cell, Drawing, Figure, Grid, Plot
from probtui.core.document.hints import only_hint
from probtui.core.document.pictures import MOST_BARS, WHOLE_DIAGRAM
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.walk import Frame, Walk
from probtui.core.inference.estimates import TRACKED_ROWS, cell_count
from probtui.core.inference.grounding import Report
from probtui.core.inference.problem import Problem
from probtui.core.inference.queries import answer
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.cpd import CPD
from probtui.core.probability.potential import Potential
from probtui.core.probability.variable import Variable

MOST_ROWS = 40  # of a table in one frame, which is about a screenful
MOST_STATES = 8  # of a distribution written on one line
WRITTEN_FRAMES = 5  # a derivation writes out this many, which shows the pattern
_PLOTTED_ROWS = 4  # more curves could not be told apart
PLOTTED_POINTS = 70  # about one for each column of a plot
_TABULATED_POINTS = 4  # of those, in a table
_MOST_PICTURED = 100  # variables; a stage lists the states of those that it cannot draw
CHEAP_PLAN = 10**8  # multiplications; a dearer exact answer is not worth waiting for, merely to compare
MOST_PLANNED = 1000  # variables of a Markov network; merely to plan for more takes longer than the estimate

History = Sequence[tuple[int, Array]]  # the estimate after so many samples or rounds


class EstimateStage(NamedTuple):
    picture: Drawing | None
    plot: Plot | None = None  # None until some sample counts
    table: Grid | None = None
    kind: str = "estimate"


def value_text(variable: Variable, value: float) -> str:
    """Of a sample: a continuous variable's value, or the state at that place."""
    return f"{value:.6g}" if variable.is_continuous else variable.states[int(value)]


def drawable(picture: Drawing | None) -> Drawing | None:
    return picture if picture and len(picture.boxes) <= WHOLE_DIAGRAM else None


class EstimateWalk(Walk):
    """Each frame is a sample or a round, and the last is the result. A subclass supplies `method` and `watch`."""

    first = 1
    method = ""  # the algorithm, in a sentence or two
    exact_rows: Callable[[], Iterable[Row]] | None = None  # to compare with, where the discrete engine has none

    def __init__(
        self, board: Board, query: Conditional, rows: Sequence[Row], history: History, errors: Array | None = None
    ) -> None:
        self.board = board
        self.query = query
        self.rows = rows
        self.history = history
        self.errors = errors
        self.title = str(query)

    def watch(self, number: int) -> tuple[Step, History]:
        """What happens in this frame, and the estimates up to it."""
        raise NotImplementedError

    def frame(self, number: int, focus: str | None) -> Frame:
        if number == self.last:
            values = [row.value for row in self.rows]
            stage = self._stage(None, self.history, self.comparison(values, self.errors))
            return Frame("Result", self._result().claims, stage=stage, caption=self.conclusion())
        step, history = self.watch(number)
        content: list[Claim] = list(step.claims)
        stage = EstimateStage(step.picture)
        if history:
            _, latest = history[-1]
            content += ["", self.comparison(latest)]
            stage = self._stage(step.picture, history, self.comparison(latest))
        return Frame(step.rule, content, drawable(step.picture), stage=stage, caption=self.caption(number, step))

    def _stage(self, picture: Drawing | None, history: History, table: Grid) -> EstimateStage:
        return EstimateStage(picture, self._plot(history), table)

    def caption(self, number: int, step: Step) -> Cell:
        """The last words of a step say what came of it."""
        return next(claim for claim in reversed(step.claims) if not isinstance(claim, Figure))

    def conclusion(self) -> str:
        return "The estimate at the end, beside the exact answer." if self.exact else "The estimate at the end."

    def derivation(self) -> list[Step]:
        """The method, the first few frames and the result."""
        return [
            Step("Method", [self.method]),
            Step(f"First {self.unit}s", [only_hint("`walk` shows them one at a time")], self._first_steps, Detail.FULL),
            self._result(),
        ]

    def _first_steps(self) -> Iterator[Step]:
        for number in range(1, min(self.last, WRITTEN_FRAMES + 1)):
            step, _ = self.watch(number)
            yield step

    def _result(self) -> Step:
        values = [row.value for row in self.rows]
        return Step("Estimate", [self.comparison(values, self.errors), self._plot(self.history)])

    @property
    def is_in_reach(self) -> bool:
        """Whether it is worth planning an exact answer. Of a Markov network, no part can be left out of the plan."""
        return self.board.has_arrows or len(self.board.network) <= MOST_PLANNED

    @cached_property
    def exact(self) -> list[Number]:
        """The exact answer to compare with, or nothing where it is out of reach."""
        network = self.board.model
        try:
            if self.exact_rows:
                return [row.value for row in self.exact_rows()]
            if (
                not self.is_in_reach
                or Problem.on(network, self.query.evidence, self.query.asked).plan.cost >= CHEAP_PLAN
            ):
                return []
            return [row.value for row in answer(network, self.query, "float")]
        except ProbError:
            return []

    def comparison(self, values: Sequence[Number] | Array, errors: Array | None = None) -> Grid:
        """The estimates, beside their standard errors and the exact answer where those are known."""
        columns = {"estimate": values}
        if errors is not None:
            columns["± standard error"] = errors
        if self.exact:
            columns["exact"] = self.exact
        lines: list[Sequence[Cell]] = []
        for row, *numbers in zip(self.rows[:MOST_ROWS], *columns.values()):
            lines.append((", ".join(row.key), *map(as_float, numbers)))
        return Grid(["", *columns], lines, len(self.rows) - len(lines))

    def convergence(self, count: int) -> Step:
        """A few of the estimates on the way to the last, which took so many samples, and beneath them the plot."""
        final = np.array([as_float(row.value) for row in self.rows])
        history = [*(point for point in self.history if point[0] < count), (count, final)]
        lines: list[Sequence[Cell]] = []
        for place in np.unique(np.linspace(0, len(history) - 1, _TABULATED_POINTS).astype(int)):
            samples, values = history[place]
            lines.append((f"{samples:,}", *values[self._plotted].tolist()))
        if self.exact:
            lines.append(("exact", *(self.exact[index] for index in self._plotted)))
        table = Grid(["n", *map(self._label, self._plotted)], lines)
        if len(history) == 1:
            return Step("Convergence", [table])
        plot = self._plot(history)._replace(x_label="samples")
        return Step("Convergence", [table], lambda: [Step("", [plot])], Detail.KEY)

    @cached_property
    def _plotted(self) -> list[int]:
        """Of the rows whose estimates are kept along the way, the likeliest few, in their order."""
        tracked = range(min(len(self.rows), TRACKED_ROWS))
        return sorted(sorted(tracked, key=lambda index: -as_float(self.rows[index].value))[:_PLOTTED_ROWS])

    def _label(self, index: int) -> str:
        return ", ".join(self.rows[index].key) or "estimate"

    def _plot(self, history: History) -> Plot:
        series = {}
        levels = {}
        for index in self._plotted:
            name = self._label(index)
            series[name] = [(float(count), float(values[index])) for count, values in history]
            if index < len(self.exact):
                levels[name] = as_float(self.exact[index])
        title = "Closing in on the dotted exact answer" if self.exact else "The estimate"
        return Plot(title, self.unit, series, levels)

    def picture(
        self, tables: Sequence[Potential], world: Mapping[str, float], observed: Collection[str], lit: Sequence[str]
    ) -> Drawing | None:
        """The network with each variable's state in this world, or None if it is too large to draw."""
        drawn = {table.name: table for table in self.nodes(tables)}
        if len(drawn) > _MOST_PICTURED:
            return None
        boxes = {}
        parents = {}
        for name, table in drawn.items():
            state = value_text(table.variable, world[name]) if name in world else "—"
            boxes[name] = Box(name, observed=name in observed, lines=[state])
            parents[name] = [parent.name for parent in table.parents if parent.name in drawn]
        return Drawing(boxes, parents, self.board.has_arrows, lit=[name for name in lit if name in drawn])

    def with_beliefs(self, drawing: Drawing | None, beliefs: Iterable[tuple[Variable, Array]]) -> Drawing | None:
        """With those of the unobserved variables as bars."""
        if drawing is None:
            return None
        boxes = dict(drawing.boxes)
        for variable, belief in beliefs:
            if variable.name in boxes:
                boxes[variable.name] = Box(variable.name, list(zip(variable.states, belief.tolist()))[:MOST_BARS])
        return drawing._replace(boxes=boxes)

    def nodes(self, tables: Sequence[Potential]) -> list[CPD]:
        """A node of the graph for each of the model's own variables among those of the tables."""
        if not self.board.has_arrows:
            return list(self.board.network)
        return [table for table in tables if isinstance(table, CPD) and self.is_models_own(table.name)]

    def is_models_own(self, name: str) -> bool:
        """Other tables stand for a compound event, or for soft evidence."""
        network = self.board.network
        return name in network and not isinstance(network[name], Report)

    def running_estimates(self, answer_rows: Array, weights: Array) -> History:
        """The estimate after evenly spaced counts of samples. Each sample adds its weight to one row of the answer."""
        counts = np.unique(np.linspace(1, len(answer_rows), PLOTTED_POINTS).astype(int))
        totals = weights.cumsum()[counts - 1]
        row_totals = []
        for row in range(min(cell_count(self.query), MOST_ROWS)):
            row_weights = np.where(answer_rows == row, weights, 0)
            row_totals.append(row_weights.cumsum()[counts - 1])
        history = []
        for count, total, by_row in zip(counts, totals, np.array(row_totals).T):
            if total > 0:
                history.append((int(count), by_row / total))
        return history
