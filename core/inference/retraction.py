"""The answer without each observation in turn, all from one backward pass (Darwiche's evidence retraction).

Each observation becomes a factor of its own, with 1 for the states that it allows and 0 for the others. To retract it
is to put ones throughout that factor, and the probability is then the sum of the derivatives for its cells.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from probtui.core.base.errors import TooLargeError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.inference.gradients import gradients
from probtui.core.inference.grounding import Grounded
from probtui.core.inference.problem import Problem
from probtui.core.probability.cpd import CPD, function_table
from probtui.core.probability.events import And, Event, Is, as_events, conjuncts, mentioned, truth_table
from probtui.core.probability.variable import Variable, world_count, worlds

_PASSES = 5  # one up, and one down that costs twice as much for each of two cases
# To plan a query and set it up costs about as much as so many multiplications for each of its tables.
_PRODUCTS_PER_TABLE: Mapping[Mode, int] = {"float": 50_000, "auto": 50_000, "exact": 1000}
_SEEN, _UNSEEN = 0, 1


def answers_without(grounded: Grounded, events: Sequence[Event], mode: Mode) -> dict[Event, list[Number]]:
    """For each of these parts of the evidence, each on one variable, the rows of the answer without it.

    It is empty where a query for each would be quicker, or is needed.
    """
    conditional = grounded.conditional
    tables = grounded.model.factors((*conditional.asked, *mentioned(conditional.evidence)))
    cells = [part.cells for table in tables for part in table.parts()]
    has_plain_numbers = all(table.holes is None and not (table.symbolic or table.irrational) for table in cells)
    if (
        not has_plain_numbers
        or grounded.original.names.hands
        or len(events) <= _PASSES * world_count(conditional.targets)
    ):
        return {}

    witnesses = {event: _witness(event, number) for number, event in enumerate(events)}
    evidence = [event for event in conjuncts(conditional.evidence) if event not in witnesses]
    evidence += [Is.state(witness.variable, _SEEN) for witness in witnesses.values()]
    one_query = Problem(tables, conditional.evidence).plan.cost + _PRODUCTS_PER_TABLE[mode] * len(tables)

    answers: dict[Event, list[Number]] = {event: [] for event in events}
    for world in worlds(conditional.targets):
        asked = And([*as_events(dict(zip(conditional.targets, world))), *conditional.events])
        problem = Problem([*tables, *witnesses.values()], evidence, asked=asked)
        try:  # the observed variables are now summed over, which can make the plan far larger
            if problem.plan.cost * _PASSES * world_count(conditional.targets) > one_query * len(events):
                return {}
            found = gradients(problem, {witness.name for witness in witnesses.values()}, mode)
        except TooLargeError:
            return {}
        for event, witness in witnesses.items():
            holds, fails = (total(case.ravel().tolist()) for case in found.by_table[witness.name])
            answers[event].append(quotient(holds, total((holds, fails))))
    return answers


def _witness(event: Event, number: int) -> CPD:
    """A child that is in its first state just where the event holds."""
    variable = Variable(f"\0witness {number}")  # no user's name can hold a NUL
    return function_table(variable, event.variables, np.where(truth_table(event, event.variables), _SEEN, _UNSEEN))
