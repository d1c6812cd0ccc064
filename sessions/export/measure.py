"""How wide things are on a page. The font is unknown, so a width is an estimate, counted in digits."""

import unicodedata
from collections.abc import Sequence

from probtui.core.base.expression import Equation, Expression, Operation
from probtui.core.base.numbers import Formula, board_text
from probtui.core.document.figures import Bar, Cell, Marked, Sentence
from probtui.core.document.notation import Notation

PAGE_WIDTH = 86  # of the text on A4 or Letter, at 11 points
BAR_WIDTH = 12
ARM_WIDTH = 9  # of each side of a centred bar, so that it fits the narrowest column that wraps
WIDEST_STACKED = 44  # a stacked fraction cannot break across lines, so a wider one is written with a slash

_NARROW = " .,:;'|!()[]⟨⟩·iljtfr"
_BROAD = "mw=+−≈→%"


def text_width(text: str) -> float:
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if character in _NARROW:
        return 0.7
    if character in "MW" or unicodedata.east_asian_width(character) in "WF":
        return 2
    return 1.5 if character.isupper() or character in _BROAD else 1


def is_too_long_to_stack(formula: Formula) -> bool:
    return any(len(board_text(half)) > WIDEST_STACKED for half in formula.as_numer_denom())


def stacked_halves(formula: Formula) -> tuple[Formula, Formula] | None:
    """Its top and bottom, if it is set as one fraction."""
    top, bottom = formula.as_numer_denom()
    if formula.is_Add or board_text(bottom) == "1" or is_too_long_to_stack(formula):
        return None
    return top, bottom


class Stacking(Notation):
    """A notation for a page, whose fractions are stacked where they fit."""

    stacks_fractions = True
    minus = "-"

    def ratio(self, top: str, bottom: str) -> str:
        sign = self.minus if top.startswith("-") else ""
        return sign + self.fraction(top.removeprefix("-"), bottom)

    def write(self, expression: Expression | Equation) -> str:
        if isinstance(expression, Operation) and expression.sign == "/":
            parts = expression.operands
            if max(map(width, parts)) > WIDEST_STACKED:
                return self.symbol(" / ").join(map(self._whole, parts))
        return super().write(expression)

    def _whole(self, part: Expression) -> str:
        written = self.write(part)
        return self.bracketed("(", written, ")") if isinstance(part, Operation) else written


class _Footprint(Notation):
    """Text as wide as the typeset mathematics: a fraction takes the room of its longer half."""

    stacks_fractions = True

    def fraction(self, top: str, bottom: str) -> str:
        longer = max(top, bottom, key=text_width)
        return f"{top} / {bottom}" if text_width(longer) > WIDEST_STACKED else f"{longer} "

    def ratio(self, top: str, bottom: str) -> str:
        return self.fraction(top, bottom)

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        return super().matrix([[max(column, key=text_width) for column in zip(*rows)]])

    def formula(self, formula: Formula) -> str:
        halves = stacked_halves(formula)
        return self.fraction(*map(board_text, halves)) if halves else board_text(formula)


FOOTPRINT = _Footprint()


def width(cell: Cell) -> float:
    if isinstance(cell, str):
        return text_width(cell)
    if isinstance(cell, Marked):
        return width(cell.content)
    if isinstance(cell, Sentence):
        return sum(map(width, cell.parts))
    if isinstance(cell, Bar):
        return 2 * ARM_WIDTH if cell.is_centred else BAR_WIDTH
    return text_width(FOOTPRINT.write(cell))
