"""What a fact may say: a probability's value, a comparison, an independence, or that events are disjoint."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Literal, NamedTuple, TypeAlias

from probtui.core.base import limits
from probtui.core.base.numbers import Number, board_text
from probtui.core.probability.conditional import Conditional, Term, written
from probtui.core.probability.events import Event, Is, mentioned
from probtui.core.probability.variable import Variable

Events = tuple[Event, ...]  # all of which hold
Sign = Literal["=", "<", "<=", ">", ">="]
Writer = Callable[[Number], str]
Respelling = Callable[[Conditional], Conditional]


class Fact(NamedTuple):
    """P(events | evidence) = value, which also says that the evidence is possible."""

    query: Conditional
    value: Fraction

    @property
    def queries(self) -> list[Conditional]:
        return [self.query]

    def respelled(self, respell: Respelling) -> "Fact":
        return Fact(respell(self.query), self.value)

    def text(self, write: Writer) -> str:
        return f"{self.query} = {write(self.value)}"

    def __str__(self) -> str:
        return self.text(board_text)


class Product(NamedTuple):
    """A number times any probabilities, as a term of a sum."""

    coefficient: Fraction
    factors: tuple[Conditional, ...] = ()

    def text(self, write: Writer) -> str:
        """Without its sign."""
        size = abs(self.coefficient)
        number = [] if self.factors and size == 1 else [write(size)]
        return " ".join([*number, *map(str, self.factors)])


Sum = tuple[Product, ...]


def multiplied_out(left: Sum, right: Sum) -> Sum:
    terms = [Product(a.coefficient * b.coefficient, (*a.factors, *b.factors)) for a, b in product(left, right)]
    limits.FACT_DEGREE.check(max(len(term.factors) for term in terms))
    return collected(terms)


def collected(terms: Sequence[Product]) -> Sum:
    """Like terms are added up, under the order of factors that came first."""
    alike: dict[tuple[str, ...], Product] = {}
    for term in terms:
        key = tuple(sorted(map(str, term.factors)))
        before = alike.get(key, term._replace(coefficient=Fraction(0)))
        alike[key] = before._replace(coefficient=before.coefficient + term.coefficient)
    limits.FACT_TERMS.check(len(alike))
    return tuple(alike.values())


def is_never_negative(terms: Sum) -> bool:
    """No product of probabilities is above 1."""
    return sum(term.coefficient for term in terms if term.coefficient < 0 or not term.factors) >= 0


class Comparison(NamedTuple):
    """An equation or an inequality between probabilities. It also says that their conditions are possible."""

    left: Sum
    sign: Sign
    right: Sum

    @property
    def queries(self) -> list[Conditional]:
        return list(dict.fromkeys(factor for term in (*self.left, *self.right) for factor in term.factors))

    @property
    def difference(self) -> Sum:
        """The left side less the right."""
        return (*self.left, *(Product(-term.coefficient, term.factors) for term in self.right))

    def respelled(self, respell: Respelling) -> "Comparison":
        left, right = (
            tuple(Product(term.coefficient, tuple(map(respell, term.factors))) for term in side)
            for side in (self.left, self.right)
        )
        return Comparison(left, self.sign, right)

    def text(self, write: Writer) -> str:
        return f"{_sum_text(self.left, write)} {self.sign} {_sum_text(self.right, write)}"

    def __str__(self) -> str:
        return self.text(board_text)


def _sum_text(terms: Sum, write: Writer) -> str:
    text = "".join(f" {'-' if term.coefficient < 0 else '+'} {term.text(write)}" for term in terms)
    return f"-{text.removeprefix(' - ')}" if text.startswith(" - ") else text.removeprefix(" + ")


class Independent(NamedTuple):
    """The sides are mutually independent. An event after the bar is that event alone, and is possible.

    A bare variable stands for each of its states. Several names on one side are independent of the other sides
    together: in every combination of their holding and failing.
    """

    sides: tuple[tuple[Term, ...], ...]
    given: tuple[Term, ...] = ()

    @property
    def queries(self) -> list[Conditional]:
        return [Conditional(side, self.given) for side in self.sides]

    def conditions(self) -> list[Events]:
        """One for each state of the bare variables after the bar."""
        return list(product(*(_states(term) if isinstance(term, Variable) else [term] for term in self.given)))

    def products(self) -> Iterator[tuple[Events, Events]]:
        """Each a and b for which it says P(a, b) = P(a) P(b). Every side is independent of all before it together."""
        earlier: tuple[Term, ...] = ()
        for side in self.sides:
            yield from product(_conjunctions(earlier), _conjunctions(side))
            earlier += side

    def respelled(self, respell: Respelling) -> "Independent":
        queries = [respell(query) for query in self.queries]
        return Independent(tuple(query.left for query in queries), queries[0].right)

    def text(self, write: Writer) -> str:
        return str(self)

    def __str__(self) -> str:
        sides = " ⊥ ".join(map(written, self.sides))
        return f"{sides} | {written(self.given)}" if self.given else sides


def _states(variable: Variable) -> list[Event]:
    return [Is.state(variable, state) for state in range(variable.size)]


def _conjunctions(terms: Sequence[Term]) -> Iterator[Events]:
    """Of any of the terms. What holds for these holds for their negations too."""
    choices = [_states(term) if isinstance(term, Variable) else [term] for term in terms]
    for size in range(1, len(terms) + 1):
        for chosen in combinations(choices, size):
            yield from product(*chosen)


class Disjoint(NamedTuple):
    """No two of the events happen together."""

    events: Events

    @property
    def queries(self) -> list[Conditional]:
        return [Conditional((event,)) for event in self.events]

    @property
    def overlaps(self) -> list[Fact]:
        return [Fact(Conditional(pair), Fraction(0)) for pair in combinations(self.events, 2)]

    def respelled(self, respell: Respelling) -> "Disjoint":
        return Disjoint(
            tuple(term for query in self.queries for term in respell(query).left if isinstance(term, Event))
        )

    def text(self, write: Writer) -> str:
        return str(self)

    def __str__(self) -> str:
        return f"disjoint({written(self.events)})"


Statement: TypeAlias = Fact | Comparison | Independent | Disjoint


def variables_in(statement: Statement) -> set[Variable]:
    variables: set[Variable] = set()
    for query in statement.queries:
        variables.update(query.asked, query.contexts, mentioned(query.evidence))
    return variables
