"""Which tables were made with a parameter's value, as those of binomial(n, p) and `Tails := n - Heads` are."""

from collections.abc import Collection, Iterator, Sequence

from probtui.core.base.words import spelled
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cpd import CPD
from probtui.core.probability.distributions.table import NamedTable
from probtui.core.probability.variable import Variable
from probtui.sessions.language.tokens import words_in


def defining_lines(table: CPD) -> Iterator[str]:
    if table.formula:
        yield f"{spelled(table.name)} := {table.formula}"
    elif isinstance(table, NamedTable):
        for statement in table.statements():
            yield statement.line(table.variable, table.parents, is_short=False)


def holds_parameter(table: CPD, names: Collection[str]) -> bool:
    return any(not words_in(line).isdisjoint(names) for line in defining_lines(table))


def _operands(table: CPD) -> Sequence[Variable]:
    """The parents whose values it calculates with."""
    if isinstance(table, NamedTable):
        return [table.parents[place] for statement in table.statements() for place in statement.arguments]
    return table.parents if table.formula else ()


def sized_names(network: BayesNet, parameters: Collection[str]) -> list[str]:
    """Of the tables that hold these parameters, and of the rules that read those, with parents first."""
    if not parameters:
        return []
    sized: list[str] = []
    for table in sorted(network, key=lambda table: network.position[table.name]):
        if any(parent.name in sized for parent in _operands(table)) or holds_parameter(table, parameters):
            sized.append(table.name)
    return sized
