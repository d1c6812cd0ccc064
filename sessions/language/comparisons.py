"""The events that compare numbers, or one variable with another: `Red + Blue > 9`, `Red = Blue`, `Red in 1..3`."""

import math
import operator
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.base.words import spelled
from probtui.core.probability.cpd import check_size
from probtui.core.probability.events import Event, Is, Not, Relation
from probtui.core.probability.names import folded
from probtui.core.probability.spans import is_open
from probtui.core.probability.urn import Tally
from probtui.core.probability.variable import Variable
from probtui.sessions.language import quantities, running_totals, wide_quantities
from probtui.sessions.language.constants import exact, is_constant
from probtui.sessions.language.quantities import Quantity
from probtui.sessions.language.quantity_resolver import QuantityResolver
from probtui.sessions.language.syntax import Node

OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def of_quantities(node: Node, resolver: QuantityResolver, text: str) -> Event:
    """Any comparison of arithmetic. `text` is how the event will read."""

    def compare(left: Quantity, right: Quantity) -> Event:
        with node.blamed():
            if wide_quantities.is_wide(left, right):
                variables, truth = wide_quantities.compared(node.kind, left, right)
            else:
                variables, truth = quantities.in_every_world(OPERATORS[node.kind], left, right)
        return _event_of(node, variables, truth.astype(bool), text)

    staged = running_totals.staged_comparison(resolver, node, compare)
    return staged or compare(*map(resolver.quantity, node.parts))


def of_variables(node: Node, first: Variable, second: Variable) -> Event | None:
    """`=` or `!=`, state by state. None if their values have to decide, as they do for true and yes."""
    if is_open(first) or is_open(second) or (first.truth is not None and second.truth is not None):
        return None
    same = _same_states(first, second)
    if not same.any():
        return None
    text = f"{spelled(first.name)} {node.kind} {spelled(second.name)}"
    truth = same if node.kind == "=" else ~same
    if first == second:
        return _event_of(node, [first], truth.diagonal(), text)
    return _event_of(node, [first, second], truth, text)


def with_span(node: Node, variable: Variable) -> Event:
    """`N = "3..7"` or `N != "10+"`."""
    low, high = wide_quantities.ends_named(node.parts[1])
    name, values = spelled(variable.name), wide_quantities.values_of(variable)
    if high is None:
        _, truth = wide_quantities.compared(">=", values, Quantity.constant(low))
        text = f"{name} >= {low}"
    else:
        truth = wide_quantities.within(values, [(low, high)])
        text = f"{name} in {low}..{high}"
    event = _event_of(node, [variable], truth.astype(bool), text)
    return event if node.kind == "=" else Not(event)


def membership(node: Node, resolver: QuantityResolver) -> Event:
    """`Rain in {light, heavy}` or `Red + Blue in 2..4`."""
    left, right = node.parts
    if right.kind not in ("list", "range") or (right.kind == "range" and len(right.parts) != 2):
        raise right.error("expected a set of states", "such as {light, heavy} or 1..3")
    variable = resolver.find_variable(left)
    if variable and right.kind == "list" and not isinstance(variable, Tally) and not is_open(variable):
        if quantities.is_numeric(variable):
            _refuse_interval(right, resolver.quantity(left), resolver)
        possible = [part for part in right.parts if not resolver.is_outside_support(variable, part)]
        text = "" if len(possible) == len(right.parts) else node.text
        return Is(variable, [resolver.state(variable, part) for part in possible], text)

    subject = resolver.quantity(left)
    if not all(is_constant(part, resolver.values) for part in right.parts):
        raise right.error("a set holds only numbers or states")
    _refuse_interval(right, subject, resolver)
    truth = _is_among(subject, [exact(part, resolver.values) for part in right.parts], right.kind == "range")
    return _event_of(node, subject.variables, np.asarray(truth, dtype=bool), node.text)


def _is_among(subject: Quantity, numbers: Sequence[Fraction], are_bounds: bool) -> Array:
    if wide_quantities.is_wide(subject):
        stretches = [(numbers[0], numbers[1])] if are_bounds else [(number, number) for number in numbers]
        return wide_quantities.within(subject, stretches)
    if are_bounds:
        return np.asarray((numbers[0] <= subject.values) & (subject.values <= numbers[1]))
    members = set(numbers)
    return np.array([value in members for value in subject.values.flat]).reshape(subject.values.shape)


def _refuse_interval(brackets: Node, subject: Quantity, resolver: QuantityResolver) -> None:
    """In a book `[1, 3]` is an interval, and in Python two numbers. That matters if a value lies between them."""
    is_pair = brackets.text.startswith("[") and len(brackets.parts) == 2
    if not is_pair or not all(is_constant(part, resolver.values) for part in brackets.parts):
        return
    low, high = (exact(part, resolver.values) for part in brackets.parts)
    # Wide states may hold any whole number, so the next one is enough to try.
    values = [math.floor(low) + 1] if wide_quantities.is_wide(subject) else subject.values.flat
    if any(low < value < high for value in values):
        first, last = (part.text for part in brackets.parts)
        raise brackets.error(
            f"{brackets.text} could be an interval or two numbers", f"write {first}..{last}, or {{{first}, {last}}}"
        )


def _same_states(first: Variable, second: Variable) -> Array:
    """For each state of one and each of the other, whether they are equal: numbers by value, and names by spelling."""
    check_size([first, second])
    keeps_case = any(len(set(map(folded, each.states))) < each.size for each in (first, second))  # as for Aa and aa

    def identities(variable: Variable) -> Array:
        names = variable.states if keeps_case else map(folded, variable.states)
        values = quantities.state_values(variable.states)
        return np.array([name if value is None else value for name, value in zip(names, values)], dtype=object)

    return np.asarray(identities(first)[:, None] == identities(second), dtype=bool)


def _event_of(node: Node, variables: Sequence[Variable], truth: Array, text: str) -> Event:
    if not variables:
        raise node.error(f"{node.text} speaks of no variable")
    if len(variables) > 1:
        return Relation(variables, truth, text)
    return Is(variables[0], np.flatnonzero(truth).tolist(), text)
