"""`P(Red + Blue)` and `E[X | X + Y]`: an expression is a `:=` variable for one line, with its own text for a name."""

from contextlib import suppress
from functools import partial

from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.base.words import Verbatim
from probtui.core.document.answers import Numbers
from probtui.core.methods.statistics import ask_law
from probtui.core.models.bayes_net import NetworkModel, drawn_network
from probtui.core.models.temporal import TemporalModel
from probtui.core.probability.random_variables import RandomVariable
from probtui.sessions.commands.command import Outcome, Runnable
from probtui.sessions.commands.context import CommandContext
from probtui.sessions.commands.editing.functions import Function
from probtui.sessions.commands.using import Using
from probtui.sessions.language.random_variables import RandomVariableReader
from probtui.sessions.language.resolver import BareQuantityError
from probtui.sessions.language.syntax import Node

_MOST_CONVOLVED_TERMS = 5  # each meets every value of the sum so far


def run_with_quantity(
    question: Runnable, context: CommandContext, refusal: BareQuantityError, asked: Node, using: Using
) -> Outcome:
    """The refusal stands where the model cannot simply gain a table."""
    before, node = context.state, refusal.node
    model = before.model
    if not isinstance(model, NetworkModel) or isinstance(model, TemporalModel) or model.names.has_open:
        raise refusal
    name = Node("string", Verbatim(node.text), node.span)
    # A continuous variable is declared before its formula is read, so the formula must not read as its name.
    formula = node._replace(text=f"({node.text})") if context.resolver.continuous_variables(node) else node
    try:
        extended = Function(name, formula, node.text).run(context.supposing(before)).state
    except TooLargeError:
        if using.method or not _asks_for_law(context, asked, node):
            raise
        return Outcome(_law_by_parts(context, asked, using))
    if extended is None or name.text in model.network or name.text not in drawn_network(extended.model):
        raise refusal
    parents = drawn_network(extended.model)[name.text].parents
    if node.kind != "call" and all(parent.truth is not None for parent in parents):  # a + b may well mean `a or b`
        raise refusal
    context.start_over(extended)
    outcome = question.run(context)
    context.queries.clear()  # the panes have no such variable, so they do not follow the line
    return outcome


def _asks_for_law(context: CommandContext, asked: Node, quantity: Node) -> bool:
    """Whether the line is P(quantity | events), and the quantity has a few terms, with fractions for values."""
    terms = quantity.parts if quantity.kind == "sum" else [quantity]
    if asked.kind != "probability" or asked.parts[0].parts != (quantity,) or len(terms) > _MOST_CONVOLVED_TERMS:
        return False
    with suppress(ProbError):
        has_bare_condition = bool(context.conditions.given(asked.parts[1].parts, bare=True).columns)
        return not has_bare_condition and not any(context.resolver.quantity(term).irrational_count for term in terms)
    return False


def _law_by_parts(context: CommandContext, asked: Node, using: Using) -> Numbers:
    """The quantity's own table would be too large, so it is found as it is for an expectation."""

    def refuse(part: Node) -> RandomVariable:
        raise part.error(f"{part.text} cannot stand in so large a quantity", "ask it alone, and type its value here")

    (node,), conditions = asked.parts[0].parts, asked.parts[1].parts
    quantity = RandomVariableReader(context.resolver, refuse).number(node)
    given = context.given(conditions, about=quantity.variables)
    with node.blamed():
        return ask_law(context.state.model, quantity, given, context.mode, partial(using.ask, context))
