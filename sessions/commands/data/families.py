"""`heredity`: a family as a network, with everyone's posterior."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.numbers import as_fraction
from probtui.core.base.words import printable
from probtui.core.document.answers import Working
from probtui.core.formats.pedigree import read_family
from probtui.core.methods.every_variable import every_posterior
from probtui.core.models.heredity import COPIES, Family, Genetics
from probtui.core.probability.cpd import check_probability, distribution
from probtui.core.probability.query import Query
from probtui.core.probability.standing import Standing
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.constants import exact, items
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.walks.family_modes import family_modes


class Heredity(NamedTuple):
    source: Node
    genetics: Genetics
    sheet: str | None

    @staticmethod
    def parse(parser: Parser) -> "Heredity":
        source = parser.path()
        options = parser.options([*Genetics._fields, "sheet"])
        sheet = options["sheet"].text if "sheet" in options else None
        return Heredity(source, _genetics(options), sheet)

    def run(self, context: CommandContext) -> Outcome:
        with self.source.blamed():
            path = context.source(self.source, ".csv")
            people, file_notes = read_family(path, self.sheet)
            family = Family(people, self.genetics, printable(path.stem))
        state = context.state.starting_over(family, family.title)._replace(evidence=Standing.of(family.evidence))
        numbers = every_posterior(family, Query().under(state.evidence), context.mode)
        working = replace(numbers.working or Working(), walks=family_modes(family), opens_walk=True)
        answer = replace(numbers, working=working, notes=[*numbers.notes, *file_notes])
        return Outcome(answer, state, file_notes=file_notes)


def _genetics(options: Mapping[str, Node]) -> Genetics:
    genetics = Genetics()
    if "gene" in options:
        genetics = genetics._replace(gene=_founder_distribution(options["gene"]))
    if "trait" in options:
        genetics = genetics._replace(trait=_by_copies(options["trait"], "trait"))
    if "mutation" in options:
        genetics = genetics._replace(mutation=_mutation_rate(options["mutation"]))
    return genetics


def _founder_distribution(node: Node) -> tuple[Fraction, ...]:
    with node.blamed():
        row, _ = distribution(_by_copies(node, "gene"), COPIES, "gene")
    return tuple(as_fraction(chance) for chance in row if chance is not None)


def _by_copies(node: Node, name: str) -> tuple[Fraction, ...]:
    chances = _probabilities(node)
    if len(chances) != len(COPIES):
        raise node.error(f"{name} needs 3 numbers: for 0, 1 and 2 copies")
    return chances


def _mutation_rate(node: Node) -> Fraction:
    chances = _probabilities(node)
    if len(chances) != 1:
        raise node.error("mutation is one number")
    return chances[0]


def _probabilities(node: Node) -> tuple[Fraction, ...]:
    chances = tuple(exact(item) for item in items(node))
    with node.blamed():
        for chance in chances:
            check_probability(chance)
    return chances
