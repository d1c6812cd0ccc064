"""Help, made from the command table."""

from probtui.core.document.figures import Grid, Marked
from probtui.core.document.step import Claim
from probtui.core.probability.names import choose
from probtui.sessions.commands.choices import METHODS
from probtui.sessions.commands.command import Command
from probtui.sessions.commands.registry import COMMANDS, TOPICS
from probtui.sessions.turn import Turn
from probtui.sessions.views.result import Result

_COMMANDS = {word: command for command in COMMANDS for word in (*command.aliases, command.mark, command.name) if word}
_COMMANDS["P"] = _COMMANDS["query"]
SUBJECTS = list(dict.fromkeys(["methods", *(command.name for command in COMMANDS), *map(str.lower, TOPICS)]))


def show_help(turn: Turn) -> Result:
    if turn.parser.at_end:
        return Result(figures=overview(), notes=["`help NAME` gives examples, as in `help query` or `help table`."])
    node = turn.parser.word("a topic")
    subjects = list(dict.fromkeys([*SUBJECTS, *METHODS, *_COMMANDS]))
    with node.blamed():
        subject = subjects[choose(node.text, subjects, "help topic")]
    if subject in _COMMANDS:
        return Result(figures=page(_COMMANDS[subject]))
    if subject == "methods" or subject in METHODS:
        return Result(figures=methods_page())
    return Result(figures=[claim for command in TOPICS[subject.capitalize()] for claim in page(command)])


def overview() -> list[Claim]:
    figures: list[Claim] = []
    for topic, commands in TOPICS.items():
        rows = [
            (Marked(command.usage.partition(" [")[0] if command.mark else command.name, "code"), command.summary)
            for command in commands
        ]
        figures += [Marked(topic, "heading"), Grid([], rows)]
    return figures


def page(command: Command) -> list[Claim]:
    lines = [*([f"load {command.model}"] if command.model and command.examples else []), *command.examples]
    text = f"{command.summary} {command.details}".strip()
    return [Marked(command.usage, "heading"), text, *(Marked(f"  {line}", "code") for line in lines)]


def methods_page() -> list[Claim]:
    rows = [
        (Marked(" ".join([name, *(f"{option}=" for option in method.options)]), "code"), method.summary)
        for name, method in METHODS.items()
    ]
    return [
        Marked("P(… | …) using METHOD", "heading"),
        Grid([], rows),
        "With no method named, the one that reads best is chosen.",
    ]
