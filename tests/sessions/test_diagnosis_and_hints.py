"""A diagnosis names only a mistake that explains the fault, and a hint keeps the answer back."""

import re
from fractions import Fraction

import pytest
from support import run, started

_NUMERAL = re.compile(r"\d+/\d+|\d+\.\d+")


def test_a_fault_in_a_late_row_is_not_put_down_to_a_mistake_that_changes_nothing():
    first_rows = ", ".join("1/16" for _ in range(12))
    session = started("var X in 1..15", f"P(X) = <{first_rows}, 1/8, 1/16, 1/16>")
    result = run(session, f"check P(X) = <{first_rows}, 1/16, 1/8, 1/16>")
    assert result.holds is False
    assert result.to_json()["mistake"] is None


@pytest.mark.parametrize("setting", ["set numbers decimal", "set arithmetic float", "set arithmetic exact"])
@pytest.mark.parametrize("model", ["train", "burglary", "weather"])
def test_no_hint_has_the_answer_in_any_terms(model, setting):
    session = started(f"load {model}", setting)
    for topic in ("bayes", "joint", "conditional"):
        run(session, f"quiz {topic} n=3 seed=2")
        for _ in range(3):
            hints = " ".join(note for _ in range(6) for note in run(session, "hint").to_json()["notes"])
            answer = run(session, "skip").rows[0].value
            assert not [text for text in _NUMERAL.findall(hints) if abs(Fraction(text) / answer - 1) < 1e-5], hints
