"""An author's comments: which reach the worksheet, and what becomes of their numbers in a variant."""

from fractions import Fraction
from pathlib import Path

import pytest
from support import refusal, run, started

from probtui.sessions.export.comments import asks, stale_number

MODEL = ["var D, T", "P(d) = 0.02", "P(t | D) = <0.9, 0.05>", "loss treat = 20", "loss wait | D = <100, 0>"]


def sheet(*lines):
    notes = run(started(*MODEL, *lines), "export sheet.prob questions").notes
    return Path("sheet.prob").read_text(encoding="utf-8"), " ".join(notes)


@pytest.mark.parametrize(
    ("comment", "number"),
    [
        ("Of 10,000 people, 200 are ill.", "10,000"),
        ("The prior odds are 1:49.", "1:49"),
        ("The clinic treats if this exceeds 0.9. Compute it.", "0.9"),
        ("Two hundred are ill.", "hundred"),
        ("It is nine times as likely.", "nine times as"),
        ("Of 10,000 people, {10000 * P(d)} are ill, and 180 test positive.", "180"),
        ("Of 10,000 people, {10000 * P(d)} are ill.", None),
        ("The clinic treats above {0.9}.", None),
        ("2. Repeat question 12 for day 3, to 4 decimal places (5 marks).", None),
        ("Find W[2] and X1 at t = 2, for the 3rd time.", None),
    ],
)
def test_a_number_is_stale_unless_it_is_a_reference_or_a_placeholder(comment, number):
    assert stale_number(comment) == number


def test_a_whole_number_of_the_question_is_not_stale():
    assert stale_number("Is the sum 7?", "P(Sum = 7)") is None


def test_variants_leave_out_and_name_what_they_cannot_make_true():
    stale = ["Of 10,000 people, 200 are ill. What is the chance?", "The clinic treats if this exceeds 0.9. Compute it."]
    session = started(*MODEL, f"# {stale[0]}", "P(t)", f"# {stale[1]}", "P(d | t)", "# Repeat question 12.", "P(d)")
    notes = " ".join(run(session, "export v/ variants=3 seed=1 format=prob").notes)
    assert all(comment[:20] in notes for comment in stale)
    assert "braces" in notes
    for path in Path("v/worksheets").iterdir():
        text = path.read_text(encoding="utf-8")
        assert "people" not in text
        assert "clinic" not in text
        assert "# 1. P(T=true)" in text
        assert "# 3. Repeat question 12." in text


def test_placeholders_follow_each_variant():
    comment = "# Of 10,000, {10000 * P(d)} are ill: {P(d)%}. Missing one costs {loss wait | d}. Above {0.9}?"
    started(*MODEL, "observe t", comment, "P(d)", "export v/ variants=4 seed=1 format=prob")
    for path in Path("v/worksheets").iterdir():
        lines = path.read_text(encoding="utf-8").splitlines()
        prior, loss = (next(line for line in lines if line.startswith(head)) for head in ("P(D) =", "loss wait"))
        prior, loss = (Fraction(line.partition("<")[2].partition(",")[0]) for line in (prior, loss))
        assert f"# 1. Of 10,000, {prior * 10000} are ill: {prior * 100}%. Missing one costs {loss}. Above 0.9?" in lines


def test_a_plain_export_works_out_placeholders_and_keeps_other_braces():
    text, _ = sheet("P(t)", "# It rises to {P(d)}.", "P(d) = 1/3", r"# {P(d)%} of {a, b}, \frac{P(d)}{2}?", "P(d | t)")
    assert "It rises to 1/3." in text
    assert r"about 33.33% of {a, b}, \frac{P(d)}{2}?" in text


@pytest.mark.parametrize("placeholder", ["{P(nobody)}", "{P(D)}", "{P(d) +}", "{loss wait}", "{loss fly}"])
def test_a_placeholder_that_is_no_number_is_refused(placeholder):
    assert placeholder in refusal(started(*MODEL, f"# It is {placeholder}.", "P(t)"), "export sheet.md questions")
    assert not Path("sheet.md").exists()


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("Should you wait?", True),
        ("The test is positive. Find the chance.", True),
        ("(b) Now compute it", True),
        ("they are dependent", False),
        ("Treating is best", False),
        ("Are they? Surely not.", False),
        ("Estimate is too low", False),
    ],
)
def test_what_asks(comment, expected):
    assert asks(comment) == expected


def test_a_remark_at_the_end_of_a_question_is_withheld_and_named():
    text, notes = sheet("D ⊥ T  # they are dependent", "decide | t # Treating is best", "P(t) # Find it.")
    for remark in ("they are dependent", "Treating is best"):
        assert remark not in text
        assert remark in notes
    assert "3. Find it." in text


def test_a_comment_belongs_to_the_line_directly_below():
    lines = ["P(t)", "# Prevalence rises to 0.2. Repeat question 12.", "P(d) = 0.2", "P(t)", "# Higher now.", ""]
    text, notes = sheet(*lines, "P(d | t)", "# Treating costs 2.", "loss treat = 2", "decide")
    assert "Prevalence rises to 0.2." in text
    assert "Treating costs 2." in text
    assert "Higher now" not in text
    assert "Higher now" in notes
