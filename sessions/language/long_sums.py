"""`Total := A + B + …`, or a `max` or `min`, where one table over all the terms would be too large."""

from collections.abc import Sequence

import numpy as np

from probtui.core.base import limits
from probtui.core.base.numbers import Array
from probtui.core.models.running_sum import RunningSum
from probtui.core.probability.spans import is_open
from probtui.core.probability.stages import cell_count, ending_in
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.running_totals import RunningTotal, running_total
from probtui.sessions.language.syntax import Node


def long_sum(resolver: Resolver, name: str, node: Node) -> RunningSum | None:
    """None, unless the terms share no variable, and are too many for one table."""
    running = running_total(resolver, node)
    if running is None:
        return None
    if any(map(is_open, running.variables)):
        return running_table(name, running, *running.as_states()) if running.is_long else None
    states = tuple(map(str, running.stages[-1].results))
    if world_count(running.variables) * len(states) <= limits.TABLE_CELLS.most:
        return None
    table = running_table(name, running, np.arange(len(states)), states)
    limits.TABLE_CELLS.check(cell_count(table.stages), "add fewer variables, or ones with fewer states")
    return table


def running_table(name: str, running: RunningTotal, outcomes: Array, states: Sequence[str]) -> RunningSum:
    """`outcomes` has the state for each result of the last stage."""
    stages = ending_in(running.stages, outcomes, states)
    return RunningSum(Variable(name, tuple(states)).checked(), running.variables, stages)
