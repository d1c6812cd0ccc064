"""`Sum := Red + Blue`: a variable that others determine."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, printable
from probtui.core.probability.cpd import CPD
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import BEFORE, NOW, Variable
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing import potentials
from probtui.sessions.commands.editing.declaring import variable_name
from probtui.sessions.commands.editing.draw_edits import count_table
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.law_tables import define_function
from probtui.sessions.language.function_values import Values
from probtui.sessions.language.long_sums import long_sum
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node


class Function(NamedTuple):
    name: Node
    expression: Node
    formula: str  # the expression as it was typed, quotes and all

    @staticmethod
    def parse(parser: Parser) -> "Function":
        name = variable_name(parser)
        parser.expect(":=")
        start = parser.next.start
        expression = parser.event()
        return Function(name, expression, parser.typed_since(start))

    def run(self, context: CommandContext) -> Outcome:
        editor, name = Editor(context.state, [self.name, self.expression]), self.name
        if editor.resolver.continuous_variables(self.expression):
            return editor.outcome(*define_function(editor, name, editor.resolver.with_powers(self.expression)))
        with self.expression.blamed():
            compact = self._compact_table(editor)
            if compact:
                editor.declare(compact.variable)
                _put(editor, compact)
                return _defined(editor, compact)
            values = Values.of(editor.resolver, self.expression)
        with name.blamed():
            table = self._full_table(editor, values)
            for each in editor.names_over_time(name):
                editor.declare(table.variable._replace(name=each))
            _put(editor, table)
        return _defined(editor, table)

    def _compact_table(self, editor: Editor) -> CPD | None:
        """For a count of draws, or a long sum, which would have too many cells to list."""
        name = printable(self.name.text)
        if counting := count_table(editor.resolver, editor.network, name, self.expression, self.formula):
            return counting
        if "[" in name:  # a table in time is repeated cell by cell
            return None
        running = long_sum(editor.resolver, name, self.expression)
        if running:
            running.formula = printable(self.formula)
        return running

    def _full_table(self, editor: Editor, values: Values) -> CPD:
        """A variable keeps the states that it was declared with, if the function's values are among them."""
        name, formula = self.name.text, printable(self.formula)
        if name in editor.network:
            declared = editor.network[name].variable
            places = None if is_open(declared) else values.places_in(declared)
            if places:
                return values.table(declared, places, formula)
            if any(parent.name == name.removesuffix(NOW) + BEFORE for parent in values.parents):
                raise _leaves_its_states(declared, values.states)
        return values.table(Variable(printable(name), values.states).checked(), range(len(values.states)), formula)


def _put(editor: Editor, table: CPD) -> None:
    if editor.model.is_directed:
        editor.put(table)
    else:
        potentials.put_function(editor, table)


def _leaves_its_states(variable: Variable, outcomes: Sequence[str]) -> ProbError:
    """A variable that looks back at itself cannot gain states, as the next step would need yet more."""
    strays = listed((outcome for outcome in outcomes if outcome not in variable.states), "or")
    low, high = variable.states[0], variable.states[-1]
    return ProbError(
        f"{variable.name} could become {strays}, and has no such state",
        f"say what happens at the ends: max({low}, min({high}, …)) stays within them, "
        f"and a step times ({low} < {variable.name.removesuffix(NOW)}{BEFORE} < {high}) stops at them",
    )


def _defined(editor: Editor, table: CPD) -> Outcome:
    variable, parents = table.variable, table.parents
    source = f"follows from {listed(parent.name for parent in parents)}" if parents else "is constant"
    if is_open(variable):
        return editor.outcome(f"{variable.name} {source}.")
    return editor.outcome(f"{variable.name} {source}, and can be {listed(variable.states, 'or')}.")
