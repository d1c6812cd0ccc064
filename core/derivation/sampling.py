"""Prior sampling, rejection sampling and likelihood weighting, one sample at a time."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from probtui.core.base.expression import Term, equation, times
from probtui.core.base.numbers import Number, as_float, product
from probtui.core.base.words import listed
from probtui.core.derivation.board import Board
from probtui.core.derivation.convergence import MOST_ROWS, MOST_STATES, WRITTEN_FRAMES, EstimateWalk, History
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.pictures import cell_text
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame
from probtui.core.inference.estimates import Estimate, cells
from probtui.core.inference.grounding import Report
from probtui.core.inference.sampling import Sampler
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.cpd import CPD, Fixed
from probtui.core.probability.evidence import Measurement

_WATCHED_SAMPLES = 2000  # these are drawn again and kept in memory; the rest show only in the result


class _Sample(NamedTuple):
    world: dict[str, int]
    draws: dict[str, Number]  # the random number of each variable that was drawn, not fixed
    log_weight: float  # −∞ if it counts for nothing
    answer_row: int

    def index_in(self, table: CPD) -> tuple[int, ...]:
        """The cell of the table that this sample picks: the parents' states, then the variable's own."""
        return tuple(self.world[name] for name in table.scope)

    def obeys(self, table: CPD) -> bool:
        """Whether the variable has its state from an intervention."""
        return isinstance(table, Fixed) and self.world[table.name] == table.fixed_state


class SampleWalk(EstimateWalk):
    unit = "sample"

    def __init__(
        self, board: Board, query: Conditional, rows: Sequence[Row], estimate: Estimate, make: Callable[[], Sampler]
    ) -> None:
        super().__init__(board, query, rows, estimate.history, estimate.errors)
        self.sampler = make()
        self.watched = min(estimate.drawn, _WATCHED_SAMPLES)
        self.last = self.watched + 1
        self.method = _method(self.sampler, has_evidence=bool(query.evidence))

    @cached_property
    def _samples(self) -> list[_Sample]:
        """The sampler's first batches, taken apart."""
        samples = []
        for batch in self.sampler.batches(self.watched):
            size = len(batch.log_weights)
            if batch.log_weights.max() > -np.inf:
                answer_rows = cells(self.query, batch.world, size)
            else:  # a rejected sample may stop before it reaches the query's variables
                answer_rows = np.zeros(size, dtype=int)
            for index, log_weight in enumerate(batch.log_weights.tolist()):
                world = {name: int(states[index]) for name, states in batch.world.items()}
                draws = {name: numbers[index] for name, numbers in batch.draws.items()}
                samples.append(_Sample(world, draws, log_weight, int(answer_rows[index])))
        return samples

    def watch(self, number: int) -> tuple[Step, History]:
        sample = self._samples[number - 1]
        observed = self.sampler.observed
        tables = [table for table in self.sampler.tables if table.name in sample.world]
        disagreeing = [name for name, state in sample.world.items() if observed.get(name, state) != state]
        lines = [_draw_line(table, sample, table.name in disagreeing) for table in tables[:MOST_ROWS]]
        draws = Grid(["", "row used", "draw", "state"], lines, len(tables) - len(lines))
        step = Step(f"Sample {number}", [draws, self._verdict(sample, tables, disagreeing)])
        step.picture = self.board.marked(self.picture(self.sampler.tables, sample.world, observed, disagreeing))
        return step, self._history_up_to(number)

    def _verdict(self, sample: _Sample, tables: Sequence[CPD], disagreeing: Sequence[str]) -> Claim:
        """Whether the sample is kept or rejected, or what it weighs."""
        weighing = [table for table in tables if table.name not in sample.draws and not sample.obeys(table)]
        likelihoods = [table.cell(sample.index_in(table)) or 0 for table in weighing]
        weight = product(likelihoods)
        if sample.log_weight == -np.inf and weight != 0:
            return Marked(f"Rejected: {listed(disagreeing) or 'it'} disagrees with the evidence.", "bad")
        if self.sampler.weighting:
            return equation(Term("weight"), times(likelihoods), weight)
        return Marked("Kept.", "good")

    def _history_up_to(self, number: int) -> History:
        samples = self._samples[:number]
        log_weights = np.array([sample.log_weight for sample in samples])
        heaviest = log_weights.max()
        if heaviest == -np.inf:
            return []
        answer_rows = np.array([sample.answer_row for sample in samples])
        return self.running_estimates(answer_rows, np.exp(log_weights - heaviest))  # relative, against underflow


def _method(sampler: Sampler, has_evidence: bool) -> str:
    sentences = [
        "Draw each variable from its table, parents first: "
        "a random number takes the first state whose cumulative probability exceeds it."
    ]
    if sampler.weighting:
        sentences.append("Observed variables are fixed instead, and the sample is weighted by how likely they were.")
    elif has_evidence:
        sentences.append("A sample that disagrees with the evidence is rejected.")

    if any(isinstance(table, Report) and not isinstance(table.source, Measurement) for table in sampler.tables):
        if sampler.weighting:
            sentences.append("A report is observed to be true, so its likelihood joins the weight.")
        else:
            sentences.append("A report is drawn like any other variable, and has to come out true.")
    if any(isinstance(table, Fixed) for table in sampler.tables):
        weight = " and adds no weight" if sampler.weighting else ""
        sentences.append(f"A variable that is set takes no draw{weight}.")
    return " ".join(sentences)


def _draw_line(table: CPD, sample: _Sample, disagrees: bool) -> tuple[Marked, str, str, Marked]:
    """How one variable got its state: the row of its table, the random number, and the state that this picks."""
    *parent_states, state = sample.index_in(table)
    if sample.obeys(table):
        return Marked(table.name, "name"), "—", "set", Marked(table.variable.states[state], "answer")
    distribution = table.cells.row(tuple(parent_states))[:MOST_STATES]
    draw = f"{as_float(sample.draws[table.name]):.4g}" if table.name in sample.draws else "fixed"
    return (
        Marked(table.name, "name"),
        "⟨" + ", ".join(map(cell_text, distribution)) + "⟩",
        draw,
        Marked(table.variable.states[state], "bad" if disagrees else "answer"),
    )


class DrawingWalk(SampleWalk):
    """The samples of the `sample` command, which has no query, and so no estimate and no frame for a result."""

    def __init__(self, board: Board, sampler: Sampler, count: int) -> None:
        nothing = Estimate(values=np.zeros(0), errors=np.zeros(0), drawn=count, effective=count, history=[])
        super().__init__(board, Conditional(()), [], nothing, lambda: sampler)
        self.title = "sample"
        self.last = self.watched

    def frame(self, number: int, focus: str | None) -> Frame:
        step, _ = self.watch(number)
        return Frame(step.rule, step.claims, step.picture)

    def derivation(self) -> list[Step]:
        steps = [Step("Method", [self.method])]
        for number in range(1, min(self.last, WRITTEN_FRAMES) + 1):
            step, _ = self.watch(number)
            steps.append(step)
        return steps
