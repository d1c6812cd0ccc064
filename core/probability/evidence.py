"""What a query can be given, besides events: soft evidence, measurements and interventions."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeAlias

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.immutable import immutable
from probtui.core.base.numbers import (
    Array,
    Number,
    board_text,
    difference,
    is_formula,
    is_rational,
    read_number,
    terminating_text,
    total,
)
from probtui.core.base.words import counted, listed, spelled
from probtui.core.probability.events import Event, Is
from probtui.core.probability.observations import NAMED_ONE_BY_ONE, at_time
from probtui.core.probability.variable import Variable, split_time

LARGEST_VALUE = 1e100  # of a measurement, so that a sum of squares cannot overflow
_LONGEST_DECIMAL = 11  # characters; a number that needs more is written as a fraction


@immutable(eq=True)
class Likelihood:
    """Pearl's virtual evidence: the chance of some report in each state. Only the ratios count."""

    variable: Variable
    ratios: tuple[Number, ...]

    def __post_init__(self) -> None:
        variable = self.variable
        if len(self.ratios) != variable.size:
            raise ProbError(
                f"a likelihood of {variable.name} needs {counted(variable.size, 'number')}, not {len(self.ratios)}",
                f"one each for {listed(variable.states)}",
            )
        if any(not is_formula(ratio) and ratio < 0 for ratio in self.ratios):
            raise ProbError("a likelihood cannot be negative")
        if all(ratio == 0 for ratio in self.ratios):
            raise ProbError(f"this report is impossible in every state of {variable.name}")

    def __str__(self) -> str:
        return f"{spelled(self.variable.name)} likelihood {as_list(self.ratios)}"


@immutable(eq=True)
class Jeffrey:
    """Jeffrey's rule: with all the other evidence, each of these cases is to have this probability.

    The cases divide up the variable's states: one state each, or some events and what they leave.
    """

    cases: tuple[Is, ...]
    chances: tuple[Number, ...]

    @staticmethod
    def of(variable: Variable, chances: tuple[Number, ...]) -> "Jeffrey":
        return Jeffrey(tuple(Is.state(variable, state) for state in range(variable.size)), chances)

    @staticmethod
    def of_events(variable: Variable, chances: Mapping[Is, Number]) -> "Jeffrey":
        """From the chances of some events on one variable. Any states that they leave share what remains."""
        named = [state for case in chances for state in case.states]
        typed = listed(f"P({case}) = {_as_typed(chance)}" for case, chance in chances.items())
        if len(set(named)) < len(named):
            raise ProbError(f"{typed} overlap", f"give each state its chance: P({spelled(variable.name)}) = <…>")
        rest, remainder = Is(variable, named).complement(), difference(1, total(chances.values()))
        is_too_much = not is_formula(remainder) and remainder < 0
        if is_too_much or (remainder != 0 and not rest.states):
            raise ProbError(f"{typed} cannot hold together: the chances of {variable.name} must sum to 1")
        pairs = [*chances.items(), (rest, remainder)] if rest.states else list(chances.items())
        if len(chances) > 1 and len(pairs) == variable.size:
            pairs.sort(key=lambda pair: pair[0].states)
        return Jeffrey(tuple(case for case, _ in pairs), tuple(chance for _, chance in pairs))

    @property
    def variable(self) -> Variable:
        return self.cases[0].variable

    @property
    def is_by_state(self) -> bool:
        return [case.states for case in self.cases] == [(state,) for state in range(self.variable.size)]

    def __str__(self) -> str:
        if self.is_by_state:
            return f"P({spelled(self.variable.name)}) = {as_list(self.chances)}"
        stated = list(zip(self.cases, self.chances))[: max(len(self.cases) - 1, 1)]  # the last is what remains
        return ", ".join(f"P({case}) = {_as_typed(chance)}" for case, chance in stated)


@immutable(eq=True)
class Measurement:
    """The value of a continuous variable. It has a density, and no probability."""

    variable: Variable
    value: Number

    def __post_init__(self) -> None:
        if not is_formula(self.value) and not -LARGEST_VALUE <= self.value <= LARGEST_VALUE:
            raise ProbError(f"{board_text(self.value)} is too large for a measurement")

    def __str__(self) -> str:
        return f"{spelled(self.variable.name)}={_as_typed(self.value)}"


class Measurements:
    """Those of one variable over time. They are kept in an array, so that a million take little room."""

    def __init__(self, timeless: Variable, values: Array) -> None:
        """`values` is indexed by time. Each is a Number, a numeral still to be read, or None if there is none."""
        self.timeless = timeless
        self.times = np.flatnonzero(np.not_equal(values, np.array(None)))
        self.values = values[: self.times.max(initial=-1) + 1]
        self.variable = at_time(timeless, len(self.values) - 1)

    @staticmethod
    def among(soft: Iterable["SoftEvidence"], timeless: Variable) -> "Measurements":
        """All that is measured of the variable, whether in a series or a time at a time."""
        soft = list(soft)
        found = (item for item in soft if isinstance(item, Measurements) and item.timeless == timeless)
        series = next(found, Measurements(timeless, np.empty(0, dtype=object)))
        for item in soft:
            time = series.time_of(item.variable)
            if isinstance(item, Measurement) and time is not None:
                series = series.with_values(time, np.array([item.value], dtype=object))
        return series

    @cached_property
    def floats(self) -> Array:
        """By time, with NaN where there is no measurement."""
        return self.values.astype(float)

    def value(self, time: int) -> Number | None:
        value: Number | str | None = self.values[time] if time < len(self.values) else None
        return read_number(value) if isinstance(value, str) else value

    def time_of(self, variable: Variable) -> int | None:
        """None if it is no time of this series' variable."""
        timed = split_time(variable.name)
        return timed[1] if timed and timed[0] == self.timeless.name else None

    def about(self, variable: Variable) -> list[Measurement]:
        time = self.time_of(variable)
        value = None if time is None else self.value(time)
        return [] if value is None else [Measurement(variable, value)]

    def with_values(self, start: int, values: Array) -> "Measurements":
        stop = start + len(values)
        limits.TIME_STEPS.check(stop)
        new = np.full(max(stop, len(self.values)), None)
        new[: len(self.values)] = self.values
        new[start:stop] = values
        return Measurements(self.timeless, new)

    def without_times(self, start: int, stop: int | None) -> "Measurements":
        new = self.values.copy()
        new[start:stop] = None
        return Measurements(self.timeless, new)

    def between(self, start: int, stop: int | None) -> "Measurements":
        earlier_dropped = self.without_times(0, start)
        return earlier_dropped if stop is None else earlier_dropped.without_times(stop, None)

    def without(self, measurement: Measurement) -> "Measurements":
        time = self.time_of(measurement.variable)
        return self if time is None else self.without_times(time, time + 1)

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[Measurement]:
        for time in self.times.tolist():
            yield from self.about(at_time(self.timeless, time))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Measurements) or self.variable != other.variable:
            return False
        return self is other or list(self) == list(other)

    def __hash__(self) -> int:
        return hash(self.variable)

    def __str__(self) -> str:
        return ", ".join(self.summary())

    def summary(self) -> list[str]:
        """Each one, but a long series by its times alone."""
        if len(self) > NAMED_ONE_BY_ONE:
            return [f"{self.timeless.name}[{self.times[0]}..{self.times[-1]}]"]
        return list(map(str, self))

    def typed(self) -> str:
        """As `observe` takes it."""
        start = int(self.times[0])
        values = (self.value(time) for time in range(start, len(self.values)))
        texts = ", ".join("?" if value is None else _as_typed(value) for value in values)
        return f"{spelled(self.timeless.name)}[{start}..{len(self.values) - 1}] = [{texts}]"


@immutable(eq=True)
class Intervention:
    """Pearl's do(X=x): the variable is set, whatever its causes. With no state, it is set to each in turn."""

    variable: Variable
    state: int | None = None
    value: Number | None = None  # for a continuous variable, whose state is always 0

    def __str__(self) -> str:
        if self.value is not None:
            return f"do({Measurement(self.variable, self.value)})"
        if self.state is None:
            return f"do({spelled(self.variable.name)})"
        return f"do({Is.state(self.variable, self.state)})"


SoftEvidence: TypeAlias = Likelihood | Jeffrey | Measurement | Measurements
Evidence: TypeAlias = Event | SoftEvidence


def one_by_one(soft: Iterable[SoftEvidence]) -> Iterator[SoftEvidence]:
    """With each series taken apart."""
    for item in soft:
        if isinstance(item, Measurements):
            yield from item
        else:
            yield item


def typed_form(item: SoftEvidence) -> str:
    """As `observe` takes it."""
    return item.typed() if isinstance(item, Measurements) else str(item)


def as_list(numbers: tuple[Number, ...]) -> str:
    return f"<{', '.join(map(_as_typed, numbers))}>"


def _as_typed(number: Number) -> str:
    decimal = terminating_text(number) if is_rational(number) else None
    return decimal if decimal and len(decimal) <= _LONGEST_DECIMAL else board_text(number)
