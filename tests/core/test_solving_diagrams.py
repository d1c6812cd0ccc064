"""Solving influence diagrams, against trying every policy in every world."""

import random
from fractions import Fraction

import numpy as np
import pytest
from random_diagrams import (
    MOST_POLICIES,
    brute_force,
    mean,
    memories,
    outcomes,
    policy_count,
    random_diagram,
    some_evidence,
    unaffected,
)

from probtui.core.base.errors import ProbError, TooLargeError
from probtui.core.decisions import expectations
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.decisions.information import value_of_information
from probtui.core.decisions.options import expected_utilities
from probtui.core.decisions.policies import policy
from probtui.core.decisions.solving import Solution
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cells import Cells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

SEEDS = range(120)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_meu_is_the_best_of_all_policies(seed):
    diagram = random_diagram(seed)
    events = some_evidence(diagram, seed)
    expected = brute_force(diagram, events)
    assert Solution(diagram, Query((), events)).value == expected
    in_floats = Solution(diagram, Query((), events), "float").value
    assert in_floats is None if expected is None else in_floats == pytest.approx(float(expected))


@pytest.mark.parametrize("seed", SEEDS)
def test_an_option_is_worth_the_best_policy_that_always_takes_it(seed):
    diagram = random_diagram(seed)
    events = some_evidence(diagram, seed)
    named = random.Random(seed).sample(diagram.decisions, min(len(diagram.decisions), 1 + seed % 2))
    for option in expected_utilities(diagram, [table.variable for table in named], Query((), events)):
        assert option.value == brute_force(diagram, events, option.chosen)


@pytest.mark.parametrize("seed", SEEDS)
def test_following_the_policies_earns_the_meu(seed):
    diagram = random_diagram(seed)
    events = some_evidence(diagram, seed)
    solution = Solution(diagram, Query((), events))
    if solution.value is None:
        with pytest.raises(ProbError, match="forbid"):
            _ = solution.meu
        return
    policies = [policy(solution, decision) for decision in solution.decisions]

    def follows(world, rule, tie):
        situation = next((each for each in rule.situations if each.known.items() <= world.items()), None)
        return situation is not None and world[rule.decision] == situation.best[tie]

    for tie in (-1, 0):
        reached = [each for each in outcomes(diagram, events) if all(follows(each[0], rule, tie) for rule in policies)]
        assert mean(reached) == solution.value
    for situation in policies[0].situations:
        there = [each for each in reached if situation.known.items() <= each[0].items()]
        assert situation.values[situation.best[0]] == mean(there)
    in_floats = Solution(diagram, Query((), events), "float")
    for rule in policies:
        ties = [situation.best for situation in policy(in_floats, rule.decision).situations]
        assert ties == [situation.best for situation in rule.situations]


def test_information_is_worth_the_gain_in_the_best_policy():
    gains = []
    for seed in SEEDS:
        diagram = random_diagram(seed)
        knowing = unaffected(diagram)[:1]
        if knowing and policy_count(memories(diagram, knowing)) <= MOST_POLICIES and brute_force(diagram) is not None:
            gains.append(value_of_information(diagram, knowing, Query()).value)
            assert gains[-1] == brute_force(diagram, knowing=knowing) - brute_force(diagram)
    assert min(gains) == 0 < max(gains)


@pytest.mark.parametrize("seed", SEEDS)
def test_folding_the_payoff_into_the_plan_changes_nothing(seed, monkeypatch):
    diagram = random_diagram(seed)
    given = Query((), some_evidence(diagram, seed))
    expected = Solution(diagram, given).value
    monkeypatch.setattr(expectations, "_SMALL_POSTERIOR", 0)
    assert Solution(diagram, given).value == expected
    in_floats = Solution(diagram, given, "float").value
    assert in_floats is None if expected is None else in_floats == pytest.approx(float(expected))


def test_a_long_chain_agrees_with_value_iteration_and_remembers_only_its_state():
    moves = np.array([[[9, 1], [3, 7]], [[5, 5], [0, 10]]])  # by state and action, in tenths
    rewards = np.array([[3, 0], [-1, 2]], dtype=object)
    state = Variable("S0")
    tables, values = [CPD(state, (), Cells.of(np.array([1, 0])))], np.zeros(2, dtype=object)
    for time in range(50):
        action, after = Variable(f"A{time}"), Variable(f"S{time + 1}")
        tables += [Decision(action, [state]), CPD(after, [state, action], Cells.of(moves))]
        tables.append(Utility(f"R{time}", [state, action], rewards))
        state, values = after, (rewards + moves.astype(object) @ values * Fraction(1, 10)).max(axis=1)
    solution = Solution(InfluenceDiagram(BayesNet(tables)), Query())
    assert solution.meu == values[0]
    assert all(len(step.known) == 1 for step in solution.steps)


def test_a_decision_on_too_many_signs_is_refused():
    cause, table = Variable("Cause"), Cells.of(np.array([[3, 1], [1, 3]]))
    signs = [CPD(Variable(f"Sign{number}"), [cause], table) for number in range(40)]
    choice = Decision(Variable("Choice"), [sign.variable for sign in signs])
    utility = Utility("U", [cause, choice.variable], np.eye(2, dtype=int))
    diagram = InfluenceDiagram(BayesNet([CPD(cause, (), Cells.of(np.array([1, 1]))), *signs, choice, utility]))
    with pytest.raises(TooLargeError):
        _ = Solution(diagram, Query()).meu
