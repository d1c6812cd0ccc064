"""Results in the layout of CS50's own programs, so that a student can compare them line by line."""

from collections.abc import Iterator

from probtui.sessions.views.result import Result


def heredity_lines(result: Result) -> Iterator[str]:
    values = {key: float(value) for key, value in result.rows}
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


def pagerank_lines(method: str, result: Result, by_name: bool) -> Iterator[str]:
    yield f"PageRank Results from {method}"
    rows = sorted(result.rows) if by_name else result.rows
    for (page,), value in rows:
        yield f"  {page}: {float(value):.4f}"
