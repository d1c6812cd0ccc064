"""`utility Joy := sqrt(Money) - 2 * (Ticket=buy)`: the numbers that a formula gives a utility or a potential."""

from contextlib import suppress

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.probability.factor import Factor
from probtui.core.probability.factor_node import AnyNode, FactorNode, refuse_unlisted
from probtui.core.probability.random_variables import Linear, RandomVariable
from probtui.core.probability.variable import world_count
from probtui.sessions.language.random_variables import RandomVariableReader
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.respelling import parsed_event
from probtui.sessions.language.syntax import Node

_MOST_IN_ONE_TABLE = 64  # payoffs; a sum with more is kept term by term, so that no table holds all its variables


def formula_node(old: AnyNode, expression: Node, formula: str, resolver: Resolver) -> AnyNode:
    """A node of the same name and kind."""
    name = old.name
    whole = RandomVariableReader(resolver, _no_question).number(expression)
    with expression.blamed():
        refuse_unlisted(whole.variables, f"the {old.role} {name}")
        try:
            terms = _terms(whole)
        except ProbError as error:
            if old.role == "utility" and ("has no value" in error.message or "divides by zero" in error.message):
                error.hint = f"a utility needs a number in every case; in utility {name}(…) = <…> one can be forbidden"
            raise
    return old.of_terms(name, whole.variables, terms, formula)


def with_formula(node: AnyNode, formula: str, resolver: Resolver) -> AnyNode:
    """After a change of names or states: tied to the formula if that still gives its numbers, and any new ones."""
    with suppress(ProbError):
        again = formula_node(node, parsed_event(formula), formula, resolver)
        again = node.of_terms(node.name, node.parents, again.terms, formula)
        if _agrees_with(again, node):
            return again
    return node.of_terms(node.name, node.parents, node.terms)


def _agrees_with(new: FactorNode, old: FactorNode) -> bool:
    """In every number that the old node has. They are compared term by term, where their terms correspond."""
    if any(variable not in old.parents for term in new.terms for variable in term.variables):
        return False
    if [term.variables for term in old.terms] == [term.variables for term in new.terms]:
        tables = [(before.values, after.values) for before, after in zip(old.terms, new.terms)]
    else:
        tables = [(old.entries, new.entries)]
    return all(was is None or was == now for before, after in tables for was, now in zip(before.flat, after.flat))


def _terms(whole: RandomVariable) -> list[Factor]:
    if world_count(whole.variables) <= _MOST_IN_ONE_TABLE:
        return [Factor(whole.variables, whole.in_every_world())]
    linear = Linear.of(whole)
    for term in linear.coefficients:
        limits.FORMULA_CASES.check(world_count(term.variables), "name parts of it first, as variables with :=")
    terms = [Factor(term.variables, term.in_every_world() * scale) for term, scale in linear.coefficients.items()]
    if linear.constant != 0:
        terms.append(Factor([], np.array(linear.constant, dtype=object)))
    return terms


def _no_question(node: Node) -> RandomVariable:
    raise node.error("this formula cannot hold a question", "ask it first, and type its value")
