"""`Hearts := count(hearts)`, and what must hold of draws after any edit."""

import numpy as np

from probtui.core.base.errors import ProbError
from probtui.core.base.words import printable
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.draws import MOST_PLAIN_CELLS, CountTable, DrawTable, OfDraws, hand_with
from probtui.core.probability.urn import Tally, names_text
from probtui.core.probability.variable import Variable, world_count
from probtui.sessions.language.function_values import Values
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.statistic_names import is_count
from probtui.sessions.language.syntax import Node


def count_table(resolver: Resolver, network: BayesNet, name: str, expression: Node, formula: str) -> CountTable | None:
    """None unless the expression counts draws. A variable keeps its declared states if the values are among them."""
    nodes = list(expression.descendants()) if resolver.names.hands else []
    if not any(is_count(node) or resolver.indicator_sum(node) for node in nodes):
        return None
    values = Values.of(resolver, expression)
    for node in filter(is_count, nodes):  # in the one spelling that a renaming knows
        tally = resolver.find_variable(node)
        formula = formula.replace(node.text, tally.name) if isinstance(tally, Tally) else formula
    old = network.tables.get(name)
    places = values.places_in(old.variable) if old and not isinstance(old, CountTable) else None
    variable = old.variable if old and places else Variable(name, values.states).checked()
    outcomes = np.array(places)[values.outcomes] if places else values.outcomes
    return CountTable(variable, values.parents, outcomes, printable(formula))


def without_draw(network: BayesNet, variable: Variable) -> BayesNet | None:
    """With one draw fewer from the same urn. None unless it is a draw on which only later draws depend."""
    hand = hand_with(network.names.hands, variable)
    if not hand or not all(network[child].variable in hand.draws for child in network.children_of(variable.name)):
        return None
    fewer = hand._replace(draws=tuple(draw for draw in hand.draws if draw != variable))
    tables = {draw.name: DrawTable(fewer, position) for position, draw in enumerate(fewer.draws)}
    return network.replacing(tables).without_leaf(variable.name)


def refuse_broken_hands(before: BayesNet, after: BayesNet) -> None:
    """Draws stand or fall together. A few may become ordinary tables, but many would be too large for that."""
    hands = after.names.hands
    for table in after:
        was_wide = table.name in before and before[table.name].is_wide
        if was_wide and not isinstance(table, OfDraws) and world_count(table.parents) > MOST_PLAIN_CELLS:
            raise ProbError(
                f"{table.name} would then need a row for every order of the draws",
                "type the draw(…) line again instead",
            )
        if not table.is_wide:
            continue
        needed = [table.variable] if isinstance(table, DrawTable) else []
        if isinstance(table, CountTable):
            needed = [draw for tally in table.tallies for draw in tally.draws]
        for draw in needed:
            if hand_with(hands, draw) is None:
                old = hand_with(before.names.hands, draw)
                draws = names_text(old.draws if old else [draw])
                raise ProbError(
                    f"{draws} are drawn from one urn, and {table.name} could not be worked out after that",
                    "type the draw(…) line again, as it should be",
                )
