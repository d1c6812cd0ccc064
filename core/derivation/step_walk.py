"""Any derivation, one step at a time, with the network beside it."""

from collections.abc import Sequence
from dataclasses import replace

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Equation
from probtui.core.document.figures import Drawing, Marked
from probtui.core.document.pictures import drawing_around, with_interventions
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.walk import Frame, Shortcut, Walk
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Event, Observed

_EARLIER_STEPS = 3  # recalled above a step, so that an equation can be read on from them


def interventions_in(steps: Sequence[Step]) -> Observed:
    """The variables that a derivation says are set by do()."""
    return {variable: state for step in steps for variable, state in step.fixes}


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
        self.network = network
        self.evidence = evidence
        self.fixed = fixed
        self.last = len(steps)

    def frame(self, number: int, focus: str | None) -> Frame:
        step = self.steps[number - 1]
        # A drawing among the claims moves to the picture's place.
        own_drawing = next((claim for claim in step.claims if isinstance(claim, Drawing)), None)
        claims = [claim for claim in step.claims if claim is not own_drawing]
        picture = own_drawing or step.picture or self._network_picture(step)

        content: list[Claim | Step] = [*self._earlier_equations(number)]
        if content:
            content.append("")
        # The copy makes substeps of its own, so that opening it leaves the derivation's step as it was.
        content.append(replace(step, claims=claims, opens_at=Detail.BRIEF, is_aside=False))
        return Frame(step.rule, content, picture, self.shortcuts(number, focus))

    def _network_picture(self, step: Step) -> Drawing | None:
        drawing = drawing_around(self.network, self.evidence, step.variables, step.edges)
        return with_interventions(drawing, self.fixed) if drawing else None

    def _earlier_equations(self, number: int) -> list[Marked]:
        """The equations with which the last few steps began, dimmed."""
        current = number - 1
        equations = []
        for step in self.steps[max(current - _EARLIER_STEPS, 0) : current]:
            if step.claims and isinstance(step.claims[0], Equation):
                equations.append(Marked(step.claims[0], "dim"))
        return equations

    def shortcuts(self, number: int, focus: str | None) -> Sequence[Shortcut]:
        return ()
