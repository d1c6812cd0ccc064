"""Ctrl+P and Ctrl+F: a list of the app's keys, the commands, the examples and the variables, which typing narrows."""

from collections.abc import Callable, Iterator
from functools import partial

from probtui.core.probability.spans import states_text
from probtui.sessions import examples
from probtui.sessions.commands.command import Command
from probtui.sessions.commands.registry import COMMANDS
from probtui.tui.app.editing.dialogs import Choice, Option
from probtui.tui.app.host import Host
from probtui.tui.app.keys import keys_of
from probtui.tui.app.messages import RunLine, Select, Suggest

_LISTED_STATES = 6  # beside a variable's name
_NOT_OFFERED = ("command_palette", "next_pane", "stop", "page(-1)")  # they make sense only as keys


def palette(host: Host) -> Choice:
    options = [*_keys(host), *_commands(host), *_examples(host), *_variables(host)]
    return Choice("Find a command, an example or a variable", options).add_class("-palette")


def variable_finder(host: Host) -> Choice:
    options = list(_variables(host))
    return Choice("Find a variable", options, "" if options else "There are no variables yet.")


def _on_workbench(host: Host, action: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """A walk would hide what the action does, so it is left first."""

    def act() -> None:
        host.leave_walk()
        host.workbench.app.call_later(action, *arguments)

    return act


def _keys(host: Host) -> Iterator[Option]:
    app = host.workbench.app
    for owner in (app, host.workbench):
        for key in keys_of(type(owner)):
            if key.action not in _NOT_OFFERED:
                press = _on_workbench(host, app.run_action, key.action, owner)
                yield Option(key.meaning, press, remark=key.keys)


def _commands(host: Host) -> Iterator[Option]:
    for command in COMMANDS:
        details = [command.usage, command.summary]
        yield Option(command.name, _action_for(host, command), remark=command.summary, details=details)


def _action_for(host: Host, command: Command) -> Callable[[], object]:
    """Run a command that needs nothing more, begin the line of one that does, or else show its help."""
    post = host.workbench.post_message
    if not command.needs_arguments:
        return partial(post, RunLine(command.name))
    if not command.mark:
        return _on_workbench(host, post, Suggest(f"{command.name} "))
    if "(" in command.mark or ")" in command.mark:
        return _on_workbench(host, post, Suggest("P("))
    return partial(post, RunLine(f"help {command.name}"))  # its line, such as `A -> B`, has no fixed beginning


def _examples(host: Host) -> Iterator[Option]:
    for name, summary in examples.summaries().items():
        line = f"load {name}"
        load = partial(host.workbench.post_message, RunLine(line))
        yield Option(line, load, remark=summary, details=[line, summary])


def _variables(host: Host) -> Iterator[Option]:
    for variable in host.workbench.overview.network.variables:
        select = _on_workbench(host, host.workbench.post_message, Select(variable.name))
        yield Option(variable.name, select, remark=states_text(variable, _LISTED_STATES))
