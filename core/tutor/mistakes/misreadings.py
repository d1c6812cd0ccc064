"""Answering another question than the one asked: seeing for doing, and Jeffrey's rule and Pearl's for each other."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from probtui.core.base.errors import ProbError
from probtui.core.base.expression import Term
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.base.words import listed
from probtui.core.methods.asking import ask
from probtui.core.models.model import Model
from probtui.core.probability.conditional import written
from probtui.core.probability.events import Is
from probtui.core.probability.evidence import Intervention, Jeffrey, Likelihood, SoftEvidence
from probtui.core.probability.query import Query
from probtui.core.tutor.mistakes.mistake import MOST_TRIED_SINGLY, Mistake

Item = TypeVar("Item")


class _Misreading(NamedTuple):
    name: str
    query: Query  # the one that was answered
    said: str
    rule: str


def misreadings(model: Model, query: Query, mode: Mode) -> Iterator[Mistake]:
    """For a query whose answer is one number."""
    for kind in (_conditioned, _jeffrey_as_likelihood, _likelihood_as_jeffrey, _ignored_intervention):
        for name, other, said, rule in kind(query):
            with suppress(ProbError):  # the other question may have no answer
                yield Mistake(name, ask(model, other, mode).value, said, rule, _term(other), _term(query))


def _term(query: Query) -> Term:
    return Term("P", (written(query.targets),), (query.given_text,) if query.given_text else ())


def _all_then_each(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    if items:
        yield items
    if 1 < len(items) <= MOST_TRIED_SINGLY:
        for item in items:
            yield [item]


def _without(query: Query, dropped: Sequence[Intervention]) -> Query:
    return query._replace(interventions=tuple(kept for kept in query.interventions if kept not in dropped))


def _with_replaced(query: Query, replacements: Mapping[object, SoftEvidence]) -> Query:
    return query._replace(evidence=tuple(replacements.get(item, item) for item in query.evidence))


def _conditioned(query: Query) -> Iterator[_Misreading]:
    for chosen in _all_then_each(query.interventions):
        seen = [Is.state(done.variable, done.state or 0) for done in chosen]
        said = (
            f"That conditions on {listed(map(str, seen))}, as if it had been seen. "
            "do() sets it: the arrows into it are cut, so it says nothing about its causes."
        )
        other = _without(query, chosen)._replace(evidence=(*seen, *query.evidence))
        yield _Misreading("conditioned-not-intervened", other, said, "Truncated product")


def _ignored_intervention(query: Query) -> Iterator[_Misreading]:
    for chosen in _all_then_each(query.interventions):
        said = f"That leaves out {listed(map(str, chosen))}."
        yield _Misreading("ignored-intervention", _without(query, chosen), said, "Truncated product")


def _jeffrey_as_likelihood(query: Query) -> Iterator[_Misreading]:
    for chosen in _all_then_each([item for item in query.soft if isinstance(item, Jeffrey)]):
        other = _with_replaced(query, {item: _as_likelihood(item) for item in chosen})
        said = (
            f"That takes {listed(map(str, chosen))} for Pearl's likelihoods, and weighs the old belief by them. "
            "By Jeffrey's rule they are the new belief itself."
        )
        yield _Misreading("jeffrey-as-likelihood", other, said, "Soft evidence")


def _likelihood_as_jeffrey(query: Query) -> Iterator[_Misreading]:
    for chosen in _all_then_each([item for item in query.soft if isinstance(item, Likelihood)]):
        other = _with_replaced(query, {item: _as_jeffrey(item) for item in chosen})
        said = (
            f"That takes {listed(map(str, chosen))} for the new belief itself, as in Jeffrey's rule. "
            "Pearl's likelihoods only weigh the old belief."
        )
        yield _Misreading("likelihood-as-jeffrey", other, said, "Virtual evidence")


def _as_likelihood(jeffrey: Jeffrey) -> Likelihood:
    ratios: list[Number] = [0] * jeffrey.variable.size
    for case, chance in zip(jeffrey.cases, jeffrey.chances):
        for state in case.states:
            ratios[state] = chance
    return Likelihood(jeffrey.variable, tuple(ratios))


def _as_jeffrey(likelihood: Likelihood) -> Jeffrey:
    weight = total(likelihood.ratios)
    return Jeffrey.of(likelihood.variable, tuple(quotient(ratio, weight) for ratio in likelihood.ratios))
