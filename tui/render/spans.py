"""Lines of styled text. All that reaches a terminal is made here, so all of it is cleaned and measured in cells.

`room` is always a width in cells.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from probtui.core.base.words import printable
from probtui.tui.render import look_alikes
from probtui.tui.render.ascii import ascii_only

_WIDEST_CHARACTER = 2  # cells
_LEAST_ROOM = 8  # cells after the indent; with fewer, a wrapped line could not be read
_PHRASE = r"(?:[^\s(]|\([^()]*\)|\()+\s*|\s+"  # a word, counting all within brackets as part of it
_WORD = r"\S+\s*|\s+"
# ASCII, and what bars, boxes and dots are drawn with.
_NARROW = {*"≈•", *map(chr, [*range(0x20, 0x7F), *range(0x2500, 0x25D0), *range(0x2800, 0x2900)])}
_EIGHTHS = ("", "▏", "▎", "▍", "▌", "▋", "▊", "▉")


class Span(NamedTuple):
    text: str
    role: str = "plain"
    link: Hashable = None  # what a click on it means


Line = list[Span]


def span(text: str, role: str = "plain", link: Hashable = None) -> Span:
    """A span whose text is safe to send to the terminal."""
    text = printable(text)
    if ascii_only.get() and not text.isascii():
        text = look_alikes.in_ascii(text)
    return Span(text, role, link)


def cells(text: str) -> int:
    """How many cells of a terminal the text takes."""
    if text.isascii() or _NARROW.issuperset(text):
        return len(text)
    return int(_unicode_widths().cell_len(text))


@cache
def _unicode_widths() -> ModuleType:
    """Most answers need only the narrow characters, so start-up does not wait for these tables."""
    return import_module("rich.cells")


def _chopped(text: str, room: int) -> list[str]:
    """The text in pieces that each fit the room."""
    if text.isascii():
        return [text[start : start + room] for start in range(0, len(text), room)] or [""]
    return list(_unicode_widths().chop_cells(text, max(room, _WIDEST_CHARACTER)))


def cleaned_width(text: str) -> int:
    """How many cells the text will take once it is a span."""
    return cells(span(text).text)


def width(line: Iterable[Span]) -> int:
    return sum(cells(part.text) for part in line)


def gap(count: int) -> Span:
    return Span(" " * count)


def shortened(text: str, room: int) -> str:
    """The text cleaned, and cut with an ellipsis if it takes more than so many cells."""
    text = span(text).text
    if cells(text) <= room:
        return text
    if room <= 0:
        return ""
    ellipsis = "~" if ascii_only.get() else "…"
    text = _chopped(text[:room], max(room - 1, 1))[0] + ellipsis
    return text if cells(text) <= room else ellipsis  # not even the first character fits beside it


def fitted(text: str, room: int) -> str:
    """The text cleaned, and cut or padded to exactly so many cells."""
    text = shortened(text, room)
    return text + " " * (room - cells(text))


def clipped(line: Line, room: int) -> Line:
    """What goes on beyond the room ends in an ellipsis."""
    if width(line) <= room:
        return line
    kept: Line = []
    for part in line:
        left = room - width(kept)
        if cells(part.text) >= left:
            return [*kept, part._replace(text=fitted(part.text + " ", left))]
        kept.append(part)
    return kept


def linked(line: Iterable[Span], link: Hashable) -> Line:
    """The line, with one meaning for a click anywhere on it."""
    return [Span(part.text, part.role, link) for part in line]


def wrapped(parts: Iterable[Span], room: int, hanging: int = 0) -> Iterator[Line]:
    """Break at spaces, and outside brackets where that is possible. Lines after the first are indented by `hanging`."""
    room = max(room, hanging + _LEAST_ROOM)
    line: Line = []
    used = 0
    for part in parts:
        fits = used + cells(part.text) <= room
        pieces = [part.text] if fits else _unbreakable_pieces(part.text, room - hanging)
        for piece in pieces:
            if line and used + cells(piece.rstrip()) > room:
                line[-1] = line[-1]._replace(text=line[-1].text.rstrip())
                yield line
                line = [gap(hanging)]
                used = hanging
                piece = piece.lstrip()
            line.append(part._replace(text=piece))
            used += cells(piece)
    yield line


def _unbreakable_pieces(text: str, room: int) -> Iterator[str]:
    """Phrases such as `P(a | b)`. One that is too long comes as words, and a word that is too long is chopped."""
    for phrase in re.findall(_PHRASE, text):
        if cells(phrase) <= room:
            yield phrase
            continue
        for word in re.findall(_WORD, phrase):
            if cells(word.rstrip()) <= room:
                yield word
            else:
                yield from _chopped(word, room)


def bar(share: float, room: int, role: str = "bar") -> Span:
    """A bar in eighths of a cell, on a track of its full length."""
    share = min(max(share, 0.0), 1.0)
    whole, eighths = divmod(round(share * room * len(_EIGHTHS)), len(_EIGHTHS))
    filled = "█" * whole + _EIGHTHS[eighths]
    return span(filled.ljust(room), role)
