"""The E step for a model in time (Russell & Norvig, section 20.3.3): expected counts, by forward–backward.

Every time shares the same tables, so each table's counts are added up over the times.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ImpossibleError
from probtui.core.base.numbers import Array
from probtui.core.inference.forward_backward import backward, forward
from probtui.core.inference.hidden_markov import HiddenMarkovModel, Series
from probtui.core.inference.scaled_floats import SCALED_FLOATS, can_be_scaled, is_unaffected_by_raising
from probtui.core.inference.scan import Transitions, scan
from probtui.core.inference.semiring import Semiring
from probtui.core.learning.em import Parameters, Statistics
from probtui.core.models.temporal import TemporalModel, at
from probtui.core.probability.cells import Cells, FloatCells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.factor import Factor
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.variable import BEFORE, NOW, Variable

_PAIR_CELLS = 200_000  # of the posteriors of pairs of states, held at once
_WORK_OF_A_PAIR = 30  # of states at one time, in the cells of a batch
_WORK_OF_A_CHAIN = 600_000  # of setting one up


class Smoothing(NamedTuple):
    """What forward–backward finds."""

    chain: HiddenMarkovModel
    states: Array  # γₜ(i) = P(Xₜ = i | all of its sequence), with a row for each step
    pairs: Array  # Σₜ ξₜ(i, j), where ξₜ(i, j) = P(Xₜ₋₁ = i, Xₜ = j | all of its sequence)
    log_likelihood: float


class Sequences:
    """The sequences are laid end to end, with one step between each two, so that a single scan does them all."""

    def __init__(self, template: TemporalModel, sequences: Mapping[str, Series]) -> None:
        """Each sequence has a name, and a series of one length for each of the same variables."""
        self.template, self.names = template, list(sequences)
        self.observed = list(sequences[self.names[0]])
        lengths = np.array([len(series[self.observed[0]]) for series in sequences.values()])
        ends = np.cumsum(lengths + 1) - 1
        self.first_steps, self.breaks = ends - lengths, ends[:-1]
        self.length, self.times = int(ends[-1]), int(lengths.sum())
        self._series = {}
        for name in self.observed:
            pieces = [np.append(series[name], UNKNOWN) for series in sequences.values()]
            self._series[name] = np.concatenate([np.full(template.start, UNKNOWN), *pieces])

        chain = self._chain(template, exact=False)
        self.size = chain.size
        self.work = self.length * self.size**2 * _WORK_OF_A_PAIR + _WORK_OF_A_CHAIN
        names = {variable.name for variable in chain.variables}
        names.update(name + NOW for name in chain.sensors)
        names.update(template.first(name).name for name in chain.hidden if not template.starts_like_a_step(name))
        self.families = {table.name: table.family for table in template.network if table.name in names}

    def expect(self, parameters: Parameters) -> Statistics:
        chain, states, pairs, log_likelihood = self.smooth(parameters.tables)
        template, now = self.template, chain.variables
        before = [Variable(variable.name.removesuffix(NOW) + BEFORE, variable.states) for variable in now]
        moves = Factor([*before, *now], pairs.reshape(chain.shape * 2))
        first = states[self.first_steps].sum(axis=0).reshape(chain.shape)
        starts = Factor([at(variable, template.start) for variable in now], first)

        counts = {name: np.zeros(table.shape, table.dtype) for name, table in parameters.tables.items()}
        for variable in now[len(chain.hidden) :]:  # those that do not change over time
            counts[variable.name] += starts.onto(self.families[variable.name]).values
        for name in chain.hidden:
            step, opening = template.steps[name], template.first(name)
            counts[step.name] += moves.onto(step.family).values
            used_first = step if template.starts_like_a_step(name) else opening
            counts[used_first.name] += starts.onto(opening.family).values
        for name in chain.sensors:
            counts[name + NOW] += _sensor_counts(chain, states, name, parameters.tables[name + NOW])
        return Statistics(counts, {}, log_likelihood)

    def smooth(self, tables: Mapping[str, Array]) -> Smoothing:
        chain = self._chain_with(tables)
        if not chain.exact and can_be_scaled(chain.likelihoods):
            with suppress(ImpossibleError):  # raised moves can put off a dead end, so logarithms are to say where it is
                return self._forward_backward(chain, np.exp(chain.likelihoods), SCALED_FLOATS)
        return self._forward_backward(chain, chain.likelihoods, chain.ring)

    def _chain_with(self, tables: Mapping[str, Array]) -> HiddenMarkovModel:
        exact = next(iter(tables.values())).dtype == object
        current = {
            name: CPD(family[-1], family[:-1], Cells.of(tables[name]) if exact else FloatCells(tables[name]))
            for name, family in self.families.items()
        }
        return self._chain(self.template.with_network(self.template.network.replacing(current)), exact)

    def _forward_backward(self, chain: HiddenMarkovModel, likelihoods: Array, ring: Semiring) -> Smoothing:
        size = chain.size
        prior, transition, likelihoods = self._joined(chain, chain.transitions.usual, likelihoods, ring)
        transitions = Transitions(transition, {})

        predicted = scan(forward, prior, likelihoods, transitions, ring)
        filtered = ring.times(predicted, likelihoods)
        self._refuse_dead_ends(filtered == ring.zero)
        later = scan(backward, ring.message(np.ones(len(prior), dtype=int)), likelihoods[::-1], transitions, ring)[::-1]

        joint = ring.times(filtered, later)
        if ring is SCALED_FLOATS and not is_unaffected_by_raising(joint):
            return self._forward_backward(chain, chain.likelihoods, chain.ring)
        pairs = _pair_posteriors(filtered, transition, ring.times(likelihoods, later), ring)[:size, :size]
        log_likelihood = self._log_likelihood(filtered[:, :size], predicted[:, :size], ring)
        return Smoothing(chain, ring.normalised(joint)[:, :size], pairs, log_likelihood)

    def _log_likelihood(self, filtered: Array, predicted: Array, ring: Semiring) -> float:
        """Σₜ ln P(eₜ | e₁:ₜ₋₁), where each is the share of the prediction that agrees with the evidence."""
        kept = ring.plus.reduce(np.delete(filtered, self.breaks, axis=0), axis=1)
        whole = ring.plus.reduce(np.delete(predicted, self.breaks, axis=0), axis=1)
        return float(ring.logarithms(ring.divide(kept, whole)).sum())

    def _chain(self, template: TemporalModel, exact: bool) -> HiddenMarkovModel:
        last = template.start + self.length - 1
        chain = HiddenMarkovModel(template, (), self._series, last, exact)
        return chain if chain.variables else HiddenMarkovModel(template, self.observed, self._series, last, exact)

    def _joined(
        self, chain: HiddenMarkovModel, transition: Array, likelihoods: Array, ring: Semiring
    ) -> tuple[Array, Array, Array]:
        """Between two sequences the chain is in one further state, to which all lead, and which leads to the prior."""
        prior = chain.prior
        if len(self.breaks):
            prior = np.append(prior, 0)
            transition = np.vstack([np.column_stack([transition, np.ones(chain.size, dtype=int)]), prior])
            likelihoods = np.column_stack([likelihoods, ring.weights(np.zeros(self.length, dtype=int))])
            likelihoods[self.breaks] = ring.weights(np.append(np.zeros(chain.size, dtype=int), 1))
        return ring.message(prior), ring.weights(transition), likelihoods

    def _refuse_dead_ends(self, is_ruled_out: Array) -> None:
        dead_ends = np.flatnonzero(is_ruled_out.all(axis=1))
        if not dead_ends.size:
            return
        step = int(dead_ends[0])
        sequence, time = self.place_of(step)
        seen = ", ".join(f"{name}={state}" for name, state in self.seen_at(step).items())
        place = f"time {time} of the sequence {sequence}" if len(self.breaks) else f"time {time}"
        raise ImpossibleError(
            f"the starting tables give probability 0 to {seen} at {place}, after what came before",
            "EM cannot begin from there: put a small number in place of a 0",
        )

    @property
    def steps(self) -> Array:
        """Those that are in some sequence, and not between two."""
        return np.delete(np.arange(self.length), self.breaks)

    def place_of(self, step: int) -> tuple[str, int]:
        """The sequence that a step is in, and its time there."""
        sequence = int(np.searchsorted(self.breaks, step))
        return self.names[sequence], self.template.start + step - int(self.first_steps[sequence])

    def seen_at(self, step: int) -> dict[str, str]:
        steps = self.template.steps
        states = {name: series[self.template.start + step] for name, series in self._series.items()}
        return {name: steps[name].variable.states[state] for name, state in states.items() if state != UNKNOWN}


def _pair_posteriors(filtered: Array, transition: Array, from_now_on: Array, ring: Semiring) -> Array:
    """Σₜ ξₜ(i, j), where ξₜ(i, j) ∝ P(Xₜ₋₁ = i | e₁:ₜ₋₁) P(j | i) P(the evidence from t on | Xₜ = j)."""
    pairs = np.zeros(transition.size, dtype=object if ring.is_exact else float)
    at_once = max(_PAIR_CELLS // transition.size, 1)
    for step in range(0, len(filtered) - 1, at_once):
        ends = from_now_on[step + 1 : step + 1 + at_once, None, :]
        joint = ring.times(ring.times(filtered[step : step + len(ends), :, None], transition), ends)
        pairs += ring.normalised(joint.reshape(len(ends), -1)).sum(axis=0)
    return pairs.reshape(transition.shape)


def _sensor_counts(chain: HiddenMarkovModel, states: Array, name: str, table: Array) -> Array:
    """At a time with a gap, each reading gets the share that the present table expects of it."""
    sensor, readings = chain.template.steps[name], chain.series[name]

    def parents_where(reading: int) -> Array:
        total = states[readings == reading].sum(axis=0).reshape(chain.shape)
        return Factor(chain.variables, total).onto(sensor.parents).values

    seen = np.stack([parents_where(reading) for reading in range(sensor.variable.size)], axis=-1)
    return np.asarray(seen + parents_where(UNKNOWN)[..., None] * table)
