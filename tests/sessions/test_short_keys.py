"""A key says nothing twice, and a sheet does not state the tables that an edit asks for."""

import re
from pathlib import Path

import pytest
from support import run, started

from probtui.sessions.marking.key import Keys
from probtui.sessions.marking.marks import Examiner

EDITS = ["load train", "remove Rain -> Train", "P(delayed | heavy)", "reverse Rain -> Maintenance"]
EDITS += [
    "rename Rain to Sky",
    "merge Sky {light, heavy} as wet",
    "P(Appointment | delayed) = <0.5, 0.5>",
    "delete Train",
    "P(miss)",
]


def key(*lines, options=""):
    started(*lines, f"export key.md {options}")
    return Path("key.md").read_text(encoding="utf-8")


def test_each_answer_and_the_recheck_stand_once():
    text = key("load train", "P(Rain | delayed)", "P(heavy | miss)", "P(miss)")
    assert text.count("98/213") == 1 and r"\frac{98}{213}" not in text
    assert text.count("0.4601") == 1
    assert text.count("0.1639") == 1
    assert text.count("sympy") == 1


def test_working_that_two_questions_share_is_written_once():
    text = key("load weather", "filter Weather[2]", "filter Weather[3]")
    assert text.count("**Time 1") == 1
    assert "As in question 1" in text


@pytest.mark.parametrize("options", ["", "steps=full"])
def test_a_key_has_no_hints_for_a_terminal(options):
    lines = ["load train", "P(Rain | delayed) using enumeration", "P(miss) using gibbs n=50 seed=1", "load weather"]
    lines += ["smooth Weather", "pagerank corpus0", "load train", "set arithmetic float", "remove Rain -> Train"]
    assert not re.findall(r"`(?:steps|walk|undo|set)\b", key(*lines, options=options))


def test_fractions_are_typeset_in_tables_and_can_be_searched_for_in_answers():
    text = key("var A, B", "P(a) = 1/3", "P(b | A) = <1/7, 2/7>", "P(b)", "P(A | b)", options="steps=none")
    assert re.findall(r"[0-9]+/[0-9]+", text) == ["5/21", "1/5", "4/5"]
    assert all(rf"\frac{{{top}}}{{{bottom}}}" in text for top, bottom in [(1, 3), (2, 7)])


def test_only_the_row_that_changes_is_stated_again():
    text = key("load train", "P(miss)", "P(delayed | heavy, yes) = 0.65", "P(miss)", options="steps=none")
    changes = text.partition("Changes to the model")[2]
    assert "| heavy | yes | 0.35 | 0.65 |" in changes
    assert "| light |" not in changes


@pytest.mark.parametrize("suffix", ["md", "json", "prob"])
def test_a_sheet_does_not_state_the_tables_that_an_edit_works_out(suffix):
    started(*EDITS, f"export sheet.{suffix} questions")
    text = Path(f"sheet.{suffix}").read_text(encoding="utf-8")
    assert not re.search(r"\b(?:55|134|33|67)\b", text)  # the denominators of those tables
    assert "0.5, 0.5" in text.rpartition("merge")[2]


def test_an_edit_that_is_undone_is_not_stated():
    started("load train", "remove Rain -> Train", "undo", "P(delayed | heavy)", "export key.prob")
    text = Path("key.prob").read_text(encoding="utf-8")
    assert "\nremove" not in text
    assert "= 51/100" in text


def test_each_variant_follows_its_own_edits():
    session = started(*EDITS, "observe yes", "impact P(wet)", "sensitivity P(wet) top=1", "remove", "scenario a")
    run(session, "retract", "compare Sky", "export v/ variants=2 seed=1 format=prob")
    for path in Path("v/keys").iterdir():
        report = Examiner(Keys(str(path))).report(path)
        assert report.score == len(report.marks) == 9
