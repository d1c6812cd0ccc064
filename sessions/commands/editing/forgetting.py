"""`forget`: erasing a table, or some of its rows."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed
from probtui.core.probability.cpd import CPD, check_size
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.declaring import variable_names
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.table_syntax import covered_rows, named_states
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Forget(NamedTuple):
    names: Sequence[Node]
    rows: Node | None = None  # as P(X | …)

    @staticmethod
    def parse(parser: Parser) -> "Forget":
        if parser.ahead().sign != "(":
            return Forget(variable_names(parser))
        rows = parser.arithmetic()
        if rows.kind != "probability":
            raise rows.error("expected a variable, or a row", "such as forget P(Train | none, yes)")
        return Forget((), rows)

    def run(self, context: CommandContext) -> Outcome:
        if self.rows:
            editor = Editor(context.state, [self.rows])
            with self.rows.blamed():
                return editor.outcome(_clear_rows(editor, self.rows))
        editor = Editor(context.state)
        variables = editor.resolver.variables(self.names)
        for variable in variables:
            old = editor.network.tables.get(variable.name) or CPD(variable)
            if old.role == "potential":
                editor.put(old.blank(variable, old.parents))
                editor.notes.append(f"{old.name} keeps its variables and their edges; `delete` takes those away too.")
                continue
            if not editor.model.is_directed:
                raise ProbError(
                    f"in a Markov network, {old.name} has no table of its own", "forget a potential by name"
                )
            editor.put(old.blank(variable, ()))
            if old.role != "chance":
                editor.notes.append(f"{old.name} is still a {old.role}, with no arrow into it.")
        return editor.outcome(f"Erased the table of {listed(variable.name for variable in variables)}.")


def _clear_rows(editor: Editor, head: Node) -> str:
    """`forget P(X | …)`: the rows go, and the arrows stay. Returns the note."""
    if not editor.model.is_directed:
        raise ProbError("a Markov network has no conditional tables", "forget a potential by name")
    left, right = head.parts
    editor.refuse_counts(left)
    child, *others = editor.resolver.terms(left.parts)
    if others or not isinstance(child, Variable):
        raise left.error("a row is erased whole, so name only its variable", "to leave one cell open, type <0.3, ?, ?>")
    table, condition = editor.network[child.name], named_states(editor.resolver.terms(right.parts), right)
    editor.refuse_other_roles(table)
    if strangers := [variable.name for variable in condition if variable not in table.parents]:
        raise right.error(f"{strangers[0]} is no parent of {table.name}")
    editor.refuse_unfinished_joint([table])
    check_size(table.family)
    indexes = covered_rows(table, condition)
    editor.put(table.without_rows(set(indexes)))
    if len(indexes) == 1:
        return f"Erased the row {table.row_name(indexes[0])}."
    return f"Erased {counted(len(indexes), 'row')} of the table of {table.name}."
