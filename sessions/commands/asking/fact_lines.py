"""The forms of a `given` line, and the statements that they make."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.function_table import BY_NAME, CONSTANTS
from probtui.core.base.numbers import is_rational
from probtui.core.base.words import listed
from probtui.core.models.fact_statements import Comparison, Disjoint, Fact, Independent, Product, Sign, Statement, Sum
from probtui.core.probability.conditional import Conditional, Term, term_text, written
from probtui.core.probability.cpd import check_probability
from probtui.core.probability.events import Event, Is, Not
from probtui.core.probability.variable import Variable
from probtui.sessions.language.constants import constant, items
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node

_SIGNS: dict[str, Sign] = {"=": "=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_RELATIONS = ("independent", "disjoint", "exclusive")
_QUALIFIERS = ("are", "mutually", "pairwise", "conditionally")
_FORMS = "as in given P(cloudy | rain) = 80%, given P(a) >= 2 P(b) or given a ⊥ b"
_ONE: Sum = (Product(Fraction(1)),)


class Comparisons(NamedTuple):
    """`P(a) = 0.3`, `P(a) + P(b) = 0.9` or `0.2 <= P(a) <= 0.5`."""

    sides: Sequence[Node]
    signs: Sequence[Sign]

    @property
    def events(self) -> list[Node]:
        return [node for side in self.sides for node in side.descendants() if node.is_query]

    def statements(self, resolver: Resolver) -> Iterator[Statement]:
        links = list(zip(pairwise(self.sides), self.signs))
        if set(self.signs) == {"="} and not _has_probability(self.sides[-1]):  # P(a) = P(b) = 0.3 gives each its value
            links = [((side, self.sides[-1]), "=") for side in self.sides[:-1]]
        for (left, right), sign in links:
            yield from _compared(left, sign, right, resolver)

    def reading(self, resolver: Resolver) -> str:
        return ""


class Independences(NamedTuple):
    """`a ⊥ b | c`, `a ⊥ b ⊥ c` or `a, b, c independent`."""

    sides: Sequence[Sequence[Node]]
    given: Sequence[Node]
    is_pairwise: bool = False

    @property
    def events(self) -> list[Node]:
        return [*(node for side in self.sides for node in side), *self.given]

    def statements(self, resolver: Resolver) -> Iterator[Statement]:
        sides, given = tuple(_terms(side, resolver) for side in self.sides), _terms(self.given, resolver)
        _refuse_repeats(self.events, [term for side in (*sides, given) for term in side])
        for some in combinations(sides, 2) if self.is_pairwise else [sides]:
            yield Independent(some, given)

    def reading(self, resolver: Resolver) -> str:
        """Whatever could have been meant in another way."""
        sentences = []
        sides, given = [_terms(side, resolver) for side in self.sides], _terms(self.given, resolver)
        if sides[2:] and not self.is_pairwise:
            sentences.append("They are mutually independent.")
        elif any(len(side) > 1 for side in sides):
            sentences.append("Each side counts as a whole: nothing is said of the names within one.")
        events = [term for term in given if isinstance(term, Event)]
        variables = [term.name for term in given if isinstance(term, Variable)]
        if events:
            opposite = written([_opposite(events[-1]) if term is events[-1] else term for term in given])
            sentences.append(f"That is where {written(events)} holds, and says nothing of `| {opposite}`.")
        if variables:
            sentences.append(f"That is for each state of {listed(variables)}.")
        return " ".join(sentences)


class Disjointness(NamedTuple):
    """`a, b, c disjoint`."""

    events: Sequence[Node]

    def statements(self, resolver: Resolver) -> Iterator[Statement]:
        events = tuple(map(resolver.event, self.events))
        _refuse_repeats(self.events, events)
        yield Disjoint(events)

    def reading(self, resolver: Resolver) -> str:
        return ""


class Several(NamedTuple):
    """`P(a) = 0.6, P(b) = 0.5`."""

    lines: Sequence[Comparisons]

    @property
    def events(self) -> list[Node]:
        return [node for line in self.lines for node in line.events]

    def statements(self, resolver: Resolver) -> Iterator[Statement]:
        for line in self.lines:
            yield from line.statements(resolver)

    def reading(self, resolver: Resolver) -> str:
        return ""


FactLine = Several | Independences | Disjointness


def parse_fact(parser: Parser) -> FactLine:
    signs = [token.sign for token in parser.tokens[parser.position :]]
    if "⊥" in signs:
        return _marked_independence(parser)
    return _in_words(parser) or _several(parser)


def _several(parser: Parser) -> Several:
    lines = [_comparisons(parser)]
    while parser.at(",", "and") and parser.ahead().kind != "number":  # 0,5 is more likely one number
        parser.advance()
        lines.append(_comparisons(parser))
    limits.FACTS.check(len(lines))
    return Several(lines)


def _marked_independence(parser: Parser) -> Independences:
    is_bracketed = parser.is_enclosed_around("⊥") and parser.accept("(")
    sides = [parser.events()]
    while parser.accept("⊥"):
        parser.accept("⊥")
        sides.append(parser.events())
    if len(sides) == 1:
        parser.expect("⊥")
    line = Independences(sides, parser.evidence())
    if is_bracketed:
        parser.expect(")")
    return line


def _in_words(parser: Parser) -> FactLine | None:
    """`a and b are independent` or `disjoint(a, b)`, if the line is of that kind."""
    tokens = parser.tokens[parser.position : -1]
    bar = next((place for place, token in enumerate(tokens) if token.sign in ("|", "given")), len(tokens))
    words = [token.text.lower() if token.kind == "word" else "" for token in tokens[:bar]]
    names = [place for place, word in enumerate(words) if word not in (*_RELATIONS, *_QUALIFIERS)]
    phrase = [*words[: names[0]], *words[names[-1] + 1 :]] if names else []
    relations = [word for word in phrase if word in _RELATIONS]
    if len(relations) != 1 or any(token.text == "P" and after.sign == "(" for token, after in pairwise(tokens)):
        return None
    inner = parser.part(tokens[names[0]].start, tokens[names[-1]].end)
    nodes = inner.events()
    inner.finish()
    if len(nodes) == 1 and nodes[0].kind != "and":
        raise nodes[0].error("that takes two events or more", f"as in given a, b {relations[0]}")
    *earlier, last = nodes
    members = [
        *earlier,
        *(last.parts if last.kind == "and" and not (earlier and _is_bracketed(parser, last)) else [last]),
    ]
    parser.position += bar
    if relations == ["independent"]:
        return Independences([[node] for node in members], parser.evidence(), "pairwise" in phrase)
    return Disjointness(members)


def _is_bracketed(parser: Parser, node: Node) -> bool:
    return parser.line[: node.span[0]].rstrip().endswith("(")


def _comparisons(parser: Parser) -> Comparisons:
    sides, signs = [parser.arithmetic()], []
    while parser.next.sign in _SIGNS:
        signs.append(_SIGNS[parser.advance().sign])
        sides.append(parser.arithmetic())
    if not any(map(_has_probability, sides)):
        raise sides[0].error("a fact speaks of a probability, or of independence", _FORMS)
    if not signs:
        raise parser.unexpected("`=`", "or one of <, <=, > and >=")
    limits.FACTS.check(len(signs))
    return Comparisons(sides, signs)


def _terms(nodes: Sequence[Node], resolver: Resolver) -> tuple[Term, ...]:
    """A true/false variable is a proposition."""
    terms = tuple(resolver.term(item) for node in nodes for item in items(node))
    return Conditional(terms).as_propositions().left


def _opposite(event: Event) -> Event:
    return event.part if isinstance(event, Not) else Not(event)


def _refuse_repeats(nodes: Sequence[Node], terms: Sequence[Term]) -> None:
    seen: set[Term] = set()
    for term in terms:
        if term in seen:
            name = term.variable.name if isinstance(term, Is) and term.variable.is_boolean else term_text(term)
            raise nodes[-1].error(f"{name} is named twice", "the events in one fact must differ")
        seen.add(term)


# Arithmetic on probabilities


def _has_probability(node: Node) -> bool:
    return any(part.is_query for part in node.descendants())


def _compared(left: Node, sign: Sign, right: Node, resolver: Resolver) -> Iterator[Statement]:
    """A quotient is multiplied out, and its divisor is then stated to be positive."""
    if sign == "=" and right.is_query and not _has_probability(left):
        left, right = right, left
    if not _has_probability(left) and not _has_probability(right):
        raise left.error("this compares two numbers", _FORMS)
    for probability, number in ((left, right), (right, left)):
        if probability.is_query and not _has_probability(number):
            with number.blamed():
                check_probability(_number(number))
    if sign == "=" and left.is_query and not _has_probability(right):
        yield Fact(_query(left, resolver), _number(right))
        return
    (left_top, left_bottom), (right_top, right_bottom) = _quotient(left, resolver), _quotient(right, resolver)
    yield Comparison(_times(left_top, right_bottom), sign, _times(right_top, left_bottom))
    for bottom in dict.fromkeys((left_bottom, right_bottom)):
        if bottom != _ONE:
            yield Comparison(bottom, ">", (Product(Fraction(0)),))


def _query(node: Node, resolver: Resolver) -> Conditional:
    return Conditional(*(resolver.events(side.parts) for side in node.parts))


def _number(node: Node) -> Fraction:
    for part in node.descendants():
        if part.kind == "name" and len(part.text) == 1 and part.text not in (*CONSTANTS, *BY_NAME):
            raise part.error(f"expected a number, but found {part.text}", "a fact holds no parameter; a table may")
    value = constant(node)
    if not is_rational(value):
        raise node.error("the numbers in a fact have to be fractions or decimals")
    return Fraction(value)


def _quotient(node: Node, resolver: Resolver) -> tuple[Sum, Sum]:
    """A whole side may be divided by probabilities."""
    if node.kind != "product":
        return _sum(node, resolver), _ONE
    top, bottom = _ONE, _ONE
    for part in node.parts:
        if part.kind == "/" and _has_probability(part):
            divisor = _sum(part.parts[0], resolver)
            if not _is_never_negative(divisor):
                raise part.error("this divisor might be negative", "multiply both sides by it")
            bottom = _times(bottom, divisor)
        else:
            top = _times(top, _sum(part, resolver))
    return top, bottom


def _is_never_negative(terms: Sum) -> bool:
    """No product of probabilities is above 1."""
    return sum(term.coefficient for term in terms if term.coefficient < 0 or not term.factors) >= 0


def _sum(node: Node, resolver: Resolver) -> Sum:
    if node.kind == "/" and not _has_probability(node):
        divisor = _number(node.parts[0])
        if divisor == 0:
            raise node.error("this divides by zero")
        return (Product(1 / divisor),)
    if node.kind not in ("//", "mod") and not _has_probability(node):
        return (Product(_number(node)),)
    if node.is_query:
        return (Product(Fraction(1), (_query(node, resolver),)),)
    if node.kind in ("sum", "+"):
        return _collected([term for part in node.parts for term in _sum(part, resolver)])
    if node.kind == "-":
        return _times((Product(Fraction(-1)),), _sum(node.parts[0], resolver))
    result: Sum = _ONE
    for factor in _factors(node):
        with node.blamed():
            result = _times(result, _sum(factor, resolver))
    return result


def _factors(node: Node) -> Sequence[Node]:
    if node.kind == "product":
        return node.parts
    if node.kind == "power" and not _has_probability(node.parts[1]):
        exponent = _number(node.parts[1])
        if exponent.denominator == 1 and exponent > 0:
            limits.FACT_DEGREE.check(int(exponent), span=node.span)
            return [node.parts[0]] * int(exponent)
    raise node.error("a fact may add, subtract and multiply probabilities, and divide a whole side by one")


def _times(left: Sum, right: Sum) -> Sum:
    terms = [Product(a.coefficient * b.coefficient, (*a.factors, *b.factors)) for a, b in product(left, right)]
    limits.FACT_DEGREE.check(max(len(term.factors) for term in terms))
    return _collected(terms)


def _collected(terms: Sequence[Product]) -> Sum:
    """Like terms are added up, under the order of factors that came first."""
    alike: dict[tuple[str, ...], Product] = {}
    for term in terms:
        key = tuple(sorted(map(str, term.factors)))
        before = alike.get(key, term._replace(coefficient=Fraction(0)))
        alike[key] = before._replace(coefficient=before.coefficient + term.coefficient)
    limits.FACT_TERMS.check(len(alike))
    return tuple(alike.values())
