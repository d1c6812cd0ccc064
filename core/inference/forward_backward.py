"""Filtering, prediction and smoothing, by the forward–backward algorithm (Russell & Norvig, section 14.2)."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import cache, cached_property

import numpy as np

from probtui.core.base.errors import ImpossibleError
from probtui.core.base.numbers import Array, Number
from probtui.core.inference.hidden_markov import LEAST_FLOAT, HiddenMarkovModel
from probtui.core.inference.scaled_floats import SCALED_FLOATS, can_be_scaled, is_unaffected_by_raising
from probtui.core.inference.scan import Transitions, scan
from probtui.core.inference.semiring import LOGS, Matrix, Semiring
from probtui.core.probability.evidence import Intervention

_LEAST_TRANSITION = 1e-50  # if every move has this chance, no state falls further than that behind another


def forward(predicted: Array, likelihood: Array, transition: Matrix, ring: Semiring) -> Array:
    """FORWARD: update on this time's evidence, and predict the next time.

    P(Xₜ₊₁ | e₁:ₜ) = α Σₓ P(Xₜ₊₁ | x) P(eₜ | x) P(x | e₁:ₜ₋₁)
    """
    filtered = ring.times(likelihood, predicted)
    return ring.dot(filtered, transition)


def backward(later: Array, likelihood: Array, transition: Matrix, ring: Semiring) -> Array:
    """BACKWARD: the chance of the evidence from this time on, for each state at the time before.

    P(eₖ:ₜ | Xₖ₋₁) = Σₓ P(eₖ | x) P(eₖ₊₁:ₜ | x) P(x | Xₖ₋₁)
    """
    from_now_on = ring.times(likelihood, later)
    return ring.dot(from_now_on, transition.transposed)


class Chain(HiddenMarkovModel):
    """A hidden Markov model with its messages. Each array has a row for each step, and is made when first needed."""

    @cached_property
    def predicted(self) -> Array:
        """P(Xₜ | e₁:ₜ₋₁)."""
        chain = self._for_filtering()
        return chain.ring.normalised(chain.forward_messages[0])

    @cached_property
    def filtered(self) -> Array:
        """P(Xₜ | e₁:ₜ)."""
        chain = self._for_filtering()
        return chain.ring.normalised(chain.forward_messages[1])

    def _for_filtering(self) -> "Chain":
        """Floats need no check where every move is possible, since no state can then fall far behind."""
        if self.exact or self.fixed:
            return self
        if min(_least_positive(self.prior), self.transitions.usual.min()) < _LEAST_TRANSITION:
            return self
        return self._in_floats() or self

    def _in_floats(self) -> "Chain | None":
        """The same chain without logarithms, if floats hold its likelihoods. It serves for beliefs, which are ratios.

        It is not kept, so that an answer holds on to one array, not five.
        """
        if self.exact or self.has_tiny_cells:
            return None
        chain = copy(self)
        for in_logarithms in ("likelihoods", "ring_transitions", "forward_messages", "backward_messages"):
            vars(chain).pop(in_logarithms, None)
        chain.ring = SCALED_FLOATS
        if self._is_weighed:
            log_likelihoods = LOGS.scaled(self.likelihoods)
            chain.likelihoods = np.exp(log_likelihoods)
        else:  # it is enough to check the least that the sensors can give together
            log_likelihoods = np.log([_least_positive(self.sensor_model(name)) for name in self.series]).sum()
        return chain if can_be_scaled(log_likelihoods) else None

    @property
    def _is_weighed(self) -> bool:
        """Whether some likelihoods are not from the sensors' tables. Those may be of any size, so floats scale them."""
        return bool(self.soft or self.fixed or len(self.measured_steps))

    def later_evidence(self, step: int) -> list[Number]:
        """The books' backward message bₖ₊₁:ₜ = P(eₖ₊₁:ₜ | Xₖ), unscaled.

        Its scale follows from Σₓ f₁:ₖ(x) bₖ₊₁:ₜ(x) = P(eₖ₊₁:ₜ | e₁:ₖ).
        """
        ring, message = self.ring, self.backward_messages[step]
        if step == self.length - 1:
            return ring.numbers(message)
        filtered = self.forward_messages[1][step]
        mean = ring.divide(ring.plus.reduce(ring.times(filtered, message)), ring.plus.reduce(filtered))
        return ring.numbers(ring.times(message, ring.divide(self.evidence_from[step + 1], mean)))

    @cached_property
    def evidence_from(self) -> Array:
        """P(eₖ:ₜ | e₁:ₖ₋₁), in the ring's arithmetic."""
        return np.asarray(self.ring.times.accumulate(self.evidence_at[::-1])[::-1])

    @cached_property
    def evidence_at(self) -> Array:
        """P(eₖ | e₁:ₖ₋₁), in the ring's arithmetic."""
        chain = self if self._is_weighed else self._for_filtering()
        before, after = (chain.ring.plus.reduce(messages, axis=1) for messages in chain.forward_messages)
        shares = np.asarray(chain.ring.divide(after, before))
        return shares if chain is self else self.ring.weights(shares)

    @cached_property
    def smoothed(self) -> Array:
        """FORWARD-BACKWARD: P(Xₖ | e₁:ₜ) = α f₁:ₖ × bₖ₊₁:ₜ. In floats, wherever they prove to be enough."""
        if in_floats := self._in_floats():
            with suppress(ImpossibleError):  # raised moves can put off a dead end, so logarithms are to say where it is
                joint = in_floats._forward_times_backward()
                if is_unaffected_by_raising(joint):
                    return in_floats.ring.normalised(joint)
        return self.ring.normalised(self._forward_times_backward())

    def _forward_times_backward(self) -> Array:
        _, filtered = self.forward_messages
        return np.asarray(self.ring.times(filtered, self.backward_messages))

    @cached_property
    def forward_messages(self) -> tuple[Array, Array]:
        """Before and after each step's own evidence, with one constant factor for both."""
        ring = self.ring
        predicted = scan(forward, ring.message(self.prior), self.likelihoods, self.ring_transitions, ring)
        filtered = ring.times(predicted, self.likelihoods)
        if filtered[-1].max() == ring.zero:  # a message of zeros is followed by nothing else
            raise self._impossible_at(int(np.argmax(filtered.max(axis=1) == ring.zero)))
        return predicted, filtered

    @cached_property
    def backward_messages(self) -> Array:
        ones = self.ring.message(np.ones(self.size, dtype=int))  # nothing comes after the last step
        transitions = self.ring_transitions.from_the_end(self.length)
        return scan(backward, ones, self.likelihoods[::-1], transitions, self.ring)[::-1]

    @cached_property
    def ring_transitions(self) -> Transitions:
        return self.transitions.in_ring(self.ring)

    # One step's numbers, for the working. They are kept even if too small for a float, since they may yet count.

    def chances_at(self, step: int) -> list[Number]:
        """P(eₜ | Xₜ)."""
        return self.ring.numbers(self.likelihoods[step])

    def predicted_at(self, step: int) -> list[Number]:
        return self._in_full(self.predicted[step], lambda: self.forward_messages[0][step])

    def filtered_at(self, step: int) -> list[Number]:
        return self._in_full(self.filtered[step], lambda: self.forward_messages[1][step])

    def _in_full(self, beliefs: Array, find_message: Callable[[], Array]) -> list[Number]:
        """Beliefs that have underflowed are taken from the message, which is in logarithms."""
        if self.exact or beliefs.min() >= LEAST_FLOAT:
            return list(beliefs.tolist())
        message = find_message()
        from_logs = LOGS.numbers(message - np.logaddexp.reduce(message))
        return [belief if belief >= LEAST_FLOAT else tiny for belief, tiny in zip(beliefs.tolist(), from_logs)]

    # Impossible evidence

    def refuse_impossible(self) -> None:
        """Follow only which states are possible, as the bits of an integer. That is far quicker than filtering."""
        if self.transitions.special:
            _ = self.forward_messages  # they refuse it
            return
        agreeing = self.likelihoods != self.ring.zero
        if self.prior.all() and self.transitions.usual.all() and agreeing.any(axis=1).all():
            return
        successors = _as_bits(self.transitions.usual != 0)

        @cache
        def reachable_from(states: int) -> int:
            reachable = 0
            for state, bits in enumerate(successors):
                if states & (1 << state):
                    reachable |= bits
            return reachable

        (possible,) = _as_bits(self.prior[None] != 0)
        for step, allowed in enumerate(_as_bits(agreeing)):
            if not possible & allowed:
                raise self._impossible_at(step)
            possible = reachable_from(possible & allowed)

    def _impossible_at(self, step: int) -> ImpossibleError:
        evidence = ", ".join(map(str, (*self.seen_at(step), *(weighing.source for weighing in self.soft_at(step)))))
        message = (
            f"the observations are impossible from step {self.start + step}: {evidence} cannot follow those before"
        )
        if self.fixed:
            message += f", under {', '.join(str(Intervention(*pair)) for pair in self.fixed.items())}"
        return ImpossibleError(message)


def _least_positive(chances: Array) -> float:
    return float(chances.min(where=chances > 0, initial=1))


def _as_bits(rows: Array) -> list[int]:
    """Each row of truths as an integer, with its first truth in the lowest bit."""
    packed = np.packbits(rows.astype(bool), axis=1, bitorder="little")
    if packed.shape[1] == 1:
        return list(packed[:, 0].tolist())
    return [int.from_bytes(row.tobytes(), "little") for row in packed]
