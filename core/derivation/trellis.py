"""A hidden Markov model day by day: a trellis with a column for each time, and the working for one of them."""

from collections.abc import Callable, Iterable, Sequence

from probtui.core.base.expression import Expression, Over, Term, equation, plus, times, vector
from probtui.core.base.numbers import Array, quotient, total
from probtui.core.base.words import listed
from probtui.core.derivation.factors import grouped
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.step import Claim, Step
from probtui.core.document.walk import Frame, Walk
from probtui.core.inference.forward_backward import Chain
from probtui.core.inference.timeline import Timeline
from probtui.core.inference.viterbi import BestPath
from probtui.core.probability.evidence import Intervention, Jeffrey, as_list
from probtui.core.probability.observations import UNKNOWN

_SHOWN_TIMES, _SHOWN_STATES = 9, 12  # what fits on a screen
_SHOWN_PATH = 60  # states
_ECHOED_STATES = 30  # of a series, in a title
_DIGITS = 4  # unless the settings say otherwise
_MOST_WEIGHED_STEPS = 400  # in a longer path the unscaled weights underflow, or their fractions grow too long


class Trellis(Walk):
    """There is a frame for each step forwards, and then any that the algorithm takes back."""

    unit = "step"

    def __init__(self, chain: Chain, title: str, skipped: int = 0) -> None:
        """The first column is the chain's step `skipped`. Steps are counted from there."""
        self.chain, self.title, self.skipped = chain, title, skipped
        self.start, self.length = chain.start + skipped, chain.length - skipped
        self.last = self.length - 1

    def heading(self, number: int) -> str:
        return f"Time {self.start + number}"

    def grid(self, number: int) -> Grid:
        raise NotImplementedError

    def steps(self, number: int) -> list[Step]:
        raise NotImplementedError

    def frame(self, number: int, focus: str | None) -> Frame:
        return Frame(self.heading(number), [self.grid(number), "", *self.steps(number)])

    def derivation(self) -> list[Step]:
        count = self.last + 1
        days = grouped("Day by day", "`walk` shows them on the trellis.", count, lambda: map(self.folded, range(count)))
        return [*days, Step("Trellis", [self.grid(self.last)])]

    def folded(self, number: int) -> Step:
        """A frame's result, with its working beneath."""
        steps = self.steps(number)
        return Step(self.heading(number), self._result(steps[-1]), lambda: steps)

    def _result(self, step: Step) -> Sequence[Claim]:
        return step.claims

    def _window(self, middle: int) -> range:
        first = max(min(middle - _SHOWN_TIMES // 2, self.length - _SHOWN_TIMES), 0)
        return range(first, min(first + _SHOWN_TIMES, self.length))

    def _grid(self, window: range, cell: Callable[[int, int], Marked], footer: Sequence[Sequence[Cell]] = ()) -> Grid:
        corner = "time" if len(window) == self.length else f"time (to {self.start + self.length - 1:,})"
        seen: list[Cell] = ["seen", *(Marked(self._seen_text(step), "observed") for step in window)]
        rows = [
            (Marked(name, "state"), *(cell(step, state) for step in window))
            for state, name in enumerate(self.chain.state_names[:_SHOWN_STATES])
        ]
        header = [corner, *(str(self.start + step) for step in window)]
        return Grid(header, [seen, *rows, *footer], self.chain.size - len(rows))

    def _seen_text(self, step: int) -> str:
        chain, step = self.chain, step + self.skipped
        texts = [f"do({variable.states[state]})" for variable, state in chain.fixed_at(step).items()]
        texts += [event.variable.states[event.states[0]] for event in chain.seen_at(step)]
        for source, ratios in chain.soft_at(step):
            texts.append(f"P = {as_list(source.chances)}" if isinstance(source, Jeffrey) else as_list(tuple(ratios)))
        return ", ".join(texts) or "?"

    def _cuts(self, step: int) -> list[Claim]:
        fixed = self.chain.fixed_at(step + self.skipped)
        if not fixed:
            return []
        return [f"Under {listed(str(Intervention(*pair)) for pair in fixed.items())}, what is set ignores its causes."]

    def _by_state(self, working: Iterable[Expression], values: Array) -> list[Claim]:
        names = self.chain.state_names[:_SHOWN_STATES]
        return [equation(Term(name), formula, value) for name, formula, value in zip(names, working, values.tolist())]

    def _arrivals(self, step: int, before: Array) -> list[list[Expression]]:
        """For each state at this step, the weight of each way into it from the step before."""
        transition, states = self.chain.transitions.after(step + self.skipped - 1), range(self.chain.size)
        return [
            [times((before.item(old), transition.item(old, new))) for old in states] for new in states[:_SHOWN_STATES]
        ]


class FilteringTrellis(Trellis):
    def __init__(self, chain: Chain, title: str, digits: int) -> None:
        super().__init__(chain, title)
        self.digits = digits

    def grid(self, number: int) -> Grid:
        def cell(step: int, state: int) -> Marked:
            if step > number:
                return Marked("·", "dim")
            return Marked(self._rounded(self.chain.filtered, step, state), "lit" if step == number else "plain")

        return self._grid(self._window(number), cell)

    def _rounded(self, beliefs: Array, step: int, state: int) -> str:
        return f"{float(beliefs.item(step, state)):.{self.digits - 1}f}"

    def _result(self, step: Step) -> Sequence[Claim]:
        return step.claims[-1:]

    def steps(self, number: int) -> list[Step]:
        return [self._predict(number), *self._update(number)]

    def _predict(self, step: int) -> Step:
        predicted = self.chain.predicted[step]
        if step == 0:
            prior = equation(Term("P", (f"state at {self.start}",)), vector(predicted.tolist()))
            return Step("Prior", [*self._cuts(step), prior])
        sums = map(plus, self._arrivals(step, self.chain.filtered[step - 1]))
        return Step("Predict", [*self._cuts(step), *self._by_state(sums, predicted)])

    def _update(self, step: int) -> list[Step]:
        chain = self.chain
        evidence = [str(event) for event in chain.seen_at(step)]
        evidence += [f"the report on {weighing.source.variable.name}" for weighing in chain.soft_at(step)]
        if not evidence:
            return []
        measure = "likelihood" if chain.soft_at(step) else "chance"  # a ratio may exceed 1
        predicted, chances = chain.predicted[step], chain.chances_at(step)
        weights = predicted * chances
        products = map(times, zip(predicted.tolist(), chances.tolist()))
        normalising = times((_alpha(weights), vector(weights.tolist())))
        return [
            Step("Update", [f"Times the {measure} of {', '.join(evidence)}:", *self._by_state(products, weights)]),
            Step("Normalise", [equation(normalising, vector(chain.filtered[step].tolist()))]),
        ]


class SmoothingTrellis(FilteringTrellis):
    """Forwards, and then back."""

    def __init__(self, chain: Chain, title: str, digits: int = _DIGITS) -> None:
        super().__init__(chain, title, digits)
        self.last = 2 * self.length - 1

    def steps_at(self, step: int) -> list[Step]:
        """Both passes, at one step."""
        return [*self.steps(step), *self._backward(step)]

    def heading(self, number: int) -> str:
        if number < self.length:
            return super().heading(number)
        return f"Back to {self.start + self.last - number}"

    def steps(self, number: int) -> list[Step]:
        return super().steps(number) if number < self.length else self._backward(self.last - number)

    def grid(self, number: int) -> Grid:
        if number < self.length:
            return super().grid(number)
        now = self.last - number

        def cell(step: int, state: int) -> Marked:
            if step < now:
                return Marked(self._rounded(self.chain.filtered, step, state), "dim")
            return Marked(self._rounded(self.chain.smoothed, step, state), "lit" if step == now else "plain")

        window = self._window(now)
        passes: list[Cell] = ["", *(Marked("filter" if step < now else "smooth", "dim") for step in window)]
        return self._grid(window, cell, [passes])

    def _backward(self, step: int) -> list[Step]:
        chain = self.chain
        smoothed = vector(chain.smoothed[step].tolist())
        if step == self.length - 1:
            return [Step("Smooth", ["Nothing comes later, so smoothing agrees with filtering.", equation(smoothed)])]
        transition = chain.transitions.after(step)[:_SHOWN_STATES]
        chances, later = chain.chances_at(step + 1), chain.later_evidence[step + 1]
        sums = [plus(map(times, zip(row, chances.tolist(), later.tolist()))) for row in transition.tolist()]
        filtered, message = chain.filtered[step], chain.later_evidence[step]
        backward = [
            "Move, see, and the message from later:",
            *self._by_state(sums, (transition * chances * later).sum(axis=1)),
            equation(Term("scaled to sum to 1"), vector(message.tolist())),
        ]
        products = vector(map(times, zip(filtered.tolist(), message.tolist())))
        smoothing = equation(times((_alpha(filtered * message), products)), smoothed)
        return [Step("Backward", backward), Step("Smooth", [smoothing])]


class ViterbiTrellis(Trellis):
    """Forwards, and then back along the pointers in one frame."""

    def __init__(self, path: BestPath, title: str) -> None:
        super().__init__(path.chain, title, path.skipped)
        self.path = path
        self.last = self.length

    def heading(self, number: int) -> str:
        return "Back-pointers" if number == self.last else super().heading(number)

    def grid(self, number: int) -> Grid:
        def cell(step: int, state: int) -> Marked:
            if step > number:
                return Marked("·", "dim")
            before = self.chain.state_names[self.path.pointers[step - 1, state]] if step else "start"
            if number == self.last and self.path.states[step] == state:
                return Marked(f"●{before}", "lit")
            return Marked(f"←{before}" if step else before, "lit" if step == number else "plain")

        return self._grid(self._window(number), cell)

    def steps(self, number: int) -> list[Step]:
        if number == self.last:
            return [self._follow_pointers()]
        if self.length > _MOST_WEIGHED_STEPS:
            return [Step("Best paths", ["Each state points to the state before it on its best path."])]
        chances, weights = self.chain.chances_at(number + self.skipped).tolist(), self.path.weights
        if number == 0:
            rule, products = "Start", list(map(times, zip(self.path.prior.tolist(), chances)))
        else:
            maxima = [Over("max", (), vector(ways)) for ways in self._arrivals(number, weights[number - 1])]
            rule, products = "Best paths", list(map(times, zip(chances, maxima)))
        return [Step(rule, [*self._cuts(number), *self._by_state(products, weights[number])])]

    def _follow_pointers(self) -> Step:
        how = (
            f"Each cell names the state before it. From the best last state, ● marks the way back to time {self.start}:"
        )
        path = " → ".join(self.chain.state_names[state] for state in self.path.states[:_SHOWN_PATH])
        probability = equation(Term("P", ("path",), ("evidence",)), self.path.probability)
        return Step("Follow the pointers", [how, path, probability])


def _alpha(weights: Array) -> Term:
    return Term("α", value=quotient(1, total(weights.tolist())))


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
    texts = [*map(str, timeline.interventions), *series, *map(str, timeline.soft)]
    return f" | {', '.join(texts)}" if texts else ""
