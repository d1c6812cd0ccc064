"""Filtering, smoothing and Viterbi. All the hidden variables of one time make one state of a Markov chain."""

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits, progress
from probtui.core.base.errors import ImpossibleError
from probtui.core.base.graph import reach
from probtui.core.base.numbers import Array, Number, from_log, product
from probtui.core.inference.guards import require_rows
from probtui.core.models.temporal import BEFORE, NOW, TemporalModel, at
from probtui.core.probability.cpd import CPD, refuse_parameters
from probtui.core.probability.factor import Factor, multiplied
from probtui.core.probability.variable import Variable, labels, worlds

Series = Mapping[str, Array]  # each variable's observed state at each time; −1 where it is not known


class Semiring(NamedTuple):
    times: np.ufunc
    plus: np.ufunc
    divide: np.ufunc
    one: int
    zero: float


FRACTIONS = Semiring(np.multiply, np.add, np.true_divide, 1, 0)
LOGS = Semiring(np.add, np.logaddexp, np.subtract, 0, -np.inf)  # no run of evidence can make these underflow


def scan(start: Array, transition: Array, likelihoods: Array, ring: Semiring) -> Array:
    """Each time's message before its own evidence: m[t+1] = (m[t] ⊙ likelihoods[t]) T, up to a constant.

    A long sequence is cut into blocks that advance side by side, so there are about √n calls into numpy, not n.
    """
    (length, size), exact = likelihoods.shape, likelihoods.dtype == object
    blocks = 1 if exact or size > 6 or length < 1000 else math.isqrt(length)
    span = -(-length // blocks)
    evidence = np.resize(likelihoods, (blocks, span, size))

    def advance(messages: Array, seen: Array) -> Array:
        return np.asarray(ring.plus.reduce(ring.times(ring.times(messages, seen)[..., None], transition), axis=-2))

    def scaled(messages: Array) -> Array:
        top = messages.max(axis=-1, keepdims=True)
        return np.asarray(ring.divide(messages, np.where(top == ring.zero, ring.one, top)))

    starts = [start]
    if blocks > 1:
        across = np.where(
            np.identity(size), ring.one, ring.zero
        )  # from each state at a block's start to each at its end
        for step in range(span):
            across = advance(across, evidence[:, step, None])
        for block in across[:-1]:
            starts.append(scaled(ring.plus.reduce(ring.times(starts[-1][:, None], block), axis=0)))
    found, messages = np.empty_like(evidence), np.array(starts)
    for step in range(span):
        found[:, step], messages = messages, scaled(advance(messages, evidence[:, step]))
        progress.report("stepping through time", step, span)
    return found.reshape(-1, size)[:length]


class Chain:
    """`asked` and everything that the next time depends on are in the state. The rest are sensors."""

    def __init__(
        self, template: TemporalModel, asked: Collection[str], series: Series, last: int, exact: bool | None
    ) -> None:
        """It runs to the time `last`. Its arrays count steps from `start`, the first time."""
        limits.TIME_STEPS.check(last)
        self.start, length = template.start, max(last - template.start + 1, 1)
        series = {name: states[self.start : last + 1] for name, states in series.items()}
        steps, network = template.steps, template.network
        relevant = _relevant(template, [*asked, *series])
        parents = {
            parent for name in relevant for table in (steps[name], template.first(name)) for parent in table.scope[:-1]
        }
        self.sensors = [
            name
            for name in relevant
            if name not in asked
            and parents.isdisjoint((name + NOW, name + BEFORE, f"{name}[{self.start}]"))
            and template.starts_like_a_step(name)
        ]
        self.hidden = [name for name in relevant if name not in self.sensors]
        static = network.ancestral(table.name for table in template.static if table.name in parents)
        self.variables = [*(steps[name].variable for name in self.hidden), *(table.variable for table in static)]
        self.shape, self.length, self.series = [variable.size for variable in self.variables], length, series
        self.size, self.asked = math.prod(self.shape), asked
        limits.CHAIN_STATES.check(self.size)
        limits.PLAN_CELLS.check(6 * length * self.size)
        self.seconds = (length * self.size) ** 2 * 2e-7 * max(len(relevant) / 2, 1)
        self.exact = self.seconds < 0.5 if exact is None else exact
        limits.EXACT_SECONDS.check(int(self.seconds * self.exact), "`set arithmetic float` answers in floating point")
        self.ring, self._template, self._static = FRACTIONS if self.exact else LOGS, template, static

    def _factor(self, table: CPD) -> Factor:
        refuse_parameters([table], "a chain")
        return Factor.of(table) if self.exact else Factor(table.family, table.cells.floats)

    def _require_rows(self) -> None:
        """Every state that can ever occur does so within as many steps as there are states."""
        template, last = self._template, min(self.length - 1, self.size)
        tables = [
            *self._static,
            *(t for name in (*self.hidden, *self.sensors) for t in (template.steps[name], template.first(name))),
        ]
        if any(table.cells.holes is not None for table in tables):
            network = template.unrolled(self.start + last)
            names = [f"{name}[{self.start + step}]" for name in self.asked for step in range(last + 1)]
            names += [
                f"{name}[{self.start + step}]"
                for name, seen in self.series.items()
                for step in range(last + 1)
                if step or (seen[:1] >= 0).any()
            ]
            require_rows(network, (), network.ancestral(names))

    def _in_ring(self, chances: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(chances * np.array(Fraction(1)) if self.exact else np.log(chances.astype(float)))

    @cached_property
    def initial(self) -> Array:
        self._require_rows()
        factors = map(self._factor, (*self._static, *map(self._template.first, self.hidden)))
        return multiplied(factors).onto([at(variable, self.start) for variable in self.variables]).values.ravel()

    @cached_property
    def transition(self) -> Array:
        """A variable with no time index keeps its state."""
        before = [Variable(v.name.removesuffix(NOW) + BEFORE, v.states) for v in self.variables]
        factors = [self._factor(self._template.steps[name]) for name in self.hidden]
        factors += [
            Factor(pair, np.identity(pair[0].size, dtype=int))
            for pair in list(zip(before, self.variables))[len(self.hidden) :]
        ]
        return multiplied(factors).onto([*before, *self.variables]).values.reshape(self.size, self.size)

    @cached_property
    def likelihoods(self) -> Array:
        """For each time and state, the probability of what was seen then."""
        found = self._in_ring(np.ones((self.length, self.size), dtype=int))
        for name, states in self.series.items():
            variable = self._template.steps[name].variable
            seen = Variable("\0seen", variable.states) if name in self.hidden else variable
            factor = (
                Factor([variable, seen], np.identity(seen.size, dtype=int))
                if name in self.hidden
                else self._factor(self._template.steps[name])
            )
            by_state = factor.onto([seen, *self.variables]).values.reshape(seen.size, self.size)
            states = states[: self.length]
            with_unseen = self._in_ring(np.vstack([by_state, np.ones(self.size, dtype=int)]))
            found[: len(states)] = self.ring.times(found[: len(states)], with_unseen[states])
        return found

    def _distributions(self, messages: Array) -> Array:
        weights = messages if self.exact else np.exp(messages - messages.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    @cached_property
    def _forward(self) -> tuple[Array, Array]:
        before = scan(self._in_ring(self.initial), self._in_ring(self.transition), self.likelihoods, self.ring)
        after = self.ring.times(before, self.likelihoods)
        if (dead := np.flatnonzero(after.max(axis=1) == self.ring.zero)).size:
            raise self._impossible_at(int(dead[0]))
        return before, after

    def _impossible_at(self, step: int) -> ImpossibleError:
        return ImpossibleError(
            f"the observations are impossible from step {self.start + step}: "
            f"{self.seen_at(step)} cannot follow those before"
        )

    def refuse_impossible(self) -> None:
        """Follow only which states are possible, as the bits of an integer. That is far quicker than filtering."""
        allowed = self.likelihoods != self.ring.zero
        if self.initial.all() and self.transition.all() and allowed.any(axis=1).all():
            return
        successors = _as_bits(self.transition != 0)

        @cache
        def after(states: int) -> int:
            return reduce(or_, (bits for state, bits in enumerate(successors) if states >> state & 1))

        (possible,) = _as_bits(self.initial[None] != 0)
        for step, agreeing in enumerate(_as_bits(allowed)):
            if not possible & agreeing:
                raise self._impossible_at(step)
            possible = after(possible & agreeing)

    def since(self, time: int) -> "Chain":
        """The chain from that time on, with the times before it summed out."""
        skipped = time - self.start
        if not skipped:
            return self
        later = Chain.__new__(Chain)
        vars(later).update({name: value for name, value in vars(self).items() if not hasattr(Chain, name)})
        later.start, later.length = time, self.length - skipped
        later.series = {name: states[skipped:] for name, states in self.series.items()}
        later.initial = self.predicted[skipped]
        return later

    def observations(self, most: int) -> dict[str, list[str]]:
        labelled = {name: (*self._template.steps[name].variable.states, "?") for name in self.series}
        return {
            name: [labelled[name][state] for state in states[:most].tolist()] for name, states in self.series.items()
        }

    def seen_at(self, time: int) -> str:
        seen = (
            (self._template.steps[name].variable, states[time])
            for name, states in self.series.items()
            if time < len(states)
        )
        return ", ".join(
            f"{at(variable, self.start + int(time)).name}={variable.states[state]}"
            for variable, state in seen
            if state >= 0
        )

    @cached_property
    def predicted(self) -> Array:
        return self._distributions(self._forward[0])

    @cached_property
    def filtered(self) -> Array:
        return self._distributions(self._forward[1])

    @cached_property
    def _backward(self) -> Array:
        ones = self._in_ring(np.ones(self.size, dtype=int))
        return scan(ones, self._in_ring(self.transition).T, self.likelihoods[::-1], self.ring)[::-1]

    @cached_property
    def backward(self) -> Array:
        """P(later evidence | state), scaled to sum to 1."""
        return self._distributions(self._backward)

    @cached_property
    def smoothed(self) -> Array:
        return self._distributions(self.ring.times(self._forward[1], self._backward))

    def chances_at(self, time: int) -> Array:
        return np.asarray(self.likelihoods[time] if self.exact else np.exp(self.likelihoods[time]))

    @cached_property
    def _best(self) -> tuple[Array, Array]:
        """The weight of the best path to each state, up to a constant for each time, and the back-pointers."""
        transition, ring = self._in_ring(self.transition), self.ring._replace(plus=np.maximum)
        best = ring.times(scan(self._in_ring(self.initial), transition, self.likelihoods, ring), self.likelihoods)
        return best, np.column_stack([ring.times(best, column).argmax(axis=1) for column in transition.T])

    @property
    def pointers(self) -> Array:
        """For each state at time t + 1, the state at t on its best path."""
        return self._best[1]

    @cached_property
    def best_weights(self) -> Array:
        """P(best path to the state, evidence so far). For showing, so only for a short sequence."""
        rows = [self.initial * self.chances_at(0)]
        for time in range(1, self.length):
            rows.append((rows[-1][:, None] * self.transition).max(axis=0) * self.chances_at(time))
        return np.array(rows)

    @cached_property
    def path(self) -> list[int]:
        _ = self._forward  # refuses impossible evidence
        path = [int(self._best[0][-1].argmax())]
        for pointers in self.pointers[-2::-1].tolist() if self.length > 1 else ():
            path.append(pointers[path[-1]])
        return path[::-1]

    @cached_property
    def has_tie(self) -> bool:
        """Whether another path is as good as `path`."""
        best, moves = self._best[0], self._in_ring(self.transition)[:, self.path[1:]].T
        scores = np.vstack([self.ring.times(best[:-1], moves), best[-1:]])
        top = scores.max(axis=1, keepdims=True)
        return bool(((scores >= (top if self.exact else top - 1e-12)).sum(axis=1) > 1).any())

    @cached_property
    def path_probability(self) -> Number:
        """Given the evidence. Each time's factor is over the chance of its observation given those before."""
        path, ring = np.array(self.path), self.ring
        moves = np.concatenate(
            [self._in_ring(self.initial)[path[:1]], self._in_ring(self.transition)[path[:-1], path[1:]]]
        )
        before, after = (ring.plus.reduce(messages, axis=1) for messages in self._forward)
        factors = ring.divide(
            ring.times(moves, self.likelihoods[np.arange(self.length), path]), ring.divide(after, before)
        )
        return product(factors) if self.exact else from_log(math.fsum(factors.tolist()))

    def marginal(self, distributions: Array, name: str) -> Array:
        return self.marginal_at(distributions, self.hidden.index(name))

    def marginal_at(self, distributions: Array, position: int) -> Array:
        """For the variable at this place among those of the state."""
        others = tuple(axis + 1 for axis in range(len(self.shape)) if axis != position)
        return np.asarray(distributions.reshape(-1, *self.shape).sum(axis=others))

    @cached_property
    def state_names(self) -> list[str]:
        return [", ".join(labels(self.variables, world)) for world in worlds(self.variables)]


def _as_bits(rows: Array) -> list[int]:
    """Each row of truths as an integer, with its first truth in the lowest bit."""
    packed = np.packbits(rows.astype(bool), axis=1, bitorder="little")
    if packed.shape[1] == 1:
        return list(packed[:, 0].tolist())
    return [int.from_bytes(row.tobytes(), "little") for row in packed]


def _relevant(template: TemporalModel, names: Collection[str]) -> list[str]:
    """The variables named and their ancestors, at any distance in time."""

    def parents(name: str) -> list[str]:
        bases = (
            parent.rpartition("[")[0]
            for table in (template.steps[name], template.first(name))
            for parent in table.scope[:-1]
        )
        return [base for base in bases if base in template.steps]

    found = reach(names, parents)
    return [name for name in template.steps if name in found]
