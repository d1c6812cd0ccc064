"""A hidden Markov model day by day: a trellis with a column for each time, and the working for one of them."""

from collections.abc import Callable, Sequence

from probtui.core.base.numbers import Array
from probtui.core.derivation import filtering, smoothing, viterbi
from probtui.core.derivation.time_board import SHOWN_STATES, TimeBoard
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.step import Step
from probtui.core.document.walk import Frame, Walk
from probtui.core.inference.viterbi import BestPath
from probtui.core.probability.evidence import Jeffrey, as_list

_SHOWN_TIMES = 9  # what fits on a screen


class Trellis(Walk):
    """There is a frame for each step forwards, and then any that the algorithm takes back."""

    unit = "step"

    def __init__(self, board: TimeBoard, title: str, skipped: int = 0) -> None:
        """The first column is the chain's step `skipped`. Steps are counted from there."""
        self.board, self.chain, self.title, self.skipped = board, board.chain, title, skipped
        self.start, self.length = self.chain.start + skipped, self.chain.length - skipped
        self.last = self.length - 1

    def heading(self, number: int) -> str:
        return f"Time {self.start + number}"

    def grid(self, number: int) -> Grid:
        raise NotImplementedError

    def step(self, number: int) -> Step:
        raise NotImplementedError

    def frame(self, number: int, focus: str | None) -> Frame:
        return Frame(self.heading(number), [self.grid(number), "", *self.step(number).claims])

    def choose_notation(self) -> None:
        """Numbers grow longer with time, so the frames at the ends of each pass settle it."""
        self.typical = [self.step(number) for number in (0, self.length - 1, self.last)]

    def _window(self, middle: int) -> range:
        first = max(min(middle - _SHOWN_TIMES // 2, self.length - _SHOWN_TIMES), 0)
        return range(first, min(first + _SHOWN_TIMES, self.length))

    def _grid(self, window: range, cell: Callable[[int, int], Marked], footer: Sequence[Sequence[Cell]] = ()) -> Grid:
        corner = "time" if len(window) == self.length else f"time (to {self.start + self.length - 1:,})"
        seen: list[Cell] = ["seen", *(Marked(self._seen_text(step), "observed") for step in window)]
        rows = [
            (Marked(name, "state"), *(cell(step, state) for step in window))
            for state, name in enumerate(self.chain.state_names[:SHOWN_STATES])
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


class FilteringTrellis(Trellis):
    def __init__(self, board: TimeBoard, name: str, digits: int, command: str) -> None:
        super().__init__(board, f"{command} {name}")
        self.name = name
        self.digits = digits

    def grid(self, number: int) -> Grid:
        def cell(step: int, state: int) -> Marked:
            if step > number:
                return Marked("·", "dim")
            return Marked(self._rounded(self.chain.filtered, step, state), "lit" if step == number else "plain")

        return self._grid(self._window(number), cell)

    def _rounded(self, beliefs: Array, step: int, state: int) -> str:
        return f"{float(beliefs.item(step, state)):.{self.digits - 1}f}"

    def step(self, number: int) -> Step:
        return filtering.forward_step(self.board, number, self.name)


class SmoothingTrellis(FilteringTrellis):
    """Forwards, and then back."""

    def __init__(self, board: TimeBoard, name: str, digits: int) -> None:
        super().__init__(board, name, digits, "smooth")
        self.last = 2 * self.length - 1

    def heading(self, number: int) -> str:
        if number < self.length:
            return super().heading(number)
        return f"Back to {self.start + self.last - number}"

    def step(self, number: int) -> Step:
        if number < self.length:
            return super().step(number)
        now = self.last - number
        if now >= self.board.last_evidence:
            return Step("", ["Nothing is seen later, so smoothing agrees with filtering."])
        return smoothing.backward_step(self.board, now, self.name)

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


class ViterbiTrellis(Trellis):
    """Forwards, and then back along the pointers in one frame."""

    def __init__(self, board: TimeBoard, path: BestPath, title: str) -> None:
        super().__init__(board, title, path.skipped)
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

    def step(self, number: int) -> Step:
        if number == self.last:
            return viterbi.trace_back(self.board, self.path)
        return viterbi.best_paths(self.board, self.path, self.skipped + number)
