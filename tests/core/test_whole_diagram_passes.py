"""`vpi` and `policy` share their work among variables and decisions. They must agree with the slow ways."""

import random
from fractions import Fraction

import numpy as np
import pytest
from random_diagrams import (
    MOST_POLICIES,
    brute_force,
    memories,
    policy_count,
    random_array,
    random_diagram,
    some_evidence,
    unaffected,
)

from probtui.core.decisions import every_observation, information, policies
from probtui.core.decisions.diagram import InfluenceDiagram
from probtui.core.decisions.information import ranked_information, value_of_information
from probtui.core.decisions.solving import Solution
from probtui.core.models.bayes_net import BayesNet
from probtui.core.probability.cells import Cells
from probtui.core.probability.cpd import CPD
from probtui.core.probability.decision_nodes import Decision, Utility
from probtui.core.probability.events import Is, Or
from probtui.core.probability.evidence import Intervention, Jeffrey, Likelihood
from probtui.core.probability.query import Query
from probtui.core.probability.variable import Variable

SEEDS = range(30)


def larger_diagram(seed):
    """Too large to try every policy. It has zeros and ties, and some have forbidden cases."""
    rng, tables = random.Random(seed), []
    kinds = ["C"] * 5 + ["D"] * rng.randint(1, 4)
    rng.shuffle(kinds)
    for number, kind in enumerate(["C"] * 4 + kinds):
        variable = Variable(f"{kind}{number}", ("a", "b", "c")[: rng.choice([2, 2, 2, 3])])
        parents = [table.variable for table in rng.sample(tables, min(len(tables), rng.randint(0, 2)))]
        weights = random_array(rng, [*parents, variable], [0, 1, 2, 5]).astype(int)
        weights[..., 0] += weights.sum(axis=-1) == 0
        tables.append(Decision(variable, parents) if kind == "D" else CPD(variable, parents, Cells.of(weights)))
    variables = [table.variable for table in tables]
    for number in range(rng.randint(2, 5)):
        parents = rng.sample(variables, rng.randint(0, 3))
        forbidden = random_array(rng, parents, [0] * 11 + [1]).astype(bool) if seed % 3 == 0 else None
        tables.append(Utility(f"U{number}", parents, random_array(rng, parents, [-3, 0, Fraction(5, 2), 7]), forbidden))
    return InfluenceDiagram(BayesNet(tables))


def givens(diagram):
    """Evidence of each kind, on states that have a chance whatever else is given."""
    root, *_, other = unaffected(diagram)
    weights = diagram.network[root.name].cells.weights
    seen = Is.state(root, int(weights.argmax()))
    shares = tuple(Fraction(int(weight > 0), int((weights > 0).sum())) for weight in weights)
    yield Query()
    yield Query((), (seen,))
    yield Query((), (Or([seen, Is.state(other, 0)]),))
    yield Query((), (Likelihood(other, tuple(Fraction(1, 2 + state) for state in range(other.size))),))
    yield Query((), (Jeffrey(tuple(Is.state(root, state) for state in range(root.size)), shares),))
    yield Query((), (), (Intervention(other, 1), Intervention(diagram.decisions[0].variable, 0)))


def solvable(diagram):
    return [given for given in givens(diagram) if Solution(diagram, given).value is not None]


def gains(diagram, given, mode):
    return {found.variables[0]: found.value for found in ranked_information(diagram, given, mode)}


@pytest.mark.parametrize("seed", SEEDS)
def test_vpi_is_the_gain_in_the_best_of_all_policies(seed, monkeypatch):
    monkeypatch.setattr(information.Information, "informed", None)  # no variable may be solved for alone
    diagram = random_diagram(seed)
    events = some_evidence(diagram, seed)
    before = brute_force(diagram, events)
    if before is not None:
        for variable, gain in gains(diagram, Query((), events), "auto").items():
            if policy_count(memories(diagram, [variable])) <= MOST_POLICIES:
                assert gain == brute_force(diagram, events, knowing=[variable]) - before


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("by_lotteries", [False, True])
def test_vpi_values_each_variable_as_it_is_valued_alone(seed, by_lotteries, monkeypatch):
    if by_lotteries:
        monkeypatch.setattr(every_observation, "_MOST_UNKNOWN_WORLDS", 1)
    diagram = larger_diagram(seed)
    for given in solvable(diagram):
        found = gains(diagram, given, "exact")
        assert found == {variable: value_of_information(diagram, [variable], given).value for variable in found}
        assert gains(diagram, given, "float") == pytest.approx({each: float(found[each]) for each in found}, abs=1e-9)


def rows(solution):
    situations = (each for policy in policies.policies(solution, solution.decisions) for each in policy.situations)
    return {
        (number, *situation.known.items(), option): value
        for number, situation in enumerate(situations)
        for option, value in enumerate(situation.values)
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_messages_give_the_policies_that_queries_give(seed, monkeypatch):
    diagram = larger_diagram(seed)
    for given in solvable(diagram):
        if len(Solution(diagram, given).decisions) > 1:
            expected = rows(Solution(diagram, given))
            with monkeypatch.context() as patched:
                patched.setattr(policies, "_MOST_QUERIES", 0)
                patched.setattr(policies, "_ByQueries", None)
                assert rows(Solution(diagram, given)) == expected
                assert rows(Solution(diagram, given, "float")) == pytest.approx(expected)


def test_a_long_policy_adds_the_past_to_the_values_of_value_iteration():
    moves = np.array([[[9, 1], [3, 7]], [[5, 5], [0, 10]]])  # by state and action, in tenths
    rewards, steps = np.array([[3, 0], [-1, 2]], dtype=object), 60
    state = Variable("S0")
    tables, options = [CPD(state, (), Cells.of(np.array([1, 1])))], [rewards]
    for time in range(steps):
        action, after = Variable(f"A{time}"), Variable(f"S{time + 1}")
        tables += [Decision(action, [state]), CPD(after, [state, action], Cells.of(moves))]
        tables.append(Utility(f"R{time}", [state, action], rewards))
        state = after
        options.insert(0, rewards + moves.astype(object) @ options[0].max(axis=1) * Fraction(1, 10))
    solution = Solution(InfluenceDiagram(BayesNet(tables)), Query())

    chance, past = np.array([Fraction(1, 2)] * 2), np.zeros(2, dtype=object)  # the past is times the chance
    for policy, values in zip(policies.policies(solution, solution.decisions), options[1:]):
        assert [situation.values for situation in policy.situations] == (values + (past / chance)[:, None]).tolist()
        taken = [0, 1], values.argmax(axis=1)
        move = moves[taken].astype(object) * Fraction(1, 10)
        chance, past = chance @ move, (past + chance * rewards[taken]) @ move


def survival(steps, options):
    """Each step is survived with a chance of 1e-10. While alive, the last option earns 3, and any other 1."""
    state = Variable("S0", ("alive", "dead"))
    tables = [CPD(state, (), Cells.of(np.array([1, 0])))]
    for time in range(steps):
        action, after = Variable(f"A{time}", options), Variable(f"S{time + 1}", state.states)
        rewards = np.array([[*(1 for _ in options[1:]), 3], [0 for _ in options]], dtype=object)
        tables += [Decision(action, [state]), Utility(f"R{time}", [state, action], rewards)]
        tables.append(CPD(after, [state], Cells.of(np.array([[1, 10**10 - 1], [0, 1]]))))
        state = after
    return InfluenceDiagram(BayesNet(tables))


@pytest.mark.parametrize("mode", ["float", "exact"])
@pytest.mark.parametrize("options", [("only",), ("rest", "work")])
def test_a_situation_too_unlikely_for_a_float_keeps_its_row_and_its_value(options, mode):
    solution = Solution(survival(40, options), Query(), mode)
    for time, policy in enumerate(policies.policies(solution, solution.decisions)[1:], start=1):
        alive, _ = policy.situations
        assert float(alive.values[-1]) == pytest.approx(3 * (time + 1), abs=1e-8)
