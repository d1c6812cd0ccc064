"""The adjustment formula with a set that is no back-door set: a mediator, a collider, or too little."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from probtui.core.analysis.adjustment import Effect
from probtui.core.base.errors import ProbError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, product, total
from probtui.core.derivation.board import Board, assignments, names_of
from probtui.core.derivation.structure.doors import set_text
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.model import Model
from probtui.core.probability.conditional import Conditional
from probtui.core.probability.events import Event, Is, as_events, mentioned
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable, world_count
from probtui.core.tutor.doors import back_door_fault
from probtui.core.tutor.mistakes.mistake import NEAR_MISS_DIGITS, Mistake

# Nobody works a larger problem by hand, and each term costs two queries.
_MOST_VARIABLES = 12
_MOST_TERMS = 16


def wrong_adjustments(model: Model, query: Query, mode: Mode) -> Iterator[Mistake]:
    """For a query whose answer is one number."""
    if not query.interventions or query.soft or not isinstance(model, BayesNet) or len(model) > _MOST_VARIABLES:
        return
    asked = query.hard_part
    seen = [Is.state(done.variable, done.state or 0) for done in query.interventions]
    named = [names_of(variables) for variables in (mentioned(seen), asked.asked, mentioned(asked.evidence))]
    causes, outcomes, given = named
    every = [name for names in named for name in names]
    if len(set(every)) < len(every) or not all(name in model for name in every):
        return
    effect = Effect(model, causes, outcomes, given=given)
    for names in _tempting_sets(effect, [name for name in model.tables if name not in every]):
        variables = [model[name].variable for name in names]
        fault = back_door_fault(effect, names)
        if fault and world_count(variables) <= _MOST_TERMS:
            with suppress(ProbError):  # a case of these variables may never go with the cause
                value = _adjusted(Board(model, mode), asked, seen, variables)
                said = f"That adjusts for {set_text(names)}. {fault.said}"
                yield Mistake(fault.name, value, said, "Back door", digits=NEAR_MISS_DIGITS)


def _tempting_sets(effect: Effect, others: Sequence[str]) -> list[tuple[str, ...]]:
    """One variable alone, one added to a set that was right, and all of them."""
    starts = [(), *effect.back_door_sets.first(2).sets]
    sets = [tuple(sorted({*start, name})) for start in starts for name in others]
    return list(dict.fromkeys([*sets, tuple(sorted(others))]))


def _adjusted(board: Board, asked: Conditional, seen: Sequence[Event], variables: Sequence[Variable]) -> Number:
    terms = []
    for case in map(as_events, assignments(variables)):
        weight = board.probability(case, asked.evidence)
        if weight != 0:
            terms.append(product((board.probability(asked.events, (*seen, *case, *asked.evidence)), weight)))
    return total(terms)
