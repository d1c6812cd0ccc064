"""The arithmetic of messages along a chain. One recursion serves fractions and logarithms, and sums and maxima."""

import math
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array, Number, Real, from_log, natural_log

_FEW_WEIGHTS = 300  # for so few, the order of the axes in memory does not matter
_CACHED_TERMS = 2**16  # while so many fit in the cache, one call into numpy beats a call for each way into a state
_FEW_WAYS = 3  # into a state; a call for each of so few is quicker in any case
_MOST_BLOCKED_TERMS = 600  # at each step; beyond so many, single steps are quicker than the matrix of a block
_MOST_ROUNDS = 3  # after the first guess, where all that is left otherwise is to take single steps
_FEW_TERMS = 1000  # so few are added sooner as logarithms than they could be turned into floats and back
_LEAST_SAFE_SUM = 1e-280  # terms that underflowed, each below 1e-307, would not have changed a sum of this size
_UNSHARED_PRODUCT = 500_000  # multiplications; BLAS shares more among threads, which stall on a busy machine
_FEWEST_MESSAGES = 32  # in one product, however large the matrix


class Matrix:
    """A square matrix of weights, which knows where its zeros are."""

    def __init__(self, cells: Array, zero: float) -> None:
        self.cells, self.zero = cells, zero

    @cached_property
    def transposed(self) -> "Matrix":
        return Matrix(self.cells.T, self.zero)

    @cached_property
    def exponentials(self) -> Array:
        return np.asarray(np.exp(self.cells))

    @cached_property
    def ways_in(self) -> tuple[Array, Array]:
        """`sources[k, j]` is the kth state that leads to j, and `weights[k, j]` is the weight of that move."""
        is_zero = self.cells == self.zero
        most = max((~is_zero).sum(axis=0).max(), 1)
        if most == len(self.cells):  # one column of sources then serves them all
            return np.arange(most)[:, None], self.cells
        sources = np.argsort(is_zero, axis=0, kind="stable")[:most]
        return sources, np.take_along_axis(self.cells, sources, axis=0)

    @cached_property
    def is_irreducible(self) -> bool:
        """Whether every state can reach every other."""
        is_move = self.cells != self.zero
        return _reaches_all(is_move) and _reaches_all(is_move.T)


def _reaches_all(is_move: Array) -> bool:
    reached = frontier = np.arange(len(is_move)) == 0
    while frontier.any():
        frontier = is_move[frontier].any(axis=0) & ~reached
        reached = reached | frontier
    return bool(reached.all())


def float_product(messages: Array, cells: Array) -> Array:
    """`messages @ cells`, with the messages kept in Fortran's order."""
    columns = messages.T.reshape(len(cells), -1)
    product = np.empty(columns.shape)
    at_once = max(_UNSHARED_PRODUCT // cells.size, _FEWEST_MESSAGES)
    for first in range(0, columns.shape[1], at_once):
        some = slice(first, first + at_once)
        np.matmul(cells.T, columns[:, some], out=product[:, some])
    return product.reshape(messages.T.shape).T


def _logarithms(numbers: Array) -> Array:
    """Of exact numbers, even those beyond the range of floats."""

    def logarithm(number: Real) -> float:
        return -math.inf if number == 0 else natural_log(number)

    return np.asarray(np.vectorize(logarithm, otypes=[float])(numbers))


class Semiring(NamedTuple):
    """A message has a weight for each state, along its last axis. Any axes before that hold other messages.

    Many messages are best kept in Fortran's order, since numpy is slow along a short axis that varies fastest.
    """

    times: np.ufunc
    plus: np.ufunc
    divide: np.ufunc
    one: int
    zero: float
    is_exact: bool

    def suits_block_matrices(self, transition: Matrix) -> bool:
        """To find the matrix of a block multiplies the arithmetic by the number of states."""
        _, weights = transition.ways_in
        return bool(weights.size * len(transition.cells) <= _MOST_BLOCKED_TERMS)

    def block_length(self, length: int, size: int) -> int:
        """For a chain of that length, with so many states."""
        return math.isqrt(length)

    def rounds_of_guessing(self, transition: Matrix) -> int:
        """How many are worth trying. A chain never forgets how far it has left a state behind."""
        if not transition.is_irreducible:
            return 0
        return 1 if self.suits_block_matrices(transition) else _MOST_ROUNDS

    @property
    def in_logarithms(self) -> "Semiring":
        return self

    @property
    def maximising(self) -> "Semiring":
        """With max in place of Σ."""
        return Semiring(*self._replace(plus=np.maximum))

    def weights(self, chances: Array) -> Array:
        """Ordinary numbers as this arithmetic holds them."""
        if self.is_exact:
            return np.asarray(chances * np.array(Fraction(1)))
        if chances.dtype == object:
            return _logarithms(chances)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(chances.astype(float)))

    def message(self, chances: Array) -> Array:
        """Ordinary numbers as a first message."""
        return self.weights(chances)

    def matrix(self, weights: Array) -> Matrix:
        return Matrix(weights, self.zero)

    def chances(self, weights: Array) -> Array:
        return weights if self.is_exact else np.asarray(np.exp(weights))

    def logarithms(self, weights: Array) -> Array:
        """The weights as natural logarithms."""
        return _logarithms(weights) if self.is_exact else weights

    def from_logarithms(self, logarithms: Array) -> Array:
        """Messages, from the logarithms of scaled ones."""
        return logarithms

    def rescale(self, messages: Array) -> Array | int:
        """Keep them in range, in place, and give the power of 2 that each has lost. Logarithms need nothing."""
        return 0

    def numbers(self, message: Array) -> list[Number]:
        """One message in ordinary numbers, even if they are too small for a float."""
        return [weight if self.is_exact else from_log(weight) for weight in message.tolist()]

    def dot(self, messages: Array, matrix: Matrix) -> Array:
        """For each j, Σᵢ message[i] · matrix[i, j]. The cases differ only in how few calls into numpy they need."""
        sources, weights = matrix.ways_in
        if messages.size <= _FEW_WEIGHTS:
            return np.asarray(self.plus.reduce(self.times(messages.take(sources, axis=-1), weights), axis=-2))
        columns, weights = messages.T.reshape(len(matrix.cells), -1), weights[..., None]
        if len(weights) > _FEW_WAYS and weights.size * columns.shape[1] <= _CACHED_TERMS:
            total = self.plus.reduce(self.times(columns[sources], weights))
        else:
            total = self.times(columns[sources[0]], weights[0])
            for source, weight in zip(sources[1:], weights[1:]):
                self.plus(total, self.times(columns[source], weight), out=total)
        return np.asarray(total.reshape(messages.T.shape).T)

    def scaled(self, messages: Array) -> Array:
        """Each message over its scale, so that the numbers stay short. One of zeros stays as it is."""
        return np.asarray(self.divide(messages, self.scales(messages)))

    def scales(self, messages: Array) -> Array:
        """The largest weight of each message, but never zero."""
        largest = messages.max(axis=-1, keepdims=True)
        largest[largest == self.zero] = self.one
        return np.asarray(largest)

    def normalised(self, messages: Array) -> Array:
        """Each message as ordinary probabilities that sum to 1."""
        chances = messages if self.is_exact else np.exp(messages - messages.max(axis=-1, keepdims=True))
        return np.asarray(chances / chances.sum(axis=-1, keepdims=True))


class _Logarithms(Semiring):
    """No run of evidence underflows these. But to add two of them is slow."""

    def dot(self, messages: Array, matrix: Matrix) -> Array:
        """The log-sum-exp trick: take out each message's largest weight, and multiply what is left as floats."""
        sources, _ = matrix.ways_in
        if len(sources) > _FEW_WAYS and len(sources) * messages.size > _FEW_TERMS:
            largest = self.scales(messages)
            sums = float_product(np.exp(messages - largest), matrix.exponentials)
            if sums.min() >= _LEAST_SAFE_SUM:
                return np.asarray(np.log(sums) + largest)
        return super().dot(messages, matrix)


FRACTIONS = Semiring(np.multiply, np.add, np.true_divide, 1, 0, is_exact=True)
LOGS = _Logarithms(np.add, np.logaddexp, np.subtract, 0, -np.inf, is_exact=False)
