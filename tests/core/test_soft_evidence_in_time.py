"""Soft evidence and interventions in a model in time, against a sum over every world."""

import itertools
import math
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from support import refusal, run, started, values, working

MOVE = [[Fraction(8, 10), Fraction(2, 10)], [Fraction(3, 10), Fraction(7, 10)]]
SEE = [[Fraction(2, 10), Fraction(8, 10)], [Fraction(9, 10), Fraction(1, 10)]]
STATES = {"Weather": ("sun", "rain"), "Umbrella": ("yes", "no")}
LENGTH = 4
SEEN = [("is", "Umbrella", 0, 0), ("is", "Umbrella", 3, 1)]
QUARTERS = (Fraction(1, 4), Fraction(3, 4))
CASES = [
    [("likelihood", "Umbrella", 2, (1, 4))],
    [("likelihood", "Weather", 1, (3, 0)), ("likelihood", "Umbrella", 1, (2, 5))],
    [("do", "Weather", 2, 1), ("is", "Umbrella", 2, 1)],
    [("do", "Weather", 0, 1), ("do", "Weather", 3, 0)],
    [("do", "Umbrella", 1, 0), ("likelihood", "Weather", 2, (1, 2))],
    [("jeffrey", "Umbrella", 1, QUARTERS)],
    [("jeffrey", "Weather", 2, QUARTERS), ("do", "Weather", 1, 0), ("likelihood", "Umbrella", 1, (1, 4))],
]


def typed(kind, name, time, value):
    if kind in ("is", "do"):
        return f"{'do' if kind == 'do' else 'observe'} {name}[{time}]={STATES[name][value]}"
    subject = f"P({name}[{time}]) =" if kind == "jeffrey" else f"{name}[{time}] likelihood"
    return f"observe {subject} <{value[0]}, {value[1]}>"


def marginal(weights, *keys):
    found = Counter()
    for world, weight in weights:
        found[tuple(world[key] for key in keys)] += weight
    return {states: weight / found.total() for states, weight in found.items()}


def every_world(conditions):
    keys = list(itertools.product(STATES, range(LENGTH + 1)))
    fixed = {(name, time): value for kind, name, time, value in conditions if kind == "do"}
    weights = []
    for states in itertools.product((0, 1), repeat=len(keys)):
        world = dict(zip(keys, states))
        factors = {("Weather", 0): Fraction(1, 2)}
        for time in range(LENGTH + 1):
            factors["Umbrella", time] = SEE[world["Weather", time]][world["Umbrella", time]]
            if time:
                factors["Weather", time] = MOVE[world["Weather", time - 1]][world["Weather", time]]
        factors |= {key: int(world[key] == state) for key, state in fixed.items()}
        weight = math.prod(factors.values())
        for kind, name, time, value in conditions:
            if kind == "is":
                weight *= world[name, time] == value
            elif kind == "likelihood":
                weight *= value[world[name, time]]
        if weight:
            weights.append((world, weight))
    for kind, name, time, value in conditions:
        if kind == "jeffrey":
            old = marginal(weights, (name, time))
            weights = [(w, weight * value[w[name, time]] / old[w[name, time],]) for w, weight in weights]
    return weights


def belief(weights, name, time):
    found = marginal(weights, (name, time))
    return [found.get((state,), 0) for state in (0, 1)]


@pytest.mark.parametrize("case", CASES)
def test_every_task_agrees_with_the_sum_over_worlds(case):
    conditions = [*SEEN, *case]
    session = started("load weather", "retract", *(typed(*condition) for condition in conditions))
    weights = every_world(conditions)
    so_far = [every_world([c for c in conditions if c[2] <= time]) for time in range(LENGTH)]
    for name in STATES:
        assert values(run(session, f"smooth {name}")) == [p for t in range(LENGTH) for p in belief(weights, name, t)]
        assert values(run(session, f"filter {name}")) == [p for t in range(LENGTH) for p in belief(so_far[t], name, t)]
        assert values(run(session, f"predict {name}[{LENGTH}]")) == belief(weights, name, LENGTH)
        for first in (0, 2):
            paths = marginal(weights, *((name, time) for time in range(first, LENGTH)))
            key, chance = run(session, f"viterbi {name} from={first}").rows[0]
            assert chance == max(paths.values()) == paths[tuple(map(STATES[name].index, key))]
    for command in ("filter", "smooth", "viterbi"):
        working(run(session, f"{command} Weather"))

    samples = run(session, f"sample n=4000 steps={LENGTH} seed=1")
    assert len(samples.columns) == 2 * LENGTH
    for time in range(LENGTH):
        column = list(samples.columns).index(f"Weather[{time}]")
        share = sum(row.key[column] == "sun" for row in samples.rows) / 4000
        assert share == pytest.approx(belief(weights, "Weather", time)[0], abs=0.035)


def test_a_long_sequence_agrees_with_the_unrolled_network():
    Path("u.txt").write_text("yes\nno\nno\n" * 450)
    lines = ["observe Umbrella[0..] from u.txt", "do Weather[1100]=rain", "observe Weather[1098] likelihood <1, 9>"]
    session = started("load weather", *lines)
    smoothed = values(run(session, "smooth Weather[1099]"))
    assert values(run(session, "P(Weather[1099])")) == pytest.approx(smoothed)
    pairs = values(run(session, "P(Weather[1099], Weather[1101])"))
    assert [pairs[0] + pairs[1], pairs[2] + pairs[3]] == pytest.approx(smoothed)
    assert run(session, "viterbi Weather").rows[0].key[1100] == "rain"


@pytest.mark.parametrize("given", ["Mode likelihood <1, 4>", "do(Mode=false)", "P(Mode) = <0.5, 0.5>"])
def test_a_variable_with_no_time_index(given):
    lines = ["var Mode", "var A[t]", "P(mode) = 0.3", "P(A[0]) = <0.2, 0.8>", "observe A[2]=true"]
    session = started(*lines, "P(A[t] | A[t-1], Mode) = <0.7, 0.3, 0.5, 0.5, 0.1, 0.9, 0.4, 0.6>")
    assert values(run(session, f"smooth A[1] | {given}")) == values(run(session, f"P(A[1] | {given})"))


def test_a_prediction_reaches_a_planned_intervention():
    session = started("load weather")
    assert values(run(session, "predict Weather | do(Weather[10]=rain)"))[2:] == [0, 1]
    assert "needs a state" in refusal(session, "filter Weather | do(Weather[2])")
    assert "under do(Umbrella[0]=no)" in refusal(session, "filter Weather | do(Umbrella[0]=no)")
    assert "without do(Weather[2]=rain)" in run(session, "do Weather[2]=rain", "stationary Weather").notes[0]
