"""The random variable that a typed expression means, as in E[2X + max(Red, Blue)]."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from probtui.core.base import limits
from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.function_table import BY_NAME, CONSTANTS, find_function, power
from probtui.core.base.numbers import Number, quotient, read_number
from probtui.core.base.words import listed, lowered, printable, spelled
from probtui.core.probability.events import Event
from probtui.core.probability.random_variables import (
    Combination,
    Constant,
    Extreme,
    Function,
    Indicator,
    Power,
    Product,
    RandomVariable,
    RealValue,
    State,
    Sum,
    Value,
    product_of,
)
from probtui.core.probability.spans import has_wide_state
from probtui.core.probability.variable import Variable
from probtui.sessions.language.constants import WHOLE_DIVISIONS, called_function, constant, is_constant, whole
from probtui.sessions.language.counts import spelled_out
from probtui.sessions.language.quantities import state_values
from probtui.sessions.language.quantity_resolver import QuantityResolver
from probtui.sessions.language.spellings import SIDE_BY_SIDE
from probtui.sessions.language.statistic_names import is_statistic
from probtui.sessions.language.syntax import LOGICAL, Node, is_sequence

_RULE_OUT = "rule that case out after the bar"
_NAMED_STATES = 3  # in the refusal of states that are no numbers


class RandomVariableReader:
    def __init__(
        self,
        resolver: QuantityResolver,
        question: Callable[[Node], RandomVariable],
        formulas: Mapping[str, Node] = {},
        defined: Callable[[Variable], RandomVariable | None] = lambda variable: None,
    ) -> None:
        """`question` gives the meaning of an E[…] or a P(…) within the expression."""
        self._resolver = resolver
        self._question = question
        self._formulas = formulas  # of the functions that have wide states, whose means come from their parts
        self._defined = defined  # a name that stands for a function of other variables, as a utility's does

    def outcome(self, node: Node) -> RandomVariable:
        """As `number`, but a variable's states may be anything."""
        variable = self._resolver.any_variable(node) if node.text not in self._resolver.parameters else None
        return State(variable) if variable else self.number(node)

    def number(self, node: Node) -> RandomVariable:
        node = self._resolver.with_powers(node)
        if node.kind in ("sum", "product", "power", "call"):
            self._resolver.refuse_unnamed_value(node)
        with node.blamed():
            part = self._named(node) or self._composed(node)
            return part if part.variables else Constant(_text(node), part.at({}))

    def _named(self, node: Node) -> RandomVariable | None:
        """A parameter, a constant such as e, or a variable."""
        variable = self._resolver.find_variable(node) if node.kind != "number" else None
        if self._resolver.is_parameter(node):
            return Constant(node.text, self._resolver.parameters[node.text])
        if node.kind == "name" and node.text in CONSTANTS and not self._resolver.any_variable(node):
            return Constant(node.text, CONSTANTS[node.text]())
        if variable and has_wide_state(variable) and variable.name in self._formulas:
            defined = Sum([self.number(self._formulas[variable.name])], spelled(variable.name))
            defined.is_loose = False
            return defined
        if variable:
            return self._defined(variable) or _value(variable)
        return None

    def _composed(self, node: Node) -> RandomVariable:
        if is_constant(node):
            return Constant(_text(node), constant(node))
        if node.kind == "statistic" and _is_indicator(node):
            return self._indicator(node.parts[1].parts[0])
        if node.is_query or is_statistic(node):
            return self._question(node)
        return self._operation(node)

    def _operation(self, node: Node) -> RandomVariable:
        match node.kind:
            case "+":
                return self.number(node.parts[0])
            case "-":
                return Product([Constant("-1", -1), self.number(node.parts[0])], _text(node))
            case "sum":
                return Sum([self.number(part) for part in node.parts], _text(node))
            case "product":
                return self._product(node)
            case "power":
                return self._power(node)
            case "factorial":
                self._resolver.refuse_loose_coefficient(node)
                return self._applied(node, BY_NAME["factorial"].of, node.parts)
        factors = self._side_by_side(node)
        if factors:
            return Product(factors, _text(node)) if len(factors) > 1 else factors[0]
        return self._call(node) if node.kind == "call" else self._indicator(node)

    def _indicator(self, node: Node) -> RandomVariable:
        term = self._resolver.term(node)
        if not isinstance(term, Event):
            return _value(term)
        return Indicator(_text(node), term, is_loose=node.kind in LOGICAL)

    def _product(self, node: Node) -> RandomVariable:
        factors: list[RandomVariable] = []
        for part in node.parts:
            if part.kind == "/":
                factors.append(self._reciprocal(part))
            elif part.kind in WHOLE_DIVISIONS:
                operands = [product_of(factors), self.number(part.parts[0])]
                text = node.text[: part.span[1] - node.span[0]]
                factors = [Combination(text, _checked(text, _of_two(WHOLE_DIVISIONS[part.kind])), operands)]
            else:
                factors.append(self.number(part))
        return Product(factors, _text(node)) if len(factors) > 1 else factors[0]

    def _reciprocal(self, division: Node) -> RandomVariable:
        (node,) = division.parts
        if node.span[1] == division.span[1] and not self._named(node) and len(self._side_by_side(node)) > 1:
            raise node.error("not all of this need be below the fraction's line", f"write /({node.text}), or use *")
        divisor = self.number(node)
        text = f"1/({divisor.text})" if isinstance(divisor, Product) else f"1/{divisor.as_factor}"
        return Combination(text, _checked(text, lambda values: quotient(1, values[0])), [divisor])

    def _power(self, node: Node) -> RandomVariable:
        """In 2X^2, only X is squared."""
        base_node, exponent = node.parts[0], self.number(node.parts[1])
        is_bare = base_node.span[0] == node.span[0] and not self._named(base_node)
        factors = self._side_by_side(base_node) if is_bare else []
        *others, base = factors or [self.number(base_node)]
        if "**" not in node.text and base.as_event and exponent.as_event:
            raise node.error("^ could be a power here, or mean and", "write ** or `and`")
        if others:
            return Product([*others, _raised(base, exponent, f"{base.as_factor}^{exponent.as_factor}")], _text(node))
        return _raised(base, exponent, _text(node))

    def _call(self, node: Node) -> RandomVariable:
        head, *arguments = node.parts
        if head.text.lower() == "sum":
            return Sum([self.number(item) for argument in arguments for item in self._series(argument)], _text(node))
        function = called_function(node)
        if not function:
            return Constant(node.text, constant(node))  # for its error
        function.check_count(len(arguments))
        if function.name not in ("max", "min"):
            return self._applied(node, function.of, arguments)
        operands = [self.number(item) for argument in arguments for item in self._series(argument)]
        return Extreme(_text(node), function.of, operands, is_largest=function.name == "max")

    def _series(self, node: Node) -> list[Node]:
        """`X[1..3]` is X[1], X[2], X[3], and `X1..X3` is X1, X2, X3."""
        if node.kind != "index" or not is_sequence(node) or len(node.parts[1].parts) == 1:
            return list(spelled_out([node]))
        first, last = (whole(bound, "a time") for bound in node.parts[1].parts)
        if last < first:
            raise node.error(f"{node.text} ends before it starts")
        limits.SERIES_TERMS.check(last - first + 1)
        return [Node("name", f"{node.parts[0].text}[{time}]", node.span) for time in range(first, last + 1)]

    def _applied(self, node: Node, function: Function, arguments: Sequence[Node]) -> RandomVariable:
        operands = [self.number(argument) for argument in arguments]
        return Combination(_text(node), _checked(_text(node), function), operands)

    def _side_by_side(self, node: Node) -> list[RandomVariable]:
        """The factors of `2X`, `XY`, `X²` or `p(X + 1)`, where that is no name in the model. Otherwise none."""
        if node.kind == "call":
            head, *arguments = node.parts
            if len(arguments) != 1 or find_function(head.text) or head.text.lower() == "sum":
                return []
            named = self._named(head)
            before = [named] if named else self._side_by_side(head)
            return [*before, self.number(arguments[0])] if before else []
        found = re.fullmatch(SIDE_BY_SIDE, node.text)
        if node.kind not in ("name", "index") or not found or self._resolver.names.find_states(node.text):
            return []
        names = self._names_in(node._replace(kind="name", text=found["names"]))
        if not names:
            return []
        if found["exponent"]:
            digits = lowered(found["exponent"])
            names[-1] = _raised(names[-1], Constant(digits, read_number(digits)), names[-1].text + found["exponent"])
        return [Constant(found["numeral"], read_number(found["numeral"])), *names] if found["numeral"] else names

    def _names_in(self, node: Node) -> list[RandomVariable]:
        """One name, or several that are words apart or single letters. Of several, each has to be spelled exactly."""
        named = self._named(node)
        if named:
            return [named]
        words = node.text.split() if " " in node.text else list(node.text)
        found = [self._named(node._replace(text=word)) for word in words]
        exact = [part for part, word in zip(found, words) if part and part.text == word]
        return exact if len(exact) == len(words) else []


def _value(variable: Variable) -> RandomVariable:
    """True counts as 1, and false as 0."""
    if variable.is_continuous:
        return RealValue(variable)
    if variable.truth is not None:
        return Value(variable, [int(state == variable.truth) for state in range(variable.size)])
    if has_wide_state(variable):  # a wide state's 0 only keeps its place: `Value` never gives it out
        return Value(variable, [number or 0 for number in state_values(variable.states)])
    numbers = [number for number in state_values(variable.states) if number is not None]
    if len(numbers) < variable.size:
        name, states = spelled(variable.name), listed(variable.states, most=_NAMED_STATES)
        raise ProbError(
            f"the states of {variable.name} are not numbers: it has {states}",
            f"an event counts as 0 or 1, as in 3 * ({name}={spelled(variable.states[0])})",
        )
    return Value(variable, numbers)


def _is_indicator(node: Node) -> bool:
    """`I(X > 3)` has no second side, so it is no mutual information."""
    return node.parts[0].text == "I" and [len(side.parts) for side in node.parts[1:]] == [1, 0]


def _raised(base: RandomVariable, exponent: RandomVariable, text: str) -> RandomVariable:
    if not exponent.variables and exponent.at({}) == 2:
        return Product([base, base])
    return Power(text, _checked(text, _of_two(power)), [base, exponent])


def _of_two(operation: Callable[[Number, Number], Number]) -> Function:
    return lambda values: operation(*values)


def _checked(text: str, function: Function) -> Function:
    """With errors that name the expression, since the value at fault was never typed."""

    def checked(values: Sequence[Number]) -> Number:
        try:
            return function([Fraction(value) if isinstance(value, int) else value for value in values])
        except ZeroDivisionError:
            raise ProbError(f"{text} divides by zero in a case that can occur", _RULE_OUT) from None
        except TooLargeError:
            raise
        except ProbError as error:
            raise ProbError(f"{text} has no value in a case that can occur: {error.message}", _RULE_OUT) from None

    return checked


def _text(node: Node) -> str:
    return printable(node.text)
