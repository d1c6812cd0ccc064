"""What CS50 AI's heredity.py and pagerank.py print, picked out from prompts, debugging lines and tracebacks."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.files import read_text
from probtui.core.base.words import printable

COURSE_SAMPLES = 10_000
HEREDITY_LABELS = ("2", "1", "0", "True", "False")  # one person's figures, in the order printed

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_NUMBER = re.compile(r"[-+]?(?:(?:[0-9]+|(?=\.[0-9]))(?:\.([0-9]*))?(e[-+]?[0-9]+)?|nan|inf)", re.IGNORECASE)
_METHOD = re.compile(r"PageRank Results from (Sampling|Iteration)(?: ?\(n ?= ?([0-9][0-9,_]{0,14})\))?", re.IGNORECASE)
_FRAME = re.compile(r'File "([^"]*)", line ([0-9]+)(?:, in (\S+))?')
_EXCEPTION = re.compile(r"[\w.]*(Error|Exception|Interrupt|StopIteration)(:.*)?")
_MOST_PLACES = 9  # beyond these, two right programs may differ by the rounding of their floats


class Printed(NamedTuple):
    """One number of the output."""

    text: str
    value: float
    places: int
    line: int
    is_indented: bool


Figures = dict[str, Printed]  # by label


class Crash(NamedTuple):
    exception: str
    place: str


@dataclass
class ProgramOutput:
    people: dict[str, Figures] = field(default_factory=dict)
    ranks: dict[str, Figures] = field(default_factory=dict)  # under Sampling and Iteration
    samples: int = COURSE_SAMPLES
    crash: Crash | None = None
    passed_over: list[int] = field(default_factory=list)  # the numbers of the lines that hold no result


def read_output(path: Path) -> ProgramOutput:
    lines = _COLOUR_CODE.sub("", read_text(path)).split("\n")
    limits.OUTPUT_LINES.check(len(lines), "take out the debugging prints")
    reader = _Reader(path.name)
    for number, line in enumerate(lines, 1):
        if line.strip():
            reader.take(number, line)
    output = reader.finished()
    if output.people and output.ranks:
        raise ProbError(f"{path.name} has the output of both heredity.py and pagerank.py", "keep one run in a file")
    if not (output.people or output.ranks or output.crash):
        raise ProbError(
            f"{path.name} has no results of heredity.py (`Gene:`) or pagerank.py (`PageRank Results from`)",
            f"save them with `python heredity.py data/family0.csv > {path.name} 2>&1`",
        )
    return output


class _Reader:
    def __init__(self, file: str) -> None:
        self.file = file
        self.output = ProgramOutput()
        self.figures: Figures | None = None  # of the person or the method now being read
        self.name: tuple[int, str] | None = None  # the latest `Harry:`, which is a person only if `Gene:` follows
        self.place: str | None = None  # the latest frame of a traceback

    def take(self, number: int, line: str) -> None:
        text = " ".join(line.split())
        label, colon, rest = (part.strip() for part in text.rpartition(":"))
        method = _METHOD.search(text)
        if method:
            self._begin_method(number, method)
        elif colon and label and not rest:
            self._take_heading(number, label)
        elif not (self._take_traceback(text) or self._take_figure(number, label, rest, line[0].isspace())):
            self.output.passed_over.append(number)

    def finished(self) -> ProgramOutput:
        self._drop_name()
        for figures in self.output.ranks.values():
            if any(figure.is_indented for figure in figures.values()):  # as the course's ranks are
                for label in [label for label, figure in figures.items() if not figure.is_indented]:
                    self.output.passed_over.append(figures.pop(label).line)
        return self.output

    def _begin_method(self, number: int, method: re.Match[str]) -> None:
        self._begin(self.output.ranks, method[1].title(), number)
        if method[2]:
            self.output.samples = int(re.sub("[,_]", "", method[2]))
            if not self.output.samples:
                raise ProbError(f"{self.file}, line {number}: there are no samples to judge", "set SAMPLES = 10000")

    def _begin(self, sections: dict[str, Figures], name: str, number: int) -> None:
        if name in sections:
            raise ProbError(f"{self.file}, line {number}: {name} comes a second time", "keep one run in a file")
        self.figures = sections[name] = {}

    def _take_heading(self, number: int, label: str) -> None:
        if label.lower() in ("gene", "trait"):
            if self.name and (label.lower() == "gene" or self.figures is None):
                self._begin(self.output.people, self.name[1], self.name[0])
                self.name = None
        else:
            self._drop_name()
            self.name = number, printable(label)

    def _drop_name(self) -> None:
        if self.name:
            self.output.passed_over.append(self.name[0])
        self.name = None

    def _take_traceback(self, text: str) -> bool:
        frame = _FRAME.match(text)
        if frame:
            file = re.split(r"[/\\]", frame[1])[-1]
            is_students = file in ("heredity.py", "pagerank.py")
            if is_students or not self.place or "lib" not in frame[1].lower():  # not a frame within Python's library
                self.place = f"{file}, line {frame[2]}" + (f", in {frame[3]}" if frame[3] else "")
            return True
        if self.place and _EXCEPTION.fullmatch(text):
            self.output.crash = Crash(printable(text), printable(self.place))
            self.place = None
            return True
        return False

    def _take_figure(self, number: int, label: str, text: str, is_indented: bool) -> bool:
        """A label that comes again is a debugging line of what the program did next."""
        numeral = _NUMBER.fullmatch(text)
        if self.figures is None or not numeral or not label:
            return False
        if not self.output.ranks:
            label = label.title()
            if label not in HEREDITY_LABELS:
                return False
        earlier = self.figures.get(label)
        if earlier:
            if earlier.is_indented or not is_indented:
                return False
            self.output.passed_over.append(earlier.line)
        places = 0 if numeral[2] else min(len(numeral[1] or ""), _MOST_PLACES)
        self.figures[printable(label)] = Printed(text, float(text), places, number, is_indented)
        return True
