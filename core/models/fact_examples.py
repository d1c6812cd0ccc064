"""Whole distributions that agree with some facts, to show that a value is possible."""

from fractions import Fraction

from probtui.core.base.algebra.algebraic_numbers import Algebraic
from probtui.core.base.algebra.cylindrical_decomposition import Share
from probtui.core.base.numbers import Real
from probtui.core.models.fact_solutions import Part
from probtui.core.models.fact_statements import Comparison, Fact, Product
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Conditional

Weights = list[Real]  # one for each world


def example(facts: Facts, query: Conditional) -> Weights | None:
    """One in which the query's evidence is possible."""
    possible = Comparison((Product(Fraction(1), (Conditional(query.evidence),)),), ">", (Product(Fraction(0)),))
    return _any(facts.plus(possible) if query.evidence else facts)


def reaching(facts: Facts, query: Conditional, value: Algebraic) -> Weights | None:
    """One that gives the query a value at the end of a span."""
    if value.rational is not None:
        return _any(facts.plus(Fact(query, value.rational)))
    top, bottom = facts.space.quotient(query)
    with facts.solutions.working():
        for part in facts.solutions.linear_parts:
            cone = part.system.cone
            for bound in () if part.end else cone.bounds(top, bottom) or ():
                if bound.at(part.x) == value and cone.reaches(top, bottom, bound):
                    return _weights(part, cone.where(top, bottom, bound).allowing(bottom).point())
    return None


def extremes(facts: Facts, query: Conditional) -> list[Weights]:
    """For linear facts: weights that make the answer least, and greatest. They may only be a limit of solutions."""
    cone, (top, bottom) = facts.solutions.system.cone, facts.space.quotient(query)
    with facts.solutions.working():
        return [[weight.fraction for weight in cone.extreme(top, bottom, direction)] for direction in (1, -1)]


def value_in(facts: Facts, part: Part, query: Conditional) -> Real | None:
    """The query's value among the solutions of one part, if it has just one."""
    with facts.solutions.working():
        bounds = part.system.cone.bounds(*facts.space.quotient(query))
        if bounds and bounds[0] == bounds[1]:
            return bounds[0].at(part.x).number
    return None


def _any(facts: Facts) -> Weights | None:
    with facts.solutions.working():
        part = facts.solutions.one_part
        return _weights(part, part.system.cone.point()) if part else None
    return None


def _weights(part: Part, point: list[Share]) -> Weights:
    return [weight.at(part.x).number for weight in point]
