"""Most large graphs are just two plain words a line, which can be read in bulk many times as fast."""

from collections import defaultdict
from itertools import count

import numpy as np

from probtui.core.base.numbers import Array
from probtui.core.formats.links.link_set import in_name_order

_SPACE, _NEWLINE, _DELETE, _ZERO, _NINE = b" \n\x7f09"
_MOST_DIGITS = 17  # fewer than a 64-bit integer holds
_SPARSEST = 8  # page numbers up to this many times the count of ends are marked in an array, and not sorted


def plain_pairs(body: str, separator: str) -> tuple[list[str], Array] | None:
    """The pages and the ends of the links, or None if any line is not two words with one separator between."""
    special = ['"', "#", "%", "//"] if separator == " " else ['"', "#", "%", "//", " "]
    if not body.isascii() or any(mark in body for mark in special):
        return None
    body = body.strip().replace(separator, " ")
    text = np.frombuffer(f" {body}\n".encode(), np.uint8)
    in_word = (text > _SPACE) & (text < _DELETE)
    starts = np.flatnonzero(in_word[1:] > in_word[:-1]) + 1
    if not _has_two_words_a_line(text, in_word, starts):
        return None
    if _has_only_integers(text, in_word, starts):
        return _numbered_pages(np.fromstring(body, dtype=np.int64, sep=" "))
    number: dict[str, int] = defaultdict(count().__next__)
    ends = np.fromiter(map(number.__getitem__, body.split()), int, len(starts))
    return in_name_order(list(number), ends)


def _has_two_words_a_line(text: Array, in_word: Array, starts: Array) -> bool:
    breaks = np.flatnonzero(text == _NEWLINE)
    if len(starts) != 2 * len(breaks) or np.count_nonzero(text == _SPACE) != len(breaks) + 1:
        return False
    if len(text) != np.count_nonzero(in_word) + len(starts) + 1:  # one character follows each word
        return False
    return bool((starts[1::2] < breaks).all() and (starts[2::2] > breaks[:-1]).all())


def _has_only_integers(text: Array, in_word: Array, starts: Array) -> bool:
    if text.max() > _NINE or ((text < _ZERO) & in_word).any():
        return False
    leading_zero = ((text[starts] == _ZERO) & in_word[starts + 1]).any()  # 007 and 7 are different names
    longest = np.diff(starts, append=len(text)).max() - 1
    return bool(not leading_zero and longest <= _MOST_DIGITS)


def _numbered_pages(ends: Array) -> tuple[list[str], Array]:
    if ends.max() < _SPARSEST * len(ends):
        present = np.zeros(ends.max() + 1, dtype=bool)
        present[ends] = True
        numbers, ends = np.flatnonzero(present), (present.cumsum() - 1)[ends]
    else:
        numbers, ends = np.unique(ends, return_inverse=True)
    return [str(number) for number in numbers.tolist()], ends
