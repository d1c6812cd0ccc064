"""The rules that facts themselves supply: by independence, by an equation, or because events are disjoint."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, islice, permutations, product

from probtui.core.base.expression import Expression, minus, over, plus, times
from probtui.core.derivation.facts.fact_rules import Quantity, Rule, product_of, sum_of
from probtui.core.models.fact_statements import Comparison, Disjoint, Events, Fact, Independent, Product, Statement, Sum
from probtui.core.probability.conditional import Conditional, Term
from probtui.core.probability.events import And, Event, Is, Not, Or
from probtui.core.probability.variable import Variable

Namer = Callable[[Conditional], Quantity]

_MOST_RULES = 4000  # from one fact; enough for every combination of seven events


def stated_values(facts: Sequence[Statement]) -> Iterator[Fact]:
    for fact in facts:
        if isinstance(fact, Fact):
            yield fact
        elif isinstance(fact, Disjoint):
            yield from fact.overlaps


def stated_rules(fact: Statement, quantity: Namer) -> Iterator[Rule]:
    if isinstance(fact, Independent):
        for given in fact.conditions():
            yield from islice(_by_independence(fact, given, quantity), _MOST_RULES)
    elif isinstance(fact, Comparison) and fact.sign == "=":
        yield from _by_equation(fact, quantity)
    elif isinstance(fact, Disjoint):
        for events in (fact.events, *combinations(fact.events, 2)):
            parts = [quantity(Conditional((event,))) for event in events]
            yield Rule("Disjoint events", quantity(Conditional((Or(events),))), parts, sum_of, is_stated=True)


# Independence


def _by_independence(fact: Independent, given: Events, quantity: Namer) -> Iterator[Rule]:
    rule = partial(Rule, "Independence", is_stated=True)

    def p(events: Events, also: Events = ()) -> Quantity:
        return quantity(Conditional(events, (*also, *given)))

    for chosen in _choices([list(_outcomes(side)) for side in fact.sides], least=2):
        together = p(tuple(event for events in chosen for event in events))
        yield rule(together, [p(events) for events in chosen], product_of)
        first, second, *more = chosen
        if more:
            continue
        either = p((Or((_as_one(first), _as_one(second))),))
        for a, b in permutations(chosen):
            yield rule(p(a, b), [p(a)], product_of)
            yield rule(p(a), [p(a, b)], product_of)
            yield rule(p(a), [together, p(b)], over)
            yield Rule("Inclusion–exclusion, with independence", p(a), [either, p(b)], _rest_of_union, is_stated=True)


def _choices(groups: Sequence[Sequence[Events]], least: int) -> Iterator[tuple[Events, ...]]:
    """One from each of any groups."""
    for size in range(least, len(groups) + 1):
        for some in combinations(groups, size):
            yield from product(*some)


def _outcomes(side: Sequence[Term]) -> Iterator[Events]:
    """Whatever may be said of some of a side's terms."""
    for chosen in _choices([[(event,) for event in _cases(term)] for term in side], least=1):
        yield tuple(event for (event,) in chosen)


def _cases(term: Term) -> list[Event]:
    if isinstance(term, Variable):
        return [Is.state(term, state) for state in range(term.size)]
    return [term, Not(term)]


def _as_one(events: Events) -> Event:
    return events[0] if len(events) == 1 else And(events)


def _rest_of_union(either: Expression, other: Expression) -> Expression:
    """P(a ∨ b) = P(a) + P(b) − P(a) P(b), solved for P(a)."""
    return over(minus(either, other), minus(1, other))


# Equations


def _by_equation(fact: Comparison, quantity: Namer) -> Iterator[Rule]:
    """Solved for each probability that stands in it just once."""
    mentions = [factor for term in fact.difference for factor in term.factors]
    for own, opposite in ((fact.left, fact.right), (fact.right, fact.left)):
        for term in own:
            rest = tuple(Product(-other.coefficient, other.factors) for other in own if other is not term)
            for unknown in term.factors:
                if mentions.count(unknown) == 1:
                    needs = [query for query in fact.queries if query != unknown]
                    divisor = Product(term.coefficient, tuple(other for other in term.factors if other != unknown))
                    formula = partial(_solved, (*opposite, *rest), divisor, needs)
                    yield Rule("Given", quantity(unknown), list(map(quantity, needs)), formula, is_stated=True)


def _solved(terms: Sum, divisor: Product, needs: Sequence[Conditional], *values: Expression) -> Expression:
    symbol = dict(zip(needs, values)).__getitem__
    top = written_sum(terms, symbol)
    return top if divisor == Product(Fraction(1)) else over(top, written_sum((divisor,), symbol))


def written_sum(terms: Sum, symbol: Callable[[Conditional], Expression]) -> Expression:
    """What is added, less what is taken away."""

    def size(term: Product) -> Expression:
        number = [] if term.factors and abs(term.coefficient) == 1 else [abs(term.coefficient)]
        return times([*number, *map(symbol, term.factors)])

    added = plus(size(term) for term in terms if term.coefficient > 0)
    return reduce(minus, (size(term) for term in terms if term.coefficient < 0), added)
