"""The start screen, the file picker, the theme, and going back to an earlier session. No session records these."""

from os.path import isdir
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted
from probtui.core.document.answers import Message, said
from probtui.core.probability.names import choose
from probtui.sessions.commands.command import Outcome
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.syntax import Node
from probtui.sessions.storage.preferences import THEME_NAMES, remember_theme, remembered_theme
from probtui.sessions.storage.resuming import resume


class Welcome(NamedTuple):
    @staticmethod
    def parse(parser: Parser) -> "Welcome":
        return Welcome()

    def run(self, context: CommandContext) -> Outcome:
        return Outcome(said("The start screen is in the app. `examples` lists what it offers."), action="welcome")


class Browse(NamedTuple):
    folder: Node | None

    @staticmethod
    def parse(parser: Parser) -> "Browse":
        return Browse(None if parser.at_end else parser.path())

    def run(self, context: CommandContext) -> Outcome:
        folder = "."
        if self.folder:
            folder = str(context.path(self.folder))
            if not isdir(folder):
                raise self.folder.error(f"no folder is called {self.folder.text}")
        note = "The file picker is in the app. Here, Tab completes a file's name."
        return Outcome(Message(notes=[note], fields={"folder": folder}), action="browse")


class Theme(NamedTuple):
    name: str | None

    @staticmethod
    def parse(parser: Parser) -> "Theme":
        if parser.at_end:
            return Theme(None)
        node = parser.word("dark or light")
        with node.blamed():
            return Theme(THEME_NAMES[choose(node.text, THEME_NAMES, "theme")])

    def run(self, context: CommandContext) -> Outcome:
        if self.name is None:
            return Outcome(said(f"The app opens in the {remembered_theme()} theme. `theme NAME` or F3 changes it."))
        notes = [f"The app's theme is {self.name}."]
        if not remember_theme(self.name):
            notes.append("The state folder cannot be written, so the next run will not remember that.")
        return Outcome(Message(notes=notes, fields={"theme": self.name}), action="theme")


class Resume(NamedTuple):
    name: str | None

    @staticmethod
    def parse(parser: Parser) -> "Resume":
        return Resume(None if parser.at_end else parser.path().text)

    def run(self, context: CommandContext) -> Outcome:
        earlier = type(context.session)()
        problems = resume(earlier, self.name)
        errors = [problem.error for problem in problems if problem.error]
        lines = sum(1 for entry in earlier.entries if entry.command)
        if not lines or not earlier.origin:
            raise errors[0] if errors else ProbError("that session has no lines")
        _, name = earlier.origin
        notes = [f"Resumed session {name}: {counted(lines, 'line')}."]
        for problem in problems:
            notes += [problem.error.message] if problem.error else problem.notes
        return Outcome(said(*notes), action="resume", resumed=earlier)
