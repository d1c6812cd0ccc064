"""Plain floats along a chain, rescaled as they go (Rabiner's scaling). Many times as quick as logarithms.

One scale serves a whole message, so a state that falls far behind the others would underflow to 0, though later
evidence might have brought it back. So every impossible move is *raised* to a chance of 1e-400, and no state falls
further behind than that. To hold such a chance, messages and matrices are multiplied by `_HEADROOM`.

That is not quite the true chain. `is_unaffected_by_raising` says afterwards whether a float can tell the difference.
"""

import math

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.semiring import LOGS, Matrix, Semiring, float_product

_HEADROOM = 2.0**500  # about 1e150, so that a float holds its square
_FLOOR = 1e-250  # beside the headroom, a chance of about 1e-400
_LEAST_AGREEMENT = 1e-60  # 1e-400 over this is 0 in a float, even when summed over every step and move
_LEAST_LOG_LIKELIHOOD = -300  # of one step's evidence, where it is possible at all
_LEAST_FLOAT = 1e-305  # stands in for a sum of 0, so that a message of zeros stays as it is
_MOST_BLOCKED_STATES = 32  # more than in logarithms, since products of matrices are cheap in floats
_FEW_STATES = 8  # with fewer, a call into numpy costs more than its arithmetic


class _ScaledFloats(Semiring):
    # The arithmetic

    @property
    def in_logarithms(self) -> Semiring:
        return LOGS

    def weights(self, chances: Array) -> Array:
        return chances.astype(float)

    def message(self, chances: Array) -> Array:
        return self.weights(chances) * _HEADROOM

    def matrix(self, weights: Array) -> Matrix:
        return Matrix(np.maximum(weights * _HEADROOM, _FLOOR), zero=_FLOOR)

    def chances(self, weights: Array) -> Array:
        return weights

    def logarithms(self, weights: Array) -> Array:
        return LOGS.weights(weights)

    def from_logarithms(self, logarithms: Array) -> Array:
        return np.asarray(np.exp(logarithms + np.log(_HEADROOM)))

    def dot(self, messages: Array, matrix: Matrix) -> Array:
        return float_product(messages, matrix.cells)

    def scales(self, messages: Array) -> Array:
        """A scaled message sums to the headroom."""
        return np.asarray(messages.sum(axis=-1, keepdims=True) / _HEADROOM + _LEAST_FLOAT)

    def rescale(self, messages: Array) -> Array:
        """By powers of 2, which round nothing."""
        _, powers = np.frexp(self.scales(messages))
        messages *= np.ldexp(1.0, -powers)
        return np.asarray(powers)

    def normalised(self, messages: Array) -> Array:
        return np.asarray(messages / messages.sum(axis=-1, keepdims=True))

    # How best to cut a long chain into blocks. These affect only the speed.

    def suits_block_matrices(self, transition: Matrix) -> bool:
        return len(transition.cells) <= _MOST_BLOCKED_STATES

    def block_length(self, length: int, size: int) -> int:
        """With few states the blocks are shorter, so that each call into numpy serves more of them."""
        return math.isqrt(length * min(size, _FEW_STATES) // _FEW_STATES)

    def rounds_of_guessing(self, transition: Matrix) -> int:
        """The matrices of the blocks cost about as much as a round for every two states."""
        rounds = super().rounds_of_guessing(transition)
        if self.suits_block_matrices(transition):
            return rounds * (len(transition.cells) // 2)
        return rounds


SCALED_FLOATS = _ScaledFloats(np.multiply, np.add, np.true_divide, 1, 0, is_exact=False)


def is_unaffected_by_raising(joint: Array) -> bool:
    """From forward times backward message, at each step: whether the raised moves count for nothing in a float.

    Their posterior at a step is at most their chance over Σₓ f(x) b(x), which says how far past and future agree.
    """
    return bool(joint.sum(axis=-1).min() >= _LEAST_AGREEMENT * _HEADROOM**2)


def can_be_scaled(log_likelihoods: Array) -> bool:
    """Whether floats hold these, with room to spare."""
    is_tiny = (log_likelihoods < _LEAST_LOG_LIKELIHOOD) & (log_likelihoods > -np.inf)
    return not is_tiny.any()
