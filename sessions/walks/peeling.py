"""A family by peeling: messages go in from its edges to one person, and then back out to everyone."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from probtui.core.base.expression import equation, times
from probtui.core.base.numbers import Array, decimal_text
from probtui.core.base.words import counted, listed
from probtui.core.derivation.factoring.factors import factor_step
from probtui.core.derivation.factoring.named import NamedFactor
from probtui.core.derivation.factoring.peeling import Sums, peeling_sums
from probtui.core.document.figures import Cell, Grid, Marked
from probtui.core.document.pedigree import Message, Pedigree, PeelingStage
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.walk import Frame, Scene
from probtui.core.inference.peeling import Messages, Peel, peeling_order
from probtui.core.inference.queries import probability
from probtui.core.models.heredity import COPIES, Couple, gene
from probtui.sessions.walks.family import LISTED_PEOPLE, FamilyWalk

# More sums than these would bury what a frame ends in: the family's message, or the answers.
_SUMS_IN_A_FAMILY = 40
_SUMS_IN_THE_RESULT = 12


class _Turn(NamedTuple):
    """One message: from a person to their nuclear family, from the family onwards, or on the way back."""

    peel: Peel
    sender: str | None = None  # none if it is the nuclear family itself
    is_return: bool = False

    @property
    def is_from_family(self) -> bool:
        return not self.sender and not self.is_return


class PeelingWalk(FamilyWalk):
    """Frame 0 is the model, each message has a frame, and the last frame has the answers."""

    unit = "message"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, "peeling")
        self.peels = peeling_order(self.family)
        self.turns = [_Turn(peel, sender) for peel in self.peels for sender in (*peel.gone, None)]
        self.turns += [_Turn(peel, is_return=True) for peel in reversed(self.peels) if peel.gone]
        self.count = len(self.turns)
        self.last = self.count + 1
        # The frame in which each thing happens.
        numbered = list(enumerate(self.turns, 1))
        self._sent_at = {turn.sender: number for number, turn in numbered if turn.sender}
        self._peeled_at = {turn.peel.parents: number for number, turn in numbered if turn.is_from_family}
        self._returned_at = {turn.peel.parents: number for number, turn in numbered if turn.is_return}
        self._peel_of = {name: peel for peel in self.peels for name in peel.gone}
        self._received: dict[str, list[Couple]] = {}
        for peel in self.peels:
            for name in peel.receivers:
                self._received.setdefault(name, []).append(peel.parents)

    @cached_property
    def messages(self) -> Messages:
        return Messages(self.network, self.known, self.family.people, self.peels)

    @cached_property
    def sums(self) -> Sums:
        return peeling_sums(self.family, self.board, self.observed, self.peels)

    def frame(self, number: int, focus: str | None) -> Frame:
        if number == 0:
            plan = (
                "Peeling sums out one nuclear family at a time, and passes what it learnt to the rest as a message. "
                f"In and back out, that takes {counted(self.count, 'message')}."
            )
            return self.opening(plan, PeelingStage(self.pedigree(focus)), focus)
        if number == self.last:
            return self._result(focus)
        peel, sender, is_return = self.turns[number - 1]
        if sender:
            return self._from_person(sender, self._pedigree_at(number, focus, [sender]))
        if is_return:
            return self._back(peel, self._pedigree_at(number, focus, peel.gone))
        return self._from_family(peel, self._pedigree_at(number, focus, peel.receivers))

    def _from_person(self, name: str, pedigree: Pedigree) -> Frame:
        shares = _shares(self.messages.from_person.get(name))
        sources = self._sources(name)
        if shares is None:
            caption = f"{name} is on a loop, so what {name} sends is a table over several people's genes."
        elif sources:
            caption = f"{name} sends {listed(sources, 'times')}: a weight for each of 0, 1 and 2 copies."
        else:
            caption = f"Nothing is known of {name}, so the message gives 0, 1 and 2 copies the same weight."
        content: list[Claim | Step] = [caption]
        if shares:
            content += [self._product_grid(name, shares), Marked("Each row is scaled to sum to 1.", "note")]
        stage = PeelingStage(pedigree, f"From {name}", shares)
        return self.framed(f"From {name}", content, stage, caption, pedigree.selected)

    def _product_grid(self, name: str, shares: Sequence[float]) -> Grid:
        """The message, beneath what it is the product of."""
        rows = []
        if name in self._received:
            rows.append(self._row(f"{name} alone", self.messages.own[name].tolist()))
        for parents in self._received.get(name, ()):
            received = _shares(self.messages.from_family.get(parents))
            if received:
                rows.append(self._row(f"from the family of {listed(parents)}", received))
        return Grid(["copies", *COPIES], [*rows, self._row("sent", shares)])

    def _sources(self, name: str) -> list[str]:
        """What a person's message is the product of."""
        member = self.pedigree(None, name).members[name]
        sources = []
        if member.copies is not None:
            sources.append("the known gene")
        elif not self.family.people[name].parents:
            sources.append("a founder's prior")
        if member.has_trait is not None:
            sources.append("P(trait | copies)" if member.has_trait else "P(no trait | copies)")
        if "soft" in member.marks:
            sources.append("the soft evidence")
        if name in self._received:
            sources.append("what was received")
        return sources

    def _from_family(self, peel: Peel, pedigree: Pedigree) -> Frame:
        shares = _shares(self.messages.from_family.get(peel.parents))
        receivers = listed(peel.receivers)
        caption = f"Summing out {listed(peel.gone) or 'nobody'} leaves one message, for {receivers}."
        if shares is None:
            caption += " On a loop, it is a table over several people's genes."
        elif self._solved_at(peel.receivers[0]) == self._peeled_at[peel.parents]:
            caption += f" {receivers} has now heard from everyone, and so has a posterior."
        sums = self.sums.by_family[peel.parents][-_SUMS_IN_A_FAMILY:]
        content: list[Claim | Step] = [
            f"{listed(peel.parents)} with {listed(peel.children)}. The message goes to {receivers}.",
            "",
            *(self._sum_step(factor, Detail.BRIEF if factor is sums[-1] else Detail.FULL) for factor in sums),
        ]
        stage = PeelingStage(pedigree, f"To {receivers}", shares)
        return self.framed("One nuclear family", content, stage, caption, pedigree.selected)

    def _back(self, peel: Peel, pedigree: Pedigree) -> Frame:
        caption = (
            f"News of the rest goes back to {listed(peel.gone)}. "
            "Times what each of them sent, and normalised, it is their posterior."
        )
        rows = []
        for name in peel.gone[:LISTED_PEOPLE]:
            returned = self._returned(name)
            if returned:
                rows.append(self._row(f"to {name}", returned))
            rows.append(self._row(f"P({name}.gene | evidence)", self.posteriors[gene(name).name]))
        shown = pedigree.selected if pedigree.selected in peel.gone else peel.gone[0]
        stage = PeelingStage(pedigree, f"Back to {shown}", self._returned(str(shown)))
        return self.framed("Back out", [caption, Grid(["copies", *COPIES], rows)], stage, caption, pedigree.selected)

    def _result(self, focus: str | None) -> Frame:
        weight = probability(self.network, self.grounded.evidence, self.scene.mode)
        evidence = equation(self.evidence_term, times(factor.term for factor in self.sums.remaining), weight)
        content: list[Claim | Step] = [
            *(self._sum_step(factor, Detail.FULL) for factor in self.sums.final[:_SUMS_IN_THE_RESULT]),
            Step("Evidence", [evidence]),
            "The messages that came back give everyone's posterior:",
            self.answers(focus),
        ]
        caption = f"Everyone has heard from everyone, in {counted(self.count, 'message')}: these are the posteriors."
        return self.framed("Result", content, PeelingStage(self.solved(focus)), caption, focus)

    def _pedigree_at(self, number: int, focus: str | None, lit: Sequence[str]) -> Pedigree:
        """The family as it stands once so many messages are sent."""
        pedigree = self.pedigree(focus, lit[0])
        members = {}
        messages = {}
        for name, member in pedigree.members.items():
            peel = self._peel_of.get(name)
            is_solved = number >= self._solved_at(name)
            members[name] = member._replace(
                posterior=tuple(self.posteriors[gene(name).name]) if is_solved else (),
                is_summed_out=peel is not None and number >= self._peeled_at[peel.parents] and not is_solved,
                is_lit=name in lit,
            )
            for parents in self._received.get(name, ()):
                if number >= self._peeled_at[parents]:
                    shares, is_now = _shares(self.messages.from_family.get(parents)), number == self._peeled_at[parents]
                    messages[parents, name] = Message(shares, is_to_person=True, is_sent_now=is_now)
            if peel and is_solved:
                is_now = number == self._solved_at(name)
                messages[peel.parents, name] = Message(self._returned(name), is_to_person=True, is_sent_now=is_now)
            elif peel and number >= self._sent_at[name]:
                shares, is_now = _shares(self.messages.from_person.get(name)), number == self._sent_at[name]
                messages[peel.parents, name] = Message(shares, is_to_person=False, is_sent_now=is_now)
        return pedigree._replace(members=members, messages=messages)

    def _solved_at(self, name: str) -> int:
        """The frame in which the person has heard from everyone."""
        if name in self._peel_of:
            return self._returned_at[self._peel_of[name].parents]
        return max((self._peeled_at[parents] for parents in self._received.get(name, ())), default=self.last)

    def _returned(self, name: str) -> list[float] | None:
        return _shares(self.messages.returned(name, self.posteriors[gene(name).name]))

    def _row(self, label: str, shares: Sequence[float]) -> list[Cell]:
        return [Marked(label, "name"), *(decimal_text(share, self.scene.digits) for share in shares)]

    def _sum_step(self, factor: NamedFactor, opens_at: Detail) -> Step:
        return factor_step(f"Sum out {factor.gone[0].name.removesuffix('.gene')}", factor, self.board, opens_at)


def _shares(message: Array | None) -> list[float] | None:
    return None if message is None else [float(share) for share in message]
