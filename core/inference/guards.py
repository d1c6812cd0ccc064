"""What must hold before a quotient of probabilities means anything: possible evidence, and no missing row."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from probtui.core.base.errors import ImpossibleError
from probtui.core.base.graph import reach
from probtui.core.base.words import listed
from probtui.core.inference.problem import Problem
from probtui.core.models.bayes_net import BayesNet
from probtui.core.models.model import Factorised
from probtui.core.probability.cells import Index
from probtui.core.probability.cpd import CPD
from probtui.core.probability.events import And, Event, conjuncts, mentioned, separate, truth_table
from probtui.core.probability.observations import Observations
from probtui.core.probability.potential import Potential

_SUBSETS_TRIED = 500


def is_possible(network: Factorised, events: Sequence[Event]) -> bool:
    return bool(Problem.on(network, events).solve("float").item() != 0)


def stays_possible(network: BayesNet, evidence: Observations, new: Event) -> bool:
    """Whether the evidence is possible, given that it was before its newest event.

    Only a table with a zero can rule a world out. So it is enough to look at those that are linked to the event's
    variable by unobserved ones, which spares thousands of observations an inference for each.
    """
    if not evidence.is_simple or not is_possible_alone(evidence.about(new.variables[0])):
        return is_possible(network, evidence)
    start = new.variables[0].name

    def with_zeros(name: str) -> list[CPD]:
        around = (network[member] for member in (name, *network.children_of(name)))
        return [table for table in around if any(part.cells.has_zero for part in table.parts())]

    if not with_zeros(start):
        return True
    relevant = reach((variable.name for variable in mentioned(evidence)), network.parents)
    constraints: dict[str, CPD] = {}

    def linked(name: str) -> list[str]:
        if name != start and separate(evidence.about(network[name].variable))[0]:
            return []
        tables = [table for table in with_zeros(name) if table.name in relevant]
        constraints.update((table.name, table) for table in tables)
        return [member for table in tables for member in table.scope]

    variables = [network[name].variable for name in reach([start], linked)]
    tables = [constraints.get(variable.name) or CPD(variable) for variable in variables]
    events = [event for variable in variables for event in evidence.about(variable)]
    return bool(Problem(tables, events).solve("float").item() != 0)


def is_possible_alone(events: Sequence[Event]) -> bool:
    """Whether events about one variable have a state in common."""
    return bool(truth_table(And(events), events[0].variables).any())


def impossible(network: Factorised, evidence: Sequence[Event]) -> ImpossibleError:
    """The error for evidence of probability zero, naming a smallest set of observations that conflict."""
    conflict = smallest_conflict(network, list(dict.fromkeys(conjuncts(evidence))))
    if len(conflict) == 1:
        return ImpossibleError(f"the evidence is impossible: {conflict[0]} has probability 0", "drop or retract it")
    return ImpossibleError(
        f"the evidence is impossible: {listed(map(str, conflict), most=30)} cannot hold together",
        "drop or retract one of them",
    )


def smallest_conflict(network: Factorised, events: Sequence[Event]) -> list[Event]:
    # Bisect for the first event that tips the rest into conflict, keep it, and repeat on those before it.
    conflict: list[Event] = []
    candidates = list(events)
    while candidates and is_possible(network, conflict):
        low, high = 0, len(candidates) - 1
        while low < high:
            middle = (low + high) // 2
            if is_possible(network, [*conflict, *candidates[: middle + 1]]):
                low = middle + 1
            else:
                high = middle
        conflict.insert(0, candidates[low])
        del candidates[low:]
    # No part of that set can go, but an unrelated set may be smaller still.
    for size in range(1, len(conflict)):
        if math.comb(len(events), size) > _SUBSETS_TRIED:
            break
        for subset in combinations(events, size):
            if not is_possible(network, subset):
                return list(subset)
    return conflict


def needed_holes(
    model: Factorised, events: Sequence[Event], tables: Iterable[Potential]
) -> Iterator[tuple[Potential, Index]]:
    """Each table with a missing row that could occur together with the events, and the first such row."""
    for table in tables:
        if table.cells.holes is not None:
            reachable = Problem.on(model, events, table.family).solve("float") != 0
            needed = np.argwhere(table.cells.holes & reachable)
            if needed.size:
                yield table, tuple(needed[0, :-1].tolist())


def require_rows(model: Factorised, events: Sequence[Event], tables: Iterable[Potential]) -> None:
    """Refuse if the probability of the events rests on a missing row of one of these tables."""
    for table, index in needed_holes(model, events, tables):
        raise table.missing(index)
