"""What was typed with a parameter follows its value through evidence, renaming, `write` and `load`."""

import math
from fractions import Fraction

import pytest
from support import refusal, run, started, values

DIE = "X ~ uniform(1..3)"
CHAIN = (
    "var X[t] in 0..3",
    "var Bet[t] in {-1, 1}",
    "P(Bet[t]) = uniform",
    "X[t] := X[t-1] + Bet[t] * (0 < X[t-1] < n)",
)


@pytest.mark.parametrize(
    ("lines", "question", "mean"),
    [
        ((DIE, "Y := n * X"), "E[Y] at n=3", 6),
        ((DIE, "Y := nX", "rename X to Roll"), "E[Y] at n=3", 6),
        ((DIE, "Y := 0 < X < n", "rename X to Roll"), "E[Y] at n=4", 1),
        ((DIE, "let n = 1/2", "Y := n * X"), "E[Y] at n=3/2", 3),
        ((DIE, "Y := X + n", "Z ~ binomial(Y, 1/2)"), "E[Z] at n=4", 3),
        (("X ~ binomial(n, 1/2)", "Y := X + 1"), "E[Y] at n=4", 3),
        (("X ~ poisson(n)", "Y := 2X + 1", "rename X to Calls"), "E[Y] at n=4", 9),
        ((DIE, "Y := X + n", "decision Go", "utility U := n * Y * go"), "MEU at n=3", 15),
        (("var X in 1..3", "var Y", "potential F(X) := 1 + (X > n)"), "partition at n=0", 12),
        (CHAIN, "reach X=n from n - 1 at n=3", Fraction(2, 3)),
    ],
)
def test_a_written_model_still_follows_a_value(tmp_path, lines, question, mean):
    session = started("let n = 2", *lines)
    assert values(run(session, question)) == [mean]
    path = tmp_path / "model.prob"
    assert values(run(session, f'write "{path.as_posix()}"', f'load "{path.as_posix()}"', question)) == [mean]


def test_evidence_on_a_formula_outlasts_a_new_value():
    session = started("let n = 2", DIE, "Y := X + n", "observe Y=4", "scenario four")
    assert values(run(session, "E[X] at n=1")) == [3]
    assert values(run(session, "let n = 3", "retract", "scenario use four", "E[X]")) == [1]


def test_a_value_that_leaves_no_room_for_the_evidence_is_refused():
    session = started("let n = 5", "X ~ binomial(n, 1/2)", "Y ~ binomial(X, 1/2)", "observe X=5")
    assert "X=5 could not stand" in refusal(session, "E[Y] at n=2")


def test_an_observed_interval_takes_the_value():
    session = started("let a = 2", "X ~ exponential(rate=1)", "observe X > a")
    assert values(run(session, "E[X]")) == [3]
    assert float(values(run(session, "P(X > 3) at a=1"))[0]) == pytest.approx(math.exp(-2))


def test_values_on_one_line_are_given_in_order():
    assert values(run(started("let n = 10, p = 1/n", "let n = 5, p = 1/n"), "p")) == [Fraction(1, 5)]


@pytest.mark.parametrize("line", ["let X = 2", "param X", "var k in 1..2", "rename X to k"])
def test_a_variable_and_a_parameter_never_share_a_name(line):
    assert "both a variable and a parameter" in refusal(started("let k = 2", DIE, "Y := k * X"), line)


def test_a_new_parameter_cannot_take_a_name_from_a_formula():
    assert "x means X" in refusal(started("X ~ poisson(2)", "Y := x + 1"), "let x = 5")
