"""Geometric, negative binomial and Poisson variables, against scipy and against sums worked out by hand."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from support import answer, refusal, run, started, values

from probtui.core.base.numbers import as_float, is_approximate, natural_log

BOTH = ("new", "T ~ geometric(1/6)", "C ~ poisson(2)")


def value(session, line):
    (found,) = values(run(session, line))
    return found


def near(session, line):
    return as_float(value(session, line))


def random_law(rng):
    p, r, rate = Fraction(rng.randint(2, 9), 10), rng.randint(2, 5), Fraction(rng.randint(1, 30), 4)
    return rng.choice(
        [
            (f"geometric({p})", stats.geom(float(p))),
            (f"geometric({p}, counts=failures)", stats.geom(float(p), loc=-1)),
            (f"negative_binomial({r}, {p})", stats.nbinom(r, float(p), loc=r)),
            (f"negative_binomial({r}, {p}, counts=failures)", stats.nbinom(r, float(p))),
            (f"poisson({rate})", stats.poisson(float(rate))),
        ]
    )


@pytest.mark.parametrize("seed", range(15))
def test_seeded_questions_agree_with_scipy(seed):
    rng = random.Random(seed)
    (first, x_law), (second, y_law) = random_law(rng), random_law(rng)
    session = started("new", f"X ~ {first}", f"Y ~ {second}")
    x, y = np.meshgrid(np.arange(400.0), np.arange(400.0), indexing="ij")
    joint = x_law.pmf(x) * y_law.pmf(y)
    a, b = rng.randint(5, 7), rng.randint(11, 14)

    def mean(quantity, given=True):
        return (joint * quantity * given).sum() / (joint * given).sum()

    exact = {
        f"P(X = {a})": mean(x == a),
        f"P(X > {b} | X >= {a})": mean(x > b, x >= a),
        f"P(X = {a} | X + Y = {b})": mean(x == a, x + y == b),
        f"E[X**3 - 2*X*Y | X > {a}, Y in {a}..{b}]": mean(x**3 - 2 * x * y, (x > a) & (y >= a) & (y <= b)),
        f"Var(X | X != {a})": mean(x**2, x != a) - mean(x, x != a) ** 2,
        "Var(2*X - Y)": 4 * x_law.var() + y_law.var(),
    }
    for line, expected in exact.items():
        found = value(session, line)
        assert not is_approximate(found) and as_float(found) == pytest.approx(expected, rel=1e-9), line
    from_a_horizon = {
        "P(X > Y)": mean(x > y),
        f"P(X % 3 = 1 | X > {b})": mean(x % 3 == 1, x > b),
        "E[1/(X + 1)]": mean(1 / (x + 1)),
        "H(X)": x_law.entropy() / math.log(2),
    }
    for line, expected in from_a_horizon.items():
        result = run(session, line)
        assert values(result) == [pytest.approx(expected, rel=1e-9)], line
        assert "What lies beyond" in result.answer.notes[-1]


def test_exact_answers():
    session = started(*BOTH)
    assert value(session, "P(T > 10 | T > 4)") == Fraction(15625, 46656)
    assert value(session, "P(T = 5000)") == Fraction(5, 6) ** 4999 / 6
    assert value(session, "P(C >= 2)") == value(session, "1 - 3*exp(-2)")
    assert [value(session, line) for line in ("E[T | T > 4]", "Var(T | T > 4)", "E[T**2]")] == [10, 30, 66]


def test_large_arguments():
    session = started("new", "X ~ poisson(1000)", "G ~ geometric(1/10000)", "Big ~ poisson(1000000)")
    assert near(session, "P(X > 1100)") == pytest.approx(stats.poisson(1000).sf(1100))
    assert near(session, "P(Big <= 999000)") == pytest.approx(stats.poisson(10**6).cdf(999000))
    assert near(session, "P(G > 1000000 | G > 990000)") == pytest.approx(0.9999**10000)
    assert value(session, "E[G | G > 5000000]") == 5_010_000


def test_rare_evidence_far_in_the_tail():
    """Those that are not kept are Poisson too, whatever the number kept."""
    session = started(*BOTH, "Kept ~ binomial(C, 1/2)")
    assert near(session, "P(C = 62 | Kept = 60)") == pytest.approx(stats.poisson(1).pmf(2), rel=1e-11)
    assert near(session, "E[C | Kept = 60]") == pytest.approx(61, rel=1e-11)
    assert near(session, "P(T % 2 = 0 | T > 3000)") == pytest.approx(5 / 11, rel=1e-11)
    assert natural_log(value(session, "P(T % 2 = 0, T > 5000)")) == pytest.approx(
        5000 * math.log(5 / 6) + math.log(5 / 11)
    )
    assert value(session, "P(Kept = 1 | C = 4)") == Fraction(1, 4)


@pytest.mark.parametrize("given", ["C > 4", "C in 5..900"])
def test_a_span_that_is_observed_hides_nothing_from_a_child(given):
    session = started("new", "Rate ~ uniform(1..2)", "C ~ poisson(3*Rate)", "Kept ~ binomial(C, 1/2)")
    c = np.arange(5, 200)
    joint = stats.poisson([[3], [6]]).pmf(c) * stats.binom(c, 0.5).pmf(7)
    assert near(session, f"P(Rate = 1 | {given}, Kept = 7)") == pytest.approx(joint[0].sum() / joint.sum())
    assert near(session, f"E[C | {given}, Kept = 7]") == pytest.approx((joint * c).sum() / joint.sum())
    run(session, f"observe {given}")
    assert not run(session, "Rate ⊥ Kept").answer.holds


@pytest.mark.parametrize(
    "line", ["E[2**T]", "E[1.2**T]", "E[1.3**T / 1e60]", "Var(1.1**T)", "E[C!]", "E[exp(T**2/1000000)]"]
)
def test_a_mean_that_may_be_infinite_is_never_a_number(line):
    assert started(*BOTH).run(line).error is not None


def test_a_listing_ends_in_the_rest():
    rows = answer(*BOTH, "P(T | T > 100)").rows
    assert [row.key[0] for row in rows[:3]] == ["1..100", "101", "102"] and rows[-1].key[0].endswith("+")
    assert sum(row.value for row in rows) == 1 and rows[-1].value < Fraction(1, 1000)
    assert [row.key[0] for row in answer(*BOTH, "P(T | T in 71..72)").rows] == ["1..70", "71", "72", "73+"]


def test_rows_and_arguments():
    session = started("new", "Rate ~ uniform(1..2)", "C ~ poisson(Rate)", "Rate ~ uniform(1..3)")
    likelihoods = stats.poisson([1, 2, 3]).pmf(4)
    assert near(session, "P(Rate = 3 | C = 4)") == pytest.approx(likelihoods[2] / likelihoods.sum())
    assert value(session, "Var(C)") == 2 + Fraction(2, 3)


def test_evidence_interventions_and_functions_follow_every_cut():
    session = started(*BOTH, "S := T + C", "Many := C > 3", "observe T > 20", "do C = 40", "rename T to Tries")
    assert value(session, "P(S = 62)") == Fraction(5, 36)
    assert value(session, "E[S]") == 66
    assert value(session, "P(many)") == 1


def test_the_states_between_lines_reach_past_rare_evidence():
    state = started(*BOTH, "Kept ~ binomial(C, 1/2)", "observe Kept = 60").state
    assert int(state.network["C"].variable.states[-1]) > 75


def test_parameters():
    session = started("new", "param p", "T ~ geometric(p, counts=failures)")
    assert value(session, "P(T > 9 | T > 3) - (1 - p)**6") == 0
    assert "parameter" in refusal(session, "P(T % 2 = 0)")
    run(session, "let p = 1/6", "observe T > 3", "let p = 1/2")
    assert value(session, "P(T = 5)") == Fraction(1, 4)


def test_samples_are_true_values():
    draws = [int(row.key[0]) for row in answer("new", "G ~ geometric(1/100)", "sample n=2000 seed=1").rows]
    assert np.mean(draws) == pytest.approx(100, rel=0.1) and max(draws) > 500


@pytest.mark.parametrize(
    "line", ["P(T) = uniform", "merge C {0, 1} as few", "loss go | C = <1, 2>", "observe C likelihood <1, 2>"]
)
def test_a_number_for_each_state_is_refused(line):
    assert "have no end" in refusal(started(*BOTH), line)


def test_files(tmp_path):
    session = started(*BOTH, "Kept ~ binomial(C, 1/2)", "Even := T % 2 = 0", "S := T + Kept")
    assert "no last state" in refusal(session, f'write "{tmp_path / "model.bif"}"')
    run(session, f'write "{tmp_path / "model.prob"}"')
    again = started(f'load "{tmp_path / "model.prob"}"')
    assert near(again, "P(even)") == pytest.approx(5 / 11)
    assert near(again, "E[S]") == pytest.approx(7)
