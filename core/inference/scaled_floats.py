"""Plain floats along a chain, rescaled as they go (Rabiner's scaling). Many times as quick as logarithms.

One scale serves a whole message, so this is safe only where the states' weights cannot drift far apart.
"""

import math

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.inference.semiring import LOGS, Matrix, Semiring

# If every move has this chance, no state falls further than that behind another.
LEAST_TRANSITION = 1e-50
_LEAST_LOG_LIKELIHOOD = -300  # of one step's evidence, where it is possible at all
_MOST_BLOCKED_STATES = 32  # matrix products are cheap
_FEW_STATES = 8  # with fewer, a call into numpy costs more than its arithmetic
_LEAST_FLOAT = 1e-305  # stands in for a sum of 0, so that a message of zeros stays as it is
_LEAST_LOG_FLOAT = -690  # a little above where a float starts to lose digits
_UNSHARED_PRODUCT = 500_000  # multiplications; BLAS shares more among threads, which stall on a busy machine
_FEWEST_MESSAGES = 32  # in one product, however large the matrix

_HEADROOM = 2.0**500  # about 1e150, so that a float holds its square
_FLOOR = 1e-250  # beside the headroom, a chance of about 1e-400
_LEAST_AGREEMENT = 1e-60  # 1e-400 over this is 0 in a float, even when summed over every step and move


class _ScaledFloats(Semiring):
    def suits_block_matrices(self, transition: Matrix) -> bool:
        return len(transition.cells) <= _MOST_BLOCKED_STATES

    @property
    def in_logarithms(self) -> Semiring:
        return LOGS

    def weights(self, chances: Array) -> Array:
        return chances.astype(float)

    def chances(self, weights: Array) -> Array:
        return weights

    def logarithms(self, weights: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(weights))

    def from_logarithms(self, logarithms: Array) -> Array:
        return np.asarray(np.exp(logarithms))

    def rescale(self, messages: Array) -> Array:
        _, powers = np.frexp(self.scales(messages))
        messages *= np.ldexp(1.0, -powers)
        return np.asarray(powers)

    def dot(self, messages: Array, matrix: Matrix) -> Array:
        columns = messages.T.reshape(len(matrix.cells), -1)
        product = np.empty(columns.shape)
        at_once = max(_UNSHARED_PRODUCT // matrix.cells.size, _FEWEST_MESSAGES)
        for first in range(0, columns.shape[1], at_once):
            some = slice(first, first + at_once)
            np.matmul(matrix.cells.T, columns[:, some], out=product[:, some])
        return product.reshape(messages.T.shape).T

    def scales(self, messages: Array) -> Array:
        """Their sums, which a matrix product finds sooner than their largest weights."""
        return np.asarray(np.maximum(messages @ np.ones(messages.shape[-1]), _LEAST_FLOAT)[..., None])

    def normalised(self, messages: Array) -> Array:
        return np.asarray(messages / messages.sum(axis=-1, keepdims=True))


class _RaisedFloats(_ScaledFloats):
    """Every impossible move is given a chance of 1e-400, so that no state is ever lost to underflow.

    To hold such a chance, messages and matrices are multiplied by `_HEADROOM`, which leaves their ratios alone.
    That is another chain than the true one, so `is_unaffected_by_raising` must pass whatever is found.
    """

    def rounds_of_guessing(self, transition: Matrix) -> int:
        """The matrices of the blocks cost about as much as a round for every two states."""
        rounds = super().rounds_of_guessing(transition)
        return rounds * (len(transition.cells) // 2) if self.suits_block_matrices(transition) else rounds

    def block_length(self, length: int, size: int) -> int:
        return math.isqrt(length * min(size, _FEW_STATES) // _FEW_STATES)

    def message(self, chances: Array) -> Array:
        return self.weights(chances) * _HEADROOM

    def from_logarithms(self, logarithms: Array) -> Array:
        return np.asarray(np.exp(logarithms + np.log(_HEADROOM)))

    def matrix(self, weights: Array) -> Matrix:
        return Matrix(np.maximum(weights * _HEADROOM, _FLOOR), zero=_FLOOR)

    def scales(self, messages: Array) -> Array:
        return np.asarray(messages.sum(axis=-1, keepdims=True) / _HEADROOM + _LEAST_FLOAT)


SCALED_FLOATS = _ScaledFloats(np.multiply, np.add, np.true_divide, 1, 0, is_exact=False)
RAISED_FLOATS = _RaisedFloats(*SCALED_FLOATS)


def is_unaffected_by_raising(joint: Array) -> bool:
    """From forward times backward message, at each step: whether the raised moves count for nothing in a float.

    Their posterior at a step is at most their chance over Σₓ f(x) b(x), which says how far past and future agree.
    """
    return bool(joint.sum(axis=-1).min() >= _LEAST_AGREEMENT * _HEADROOM**2)


def can_be_scaled(log_likelihoods: Array) -> bool:
    """Whether floats hold these, with room to spare."""
    is_tiny = (log_likelihoods < _LEAST_LOG_LIKELIHOOD) & (log_likelihoods > -np.inf)
    return not is_tiny.any()


def cannot_underflow(*logarithms: Array) -> bool:
    """Whether a float holds every product of one number from each of these."""
    return bool(sum(each.min(where=each > -np.inf, initial=0) for each in logarithms) > _LEAST_LOG_FLOAT)
