"""Other ways of writing a graph. Each is refused by name, since as an edge list it would give another graph."""

import re
from collections.abc import Sequence

from probtui.core.base.errors import ProbError
from probtui.core.base.files import suffix
from probtui.core.base.numbers import is_numeral
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.formats.tables.ragged import COMMENT_MARKS, Cells, Row, cell_at

_ONE_LINK_A_LINE = "give one link a line: its source, then its target"
_SUFFIXES = {
    ".adjlist": "an adjacency list",
    ".metis": "a METIS adjacency list",
    ".sif": "a SIF file",
    ".tgf": "a Trivial Graph Format file",
}
# Each is matched at the start of the text, once the comments are gone.
_OPENINGS = {
    "a GraphML file": r"(?s:<.*)?<graphml\b",
    "a GEXF file": r"(?s:<.*)?<gexf\b",
    "one HTML page (rank its folder)": r"<!doctype html|<html\b",
    "an XML file": r"<\?xml|<\w+( [^>\n]*)?>\s*<",
    "a GML file": r"((creator|version)\b.*\n)*graph\s*\[",
    "a DOT file": r"(?s:/\*.*?\*/\s*)?(strict\s+)?(di)?graph\b[^\n{]*\n?\s*\{(?!['}])",
    "a Mermaid diagram": r"(graph|flowchart) (td|tb|bt|lr|rl)\b",
    "a DIMACS file": r"(c\b.*\n)*p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+",
    "a UCINET DL file": r"dl\s+n\s*=",
    "a GDF file": r"nodedef>",
    "a LEDA file": r"leda\.graph",
    "JSON or Python data": r"""(\w+\s*=\s*)?([\[{]\s*["'\[{(\d\]}]|\{\s*\w+\s*:|[\[(][^\n()\[\]]+,[^\n()\[\]]+[\])])""",
    "an adjacency list": r"([^\n:,;\t{]+:([ \t].*)?\n)+\Z",  # a title may have a colon too, but not every line
}
_TITLE_ROWS = 3  # how far down a matrix's labels are looked for
_TIME_DIGITS = 4  # a year has this many, and other times have more
_WIDEST_LINK = 4  # source, target, weight and time: a larger square of numbers is no edge list


def refuse_other_formats(sheet: Sheet, opening: str) -> None:
    """`opening` is the first part of the file's text."""
    kind = _SUFFIXES.get(suffix(sheet.path))
    if opening.lstrip().lower().startswith("%%matrixmarket"):
        kind = "a Matrix Market file"
    if re.match(r"(\d+ [^\W\d].*\n)+#\n\d+ \d+", opening):  # nodes and their labels, a lone #, and then links
        kind = _SUFFIXES[".tgf"]
    lines = [line.strip() for line in opening.splitlines()]
    text = "".join(f"{line}\n" for line in lines if line and not line.startswith(COMMENT_MARKS))
    for name, pattern in _OPENINGS.items():
        if kind is None and re.match(pattern, text, re.IGNORECASE):
            kind = name
    if kind:
        raise ProbError(f"{sheet.path.name} is {kind}, not an edge list", _ONE_LINK_A_LINE)


def refuse_matrix(sheet: Sheet, rows: Sequence[Row]) -> None:
    for at, (line, cells) in enumerate(rows[:_TITLE_ROWS]):
        if len(rows) - at > max(len(cells), len(rows[-1][1])) + 1:
            continue
        block = [cells for _, cells in rows[at:]]
        may_start_here = at == 0 or not any(map(is_numeral, rows[at - 1][1]))
        if may_start_here and (_has_labels_on_both_sides(block) or _is_square(block)):
            raise sheet.error(
                line,
                "this looks like an adjacency matrix, not an edge list",
                f"{_ONE_LINK_A_LINE}; if each line is a link already, add header=no (header=yes under a header)",
            )


def _has_labels_on_both_sides(block: Sequence[Cells]) -> bool:
    top, below = block[0], block[1:]
    size = len(below)
    if size < 2 or len(top) not in (size, size + 1):
        return False
    corner, labels = top[:-size], top[-size:]
    is_full = all(len(cells) == size + 1 for cells in below)
    if all(map(is_numeral, top)):  # a few numbered links can have this shape by chance
        if size == 2 or not is_full or corner not in ((), ("0",)):
            return False
    elif size == 2 and not corner and not is_full:
        return False
    entries = [cell for cells in below for cell in cells[1:] if cell not in ("", "x", "X", "-")]
    return sorted(labels) == sorted(cells[0] for cells in below) and all(map(_is_entry, entries))


def _is_square(block: Sequence[Cells]) -> bool:
    """A square of numbers, perhaps with a label before each row."""
    size = len(block)
    if not any(_is_entry(cells[0]) for cells in block):
        block = [cells[1:] for cells in block]
    if size < 2 or any(len(cells) != size or not all(map(_is_entry, cells)) for cells in block):
        return False
    if size > _WIDEST_LINK:
        return True
    if list(block) == [("0", "1"), ("1", "0")]:  # the same graph, whichever way it is read
        return False
    # Two to four links also make a square, so these need a further sign.
    only_bits = all(cell in ("0", "1") for cells in block for cell in cells)
    zero_diagonal = size > 2 and all(cells[at] == "0" for at, cells in enumerate(block))
    fractions_for_pages = any(re.fullmatch(r"0?[.,]\d+|\d+/\d+", cell) for cells in block for cell in cells[:2])
    no_times = size == _WIDEST_LINK and all(len(cells[-1]) < _TIME_DIGITS for cells in block)
    repeats_in_rows = any(len(set(cells)) < size for cells in block)  # which an adjacency list never has
    return only_bits or zero_diagonal or fractions_for_pages or (no_times and repeats_in_rows)


def _is_entry(cell: str) -> bool:
    return all(is_numeral(part) for part in cell.replace(",", ".").split("/"))


def refuse_sizes(sheet: Sheet, rows: Sequence[Row]) -> None:
    """Contest problems and textbooks' files start with the number of pages, and often of links."""
    line, first = rows[0]
    if len(rows) == 1 or not all(cell.isdecimal() for cell in first):
        return
    if len(first) > 1:
        if first[-1] != str(len(rows) - 1) or len(set(first[:-1])) > 1:
            return
        pages = {cell for _, cells in rows[1:] for cell in cells[:2]}
        most = float(first[0])
        if len(pages) > most or (len(first) == 2 and _exceeds(pages, most) and len(pages) < most):
            return
    raise sheet.error(
        line,
        f"`{' '.join(first)}` looks like a line of sizes (how many pages or links there are), not a link",
        "remove it, and list any page with no links on a line of its own at the end; if it is data, add header=no",
    )


def _exceeds(pages: set[str], most: float) -> bool:
    return any(page.isdecimal() and float(page) > most for page in pages)


def refuse_adjacency_list(sheet: Sheet, rows: Sequence[Row]) -> None:
    """With no header: a page and then all its targets, on each line."""
    sources = {cells[0] for _, cells in rows}
    if len(sources) < len(rows):
        return
    long_rows = [(line, cells) for line, cells in rows if len(cells) > 2]
    pages = sources | {cell_at(cells, 1) for _, cells in rows}
    further = {cell for _, cells in long_rows for cell in cells[2:]}
    ragged = len({len(cells) for _, cells in rows if len(cells) > 1}) > 1
    if not long_rows:
        return
    if all(map(is_numeral, further)):
        numbered = all(cell.isdecimal() for cell in (pages | further) - {""})
        no_repeats = all(len(set(cells)) == len(cells) for _, cells in rows)
        is_adjacency = numbered and (ragged or (further <= pages and no_repeats))
    else:
        is_adjacency = ragged or not further.isdisjoint(pages)
    if is_adjacency:
        raise sheet.error(
            long_rows[0][0],
            "this looks like an adjacency list, with several targets on a line",
            f"{_ONE_LINK_A_LINE}, and quote a name with spaces; if column 3 is a weight, add weight=3",
        )


def refuse_lists_in_cells(sheet: Sheet, rows: Sequence[Row], sources: Sequence[str], targets: Sequence[str]) -> None:
    """An adjacency list may also have two columns, with all of a page's targets in the second."""
    pages = set(sources)
    if len(pages) < len(sources):
        return
    for (line, _), source, target in zip(rows, sources, targets):
        parts = re.findall(r"""[^\s,;|'"\[\]{}]+""", target)
        is_packed = len(parts) > 1 and target not in pages and 2 * len(pages.intersection(parts)) > len(parts)
        if is_packed or re.fullmatch(r"[\[{].*[\]}]", target) or re.search(r"\s(->|→)\s", source):
            message = "this looks like an adjacency list, with several targets on a line"
            raise sheet.error(line, message, _ONE_LINK_A_LINE)
