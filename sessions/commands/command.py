"""The record that describes one command."""

from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import NamedTuple

from probtui.sessions.language.parser import Parser
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result


class Skipped(Exception):
    """The line comes from a file, and would write or leave."""


class Command(NamedTuple):
    name: str
    usage: str
    summary: str
    handler: str  # `module.function` in this package, imported when first used so that start-up stays short
    examples: Sequence[str] = ()  # they run in this order, after `load` of `model`
    model: str = "train"
    details: str = ""
    takes: str = ""  # what to complete: event, variable, source, file, topic or setting
    edits: bool = False  # it changes variables or tables
    in_files: bool = True  # false for what a file from someone else must not do
    methods: Sequence[str] = ()  # what may follow `using`, if not the methods of queries
    aliases: Sequence[str] = ()
    mark: str = ""  # a command with a mark has no first word: this symbol, anywhere in the line, selects it

    @property
    def needs_arguments(self) -> bool:
        _, _, rest = self.usage.partition(" ")
        return bool(self.mark) or (bool(rest) and not rest.startswith("["))

    def is_confined(self, parser: Parser) -> bool:
        """Whether no line of this command may run from a file. A line that ends in `to FILE` is confined by the code
        that takes the file's name.
        """
        return not self.in_files

    def run(self, turn: Turn) -> Result:
        module, _, function = self.handler.partition(".")
        turn.commands.append(self.name)
        with turn.editing_model() if self.edits else nullcontext():
            result: Result = getattr(import_module(f"{__package__}.{module}"), function)(turn)
        return result
