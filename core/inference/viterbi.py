"""The most likely sequence of states, by the Viterbi algorithm (Russell & Norvig, section 14.2.3)."""

from functools import cached_property

import numpy as np

from probtui.core.base.numbers import Array, Number, from_log, product
from probtui.core.inference.forward_backward import Chain, forward
from probtui.core.inference.scan import scan
from probtui.core.probability.observations import UNKNOWN

_TIED = 1e-12  # logarithms, or beliefs, that differ by no more than rounding
_CELLS_AT_ONCE = 2**15  # these stay in the processor's cache
_TRACE_SPACING = 100  # steps between the starts of traces that run side by side
_LONGEST_TRACE = 1000  # steps; paths that have not merged by then may never do so


class BestPath:
    """The path starts at the time `start`, and earlier times are summed out. Steps are counted from there."""

    def __init__(self, chain: Chain, start: int) -> None:
        self.chain, self.start = chain, start
        self.skipped = start - chain.start
        self.length = chain.length - self.skipped
        self._likelihoods = chain.likelihoods[self.skipped :]
        self._transitions = chain.ring_transitions.since(self.skipped)
        if self.messages[-1].max() == chain.ring.zero:  # no path gets to the end
            chain.refuse_impossible()

    @cached_property
    def _first(self) -> Array:
        """P(X | the evidence before) at the path's start, up to a constant."""
        chain, ring = self.chain, self.chain.ring
        opening = chain.likelihoods[: self.skipped + 1]
        return np.asarray(scan(forward, ring.message(chain.prior), opening, chain.ring_transitions, ring)[-1])

    @cached_property
    def messages(self) -> Array:
        """VITERBI is FORWARD with max in place of Σ: m₁:ₜ₊₁ = P(eₜ₊₁ | Xₜ₊₁) maxₓ P(Xₜ₊₁ | x) m₁:ₜ(x).

        It is the weight of the best path to each state, up to a constant for each step.
        """
        ring = self.chain.ring.maximising
        arriving = scan(forward, self._first, self._likelihoods, self._transitions, ring)
        return np.asarray(ring.times(self._likelihoods, arriving))

    @cached_property
    def pointers(self) -> Array:
        """`pointers[t, s]` is the state at step t on the best path to the state s at step t + 1."""
        times, messages = self.chain.ring.times, self.messages[:-1]
        pointers = np.empty(messages.shape, dtype=int)
        at_once = max(_CELLS_AT_ONCE // self.chain.size, 1)
        for first in range(0, len(messages), at_once):
            some = np.ascontiguousarray(messages[first : first + at_once])
            for state, column in enumerate(self._transitions.usual.T):
                pointers[first : first + at_once, state] = times(some, column).argmax(axis=1)
        for step, matrix in self._transitions.special.items():
            pointers[step] = times(messages[step][:, None], matrix).argmax(axis=0)
        return pointers

    @cached_property
    def states(self) -> Array:
        is_long = self.length > _LONGEST_TRACE and not self._transitions.special
        found = self._traced_side_by_side() if is_long else None
        return self._traced_back() if found is None else found

    def _traced_back(self) -> Array:
        """From the best last state, follow the pointers back."""
        path = [int(self.messages[-1].argmax())]
        pointers = self.pointers.ravel().data  # quick to index, with no list made for each step
        for row_start in reversed(range(0, len(pointers), self.chain.size)):
            path.append(pointers[row_start + path[-1]])
        return np.array(path[::-1])

    def _traced_side_by_side(self) -> Array | None:
        """The same path, from only the pointers that are followed. None if best paths are slow to merge.

        Traces start at many steps, each from the best state there. A trace writes over those that started at earlier
        steps, until it joins one. So what is left in the end leads back from the last step.
        """
        times, messages, ways_into = self.chain.ring.times, self.messages, self._transitions.usual.T
        path = np.full(self.length, UNKNOWN)
        steps = np.arange(self.length - 1, 0, -_TRACE_SPACING)
        path[steps] = messages[steps].argmax(axis=1)
        for _ in range(_LONGEST_TRACE):
            earlier = steps - 1
            states = times(messages[earlier], ways_into.take(path[steps], axis=0)).argmax(axis=1)
            has_joined = states == path[earlier]
            path[earlier] = states
            steps = earlier[~has_joined & (earlier > 0)]
            if not steps.size:
                return path
        return None

    @cached_property
    def _moves(self) -> Array:
        """`_moves[t, s]` is the chance of moving from the state s at step t to the path's state at step t + 1."""
        moves = self._transitions.usual.take(self.states[1:], axis=1).T
        for step, matrix in self._transitions.special.items():
            moves[step] = matrix[:, self.states[step + 1]]
        return moves

    @cached_property
    def has_tie(self) -> bool:
        """Whether another path is as good: at some step, two states serve equally."""
        scores = self.messages.copy(order="F")
        self.chain.ring.times(scores[:-1], self._moves, out=scores[:-1])
        best = scores.max(axis=1, keepdims=True)
        good_enough = best if self.chain.exact else best - _TIED
        return bool(((scores >= good_enough).sum(axis=1) > 1).any())

    @cached_property
    def _factors(self) -> Array:
        """P(xₜ | xₜ₋₁) P(eₜ | xₜ), along the path."""
        ring, path, steps = self.chain.ring, self.states, np.arange(self.length)
        first = ring.divide(self._first[path[:1]], ring.plus.reduce(self._first, keepdims=True))
        moves = np.concatenate([first, self._moves[steps[:-1], path[:-1]]])
        return np.asarray(ring.times(moves, self._likelihoods[steps, path]))

    @cached_property
    def probability(self) -> Number:
        """P(path | evidence) = Πₜ P(xₜ | xₜ₋₁) P(eₜ | xₜ) / P(eₜ | e₁:ₜ₋₁)."""
        factors = self.chain.ring.divide(self._factors, self.chain.evidence_at[self.skipped :])
        return product(factors) if self.chain.exact else from_log(float(factors.sum()))

    @property
    def evidence_probability(self) -> Number:
        """Of the evidence from the path's start on, given any before."""
        return self.chain.ring.numbers(self.chain.evidence_from[self.skipped : self.skipped + 1])[0]

    @property
    def prior(self) -> Array:
        return self.chain.predicted[self.skipped] if self.skipped else self.chain.prior

    def weights(self, step: int) -> list[Number]:
        """A message unscaled: P(best path to the state, evidence so far). The best whole path gives the scale."""
        ring, message = self.chain.ring, self.messages[step]
        return ring.numbers(ring.times(message, ring.divide(self._joint[step], message[self.states[step]])))

    @cached_property
    def _joint(self) -> Array:
        """P(path so far, evidence so far)."""
        return np.asarray(self.chain.ring.times.accumulate(self._factors))

    def disagreements(self) -> list[int]:
        """The steps at which some state is likelier, on its own, than the path's."""
        smoothed = self.chain.smoothed[self.skipped :]
        on_path = smoothed[np.arange(self.length), self.states]
        to_beat = on_path if self.chain.exact else on_path + _TIED
        return list(np.flatnonzero(smoothed.max(axis=1) > to_beat).tolist())
