"""One notation for all the numbers of a derivation, as a teacher would keep to on a board.

A derivation works with plain numbers, and they are given their form here. Fractions keep the denominators that their
arithmetic gives them, so that the digits of the tables stay in sight, and only an answer is put in lowest terms. Where
fractions would grow long, every number is a decimal.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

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
    call,
    subexpressions,
)
from probtui.core.base.numbers import (
    ClosedForm,
    Rational,
    Real,
    approximate,
    close,
    fraction_width,
    is_approximate,
    is_closed_form,
    is_formula,
    is_infinite,
    is_rational,
    terminating_text,
)
from probtui.core.document.contents import mathematics_in, rewritten
from probtui.core.document.denominators import (
    natural_denominator,
    shares_of_one,
    sharing_a_denominator,
    sum_sharing_a_denominator,
    weights_as_shares,
    written_over,
)
from probtui.core.document.figures import Tree
from probtui.core.document.notation import TEXT, has_rounded_number
from probtui.core.document.step import Claim, Detail, Outline, Step, outline

# Past these denominators a derivation turns to decimals. It holds out longer where those would have to be rounded.
_LARGEST_POWER_OF_TEN = 10**4
_LARGEST_DENOMINATOR = 10**7
_WIDEST_FRACTION = 40  # characters; a wider one is rounded, even when fractions are asked for

_MOST_EXACT_DIGITS = 12  # significant ones; R&N's burglary needs ten
_FEW_EXACT_DIGITS = 6  # where some decimal is too long to keep, so that exactness is lost in any case
_SHORT_FLOAT_DIGITS = 6  # a float with no more, but for its rounding error, is written as if it were exact
_LEAST_DIGITS = 4  # of a rounded number, so that a line can be followed whatever `digits` is
_MOST_WRITTEN_ITEMS = 1000  # of a vector; the rest are never shown, so they need no form
_MOST_PLACES = 14  # on either side of the point; a number with more gets an exponent


class Numerals(NamedTuple):
    """A notation."""

    in_decimals: bool
    in_tenths: bool  # the tables hold decimals, so 0.4 is 4/10 and not 2/5
    digits: int  # significant ones, of what must be rounded
    exact_digits: int = _MOST_EXACT_DIGITS  # a decimal with more is rounded
    kept: Mapping[Rational, int] = {}  # the denominator with which each result was found, and is used again
    has_amounts: bool = False  # chances are the weights of utilities

    @staticmethod
    def suiting(parts: Iterable[Step | Claim], wish: str, digits: int) -> "Numerals":
        """The notation for these steps or claims. The user's `wish` is auto, fraction or decimal."""
        parts = list(parts)
        numerals = Numerals._for_numbers(_numbers_of(parts, Detail.BRIEF), wish, digits)
        if numerals.in_decimals:  # the working may be large, and need not be unfolded to learn that
            return numerals
        numbers = _numbers_of(parts, Detail.KEY) or _numbers_of(parts, Detail.FULL)
        numerals = Numerals._for_numbers(numbers, wish, digits)
        if any(map(_has_amounts, parts)):  # 41.2 or 206/5, never 412/10
            all_end = wish == "auto" and all(map(_ends_as_a_decimal, numbers))
            amounts = {each: each.denominator for each in numbers if is_rational(each) and not -1 <= each <= 1}
            return numerals._replace(in_decimals=numerals.in_decimals or all_end, kept=amounts, has_amounts=True)
        return numerals._keeping_results(parts) if numerals.in_tenths and not numerals.in_decimals else numerals

    @staticmethod
    def _for_numbers(numbers: Sequence[Real], wish: str, digits: int) -> "Numerals":
        fractions = [number for number in numbers if is_rational(number)]
        terminating = [number.denominator for number in fractions if _power_of_ten(number.denominator)]
        in_tenths = 2 * len(terminating) >= len(fractions) and any(bottom % 5 == 0 for bottom in terminating)
        too_long = any(_is_too_long(number, in_tenths) for number in numbers)
        in_decimals = wish == "decimal" or (wish == "auto" and too_long)
        outgrown = any(map(_outgrows_decimals, fractions))
        exact_digits = _FEW_EXACT_DIGITS if outgrown else _MOST_EXACT_DIGITS
        return Numerals(in_decimals, in_tenths, max(digits, _LEAST_DIGITS), exact_digits)

    def _keeping_results(self, parts: Sequence[Step | Claim]) -> "Numerals":
        """So that 120/1000 is not 12/100 on the next line. A number that was used before it was found is a table's."""
        kept: dict[Rational, int] = {}
        used: set[Real] = set()
        for found in _mathematics_shown(parts, Detail.KEY):
            if isinstance(found, Equation) and not found.concludes:
                used.update(_numbers_in(Equation(found.sides[:-1])))
                result = self.equation(found).sides[-1]
                if isinstance(result, Ratio) and result.value not in used:
                    kept.setdefault(result.value, result.bottom)
        return self._replace(kept=kept)

    def step(self, step: Step) -> Step:
        """The same step in this notation, and so are its substeps when they are made."""

        def substeps() -> Iterator[Step]:
            return (self.step(substep) for substep in step.each_substep() if not substep.is_aside)

        claims = [self.claim(claim) for claim in step.claims]
        return replace(step, claims=claims, expand=substeps if step.expand else None)

    def claim(self, claim: Claim) -> Claim:
        return rewritten(claim, self)

    def equation(self, equation: Equation) -> Equation:
        sides: list[Expression] = []
        for side in equation.sides:
            sides.append(self._result(side, sides[-1]) if sides else self._expression(side))
        answer = equation.sides[-1]
        if len(sides) > 1 and has_rounded_number(sides[-2]) and _has_closed_form(answer):
            sides[-1] = _each_item(answer, self._as_decimal)  # no exact form can follow from rounded numbers
        elif equation.concludes and not self.in_decimals and not _is_rounded(answer):
            if len(sides) < 2 or not _is_arithmetic(sides[-2]):
                sides.pop()
            if not isinstance(answer, Vector) or not any(map(_is_long_closed_form, answer.items)):
                sides.append(_each_item(answer, self._lowest_terms))
            sides.append(_each_item(answer, self._as_decimal))
        elif equation.concludes and isinstance(answer, ClosedForm):
            sides.append(self._rounded(answer))
        # Two sides may now be written alike, as 1 / 3 and 1/3 are.
        distinct = [next(alike) for _, alike in groupby(sides, lambda side: TEXT.write(side).replace(" / ", "/"))]
        return equation._replace(sides=tuple(distinct))

    def _result(self, side: Expression, working: Expression) -> Expression:
        """A side that follows from the one before, over the denominator that its arithmetic gives."""
        if isinstance(side, Vector) and isinstance(working, Vector) and len(side.items) == len(working.items):
            return _rewritten_vector(
                side, lambda items: self.side_by_side(list(map(self._result, items, working.items)))
            )
        bottom = natural_denominator(working) if isinstance(working, Operation) else None
        if self.in_decimals or not isinstance(side, Fraction) or bottom is None or _is_whole(side):
            return self._expression(side)
        if bottom % side.denominator or bottom > max(_LARGEST_POWER_OF_TEN, side.denominator):
            return self._expression(side)
        return written_over(side, bottom)

    def _expression(self, expression: Expression) -> Expression:
        if isinstance(expression, Term | Digits):
            return expression
        if isinstance(expression, Ratio):
            return self._decimal(expression.value) if self.in_decimals else expression
        if isinstance(expression, Over):
            return expression._replace(body=self._expression(expression.body))
        if isinstance(expression, Call):
            is_z_score = expression.function == "Phi" and all(map(_ends_as_a_decimal, _numbers_in(expression)))
            numerals = self._replace(in_decimals=True) if is_z_score else self  # as the books' tables of Φ have it
            return call(expression.function, map(numerals._expression, expression.arguments))
        if isinstance(expression, Vector):
            return _rewritten_vector(expression, self.side_by_side)
        if isinstance(expression, Operation):
            if self.has_amounts and expression.sign == "+":
                expression = weights_as_shares(expression)
            written = Operation(expression.sign, tuple(map(self._expression, expression.operands)))
            if written.sign == "/":  # so that the denominators can be seen to cancel
                return written._replace(operands=tuple(sharing_a_denominator(list(written.operands))))
            return sum_sharing_a_denominator(written)
        return expression if is_formula(expression) else self._number(expression)

    def side_by_side(self, expressions: Sequence[Expression]) -> list[Expression]:
        """The items of a vector or a column, whose fractions share a denominator."""
        return sharing_a_denominator([self._expression(expression) for expression in shares_of_one(expressions)])

    def _as_decimal(self, number: Real) -> Expression:
        """A whole number is its own decimal."""
        return self._number(number) if is_rational(number) and number.denominator == 1 else self._rounded(number)

    def _lowest_terms(self, number: Real) -> Expression:
        return self._replace(in_tenths=False, kept={})._number(number)

    def _number(self, number: Real) -> Expression:
        if is_closed_form(number):
            return self._rounded(number) if _is_long_closed_form(number) else number
        if not is_rational(number) or self.in_decimals or fraction_width(number) > _WIDEST_FRACTION:
            return self._decimal(number)
        if number.denominator == 1:
            return number
        power = _power_of_ten(number.denominator) if self.in_tenths else None
        return written_over(number, self.kept.get(number) or power or number.denominator)

    def _decimal(self, number: Real) -> Expression:
        """Exact, if that is short."""
        if is_rational(number) and fraction_width(number) <= _WIDEST_FRACTION:
            exact = terminating_text(number)
            if exact and (number.denominator == 1 or len(exact.lstrip("-0.")) <= self.exact_digits):
                return Digits(exact if number.denominator == 1 else _decimal_text(Decimal(exact)), number)
        elif not is_rational(number):
            short = _significant(number, _MOST_EXACT_DIGITS).normalize()
            if len(short.as_tuple().digits) <= _SHORT_FLOAT_DIGITS:
                return Digits(_decimal_text(short), number)
        return self._rounded(number)

    def _rounded(self, number: Real) -> Expression:
        if is_infinite(number):
            return number
        rounded = _significant(number, self.digits)
        is_exact = Fraction(rounded) == number if not is_approximate(number) else close(rounded, number)
        return Digits(_decimal_text(rounded.normalize() if is_exact else rounded), number, not is_exact)


def _has_amounts(part: Step | Claim) -> bool:
    """Itself, or as arithmetic does on the working that is folded beneath it."""
    beneath = part.substeps(1) if isinstance(part, Step) and part.opens_at <= Detail.KEY else []
    return any(isinstance(each, Step | Tree) and each.has_amounts for each in (part, *beneath))


def _numbers_of(parts: Sequence[Step | Claim], detail: Detail) -> list[Real]:
    """Whole numbers look the same in any notation."""
    shown = _mathematics_shown(parts, detail)
    return [number for found in shown for number in _numbers_in(found) if not _is_whole(number)]


def _mathematics_shown(parts: Sequence[Step | Claim], detail: Detail) -> Iterator[Expression | Equation]:
    def claims(nodes: Iterable[Outline]) -> Iterator[Claim]:
        for node in nodes:
            yield from node.step.claims
            yield from claims(node.children)

    steps = [part for part in parts if isinstance(part, Step)]
    contents = [part for part in parts if not isinstance(part, Step)]
    for content in (*contents, *claims(outline(steps, detail))):
        yield from mathematics_in(content)


def _numbers_in(expression: Expression | Equation) -> Iterator[Real]:
    """The plain numbers, whose form is still to be chosen. An answer has no say in it."""
    inner: Sequence[Expression] = ()
    if isinstance(expression, Equation):
        inner = expression.sides[:-1] if expression.concludes else expression.sides
    elif isinstance(expression, Operation | Vector | Over | Call):
        inner = subexpressions(expression)
    elif not isinstance(expression, Term | Ratio | Digits | ClosedForm) and not is_formula(expression):
        yield expression
    for part in inner:
        yield from _numbers_in(part)


def _is_whole(number: Real) -> bool:
    return number.denominator == 1 if is_rational(number) else number in (0, 1)


def _ends_as_a_decimal(number: Real) -> bool:
    return is_rational(number) and terminating_text(number) is not None


def _is_rounded(expression: Expression) -> bool:
    return isinstance(expression, Digits) and expression.is_rounded


def _has_closed_form(answer: Expression) -> bool:
    return any(isinstance(item, ClosedForm) for item in (answer.items if isinstance(answer, Vector) else [answer]))


def _is_long_closed_form(expression: Expression) -> bool:
    return isinstance(expression, ClosedForm) and TEXT.write(expression).startswith("≈")


def _is_too_long(number: Real, in_tenths: bool) -> bool:
    if not is_rational(number):
        return True
    power = _power_of_ten(number.denominator) if in_tenths else None
    return power > _LARGEST_POWER_OF_TEN if power else number.denominator > _LARGEST_DENOMINATOR


def _outgrows_decimals(number: Fraction | int) -> bool:
    """Whether its decimal ends, but too late to be written whole."""
    power = _power_of_ten(number.denominator)
    return power is not None and abs(number * power) >= 10**_MOST_EXACT_DIGITS


def _power_of_ten(denominator: int) -> int | None:
    """The least one that the denominator divides, if it is not far too long to write."""
    for places in range(_WIDEST_FRACTION):
        power: int = 10**places
        if power % denominator == 0:
            return power
    return None


def _is_arithmetic(side: Expression) -> bool:
    """Whether it adds or multiplies fractions, so that its result deserves to be seen before it is reduced."""
    return isinstance(side, Operation) and natural_denominator(side) is not None


def _rewritten_vector(vector: Vector, rewrite: Callable[[Sequence[Expression]], Sequence[Expression]]) -> Vector:
    return Vector((*rewrite(vector.items[:_MOST_WRITTEN_ITEMS]), *vector.items[_MOST_WRITTEN_ITEMS:]))


def _each_item(answer: Expression, form: Callable[[Real], Expression]) -> Expression:
    if isinstance(answer, Vector):
        return _rewritten_vector(answer, lambda items: [_each_item(item, form) for item in items])
    if isinstance(answer, Ratio | Digits):
        return form(answer.value)
    return answer if isinstance(answer, Term | Operation | Over | Call) or is_formula(answer) else form(answer)


def _significant(number: Real, digits: int) -> Decimal:
    """Halves round up, as by hand."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
    if is_rational(number) and fraction_width(number) <= _WIDEST_FRACTION:
        return context.divide(number.numerator, number.denominator)
    return context.plus(Decimal(approximate(number)))


def _decimal_text(number: Decimal) -> str:
    last_place = number.adjusted() - len(number.as_tuple().digits) + 1
    is_plain = number == 0 or (last_place >= -_MOST_PLACES and number.adjusted() < _MOST_PLACES)
    return f"{number:f}" if is_plain else f"{number:e}"
