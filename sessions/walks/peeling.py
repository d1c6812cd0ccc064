"""A family by peeling: a round is one nuclear family's message, in the order of the engine's own plan."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.base.expression import Term, equation, times
from probtui.core.base.words import counted, listed
from probtui.core.derivation.board import Board, Work
from probtui.core.derivation.elimination import eliminate
from probtui.core.derivation.factors import Named
from probtui.core.document.step import Claim, Detail, Step
from probtui.core.document.walk import Frame
from probtui.core.inference.queries import probability
from probtui.core.models.heredity import gene
from probtui.core.probability.cpd import CPD
from probtui.core.probability.variable import Variable
from probtui.sessions.state import State
from probtui.sessions.walks.pedigree import FamilyWalk

# More sums than these would bury what a frame ends in: the round's message, or the answers.
_SUMS_IN_A_ROUND = 40
_SUMS_IN_THE_RESULT = 12

_Couple = tuple[str, ...]


class _Round(NamedTuple):
    parents: _Couple
    factors: list[Named]  # each sums out one variable; the last is the family's message


class PeelingWalk(FamilyWalk):
    """Peeling is variable elimination, with its sums grouped by nuclear family."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "peeling")
        work = Work(Board(self.network, state.settings.arithmetic), (), self.observed, conditional=False)
        order = [work.problem.free[number] for number in work.problem.plan.order] if work.tables else []
        made, self.remaining = eliminate([self._given_factor(table, work) for table in work.tables], order)
        self.rounds, self.ungrouped = _group_into_rounds(made, self._couples_by_gene(work.tables))
        self.last = len(self.rounds) + 1

    def _given_factor(self, table: CPD, work: Work) -> Named:
        factor = Named.of_table("P", table, work)
        factor.label = work.board.entry(table, self.observed)
        return factor

    def _couples_by_gene(self, tables: Sequence[CPD]) -> dict[Variable, list[_Couple]]:
        """The couples of each parent, leaving out those with no child that bears on the evidence."""
        relevant = {table.name for table in tables}
        couples: dict[Variable, list[_Couple]] = {}
        for parents, children in self.family.couples.items():
            if any(gene(child).name in relevant for child in children):
                for parent in parents:
                    couples.setdefault(gene(parent), []).append(parents)
        return couples

    def frame(self, number: int, focus: str | None) -> Frame:
        if number == 0:
            plan = (
                "Peeling sums out one nuclear family at a time, and passes what it learnt to the rest as a message. "
                f"The known traits take {counted(len(self.rounds), 'such round')}."
            )
            return self.opening(plan, focus)
        if number == self.last:
            return self._result(focus)
        return self._round(self.rounds[number - 1], focus)

    def _round(self, this_round: _Round, focus: str | None) -> Frame:
        parents = this_round.parents
        children = self.family.couples[parents]
        *earlier, message = this_round.factors[-_SUMS_IN_A_ROUND:]
        receivers = listed(map(_person, message.variables)) or "the total"
        content: list[Claim | Step] = [
            f"{listed(parents)} with {listed(children)}. The message goes to {receivers}.",
            "",
            *(_sum_step(factor, Detail.FULL) for factor in earlier),
            _sum_step(message, Detail.BRIEF),
        ]
        return self.framed("One nuclear family", content, focus, [*parents, *children])

    def _result(self, focus: str | None) -> Frame:
        weight = probability(self.network, self.state.evidence, self.state.settings.arithmetic)
        evidence = equation(Term("P", ("evidence",)), times(factor.term for factor in self.remaining), weight)
        content: list[Claim | Step] = [
            *(_sum_step(factor, Detail.FULL) for factor in self.ungrouped[:_SUMS_IN_THE_RESULT]),
            Step("Evidence", [evidence]),
            "The same messages, sent back the other way, give everyone's posterior:",
            self.answers(focus),
        ]
        return self.framed("Result", content, focus)


def _group_into_rounds(
    made: Sequence[Named], couples_by_gene: Mapping[Variable, Sequence[_Couple]]
) -> tuple[list[_Round], list[Named]]:
    """The factors of an elimination as rounds, and the factors that belong to no round.

    A couple is peeled when the first of its parents is summed out. Its round holds all that led up to that.
    """
    rounds = []
    peeled: set[_Couple] = set()
    ungrouped = set(made)
    round_of: dict[Named, _Round] = {}
    for factor in made:
        couples = [couple for couple in couples_by_gene.get(factor.gone[0], ()) if couple not in peeled]
        source_rounds = [round_of[source] for source in factor.inputs if source in round_of]
        if couples:
            peeled.update(couples)
            current = _Round(couples[0], [])
            rounds.append(current)
        elif len(source_rounds) == 1:  # the other parent, or a child: the same family goes on
            current = source_rounds[0]
        else:
            continue
        round_of[factor] = current
        current.factors.extend(_take_with_sources(factor, ungrouped))
    return rounds, [factor for factor in made if factor in ungrouped]


def _take_with_sources(factor: Named, ungrouped: set[Named]) -> list[Named]:
    """Take out of `ungrouped` a factor and all that it was made from. Each comes after its own inputs."""
    taken = []
    stack = [factor]
    while stack:
        current = stack.pop()
        if current in ungrouped:
            ungrouped.remove(current)
            taken.append(current)
            stack.extend(current.inputs)
    taken.reverse()
    return taken


def _sum_step(factor: Named, opens_at: Detail) -> Step:
    return factor.step(f"Sum out {_person(factor.gone[0])}", opens_at)


def _person(variable: Variable) -> str:
    return variable.name.removesuffix(".gene")
