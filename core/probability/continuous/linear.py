"""A linear function of some continuous variables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import (
    Array,
    Number,
    as_float,
    board_text,
    difference,
    is_formula,
    product,
    total,
)
from probtui.core.base.words import spelled
from probtui.core.probability.variable import Variable


class Linear(NamedTuple):
    """constant + Σ weightᵢ · xᵢ. It knows the variables only by their places, so it follows a change of name."""

    constant: Number
    weights: tuple[Number, ...] = ()

    @property
    def is_constant(self) -> bool:
        return all(weight == 0 for weight in self.weights)

    def at(self, values: Sequence[Number]) -> Number:
        return total([self.constant, *map(product, zip(self.weights, values, strict=True))])

    def at_each(self, values: Sequence[Array]) -> Array:
        """In floats, for arrays of values that broadcast together."""
        result = np.asarray(as_float(self.constant))
        for weight, value in zip(self.weights, values, strict=True):
            result = result + as_float(weight) * value
        return result

    def mapped(self, change: Callable[[Number], Number]) -> "Linear":
        return Linear(change(self.constant), tuple(map(change, self.weights)))

    def text(self, names: Sequence[str], write: Callable[[Number], str]) -> str:
        """As it would be typed: `10 - 0.5 * Harvest`. The constant comes last, unless that would start with a minus."""
        terms = [(weight, name) for weight, name in zip(self.weights, names) if weight != 0]
        if not terms:
            return write(self.constant)
        if self.constant != 0:
            terms.insert(0 if _is_negative(terms[0][0]) else len(terms), (self.constant, ""))
        text = ""
        for weight, name in terms:
            size = difference(0, weight) if _is_negative(weight) else weight
            number = write(size)
            if " " in number or number.startswith("-"):  # a formula, or a closed form
                number = f"({number})"
            if _is_negative(weight):
                text += " - " if text else "-"
            elif text:
                text += " + "
            if name:
                text += name if size == 1 else f"{number} * {name}"
            else:
                text += number
        return text


class LinearForm(NamedTuple):
    """constant + Σ weight · variable."""

    constant: Number
    weights: Mapping[Variable, Number] = {}

    @staticmethod
    def of(variable: Variable) -> "LinearForm":
        return LinearForm(0, {variable: 1})

    def scaled(self, factor: Number) -> "LinearForm":
        weights = {variable: product((factor, weight)) for variable, weight in self.weights.items()}
        return LinearForm(product((factor, self.constant)), weights)

    def over(self, variables: Sequence[Variable]) -> Linear:
        """With a weight for each of these, which include all its own."""
        return Linear(self.constant, tuple(self.weights.get(variable, 0) for variable in variables))

    @property
    def text(self) -> str:
        return self.over(list(self.weights)).text([spelled(variable.name) for variable in self.weights], board_text)


def added(forms: Iterable[LinearForm]) -> LinearForm:
    constants: list[Number] = []
    weights: dict[Variable, Number] = {}
    for form in forms:
        constants.append(form.constant)
        for variable, weight in form.weights.items():
            weights[variable] = total((weights.get(variable, 0), weight))
    return LinearForm(total(constants), weights)


def _is_negative(number: Number) -> bool:
    return not is_formula(number) and number < 0
