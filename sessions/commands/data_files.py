"""What `learn`, `update` and `classify` share: the options that describe a file, and notes on how it was read."""

from collections.abc import Iterator, Mapping

from probtui.core.base.words import listed
from probtui.core.formats.tables.header import Header
from probtui.core.formats.tables.numerals import COMMA, POINT
from probtui.core.learning.data import Column
from probtui.core.learning.reading import Format, Reading
from probtui.core.probability.names import folded
from probtui.sessions.language.constants import items, whole
from probtui.sessions.language.syntax import Node

FILE_OPTIONS = ("header", "count", "missing", "decimal", "sheet")
_DECIMAL_MARKS = {"point": POINT, "dot": POINT, ".": POINT, "comma": COMMA, ",": COMMA}


def file_format(options: Mapping[str, Node], earlier: Format | None = None) -> Format:
    """What the options say. The rest is as for an earlier file, but for the sheet and the header's line."""
    form = Format()
    if earlier:
        header = Header(first=True) if earlier.header.line else earlier.header
        form = earlier._replace(header=header, sheet=None, needs_count=False)
    if "header" in options:
        form = form._replace(header=_header(options["header"]))
    if "count" in options:
        node = options["count"]
        if node.kind != "string" and node.text.lower() == "none":
            form = form._replace(count_column=None, finds_count=False)
        else:
            form = form._replace(count_column=one_name(node, "count"), needs_count=True)
    if "missing" in options:
        form = form._replace(missing=tuple(names_in(options, "missing")))
    if "decimal" in options:
        node = options["decimal"]
        if node.text.lower() not in _DECIMAL_MARKS:
            raise node.error(f"{node.text} is no decimal mark", "write decimal=point or decimal=comma")
        form = form._replace(decimal=_DECIMAL_MARKS[node.text.lower()])
    if "sheet" in options:
        form = form._replace(sheet=one_name(options["sheet"], "sheet"))
    return form


def _header(node: Node) -> Header:
    if node.kind == "list" and node.parts and all(part.text.strip() for part in node.parts):
        return Header(names=tuple(part.text for part in node.parts))
    if node.kind == "number" and node.text != "0":
        return Header(line=whole(node, "the header's line", 1))
    if node.text.lower() in ("first", "yes", "true"):
        return Header(first=True)
    raise node.error(
        f"header={node.text} does not say what the columns are called",
        "write header=[A, B, C] to name them, header=first for the first row, or header=3 for line 3",
    )


def names_in(options: Mapping[str, Node], key: str) -> list[str]:
    return [node.text for node in items(options[key])] if key in options else []


def one_name(node: Node, key: str) -> str:
    if len(items(node)) != 1:
        raise node.error(f"{key}= takes one name, not {len(items(node))}")
    return items(node)[0].text


def merge_notes(column: Column, states: Mapping[str, str]) -> Iterator[str]:
    """A note if several of a column's spellings were taken for one state, or one for a state spelled otherwise."""
    merged = [
        f"{spelling} as {state}"
        for spelling, state in states.items()
        if spelling != state and folded(spelling) == folded(state)
    ]
    if merged:
        yield f"In {column.name}, spellings that differ only in case are one state: read {listed(merged, most=6)}."


def unused_notes(reading: Reading) -> Iterator[str]:
    if reading.unused:
        yield f"The model has no variable for {listed(reading.unused)}, so that data was not used."
