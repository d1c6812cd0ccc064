"""What comes next. Some signs have two meanings, and these tests tell them apart by where they stand."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.function_table import CONSTANTS, find_function
from probtui.core.base.numbers import NUMERAL
from probtui.core.base.words import SUPERSCRIPT_DIGITS
from probtui.sessions.language.reader import TokenReader
from probtui.sessions.language.statistic_names import STATISTICS, WITH_SQUARE_BRACKETS
from probtui.sessions.language.syntax import COMPARISONS, Node
from probtui.sessions.language.tokens import Token

CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_PROBABILITY = ("P", "Pr", "p", "pr", "PR", "Prob", "prob", "joint")
_ARITHMETIC_SIGNS = ("+", "-", "*", "/", "**", "^", "%", "(", ")")
_BARE_ENDINGS = ("to", "before", "overwrite", "update", "questions")  # words of a command, with no `=` after them
_FACTOR_CONSTANTS = ("e", "pi", "π")
_TIME_WORDS = ("t", "t-1", "+", "-", "..", "…")
_FIRST_GROUP, _LATER_GROUP = r"[1-9][0-9]{0,2}", r"[0-9]{3}(\.[0-9]+)?"  # of digits
_AFTER_AN_EVENT = (",", ")", "|", "given", "and", "or", "^", "⊥")


class _Context(NamedTuple):
    """What some signs mean depends on where they stand."""

    in_event: bool = False  # `^` is "and", and `<` compares
    in_list: bool = False  # a comma parts items, and never groups digits
    endings: Collection[str] = ()  # options and words of the command, at which a name of several words ends
    in_statistic: bool = False  # as in E[2^X] or E[3(X + 1)], where events are the exception


class Lookahead(TokenReader):
    def __init__(self, line: str, parameters: Collection[str]) -> None:
        """Parameters multiply by standing side by side, so their names have to be known."""
        super().__init__(line)
        self._parameters = parameters
        self._context = _Context()
        self._depth = 0

    @contextmanager
    def _within(
        self,
        in_event: bool | None = None,
        in_list: bool | None = None,
        endings: Collection[str] | None = None,
        in_statistic: bool | None = None,
    ) -> Iterator[None]:
        """One level deeper, in a context that differs in the ways given."""
        outer = self._context
        self._context = _Context(
            outer.in_event if in_event is None else in_event,
            outer.in_list if in_list is None else in_list,
            outer.endings if endings is None else endings,
            outer.in_statistic if in_statistic is None else in_statistic,
        )
        self._depth += 1
        limits.NESTING.check(self._depth // 2, span=(self.next.start, self.next.end))  # a bracket takes two levels
        yield
        self._depth -= 1
        self._context = outer

    def _opens_values(self, place: int) -> bool:
        """Whether the word `at` in that place is as in `at p=0.01`, and no part of a name such as `at home`."""
        if self.tokens[place].kind != "word" or place == 0 or self.ahead(place + 2).sign != "=":
            return False
        if self.ahead(place + 1).text not in self._parameters and self.tokens[place - 1].sign != ")":
            return False
        signs = [token.sign for token in self.tokens[:place]]
        return signs.count("(") == signs.count(")")

    def _at_likelihood(self) -> bool:
        """As in `Train likelihood <1, 4>`, where the `<` opens a list, but not in `Log likelihood < 3`."""
        if not self._context.in_event or not self.at("likelihood") or self.ahead().sign not in CLOSERS:
            return False
        rest = (token.sign for token in self.tokens[self.position + 2 :])
        return self.ahead().sign != "<" or next((sign for sign in rest if sign in (*COMPARISONS, "|")), "") == ">"

    def _at_juxtaposed_factor(self) -> bool:
        if self._context.in_statistic:
            return self.next.sign == "(" or self.at_statistic()
        if self._context.in_event:  # 2(X + 1) or (X - 1)(Y - 1)
            follows_factor = self.ahead(-1).kind == "number" or self.ahead(-1).sign == ")"
            return self.next.sign == "(" and follows_factor and self.touches()
        if self.next.text in self._context.endings and self.ahead().sign == "=":  # an option
            return False
        if self.next.kind == "number":  # 5! 47! or 342! 365^23
            return self.ahead(-1).text == "!" and self.ahead().text in ("!", "^", "**")
        return self.next.sign in ("(", "√") or self._at_probability() or self._at_parameter() or self._at_function()

    def _is_function(self, name: str) -> bool:
        """Whether a name that ends the next token is that of a function being called, or is e or π."""
        if name in self._parameters:
            return False
        if self._opens_statistic(name) or (name == "P" and self.ahead().sign == "("):
            return True
        is_called = self.ahead().sign == "(" and self.touches(1)
        return (is_called and find_function(name) is not None) or name in _FACTOR_CONSTANTS

    def at_statistic(self) -> bool:
        """As in `E[Sum]` or `Var(Sum)`. A parameter of that name still multiplies a bracket of arithmetic."""
        if self.next.kind != "word" or not self._opens_statistic(self.next.text):
            return False
        return self.next.text not in self._parameters or not self._brackets_hold_arithmetic()

    def _opens_statistic(self, name: str) -> bool:
        """Whether a name that ends the next token does. `E[3]` and `E[t-1]` are left to be a variable at a time."""
        if name not in STATISTICS:
            return False
        if self.ahead().sign != "[" or name not in WITH_SQUARE_BRACKETS:
            return self.ahead().sign == "("
        index = takewhile(lambda token: token.sign != "]", islice(self.tokens, self.position + 2, None))
        return not all(token.kind == "number" or token.text in _TIME_WORDS for token in index)

    def _at_function(self) -> bool:
        return not self._context.in_event and self.next.kind == "word" and self._is_function(self.next.text)

    def _at_coefficient(self) -> bool:
        """Whether the 2 of a word such as `2sqrt(3)` or `2pi` comes next. The word is first split."""
        token = self.next
        numeral = re.match(NUMERAL, token.text) if token.kind == "word" and not self._context.in_event else None
        if not numeral or not self._is_function(token.text[numeral.end() :]):
            return False
        name = token.text[numeral.end() :]
        if name == "e" and self.ahead().sign not in ("^", "**"):  # more likely an exponent that lacks its digits
            return False
        self._split_next([numeral[0], name])
        return True

    def _at_factorial(self) -> bool:
        """`!` right after an operand. Anywhere else it is "not", as it is in `X!in {…}`."""
        return self.next.text == "!" and self.next.kind == "symbol" and self.touches() and self.ahead().sign != "in"

    def _at_absolute_value(self) -> bool:
        """Where an operand has to come, a bar that has a partner opens |X - Y|."""
        if self.next.sign != "|":
            return False
        depth = 0
        for token in self.tokens[self.position + 1 :]:
            depth += {"(": 1, "[": 1, ")": -1, "]": -1}.get(token.sign, 0)
            if depth < 0 or (depth == 0 and token.sign == "|"):
                return depth == 0
        return False

    def _split_superscript(self) -> None:
        """`365²³` and `p²` are single words, as a name may be."""
        token = self.next
        base = token.text.rstrip(SUPERSCRIPT_DIGITS)
        if token.kind != "word" or base == token.text or token.text in self._parameters or self._context.in_event:
            return
        if base.isdecimal() or base in self._parameters:
            self._split_next([base, token.text.removeprefix(base)])

    def _at_superscript(self) -> bool:
        """As in (1/2)⁷, which is how the working prints a power."""
        return self.next.kind == "word" and self.touches() and not self.next.text.strip(SUPERSCRIPT_DIGITS)

    def names_a_number(self, token: Token) -> bool:
        return token.text in self._parameters or token.text in CONSTANTS

    def _touches_parameter(self) -> bool:
        return self.touches() and self.next.text in self._parameters

    def _at_power(self) -> bool:
        if self.next.sign != "^":
            return self.next.sign == "**"
        if self._context.in_statistic and self.touches() and self.touches(1):
            return self.ahead().text != "c"
        if self.ahead(-1).text == "e" and self.ahead().sign == "(" and self.touches() and self.touches(1):
            return True  # the books' e^(J x y)
        return not self._context.in_event or (self.touches() and self.touches(1) and self.ahead().kind == "number")

    def _at_percent(self, atom: Node) -> bool:
        """`%` is the remainder where an operand follows it, and otherwise hundredths."""
        if self.next.sign != "%":
            return False
        after = self.ahead()
        if after.sign in ("+", "-"):  # 7 % -2, but 70% - 10%
            is_signed_operand = not self.touches() and not self.touches(1) and self.touches(2)
            return not is_signed_operand and (atom.kind == "number" or not self._context.in_event)
        if atom.kind == "number" and self.touches() and not self.touches(1):  # 90% 0.7 and 10% X are no remainders
            return True
        if after.kind == "number":
            return False
        is_operand = after.sign == "(" or (after.kind in ("word", "string") and not after.sign)
        return not is_operand or (not self._context.in_event and (self.touches() or after.sign != "("))

    def _at_parameter(self) -> bool:
        """Whether a parameter comes next. A word such as `2p` or `pq` is first split into its factors."""
        token = self.next
        if self._context.in_event or token.kind != "word" or not self._parameters:
            return False
        if token.text in self._parameters:
            return True
        if self._is_function(token.text) and self.ahead().sign == "(":  # exp(…), though e, x and p be parameters
            return False
        numeral = re.match(NUMERAL, token.text)
        letters = token.text[numeral.end() :] if numeral else token.text
        names = [letters] if letters in self._parameters else list(letters)
        if token.sign or token.text in ("mod", "to", "vs") or not all(name in self._parameters for name in names):
            return False
        self._split_next([numeral[0], *names] if numeral else names)
        return True

    def _at_probability(self) -> bool:
        token = self.next
        is_new_belief = self._context.in_event and token.text in ("P'", "P′")  # as Jeffrey's rule is written
        if token.kind != "word" or not (token.text in _PROBABILITY or is_new_belief) or self.ahead().sign != "(":
            return False
        return token.text not in self._parameters or not self._brackets_hold_arithmetic()

    def _brackets_hold_arithmetic(self) -> bool:
        """With a parameter called p, `p(1 - p)` is a product."""
        for token in self.tokens[self.position + 1 :]:
            if token.sign == ")":
                break
            if not (token.kind == "number" or token.sign in _ARITHMETIC_SIGNS or token.text in self._parameters):
                return False
        return True

    def _ends_name(self) -> bool:
        token, context = self.next, self._context
        if token.sign or token.text == "mod" or self._at_probability() or self._at_likelihood():
            return True
        if self._at_superscript() or (context.in_statistic and self.at_statistic()):
            return True
        if self.ahead(-1).kind == "number" and (self._at_parameter() or self._at_function()):
            return True
        if self.ahead().sign == "=":
            return not context.in_event or token.text.lower() in context.endings
        return token.text in _BARE_ENDINGS and token.text in context.endings

    def _superscript_c_length(self) -> int:
        """In tokens, of the `^c` or TeX's `^{c}` that comes next and ends an event. Otherwise 0."""
        if not (self.at("^") and self.touches() and self.touches(1)):
            return 0
        for spelling in (["^", "c"], ["^", "{", "c", "}"]):
            after = self.ahead(len(spelling))
            is_spelled = all(self.ahead(at).text == text for at, text in enumerate(spelling))
            if is_spelled and (after.sign in _AFTER_AN_EVENT or after.kind == "end"):
                return len(spelling)
        return 0

    def _digit_groups_length(self, number: Node) -> int:
        """In tokens, of the groups that follow this number and belong to it. `10,000` is one, except in a list."""
        length = 0
        while self._at_digit_group(length) and re.fullmatch(_FIRST_GROUP, number.text):
            length += 2
        if length and self._context.in_list and self.ahead().text.startswith("0"):  # no item would be written 000
            raise ProbError(
                "in a list a comma parts the items, so digits cannot be grouped",
                "leave the comma out of the number",
                (number.span[0], self.ahead().end),
            )
        parts_fractions = length and self.ahead(-2).sign == self.ahead(length).sign == "/"  # the row 1/200,199/200
        return 0 if self._context.in_list or parts_fractions else length

    def _at_digit_group(self, distance: int) -> bool:
        comma, digits = self.ahead(distance), self.ahead(distance + 1)
        return (
            comma.sign == ","
            and self.touches(distance)
            and self.touches(distance + 1)
            and re.fullmatch(_LATER_GROUP, digits.text) is not None
        )
