"""An edit keeps a table's rule and its parameters where it can, and says so where it cannot."""

import math
from fractions import Fraction

import pytest
from support import run

from probtui import Session

CHAIN = ["param p, q", "var A, B", "P(a) = p", "P(b | A) = <q, 1/2>"]
RULES = ["var N in 1..2", "P(N) = uniform", "var Z", "P(z) = 1/2", "K ~ binomial(N, 1/2)", "D := 2 * K"]


def after(*lines):
    session = Session()
    run(session, *lines)
    return session


def said(session, line):
    return " ".join(run(session, line).notes)


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("Z -> D", "D is now just a table, no longer tied to the formula"),
        ("remove K -> D", "D is now just a table, no longer tied to the formula"),
        ("reverse K -> D", "K is now just a table, no longer tied to its distribution"),
        ("delete N", "K is now just a table, no longer tied to its distribution"),
        ("merge N {1, 2} as few", "K is now just a table, no longer tied to its distribution"),
    ],
)
def test_a_lost_rule_is_reported_once(line, note):
    assert said(after(*RULES), line).count(note) == 1


@pytest.mark.parametrize(
    "line", ["rename Cold=true to bad", "var Cold in {true, false, maybe}", "reverse Flu -> Fever"]
)
def test_a_lost_noisy_or_is_reported(line):
    assert "Fever is now just a table, no longer a noisy-OR." in said(after("load fever"), line)


def test_an_independent_cause_of_a_wide_noisy_or_goes_into_the_leak():
    causes = [f"C{number}" for number in range(30)]
    session = after(f"var F, {', '.join(causes)}", *(f"P({cause}) = <0.1, 0.9>" for cause in causes))
    run(session, f"P(F | {', '.join(causes)}) = noisy_or({', '.join('0.3' for _ in causes)}, leak=0.01)")
    assert run(session, "delete C3").value == 0
    assert "Into the leak" in str(run(session, "remove C4 -> F").steps)
    assert run(session, "P(¬f | c4)").value == Fraction(99, 100) * Fraction(97, 100) ** 30
    assert "every row of the table of F" in session.run("rename C5=true to on").error.hint


def test_a_cause_that_depends_on_another_is_averaged_row_by_row():
    session = after("var A, B, F", "P(a) = 1/2", "P(b | A) = <0.9, 0.1>", "P(F | A, B) = noisy_or(0.5, 0.5)")
    assert "no longer a noisy-OR" in said(session, "remove A -> F")
    assert run(session, "P(f | b)").value == 1 - Fraction(1, 2) * (1 - Fraction(9, 20))


def test_the_divergence_takes_the_values_of_let_and_the_table_keeps_its_symbols():
    session = after(*CHAIN, "let p = 1/2, q = 0")
    mutual_information = -(0.25 * math.log2(0.25) + 0.75 * math.log2(0.75)) - 0.5
    assert run(session, "remove A -> B").value == pytest.approx(mutual_information)
    assert run(session, "let q = 1", "P(b)").value == Fraction(3, 4)


def test_names_of_another_kind_are_recognised():
    session = after(*CHAIN, "scenario usual")
    assert "is a parameter" in session.run("rename p to r").error.message
    assert "is a scenario" in session.run("compare usual").error.message


def worksheet(tmp_path, *lines):
    path = tmp_path / "sheet.md"
    after("load train", "P(heavy)", *lines, f"export {path} questions")
    return path.read_text(encoding="utf-8")


def test_a_worksheet_gives_a_renaming_as_a_sentence(tmp_path):
    sheet = worksheet(tmp_path, "rename Rain to Sky", "observe miss", "rename Sky=none to dry", "P(dry)", "P(light)")
    assert sheet.count("The model") == 1
    assert sheet.count("Renamed Rain to Sky. Renamed Sky=none to dry.") == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["rename Rain to Sky", "P(Sky) = <0.37, 0.53, 0.1>"],
        ["P(Rain) = <0.37, 0.53, 0.1>", "rename Rain to Sky"],
    ],
)
def test_a_renaming_hides_no_other_change_from_a_worksheet(tmp_path, lines):
    assert "0.37" in worksheet(tmp_path, *lines, "P(miss)")


def test_compare_writes_a_formula_as_a_query_does():
    session = after("param p", "var A", "P(a) = p^2", "scenario usual")
    assert "p^2" in str(run(session, "compare A"))
