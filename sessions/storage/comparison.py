"""Comparing an answer with the one that a file records."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.numbers import Number, close, is_numeral, read_number
from probtui.sessions.storage.script import BY_COURSE, DOES_NOT_HOLD

# A recorded row: a key that may hold quoted names, then perhaps = or ≈, a value, and its decimal in brackets.
_ROW = r'((?:"(?:[^"\\]|\\.)*"|[^"=≈])*)(?:([=≈])\s*(.*?)(?:\s+\([-+\d.e]+\))?)?'
_FRACTION = r"-?[0-9]+(/0*[1-9][0-9]*)?"
# A recorded number is anyone's text, and a huge one would take minutes to read.
_EXPONENT_LENGTH, _DECIMAL_LENGTH = 4, 2000
_NO_ROW = "(no such row)"


class Difference(NamedTuple):
    recorded: str
    now: str


class _Row(NamedTuple):
    text: str
    value: Number | str


def differences(recorded: Sequence[str], now: Sequence[str]) -> list[Difference]:
    """Exact answers must be equal, and floats close. A line with no recorded answer cannot differ."""
    if not recorded or list(recorded) == list(now):
        return []
    if recorded[0] == DOES_NOT_HOLD and now[:1] == [BY_COURSE]:
        # Format 1 began with no word for this. Both say that the number typed is not the one recorded below.
        recorded = [BY_COURSE, *recorded[1:]]
    old_rows, new_rows = _by_key(recorded), _by_key(now)
    found = []
    for key in old_rows | new_rows:
        old, new = old_rows.get(key), new_rows.get(key)
        if old is None or new is None or not _agree(old.value, new.value):
            found.append(Difference(old.text if old else _NO_ROW, new.text if new else _NO_ROW))
    return found


def _by_key(lines: Sequence[str]) -> dict[tuple[str, int], _Row]:
    rows = {}
    seen: dict[str, int] = {}
    for line in lines:
        match = re.fullmatch(_ROW, line)
        label, sign, number = match.groups() if match else (line, None, None)
        key = label.strip()
        seen[key] = seen.get(key, 0) + 1  # samples may repeat a key
        rows[key, seen[key]] = _Row(line, _value(sign, number) if sign and number is not None else "")
    return rows


def _value(sign: str, text: str) -> Number | str:
    if sign == "=" and re.fullmatch(_FRACTION, text):
        top, _, bottom = text.partition("/")
        return Fraction(int(Decimal(top)), int(Decimal(bottom or 1)))  # `int` alone refuses very long numbers
    if is_numeral(text) and len(text.partition("e")[2]) <= _EXPONENT_LENGTH:
        return Decimal(text) if sign == "≈" else read_number(text[:_DECIMAL_LENGTH])
    return text


def _agree(recorded: Number | str, now: Number | str) -> bool:
    if isinstance(recorded, str) or isinstance(now, str):
        return recorded == now
    return close(recorded, now)
