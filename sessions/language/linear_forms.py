"""Reading typed arithmetic as a linear function of continuous variables."""

from collections.abc import Callable

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, quotient
from probtui.core.base.words import listed
from probtui.core.probability.continuous.linear import LinearForm, added
from probtui.sessions.language.quantity_resolver import QuantityResolver
from probtui.sessions.language.syntax import Node


class NotLinearError(ProbError):
    """Arithmetic on continuous variables that is no weighted sum of them."""


def linear_form(node: Node, resolver: QuantityResolver, number: Callable[[Node], Number]) -> LinearForm:
    """`number` gives the value of any part that has no continuous variable."""
    node = resolver.with_powers(node)
    if not resolver.continuous_variables(node):
        return LinearForm(number(node))
    if variable := resolver.find_variable(node):
        return LinearForm.of(variable)
    if term := resolver.term_in_one_word(node):
        return linear_form(term, resolver, number)
    if node.kind == "sum":
        return added(linear_form(part, resolver, number) for part in node.parts)
    if node.kind in ("+", "-"):
        return linear_form(node.parts[0], resolver, number).scaled(-1 if node.kind == "-" else 1)
    if node.kind == "product":
        return _multiple(node, resolver, number)
    raise _not_linear(node, resolver)


def _multiple(node: Node, resolver: QuantityResolver, number: Callable[[Node], Number]) -> LinearForm:
    """One linear form, multiplied and divided by numbers."""
    varying, *others = [part for part in node.parts if resolver.continuous_variables(part)]
    if varying.kind == "/":
        resolver.refuse_loose_coefficient(varying)
    if others or varying.kind == "/" or any(part.kind in ("//", "mod") for part in node.parts):
        raise _not_linear(node, resolver)
    form = linear_form(varying, resolver, number)
    for part in node.parts:
        if part.kind == "/":
            divisor = number(part.parts[0])
            if divisor == 0:
                raise part.error("this divides by zero")
            form = form.scaled(quotient(1, divisor))
        elif part is not varying:
            form = form.scaled(number(part))
    return form


def _not_linear(node: Node, resolver: QuantityResolver) -> NotLinearError:
    names = listed(variable.name for variable in resolver.continuous_variables(node))
    hint = "continuous variables may only be added, and multiplied by numbers"
    return NotLinearError(f"{node.text or 'that'} is not linear in {names}", hint, node.span)
