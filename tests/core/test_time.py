import random
from fractions import Fraction
from pathlib import Path

import pytest
from support import answer, fractions, refusal, run, started, values, working

TWO_CHAINS = [
    "var Mode",
    "var A[t], B[t], X[t], Y[t]",
    "P(mode) = 0.3",
    "P(A[0]) = <0.2, 0.8>",
    "P(B[0] | A[0]) = <0.1, 0.9, 0.6, 0.4>",
    ("P(A[t] | A[t-1], Mode) = <0.7, 0.3, 0.5, 0.5, 0.1, 0.9, 0.4, 0.6>"),
    "P(B[t] | B[t-1], A[t]) = <1, 0, 0.5, 0.5, 0.2, 0.8, 0.3, 0.7>",
    "P(X[t] | A[t]) = <0.9, 0.1, 0.3, 0.7>",
    "P(Y[t] | A[t], B[t]) = <0.9, 0.1, 0.3, 0.7, 0.5, 0.5, 0, 1>",
    "observe X[1..] = [true, ?, false]",
    "observe Y[0..] = [true, false, true]",
]


def test_the_weather():
    session = started("load weather")
    assert run(session, "filter Weather")["2", "sun"] == Fraction(19976, 24369)
    result = run(session, "viterbi Weather")
    assert result.rows == [(("rain",) * 7 + ("sun",) * 2, Fraction(96036099393024, 472725734542849))]
    assert "sun (0.627)" in result.notes[0]
    for line in (
        "filter Weather",
        "smooth Weather",
        "viterbi Weather",
        "predict Weather ahead=2",
        "stationary Weather",
    ):
        working(run(session, line))
    assert values(run(session, "predict Weather ahead=2"))[2:] == values(run(session, "P(Weather[10])"))
    assert run(session, "retract Umbrella", "P(Weather[0..] = [sun, sun, rain, rain, rain])").value == Fraction(
        49, 1250
    )
    assert len(run(session, "sample n=1 steps=20 seed=1").rows[0].key) == 40
    assert run(session, "P(Weather[100000]=sun)").value == pytest.approx(0.6)


@pytest.mark.parametrize("name", ["A", "B", "X"])
def test_the_chain_agrees_with_the_unrolled_network(name):
    session = started(*TWO_CHAINS)
    assert values(run(session, f"smooth {name}")) == [
        v for t in range(4) for v in values(run(session, f"P({name}[{t}])"))
    ]
    assert (
        run(session, f"viterbi {name}").rows == run(session, f"map {', '.join(f'{name}[{t}]' for t in range(4))}").rows
    )
    again = answer("new", *TWO_CHAINS, "write m.prob", "load m.prob", *TWO_CHAINS[-2:], f"smooth {name}")
    assert values(again) == values(run(session, f"smooth {name}"))


def test_a_long_sequence_agrees_with_the_plain_recursion():
    rng = random.Random(0)
    seen = [rng.choice(["yes", "no", "?"]) for _ in range(3000)] + ["no"]
    Path("seen.csv").write_text("day;Umbrella\n" + "".join(f"{day};{state}\n" for day, state in enumerate(seen)))
    session = started("load weather", "observe Umbrella[0..] from seen.csv")
    sun, expected = 0.5, []
    for state in seen:
        a, b = {"yes": (0.2, 0.9), "no": (0.8, 0.1), "?": (1, 1)}[state]
        expected.append(sun * a / (sun * a + (1 - sun) * b))
        sun = 0.8 * expected[-1] + 0.3 * (1 - expected[-1])
    assert values(run(session, "filter Weather"))[::2] == pytest.approx(expected, abs=1e-12)
    smoothed = run(session, "smooth Weather")["1500", "sun"]
    assert run(session, "P(Weather[1500]=sun)").value == pytest.approx(smoothed)
    assert run(session, "P(Weather[1500]=sun, Weather[1500] != rain)").value == pytest.approx(smoothed)
    best = run(session, "viterbi Weather").rows[0]
    again = run(session, f"P(Weather[0..] = [{', '.join(best.key)}])").value
    assert float(Fraction(best.value) / Fraction(again)) == pytest.approx(1)


def test_a_state_that_falls_below_every_float_can_come_back():
    lines = ["var H[t], S[t]", "P(H[0]) = uniform", "H[t] := H[t-1]", "P(S[t] | H[t]) = <0.9, 0.1, 0.1, 0.9>"]
    Path("s.txt").write_text("true\n" * 1000 + "false\n" * 1001)
    assert answer(*lines, "observe S[0..] from s.txt", "filter H")["2000", "true"] == pytest.approx(0.1)


def test_stationary_distributions_and_impossible_steps():
    flip = ["var Side[t] in {left, right}", "P(Side[0]) = <1, 0>", "P(Side[t] | Side[t-1]) = <0, 1, 1, 0>"]
    result = answer(*flip, "stationary Side")
    assert (values(result), "period 2" in result.notes[0]) == (fractions("1/2 1/2"), True)
    assert "step 2" in refusal(started(*flip), "observe Side[0..] = [left, right, right]")
    result = answer(*flip, "P(Side[t] | Side[t-1]) = <1, 0, 0, 1>", "stationary Side")
    assert (values(result), "several" in result.notes[0]) == (fractions("1 0 0 1"), True)
    assert "no table of its own" in refusal(started(*flip), "P(Side[t-1]) = uniform")


def test_names_in_time():
    session = started("var X[t]", "P(X[0]) = uniform", "P(X[t+1] | X[t]=true) = <0.9, 0.1>")
    assert "P(X[t] | X[t-1]=false) is missing" in refusal(session, "P(X[4])")
    assert [key for key, _ in run(session, "blanket X[5]").rows] == [("X[4]",), ("X[6]",)]
    assert "end at time 2" in refusal(session, "P(X[0..4] = [true, true, false])")
    assert "X[0..]" in refusal(session, "P(X)")


@pytest.mark.parametrize(
    "text", [",Umbrella\n0,yes\n1,\n2,no\n", 'Umbrella\nyes\n""\n\nno\n', "[yes,,no]", "yes ? no\n"]
)
def test_a_gap_in_a_file_keeps_its_place(text):
    Path("u.csv").write_text(text)
    assert answer("load weather", "observe Umbrella[0..] from u.csv", "filter Weather").query.endswith("[yes, ?, no]")


def test_rows_that_cannot_be_reached_are_not_needed_and_ties_are_told():
    lines = ["var X[t] in {a, b, c}", "var E[t]", "P(X[0]) = <1, 0, 0>", "P(E[t] | X[t-1]) = uniform"]
    lines += [f"P(X[t] | X[t-1]={state}) = <0.5, 0.5, 0>" for state in "ab"]
    session = started(*lines, "observe E[1..] = [true, false]")
    assert values(run(session, "filter X"))[-3:] == fractions("1/2 1/2 0")
    assert "tie" in run(session, "viterbi X from=0").notes[0]
    assert "just as probable" in answer(*lines, "observe X[2]=a", "viterbi X from=0").notes[0]
    assert "X[t-1]=c" in refusal(session, "stationary X")
    assert "X[t-1]=c" in refusal(started(*lines, "P(X[0]) = uniform", "observe E[1..] = [true]"), "filter X")
