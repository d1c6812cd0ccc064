"""Functions of other variables: the values that a formula takes, and the table that says so."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array, exact_text
from probtui.core.probability.cpd import CPD, check_size, function_table
from probtui.core.probability.events import truth_table
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import BOOLEAN, Variable
from probtui.sessions.language import wide_quantities
from probtui.sessions.language.quantities import state_value, state_values
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import LOGICAL, Node


class Values(NamedTuple):
    """What an expression comes to."""

    parents: Sequence[Variable]  # the variables that it reads
    outcomes: Array  # in each of their worlds, as a place among `states`
    states: tuple[str, ...]

    @staticmethod
    def of(resolver: Resolver, node: Node) -> "Values":
        node = resolver.with_powers(node)
        is_parameter = resolver.is_parameter(node)
        copied = None if is_parameter else resolver.find_variable(node)
        if copied:
            return Values([copied], np.arange(copied.size), copied.states)
        negated = resolver.find_variable(node.parts[0]) if node.kind == "-" else None
        is_proposition = node.kind == "name" and not is_parameter and not resolver.term_in_one_word(node)
        if node.kind in LOGICAL or is_proposition or (negated and negated.truth is not None):
            event = resolver.event(node)
            check_size(event.variables)
            return Values(event.variables, np.where(truth_table(event, event.variables), 0, 1), BOOLEAN)
        quantity = resolver.quantity(node)
        if quantity.irrational_count:
            raise node.error(f"{node.text} is irrational for some states", "round it, as with floor(…)")
        variables, values, _ = quantity
        if any(map(is_open, variables)):
            return Values(variables, *wide_quantities.as_states(quantity))
        place = {value: at for at, value in enumerate(sorted(set(values.flat)))}
        outcomes = np.array([place[value] for value in values.flat]).reshape(values.shape)
        return Values(variables, outcomes, tuple(str(exact_text(value)) for value in place))

    def places_in(self, variable: Variable) -> list[int] | None:
        """The variable's state for each outcome, if it has them all. Numbers go by value, so 1/2 is the state 0.5."""
        if is_open(variable._replace(states=self.states)):
            return list(range(variable.size)) if is_open(variable) and variable.states == self.states else None
        if self.states == BOOLEAN and variable.truth is not None:
            return [variable.truth, 1 - variable.truth]
        by_name = {state: place for place, state in enumerate(variable.states)}
        by_value = {value: place for place, value in enumerate(state_values(variable.states))}
        places = []
        for outcome in self.states:
            value = state_value(outcome)
            if outcome not in by_name and (value is None or value not in by_value):
                return None
            places.append(by_name[outcome] if outcome in by_name else by_value[value])
        return places

    def table(self, variable: Variable, places: Sequence[int], formula: str) -> CPD:
        return function_table(variable, self.parents, np.array(places)[self.outcomes], formula)
