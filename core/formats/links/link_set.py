"""Links as a file lists them, the user's choices about them, and the web that the two make."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from probtui.core.base.balance_equations import EXACT_STATES
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, is_numeral, read_number
from probtui.core.base.words import counted
from probtui.core.models.pagerank import Web

_HEAVIEST = 1e300  # sums of weights must stay within the range of floats


class Choices(NamedTuple):
    """What the user said about a file. None leaves the matter to the file."""

    undirected: bool | None = None
    count_repeats: bool | None = None
    case: bool | None = None  # whether names that differ only in case are different pages
    header: bool | tuple[str, ...] | None = None  # whether the first row is one, or names for a file that has none
    source: str | None = None  # this and the next two are a column's name or number
    target: str | None = None
    weight: str | None = None
    sheet: str | None = None  # of a workbook

    @property
    def unweighted(self) -> bool:
        return self.weight is not None and self.weight.lower() == "none"

    def refuse(self, options: Sequence[str], kind: str) -> None:
        """Refuse any of these options that was given, since this kind of source has no use for it."""
        for option in options:
            if getattr(self, option) is not None:
                raise ProbError(f"{option}= does not apply to {kind}", "leave it out")


class Weights(NamedTuple):
    """The links' weights as they are written. Each is read once, however many links have it."""

    numerals: Sequence[str]
    ids: Array  # for each link, a position in `numerals`

    @staticmethod
    def of(numerals: Sequence[str]) -> "Weights":
        number: dict[str, int] = {}
        ids = np.array([number.setdefault(numeral, len(number)) for numeral in numerals], dtype=int)
        return Weights(list(number), ids)

    def first_link(self, position: int) -> int:
        """The first that has the numeral at this position."""
        return int(np.argmax(self.ids == position))


@dataclass
class LinkSet:
    names: Sequence[str]
    ends: Array  # each link's source and target in turn, as positions in `names`
    weights: Weights | None = None
    both_ways: Sequence[bool] | bool = False  # what the file says: of each link, or of all
    notes: list[str] = field(default_factory=list)

    def web(self, choices: Choices) -> Web:
        sources, targets = self.ends[0::2], self.ends[1::2]
        weights = self._weight_values(choices)
        both_ways = self.both_ways if choices.undirected is None else choices.undirected
        notes = [*self.notes, *self._direction_notes(choices)]
        if np.any(both_ways):
            mirrored = np.asarray(both_ways) & (sources != targets)
            sources, targets = np.append(sources, targets[mirrored]), np.append(targets, sources[mirrored])
            if weights is not None:
                weights = np.append(weights, weights[mirrored])
        web = Web(self.names, sources, targets, weights)
        if len(web.sources) < (len(sources) if weights is None else np.count_nonzero(weights)):
            if weights is None:
                notes.append("A repeated link was counted once; `repeats=count` adds them up.")
            else:
                notes.append("Repeated links were added up.")
        web.notes = notes
        return web

    def _weight_values(self, choices: Choices) -> Array | None:
        if self.weights is not None and choices.count_repeats is False:
            raise ProbError("the weights of repeated links always add up", "leave out repeats=, or add weight=none")
        if self.weights is None and not choices.count_repeats:
            return None
        numerals, ids = self.weights or Weights(["1"], np.zeros(len(self.ends) // 2, dtype=int))
        if len(self.names) <= EXACT_STATES:
            return np.array([read_number(numeral) for numeral in numerals], dtype=object)[ids]
        return np.array(numerals, dtype=float)[ids]

    def _direction_notes(self, choices: Choices) -> list[str]:
        if choices.undirected:
            return ["The links are undirected: each goes both ways."]
        if not np.any(self.both_ways):
            return []
        if choices.undirected is False:
            return ["Each link goes one way, although the file calls some undirected."]
        if np.all(self.both_ways):
            return ["The file says that its links are undirected: each goes both ways."]
        links = counted(int(np.count_nonzero(self.both_ways)), "undirected link")
        return [f"The file has {links}, read both ways. The others go one way."]


def in_name_order(names: Sequence[str], ends: Sequence[int] | Array) -> tuple[list[str], Array]:
    """The names sorted, and the ends renumbered to match. Numbered pages sort as numbers."""
    order = sorted(range(len(names)), key=names.__getitem__)
    if all(name.isascii() and name.isdigit() for name in names):
        order.sort(key=list(map(len, names)).__getitem__)
    places = np.empty(len(order), dtype=np.int32)
    places[order] = np.arange(len(order))
    return list(map(names.__getitem__, order)), places[np.asarray(ends, dtype=np.int32)]


def is_weight(text: str) -> bool:
    return is_numeral(text) and 0 <= float(text) < _HEAVIEST


def says_undirected(remarks: str) -> bool:
    """Whether a file's comments say so, as SNAP's `# Undirected graph` and KONECT's `% sym` and `% bip` do."""
    if re.search(r"^%\s*(sym|bip)\b", remarks, re.MULTILINE):
        return True
    text = re.sub(r"\bnot (an? )?undirected|undirected\s*[:=]\s*(false|no|0)", "directed", remarks.lower())
    text = re.sub(r"\bnot (a )?directed|\bdirected\s*[:=]\s*(false|no|0)|\b(un|non)-?directed", "undirected", text)
    # In "Directed graph, made from an undirected one", the first word is the one that describes this file.
    first = re.search(r"\b(un)?directed\b", text)
    return first is not None and first[0] == "undirected"
