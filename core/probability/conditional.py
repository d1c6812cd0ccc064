"""A conditional probability P(… | …) of plain events, and the shape of its answer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from probtui.core.base.numbers import Number
from probtui.core.base.words import spelled
from probtui.core.probability.events import Event, Is, conjuncts, mentioned
from probtui.core.probability.variable import Variable

WRITTEN_TERMS = 60  # on one side of the bar; the rest are counted

Term = Variable | Event


class Row(NamedTuple):
    key: tuple[str, ...]
    value: Number


class Conditional(NamedTuple):
    """Either side of the bar holds events, and bare variables that range over their states."""

    left: tuple[Term, ...]
    right: tuple[Term, ...] = ()

    @property
    def targets(self) -> tuple[Variable, ...]:
        return _variables(self.left)

    @property
    def events(self) -> tuple[Event, ...]:
        return _events(self.left)

    @property
    def contexts(self) -> tuple[Variable, ...]:
        return _variables(self.right)

    @property
    def evidence(self) -> tuple[Event, ...]:
        return _events(self.right)

    @property
    def asked(self) -> tuple[Variable, ...]:
        """Every variable left of the bar."""
        return tuple(dict.fromkeys((*self.targets, *mentioned(self.events))))

    def as_propositions(self) -> "Conditional":
        """As in a word problem, where P(A | B) speaks of events."""
        return Conditional(tuple(map(_as_proposition, self.left)), tuple(map(_as_proposition, self.right)))

    def given(self, evidence: Iterable[Event]) -> "Conditional":
        return Conditional(self.left, tuple(dict.fromkeys((*self.right, *evidence))))

    def __str__(self) -> str:
        return f"P({written(self.left)} | {written(self.right)})" if self.right else f"P({written(self.left)})"


def term_text(term: Term) -> str:
    return spelled(term.name) if isinstance(term, Variable) else str(term)


def written(terms: Sequence[Term]) -> str:
    texts = [term_text(term) for term in terms[:WRITTEN_TERMS]]
    if len(terms) > WRITTEN_TERMS:
        texts.append(f"… {len(terms) - WRITTEN_TERMS:,} more")
    return ", ".join(texts)


def _as_proposition(term: Term) -> Term:
    return Is.state(term, term.truth or 0) if isinstance(term, Variable) and term.is_boolean else term


def _variables(terms: Iterable[Term]) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(term for term in terms if isinstance(term, Variable)))


def _events(terms: Iterable[Term]) -> tuple[Event, ...]:
    return tuple(conjuncts(term for term in terms if isinstance(term, Event)))
