"""Mistakes with distributions: one that is taken for another, and a coefficient left out."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, difference, quotient, total
from probtui.core.methods.asking import ask
from probtui.core.models.bayes_net import shown_network
from probtui.core.models.model import Model
from probtui.core.probability.distributions.bernoulli import Bernoulli
from probtui.core.probability.distributions.binomial import Binomial
from probtui.core.probability.distributions.distribution import Discrete
from probtui.core.probability.distributions.geometric import Geometric
from probtui.core.probability.distributions.hypergeometric import Hypergeometric
from probtui.core.probability.distributions.negative_binomial import NegativeBinomial
from probtui.core.probability.distributions.table import NamedTable, whole_values
from probtui.core.probability.draws import CountTable
from probtui.core.probability.events import And, as_membership, mentioned
from probtui.core.probability.query import Query
from probtui.core.probability.spans import is_open
from probtui.core.probability.urn import Tally
from probtui.core.probability.variable import Variable
from probtui.core.tutor.mistakes.mistake import NEAR_MISS_DIGITS, Mistake

PUT_BACK = "That puts each one back. They are drawn without replacement, so each draw changes what is left."
KEPT_OUT = "That draws without replacement. Each one is put back, so every draw has the same chances."
SWAPPED = "That swaps p and 1 − p: it takes the chance of failure for that of success."

_MOST_TERMS = 100  # nobody adds up more by hand


class Confusion(NamedTuple):
    """A distribution that is taken for the right one."""

    name: str
    distribution: Discrete
    said: str


def other_counting(right: Discrete) -> Confusion | None:
    """The same experiment, with its draws put back or its trials counted in the other way."""
    if isinstance(right, Hypergeometric):
        return Confusion(
            "with-replacement", Binomial(right.draws, quotient(right.successes, right.population)), PUT_BACK
        )
    if not isinstance(right, NegativeBinomial):
        return None
    wrong = _waiting(right, right.p, not right.counts_trials)
    if right.counts_trials:
        said = f"That counts only the failures, from 0. This counts every trial, so it starts at {right.r}."
        return Confusion("counted-from-zero", wrong, said)
    said = f"That counts every trial, from {right.r}. This counts only the failures, so it starts at 0."
    return Confusion("counted-from-one", wrong, said)


def without_replacement(right: Discrete, successes: int, population: int) -> Confusion | None:
    """For a binomial whose p is given as so many things out of so many."""
    if not isinstance(right, Binomial) or right.p != quotient(successes, population) or not 1 < right.n < population:
        return None
    return Confusion("without-replacement", Hypergeometric(population, successes, right.n), KEPT_OUT)


def p_swapped(right: Discrete) -> Confusion | None:
    wrong: Discrete
    if isinstance(right, Bernoulli):
        wrong = Bernoulli(right.q)
    elif isinstance(right, Binomial):
        wrong = Binomial(right.n, right.q)
    elif isinstance(right, NegativeBinomial) and right.q != 0:
        wrong = _waiting(right, right.q, right.counts_trials)
    else:
        return None
    return Confusion("p-swapped", wrong, SWAPPED)


def _waiting(like: NegativeBinomial, p: Number, counts_trials: bool) -> NegativeBinomial:
    return Geometric(p, counts_trials) if isinstance(like, Geometric) else NegativeBinomial(like.r, p, counts_trials)


def forgotten_coefficient(model: Model, query: Query, mode: Mode) -> Iterator[Mistake]:
    """For an event on one count: each value has the probability of just one order of its successes and failures."""
    asked = query.own_part
    variables = mentioned(asked.events)
    if len(variables) != 1 or variables[0] in mentioned(query.hard_part.evidence):
        return
    (count,) = variables
    orders, event = _orders(model, count), as_membership(And(asked.events))
    if orders is None or event is None:
        return
    chances = [row.value for row in ask(model, query._replace(targets=(count,)), mode).rows]
    values = whole_values(count)
    said = "That takes only one order of the successes and failures. The binomial coefficient counts all the orders."
    for is_by_complement in (False, True):
        states = event.complement().states if is_by_complement else event.states
        terms = [(chances[state], values[state]) for state in states if chances[state] != 0]
        if len(terms) <= _MOST_TERMS and all(k is not None for _, k in terms):  # a state may stand for a whole tail
            summed = total(quotient(chance, orders(k)) for chance, k in terms if k is not None)
            yield Mistake("forgotten-coefficient", difference(1, summed) if is_by_complement else summed, said)


def equally_likely(model: Model, query: Query, mode: Mode) -> Iterator[Mistake]:
    """Favourable states over possible ones. With only two states, a half is too likely to be a mere guess."""
    event = as_membership(And(query.own_part.events))
    if event is None or event.variable.is_binary or is_open(event.variable):
        return
    rows = ask(model, query._replace(targets=(event.variable,)), mode).rows
    possible = {state for state, row in enumerate(rows) if row.value != 0}
    if len(rows) == event.variable.size:  # and not the ends of ranges that facts leave open
        share = Fraction(len(possible.intersection(event.states)), len(possible))
        said = f"That takes the possible states of {event.variable.name} to be equally likely, and they are not."
        yield Mistake("equally-likely", share, said, digits=NEAR_MISS_DIGITS)


def _orders(model: Model, count: Variable) -> Callable[[int], int] | None:
    """In how many orders each value can come about, if that is the same in every row of its table."""
    network = shown_network(model, [count])
    table = network.tables.get(count.name)
    if isinstance(table, CountTable) and len(table.inputs) == 1 and table.inputs[0].states == count.states:
        count = table.inputs[0]
    trials: set[int] = {len(count.draws)} if isinstance(count, Tally) else set()
    laws = [row.distribution for row in table.named.values()] if isinstance(table, NamedTable) else []
    trials |= {law.n for law in laws if isinstance(law, Binomial)}
    trials |= {law.draws for law in laws if isinstance(law, Hypergeometric)}
    if len(trials) == 1:
        (n,) = trials
        return lambda k: max(math.comb(n, max(k, 0)), 1)
    waits = {(law.first, law.r) for law in laws if isinstance(law, NegativeBinomial)}
    if len(waits) == 1 and not trials:
        ((first, r),) = waits
        return lambda k: math.comb(max(k - first, 0) + r - 1, r - 1)
    return None
