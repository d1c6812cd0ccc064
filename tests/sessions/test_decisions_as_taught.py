"""Decision problems as courses write them, and the working as a marker reads it."""

from fractions import Fraction

import pytest

import probtui

GUESSING = (
    "new",
    "var Ghost in {left, right}",
    "P(Ghost) = <0.4, 0.6>",
    "decision Bust in {left, right}",
    "utility U := 100 * (Bust = Ghost)",
)


def last(*lines):
    session = probtui.Session()
    for line in lines[:-1]:
        assert session.run(line).ok, line
    return session.run(lines[-1])


@pytest.mark.parametrize(
    ("line", "value"),
    [("MEU(∅)", 75), ("MEU({})", 75), ("EU[take | bad]", 58), ("MEU[bad]", 58), ("VPI(Weather and Forecast)", 17.5)],
)
def test_spellings(line, value):
    assert last("load umbrella", line).value == value


def test_an_option_may_share_its_name_with_a_state():
    assert last(*GUESSING, "EU(left)").value == 40


def test_decide_takes_a_decision():
    assert dict(last("load wildcatter", "decide Site | sound, closed")) == {"drill": Fraction(155, 2), "abandon": -10}
    assert dict(last("load wildcatter", "decide Site")) == {"drill": 20, "abandon": 0}


@pytest.mark.parametrize(
    ("line", "hint"),
    [("decide bad", "| bad"), ("policy bad", "| bad"), ("VPI(sun)", "Known := sun"), ("U(take, sun) = 3", "`utility`")],
)
def test_slips_get_the_line_that_was_meant(line, hint):
    assert hint in last("load umbrella", line).error.hint


@pytest.mark.parametrize("line", ["P(evidence)", "evidence"])
def test_a_decision_that_is_given_is_certain(line):
    assert last("load umbrella", "observe take", line).value == 1
    assert last("load umbrella", "observe take, good", line).value == Fraction(5, 8)


def test_a_true_or_false_option_is_named_with_its_decision():
    notes = last("new", "decision Buy", "utility U(Buy) = <1, 0>", "decide").notes
    assert list(notes) == ["The best option is Buy=true."]


def test_a_huge_loss_that_cannot_be_avoided_hides_no_gain():
    lines = (
        *GUESSING,
        "var Meteor",
        "P(meteor) = 0.25",
        "utility Both(Meteor, Bust) = <-1e23, -1e23, 0, 0>",
        "set arithmetic float",
    )
    assert last(*lines, "VPI(Ghost)").value == 40
    assert last(*lines, "vpi")["Ghost"] == 40


def test_a_posterior_keeps_one_denominator_in_its_sum():
    working = str(last("load wildcatter", "MEU()").steps)
    assert "⟨5/24, 9/24, 10/24⟩" in working
    assert "5/24 · (−70) + 9/24 · 50 + 10/24 · 200" in working
    assert "15/35 · (−70) + 12/35 · 50 + 8/35 · 200" in working


def test_a_policy_is_marked_without_the_states_that_others_imply():
    line = "check policy Site = unknown -> drill, diffuse -> {}, open -> drill, closed -> drill"
    assert last("load wildcatter", line.format("abandon")).holds
    assert last("load wildcatter", line.format("drill")).holds is False


def test_each_row_of_a_long_policy_counts_every_utility():
    lines = ["new"]
    for day in range(12):
        lines += [f"var X{day}", f"P(X{day}) = <0.5, 0.5>", f"decision D{day}", f"X{day} -> D{day}"]
        lines.append(f"utility U{day}(X{day}, D{day}) = <4, 0, 0, 2>")
    assert list(last(*lines, "policy").values()) == [11 * 3 + 4, 11 * 3 + 2] * 12


def test_a_policy_covers_an_earlier_option_that_is_safe_only_where_it_is_taken():
    lines = (
        "new",
        "var Ice in {thick, thin}",
        "P(Ice) = <0.5, 0.5>",
        "decision Way in {skate, walk}",
        "Ice -> Way",
        "decision Drink in {tea, water}",
        "utility Fun(Way, Ice) = <10, forbidden, 0, 0>",
        "utility Taste(Way, Drink) = <3, 1, 1, 2>",
    )
    assert dict(last(*lines, "policy Drink")) == {("skate", "tea"): 13, ("walk", "water"): 2}
