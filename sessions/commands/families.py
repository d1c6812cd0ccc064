"""The `heredity` command."""

from collections.abc import Mapping

from probtui.core.base.words import printable
from probtui.core.document.walk import Walk
from probtui.core.formats.pedigree import read_family
from probtui.core.models.heredity import COPIES, Family, Genetics
from probtui.core.probability.cpd import check_probability, distribution
from probtui.core.probability.observations import Observations
from probtui.sessions.commands.queries import every_posterior
from probtui.sessions.language.constants import constant, items
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_ENUMERABLE_PEOPLE = 7


def heredity(turn: Turn) -> Result:
    node = turn.parser.path()
    options = turn.parser.options([*Genetics._fields, "sheet"])
    sheet = options.pop("sheet").text if "sheet" in options else None
    genetics = _genetics(options)
    turn.parser.finish()
    with node.blamed():
        path = turn.source(node, ".csv")
        people, notes = read_family(path, sheet)
        family = Family(people, genetics)
    turn.state = turn.state.cleared()
    turn.update(
        title=printable(path.stem), network=family.network, evidence=Observations.of(family.evidence), family=family
    )
    result = every_posterior(turn, family.evidence)
    small = len(family.people) <= _ENUMERABLE_PEOPLE
    result.walks = {"enumeration": _enumeration, "peeling": _peeling} if small else {"peeling": _peeling}
    result.notes += notes
    result.file_notes = notes
    result.opens_walk = True
    return result


def _enumeration(state: State) -> Walk:
    from probtui.sessions.walks.heredity import EnumerationWalk

    return EnumerationWalk(state)


def _peeling(state: State) -> Walk:
    from probtui.sessions.walks.peeling import PeelingWalk

    return PeelingWalk(state)


def _genetics(options: Mapping[str, Node]) -> Genetics:
    genetics = Genetics()
    for name, node in options.items():
        numbers = [constant(item) for item in items(node)]
        with node.blamed():
            for number in numbers:
                check_probability(number)
            if len(numbers) != (1 if name == "mutation" else 3):
                raise node.error(
                    "mutation is one number" if name == "mutation" else f"{name} needs 3 numbers: for 0, 1 and 2 copies"
                )
            if name == "gene":
                numbers = list(distribution(numbers, COPIES, "gene")[0])
        genetics = genetics._replace(**{name: numbers[0] if name == "mutation" else tuple(numbers)})  # type: ignore[arg-type]
    return genetics
