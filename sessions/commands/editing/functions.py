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
from probtui.sessions.commands.editing.draw_edits import count_table
from probtui.sessions.commands.editing.editor import Editor
from probtui.sessions.commands.editing.formulas import Values
from probtui.sessions.commands.editing.law_tables import define_function
from probtui.sessions.commands.editing.long_sums import long_sum
from probtui.sessions.commands.editing.models import variable_name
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
            return editor.outcome(*define_function(editor, name, self.expression))
        with self.expression.blamed():
            is_timeless = "[" not in name.text  # a table in time is repeated cell by cell
            counting = count_table(editor.resolver, editor.network, printable(name.text), self.expression, self.formula)
            if counting:
                editor.declare(counting.variable)
                _put(editor, counting)
                return _defined(editor, counting.variable, counting.parents)
            running = long_sum(editor.resolver, printable(name.text), self.expression) if is_timeless else None
            if running:
                running.formula = printable(self.formula)
                editor.declare(running.variable)
                _put(editor, running)
                return _defined(editor, running.variable, running.parents)
            values = Values.of(editor.resolver, self.expression)
        parents, _, states = values
        declared = editor.network[name.text].variable if name.text in editor.network else None
        with name.blamed():
            # A variable keeps the states that it was declared with, if the function's values are among them.
            places = values.places_in(declared) if declared and not is_open(declared) else None
            if declared and not places and declared.name.removesuffix(NOW) + BEFORE in (each.name for each in parents):
                raise _leaves_its_states(declared, states)
            variable = declared if declared and places else Variable(printable(name.text), states).checked()
            for each in editor.names_over_time(name):
                editor.declare(variable._replace(name=each))
            _put(editor, values.table(variable, places or range(len(states)), printable(self.formula)))
        return _defined(editor, variable, parents)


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


def _defined(editor: Editor, variable: Variable, parents: Sequence[Variable]) -> Outcome:
    source = f"follows from {listed(parent.name for parent in parents)}" if parents else "is constant"
    if is_open(variable):
        return editor.outcome(f"{variable.name} {source}.")
    return editor.outcome(f"{variable.name} {source}, and can be {listed(variable.states, 'or')}.")
