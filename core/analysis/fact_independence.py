"""Whether facts settle an independence, though they leave its probabilities open."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from probtui.core.base.errors import ProbError
from probtui.core.models.fact_constraints import constraints
from probtui.core.models.fact_solutions import EFFORT
from probtui.core.models.fact_statements import Comparison, Independent, Product
from probtui.core.models.facts import Facts
from probtui.core.probability.conditional import Conditional

_MOST_TESTED_PRODUCTS = 16  # each takes two searches


def is_stated(facts: Facts, claim: Independent) -> bool:
    """Whether each of its products is one that an independence among the facts states."""
    independences = [fact for fact in facts.facts if isinstance(fact, Independent)]
    stated = [form for fact in independences for each in constraints(facts.space, fact) for form in each.forms]
    return all(each.forms[0] in stated for each in constraints(facts.space, claim))


def settle(facts: Facts, claim: Independent) -> bool:
    """True if every distribution that agrees with the facts has the independence, and False if none has."""
    if is_stated(facts, claim) and facts.is_consistent:
        return True
    can_hold = facts.plus(claim).is_consistent
    if can_hold is False:
        return False
    violations = list(_violations(claim))
    can_fail: list[bool | None] = [None]
    if len(violations) <= 2 * _MOST_TESTED_PRODUCTS:
        can_fail = [facts.plus(violation, EFFORT // len(violations)).is_consistent for violation in violations]
    if can_hold and all(verdict is False for verdict in can_fail):
        return True
    if can_hold and any(can_fail):
        raise ProbError(f"the facts leave {claim} open, so they do not settle this", "it may hold, and it may fail")
    raise ProbError(f"it could not be decided whether the facts settle {claim}")


def _violations(claim: Independent) -> Iterator[Comparison]:
    for given, (a, b) in product(claim.conditions(), claim.products()):
        joint = (Product(Fraction(1), (Conditional((*a, *b), given),)),)
        apart = (Product(Fraction(1), (Conditional(a, given), Conditional(b, given))),)
        yield Comparison(joint, "<", apart)
        yield Comparison(joint, ">", apart)
