"""What the working in time shares: the books' symbols Xₜ and e₁:ₜ, and the folding of a long series."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from probtui.core.base.expression import Axis, Equation, Meaning, Term, equation, plus, vector
from probtui.core.base.numbers import Array, Number
from probtui.core.base.words import counted, listed
from probtui.core.document.notation import TEXT
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.inference.forward_backward import Chain
from probtui.core.inference.timeline import Timeline
from probtui.core.probability.evidence import Intervention
from probtui.core.probability.observations import UNKNOWN
from probtui.core.probability.variable import NOW

SHOWN_STATES = 12  # rows of a table; what fits on a screen
MOST_TERMS = 8  # of a sum that is written out
_MOST_VECTOR_STATES = 4  # a sum of more vectors would not fit on two lines, so each time gets a table
_MOST_UNFOLDED_TIMES = 10  # about a screenful
_OPENING_TIMES = 3  # of a longer series; they show the pattern
_MOST_TIMES_IN_A_KEY = 30  # nobody is asked to do more by hand
_ECHOED_STATES = 30  # of a series, in a title


class TimeBoard:
    """A chain, and the way in which its probabilities are written. A step is a time counted from the chain's start."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self.in_vectors = chain.size <= _MOST_VECTOR_STATES
        self.shown_states = range(min(chain.size, SHOWN_STATES))

    @cached_property
    def evidence_steps(self) -> Array:
        """In order."""
        chain = self.chain
        has_evidence = np.zeros(chain.length, dtype=bool)
        for states in chain.series.values():
            has_evidence[: len(states)] |= states != UNKNOWN
        for weighing in chain.soft:
            has_evidence[chain.step_of(weighing.source.variable)] = True
        has_evidence[chain.measured_steps] = True
        return np.flatnonzero(has_evidence)

    @property
    def last_evidence(self) -> int:
        """Its step; −1 if there is none."""
        return int(self.evidence_steps[-1]) if self.evidence_steps.size else -1

    @property
    def since(self) -> int:
        """Where e₁:ₜ begins: after the prior, as in the books, unless the first time has evidence too."""
        return self.time(0) if self.has_evidence(0) else self.time(1)

    def time(self, step: int) -> int:
        return self.chain.start + step

    def has_evidence(self, step: int) -> bool:
        return bool(self.chain.seen_at(step) or self.chain.soft_at(step))

    # Symbols

    def evidence(self, first: int, last: int) -> tuple[str, ...]:
        """e₁:₃, for what is seen between these steps, or nothing if nothing is."""
        steps = self.evidence_steps
        within = steps[steps.searchsorted(first) : steps.searchsorted(last, side="right")]
        if not within.size:
            return ()
        earliest, latest = self.time(int(within[0])), self.time(int(within[-1]))
        return (subscripted("e", earliest if earliest == latest else f"{earliest}:{latest}"),)

    def by_state(self, numbers: Sequence[Number]) -> Meaning:
        return Meaning.of_vector("X", numbers)

    def belief(self, step: int, seen_until: int, chances: Sequence[Number]) -> Term:
        """P(X₂ | e₁:₃)."""
        state = subscripted("X", self.time(step))
        return Term("P", (state,), self.evidence(0, seen_until), self.by_state(chances))

    def at_any_time(self, steps: range, states: Sequence[str], number: Callable[..., Number]) -> Meaning:
        """The meaning of a symbol in a recursion. `number` takes one of the steps, and a state for each letter."""
        axes: tuple[Axis, ...] = (("t", len(steps)), *((letter, self.chain.size) for letter in states))
        return Meaning(axes, lambda case: number(steps[case[0]], *case[1:]))

    def transition(self, step: int, new: int, old: int) -> Number:
        """The chance of a move that arrives at this step."""
        chance: Number = self.chain.transitions.after(step - 1).item(old, new)
        return chance

    def likelihood(self, step: int, state: int) -> Number:
        (chance,) = self.chain.ring.numbers(self.chain.likelihoods[step, [state]])
        return chance

    def predicted(self, step: int, state: int) -> Number:
        return self.chain.predicted_at(step)[state]

    def filtered(self, step: int, state: int) -> Number:
        return self.chain.filtered_at(step)[state]

    # Words

    def legend(self, lists_states: bool = True) -> str:
        """What X and e stand for."""
        chain = self.chain
        names = [variable.name.removesuffix(NOW) for variable in chain.variables]
        state = names[0] if len(names) == 1 else f"({', '.join(names)})"
        text = "X is the state" if state == "X" else f"X is {state}"
        if self.in_vectors and lists_states:
            text += f", in the order ⟨{('; ' if len(names) > 1 else ', ').join(chain.state_names)}⟩"
        return f"{text}, and e is the evidence." if self.evidence_steps.size else f"{text}."

    def step(self, step: int, claims: Sequence[Claim]) -> Step:
        """Headed by the time and what is seen then, and after a word on any intervention."""
        chain = self.chain
        seen = [
            f"{chain.template.timeless_name(event.variable)}={event.variable.states[event.states[0]]}"
            for event in chain.seen_at(step)
        ]
        seen += [str(weighing.source) for weighing in chain.soft_at(step)]
        heading = f"Time {self.time(step)}: {', '.join(seen)}" if seen else f"Time {self.time(step)}"
        fixed = chain.fixed_at(step)
        if fixed:
            done = listed(str(Intervention(*pair)) for pair in fixed.items())
            claims = [f"Under {done}, what is set ignores its causes.", *claims]
        return Step(heading, claims, variables=self.variables_at(step))

    def variables_at(self, step: int) -> list[str]:
        return [f"{name}[{self.time(step)}]" for name in self.chain.hidden]

    def folded(self, steps: range, make: Callable[[int], Step]) -> list[Step]:
        return folded(steps, make, self.chain.start)

    def marginal(self, name: str, step: int, seen_until: int, chances: Array) -> Equation:
        """One variable's distribution, from that of a state which holds others too."""
        chain = self.chain
        (sums,) = chain.marginal(chances, name).tolist()
        working = vector(map(plus, chain.grouped_by(chances, name).tolist())) if chain.size <= SHOWN_STATES else None
        meaning = Meaning.of_vector(name, sums)
        asked = Term("P", (f"{name}[{self.time(step)}]",), self.evidence(0, seen_until), meaning)
        return equation(asked, working, vector(sums))


def folded(steps: range, make: Callable[[int], Step], start: int) -> list[Step]:
    """A step for each time. Of many, those between the first few and the last are made only when opened."""
    if len(steps) <= _MOST_UNFOLDED_TIMES:
        return list(map(make, steps))
    middle = steps[_OPENING_TIMES:-1]
    fold = Step(
        f"Times {start + middle[0]:,} to {start + middle[-1]:,}",
        [f"{counted(len(middle), 'more step')} of the same kind."],
        lambda: map(make, middle),
        Detail.KEY if len(steps) <= _MOST_TIMES_IN_A_KEY else Detail.ALL,
    )
    return [*map(make, steps[:_OPENING_TIMES]), fold, make(steps[-1])]


def subscripted(letter: str, subscript: int | str) -> str:
    return TEXT.subscripted(letter, str(subscript))


def given_text(timeline: Timeline) -> str:
    """The bar and all that follows it, with each series as it would be typed. With nothing given, nothing."""
    series = []
    for variable, states in timeline.observed.series.items():
        first = int((states != UNKNOWN).argmax())
        start = first if first >= timeline.model.start + _ECHOED_STATES else timeline.model.start
        names = (*variable.states, "?")  # UNKNOWN picks the last
        shown = [names[state] for state in states[start : start + _ECHOED_STATES].tolist()]
        if len(states) > start + _ECHOED_STATES:
            shown.append("…")
        series.append(f"{variable.name}[{start}..] = [{', '.join(shown)}]")
    texts = [*map(str, timeline.interventions), *series, *map(str, (*timeline.observed.others, *timeline.soft))]
    return f" | {', '.join(texts)}" if texts else ""
