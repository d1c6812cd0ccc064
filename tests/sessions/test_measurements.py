"""Evidence on continuous variables: measurements, series of them, intervals and settings."""

import math
from fractions import Fraction
from statistics import NormalDist

import pytest
from support import refusal, run

from probtui import Session

WALK = ("X[0] ~ normal(0, var=1)", "X[t] ~ normal(X[t-1], var=4)", "Z[t] ~ normal(X[t], var=1)")


@pytest.fixture
def pair():
    session = Session()
    run(session, "X ~ normal(1, sd=2)", "Y ~ normal(X, sd=1)")
    return session


@pytest.fixture
def walk():
    session = Session()
    run(session, *WALK)
    return session


def standing(session):
    return [row.key[0] for row in run(session, "evidence").answer.rows]


@pytest.mark.parametrize(
    "event",
    ["0 < X < 3", "3 >= X >= 0", "X in 0..3", "X in [0, 3]", "X > 0 and X < 3", "abs(X - 1.5) < 1.5", "0 < 2X < 6"],
)
def test_an_interval_has_many_spellings(pair, event):
    expected = NormalDist(1, 2).cdf(3) - NormalDist(1, 2).cdf(0)
    assert float(run(pair, f"P({event})").value) == pytest.approx(expected)
    assert float(run(pair, f"P(not ({event}))").value) == pytest.approx(1 - expected)


def test_variables_are_compared_by_their_difference(pair):
    assert float(run(pair, "P(Y > X + 1)").value) == pytest.approx(1 - NormalDist().cdf(1))
    assert float(run(pair, "P(abs(Y - X) > 1)").value) == pytest.approx(math.erfc(1 / math.sqrt(2)))
    assert run(pair, "P(X > E[Y])").value == Fraction(1, 2)


@pytest.mark.parametrize("measured", ["Y=-4", "-4=Y", "2 * Y + 1 = -7", "Y=-8/2"])
def test_a_measurement_has_many_spellings(pair, measured):
    assert run(pair, f"E[X | {measured}]").value == -3


def test_a_setting_cuts_the_arrows(pair):
    assert run(pair, "E[X | do(Y=-4)]").value == 1
    assert run(pair, "do X=1/3", "E[Y]").value == Fraction(1, 3)


def test_a_value_and_an_interval_replace_each_other(pair):
    run(pair, "observe Y > 2", "observe Y=1")
    assert standing(pair) == ["Y=1"]
    run(pair, "observe Y > 2", "observe Y < 3", "observe X=0", "rename Y to W", "retract W")
    assert standing(pair) == ["X=0"]


def test_a_series_is_changed_a_time_at_a_time(walk):
    run(walk, "observe Z[1..] = [1, ?, 1/3, 4]", "observe Z[3]=-2", "retract Z[4]", "rename Z to R")
    assert standing(walk) == ["R[1]=1", "R[3]=-2"]
    assert run(walk, "E[X[2]]").value == run(walk, "retract R", "E[X[2] | R[1..] = [1, ?, -2]]").value


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("2.5\n?\n1200\n", ""),
        ("t,Z\n3,1.2e3\n1,2.50\n", ""),
        ("t;Z\n1;2,5\n2;NA\n3;1200\n", ""),
        ('Z\n"2,5"\n?\n"1.200"\n', "decimal=comma"),
    ],
)
def test_a_series_is_read_as_users_save_it(walk, tmp_path, text, options):
    (tmp_path / "z.csv").write_text(text)
    run(walk, f'observe Z[1..] from "{tmp_path / "z.csv"}" {options}')
    assert standing(walk) == ["Z[1]=2.5", "Z[3]=1200"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Z\n1\nhigh\n", "line 3"), ("Z\n1e200\n", "too large"), ("t;Z\n1;1,200\n2;3\n", "could be 1200 or 1.2")],
)
def test_a_series_that_is_not_understood_is_refused(walk, tmp_path, text, cause):
    (tmp_path / "z.csv").write_text(text)
    assert cause in refusal(walk, f'observe Z[1..] from "{tmp_path / "z.csv"}"')


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("P(X=1)", "density but no probability"),
        ("P(X | Y != 1)", "density but no probability"),
        ("P(X | Y in {1, 2})", "density but no probability"),
        ("P(X * Y in 0..1)", "not linear"),
        ("P(X | X + Y = 1)", "gives one variable its value"),
        ("P(X | Y=1, Y=2)", "cannot hold together"),
        ("P(X | Y likelihood <1>)", "is continuous"),
        ("P(X | do(Y > 1))", "one value"),
        ("observe Y", "needs a value or an interval"),
        ("observe Y=1e200", "too large"),
    ],
)
def test_what_cannot_be_said_of_a_density_is_refused(pair, line, cause):
    assert cause in refusal(pair, line)


def test_a_parameter_may_be_a_value_or_a_bound(pair):
    run(pair, "param y")
    assert run(pair, "E[X | Y=y] at y=-4").value == -3
    assert str(run(pair, "E[X | Y=y]").value) in ("4*y/5 + 1/5", "(4*y + 1)/5")
    assert run(pair, "P(X > y) at y=1").value == Fraction(1, 2)


@pytest.fixture
def classifier(tmp_path):
    (tmp_path / "d.csv").write_text("x,W,C\n1,p,a\n2,q,a\n1.5,p,a\n4,q,b\n5,q,b\n4.2,p,b\n")
    session = Session()
    run(session, f'learn "{tmp_path / "d.csv"}" using naive continuous=[x]')
    return session


def test_a_measurement_bears_on_a_loss(classifier):
    chance = run(classifier, "P(C=a | x=2.9)").value
    losses = run(classifier, "loss treat | C = <1, 5>", "loss wait = 2", "decide | x=2.9")
    assert losses["treat"] == pytest.approx(chance + 5 * (1 - chance))


def test_a_quiz_keeps_to_the_discrete_variables(classifier):
    assert all("x" not in question.line for question in run(classifier, "quiz seed=1").answer.questions)


def test_a_measurement_bears_on_a_decision():
    session = Session()
    run(session, "var Ill", "P(ill) = 1/2", "X ~ normal(2 * Ill, sd=1)", "decision Treat")
    run(session, "utility U(Treat, Ill) = <3, 0, 0, 1>", "observe X=1")
    assert run(session, "EU(treat)").value == pytest.approx(1.5)
    assert run(session, "posterior")["Treat", "true"] == 1
    ranking = run(session, "vpi")
    assert ranking["Ill"] == pytest.approx(0.5)
    assert "Left out, being continuous: X." in str(ranking)
