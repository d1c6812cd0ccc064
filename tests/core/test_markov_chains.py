"""Hitting probabilities and times, classes, and transition matrices, against formulas, numpy and simulation."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy
from marker import assert_every_equation_holds
from support import answer, fractions, refusal, run, started, values

from probtui.core.base.numbers import is_infinite


def ruin(goal, bet):
    return [
        f"var Coins[t] in 0..{goal}",
        "var Bet[t] in {-1, 1}",
        f"P(Bet[t]) = <1 - {bet}, {bet}>",
        f"Coins[t] := Coins[t-1] + Bet[t] * (0 < Coins[t-1] < {goal})",
    ]


def ruin_formulas(goal, win):
    """The chance of winning, and the expected length of the game, from each start."""
    ratio = (1 - win) / win
    chances = [(1 - ratio**start) / (1 - ratio**goal) for start in range(goal + 1)]
    return chances, [(start - goal * chance) / (1 - 2 * win) for start, chance in enumerate(chances)]


def random_chain(seed):
    """A session with a sparse chain, and its matrix."""
    generator, size = random.Random(seed), 2 + seed % 7
    rows = []
    for _ in range(size):
        weights = [generator.choice([0, 0, 0, 1, 2]) for _ in range(size)]
        weights[generator.randrange(size)] += 1
        rows.append([Fraction(weight, sum(weights)) for weight in weights])
    cells = ", ".join(str(cell) for row in rows for cell in row)
    return started(f"var S[t] in 0..{size - 1}", f"P(S[t] | S[t-1]) = <{cells}>"), np.array(rows, dtype=float)


def floats(result):
    return [float(value) for value in values(result)]


@pytest.mark.parametrize(("goal", "win"), [(4, "2/5"), (9, "2/3"), (1000, "2/5")])
def test_gamblers_ruin_is_exact(goal, win):
    session = started(*ruin(goal, win))
    chances, lengths = ruin_formulas(goal, Fraction(win))
    assert values(run(session, f"reach Coins={goal}")) == chances
    assert values(run(session, f"time to Coins in {{0, {goal}}}")) == lengths


def test_gamblers_ruin_with_a_parameter():
    session = started("param p", *ruin(5, "p"))
    for line, formulas in zip(["reach Coins=5", "time to Coins in {0, 5}"], ruin_formulas(5, sympy.Symbol("p"))):
        result = run(session, line)
        assert [sympy.cancel(found - formula) for found, formula in zip(values(result), formulas)] == [0] * 6
        assert result.notes == ["This assumes that 1 - p and p are above 0."]
    assert run(session, "reach Coins=5 from 2 at p=0").value == 0


def test_floats_keep_answers_beyond_their_own_range():
    result = answer(*ruin(400, "1/10"), "set arithmetic float", "reach Coins=400 from 1")
    assert Fraction(result.value) / Fraction(8, 9**400 - 1) == pytest.approx(1)


@pytest.mark.parametrize("mode", ["auto", "float"])
@pytest.mark.parametrize("seed", range(14))
def test_random_chains_agree_with_numpy(seed, mode):
    session, matrix = random_chain(seed)
    run(session, f"set arithmetic {mode}")
    size = len(matrix)
    assert floats(run(session, "matrix S steps=11")) == pytest.approx(np.linalg.matrix_power(matrix, 11).ravel())

    stopped = np.vstack([np.identity(size)[0], matrix[1:]])
    chances = np.linalg.matrix_power(stopped, 2**16)[:, 0]
    assert floats(run(session, "reach S=0")) == pytest.approx(chances, abs=1e-9)
    sure = [state for state in range(1, size) if chances[state] > 1 - 1e-9]
    times = np.array([0, *[math.inf] * (size - 1)])
    times[sure] = np.linalg.solve(np.identity(len(sure)) - matrix[np.ix_(sure, sure)], np.ones(len(sure)))
    assert floats(run(session, "time to S=0")) == pytest.approx(times)

    stopped[-1] = np.identity(size)[-1]
    first = np.linalg.matrix_power(stopped, 2**16)[:, 0]
    assert floats(run(session, f"reach S=0 before S={size - 1}")) == pytest.approx(first, abs=1e-9)
    assert floats(run(session, "time to return to S=0")) == pytest.approx(
        floats(run(session, "time to return to S"))[:1]
    )
    for line in (
        "reach S=0",
        "time to S=0",
        "time to return to S<2",
        "time to return to S",
        "classes S",
        "matrix S steps=5",
    ):
        assert_every_equation_holds(run(session, line).steps)


@pytest.mark.parametrize("seed", range(30))
def test_classes_agree_with_the_powers_of_the_matrix(seed):
    session, matrix = random_chain(seed)
    size = len(matrix)
    powers = [np.linalg.matrix_power(matrix, steps) > 0 for steps in range(3 * size)]
    leads = np.any(powers, axis=0)
    for found in run(session, "classes S").answer.fields["classes"]:
        first = int(found["states"][0])
        assert found["states"] == [str(state) for state in np.flatnonzero(leads[first] & leads[:, first])]
        assert found["recurrent"] == leads[leads[first], first].all()
        assert (found["period"] or 0) == math.gcd(*(steps for steps, power in enumerate(powers) if power[first, first]))


def test_a_walk_round_a_circle_is_reversible_only_if_it_is_fair():
    session = started("var X[t] in 0..2", "var D[t] in {1, 2}", "P(D[t]) = uniform", "X[t] := (X[t-1] + D[t]) mod 3")
    assert run(session, "classes X").answer.fields["reversible"] is True
    assert run(session, "P(D[t]) = <0.7, 0.3>", "classes X").answer.fields["reversible"] is False
    assert run(session, "check classes X = {2, 0, 1}").answer.holds
    assert not run(session, "check classes X = {0}, {1, 2}").answer.holds


def test_a_state_of_two_variables_agrees_with_simulation():
    session = started(
        "var Mood[t] in {good, bad}",
        "var Level[t] in 0..3",
        "var Up[t] in {-1, 1}",
        "P(Mood[t] | Mood[t-1]) = <<0.8, 0.2>, <0.4, 0.6>>",
        "P(Up[t] | Mood[t]) = <<0.3, 0.7>, <0.6, 0.4>>",
        "Level[t] := max(0, min(3, Level[t-1] + Up[t]))",
    )
    generator, runs, steps = random.Random(1), 20_000, 0
    for _ in range(runs):
        is_good, level = False, 0
        while level < 3:
            is_good = generator.random() < (0.8 if is_good else 0.4)
            level = max(0, level + (1 if generator.random() < (0.7 if is_good else 0.4) else -1))
            steps += 1
    assert float(run(session, "time to Level=3 from Level=0, Mood=bad").value) == pytest.approx(steps / runs, rel=0.02)


def test_infinite_times_and_the_initial_distribution():
    session = started(*ruin(4, "2/5"), "P(Coins[0]) = uniform")
    result = run(session, "time to Coins=4")
    assert list(map(is_infinite, values(result))) == [True, True, True, True, False]
    assert "no path leads from 0 to Coins=4" in result.notes[0]
    assert "131/325" in run(session, "reach Coins=4").notes[0]


def test_a_parent_with_no_time_is_given_or_joins_the_state():
    session = started("var Coin in {fair, bent}", "var Side[t] in {h, t}", "P(Side[t] | Coin) = <1/2, 1/2, 1/4, 3/4>")
    assert values(run(session, "time to Side=h from Side=t")) == [2, 4]
    assert run(session, "time to Side=h from Side=t | bent").value == 4
    assert values(run(session, "do Coin=bent", "stationary Side")) == fractions("1/4 3/4")
    assert run(session, "observe Side[3]=h", "matrix Side").notes == [
        "This follows from the transitions alone, without Side[3]=h."
    ]
    assert "cannot be given Side[0]=h" in refusal(session, "reach Side=t | Side[0]=h")


def test_a_huge_power_turns_to_floats():
    result = answer("load weather", "retract", "matrix Weather steps=10^18")
    assert values(result) == pytest.approx([0.6, 0.4, 0.6, 0.4], rel=1e-12)
    assert "floating point" in result.notes[0]
    assert values(answer("var X[t]", "X[t] := not X[t-1]", "matrix X steps=10^18 + 1")) == [0, 1, 1, 0]


def test_the_sprinkler_exercise():
    expected = "17/27 5/54 5/18 0  11/27 22/189 0 10/21  2/9 0 59/153 20/51  0 1/42 11/102 310/357"
    assert values(answer("load sprinkler", "matrix gibbs | sprinkler, wetgrass")) == fractions(expected)


@pytest.mark.parametrize("scan", ["", "sweep"])
@pytest.mark.parametrize(
    "given", ["miss", "do(Maintenance=yes), miss", "Train likelihood <1, 4>, miss", "heavy or miss"]
)
def test_a_gibbs_sampler_converges_to_the_posterior(scan, given):
    session = started("load train")
    result = run(session, f"matrix gibbs {scan} | {given}")
    assert_every_equation_holds(result.steps)
    variables = result.notes[0].removeprefix("A state of the chain is (").removesuffix(").")
    posterior = [chance for chance in floats(run(session, f"P({variables} | {given})")) if chance]
    matrix = np.reshape(floats(result), (len(posterior), -1))
    assert np.linalg.matrix_power(matrix, 4096)[0] == pytest.approx(posterior)


def test_everyday_words_are_still_names():
    session = started("time of day -> Traffic", "time to failure ~ bernoulli(1/4)", "classes missed := time to failure")
    assert run(session, "P(classes missed=1)").value == Fraction(1, 4)
    session = started("var time[t] in {before, after}", "P(time[t] | time[t-1]) = <3/4, 1/4, 0, 1>")
    assert run(session, "time to time=after from time=before").value == 4


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Coins[t] := Coins[t-1] + Bet[t]", "could become -1 or 5"),
        ("reach Coins[3]=4", "names a time"),
        ("reach Coins > 9", "holds in no state"),
        ("reach Coins=4 before", "expected an event"),
        ("time Coins=4", "expected `to`"),
        ("time to return to Coins=2 from 1", "has to start there"),
        ("matrix Coins order=[Coins]", "only for a sampler"),
        ("matrix Coins steps=10^40", "too many steps"),
    ],
)
def test_refusals(line, reason):
    assert reason in refusal(started(*ruin(4, "2/5")), line)
