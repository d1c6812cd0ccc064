from fractions import Fraction

import pytest
from support import answer, working

from probtui.core.base.expression import equation, plus
from probtui.core.document.recheck import recheck
from probtui.core.document.step import Detail, Step, outline


def test_enumeration_reads_like_the_lecture():
    result = answer("load train", "P(Rain | train=delayed)")
    rules = ["Variables", "Conditioning", "Marginalise", "Chain rule", "Sums inwards", "Normalise", "Result"]
    assert [step.rule for step in result.steps if not step.is_aside] == rules
    text = working(result)
    assert "Appointment drops out" in text
    assert "7/10 · (4/10 · 2/10 + 6/10 · 1/10) = 98/1000" in text
    assert "α = 1 / (98/1000 + 64/1000 + 51/1000) = 1000/213" in text


@pytest.mark.parametrize(
    ("query", "rule"),
    [
        ("P(not heavy)", "Complement"),
        ("P(heavy or delayed)", "Inclusion–exclusion"),
        ("P(Rain in {light, heavy})", "Addition rule"),
        ("P(delayed)", "Marginalise"),
        ("P(light, no)", "Product rule"),
        ("P(heavy | delayed)", "Bayes' rule"),
        ("P(delayed | heavy)", "Total probability"),
        ("P(attend | delayed, heavy)", "Conditional independence"),
        ("P(Train | Rain)", "Normalise"),
        ("P(delayed | heavy) * P(heavy) / P(delayed)", "Arithmetic"),
    ],
)
def test_rules_appear_by_name(query, rule):
    assert f"{rule}:" in working(answer("load train", query))


def test_a_joint_table_is_summed_as_typed():
    result = answer("var Cloudy, Wet", "P(Cloudy, Wet) = <0.08, 0.32, 0.02, 0.58>", "P(wet)")
    assert "8/100 + 2/100 = 10/100" in working(result)


def test_a_huge_sum_is_made_only_as_far_as_it_is_read():
    names = [f"A{n}" for n in range(40)]
    lines = [f"var {', '.join(names)}", "P(a0) = 0.5"]
    lines += [f"P(A{n} | A{n - 1}) = <0.9, 0.1, 0.2, 0.8>" for n in range(1, 40)]
    text = working(answer(*lines, "P(A0 | a39) using enumeration"))
    assert "Chain rule" in text
    assert len(text.splitlines()) < 12


def test_the_recheck_catches_a_wrong_step():
    wrong = equation(plus([Fraction(1, 2), Fraction(1, 3)]), Fraction(2, 5))
    assert recheck(outline([Step("Addition", [wrong])], Detail.FULL)).wrong == [wrong]
