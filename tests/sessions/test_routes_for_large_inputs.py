"""Large inputs that take another route, or are refused at once."""

from collections import Counter
from fractions import Fraction
from math import comb

import numpy as np
import pytest

import probtui
from probtui.core.base.matrix_arithmetic import Budget
from probtui.core.base.numbers import total
from probtui.core.base.stochastic_matrices import balanced
from probtui.core.inference import plan


def session_with(*lines: str) -> probtui.Session:
    session = probtui.Session()
    for line in lines:
        session.run(line).raise_if_failed()
    return session


def law_of(session: probtui.Session, line: str) -> dict[Fraction, object]:
    session.run(line).raise_if_failed()
    return {Fraction(row.key[0]): row.value for row in session.last.rows}


def test_a_sum_of_large_binomials_is_binomial() -> None:
    law = law_of(session_with("X, Y ~ binomial(150, 0.3)"), "P(X + Y)")
    assert law == {k: comb(300, k) * Fraction(3, 10) ** k * Fraction(7, 10) ** (300 - k) for k in range(301)}


def test_a_large_quantity_heeds_the_evidence() -> None:
    session = session_with("A, B ~ uniform(1..200)", "observe B > 190")
    counts = Counter(Fraction(a, 2) - b for a in range(1, 101) for b in range(191, 201))
    assert law_of(session, "P(A/2 - B | A <= 100)") == {value: Fraction(n, 1000) for value, n in counts.items()}


def test_a_long_total_of_fractions() -> None:
    assert total(Fraction(1, k * (k + 1)) for k in range(1, 100)) == Fraction(99, 100)


def test_a_dense_chain_gives_up_fractions_before_it_uses_any() -> None:
    priced = []

    def price(number: object) -> float:
        priced.append(number)
        return 1

    with pytest.raises(Exception, match=r"^$"):
        balanced(np.full((30, 30), Fraction(1, 30)), Budget(5000, price))
    assert priced == [0]


def test_one_order_is_tried_when_every_variable_is_observed(monkeypatch: pytest.MonkeyPatch) -> None:
    searches = []
    monkeypatch.setattr(plan, "greedy_order", lambda *arguments: searches.append(arguments) or [])
    plan.make_plan.__wrapped__(((),) * 50, (), ())
    assert len(searches) == 1


def test_a_variance_with_too_many_terms_is_refused() -> None:
    session = session_with(
        "param " + ", ".join(f"p{i}" for i in range(8)),
        "var " + ", ".join(f"V{i}" for i in range(8)),
        "P(v0) = p0",
        *(f"P(v{i} | V{i - 1}) = <p{i}, 0.2>" for i in range(1, 8)),
    )
    assert "too many terms in the formula" in session.run("Var(sum(V0..V7))").error.message


def test_too_large_a_table_of_expected_utilities_is_refused() -> None:
    session = session_with("Signal ~ uniform(1..80)", "decision Order in 1..80", "utility U := min(Order, Signal)")
    assert "rows in a table of expected utilities" in session.run("EU(Order | Signal)").error.message
