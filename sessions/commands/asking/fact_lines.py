"""The forms of a `given` line, and the statements that they make."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from probtui.core.base import limits
from probtui.core.base.words import listed
from probtui.core.models.fact_statements import Disjoint, Independent, Sign, Statement
from probtui.core.probability.conditional import Conditional, Term, term_text, written
from probtui.core.probability.events import Event, Is, negated
from probtui.core.probability.variable import Variable
from probtui.sessions.commands.asking.fact_arithmetic import FORMS, compared, has_probability
from probtui.sessions.language.constants import items
from probtui.sessions.language.parser import Parser
from probtui.sessions.language.resolver import Resolver
from probtui.sessions.language.syntax import Node

_SIGNS: dict[str, Sign] = {"=": "=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_RELATIONS = ("independent", "disjoint", "exclusive")
_QUALIFIERS = ("are", "mutually", "pairwise", "conditionally")


class Link(NamedTuple):
    left: Node
    sign: Sign
    right: Node


class Comparisons(NamedTuple):
    """`P(a) + P(b) = 0.9`, `0.2 <= P(a) <= 0.5` or `P(a) = 0.6, P(b) = 0.5`."""

    links: Sequence[Link]
    events: Sequence[Node]

    def statements(self, resolver: Resolver) -> Iterator[Statement]:
        for link in self.links:
            yield from compared(*link, resolver)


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

    def reading(self, resolver: Resolver) -> list[str]:
        """Says how the line was read, wherever it could have been meant in another way."""
        sentences = []
        sides, given = [_terms(side, resolver) for side in self.sides], _terms(self.given, resolver)
        if sides[2:] and not self.is_pairwise:
            sentences.append("They are mutually independent.")
        elif any(len(side) > 1 for side in sides):
            sentences.append("Each side counts as a whole: nothing is said of the names within one.")
        events = [term for term in given if isinstance(term, Event)]
        variables = [term.name for term in given if isinstance(term, Variable)]
        if events:
            opposite = written([negated(events[-1]) if term is events[-1] else term for term in given])
            sentences.append(f"That is where {written(events)} holds, and says nothing of `| {opposite}`.")
        if variables:
            sentences.append(f"That is for each state of {listed(variables)}.")
        return sentences


class Disjointness(NamedTuple):
    """`a, b, c disjoint`."""

    events: Sequence[Node]

    def statements(self, resolver: Resolver) -> Iterator[Statement]:
        events = tuple(map(resolver.event, self.events))
        _refuse_repeats(self.events, events)
        yield Disjoint(events)


FactLine = Comparisons | Independences | Disjointness


def parse_fact(parser: Parser) -> FactLine:
    if any(token.sign == "⊥" for token in parser.tokens[parser.position :]):
        return Independences(*parser.independence())
    return _in_words(parser) or _comparisons(parser)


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
    *members, last = nodes
    ends_list = last.kind == "and" and not (members and _is_bracketed(parser, last))  # as in `a, b and c`
    members += last.parts if ends_list else [last]
    parser.position += bar
    if relations == ["independent"]:
        return Independences([[node] for node in members], parser.evidence(), "pairwise" in phrase)
    return Disjointness(members)


def _is_bracketed(parser: Parser, node: Node) -> bool:
    return parser.line[: node.span[0]].rstrip().endswith("(")


def _comparisons(parser: Parser) -> Comparisons:
    links: list[Link] = []
    events: list[Node] = []
    while True:
        sides, signs = _chain(parser)
        events += [node for side in sides for node in side.descendants() if node.is_query]
        if set(signs) == {"="} and not has_probability(sides[-1]):  # P(a) = P(b) = 0.3 gives each its value
            links += [Link(side, "=", sides[-1]) for side in sides[:-1]]
        else:
            links += [Link(left, sign, right) for (left, right), sign in zip(pairwise(sides), signs)]
        limits.FACTS.check(len(links))
        if parser.ahead().kind == "number" or not parser.accept(",", "and"):  # 0,5 is more likely one number
            return Comparisons(links, events)


def _chain(parser: Parser) -> tuple[list[Node], list[Sign]]:
    sides, signs = [parser.arithmetic()], []
    while parser.next.sign in _SIGNS:
        signs.append(_SIGNS[parser.advance().sign])
        sides.append(parser.arithmetic())
    if not any(map(has_probability, sides)):
        raise sides[0].error("a fact speaks of a probability, or of independence", FORMS)
    if not signs:
        raise parser.unexpected("`=`", "or one of <, <=, > and >=")
    return sides, signs


def _terms(nodes: Sequence[Node], resolver: Resolver) -> tuple[Term, ...]:
    """A true/false variable is a proposition."""
    terms = tuple(resolver.term(item) for node in nodes for item in items(node))
    return Conditional(terms).as_propositions().left


def _refuse_repeats(nodes: Sequence[Node], terms: Sequence[Term]) -> None:
    seen: set[Term] = set()
    for term in terms:
        if term in seen:
            name = term.variable.name if isinstance(term, Is) and term.variable.is_boolean else term_text(term)
            raise nodes[-1].error(f"{name} is named twice", "the events in one fact must differ")
        seen.add(term)
