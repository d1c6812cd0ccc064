"""A quiz's question on random variables: the line that asks it, and perhaps a small model of its own."""

import random
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

TOPICS = ("expectation", "variance", "counting", "distributions", "draws", "chains")


class Exercise(NamedTuple):
    topic: str
    line: str
    advice: str  # the first hint: how to go about it
    wording: str = ""  # if the line does not say it well enough
    setup: tuple[str, ...] | None = None  # the lines that make its own model; None if it is on the user's

    def __str__(self) -> str:
        return self.wording or f"What is {self.line}?"


def pick(chance: random.Random, options: Sequence[Item]) -> Item:
    return options[int(chance.random() * len(options))]  # only random() is promised to stay the same across Pythons


def between(chance: random.Random, low: int, high: int) -> int:
    return pick(chance, range(low, high + 1))


def some(chance: random.Random, options: Sequence[Item], count: int) -> list[Item]:
    return sorted(options, key=lambda _: chance.random())[:count]


# The advice that exercises of both kinds share.
MEAN = "Multiply each value by its probability, and add."
MEAN_OF_FUNCTION = "Apply the function to each value first. Then weigh the results by the probabilities."
LINEARITY = "Expectation is linear: E[aX + bY + c] = a E[X] + b E[Y] + c, independent or not."
CONDITIONAL_MEAN = "Keep the cases that agree with what is given, and scale their probabilities to add up to 1."
VARIANCE = "Var(X) = E[X²] − (E[X])²."
DEVIATION = "Find the variance, E[X²] − (E[X])², and take its square root."
SCALING = "Var(aX + b) = a² Var(X)."
VARIANCE_OF_SUM = "Var(X ± Y) = Var(X) + Var(Y) ± 2 Cov(X, Y)."
COVARIANCE = "Cov(X, Y) = E[XY] − E[X] E[Y]."
ONE_VALUE = "Name the distribution, and put the value into its formula."
TAIL = "List the values that count, minding the boundary. The opposite event may have fewer."
NAMED_MOMENT = "Name the distribution: its mean and its variance each have a formula."
IN_TURN = "Multiply along the draws. Unless it is put back, each one changes what is left."
COUNT_OF_DRAWS = "Find the probability of one order, and multiply by the number of orders."
NONE_DRAWN = "Find the probability of drawing none, and take it from 1."
BY_SYMMETRY = "Any two draws are alike, whichever comes first: what you are told changes what is left for the other."
STEPS = "Take one step at a time: multiply the distribution by the transition matrix, once for each step."
REACH = "Let h(s) be the probability from the state s. Write h(s) in terms of where the first step leads."
TIME = "Let k(s) be the expected steps from the state s. It is 1 for the first step, plus what is expected after it."
