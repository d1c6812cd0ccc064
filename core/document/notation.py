"""Writing expressions as text. Other notations (LaTeX, HTML) override only the pieces."""

import re
from collections.abc import Sequence

from probtui.core.base.expression import (
    Call,
    Digits,
    Equation,
    Expression,
    Operation,
    Over,
    Ratio,
    Term,
    Vector,
    is_matrix,
    subexpressions,
)
from probtui.core.base.numbers import ClosedForm, Formula, Number, board_text, is_closed_form, is_formula
from probtui.core.base.words import SUPERSCRIPT_DIGITS, as_superscript

_MOST_ITEMS = 60  # of one sum, product or list; the rest are counted

# Precedence, from the loosest to the tightest.
_SUM, _PRODUCT, _QUOTIENT, _POWER, _ATOM = range(5)
_PRECEDENCE = {"+": _SUM, "−": _SUM, "·": _PRODUCT, "/": _QUOTIENT, "^": _POWER}
_WHOLE_DIVISIONS = ("//", "%", "mod")  # readers differ on how tightly they bind, so they get brackets

_NUMBERED = r"([^\W\d_]+)([0-9]+)"  # f2 is written f₂
_SIGN_IN_A_FORMULA = r"(?<![^ (])-"  # not that of an exponent, as in 1e-7
_GREEK_FUNCTIONS = {"phi": "φ", "psi": "ψ"}  # the usual names of potentials
# Unicode has no more subscripts than these. A colon and an arrow will do as they are.
SUBSCRIPTS = dict(zip("0123456789+-:→aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋:→ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"))


class Notation:
    """Plain text."""

    stacks_fractions = False

    # The pieces

    def name(self, text: str) -> str:
        return text

    def term_name(self, name: str) -> str:
        return self.name(name)

    def symbol(self, text: str) -> str:
        return text

    def formula(self, formula: Formula) -> str:
        return re.sub(_SIGN_IN_A_FORMULA, "−", board_text(formula))

    def closed_form(self, number: ClosedForm) -> str:
        return board_text(number)

    def binomial(self, top: str, bottom: str) -> str:
        return f"{self.name('C')}({top}{self.symbol(', ')}{bottom})"

    def root(self, inside: str) -> str:
        return f"{self.name('sqrt')}({inside})"

    def ratio(self, top: str, bottom: str) -> str:
        """A fraction of two whole numbers."""
        return f"{with_minus(top)}/{bottom}"

    def decimal(self, text: str) -> str:
        """Digits, which may end in an exponent such as e-7."""
        return with_minus(text)

    def fraction(self, top: str, bottom: str) -> str:
        return f"{top} / {bottom}"

    def power(self, base: str, exponent: str) -> str:
        is_plain = exponent.isdecimal() and base[-1] not in SUPERSCRIPT_DIGITS
        return base + as_superscript(exponent) if is_plain else f"{base}^{exponent}"

    def subscripted(self, base: str, subscript: str) -> str:
        """The base is already written, and the subscript is not."""
        if all(character in SUBSCRIPTS for character in subscript):
            return base + "".join(SUBSCRIPTS[character] for character in subscript)
        return f"{base}_{subscript}" if len(subscript) == 1 else f"{base}[{subscript}]"

    def operator(self, operator: str) -> str:
        return operator

    def bracketed(self, opening: str, inside: str, closing: str) -> str:
        return self.symbol(opening) + inside + self.symbol(closing)

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        return self.bracketed("[", self.symbol("; ").join(self.symbol(", ").join(row) for row in rows), "]")

    # Putting them together

    def write(self, expression: Expression | Equation) -> str:
        if isinstance(expression, Equation):
            return "".join(self.sides(expression))
        if isinstance(expression, Term):
            return self._term(expression)
        if isinstance(expression, Operation):
            return self._operation(expression)
        if isinstance(expression, Over):
            operator = self.operator(expression.operator)
            if expression.variables:
                operator = self.subscripted(operator, TEXT._names(expression.variables))
            return operator + self.symbol(" ") + self._operand(expression.body, _PRODUCT)
        if isinstance(expression, Call):
            return self._call(expression)
        if is_matrix(expression):
            return self.matrix([list(map(self.write, subexpressions(row))) for row in subexpressions(expression)])
        if isinstance(expression, Vector):
            items = [self.write(item) for item in expression.items[:_MOST_ITEMS]]
            return self.bracketed("⟨", self._joined(items, len(expression.items), ", "), "⟩")
        return self.number(expression)

    def number(self, number: Number | Ratio | Digits) -> str:
        if isinstance(number, Ratio):
            return self.ratio(str(number.top), str(number.bottom))
        if isinstance(number, Digits):
            text = f"≈{number.text}" if number.is_rounded else number.text
        elif is_formula(number):
            return self.formula(number)
        elif is_closed_form(number) and not board_text(number).startswith("≈"):
            return self.closed_form(number)
        else:
            text = board_text(number)
        top, _, bottom = text.partition("/")
        if bottom:
            return self.ratio(top, bottom)
        sign = self.symbol("≈") if text.startswith("≈") else ""
        return sign + self.decimal(text.removeprefix("≈"))

    def sides(self, equation: Equation) -> list[str]:
        """Each side with the sign before it, so that a line can break there.

        A side that holds rounded numbers gives up their marks for a ≈ on each side of it.
        """
        if len(equation.sides) == 1 and not equation.continued:
            return [self.write(equation.sides[0])]
        roughly = self.symbol("≈")
        pieces = []
        follows_rounded = False
        for position, side in enumerate(equation.sides):
            text = self.write(side)
            is_rounded = roughly in text and has_rounded_number(side)  # a state's name may hold the sign too
            sign = " ≈ " if is_rounded or follows_rounded else " = "
            if position == 0:
                sign = sign.lstrip() if equation.continued else ""
            pieces.append(self.symbol(sign) + (text.replace(roughly, "") if is_rounded else text))
            follows_rounded = is_rounded
        return pieces

    def _term(self, term: Term) -> str:
        inside = self.symbol(" | ").join(self._names(names) for names in (term.arguments, term.given) if names)
        numbered = None if term.subscript else re.fullmatch(_NUMBERED, term.name)
        letters, subscript = numbered.groups() if numbered else (term.name, term.subscript)
        name = self.term_name(_GREEK_FUNCTIONS.get(letters, letters) if term.arguments else letters)
        if subscript:
            name = self.subscripted(name, subscript)
        return f"{name}{term.brackets[0]}{inside}{term.brackets[1]}" if inside else name

    def _call(self, call: Call) -> str:
        if call.function == "−":
            return self.symbol("−") + self._operand(call.argument, _PRODUCT)
        if call.function == "factorial":
            return self._operand(call.argument, _ATOM) + self.symbol("!")
        arguments = [self.write(argument) for argument in call.arguments]
        if call.function == "C":
            return self.binomial(*arguments)
        if call.function == "sqrt":
            return self.root(*arguments)
        name = self.name("Φ" if call.function == "Phi" else call.function)
        if call.function in ("log2", "log10"):
            name = self.subscripted(self.name("log"), call.function.removeprefix("log"))
        if isinstance(call.argument, Term) and call.function in ("ln", "log2", "log10"):
            return name + self.symbol(" ") + arguments[0]
        return name + self.bracketed("(", self.symbol(", ").join(arguments), ")")

    def _names(self, names: Sequence[str]) -> str:
        return self._joined([self.name(name) for name in names[:_MOST_ITEMS]], len(names), ", ")

    def _joined(self, texts: list[str], count: int, separator: str) -> str:
        """The first few of so many items, and how many are left out."""
        if count > len(texts):
            texts = [*texts, self.name(f"… {count - len(texts):,} more")]
        return self.symbol(separator).join(texts)

    def _operation(self, operation: Operation) -> str:
        sign, operands = operation
        first, last = operands[0], operands[-1]
        if sign == "/":
            return self._quotient(first, last)
        if sign == "^":
            return self.power(self._operand(first, _ATOM), self._operand(last, _ATOM))
        if sign in _WHOLE_DIVISIONS:
            return self._operand(first, _POWER) + self.name(f" {sign} ") + self._operand(last, _POWER)
        if sign == "−":
            return self._operand(first, _SUM) + self.symbol(" − ") + self._operand(last, _PRODUCT)
        # Symbols multiply by standing side by side, and numbers need a dot.
        is_juxtaposed = sign == "·" and (all(map(_is_symbolic, operands[1:])) or all(map(_is_factorial, operands)))
        texts = [self._operand(operand, _PRECEDENCE[sign]) for operand in operands[:_MOST_ITEMS]]
        if sign == "+":  # 3 + (−1)
            texts[1:] = [self._summand(*pair) for pair in zip(operands[1:], texts[1:])]
        if is_juxtaposed and _is_reciprocal(first) and not self.stacks_fractions:  # 1 / Z f could be 1 / (Z f)
            texts[0] = self.bracketed("(", texts[0].replace(" / ", "/", 1), ")")
        return self._joined(texts, len(operands), " " if is_juxtaposed else f" {sign} ")

    def _summand(self, expression: Expression, text: str) -> str:
        return self.bracketed("(", text, ")") if _is_negative(expression) else text

    def _quotient(self, top: Expression, bottom: Expression) -> str:
        if self.stacks_fractions:
            return self.fraction(self.write(top), self.write(bottom))
        # A product may stand bare on top, but a fraction may not: (1/2) / 3.
        needed = _PRODUCT if isinstance(top, (Term, Operation, Over, Vector)) else _ATOM
        return self.fraction(self._operand(top, needed), self._operand(bottom, _POWER))

    def _operand(self, expression: Expression, needed: int) -> str:
        """The expression, in brackets if it binds less tightly than needed."""
        text = self.write(expression)
        return self.bracketed("(", text, ")") if _precedence(expression) < needed else text


def with_minus(number: str) -> str:
    """A negative number has the sign of subtraction, and not a hyphen."""
    return f"−{number[1:]}" if number.startswith("-") else number


def _is_reciprocal(expression: Expression) -> bool:
    if not isinstance(expression, Operation) or expression.sign != "/":
        return False
    top, bottom = expression.operands
    return top == 1 and isinstance(bottom, Term)


def has_rounded_number(expression: Expression) -> bool:
    if isinstance(expression, Operation | Over | Call | Vector):
        return any(map(has_rounded_number, subexpressions(expression)))
    return not isinstance(expression, Term) and "≈" in TEXT.number(expression)


def _is_negative(expression: Expression) -> bool:
    """Whether it is written with a minus in front."""
    if isinstance(expression, Call):
        return expression.function == "−"
    return (
        not isinstance(expression, Term | Operation | Over | Vector) and TEXT.number(expression).lstrip("≈")[0] == "−"
    )


def _precedence(expression: Expression) -> int:
    if isinstance(expression, Operation):
        return _SUM if expression.sign in _WHOLE_DIVISIONS else _PRECEDENCE[expression.sign]
    if isinstance(expression, Over):
        return _PRODUCT
    if isinstance(expression, Call):
        return _SUM if expression.function == "−" else _ATOM
    if isinstance(expression, (Term, Vector)):
        return _ATOM
    if isinstance(expression, Ratio):
        return _SUM if expression.top < 0 else _QUOTIENT
    if isinstance(expression, Digits):
        return _SUM if expression.value < 0 else _ATOM
    return _number_precedence(expression)


def _number_precedence(number: Number) -> int:
    if is_formula(number):
        if number.is_Add:
            return _SUM
        return _ATOM if number.is_Atom else _PRODUCT
    if number < 0:
        return _SUM
    if is_closed_form(number):
        return _closed_form_precedence(number)
    return _QUOTIENT if "/" in board_text(number) else _ATOM


def _closed_form_precedence(number: ClosedForm) -> int:
    if number.expression.is_Add:
        return _SUM
    if number.expression.is_Mul:
        return _PRODUCT
    return _POWER if "^" in board_text(number) else _ATOM


def _is_factorial(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.function == "factorial"


def _is_symbolic(expression: Expression) -> bool:
    if isinstance(expression, Term):
        return expression.name[:1].isalpha() or expression.name.startswith("𝟙")
    if _is_factorial(expression):
        return False  # 2 · 5!, since 2 5! would read as one number
    return isinstance(expression, (Over, Call, Vector))


TEXT = Notation()
