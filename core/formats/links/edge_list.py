"""Edge lists: SNAP text, or a table with or without a header."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from probtui.core.base.errors import ProbError
from probtui.core.base.words import counted, listed
from probtui.core.formats.links.body import NO_PAGE, read_body
from probtui.core.formats.links.columns import GOES_BOTH_WAYS, Columns, find_columns
from probtui.core.formats.links.comments import without_comments
from probtui.core.formats.links.header import (
    SAMPLE_ROWS,
    LinkTable,
    is_known_header,
    plain_label,
    split_table,
    usual_width,
)
from probtui.core.formats.links.link_set import Choices, LinkSet, Weights, in_name_order, is_weight, says_undirected
from probtui.core.formats.links.lookalikes import (
    refuse_lists_in_cells,
    refuse_matrix,
    refuse_other_formats,
    refuse_sizes,
)
from probtui.core.formats.links.pajek import is_pajek, read_pajek
from probtui.core.formats.links.spellings import with_spellings_merged
from probtui.core.formats.tables.delimited import Sheet
from probtui.core.formats.tables.numerals import COMMA, POINT, TWO_READINGS, marks_shown, readings
from probtui.core.formats.tables.ragged import COMMENT_MARKS, TOTALS, Cells, Row, column, split_rows
from probtui.core.models.pagerank import Web

_OPENING = 20_000  # characters that are enough to tell a file's format
_FIRST_LINES = re.compile(rf"(?:.*\n){{{SAMPLE_ROWS}}}")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
# Two pages, each followed by a space, a tab or a comma, and then a dictionary.
_NETWORKX_LINE = re.compile(r"^((?:\S+ ){2}|(?:[^\t\n]+\t){2}|(?:[^,\n]+,){2})\{(.*)\}[ \t]*$", re.MULTILINE)
_NETWORKX_ATTRIBUTE = re.compile(r"'([^']*)': (?:np\.\w+\()?([^,)]*)")  # NumPy prints 0.5 as np.float64(0.5)


def read_links(path: Path, choices: Choices | None = None) -> Web:
    choices = choices or Choices()
    sheet = Sheet(path, spaces_separate=True, sheet=choices.sheet)
    opening = _opening(sheet.text)
    if is_pajek(opening):
        return read_pajek(sheet, choices).web(choices)
    refuse_other_formats(sheet, opening)
    links = _EdgeList(sheet, opening, choices).links()
    if not choices.case:
        links = with_spellings_merged(links)
    return links.web(choices)


def _opening(text: str) -> str:
    """The first part of the text, in whole lines if it has any."""
    return text if len(text) <= _OPENING else text[: text.rfind("\n", 0, _OPENING) + 1 or _OPENING]


class _EdgeList:
    def __init__(self, sheet: Sheet, opening: str, choices: Choices) -> None:
        self.sheet, self.choices = sheet, choices
        self.text, self.separator = sheet.text, sheet.separator
        self.notes: list[str] = []
        lines = [line.strip() for line in opening.splitlines()]
        data = [line for line in lines if line and not line.startswith(COMMENT_MARKS)]
        if data and all(_NETWORKX_LINE.fullmatch(line) for line in data):
            self._read_networkx_attributes()
        elif data and all(re.fullmatch(r"[^\s,]+ +[^\s,]+ +\d+(,\d+)?", line) for line in data):
            self.separator = " "  # the commas are decimal ones
        elif data and re.fullmatch(r'"?sep=."?', data[0], re.IGNORECASE):  # Excel's way of naming the separator
            self.text = self.text.replace(data[0], "", 1)

    def _read_networkx_attributes(self) -> None:
        """NetworkX ends each line with a dictionary, as in `a b {'weight': 2}`. Keep the weight, as a third column."""
        unused: set[str] = set()

        def with_weight(line: re.Match[str]) -> str:
            self.separator = line[1][-1]
            attributes = dict(_NETWORKX_ATTRIBUTE.findall(line[2]))
            weight = attributes.pop("weight", "")
            unused.update(attributes)
            return f"{line[1]}{weight}"

        has_weights = "'weight':" in self.text
        self.text = _NETWORKX_LINE.sub(with_weight, self.text)
        if self.choices.header is None:
            self.choices = self.choices._replace(header=("source", "target", "weight")[: 3 if has_weights else 2])
        if unused:
            self.notes.append(f"Attributes not used: {listed(sorted(unused))}.")

    def links(self) -> LinkSet:
        links = None
        with suppress(ProbError):  # the whole file may settle what its start does not
            links = self._in_bulk()
        if links is None:
            table = self._table(self.text)
            columns, notes = find_columns(self.sheet, table, self.choices)
            links = self._row_by_row(table, columns)
            links.notes = [*table.notes, *notes, *links.notes]
        links.notes += self.notes
        return links

    def _table(self, text: str) -> LinkTable:
        rows, notes = without_comments(self.sheet, split_rows(self.sheet, text, self.separator))
        if all(len(cells) < 2 for _, cells in rows):
            hint = "separate them with a space, a tab or a comma"
            raise self.sheet.error(
                rows[0][0] if rows else 1, "an edge list has a source and a target on each line", hint
            )
        if self.choices.header is None and not is_known_header(rows[0][1]):
            if self.choices.weight is None or self.choices.unweighted:
                refuse_matrix(self.sheet, rows)
            refuse_sizes(self.sheet, rows)
        table = split_table(self.sheet, rows, self.choices)
        if not table.rows:
            raise ProbError(f"{self.sheet.path.name} has no links")
        header = table.header
        if header is None and self.choices.header is None:
            refuse_sizes(self.sheet, table.rows)  # they may follow a title
            header = self._header_in_comment(table.rows)
        return LinkTable(header, table.rows, [*notes, *table.notes])

    def _preamble(self, rows: list[Row]) -> list[str]:
        """The lines above the first link."""
        return [line[1] for line in islice(re.finditer(r"(.*)\n", self.text), rows[0][0] - 1)]

    def _header_in_comment(self, rows: list[Row]) -> Cells | None:
        """SNAP names its columns in a comment: `# FromNodeId ToNodeId`."""
        for line in reversed(self._preamble(rows)):
            for text in (line.lstrip("#%/ \t"), line):
                for separator in (self.separator, None, ","):
                    labels = tuple(label.strip() for label in text.split(separator))
                    if len(labels) == usual_width(rows) and is_known_header(labels):
                        return labels
        return None

    def _is_undirected(self, table: LinkTable) -> bool:
        return says_undirected("\n".join(self._preamble(table.rows)))

    def _in_bulk(self) -> LinkSet | None:
        """A long file with one whole link on every line, whose first lines show how to read it. Otherwise None."""
        first_lines = _FIRST_LINES.match(self.text)
        if not first_lines or first_lines.end() == len(self.text):
            return None
        table = self._table(first_lines[0])
        columns, notes = find_columns(self.sheet, table, self.choices)
        line, cells = table.rows[0]
        preamble = "".join(f"{text}\n" for text in self._preamble(table.rows))
        body = read_body(self.text[len(preamble) :], self.separator, len(table.header or cells), columns)
        above = {cell for _, row in split_rows(self.sheet, preamble, self.separator) for cell in row}
        if body is None or not body.bears_out(table, above):
            return None
        links = LinkSet(*body.pages, None, self._is_undirected(table), [*table.notes, *notes])
        if columns.weight is not None:
            links.weights = self._weights(range(line, line + len(body)), body.weights(columns.weight))
        return links

    def _row_by_row(self, table: LinkTable, columns: Columns) -> LinkSet:
        sources, targets = column(table.rows, columns.source), column(table.rows, columns.target)
        refuse_lists_in_cells(self.sheet, table.rows, sources, targets)
        notes = _blank_gaps(sources, targets)
        number: dict[str, int] = {}
        ends: list[int] = []
        linking: list[Row] = []
        alone: list[tuple[Row, str]] = []
        for row, source, target in zip(table.rows, sources, targets):
            if source and target:
                ends += number.setdefault(source, len(number)), number.setdefault(target, len(number))
                linking.append(row)
            else:
                alone.append((row, source or target))
        if not any(sources):
            raise ProbError(f"{self.sheet.path.name} has no links: its column of sources is empty")
        for row, page in alone:
            notes += self._add_lone_page(row, page, number)
        sourceless = [line for (line, _), source, target in zip(table.rows, sources, targets) if target and not source]
        if sourceless:
            notes.append(f"{counted(len(sourceless), 'row')} had no source, and gave no link (line {sourceless[0]}).")
        names, ordered_ends = in_name_order(list(number), ends)
        links = LinkSet(names, ordered_ends, None, self._is_undirected(table), notes)
        if columns.weight is not None:
            cells = column(linking, columns.weight)
            links.weights = self._weights([line for line, _ in linking], Weights.of(cells))
            if "" in cells:
                notes.append(f"{counted(cells.count(''), 'link')} had no weight, and counted as 1.")
        if columns.direction is not None:
            links.both_ways = self._directions(table, linking, columns.direction)
        return links

    def _add_lone_page(self, row: Row, page: str, number: dict[str, int]) -> list[str]:
        """A row with one page adds a page with no link. Gives any note."""
        line, cells = row
        if page in number:
            return []
        if page.lower().rstrip(":") in TOTALS and len(cells) > 1:
            return [f"Line {line} was taken for a row of totals."]
        if not page:
            raise self.sheet.error(line, "this row has no page")
        parts = [part for part in re.split(r"[\s,;|]+|->", page) if part]
        if len(parts) > 1 and not number.keys().isdisjoint(parts[:2]):
            raise self.sheet.error(line, f"`{page}` is not separated as the other links are", "use one separator")
        number[page] = len(number)
        return []

    def _weights(self, lines: Sequence[int], written: Weights) -> Weights:
        """With decimal points, and 1 for a blank."""
        numerals = [cell.replace(",", ".") or "1" for cell in written.numerals]
        if any("," in cell for cell in written.numerals):
            self._settle_thousands(lines, written, numerals)
        for at, (cell, numeral) in enumerate(zip(written.numerals, numerals)):
            if not is_weight(numeral):
                message = f"the weight {cell} is not a number from 0 up"
                raise self.sheet.error(lines[written.first_link(at)], message, "weight=none leaves the weights out")
        return Weights(numerals, written.ids)

    def _settle_thousands(self, lines: Sequence[int], written: Weights, numerals: list[str]) -> None:
        """Correct the numerals of weights such as `1,200` and `1.200`, by the decimal mark that the others show."""
        doubtful = [at for at, cell in enumerate(written.numerals) if TWO_READINGS.fullmatch(cell)]
        marks = list(marks_shown(written.numerals)) if doubtful else []
        for at in doubtful:
            cell = written.numerals[at]
            found = readings(cell)
            if len(marks) != 1:
                message = f"the weight {cell} may be {found[POINT]} or {found[COMMA]}"
                raise self.sheet.error(lines[written.first_link(at)], message, "write it with no mark for thousands")
            numerals[at] = found[marks[0]]

    def _directions(self, table: LinkTable, rows: list[Row], position: int) -> list[bool]:
        """Whether each link goes both ways."""
        meanings = {**GOES_BOTH_WAYS, "": self._is_undirected(table)}
        labels = [plain_label(label) for label in table.header or ()]
        if "undirected" in labels:
            meanings |= _TRUTHS
        elif "directed" in labels:
            meanings |= {word: not truth for word, truth in _TRUTHS.items()}
        words = [cell.lower() for cell in column(rows, position)]
        for (line, _), word in zip(rows, words):
            if word not in meanings:
                raise self.sheet.error(line, f"this link's direction is {word}", "write Directed or Undirected")
        return [meanings[word] for word in words]


def _blank_gaps(sources: list[str], targets: list[str]) -> list[str]:
    """Empty each target such as `NA` or `None` that stands for a page's having no link. Gives notes."""
    notes = []
    for mark in sorted(set(NO_PAGE).intersection(targets).difference(sources)):
        link_counts = Counter(sources)
        places = [at for at, target in enumerate(targets) if target == mark]
        if all(link_counts[sources[at]] == 1 for at in places):
            for at in places:
                targets[at] = ""
            notes.append(f"A target of {mark} was read as no link.")
        else:
            notes.append(f"{mark} was taken for a page, since a page that links to it has other links too.")
    return notes
