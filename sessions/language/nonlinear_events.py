"""A comparison on continuous variables that is no interval, such as `U * V < 1/2`. Only sampling can weigh it."""

from collections.abc import Callable, Mapping

import numpy as np

from probtui.core.base.numbers import Array, is_formula
from probtui.core.inference.continuous.sample_moments import values_of
from probtui.core.probability.events import Event
from probtui.core.probability.random_variables import Constant, RandomVariable, variables_of
from probtui.sessions.language.comparisons import OPERATORS
from probtui.sessions.language.quantity_resolver import QuantityResolver
from probtui.sessions.language.random_variables import RandomVariableReader
from probtui.sessions.language.syntax import Node


class Inequality(Event):
    def __init__(
        self, left: RandomVariable, right: RandomVariable, compare: Callable[[Array, Array], Array], text: str
    ) -> None:
        self.variables = variables_of([left, right])
        self._sides, self._compare, self._text = (left, right), compare, text

    def holds(self, world: Mapping[str, Array]) -> Array:
        names = [variable.name for variable in self.variables]
        columns = np.broadcast_arrays(*(world[name] for name in names))
        samples = {name: column.ravel() for name, column in zip(names, columns)}
        left, right = (values_of(side, samples, columns[0].size) for side in self._sides)
        return self._compare(left, right).reshape(columns[0].shape)

    def __str__(self) -> str:
        return self._text


def inequality(node: Node, resolver: QuantityResolver) -> Inequality:
    def question(part: Node) -> RandomVariable:
        if part not in resolver.answered:
            raise part.error(f"{part.text} cannot stand here", "ask for it first, and type its value")
        return Constant(part.text, resolver.answered[part])

    for part in node.descendants():
        for name in (resolver.term_in_one_word(part) or part).descendants():
            if resolver.is_parameter(name) and is_formula(resolver.parameters[name.text]):
                resolver.quantity(name)  # for its error
    left, right = map(RandomVariableReader(resolver, question).number, node.parts)
    return Inequality(left, right, OPERATORS[node.kind], node.text)
