"""Inputs that are large in one way: the work keeps in proportion, or the line is refused."""

from fractions import Fraction

import numpy as np
import pytest

import probtui
from probtui.core.derivation import conditions
from probtui.core.derivation.rules import logic
from probtui.core.inference import possibility
from probtui.core.learning import classifying
from probtui.core.probability.cells import Cells


def session_after(*lines):
    session = probtui.Session()
    for line in lines:
        session.run(line).raise_if_failed()
    return session


def calls_of(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)

    def counted(*arguments):
        calls.append(arguments)
        return original(*arguments)

    monkeypatch.setattr(owner, name, counted)
    return calls


def test_a_row_is_made_once_for_all_its_cells(monkeypatch):
    rows = calls_of(monkeypatch, Cells, "row")
    cells = Cells.of(np.array([[1, 2, 5], [3, 3, 2]]))
    assert [cells.cell(index) * 8 for index in np.ndindex(2, 3)] == [1, 2, 5, 3, 3, 2]
    assert len(rows) == 2


def test_classifying_in_blocks_changes_no_prediction(monkeypatch):
    session = session_after("learn tennis using naive")
    whole = session.run("classify tennis").to_json()
    monkeypatch.setattr(classifying, "_SCORES_AT_ONCE", 6)
    assert session.run("classify tennis").to_json() == whole


@pytest.mark.parametrize("line", ["observe Umbrella[2] likelihood <1, 4>", "do Weather[3]=rain"])
def test_what_cannot_be_impossible_unrolls_no_series(monkeypatch, line):
    session = session_after("load weather")
    inferences = calls_of(monkeypatch, possibility, "require_possible")
    assert session.run(line).ok
    assert not inferences


@pytest.mark.parametrize("line", ["observe On[2] likelihood <0, 1>", "do On[1]=false"])
def test_soft_evidence_and_interventions_can_still_be_impossible_in_time(line):
    stuck = ["var On[t]", "P(on[0]) = 0.5", "P(on[t] | On[t-1]) = <1, 0>", "observe On[4]=true"]
    assert "impossible" in session_after(*stuck).run(line).error.message


def test_the_working_does_not_ask_a_query_for_each_of_many_reports(monkeypatch):
    reports = [f"observe Umbrella[{time}] likelihood <1, 4>" for time in range(20)]
    session = session_after("load weather", *reports)
    queries = calls_of(monkeypatch, conditions, "answer")
    assert "Other reports" in str(session.run("P(Weather[1], Weather[7])").steps)
    assert len(queries) < len(reports) / 2


def test_a_formula_that_doubles_with_each_parameter_is_refused():
    links = [f"P(v{n} | V{n - 1}) = <p{n}, 1/5>" for n in range(1, 40)]
    parameters, variables = (", ".join(f"{letter}{n}" for n in range(40)) for letter in "pV")
    session = session_after(f"param {parameters}", f"var {variables}", "P(v0) = p0", *links)
    assert "terms in the formula" in session.run("P(v39)").error.message
    assert session.run("P(v1) at p0=1/2, p1=3/5").value == Fraction(2, 5)


def test_a_sum_of_thousands_of_dice_is_refused_before_it_is_added_up():
    session = session_after("D1..D2000 ~ uniform(1..6)")
    assert "partial sums" in session.run("P(sum(D1..D2000) > 7000)").error.message


def test_the_median_of_a_large_mixture_is_found():
    session = session_after("var K in 1..21", "P(K) = uniform", "X ~ normal(K, sd=2)")
    assert float(session.run("solve P(X > a) = 1/2 for a").value) == pytest.approx(11)


def test_the_cases_of_a_comparison_are_counted_without_being_written(monkeypatch):
    session = session_after("A, B ~ binomial(199, 1/2)")
    written = calls_of(monkeypatch, logic, "as_events")
    assert "19,900 cases" in str(session.run("P(A > B)").steps)
    assert len(written) < 200
