"""`probtui heredity` and `probtui pagerank`.

At a terminal they open the app. Piped, they print in the layout of CS50's own programs, so that a student can compare
the two line by line.
"""

import sys
from collections.abc import Iterable, Iterator

from probtui.core.base.numbers import as_float
from probtui.core.base.words import spelled
from probtui.sessions.session import Session
from probtui.sessions.views.result import Result
from probtui.tui.cli.running import Opened, at_terminal, leave, line_for
from probtui.tui.lazy import front_end
from probtui.tui.render.printer import Printer
from probtui.tui.render.spans import span

_Values = dict[tuple[str, ...], float]  # by the key of each row

_DIRECTIONS = {None: "", True: "undirected", False: "directed"}


def heredity(file: str, sheet: str | None, **options: str | None) -> None:
    for name in ("gene", "trait"):
        numbers = options[name]
        if numbers:
            options[name] = f"<{numbers.strip('<>')}>"
    line = line_for("heredity", file, {**options, "sheet": _as_name(sheet)})
    if at_terminal():
        _watch(line)
    else:
        _print(_heredity_lines(_PipedSession().values(line)))
        leave(0)


def pagerank(source: str, samples: int, seed: int | None, undirected: bool | None, **options: str | int | None) -> None:
    options["source"] = options.pop("source_column")
    for name in ("weight", "source", "target", "sheet"):
        options[name] = _as_name(options[name])
    line = line_for("pagerank", source, {**options, "seed": seed}, _DIRECTIONS[undirected])
    if at_terminal():
        _watch(line)
        return
    session = _PipedSession()
    iterated = session.values(line)
    by_name = options["top"] is None
    if samples:
        sampling = {"damping": options["damping"], "top": options["top"], "n": samples, "seed": seed}
        sampled = session.values(line_for("pagerank", None, sampling, "using sampling"))
        _print(_pagerank_lines(f"Sampling (n = {samples})", sampled, by_name))
    _print(_pagerank_lines("Iteration", iterated, by_name))
    leave(0)


class _PipedSession:
    """Notes and errors go to standard error, since standard output is for the course's layout alone."""

    def __init__(self) -> None:
        self._session = Session()
        self._told: set[str] = set()

    def values(self, line: str) -> _Values:
        result = self._session.run(line)
        if not result.ok:
            Printer().show(result)
            sys.exit(1)
        self._tell_file_notes(result)
        return {key: as_float(value) for key, value in result.rows if value is not None}

    def _tell_file_notes(self, result: Result) -> None:
        for note in result.file_notes:
            if note not in self._told:
                self._told.add(note)
                print(span(note).text, file=sys.stderr)


def _as_name(value: object) -> str | None:
    return None if value is None else spelled(str(value))


def _watch(line: str) -> None:
    front_end("cli.interacting").interact(Opened(Session()), "app", Printer(interactive=True), [line])


def _print(lines: Iterable[str]) -> None:
    sys.stdout.writelines(span(text).text + "\n" for text in lines)


def _heredity_lines(values: _Values) -> Iterator[str]:
    genes = dict.fromkeys(variable for variable, _ in values if variable.endswith(".gene"))
    for gene in genes:
        name = gene.removesuffix(".gene")
        yield f"{name}:"
        yield "  Gene:"
        for copies in ("2", "1", "0"):
            yield f"    {copies}: {values[gene, copies]:.4f}"
        yield "  Trait:"
        for shown in ("True", "False"):
            yield f"    {shown}: {values[f'{name}.trait', shown.lower()]:.4f}"


def _pagerank_lines(method: str, ranks: _Values, by_name: bool) -> Iterator[str]:
    yield f"PageRank Results from {method}"
    rows = sorted(ranks.items()) if by_name else ranks.items()
    for (page,), rank in rows:
        yield f"  {page}: {rank:.4f}"
