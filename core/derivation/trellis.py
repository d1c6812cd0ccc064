"""A hidden Markov model day by day: a trellis with a column for each time, and the working for one of them."""

from collections.abc import Sequence

from probtui.core.base.expression import Expression, Over, Term, equation, plus, times, vector
from probtui.core.base.numbers import Array, quotient, total
from probtui.core.derivation.factors import grouped
from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame, Walk
from probtui.core.inference.forward_backward import Chain

_COLUMNS, _STATES, _WEIGHED_STEPS = 9, 12, 400


class Trellis(Walk):
    """Smoothing goes forwards and then back. Viterbi goes forwards, and then follows its pointers in one frame."""

    unit = "step"

    def __init__(self, chain: Chain, kind: str, name: str, digits: int) -> None:
        self.chain, self.kind, self.digits, self.title = chain, kind, digits, f"{kind} {name}"
        self.last = {"smooth": 2 * chain.length - 1, "viterbi": chain.length}.get(kind, chain.length - 1)

    def _time(self, number: int) -> int:
        return number if number < self.chain.length else 2 * self.chain.length - 1 - number

    def frame(self, number: int, focus: str | None) -> Frame:
        return Frame(self._heading(number), [self._grid(number), "", *self._steps(number)])

    def derivation(self) -> list[Step]:
        def one(number: int) -> Step:
            *_, result = steps = self._steps(number)
            return Step(
                self._heading(number), result.claims if self.kind == "viterbi" else result.claims[-1:], lambda: steps
            )

        days = grouped(
            "Day by day", "`walk` shows them on the trellis.", self.last + 1, lambda: map(one, range(self.last + 1))
        )
        return [*days, Step("Trellis", [self._grid(self.last)])]

    def steps_for(self, time: int) -> list[Step]:
        return [*self._steps(time), *self._steps(2 * self.chain.length - 1 - time)]

    def _heading(self, number: int) -> str:
        if number < self.chain.length:
            return f"Time {self.chain.start + number}"
        return "Back-pointers" if self.kind == "viterbi" else f"Back to {self.chain.start + self._time(number)}"

    def _grid(self, number: int) -> Grid:
        chain, now, back = self.chain, self._time(number), number >= self.chain.length
        first = max(
            min(chain.length if back and self.kind == "viterbi" else now - _COLUMNS // 2, chain.length - _COLUMNS), 0
        )
        days = range(first, min(first + _COLUMNS, chain.length))

        def cell(time: int, state: int) -> Marked:
            if time > now and not back:
                return Marked("·", "dim")
            if self.kind != "viterbi":
                smoothed = back and time >= now
                value = (chain.smoothed if smoothed else chain.filtered).item(time, state)
                return Marked(
                    f"{float(value):.{self.digits - 1}f}",
                    "lit" if time == now else "dim" if back and not smoothed else "plain",
                )
            pointer = f"←{chain.state_names[chain.pointers[time - 1, state]]}" if time else "start"
            on_path = back and chain.path[time] == state
            return Marked(
                f"●{pointer.removeprefix('←')}" if on_path else pointer,
                "lit" if on_path or (time == now and not back) else "plain",
            )

        seen = [
            Marked(", ".join(part.partition("=")[2] for part in chain.seen_at(time).split(", ")) or "?", "observed")
            for time in days
        ]
        rows = [
            (Marked(name, "state"), *(cell(time, state) for time in days))
            for state, name in enumerate(chain.state_names[:_STATES])
        ]
        last = chain.start + chain.length - 1
        passes = [("", *(Marked("smooth" if time >= now else "filter", "dim") for time in days))] * (
            back and self.kind == "smooth"
        )
        return Grid(
            [f"time{'' if len(days) == chain.length else f' (to {last:,})'}", *(str(chain.start + d) for d in days)],
            [("seen", *seen), *rows, *passes],
            chain.size - len(rows),
        )

    def _steps(self, number: int) -> list[Step]:
        if self.kind == "viterbi":
            return self._viterbi(number)
        return self._forward(number) if number < self.chain.length else self._backward(self._time(number))

    def _each(self, working: Sequence[Expression], values: Array | Sequence[object]) -> list[Claim]:
        results = list(values.tolist() if hasattr(values, "tolist") else values)
        return [
            equation(Term(name), formula, value)
            for name, formula, value in zip(self.chain.state_names[:_STATES], working, results)
        ]

    def _forward(self, time: int) -> list[Step]:
        chain, states = self.chain, range(self.chain.size)
        predicted, seen = chain.predicted[time].tolist(), chain.seen_at(time)
        if time:
            before = chain.filtered[time - 1].tolist()
            sums = [
                plus(times((before[old], chain.transition.item(old, new))) for old in states)
                for new in states[:_STATES]
            ]
            steps = [Step("Predict", self._each(sums, predicted))]
        else:
            steps = [Step("Prior", [equation(Term("P", (f"state at {chain.start}",)), vector(predicted))])]
        if not seen:
            return steps
        pairs = list(zip(predicted, chain.chances_at(time).tolist()))
        weights = [a * b for a, b in pairs]
        alpha = Term("α", value=quotient(1, total(weights)))
        return [
            *steps,
            Step("Update", [f"Times the chance of {seen}:", *self._each([times(pair) for pair in pairs], weights)]),
            Step("Normalise", [equation(times((alpha, vector(weights))), vector(chain.filtered[time].tolist()))]),
        ]

    def _backward(self, time: int) -> list[Step]:
        chain, states = self.chain, range(self.chain.size)
        if time == chain.length - 1:
            return [
                Step(
                    "Smooth",
                    [
                        "Nothing comes later, so smoothing agrees with filtering.",
                        equation(vector(chain.smoothed[time].tolist())),
                    ],
                )
            ]
        later, chances = chain.backward[time + 1].tolist(), chain.chances_at(time + 1).tolist()
        terms = [[(chain.transition.item(old, new), chances[new], later[new]) for new in states] for old in states]
        weights = [sum(a * b * c for a, b, c in row) for row in terms]
        filtered, message = chain.filtered[time].tolist(), chain.backward[time].tolist()
        alpha = Term("α", value=quotient(1, total(a * b for a, b in zip(filtered, message))))
        scaled = equation(Term("scaled to sum to 1"), vector(message))
        return [
            Step(
                "Backward",
                [
                    "Move, see, and the message from later:",
                    *self._each([plus(map(times, row)) for row in terms], weights),
                    scaled,
                ],
            ),
            Step(
                "Smooth",
                [
                    equation(
                        times((alpha, vector(times(pair) for pair in zip(filtered, message)))),
                        vector(chain.smoothed[time].tolist()),
                    )
                ],
            ),
        ]

    def _viterbi(self, time: int) -> list[Step]:
        chain, states = self.chain, range(self.chain.size)
        if time == chain.length:
            path = " → ".join(chain.state_names[state] for state in chain.path[:60])
            return [
                Step(
                    "Follow the pointers",
                    [
                        "Each cell names the state before it. "
                        f"From the best last state, ● marks the way back to time {chain.start}:",
                        path,
                        equation(Term("P", ("path",), ("evidence",)), chain.path_probability),
                    ],
                )
            ]
        if chain.length > _WEIGHED_STEPS:
            return [Step("Best paths", ["Each state points to the state before it on its best path."])]
        chances, weights = chain.chances_at(time).tolist(), chain.best_weights
        if not time:
            return [
                Step("Start", self._each([times(pair) for pair in zip(chain.initial.tolist(), chances)], weights[0]))
            ]
        before = weights[time - 1].tolist()
        ways = [
            Over("max", (), vector(times((before[old], chain.transition.item(old, new))) for old in states))
            for new in states[:_STATES]
        ]
        return [Step("Best paths", self._each([times(pair) for pair in zip(chances, ways)], weights[time]))]
