"""Faults of presentation that no recheck would notice."""

import pytest
from marker import marked

NORMAL = "X ~ normal(100, sd=15)"
HEIGHTS = ["var Sex in {m, f}", "P(Sex) = uniform", "P(H | m) = normal(178, sd=7)", "P(H | f) = normal(165, sd=6)"]


def working(*lines):
    """On one line, and without the answer."""
    text, _ = marked(*lines).split("✓ sympy")
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["W ~ normal(0, var=2)", "P(1 < W < 2)"], "≈ Φ(1.414) − Φ(0.7071) ≈ 0.1611"),
        ([NORMAL, "P(X > 130 | X > 115)"], "≈ 0.02275 / 0.1587 ≈ 0.1434"),
        (["X ~ normal(3, var=4)", "Y ~ normal(-1, var=5)", "P(X + Y > 4)"], "= 3 + (−1) = 2"),
        (["X ~ normal(3, var=4)", "E[X^2]"], "= E[X]² + Var(X) = 3² + 4 = 13"),
        (["B ~ beta(2, 3)", "P(B < 0.5)"], "= ∫[0..1/2] f(x) dx = 11/16"),
        (["X ~ poisson(2)", "P(X >= 3 | X >= 1)"], "= 1 − exp(−2) Denominator"),
        (["load dice", "E[Red | Sum=8]"], "2/5 + 3/5 + 4/5 + 5/5 + 6/5 = 4"),
    ],
)
def test_a_line_reads_as_by_hand(lines, expected):
    assert expected in working(*lines)


@pytest.mark.parametrize(
    "lines",
    [
        [NORMAL, "P(X < 85)"],
        ["X ~ poisson(3)", "P(X <= 2)"],
        ["param p", "var D, T", "P(d) = p", "P(t | d) = 0.9", "P(t | ¬d) = 0.2", "P(d | t)"],
    ],
)
def test_a_minus_is_never_a_hyphen(lines):
    text = working(*lines)
    assert "−" in text
    assert "-" not in text


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["load fever", "P(fever | cold, flu, ¬malaria)"], "P(fever | cold, flu, ¬malaria)"),
        ([*HEIGHTS, "P(m | H=172)"], "0.5397"),
        ([*HEIGHTS, "P(m | H > 180)"], "(180 − 178) / 7"),
        ([*HEIGHTS, "P(m | H > 180)"], "= 49"),
    ],
)
def test_nothing_is_said_twice(lines, said):
    assert working(*lines).count(said) == 1


def test_a_joint_table_that_was_given_is_not_derived():
    text = working("var X in {0, 1}", "var Y in {0, 1}", "P(X, Y) = <0.1, 0.3, 0.4, 0.2>", "Cov(X, Y)")
    assert "Table cells" not in text
    assert "= −1/10" in text
