"""Small pieces of English, and the spelling of names in the typed language."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

KEYWORDS = frozenset({"and", "or", "not", "in", "given", "using", "for", "from", "against"})
# Letters of every script with their combining marks, but no punctuation, arrows or operators.
_ANY_LETTER = r"[\w\u0300-\u036f\u0590-\u1dff\u20d0-\u20ff\u3099\u309a\ufe00-\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]"
SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_ASCII_LETTER = r"\w"
_FULL_WIDTH = "[\uff01-\uff5e𝑃ℙ𝐏]"  # unquoted, these read as their plain forms
_CONTROL = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"

DIGITS_PER_BIT = 0.30103  # log₁₀ 2
_LARGEST_WRITTEN = 10**15  # the digits of a larger count say less than its power of ten
_REMEMBERED_NAMES = 4096  # every event and every row spells its names, and mostly the same ones
_MOST_LISTED = 12  # about a line of names


def as_superscript(digits: str) -> str:
    return digits.translate(str.maketrans("0123456789", SUPERSCRIPT_DIGITS))


def lowered(superscript: str) -> str:
    return superscript.translate(str.maketrans(SUPERSCRIPT_DIGITS, "0123456789"))


def letter_pattern(for_ascii: bool) -> str:
    """The pattern for every script takes milliseconds to compile, and most lines need none of it."""
    return _ASCII_LETTER if for_ascii else _ANY_LETTER


def word_pattern(for_ascii: bool) -> str:
    letter = letter_pattern(for_ascii)
    return rf"{letter}+(?:\.{letter}+)*['′]*"


@cache
def _plain_name(for_ascii: bool) -> re.Pattern[str]:
    word = word_pattern(for_ascii)
    return re.compile(rf"{word}(?: {word})*(?:\[(?:\d+|t|t-1)\])?")


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Verbatim(str):
    """A name that is typed just as it stands, though it has punctuation in it: count(hearts)."""


@lru_cache(maxsize=_REMEMBERED_NAMES, typed=True)
def spelled(name: str) -> str:
    """A name as one would type it: in quotes, unless it is plain words."""
    if isinstance(name, Verbatim):
        return name
    is_ascii = name.isascii()
    if not _plain_name(is_ascii).fullmatch(name) or (not is_ascii and re.search(_FULL_WIDTH, name)):
        return quoted(name)
    if KEYWORDS.intersection(name.lower().split()):
        return quoted(name)
    return name


def printable(text: str) -> str:
    """The text with no character that could steer a terminal or break a line."""
    return text if text.isprintable() else re.sub(_CONTROL, " ", text)


def listed(items: Iterable[str], last: str = "and", most: int = _MOST_LISTED) -> str:
    """`a, b and c`; a long list ends in a count."""
    words = list(items)
    if len(words) > most:
        shown = words[: most - 1]
        words = [*shown, f"{len(words) - len(shown):,} more"]
    if len(words) <= 1:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def abridged(text: str, most: int) -> str:
    """Its first so many characters, with a sign of any more."""
    return text if len(text) <= most else f"{text[:most].rstrip()}…"


def magnitude(count: int) -> str:
    """`1,024`, or `about 10^30`."""
    if count < _LARGEST_WRITTEN:
        return f"{count:,}"
    return f"about 10^{int(count.bit_length() * DIGITS_PER_BIT)}"


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 cell`, `2 cells`."""
    if count != 1:
        noun = plural or f"{noun}s"
    return f"{magnitude(count)} {noun}"


def plain_words(name: str) -> str:
    """`Bayes' rule` and `hill-climbing` in lower case, with no apostrophes or hyphens."""
    return re.sub(r"['’]s?\b|['’]", "", name.lower()).replace("-", " ").replace("_", " ")
