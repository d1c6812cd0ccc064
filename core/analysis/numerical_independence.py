"""Independence by the numbers: whether P(a, b | c) = P(a | c) P(b | c) in every case."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from probtui.core.base.errors import UnsettledError
from probtui.core.base.numbers import Number, close, product
from probtui.core.probability.conditional import Row, Term
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, labels

Answerer = Callable[[Query], Sequence[Row]]


class Case(NamedTuple):
    world: dict[Variable, int]  # a state for each bare variable
    joint: Number
    marginals: tuple[Number, Number]

    @property
    def is_product(self) -> bool:
        return close(self.joint, product(self.marginals))


class _Table:
    """A query's answer, to be looked up by world."""

    def __init__(self, query: Query, answer: Answerer) -> None:
        self.columns = query.columns
        self.values = dict(answer(query))
        if any(len(key) > len(self.columns) for key in self.values):  # these rows are the ends of a range
            raise UnsettledError(f"the facts leave {query} open, so they do not settle this")

    def at(self, world: dict[Variable, int]) -> Number:
        return self.values[labels(self.columns, [world[variable] for variable in self.columns])]


def product_cases(left: tuple[Term, ...], right: tuple[Term, ...], given: Query, answer: Answerer) -> list[Case]:
    """Both sides of the equation for each state of the bare variables. Conditions of probability 0 have no case."""
    joint, first, second = (_Table(given._replace(targets=terms), answer) for terms in ((*left, *right), left, right))
    cases = []
    for key, value in joint.values.items():
        world = {variable: variable.states.index(label) for variable, label in zip(joint.columns, key)}
        cases.append(Case(world, value, (first.at(world), second.at(world))))
    return cases
