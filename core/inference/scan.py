"""Running a recursion along a chain: message[t + 1] = recursion(message[t], likelihoods[t], transition).

A long sequence is cut into blocks that advance side by side, so there are about √n calls into numpy, not n. Each block
needs the message that enters it, and there are two ways to find that:

1. Most chains soon forget how they began, so the message can be guessed, and then checked.
2. The recursion is linear, so each block acts as one matrix. That suits any chain, if it has few states.

Where neither serves, and on a short or an exact chain, the steps are taken one at a time.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.scaled_floats import SCALED_FLOATS
from probtui.core.inference.semiring import Matrix, Semiring

Recursion: TypeAlias = Callable[[Array, Array, Matrix, Semiring], Array]

_SHORTEST_BLOCKED = 1000  # steps; a shorter sequence takes a few milliseconds in any case
_SLOW_BLOCK_FACTOR = 10  # a chain that is slow to forget gets blocks so many times as long
_SLOW_ROUNDS = 10  # of guessing with those; so many take about as long as single steps
_CHECKED_EVERY = 16  # steps; to compare messages costs as much as several steps
_SEAM = 1e-13  # logarithms of weights that differ by no more are the same, but for rounding
_ROUNDING = 1e-15  # and by this share of themselves


class Transitions(NamedTuple):
    """The matrices P(next state | state), with a row for each state."""

    usual: Array
    special: Mapping[int, Array]  # from this step to the next, where an intervention has changed it

    def after(self, step: int) -> Array:
        return self.special.get(step, self.usual)

    def in_ring(self, ring: Semiring) -> "Transitions":
        special = {step: ring.weights(matrix) for step, matrix in self.special.items()}
        return Transitions(ring.weights(self.usual), special)

    def since(self, first: int) -> "Transitions":
        """With the steps counted from that one."""
        special = {step - first: matrix for step, matrix in self.special.items() if step >= first}
        return Transitions(self.usual, special)

    def from_the_end(self, length: int) -> "Transitions":
        """With the steps counted backwards. The matrices stay as they are."""
        last = length - 1
        return Transitions(self.usual, {last - (step + 1): matrix for step, matrix in self.special.items()})


def scan(recursion: Recursion, message: Array, likelihoods: Array, transitions: Transitions, ring: Semiring) -> Array:
    """The message that reaches each step, before that step's own evidence. Each is right up to a constant."""
    usual = _Scan(recursion, ring.matrix(transitions.usual), ring)
    pieces, first = [], 0
    for step in sorted(step for step in transitions.special if step < len(likelihoods) - 1):
        piece = usual.run(message, likelihoods[first : step + 1])
        pieces.append(piece)
        message = ring.scaled(recursion(piece[-1], likelihoods[step], ring.matrix(transitions.special[step]), ring))
        first = step + 1
    rest = usual.run(message, likelihoods[first:])
    return np.concatenate([*pieces, rest]) if pieces else rest


class _Scan(NamedTuple):
    """With one transition throughout. `blocks[step]` has a row of likelihoods for each block."""

    recursion: Recursion
    transition: Matrix
    ring: Semiring

    def run(self, start: Array, likelihoods: Array) -> Array:
        length = len(likelihoods)
        is_blocked = length >= _SHORTEST_BLOCKED and not self.ring.is_exact
        found = self._in_blocks(start, likelihoods) if is_blocked else None
        if found is None:
            return self._from_starts(start[None], likelihoods[:, None])[:, 0]  # as one block
        return found.transpose(2, 1, 0).reshape(len(start), -1).T[:length]  # the blocks end to end, with no copy

    def _in_blocks(self, start: Array, likelihoods: Array) -> Array | None:
        """None if the chain has many states, and is slow to forget."""
        ring = self.ring
        block_length = ring.block_length(len(likelihoods), len(start))
        blocks = _cut(likelihoods, block_length, ring)
        found = self._from_guesses(start, blocks, ring.rounds_of_guessing(self.transition))
        if found is not None:
            return found
        if ring.suits_block_matrices(self.transition):
            return self._from_starts(self._starts_by_matrices(start, blocks), blocks)
        if ring is SCALED_FLOATS:  # no state falls below the floor of these, so any chain forgets at last
            return self._from_guesses(start, _cut(likelihoods, _SLOW_BLOCK_FACTOR * block_length, ring), _SLOW_ROUNDS)
        return None

    def _next(self, messages: Array, likelihoods: Array) -> Array:
        return self.ring.scaled(self.recursion(messages, likelihoods, self.transition, self.ring))

    def _from_starts(self, messages: Array, blocks: Array) -> Array:
        """The plain recursion, in every block at once."""
        found = np.empty_like(blocks, order="F")  # each state's weights in order of time, as they are wanted in the end
        for step, likelihoods in enumerate(blocks):
            found[step] = messages
            messages = self._next(messages, likelihoods)
            progress.report("stepping through time", step, len(blocks))
        return found

    def _from_guesses(self, start: Array, blocks: Array, rounds: int) -> Array | None:
        """The first guess is that all states are alike. Each round then starts each block where the one before ended.

        Once a round's messages agree with those of the last, so will all that follow them in their blocks. Each block
        then ends where the next began, so all are right. None if that has not happened after so many rounds.
        """
        if not rounds:
            return None
        found = self._from_starts(np.full_like(blocks[0], self.ring.one), blocks)
        for _ in range(rounds):
            messages = np.roll(self._next(found[-1], blocks[-1]), 1, axis=0)
            messages[0] = start
            for step, likelihoods in enumerate(blocks):
                if step % _CHECKED_EVERY == 1 and self._agree(messages, found[step]):
                    return found
                found[step] = messages
                messages = self._next(messages, likelihoods)
                progress.report("stepping through time", step, len(blocks))
        return None

    def _agree(self, first: Array, second: Array) -> bool:
        """In every weight, however small, since later evidence may make any of them count."""
        return np.allclose(self.ring.logarithms(first), self.ring.logarithms(second), rtol=_ROUNDING, atol=_SEAM)

    def _starts_by_matrices(self, start: Array, blocks: Array) -> Array:
        """The message that enters each block. Row i of a block's matrix is what it makes of a start in the state i."""
        ring, size = self.ring, len(start)
        across = np.empty((blocks.shape[1], size, size), order="F")
        across[:] = ring.message(np.identity(size))
        powers = np.zeros((len(across), size, 1), dtype=int, order="F")  # of 2, that each row has lost
        for step, likelihoods in enumerate(blocks):
            across = self.recursion(across, likelihoods[:, None], self.transition, ring)
            powers += ring.rescale(across)
            progress.report("stepping through time", step, len(blocks))

        logs = ring.in_logarithms  # since the rows can be too far apart for floats
        matrices = ring.logarithms(across) + (powers - powers.max(axis=1, keepdims=True)) * math.log(2)
        message, later_starts = ring.logarithms(start), []
        for matrix in matrices[:-1]:
            message = logs.scaled(logs.plus.reduce(logs.times(message[:, None], matrix)))
            later_starts.append(message)
        return np.array([start, *ring.from_logarithms(np.array(later_starts))], order="F")


def _cut(likelihoods: Array, block_length: int, ring: Semiring) -> Array:
    """By step, block and state, with the blocks next to each other in memory. The last is padded with no evidence."""
    length, size = likelihoods.shape
    whole, left_over = divmod(length, block_length)
    blocks = np.empty((block_length, size, math.ceil(length / block_length))).transpose(0, 2, 1)
    blocks[:, :whole] = likelihoods[: length - left_over].reshape(whole, block_length, size).transpose(1, 0, 2)
    blocks[:left_over, whole:] = likelihoods[length - left_over :, None]
    blocks[left_over:, whole:] = ring.one
    return blocks
