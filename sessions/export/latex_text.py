"""Words and mathematics in LaTeX, with nothing left in a user's text that TeX would act on."""

import unicodedata

from probtui.core.base.expression import Equation, Expression, Over
from probtui.core.base.words import printable
from probtui.core.document.figures import Arm, Bar, Cell, Marked, Sentence
from probtui.sessions.export.measure import ARM_WIDTH, BAR_WIDTH, text_width
from probtui.sessions.export.parts import BOLD_ROLES, CODE, EM_SPACE, SUBSCRIPT_RUN, plain_subscript
from probtui.sessions.export.tex import SYMBOLS, TeX

# Bare, these would join into a dash, curl, or be read as an argument of the `\\` that ends the row before.
_GUARDED = {"-": "-{}", '"': r"\texttt{\char34}", "[": "{[}", "*": "{*}", EM_SPACE: r"\hspace*{1em}"}
# What pdflatex's own fonts have beyond ASCII.
_LATIN_EXTRAS = "ßæÆøØœŒłŁ–—‘’“”¿¡§"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_LONGEST_UNBROKEN = 16  # digits; a wider word, such as a fraction of a hundred digits, may break
_STRETCH = 6  # characters between the places where it may
_BREAK = "\\penalty900%\n\\relax "  # allowed, but only as a last resort
# A line breaks most readily after a plus, which has the lowest penalty.
_BREAKING_SYMBOLS = {" ": r"\,\penalty300 ", " · ": r" \cdot\penalty300 ", ", ": r",\penalty400 "}

_ROLE_STYLES = dict.fromkeys(BOLD_ROLES, r"\textbf") | {
    "note": r"\textcolor{dim}",
    "dim": r"\textcolor{dim}",
    "code": r"\texttt",
}


def _character(character: str) -> str:
    if character in SYMBOLS:
        symbol = SYMBOLS[character].replace("mid", "vert")  # \mid is a relation, with space on both sides
        return rf"\ensuremath{{{symbol}}}"
    if character in _GUARDED:
        return _GUARDED[character]
    if character.isascii() or _is_in_latin_font(character):
        return character
    code = f"{ord(character):04X}"
    return rf"\other{{{code[:-2]}}}{{{code[-2:]}}}{{{character}}}"


def _is_in_latin_font(character: str) -> bool:
    if character in _LATIN_EXTRAS:
        return True
    base, *marks = list(unicodedata.normalize("NFD", character))
    is_european = character < "\u0180"
    return is_european and base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS


def _stretches(word: str) -> list[str]:
    """The pieces between which a word may break."""
    if text_width(word) <= _LONGEST_UNBROKEN:
        return [word]
    return [word[start : start + _STRETCH] for start in range(0, len(word), _STRETCH)]


def _letters(run: str) -> str:
    return "".join(map(_character, run))


def text(content: str) -> str:
    written = []
    for piece in SUBSCRIPT_RUN.split(unicodedata.normalize("NFC", printable(content))):
        if SUBSCRIPT_RUN.fullmatch(piece):
            written.append(rf"\textsubscript{{{plain_subscript(piece)}}}")
        else:
            words = piece.replace("  ", EM_SPACE).split(" ")  # TeX would close up an indent
            written.append(" ".join(_BREAK.join(map(_letters, _stretches(word))) for word in words))
    return "".join(written)


class _Mathematics(TeX):
    def write(self, expression: Expression | Equation) -> str:
        """A line may break between two factors, but not straight after a Σ."""
        written = super().write(expression)
        return written.replace(self.symbol(" "), r"\,", 1) if isinstance(expression, Over) else written

    def symbol(self, content: str) -> str:
        return _BREAKING_SYMBOLS.get(content) or super().symbol(content)

    def name(self, content: str) -> str:
        content = unicodedata.normalize("NFC", content)
        if text_width(content) <= _LONGEST_UNBROKEN:
            return super().name(content)
        return _BREAK.join(rf"\text{{{text(stretch)}}}" for stretch in _stretches(content))

    def words(self, run: str) -> str:
        return super().words(_letters(run))


class _OnOneLine(_Mathematics):
    """For a picture, whose rows have no room for a stacked fraction."""

    stacks_fractions = False

    def fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}"


MATHEMATICS = _Mathematics()


def inline(content: Cell, is_stacked: bool = True) -> str:
    if isinstance(content, str):
        pieces = enumerate(CODE.split(content))  # every other one stood between backquotes
        return "".join(rf"\texttt{{{text(piece)}}}" if place % 2 else text(piece) for place, piece in pieces)
    if isinstance(content, Marked):
        inner = inline(content.content, is_stacked)
        style = _ROLE_STYLES.get(content.role)
        words = inner.lstrip(" ")  # a colour would swallow a space at its start
        return f"{inner.removesuffix(words)}{style}{{{words}}}" if style and words else inner
    if isinstance(content, Sentence):
        return "".join(inline(part, is_stacked) for part in content.parts)
    if isinstance(content, Bar) and content.is_centred:
        left, right = content.arms
        return rf"{_arm(left, 'r')}\rule[-0.6ex]{{0.5pt}}{{2.5ex}}{_arm(right, 'l')}"
    if isinstance(content, Bar):
        return _bar("accent", content.share) + _bar("faint", 1 - content.share)
    if is_stacked:
        return rf"\(\displaystyle {MATHEMATICS.write(content)}\)"
    return rf"\({_OnOneLine().write(content)}\)"


def _arm(arm: Arm, alignment: str) -> str:
    bar = _bar("shade" if arm.is_shaded else "accent", arm.length, ARM_WIDTH)
    return rf"\makebox[{ARM_WIDTH}\digit][{alignment}]{{{bar}}}"


def _bar(colour: str, share: float, full_width: int = BAR_WIDTH) -> str:
    return rf"\textcolor{{{colour}}}{{\rule{{{full_width * share:.2f}\digit}}{{1.3ex}}}}"
