"""One step of the filter, and one of the smoother. A mean is a column."""

from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.kalman.arithmetic import Arithmetic, diagonal, dot, transposed


class Belief(NamedTuple):
    mean: Array  # μ
    covariance: Array  # Σ

    def at(self, steps: slice | list[int]) -> "Belief":
        return Belief(self.mean[..., steps], self.covariance[..., steps])


class Slice(NamedTuple):
    """The model at one time: x = F x' + u + noise, and z = H x + noise. The sensors' noises are independent."""

    transition: Array  # F
    offset: Array  # u
    noise: Array  # Q
    sensors: Array  # H
    sensor_noise: Array  # the diagonal of R
    measured: Array  # z, less any constant in its mean
    is_seen: Array  # for each sensor


class Slices(NamedTuple):
    """A run of times. The matrices are kept once for each regime, and the rest for each time."""

    parts: Slice
    regimes: Array

    def at(self, steps: Array) -> Slice:
        parts, regimes = self.parts, once_if_alike(self.regimes[steps])
        return Slice(
            parts.transition.take(regimes, axis=-1),
            parts.offset[..., steps],
            parts.noise.take(regimes, axis=-1),
            parts.sensors.take(regimes, axis=-1),
            parts.sensor_noise.take(regimes, axis=-1),
            parts.measured[..., steps],
            once_if_alike(parts.is_seen[:, steps]),
        )


def once_if_alike(by_step: Array) -> Array:
    """Just the first step's numbers, if every step has the same. numpy then broadcasts them, which saves most work."""
    first = by_step[..., :1]
    return first if (by_step == first).all() else by_step


class Update(NamedTuple):
    mean: Array
    covariance: Array
    correction: Array  # how far the measurements moved the mean
    residuals: Array  # of each sensor, from what was predicted given those before it
    variances: Array  # of those predictions; 0 where a sensor is not seen, or tells nothing new

    @property
    def belief(self) -> Belief:
        return Belief(self.mean, self.covariance)


def predict(belief: Belief, now: Slice) -> Belief:
    """μ⁻ = F μ + u and Σ⁻ = F Σ Fᵀ + Q."""
    mean = dot(now.transition, belief.mean) + now.offset
    return Belief(mean, dot(dot(now.transition, belief.covariance), transposed(now.transition)) + now.noise)


def update(predicted: Belief, now: Slice, arithmetic: Arithmetic) -> Update:
    """A sensor at a time, so that no matrix is inverted: K = Σ hᵀ / s, where s = h Σ hᵀ + r, and μ + K (z − h μ)."""
    mean, covariance = map(arithmetic.tidied, predicted)
    correction = np.zeros_like(mean)
    residuals, variances = np.zeros_like(now.measured), np.zeros((len(now.is_seen), mean.shape[-1]), mean.dtype)
    for sensor, (noise, is_seen) in enumerate(zip(now.sensor_noise, now.is_seen)):
        row = now.sensors[sensor, None]
        with_sensor = dot(covariance, transposed(row))
        variance = arithmetic.tidied(dot(row, with_sensor)[0, 0] + noise)
        is_noiseless = is_seen & (noise == 0)
        if is_noiseless.any():  # such a sensor tells nothing if its reading is already known
            scale = (row[0] * row[0] * diagonal(covariance)).sum(axis=0)
            is_seen = is_seen & ~(is_noiseless & arithmetic.is_zero(variance, scale))
        divisor = np.where(is_seen, variance, arithmetic.constant(1))
        gain = arithmetic.tidied(np.where(is_seen, with_sensor, 0) / divisor)
        residuals[sensor] = arithmetic.tidied(now.measured[sensor] - dot(row, mean + correction)[0])
        variances[sensor] = np.where(is_seen, variance, 0)
        correction = arithmetic.tidied(correction + gain * residuals[sensor])

        narrowed = covariance - gain * transposed(with_sensor)
        if not arithmetic.is_exact:
            narrowed = _in_joseph_form(narrowed, gain, row, noise)
        if is_noiseless.any():  # what it fixes has no variance left, not even from rounding
            is_known = is_noiseless & arithmetic.is_zero(diagonal(narrowed), diagonal(covariance))
            narrowed = np.where(is_known | is_known[:, None], arithmetic.constant(0), narrowed)
        covariance = arithmetic.tidied(narrowed)
    return Update(arithmetic.tidied(mean + correction), covariance, correction, residuals, variances)


def _in_joseph_form(narrowed: Array, gain: Array, row: Array, noise: Array) -> Array:
    """(I − K h) Σ (I − K h)ᵀ + K r Kᵀ, from (I − K h) Σ. They are equal, but this undoes what rounding did."""
    narrowed = narrowed + (gain * noise - dot(narrowed, transposed(row))) * transposed(gain)
    return np.asarray((narrowed + transposed(narrowed)) / 2)


def smoother_gain(covariance: Array, following: Slice, arithmetic: Arithmetic) -> tuple[Array, Array]:
    """From the filter's Σ: the gain G = Σ Fᵀ (Σ⁻)⁻¹, and what would remain of Σ if the next state were known."""
    transition = following.transition
    with_next = dot(transition, covariance)
    predicted = arithmetic.tidied(dot(with_next, transposed(transition)) + following.noise)
    gain = transposed(arithmetic.solved(predicted, with_next))
    remaining = covariance - dot(gain, with_next)
    if not arithmetic.is_exact:  # Joseph's form again
        remaining += dot(dot(gain, following.noise) - dot(remaining, transposed(transition)), transposed(gain))
    return gain, remaining
