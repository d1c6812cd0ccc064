"""A function of many variables, worked out one term at a time, so that no table has a row for every world of them all.

Each stage takes the result so far and the variables of one term to the next result. Results are numbered from 0.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.numbers import Array
from probtui.core.probability.cpd import CPD, function_table
from probtui.core.probability.events import Relation
from probtui.core.probability.spans import Span
from probtui.core.probability.variable import BOOLEAN, Variable


class Stage(NamedTuple):
    places: Sequence[int]  # of the variables that its term reads, among all the function's
    outcomes: Array  # with an axis for the result so far, and then one for each of those variables
    results: Sequence[str]  # a name for each outcome; a `Span`, if it stands for numbers


def final_result(stages: Sequence[Stage], states: Sequence[Array]) -> Array:
    """For arrays of the variables' states, which broadcast together."""
    limits.TABLE_CELLS.check(math.prod(np.broadcast_shapes(*map(np.shape, states))))
    result = np.array(0)
    for stage in stages:
        result = stage.outcomes[(result, *(states[place] for place in stage.places))]
    return np.asarray(result)


def ending_in(stages: Sequence[Stage], classes: Array, names: Sequence[str]) -> list[Stage]:
    """Stages that tell only the class of the final result.

    Going backwards, results that the later terms cannot tell apart become one: to "is the sum above 8?", every partial
    sum above 8 is the same.
    """
    shorter: list[Stage] = []
    for stage, earlier in zip(reversed(stages), [*reversed(stages[:-1]), None]):
        outcomes = classes[stage.outcomes]
        rows = outcomes.reshape(len(outcomes), -1)
        _, firsts, classes = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        order = np.argsort(firsts)  # so that the results stay in their order
        classes = np.argsort(order)[classes.ravel()]
        shorter.append(Stage(stage.places, outcomes[firsts[order]], names))
        if earlier:
            names = [_class_name(earlier.results, np.flatnonzero(classes == each)) for each in range(len(order))]
    return shorter[::-1]


def _class_name(results: Sequence[str], members: Array) -> str:
    """Results that follow one another are named as one span."""
    spans = [result for result in results[members[0] : members[-1] + 1] if isinstance(result, Span)]
    if len(spans) != len(members):
        return f"{results[members[0]]}, or the like"
    highs = [span.high for span in spans if span.high is not None]
    return Span(spans[0].low, max(highs) if len(highs) == len(spans) else None)


def cell_count(stages: Sequence[Stage]) -> int:
    return sum(stage.outcomes.size * len(stage.results) for stage in stages)


def stage_tables(stages: Sequence[Stage], inputs: Sequence[Variable], output: Variable) -> list[CPD]:
    """Table k gives the result of the first k terms. The last gives the output."""
    limits.TABLE_CELLS.check(cell_count(stages), "use fewer variables, or ones with fewer states")
    tables: list[CPD] = []
    for number, stage in enumerate(stages, 1):
        variable = output
        if number < len(stages):
            variable = Variable(f"{output.name} ⟨to term {number}⟩", tuple(map(str, stage.results)))
        own = [inputs[place] for place in stage.places]
        if tables:
            tables.append(function_table(variable, [tables[-1].variable, *own], stage.outcomes))
        else:
            tables.append(function_table(variable, own, stage.outcomes[0, ...]))
    return tables


class StagedRelation(Relation):
    """A comparison among too many variables for a table of its truth. Its last result is true, or else false."""

    def __init__(self, variables: Sequence[Variable], stages: Sequence[Stage], truth: Array, text: str) -> None:
        """`truth` has an entry for each result of the last stage."""
        super().__init__(variables, truth, text)
        self.stages = ending_in(stages, np.where(truth, 0, 1), BOOLEAN)

    def holds(self, world: Mapping[str, Array]) -> Array:
        return np.asarray(final_result(self.stages, [world[variable.name] for variable in self.variables]) == 0)
