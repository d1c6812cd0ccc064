"""A sum, `max` or `min` of many terms, read one term at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.intervals import Bound, Interval
from probtui.core.base.numbers import Array, Rational
from probtui.core.probability.events import Event, truth_table
from probtui.core.probability.spans import CoarseError, has_wide_state, is_open
from probtui.core.probability.stages import Stage, StagedRelation
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.language import wide_quantities
from probtui.sessions.language.constants import is_constant
from probtui.sessions.language.counts import spelled_out
from probtui.sessions.language.quantities import Quantity
from probtui.sessions.language.quantity_resolver import QuantityResolver
from probtui.sessions.language.syntax import Node

_SIGNS = {"sum": "+", "max": "max", "min": "min"}
_FEWEST_TERMS = 3  # two would make the very table that is to be avoided
# Up to so many worlds, one table over all the terms is quick enough, and every method can use it.
_MOST_PLAIN_WORLDS = 400_000
_MOST_PLAIN_OPEN_WORLDS = 3000  # arithmetic on spans is slower, and is done again for each cut


class RunningTotal(NamedTuple):
    variables: Sequence[Variable]
    stages: Sequence[Stage]
    total: Quantity  # of one stand-in variable, whose states are the results of the last stage

    @property
    def is_long(self) -> bool:
        most = _MOST_PLAIN_OPEN_WORLDS if any(map(is_open, self.variables)) else _MOST_PLAIN_WORLDS
        return world_count(self.variables) > most

    def as_states(self) -> tuple[Array, tuple[str, ...]]:
        """The state for each result, and the states, where some variable has no last state."""
        try:
            return wide_quantities.as_states(self.total)
        except CoarseError as error:
            raise self.coarse(error) from None

    def coarse(self, error: CoarseError) -> CoarseError:
        """The same, of the variables themselves."""
        return CoarseError(self.variables, error.starts, is_running=True)


def long_terms(node: Node) -> tuple[str, Sequence[Node]] | None:
    """The operation and its terms, if there are enough of them."""
    if node.kind == "sum":
        sign, terms = "+", node.parts
    elif node.kind == "call" and node.parts[0].text.lower() in _SIGNS:
        sign, terms = _SIGNS[node.parts[0].text.lower()], tuple(spelled_out(node.parts[1:]))
    else:
        return None
    return (sign, terms) if len(terms) >= _FEWEST_TERMS else None


def running_total(resolver: QuantityResolver, node: Node) -> RunningTotal | None:
    """None, unless there are several terms, and they share no variable."""
    found = long_terms(node)
    if not found or resolver.find_variable(node) or resolver.indicator_sum(node):
        return None
    sign, terms = found[0], [resolver.quantity(term) for term in found[1]]
    variables = [variable for term in terms for variable in term.variables]
    if not variables or len(set(variables)) < len(variables) or any(term.irrational_count for term in terms):
        return None
    if sign == "+":
        limits.PARTIAL_SUMS.check(_fewest_partial_sums(terms), "add fewer terms, or ones with fewer values")
    stages: list[Stage] = []
    total = None
    for term in terms:
        with node.blamed():
            values = wide_quantities.combined(sign, total, term).values if total else term.values[None]
        outcomes, total = _distinct(values)
        places = [variables.index(variable) for variable in term.variables]
        stages.append(Stage(places, outcomes, total.variables[0].states))
    assert total is not None
    return RunningTotal(variables, stages, total)


def _fewest_partial_sums(terms: Sequence[Quantity]) -> int:
    """A term with k values gives the total at least k − 1 more, and each of those meets every case of the next term."""
    count, results = 0, 1
    for term in terms:
        count += results * term.values.size
        results += len(set(term.values.flat)) - 1
    return count


def staged_comparison(
    resolver: QuantityResolver, node: Node, compare: Callable[[Quantity, Quantity], Event]
) -> StagedRelation | None:
    """None, unless it compares a long running total with a number."""
    left, right = node.parts
    is_on_left = is_constant(right, resolver.values)
    if not is_on_left and not is_constant(left, resolver.values):
        return None
    running = running_total(resolver, left if is_on_left else right)
    if running is None:
        return None
    number = resolver.quantity(right if is_on_left else left)
    try:
        event = compare(running.total, number) if is_on_left else compare(number, running.total)
    except CoarseError as error:
        raise running.coarse(error) from None
    if not running.is_long:
        return None
    return StagedRelation(running.variables, running.stages, truth_table(event, event.variables), str(event))


def _distinct(values: Array) -> tuple[Array, Quantity]:
    """Each value's place among those that differ, and those as the values of a stand-in variable."""
    ordered = sorted(set(values.flat), key=_ends)
    place = {value: at for at, value in enumerate(ordered)}
    outcomes = np.array([place[value] for value in values.flat]).reshape(values.shape)
    stand_in = Variable("\0total", tuple(map(wide_quantities.as_span, ordered)))  # no user's name can hold a NUL
    if has_wide_state(stand_in):
        return outcomes, wide_quantities.values_of(stand_in)
    return outcomes, Quantity.of([stand_in], np.array(ordered, dtype=object))


def _ends(value: Interval | Rational) -> tuple[Bound, Bound]:
    interval = wide_quantities.widened(value)
    return interval.low, interval.high
