"""The answer without each observation in turn, all from one backward pass (Darwiche's evidence retraction).

In a batch each observation is a factor of its own, with 1 for the states that it allows and 0 for the others. To
retract it is to put ones throughout, and the probability is then the sum of the message that comes down to it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from probtui.core.base.errors import TooLargeError
from probtui.core.base.number_types import Mode
from probtui.core.base.numbers import Number, quotient, total
from probtui.core.inference.arithmetic import INTEGERS
from probtui.core.inference.batch_worlds import WorldBatch, has_plain_numbers
from probtui.core.inference.gradients import is_quick_in_integers
from probtui.core.inference.grounding import Grounded
from probtui.core.inference.problem import Problem
from probtui.core.probability.events import And, Event, conjuncts, mentioned, truth_table
from probtui.core.probability.variable import world_count

# To plan a query and set it up costs about as much as so many multiplications for each of its tables.
_PRODUCTS_PER_TABLE: Mapping[Mode, int] = {"float": 50_000, "auto": 50_000, "exact": 1000}
_FEW_QUERIES = 5  # for each row; `auto` would rather ask so many exactly than make one pass in floats


def answers_without(grounded: Grounded, events: Sequence[Event], mode: Mode) -> dict[Event, list[Number]]:
    """For these parts of the evidence, each on its own variable, the rows of the answer without it.

    It lacks those for which a query of their own would be quicker, or is needed.
    """
    with suppress(TooLargeError):
        return _from_one_batch(grounded, events, mode)
    return {}


def _from_one_batch(grounded: Grounded, events: Sequence[Event], mode: Mode) -> dict[Event, list[Number]]:
    conditional = grounded.conditional
    tables = grounded.model.factors((*conditional.asked, *mentioned(conditional.evidence)))
    settled = {table.name for table in tables if table.fixed_state is not None}
    settled.update(variable.name for variable in conditional.targets)
    events = [event for event in events if event.variables[0].name not in settled]
    if not events or grounded.original.names.hands or not has_plain_numbers(tables):
        return {}
    retracted = set(events)
    others = [event for event in conjuncts(conditional.evidence) if event not in retracted]
    problem = Problem(tables, others, conditional.targets, And(conditional.events) if conditional.events else None)
    allowed = {event.variables[0].name: truth_table(event, event.variables) for event in events}
    if any(table.cells.irrational for table in problem.tables) or allowed.keys() & problem.observed:
        return {}

    # The observed variables are now summed over, which can make the plan far larger.
    batch = WorldBatch(problem, problem.keep)
    one_query = Problem(tables, conditional.evidence).plan.cost + _PRODUCTS_PER_TABLE[mode] * len(tables)
    if batch.cost > one_query * len(events):
        return {}
    rows = world_count(conditional.targets)
    is_exact = problem.arithmetic(mode) is INTEGERS and (mode == "exact" or is_quick_in_integers(problem))
    if mode != "float" and not is_exact and len(events) <= _FEW_QUERIES * rows:
        return {}

    answers = {}
    for event, weights in zip(events, batch.without_each(allowed, is_exact)):
        evidence = total(weights.tolist())
        asked = weights.reshape(rows, -1)[:, 0]  # any second column is for the worlds in which the asked events fail
        answers[event] = [quotient(weight, evidence) for weight in asked.tolist()]
    return answers
