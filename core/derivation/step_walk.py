"""Any derivation, one step at a time, with the network beside it."""

from collections.abc import Sequence
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Equation
from probtui.core.document.figures import Drawing, Figure, Marked, Sentence
from probtui.core.document.pictures import drawing_around, with_interventions
from probtui.core.document.step import Detail, Exhibit, Step
from probtui.core.document.walk import Frame, Shortcut, Walk
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Event, Observed

_EARLIER_STEPS = 3  # recalled above a step, so that an equation can be read on from them
_STEPS_ON_A_BOARD = 16  # enough to fill a tall screen


def interventions_in(steps: Sequence[Step]) -> Observed:
    """The variables that a derivation says are set by do()."""
    return {variable: state for step in steps for variable, state in step.fixes}


def _stops_in(step: Step) -> list[Step]:
    return list(step.each_substep()) if step.is_walked_into else [step]


def _faded(step: Step) -> Step:
    """An earlier step, by its first line alone."""
    claims = [Marked(claim, "dim") for claim in step.claims if not isinstance(claim, Figure)]
    return Step(step.rule, claims[:1])


class StepWalk(Walk):
    unit = "step"
    first = 1

    def __init__(
        self, title: str, steps: Sequence[Step], network: BayesNet, evidence: Sequence[Event], fixed: Observed
    ) -> None:
        """The picture shows the network with this evidence, and with the arrows into `fixed` cut."""
        if not steps:
            raise ProbError("that has no steps to walk through")
        self.title = title
        self.steps = steps
        self.stops = [stop for step in steps for stop in _stops_in(step)]  # one for each frame
        self.typical = steps
        self.network = network
        self.evidence = evidence
        self.fixed = fixed
        self.last = len(self.stops)

    def frame(self, number: int, focus: str | None) -> Frame:
        step = self.stops[number - 1]
        # A drawing among the claims moves to the picture's place.
        own_drawing = next((claim for claim in step.claims if isinstance(claim, Drawing)), None)
        claims = [claim for claim in step.claims if claim is not own_drawing]
        picture = own_drawing or step.picture or self._network_picture(step)

        # The copy makes substeps of its own, so that opening it leaves the derivation's step as it was.
        current = replace(step, claims=claims, opens_at=Detail.BRIEF, is_aside=False)
        board = [*map(_faded, self.stops[max(number - _STEPS_ON_A_BOARD, 0) : number - 1]), current]
        content = [*self._earlier_equations(number), current]
        frame = Frame(step.rule, content, picture, self.shortcuts(number, focus), board=board)
        exhibit = None if own_drawing else self._exhibit(number)
        return frame._replace(stage=exhibit.stage, caption=exhibit.caption) if exhibit else frame

    def _exhibit(self, number: int) -> Exhibit | None:
        """A stage stays up for the steps after it that have none, with their own words beneath it."""
        step = self.stops[number - 1]
        if step.exhibit:
            return step.exhibit()
        latest = next((earlier.exhibit for earlier in reversed(self.stops[:number]) if earlier.exhibit), None)
        words = [claim for claim in step.claims if not isinstance(claim, Figure)]
        if not latest or not words:
            return None
        gist = words[-1] if isinstance(words[-1], Equation) else words[0]
        return latest()._replace(caption=Sentence([Marked(f"{step.rule}  ", "rule"), gist]))

    def _network_picture(self, step: Step) -> Drawing | None:
        drawing = drawing_around(self.network, self.evidence, step.variables, step.edges)
        return with_interventions(drawing, self.fixed) if drawing else None

    def _earlier_equations(self, number: int) -> list[Step]:
        """The equations with which the last few steps began, dimmed."""
        current = number - 1
        equations = []
        for step in self.stops[max(current - _EARLIER_STEPS, 0) : current]:
            if step.claims and isinstance(step.claims[0], Equation):
                equations.append(Step("", [Marked(step.claims[0], "dim")]))
        return equations

    def shortcuts(self, number: int, focus: str | None) -> Sequence[Shortcut]:
        return ()
