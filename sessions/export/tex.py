"""Mathematics in TeX, for LaTeX documents and for Markdown."""

from itertools import groupby

from probtui.core.base.expression import Term
from probtui.core.base.numbers import Formula
from probtui.core.base.symbols import latex
from probtui.core.base.words import printable
from probtui.core.document.notation import Notation

SYMBOLS = {
    "α": r"\alpha", "δ": r"\delta", "τ": r"\tau", "β": r"\beta",
    "ψ": r"\psi", "λ": r"\lambda", "π": r"\pi", "μ": r"\mu",
    "σ": r"\sigma", "Σ": r"\Sigma", "Π": r"\Pi",
    "¬": r"\neg", "∧": r"\wedge", "∨": r"\vee", "≈": r"\approx", "·": r"\cdot", "×": r"\times", "−": "-", "±": r"\pm",
    "⟨": r"\langle", "⟩": r"\rangle", "→": r"\to", "←": r"\leftarrow", "⊥": r"\perp", "≠": r"\neq", "≤": r"\leq",
    "≥": r"\geq", "…": r"\ldots", "✓": r"\checkmark", "✕": r"\times", "∝": r"\propto", "∩": r"\cap", "∪": r"\cup",
    "|": r"\mid", "<": r"\lt", ">": r"\gt", "\\": r"\backslash", "~": r"\sim", "^": r"\hat{}",
    "²": "{}^2", "′": r"{}^\prime", "●": r"\bullet",
    "_": r"\_", "%": r"\%", "$": r"\$", "#": r"\#", "&": r"\&", "{": r"\{", "}": r"\}", "`": r"\grave{}",
}  # fmt: skip
_OPERATORS = {"Σ": r"\sum", "Π": r"\prod", "max": r"\max", "min": r"\min"}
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
        """A single letter is set as mathematics."""
        return name if len(name) == 1 and name.isascii() and name.isalpha() else self.name(name)

    def symbol(self, text: str) -> str:
        if text == " ":
            return r"\,"
        if text == ", ":
            return r",\allowbreak "
        return "".join(f"{SYMBOLS[character]} " if character in SYMBOLS else character for character in text)

    def formula(self, formula: Formula) -> str:
        return latex(formula, {parameter: self.write(Term(parameter.name)) for parameter in formula.free_symbols})

    def ratio(self, top: str, bottom: str) -> str:
        sign = "-" if top.startswith("-") else ""
        return rf"{sign}\frac{{{top.removeprefix('-')}}}{{{bottom}}}"

    def decimal(self, text: str) -> str:
        mantissa, _, exponent = text.partition("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

    def fraction(self, top: str, bottom: str) -> str:
        if len(top) + len(bottom) > _LONGEST_STACKED:
            return f"({top}) / ({bottom})"
        return rf"\dfrac{{{top}}}{{{bottom}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def subscripted(self, base: str, subscript: str) -> str:
        written = subscript if subscript.isdigit() else self.term_name(subscript)
        return f"{base}[{written}]" if len(written) > _LONGEST_SUBSCRIPT else f"{base}_{{{written}}}"

    def operator(self, operator: str) -> str:
        return _OPERATORS[operator]
