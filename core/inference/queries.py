"""Answering P(… | …) exactly: the joint probability over the probability of the evidence."""

import math
from collections.abc import Sequence

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.numbers import Array, Number, quotient, total
from probtui.core.inference.arithmetic import Mode
from probtui.core.inference.guards import impossible, require_rows
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.events import Event, as_events, mentioned, separate
from probtui.core.probability.query import Conditional, Row
from probtui.core.probability.variable import Variable, labels, worlds


def joint(network: BayesNet, keep: Sequence[Variable], events: Sequence[Event], mode: Mode) -> Array:
    """P(keep, events), with no check for missing rows."""
    limits.ANSWER_ROWS.check(math.prod(variable.size for variable in keep), "ask about fewer variables at once")
    return Problem.on(network, events, keep).solve(mode)


def probability(network: BayesNet, events: Sequence[Event], mode: Mode, given: Sequence[Event] = ()) -> Number:
    return answer(network, Conditional(tuple(events), tuple(given)), mode)[0].value


def check_rows(network: BayesNet, query: Conditional) -> None:
    """Refuse a query that rests on a missing row. Tables that cancel in the quotient may be incomplete."""
    kept = (*query.asked, *query.contexts)
    if all(
        table.cells.holes is None for table in network.ancestral(v.name for v in (*kept, *mentioned(query.evidence)))
    ):
        return
    conditions = (*query.evidence, *as_events(dict.fromkeys(query.contexts, 0)))
    linked = Problem.on(network, conditions, query.asked).connected(query.asked)
    for events, keep in ((query.evidence, query.contexts), ((*query.events, *query.evidence), kept)):
        used = network.ancestral(variable.name for variable in (*keep, *mentioned(events)))
        require_rows(network, events, linked.intersection(table.name for table in used))


def answer(network: BayesNet, query: Conditional, mode: Mode) -> list[Row]:
    """A row for each state of the bare variables. Contexts of probability zero have none."""
    targets, contexts = query.targets, query.contexts
    if twice := [variable.name for variable in targets if variable in contexts]:
        raise ProbError(f"{twice[0]} is on both sides of the bar", "give it a state on one side, or drop one")
    fixed, _ = separate(query.events)
    limits.ANSWER_ROWS.check(
        math.prod(v.size for v in (*targets, *contexts) if v not in fixed), "ask about fewer variables at once"
    )
    check_rows(network, query)
    numerators = joint(network, (*contexts, *targets), (*query.events, *query.evidence), mode)
    denominators = joint(network, contexts, query.evidence, mode) if query.events else None
    rows = []
    for context in worlds(contexts):
        block = np.ravel(numerators[context])
        weight = total(block) if denominators is None else denominators[context]
        if weight != 0:
            given = labels(contexts, context)
            rows += [
                Row((*labels(targets, world), *given), quotient(value, weight))
                for world, value in zip(worlds(targets), block)
            ]
    if not rows:
        raise impossible(network, query.evidence)
    return rows
