"""`^` in an event is "and", as in a^b, or a power, as in 2^X > 4. Only the model's names can tell which."""

import re
from itertools import pairwise

from probtui.core.base.function_table import CONSTANTS
from probtui.core.probability.spans import is_open
from probtui.sessions.language import quantities
from probtui.sessions.language.constants import ARITHMETIC, called_function
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.quantity_resolver import QuantityResolver
from probtui.sessions.language.syntax import COMPARISONS, LOGICAL, Node

_TIGHT_CARET = r"(?P<closed>\)*)\^\(*"  # all that stands between two operands


def with_powers(node: Node, resolver: QuantityResolver) -> Node:
    """The parser has taken each `^` before a name for "and". One that touches a number is read again, as `**`."""
    if node.kind != "and" or "^" not in node.text:
        return node
    start, text = node.span[0], node.text
    for before, after in reversed(list(pairwise(node.parts))):
        if after.kind == "^c":
            after = Node("name", after.text[1:], (after.span[0] + 1, after.span[1]))
        gap = re.fullmatch(_TIGHT_CARET, text[before.span[1] - start : after.span[0] - start])
        if not gap:
            continue
        ends_in_number = before.kind in COMPARISONS and (not gap["closed"] or before.text.endswith(")"))
        if _is_number(before, resolver) or (ends_in_number and _is_number(after, resolver)):
            place = text.index("^", before.span[1] - start)
            text = f"{text[:place]}**{text[place + 1 :]}"
    return node if text == node.text else Parser(" " * start + text, resolver.parameters).event()


def refuse_power_of_event(comparison: Node, resolver: QuantityResolver) -> None:
    """The parser has taken each `^` before a numeral for a power. In `rain^1<X` it hardly is one."""
    first = comparison.parts[0]
    while first.kind in ("sum", "product"):
        first = first.parts[0]
    if first.kind != "power" or "^" not in first.text or first.parts[0].kind == "number":
        return
    base = first.parts[0]
    variable = resolver.any_variable(base)
    is_named_event = variable.truth is not None if variable else resolver.names.find_states(base.text)
    if base.kind in LOGICAL or (is_named_event and not resolver.is_parameter(base)):
        raise first.error("this `^` could mean and, or a power", "write `and`, or `**`")


def _is_number(node: Node, resolver: QuantityResolver) -> bool:
    """Whether it is a number, and cannot be an event."""
    if node.kind != "number" and resolver.names.find_states(node.text):
        return False
    variable = resolver.any_variable(node)
    if variable and variable.truth is not None:
        return False
    if resolver.is_parameter(node):
        return True
    if variable:
        return variable.is_continuous or is_open(variable) or quantities.is_numeric(variable)
    if node.kind in ("+", "-"):
        return _is_number(node.parts[0], resolver)
    if term := resolver.term_in_one_word(node):
        return any(_is_number(part, resolver) for part in term.parts)
    return node.kind in ARITHMETIC or node.text in CONSTANTS or called_function(node) is not None
