"""The working for continuous variables, as a marker reads it."""

import pytest
from marker import marked

from probtui import Session
from probtui.core.base.numbers import board_text

FRUIT = (
    "new",
    "var Subsidy",
    "P(subsidy) = 0.3",
    "Harvest ~ normal(5, sd=2)",
    "P(Cost | subsidy) = normal(8 - 0.5 * Harvest, sd=1)",
    "P(Cost | ¬subsidy) = normal(10 - 0.5 * Harvest, sd=1)",
)
TRIANGLE = ("new", "X ~ normal(0, var=1)", "Y ~ normal(2*X + 1, var=1)", "Z ~ normal(X - Y, var=2)")


@pytest.mark.parametrize(
    "question",
    [
        "P(Cost)",
        "P(Harvest | Cost=7, subsidy)",
        "P(Subsidy | Cost=7)",
        "P(6 < Cost < 8)",
        "P(Harvest | Cost > 7, subsidy)",
        "E[Cost * Harvest | do(subsidy)]",
        "density(Cost=7)",
    ],
)
def test_with_a_discrete_parent(question, snapshot):
    assert marked(*FRUIT, question) == snapshot


@pytest.mark.parametrize("question", ["P(X, Y | Z=1)", "Corr(X, Z)", "P(X + Y > 1 | do(X=1))", "P(X + Y)"])
def test_in_one_gaussian(question, snapshot):
    assert marked(*TRIANGLE, question) == snapshot


def test_one_step_of_the_kalman_filter_has_the_figures_of_russell_and_norvig():
    lines = ("new", "X[0] ~ normal(0, sd=1)", "X[t] ~ normal(X[t-1], sd=2)", "Z[t] ~ normal(X[t], sd=1)")
    assert "normal(25/12, var=5/6)" in marked(*lines, "P(X[1] | Z[1]=2.5)")


@pytest.mark.parametrize(
    ("question", "written"),
    [
        ("P(X < 129.4)", "Φ(1.96)"),
        ("P(85 < X < 115)", "2·Φ(1) − 1"),
        ("P(X > 130 | X > 115)", "(1 − Φ(2))/(1 − Φ(1))"),
        ("P(X > 205)", "1 − Φ(7)"),
    ],
)
def test_an_area_is_written_with_phi_and_reads_back(question, written):
    session = Session()
    session.run("X ~ normal(100, sd=15)")
    assert board_text(session.run(question).value) == written
    assert session.run(f"check {question} = {written}").holds
