"""The parts of `P(…) = …`: the rows that its left side covers, and the numbers that its right side gives."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, board_text
from probtui.core.base.words import counted, listed
from probtui.core.probability.cells import Index, Row
from probtui.core.probability.conditional import Term
from probtui.core.probability.cpd import CPD, distribution, proportions
from probtui.core.probability.events import as_membership
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.language.constants import called_function
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node

Condition = dict[Variable, int | None]  # each parent's state; None where the line covers them all
_ECHOED_CELLS = 12
_DECIMAL_COMMA = r"[0-9]+,[0-9]+"


class Body(NamedTuple):
    """What stands right of the equals sign."""

    kind: str  # cell, list, counts, uniform or call
    node: Node
    leaks: Sequence[Node] = ()
    rescales: bool = False  # the rest of the row makes room for the cell


def read_body(parser: Parser) -> Body:
    body = _value(parser)
    if not parser.at("others"):
        return body
    how = parser.options(["others"]).get("others")
    if not how or how.text != "rescale":
        raise (how or body.node).error("expected others=rescale")
    return body._replace(rescales=True)


def _value(parser: Parser) -> Body:
    if parser.at("counts") and parser.ahead().sign in ("<", "[", "(", "{"):
        parser.advance()
        node = parser.arithmetic()
        if node.kind != "list":
            raise node.error("expected a list of counts", "such as counts <3, 5, 2>")
        return Body("counts", node)
    first, *others = parser.separated(parser.arithmetic)
    if others:
        span = (first.span[0], others[-1].span[1])
        node = Node("list", parser.line[span[0] : span[1]], span, (first, *others))
        if re.fullmatch(_DECIMAL_COMMA, node.text):
            point = node.text.replace(",", ".")
            raise node.error(f"{node.text} could be one number or two", f"write {point}, or <{node.text}>")
        return Body("list", node)
    if first.kind == "call" and not called_function(first):
        return Body("call", first, list(parser.options(["leak"]).values()))
    if first.text.lower() == "uniform":
        return Body("uniform", first)
    return Body("list" if first.kind == "list" else "cell", first)


def named_state(term: Term, node: Node) -> tuple[Variable, int | None]:
    if isinstance(term, Variable):
        return term, None
    membership = as_membership(term)
    if not membership or len(membership.states) != 1:
        raise node.error(f"a table speaks of single states, and {term} is not one")
    return membership.variable, membership.states[0]


def named_states(terms: Sequence[Term], node: Node) -> Condition:
    settings: Condition = {}
    for term in terms:
        variable, state = named_state(term, node)
        if variable in settings:
            raise node.error(f"{variable.name} is named twice")
        settings[variable] = state
    return settings


def names_a_state(condition: Condition) -> bool:
    """If so, the line gives only some of the rows."""
    return any(state is not None for state in condition.values())


def covered_worlds(condition: Condition) -> Iterator[dict[Variable, int]]:
    """The last bare variable varies fastest."""
    choices = (range(variable.size) if state is None else [state] for variable, state in condition.items())
    return (dict(zip(condition, states)) for states in product(*choices))


def covered_rows(table: CPD, condition: Condition) -> list[Index]:
    """A parent that the line does not name takes every state."""
    unnamed = dict.fromkeys(parent for parent in table.parents if parent not in condition)
    return [tuple(world[parent] for parent in table.parents) for world in covered_worlds(condition | unnamed)]


def as_one_world(settings: Condition) -> dict[Variable, int]:
    """In one cell, a true/false variable with no state is true."""
    world = {variable: variable.truth if state is None else state for variable, state in settings.items()}
    if bare := [variable.name for variable, state in world.items() if state is None]:
        raise ProbError(f"one cell needs a state for {listed(bare)}")
    return {variable: state or 0 for variable, state in world.items()}


def typed_distribution(
    numbers: Sequence[Number], body: Body, labels: Sequence[str], name: str
) -> tuple[Row, str | None]:
    return distribution(proportions(numbers, name) if body.kind == "counts" else numbers, labels, name)


def is_flat(node: Node) -> bool:
    return all(part.kind != "list" for part in node.parts)


def typed_numbers(editor: Editor, body: Body, variables: Sequence[Variable]) -> list[Number]:
    """The numbers for every world of the variables, the last varying fastest."""
    if body.kind == "uniform":
        return [Fraction(1, variables[-1].size)] * world_count(variables)
    return [editor.number(node) for node in flattened(body.node, variables)]


def flattened(node: Node, variables: Sequence[Variable]) -> list[Node]:
    """The items of a list, or of a list of lists. Each inner list has to cover all worlds of the last few variables."""
    if node.kind != "list":
        return [node]
    if is_flat(node):
        return list(node.parts)
    inner = [flattened(part, variables) for part in node.parts]
    sizes = {world_count(variables[first:]) for first in range(len(variables))}
    for part, items in zip(node.parts, inner):
        if len(items) not in sizes or len(items) != len(inner[0]):
            last = variables[-1] if variables else None
            hint = f"each has a number for each state of {last.name}: {listed(last.states)}" if last else None
            raise part.error(f"this row has {counted(len(items), 'number')}, which does not fit the table", hint)
    return [item for items in inner for item in items]


def echo(name: str, row: Row) -> str:
    cells = ["?" if cell is None else board_text(cell) for cell in row[:_ECHOED_CELLS]]
    if len(row) > _ECHOED_CELLS:
        cells.append("…")
    return f"{name} = ⟨{', '.join(cells)}⟩"


def to_go(missing: int, noun: str = "row") -> str:
    """What follows the echo of a line, while its table is unfinished."""
    return f"  ({counted(missing, noun)} to go)" if missing else ""
