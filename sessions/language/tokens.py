"""Cutting a line into tokens. This never fails, so half-typed lines can be coloured and completed."""

import re
from functools import cache
from typing import NamedTuple

from probtui.core.base.numbers import NUMERAL
from probtui.core.base.words import KEYWORDS, SUPERSCRIPT_DIGITS, letter_pattern, word_pattern

# One character for one, so that places in the plain line are places in the typed one.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–—‐‑⟨⟩〈〉〈〉×·⋅∗÷⁄∣│“”„‘’、。\u00a0\u2009\u202f\u3000\u200b\ufeff𝑃ℙ𝐏",
    '-----<><><>****//||"""\'\',.      PPP',
)
_SYNONYMS = {
    spelling: sign
    for sign, spellings in {
        "and": "∧ & && ∩ ⋀",
        "or": "∨ ∪ || ⋁",
        "not": "¬ ~ ! ∼",
        "in": "∈",
        "⊥": "_|_ ⫫ ⟂",
        "->": "→ ⟶",
        "<-": "←",
        ":=": "≔",
        "=": "== ≈",
        "!=": "≠",
        "<=": "≤ ⩽",
        ">=": "≥ ⩾",
        "..": "…",
    }.items()
    for spelling in spellings.split()
}
_MOST_FACTORS = 3  # a longer word is taken for a name


class Token(NamedTuple):
    kind: str  # word, number, string, unclosed, symbol, comment or end
    text: str  # a string's content; otherwise as typed
    sign: str  # what a symbol or keyword means, whatever its spelling; otherwise empty
    start: int
    end: int


@cache
def _token_pattern(for_ascii: bool) -> re.Pattern[str]:
    letter = letter_pattern(for_ascii)
    return re.compile(
        rf"""\s*(?:
            (?P<comment>\#.*)
          | (?P<string>"(?:[^"\\]|\\.)*"|(?<!\))'[^']*')
          | (?P<unclosed>".*)
          | (?P<symbol>_\|_)
          | (?P<number>{NUMERAL})(?!{letter}|\.{letter}|['′])
          | (?P<word>{word_pattern(for_ascii)})
          | (?P<mark>:=|->|\.\.|\*\*|//|&&|\|\||[!<>=]=|\S)
        )""",
        re.VERBOSE | re.DOTALL,
    )


def plain(line: str) -> str:
    """Text pasted from slides, in the characters that a keyboard has."""
    return line if line.isascii() else line.translate(_PLAIN)


def tokenize(line: str) -> list[Token]:
    tokens = []
    for match in _token_pattern(line.isascii()).finditer(plain(line).rstrip()):
        kind = match.lastgroup or ""
        text, sign, (start, end) = match[kind], "", match.span(kind)
        if kind == "word":
            sign = text.lower() if text.lower() in KEYWORDS else ""
        elif kind == "string":
            text = re.sub(r'\\(["\\])', r"\1", line[start + 1 : end - 1])
        elif kind in ("mark", "symbol"):
            kind, sign = "symbol", _SYNONYMS.get(text, text)
        tokens.append(Token(kind, text, sign, start, end))
    if "P{" in line and tokens[0].text.lower() != "var":
        _read_braces_as_brackets(tokens)
    return tokens


def _read_braces_as_brackets(tokens: list[Token]) -> None:
    """Ross writes P{X > 8}."""
    closers = []
    for place, token in enumerate(tokens):
        if token.sign == "{":
            before = tokens[place - 1]
            follows_p = before.kind == "word" and before.text == "P" and before.end == token.start
            closers.append(")" if follows_p else "}")
            tokens[place] = token._replace(sign="(" if follows_p else "{")
        elif token.sign == "}" and closers:
            tokens[place] = token._replace(sign=closers.pop())


def words_in(line: str) -> set[str]:
    """The n of `2n` is one, and so is that of `nX`, but not that of `ln` or `Bin`."""
    words = {token.text.lstrip("0123456789") for token in tokenize(line) if token.kind == "word"}
    short = (word for word in (each.rstrip(SUPERSCRIPT_DIGITS) for each in words) if len(word) <= _MOST_FACTORS)
    return words.union(*(word for word in short if not word.islower() and not re.fullmatch("[A-Z][a-z]{2}", word)))
