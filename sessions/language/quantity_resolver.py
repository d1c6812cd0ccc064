"""The quantities that typed arithmetic on variables means."""

import re
from abc import ABC, abstractmethod
from functools import cached_property, partial, reduce

import numpy as np

from probtui.core.base.function_table import BY_NAME, CONSTANTS, find_function
from probtui.core.base.numbers import Number
from probtui.core.base.words import lowered
from probtui.core.probability.conditional import Term
from probtui.core.probability.cpd import check_size
from probtui.core.probability.events import Event, truth_table
from probtui.core.probability.spans import has_wide_state
from probtui.core.probability.urn import Tally
from probtui.core.probability.variable import UTILITY, Variable
from probtui.sessions.language import counts, quantities, wide_quantities
from probtui.sessions.language.constants import ARITHMETIC, called_function, exact, unknown_function
from probtui.sessions.language.namer import Namer
from probtui.sessions.language.spellings import SIDE_BY_SIDE, complemented
from probtui.sessions.language.statistic_names import is_count
from probtui.sessions.language.syntax import LOGICAL, Node

_FOLDS = {"max": "max", "min": "min", "sum": "+"}  # functions that take their arguments two by two


class QuantityResolver(Namer, ABC):
    @abstractmethod
    def event(self, node: Node) -> Event:
        """Events compare quantities, and count as quantities in their turn."""

    @abstractmethod
    def term(self, node: Node) -> Term:
        """An event, or a bare variable."""

    @abstractmethod
    def with_powers(self, node: Node) -> Node:
        """Read again, if a `^` that the parser took for "and" is a power."""

    @cached_property
    def answered(self) -> dict[Node, Number]:
        """The values of the statistics within events, which whoever asks the question has to find first."""
        return {}

    def find_variable(self, node: Node) -> Variable | None:
        """A count of draws is a variable too."""
        variable = super().find_variable(node)
        return counts.read_tally(self, node) if not variable and is_count(node) else variable

    def indicator_sum(self, node: Node) -> Tally | None:
        """`(A=red) + (B=red) + …` as a count, which needs no table over all those draws."""
        if node.kind != "sum" or not self.names.hands or any(part.kind not in LOGICAL for part in node.parts):
            return None
        return counts.as_tally(self.names.hands, [self.event(part) for part in node.parts])

    def _mentions_variable(self, node: Node) -> bool:
        return any(self.find_variable(part) or self.term_in_one_word(part) for part in node.descendants())

    def continuous_variables(self, node: Node) -> list[Variable]:
        """Those that the node mentions. Within a statistic, which is just a number, none counts."""
        if not self.names.has_continuous:
            return []
        if variable := self.find_variable(node):
            return [variable] if variable.is_continuous and not self.is_parameter(node) else []
        if node.kind == "statistic":
            return []
        term = self.term_in_one_word(node)
        parts = (term or node).parts
        if node.kind in ("call", "index"):
            parts = parts[1:]
        return list(dict.fromkeys(variable for part in parts for variable in self.continuous_variables(part)))

    def quantity(self, node: Node) -> "quantities.Quantity":
        """An event counts as 1 where it holds and 0 elsewhere."""
        node = self.with_powers(node)
        if node.kind in ("number", "percent"):
            return quantities.Quantity.constant(exact(node))
        variable = self.find_variable(node) or self.indicator_sum(node)
        if node.kind == "statistic" and not variable:
            if node not in self.answered:
                raise node.error(f"{node.text} cannot stand here", "ask for it first, and type its value")
            return quantities.Quantity.constant(self.answered[node])
        if self.is_parameter(node):
            if node.text not in self.values:
                raise node.error(f"the parameter {node.text} needs a value here", f"give it one: let {node.text} = 1")
            return quantities.Quantity.constant(self.values[node.text])
        if variable and variable.truth is None:
            return _values_of(variable, node)
        if not variable and node.text in CONSTANTS and node.kind == "name" and not self.names.find_states(node.text):
            return quantities.Quantity.constant(CONSTANTS[node.text]())
        term = self.term_in_one_word(node)
        if term:
            return self.quantity(term)
        if variable or node.kind not in (*ARITHMETIC, "call"):
            return self._indicator(node)
        with node.blamed():
            return self._function(node) if node.kind == "call" else self._arithmetic(node)

    def term_in_one_word(self, node: Node) -> Node | None:
        """The arithmetic of `2X`, `2X[t]`, `X²`, `XY` or `k(X + 1)`, where that is no name in the model."""
        if node.kind == "index":
            return self._multiple_in_time(node)
        if node.kind == "call":
            return self._multiple_of_bracket(node)
        found = re.fullmatch(SIDE_BY_SIDE, node.text) if node.kind == "name" and " " not in node.text else None
        if not found or self.find_variable(node) or self.names.find_states(node.text) or self.is_parameter(node):
            return None
        names = [found["names"]] if self._is_operand(found["names"]) else list(found["names"])
        is_product = found["numeral"] or any(map(self.names.has_variable, names))
        if not names or not is_product or not all(map(self._is_operand, names)):
            return None
        factors = [node._replace(text=name) for name in names]
        if found["exponent"]:
            exponent = Node("number", lowered(found["exponent"]), node.span)
            factors[-1] = Node("power", "", node.span, (factors[-1], exponent))
        if found["numeral"]:
            factors.insert(0, Node("number", found["numeral"], node.span))
        return Node("product", "", node.span, tuple(factors)) if len(factors) > 1 else factors[0]

    def _is_operand(self, name: str) -> bool:
        """Side by side, each name has to be spelled exactly."""
        return name in self.parameters or self.names.has_variable(name)

    def _multiple_of_bracket(self, node: Node) -> Node | None:
        head, *arguments = node.parts
        is_function = find_function(head.text) or head.text.lower() in _FOLDS
        if is_function or [argument.kind for argument in arguments] != ["sum"]:
            return None
        return node._replace(kind="product") if self._is_operand(head.text) or self.term_in_one_word(head) else None

    def _multiple_in_time(self, node: Node) -> Node | None:
        name, *times = node.parts
        found = re.fullmatch(SIDE_BY_SIDE, name.text)
        if not found or not found["numeral"] or not found["names"] or found["exponent"] or self.find_variable(node):
            return None
        text = node.text[found.start("names") :]
        term = node._replace(text=text, parts=(name._replace(text=found["names"]), *times))
        number = Node("number", found["numeral"], node.span)
        return Node("product", "", node.span, (number, term)) if self.find_variable(term) else None

    def refuse_loose_coefficient(self, operation: Node) -> None:
        """`1/2X` and `2X^2` are each read in two ways. An operand in brackets reaches neither end of the operation."""
        if operation.kind not in ("power", "factorial", "/", "//", "mod"):
            return
        for part in operation.parts:
            term = self.term_in_one_word(part)
            if term and term.kind == "product" and not set(part.span).isdisjoint(operation.span):
                raise part.error(f"{part.text} may or may not belong together here", f"write ({part.text}), or use *")

    def _indicator(self, node: Node) -> "quantities.Quantity":
        is_name = node.kind in ("name", "string", "index") and not complemented(node.text)
        if is_name and not self.names.find_states(node.text):
            self.variable(node)  # for its error, if there is no such variable
        event = self.event(node)
        with node.blamed():
            check_size(event.variables)
        return quantities.Quantity(event.variables, truth_table(event, event.variables).astype(int).astype(object), 1)

    def _arithmetic(self, node: Node) -> "quantities.Quantity":
        first, *rest = node.parts
        for operation in (node, *rest):
            self.refuse_loose_coefficient(operation)
        result = self.quantity(first)
        if node.kind == "-":
            return result.negative()
        if node.kind == "factorial":
            return wide_quantities.applied(BY_NAME["factorial"].of, [result])
        for part in rest:
            if part.kind in ("/", "//", "mod"):
                result = wide_quantities.combined(part.kind, result, self.quantity(part.parts[0]))
            else:
                sign = {"sum": "+", "product": "*", "power": "power"}[node.kind]
                result = wide_quantities.combined(sign, result, self.quantity(part))
        return result

    def _function(self, node: Node) -> "quantities.Quantity":
        head, *arguments = node.parts
        name, function = head.text.lower(), called_function(node)
        if name in _FOLDS:
            operands = map(self.quantity, counts.spelled_out(arguments))
            return reduce(partial(wide_quantities.combined, _FOLDS[name]), operands)
        if not function:
            raise unknown_function(head)
        function.check_count(len(arguments))
        return wide_quantities.applied(function.of, [self.quantity(argument) for argument in arguments])


def _values_of(variable: Variable, node: Node) -> "quantities.Quantity":
    if variable.is_continuous:
        raise node.error(f"that needs discrete variables, and {variable.name} is continuous")
    if has_wide_state(variable):
        return wide_quantities.values_of(variable)
    if variable.states == UTILITY:
        raise node.error(f"{variable.name} is a utility, and makes no event", f"ask for E[{variable.name}] or EU(…)")
    if not quantities.is_numeric(variable):
        example = ", ".join(variable.states[:2])
        raise node.error(
            f"the states of {variable.name} are not numbers", f"list them: {variable.name} in {{{example}}}"
        )
    return quantities.Quantity.of([variable], np.array(quantities.state_values(variable.states), dtype=object))
