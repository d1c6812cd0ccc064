"""Whether a chain gets somewhere, and how long that takes."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, is_infinite
from probtui.core.derivation.chains import first_step
from probtui.core.derivation.chains.unknowns import state_names
from probtui.core.document.answers import Display, Numbers
from probtui.core.document.step import Step
from probtui.core.document.values import single_value
from probtui.core.inference.hitting import Hitting, average, hitting_probabilities, hitting_times, return_time
from probtui.core.methods.chain_setting import Setting
from probtui.core.probability.conditional import Row
from probtui.core.probability.events import Event


class Passage:
    """Questions on the way to a goal: from each state, or from those in which `start` holds."""

    def __init__(self, setting: Setting, goal: Event, start: Event | None, digits: int) -> None:
        self.setting, self.chain, self.goal, self.start, self.digits = setting, setting.chain, goal, start, digits
        self.targets = self._states(goal)
        self.starts = self._states(start) if start else list(range(self.chain.size))

    def probability(self, barrier: Event | None) -> Numbers:
        barred = self._states(barrier) if barrier else []
        hitting = hitting_probabilities(self.chain, self.targets, barred, self.setting.mode)
        notes = []
        if both := sorted(set(barred).intersection(self.targets)):
            notes.append(f"Both hold at once in {state_names(self.chain, both)}, which does not count as before.")
        return self._with_overall(
            f"reach {self.goal} before {barrier}" if barrier else f"reach {self.goal}",
            hitting,
            "h",
            notes,
            lambda: first_step.of_probabilities(self.chain, hitting, str(self.goal), str(barrier or "")),
        )

    def time(self) -> Numbers:
        hitting = hitting_times(self.chain, self.targets, self.setting.mode)
        notes = self._why_infinite(hitting, {state: hitting.values[state] for state in self.starts})
        answer = self._with_overall(
            f"time to {self.goal}",
            hitting,
            "k",
            notes,
            lambda: first_step.of_times(self.chain, hitting, str(self.goal)),
        )
        return replace(answer, display=Display(bars=False))

    def time_to_return(self) -> Numbers:
        chain, hitting = self.chain, hitting_times(self.chain, self.targets, self.setting.mode)
        times = {state: return_time(chain, hitting, state) for state in self.starts if state in self.targets}
        if not times:
            raise ProbError(f"a return to {self.goal} has to start there", "drop `from`, or drop `return to`")

        def steps() -> list[Step]:
            return [*first_step.of_times(chain, hitting, str(self.goal)), first_step.of_returns(chain, hitting, times)]

        answer = self._answer(f"time to return to {self.goal}", times, self._why_infinite(hitting, times), steps)
        return replace(answer, display=Display(bars=False))

    def _states(self, event: Event) -> list[int]:
        states = self.chain.where(event)
        if not states:
            raise ProbError(f"{event} holds in no state of the chain")
        return states

    def _why_infinite(self, hitting: Hitting, times: Mapping[int, Number]) -> list[str]:
        endless = [state for state, time in times.items() if is_infinite(time)]
        if not endless:
            return []
        starts, dead_ends = state_names(self.chain, endless), state_names(self.chain, hitting.hopeless, "or")
        return [
            f"It is infinite from {starts}, as the chain may never get there: "
            f"no path leads from {dead_ends} to {self.goal}."
        ]

    def _with_overall(
        self, question: str, hitting: Hitting, letter: str, notes: list[str], steps: Callable[[], list[Step]]
    ) -> Numbers:
        """With the figure for the initial distribution, if there is one and the line names no start."""
        values = {state: hitting.values[state] for state in self.starts}
        initial = None if self.start else self.setting.initial()
        if not initial:
            return self._answer(question, values, notes, steps)
        overall = average(initial, hitting.values)
        note = f"From the initial distribution, it is {single_value(overall, self.digits).removeprefix('= ')}."

        def with_overall() -> list[Step]:
            if is_infinite(overall):
                return steps()
            return [*steps(), first_step.from_the_start(letter, self.chain, hitting.values, initial, overall)]

        return self._answer(question, values, [*notes, note], with_overall)

    def _answer(
        self, question: str, values: Mapping[int, Number], notes: list[str], steps: Callable[[], list[Step]]
    ) -> Numbers:
        chain, setting = self.chain, self.setting
        rows = [Row(chain.keys[state], value) for state, value in values.items()]
        columns = ["start"] if len(chain.variables) == 1 else [f"start {variable.name}" for variable in chain.variables]
        if len(rows) == 1:
            rows, columns = [Row((), rows[0].value)], []
        return Numbers(
            title=setting.titled(f"{question} from {self.start}" if self.start else question),
            columns=columns,
            rows=rows,
            notes=[*notes, *setting.notes(values.values())],
            working=setting.working(steps),
        )
