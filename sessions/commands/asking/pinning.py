"""`pin` and `unpin`: the variables that stay at the top of the Posterior pane."""

from collections.abc import Sequence
from typing import NamedTuple

from probtui.core.base.words import listed
from probtui.core.document.answers import said
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.state import State


class Pin(NamedTuple):
    variables: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Pin":
        return Pin(parser.optional_events())

    def run(self, context: CommandContext) -> Outcome:
        before = _pinned(context.state)
        if not self.variables:
            return Outcome(said(_listing(before)))
        context.required_model()
        names = [context.resolver.variable(node).name for node in self.variables]
        pinned = list(dict.fromkeys([*before, *names]))
        return Outcome(said(_listing(pinned)), None if pinned == before else _with_pins(context.state, pinned))


class Unpin(NamedTuple):
    variables: Sequence[Node]

    @staticmethod
    def parse(parser: Parser) -> "Unpin":
        return Unpin(parser.optional_events())

    def run(self, context: CommandContext) -> Outcome:
        pinned = _pinned(context.state)
        gone = [_pinned_name(context, node, pinned) for node in self.variables] or pinned
        if not gone:
            return Outcome(said(_listing(pinned)))
        kept = [name for name in pinned if name not in gone]
        return Outcome(said(f"Unpinned {listed(dict.fromkeys(gone))}."), _with_pins(context.state, kept))


def _pinned(state: State) -> list[str]:
    return [variable.name for variable in state.pinned]


def _pinned_name(context: CommandContext, node: Node, pinned: Sequence[str]) -> str:
    name = context.resolver.variable(node).name
    if name not in pinned:
        raise node.error(f"{name} is not pinned", f"the pins are on {listed(pinned)}" if pinned else None)
    return name


def _listing(pinned: Sequence[str]) -> str:
    return f"Pinned at the top of the Posterior pane: {listed(pinned)}." if pinned else "Nothing is pinned."


def _with_pins(state: State, pinned: Sequence[str]) -> State:
    return state.with_notebook(state.notebook._replace(pinned=tuple(pinned)))
