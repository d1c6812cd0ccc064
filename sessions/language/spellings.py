"""Other ways in which books print a name: W_1 and W₁ for W[1], and A' or Aᶜ for the complement of A."""

import re
import unicodedata

from probtui.core.base.numbers import NUMERAL
from probtui.core.base.words import SUPERSCRIPT_DIGITS

SIDE_BY_SIDE = re.compile(rf"(?P<numeral>{NUMERAL})? ?(?P<names>.*?)(?P<exponent>[{SUPERSCRIPT_DIGITS}]*)")  # 2X²
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₜ", "0123456789t")
_SUBSCRIPTED = re.compile(r"(?P<name>.+?)(?:_(?P<plain>[0-9]+|t)|(?P<lowered>[₀-₉]+|ₜ))")
_COMPLEMENTED = re.compile("(?P<marked>.+)['′ᶜ]|(?P<overlined>.)[\u0304\u0305]")


def with_index(name: str) -> str | None:
    """The name with its subscript in square brackets, if it has one."""
    match = _SUBSCRIPTED.fullmatch(name)
    if not match:
        return None
    index = match["plain"] or match["lowered"].translate(_SUBSCRIPTS)
    return f"{match['name']}[{index}]"


def complemented(name: str) -> str | None:
    """The name that this one would be the complement of."""
    match = _COMPLEMENTED.fullmatch(unicodedata.normalize("NFD", name))
    if not match:
        return None
    return unicodedata.normalize("NFC", match["marked"] or match["overlined"])
