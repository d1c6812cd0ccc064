"""Seeded influence diagrams, and their MEU by trying every policy in every world."""

import math
import random
from fractions import Fraction
from itertools import product

import numpy as np

from probtui.core.base.graph import reach
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cells import Cells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.core.probability.events import Is, Or
from probtui.core.probability.variable import Variable, world_count, worlds

MOST_POLICIES = 1100


def random_diagram(seed):
    """Small weights and payoffs, so that zeros and ties are common. It has few enough policies to try them all."""
    rng = random.Random(seed)
    while True:
        kinds = ["C"] * rng.randint(2, 4) + ["D"] * (1 + seed % 3)
        rng.shuffle(kinds)
        tables = []
        for number, kind in enumerate(kinds):
            variable = Variable(f"{kind}{number}", ("a", "b", "c")[: rng.choice([2, 2, 2, 3])])
            parents = [table.variable for table in tables if rng.random() < 0.45]
            if kind == "D":
                tables.append(Decision(variable, parents))
                continue
            weights = random_array(rng, [*parents, variable], [0, 1, 2, 5]).astype(int)
            weights[..., 0] += weights.sum(axis=-1) == 0
            tables.append(CPD(variable, parents, Cells.of(weights)))
        variables = [table.variable for table in tables]
        for number in range(rng.randint(1, 3)):
            parents = rng.sample(variables, rng.randint(1, 3))
            forbidden = random_array(rng, parents, [0] * 7 + [1]).astype(bool) if seed % 4 == 0 else None
            payoffs = random_array(rng, parents, [-3, 0, 0, 1, Fraction(5, 2), 7])
            tables.append(Utility(f"U{number}", parents, payoffs, forbidden))
        diagram = InfluenceDiagram(BayesNet(tables))
        if policy_count(memories(diagram)) <= MOST_POLICIES:
            return diagram


def random_array(rng, variables, choices):
    values = np.array(rng.choices(choices, k=world_count(variables)), dtype=object)
    return values.reshape([variable.size for variable in variables])


def memories(diagram, knowing=()):
    """The chance variables that each decision has seen. Earlier decisions follow from them, so they add nothing."""
    seen, found = list(knowing), {}
    for decision in diagram.decisions:
        seen += [parent for parent in decision.parents if parent not in seen and parent not in found]
        found[decision.variable] = tuple(seen)
    return found


def policy_count(memory):
    return math.prod(decision.size ** world_count(seen) for decision, seen in memory.items())


def outcomes(diagram, events=()):
    """Each world that some policy could lead to, with its chance then, and its utility or None."""
    tables = [table for table in diagram.network if not isinstance(table, Utility)]
    variables = [table.variable for table in tables]
    for states in worlds(variables):
        world = dict(zip(variables, states))
        cells = (table.cell(tuple(map(world.get, table.family))) for table in tables if type(table) is CPD)
        chance = math.prod(cells)
        if chance and all(event.holds({each.name: np.array(world[each]) for each in world}) for event in events):
            places = [(utility, tuple(map(world.get, utility.parents))) for utility in diagram.utilities]
            is_forbidden = any(utility.forbidden is not None and utility.forbidden[at] for utility, at in places)
            yield world, chance, None if is_forbidden else sum(utility.payoffs[at] for utility, at in places)


def mean(reached):
    if any(utility is None for _, _, utility in reached):
        return None
    return sum(chance * utility for _, chance, utility in reached) / sum(chance for _, chance, _ in reached)


def brute_force(diagram, events=(), chosen=None, knowing=()):
    chosen = chosen or {}
    memory = {decision: seen for decision, seen in memories(diagram, knowing).items() if decision not in chosen}
    slots = [(decision, case) for decision, seen in memory.items() for case in worlds(seen)]
    demands = []  # for each outcome, what a policy must choose to reach it
    for outcome in outcomes(diagram, events):
        world = outcome[0]
        if chosen.items() <= world.items():
            cases = [(decision, tuple(map(world.get, seen))) for decision, seen in memory.items()]
            demands.append((outcome, [(slots.index(case), world[case[0]]) for case in cases]))
    values = []
    for choices in product(*(range(decision.size) for decision, _ in slots)):
        values.append(mean([outcome for outcome, needs in demands if all(choices[at] == state for at, state in needs)]))
    return max((value for value in values if value is not None), default=None)


def unaffected(diagram):
    affected = reach([decision.name for decision in diagram.decisions], diagram.network.children_of)
    return [table.variable for table in diagram.network if type(table) is CPD and table.name not in affected]


def some_evidence(diagram, seed):
    events = [Is.state(variable, seed % 2) for variable in unaffected(diagram)[-2:]]
    events = [[], events[-1:], [Or(events)] if events else []][seed // 3 % 3]
    return tuple(events) if any(outcomes(diagram, events)) else ()
