"""`hidden` and `unhide`: the variables that no data can hold."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import listed, spelled
from probtui.core.document.answers import said
from probtui.core.models.temporal import step_called
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State


class Hide(NamedTuple):
    variables: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Hide":
        return Hide(parser.optional_events())

    def run(self, context: CommandContext) -> Outcome:
        before = context.state.notebook.hidden
        hidden = list(dict.fromkeys([*before, *(_known_name(context, node) for node in self.variables)]))
        state = _with_hidden(context.state, hidden) if len(hidden) > len(before) else None
        return Outcome(said(_listing(hidden)), state)


class Unhide(NamedTuple):
    variables: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Unhide":
        return Unhide(parser.optional_events())

    def run(self, context: CommandContext) -> Outcome:
        hidden = context.state.notebook.hidden
        gone = [_hidden_name(context, node) for node in self.variables] or hidden
        if not gone:
            return Outcome(said(_listing(hidden)))
        kept = [name for name in hidden if name not in gone]
        return Outcome(said(f"{listed(dict.fromkeys(gone))} can be observed again."), _with_hidden(context.state, kept))


def _known_name(context: CommandContext, node: Node) -> str:
    """A new name is refused. If a misspelling were declared, the variable that was meant would not be hidden."""
    if step := step_called(context.state.model, node.text):
        return step.name
    try:
        variable = context.resolver.variable(node)
    except ProbError as error:
        words = node.text.split()
        if len(words) > 1 and all(map(context.state.model.names.find_variables, words)):
            error.hint = f"put commas between the names: hidden {', '.join(words)}"
        elif not error.hint and node.kind in ("name", "string"):
            error.hint = f"declare it first, with `var {spelled(node.text)}` or with an arrow"
        raise
    if not context.state.model.names.find_variables(variable.name):
        raise node.error(f"{variable.name} is no variable of the model")
    return variable.name


def _hidden_name(context: CommandContext, node: Node) -> str:
    name = (step_called(context.state.model, node.text) or context.resolver.variable(node)).name
    hidden = context.state.notebook.hidden
    if name not in hidden:
        raise node.error(f"{name} is not hidden", f"only {listed(hidden)} can be named here" if hidden else None)
    return name


def _listing(hidden: Sequence[str]) -> str:
    return f"Hidden: {listed(hidden, most=len(hidden))}." if hidden else "Nothing is hidden."


def _with_hidden(state: State, hidden: Sequence[str]) -> State:
    return state.with_notebook(state.notebook._replace(hidden=tuple(hidden)))
