"""The command line's commands and options. What a command does is imported only when it runs."""

import sys
from collections.abc import Callable

import click

from probtui import __version__
from probtui.tui.lazy import front_end

_INTERRUPTED = 130  # what a shell reports after Ctrl-C
_PATH = click.Path(readable=False)  # a shell completes it; the command itself says why it cannot be read


class _AppByDefault(click.Group):
    """`probtui alarm.bif` is `probtui app alarm.bif`, and options may stand before a command's name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        word = next((arg for arg in args if not arg.startswith("-")), "")
        if word in self.commands:
            place = args.index(word)
            args = [word, *args[:place], *args[place + 1 :]]
        elif not ctx.resilient_parsing and args[:1] not in (["--help"], ["-h"], ["--version"]):
            args = ["app", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):  # a pipe carries UTF-8, whatever the locale
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)


def _use_ascii(ctx: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted:
        front_end("render.ascii").ascii_only.set(True)


_ascii = click.option(
    "--ascii", is_flag=True, expose_value=False, callback=_use_ascii, help="Print only ASCII characters."
)


_resume = click.option(
    "--resume", is_flag=True, help="Go on from an earlier session, even one that was killed. SOURCE may name it."
)


def _printing(command: Callable[..., None]) -> Callable[..., None]:
    """The options of every command that prints answers."""
    command = click.option("--steps", "with_steps", is_flag=True, help="Show each answer's whole derivation.")(command)
    command = click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each line.")(command)
    return _ascii(command)


@click.group(cls=_AppByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="probtui")
def main() -> None:
    """Shows the exact working of probabilistic reasoning.

    `probtui [SOURCE]` opens the app. A SOURCE is a bundled example such as train, a .prob file or a network file.
    """


@main.command()
@click.argument("source", required=False, type=_PATH)
@_resume
@_ascii
def app(**arguments: object) -> None:
    """Open the full-screen app (the default)."""
    front_end("cli.running").app(**arguments)


@main.command()
@click.argument("source", required=False, type=_PATH)
@_resume
@_printing
def repl(**arguments: object) -> None:
    """Type lines at a prompt, or pipe them in."""
    front_end("cli.running").repl(**arguments)


@main.command()
@_ascii
def journals() -> None:
    """List the sessions that --resume can go on from."""
    front_end("cli.resuming").list_journals()


@main.command()
@click.argument("source", type=_PATH)
@click.argument("lines", nargs=-1, required=True)
@_printing
def ask(**arguments: object) -> None:
    """Load SOURCE, run the LINES, and print their answers."""
    front_end("cli.running").ask(**arguments)


@main.command()
@click.argument("file", type=_PATH)
@click.option("--mutation", metavar="RATE", help="The mutation rate [0.01].")
@click.option("--gene", metavar="P0,P1,P2", help="A founder's chances of 0, 1 and 2 copies [0.96,0.03,0.01].")
@click.option("--trait", metavar="P0,P1,P2", help="The chance of the trait with 0, 1 and 2 copies [0.01,0.56,0.65].")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@_ascii
def heredity(**arguments: object) -> None:
    """Watch a family's genes being inferred. Piped, print them as CS50's heredity.py does."""
    front_end("cli.cs50_output").heredity(**arguments)


@main.command()
@click.argument("source", type=_PATH)
@click.option("--damping", metavar="D", help="The chance of following a link [0.85].")
@click.option("--rounds", type=int, help="Stop after this many rounds.")
@click.option("--tolerance", metavar="T", help="Stop when no rank changes by more than this.")
@click.option("--top", type=int, help="Only the highest pages.")
@click.option("--samples", "-n", type=int, default=10_000, help="The random surfer's visits; 0 for none [10000].")
@click.option("--seed", type=int, help="The random surfer's seed.")
@click.option("--undirected/--directed", default=None, help="Whether links go both ways, whatever the file says.")
@click.option("--weight", metavar="COLUMN", help="The column of weights, or none.")
@click.option("--repeats", metavar="HOW", help="count adds repeated links up.")
@click.option("--header", metavar="yes|no", help="Whether the first row names the columns.")
@click.option("--source", "source_column", metavar="COLUMN", help="The column in which links start.")
@click.option("--target", metavar="COLUMN", help="The column in which links end.")
@click.option("--case", metavar="keep", help="Tell Home from home.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@_ascii
def pagerank(**arguments: object) -> None:
    """Watch pages being ranked. Piped, print the ranks as CS50's pagerank.py does."""
    front_end("cli.cs50_output").pagerank(**arguments)


@main.command()
@click.argument("files", nargs=-1, required=True, type=_PATH)
@click.option("--step", is_flag=True, help="Play one file in the app, a line for each key press.")
@click.option("--update", is_flag=True, help="Record the answers afresh.")
@_printing
def replay(**arguments: object) -> None:
    """Run saved sessions again, and compare each answer with the recorded one."""
    front_end("cli.replaying").replay(**arguments)


@main.command()
@click.argument("source", type=_PATH)
@click.argument("file", type=_PATH)
@click.option("--questions", is_flag=True, help="Leave the answers out, for a worksheet.")
@click.option("--steps", type=click.Choice(["none", "key", "full", "all"]), help="How much working a key shows.")
@click.option("--variants", type=int, help="Write so many worksheets with other numbers into the folder FILE.")
@click.option("--seed", type=int, help="The same seed gives the same variants.")
@click.option("--format", type=click.Choice(["html", "md", "tex", "json", "prob"]), help="Of the variants' pages.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@click.option("--update", is_flag=True, help="Write today's answers even where they differ from the recorded ones.")
def export(**arguments: object) -> None:
    """Write a saved session as a key or a worksheet: .md, .tex, .html, .json or .prob."""
    front_end("cli.running").export(**arguments)


@main.command()
@click.argument("key", type=_PATH)
@click.argument("submissions", nargs=-1, required=True, type=_PATH)
@click.option("--csv", "gradebook", metavar="FILE", type=_PATH, help="Write a gradebook.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each submission.")
@_ascii
def mark(**arguments: object) -> None:
    """Mark the `check` lines of SUBMISSIONS (files or folders) against KEY (a session, or a folder of keys)."""
    front_end("cli.marking").mark(**arguments)


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes probtui's commands in a shell."""
    front_end("cli.completing").print_script(main, shell)
