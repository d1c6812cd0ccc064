"""The filter along a run of times.

A long run in floats is cut into blocks that advance side by side, so there are about √n calls into numpy, not n.
Covariances do not depend on what is measured, so blocks that agree in them share one.
"""

import math
from collections.abc import Sequence

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.kalman.arithmetic import FLOATS, Arithmetic, diagonal, dot, transposed
from probtui.core.inference.kalman.recursion import Belief, Slice, Slices, Update, predict, update

_SHORTEST_BLOCKED = 300  # steps; a shorter run takes a few hundredths of a second in any case
_BLOCKS_PER_STEP = 4  # a call on many blocks costs little more than on few, so they are more than they are long
_SEAM = 1e-10  # of a standard deviation: by so much may a block's start differ from the end of the one before
_MEAN_ROUNDING = 1e-13  # and by so much of the mean itself
_STEADY = 1e-14  # blocks share a covariance only if theirs differ by no more than rounding


def sweep(start: Belief, slices: Slices, arithmetic: Arithmetic) -> Update:
    """The update at every time."""
    length = len(slices.regimes)
    is_blocked = arithmetic is FLOATS and length >= _SHORTEST_BLOCKED
    block_length = math.isqrt(length // _BLOCKS_PER_STEP) if is_blocked else length
    firsts = np.arange(0, length, block_length)
    steps = np.minimum(np.arange(block_length)[:, None] + firsts, length - 1)  # what pads the end is cut off below

    in_turn = list(map(slices.at, steps))
    starts = _block_starts(start, in_turn) if is_blocked else start
    for _ in firsts:  # one round nearly always does; at worst, each round settles one more block
        updates = _side_by_side(starts, in_turn, arithmetic)
        ends = updates.belief.at(slice(block_length - 1, -1, block_length))  # of every block but the last
        if not is_blocked or _agree(ends, starts.at(slice(1, None)), _SEAM):
            break
        starts = Belief(*(np.concatenate(pair, axis=-1) for pair in zip(start, ends)))
    return Update(*(part[..., :length] for part in updates))


def _side_by_side(belief: Belief, in_turn: Sequence[Slice], arithmetic: Arithmetic) -> Update:
    """Each block starts from its own belief, and all advance together. Their updates come back in order of time."""
    count = belief.mean.shape[-1]
    steady = Belief(belief.mean, belief.covariance[..., :1])  # the first block's covariance, for them all
    if count > 1 and _agree(steady, belief, _STEADY):
        belief = steady
    parts: list[Array] = []
    for done, now in enumerate(in_turn):
        progress.report("stepping through time", done, len(in_turn))
        found = update(predict(belief, now), now, arithmetic)
        if done == 0:
            parts = [np.empty((*each.shape[:-1], count, len(in_turn)), each.dtype) for each in found]
        for part, each in zip(parts, found):
            part[..., done] = each
        belief = found.belief
    return Update(*(part.reshape(*part.shape[:-2], count * len(in_turn)) for part in parts))


def _agree(first: Belief, second: Belief, tolerance: float) -> bool:
    """Numbers that have overflowed count as agreeing, since no further round would mend them."""
    deviations = np.sqrt(np.abs(diagonal(first.covariance)))[:, None]
    means_differ = abs(first.mean - second.mean) > tolerance * deviations + _MEAN_ROUNDING * abs(first.mean)
    covariances_differ = abs(first.covariance - second.covariance) > tolerance * deviations * transposed(deviations)
    return not means_differ.any() and not covariances_differ.any()


def _block_starts(start: Belief, in_turn: Sequence[Slice]) -> Belief:
    """The belief that enters each block.

    Each block is filtered as if the state x before it were known. Its mean is then A x + b, kept as the columns [A b].
    So are its residuals, whose squares say what its measurements tell of x.
    """
    size, count = len(start.mean), in_turn[0].offset.shape[-1]
    constant = np.identity(size + 1)[-1, :, None]
    given = Belief(np.eye(size, size + 1)[..., None].repeat(count, axis=-1), np.zeros((size, size, 1)))
    squares = np.zeros((size + 1, size + 1, count))
    for each in in_turn:
        now = each._replace(offset=each.offset * constant, measured=each.measured * constant)
        found = update(predict(given, now), now, FLOATS)
        variances = np.where(found.variances > 0, found.variances, np.inf)
        squares += dot(transposed(found.residuals), found.residuals / variances[:, None])
        given = found.belief

    mean, covariance = start.mean[..., 0], start.covariance[..., 0]
    means, covariances, identity = [], [], np.identity(size)
    noises = np.broadcast_to(given.covariance, (size, size, count))
    for end, noise, square in zip(*(np.moveaxis(part, -1, 0) for part in (given.mean, noises, squares))):
        means.append(mean)
        covariances.append(covariance)
        information, slope = square[:size, :size], end[:, :size]
        try:
            narrowed = np.linalg.solve(identity + covariance @ information, covariance)
        except np.linalg.LinAlgError:  # the start is then only a guess, which later rounds mend
            narrowed = covariance
        moved = mean - narrowed @ (information @ mean + square[:size, size:])
        mean, covariance = slope @ moved + end[:, size:], slope @ narrowed @ slope.T + noise
    return Belief(np.stack(means, axis=-1), np.stack(covariances, axis=-1))
