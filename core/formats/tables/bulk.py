"""Splitting many lines into cells at once. A cell that recurs is made into a string only the first time."""

import csv
import re
from typing import NamedTuple

import numpy as np

from probtui.core.base.numbers import Array

_NEWLINE, _QUOTE = b'\n"'
_FILLER = 0xFF  # a byte that UTF-8 never uses
_WORD = 8  # bytes, which are compared as one number
_WIDEST_KEY = 32 * _WORD
_KEY_TO_MEAN = 2  # a key is at most this many times the mean cell, so that a few long cells cost no memory
_BYTES_AT_ONCE, _CELLS_AT_ONCE = 2**18, 2**14  # these stay in the processor's cache
_PLACE = np.int32  # of a byte or a cell; it halves the memory
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing
_WHOLE_CELL = re.compile(r'[^"]*| *"[^"]*(?:""[^"]*)*"')


class Block(NamedTuple):
    cells: list[str]  # in the order of their first use; `a` and `"a"` each have a place
    ids: Array  # for each line and column, a position in `cells`


def split_block(text: str, separator: str, width: int) -> Block | None:
    """The cells that the csv module would find in some lines.

    None unless each line is one whole row of this width, with its quotes in order and no spare spaces as separators.
    """
    if width < 2 or not separator.isascii() or separator == '"':
        return None
    data = (text if text.endswith("\n") else f"{text}\n").encode(errors="surrogatepass")
    bounds = _cell_bounds(data, ord(separator), width) if len(data) < np.iinfo(_PLACE).max else None
    if bounds is None:
        return None
    ids, firsts = _HashTable(data, bounds).numbered()
    spellings = _one_to_a_line(data, bounds, firsts)
    cells = _unquoted(spellings.decode(errors="surrogatepass"), separator)
    return None if cells is None else Block(cells, ids.reshape(-1, width))


def _cell_bounds(data: bytes, separator: int, width: int) -> Array | None:
    """Cell i is data[bounds[i] : bounds[i + 1]], with the separator or newline after it. None if a line is ragged."""
    pieces = [np.zeros(1, dtype=_PLACE)]
    start = 0
    while start < len(data):
        stop = data.find(_NEWLINE, start + _BYTES_AT_ONCE) + 1 or len(data)
        piece = data[start:stop]
        codes = np.frombuffer(piece, np.uint8)
        is_end, is_newline = codes == separator, codes == _NEWLINE
        if _QUOTE in piece:
            is_end &= ~np.logical_xor.accumulate(codes == _QUOTE)  # an odd number of quotes leaves a cell open
        ends = np.flatnonzero(is_end | is_newline)
        if len(ends) != width * np.count_nonzero(is_newline) or not is_newline[ends[width - 1 :: width]].all():
            return None
        pieces.append(ends.astype(_PLACE) + (start + 1))
        start = stop
    return np.concatenate(pieces)


def _one_to_a_line(data: bytes, bounds: Array, cells: Array) -> bytes:
    """These cells, each with a newline in place of the separator after it."""
    stops = bounds[cells + 1]
    lengths = stops - bounds[cells]
    line_stops = lengths.cumsum(dtype=_PLACE)
    shifts = np.repeat(stops - line_stops, lengths)  # from each byte's place in the lines to its place in the data
    codes = np.frombuffer(data, np.uint8)[np.arange(len(shifts), dtype=_PLACE) + shifts]
    codes[line_stops - 1] = _NEWLINE
    return bytes(codes[:-1].data)


class _HashTable:
    """It numbers the distinct cells, as a dict would, but is filled many cells at a time.

    A cell's key is its bytes, filled out to one size, as a row of numbers. The first cell whose key hashes to a slot
    owns it, and each later one that has the same key takes the owner's id. The few others go through a real dict.
    """

    def __init__(self, data: bytes, bounds: Array) -> None:
        self._data, self._bounds = data, bounds
        self._count = count = len(bounds) - 1
        longest = int(np.diff(bounds).max()) - 1
        words = min(longest, _KEY_TO_MEAN * len(data) // count, _WIDEST_KEY) // _WORD + 1
        self._key_bytes = words * _WORD
        self._fillers = _fillers(self._key_bytes)
        self._slot_bits = count.bit_length()  # so there are more slots than cells
        self._owners = np.full(2**self._slot_bits, count, dtype=_PLACE)  # `count` is no cell, and marks a free slot
        self._overflow: dict[bytes, int] = {}  # the first cell with each spelling that has no slot
        self._ids = np.empty(count, dtype=_PLACE)

        self._distinct = 0
        most_ids = 2 * count  # a long cell that owns a slot gets a second id, until the two are merged at the end
        self._firsts = np.empty(most_ids, dtype=_PLACE)  # each id's first cell
        self._keys = np.empty((most_ids, words), dtype=np.uint64)  # and its key

    def numbered(self) -> tuple[Array, Array]:
        """An id for each cell, which equal cells share, and each id's first cell. Ids go in the order of first use."""
        for start in range(0, self._count, _CELLS_AT_ONCE):
            self._insert(start, min(start + _CELLS_AT_ONCE, self._count))
        firsts, renumbered = np.unique(self._firsts[: self._distinct], return_inverse=True)
        return renumbered.astype(_PLACE)[self._ids], firsts

    def _insert(self, start: int, stop: int) -> None:
        cells = np.arange(start, stop, dtype=_PLACE)
        bounds = self._bounds[start : stop + 1]
        lengths = np.diff(bounds) - 1
        keys = self._keys_of(bounds, lengths)
        slots = _slots(keys, self._slot_bits)
        np.minimum.at(self._owners, slots, cells)
        ids = self._give_ids(cells, keys, self._owners.take(slots))

        # A cell whose slot has gone to another, or that is too long for a key, is looked up by itself.
        overflows = lengths >= self._key_bytes
        differing_words = np.flatnonzero(keys != self._keys.take(ids, axis=0))
        overflows[differing_words // keys.shape[1]] = True  # quicker than `any` along so short an axis
        others = cells[overflows]
        spellings = _one_to_a_line(self._data, self._bounds, others).split(b"\n")
        earliest = map(self._overflow.setdefault, spellings, others.tolist())
        self._give_ids(others, keys[overflows], np.fromiter(earliest, _PLACE))

    def _keys_of(self, bounds: Array, lengths: Array) -> Array:
        """Take a key's worth of bytes from the start of each cell, and blot out those that lie beyond its end."""
        size = self._key_bytes
        piece = self._data[bounds[0] : bounds[-1]] + bytes(size)
        windows = np.ndarray(len(piece) - size, f"V{size}", piece, strides=(1,))  # one starts at each byte
        words = windows[bounds[:-1] - bounds[0]].view(np.uint64).reshape(len(lengths), -1)
        return np.asarray(words | self._fillers.take(lengths, axis=0, mode="clip"))

    def _give_ids(self, cells: Array, keys: Array, earliest: Array) -> Array:
        """Each cell gets the id of the earliest one like it, or a new id if it is the earliest."""
        new = np.flatnonzero(earliest == cells)
        rows = slice(self._distinct, self._distinct + len(new))
        self._firsts[rows], self._keys[rows] = cells[new], keys.take(new, axis=0)
        self._ids[cells[new]] = np.arange(rows.start, rows.stop)
        self._distinct = rows.stop
        ids = self._ids.take(earliest)
        self._ids.put(cells, ids)
        return ids


def _fillers(key_bytes: int) -> Array:
    """For each length of a cell, a key that has zeros up to there and then the filler, whose bits are all ones."""
    is_beyond = np.arange(key_bytes) >= np.arange(key_bytes + 1)[:, None]
    return np.where(is_beyond, _FILLER, 0).astype(np.uint8).view(np.uint64)


def _slots(words: Array, bits: int) -> Array:
    """A hash of so many bits for each row."""
    hashes = np.zeros(len(words), dtype=np.uint64)
    for column in words.T:
        hashes ^= hashes >> 32  # a product mixes only upwards, so the high half is folded down
        hashes ^= column
        hashes *= _SCRAMBLER
    return (hashes >> (64 - bits)).view(np.int64)


def _unquoted(spellings: str, separator: str) -> list[str] | None:
    """The value of the cell on each line, unless one of them cannot be read apart from its row."""
    cells = spellings.split("\n")
    if max(map(len, cells)) > csv.field_size_limit():
        return None
    if separator == " " and spellings.split() != cells:
        return None
    if '"' not in spellings and " " not in spellings:
        return cells
    if not all(map(_WHOLE_CELL.fullmatch, cells)):
        return None
    return list(map("".join, csv.reader(cells, delimiter=separator, skipinitialspace=True)))
