"""What the marking of a program's output finds, and the verdict that is made of it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from probtui.core.base.words import abridged, counted, listed
from probtui.core.document.answers import Json, Verdict
from probtui.core.document.figures import Marked
from probtui.core.document.step import Claim
from probtui.core.formats.program_output import Crash, Printed, ProgramOutput

MOST_TABLE_ROWS = 20  # people or pages; of more, those that are off are shown first

_LEAST_PLACES = 3  # with fewer, most bugs print the same as a right program
_FLOAT_ERROR = 1e-12  # a figure on the border between two roundings may have either
_LONGEST_QUOTE = 200  # characters of an exception's message
_CRASH_ADVICE = {
    "NotImplementedError": "That function is not written yet, or still ends in the course's `raise`.",
    "ZeroDivisionError": "The usual causes are a page with no links, and a distribution that `update` left at 0.",
    "KeyError: None": "A person with no parents has the mother None, and an unknown trait is None too.",
    "KeyboardInterrupt": "It was stopped by hand. If it never ends, look at the test that ends the loop.",
}


class Bug(NamedTuple):
    name: str
    said: str


class Comparison(NamedTuple):
    """One figure that the program should print."""

    key: tuple[str, str]
    printed: Printed | None
    right: float
    holds: bool

    @property
    def cell(self) -> Marked:
        if self.printed is None:
            return Marked("✕ missing", "bad")
        return Marked(f"✓ {self.printed.text}", "good") if self.holds else Marked(f"✕ {self.printed.text}", "bad")


@dataclass
class Findings:
    comparisons: list[Comparison] = field(default_factory=list)
    tables: list[Claim] = field(default_factory=list)
    bugs: list[Bug] = field(default_factory=list)  # each gives the very figures that were printed
    faults: list[str] = field(default_factory=list)  # what is wrong, whatever its cause
    remarks: list[str] = field(default_factory=list)  # what is worth knowing, and no fault
    advice: list[str] = field(default_factory=list)  # what to type next
    passed_over: list[int] = field(default_factory=list)  # lines that looked like results, and are not

    def blame(self, fitting: Iterable[Bug], prefix: str = "") -> bool:
        """Name the first bug that fits, and own up to any others. False if there is none."""
        bugs = list(fitting)
        if not bugs:
            return False
        first, *others = bugs
        rivals = dict.fromkeys(other.name for other in others if other.name != first.name)
        also = f" The figures also fit {listed(rivals)}." if rivals else ""
        self.bugs.append(Bug(first.name, f"{prefix}{first.said}{also}"))
        return True

    def compare_names(self, expected: Iterable[str], printed: Iterable[str], prefix: str = "") -> None:
        wanted, found = dict.fromkeys(expected), dict.fromkeys(printed)
        missing = [name for name in wanted if name not in found]
        unknown = [name for name in found if name not in wanted]
        if missing:
            self.faults.append(f"{prefix}Nothing is printed for {listed(missing)}.")
        if unknown:
            self.faults.append(f"{prefix}Printed, but unknown here: {listed(unknown)}.")


def places_of(figures: Iterable[Printed]) -> int:
    """`round` prints 0.5 for 0.5000, so the longest figure speaks for all."""
    return max([_LEAST_PLACES, *(figure.places for figure in figures)])


def rounding_margin(figures: Iterable[Printed]) -> float:
    return 10.0 ** -places_of(figures) / 2 + _FLOAT_ERROR


def coarseness(figures: Sequence[Printed]) -> list[Bug]:
    """Whole numbers are no rounded probabilities, but a bug of another kind."""
    if 0 < max((figure.places for figure in figures), default=0) < _LEAST_PLACES:
        return [Bug("too-coarse", "The figures have too few digits to tell: print four places, as the course does.")]
    return []


def not_numbers(comparisons: Iterable[Comparison]) -> list[str]:
    keys = [each.key for each in comparisons if each.printed and not math.isfinite(each.printed.value)]
    if not keys:
        return []
    return [f"{counted(len(keys), 'figure')} of nan or inf: look for a division by 0, or a sum that grows for ever."]


def verdict(title: str, output: ProgramOutput, findings: Findings) -> Verdict:
    bugs = [*_crashed(output.crash), *findings.bugs]
    count = len(findings.comparisons)
    wrong = sum(not comparison.holds for comparison in findings.comparisons)
    holds = not (wrong or bugs or findings.faults)
    if holds:
        summary = f"All {counted(count, 'figure')} are as a right program prints them."
    elif wrong:
        summary = f"Wrong or missing: {wrong} of {counted(count, 'figure')}."
    else:
        summary = "That is not what a right program prints."
    notes = [summary, *(bug.said for bug in bugs), *findings.faults, *findings.remarks]
    passed_over = sorted([*output.passed_over, *findings.passed_over])
    if passed_over:
        lines = listed(map(str, passed_over))
        notes.append(f"Passed over {counted(len(passed_over), 'line')} with no result: {lines}.")
    if not holds:
        notes += findings.advice
    fields: dict[str, Json] = {
        "mistake": bugs[0].name if bugs else None,
        "mistakes": list(dict.fromkeys(bug.name for bug in bugs)),
        "figures": [_json(comparison) for comparison in findings.comparisons],
    }
    return Verdict(title=title, holds=holds, figures=findings.tables, notes=notes, fields=fields)


def _crashed(crash: Crash | None) -> list[Bug]:
    if crash is None:
        return []
    advice = [said for start, said in _CRASH_ADVICE.items() if crash.exception.startswith(start)]
    stopped = f"The program stopped at {crash.place}, with {abridged(crash.exception, _LONGEST_QUOTE)}."
    return [Bug("crashed", " ".join([stopped, *advice]))]


def _json(comparison: Comparison) -> Json:
    key, printed, right, holds = comparison
    return {"key": list(key), "printed": printed.text if printed else None, "right": right, "holds": holds}
