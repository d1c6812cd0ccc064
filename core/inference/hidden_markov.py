"""A model in time as a hidden Markov model (Russell & Norvig, section 14.3): a prior, transitions and likelihoods.

All the hidden variables of one time make one state of the chain.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from typing import NamedTuple, TypeAlias

import numpy as np

from probtui.core.base import limits
from probtui.core.base.numbers import Array, Real, as_fraction, is_closed_form
from probtui.core.inference.guards import require_rows
from probtui.core.inference.scan import Transitions
from probtui.core.inference.semiring import FRACTIONS, LOGS
from probtui.core.models.temporal import TemporalModel, at
from probtui.core.probability.cpd import CPD, Fixed, refuse_parameters
from probtui.core.probability.events import Is
from probtui.core.probability.evidence import SoftEvidence
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.variable import BEFORE, NOW, Variable, labels, worlds

Series: TypeAlias = Mapping[str, Array]  # each variable's observed state at each time, or UNKNOWN

_ARRAYS_HELD = 6  # each with a cell for every time and state
_SECONDS_PER_SQUARED_CELL = 2e-7  # measured with two tables a step; the fractions grow with every step
_SECONDS_PER_CLOSED_FORM = 5e-3  # the same, where sympy does the arithmetic
_QUICK_SECONDS = 0.5  # exact arithmetic is chosen if it takes no longer
LEAST_FLOAT = 1e-300  # a little above where a float starts to lose digits


class Weighing(NamedTuple):
    """Soft evidence, as a likelihood for each state of its variable."""

    source: SoftEvidence
    ratios: Sequence[Real]


class HiddenMarkovModel:
    """`asked` and everything that the next time depends on are in the state. The rest are sensors.

    It runs from the time `start` to the time `last`. A step is a time counted from `start`, and indexes the arrays.
    `fixed` holds the variables that an intervention has set. With `exact` None, it is exact if that is quick.
    """

    measured_steps: Array = np.empty(0, dtype=int)  # at which a continuous sensor is read

    def __init__(
        self,
        template: TemporalModel,
        asked: Collection[str],
        series: Series,
        last: int,
        exact: bool | None,
        soft: Sequence[Weighing] = (),
        fixed: Mapping[Variable, int] | None = None,
    ) -> None:
        limits.TIME_STEPS.check(last)
        self.template, self.asked, self.start = template, asked, template.start
        self.length = max(last - self.start + 1, 1)
        self.series = {name: states[self.start : last + 1] for name, states in series.items()}
        self.soft, self.fixed = soft, fixed or {}

        weighed = [template.timeless_name(weighing.source.variable) for weighing in soft]
        named = (name for name in (*asked, *series, *weighed) if name in template.steps)
        relevant = [name for name in template.with_ancestors(named) if name in template.steps]
        parents = {parent.name for name in relevant for parent in template.parents_at_any_time(name)}
        self.sensors = [name for name in relevant if name not in asked and _is_sensor(template, name, parents)]
        self.hidden = [name for name in relevant if name not in self.sensors]
        static = [table.name for table in template.static if table.name in parents or table.name in weighed]
        self._static = template.network.ancestral(static)

        self.variables = [template.steps[name].variable for name in self.hidden]
        self.variables += [table.variable for table in self._static]
        self.shape = [variable.size for variable in self.variables]
        self.size = math.prod(self.shape)
        limits.CHAIN_STATES.check(self.size)
        limits.PLAN_CELLS.check(_ARRAYS_HELD * self.length * self.size)

        seconds = (self.length * self.size) ** 2 * _SECONDS_PER_SQUARED_CELL * max(len(relevant) / 2, 1)
        ratios = (ratio for weighing in soft for ratio in weighing.ratios)
        if any(table.has_cells and table.cells.irrational for table in template.network) or any(
            map(is_closed_form, ratios)
        ):
            seconds += (self.length * self.size) ** 2 * _SECONDS_PER_CLOSED_FORM
        self.exact = seconds < _QUICK_SECONDS if exact is None else exact
        if self.exact:
            limits.EXACT_SECONDS.check(int(seconds), "`set arithmetic float` answers in floating point")
        self.ring = FRACTIONS if self.exact else LOGS

    # The states

    @cached_property
    def state_names(self) -> list[str]:
        return [", ".join(labels(self.variables, world)) for world in worlds(self.variables)]

    def marginal(self, distributions: Array, name: str) -> Array:
        """Distributions over the states as distributions of one hidden variable, a row each."""
        return self.marginal_at(distributions, self.hidden.index(name))

    def marginal_at(self, distributions: Array, position: int) -> Array:
        """For the variable at this place in `variables`."""
        by_variable = distributions.reshape(-1, *self.shape)
        others = tuple(axis + 1 for axis in range(len(self.shape)) if axis != position)
        return np.asarray(by_variable.sum(axis=others)) if others else by_variable

    def grouped_by(self, distribution: Array, name: str) -> Array:
        """The terms that `marginal` adds up: a row for each value of the variable."""
        by_value = np.moveaxis(distribution.reshape(self.shape), self.hidden.index(name), 0)
        return by_value.reshape(len(by_value), -1)

    # The evidence

    def step_of(self, variable: Variable) -> int:
        """What is known of a variable with no time index is known from the first step."""
        time = self.template.time_of(variable)
        return 0 if time is None else time - self.start

    def seen_at(self, step: int) -> list[Is]:
        seen = []
        for name, states in self.series.items():
            if step < len(states) and states[step] != UNKNOWN:
                seen.append(Is.state(at(self.template.steps[name].variable, self.start + step), int(states[step])))
        return seen

    def soft_at(self, step: int) -> list[Weighing]:
        return [weighing for weighing in self.soft if self.step_of(weighing.source.variable) == step]

    def fixed_at(self, step: int) -> dict[Variable, int]:
        return {variable: state for variable, state in self.fixed.items() if self.step_of(variable) == step}

    # The prior, the transitions and the likelihoods

    @cached_property
    def prior(self) -> Array:
        self._require_rows()
        tables = (*self._static, *map(self.template.first, self.hidden))
        joint = multiplied(self._factor(self._as_set(table, 0)) for table in tables)
        return joint.onto([at(variable, self.start) for variable in self.variables]).values.ravel()

    @cached_property
    def transitions(self) -> Transitions:
        set_steps = {self.step_of(variable) for variable in self.fixed}
        tables = [self.template.steps[name] for name in self.hidden]
        special = {
            step - 1: self._transition([self._as_set(table, step) for table in tables])
            for step in set_steps
            if 0 < step < self.length
        }
        return Transitions(self._transition(tables), special)

    def _transition(self, tables: Sequence[CPD]) -> Array:
        before = [Variable(variable.name.removesuffix(NOW) + BEFORE, variable.states) for variable in self.variables]
        factors = [self._factor(table) for table in tables]
        for old, new in list(zip(before, self.variables))[len(self.hidden) :]:  # with no time index, it stays as it is
            factors.append(Factor([old, new], np.identity(new.size, dtype=int)))
        return multiplied(factors).onto([*before, *self.variables]).values.reshape(self.size, self.size)

    @cached_property
    def likelihoods(self) -> Array:
        """For each step and state, the probability of the evidence at that step. It is in the ring's arithmetic."""
        ring = self.ring
        unseen = np.ones(self.size, dtype=int)
        by_sensor = []
        for name, states in self.series.items():
            by_state = ring.weights(np.vstack([self.sensor_model(name), unseen]))  # UNKNOWN picks the last row
            to_the_end = np.pad(states, (0, self.length - len(states)), constant_values=UNKNOWN)
            by_sensor.append(by_state.T.take(to_the_end, axis=1).T)
        found = reduce(ring.times, by_sensor or [np.full((self.length, self.size), ring.weights(unseen), order="F")])
        for step in {self.step_of(variable) for variable in self._softened_or_set()}:
            if step < self.length:
                found[step] = self._likelihood_at(step)
        return found

    def _softened_or_set(self) -> Iterator[Variable]:
        yield from (weighing.source.variable for weighing in self.soft)
        yield from self.fixed

    def _likelihood_at(self, step: int) -> Array:
        """At a step with soft evidence or an intervention: Σₓ P(x | state) · weight(x), for each variable."""
        weights: dict[Variable, Array] = {}
        for event in self.seen_at(step):
            weights[event.variable] = np.identity(event.variable.size, dtype=int)[event.states[0]]
        for source, ratios in self.soft:
            if self.step_of(source.variable) == step:
                fractions = np.array([ratio if is_closed_form(ratio) else as_fraction(ratio) for ratio in ratios])
                weights[source.variable] = weights.get(source.variable, 1) * fractions

        ring = self.ring
        likelihood = ring.weights(np.ones(self.size, dtype=int))
        for variable, weight in weights.items():
            name, by_value = self.template.timeless_name(variable), ring.weights(weight)
            if variable in self.fixed and name in self.sensors:  # once it is set, it tells nothing of the state
                by_state = by_value[[self.fixed[variable]]]
            else:
                by_state = ring.plus.reduce(ring.times(by_value[:, None], ring.weights(self.sensor_model(name))))
            likelihood = ring.times(likelihood, by_state)
        return likelihood

    def sensor_model(self, name: str) -> Array:
        """P(variable | state), with a row for each of the variable's values."""
        if name in self.sensors:
            table = self.template.steps[name]
            seen, factor = table.variable, self._factor(table)
        else:  # it is part of the state, so it is seen without error
            table = self.template.steps.get(name) or self.template.network[name]
            seen = Variable("\0seen", table.variable.states)
            factor = Factor([table.variable, seen], np.identity(seen.size, dtype=int))
        return factor.onto([seen, *self.variables]).values.reshape(seen.size, self.size)

    def _as_set(self, table: CPD, step: int) -> CPD:
        """The table at that step, where an intervention may have taken its place."""
        state = self.fixed.get(at(table.variable, self.start + step))
        return table if state is None else Fixed(table.variable, state)

    def _factor(self, table: CPD) -> Factor:
        refuse_parameters([table], "a chain")
        if self.exact or self.has_tiny_cells:
            return Factor.of(table)
        return Factor(table.family, table.cells.floats)

    @cached_property
    def has_tiny_cells(self) -> bool:
        """Whether a product of cells could be too small for a float. They then go from fractions to logarithms."""
        refuse_parameters(self._tables, "a chain")
        exact_cells = [table.cells for table in self._tables if not table.cells.inexact]
        least = (float(cells.floats.min(where=cells.filled != 0, initial=1)) for cells in exact_cells)
        return math.prod(least) < LEAST_FLOAT

    @cached_property
    def _tables(self) -> list[CPD]:
        tables = list(self._static)
        for name in (*self.hidden, *self.sensors):
            tables += [self.template.steps[name], self.template.first(name)]
        return tables

    def _require_rows(self) -> None:
        """Every state that can ever occur does so within as many steps as there are states, after any intervention."""
        template = self.template
        if all(table.cells.holes is None for table in self._tables):
            return
        last = min(self.length - 1, max(map(self.step_of, self._softened_or_set()), default=0) + self.size)
        network = template.unrolled(self.start + last)
        for variable, state in self.fixed.items():
            if self.step_of(variable) <= last:
                network = network.intervened(variable, state)
        names = [f"{name}[{self.start + step}]" for name in self.asked for step in range(last + 1)]
        names += [f"{name}[{self.start + step}]" for name in self.series for step in range(1, last + 1)]
        names += [event.variable.name for event in self.seen_at(0)]
        names += [weighing.source.variable.name for weighing in self.soft]
        require_rows(network, (), network.ancestral(names))


def _is_sensor(template: TemporalModel, name: str, parents: set[str]) -> bool:
    """Nothing depends on a sensor, and it has the same table at every time."""
    has_child = any(name + index in parents for index in template.indexes)
    return not has_child and template.starts_like_a_step(name)
