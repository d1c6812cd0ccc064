"""The command line. Each command imports what it needs only when it runs."""

import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import click

from probtui import __version__

if TYPE_CHECKING:
    from probtui.sessions.views.result import Result
    from probtui.tui.cli.running import Opened
    from probtui.tui.render.printer import Printer

_INTERRUPTED = 130  # what a shell reports after Ctrl-C


class _AppByDefault(click.Group):
    """`probtui alarm.bif` is `probtui app alarm.bif`, and options may stand before a command's name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        word = next((arg for arg in args if not arg.startswith("-")), "")
        if word in self.commands:
            args = [word, *args[: args.index(word)], *args[args.index(word) + 1 :]]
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
        from probtui.tui.render.spans import ascii_only

        ascii_only.set(True)


_ascii = click.option(
    "--ascii", is_flag=True, expose_value=False, callback=_use_ascii, help="Print only ASCII characters."
)


_resume = click.option(
    "--resume", is_flag=True, help="Go on from an earlier session, even one that was killed. SOURCE may name it."
)


def _opened(source: str | None, resume: bool, printer: "Printer") -> "Opened":
    if resume:
        from probtui.tui.cli.resuming import resumed

        return resumed(source, printer)
    from probtui.tui.cli.running import opened

    return opened(source, printer)


def _printing(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--steps", "with_steps", is_flag=True, help="Show each answer's whole derivation.")(command)
    return _ascii(click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each line.")(command))


@click.group(cls=_AppByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="probtui")
def main() -> None:
    """Shows the exact working of probabilistic reasoning.

    `probtui [SOURCE]` opens the app. A SOURCE is a bundled example such as train, a .prob file or a network file.
    """


@main.command()
@click.argument("source", required=False, type=click.Path(readable=False))
@_resume
@_ascii
def app(source: str | None, resume: bool) -> None:
    """Open the full-screen app (the default)."""
    from probtui.tui.cli import running
    from probtui.tui.render.printer import Printer

    if not resume:
        source = source or "train"
    running.go_on(_opened(source, resume, Printer()), "app", Printer())


@main.command()
@click.argument("source", required=False, type=click.Path(readable=False))
@_resume
@_printing
def repl(source: str | None, resume: bool, as_json: bool, with_steps: bool) -> None:
    """Type lines at a prompt, or pipe them in."""
    from probtui.tui.cli import running
    from probtui.tui.render.printer import Printer

    printer = Printer(as_json, with_steps)
    running.go_on(_opened(source, resume, printer), "repl", printer)


@main.command()
@_ascii
def journals() -> None:
    """List the sessions that --resume can go on from."""
    from probtui.tui.cli.resuming import list_journals

    list_journals()


@main.command()
@click.argument("source", type=click.Path(readable=False))
@click.argument("lines", nargs=-1, required=True)
@_printing
def ask(source: str, lines: tuple[str, ...], as_json: bool, with_steps: bool) -> None:
    """Load SOURCE, run the LINES, and print their answers."""
    from probtui.tui.cli import running
    from probtui.tui.render.printer import Printer

    printer = Printer(as_json, with_steps)
    running.run_lines(running.opened(source, printer), lines, printer)


@main.command()
@click.argument("file", type=click.Path(readable=False))
@click.option("--mutation", metavar="RATE", help="The mutation rate [0.01].")
@click.option("--gene", metavar="P0,P1,P2", help="A founder's chances of 0, 1 and 2 copies [0.96,0.03,0.01].")
@click.option("--trait", metavar="P0,P1,P2", help="The chance of the trait with 0, 1 and 2 copies [0.01,0.56,0.65].")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@_ascii
def heredity(file: str, sheet: str | None, **options: str | None) -> None:
    """Watch a family's genes being inferred. Piped, print them as CS50's heredity.py does."""
    from probtui.tui.cli import running
    from probtui.tui.cli.cs50_output import heredity_lines

    for name in ("gene", "trait"):
        numbers = options[name]
        if numbers:
            options[name] = f"<{numbers.strip('<>')}>"
    line = running.line_for("heredity", file, {**options, "sheet": running.as_name(sheet)})
    running.open_or_print(line, lambda answer: heredity_lines(answer(line)))


@main.command()
@click.argument("source", type=click.Path(readable=False))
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
@click.option("--case", metavar="keep", help="Tell Ann from ann.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@_ascii
def pagerank(source: str, samples: int, seed: int | None, undirected: bool | None, **options: str | int | None) -> None:
    """Watch pages being ranked. Piped, print the ranks as CS50's pagerank.py does."""
    from probtui.tui.cli import running
    from probtui.tui.cli.cs50_output import pagerank_lines

    options["source"] = options.pop("source_column")
    for name in ("weight", "source", "target", "sheet"):
        options[name] = running.as_name(options[name])
    direction = {None: "", True: "undirected", False: "directed"}[undirected]
    line = running.line_for("pagerank", source, {**options, "seed": seed}, direction)

    def lines(answer: "Callable[[str], Result]") -> Iterator[str]:
        iterated, by_name = answer(line), options["top"] is None
        if samples:
            sampling = {"damping": options["damping"], "top": options["top"], "n": samples, "seed": seed}
            yield from pagerank_lines(
                f"Sampling (n = {samples})",
                answer(running.line_for("pagerank", None, sampling, "using sampling")),
                by_name,
            )
        yield from pagerank_lines("Iteration", iterated, by_name)

    running.open_or_print(line, lines)


@main.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--step", is_flag=True, help="Play one file in the app, a line for each key press.")
@click.option("--update", is_flag=True, help="Record the answers afresh.")
@_printing
def replay(files: tuple[str, ...], step: bool, update: bool, as_json: bool, with_steps: bool) -> None:
    """Run saved sessions again, and compare each answer with the recorded one."""
    from probtui.tui.cli import running
    from probtui.tui.cli.replaying import play, replay_all
    from probtui.tui.render.printer import Printer

    if step and (len(files) > 1 or update or not running.at_terminal()):
        raise click.UsageError("--step plays one file, at a terminal")
    if step:
        play(files[0])
    else:
        sys.exit(int(not replay_all(files, update, Printer(as_json, with_steps))))


@main.command()
@click.argument("source", type=click.Path(readable=False))
@click.argument("file", type=click.Path(readable=False))
@click.option("--questions", is_flag=True, help="Leave the answers out, for a worksheet.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@click.option("--update", is_flag=True, help="Write today's answers even where they differ from the recorded ones.")
def export(source: str, file: str, **flags: bool) -> None:
    """Write a saved session's questions and derivations as .md, .tex, .html or .json."""
    from probtui.tui.cli import running
    from probtui.tui.render.printer import Printer

    line = running.line_for("export", file, {}, " ".join(flag for flag, given in flags.items() if given))
    running.run_lines(running.opened(source, Printer()), [line], Printer())


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes probtui's commands in a shell."""
    from click.shell_completion import shell_complete

    shell_complete(main, {}, "probtui", "_PROBTUI_COMPLETE", f"{shell}_source")
