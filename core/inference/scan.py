"""Running a recursion along a chain: message[t + 1] = recursion(message[t], likelihoods[t], transition).

A long sequence is cut into blocks that advance side by side, so there are about √n calls into numpy, not n. Each block
needs the message that enters it. Most chains soon forget how they began, so that can be guessed and then checked.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from probtui.core.base import progress
from probtui.core.base.numbers import Array
from probtui.core.inference.scaled_floats import LEAST_TRANSITION, RAISED_FLOATS, SCALED_FLOATS, cannot_underflow
from probtui.core.inference.semiring import LOGS, Matrix, Semiring

Recursion: TypeAlias = Callable[[Array, Array, Matrix, Semiring], Array]

SHORTEST_BLOCKED = 1000  # steps; a shorter sequence takes a few milliseconds in any case
_LONGER = 10  # times as long are the blocks for a chain that is slow to forget
_LONG_ROUNDS = 10  # with those; so many take about as long as single steps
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
        if self.ring.is_exact or length < SHORTEST_BLOCKED:
            return self._from_starts(start[None], likelihoods[:, None])[:, 0]
        block_length = self.ring.block_length(length, len(start))
        blocks = _cut(likelihoods, block_length, self.ring)
        found = self._in_scaled_floats(start, blocks) if self.ring is LOGS else None
        if found is None:
            found = self._from_guesses(start, blocks, self.ring.rounds_of_guessing(self.transition))
        if found is None:
            found = self._from_block_matrices(start, blocks)
        if found is None and self.ring is RAISED_FLOATS:  # no state falls below its floor, so any chain forgets at last
            found = self._from_guesses(start, _cut(likelihoods, _LONGER * block_length, self.ring), _LONG_ROUNDS)
        if found is None:
            return self._from_starts(start[None], likelihoods[:, None])[:, 0]
        return found.transpose(2, 1, 0).reshape(len(start), -1).T[:length]

    def _next(self, messages: Array, likelihoods: Array) -> Array:
        return self.ring.scaled(self.recursion(messages, likelihoods, self.transition, self.ring))

    def _from_starts(self, messages: Array, blocks: Array) -> Array:
        found = np.empty_like(blocks, order="F")  # each state's weights in order of time, as they are wanted in the end
        for step, likelihoods in enumerate(blocks):
            found[step] = messages
            messages = self._next(messages, likelihoods)
            progress.report("stepping through time", step, len(blocks))
        return found

    def _from_guesses(self, start: Array, blocks: Array, rounds: int) -> Array | None:
        """Each round starts each block where the one before it ended, until the round makes no difference.

        None if the chain is slow to forget.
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

    def _from_block_matrices(self, start: Array, blocks: Array) -> Array | None:
        """The recursion is linear, so a whole block acts as one matrix. None if there are too many states for that."""
        ring, size = self.ring, len(start)
        if not ring.suits_block_matrices(self.transition):
            return None
        across = np.empty((blocks.shape[1], size, size), order="F")  # from each state at a block's start to its end
        across[:] = ring.message(np.identity(size))
        powers = np.zeros((len(across), size, 1), dtype=int, order="F")  # of 2, that each row has lost
        for step, likelihoods in enumerate(blocks):
            across = self.recursion(across, likelihoods[:, None], self.transition, ring)
            powers += ring.rescale(across)
            progress.report("stepping through time", step, len(blocks))

        logs, starts = ring.in_logarithms, [ring.logarithms(start)]  # the rows can be too far apart for floats
        matrices = ring.logarithms(across) + (powers - powers.max(axis=1, keepdims=True)) * math.log(2)
        for matrix in matrices[:-1]:
            starts.append(logs.scaled(logs.plus.reduce(logs.times(starts[-1][:, None], matrix))))
        return self._from_starts(np.array([start, *ring.from_logarithms(np.array(starts[1:]))], order="F"), blocks)

    def _in_scaled_floats(self, start: Array, blocks: Array) -> Array | None:
        """From logarithms and back to them. None if some weight may have been lost to underflow."""
        if not self.transition.is_irreducible:  # the states that are left behind only ever fall further
            return None
        start, blocks, moves = LOGS.scaled(start), LOGS.scaled(blocks), self.transition.cells
        stays_close = min(moves.min(), start.min()) >= math.log(LEAST_TRANSITION)  # no state can fall far behind
        if not stays_close and not cannot_underflow(start, blocks, moves):
            return None
        in_floats, chances = _Scan(self.recursion, SCALED_FLOATS.matrix(np.exp(moves)), SCALED_FLOATS), np.exp(blocks)
        found = in_floats._from_guesses(np.exp(start), chances, SCALED_FLOATS.rounds_of_guessing(self.transition))
        if found is None and stays_close:
            found = in_floats._from_block_matrices(np.exp(start), chances)
        if found is None:
            return None
        found = SCALED_FLOATS.logarithms(found)
        return found if stays_close or cannot_underflow(found, blocks, moves) else None


def _cut(likelihoods: Array, block_length: int, ring: Semiring) -> Array:
    """By step, block and state, with the blocks next to each other in memory. The last is padded with no evidence."""
    length, size = likelihoods.shape
    whole, left_over = divmod(length, block_length)
    blocks = np.empty((block_length, size, math.ceil(length / block_length))).transpose(0, 2, 1)
    blocks[:, :whole] = likelihoods[: length - left_over].reshape(whole, block_length, size).transpose(1, 0, 2)
    blocks[:left_over, whole:] = likelihoods[length - left_over :, None]
    blocks[left_over:, whole:] = ring.one
    return blocks
