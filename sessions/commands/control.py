"""Settings, undo, and moving between front ends."""

from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.document.answers import Message, said
from probtui.core.probability.names import choose
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.constants import whole
from probtui.sessions.language.parser import Parser
from probtui.sessions.state import SETTINGS
from probtui.sessions.storage.changes import Undoing
from probtui.sessions.storage.rerun import rebuilt
from probtui.sessions.views.result import Action

_QUOTED_LENGTH = 200  # characters; a line may hold a whole table


class Set(NamedTuple):
    name: str | None = None
    value: str = ""

    @staticmethod
    def parse(parser: Parser) -> "Set":
        """A setting's name and its new value, with or without `=` between them."""
        if parser.at_end:
            return Set()
        node = parser.label("a setting", ("=",)) if parser.ahead().sign == "=" else parser.word("a setting")
        with node.blamed():
            name = list(SETTINGS)[choose(node.text, list(SETTINGS), "setting")]
        parser.accept("=")
        node, choices = parser.word(f"a value for {name}"), SETTINGS[name]
        value = node.text.lower().removesuffix("s")  # as in `set numbers fractions`
        if value not in choices:
            allowed = f"from {choices[0]} to {choices[-1]}" if choices[0].isdigit() else f"one of {', '.join(choices)}"
            raise node.error(f"{name} cannot be {node.text}", f"it is {allowed}")
        return Set(name, value)

    def run(self, context: CommandContext) -> Outcome:
        settings = context.state.settings.changed(self.name, self.value) if self.name else context.state.settings
        message = said(", ".join(f"{name} {value}" for name, value in settings._asdict().items()))
        return Outcome(message, context.state._replace(settings=settings) if self.name else None)


class New(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "New":
        return New()

    def run(self, context: CommandContext) -> Outcome:
        message = said("There is no model now. `var` declares a variable, and `undo` goes back.")
        return Outcome(message, context.state.starting_over())


class Undo(NamedTuple):
    depth: int

    @staticmethod
    def parse(parser: Parser) -> "Undo":
        return Undo(1 if parser.at_end else whole(parser.arithmetic(), "the count", 1))

    def run(self, context: CommandContext) -> Outcome:
        session, changes = context.session, context.session.changes
        if not changes.length:
            raise ProbError("there is nothing to undo")
        # A saved session spells out the files that it loaded, so its `undo` may go further back than a typed one.
        if self.depth > (changes.length if session.reading else len(changes.states)):
            raise ProbError("undo does not go back that far")
        undone, remaining = changes.without_last(self.depth)
        if self.depth <= len(changes.states):
            state = changes.states[-self.depth]
        else:
            state, remaining = rebuilt(session, remaining)
        earliest = undone[-1].line.strip()[:_QUOTED_LENGTH]
        message = said(f"Undid `{earliest}`{' and all after it' if self.depth > 1 else ''}.")
        return Outcome(message, state, undoing=Undoing(undone, remaining))


class _ToFrontEnd:
    """A word that only the front end can act on."""

    action: Action

    @classmethod
    def parse(cls, parser: Parser) -> "_ToFrontEnd":
        return cls()

    def run(self, context: CommandContext) -> Outcome:
        return Outcome(Message(), action=self.action)


class App(_ToFrontEnd):
    action = "app"


class Repl(_ToFrontEnd):
    action = "repl"


class Clear(_ToFrontEnd):
    action = "clear"


class Quit(_ToFrontEnd):
    action = "quit"
