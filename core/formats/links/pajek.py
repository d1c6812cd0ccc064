"""Pajek's networks: numbered vertices, and then sections of arcs (one way) and edges (both ways)."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from probtui.core.base import limits, progress
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import is_numeral
from probtui.core.base.words import listed, printable
from probtui.core.formats.links.link_set import Choices, LinkSet, Weights, in_name_order, is_weight
from probtui.core.formats.tables.delimited import Sheet

_OPENING = re.compile(r"^[ \t]*\*(network|vertices|arcs|edges|arcslist|edgeslist|matrix)\b", re.I | re.MULTILINE)
_WORD = re.compile(r'"([^"]*)"|(\S+)')
# A project file also has these. Each is about the vertices, and brings a *Vertices line of its own.
_VERTEX_DATA = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")


class _Section(NamedTuple):
    line: int
    heading: list[str]
    rows: list[tuple[int, str]]


def is_pajek(opening: str) -> bool:
    return _OPENING.search(opening) is not None


def read_pajek(sheet: Sheet, choices: Choices) -> LinkSet:
    choices.refuse(["header", "source", "target", "case"], "a Pajek file")
    if choices.weight is not None and not choices.unweighted:
        raise ProbError("a Pajek file has no columns to choose from", "leave out weight=, or say weight=none")
    network = _Network(sheet, choices.unweighted)
    after_vertex_data = False
    for section in progress.tracked(f"reading {sheet.path.name}", list(_sections(sheet))):
        keyword = section.heading[0].lower()
        if keyword in _VERTEX_DATA:
            network.unused.add(section.heading[0])
        elif not (keyword == "*vertices" and after_vertex_data):
            network.read(section)
        after_vertex_data = keyword in _VERTEX_DATA
    return network.links()


def _sections(sheet: Sheet) -> Iterator[_Section]:
    section = None
    for line, text in enumerate(map(str.strip, sheet.text.split("\n")), 1):
        if not text or text.startswith(("%", "#")):
            continue
        if text.startswith("*"):
            if section:
                yield section
            section = _Section(line, text.split(), [])
        elif section:
            section.rows.append((line, text))
        else:
            raise sheet.error(line, "a Pajek file starts with *Vertices", "put % before a comment")
    if section:
        yield section


class _Network:
    def __init__(self, sheet: Sheet, unweighted: bool) -> None:
        self.sheet, self.unweighted = sheet, unweighted
        self.labels: list[str] = []
        self.first_mode = 0  # in a two-mode network, how many vertices are of the first kind
        self.ends: list[int] = []
        self.weights: list[str] = []  # empty where a link has none
        self.both_ways: list[bool] = []
        self.unused: set[str] = set()

    def read(self, section: _Section) -> None:
        keyword = section.heading[0].lower()
        if keyword in ("*network", "*vertices") and self.labels:
            raise self.sheet.error(section.line, "a second Pajek network starts here", "save each in its own file")
        if keyword == "*vertices":
            self._vertices(section)
        elif keyword == "*network" and not section.rows:
            return
        elif not self.labels:
            raise self.sheet.error(
                section.line, "a Pajek file starts with *Vertices", "add `*Vertices` and their count"
            )
        elif keyword in ("*arcs", "*edges"):
            self._pairs(section, keyword == "*edges")
        elif keyword in ("*arcslist", "*edgeslist"):
            self._lists(section, keyword == "*edgeslist")
        elif keyword == "*matrix":
            self._matrix(section)
        else:
            hint = "the sections are *Vertices, *Arcs, *Edges, *Arcslist, *Edgeslist and *Matrix"
            raise self.sheet.error(section.line, f"Pajek's {section.heading[0]} cannot be read", hint)

    def _vertices(self, section: _Section) -> None:
        counts = section.heading[1:]
        if len(counts) not in (1, 2) or not all(re.fullmatch(r"[1-9]\d{0,17}", count) for count in counts):
            raise self.sheet.error(section.line, "Pajek's *Vertices needs their count", "write, say, *Vertices 5")
        limits.VERTICES.check(int(counts[0]))
        self.labels = [str(number) for number in range(1, int(counts[0]) + 1)]
        self.first_mode = int(counts[1]) if len(counts) == 2 else 0
        seen = set()
        for line, text in section.rows:
            number, *rest = (quoted or bare for quoted, bare in _WORD.findall(text))
            vertex = self._vertex(line, number)
            if vertex in seen:
                raise self.sheet.error(
                    line, f"vertex {number} is listed twice", "is a line of *Arcs or *Edges missing?"
                )
            seen.add(vertex)
            if rest and rest[0]:
                self.labels[vertex] = printable(rest[0])
            if len(rest) > 1:
                self.unused.add("what follows a vertex's label")

    def _vertex(self, line: int, word: str) -> int:
        if not (word.isdecimal() and 1 <= float(word) <= len(self.labels)):
            hint = f"Pajek numbers these from 1 to {len(self.labels)}"
            raise self.sheet.error(line, f"there is no vertex {word}", hint)
        return int(float(word)) - 1

    def _add(self, line: int, source: int, target: int, weight: str, both_ways: bool) -> None:
        if weight and not self.unweighted and not is_weight(weight):
            hint = "weight=none leaves the weights out"
            raise self.sheet.error(line, f"the weight {weight} is not a number from 0 up", hint)
        self.ends += source, target
        self.weights.append(weight)
        self.both_ways.append(both_ways)

    def _pairs(self, section: _Section, both_ways: bool) -> None:
        for line, text in section.rows:
            words = text.split()
            if len(words) < 2:
                raise self.sheet.error(line, "a Pajek link needs two vertices")
            source, target, *rest = words
            # Attributes for drawing start with a letter, as in `c Red`, and times with a bracket.
            weight = rest.pop(0) if rest and not re.match(r"[A-Za-z\[]", rest[0]) else ""
            if rest and is_numeral(rest[0]):
                hint = "use *Arcslist or *Edgeslist for several targets on a line"
                raise self.sheet.error(line, "this Pajek link has more than two vertices and a weight", hint)
            if rest:
                self.unused.add("the attributes of links")
            self._add(line, self._vertex(line, source), self._vertex(line, target), weight, both_ways)

    def _lists(self, section: _Section, both_ways: bool) -> None:
        for line, text in section.rows:
            source, *targets = (self._vertex(line, word) for word in text.split())
            for target in targets:
                self._add(line, source, target, "", both_ways)

    def _matrix(self, section: _Section) -> None:
        """A row for each source. With two modes, the rows are the first kind and the columns the second."""
        height, width = self.first_mode or len(self.labels), len(self.labels) - self.first_mode
        entries = [(line, word) for line, text in section.rows for word in text.split()]
        if len(entries) != height * width:
            message = f"this Pajek matrix has {len(entries):,} numbers, and should have {height:,} × {width:,}"
            raise self.sheet.error(section.line, message)
        for at, (line, word) in enumerate(entries):
            if not is_numeral(word):
                raise self.sheet.error(line, f"{word} in this Pajek matrix is not a number")
            if float(word) != 0:
                source, target = divmod(at, width)
                self._add(line, source, self.first_mode + target, word, self.first_mode > 0)

    def links(self) -> LinkSet:
        if not self.labels:
            raise ProbError(f"{self.sheet.path.name} is a Pajek file with no *Vertices")
        notes = ["Read as a Pajek network."]
        uses = Counter(self.labels)
        labels = [label if uses[label] == 1 else f"{label} ({at})" for at, label in enumerate(self.labels, 1)]
        if labels != self.labels:
            notes.append("Vertices that share a label have their numbers added.")
        weights = None
        if any(self.weights) and not self.unweighted:
            weights = Weights.of([weight or "1" for weight in self.weights])
        if self.unused:
            notes.append(f"Not used: {listed(sorted(self.unused))}.")
        names, ends = in_name_order(labels, self.ends)
        return LinkSet(names, ends, weights, self.both_ways or False, notes)
