"""The lines that the app's dialogs and grid make must mean what was chosen, whatever the names are."""

from fractions import Fraction

import pytest
from support import run, started

from probtui.core.base.errors import ProbError
from probtui.sessions.assist import edit_lines
from probtui.sessions.assist.row_draft import DraftCell, RowDraft

NAMES = ["load data", "to", "a to b", "P", "E", "1", "2 + 2", "0.5", "true", "not", 'say "hi"', "a, b", "雨", "x -> y",
         "-r", "# 1", "numbers", "uniform", "check", "Sample size", "A|B", "back\\slash", "do", "at", "x'"]  # fmt: skip


@pytest.mark.parametrize("name", NAMES)
def test_any_name_can_be_edited(name):
    session = started("var Other, Child")

    def variable(wanted):
        return session.state.network[wanted].variable

    run(session, edit_lines.add_variable(session.state.network, name, "low, high"))
    run(session, edit_lines.arrow("Other", name), edit_lines.arrow(name, "Child"))
    run(session, edit_lines.add_state(variable(name), name))
    for table, index in ((session.state.network[name], (1,)), (session.state.network["Child"], (2,))):
        row = RowDraft.from_table(table, index).uniform()
        run(session, row.line(table.row_name(index)))
        assert session.state.network[table.name].cells.row(index) == row.values
    run(session, edit_lines.rename_state(variable(name), name, "plain"))
    run(session, edit_lines.rename_state(variable(name), "low", name))
    run(session, edit_lines.rename(variable(name), "Plain"))
    run(session, edit_lines.rename(variable("Plain"), name))
    assert variable(name).states == (name, "high", "plain")
    run(session, f"remove {edit_lines.arrow(name, 'Child')}", f"reverse {edit_lines.arrow('Other', name)}")
    run(session, edit_lines.delete(name))
    assert list(session.state.network.tables) == ["Other", "Child"]


@pytest.mark.parametrize(
    ("states", "line"),
    [("", "var A"), ("1..6", "var A in 1..6"), ("{x, y}", "var A in {x, y}"), ('"x, y", z,', 'var A in {"x, y", z}')],
)
def test_the_states_of_a_new_variable(states, line):
    assert edit_lines.add_variable(started().state.network, "A", states) == line


def test_states_without_commas_are_refused():
    with pytest.raises(ProbError, match="only one state"):
        edit_lines.add_variable(started().state.network, "A", "low high")


@pytest.mark.parametrize("text", ["0.3", "3/10", "30%", "1 - .7"])
def test_a_cell_takes_any_spelling(text):
    assert DraftCell.read(text, {}).value == Fraction(3, 10)


@pytest.mark.parametrize("text", ["0,3", "-1", "1/0", "0.3 0.7", "P(a)", "9**9**9", "0.3>", '"', "<1, 0>"])
def test_a_cell_that_is_not_understood_makes_its_row_wrong(text):
    assert RowDraft((DraftCell.read(text, {}), DraftCell())).is_wrong


def test_an_arrow_dragged_between_times_joins_the_template():
    model = started("var A[t], B[t]").state.model
    assert edit_lines.edited_ends(model, "A[1]", "B[2]") == ("A[t-1]", "B[t]")
    assert edit_lines.edited_ends(model, "A[2]", "B[2]") == ("A[t]", "B[t]")
