"""Chains in floats whose numbers leave the range of floats, and soft evidence beside measurements."""

import math

import numpy as np
import pytest

import probtui
from probtui.core.inference.semiring import LOGS

STATES = ("var X[t] in {a, b}", "var E[t] in {u, v}", "P(E[t] | X[t]) = <<1, 0>, <0.01, 0.99>>")
EVEN = "P(X[0]) = <0.5, 0.5>"
MIXING = "P(X[t] | X[t-1]) = <<0.9, 0.1>, <0.2, 0.8>>"
EXTREMES = {
    "a state lost long before": (
        EVEN,
        "P(X[t] | X[t-1]) = <<1, 0>, <0, 1>>",
        f"observe E[0..] = [{'u, ' * 170}v]",
    ),
    "a move below any float": (
        "P(X[0]) = <1, 0>",
        "P(X[t] | X[t-1]) = <<1 - 1e-400, 1e-400>, <0, 1>>",
        "observe E[0..] = [u, u, v]",
    ),
    "a product below any float": (
        "var Y[t] in {c, d}",
        "P(X[0]) = <1, 0>",
        "P(Y[0]) = <1, 0>",
        "P(X[t] | X[t-1]) = <<1 - 1e-200, 1e-200>, <0, 1>>",
        "P(Y[t] | Y[t-1]) = <<1 - 1e-200, 1e-200>, <0, 1>>",
        "observe E[0..] = [u, v, u]",
        "observe Y[1]=d",
    ),
    "likelihoods beyond floats": (
        EVEN,
        MIXING,
        "observe E[0..] = [u, ?, u]",
        "observe X[1] likelihood <1e-400, 1e400>",
    ),
}


def started(*lines):
    session = probtui.Session()
    for line in lines:
        session.run(line).raise_if_failed()
    return session


@pytest.mark.parametrize("case", EXTREMES)
@pytest.mark.parametrize("command", ["filter X", "smooth X"])
def test_floats_agree_with_fractions_and_have_a_working(case, command):
    exact = started(*STATES, "set arithmetic exact", *EXTREMES[case]).run(command)
    found = started(*STATES, "set arithmetic float", *EXTREMES[case]).run(command)
    np.testing.assert_allclose(found.to_numpy(), exact.to_numpy(), rtol=1e-9, atol=1e-305)
    assert "α" in repr(found.steps)


@pytest.mark.parametrize(
    ("given", "odds_before"), [("X[1] likelihood <1, 3>", 0.55 / 0.45 / 3), ("do(X[0]=b)", 0.2 / 0.8)]
)
def test_a_measured_chain_takes_soft_evidence_and_interventions_at_a_measured_time(given, odds_before):
    sensors = "P(Z[t] | X[t]=a) = normal(0, sd=1)", "P(Z[t] | X[t]=b) = normal(2, sd=1)"
    session = started(STATES[0], EVEN, MIXING, *sensors, "observe Z[0..] = [1, 0]")  # 1 favours neither state
    a, b = session.run(f"filter X | {given}").to_numpy()[1]
    assert a / b == pytest.approx(odds_before * math.exp(2))


@pytest.mark.parametrize("spread", [1, 2000])
def test_many_logarithms_are_multiplied_by_a_matrix_with_no_weight_lost(spread):
    rng = np.random.default_rng(0)
    messages, cells = -spread * rng.random((50, 8)), -spread * rng.random((8, 8))
    expected = np.logaddexp.reduce(messages[:, :, None] + cells, axis=1)
    np.testing.assert_allclose(LOGS.dot(messages, LOGS.matrix(cells)), expected, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("decay", [0.5, 0.3, 0.01])
def test_smoothing_survives_a_variance_that_decays_past_the_range_of_floats(decay):
    model = "X[0] ~ normal(0, var=100)", f"X[t] ~ normal({decay} * X[t-1], var=0)", "Z[t] ~ normal(X[t], var=9)"
    session = started(*model, f"observe Z[0..] = [{'1, ' * 700}1]")
    variance = 1 / (1 / 100 + 1 / (1 - decay**2) / 9)  # each Z[t] measures decayᵗ X[0]
    assert session.run("smooth X").to_numpy()[0] == pytest.approx([variance / (1 - decay) / 9, variance])
