"""Updates in waves give what updates of one variable at a time give."""

import random
from itertools import islice

import numpy as np
import pytest
from support import started

from probtui.core.inference import gibbs
from probtui.core.inference.factor_graph import FactorGraph
from probtui.core.inference.waves import Schedule


@pytest.mark.parametrize(("size", "window"), [(1, 1), (40, 1), (150, 3), (60, 60)])
def test_sweeps_that_overlap_match_sweeps_in_turn(size, window):
    rng = random.Random(size)
    scopes = [[at, *rng.sample(range(max(at - window, 0), at), min(at, window, 2))] for at in range(size)]
    neighbours = [[other for scope in scopes if at in scope for other in scope] for at in range(size)]

    def scrambled(variable, values):
        return (31 * sum(values[other] * (other + 1) for other in neighbours[variable]) + 7) % 10_007

    def update(wave):
        return np.array(wave), lambda values: np.array([scrambled(variable, values) for variable in wave])

    schedule = Schedule(FactorGraph([], scopes, [2] * size))
    expected = list(range(size))
    for swept in islice(schedule.sweeps(np.arange(size), list(map(update, schedule.waves))), 45):
        for variable in range(size):
            expected[variable] = scrambled(variable, expected)
        assert swept.tolist() == expected


def test_a_long_chain_takes_few_waves():
    assert len(Schedule(FactorGraph([], [[at, at + 1] for at in range(299)], [2] * 300)).waves) <= 10


@pytest.mark.parametrize("seed", range(3))
def test_gibbs_in_waves_makes_the_same_redraws(monkeypatch, seed):
    rng = random.Random(seed)
    sizes = [rng.choice([2, 2, 3, 9]) for _ in range(24)]
    lines = [f"var X{at} in 1..{size}" for at, size in enumerate(sizes)]
    for at in range(2, len(sizes)):
        other = at - rng.randint(1, 2)
        weights = [rng.randint(1, 9) for _ in range(sizes[at] * sizes[other])]
        weights[0] = rng.choice([0, 1, 1])
        lines.append(f"potential F{at}(X{at}, X{other}) = <{', '.join(map(str, weights))}>")

    def estimates(fewest):
        monkeypatch.setattr(gibbs, "_FEWEST_FOR_WAVES", fewest)
        outcome = started(*lines).run(f"posterior | X7=2 using gibbs n=150 seed={seed}")
        return [row.value for row in outcome.answer.rows]

    assert estimates(1) == estimates(1000)
