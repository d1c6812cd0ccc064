"""Mathematics in TeX, for LaTeX documents and for Markdown."""

import re
from collections.abc import Sequence

from probtui.core.base.algebra.printing import latex
from probtui.core.base.expression import Term
from probtui.core.base.numbers import ClosedForm, Formula, board_text
from probtui.core.base.words import SUPERSCRIPT_DIGITS, printable
from probtui.sessions.export.measure import Stacking, is_too_long_to_stack
from probtui.sessions.export.parts import SUBSCRIPT_RUN, plain_subscript

_GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "varepsilon", "ζ": "zeta", "η": "eta", "θ": "theta",
    "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi", "ρ": "rho", "σ": "sigma",
    "τ": "tau", "υ": "upsilon", "φ": "varphi", "ϕ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega",
    "Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi", "Σ": "Sigma", "Φ": "Phi",
    "Ψ": "Psi", "Ω": "Omega",
}  # fmt: skip
SYMBOLS = {letter: f"\\{name}" for letter, name in _GREEK.items()} | {
    "¬": r"\neg", "∧": r"\wedge", "∨": r"\vee", "≈": r"\approx", "·": r"\cdot", "×": r"\times", "−": "-", "±": r"\pm",
    "⟨": r"\langle", "⟩": r"\rangle", "→": r"\to", "←": r"\leftarrow", "⊥": r"\perp", "≠": r"\neq", "≤": r"\leq",
    "≥": r"\geq", "…": r"\ldots", "✓": r"\checkmark", "✕": r"\times", "∝": r"\propto", "∩": r"\cap", "∪": r"\cup",
    "↑": r"\uparrow", "↓": r"\downarrow", "↔": r"\leftrightarrow", "⇄": r"\rightleftarrows", "⇒": r"\Rightarrow",
    "↗": r"\nearrow", "↘": r"\searrow", "↖": r"\nwarrow", "↙": r"\swarrow", "÷": r"\div",
    "∈": r"\in", "∉": r"\notin", "∅": r"\emptyset", "∞": r"\infty", "√": r"\surd", "≡": r"\equiv", "∫": r"\int",
    "|": r"\mid", "│": r"\mid", "<": r"\lt", ">": r"\gt", "\\": r"\backslash", "~": r"\sim", "^": r"{}^\wedge",
    **{raised: f"{{}}^{digit}" for digit, raised in enumerate(SUPERSCRIPT_DIGITS)},
    "P̃": r"\tilde{P}", "𝟙": r"\mathbf{1}",
    "ᵀ": r"{}^\top", "⁻": "{}^-", "′": r"{}^\prime", "°": r"{}^\circ", "½": r"\tfrac12",
    "●": r"\bullet", "•": r"\bullet", "○": r"\bigcirc", "■": r"\blacksquare", "□": r"\square", "◆": r"\blacklozenge",
    "★": r"\bigstar", "▲": r"\blacktriangle", "◀": r"\blacktriangleleft", "▶": r"\blacktriangleright",
    "_": r"\_", "%": r"\%", "$": r"\$", "#": r"\#", "&": r"\&", "{": r"\{", "}": r"\}", "`": r"\grave{}",
}  # fmt: skip
_PIECES = re.compile(f"{SUBSCRIPT_RUN.pattern}|({'|'.join(map(re.escape, SYMBOLS))})")
_RAISED = {"′": r"\prime", "*": r"\ast", "ᵀ": r"\top", "⁻": "-"} | dict(zip(SUPERSCRIPT_DIGITS, "0123456789"))
_OPERATORS = {"Σ": r"\sum", "Π": r"\prod", "max": r"\max", "min": r"\min"}
_LONGEST_SUBSCRIPT = 40  # characters; a subscript cannot break across lines, so a longer one goes in brackets


class TeX(Stacking):
    """Names are set as text, and whatever TeX would act on is set as its symbol between the pieces of text."""

    def name(self, text: str) -> str:
        return "".join(self._piece(piece, "_" in text) for piece in _PIECES.split(printable(text)) if piece)

    def term_name(self, name: str) -> str:
        """Its raised marks make one superscript, so that a subscript stands under them, as in σ′²ₜ."""
        base = name.rstrip("".join(_RAISED))
        if base in ("", name):
            return self.name(name)
        return self.power(self.name(base), " ".join(_RAISED[mark] for mark in name.removeprefix(base)))

    def _piece(self, piece: str, is_in_word: bool) -> str:
        """A lone letter is a symbol, but not the x of speed_x."""
        if piece in SYMBOLS:
            return f"{{{SYMBOLS[piece]}}}"
        if SUBSCRIPT_RUN.fullmatch(piece):
            return self.subscripted("{}", plain_subscript(piece))
        is_letter = len(piece) == 1 and piece.isascii() and piece.isalpha()
        return piece if is_letter and not is_in_word else self.words(piece)

    def words(self, run: str) -> str:
        """A stretch of a name that holds none of the symbols. A format may have more to escape."""
        return rf"\text{{{run}}}"

    def symbol(self, text: str) -> str:
        if text == " ":
            return r"\thinspace "  # Markdown may take the usual \, for an escaped comma
        if text == " / ":
            return r"\mathbin{/}"
        return "".join(f"{SYMBOLS[character]} " if character in SYMBOLS else character for character in text)

    def formula(self, formula: Formula) -> str:
        """sympy's own fractions and brackets cannot break across lines, so a long formula is set as plain text."""
        if is_too_long_to_stack(formula):
            return self.symbol(" ").join(map(self.name, board_text(formula).split()))
        return latex(formula, {parameter: self.write(Term(parameter.name)) for parameter in formula.free_symbols})

    def closed_form(self, number: ClosedForm) -> str:
        return latex(number, {})

    def binomial(self, top: str, bottom: str) -> str:
        return rf"\binom{{{top}}}{{{bottom}}}"

    def root(self, inside: str) -> str:
        return rf"\sqrt{{{inside}}}"

    def decimal(self, text: str) -> str:
        mantissa, _, exponent = text.partition("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        return r"\begin{bmatrix}" + r" \\ ".join(" & ".join(row) for row in rows) + r"\end{bmatrix}"

    def subscripted(self, base: str, subscript: str) -> str:
        written = subscript if subscript.isascii() and subscript.isdigit() else self.name(subscript)
        if len(subscript) > _LONGEST_SUBSCRIPT:
            return f"{base}[{written}]"
        return f"{base}_{{{written}}}"

    def operator(self, operator: str) -> str:
        return _OPERATORS.get(operator) or rf"\mathop{{{self.name(operator)}}}"

    def bracketed(self, opening: str, inside: str, closing: str) -> str:
        r"""They have a fixed size, as a line cannot break between `\left` and `\right`."""
        if not any(command in inside for command in (r"\frac", r"\sum", r"\begin")):
            return super().bracketed(opening, inside, closing)
        return rf"\Bigl{self.symbol(opening)}{inside}\Bigr{self.symbol(closing)}"
