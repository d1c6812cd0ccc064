"""`at` and `let`."""

import re
from fractions import Fraction

import pytest
from support import answer, cli, fractions, refusal, run, started, values, working

MODEL = ("param p, q", "var Disease, Positive", "P(disease) = p", "P(Positive | Disease) = <<0.9, 0.1>, <q, 1 - q>>")
ASK = "P(disease | positive)"


@pytest.mark.parametrize(
    "rest", ["at p=0.01, q=1/10", "at p=1% q=0.1", "using bayes at p=0.01, q=0.1", "at p=0.01, q=0.1 using elimination"]
)
def test_at_is_for_one_line(rest):
    session = started(*MODEL)
    before = session.state
    result = run(session, f"{ASK} {rest}")
    assert values(result) == fractions("1/12")
    assert working(result)
    assert session.state is before


def test_at_in_check_and_in_a_sampler():
    session = started(*MODEL)
    assert run(session, f"check {ASK} at p=0.01, q=0.1 = 1/12").holds
    assert not run(session, f"check {ASK} = 1/12 at p=0.02, q=0.1").holds
    assert values(run(session, f"{ASK} using weighting seed=1 at p=1/3, q=0.1")) == [pytest.approx(9 / 11, abs=0.02)]


def test_a_name_may_hold_the_word_at():
    assert values(answer("new", "param p", "var X in {at home, out}", "P(X=at home) = p", "P(at home) at p=1")) == [1]


def test_edits_keep_their_formulas_while_a_value_stands():
    session = started(*MODEL, "let p = 1/3, q = 1/10", "observe positive", "P(positive | disease) = 1 - q")
    assert values(run(session, "P(disease)")) == fractions("9/11")
    assert values(run(session, "let q = 1/4", "P(disease)")) == fractions("3/5")
    assert values(run(session, "solve P(disease) = 1/2 for p")) == fractions("1/4")
    assert values(run(session, "undo", "P(disease)")) == fractions("9/11")
    assert str(run(session, "let p = ?", "P(disease)").rows[0].value) == "9*p/(8*p + 1)"


@pytest.mark.parametrize(
    "lines",
    [
        ["var A, B", "P(A, B) = <p/2, p/2, 1 - p, 0>", "P(a | b)"],
        ["var A, B", "P(a) = 1/2", "P(B | A) = noisy_or(p, leak=p/2)", "P(a | b)"],
        ["load train", "P(heavy | Train likelihood <p, 1>)"],
        ["load train", "observe P(delayed) = p", "P(Rain)"],
        ["load train", "loss walk | Rain = <0, p, 10 p>", "loss taxi = 1", "decide"],
        ["load weather", "P(Weather[t] | Weather[t-1]=sun) = <p, 1 - p>", "smooth Weather"],
        ["Heads ~ binomial(6, p)", "P(Heads >= 2)"],
        ["var A", "P(a) = 1 - exp(-p)", "P(A)"],
    ],
    ids=lambda lines: lines[-2],
)
def test_a_value_gives_what_the_number_would(lines):
    loads = [line for line in lines if line.startswith("load")]
    *edits, question = lines[len(loads) :]

    def with_number(line):
        return re.sub(r"\bp\b", "(1/4)", line)

    expected = values(answer("new", *loads, *map(with_number, [*edits, question])))
    assert values(answer("new", *loads, "param p", *edits, f"{question} at p=1/4")) == expected
    assert values(answer("new", *loads, "let p = 1/2", *edits, "let p = 1/4", question)) == expected


def test_a_whole_number_that_decides_the_states_is_followed():
    session = started("let n = 10, p = 1/2")
    run(session, "Heads ~ binomial(n, p)")
    assert values(run(session, "P(Heads >= n - 1)")) == [Fraction(11, 1024)]
    assert values(run(session, "P(Heads = n) at p=1/3")) == [Fraction(1, 3**10)]
    assert values(run(session, "P(Heads=1) at n=3")) == [Fraction(3, 8)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("let q = 3", "P(Positive | Disease=false)"),
        (f"{ASK} at p=-1", "P(Disease)"),
        (f"{ASK} at z=1", "no parameter is called z"),
        (f"{ASK} at p=0.1, p=0.2", "twice"),
        ("observe positive at p=0.1", "question"),
        ("let p = q", "holds a parameter"),
        ("let p = oo", "finite"),
        ("2^p at p=10^100", "P(Disease)"),
    ],
)
def test_refusals(line, cause):
    assert cause in refusal(started(*MODEL), line)


def test_values_are_written_saved_and_marked(tmp_path):
    session = started(*MODEL, f"{ASK} at p=0.01, q=0.1", "let p = 1/3, q = 0.1", ASK)
    run(session, f'write "{tmp_path}/model.prob"', f'save "{tmp_path}/session.prob"')
    assert values(answer(f'load "{tmp_path}/model.prob"', ASK)) == fractions("9/11")
    assert values(answer(f'load "{tmp_path}/model.prob"', "let p = 0.01", ASK)) == fractions("1/12")
    assert cli("replay", str(tmp_path / "session.prob")).returncode == 0
