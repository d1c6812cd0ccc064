"""How whole samples are shown."""

from support import run

from probtui.sessions.session import Session


def test_a_few_long_runs_are_shown_with_a_row_for_each_variable():
    session = Session()
    answer = run(session, "load weather", "sample n=2 steps=14 seed=1").answer
    (grid,) = answer.figures
    assert [row[0] for row in grid.rows] == list(answer.columns)
    assert [tuple(row[column] for row in grid.rows) for column in (1, 2)] == [tuple(row.key) for row in answer.rows]
