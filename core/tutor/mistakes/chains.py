"""The usual mistakes in the time that a Markov chain takes to reach a goal, and in its chance of getting there."""

from collections.abc import Iterator, Sequence

from probtui.core.base.numbers import difference, is_infinite, total
from probtui.core.probability.conditional import Row
from probtui.core.tutor.mistakes.mistake import WrongAnswer


def miscounted_times(right: Sequence[Row]) -> Iterator[WrongAnswer]:
    def shifted(steps: int) -> list[Row]:
        return [Row(key, time if time == 0 or is_infinite(time) else total((time, steps))) for key, time in right]

    yield WrongAnswer("step-miscounted", "That is one step too many: the start is no step.", shifted(1))
    yield WrongAnswer("step-miscounted", "That is one step too few: the step that arrives counts too.", shifted(-1))


def never_reached(right: Sequence[Row]) -> WrongAnswer:
    rows = [Row(key, difference(1, chance)) for key, chance in right]
    return WrongAnswer("complement", "That is the probability of the opposite: of not getting there.", rows)
