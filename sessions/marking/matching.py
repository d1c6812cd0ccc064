"""Deciding which of a submission's lines answers which of the key's questions."""

from collections.abc import Sequence
from typing import NamedTuple


class Candidate(NamedTuple):
    """A line that could answer these questions, since one spelling may be asked again under other evidence."""

    questions: Sequence[int]  # their places in the key, in order
    likely: Sequence[int]  # those of them that, in the key, follow the same `observe` or the like as the line does
    is_blank: bool


def match(lines: Sequence[Candidate]) -> list[int]:
    """A question for each line. How a line is answered plays no part, so that trying several answers cannot pay."""
    chosen = {place: line.questions[0] for place, line in enumerate(lines) if len(line.questions) == 1}

    def give(place: int, questions: Sequence[int], taken: set[int]) -> None:
        free = [question for question in questions if question not in taken]
        if free and place not in chosen:
            chosen[place] = free[0]

    for place, line in enumerate(lines):  # first, one that follows the same `observe`
        give(place, line.likely, set(chosen.values()))
    for place, line in enumerate(lines):  # or else the next that no line has
        give(place, line.questions, set(chosen.values()))
    for place, line in enumerate(lines):  # or one that is only left open, as when an answer is added below its `?`
        give(place, line.questions, {question for other, question in chosen.items() if not lines[other].is_blank})
    return [chosen.get(place, (line.likely or line.questions)[-1]) for place, line in enumerate(lines)]
