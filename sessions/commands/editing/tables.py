"""Typing numbers into tables: `P(…) = …`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import ROUNDING, Number, is_formula, near_fraction, total
from probtui.core.base.words import counted, listed, spelled
from probtui.core.probability.cells import Cells, Index, Row, TypedCells, TypedRow
from probtui.core.probability.cpd import CPD, RowSumError, check_size, covaried, with_cell
from probtui.core.probability.spans import refuse_endless
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing import law_rows, law_tables, named_tables, special_tables
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.table_syntax import (
    Body,
    Condition,
    as_one_world,
    covered_rows,
    echo,
    flattened,
    is_flat,
    named_state,
    named_states,
    names_a_state,
    read_body,
    to_go,
    typed_distribution,
    typed_numbers,
)
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node, is_intervention


class Define(NamedTuple):
    head: Node
    body: Body

    @staticmethod
    def parse(parser: Parser) -> "Define":
        head = parser.arithmetic()
        if head.kind != "probability":
            hint = "to mark an answer, begin the line with `check`"
            if head.kind == "call":
                hint += "; to give payoffs, with `utility`"
            raise head.error("only a single P(…) can be given a value", hint)
        refuse_soft_conditions(head)
        parser.expect("=")
        return Define(head, read_body(parser))

    def run(self, context: CommandContext) -> Outcome:
        editor = Editor(context.state, [self.head, self.body.node] if self.body.kind == "call" else [self.head])
        with self.head.blamed():
            return editor.outcome(*self.define(editor))

    def define(self, editor: Editor) -> list[str]:
        """Returns the notes."""
        (left, right), body = self.head.parts, self.body
        editor.refuse_counts(left)
        if body.kind == "call" and body.node.parts[0].text.lower() != "noisy_or":
            return _named_distribution(editor, left, right, body)
        if editor.network.names.has_continuous:
            return law_rows.define_numbers(editor, left, right, body, self._numbers)
        return self._numbers(editor)

    def _numbers(self, editor: Editor) -> list[str]:
        (left, right), body = self.head.parts, self.body
        terms = editor.resolver.terms(left.parts)
        is_joint = len(terms) > 1 or len(left.parts) > 1
        if body.rescales and (is_joint or body.kind != "cell"):
            raise body.node.error("others=rescale goes with one cell of a row", "as in P(heavy) = 0.3 others=rescale")
        if is_joint:
            return special_tables.define_joint(editor, named_states(terms, left), right, body)
        child, state = named_state(terms[0], left)
        editor.refuse_other_roles(editor.network.tables.get(child.name) or CPD(child))
        condition = named_states(editor.resolver.terms(right.parts), right)
        refuse_endless((child, *condition), f"a table of numbers for {child.name} cannot cover them all")
        table = _with_parents(editor, editor.network[child.name], list(condition), body)
        if body.kind == "call":
            return special_tables.define_noisy_or(editor, table, {**condition, child: state}, body)
        check_size(table.family)
        with body.node.blamed():
            if body.kind == "cell":
                return _cell(editor, table, condition, state, body)
            if state is None:
                return _rows(editor, table, condition, body)
            return _column(editor, table, condition, state, left, body)


def refuse_soft_conditions(head: Node) -> None:
    if any(node.kind in ("likelihood", "jeffrey") or is_intervention(node) for node in head.descendants()):
        raise head.error(f"{head.text} is no part of a table", "to mark an answer, begin the line with `check`")


def _named_distribution(editor: Editor, left: Node, right: Node, body: Body) -> list[str]:
    if len(left.parts) > 1:
        raise left.error("a joint table needs numbers", f"for independent copies, write {left.text} ~ {body.node.text}")
    if body.leaks or body.rescales:
        raise body.node.error(f"{body.node.text} takes no option after its brackets")
    if law_tables.is_law(editor, right, body.node):
        return law_tables.define_law(editor, left.parts[0], right, body.node)
    law_tables.refuse_continuous(editor, left.parts[0], body.node)
    return named_tables.define_named(editor, left.parts[0], right, body.node)


def _with_parents(editor: Editor, table: CPD, parents: Sequence[Variable], body: Body) -> CPD:
    if set(parents) == set(table.parents):
        return table
    try:
        return editor.reparent(table, parents)
    except ProbError as error:
        if body.kind == "cell":
            error.hint = f"{error.hint}; to mark an answer, begin the line with `check`"
        raise


def _cell(editor: Editor, table: CPD, condition: Condition, state: int | None, body: Body) -> list[str]:
    state = table.variable.truth if state is None else state
    if state is None:
        raise ProbError(
            f"{table.name} needs a row of {table.shape[-1]} numbers", "write <…>, or name one state to give one cell"
        )
    (index,) = covered_rows(table, {**as_one_world(condition)})
    row = table.typed_row(index).completed()
    if body.rescales and None not in row:
        return _stored(editor, table.with_rows({index: covaried(row, state, editor.number(body.node))}), [index], [])
    try:
        return _cells(editor, table, [index], state, [body.node])
    except RowSumError as error:
        if None not in row:
            error.hint = f"add others=rescale, or {error.hint}"
        raise


def _column(editor: Editor, table: CPD, condition: Condition, state: int, left: Node, body: Body) -> list[str]:
    """A list, where the line names a state. `P(alarm) = <0.1, 0.9>` is a row, as alarm also names the variable."""
    indexes = covered_rows(table, condition)
    if body.kind == "list" and is_flat(body.node) and len(body.node.parts) == len(indexes):
        return _cells(editor, table, indexes, state, body.node.parts)
    if table.variable.is_boolean and state == table.variable.truth:
        return _rows(editor, table, condition, body)
    column = f"for one column, give {counted(len(indexes), 'number')}; " if len(indexes) > 1 else ""
    raise left.error(
        "a row gives every state, so name only the variable", f"{column}write {table.name} left of the bar"
    )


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
    if body.kind == "uniform" and condition and not names_a_state(condition):
        editor.put(CPD(table.variable, table.parents, Cells.of(np.ones(table.shape, dtype=int))))
        return [f"Set the table of {table.name}."]
    indexes, size = covered_rows(table, condition), table.shape[-1]
    bare = [parent for parent, state in condition.items() if state is None]
    nodes = flattened(body.node, [*bare, table.variable]) if body.kind == "list" else []
    if any(node.kind == "?" for node in nodes):
        return _rows_with_gaps(editor, table, indexes, nodes)
    numbers = typed_numbers(editor, body, [*bare, table.variable])
    if bare and len(numbers) != size * len(indexes):
        raise _miscounted(table, bare, len(numbers))
    rows: dict[Index, Row] = {}
    notes: list[str] = []
    for at, index in enumerate(indexes):
        typed = numbers[at * size : (at + 1) * size] if bare else numbers
        try:
            rows[index], note = typed_distribution(typed, body, table.variable.states, table.row_name(index))
        except ProbError as error:
            _hint_at_transposing(error, table, numbers, len(indexes))
            raise
        notes += filter(None, [note])
    return _stored(editor, table.with_rows(rows), indexes, notes[:1])


def _rows_with_gaps(editor: Editor, table: CPD, indexes: Sequence[Index], nodes: Sequence[Node]) -> list[str]:
    """As in <0.3, ?, ?>. Each row is what is typed here, whatever it was before."""
    size = table.variable.size
    if len(nodes) != size * len(indexes):
        raise ProbError(
            f"that needs {counted(size * len(indexes), 'number')}, not {len(nodes)}",
            f"in each row, a number or a ? for each of {listed(table.variable.states)}",
        )
    typed = {}
    for at, index in enumerate(indexes):
        row = TypedRow.of((None,) * size)
        for state, node in enumerate(nodes[at * size : (at + 1) * size]):
            if node.kind != "?":
                with node.blamed():
                    row = with_cell(row, state, editor.number(node), table.row_name(index))
        typed[index] = row
    filled = {index: row for index, row in typed.items() if row.free < size}
    table = table.with_rows({index: row.completed() for index, row in filled.items()}, filled)
    return _stored(editor, table.without_rows(typed.keys() - filled.keys()), indexes, [], "part")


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
        return all(abs(near_fraction(total(numbers[column::width])) - 1) <= ROUNDING for column in range(width))

    if rows > 1 and not any(map(is_formula, numbers)) and any(map(columns_sum_to_one, (table.shape[-1], rows))):
        error.hint = "the columns do sum to 1: the table may need transposing"
    elif table.parents and len(numbers) == world_count(table.parents):
        error.hint = f"{error.hint}; if you typed a column of the table, it needs transposing"


def _stored(
    editor: Editor, table: CPD, indexes: Sequence[Index], notes: list[str], part: str = "one column"
) -> list[str]:
    editor.put(table)
    if len(indexes) == 1:
        said = echo(table.row_name(indexes[0]), table.cells.row(indexes[0]))
    elif any(cell is None for cell in table.cells.row(indexes[0])):
        said = f"Set {part} of the table of {table.name}."
    else:
        said = f"Set the table of {table.name}."
    if isinstance(table.cells, TypedCells):
        return [said + to_go(world_count(table.parents) - len(table.cells.rows)), *notes]
    return [said + to_go(table.missing_rows), *notes]
