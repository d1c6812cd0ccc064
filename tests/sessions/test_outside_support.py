"""A whole number that a named distribution never gives has probability 0."""

from fractions import Fraction

import pytest
from support import run

from probtui import Session

MODEL = ["X ~ binomial(10, 0.3)", "Tries ~ geometric(1/6)", "var Die in 1..6", "Die ~ uniform(1..6)"]


@pytest.fixture
def session():
    session = Session()
    run(session, *MODEL)
    return session


@pytest.mark.parametrize(
    ("line", "value", "support"),
    [
        ("P(X=11)", 0, "0..10"),
        ("P(X=-1 | Die=2)", 0, "0..10"),
        ("P(X != 11)", 1, "0..10"),
        ("P(X in {10, 11})", Fraction(3, 10) ** 10, "0..10"),
        ("P(Tries=0)", 0, "starts at 1"),
        ("P(Tries=0) + P(Tries=1)", Fraction(1, 6), "starts at 1"),
    ],
)
def test_it_is_impossible_and_a_note_says_why(session, line, value, support):
    result = run(session, line)
    assert result.value == value
    assert support in " ".join(result.notes)


@pytest.mark.parametrize("line", ["P(Die=7)", "P(X=2.5)", "P(X=many)", "P(Die | X=11)", "observe X=11", "do Tries=0"])
def test_what_stays_refused(session, line):
    error = session.run(line).error
    assert error
    assert "internal" not in error.message
