"""A whole series, filtered and smoothed in the kind of number that suits it.

A vague prior beside a sharp sensor cancels more digits than a float has. So unless all is exact, the steps are taken in
long decimals until every sensor has had its say, and only the rest in floats.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import localcontext
from functools import cached_property
from types import NoneType
from typing import NamedTuple

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ImpossibleError, ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import (
    WIDE_RANGE,
    Array,
    Number,
    is_approximate,
    is_closed_form,
    is_formula,
    natural_log,
    near_fraction,
)
from probtui.core.inference.kalman.arithmetic import EXACT, FLOATS, Arithmetic, dot, long_decimals
from probtui.core.inference.kalman.recursion import Belief, Slice, Slices, Update, once_if_alike, smoother_gain
from probtui.core.inference.kalman.state_space import StateSpace
from probtui.core.inference.kalman.sweep import sweep

_QUICK_SECONDS = 0.2  # exact arithmetic is chosen if it takes no longer
_SECONDS_PER_CELL = 6e-5  # for each step and each cell of a matrix product, while the fractions are short
_DOUBLING_STEPS = 50  # times the size of the state; the fractions grow, and after so many a step takes twice as long
_SETTLING_STEPS = 10  # measurements by each sensor, beyond one for each variable of the state
_SPARE_DIGITS = 50  # of a long decimal, beyond those that the range of the variances can cancel
_FLOAT_RANGE = 4  # powers of ten; among variances no further apart, floats lose nothing that matters
_CONTRADICTION = 1e-9  # of a measurement that others determine; a residual below this is rounding
_UNSTEADY_STEPS = 400  # most covariances have stopped changing after so many, and the rest of the run is then quicker
_LONG_RUN = 20_000  # steps; only then does it pay to take those apart
_CHUNK = 2048  # steps whose matrices fit in the processor's cache together


class _Leg(NamedTuple):
    """Some steps that are taken in one arithmetic."""

    steps: range
    arithmetic: Arithmetic
    slices: Slices
    updates: Update


class Smoothed(NamedTuple):
    mean: Array
    covariance: Array
    gains: Array  # from each step to the next


class Track:
    def __init__(self, space: StateSpace, mode: Mode) -> None:
        self.space, self.length = space, space.length
        self.is_exact = _is_exact(space, mode)
        self._digits, plan = _SPARE_DIGITS, [(range(self.length), EXACT)]
        if not self.is_exact:
            spread = _powers_of_ten_among(space.variances)
            self._digits += 2 * spread
            limits.DIGITS.check(self._digits)
            settled = _settled_at(space) if spread > _FLOAT_RANGE else 0
            steady = settled + _UNSTEADY_STEPS if self.length > settled + _LONG_RUN else self.length
            plan = [(range(settled), long_decimals(self._digits))]
            plan += [(range(settled, steady), FLOATS), (range(steady, self.length), FLOATS)]

        belief = self._before_start
        self._legs: list[_Leg] = []
        with self._computing():
            for steps, arithmetic in plan:
                if steps:
                    slices = space.slices(steps, arithmetic)
                    updates = sweep(_converted(belief, arithmetic), slices, arithmetic)
                    self._legs.append(_Leg(steps, arithmetic, slices, updates))
                    belief = updates.belief.at([-1])
        self.filtered = Update(*map(self._joined, zip(*(leg.updates for leg in self._legs))))
        self._refuse_contradictions()

    @property
    def _before_start(self) -> Belief:
        """The first step looks at no earlier state, so this will do for one."""
        size = self.space.size
        return Belief(np.zeros((size, 1, 1), dtype=object), np.zeros((size, size, 1), dtype=object))

    @contextmanager
    def _computing(self) -> Iterator[None]:
        with localcontext(WIDE_RANGE) as context, np.errstate(all="ignore"):
            context.prec = self._digits
            yield

    def _joined(self, pieces: Sequence[Array]) -> Array:
        if self.is_exact:
            return pieces[0]
        floats = [piece.astype(float, copy=False) for piece in pieces]
        whole = np.concatenate(floats, axis=-1) if len(floats) > 1 else floats[0]
        if not np.isfinite(whole).all():
            raise ProbError("the belief grows past the range of floating point", "ask about an earlier time")
        return whole

    def _refuse_contradictions(self) -> None:
        space = self.space
        is_determined = space.is_seen & (self.filtered.variances == 0)
        for sensor in np.flatnonzero(is_determined.any(axis=1)):
            name, residuals = space.sensors[sensor], self.filtered.residuals[sensor, 0]
            if self.is_exact:
                differs = residuals != 0
            else:
                sizes = abs(space.known.floats(name)) + abs(self.filtered.mean).max(axis=0)[0]
                differs = abs(residuals) > _CONTRADICTION * sizes
            for step in np.flatnonzero(is_determined[sensor] & differs)[:1]:
                raise ImpossibleError(
                    f"the measurements are impossible from time {space.start + step}: "
                    f"{name} has no noise there, and what came before gives it another value"
                )

    @cached_property
    def log_likelihood(self) -> float | None:
        """Of the measurements' density, by the chain rule. None if they have none, or it holds a parameter."""
        is_seen = self.space.is_seen
        residuals, variances = self.filtered.residuals[:, 0][is_seen], self.filtered.variances[is_seen]
        if not len(variances) or (variances == 0).any():
            return None
        if self.is_exact and any(map(is_formula, (*residuals, *variances))):
            return None
        logs = np.array(list(map(natural_log, variances))) if self.is_exact else np.log(variances)
        squares = (residuals * residuals / variances).astype(float)
        return -float((squares + logs + math.log(2 * math.pi)).sum()) / 2

    def unrounded(self, step: int) -> Belief:
        """The filter's belief as it was carried to the next step, in fractions. Before the start, nothing."""
        for leg in self._legs:
            if step in leg.steps:
                return as_fractions(leg.updates.belief.at([step - leg.steps.start]))
        return as_fractions(self._before_start)

    @cached_property
    def smoothed(self) -> Smoothed:
        """Rauch–Tung–Striebel. Given the next state each one is normal, so this is prediction, backwards in time."""
        later, correction = self._before_start, self._before_start.mean
        pieces = []
        with self._computing():
            for leg in reversed(self._legs):
                arithmetic, updates = leg.arithmetic, leg.updates
                gains, remaining = self._smoother_gains(leg)
                # What is carried is the shift from the filter's mean, since a difference of means would lose digits.
                corrections = np.concatenate([updates.correction[..., 1:], arithmetic.array(correction)], axis=-1)
                slices = _in_reverse(gains, dot(gains, corrections), remaining)
                shifts = sweep(_converted(later, arithmetic), slices, arithmetic).belief.at(slice(None, None, -1))
                pieces.append((arithmetic.tidied(updates.mean + shifts.mean), shifts.covariance, gains))
                later, correction = shifts.at([0]), updates.correction[..., :1]
        return Smoothed(*map(self._joined, zip(*reversed(pieces))))

    def _smoother_gains(self, leg: _Leg) -> tuple[Array, Array]:
        """For each step. After the last of all nothing follows, so its gain is 0."""
        beliefs, count = leg.updates.belief, len(leg.steps)
        gains, remaining = np.zeros(beliefs.covariance.shape, beliefs.mean.dtype), beliefs.covariance.copy()
        for first in range(0, count - 1, _CHUNK):
            stop = min(first + _CHUNK, count - 1)
            following = leg.slices.at(np.arange(first + 1, stop + 1))
            chunk = slice(first, stop)
            covariances = once_if_alike(beliefs.covariance[..., chunk])
            gains[..., chunk], remaining[..., chunk] = smoother_gain(covariances, following, leg.arithmetic)
        if leg.steps.stop < self.length:
            following = self.space.slices(range(leg.steps.stop, leg.steps.stop + 1), leg.arithmetic).at(np.array([0]))
            gains[..., -1:], remaining[..., -1:] = smoother_gain(
                beliefs.covariance[..., -1:], following, leg.arithmetic
            )
        return gains, remaining

    def covariance(self, earlier: int, later: int) -> Array:
        """Of the states at two steps, given all the measurements: Gₛ … Gₜ₋₁ Σₜ."""
        found = self.smoothed.covariance[..., later]
        for step in reversed(range(earlier, later)):
            found = self.smoothed.gains[..., step] @ found
        return EXACT.tidied(found) if self.is_exact else found


def as_fractions(belief: Belief) -> Belief:
    return Belief(*map(fractions_of, belief))


def fractions_of(numbers: Array) -> Array:
    def exactly(number: Number) -> Number:
        return near_fraction(number) if is_approximate(number) else number

    return EXACT.array(np.asarray(np.frompyfunc(exactly, 1, 1)(numbers)))


def _converted(belief: Belief, arithmetic: Arithmetic) -> Belief:
    return Belief(*map(arithmetic.array, belief))


def _in_reverse(transitions: Array, offsets: Array, noises: Array) -> Slices:
    """With no sensors, and a regime for each step."""
    transitions, offsets, noises = map(np.ascontiguousarray, (transitions, offsets[..., ::-1], noises))
    no_rows = offsets[:0]
    parts = Slice(transitions, offsets, noises, noises[:0], no_rows[:, 0], no_rows, no_rows[:, 0])
    return Slices(parts, np.arange(offsets.shape[-1])[::-1])


def _is_exact(space: StateSpace, mode: Mode) -> bool:
    numbers = {number for matrix in space.regimes for number in matrix.flat}
    for series in space.known.measurements.values():
        values = series.values.tolist()
        if not set(map(type, values)) <= {str, NoneType}:  # those from a file are numerals, and many
            numbers.update(value for value in values if not isinstance(value, str | NoneType))
    cells, growth = space.length * space.size**3, space.length * space.size
    formulas = sum(map(is_formula, numbers))
    if formulas:
        limits.GAUSSIAN_FORMULA_PRODUCTS.check(growth**2 * space.size * formulas, "give some parameters values")
        return True
    if mode == "float" or any(map(is_approximate, numbers)):
        return False
    seconds = cells * _SECONDS_PER_CELL * (1 + (growth / _DOUBLING_STEPS) ** 2)
    if mode == "exact":
        limits.EXACT_SECONDS.check(int(seconds), "`set arithmetic float` answers in floating point")
        return True
    return seconds < _QUICK_SECONDS and not any(map(is_closed_form, numbers))


def _powers_of_ten_among(variances: set[Number]) -> int:
    logs = [natural_log(near_fraction(variance)) for variance in variances if variance != 0] or [0]
    return math.ceil((max(logs) - min(logs)) / math.log(10))


def _settled_at(space: StateSpace) -> int:
    """The step by which every sensor has been read often enough for the prior to count for little."""
    readings = [np.flatnonzero(is_seen)[: space.size + _SETTLING_STEPS] for is_seen in space.is_seen]
    return max((int(steps[-1]) + 1 for steps in readings), default=0)
