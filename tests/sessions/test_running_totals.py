"""Sums, maxima and minima of many terms, and Python's questions about variables with no last state."""

import math
from fractions import Fraction
from itertools import product

import pytest
from scipy import stats

import probtui
from probtui.sessions.language import running_totals

POISSONS = "Day1..Day6 ~ poisson(1)"
COUPONS = [*(f"T{k} ~ geometric({7 - k}/6)" for k in range(1, 7)), "T := sum(T1..T6)"]
THINNED = ["N ~ poisson(10)", "X ~ binomial(N, 0.3)"]


def session_with(*lines):
    session = probtui.Session()
    for line in ("new", *lines):
        session.run(line).raise_if_failed()
    return session


def value(session, line):
    result = session.run(line)
    result.raise_if_failed()
    return result.value


@pytest.mark.parametrize("total", ["S", "sum(Day1..Day6)", "Day1 + Day2 + Day3 + Day4 + Day5 + Day6"])
def test_a_sum_of_poissons_is_poisson(total):
    session = session_with(POISSONS, "S := sum(Day1..Day6)")
    assert float(value(session, f"P({total} > 8)")) == pytest.approx(stats.poisson.sf(8, 6))
    assert float(value(session, f"P(Day1 = 1 | {total} = 8)")) == pytest.approx(stats.binom.pmf(1, 8, 1 / 6))
    assert float(value(session, f"P({total} > 8 | do(Day1=3))")) == pytest.approx(stats.poisson.sf(5, 5))


def test_the_coupon_collector_agrees_with_inclusion_and_exclusion():
    def beyond(rolls):
        return sum((-1) ** (k + 1) * math.comb(6, k) * Fraction(6 - k, 6) ** rolls for k in range(1, 7))

    session = session_with(*COUPONS)
    assert value(session, "P(T > 20)") == beyond(20)
    assert float(value(session, "P(T > 100)")) == pytest.approx(float(beyond(100)), rel=1e-6)
    assert value(session, "E[T | T > 10]") == 10 + (Fraction(147, 10) - sum(map(beyond, range(1, 10))) - 1) / beyond(10)


def test_the_largest_lottery_number():
    session = session_with("L1..L6 ~ draw(1..49)")
    result = session.run("P(max(L1..L6) <= 31)")
    assert result.value == Fraction(math.comb(31, 6), math.comb(49, 6))
    assert "31/49" in str(result.steps)


@pytest.mark.parametrize("total", ["A + 2*B - C", "max(A, B, C)", "min(A, B + 1, C)", "A/2 + B + 1 + (C > 2)"])
@pytest.mark.parametrize("sign", ["<", "=", ">=", "!="])
def test_one_term_at_a_time_agrees_with_every_world(monkeypatch, total, sign):
    session = session_with("A, B, C ~ uniform(1..4)")
    lines = [f"P({total} {sign} 3)", f"P(4 {sign} {total} | A < B)", f"E[C | {total} {sign} 4]"]
    plain = [value(session, line) for line in lines]
    monkeypatch.setattr(running_totals, "_MOST_PLAIN_WORLDS", 0)
    assert [value(session, line) for line in lines] == plain


def test_a_long_total_follows_a_new_name():
    session = session_with("D1..D10 ~ uniform(1..6)", "observe sum(D1..D10) > 58", "rename D4 to Fourth")
    highest = [roll for roll in product([5, 6], repeat=10) if sum(roll) > 58]
    assert value(session, "P(Fourth=5)") == Fraction(1, len(highest))


def test_a_method_that_would_list_every_case_is_refused():
    result = session_with(POISSONS).run("P(sum(Day1..Day6) > 8) using enumeration")
    assert "too many cases" in result.error.message


def test_a_named_total_is_compared_with_one_of_its_terms():
    session = session_with("X ~ negative_binomial(2, 0.4)", "Y, Z ~ poisson(1)", "S := X + Y + Z")
    assert value(session, "P(S <= X)") == pytest.approx(math.exp(-2))


def test_the_parts_of_a_thinned_poisson_have_no_covariance():
    assert value(session_with(*THINNED), "Cov(X, N - X)") == 0


def test_python_takes_any_value_of_a_variable_with_no_last_state():
    network = session_with(*THINNED).network
    assert float(network.query({"N": 40}).value) == pytest.approx(stats.poisson.pmf(40, 10))
    assert float(network.query({"N": "30+"}).value) == pytest.approx(stats.poisson.sf(29, 10))
    assert float(network.query({"N": range(3)}).value) == pytest.approx(stats.poisson.cdf(2, 10))
    assert network.query({"N": 55}, given={"X": 50}).value == pytest.approx(stats.poisson.pmf(5, 7))
    assert network.query({"X": 0}, do={"N": 60}).value == Fraction(7, 10) ** 60
    assert float(network.query("N", given={"X": 2})["9"]) == pytest.approx(stats.poisson.pmf(7, 7))
    with pytest.raises(probtui.ProbError, match="no end"):
        network.query("X", likelihood={"N": [1, 2]})


def test_the_rate_at_which_two_counts_are_as_likely():
    result = session_with("param rate", "X ~ poisson(rate)").run("solve P(X=1) = P(X=2) for rate")
    assert list(result.values()) == [0, 2]


def test_the_maximum_of_dependent_variables_keeps_its_tail():
    session = session_with("X ~ geometric(0.4)", "Y ~ binomial(X, 0.3)")  # so the maximum is X
    assert value(session, "Var(max(X, Y))") == pytest.approx(0.6 / 0.4**2, rel=1e-11)
