"""A family by peeling: a round is one nuclear family's message, in the order of the engine's own plan."""

from probtui.core.base.expression import equation, times
from probtui.core.base.words import counted, listed
from probtui.core.derivation.factors import factor_step
from probtui.core.derivation.named import Named
from probtui.core.derivation.peeling import Round, peel
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.walk import Frame, Scene
from probtui.core.inference.queries import probability
from probtui.core.probability.variable import Variable
from probtui.sessions.walks.pedigree import FamilyWalk

# More sums than these would bury what a frame ends in: the round's message, or the answers.
_SUMS_IN_A_ROUND = 40
_SUMS_IN_THE_RESULT = 12


class PeelingWalk(FamilyWalk):
    """Frame 0 is the model, each nuclear family has a frame, and the last frame has the answers."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, "peeling")
        self.rounds, self.ungrouped, self.remaining = peel(self.family, self.board, self.observed)
        self.last = len(self.rounds) + 1

    def frame(self, number: int, focus: str | None) -> Frame:
        if number == 0:
            evidence = "The known traits and the reports" if self.grounded.reports else "The known traits"
            plan = (
                "Peeling sums out one nuclear family at a time, and passes what it learnt to the rest as a message. "
                f"{evidence} take {counted(len(self.rounds), 'such round')}."
            )
            return self.opening(plan, focus)
        if number == self.last:
            return self._result(focus)
        return self._round(self.rounds[number - 1], focus)

    def _round(self, this_round: Round, focus: str | None) -> Frame:
        parents = this_round.parents
        children = self.family.couples[parents]
        *earlier, message = this_round.factors[-_SUMS_IN_A_ROUND:]
        receivers = listed(map(_person, message.variables)) or "the total"
        content: list[Claim | Step] = [
            f"{listed(parents)} with {listed(children)}. The message goes to {receivers}.",
            "",
            *(self._sum_step(factor, Detail.FULL) for factor in earlier),
            self._sum_step(message, Detail.BRIEF),
        ]
        return self.framed("One nuclear family", content, focus, [*parents, *children])

    def _result(self, focus: str | None) -> Frame:
        weight = probability(self.network, self.grounded.evidence, self.scene.mode)
        evidence = equation(self.evidence_term, times(factor.term for factor in self.remaining), weight)
        content: list[Claim | Step] = [
            *(self._sum_step(factor, Detail.FULL) for factor in self.ungrouped[:_SUMS_IN_THE_RESULT]),
            Step("Evidence", [evidence]),
            "The same messages, sent back the other way, give everyone's posterior:",
            self.answers(focus),
        ]
        return self.framed("Result", content, focus)

    def _sum_step(self, factor: Named, opens_at: Detail) -> Step:
        return factor_step(f"Sum out {_person(factor.gone[0])}", factor, self.board, opens_at)


def _person(variable: Variable) -> str:
    return variable.name.removesuffix(".gene")
