"""Whole samples of a model. Those that disagree with the evidence are rejected."""

from collections.abc import Iterator, Sequence

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.numbers import Array
from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import names_of
from probtui.core.derivation.estimates.sampling import DrawingWalk
from probtui.core.document.answers import Display, Item, Listing, Working
from probtui.core.document.figures import Grid
from probtui.core.formats.tables.delimited import csv_text
from probtui.core.inference.sampling import Chance, Sampler
from probtui.core.methods.derived import with_opening
from probtui.core.methods.estimating import Randomness, sampled_tables
from probtui.core.methods.hybrid_estimates import for_whole_samples
from probtui.core.methods.method import Task
from probtui.core.models.temporal import TemporalModel, at
from probtui.core.probability.variable import Variable

_DEFAULT_COUNT = 10
_SAMPLE_DIGITS = 10  # of a continuous value; a small spread about a large mean needs many
_SHOWN_ROWS = 200  # a few screens; the JSON has them all
_WIDEST_HEADER = 80  # characters; past that, a few samples of many variables are shown as columns
_VARIABLES_PER_ROW = 20  # a sample of more counts as several rows, against the limit on an answer
_TRIES_PER_SAMPLE, _LEAST_TRIES = 200, 10**6  # before the evidence is called too rare


def _texts(variable: Variable, values: Array) -> list[str]:
    if variable.is_continuous:
        return [f"{value:.{_SAMPLE_DIGITS}g}" for value in values.tolist()]
    return list(np.array(variable.states, dtype=object)[values].tolist())


def _turned(names: Sequence[str], samples: Sequence[Item]) -> Grid:
    """A row for each variable, and a column for each sample."""
    rows = list(zip(names, *(sample.key for sample in samples)))
    header = ["sample", *(str(number) for number in range(1, len(samples) + 1))]
    return Grid(header, rows[:_SHOWN_ROWS], max(len(rows) - _SHOWN_ROWS, 0))


class Samples:
    """The task's options are those of the sampling methods, and for a model in time `steps`, the length of a run."""

    def __init__(self, task: Task) -> None:
        model, steps = task.model, task.number("steps")
        if isinstance(model, TemporalModel) and steps:
            last = model.start + steps - 1
            at_last = tuple(at(table.variable, last) for table in model.steps.values())  # so it is unrolled that far
            task = Task(model, task.query._replace(targets=at_last), task.mode, task.options)
        if model.names.has_continuous:
            task = for_whole_samples(task)
        self.variables = list(task.grounded.variables)
        if isinstance(model, TemporalModel) and steps:
            self.variables = [variable for variable in self.variables if (model.time_of(variable) or 0) <= last]
        self.randomness = Randomness.of(task, _DEFAULT_COUNT)
        self._tried = 0  # by the last iteration, with those that were rejected
        self._task, self._evidence = task, task.grounded.evidence
        try:
            self._tables = sampled_tables(task.grounded.network, self.variables, self._evidence)
        except ImpossibleError as error:
            raise task.grounded.explained(error) from None
        limits.SAMPLED_CELLS.check(self.randomness.count * len(self._tables))

    def _sampler(self, chance: Chance) -> Sampler:
        return Sampler(self._tables, self._evidence, weighting=False, chance=chance)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """As many as were asked for, or as many as the user's draws give."""
        wanted = self.randomness.count
        tries = max(_TRIES_PER_SAMPLE * wanted, _LEAST_TRIES) if self._evidence else wanted
        self._tried = 0
        for world, log_weights, _ in self._sampler(self.randomness.chance).batches(tries):
            kept = np.flatnonzero(log_weights == 0)[:wanted]
            if kept.size:
                yield from zip(*(_texts(variable, world[variable.name][kept]) for variable in self.variables))
            wanted -= kept.size
            self._tried += len(log_weights) if wanted else int(kept[-1]) + 1
            if wanted == 0:
                return
        if not self.randomness.chance.is_given:
            raise ProbError("too few samples agree with the evidence", "estimate with weighting instead, or `retract`")

    def as_csv(self) -> str:
        shortest_line = sum(min(map(len, variable.states)) + 1 for variable in self.variables)
        limits.FILE_BYTES.check(self.randomness.count * shortest_line)
        return csv_text(names_of(self.variables), self)

    def as_answer(self) -> Listing:
        limits.ANSWER_ROWS.check(self.randomness.count * max(len(self.variables) // _VARIABLES_PER_ROW, 1))
        rows = [Item(sample) for sample in self]
        if not rows:
            raise ProbError(
                f"one sample needs {counted(len(self._tables), 'draw')}, "
                "and these give none that is whole and agrees with the evidence"
            )
        summary = f"{counted(len(rows), 'sample')} ({self.randomness.source})"
        if self._evidence:
            summary += ", by rejection, given the evidence"
        if self._task.query.interventions:
            summary += f", under {listed(map(str, self._task.query.interventions))}"
        walk = DrawingWalk(self._task.board, self._sampler(self.randomness.chance.afresh()), self._tried)
        names = names_of(self.variables)
        is_wide = len(rows) < len(names) and len("  ".join(names)) > _WIDEST_HEADER
        return Listing(
            title="sample",
            columns=names,
            rows=rows,
            notes=[f"{summary}.", *self.randomness.shortfall(len(rows)), *self.randomness.surplus(len(rows))],
            figures=[_turned(names, rows)] if is_wide else [],
            display=Display(most_rows=_SHOWN_ROWS, in_figures=is_wide),
            working=Working(lambda: with_opening(self._task, walk.derivation()), {"samples": lambda _: walk}),
        )
