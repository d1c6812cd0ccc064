"""An expression stands for a variable, for one line."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from support import refusal, run, started, working

ROLLS = list(product(range(1, 7), repeat=2))


def rows(result):
    return {int(key[0]): value for key, value in result.answer.rows}


def test_the_distribution_of_an_expression_leaves_the_model_as_it_was():
    session = started("load dice")
    before = str(run(session, "show"))
    result = run(session, "P(Red * Blue)")
    counts = Counter(red * blue for red, blue in ROLLS)
    assert list(result.answer.columns) == ["Red * Blue"]
    assert rows(result) == {value: Fraction(count, 36) for value, count in counts.items()}
    assert str(run(session, "show")) == before


def test_an_expectation_given_a_sum_is_half_of_it():
    result = run(started("load dice"), "E[Red | Red + Blue]")
    assert rows(result) == {total: Fraction(total, 2) for total in range(2, 13)}


def test_the_working_still_has_the_variable_after_the_line():
    assert "Red + Blue" in str(working(run(started("load dice"), "H(Red | Red + Blue)")))


@pytest.mark.parametrize(
    ("model", "line"),
    [
        ("X, Z ~ poisson(1)", "P(X + Z)"),
        ("load dice", "check P(Red + Blue) = 1"),
        ("load burglary", "P(Burglary + Alarm)"),
    ],
)
def test_a_refusal_gives_a_line_that_runs(model, line):
    session = started(model)
    definition = session.run(line).error.hint.split("`")[1]
    assert ":=" in definition
    assert session.run(definition).error is None


def test_an_expression_cannot_be_set():
    assert "do() sets a variable" in refusal(started("load dice"), "P(Red | do(Red + Blue))")
