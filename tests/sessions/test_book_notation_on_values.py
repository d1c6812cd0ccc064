"""Small letters, carets and factors side by side mean what the books mean by them, or are refused."""

import math
from fractions import Fraction
from itertools import product

import pytest
from support import refusal, run, started, values

DICE = ("X, Y ~ uniform(1..3)", "let k = 2, c = 2")
UNITS = ("U, V ~ uniform(0, 1)", "Z ~ normal(0, sd=1)", "B ~ bernoulli(1/2)")


@pytest.mark.parametrize(
    ("event", "holds"),
    [
        ("2^X > 4", lambda x, y: 2**x > 4),
        ("X^Y > 8", lambda x, y: x**y > 8),
        ("X = 2^Y", lambda x, y: x == 2**y),
        ("X < (Y + 1)^Y", lambda x, y: x < (y + 1) ** y),
        ("(-1)^X = 1", lambda x, y: (-1) ** x == 1),
        ("max(2^X, 3) * (Y^X) > 9", lambda x, y: max(2**x, 3) * y**x > 9),
        ("X^k > 3", lambda x, y: x**2 > 3),
        ("Y < X^c", lambda x, y: y < x**2),
        ("X=1^Y=2", lambda x, y: x == 1 and y == 2),
        ("(X=1)^c", lambda x, y: x != 1),
        ("XY > 3", lambda x, y: x * y > 3),
        ("kX > Y + 1", lambda x, y: 2 * x > y + 1),
        ("X + Y = 2k", lambda x, y: x + y == 4),
        ("X(Y - 1) = 2", lambda x, y: x * (y - 1) == 2),
        ("(X - 1)(Y - 1) = 0", lambda x, y: (x - 1) * (y - 1) == 0),
    ],
)
def test_arithmetic_is_the_same_in_an_event_and_in_a_formula(event, holds):
    chance = Fraction(sum(holds(x, y) for x, y in product((1, 2, 3), repeat=2)), 9)
    session = started(*DICE)
    assert values(run(session, f"P({event})")) == [chance]
    assert values(run(session, f"Win := {event}", "P(win)")) == [chance]


def test_a_caret_between_bare_variables_lists_them_in_a_query_and_is_a_power_in_a_formula():
    session = started(*DICE)
    assert values(run(session, "P(X^Y)")) == [Fraction(1, 9)] * 9
    assert values(run(session, "W := X^Y", "E[W]")) == [Fraction(56, 9)]


def test_a_potential_may_be_a_power():
    assert values(run(started("var X, Y in {-1, 1}", "potential F(X, Y) := 2^(X*Y)"), "partition")) == [5]


@pytest.mark.parametrize("line", ["P(X = x)", "P(Y=1 | X = x)", "E[x * X]", "P(T > t)", "P(N > n)", "observe T = t"])
def test_a_small_letter_beside_its_variable_is_a_value_that_is_lacking(line):
    session = started("X, Y ~ uniform(1..3)", "T ~ exponential(rate=2)", "N ~ geometric(1/2)")
    assert "stands for a value" in refusal(session, line)


@pytest.mark.parametrize(
    ("line", "chance"),
    [
        ("P(A = a)", "3/10"),
        ("P(A != a)", "7/10"),
        ("P(T = T | A = -a)", "1/10"),
        ("P(A = +a | T = t)", "18/25"),
        ("P(AT)", "9/50"),
        ("2P(a)", "3/5"),
    ],
)
def test_the_books_spellings_of_true_and_false(line, chance):
    session = started("var A, T", "P(A = a) = 0.3", "P(t | A) = <0.6, 0.1>")
    assert values(run(session, line)) == [Fraction(chance)]


@pytest.mark.parametrize("line", ["E[2X!]", "E[10% X]", "P(X != 1 or 2)", "P(XY^2 > 3)", "P(Z < 1/2k)"])
def test_a_line_with_two_readings_is_refused(line):
    assert refusal(started(*DICE, "Z ~ normal(0, sd=1)"), line)


@pytest.mark.parametrize(
    ("line", "truth"),
    [
        ("P(Z^2 < 1)", math.erf(1 / math.sqrt(2))),
        ("P(sqrt(U) < 1/2)", 1 / 4),
        ("P(UV < 1/2)", (1 + math.log(2)) / 2),
        ("P(1/4 < U/V < 1)", 3 / 8),
        ("P(B * Z > 0)", 1 / 4),
        ("E[U | U * V > 1/2]", 1 / (4 - 4 * math.log(2))),
    ],
)
def test_an_event_that_is_no_interval_is_estimated_and_says_so(line, truth):
    result = run(started(*UNITS), line)
    assert values(result) == [pytest.approx(truth, abs=0.006)]
    assert any("no interval" in note for note in result.answer.notes)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("P(UV < 1/2) = (1 + ln(2))/2", True),
        ("P(UV < 1/2) = 0.8466", True),
        ("P(U^2 < 1/4) = 0.5", True),
        ("E[max(U, V)] = 2/3", True),
        ("P(UV < 1/2) = 0.8", False),
        ("P(UV < 1/2) = 0.83", False),
        ("P(U < 1/2) = 0.501", False),
    ],
)
def test_the_true_answer_is_right_though_it_is_marked_against_an_estimate(claim, holds):
    assert run(started(*UNITS), f"check {claim}").answer.holds is holds


def test_a_function_that_is_set_no_longer_follows_its_formula():
    session = started("X ~ poisson(2)", "Y := 2X + 1")
    assert values(run(session, "E[Y | do(Y=3)]")) == [3]
    assert values(run(session, "do Y=3", "Var(Y)")) == [0]


def test_arithmetic_on_an_estimate_is_not_marked_wrong():
    assert "cannot be marked" in started(*UNITS).run("check 2 * P(UV < 1/2) = 1 + ln(2)").error.message


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("P(a) = pi/4", "pi"),
        ("X ~ normal(pi, sd=1)", "pi"),
        ("utility U := e * a", "e"),
        ("utility U(A) = <pi, 0>", "pi"),
    ],
)
def test_a_parameter_may_not_hide_a_constant_that_the_model_holds(line, name):
    assert "is the constant" in started("var A", line).run(f"let {name} = 1/2").error.message
    assert started("var A", "P(a) = exp(-1)").run(f"let {name} = 1/2").ok


def test_a_number_beyond_floats_is_named_as_the_cause():
    session = started("X ~ normal(1e400, sd=1)", "P(high | X) = sigmoid(X)")
    assert "passes 1e308" in session.run("P(high)").error.message
