"""Words and mathematics in HTML. The style sheet sets the mathematics, as browsers cannot break a line of MathML."""

import re
from collections.abc import Sequence
from html import escape

from probtui.core.base.expression import Equation, Expression, Term
from probtui.core.base.numbers import ClosedForm, Formula, board_text
from probtui.core.base.words import printable
from probtui.core.document.figures import Arm, Bar, Cell, Marked, Sentence
from probtui.sessions.export.measure import Stacking, stacked_halves, width
from probtui.sessions.export.parts import CODE, SUBSCRIPT_RUN, plain_subscript

_WIDEST_UNBROKEN = 34  # digits; a wider term would not fit on a phone
_POWER = re.compile(r"\^(\d+)")
_EXPONENTIAL = re.compile(r"exp\(([^()]*)\)")
_ROOT = re.compile(r"sqrt\(([^()]*)\)")
# A line may break after the sign of an operation, and before that of an equation.
_SYMBOLS = {" · ": "&nbsp;· ", " + ": "&nbsp;+ ", " − ": "&nbsp;− "}
_SYMBOLS |= {" = ": " =&nbsp;", " ≈ ": " ≈&nbsp;", "= ": "=&nbsp;", "≈ ": "≈&nbsp;"}


def text(content: str) -> str:
    return SUBSCRIPT_RUN.sub(lambda run: f"<sub>{plain_subscript(run[0])}</sub>", escape(printable(content)))


class _Mathematics(Stacking):
    minus = "−"

    def write(self, expression: Expression | Equation) -> str:
        """A line breaks between two terms rather than inside one."""
        written = super().write(expression)
        is_short_term = isinstance(expression, Term) and width(expression) <= _WIDEST_UNBROKEN
        return f'<span class="term">{written}</span>' if is_short_term else written

    def name(self, content: str) -> str:
        is_letter = len(content) == 1 and content.isalpha()
        return f"<i>{content}</i>" if is_letter else text(content)

    def symbol(self, content: str) -> str:
        return _SYMBOLS.get(content, content)

    def formula(self, formula: Formula) -> str:
        halves = stacked_halves(formula)
        if halves:
            return self.fraction(*map(self.formula, halves))
        return _POWER.sub(r"<sup>\1</sup>", text(board_text(formula).replace(" - ", " − ")))

    def closed_form(self, number: ClosedForm) -> str:
        written = _EXPONENTIAL.sub(r"<i>e</i><sup>\1</sup>", text(board_text(number)))
        written = _ROOT.sub(lambda root: self.root(root[1]), written)
        return _POWER.sub(r"<sup>\1</sup>", written)

    def binomial(self, top: str, bottom: str) -> str:
        halves = (f'<span style="border:0">{half}</span>' for half in (top, bottom))
        rows = '<span class="slash"> choose </span>'.join(halves)
        return self.bracketed("(", f'<span class="fraction">{rows}</span>', ")")

    def root(self, inside: str) -> str:
        return f'√<span style="border-top:1px solid">{inside}</span>'

    def decimal(self, digits: str) -> str:
        mantissa, _, exponent = digits.partition("e")
        written = f"{mantissa}&nbsp;×&nbsp;10<sup>{int(exponent)}</sup>" if exponent else mantissa
        return written.replace("-", "−")

    def fraction(self, top: str, bottom: str) -> str:
        """The slash is for whoever copies the text, or has it read aloud."""
        return f'<span class="fraction"><span>{top}</span><span class="slash">/</span><span>{bottom}</span></span>'

    def power(self, base: str, exponent: str) -> str:
        return f"{base}<sup>{exponent}</sup>"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        cells = " ".join(f"<span>{cell}</span>" for row in rows for cell in row)
        return f'<span class="matrix" style="--columns:{len(rows[0])}">{cells}</span>'

    def subscripted(self, base: str, subscript: str) -> str:
        return f"{base}<sub>{self.name(subscript)}</sub>"

    def operator(self, operator: str) -> str:
        return f'<span class="operator">{operator}</span>' if len(operator) == 1 else operator

    def bracketed(self, opening: str, inside: str, closing: str) -> str:
        if 'class="fraction"' not in inside and 'class="matrix"' not in inside:
            return opening + inside + closing
        joiner = "&NoBreak;"
        return f'<span class="tall">{opening}</span>{joiner}{inside}{joiner}<span class="tall">{closing}</span>'


MATHEMATICS = _Mathematics()


def _arm(arm: Arm) -> str:
    return f'<span><span class="{"shaded" if arm.is_shaded else "solid"}" style="width:{arm.length:.1%}"></span></span>'


def inline(content: Cell) -> str:
    if isinstance(content, str):
        return CODE.sub(r"<code>\1</code>", text(content))
    if isinstance(content, Marked):
        return f'<span class="{content.role}">{inline(content.content)}</span>'
    if isinstance(content, Sentence):
        return "".join(map(inline, content.parts))
    if isinstance(content, Bar) and content.is_centred:
        return f'<span class="centred">{"".join(map(_arm, content.arms))}</span>'
    if isinstance(content, Bar):
        return f'<span class="bar"><span style="width:{content.share:.1%}"></span></span>'
    return f'<span class="math">{MATHEMATICS.write(content)}</span>'
