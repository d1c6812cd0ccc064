"""Variable elimination in which the user may pick the next variable."""

from collections.abc import Callable, Sequence

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, spelled
from probtui.core.derivation.step_walk import StepWalk
from probtui.core.document.step import Step
from probtui.core.document.walk import Shortcut
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Event, Observed
from probtui.core.probability.variable import Variable

_KEYS = "123456789"  # one for each of the first variables that are waiting


class EliminationWalk(StepWalk):
    """`derive` makes the steps of an elimination that begins with the variables given to it."""

    def __init__(
        self,
        title: str,
        derive: Callable[[Sequence[Variable]], list[Step]],
        order: Sequence[Variable],
        network: BayesNet,
        evidence: Sequence[Event],
        fixed: Observed,
    ) -> None:
        super().__init__(title, derive(order), network, evidence, fixed)
        self.derive = derive
        self.turns: dict[Variable, int] = {}  # the frame in which each variable is summed out
        for number, step in enumerate(self.stops, 1):
            if step.eliminates:
                self.turns[step.eliminates] = number

    def waiting(self, number: int) -> list[Variable]:
        """The variables that are still to be summed out after this frame."""
        return [variable for variable, turn in self.turns.items() if turn > number]

    def shortcuts(self, number: int, focus: str | None) -> Sequence[Shortcut]:
        return [
            Shortcut(
                key,
                f"Sum out {variable.name}" if key == _KEYS[0] else variable.name,
                f"eliminate {spelled(variable.name)}",
            )
            for key, variable in zip(_KEYS, self.waiting(number))
        ]

    def choosing(self, variable: Variable, number: int) -> "EliminationWalk":
        """The walk that is the same up to this frame, and then sums out this variable."""
        waiting = self.waiting(number)
        if variable not in waiting:
            choices = listed((other.name for other in waiting), "or")
            hint = f"choose from {choices}" if waiting else "`back` goes to an earlier step"
            raise ProbError(f"{variable.name} is not waiting to be summed out", hint)
        eliminated = [other for other in self.turns if other not in waiting]
        order = [*eliminated, variable]
        return EliminationWalk(self.title, self.derive, order, self.network, self.evidence, self.fixed)
