"""Which columns of an edge list hold the source, the target, the weight and the direction."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import is_numeral
from probtui.core.base.words import listed
from probtui.core.formats.links.header import SAMPLE_ROWS, LinkTable, named_ends, plain_label
from probtui.core.formats.links.link_set import Choices
from probtui.core.formats.links.lookalikes import refuse_adjacency_list
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.formats.tables.ragged import Cells, Row, column
from probtui.core.probability.names import choose

GOES_BOTH_WAYS = {
    **dict.fromkeys(("undirected", "mutual", "--", "<->", "↔", "—", "–"), True),
    **dict.fromkeys(("directed", "->", "-->", "=>", "→"), False),
}
_DIRECTION_LABELS = ("type", "direction", "edgetype")
_ID_LABELS = ("", "id", "index", "idx", "no", "nr", "row", "key", "edge", "edgeid", "linkid", "unnamed0")

# What numbers in a column with no name look like when they are not weights.
_YEARS = (1800, 2100)
_EARLIEST_TIME = 10**7  # dates such as 20240131, and seconds since 1970, are above this
_FEWEST_IDS = 3  # two numbers in a row show no pattern
_SMALLEST_CODE = 10_000  # weights this large seldom all have the same number of digits
_LARGEST_BY_CHANCE = 6  # small weights such as 2, 1, 3 may happen to be consecutive
_SMALLEST_SERIAL = 1000  # weights this large seldom rise from line to line


class Columns(NamedTuple):
    source: int
    target: int
    weight: int | None
    direction: int | None


def find_columns(sheet: Sheet, table: LinkTable, choices: Choices) -> tuple[Columns, list[str]]:
    """The columns, and notes that say how they were used."""
    width = max(len(cells) for _, cells in table.rows)
    if table.header is None:
        labels: Cells = ("",) * max(width, 2)
        columns = _by_content(sheet, table.rows, labels, choices)
    else:
        labels = _aligned(sheet, table.header, table.rows)
        columns = _by_name(sheet, table.rows, labels, choices)
    used = [at for at in columns if at is not None]
    if len(set(used)) < len(used):
        raise ProbError("one column cannot have two uses", "give source=, target= and weight= a column each")
    names = [label or f"column {at + 1}" for at, label in enumerate(labels)]
    notes = []
    if table.header is not None or len(labels) > 2:
        weights = "" if columns.weight is None else f", with weights from {names[columns.weight]}"
        notes.append(f"Links go from {names[columns.source]} to {names[columns.target]}{weights}.")
    unused = [name for at, name in enumerate(names) if at not in used]
    if unused:
        notes.append(f"Not used: {listed(unused)}.")
    return columns, notes


def is_settled_by_header(header: Cells, columns: Columns) -> bool:
    """Whether no further row could give the columns other uses."""
    has_only_ends = len(header) == (2 if columns.weight is None else 3)
    may_give_directions = any(plain_label(label) in _DIRECTION_LABELS for label in header)
    return (has_only_ends or None not in named_ends(header)) and not may_give_directions


def _chosen(name: str, labels: Cells) -> int:
    """A column that the user gave by name, or by number from 1."""
    if name.isdecimal() and name not in labels:
        if not 1 <= float(name) <= len(labels):
            raise ProbError(f"there is no column {name}", f"they are numbered from 1 to {len(labels)}")
        return int(name) - 1
    if not any(labels):
        raise ProbError(f"no column is called {name}, since there is no header", "give its number, as in weight=3")
    return choose(name, labels, "column")


def _direction_column(rows: list[Row], labels: Cells) -> int | None:
    for at, label in enumerate(labels):
        is_named = plain_label(label) in _DIRECTION_LABELS
        words = {cell.lower() for cell in set(column(rows if is_named else rows[:SAMPLE_ROWS], at))} - {""}
        if plain_label(label) in ("directed", "undirected") or (is_named and "undirected" in words):
            return at
        if len(labels) > 2 and words and words <= GOES_BOTH_WAYS.keys():
            return at
    return None


def _overlap(rows: list[Row], left: int, right: int) -> float:
    """The share of their names that two columns have in common. Sources and targets have many."""
    first, second = set(column(rows, left)) - {""}, set(column(rows, right)) - {""}
    return len(first & second) / max(len(first | second), 1)


def _is_numeric(cells: Sequence[str]) -> bool:
    return all(is_numeral(cell.replace(",", ".")) for cell in set(cells) if cell)


def _is_rising(cells: Sequence[str]) -> bool:
    return all(cell.isdecimal() for cell in cells) and all(float(a) < float(b) for a, b in pairwise(cells))


def _aligned(sheet: Sheet, header: Cells, rows: list[Row]) -> Cells:
    """A label for each column."""
    long_rows = [row for row in rows if len(row[1]) > len(header)]
    if not long_rows:
        return header
    starts_with_row_numbers = _is_rising(column(rows, 0)) and _overlap(rows, 1, 2) >= _overlap(rows, 0, 1)
    if starts_with_row_numbers and all(len(cells) == len(header) + 1 for _, cells in long_rows):
        return ("", *header)  # R gives them no name
    hint = "name every column, and quote a name that holds a separator; an adjacency list needs a line for each link"
    raise sheet.error(long_rows[0][0], "this row has more cells than the header", hint)


def _by_name(sheet: Sheet, rows: list[Row], labels: Cells, choices: Choices) -> Columns:
    plain = [plain_label(label) for label in labels]
    weight = plain.index("weight") if "weight" in plain else None
    if choices.weight is not None:
        weight = None if choices.unweighted else _chosen(choices.weight, labels)
    direction = _direction_column(rows, labels)
    source, target = named_ends(labels)
    if choices.source is not None:
        source = _chosen(choices.source, labels)
        target = None if target == source else target
    if choices.target is not None:
        target = _chosen(choices.target, labels)
        source = None if source == target and choices.source is None else source
    for at, choice in ((source, choices.source), (target, choices.target), (weight, choices.weight)):
        if at is not None and choice is None and plain.count(plain[at]) > 1:
            raise ProbError(f"{sheet.path.name} has two columns called {labels[at]}", "rename one of them")
    if source is None or target is None:
        free = [at for at in range(len(labels)) if at not in (weight, direction) and plain[at] != "weight"]
        source, target = _unnamed_ends(sheet, rows, labels, free, (source, target))
    if choices.source is None and target < source and (plain[target], plain[source]) == ("head", "tail"):
        message = "an arrow goes from its tail to its head, but a knowledge graph's links go the other way"
        raise ProbError(message, "add source=head or source=tail")
    return Columns(source, target, weight, direction)


def _unnamed_ends(
    sheet: Sheet, rows: list[Row], labels: Cells, free: list[int], named: tuple[int | None, int | None]
) -> tuple[int, int]:
    """The source and the target, where the header's words do not give both."""
    source, target = named
    if len(free) > 2:
        ids = [at for at in free if plain_label(labels[at]) in _ID_LABELS and at not in named]
        free = [at for at in free if at not in ids[: len(free) - 2]]
    if len(free) >= 2:
        first, second = free[:2]
        is_clear = len(free) == 2 or _first_two_are_ends(rows, free)
        if is_clear and source in (None, first) and target in (None, second):
            return first, second
        if is_clear and source in (None, second) and target in (None, first):
            return second, first
    raise ProbError(
        f"the header of {sheet.path.name} does not say which columns hold the links",
        f"add source=COLUMN target=COLUMN; the columns are {listed(filter(None, labels))}",
    )


def _first_two_are_ends(rows: list[Row], free: list[int]) -> bool:
    """Of three or more columns whose names say nothing."""
    first, second, third = free[:3]
    as_first_pair, as_second_pair = _overlap(rows, first, second), _overlap(rows, second, third)
    if as_first_pair == 0:  # they may be of two kinds, such as users and films
        return as_second_pair == 0 and all(_is_numeric(column(rows, at)) for at in free[2:])
    return as_first_pair >= as_second_pair or not _is_rising(column(rows, first))


def _by_content(sheet: Sheet, rows: list[Row], labels: Cells, choices: Choices) -> Columns:
    direction = _direction_column(rows, labels)
    weight = None if choices.weight is None or choices.unweighted else _chosen(choices.weight, labels)
    free = [at for at in range(len(labels)) if at != direction]
    if choices.source is not None and choices.target is not None:
        source, target = _chosen(choices.source, labels), _chosen(choices.target, labels)
    elif choices.source is not None or choices.target is not None:
        raise ProbError("with no header, source= and target= go together", "give both, as in source=2 target=1")
    else:
        if len(free) > 2 and choices.weight is None and direction is None and _starts_with_ids(sheet, rows):
            free = free[1:]
        elif len(free) > 2 and direction is None and _is_rising(column(rows, 0)) and not _is_numeric(column(rows, 2)):
            free = free[1:] if _overlap(rows, 1, 2) > 0 else free
        source, target = free[:2]
        if source == 0 and weight is None and direction is None:
            _refuse_several_targets(sheet, rows, choices)
    spare = [at for at in free if at not in (source, target)]
    if spare and choices.weight is None:
        weight = _unnamed_weight(sheet, rows, spare)
    return Columns(source, target, weight, direction)


def _refuse_several_targets(sheet: Sheet, rows: list[Row], choices: Choices) -> None:
    """`weight=none` settles what a full third column is, but does not excuse rows of all lengths."""
    is_ragged = len({len(cells) for _, cells in rows if len(cells) > 1}) > 1
    if is_ragged or not choices.unweighted:
        refuse_adjacency_list(sheet, rows)


def _starts_with_ids(sheet: Sheet, rows: list[Row]) -> bool:
    """Whether the first of three or more columns only numbers or dates the links."""
    ids = column(rows, 0)
    if _overlap(rows, 1, 2) <= _overlap(rows, 0, 1):
        return False
    if not _is_numeric(column(rows, 2)):
        return _overlap(rows, 0, 1) == 0 and _overlap(rows, 0, 2) == 0 and all(cell[-1:].isdecimal() for cell in ids)
    is_dated = _is_numeric(ids) and _overlap(rows, 0, 1) == 0 and _other_than_weights(ids) is not None
    if is_dated or (_is_rising(ids) and len(rows) >= _FEWEST_IDS):
        hint = "add source=2 target=3 weight=none if it is an id, or weight=3 if the third column is a weight"
        raise sheet.error(rows[0][0], "the first column may be an id or the source", hint)
    return False


def _unnamed_weight(sheet: Sheet, rows: list[Row], spare: list[int]) -> int:
    """The column after the pages, if it plainly holds weights and no later column might."""
    weight, *later = spare
    cells = column(rows, weight)
    line = next((line for (line, _), cell in zip(rows, cells) if cell), rows[0][0])
    options = "add weight=none to leave it out, or weight={} to use it"
    for (line_of_cell, _), cell in zip(rows, cells):
        if cell and not is_numeral(cell.replace(",", ".")):
            hint = "quote a name that holds a separator, or add weight=none to read only the first two columns"
            raise sheet.error(line_of_cell, f"column {weight + 1} holds {cell}, which is no weight", hint)
    if not cells[0] and len(rows[0][1]) > 1:
        raise sheet.error(line, "this link has a weight, and the first has none", "give every link one, or none")
    kind = _other_than_weights(cells)
    if kind:
        raise sheet.error(line, f"column {weight + 1} looks like {kind}, not weights", options.format(weight + 1))
    for at in later:
        others = column(rows, at)
        if any(others) and _is_numeric(others) and not _other_than_weights(others):
            line = next(line for (line, _), cell in zip(rows, others) if cell)
            hint = f"add weight={weight + 1}, weight={at + 1} or weight=none"
            raise sheet.error(line, f"the weights may be in column {weight + 1} or column {at + 1}", hint)
    return weight


def _other_than_weights(cells: Sequence[str]) -> str | None:
    """What a column of numbers looks like, if it does not look like weights."""
    numbers = [float(cell.replace(",", ".")) for cell in cells if cell]
    if not numbers:
        return None
    if min(numbers) >= _EARLIEST_TIME:
        return "timestamps or ids"
    if not all(number.is_integer() for number in numbers):
        return None
    if _YEARS[0] <= min(numbers) and max(numbers) <= _YEARS[1]:
        return "years"
    return "ids or times" if len(numbers) >= _FEWEST_IDS and _look_like_ids(numbers) else None


def _look_like_ids(numbers: list[float]) -> bool:
    least, most = min(numbers), max(numbers)
    if least >= _SMALLEST_CODE and len(f"{least:.0f}") == len(f"{most:.0f}"):
        return True
    if len(set(numbers)) < len(numbers):
        return False
    consecutive = most - least == len(numbers) - 1
    if numbers == sorted(numbers):
        return consecutive or least >= _SMALLEST_SERIAL
    return consecutive and most > _LARGEST_BY_CHANCE
