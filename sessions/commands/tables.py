"""Typing numbers into tables: `P(…) = …`."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import ROUNDING, Number, as_fraction, board_text, is_formula, total
from probtui.core.base.words import counted, listed, spelled
from probtui.core.models.joint import Joint, JointPart
from probtui.core.models.noisy_or import NoisyOr
from probtui.core.probability.cells import Cells, Index, Row, TypedCells, TypedRow
from probtui.core.probability.conditional import Term
from probtui.core.probability.cpd import (
    CPD,
    check_probability,
    check_size,
    distribution,
    proportions,
    with_cell,
)
from probtui.core.probability.events import as_membership
from probtui.core.probability.names import choose
from probtui.core.probability.variable import Variable, world_count, worlds
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editor import Editor
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import is_intervention
from probtui.sessions.language.syntax import Node

Condition = dict[Variable, int | None]  # each parent's state; None where the line covers them all
_ECHOED_CELLS = 12
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+")


class Body(NamedTuple):
    """What stands right of the equals sign."""

    kind: str  # cell, list, counts, uniform or call
    node: Node
    leaks: Sequence[Node] = ()


class Define(NamedTuple):
    head: Node
    body: Body

    @staticmethod
    def parse(parser: Parser) -> "Define":
        head = parser.arithmetic()
        if head.kind != "probability":
            raise head.error(
                "only a single P(…) can be given a value", "to mark an answer, begin the line with `check`"
            )
        if any(node.kind in ("likelihood", "jeffrey") or is_intervention(node) for node in head.descendants()):
            raise head.error(f"{head.text} is no part of a table", "to mark an answer, begin the line with `check`")
        parser.expect("=")
        return Define(head, _body(parser))

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state, [self.head])
        with self.head.blamed():
            return editor.outcome(*self._define(editor))

    def _define(self, editor: Editor) -> list[str]:
        """Returns the notes."""
        (left, right), body = self.head.parts, self.body
        terms = editor.resolver.terms(left.parts)
        if len(terms) > 1 or len(left.parts) > 1:
            return _joint(editor, _settings(terms, left), right, body)
        child, state = _setting(terms[0], left)
        condition = _settings(editor.resolver.terms(right.parts), right)
        table = _with_parents(editor, editor.network[child.name], list(condition), body)
        if body.kind == "call":
            return _noisy_or(editor, table, {**condition, child: state}, body)
        check_size(table.family)
        with body.node.blamed():
            if body.kind == "cell":
                return _cell(editor, table, condition, state, body.node)
            indexes = _indexes(table, condition)
            is_column = body.kind == "list" and _is_flat(body.node) and len(body.node.parts) == len(indexes)
            if state is not None and is_column:
                return _cells(editor, table, indexes, state, body.node.parts)
            if state is not None and not (child.is_boolean and state == child.truth):
                column = f"for one column, give {counted(len(indexes), 'number')}; " if len(indexes) > 1 else ""
                raise left.error(
                    "a row gives every state, so name only the variable", f"{column}write {child.name} left of the bar"
                )
            return _rows(editor, table, condition, body)


def _body(parser: Parser) -> Body:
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
        if _DECIMAL_COMMA.fullmatch(node.text):
            point = node.text.replace(",", ".")
            raise node.error(f"{node.text} could be one number or two", f"write {point}, or <{node.text}>")
        return Body("list", node)
    if first.kind == "call":
        return Body("call", first, list(parser.options(["leak"]).values()))
    if first.text.lower() == "uniform":
        return Body("uniform", first)
    return Body("list" if first.kind == "list" else "cell", first)


def _setting(term: Term, node: Node) -> tuple[Variable, int | None]:
    if isinstance(term, Variable):
        return term, None
    membership = as_membership(term)
    if not membership or len(membership.states) != 1:
        raise node.error(f"a table speaks of single states, and {term} is not one")
    return membership.variable, membership.states[0]


def _settings(terms: Sequence[Term], node: Node) -> Condition:
    settings: Condition = {}
    for term in terms:
        variable, state = _setting(term, node)
        if variable in settings:
            raise node.error(f"{variable.name} is named twice")
        settings[variable] = state
    return settings


def _with_parents(editor: Editor, table: CPD, parents: Sequence[Variable], body: Body) -> CPD:
    if set(parents) == set(table.parents):
        return table
    try:
        return editor.reparent(table, parents)
    except ProbError as error:
        if body.kind == "cell":
            error.hint = f"{error.hint}; to mark an answer, begin the line with `check`"
        raise


def _indexes(table: CPD, condition: Condition) -> list[Index]:
    """The rows that the line covers, the last bare parent varying fastest."""
    bare = [parent for parent, state in condition.items() if state is None]
    filled = ({**condition, **dict(zip(bare, states))} for states in worlds(bare))
    return [tuple(world[parent] or 0 for parent in table.parents) for world in filled]


def _as_one_world(settings: Condition) -> dict[Variable, int]:
    """In one cell, a true/false variable with no state is true."""
    world = {variable: variable.truth if state is None else state for variable, state in settings.items()}
    if bare := [variable.name for variable, state in world.items() if state is None]:
        raise ProbError(f"one cell needs a state for {listed(bare)}")
    return {variable: state or 0 for variable, state in world.items()}


def _cell(editor: Editor, table: CPD, condition: Condition, state: int | None, number: Node) -> list[str]:
    state = table.variable.truth if state is None else state
    if state is None:
        raise ProbError(
            f"{table.name} needs a row of {table.shape[-1]} numbers", "write <…>, or name one state to give one cell"
        )
    return _cells(editor, table, _indexes(table, {**_as_one_world(condition)}), state, [number])


def _cells(editor: Editor, table: CPD, indexes: Sequence[Index], state: int, numbers: Sequence[Node]) -> list[str]:
    """The cell of one state in each of these rows: a column of the table."""
    typed = {}
    for index, node in zip(indexes, numbers):
        number = editor.number(node)
        with node.blamed():
            typed[index] = with_cell(table.typed_row(index), state, number, table.row_name(index))
    rows = {index: row.completed() for index, row in typed.items()}
    return _stored(editor, table.with_rows(rows, typed), indexes, [])


def _rows(editor: Editor, table: CPD, condition: Condition, body: Body) -> list[str]:
    if body.kind == "uniform" and set(condition.values()) == {None}:
        editor.put(CPD(table.variable, table.parents, Cells.of(np.ones(table.shape, dtype=int))))
        return [f"Set the table of {table.name}."]
    indexes, size = _indexes(table, condition), table.shape[-1]
    bare = [parent for parent, state in condition.items() if state is None]
    numbers = _numbers(editor, body, [*bare, table.variable])
    if bare and len(numbers) != size * len(indexes):
        raise _miscounted(table, bare, len(numbers))
    rows: dict[Index, Row] = {}
    notes: list[str] = []
    for at, index in enumerate(indexes):
        typed = numbers[at * size : (at + 1) * size] if bare else numbers
        try:
            rows[index], note = _row(typed, body, table.variable.states, table.row_name(index))
        except ProbError as error:
            _hint_at_transposing(error, table, numbers, len(indexes))
            raise
        notes += filter(None, [note])
    return _stored(editor, table.with_rows(rows), indexes, notes[:1])


def _row(numbers: Sequence[Number], body: Body, labels: Sequence[str], name: str) -> tuple[Row, str | None]:
    return distribution(proportions(numbers, name) if body.kind == "counts" else numbers, labels, name)


def _miscounted(table: CPD, bare: Sequence[Variable], count: int) -> ProbError:
    rows = world_count(bare)
    hint = f"to give one row, add a state for {listed(parent.name for parent in bare)}"
    if count == rows:
        hint += f"; to give one column, name its state, as in {spelled(table.name)}={spelled(table.variable.states[0])}"
    return ProbError(
        f"the whole table needs {rows} rows of {table.shape[-1]} numbers, not {counted(count, 'number')}", hint
    )


def _hint_at_transposing(error: ProbError, table: CPD, numbers: Sequence[Number], rows: int) -> None:
    def columns_sum_to_one(width: int) -> bool:
        return all(abs(as_fraction(total(numbers[column::width])) - 1) <= ROUNDING for column in range(width))

    if rows > 1 and not any(map(is_formula, numbers)) and any(map(columns_sum_to_one, (table.shape[-1], rows))):
        error.hint = "the columns do sum to 1: the table may need transposing"
    elif table.parents and len(numbers) == math.prod(table.shape[:-1]):
        error.hint = f"{error.hint}; if you typed a column of the table, it needs transposing"


def _is_flat(node: Node) -> bool:
    return all(part.kind != "list" for part in node.parts)


def _numbers(editor: Editor, body: Body, variables: Sequence[Variable]) -> list[Number]:
    """The numbers for every world of the variables, the last varying fastest."""
    if body.kind == "uniform":
        return [Fraction(1, variables[-1].size)] * world_count(variables)
    return [editor.number(node) for node in flattened(body.node, variables)]


def flattened(node: Node, variables: Sequence[Variable]) -> list[Node]:
    """The items of a list, or of a list of lists. Each inner list has to cover all worlds of the last few variables."""
    if node.kind != "list" or _is_flat(node):
        return list(node.parts) if node.kind == "list" else [node]
    inner = [flattened(part, variables) for part in node.parts]
    sizes = {world_count(variables[first:]) for first in range(len(variables))}
    for part, items in zip(node.parts, inner):
        if len(items) not in sizes or len(items) != len(inner[0]):
            last = variables[-1] if variables else None
            hint = f"each has a number for each state of {last.name}: {listed(last.states)}" if last else None
            raise part.error(f"this row has {counted(len(items), 'number')}, which does not fit the table", hint)
    return [item for items in inner for item in items]


def _noisy_or(editor: Editor, table: CPD, settings: Condition, body: Body) -> list[str]:
    function, *arguments = body.node.parts
    with function.blamed():
        choose(function.text, ["noisy_or"], "kind of table")
    *causes, _ = settings
    for variable, state in settings.items():
        if variable.truth is None:
            raise ProbError(f"noisy-OR needs true/false variables, and {variable.name} is not one")
        if state not in (None, variable.truth):
            raise ProbError("noisy-OR gives a whole table, so name only the variables", f"write {variable.name}")
    strengths = [node for node in arguments if node.kind != "keyword"]
    leaks = [*body.leaks, *(_leak(node) for node in arguments if node.kind == "keyword")]
    if len(leaks) > 1:
        raise leaks[0].error("leak= is given twice", "keep one of them")
    if len(strengths) != len(causes):
        raise body.node.error(
            f"noisy_or needs {counted(len(causes), 'number')}, not {len(strengths)}",
            "for each cause, the chance that it alone suffices",
        )
    leak = _chance(editor, leaks[0]) if leaks else Fraction(0)
    editor.put(NoisyOr(table.variable, causes, [_chance(editor, node) for node in strengths], leak))
    return [f"{table.name} is a noisy-OR of {listed(cause.name for cause in causes)}."]


def _leak(keyword: Node) -> Node:
    name, value = keyword.parts
    with name.blamed():
        choose(name.text, ["leak"], "option of noisy_or")
    return value


def _chance(editor: Editor, node: Node) -> Number:
    number = editor.number(node)
    with node.blamed():
        check_probability(number)
    return number


def _echo(name: str, row: Row) -> str:
    cells = ["?" if cell is None else board_text(cell) for cell in row[:_ECHOED_CELLS]]
    if len(row) > _ECHOED_CELLS:
        cells.append("…")
    return f"{name} = ⟨{', '.join(cells)}⟩"


def _stored(editor: Editor, table: CPD, indexes: Sequence[Index], notes: list[str]) -> list[str]:
    editor.put(table)
    assert isinstance(table.cells, TypedCells)
    if len(indexes) == 1:
        said = _echo(table.row_name(indexes[0]), table.cells.row(indexes[0]))
    elif any(cell is None for cell in table.cells.row(indexes[0])):
        said = f"Set one column of the table of {table.name}."
    else:
        said = f"Set the table of {table.name}."
    missing = math.prod(table.shape[:-1]) - len(table.cells.rows)
    return [f"{said}  ({counted(missing, 'row')} to go)" if missing else said, *notes]


def _joint(editor: Editor, settings: Condition, right: Node, body: Body) -> list[str]:
    if right.parts:
        raise right.error("a joint table cannot have conditions", "give each variable's table instead")
    if body.kind == "call":
        raise body.node.error("a joint table needs numbers", "write <…>, with the last variable varying fastest")
    check_size(list(settings))
    if body.kind == "cell":
        return _joint_cell(editor, _as_one_world(settings), body.node)
    for variable, state in settings.items():
        if state is not None and not (variable.is_boolean and state == variable.truth):
            raise ProbError(
                "a list gives the whole joint table, so name only the variables",
                f"write {variable.name}, or give one cell one number",
            )
    blank = Joint.blank(list(settings))
    with body.node.blamed():
        if body.kind == "uniform":
            row, note = distribution([Fraction(1, len(blank.cases))] * len(blank.cases), blank.cases, blank.name)
        else:
            row, note = _row(_numbers(editor, body, blank.variables), body, blank.cases, blank.name)
    replaced = [v.name for v in blank.variables if not editor.network[v.name].is_blank]
    _put_joint(editor, Joint(blank.variables, TypedRow.of(row)))
    instead = f", in place of the numbers of {listed(replaced)}" if replaced else ""
    return [f"Set the joint table {blank.name}{instead}.", *filter(None, [note])]


def _joint_cell(editor: Editor, world: dict[Variable, int], number: Node) -> list[str]:
    tables = [editor.network[variable.name] for variable in world]
    joint = Joint.behind(tables)
    if not joint:
        if taken := [table.name for table in tables if not table.is_blank or isinstance(table, JointPart)]:
            raise ProbError(
                f"{taken[0]} has numbers already, which a new joint table would erase",
                f"`forget {spelled(taken[0])}` first; to mark an answer, begin the line with `check`; "
                "to state facts that fit no table, use `given`",
            )
        joint = Joint.blank(list(world))
    with number.blamed():
        joint = joint.with_cell(world, editor.number(number))
    _put_joint(editor, joint)
    missing = joint.missing_count
    return [_echo(joint.name, joint.cells) + (f"  ({counted(missing, 'cell')} to go)" if missing else "")]


def _put_joint(editor: Editor, joint: Joint) -> None:
    for variable in joint.variables:
        table = editor.network[variable.name]
        if not set(table.parents) <= set(joint.variables):
            editor.reparent(table, [])
        editor.put(CPD(variable))  # first with no arrows, which might run against the new ones
    for part in joint.chain_rule():
        editor.put(part)
