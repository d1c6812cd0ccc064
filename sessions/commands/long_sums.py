"""`Total := A + B + …`, where one table over all the terms would be too large."""

from probtui.core.base import limits
from probtui.core.base.errors import TooLargeError
from probtui.core.models.running_sum import Addend, RunningSum, partial_sums, sum_states
from probtui.core.probability.spans import is_open
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node

_FEWEST_TERMS = 3  # two would make the very table that is to be avoided


def long_sum(resolver: Resolver, name: str, node: Node) -> RunningSum | None:
    """None, unless the node is a sum of terms that share no variable, and is too large for one table."""
    is_call = node.kind == "call" and node.parts[0].text.lower() == "sum"
    terms = node.parts[1:] if is_call else node.parts
    if not (is_call or node.kind == "sum") or len(terms) < _FEWEST_TERMS or resolver.find_variable(node):
        return None
    quantities = [resolver.quantity(term) for term in terms]
    parents = [variable for quantity in quantities for variable in quantity.variables]
    if any(map(is_open, parents)):
        return None
    if len(set(parents)) < len(parents) or any(quantity.irrational_count for quantity in quantities):
        return None
    addends = [Addend([parents.index(variable) for variable in each.variables], each.values) for each in quantities]
    try:
        states = sum_states(partial_sums(addends)[-1])
    except TooLargeError:
        if world_count(parents) > limits.TABLE_CELLS.most:
            raise
        return None
    if world_count(parents) * len(states) <= limits.TABLE_CELLS.most:
        return None
    return RunningSum(Variable(name, states).checked(), parents, addends)
