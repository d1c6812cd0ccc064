"""A parameter, a count, a time or a function means the same in every kind of line."""

from fractions import Fraction

import pytest
from support import refusal, run, started, values

CHAIN = ("var W[t] in {sun, rain}", "P(W[0]) = <0.5, 0.5>", "P(W[t] | W[t-1]) = <0.8, 0.2, 0.3, 0.7>")


def test_a_formula_follows_a_renaming_and_then_a_new_value():
    session = started("let n = 2", "N ~ uniform(1..3)", "Y := n * N", "rename N to M", "let n = 5")
    assert values(run(session, "E[Y]")) == [10]


@pytest.mark.parametrize(
    ("formula", "mean"),
    [("n * N", 4), ("n", 2), ("N = n", Fraction(1, 3)), ("n = N", Fraction(1, 3)), ("n < N", Fraction(1, 3))],
)
def test_a_parameter_outranks_a_variable_in_another_case(formula, mean):
    session = started("let n = 2", "N ~ uniform(1..3)", f"Y := {formula}")
    assert values(run(session, "E[Y]")) == [mean]


def test_a_formula_in_time_may_hold_a_value():
    session = started("let n = 2", "X[t] ~ uniform(1..3)", "Y[t] := n * X[t]")
    assert values(run(session, "P(Y[4] = 6)")) == [Fraction(1, 3)]


@pytest.mark.parametrize("line", ["New -> W[3]", "W[3] -> New", "var W[3]", "W[3] := 1"])
def test_a_later_time_is_never_declared_as_a_new_variable(line):
    assert "names no table" in refusal(started(*CHAIN), line)


@pytest.mark.parametrize(
    "line",
    [
        "P(count(red)=1) = 0.3",
        "P(count(red)) = <0.1, 0.2, 0.7>",
        "P(count(red), A) = uniform",
        "P(count(red)) = sigmoid(1)",
        "forget P(count(red))",
    ],
)
def test_a_count_has_no_table_to_edit(line):
    assert "name it first" in refusal(started("A, B ~ draw({red: 3, blue: 5})"), line)


@pytest.mark.parametrize("line", ["P(X in [a, b])", "P(X + 1 in [a, b])", "P(N in [1.5, 2.5])", "P(N in [a, b])"])
def test_square_brackets_round_a_value_are_never_taken_for_a_set(line):
    session = started("let a = 1, b = 3", "X ~ uniform(0..5)", "N ~ poisson(2)")
    assert "could be an interval" in refusal(session, line)


@pytest.mark.parametrize(
    ("line", "value"),
    [("P(mod(X, 3) = 1)", Fraction(2, 5)), ("E[mod(X, 3)]", Fraction(6, 5)), ("2 * mod(7 + 1, 5)", 6)],
)
def test_mod_is_a_function_everywhere(line, value):
    assert values(run(started("X ~ uniform(1..5)"), line)) == [value]
