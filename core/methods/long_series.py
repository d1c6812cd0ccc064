"""Any query on a long series with continuous variables: the smoother first, and then the query on what it leaves."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from probtui.core.base import limits
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import approximate
from probtui.core.derivation.kalman.working import KalmanBoard
from probtui.core.document.answers import Numbers, Working
from probtui.core.document.hints import hinted
from probtui.core.document.step import Step
from probtui.core.inference.kalman.condensing import Condensed, condensed, position
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Row
from probtui.core.probability.continuous.table import ContinuousTable, readable
from probtui.core.probability.evidence import Measurements
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable


def through_the_smoother(
    model: Model, query: Query, wanted: Iterable[Variable], mode: Mode, answer: Callable[[Model, Query], Numbers]
) -> Numbers | None:
    """None, if the unrolled network is to answer."""
    found = condensed(model, query, wanted, mode)
    if found is None:
        count = sum(len(series) for series in query.soft if isinstance(series, Measurements))
        limits.UNROLLED_MEASUREMENTS.check(count, "ask about one time, or estimate it: filter … using particles")
        return None
    numbers = answer(found.network, found.query)
    if found.track is None:  # its table holds floats as fractions
        numbers = replace(numbers, rows=[Row(key, approximate(value)) for key, value in numbers.rows])

    def steps() -> list[Step]:
        return [*_opening(found), *(numbers.working.steps if numbers.working else ())]

    return replace(numbers, working=Working(steps))


def _opening(found: Condensed) -> list[Step]:
    network, _, track = found
    if track is None:
        name = network.variables[0].name
        return [
            Step(
                "Forward–backward",
                [hinted(f"It gives the table of {name}, given the evidence", f"`smooth {name}` has its steps")],
            )
        ]
    step, place = min(position(track, variable) for variable in network.variables)
    *smoothing, _ = KalmanBoard(track, track.space.state[place]).smoothing(range(step, step + 1))
    laws = [line for table in network if isinstance(table, ContinuousTable) for line in table.lines(readable)]
    return [*smoothing, Step("Given the measurements", laws)]
