"""A quiz's question on random variables: the line that asks it, and perhaps a small model of its own."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from probtui.core.base import progress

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


def pick(rng: random.Random, options: Sequence[Item]) -> Item:
    return options[int(rng.random() * len(options))]  # only random() is promised to stay the same across Pythons


def between(rng: random.Random, low: int, high: int) -> int:
    return pick(rng, range(low, high + 1))


def some(rng: random.Random, options: Sequence[Item], count: int) -> list[Item]:
    return sorted(options, key=lambda _: rng.random())[:count]


def different(draw: Callable[[], Item | None], count: int, tries: int) -> list[Item]:
    """So many different questions, or as many as come up in so many tries at each. A poor draw gives None."""
    found: dict[Item, None] = {}
    for _ in progress.tracked("setting questions", range(tries * count)):
        question = draw()
        if question is not None:
            found[question] = None
        if len(found) == count:
            break
    return list(found)
