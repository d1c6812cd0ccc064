"""Peeling a pedigree (Elston and Stewart, 1971): variable elimination, with its sums grouped by nuclear family."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from probtui.core.derivation.board import Board, Work
from probtui.core.derivation.elimination import Elimination
from probtui.core.derivation.named import Named
from probtui.core.models.heredity import Couple, Family, gene
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import Observed
from probtui.core.probability.variable import Variable


class Round(NamedTuple):
    parents: Couple
    factors: list[Named]  # each sums out one variable; the last is the family's message


class Peeling(NamedTuple):
    rounds: Sequence[Round]
    ungrouped: Sequence[Named]  # the sums that belong to no nuclear family
    remaining: Sequence[Named]  # their product is the probability of the evidence


def peel(family: Family, board: Board, observed: Observed) -> Peeling:
    """In the order of the engine's own plan. The board has the family's network, with any reports and cut arrows."""
    work = Work(board, (), observed, conditional=False)
    order = [work.problem.free[number] for number in work.problem.plan.order] if work.tables else []
    elimination = Elimination(work)
    made = [elimination.eliminate(variable) for variable in order]
    rounds, ungrouped = _group_into_rounds(made, _couples_by_gene(family, work.tables))
    return Peeling(rounds, ungrouped, list(elimination.remaining.values()))


def _couples_by_gene(family: Family, tables: Sequence[CPD]) -> dict[Variable, list[Couple]]:
    """The couples of each parent, leaving out those with no child that bears on the evidence."""
    relevant = {table.name for table in tables}
    couples: dict[Variable, list[Couple]] = {}
    for parents, children in family.couples.items():
        if any(gene(child).name in relevant for child in children):
            for parent in parents:
                couples.setdefault(gene(parent), []).append(parents)
    return couples


def _group_into_rounds(
    made: Sequence[Named], couples_by_gene: Mapping[Variable, Sequence[Couple]]
) -> tuple[list[Round], list[Named]]:
    """The factors of an elimination as rounds, and the factors that belong to no round.

    A couple is peeled when the first of its parents is summed out. Its round holds all that led up to that.
    """
    rounds = []
    peeled: set[Couple] = set()
    ungrouped = set(made)
    round_of: dict[Named, Round] = {}
    for factor in made:
        couples = [couple for couple in couples_by_gene.get(factor.gone[0], ()) if couple not in peeled]
        source_rounds = [round_of[source] for source in factor.inputs if source in round_of]
        if couples:
            peeled.update(couples)
            current = Round(couples[0], [])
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
