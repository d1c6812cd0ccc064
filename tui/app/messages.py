"""What the panes ask of the app."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from probtui.core.document.step import Step
from probtui.sessions.views.result import Result

Work = Callable[[], Callable[[], object]]  # it runs on a worker, and returns what to do with the screen afterwards


@dataclass(eq=False, repr=False)
class RunLine(Message):
    """Every change goes through a line, so clicking teaches the language and can be replayed."""

    line: str
    answered: Callable[[Result], object] | None = None  # called once the screens show what the line did


@dataclass(eq=False, repr=False)
class Suggest(Message):
    """Put the start of a line in the prompt."""

    text: str


@dataclass(eq=False, repr=False)
class Light(Message):
    """Light up the variables and table cells of the step in focus."""

    step: Step | None = None


@dataclass(eq=False, repr=False)
class Select(Message):
    """Select a variable in every pane."""

    name: str


@dataclass(eq=False, repr=False)
class BlankKey(Message):
    """Enter or Space in the empty prompt."""

    key: str


@dataclass(eq=False, repr=False)
class MoveLesson(Message):
    step: int


class TakeOver(Message):
    """End the lesson, and go on from where it is."""


class KeepQuestion(Message):
    """Make the last question's own evidence standing."""


class DropQuestion(Message):
    """Show the standing evidence alone again."""


@dataclass(eq=False, repr=False)
class Compute(Message):
    """Run `work` in the background. It returns what to do with the screen afterwards."""

    work: Work
