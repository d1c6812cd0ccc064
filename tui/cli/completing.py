"""`probtui completion`: the script with which a shell completes the command line."""

import click
from click.shell_completion import shell_complete


def print_script(group: click.Group, shell: str) -> None:
    shell_complete(group, {}, "probtui", "_PROBTUI_COMPLETE", f"{shell}_source")
