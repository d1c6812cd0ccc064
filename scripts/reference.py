"""Writes docs/commands.md from the command table."""

from collections.abc import Iterator
from pathlib import Path

from probtui.core.base import limits
from probtui.core.methods import registry as methods
from probtui.sessions.commands.command import Command
from probtui.sessions.commands.helping import command_examples
from probtui.sessions.commands.registry import TOPICS

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"


def reference() -> str:
    paragraphs = ["# Commands", "`make docs` writes this page from the command table. `help NAME` shows the same."]
    for topic, commands in TOPICS.items():
        paragraphs.append(f"## {topic}")
        for command in commands:
            paragraphs.extend(command_section(command))
    paragraphs += ["## Methods", methods_table()]
    paragraphs += ["## Limits", "Input past a limit is refused before the work starts.", limits_table()]
    return "\n\n".join(paragraphs) + "\n"


def command_section(command: Command) -> Iterator[str]:
    yield f"### `{command.usage}`"
    yield f"{command.summary} {command.details}".strip()
    if command.examples:
        yield "\n".join(["```", *command_examples(command), "```"])


def methods_table() -> str:
    rows = ["| after `using` | options | what it does |", "| --- | --- | --- |"]
    for method in map(methods.method, methods.NAMES):
        options = ", ".join(option.name for option in method.options)
        rows.append(f"| `{method.name}` | {options} | {method.summary} |")
    return "\n".join(rows)


def limits_table() -> str:
    rows = ["| at most | of |", "| ---: | --- |"]
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            rows.append(f"| {limit.most:,} | {limit.of} |")
    return "\n".join(rows)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
