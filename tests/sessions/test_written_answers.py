"""Answers as students write them, and the directions of a file to fill in that ask for them."""

from pathlib import Path

import pytest
from support import refusal, run, started

from probtui.sessions.marking.key import Keys
from probtui.sessions.marking.marks import Examiner

# P(d, t) = 0.095 and P(¬d, t) = 0.09, so P(d | t) = 19/37.
MODEL = ["var D, T", "P(d) = 0.1", "P(t | D) = <0.95, 0.1>", "loss wait | D = <10, 0>", "loss treat = 2"]
WEATHER = ["var W[t] in {sun, rain}", "var U[t] in {yes, no}", "P(W[0]) = <0.5, 0.5>"]
WEATHER += ["P(W[t] | W[t-1]) = <0.9, 0.1, 0.3, 0.7>", "P(U[t] | W[t]) = <0.2, 0.8, 0.9, 0.1>"]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("P(d | t) = ≈ 0.5135", True),
        ("P(d | t) = about 51%.", True),
        ("P(d | t) = 0.5135?", True),
        ("P(d | t) = 0.095 (1/0.185)", True),
        ("P(d) = 12/5!", True),
        ("P(d | t) = 0.513", "rounding-slip"),
        ("P(d | t) = 0.512", None),
        ("P(D | t) = true: 0.514, false: 0.486", True),
        ("P(D | t) = {F: 0.486, T: 0.514}", True),
        ("P(D | t) = [0.5135 0.4865]", True),
        ("P(D | not t) = <0.006, 0.994>", True),
        ("P(D | not t) = <0.01, 0.994>", "too-coarse"),
        ("P(D | t) = <0.5, 0.5>", "too-coarse"),
        ("D ⊥ T = No.", True),
        ("D ⊥ T = no, dependent", True),
        ("D ⊥ T = Yes!", None),
        ("mpe = F, F", True),
        ("mpe = T, T", "not-the-best"),
        ("mpe = false, false, 0.81", True),
        ("mpe = [not d, not t], 81%", True),
        ("mpe = false, false, 0.7", None),
        ("mpe = true, true, 0.81", "not-the-best"),
        ("decide | t = treat, 2", True),
        ("decide | t = treat (2)", True),
        ("decide | t = treat=2", True),
        ("decide | t = treat, wait=5.135, treat=2", True),
        ("decide | t = 190/37, 2, treat", True),
        ("decide | t = treat, <2, 5.135>", True),
        ("decide | t = treat, 3", None),
        ("decide | t = treat, wait=4", None),
        ("decide | t = wait, 2", "not-the-best"),
    ],
)
def test_every_part_that_is_given_is_marked(claim, expected):
    result = run(started(*MODEL), f"check {claim}")
    assert (result.holds or result.answer.fields["mistake"]) == expected
    assert "reason" not in result.notes[0]


@pytest.mark.parametrize(
    "claim",
    [
        "D ⊥ T = no, the arrow is there",
        "D ⊥ T = No. P(d | t) is not P(d)",
        "D ⊥ T = no because P(d | t) = 0.51",
        "decide | t = treat (2 < 5.135)",
        "decide | t = treat, since it costs less",
        "P(d | t) = 19/37 by Bayes' rule",
        "P(d | t) = 0.51 (from the table)",
    ],
)
def test_a_reason_is_passed_over_and_said_to_be(claim):
    started(*MODEL, f"check {claim}", "export key.prob")
    Path("answers.prob").write_text(f"check {claim}\n", encoding="utf-8")
    (mark,) = Examiner(Keys("key.prob")).report(Path("answers.prob")).marks
    assert mark.is_right
    assert mark.reason
    assert mark.reason in claim
    assert "reason is not marked" in mark.said


@pytest.mark.parametrize("claim", ["D ⊥ T = yes or no", "D ⊥ T = no, yes", "D ⊥ T = no idea", "decide = treat, wait"])
def test_a_hedge_is_no_answer(claim):
    assert refusal(started(*MODEL), f"check {claim}")


def fill_in(*lines):
    notes = run(started(*lines, "export key.prob"), "export sheet.prob questions").notes
    report = Examiner(Keys("key.prob")).report(Path("key.prob"))
    assert report.score == len(report.marks)
    assert not any("cannot mark" in note for note in notes)
    return Path("sheet.prob").read_text(encoding="utf-8").replace("\n# ", " ")


def test_a_file_to_fill_in_is_ascii():
    text = fill_in(
        "load train", "observe Rain ≠ none", "Rain⊥Train", "P(¬miss ∧ delayed ∨ heavy)", "remove Rain → Train"
    )
    assert text.isascii()
    assert "check Rain _|_ Train = ?" in text


def test_the_directions_list_the_rows_that_are_wanted():
    text = fill_in(*WEATHER, "observe U[1..] = [yes, yes]", "filter W", "filter W[2]", "viterbi W")
    assert "(0, sun), (0, rain), (1, sun), (1, rain), (2, sun), (2, rain). Type 6 numbers" in text
    assert "W at t = 2, given" in text
    assert "Type: STATE, STATE, PROBABILITY" in text


def test_given_draws_are_marked():
    fill_in("load train", "sample draws=[0.75, 0.1, 0.5, 0.95]")
    assert "= [[light, yes, on time, miss]]" in Path("key.prob").read_text(encoding="utf-8").replace('"', "")


def test_a_sheet_on_several_models_is_named_after_none():
    assert fill_in("load train", "P(miss)", "load burglary", "P(a)").startswith("# sheet: worksheet")


def test_a_changed_row_is_all_that_is_typed_again():
    text = fill_in(*MODEL, "P(t)", "P(t | d) = 0.8", "P(t)")
    assert text.count("var D") == 1
    assert text.count("P(T | D=false)") == 1
    assert "check P(t) = 17/100" in Path("key.prob").read_text(encoding="utf-8")
