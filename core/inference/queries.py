"""Answering P(… | …) exactly: the joint probability over the probability of the evidence."""

import math
from collections.abc import Sequence

import numpy as np

from probtui.core.base import limits
from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Array, Number, quotient, total
from probtui.core.inference.guards import impossible, require_rows
from probtui.core.inference.problem import Problem
from probtui.core.models.model import Factorised
from probtui.core.probability.conditional import Conditional, Row
from probtui.core.probability.events import Event, as_events, mentioned, separate
from probtui.core.probability.variable import Variable, labels, worlds


def joint(model: Factorised, keep: Sequence[Variable], events: Sequence[Event], mode: Mode) -> Array:
    """P(keep, events), with no check for missing rows."""
    limits.ANSWER_ROWS.check(math.prod(variable.size for variable in keep), "ask about fewer variables at once")
    return Problem.on(model, events, keep).solve(mode)


def probability(model: Factorised, events: Sequence[Event], mode: Mode, given: Sequence[Event] = ()) -> Number:
    return answer(model, Conditional(tuple(events), tuple(given)), mode)[0].value


def check_rows(model: Factorised, query: Conditional) -> None:
    """Refuse a query that rests on a missing row. Tables that cancel in the quotient may be incomplete."""
    kept = (*query.asked, *query.contexts)
    if all(table.cells.holes is None for table in model.factors((*kept, *mentioned(query.evidence)))):
        return
    conditions = (*query.evidence, *as_events(dict.fromkeys(query.contexts, 0)))
    linked = Problem.on(model, conditions, query.asked).connected(query.asked)
    for events, keep in ((query.evidence, query.contexts), ((*query.events, *query.evidence), kept)):
        used = model.factors((*keep, *mentioned(events)))
        require_rows(model, events, [table for table in used if table.name in linked])


def answer(model: Factorised, query: Conditional, mode: Mode) -> list[Row]:
    """A row for each state of the bare variables. Contexts of probability zero have none."""
    targets, contexts = query.targets, query.contexts
    if twice := [variable.name for variable in targets if variable in contexts]:
        raise ProbError(f"{twice[0]} is on both sides of the bar", "give it a state on one side, or drop one")
    fixed, _ = separate(query.events)
    limits.ANSWER_ROWS.check(
        math.prod(v.size for v in (*targets, *contexts) if v not in fixed), "ask about fewer variables at once"
    )
    check_rows(model, query)
    numerators = joint(model, (*contexts, *targets), (*query.events, *query.evidence), mode)
    denominators = joint(model, contexts, query.evidence, mode) if query.events else None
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
        raise impossible(model, query.evidence)
    return rows
