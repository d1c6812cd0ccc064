"""Mathematics in TeX, for LaTeX documents and for Markdown."""

from itertools import groupby

from probtui.core.base.numbers import Number, board_text, is_formula
from probtui.core.base.symbols import latex
from probtui.core.base.words import printable
from probtui.core.document.notation import Notation

SYMBOLS = {
    "α": r"\alpha", "δ": r"\delta", "τ": r"\tau", "β": r"\beta", "λ": r"\lambda", "π": r"\pi", "μ": r"\mu",
    "σ": r"\sigma", "Σ": r"\Sigma", "Π": r"\Pi",
    "¬": r"\neg", "∧": r"\wedge", "∨": r"\vee", "≈": r"\approx", "·": r"\cdot", "×": r"\times", "−": "-", "±": r"\pm",
    "⟨": r"\langle", "⟩": r"\rangle", "→": r"\to", "←": r"\leftarrow", "⊥": r"\perp", "≠": r"\neq", "≤": r"\leq",
    "≥": r"\geq", "…": r"\ldots", "✓": r"\checkmark", "✕": r"\times", "∝": r"\propto", "∩": r"\cap", "∪": r"\cup",
    "|": r"\mid", "<": r"\lt", ">": r"\gt", "\\": r"\backslash", "~": r"\sim", "^": r"\hat{}",
    "²": "{}^2", "′": r"{}^\prime", "●": r"\bullet",
    "_": r"\_", "%": r"\%", "$": r"\$", "#": r"\#", "&": r"\&", "{": r"\{", "}": r"\}", "`": r"\grave{}",
}  # fmt: skip
_OPERATORS = {"Σ": r"\sum", "Π": r"\prod", "max": r"\max"}
# In characters of TeX. Neither a stacked fraction nor a subscript can break across lines, so longer ones go inline.
_LONGEST_STACKED = 400
_LONGEST_SUBSCRIPT = 160


class TeX(Notation):
    """Names are set as text, and whatever TeX would act on is set as its symbol between the pieces of text."""

    stacks_fractions = True

    def name(self, text: str) -> str:
        pieces = []
        for are_symbols, run in groupby(printable(text), lambda character: character in SYMBOLS):
            if are_symbols:
                for character in run:
                    pieces.append(f"{{{SYMBOLS[character]}}}")
            else:
                pieces.append(rf"\text{{{self.letters(''.join(run))}}}")
        return "".join(pieces)

    def letters(self, run: str) -> str:
        """A stretch of a name that holds none of the symbols. A format may have more to escape."""
        return run

    def term_name(self, name: str) -> str:
        """A single letter is set as mathematics, with any digits as its subscript."""
        letter, digits = name[:1], name[1:]
        if letter.isascii() and letter.isalpha():
            if not digits:
                return letter
            if digits.isdigit():
                return f"{letter}_{{{digits}}}"
        return self.name(name)

    def symbol(self, text: str) -> str:
        if text == " ":
            return r"\,"
        if text == ", ":
            return r",\allowbreak "
        return "".join(f"{SYMBOLS[character]} " if character in SYMBOLS else character for character in text)

    def number(self, number: Number) -> str:
        text = board_text(number)
        if is_formula(number) or "/" in text:
            return self._typeset_by_sympy(number)
        mantissa, _, exponent = text.partition("e")
        if exponent:
            return rf"{self.symbol(mantissa)} \times 10^{{{int(exponent)}}}"
        return self.symbol(mantissa)

    def _typeset_by_sympy(self, number: Number) -> str:
        parameters = number.free_symbols if is_formula(number) else set()
        return latex(number, {parameter: self.term_name(parameter.name) for parameter in parameters})

    def fraction(self, top: str, bottom: str) -> str:
        if len(top) + len(bottom) > _LONGEST_STACKED:
            return f"({top}) / ({bottom})"
        return rf"\dfrac{{{top}}}{{{bottom}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def operator(self, operator: str, variables: str) -> str:
        name = _OPERATORS[operator]
        if not variables:
            return name
        if len(variables) > _LONGEST_SUBSCRIPT:
            return f"{name}[{variables}]"
        return f"{name}_{{{variables}}}"
