"""What can be said of continuous variables: that one was measured, or that a sum of them lies in an interval."""

from functools import partial

from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Number, difference, quotient, typed_text
from probtui.core.base.words import spelled
from probtui.core.probability.continuous.events import Between
from probtui.core.probability.continuous.linear import LinearForm, added
from probtui.core.probability.events import And, Event, Or
from probtui.core.probability.evidence import Measurement
from probtui.sessions.language.constants import Worked, calculate, named
from probtui.sessions.language.linear_forms import NotLinearError, linear_form
from probtui.sessions.language.quantity_resolver import QuantityResolver
from probtui.sessions.language.syntax import Node

Ends = tuple[bool, bool]  # whether an interval includes its low bound, and its high one

_RISING, _FALLING = {"<", "<="}, {">", ">="}
_INCLUSIVE = {"<=", ">="}


def measurement(node: Node, resolver: QuantityResolver) -> Measurement:
    """From `Cost=7`."""
    resolver.refuse_unnamed_value(node)
    left, right = node.parts
    form = _difference(left, right, resolver)
    weights = {variable: weight for variable, weight in form.weights.items() if weight != 0}
    if len(weights) != 1:
        hint = f"name the quantity first, as in `Total := {left.text}`, and give Total={right.text}"
        if resolver.continuous_variables(right):
            hint = f"name the difference first, as in `Gap := {left.text} - ({right.text})`, and give Gap=0"
        raise node.error(f"a measurement gives one variable its value, and {node.text} does not", hint)
    ((variable, weight),) = weights.items()
    with node.blamed():
        return Measurement(variable, quotient(difference(0, form.constant), weight))


def is_chain(node: Node, resolver: QuantityResolver) -> bool:
    """Whether an `and` is `low < quantity < high`, which is one interval."""
    signs = {part.kind for part in node.parts}
    if len(node.parts) != 2 or not (signs <= _RISING or signs <= _FALLING):
        return False
    first, second = node.parts
    low, middle, high = *first.parts, second.parts[1]
    has_fixed_ends = not resolver.continuous_variables(low) and not resolver.continuous_variables(high)
    return middle == second.parts[0] and has_fixed_ends and _within_bars(middle) is None


def interval(node: Node, resolver: QuantityResolver) -> Event:
    """From a comparison, a chain of two, or `X in 6..8`."""
    if node.kind == "and":
        return _chain(node, resolver)
    left, right = node.parts
    if node.kind == "in":
        is_interval = right.kind == "range" or right.text.startswith("[")
        if not is_interval or len(right.parts) != 2:
            raise _has_no_probability(node, resolver)
        return _between(left, right.parts[0], right.parts[1], resolver, node.text, (True, True))
    if node.kind not in _RISING | _FALLING:
        raise _has_no_probability(node, resolver)
    text = f"{left.text} {node.kind} {right.text}"
    less, more = (left, right) if node.kind in _RISING else (right, left)
    includes = (node.kind in _INCLUSIVE, node.kind in _INCLUSIVE)
    if extreme := _of_extreme(node, less, more, resolver):
        return extreme
    if _within_bars(less) or _within_bars(more):
        return _distance(less, more, resolver, text, includes)
    if not resolver.continuous_variables(more):
        return _between(less, None, more, resolver, text, includes)
    if not resolver.continuous_variables(less):
        return _between(more, less, None, resolver, text, includes)
    return _event(_difference(more, less, resolver), 0, None, text, includes)


def _chain(node: Node, resolver: QuantityResolver) -> Between:
    first, second = node.parts
    start, middle, end = *first.parts, second.parts[1]
    includes_start, includes_end = first.kind in _INCLUSIVE, second.kind in _INCLUSIVE
    if first.kind in _RISING:
        return _between(middle, start, end, resolver, node.text, (includes_start, includes_end))
    return _between(middle, end, start, resolver, node.text, (includes_end, includes_start))


def _between(
    middle: Node, low: Node | None, high: Node | None, resolver: QuantityResolver, text: str, includes: Ends
) -> Between:
    form = _form(middle, resolver)
    least, most = (_number(resolver, end) if end else None for end in (low, high))
    return _event(form, least, most, text, includes)


def _of_extreme(node: Node, less: Node, more: Node, resolver: QuantityResolver) -> Event | None:
    """min(X, Y) > a says that both are above a, and min(X, Y) < a that either is below it. max is the other way."""
    for side, speaks_of_all in ((less, "max"), (more, "min")):
        name = side.parts[0].text.lower() if side.kind == "call" else ""
        operands = side.parts[1:]
        if name in ("min", "max") and operands and all(map(resolver.continuous_variables, operands)):
            each = (tuple(operand if part is side else part for part in node.parts) for operand in operands)
            events = [interval(node._replace(parts=parts), resolver) for parts in each]
            return And(events) if name == speaks_of_all else Or(events)
    return None


def _distance(less: Node, more: Node, resolver: QuantityResolver, text: str, includes: Ends) -> Event:
    """|form| < radius, or radius < |form|."""
    if inside := _within_bars(less):
        radius = _number(resolver, more)
        return _event(_form(inside, resolver), difference(0, radius), radius, text, includes)
    inside = _within_bars(more) or more
    form, radius = _form(inside, resolver), _number(resolver, less)
    least = difference(0, radius)
    or_equal = "=" if any(includes) else ""
    below = _event(form, None, least, f"{inside.text} <{or_equal} {typed_text(least)}", includes)
    return Or([below, _event(form, radius, None, f"{inside.text} >{or_equal} {less.text}", includes)])


def _within_bars(node: Node) -> Node | None:
    """What `abs(…)` is taken of."""
    is_absolute = node.kind == "call" and node.parts[0].text.lower() == "abs" and len(node.parts[1:]) == 1
    return node.parts[1] if is_absolute else None


def _event(form: LinearForm, low: Number | None, high: Number | None, text: str, includes: Ends) -> Between:
    variables = list(form.weights)
    return Between(variables, form.over(variables), low, high, text, includes)


def _form(node: Node, resolver: QuantityResolver) -> LinearForm:
    return linear_form(node, resolver, partial(_number, resolver))


def _difference(left: Node, right: Node, resolver: QuantityResolver) -> LinearForm:
    return added([_form(left, resolver), _form(right, resolver).scaled(-1)])


def _number(resolver: QuantityResolver, node: Node) -> Number:
    def leaf(part: Node) -> Worked:
        if part in resolver.answered:
            return Worked.of(resolver.answered[part])
        variable = None if part.text in resolver.parameters else resolver.find_variable(part)
        if variable:
            raise NotLinearError(
                f"a number is needed here, and {variable.name} is a variable",
                "compare a sum of continuous variables with a number, and give each discrete case by itself",
                part.span,
            )
        term = resolver.term_in_one_word(part)
        return calculate(term, leaf) if term else named(part, resolver.parameters)

    for part in node.descendants():
        resolver.refuse_loose_coefficient(part)
    return calculate(node, leaf).value


def _has_no_probability(node: Node, resolver: QuantityResolver) -> ProbError:
    name = spelled(resolver.continuous_variables(node)[0].name)
    return node.error(
        f"{name} is continuous, so one value has a density but no probability",
        f"ask about an interval, as in P(0 < {name} < 1); a measurement such as {name}=0.5 stands alone after the bar",
    )
